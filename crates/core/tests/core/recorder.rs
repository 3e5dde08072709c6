use std::sync::LazyLock;

use lanework_core::internal::{Dispatch, Workgroups};
use lanework_core::{Buffer, Error, Recorder, Result, wgpu};

use crate::device::gpu;
use crate::{encoder, read, submit};

/// A number that dispatches append decimal digits to, so that it shows which ran and in what order.
struct Log(Buffer<u32>);

impl Log {
    fn new() -> Self {
        Self(gpu().zeroed(1).unwrap())
    }

    fn append(&self, rec: &mut Recorder<'_>, digit: u32) {
        const APPEND: &str = "
            @group(0) @binding(0) var<storage, read_write> digits: u32;
            @compute @workgroup_size(1)
            fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u) {
                if id.x == 0u { digits = digits * 10u + count.x; }
            }";
        static PIPELINE: LazyLock<wgpu::ComputePipeline> = LazyLock::new(|| {
            let source = wgpu::ShaderSource::Wgsl(APPEND.into());
            let module = wgpu::ShaderModuleDescriptor { label: None, source };
            gpu().device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &gpu().device().create_shader_module(module),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let resource = self.0.raw().as_entire_binding();
        let group = gpu().device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &PIPELINE.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        });
        let dispatch = Dispatch::new("append", &PIPELINE, Workgroups::Direct([digit, 1, 1]));
        rec.dispatch(dispatch.bind_group(0, group));
    }

    /// Appends `digit` in a batch that then fails.
    fn append_and_fail(&self, rec: &mut Recorder<'_>, digit: u32) -> Result<()> {
        rec.batch("doomed", None, |rec| {
            self.append(rec, digit);
            Err(Error::OutOfMemory)
        })
    }

    fn digits(&self) -> u32 {
        read(&self.0)[0]
    }
}

#[test]
fn dispatches_and_the_callers_own_commands_keep_their_order() {
    let log = Log::new();
    let midway = gpu().run(|rec| {
        log.append(rec, 1);
        log.append(rec, 2);
        let midway = rec.read(&log.0)?;
        log.append(rec, 3);
        rec.encoder().clear_buffer(log.0.raw(), 0, None);
        log.append(rec, 4);
        Ok(midway)
    });
    assert_eq!((midway.unwrap().wait().unwrap(), log.digits()), (vec![12], 4));
}

#[test]
fn a_failed_batch_records_nothing() {
    let log = Log::new();
    let recorded = gpu().run(|rec| {
        log.append(rec, 1);
        assert_refused!(log.append_and_fail(rec, 2), Error::OutOfMemory);
        rec.batch("survives its inner batch", None, |rec| {
            log.append(rec, 3);
            assert_refused!(log.append_and_fail(rec, 4), Error::OutOfMemory);
            log.append(rec, 5);
            Ok(())
        })?;
        let outer = rec.batch("takes its inner batch with it", None, |rec| {
            rec.batch("sound", None, |rec| {
                log.append(rec, 6);
                Ok(())
            })?;
            log.append_and_fail(rec, 7)
        });
        assert_refused!(outer, Error::OutOfMemory);
        Ok(())
    });
    assert_eq!((recorded, log.digits()), (Ok(()), 135));
}

#[test]
fn taking_the_encoder_commits_a_batch_so_far() {
    let (log, mut encoder) = (Log::new(), encoder(gpu()));
    let batch = gpu().recorder(&mut encoder).batch("partial", None, |rec| {
        log.append(rec, 1);
        rec.encoder().insert_debug_marker("committed");
        log.append(rec, 2);
        log.append_and_fail(rec, 3)
    });
    submit(gpu(), encoder);
    assert_eq!((batch, log.digits()), (Err(Error::OutOfMemory), 1));
}

#[test]
fn a_failed_run_and_a_rehearsal_submit_nothing() {
    let buffer = gpu().upload(&[1u32]).unwrap();
    let failed = gpu().run(|rec| rec.clear(&buffer).and(buffer.slice(..2)));
    assert_refused!(failed, Error::OutOfRange { .. });
    gpu().rehearse(|rec| rec.clear(&buffer)).unwrap();
    assert_eq!(read(&buffer), [1]);
}

#[test]
fn an_invalid_command_of_your_own_fails_the_run() {
    let failed = gpu().run(|rec| {
        rec.encoder().push_debug_group("left open");
        Ok(())
    });
    assert_refused!(failed, Error::Device { .. });
}

#[test]
fn the_encoder_works_after_a_refusal() {
    let (one, two) = (gpu().upload(&[1u32]).unwrap(), gpu().upload(&[2u32, 3]).unwrap());
    let read = gpu().run(|rec| {
        assert_refused!(rec.copy(&one, &two), Error::Length { .. });
        rec.read(&two)
    });
    assert_eq!(read.unwrap().wait().unwrap(), [2, 3]);
}

#[test]
fn constants_in_one_submit_keep_their_own_values() {
    // Enough to fill several pages.
    let values: Vec<u32> = (0..3000).collect();
    let target = gpu().zeroed(values.len()).unwrap();
    let recorded = gpu().run(|rec| {
        values.iter().enumerate().try_for_each(|(at, &value)| {
            let constant = rec.constant(&[value])?;
            rec.copy(&constant, target.slice(at..=at)?)
        })
    });
    assert_eq!((recorded, read(&target)), (Ok(()), values));
    assert_refused!(gpu().run(|rec| rec.constant(&[0u8; 65_537])), Error::Limit { .. });
}
