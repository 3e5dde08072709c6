use lanework_profiler::{Profiler, wgpu};

use crate::{outline, raw_pass, record_passes, submit_passes, with_private_profiler};

/// The passes that fill one set.
const SET: usize = 2048;
const MOST_SETS: usize = 16;

#[test]
fn query_sets_grow_and_are_then_reused() {
    with_private_profiler(|gpu, profiler| {
        let mut created = Vec::new();
        for _ in 0..10 {
            submit_passes(gpu, profiler, &["pass"; 100]);
            assert_eq!(outline(&profiler.end_frame().wait()?), ["pass"; 100]);
            created.push(profiler.query_sets());
        }
        assert_eq!(created, [created[0]; 10]);
        Ok(())
    });
}

#[test]
fn an_unwritten_timestamp_is_invalid_on_a_new_or_a_reused_set() {
    with_private_profiler(|gpu, profiler| {
        for is_written in [false, true, false, false, true] {
            gpu.run(|rec| {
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
fn many_recorders_share_a_few_sets() {
    with_private_profiler(|gpu, profiler| {
        for (recorders, sets) in [(100, 1), (SET + 1, 2)] {
            (0..recorders).for_each(|_| submit_passes(gpu, profiler, &["pass"]));
            assert_eq!(profiler.query_sets(), sets);
            assert_eq!(outline(&profiler.end_frame().wait()?), vec!["pass"; recorders]);
        }
        Ok(())
    });
}

#[test]
fn recorders_that_are_open_together_keep_their_own_queries() {
    with_private_profiler(|gpu, profiler| {
        let encoder = |_| gpu.device().create_command_encoder(&Default::default());
        let mut encoders: Vec<_> = (0..100).map(encoder).collect();
        let observed = |encoder| gpu.recorder(encoder).with_observer(profiler);
        let mut recorders: Vec<_> = encoders.iter_mut().map(observed).collect();
        for label in ["a", "b"] {
            recorders.iter_mut().for_each(|rec| raw_pass(rec, label));
        }
        drop(recorders);
        gpu.queue().submit(encoders.into_iter().rev().map(wgpu::CommandEncoder::finish));
        assert_eq!(outline(&profiler.end_frame().wait()?), ["a", "b"].repeat(100));
        assert!(profiler.query_sets() <= 4);
        Ok(())
    });
}

#[test]
fn the_profilers_of_one_gpu_share_its_sets() {
    with_private_profiler(|gpu, first| {
        let profilers: Vec<_> = (0..100).map(|_| Profiler::new(gpu).unwrap()).collect();
        profilers.iter().for_each(|profiler| submit_passes(gpu, profiler, &["pass"]));
        assert_eq!(first.query_sets(), 1);
        for profiler in profilers {
            assert_eq!(outline(&profiler.end_frame().wait()?), ["pass"]);
        }
        Ok(())
    });
}

#[test]
fn past_the_last_set_passes_are_invalid_and_none_is_lost() {
    with_private_profiler(|gpu, profiler| {
        let unsubmitted = record_passes(gpu, profiler, &vec!["filler"; MOST_SETS * SET - 1]);
        let filler = profiler.end_frame();
        submit_passes(gpu, profiler, &["last", "over"]);
        let last = profiler.end_frame();
        // The encoder alone keeps its sets alive, so they may not be replaced yet.
        drop(filler);
        submit_passes(gpu, profiler, &["over"]);
        assert_eq!(outline(&profiler.end_frame().wait()?), ["over?"]);
        assert_eq!(outline(&last.wait()?), ["last", "over?"]);
        assert_eq!(profiler.query_sets(), MOST_SETS);

        drop(unsubmitted);
        submit_passes(gpu, profiler, &["again"; 3]);
        assert_eq!(outline(&profiler.end_frame().wait()?), ["again"; 3]);
        assert!(profiler.query_sets() <= 2);
        Ok(())
    });
}

#[test]
fn a_frame_that_is_never_read_leaves_no_stale_times() {
    with_private_profiler(|gpu, profiler| {
        submit_passes(gpu, profiler, &["unread"]);
        drop(profiler.end_frame());
        gpu.run(|rec| {
            rec.set_observer(profiler);
            drop(rec.timestamps("unwritten"));
            Ok(())
        })?;
        assert_eq!(outline(&profiler.end_frame().wait()?), ["unwritten?"]);
        Ok(())
    });
}
