//! What a kernel needs to know of a device in order to suit it.

use std::collections::BTreeMap;

use crate::CodePath;

/// The kinds of device that a [`Knob`] tells apart. A later release may add more.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// const THREADS: Knob = Knob::new("blur_threads", 256, u32::is_power_of_two).on(DeviceClass::Cpu, 64);
/// assert_eq!(Tuning::new(DeviceClass::Cpu, CodePath::Portable).get(&THREADS), 64);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceClass {
    /// Subgroups are always 32 wide, and workgroups start in order.
    Nvidia,
    /// Any other GPU.
    Gpu,
    /// A software driver, where unrolled code costs more to compile than it saves.
    Cpu,
}

/// A device as kernels are built for it: from `KernelCache::tuning`.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// const ITEMS: Knob = Knob::new("blur_items", 8, u32::is_power_of_two);
/// let mut tuning = Tuning::new(DeviceClass::Gpu, CodePath::Tuned);
/// assert_eq!(tuning.set(&ITEMS, 4).get(&ITEMS), 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// The kind of device.
    pub class: DeviceClass,
    /// Whether subgroups may be used.
    pub path: CodePath,
    /// The subgroup size, if it is known to be the only one.
    pub subgroup_size: Option<u32>,
    /// Whether a ballot has a bit for every lane.
    pub has_whole_ballots: bool,
    /// Whether a buffer can be an array of `u16`, after `enable wgpu_int16;`.
    pub has_u16: bool,
    /// Whether the compiler is Microsoft's FXC, whose time grows with the square of a kernel's length.
    pub has_slow_compiler: bool,
    /// The workgroup memory that a kernel may use, in bytes.
    pub workgroup_bytes: u32,
    /// The most threads in a workgroup of one dimension.
    pub most_threads: u32,
    /// The most workgroups in a grid, once it is folded into three dimensions.
    pub most_workgroups: u32,
    /// The largest storage binding, in bytes.
    pub binding_bytes: u64,
    /// The most storage buffers that a kernel may bind.
    pub storage_buffers: u32,
    /// Each knob that has been set, and whether it accepts its value.
    settings: BTreeMap<&'static str, (u32, bool)>,
}

impl Tuning {
    /// A device of this class with WebGPU's default limits.
    pub fn new(class: DeviceClass, path: CodePath) -> Self {
        Self {
            class,
            path,
            subgroup_size: (class == DeviceClass::Nvidia).then_some(32),
            has_whole_ballots: true,
            has_u16: false,
            has_slow_compiler: false,
            workgroup_bytes: 16 << 10,
            most_threads: 256,
            most_workgroups: u32::MAX,
            binding_bytes: 128 << 20,
            storage_buffers: 8,
            settings: BTreeMap::new(),
        }
    }

    /// The value that `knob` was [`set`](Self::set) to, or else the one that suits the device.
    pub fn get(&self, knob: &Knob) -> u32 {
        let of_class = match self.class {
            DeviceClass::Nvidia => knob.nvidia,
            DeviceClass::Gpu => None,
            DeviceClass::Cpu => knob.cpu,
        };
        let most = if self.has_slow_compiler { knob.most_for_slow_compiler } else { u32::MAX };
        match self.settings.get(knob.name) {
            Some(&(value, _)) if (knob.accepts)(value) => value,
            _ => of_class.unwrap_or(knob.value).min(most),
        }
    }

    /// Overrides a knob, to try another value or to make a test's tiles small.
    /// `KernelCache::with_tuning` refuses a value that the knob does not accept.
    pub fn set(&mut self, knob: &Knob, value: u32) -> &mut Self {
        self.settings.insert(knob.name, (value, (knob.accepts)(value)));
        self
    }

    /// The name of a knob that is set to a value which it does not accept.
    #[doc(hidden)]
    pub fn refused_knob(&self) -> Option<&'static str> {
        self.settings.iter().find(|(_, (_, is_accepted))| !is_accepted).map(|(name, _)| *name)
    }
}

/// A number that changes a kernel's speed, with its value for each class of device.
///
/// ```
/// # use lanework_shaders::{CodePath, authoring::*};
/// const ITEMS: Knob = Knob::new("blur_items", 8, |items| (1..=16).contains(&items))
///     .on(DeviceClass::Cpu, 2);
/// let mut tuning = Tuning::new(DeviceClass::Cpu, CodePath::Portable);
/// assert_eq!(tuning.get(&ITEMS), 2);
/// assert_eq!(tuning.set(&ITEMS, 5).get(&ITEMS), 5);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Knob {
    name: &'static str,
    value: u32,
    nvidia: Option<u32>,
    cpu: Option<u32>,
    most_for_slow_compiler: u32,
    accepts: fn(u32) -> bool,
}

impl Knob {
    /// A knob with one value on every device. It is known by `name`, so begin that with your kernel's.
    pub const fn new(name: &'static str, value: u32, accepts: fn(u32) -> bool) -> Self {
        Self { name, value, nvidia: None, cpu: None, most_for_slow_compiler: u32::MAX, accepts }
    }

    /// Its value on a class of device. That for [`DeviceClass::Gpu`] serves any class with none.
    pub const fn on(self, class: DeviceClass, value: u32) -> Self {
        match class {
            DeviceClass::Nvidia => Self { nvidia: Some(value), ..self },
            DeviceClass::Gpu => Self { value, ..self },
            DeviceClass::Cpu => Self { cpu: Some(value), ..self },
        }
    }

    /// Its greatest value where the device [has a slow compiler](Tuning::has_slow_compiler).
    pub const fn at_most_for_slow_compiler(self, value: u32) -> Self {
        Self { most_for_slow_compiler: value, ..self }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}
