use std::collections::BTreeMap;

/// An entry point, and how to compile it. A `&str` converts into one with the defaults.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let source = "override WIDTH: u32; @compute @workgroup_size(WIDTH) fn main() {}";
/// let kernel = kernels.kernel(source, Entry::new("main").override_value("WIDTH", 32).label("idle"))?;
/// assert_eq!(kernel.workgroup_size(), [32, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Entry {
    pub(crate) label: Option<String>,
    pub(crate) options: Options,
}

/// All that decides the compiled code. Override values are held as bits, so that they can be a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    pub name: String,
    pub overrides: BTreeMap<String, u64>,
    pub zeroes_workgroup_memory: bool,
}

impl Entry {
    /// The `@compute` function called `name`.
    pub fn new(name: &str) -> Self {
        let options = Options {
            name: name.to_owned(),
            overrides: BTreeMap::new(),
            zeroes_workgroup_memory: true,
        };
        Self { label: None, options }
    }

    /// What profiles and debuggers call the kernel, in place of the function's name.
    pub fn label(mut self, label: &str) -> Self {
        self.label = Some(label.to_owned());
        self
    }

    /// Sets an `override` constant. One in a module is named by its path, as `blur::RADIUS`.
    pub fn override_value(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.options.overrides.insert(name.to_owned(), value.into().to_bits());
        self
    }

    /// Whether workgroup memory starts as zeros, as it does by default. `false` saves time in a
    /// kernel that writes it before reading it. Browsers zero it regardless.
    pub fn zero_workgroup_memory(mut self, zero: bool) -> Self {
        self.options.zeroes_workgroup_memory = zero;
        self
    }
}

impl From<&str> for Entry {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}
