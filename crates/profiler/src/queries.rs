//! One recorder's range of a query set.

use std::ops::Range;
use std::sync::Arc;

use crate::internal::lock;
use crate::pool::Set;
use crate::{Readback, Recorder, Result, Timestamps};

/// A pair of timestamps for each of a number of passes.
pub(crate) struct Queries {
    set: Arc<Set>,
    range: Range<usize>,
    /// The first query of each pair that has been handed out, from the start of `range`.
    starts: Vec<usize>,
}

impl Queries {
    pub fn new(set: Arc<Set>, range: Range<usize>) -> Self {
        Self { set, range, starts: Vec::new() }
    }

    /// Turns the `ticks` read from this range into times, and returns the range to its set.
    pub fn settle(self, ticks: &[u64]) -> Vec<Option<Range<u64>>> {
        let mut ledger = lock(&self.set.ledger);
        let previous = &mut ledger.previous[self.range.clone()];
        let pair = |of: &[u64], start: usize| [of[start], of[start + 1]];
        let time = |&start| nanoseconds(pair(ticks, start), pair(previous, start), self.set.period);
        let times = self.starts.iter().map(time).collect();
        previous.copy_from_slice(ticks);
        ledger.free.free_range(self.range);
        times
    }

    fn used(&self) -> usize {
        self.starts.last().map_or(0, |start| start + 2)
    }

    pub fn has_room(&self) -> bool {
        self.used() + 2 <= self.range.len()
    }

    /// A timestamp costs the GPU microseconds, so a pair that `follows` the last starts at its end.
    pub fn next_pair(&mut self, follows: bool) -> Timestamps {
        let start = self.used().saturating_sub(follows.into());
        self.starts.push(start);
        Timestamps::new(self.set.raw.clone(), (self.range.start + start) as u32)
    }

    /// Gives back the part of the range that no pair has taken.
    pub fn close(&mut self) {
        let unused = self.range.start + self.used()..self.range.end;
        self.range.end = unused.start;
        if !unused.is_empty() {
            lock(&self.set.ledger).free.free_range(unused);
        }
    }

    /// Records a read of the range, once it is [closed](Self::close).
    pub fn read(&self, rec: &mut Recorder<'_>) -> Result<Readback<u64>> {
        let Set { raw, resolved, encoders, .. } = &*self.set;
        let Range { start, end } = self.range;
        rec.encoder().resolve_query_set(raw, start as u32..end as u32, resolved.raw(), 0);
        let token = encoders.clone();
        rec.encoder().on_submitted_work_done(|| drop(token));
        rec.read(resolved.slice(..self.range.len())?)
    }

    /// Records a read of nothing, which tells only whether `rec`'s encoder has run.
    pub fn witness(&self, rec: &mut Recorder<'_>) -> Result<Readback<u64>> {
        rec.read(self.set.resolved.slice(..0)?)
    }
}

/// `None` for a pair that was not written, that Metal marks as failed, or whose counter wrapped.
fn nanoseconds([start, end]: [u64; 2], previous: [u64; 2], period: f32) -> Option<Range<u64>> {
    let is_fresh = start != previous[0] && end != previous[1];
    // In fixed point: ticks may count from 1970, which is more than an f64 holds exactly.
    let scale = (f64::from(period) * 65536.0).round() as u128;
    let scaled = |ticks: u64| u64::try_from((u128::from(ticks) * scale) >> 16).ok();
    (is_fresh && start != 0 && start <= end && end != u64::MAX)
        .then_some(scaled(start)?..scaled(end)?)
}

#[cfg(test)]
mod tests {
    use super::nanoseconds;

    #[test]
    fn ticks_that_make_no_sense_are_invalid() {
        for pair in [[100, 90], [100, 0], [0, 100], [0, 0], [100, u64::MAX], [7, 8], [7, 200]] {
            assert_eq!(nanoseconds(pair, [7, 8], 1.0), None, "{pair:?}");
        }
    }

    #[test]
    fn large_ticks_keep_every_nanosecond() {
        let now = 1_800_000_000_000_000_001;
        assert_eq!(nanoseconds([now, now + 3], [0, 0], 1.0), Some(now..now + 3));
        assert_eq!(nanoseconds([100, 104], [0, 0], 2.5), Some(250..260));
    }
}
