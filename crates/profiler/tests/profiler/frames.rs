use lanework_profiler::{Error, Gpu, PendingProfile, Profile, Profiler, ReadError, Scope, wgpu};

use crate::device::{gpu, open, plainest, private_gpu};
use crate::{outline, raw_pass, record_passes, submit_passes, with_profiler};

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
fn query_sets_grow_and_are_then_reused() {
    with_profiler(gpu(), |profiler| {
        let mut created = Vec::new();
        for _ in 0..10 {
            submit_passes(gpu(), profiler, &["pass"; 100]);
            assert_eq!(outline(&profiler.end_frame().wait()?), ["pass"; 100]);
            created.push(profiler.query_sets());
        }
        assert_eq!(created, [created[0]; 10]);
        Ok(())
    });
}

#[test]
fn an_unwritten_timestamp_is_invalid_on_a_new_or_a_reused_set() {
    with_profiler(gpu(), |profiler| {
        for is_written in [false, true, false, false, true] {
            gpu().run(|rec| {
                rec.set_observer(profiler);
                match is_written {
                    true => raw_pass(rec, "a"),
                    false => drop(rec.timestamps("a")),
                }
                raw_pass(rec, "b");
                Ok(())
            })?;
            let expected = [if is_written { "a" } else { "a?" }, "b"];
            assert_eq!(outline(&profiler.end_frame().wait()?), expected);
        }
        assert_eq!(profiler.query_sets(), 1);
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
