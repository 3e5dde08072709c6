//! Query sets, reused once their results have been read.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use crate::internal::lock;
use crate::{Buffer, Gpu, Readback, Recorder, Result, Timestamps, wgpu};

const FEWEST_PASSES: usize = 32;
const MOST_PASSES: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

#[derive(Default)]
pub(crate) struct QueryPool {
    idle: Mutex<Vec<Queries>>,
    created: AtomicUsize,
}

/// A pair of timestamps for each of a number of passes.
pub(crate) struct Queries {
    set: wgpu::QuerySet,
    resolved: Buffer<u64>,
    /// The first query of each pair that has been handed out.
    starts: Vec<usize>,
    /// What each query held when last read. One that still holds it was not written.
    previous: Vec<u64>,
    /// Nanoseconds a tick.
    period: f32,
    pool: Weak<QueryPool>,
}

impl QueryPool {
    /// An idle set, or a new one with room for about `passes`.
    pub fn take(self: &Arc<Self>, gpu: &Gpu, passes: usize) -> Result<Queries> {
        if let Some(idle) = lock(&self.idle).pop() {
            return Ok(idle);
        }
        let passes = passes.clamp(FEWEST_PASSES, MOST_PASSES);
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("profiler"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * passes as u32,
        };
        let set = gpu.catch(|| gpu.device().create_query_set(&descriptor))?;
        let resolved = gpu
            .buffer()
            .label("timestamps")
            .usage(wgpu::BufferUsages::QUERY_RESOLVE)
            .zeroed(2 * passes)?;
        self.created.fetch_add(1, Ordering::Relaxed);
        Ok(Queries {
            set,
            resolved,
            starts: Vec::new(),
            previous: vec![0; 2 * passes],
            period: gpu.queue().get_timestamp_period(),
            pool: Arc::downgrade(self),
        })
    }

    pub fn created(&self) -> usize {
        self.created.load(Ordering::Relaxed)
    }
}

impl Queries {
    /// Turns the `ticks` read from this set into times, and returns the set to its pool.
    pub fn settle(mut self, ticks: &[u64]) -> Vec<Option<Range<u64>>> {
        let pair = |of: &[u64], start: usize| [of[start], of[start + 1]];
        let time =
            |start| nanoseconds(pair(ticks, start), pair(&self.previous, start), self.period);
        let times = self.starts.drain(..).map(time).collect();
        self.previous[..ticks.len()].copy_from_slice(ticks);
        if let Some(pool) = self.pool.upgrade() {
            lock(&pool.idle).push(self);
        }
        times
    }

    fn used(&self) -> usize {
        self.starts.last().map_or(0, |start| start + 2)
    }

    pub fn has_room(&self) -> bool {
        self.used() + 2 <= self.previous.len()
    }

    /// A timestamp costs the GPU microseconds, so a pair that `follows` the last starts at its end.
    pub fn next_pair(&mut self, follows: bool) -> Timestamps {
        let start = self.used().saturating_sub(follows.into());
        self.starts.push(start);
        Timestamps::new(self.set.clone(), start as u32)
    }

    /// Reads the queries in the encoder that writes them, so that both happen or neither.
    pub fn read(&self, rec: &mut Recorder<'_>) -> Result<Readback<u64>> {
        rec.encoder().resolve_query_set(&self.set, 0..self.used() as u32, self.resolved.raw(), 0);
        rec.read(self.resolved.slice(..self.used())?)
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
