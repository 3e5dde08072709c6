//! Getting wgpu's map callbacks to fire, which natively happens only on a poll or a submit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::task::Waker;
use std::time::Duration;

use crate::internal::lock;
use crate::{ReadError, wgpu};

/// How a read's mappings ended.
pub(crate) type Outcome = Result<(), ReadError>;

/// Carries an [`Outcome`] from wgpu's callbacks to whoever waits for it.
pub(crate) struct Signal {
    state: Mutex<SignalState>,
    changed: Condvar,
}

struct SignalState {
    unmapped: usize,
    outcome: Option<Outcome>,
    waker: Option<Waker>,
}

impl Signal {
    pub fn new(mappings: usize) -> Arc<Self> {
        let state = SignalState { unmapped: mappings, outcome: None, waker: None };
        Arc::new(Self { state: Mutex::new(state), changed: Condvar::new() })
    }

    /// The callback for one mapping. wgpu drops it uncalled if its encoder is never submitted.
    pub fn callback(self: &Arc<Self>) -> impl FnOnce(Result<(), wgpu::BufferAsyncError>) + use<> {
        struct ReportOnDrop(Arc<Signal>, Outcome);
        impl Drop for ReportOnDrop {
            fn drop(&mut self) {
                self.0.report(self.1);
            }
        }
        let report = ReportOnDrop(self.clone(), Err(ReadError::Dropped));
        move |mapped| {
            let mut report = report;
            report.1 = mapped.map_err(|_| ReadError::DeviceLost);
            drop(report);
        }
    }

    fn report(&self, outcome: Outcome) {
        let mut state = lock(&self.state);
        state.unmapped = state.unmapped.saturating_sub(1);
        if state.outcome.is_none() && (outcome.is_err() || state.unmapped == 0) {
            state.outcome = Some(outcome);
            let waker = state.waker.take();
            drop(state);
            self.changed.notify_all();
            if let Some(waker) = waker {
                waker.wake();
            }
        }
    }

    /// The outcome if there is one. Otherwise `waker` is woken when there is.
    pub fn outcome(&self, waker: Option<&Waker>) -> Option<Outcome> {
        let mut state = lock(&self.state);
        if let Some(waker) = waker {
            state.waker = Some(waker.clone());
        }
        state.outcome
    }

    pub fn outcome_within(&self, timeout: Duration) -> Option<Outcome> {
        let pending = |state: &mut SignalState| state.outcome.is_none();
        self.changed.wait_timeout_while(lock(&self.state), timeout, pending).ok()?.0.outcome
    }
}

/// Polls a device on behalf of awaited reads, from a thread that lives only while there are any.
pub(crate) struct Poller {
    device: wgpu::Device,
    allowed: AtomicBool,
    /// `Some` while the thread runs.
    awaited: Mutex<Option<Vec<Weak<Signal>>>>,
}

impl Poller {
    pub fn new(device: wgpu::Device) -> Self {
        Self { device, allowed: AtomicBool::new(false), awaited: Mutex::new(None) }
    }

    pub fn allow(&self) {
        // A browser fires callbacks from its own event loop.
        self.allowed.store(cfg!(not(target_family = "wasm")), Ordering::Relaxed);
    }

    /// Fires the callbacks that are due, if the device is ours to poll.
    pub fn nudge(&self) -> Outcome {
        match self.allowed.load(Ordering::Relaxed) {
            true => self.poll(wgpu::PollType::Poll),
            false => Ok(()),
        }
    }

    /// Blocks until a submission is done, or with `None`, all of them. A browser returns at once.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Outcome {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    fn poll(&self, how: wgpu::PollType) -> Outcome {
        // wgpu panics when the driver reports a lost device. A timeout is no failure.
        let poll = AssertUnwindSafe(|| drop(self.device.poll(how)));
        catch_unwind(poll).map_err(|_| ReadError::DeviceLost)
    }

    /// Keeps polling until `signal` has an outcome or is dropped.
    pub fn watch(self: &Arc<Self>, signal: &Arc<Signal>) {
        if !self.allowed.load(Ordering::Relaxed) {
            return;
        }
        let mut awaited = lock(&self.awaited);
        #[cfg(not(target_family = "wasm"))]
        if awaited.is_none() {
            let poller = self.clone();
            std::thread::spawn(move || while poller.poll_for_awaited() {});
        }
        awaited.get_or_insert_default().push(Arc::downgrade(signal));
    }

    /// One round of the thread. Returns whether anything is still awaited.
    #[cfg(not(target_family = "wasm"))]
    fn poll_for_awaited(&self) -> bool {
        let timeout = Some(Duration::from_millis(2));
        let polled = self.poll(wgpu::PollType::Wait { submission_index: None, timeout });

        let mut awaited = lock(&self.awaited);
        let mut pending: Vec<_> = awaited.iter().flatten().filter_map(Weak::upgrade).collect();
        pending.retain(|signal| signal.outcome(None).is_none());
        let go_on = polled.is_ok() && !pending.is_empty();
        *awaited = go_on.then(|| pending.iter().map(Arc::downgrade).collect());
        drop(awaited);

        if go_on {
            // An idle queue returns at once while a read waits to be submitted.
            std::thread::sleep(Duration::from_micros(200));
        } else {
            pending.iter().for_each(|signal| signal.report(polled));
        }
        go_on
    }
}
