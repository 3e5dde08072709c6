//! The profiler's view of one recorder.

use std::sync::Arc;

use crate::pending::{Sampled, Ticks};
use crate::profile::{Sample, ScopeInfo};
use crate::profiler::Shared;
use crate::queries::Queries;
use crate::{Observation, Timestamps, lock, wgpu};

pub(crate) struct Watcher {
    shared: Arc<Shared>,
    /// The recorder's open batches, which lie inside the thread's scopes.
    jobs: Vec<Arc<ScopeInfo>>,
    /// The scopes that are open in the encoder as debug groups.
    debug_groups: Vec<Arc<ScopeInfo>>,
    /// Passes, with the set that times them if one could be had.
    groups: Vec<(Option<Queries>, Vec<Sample>)>,
}

impl Watcher {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, jobs: Vec::new(), debug_groups: Vec::new(), groups: Vec::new() }
    }

    fn show_scopes(&mut self, encoder: &mut wgpu::CommandEncoder, scopes: &[Arc<ScopeInfo>]) {
        let kept =
            self.debug_groups.iter().zip(scopes).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        self.debug_groups.drain(kept..).for_each(|_| encoder.pop_debug_group());
        for scope in &scopes[kept..] {
            encoder.push_debug_group(&scope.label);
            self.debug_groups.push(scope.clone());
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

    fn pass(&mut self, encoder: &mut wgpu::CommandEncoder, label: &str) -> Timestamps {
        let scopes = [self.shared.scopes_of_this_thread(), self.jobs.clone()].concat();
        self.show_scopes(encoder, &scopes);

        let has_room = |(queries, samples): &(Option<Queries>, Vec<Sample>)| {
            queries.as_ref().is_none_or(|queries| samples.len() < queries.capacity())
        };
        let (queries, samples) = match self.groups.last_mut() {
            Some(group) if has_room(group) => group,
            _ => {
                let so_far = self.groups.iter().map(|(_, samples)| samples.len()).sum::<usize>();
                let queries = self.shared.queries.take(&self.shared.gpu, 4 * so_far).ok();
                self.groups.push_mut((queries, Vec::new()))
            }
        };
        samples.push(Sample { scopes, label: label.to_owned(), time: None });
        queries.as_ref().map(|queries| queries.timestamps(samples.len() - 1)).unwrap_or_default()
    }

    fn finish(mut self: Box<Self>, encoder: &mut wgpu::CommandEncoder) {
        self.show_scopes(encoder, &[]);
        let Self { shared, groups, .. } = *self;
        let mut rec = shared.gpu.recorder(encoder);
        for (queries, samples) in groups {
            let ticks = queries.and_then(|queries| {
                let readback = queries.read(&mut rec, samples.len()).ok()?;
                Some(Ticks { readback, queries })
            });
            if let Ok(frame) = &mut *lock(&shared.frame) {
                frame.push(Sampled { samples, ticks });
            }
        }
    }
}
