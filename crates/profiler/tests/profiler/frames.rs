use lanework_profiler::{Error, Gpu, PendingProfile, Profile, Profiler, ReadError, Scope, wgpu};

use crate::device::{gpu, open, plainest, private_gpu};
use crate::host::{Gate, on_map, watched};
use crate::{
    outline, raw_pass, record_passes, submit_passes, with_kind, with_private_profiler,
    with_profiler,
};

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Profiler, Scope, PendingProfile, Profile)>();
};

#[test]
fn no_pass_is_lost_however_many_there_are() {
    with_profiler(gpu(), |profiler| {
        for passes in [0, 1, 2049] {
            submit_passes(gpu(), profiler, &vec!["pass"; passes]);
            assert_eq!(outline(&profiler.end_frame().wait()?), vec!["pass"; passes]);
        }
        Ok(())
    });
}

#[test]
fn frames_are_collected_when_ready_and_in_any_order() {
    with_profiler(gpu(), |profiler| {
        let encoder = record_passes(gpu(), profiler, &["first"]);
        let mut first = profiler.end_frame();
        submit_passes(gpu(), profiler, &["second"]);
        assert_eq!(outline(&pollster::block_on(profiler.end_frame())?), ["second"]);
        assert!(first.try_take()?.is_none());

        gpu().queue().submit([encoder.finish()]);
        assert_eq!(outline(&pollster::block_on(&mut first)?), ["first"]);
        assert_refused!(first.try_take(), Error::Read(ReadError::Taken));
        Ok(())
    });
}

#[test]
fn the_passes_of_a_dropped_or_refused_encoder_are_invalid() {
    with_profiler(gpu(), |profiler| {
        drop(record_passes(gpu(), profiler, &["dropped"]));
        let mut refused = record_passes(gpu(), profiler, &["refused"]);
        refused.pop_debug_group();
        assert!(gpu().catch(|| gpu().queue().submit([refused.finish()])).is_err());
        submit_passes(gpu(), profiler, &["ran"]);
        assert_eq!(outline(&profiler.end_frame().wait()?), ["dropped?", "refused?", "ran"]);
        Ok(())
    });
}

#[test]
fn a_frame_that_cannot_finish_is_an_error() {
    let gpu = private_gpu();
    with_profiler(&gpu, |profiler| {
        let _unsubmitted = record_passes(&gpu, profiler, &["pass"]);
        assert_refused!(profiler.end_frame().wait(), Error::Read(ReadError::NotSubmitted));

        submit_passes(&Gpu::adopt(gpu.device().clone(), gpu.queue().clone()), profiler, &["pass"]);
        assert_refused!(profiler.end_frame().wait(), Error::ForeignGpu { .. });
        Ok(())
    });
}

#[test]
fn with_no_timestamps_the_same_code_runs_unprofiled() {
    let gpu = open(plainest());
    let profiler = Profiler::new(&gpu);
    let features = wgpu::Features::TIMESTAMP_QUERY;
    assert_eq!(
        profiler.clone().err(),
        Some(Error::Unsupported { what: "profiling".into(), features })
    );

    let profiler = profiler.unwrap_or_default();
    let _scope = profiler.scope("frame");
    submit_passes(&gpu, &profiler, &["pass"]);
    assert!(!profiler.is_enabled() && profiler.end_frame().wait().unwrap().is_empty());
}

#[test]
fn collecting_does_not_wait_for_whatever_a_poll_runs() {
    watched(|| {
        with_private_profiler(|gpu, profiler| {
            let gate = Gate::new();
            submit_passes(gpu, profiler, &["pass"]);
            on_map(gpu, gate.wait());
            let mut pending = profiler.end_frame();
            let early = pending.try_take()?;
            drop(gate);
            assert_eq!(outline(&early.map_or_else(|| pending.wait(), Ok)?), ["pass"]);
            Ok(())
        });
    });
}

#[test]
fn a_submitted_frame_arrives_while_another_thread_is_held_up_with_its_callbacks() {
    watched(|| {
        with_private_profiler(|gpu, profiler| {
            let (gate, (entering, entered)) = (Gate::new(), std::sync::mpsc::channel());
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let wait = gate.wait();
            // It is ahead of any callback of the profiler's.
            encoder.on_submitted_work_done(move || {
                entering.send(()).unwrap();
                wait();
            });
            raw_pass(&mut gpu.recorder(&mut encoder).with_observer(profiler), "pass");
            gpu.queue().submit([encoder.finish()]);
            let device = gpu.device().clone();
            let poll = std::thread::spawn(move || device.poll(wgpu::PollType::wait_indefinitely()));
            entered.recv().unwrap();
            let profile = profiler.end_frame().wait();
            drop(gate);
            poll.join().unwrap().unwrap();
            assert_eq!(outline(&profile?), ["pass"]);

            submit_passes(gpu, profiler, &["next"]);
            assert_eq!(outline(&profiler.end_frame().wait()?), ["next"]);
            Ok(())
        });
    });
}

#[test]
fn a_late_resolve_is_submitted_once_the_passes_have_run() {
    let host = private_gpu();
    let gpu = Gpu::adopt(host.device().clone(), host.queue().clone());
    with_kind(&gpu, Profiler::resolving_late, |profiler| {
        let encoder = record_passes(&gpu, profiler, &["pass"]);
        // wgpu runs this after the callbacks of the reads in the same encoder.
        let (pending, (sender, receiver)) = (profiler.end_frame(), std::sync::mpsc::channel());
        encoder.on_submitted_work_done(move || {
            let mut pending = pending;
            sender.send((pending.try_take(), pending)).unwrap();
        });
        gpu.queue().submit([encoder.finish()]);
        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let (early, mut pending) = receiver.try_recv().unwrap();
        assert!(early?.is_none());

        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_eq!(pending.try_take()?.as_ref().map(outline), Some(vec!["pass".into()]));
        Ok(())
    });
}

#[test]
fn a_frame_outlives_its_profiler() {
    for new in crate::KINDS {
        let mut pending = None;
        let mut encoder = None;
        with_kind(gpu(), new, |profiler| {
            encoder = Some(record_passes(gpu(), profiler, &["pass"]));
            pending = Some(profiler.end_frame());
            Ok(())
        });
        gpu().queue().submit(encoder.map(wgpu::CommandEncoder::finish));
        pending.into_iter().for_each(|frame| assert_eq!(outline(&frame.wait().unwrap()), ["pass"]));
    }
}
