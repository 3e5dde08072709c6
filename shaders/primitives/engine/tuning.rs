//! The engine's knobs. The NVIDIA figures were measured; see docs/performance.md.

use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{Knob, LARGEST_ELEMENT, Tuning};

/// Items of 4 bytes that a thread scans at a time. Odd, so that runs fall in different memory banks.
pub const SCAN_ITEMS: Knob =
    Knob::new("scan_items", 11, |n| n % 2 == 1 && n <= 31).on(Cpu, 5).at_most_for_slow_compiler(5);
/// Tiles in a block.
pub const ROUNDS: Knob = Knob::new("rounds", 2, |n| (1..=8).contains(&n));
/// The most workgroups in each of two passes.
pub const SPANS: Knob =
    Knob::new("spans", 2048, |n| (1..=4096).contains(&n)).on(Nvidia, 4096).on(Cpu, 512);
/// How far the single pass reads ahead, in bytes of input. Inputs no larger take two passes.
pub const LOOK_AHEAD_BYTES: Knob =
    Knob::new("look_ahead_bytes", 1 << 20, |n| n <= 64 << 20).on(Nvidia, 4 << 20).on(Cpu, 64 << 10);
/// 1 if workgroups draw their block from a counter, because they may start in any order.
pub const TICKETS: Knob = Knob::new("tickets", 1, |n| n <= 1).on(Nvidia, 0);
/// How often a workgroup looks for a late total before it rebuilds it.
pub const SPINS: Knob = Knob::new("spins", 256, |n| (1..=4096).contains(&n)).on(Cpu, 16);
/// For testing the fallback: block n never publishes its total if bit n % 32 is set.
pub const STALLED_BLOCKS: Knob = Knob::new("stalled_blocks", 0, |_| true);

pub(crate) const KNOBS: [Knob; 7] =
    [SCAN_ITEMS, ROUNDS, SPANS, LOOK_AHEAD_BYTES, TICKETS, SPINS, STALLED_BLOCKS];

/// [`SPANS`], within the device's limits.
pub(crate) fn spans(tuning: &Tuning) -> u32 {
    // One more workgroup than there are spans is launched, for an input that turns out empty.
    let launchable = tuning.get(&SPANS).min(tuning.most_workgroups.max(2) - 1);
    let bindable = tuning.binding_bytes / u64::from(LARGEST_ELEMENT + 4);
    u64::from(launchable).min(bindable.max(1)) as u32
}
