//! Draws the next token for each row of a batch of logits, as a language model does: top-k, softmax, top-p
//! and a weighted draw. It takes one submit, and only the tokens come back.

mod support;

use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use lanework_primitives::{
    Gather, Gpu, Input, KernelCache, Map, Operator, Prefix, SegmentedReduce, SegmentedScan,
    Segments, TopK, TopOptions, parameters,
};

use support::{Outcome, check, exit_code};

const ROWS: usize = 32;
const VOCABULARY: usize = 50_257;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sampling {
    k: u32,
    p: f32,
    temperature: f32,
}

parameters!(Sampling { k, p, temperature });

const PARAMS: &str = "struct Params { k: u32, p: f32, temperature: f32 }";

/// A softmax's numerator. A row's first logit is its greatest.
const WEIGHT: &str = "
    @group(1) @binding(0) var<storage> logits: array<f32>;

    fn map(logit: f32, index: u32) -> f32 {
        return exp((logit - logits[index - index % params().k]) / params().temperature);
    }";

/// Its minimum is the weight of the nucleus: the fewest tokens that have a share `p` of a row's.
const SUM_IF_ENOUGH: &str = "
    @group(1) @binding(0) var<storage> sums: array<f32>;

    fn map(sum: f32, index: u32) -> f32 {
        let total = sums[index - index % params().k + params().k - 1u];
        return select(total, sum, sum >= params().p * total);
    }";

/// Its minimum is the first place whose sum is past the draw.
const PLACE_IF_PAST: &str = "
    @group(1) @binding(0) var<storage> nuclei: array<f32>;
    @group(1) @binding(1) var<storage> draws: array<f32>;

    fn map(sum: f32, index: u32) -> u32 {
        let row = index / params().k;
        return select(0xffffffffu, index, sum > draws[row] * nuclei[row] || sum >= nuclei[row]);
    }";

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let sampling = Sampling { k: 50, p: 0.9, temperature: 0.8 };
    let mut rng = fastrand::Rng::with_seed(1);
    // A long upper tail, as real logits have.
    let logits: Vec<_> = (0..ROWS * VOCABULARY).map(|_| -(1.0 - rng.f32()).ln()).collect();
    let draws: Vec<_> = (0..ROWS).map(|_| rng.f32()).collect();

    let gpu = Gpu::new_blocking()?;
    let tokens = on_gpu(&gpu, &logits, &draws, &sampling)?;
    // The GPU rounds otherwise, so a draw within a hair of an edge may fall on either side of it.
    let rows = logits.chunks(VOCABULARY).zip(&draws).zip(&tokens);
    let nearest = rows.map(|((row, &draw), token)| {
        let [exact, low, high] = [0.0, -1e-5, 1e-5].map(|hair| on_cpu(row, draw, &sampling, hair));
        if [low, high].contains(token) { *token } else { exact }
    });
    check("tokens", &tokens, &nearest.collect::<Vec<_>>())?;

    println!("drew {:?} and {} more, each from {VOCABULARY}", &tokens[..4], ROWS - 4);
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, logits: &[f32], draws: &[f32], sampling: &Sampling) -> Outcome<Vec<u32>> {
    let (kernels, source) = (KernelCache::new(gpu), |map| [PARAMS, map].concat());
    let top = TopK::<f32>::new(&kernels)?;
    // The sums are searched, so they must never fall.
    let weigh = Map::<f32, f32>::wgsl(source(WEIGHT)).then(Operator::sum());
    let weigh = SegmentedScan::monotonic(&kernels, weigh)?;
    let find_nuclei = Map::<f32, f32>::wgsl(source(SUM_IF_ENOUGH)).then(Operator::min());
    let find_nuclei = SegmentedReduce::new(&kernels, find_nuclei)?;
    let draw = Map::<f32, u32>::wgsl(source(PLACE_IF_PAST)).then(Operator::min());
    let draw = SegmentedReduce::new(&kernels, draw)?;
    let gather = Gather::<u32>::new(&kernels)?;

    let (k, rows) = (sampling.k as usize, Segments::rows(sampling.k));
    let (logits, draws) = (gpu.upload(logits)?, gpu.upload(draws)?);
    let (best, candidates, sums) =
        (gpu.zeroed(ROWS * k)?, gpu.zeroed(ROWS * k)?, gpu.zeroed(ROWS * k)?);
    let (nuclei, places, tokens) = (gpu.zeroed(ROWS)?, gpu.zeroed(ROWS)?, gpu.zeroed(ROWS)?);

    let tokens = gpu.run(|rec| {
        let options = TopOptions::largest().segments(Segments::rows(VOCABULARY as u32));
        let best =
            top.record(rec, &logits, k, &best, options.indices(&candidates).within_segment())?;
        let input = |items| Input::new(items).checked_params(sampling);
        let sums =
            weigh.record(rec, input(best).bind("logits", best), rows, &sums, Prefix::Inclusive)?;
        find_nuclei.record(rec, input(sums).bind("sums", sums), rows, &nuclei)?;
        draw.record(rec, input(sums).bind("nuclei", &nuclei).bind("draws", &draws), rows, &places)?;
        let tokens = gather.record(rec, &candidates, &places, &tokens)?;
        rec.read(tokens)
    })?;
    Ok(tokens.wait()?)
}

/// The token for one row, with both `p` and the draw moved by a `hair`.
fn on_cpu(logits: &[f32], draw: f32, sampling: &Sampling, hair: f64) -> u32 {
    let mut best: Vec<_> = logits.iter().map(|&logit| f64::from(logit)).zip(0..).collect();
    best.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    best.truncate(sampling.k as usize);
    let weights = best.iter().map(|(logit, _)| (logit / f64::from(sampling.temperature)).exp());
    let total: f64 = weights.clone().sum();

    let (mut nucleus, mut share) = (Vec::new(), 0.0);
    for weight in weights {
        if share < f64::from(sampling.p) + hair {
            share += weight / total;
            nucleus.push(share);
        }
    }
    let passed = nucleus.partition_point(|&sum| sum <= (f64::from(draw) + hair) * share);
    best[passed.min(nucleus.len() - 1)].1
}
