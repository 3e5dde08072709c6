/// Which of the two implementations runs. They give the same integers, and floats within the same
/// bound.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// assert_eq!(Tuning::new(DeviceClass::Gpu, CodePath::Portable).path, CodePath::Portable);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodePath {
    /// Subgroups, and a single pass where that is faster. Needs the `SUBGROUP` feature.
    Tuned,
    /// No subgroups, no dependence between workgroups, and default WebGPU limits.
    Portable,
}
