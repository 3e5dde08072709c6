//! Giving each pass its program and its buffers.

use lanework_shaders::Program;
use lanework_shaders::authoring::Tuning;

use crate::chirp::Chirp;
use crate::program::{Course, program_of};
use crate::route::{Link, Pass, passes};
use crate::tile::Room;
use crate::{Problem, Root};

/// Where a call's output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// In another buffer than its input.
    Apart,
    /// Starting where its input does.
    InPlace,
}

/// What a step reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    /// The input, if it is read, and the output if it is written.
    Callers,
    /// One of [`Schedule::scratch`].
    Scratch(usize),
}

/// One dispatch of the entry point `fft_pass`. It binds whatever it has of the module `memory`.
#[derive(Clone, Debug)]
pub struct Step {
    /// The WGSL.
    pub program: Program,
    /// The lines in one transform. The grid is over those of the batch.
    pub lines: u32,
    /// Those that a workgroup takes.
    pub lines_at_once: u32,
    /// Its `input` or its `source`.
    pub from: Buffer,
    /// Its `output` or its `destination`.
    pub to: Buffer,
    /// The scratch that is its `even_half`.
    pub even_half: Option<usize>,
    /// Its `roots`.
    pub roots: Vec<Root>,
    /// Whose `chirp` and `chirp_spectrum` it has, and whether that is the odd half's.
    pub chirp: Option<(Chirp, bool)>,
}

/// All the passes of a transform.
#[derive(Clone, Debug)]
pub struct Schedule<'a> {
    /// The points that each buffer of scratch has for one transform.
    pub scratch: Vec<u64>,
    /// Whether one step reads the input and writes the output, so that work in place takes another schedule.
    pub is_direct: bool,
    tuning: &'a Tuning,
    problem: &'a Problem,
    placement: Placement,
    passes: Vec<Pass>,
    /// The scratch that each value is in.
    homes: Vec<usize>,
}

impl<'a> Schedule<'a> {
    /// It links nothing yet, so that its sizes can be checked first.
    pub fn new(tuning: &'a Tuning, problem: &'a Problem, placement: Placement) -> Self {
        let room = Room { tuning, precision: problem.precision };
        let mut route = passes(room, problem, false);
        let is_direct =
            route.iter().any(|pass| pass.from.value.is_none() && pass.to.value.is_none());
        if is_direct && placement == Placement::InPlace && !problem.keeps_its_layout() {
            route = passes(room, problem, true);
        }
        let (homes, scratch) = allocate(&route);
        Self { scratch, is_direct, tuning, problem, placement, passes: route, homes }
    }

    /// In order.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let room = Room { tuning: self.tuning, precision: self.problem.precision };
        self.passes.iter().enumerate().map(move |(at, pass)| {
            let [from, to] = [&pass.from, &pass.to]
                .map(|end| end.value.map_or(Buffer::Callers, |it| Buffer::Scratch(self.homes[it])));
            let is_in_place =
                from == to && (from != Buffer::Callers || self.placement == Placement::InPlace);
            let course = Course { is_in_place, is_backwards: at % 2 == 1 };
            let (program, lines_at_once, roots) = program_of(room, self.problem, pass, course);
            let chirp =
                pass.from.links.iter().chain(&pass.middle).chain(&pass.to.links).find_map(|link| {
                    match *link {
                        Link::Chirp { chirp, is_odd_half } => Some((chirp, is_odd_half)),
                        _ => None,
                    }
                });
            let (lines, even_half) = (
                (pass.view.points() / u64::from(pass.points)) as u32,
                pass.even_half.map(|it| self.homes[it]),
            );
            Step { program, lines, lines_at_once, from, to, even_half, roots, chirp }
        })
    }
}

/// The scratch that each value is in, and the points in each scratch. A value takes the place of any that is no longer read.
fn allocate(passes: &[Pass]) -> (Vec<usize>, Vec<u64>) {
    let values = passes.iter().filter(|pass| pass.to.value.is_some()).count();
    let (mut homes, mut scratch) = (vec![0; values], Vec::<(usize, u64)>::new());
    for (at, pass) in passes.iter().enumerate() {
        let Some(value) = pass.to.value else { continue };
        let is_read = |value, by: &[Pass]| {
            by.iter().any(|pass| [pass.from.value, pass.even_half].contains(&Some(value)))
        };
        let own = pass
            .from
            .value
            .filter(|&from| pass.stays_in_place() && !is_read(from, &passes[at + 1..]));
        let free = || scratch.iter().position(|&(held, _)| !is_read(held, &passes[at..]));
        homes[value] = own.map(|from| homes[from]).or_else(free).unwrap_or(scratch.len());
        scratch.resize(scratch.len().max(homes[value] + 1), (value, 0));
        scratch[homes[value]] = (value, scratch[homes[value]].1.max(pass.to.view.points()));
    }
    (homes, scratch.into_iter().map(|(_, points)| points).collect())
}

#[cfg(test)]
mod tests {
    use lanework_shaders::CodePath;
    use lanework_shaders::authoring::{DeviceClass, ScalarType};

    use super::*;
    use crate::Direction;

    #[test]
    fn each_shape_takes_the_passes_and_the_scratch_that_the_manual_says() {
        let mut tuning = Tuning::new(DeviceClass::Nvidia, CodePath::Tuned);
        (tuning.workgroup_bytes, tuning.most_threads) = (48 << 10, 1024);
        let filter = || Direction::Filter("value".into());
        for (sides, direction, is_real, expected) in [
            ([1, 1, 256], Direction::Forward, false, (1, 0)),
            ([1, 1, 1000], Direction::Forward, false, (1, 0)),
            ([1, 1, 1024], Direction::Forward, false, (1, 0)),
            ([1, 1, 8192], Direction::Forward, false, (1, 0)),
            ([1, 1, 1009], Direction::Inverse, false, (1, 0)),
            ([1, 1, 4096], Direction::Forward, true, (1, 0)),
            ([1, 1, 4096], filter(), false, (1, 0)),
            ([1, 1, 1 << 20], Direction::Forward, false, (2, 1)),
            ([1, 1, 1 << 20], filter(), false, (3, 2)),
            ([1, 1, 1 << 23], Direction::Forward, false, (3, 2)),
            ([1, 1, 65_537], Direction::Forward, false, (6, 3)),
            ([1, 4096, 4096], Direction::Forward, false, (2, 1)),
            ([1, 4096, 4096], Direction::Inverse, false, (2, 1)),
            ([1, 2160, 3840], Direction::Forward, true, (2, 1)),
            ([1, 2160, 3840], Direction::Inverse, true, (3, 1)),
            ([1, 8192, 8192], Direction::Forward, false, (3, 1)),
            ([1, 1080, 1920], Direction::Forward, false, (2, 1)),
            ([1, 1080, 1920], filter(), true, (3, 1)),
            ([256; 3], Direction::Forward, false, (3, 1)),
        ] {
            let problem = Problem::new(sides, direction, is_real, ScalarType::F32);
            let schedule = Schedule::new(&tuning, &problem, Placement::Apart);
            assert_eq!((schedule.steps().count(), schedule.scratch.len()), expected, "{problem:?}");
        }
    }
}
