use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use lanework_shaders::library;

use crate::authoring::{Tuning, Workgroup};
use crate::deep_stack::on_deep_stack;
use crate::entry::Options;
use crate::internal::RESOLVED_ENTRIES;
use crate::kernel::Preparers;
use crate::module::Module;
use crate::once_map::OnceMap;
use crate::pipeline::Pipeline;
use crate::{
    CodePath, Element, Entry, Error, Gpu, Kernel, Operator, Program, Result, device_tuning, wgpu,
};

/// Compiles kernels, each once, and holds the [`CodePath`] that primitives are built for.
///
/// Kernels are known by their WGSL, entry point and overrides, and never by a label. Clones share
/// them, across threads too.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// let kernels = KernelCache::new(&gpu);
/// let kernel = kernels.kernel("@compute @workgroup_size(64) fn main() {}", "main")?;
/// assert_eq!(kernel.workgroup_size(), [64, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct KernelCache {
    shared: Arc<Shared>,
    tuning: Tuning,
    builds_ahead: bool,
}

struct Shared {
    gpu: Gpu,
    modules: OnceMap<Source, Module>,
    pipelines: OnceMap<(Source, Options), Pipeline>,
    preparers: OnceMap<(), Preparers>,
    has_begun_preparers: AtomicBool,
    hits: AtomicU64,
    misses: AtomicU64,
    #[cfg(not(target_family = "wasm"))]
    disk: Option<crate::disk::DiskCache>,
}

/// A program's content.
type Source = Vec<Arc<str>>;

/// How often a [`KernelCache`] has had to compile.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let compile = || kernels.kernel("@compute @workgroup_size(1) fn main() {}", "main");
/// let (_first, before) = (compile()?, kernels.stats());
/// let (_again, after) = (compile()?, kernels.stats());
/// assert_eq!((after.hits - before.hits, after.misses - before.misses), (1, 0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// Requests for a kernel that was already there.
    pub hits: u64,
    /// Requests that compiled one.
    pub misses: u64,
}

impl KernelCache {
    /// An empty cache, on the tuned path if the device has subgroups.
    ///
    /// `LANEWORK_PATH=portable` in the environment makes the portable path the default, so that
    /// your users can work around a faulty driver.
    pub fn new(gpu: &Gpu) -> Self {
        Self::from_shared(Shared::new(gpu))
    }

    /// Like [`new`](Self::new), with the driver's compiled pipelines loaded from a file in `folder`.
    ///
    /// A file that is missing, damaged or from another driver is ignored, as is the folder on
    /// devices without `PIPELINE_CACHE`. The driver runs what is in the file, so use a folder that
    /// only your user can write. Nothing is written until [`save`](Self::save).
    #[cfg(not(target_family = "wasm"))]
    pub fn with_disk_cache(gpu: &Gpu, folder: impl AsRef<std::path::Path>) -> Self {
        Self::from_shared(Shared {
            disk: crate::disk::DiskCache::open(gpu, folder.as_ref()),
            ..Shared::new(gpu)
        })
    }

    /// Writes the disk cache. Returns `false` if there is none to write. Two processes may do so at
    /// once; one whole file wins.
    ///
    /// An error costs only the next start's time, so it is safe to log and go on.
    ///
    /// # Errors
    ///
    /// That of the file system.
    #[cfg(not(target_family = "wasm"))]
    pub fn save(&self) -> std::io::Result<bool> {
        self.shared.disk.as_ref().map_or(Ok(false), |disk| disk.save().map(|()| true))
    }

    /// Whether [`with_disk_cache`](Self::with_disk_cache) found a sound file.
    #[cfg(not(target_family = "wasm"))]
    pub fn loaded_from_disk(&self) -> bool {
        self.shared.disk.as_ref().is_some_and(|disk| disk.was_loaded)
    }

    fn from_shared(shared: Shared) -> Self {
        let tuning =
            device_tuning::tuning_for(&shared.gpu, device_tuning::default_path(&shared.gpu));
        Self { shared: Arc::new(shared), tuning, builds_ahead: false }
    }

    /// The same cache, building primitives for `path`.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] or [`Error::Invalid`] if the device lacks what that path needs.
    pub fn with_code_path(&self, path: CodePath) -> Result<Self> {
        self.with_tuning(device_tuning::tuning_for(self.gpu(), path))
    }

    /// The same cache, building primitives with a changed copy of [`tuning`](Self::tuning).
    ///
    /// It is refused if a knob does not accept its value, or if it claims more than the device has.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], which names the knob or the field, and those of [`with_code_path`](Self::with_code_path).
    pub fn with_tuning(&self, tuning: Tuning) -> Result<Self> {
        device_tuning::check(self.gpu(), &tuning)?;
        Ok(Self { tuning, ..self.clone() })
    }

    pub(crate) fn building_ahead(&self) -> Self {
        Self { builds_ahead: true, ..self.clone() }
    }

    /// Whether this is the cache that [`build`](Self::build) hands out. A primitive should then compile
    /// even the pipelines that few calls need.
    pub fn builds_ahead(&self) -> bool {
        self.builds_ahead
    }

    /// The device that kernels are compiled for.
    pub fn gpu(&self) -> &Gpu {
        &self.shared.gpu
    }

    /// The code path that primitives are built for.
    pub fn code_path(&self) -> CodePath {
        self.tuning.path
    }

    /// The device as primitives are built for it.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Compiles an entry point, or finds it compiled. `program` may be a plain string.
    ///
    /// A mistake in the WGSL is an [`Error::Shader`] with its line.
    ///
    /// # Errors
    ///
    /// [`Error::Shader`] for a mistake in the WGSL, [`Error::Unsupported`] or [`Error::Limit`] if it needs more than the device
    /// has, and [`Error::Device`] if the driver fails.
    pub fn kernel(&self, program: impl Into<Program>, entry: impl Into<Entry>) -> Result<Kernel> {
        let (shared, program, Entry { label, options }) =
            (&self.shared, program.into(), entry.into());
        let pipeline = || shared.pipeline(&program, &options);
        let preparers = || shared.preparers.get((), || shared.compile_preparers());
        // The first kernel would otherwise wait for two more compiles.
        let (pipeline, preparers) = match shared.has_begun_preparers.swap(true, Ordering::Relaxed) {
            false => self.side_by_side(pipeline, preparers)?,
            true => (pipeline()?, preparers()?),
        };
        let label = label.unwrap_or(options.name).into();
        Ok(Kernel { label, pipeline, preparers: Some(preparers) })
    }

    /// The workgroup scan and reduce of `operator`, to link into a kernel of your own with
    /// `@workgroup_size(THREADS)`. `threads` is a multiple of 16. A workgroup of as many threads in
    /// two or three dimensions works too, without subgroups; any other is refused. The program declares:
    ///
    /// ```wgsl
    /// const THREADS: u32;
    /// struct Thread;    // take one as a parameter of your entry point
    /// fn thread_rank(thread: Thread) -> u32;
    /// fn workgroup_reduce(thread: Thread, value: T) -> T;
    /// fn workgroup_scan(thread: Thread, value: T) -> Scanned;    // .before and .total
    /// ```
    ///
    /// Values are combined in the order of `thread_rank`, so index your data by it. Every thread
    /// must make each call, in uniform control flow. For more than one operator, see
    /// [`collective`](Self::collective).
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for `threads` that are no multiple of 16 up to 1,024, and those of [`Operator::operation`].
    pub fn collectives<T: Element>(&self, operator: &Operator<T>, threads: u32) -> Result<Program> {
        Ok(self.workgroup(threads)?.sole_collective(&operator.operation()?))
    }

    /// The same as the module `name`, so that a kernel can link several: with `name` as `most`, it
    /// calls `most::reduce(thread, value)` and `most::scan(thread, value)`. Join them by
    /// [`Program::with_all`]. They must all be for one number of `threads`.
    ///
    /// The operator's own WGSL keeps its names to itself.
    ///
    /// # Errors
    ///
    /// As [`collectives`](Self::collectives) has.
    pub fn collective<In: Element, Out: Element>(
        &self,
        name: &str,
        operator: &Operator<In, Out>,
        threads: u32,
    ) -> Result<Program> {
        Ok(self.workgroup(threads)?.collective(name, &operator.operation()?))
    }

    fn workgroup(&self, threads: u32) -> Result<Workgroup> {
        Workgroup::new(&self.tuning, threads).ok_or_else(|| {
            Error::invalid("threads", format!("{threads} is not a multiple of 16 up to 1024"))
        })
    }

    /// The hits and misses so far.
    pub fn stats(&self) -> CacheStats {
        let Shared { hits, misses, .. } = &*self.shared;
        CacheStats { hits: hits.load(Ordering::Relaxed), misses: misses.load(Ordering::Relaxed) }
    }

    /// Forgets every kernel. Those already handed out keep working.
    pub fn clear(&self) {
        self.shared.pipelines.clear();
        self.shared.modules.clear();
    }
}

impl fmt::Debug for KernelCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelCache")
            .field("path", &self.tuning.path)
            .field("stats", &self.stats())
            .finish()
    }
}

impl Shared {
    fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            modules: OnceMap::new(),
            pipelines: OnceMap::new(),
            preparers: OnceMap::new(),
            has_begun_preparers: AtomicBool::new(false),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
            #[cfg(not(target_family = "wasm"))]
            disk: None,
        }
    }

    fn pipeline(&self, program: &Program, options: &Options) -> Result<Arc<Pipeline>> {
        let (source, mut counter) = (program.content(), &self.hits);
        let pipeline = self.pipelines.get((source.clone(), options.clone()), || {
            counter = &self.misses;
            on_deep_stack(|| {
                let module = self.modules.get(source, || Module::new(&self.gpu, program))?;
                self.compile(module, options)
            })
        })?;
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(pipeline)
    }

    fn compile(&self, module: Arc<Module>, options: &Options) -> Result<Pipeline> {
        #[cfg(not(target_family = "wasm"))]
        let driver_cache = self.disk.as_ref().map(|disk| disk.cache.clone());
        #[cfg(target_family = "wasm")]
        let driver_cache = None;
        Pipeline::new(&self.gpu, module, options, driver_cache)
    }

    fn compile_preparers(&self) -> Result<Preparers> {
        let module = Arc::new(Module::new(&self.gpu, &library::preparers())?);
        let preparer = |name| -> Result<Kernel> {
            let options = Entry::new(name).options;
            let pipeline = Arc::new(self.compile(module.clone(), &options)?);
            Ok(Kernel { label: options.name.into(), pipeline, preparers: None })
        };
        let uniform = self.gpu.buffer().usage(wgpu::BufferUsages::UNIFORM);
        Ok(Preparers {
            resolve: preparer("resolve_length")?,
            clear: preparer("clear"),
            no_lengths: uniform.zeroed(RESOLVED_ENTRIES)?,
        })
    }
}
