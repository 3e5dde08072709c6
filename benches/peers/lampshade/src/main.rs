//! Times lampshade on the scoreboard's cases and data. It is run as the scoreboard's peers.rs says.
//!
//! Only wall time is measured, as for lanework: record, submit and wait, a call in a batch of 10.

use std::collections::BTreeMap;
use std::time::Instant;

use lampshade::*;
use wgpu::util::DeviceExt;

type Recorded = Result<(), Error>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    let context = pollster::block_on(Context::init())?;
    let mut wanted = BTreeMap::<u32, Vec<String>>::new();
    for argument in std::env::args().skip(1) {
        let (case, size) = argument.rsplit_once('@').ok_or("an argument is `case@size`")?;
        wanted.entry(size.parse()?).or_default().push(case.to_owned());
    }
    wanted.into_iter().for_each(|(n, cases)| time_all(&context, n, &cases));
    Ok(())
}

fn time_all(context: &Context, n: u32, wanted: &[String]) {
    let mut state = 88_172_645_463_325_252_u64;
    let mut next = || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as u32
    };
    let words: Vec<_> = (0..n).map(|_| next()).collect();
    let usage =
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let upload = |words: &[u32]| {
        let contents = bytemuck::cast_slice(words);
        context.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let mapped =
        |map: &mut dyn FnMut(&u32) -> u32| upload(&words.iter().map(map).collect::<Vec<_>>());
    let mut key = 0;
    let runs = mapped(&mut |word| {
        key += u32::from(word % 8 == 0);
        key
    });
    let (flags, bytes) = (mapped(&mut |word| word >> 31), mapped(&mut |word| word >> 24));
    let ([input, output, second], small) = ([(); 3].map(|()| upload(&words)), upload(&[0; 256]));
    let report = |case, record: &mut dyn FnMut(&mut wgpu::CommandEncoder) -> Recorded| {
        if !wanted.iter().any(|name| name == case) {
            return;
        }
        let wall =
            wall_time(context, record).map_or("null".to_owned(), |time| format!("{time:.2}"));
        println!(
            r#"{{"case":"{case}","n":{n},"library":"lampshade","gpu_us":null,"wall_us":{wall}}}"#
        );
    };

    let mut reducer = Reducer::from_context(context);
    report("reduce", &mut |encoder| {
        reducer.record_reduce(encoder, &input, &small, n, U32Reduction::Sum)
    });
    let mut scanner = Scanner::from_context(context);
    report("scan", &mut |encoder| scanner.record_exclusive_scan(encoder, &input, &output, n));
    let (mut compactor, masks) =
        (Compactor::from_context(context), MaskGenerator::from_context(context));
    report("compact_flags", &mut |encoder| {
        compactor.record_compact(encoder, &input, &flags, &output, &small, n)
    });
    report("compact_predicate", &mut |encoder| {
        masks.record_mask(
            encoder,
            &input,
            &second,
            n,
            U32Predicate::GreaterThanOrEqual(1 << 31),
        )?;
        compactor.record_compact(encoder, &input, &second, &output, &small, n)
    });
    let histogram = Histogram::from_context(context);
    report("histogram", &mut |encoder| histogram.record_histogram(encoder, &bytes, &small, n, 256));
    let mut runs_encoder = RunLengthEncoder::from_context(context);
    report("run_length", &mut |encoder| {
        runs_encoder.record_encode(
            encoder,
            &runs,
            RunLengthOutputBuffers::new(&output, &second, &small),
            n,
        )
    });
    let mut sorter = Sorter::from_context(context);
    report("sort_keys", &mut |encoder| sorter.record_sort(encoder, &input, &output, n));

    let pairs: Vec<_> = words.iter().zip(0..).flat_map(|(&key, value)| [key, value]).collect();
    let (mut sorter, [pairs, sorted]) =
        (KeyValueSorter::from_context(context), [(); 2].map(|()| upload(&pairs)));
    report("sort_pairs", &mut |encoder| sorter.record_sort(encoder, &pairs, &sorted, n));
}

/// The median microseconds a call, or `None` if lampshade refuses the size.
fn wall_time(
    context: &Context,
    record: &mut dyn FnMut(&mut wgpu::CommandEncoder) -> Recorded,
) -> Option<f64> {
    let mut batch = || {
        let start = Instant::now();
        let mut encoder = context.device.create_command_encoder(&Default::default());
        (0..10)
            .try_for_each(|_| record(&mut encoder))
            .inspect_err(|error| eprintln!("lampshade: {error}"))
            .ok()?;
        context.queue.submit([encoder.finish()]);
        context.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        Some(start.elapsed().as_secs_f64() * 1e5)
    };
    // Long enough for an idle card to raise its clocks.
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed().as_millis() < 600 || times.len() < 6 {
        times.push(batch()?);
    }
    let mut warm = times.split_off(times.len() / 2);
    warm.sort_by(f64::total_cmp);
    Some(warm[warm.len() / 2])
}
