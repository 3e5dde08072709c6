use std::sync::Arc;

use crate::wgpu;

/// One compute dispatch in wgpu's own terms, for [`Recorder::dispatch`](crate::Recorder::dispatch).
///
/// Nothing here is checked. The kernel layer builds these from checked arguments.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dispatch {
    pub(crate) label: Arc<str>,
    pipeline: wgpu::ComputePipeline,
    bind_groups: Vec<(u32, wgpu::BindGroup)>,
    immediates: Vec<u8>,
    workgroups: Workgroups,
    /// Runs first, and is timed as part of this one.
    pub(crate) preparation: Option<Box<Dispatch>>,
}

/// How many workgroups a [`Dispatch`] launches.
#[derive(Clone, Debug)]
pub enum Workgroups {
    /// This many in x, y and z.
    Direct([u32; 3]),
    /// As many as the three `u32`s at this byte offset say.
    Indirect(wgpu::Buffer, u64),
}

impl Dispatch {
    /// A dispatch with nothing bound yet. Profiles and debuggers show `label`.
    pub fn new(
        label: impl Into<Arc<str>>,
        pipeline: &wgpu::ComputePipeline,
        workgroups: Workgroups,
    ) -> Self {
        let (label, pipeline) = (label.into(), pipeline.clone());
        Self {
            label,
            pipeline,
            bind_groups: Vec::new(),
            immediates: Vec::new(),
            workgroups,
            preparation: None,
        }
    }

    /// Binds group `index`.
    pub fn bind_group(mut self, index: u32, group: wgpu::BindGroup) -> Self {
        self.bind_groups.push((index, group));
        self
    }

    /// Sets the pipeline's immediate data.
    pub fn immediates(mut self, bytes: Vec<u8>) -> Self {
        self.immediates = bytes;
        self
    }

    pub(crate) fn encode(&self, pass: &mut wgpu::ComputePass<'_>) {
        if let Some(preparation) = &self.preparation {
            preparation.encode(pass);
        }
        pass.set_pipeline(&self.pipeline);
        for (index, group) in &self.bind_groups {
            pass.set_bind_group(*index, group, &[]);
        }
        if !self.immediates.is_empty() {
            pass.set_immediates(0, &self.immediates);
        }
        match &self.workgroups {
            &Workgroups::Direct([x, y, z]) => pass.dispatch_workgroups(x, y, z),
            Workgroups::Indirect(buffer, at) => pass.dispatch_workgroups_indirect(buffer, *at),
        }
    }
}
