use lanework_shaders::Fragment;
use lanework_shaders::authoring::{ElementType, ScalarType};

/// Which way a transform goes.
#[derive(Clone, Debug)]
pub enum Direction {
    /// To the spectrum.
    Forward,
    /// From it.
    Inverse,
    /// There and back, by way of the user's expression or their `filtered`.
    Filter(Fragment),
}

/// The type in one of the caller's buffers, and their expression or declarations that convert it.
pub type Fused = Option<(ElementType, Fragment)>;

/// A transform, with all that is fused into it. Its sizes have been checked to fit a `u32`.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Slowest first.
    pub sides: [u32; 3],
    /// Which way.
    pub direction: Direction,
    /// Whether the signal is real.
    pub is_real: bool,
    /// `F32` or `F64`.
    pub precision: ScalarType,
    /// What makes a point of an item.
    pub load: Fused,
    /// What makes a result of a point.
    pub store: Fused,
    /// The corner that the input has, if not all.
    pub padded_from: Option<[u32; 3]>,
    /// The same for the output.
    pub cropped_to: Option<[u32; 3]>,
    /// How far each transform's input starts after the last's, if they are not back to back.
    pub hop: Option<u32>,
    /// What each result is multiplied by.
    pub scale: f64,
}

impl Problem {
    /// One with nothing fused.
    pub fn new(
        sides: [u32; 3],
        direction: Direction,
        is_real: bool,
        precision: ScalarType,
    ) -> Self {
        let (load, store, padded_from, cropped_to) = (None, None, None, None);
        Self {
            sides,
            direction,
            is_real,
            precision,
            load,
            store,
            padded_from,
            cropped_to,
            hop: None,
            scale: 1.0,
        }
    }

    /// The sides of its spectrum.
    pub fn bins(&self) -> [u32; 3] {
        let [z, y, x] = self.sides;
        [z, y, if self.is_real { x / 2 + 1 } else { x }]
    }

    /// The sides of what it takes and of what it gives, before any padding or cropping.
    pub fn ends(&self) -> [[u32; 3]; 2] {
        match self.direction {
            Direction::Forward => [self.sides, self.bins()],
            Direction::Inverse => [self.bins(), self.sides],
            Direction::Filter(_) => [self.sides; 2],
        }
    }

    /// The same as the caller's buffers have them.
    pub fn stored_ends(&self) -> [[u32; 3]; 2] {
        let [input, output] = self.ends();
        [self.padded_from.unwrap_or(input), self.cropped_to.unwrap_or(output)]
    }

    /// The elements of one transform in the input and in the output.
    pub fn sizes(&self) -> [u32; 2] {
        self.stored_ends().map(|sides| sides.iter().product())
    }

    /// How far each transform starts after the last, in each.
    pub fn hops(&self) -> [u32; 2] {
        let [input, output] = self.sizes();
        [self.hop.unwrap_or(input), output]
    }

    /// Whether the points that it takes, and those that it gives, are real.
    pub(crate) fn are_real(&self) -> [bool; 2] {
        [
            !matches!(self.direction, Direction::Inverse),
            !matches!(self.direction, Direction::Forward),
        ]
        .map(|is_signal| is_signal && self.is_real)
    }

    /// Whether each result lies just where its item did, with the same type.
    pub(crate) fn keeps_its_layout(&self) -> bool {
        let types = [&self.load, &self.store]
            .map(|fused| fused.as_ref().map(|(ty, _)| (ty.name(), ty.size())));
        let is_whole_words = types[0].is_none_or(|(_, size)| size >= 4);
        let ([real_in, real_out], [input, output]) = (self.are_real(), self.stored_ends());
        types[0] == types[1] && is_whole_words && real_in == real_out && input == output
    }
}
