use lanework_profiler::{Error, Profiler, wgpu};

use crate::{outline, record_passes, submit_passes, with_private_profiler};

#[test]
fn a_destroyed_device_gives_an_error_or_invalid_passes() {
    for (is_used, is_polled) in [(false, false), (false, true), (true, false), (true, true)] {
        with_private_profiler(|gpu, profiler| {
            if is_used {
                submit_passes(gpu, profiler, &["before"]);
                assert_eq!(outline(&profiler.end_frame().wait()?), ["before"]);
            }
            let earlier = is_used.then(|| record_passes(gpu, profiler, &["earlier"]));
            let earlier_frame = profiler.end_frame();
            gpu.device().destroy();
            if is_polled {
                gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
            }
            gpu.queue().submit(earlier.map(wgpu::CommandEncoder::finish));
            assert_eq!(earlier_frame.wait().is_err(), is_used);

            submit_passes(gpu, profiler, &["after"]);
            assert_eq!(outline(&profiler.end_frame().wait()?), ["after?"]);
            assert_refused!(Profiler::new(gpu), Error::Device { .. });
            Ok(())
        });
    }
}
