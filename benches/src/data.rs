use anyhow::Result;
use lanework_primitives::{Buffer, Gpu};

/// Random words, on both sides. peers/cuda and peers/lampshade make the very same ones.
#[derive(Debug)]
pub struct Data {
    /// On the host.
    pub words: Vec<u32>,
    /// On the GPU.
    pub buffer: Buffer<u32>,
}

impl Data {
    /// `len` words from Marsaglia's 64-bit xorshift.
    pub fn new(gpu: &Gpu, len: usize) -> Result<Self> {
        let mut state = 88_172_645_463_325_252_u64;
        let mut next = || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            (state >> 16) as u32
        };
        let words: Vec<_> = (0..len).map(|_| next()).collect();
        Ok(Self { buffer: gpu.upload(&words)?, words })
    }

    /// Something of each word.
    pub fn mapped<T>(&self, map: impl FnMut(u32) -> T) -> Vec<T> {
        self.words.iter().copied().map(map).collect()
    }

    /// Ascending keys in runs of 8 on average.
    pub fn runs(&self) -> Vec<u32> {
        let mut key = 0;
        self.mapped(|word| {
            key += u32::from(word % 8 == 0);
            key
        })
    }
}

/// A float from 0 to 1.
pub(crate) fn unit(word: u32) -> f32 {
    (word >> 8) as f32 / (1 << 24) as f32
}
