//! The profiler's view of one recorder.

use std::sync::Arc;

use crate::authoring::{DebugGroups, Observation};
use crate::internal::lock;
use crate::pending::{Sampled, Ticks};
use crate::profile::Sample;
use crate::queries::Queries;
use crate::scope::ScopeInfo;
use crate::shared::Shared;
use crate::{Timestamps, wgpu};

pub(crate) struct Watcher {
    shared: Arc<Shared>,
    /// The recorder's open batches.
    jobs: Vec<Arc<ScopeInfo>>,
    /// The scopes and batches around each pass that is yet to be recorded, outermost first.
    contexts: Vec<Vec<Arc<ScopeInfo>>>,
    /// The scopes that are open as debug groups.
    debug_groups: Vec<Arc<ScopeInfo>>,
    /// Passes, with the queries that time them if any could be had.
    ranges: Vec<(Option<Queries>, Vec<Sample>)>,
}

impl Watcher {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            jobs: Vec::new(),
            contexts: Vec::new(),
            debug_groups: Vec::new(),
            ranges: Vec::new(),
        }
    }

    fn show_scopes(&mut self, groups: &mut dyn DebugGroups, scopes: &[Arc<ScopeInfo>]) {
        let kept =
            self.debug_groups.iter().zip(scopes).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        self.debug_groups.drain(kept..).for_each(|_| groups.pop());
        for scope in &scopes[kept..] {
            groups.push(&scope.label);
            self.debug_groups.push(scope.clone());
        }
    }

    /// Records the reads of the timestamps, and adds the passes to the frame. They are in `encoder` too,
    /// or else in an `earlier` one.
    fn read(self, encoder: &mut wgpu::CommandEncoder, earlier: Option<&mut wgpu::CommandEncoder>) {
        let Self { shared, ranges, .. } = self;
        let mut rec = shared.gpu.recorder(encoder);
        let mut earlier = earlier.map(|encoder| shared.gpu.recorder(encoder));
        for (queries, samples) in ranges {
            let ticks = queries.and_then(|mut queries| {
                queries.close();
                let readback = queries.read(&mut rec).ok()?;
                let witness = earlier.as_mut().map(|rec| queries.witness(rec)).transpose().ok()?;
                Some(Ticks {
                    queries,
                    readback,
                    witness: witness.map(|read| (read, shared.gpu.clone())),
                })
            });
            if let Ok(frame) = &mut *lock(&shared.frame) {
                frame.push(Sampled { samples, ticks });
            }
        }
    }
}

impl Observation for Watcher {
    fn enter(&mut self, label: &str, bytes: Option<u64>) {
        self.jobs.push(ScopeInfo::new(label, bytes));
    }

    fn leave(&mut self) {
        self.jobs.pop();
    }

    fn context(&mut self) -> usize {
        let mut scopes = self.shared.scopes.of_this_thread();
        scopes.extend_from_slice(&self.jobs);
        scopes.sort_by_key(|scope| scope.order);
        self.contexts.push(scopes);
        self.contexts.len() - 1
    }

    fn pass(
        &mut self,
        groups: &mut dyn DebugGroups,
        context: usize,
        label: &str,
        follows: bool,
    ) -> Timestamps {
        let scopes = std::mem::take(&mut self.contexts[context]);
        self.show_scopes(groups, &scopes);

        let has_room =
            |(queries, _): &(Option<Queries>, _)| queries.as_ref().is_none_or(Queries::has_room);
        let (queries, samples) = match self.ranges.last_mut() {
            Some(group) if has_room(group) => group,
            _ => {
                let so_far = self.ranges.iter().map(|(_, samples)| samples.len()).sum::<usize>();
                let queries = self.shared.common().queries.take(&self.shared.gpu, 4 * so_far);
                self.ranges.push_mut((queries, Vec::new()))
            }
        };
        samples.push(Sample { scopes, label: label.to_owned(), time: None });
        queries.as_mut().map(|queries| queries.next_pair(follows)).unwrap_or_default()
    }

    fn close_groups(&mut self, groups: &mut dyn DebugGroups) {
        self.show_scopes(groups, &[]);
    }

    fn finish(self: Box<Self>, encoder: &mut wgpu::CommandEncoder) {
        if self.ranges.is_empty() {
            return;
        }
        #[cfg(not(target_family = "wasm"))]
        if self.shared.resolves_late {
            // If `encoder` is refused, this finds the queries as they were, which is invalid.
            let mut later = self.shared.gpu.device().create_command_encoder(&Default::default());
            let late = self.shared.common().late.clone();
            self.read(&mut later, Some(encoder));
            return late.submit_after(encoder, later);
        }
        self.read(encoder, None);
    }
}
