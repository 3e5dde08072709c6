//! Indirect arguments.

use lanework_shaders::Program;
use lanework_shaders::authoring::Tuning;

use crate::{Shape, Survey, Variant};

/// Entry point `write_arguments`.
pub fn variant(tuning: &Tuning) -> Variant {
    Variant::new("indirect/indirect", Program::default(), Shape::plain(tuning, 1))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add("indirect_arguments", variant(survey.tuning));
}
