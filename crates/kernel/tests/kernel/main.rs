//! lanework-kernel on a real adapter.

#[macro_use]
#[path = "../../../core/tests/support/refusal.rs"]
mod refusal;
#[path = "../../../core/tests/support/device.rs"]
mod device;
#[path = "../../../core/tests/support/process.rs"]
mod process;

mod authoring;
mod bindings;
mod building;
mod cache;
mod clearing;
mod collectives;
mod disk;
mod grids;
mod lengths;
mod long_source;
mod modules;
mod params;
mod source;
mod textures;

use std::sync::LazyLock;

use lanework_kernel::bytemuck::Pod;
use lanework_kernel::{Bindings, Grid, Kernel, KernelCache, Result, Slice};

static KERNELS: LazyLock<KernelCache> = LazyLock::new(|| KernelCache::new(device::gpu()));

/// Adds 1 to each element of any slice.
const INCREMENT: &str = "
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(4)
    fn main(at: Invocation) {
        let i = thread_index(at);
        if i < data_len() { data[data_start() + i] += 1u; }
    }";

/// A program whose one thread runs `body` on `x`, a `u32`.
fn on_one_word(body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> x: u32;
        @compute @workgroup_size(1) fn main() {{ {body} }}"
    )
}

/// What a kernel of [`on_one_word`] makes of 1.
#[track_caller]
fn applied_to_one(kernel: &Kernel) -> u32 {
    let x = device::gpu().upload(&[1u32]).unwrap();
    run(kernel, (&x,), Grid::over(1)).unwrap();
    read(&x)[0]
}

#[track_caller]
fn kernel(source: &str) -> Kernel {
    KERNELS.kernel(source, "main").unwrap()
}

/// Submits one call on the shared device.
fn run<'a>(kernel: &Kernel, bindings: impl Into<Bindings<'a>>, grid: Grid<'a>) -> Result<()> {
    device::gpu().run(|rec| kernel.record(rec, bindings, grid))
}

#[track_caller]
fn read<'a, T: Pod>(source: impl Into<Slice<'a, T>>) -> Vec<T> {
    device::gpu().read(source).unwrap().wait().unwrap()
}
