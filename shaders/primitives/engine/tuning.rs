//! The engine's knobs. The NVIDIA figures were measured; see docs/performance.md.

use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{Knob, LARGEST_ELEMENT, Tuning};

/// The most threads in a workgroup.
pub const ENGINE_THREADS: Knob =
    Knob::new("engine_threads", 128, |n| n.is_power_of_two() && (32..=256).contains(&n));
/// Items of 4 bytes in a thread's run. Odd, so that runs fall in different memory banks.
pub const SCAN_ITEMS: Knob =
    Knob::new("scan_items", 7, |n| n % 2 == 1 && n <= 27).on(Cpu, 5).at_most_for_slow_compiler(5);
/// The bytes in a run where the carry is wide. Each tile costs a workgroup scan of every word of that,
/// so such runs are long, on half the threads.
pub const WIDE_RUN_BYTES: Knob = Knob::new("wide_run_bytes", 128, |n| n <= 512)
    .on(Nvidia, 192)
    .on(Cpu, 64)
    .at_most_for_slow_compiler(0);
/// Tiles in a block.
pub const ROUNDS: Knob =
    Knob::new("rounds", 2, |n| (1..=8).contains(&n)).at_most_for_slow_compiler(1);
/// The most workgroups in each of two passes.
pub const SPANS: Knob =
    Knob::new("spans", 2048, |n| (1..=4096).contains(&n)).on(Nvidia, 4096).on(Cpu, 512);
/// Inputs of no more bytes stay in the cache, and take two passes.
pub const TWO_PASS_BYTES: Knob =
    Knob::new("two_pass_bytes", 1 << 20, |n| n <= 1 << 30).on(Nvidia, 4 << 20).on(Cpu, 64 << 10);
/// [`SCAN_ITEMS`] where there is a single pass. A thread holds two blocks at once, in registers.
pub const PASS_ITEMS: Knob =
    Knob::new("pass_items", 11, |n| n % 2 == 1 && n <= 27).on(Nvidia, 13).on(Cpu, 5);
/// Workgroups enough to fill the device.
pub const PASS_WORKGROUPS: Knob =
    Knob::new("pass_workgroups", 1024, |n| (1..=4096).contains(&n)).on(Cpu, 8);
/// The most blocks that one of them takes.
pub const TURNS: Knob =
    Knob::new("turns", 64, |n| (1..=1024).contains(&n)).on(Nvidia, 256).on(Cpu, 8);
/// How often a workgroup looks for a late total before it does without.
pub const SPINS: Knob = Knob::new("spins", 256, |n| (1..=4096).contains(&n)).on(Cpu, 16);
/// For testing the fallbacks: block n is stalled if bit n % 32 is set. It waits for no total, and
/// unless the work is in place, never publishes its own. A sort's tile is never heard from, and
/// takes its ranks backwards.
pub const STALLED_BLOCKS: Knob = Knob::new("stalled_blocks", 0, |_| true);

pub(crate) const KNOBS: [Knob; 11] = [
    SCAN_ITEMS,
    ROUNDS,
    SPANS,
    TWO_PASS_BYTES,
    ENGINE_THREADS,
    WIDE_RUN_BYTES,
    PASS_ITEMS,
    PASS_WORKGROUPS,
    TURNS,
    SPINS,
    STALLED_BLOCKS,
];

/// [`SPANS`], within the device's limits.
pub(crate) fn spans(tuning: &Tuning) -> u32 {
    // One more workgroup than there are spans is launched, for an input that turns out empty.
    let launchable = tuning.get(&SPANS).min(tuning.most_workgroups.max(2) - 1);
    let bindable = tuning.binding_bytes / u64::from(LARGEST_ELEMENT + 4);
    u64::from(launchable).min(bindable.max(1)) as u32
}
