use lanework_kernel::{Entry, Grid, KernelCache};
use lanework_profiler::{Error, Statistics, wgpu, write_chrome_trace};

use crate::device::gpu;
use crate::{outline, raw_pass, submit_passes, with_profiler};

#[test]
fn scopes_nest_across_encoders_and_submits() {
    with_profiler(gpu(), |profiler| {
        let frame = profiler.scope("frame");
        for _ in 0..2 {
            let _step = profiler.scope("step");
            submit_passes(gpu(), profiler, &["a"]);
            submit_passes(gpu(), profiler, &["b"]);
        }
        drop(frame);
        submit_passes(gpu(), profiler, &["c"]);

        let profile = profiler.end_frame().wait()?;
        assert_eq!(outline(&profile), ["frame", ".step", "..a", "..b", ".step", "..a", "..b", "c"]);
        let frame = &profile.spans()[0];
        assert!(frame.children().iter().all(|step| step.duration() <= frame.duration()));
        assert!(frame.duration() <= Some(profile.elapsed()) && profile.busy() <= profile.elapsed());
        Ok(())
    });
}

#[test]
fn a_scope_holds_only_the_passes_of_its_own_thread() {
    with_profiler(gpu(), |profiler| {
        let _scope = profiler.scope("here");
        std::thread::scope(|s| _ = s.spawn(|| submit_passes(gpu(), profiler, &["there"])));
        submit_passes(gpu(), profiler, &["a"]);
        assert_eq!(outline(&profiler.end_frame().wait()?), ["there", "here", ".a"]);
        Ok(())
    });
}

#[test]
fn kernels_and_batches_are_timed_with_no_code_of_their_own() {
    const COUNT: &str = "
        @group(0) @binding(0) var<storage, read_write> calls: u32;
        @compute @workgroup_size(1) fn main() { calls++; }";
    with_profiler(gpu(), |profiler| {
        let count = KernelCache::new(gpu()).kernel(COUNT, Entry::new("main").label("count"))?;
        let calls = gpu().zeroed::<u32>(1)?;
        let calls = gpu().run(|rec| {
            rec.set_observer(profiler);
            let _scope = profiler.scope("frame");
            rec.batch("job", Some(8), |rec| count.record(rec, &calls, Grid::over(1)))?;
            let failed = rec.batch("rolled back", None, |rec| {
                count.record(rec, &calls, Grid::over(1))?;
                count.record(rec, (), Grid::over(1))
            });
            assert_refused!(failed, Error::Binding { .. });
            rec.batch("outer", None, |rec| {
                let _closed_first = profiler.scope("inner");
                count.record(rec, &calls, Grid::over(1))
            })?;
            count.record(rec, &calls, Grid::over(1))?;
            rec.read(&calls)
        })?;
        let profile = profiler.end_frame().wait()?;
        assert_eq!(
            outline(&profile),
            ["frame", ".job", "..count", ".outer", "..inner", "...count", ".count"]
        );
        assert_eq!((profile.spans()[0].children()[0].bytes(), calls.wait()?), (Some(8), vec![3]));
        Ok(())
    });
}

#[test]
fn a_pass_within_a_scope_of_its_own_label_counts_once() {
    with_profiler(gpu(), |profiler| {
        let scope = profiler.scope("draw").with_bytes(64);
        submit_passes(gpu(), profiler, &["draw"]);
        drop(scope);
        let mut statistics = Statistics::new();
        statistics.add(&profiler.end_frame().wait()?);
        assert_eq!(
            statistics.summary("draw").map(|draw| (draw.count, draw.bytes)),
            Some((1, Some(64)))
        );
        assert!(profiler.end_frame().wait()?.to_string().starts_with("no passes"));
        Ok(())
    });
}

#[test]
fn render_passes_are_timed() {
    let texture = gpu().device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        #[cfg(feature = "wgpu31")]
        texture_binding_view_dimension: None,
    });
    let view = &texture.create_view(&Default::default());
    let ops = wgpu::Operations::default();
    let clear =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    with_profiler(gpu(), |profiler| {
        gpu().run(|rec| {
            rec.set_observer(profiler);
            raw_pass(rec, "cull");
            let timestamps = rec.timestamps("draw");
            rec.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(clear.clone())],
                timestamp_writes: timestamps.render(),
                ..Default::default()
            });
            Ok(())
        })?;
        assert_eq!(outline(&profiler.end_frame().wait()?), ["cull", "draw"]);
        Ok(())
    });
}

#[test]
fn any_label_stays_text_in_every_report() {
    const LABEL: &str = "\"}], \\ <b>\n\u{1b}[31m 🦀";
    with_profiler(gpu(), |profiler| {
        let _scope = profiler.scope(LABEL).with_bytes(4096);
        submit_passes(gpu(), profiler, &["pass"; 3]);
        let profile = profiler.end_frame().wait()?;

        let mut statistics = Statistics::default();
        statistics.add(&profile);
        assert_eq!(statistics.summary("pass").map(|summary| summary.count), Some(3));
        let text = format!("{profile}\n{statistics}");
        assert!(text.lines().count() == 8 && !text.contains('\u{1b}'), "{text}");

        let mut json = Vec::new();
        write_chrome_trace(&mut json, &[profile]).unwrap();
        let trace: serde_json::Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(trace["traceEvents"][0]["name"], LABEL);
        assert_eq!(trace["traceEvents"][0]["args"]["bytes"], 4096);
        Ok(())
    });
}
