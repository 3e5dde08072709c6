//! What one dispatch of a sort or a selection reads and writes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::authoring::{Arguments, Chunks, UntypedSlice, is_in_place};
use crate::plumbing::check_addressable;
use crate::{
    Argument, Bindings, Error, Gpu, Grid, Kernel, Lease, Length, Recorder, Result, Slice,
    parameters,
};

/// As in sort/params.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SortParams {
    first_bit: u32,
    end_bit: u32,
    reversed: u32,
    is_numeric: u32,
    makes_indices: u32,
    is_within_segment: u32,
    origin: u32,
    keys_lead: u32,
    sorted_keys_lead: u32,
    input_lead: u32,
    output_lead: u32,
    other_keys_lead: u32,
}

parameters!(SortParams {
    first_bit,
    end_bit,
    reversed,
    is_numeric,
    makes_indices,
    is_within_segment,
    origin,
    keys_lead,
    sorted_keys_lead,
    input_lead,
    output_lead,
    other_keys_lead
});

/// Which keys come first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    pub is_descending: bool,
    pub is_numeric: bool,
    /// `None` for all of them.
    pub bits: Option<(u32, u32)>,
}

impl Order {
    pub fn check(self, key_size: usize) -> Result<Self> {
        let (bits, key_bits) = (self.bits_of(key_size), 8 * key_size as u32);
        if bits.start > bits.end || bits.end > key_bits {
            let reason = format!("{bits:?} does not lie within 0..{key_bits}");
            return Err(Error::invalid("bits", reason));
        }
        Ok(self)
    }

    /// What a kernel that only reads is told of keys of `key_size` bytes, with the leads of its two inputs.
    pub fn params(self, key_size: usize, [keys_lead, other_keys_lead]: [u32; 2]) -> SortParams {
        let bits = self.bits_of(key_size);
        SortParams {
            first_bit: bits.start,
            end_bit: bits.end,
            reversed: if self.is_descending { u32::MAX } else { 0 },
            is_numeric: self.is_numeric.into(),
            keys_lead,
            other_keys_lead,
            ..SortParams::zeroed()
        }
    }

    fn bits_of(self, key_size: usize) -> Range<u32> {
        self.bits.map_or(0..8 * key_size as u32, |(start, end)| start..end)
    }
}

/// Where the indices that a job writes count from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Numbering {
    /// That of the job's first key.
    pub origin: usize,
    pub is_within_segment: bool,
}

/// Keys, and any values that go with them.
#[derive(Clone, Copy)]
pub(crate) struct Pairs<'a, K, V> {
    pub keys: Slice<'a, K>,
    pub values: Option<Slice<'a, V>>,
}

impl<'a, K: Pod, V: Pod> Pairs<'a, K, V> {
    pub fn of_keys(keys: Slice<'a, K>) -> Self {
        Self { keys, values: None }
    }

    pub fn within(self, range: Range<usize>) -> Result<Self> {
        let values = self.values.map(|values| values.slice(range.clone())).transpose()?;
        Ok(Self { keys: self.keys.slice(range)?, values })
    }
}

/// The copy that passes alternate with.
pub(crate) struct Spare<K, V>(Lease<K>, Option<Lease<V>>);

impl<K: Pod, V: Pod> Spare<K, V> {
    pub fn pairs(&self) -> Pairs<'_, K, V> {
        Pairs { keys: self.0.as_slice(), values: self.1.as_ref().map(Lease::as_slice) }
    }
}

/// A whole sort, or one step of it. Values that it writes and does not read are indices.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a, K, V> {
    pub from: Pairs<'a, K, V>,
    pub to: Pairs<'a, K, V>,
    pub length: Length<'a>,
    pub order: Order,
    pub numbering: Numbering,
    /// Whether the kernel takes keys of 16 bits as they are, and not in words.
    pub binds_u16: bool,
    /// That of the right side of a merge; see [`in_words`].
    pub other_keys_lead: u32,
}

impl<'a, K: Pod> Job<'a, K, ()> {
    pub fn of_keys(from: Slice<'a, K>, to: Slice<'a, K>, order: Order) -> Self {
        Self::new(Pairs::of_keys(from), Pairs::of_keys(to), order)
    }
}

impl<'a, K: Pod, V: Pod> Job<'a, K, V> {
    /// As long as the keys of `from`.
    pub fn new(from: Pairs<'a, K, V>, to: Pairs<'a, K, V>, order: Order) -> Self {
        let (length, numbering) = (from.keys.length(), Numbering::default());
        Self { from, to, length, order, numbering, binds_u16: false, other_keys_lead: 0 }
    }

    pub fn bits(&self) -> Range<u32> {
        self.order.bits_of(size_of::<K>())
    }

    /// How many digits of `digit_bits` it sorts by. No bits at all still take one, which copies.
    pub fn digits(&self, digit_bits: u32) -> u32 {
        (self.bits().len() as u32).div_ceil(digit_bits).max(1)
    }

    /// Whether keys tie only if all their bits are the same.
    pub fn orders_every_bit(&self) -> bool {
        self.bits().len() == 8 * size_of::<K>() && !self.order.is_numeric
    }

    pub fn are_keys_in_place(&self) -> bool {
        is_in_place(self.from.keys, self.to.keys)
    }

    pub fn are_values_in_place(&self) -> bool {
        self.from.values.zip(self.to.values).is_some_and(|(from, to)| is_in_place(from, to))
    }

    pub fn is_in_place(&self) -> bool {
        self.are_keys_in_place() || self.are_values_in_place()
    }

    /// Chunks that suit all of its slices.
    pub fn chunks(&self, gpu: &Gpu, name: &str) -> Result<Chunks> {
        let values = [self.from.values, self.to.values].into_iter().flatten().map(Slice::untyped);
        let keys = [self.from.keys, self.to.keys].map(Slice::untyped);
        Chunks::new(gpu, name, self.length.capacity(), &Vec::from_iter(values.chain(keys)))
    }

    /// Checks that it fits its bindings, if it is the fewest whole rows that there can be.
    pub fn check_rows_fit(&self, gpu: &Gpu) -> Result<()> {
        let keys = Arguments::new().reads("row", self.from.keys).reads("row", self.to.keys);
        let values = [self.from.values, self.to.values].into_iter().flatten();
        values.fold(keys, |all, values| all.reads("row", values)).check_fits_bindings(gpu).map(drop)
    }

    /// The same on a range of its input, with all of its output.
    pub fn reading(self, range: Range<usize>) -> Result<Self> {
        let numbering = Numbering { origin: self.numbering.origin + range.start, ..self.numbering };
        let length = self.length.within(range.clone());
        Ok(Self { from: self.from.within(range)?, length, numbering, ..self })
    }

    /// The same on a range of both.
    pub fn within(self, range: Range<usize>) -> Result<Self> {
        Self { to: self.to.within(range.clone())?, ..self }.reading(range)
    }

    /// Room for all of it, or for nothing.
    pub fn spare(&self, rec: &Recorder<'_>, is_needed: bool) -> Result<Spare<K, V>> {
        let len = if is_needed { self.length.capacity() } else { 0 };
        Ok(Spare(rec.scratch(len)?, self.to.values.map(|_| rec.scratch(len)).transpose()?))
    }

    /// As `count` steps that alternate between `spare` and the output, and end in the output.
    pub fn steps(self, spare: Pairs<'a, K, V>, count: u32) -> impl Iterator<Item = Self> {
        let target = move |step: u32| if (count - step) % 2 == 1 { self.to } else { spare };
        (0..count).map(move |step| {
            let from = step.checked_sub(1).map_or(self.from, target);
            Self { from, to: target(step), ..self }
        })
    }

    /// Records one dispatch, with `bindings` beside its own. An input is left empty where the work is in place.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        kernel: &Kernel,
        bindings: &Bindings<'_>,
        grid: Grid<'_>,
    ) -> Result<()> {
        let as_bound = |name, keys: Slice<'a, K>| match self.binds_u16 {
            true => Ok((keys.uncounted().untyped(), 0)),
            false => in_words(name, keys),
        };
        let (keys, keys_lead) = as_bound("keys", self.from.keys)?;
        let (sorted_keys, sorted_keys_lead) = as_bound("sorted_keys", self.to.keys)?;
        let input = self.from.values.filter(|_| !self.are_values_in_place());
        let (input, input_lead) = input.map(|it| in_words("input", it)).transpose()?.unzip();
        let (output, output_lead) =
            self.to.values.map(|it| in_words("output", it)).transpose()?.unzip();
        let params = SortParams {
            makes_indices: self.from.values.is_none().into(),
            is_within_segment: self.numbering.is_within_segment.into(),
            origin: self.numbering.origin as u32,
            sorted_keys_lead,
            input_lead: input_lead.unwrap_or(0),
            output_lead: output_lead.unwrap_or(0),
            ..self.order.params(size_of::<K>(), [keys_lead, self.other_keys_lead])
        };
        let mut bindings = (bindings.clone().bind("sorted_keys", sorted_keys))
            .bind("keys", Some(keys).filter(|_| !self.are_keys_in_place()))
            .bind("sort_params", Argument::checked_params(&params));
        if let Some(output) = output {
            bindings = bindings.bind("input", input).bind("output", output);
        }
        kernel.record(rec, bindings, grid)
    }
}

/// A slice as the shaders bind it: as it is if its elements are whole words, and otherwise as words from an
/// element that begins one. Also gives how many elements earlier that is.
pub(crate) fn in_words<'a, T: Pod>(
    name: &str,
    slice: Slice<'a, T>,
) -> Result<(UntypedSlice<'a>, u32)> {
    let (bytes, size) = (slice.byte_range(), size_of::<T>() as u64);
    if size.is_multiple_of(4) {
        return Ok((slice.uncounted().untyped(), 0));
    }
    let mut starts = (0..4).map_while(|lead| Some((lead, bytes.start.checked_sub(lead * size)?)));
    let Some((lead, start)) = starts.find(|(_, start)| start.is_multiple_of(4)) else {
        return Err(Error::Misaligned {
            argument: name.into(),
            offset: bytes.start,
            alignment: size,
        });
    };
    check_addressable(name, bytes.end - start)?;
    let words = if bytes.is_empty() { 0 } else { (bytes.end - start).div_ceil(4) };
    Ok((Slice::<u32>::from_raw(slice.raw(), start, words as usize)?.untyped(), lead as u32))
}
