//! Adopting Bevy's device.

use bevy::app::{App, Plugin};
use bevy::ecs::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue};
use bevy::render::sync_world::MainEntity;
use bevy::render::{ExtractSchedule, RenderApp, RenderStartup};
use lanework::bytemuck::Pod;
use lanework::{Gpu, KernelCache, Profiler, Readback, Recorder, wgpu};

use crate::diagnostics::PendingProfiles;
use crate::reads::{self, PendingReads};

/// Gives the render world a [`Lanework`]. Add it after Bevy's `RenderPlugin`; without a renderer it does nothing.
///
/// See the [crate's example](crate).
#[derive(Clone, Copy, Debug, Default)]
pub struct LaneworkPlugin;

/// The system in `RenderStartup` that makes the [`Lanework`]. Build your primitives after it, as in the [crate's example](crate).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LaneworkStartup;

/// lanework on Bevy's device: a resource of the render world. See the [crate's example](crate).
#[derive(Resource, Debug)]
pub struct Lanework {
    kernels: KernelCache,
    profiler: Profiler,
    reads: PendingReads,
}

impl Plugin for LaneworkPlugin {
    fn build(&self, app: &mut App) {
        let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
        render
            .init_resource::<PendingReads>()
            .add_systems(RenderStartup, adopt.in_set(LaneworkStartup))
            .add_systems(ExtractSchedule, reads::deliver);
    }
}

/// It is exclusive, so that the next system finds the resource.
fn adopt(world: &mut World) {
    let device = world.resource::<RenderDevice>().wgpu_device().clone();
    let gpu = Gpu::adopt(device, wgpu::Queue::clone(world.resource::<RenderQueue>()));
    let is_timed = world.contains_resource::<PendingProfiles>();
    // A device with no timestamps has a disabled one.
    let profiler = is_timed.then(|| Profiler::new(&gpu).ok()).flatten().unwrap_or_default();
    let reads = world.resource::<PendingReads>().clone();
    world.insert_resource(Lanework { kernels: KernelCache::new(&gpu), profiler, reads });
}

impl Lanework {
    /// Bevy's device and queue.
    pub fn gpu(&self) -> &Gpu {
        self.kernels.gpu()
    }

    /// What a primitive's `new` takes.
    pub fn kernels(&self) -> &KernelCache {
        &self.kernels
    }

    /// For scopes of your own. It is disabled without [`LaneworkDiagnosticsPlugin`](crate::LaneworkDiagnosticsPlugin), which ends
    /// its frames.
    pub fn profiler(&self) -> &Profiler {
        &self.profiler
    }

    /// Records into this system's encoder, which Bevy submits in the order of the systems.
    pub fn recorder<'a>(&'a self, context: &'a mut RenderContext<'_, '_>) -> Recorder<'a> {
        self.gpu().recorder(context.command_encoder()).with_observer(&self.profiler)
    }

    /// Triggers a [`ReadComplete<T>`](crate::ReadComplete) on `entity` once `readback` has arrived or failed. Nothing waits.
    pub fn send<T: Pod + Send + Sync>(&self, entity: impl Into<MainEntity>, readback: Readback<T>) {
        self.reads.push(entity.into().id(), readback);
    }
}
