use num_complex::Complex;

use super::{Element, Kind, WgslType};
use crate::authoring::{ElementType, ScalarType};

impl Element for Complex<f32> {
    fn wgsl_type() -> WgslType {
        WgslType(Kind::BuiltIn(ElementType::number(ScalarType::F32, 2)))
    }
}

impl Element for Complex<f64> {
    fn wgsl_type() -> WgslType {
        WgslType(Kind::BuiltIn(ElementType::number(ScalarType::F64, 2)))
    }
}
