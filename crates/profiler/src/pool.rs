//! The query sets that all the profilers of one `Gpu` share.
//!
//! wgpu's Metal back end loses the device past 32 live sets, so each recorder takes ranges of a few
//! large ones.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use range_alloc::RangeAllocator;

use crate::internal::lock;
use crate::queries::Queries;
use crate::{Buffer, Gpu, Result, wgpu};

/// Half of Metal's, which leaves the rest to the host.
const MOST_SETS: usize = 16;
/// A recorder's first range is for this many passes, and later ones grow.
const FEWEST_PASSES: usize = 64;
const MOST_PASSES: usize = 512;

#[derive(Default)]
pub(crate) struct QueryPool(Mutex<Vec<Arc<Set>>>);

pub(crate) struct Set {
    pub raw: wgpu::QuerySet,
    /// Every range is resolved to the start of this, and at once copied out.
    pub resolved: Buffer<u64>,
    /// Nanoseconds a tick.
    pub period: f32,
    pub ledger: Mutex<Ledger>,
    /// Has a clone in each encoder that reads the set, since that too keeps it alive.
    pub encoders: Arc<()>,
}

pub(crate) struct Ledger {
    /// A range that is never read stays taken, since nothing would tell its stale values from new.
    pub free: RangeAllocator<usize>,
    /// What each query held when last read. One that still holds it was not written.
    pub previous: Vec<u64>,
}

impl QueryPool {
    /// A range with room for about `passes`, or `None` if every set is full.
    pub fn take(&self, gpu: &Gpu, passes: usize) -> Option<Queries> {
        let wanted = (2 * passes.clamp(FEWEST_PASSES, MOST_PASSES)).min(Set::queries(gpu));
        let mut sets = lock(&self.0);
        let find = |sets: &[Arc<Set>], queries| {
            sets.iter().find_map(|set| Some(Queries::new(set.clone(), set.allocate(queries)?)))
        };
        find(&sets, wanted).or_else(|| {
            // All that an unused set can be full of is ranges that were never read.
            sets.retain(Set::is_in_use);
            if sets.len() < MOST_SETS {
                sets.extend(Set::new(gpu).ok().map(Arc::new));
            }
            let halves = std::iter::successors(Some(wanted), |queries| Some(queries / 2));
            halves.take_while(|&queries| queries >= 2).find_map(|queries| find(&sets, queries))
        })
    }

    pub fn sets(&self) -> usize {
        lock(&self.0).len()
    }
}

impl Set {
    fn queries(gpu: &Gpu) -> usize {
        let most = gpu.limits().max_buffer_size / u64::from(wgpu::QUERY_SIZE);
        most.clamp(2, wgpu::QUERY_SET_MAX_QUERIES.into()) as usize
    }

    fn new(gpu: &Gpu) -> Result<Self> {
        let queries = Self::queries(gpu);
        let resolved = gpu.buffer().label("timestamps").usage(wgpu::BufferUsages::QUERY_RESOLVE);
        let resolved = resolved.zeroed(queries)?;
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("profiler"),
            ty: wgpu::QueryType::Timestamp,
            count: queries as u32,
        };
        let ledger = Ledger { free: RangeAllocator::new(0..queries), previous: vec![0; queries] };
        Ok(Self {
            raw: gpu.catch(|| gpu.device().create_query_set(&descriptor))?,
            resolved,
            period: gpu.queue().get_timestamp_period(),
            ledger: Mutex::new(ledger),
            encoders: Arc::default(),
        })
    }

    fn allocate(&self, queries: usize) -> Option<Range<usize>> {
        lock(&self.ledger).free.allocate_range(queries).ok()
    }

    fn is_in_use(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) > 1 || Arc::strong_count(&self.encoders) > 1
    }
}
