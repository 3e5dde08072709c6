use std::fmt;

use crate::{CustomError, wgpu};

/// The result of any lanework call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. Every layer uses this one type, so `?` works across them.
///
/// `Debug` gives the message too, since that is what `unwrap` and `main` print.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let error = gpu.write(&gpu.zeroed(2)?, &[1u32, 2, 3]).unwrap_err();
/// assert!(matches!(error, Error::Length { .. }), "{error}");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No adapter can run compute shaders.
    #[error("no GPU adapter: {reason}. {}", INSTALL_HINT)]
    NoAdapter {
        /// What the search found.
        reason: String,
    },
    /// wgpu or the driver refused something that lanework cannot check beforehand.
    #[error("the device refused: {reason}")]
    Device {
        /// wgpu's message.
        reason: String,
    },
    /// The device lacks a feature.
    #[error(
        "{what} needs the device feature {}; `Gpu::wanted_features` asks for it if the adapter has it",
        flag_names(.features.iter_names())
    )]
    Unsupported {
        /// What was asked for.
        what: String,
        /// The features that are missing.
        features: wgpu::Features,
    },
    /// A size is past a limit of the device or of lanework.
    #[error("{argument} is {value}, over the limit of {limit} ({limit_name}){}", raise_hint(.limit_name))]
    Limit {
        /// What is too large.
        argument: String,
        /// Its size.
        value: u64,
        /// The largest size allowed.
        limit: u64,
        /// The field of [`wgpu::Limits`], or lanework's own limit.
        limit_name: &'static str,
    },
    /// An allocation failed. The device still works.
    #[error("the GPU is out of memory; free buffers or call `Gpu::trim`")]
    OutOfMemory,
    /// A range does not lie within what it was taken from.
    #[error("the range {start}..{end} does not lie within 0..{len}")]
    OutOfRange {
        /// The first index asked for.
        start: u64,
        /// One past the last.
        end: u64,
        /// The length available.
        len: u64,
    },
    /// A slice has the wrong number of elements.
    #[error("`{argument}` has a length of {len}, where {needed} is needed")]
    Length {
        /// The slice.
        argument: String,
        /// Its capacity.
        len: usize,
        /// The capacity that the call needs.
        needed: usize,
    },
    /// A slice starts or ends where the GPU cannot address it.
    #[error(
        "`{argument}` starts or ends at byte {offset}, which must be a multiple of {alignment}"
    )]
    Misaligned {
        /// The slice.
        argument: String,
        /// The offending offset in its buffer.
        offset: u64,
        /// The alignment needed.
        alignment: u64,
    },
    /// A buffer was created without a usage that the call needs.
    #[error(
        "`{argument}` needs a buffer created with the usage {}; `gpu.buffer().usage(..)` adds one",
        flag_names(.usage.iter_names())
    )]
    MissingUsage {
        /// The slice.
        argument: String,
        /// The usages that are missing.
        usage: wgpu::BufferUsages,
    },
    /// A buffer or kernel belongs to another [`Gpu`](crate::Gpu).
    #[error("`{argument}` belongs to another Gpu; create or adopt one, and clone that")]
    ForeignGpu {
        /// The buffer or kernel.
        argument: String,
    },
    /// Two arguments share memory in a way that cannot work.
    #[error("`{first}` and `{second}` share a buffer: {reason}")]
    Aliased {
        /// One argument.
        first: String,
        /// The other.
        second: String,
        /// Why that cannot work.
        reason: &'static str,
    },
    /// An argument's value makes no sense.
    #[error("invalid `{argument}`: {reason}")]
    Invalid {
        /// The argument.
        argument: String,
        /// What is wrong with it.
        reason: String,
    },
    /// What was bound does not suit a WGSL variable.
    #[error("cannot bind `{variable}`: {reason}")]
    Binding {
        /// The variable's name in WGSL.
        variable: String,
        /// What is wrong.
        reason: String,
    },
    /// A Rust type and its WGSL definition are laid out differently.
    #[error("the Rust and WGSL layouts of `{type_name}` disagree: {reason}")]
    Layout {
        /// The type's name in WGSL.
        type_name: String,
        /// Where they part.
        reason: String,
    },
    /// WGSL did not compile.
    #[error("{file}:{line}: {message}\n    {source_line}")]
    Shader {
        /// The name of the fragment that holds the mistake.
        file: String,
        /// The line in that fragment, from 1.
        line: u32,
        /// The text of that line.
        source_line: String,
        /// What is wrong.
        message: String,
    },
    /// A [`Readback`](crate::Readback) has no data to give.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// An error from a primitive that is not lanework's; see [`Error::custom`].
    #[error(transparent)]
    Custom(CustomError),
}

/// Why a [`Readback`](crate::Readback) has no data to give.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let mut encoder = gpu.device().create_command_encoder(&Default::default());
/// let readback = gpu.recorder(&mut encoder).read(&gpu.zeroed::<u32>(1)?)?;
/// drop(encoder);
/// assert_eq!(readback.wait(), Err(ReadError::Dropped.into()));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Blocking would never end.
    #[error("the read has not been submitted; submit its encoder before waiting")]
    NotSubmitted,
    /// The encoder or its command buffer was dropped.
    #[error("the read's encoder was dropped without being submitted")]
    Dropped,
    /// The submit was rejected, so the copy never ran.
    #[error(
        "the submit that held the read failed; wgpu gave the cause to the device's error handler"
    )]
    SubmitFailed,
    /// The device was lost or destroyed.
    #[error("the device was lost before the read finished")]
    DeviceLost,
    /// Browsers cannot block.
    #[error("a browser cannot block on a read; await it or call `try_take`")]
    CannotBlock,
    /// The result was already handed out.
    #[error("the read's result has already been taken")]
    Taken,
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

const INSTALL_HINT: &str = if cfg!(target_family = "wasm") {
    "Use a browser with WebGPU, on a page served over HTTPS or from localhost"
} else if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver, or Mesa's software one (Debian and Ubuntu: \
     mesa-vulkan-drivers libvulkan1; Fedora: mesa-vulkan-drivers; Arch: vulkan-swrast)"
} else {
    "Install your GPU's current driver, with Vulkan, Metal or DirectX 12"
};

fn raise_hint(limit_name: &str) -> &'static str {
    let is_raised = ["max_buffer_size", "max_storage_buffer", "max_compute_workgroup_storage"]
        .iter()
        .any(|name| limit_name.contains(name));
    if is_raised { "; `Gpu::wanted_limits` asks for the most that the adapter has" } else { "" }
}

fn flag_names<Flag>(flags: impl Iterator<Item = (&'static str, Flag)>) -> String {
    flags.map(|(name, _)| name).collect::<Vec<_>>().join(" and ")
}

impl Error {
    /// Succeeds if `value` is within `limit`, and is otherwise an [`Error::Limit`].
    ///
    /// # Errors
    ///
    /// That one alone.
    pub fn check_limit(
        argument: impl fmt::Display,
        value: u64,
        limit: u64,
        limit_name: &'static str,
    ) -> Result<()> {
        if value <= limit {
            return Ok(());
        }
        Err(Self::Limit { argument: argument.to_string(), value, limit, limit_name })
    }

    /// An error of your own type, for a primitive of your own to return.
    /// [`downcast_ref`](Self::downcast_ref) gives it back.
    pub fn custom(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Custom(CustomError::new(error))
    }

    /// The error that was given to [`custom`](Self::custom), if it was an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        if let Self::Custom(custom) = self { custom.inner().downcast_ref() } else { None }
    }

    /// An [`Error::Invalid`].
    pub fn invalid(argument: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Invalid { argument: argument.into(), reason: reason.into() }
    }
}
