//! Learning that a read's staging buffers are mapped, or never will be.

use std::sync::{Arc, Mutex, Weak};

use futures_channel::oneshot;

use crate::internal::lock;
use crate::{ReadError, wgpu};

/// How a read's mappings ended.
pub(crate) type Outcome = Result<(), ReadError>;

/// The mappings of one read, until they have an [`Outcome`].
pub(crate) struct Mapping(Mutex<Option<Unfinished>>);

struct Unfinished {
    /// The buffers that are not known to be mapped.
    unmapped: Vec<Option<wgpu::Buffer>>,
    sender: oneshot::Sender<Outcome>,
}

impl Mapping {
    /// Has the bytes in use of each piece mapped once `encoder` has run.
    pub fn on_submit(
        encoder: &wgpu::CommandEncoder,
        pieces: &[(wgpu::Buffer, u64)],
    ) -> (Arc<Self>, oneshot::Receiver<Outcome>) {
        let (sender, receiver) = oneshot::channel();
        let unmapped = pieces.iter().map(|(piece, _)| Some(piece.clone())).collect();
        let mapping = Arc::new(Self(Mutex::new(Some(Unfinished { unmapped, sender }))));
        for (index, (piece, used)) in pieces.iter().enumerate() {
            let callback = Callback { mapping: Arc::downgrade(&mapping), index, outcome: None };
            encoder.map_buffer_on_submit(piece, wgpu::MapMode::Read, ..*used, |mapped| {
                callback.call(mapped.map_err(|_| ReadError::DeviceLost));
            });
        }
        (mapping, receiver)
    }

    /// Finishes if the buffers are mapped. wgpu maps first and then runs its callbacks in turn, so
    /// ours may be held up behind one of the host's, which may even be waiting for this read.
    pub fn look(&self) {
        self.update(|unmapped| {
            unmapped.iter_mut().for_each(|piece| _ = piece.take_if(|piece| is_mapped(piece)));
            Ok(())
        });
    }

    /// Buffers are looked at only under the lock, since the read unmaps them once it is finished.
    fn update(&self, change: impl FnOnce(&mut [Option<wgpu::Buffer>]) -> Outcome) {
        let mut state = lock(&self.0);
        let Some(Unfinished { unmapped, .. }) = &mut *state else { return };
        let outcome = change(unmapped);
        let is_over = outcome.is_err() || unmapped.iter().all(Option::is_none);
        let finished = state.take_if(|_| is_over);
        drop(state);
        if let Some(Unfinished { unmapped, sender }) = finished {
            drop(unmapped);
            _ = sender.send(outcome);
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl Mapping {
    pub fn is_finished(&self) -> bool {
        lock(&self.0).is_none()
    }

    pub fn fail(&self, error: ReadError) {
        self.update(|_| Err(error));
    }
}

/// A browser runs each callback by itself, so there they alone tell.
fn is_mapped(piece: &wgpu::Buffer) -> bool {
    cfg!(not(target_family = "wasm")) && piece.get_mapped_range(..wgpu::MAP_ALIGNMENT).is_ok()
}

/// Reports on one buffer when it is dropped, called or not.
struct Callback {
    mapping: Weak<Mapping>,
    index: usize,
    outcome: Option<Outcome>,
}

impl Callback {
    fn call(mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        let Some(mapping) = self.mapping.upgrade() else { return };
        mapping.update(|unmapped| match (unmapped[self.index].take(), self.outcome) {
            (_, Some(outcome)) => outcome,
            (Some(piece), None) if !is_mapped(&piece) => Err(ReadError::Dropped),
            // Mapped and yet uncalled, because a callback before this one panicked.
            (_, None) => Ok(()),
        });
    }
}
