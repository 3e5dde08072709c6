//! One device with WebGPU's default number of bindings, each so small that a few thousand items take several chunks.

use std::sync::OnceLock;

use bytemuck::Pod;
use lanework_primitives::*;

use crate::support::{default_rigs, retuned, stall, tiny_gpu};

pub fn small_gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    GPU.get_or_init(tiny_gpu)
}

pub fn rigs() -> Vec<KernelCache> {
    static RIGS: OnceLock<Vec<KernelCache>> = OnceLock::new();
    let small = || default_rigs(small_gpu()).iter().map(|it| retuned(it, stall)).collect();
    RIGS.get_or_init(small).clone()
}

pub fn upload<T: Pod>(items: &[T]) -> Buffer<T> {
    small_gpu().upload(items).unwrap()
}

pub fn download<'a, T: Pod>(slice: impl Into<Slice<'a, T>>) -> Vec<T> {
    small_gpu().read(slice).unwrap().wait().unwrap()
}
