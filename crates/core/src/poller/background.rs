//! The thread that polls while reads are awaited.
//!
//! Nobody but its `Gpu` knows to wait for it, and a thread that is in the driver while the process
//! exits crashes it. So it ends before the `Gpu` does, and never closes a device.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle, ThreadId};
use std::time::Duration;

use crate::internal::lock;
use crate::mapping::Mapping;
use crate::wgpu;

thread_local! {
    static IS_POLLING_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Devices whose `Gpu` was dropped on a polling thread, by a waker or a callback. They stay open
/// until another thread makes or drops a `Gpu`.
static ORPHANS: Mutex<Vec<Orphan>> = Mutex::new(Vec::new());

struct Orphan {
    threads: Vec<JoinHandle<()>>,
    _handles: (wgpu::Queue, wgpu::Device),
}

pub(super) struct Background {
    state: Arc<Mutex<State>>,
    queue: wgpu::Queue,
    device: wgpu::Device,
}

#[derive(Default)]
struct State {
    awaited: Vec<Weak<Mapping>>,
    /// The thread that is to go on polling. Any other is on its way out.
    on_duty: Option<ThreadId>,
    threads: Vec<JoinHandle<()>>,
}

impl Background {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        close_orphans();
        Self { state: Arc::default(), queue: queue.clone(), device: device.clone() }
    }

    pub fn watch(&self, mapping: &Arc<Mapping>) {
        let mut state = lock(&self.state);
        if !state.awaited.iter().any(|known| known.as_ptr() == Arc::as_ptr(mapping)) {
            state.awaited.push(Arc::downgrade(mapping));
        }
        // A callback that waits for a read on the polling thread needs another to take over.
        if state.on_duty.is_none_or(|thread| thread == thread::current().id()) {
            let (shared, device) = (self.state.clone(), self.device.clone());
            let thread = thread::spawn(move || poll_while_awaited(&shared, &device));
            state.on_duty = Some(thread.thread().id());
            state.threads.retain(|thread| !thread.is_finished());
            state.threads.push(thread);
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let State { threads, .. } = std::mem::take(&mut *lock(&self.state));
        if IS_POLLING_THREAD.get() {
            let handles = (self.queue.clone(), self.device.clone());
            lock(&ORPHANS).push(Orphan { threads, _handles: handles });
        } else {
            threads.into_iter().for_each(|thread| _ = thread.join());
            close_orphans();
        }
    }
}

fn close_orphans() {
    if !IS_POLLING_THREAD.get() {
        let is_left = |orphan: &mut Orphan| orphan.threads.iter().all(JoinHandle::is_finished);
        // Closing fires callbacks, so it comes after the lock is let go.
        let left: Vec<_> = lock(&ORPHANS).extract_if(.., is_left).collect();
        drop(left);
    }
}

fn poll_while_awaited(state: &Mutex<State>, device: &wgpu::Device) {
    IS_POLLING_THREAD.set(true);
    while stays_on_duty(state) {
        // A callback or a waker that panics has been reported by the panic hook, and is no reason
        // to fail other reads.
        _ = catch_unwind(AssertUnwindSafe(|| poll_once(state, device)));
    }
}

fn stays_on_duty(state: &Mutex<State>) -> bool {
    let mut state = lock(state);
    let is_on_duty = state.on_duty == Some(thread::current().id());
    if is_on_duty && state.awaited.is_empty() {
        state.on_duty = None;
        return false;
    }
    is_on_duty
}

fn poll_once(state: &Mutex<State>, device: &wgpu::Device) {
    let timeout = Some(Duration::from_millis(2));
    let polled = super::poll(device, wgpu::PollType::Wait { submission_index: None, timeout });

    // Finishing a read runs its waker, which may come back for the lock.
    let mut over = lock(state).awaited.clone();
    over.retain(|mapping| {
        let Some(mapping) = mapping.upgrade() else { return true };
        polled.map_or_else(|error| mapping.fail(error), |()| mapping.look());
        mapping.is_finished()
    });
    let mut state = lock(state);
    state.awaited.retain(|mapping| !over.iter().any(|over| over.ptr_eq(mapping)));
    let is_awaited = !state.awaited.is_empty();
    drop(state);
    if is_awaited {
        // An idle queue returns at once while a read waits to be submitted.
        thread::sleep(Duration::from_micros(200));
    }
}
