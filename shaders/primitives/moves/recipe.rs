//! Copy, fill, gather and scatter.

use lanework_shaders::Program;
use lanework_shaders::authoring::{DeviceClass, ElementType, Knob, LARGEST_ELEMENT, Tuning};

use crate::table::{Access, column_of_bits};
use crate::variant::items_of_size;
use crate::{Shape, Survey, Variant};

/// Elements of 4 bytes that a thread moves.
pub const ITEMS: Knob = Knob::new("move_items", 8, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 2)
    .at_most_for_slow_compiler(4);

/// Which element goes where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// `output[i] = input[i]`
    Copy,
    /// `output[i] = input[0]`
    Fill,
    /// `output[i] = input[indices[i]]`
    Gather,
    /// `output[indices[i]] = input[i]`
    Scatter,
}

/// Entry point `move_elements`, for elements of `size` bytes.
pub fn variant(tuning: &Tuning, size: u32, route: Route) -> Variant {
    let shape = Shape::plain(tuning, items_of_size(tuning.get(&ITEMS), size));
    routed(elements(size).with_flag("ARE_BITS", false), route, shape)
}

/// The same for elements of 1, 8 or 16 `bits`, which may start anywhere in a word.
pub fn of_bits(tuning: &Tuning, bits: u32, route: Route) -> Variant {
    let columns = (Program::default().with_flag("ARE_BITS", true))
        .with_module("source", column_of_bits(bits, 0, Access::Read))
        .with_module("destination", column_of_bits(bits, 1, Access::Write));
    routed(columns, route, Shape::plain(tuning, tuning.get(&ITEMS)))
}

/// What elements.wgsl needs for elements of `size` bytes.
pub(crate) fn elements(size: u32) -> Program {
    match ElementType::opaque(size) {
        Some(words) => {
            Program::default().with_flag("IS_BINDABLE", true).with_element("moved", &words)
        }
        None => {
            Program::default().with_flag("IS_BINDABLE", false).with_constant("ELEMENT_BYTES", size)
        }
    }
}

fn routed(elements: Program, route: Route, shape: Shape) -> Variant {
    let hooks = (elements.with_flag("FILLS", route == Route::Fill))
        .with_flag("GATHERS", route == Route::Gather)
        .with_flag("SCATTERS", route == Route::Scatter);
    Variant::new("moves/moves", hooks, shape)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for size in [4, 6, 12, LARGEST_ELEMENT] {
        for route in [Route::Copy, Route::Fill, Route::Gather, Route::Scatter] {
            let name = format!("{route:?}, {size} bytes").to_lowercase();
            survey.add(name, variant(survey.tuning, size, route));
        }
    }
    survey.add("gather, bits", of_bits(survey.tuning, 1, Route::Gather));
    survey.add("scatter, 16 bits", of_bits(survey.tuning, 16, Route::Scatter));
}
