//! What a primitive of your own is written on, as all of lanework's are.
//!
//! | For | Use |
//! |---|---|
//! | Any element | [`element_type`], and [`Program::with_element`](crate::Program::with_element) |
//! | A table | [`Columns::each`](crate::Columns::each), and [`ElementType::columns`] |
//! | Any operator | [`Operator::operation`](crate::Operator::operation), and [`Workgroup`] |
//! | WGSL in several files | [`include_package!`] |
//! | Suiting the device | [`KernelCache::tuning`](crate::KernelCache::tuning), and a [`Knob`] for each constant |
//! | Checking a call | [`Arguments`], [`check_room`], [`check_companion`], [`Error::custom`](crate::Error::custom) |
//! | Buffers larger than a binding | [`Chunks`] |
//! | Scratch | [`Recorder::scratch`](crate::Recorder::scratch) |
//! | All of a call or none | [`Recorder::batch`](crate::Recorder::batch) |
//! | Watching dispatches | [`Observer`](crate::Observer), and [`Observation`] |

mod arguments;
mod chunks;
mod column;

pub use lanework_core::authoring::*;
#[doc(inline)]
pub use lanework_shaders::authoring::{
    Arithmetic, DeviceClass, ElementType, Knob, LARGEST_ELEMENT, Operation, Package, ScalarType,
    Tuning, Unrolling, Workgroup,
};
#[doc(inline)]
pub use lanework_shaders::include_package;

pub use crate::element::element_type;
pub use arguments::{Arguments, check_companion, check_room, is_in_place};
pub use chunks::Chunks;
pub use column::Column;
