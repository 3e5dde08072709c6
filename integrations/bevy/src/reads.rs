//! Readbacks, as events in the main world.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::prelude::*;
use bevy::render::MainWorld;
use lanework::Readback;
use lanework::bytemuck::Pod;

/// What [`Lanework::send`](crate::Lanework::send) read. See the [crate's example](crate).
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ReadComplete<T: Send + Sync + 'static> {
    /// The entity that it was sent to.
    pub entity: Entity,
    /// The elements, or why they will never come, such as a lost device.
    pub data: lanework::Result<Vec<T>>,
}

/// Triggers its event if it can, and says whether it has.
type Delivery = Box<dyn FnMut(&mut World) -> bool + Send>;

/// It outlives the device, so that the reads on a lost one still report it.
#[derive(Resource, Clone, Default)]
pub(crate) struct PendingReads(Arc<Mutex<Vec<Delivery>>>);

impl PendingReads {
    pub fn push<T: Pod + Send + Sync>(&self, entity: Entity, mut readback: Readback<T>) {
        self.lock().push(Box::new(move |world| {
            let data = readback.try_take().transpose();
            data.map(|data| world.trigger(ReadComplete { entity, data })).is_some()
        }));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Delivery>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for PendingReads {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PendingReads").finish_non_exhaustive()
    }
}

/// Bevy submits in every frame, which is all the polling that reads need.
pub(crate) fn deliver(reads: Res<PendingReads>, mut main: ResMut<MainWorld>) {
    reads.lock().retain_mut(|try_delivering| !try_delivering(&mut main));
    main.flush();
}
