/// How a count on the GPU becomes a length. resolve_length.wgsl does the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaling {
    /// The slice has this many elements for every `per` that are counted, rounded up.
    pub times: u32,
    /// See `times`.
    pub per: u32,
    /// How many of those lie before the slice.
    pub skip: usize,
    /// How many more it has, whatever the count.
    pub extra: usize,
}

impl Scaling {
    pub(crate) const NONE: Self = Self { times: 1, per: 1, skip: 0, extra: 0 };

    /// The length, before it is clamped to the capacity.
    pub(crate) fn apply(self, count: u32) -> usize {
        let scaled = (u64::from(count) * u64::from(self.times)).div_ceil(self.per.into());
        let scaled = usize::try_from(scaled).unwrap_or(usize::MAX);
        scaled.saturating_sub(self.skip).saturating_add(self.extra)
    }

    /// For the same slice without its first `elements`.
    pub(crate) fn after(self, elements: usize) -> Self {
        let skip = self.skip.saturating_add(elements.saturating_sub(self.extra));
        Self { skip, extra: self.extra.saturating_sub(elements), ..self }
    }

    /// For the same bytes in elements of another size, if the count can still say where they end.
    pub(crate) fn cast(self, from_size: u64, to_size: u64) -> Option<Self> {
        let exactly = |elements: usize| {
            let bytes = (elements as u64).checked_mul(from_size)?;
            usize::try_from(bytes / to_size).ok().filter(|_| bytes.is_multiple_of(to_size))
        };
        let times = u64::from(self.times).checked_mul(from_size)?;
        let per = u64::from(self.per).checked_mul(to_size)?;
        let common = greatest_common_divisor(times, per);
        let (times, per) = (u32::try_from(times / common).ok()?, u32::try_from(per / common).ok()?);
        // The shader multiplies a remainder by `times`.
        times.checked_mul(per)?.checked_add(per).filter(|_| times > 0)?;
        Some(Self { times, per, skip: exactly(self.skip)?, extra: exactly(self.extra)? })
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
