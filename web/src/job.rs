//! A case made ready to run: its buffers, its commands and the right answer.

use anyhow::{Result, bail};
use js_sys::Date;
use lanework_primitives::{self as lanework, Buffer, Gpu, KernelCache, Recorder};

const MOST_CALLS: u32 = 1024;

/// Compiles what a case needs, sets up its buffers, and returns what to record.
pub type Case = fn(&KernelCache, &mut Data) -> lanework::Result<Commands>;

pub type Commands = Box<dyn Fn(&mut Recorder<'_>) -> lanework::Result<()>>;

pub struct Job {
    data: Data,
    commands: Commands,
}

/// The buffers of a job.
pub struct Data {
    gpu: Gpu,
    rng: fastrand::Rng,
    len: usize,
    inputs: Vec<Buffer<u32>>,
    outputs: Vec<(Buffer<u32>, Vec<u32>)>,
}

impl Job {
    pub fn new(kernels: &KernelCache, len: usize, case: Case) -> lanework::Result<Self> {
        let (gpu, rng) = (kernels.gpu().clone(), fastrand::Rng::with_seed(len as u64));
        let mut data = Data { gpu, rng, len, inputs: Vec::new(), outputs: Vec::new() };
        let commands = case(kernels, &mut data)?;
        Ok(Self { data, commands })
    }

    /// Runs once, and compares every output with what it should hold.
    pub async fn check(&self) -> Result<()> {
        let gpu = &self.data.gpu;
        gpu.run(&self.commands)?;
        for (index, (output, expected)) in self.data.outputs.iter().enumerate() {
            let found = gpu.read(output)?.await?;
            if let Some(at) = (0..expected.len()).find(|&at| found[at] != expected[at]) {
                bail!("output {index} holds {} at {at}, not {}", found[at], expected[at]);
            }
        }
        Ok(())
    }

    /// Times ever longer batches by the wall clock, since not every browser has timestamps.
    pub async fn calls_per_second(&self, least_milliseconds: f64) -> Result<f64> {
        let gpu = &self.data.gpu;
        let mut calls = 1;
        loop {
            // The clock starts after recording, which is slow in unoptimised wasm.
            let start = gpu.run(|rec| {
                (0..calls).try_for_each(|_| (self.commands)(rec))?;
                Ok(Date::now())
            })?;
            drain(gpu).await?;
            let milliseconds = Date::now() - start;
            if milliseconds >= least_milliseconds || calls == MOST_CALLS {
                return Ok(f64::from(calls) * 1e3 / milliseconds);
            }
            calls *= 2;
        }
    }
}

/// Waits for all that has been submitted.
pub async fn drain(gpu: &Gpu) -> Result<()> {
    gpu.read(&gpu.zeroed::<u32>(1)?)?.await?;
    Ok(())
}

impl Data {
    /// An input's worth of random words.
    pub fn random(&mut self) -> Vec<u32> {
        (0..self.len).map(|_| self.rng.u32(..)).collect()
    }

    /// An input's worth of keys, in runs of 8 on average.
    pub fn runs(&mut self) -> Vec<u32> {
        let mut key = 0;
        let next = |_| {
            key += u32::from(self.rng.u8(..8) == 0);
            key
        };
        (0..self.len).map(next).collect()
    }

    /// Each index of an input once, in random order.
    pub fn permutation(&mut self) -> Vec<u32> {
        let mut indices: Vec<_> = (0..self.len as u32).collect();
        self.rng.shuffle(&mut indices);
        indices
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn input(&mut self, words: &[u32]) -> lanework::Result<Buffer<u32>> {
        Ok(self.inputs.push_mut(self.gpu.upload(words)?).clone())
    }

    /// A buffer that should come to hold `expected`.
    pub fn output(
        &mut self,
        expected: impl IntoIterator<Item = u32>,
    ) -> lanework::Result<Buffer<u32>> {
        let expected: Vec<_> = expected.into_iter().collect();
        self.keep_output(expected.len(), expected)
    }

    /// A buffer as long as an input, which should come to start with `expected`.
    pub fn roomy_output(
        &mut self,
        expected: impl IntoIterator<Item = u32>,
    ) -> lanework::Result<Buffer<u32>> {
        self.keep_output(self.len, expected.into_iter().collect())
    }

    fn keep_output(&mut self, len: usize, expected: Vec<u32>) -> lanework::Result<Buffer<u32>> {
        Ok(self.outputs.push_mut((self.gpu.zeroed(len)?, expected)).0.clone())
    }
}

/// A browser would keep the memory until it next collects garbage, which a phone cannot afford.
impl Drop for Data {
    fn drop(&mut self) {
        let outputs = self.outputs.iter().map(|(output, _)| output);
        self.inputs.iter().chain(outputs).for_each(|buffer| buffer.raw().destroy());
    }
}
