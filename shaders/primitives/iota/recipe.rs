//! Counting up, and clearing.

use lanework_shaders::Program;
use lanework_shaders::authoring::{DeviceClass, Knob, Tuning};

use crate::{Shape, Survey, Variant};

/// Words that a thread writes.
pub const ITEMS: Knob =
    Knob::new("iota_items", 8, |n| (1..=16).contains(&n)).on(DeviceClass::Cpu, 2);

/// Entry point `iota`.
pub fn variant(tuning: &Tuning) -> Variant {
    Variant::new("iota/iota", Program::default(), Shape::plain(tuning, tuning.get(&ITEMS)))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add("iota", variant(survey.tuning));
}
