//! One call of a kernel: everything is checked first, and only then recorded.

use lanework_shaders::link::FIRST_LENGTH_WORD;

use crate::bindings::{Key, Value};
use crate::buffer_slot::{BufferSlot, Window};
use crate::grid::{Extent, fold};
use crate::interface::{Interface, LengthField, Slot, SlotKind};
use crate::kernel::Pipeline;
use crate::texture_slot::views_overlap;
use crate::wgpu::BindingResource;
use crate::wgpu::naga::ResourceBinding;
use crate::{
    Argument, Bindings, Dispatch, Error, Grid, Kernel, Lease, Length, Recorder, Result, Tiling,
    Workgroups, binding_error, wgpu,
};

/// The words of the uniform that holds indirect arguments and GPU lengths.
pub(crate) const RESOLVED_WORDS: usize = 32;
/// Launching this many idle workgroups costs less than an indirect dispatch and its validation.
const MOST_IDLE_WORKGROUPS: u64 = 4096;

pub(crate) struct Call<'a> {
    kernel: &'a Kernel,
    resources: Vec<Resource<'a>>,
    /// What the accessors read.
    data: Vec<u8>,
    gpu_lengths: Vec<GpuLength<'a>>,
    /// `None` if a GPU length sizes the grid.
    workgroups: Option<Workgroups>,
}

struct Resource<'a> {
    name: &'a str,
    at: ResourceBinding,
    resource: BindingResource<'a>,
    is_written: bool,
}

struct GpuLength<'a> {
    length: Length<'a>,
    /// Bit n is set if it goes in resolved word n.
    words: u32,
    tiling: Option<Tiling>,
}

impl<'a> Call<'a> {
    pub fn new(kernel: &'a Kernel, bindings: &Bindings<'a>, grid: Grid<'a>) -> Result<Self> {
        let interface = &kernel.pipeline.interface;
        check_keys(interface, bindings)?;
        let mut call = Self {
            kernel,
            resources: Vec::with_capacity(interface.slots.len() + 2),
            data: vec![0; interface.call.as_ref().map_or(0, |layout| layout.size)],
            gpu_lengths: Vec::new(),
            workgroups: None,
        };
        for (position, slot) in interface.slots.iter().enumerate() {
            let is_for_slot =
                |key: &Key<'_>| *key == Key::Position(position) || *key == Key::Name(&slot.name);
            let mut values = bindings.arguments.iter().filter(|(key, _)| is_for_slot(key));
            match (values.next(), values.next()) {
                (Some((_, value)), None) => call.bind(slot, *value, grid)?,
                (None, _) => return Err(binding_error(&slot.name, "nothing was given for it")),
                _ => return Err(binding_error(&slot.name, "it was given twice")),
            }
        }
        call.check_aliasing()?;
        call.launch(grid)?;
        Ok(call)
    }

    fn pipeline(&self) -> &'a Pipeline {
        &self.kernel.pipeline
    }

    fn bind(&mut self, slot: &'a Slot, value: Value<'a>, grid: Grid<'a>) -> Result<()> {
        let name = slot.name.as_str();
        let (at, resource, is_written) = match (&slot.kind, value) {
            (SlotKind::Buffer(at, buffer), Value::Slice(_) | Value::Absent) => {
                (at, self.bind_buffer(slot, buffer, value, grid)?.resource(), buffer.is_written)
            }
            (SlotKind::Texture(at, texture), Value::Texture(view)) => {
                texture.check(name, view)?;
                (at, BindingResource::TextureView(view), texture.is_written())
            }
            (SlotKind::Sampler(at), Value::Sampler(sampler)) => {
                (at, BindingResource::Sampler(sampler), false)
            }
            (&SlotKind::Params { at, size }, Value::Params(bytes)) => {
                if bytes.len() != size {
                    let reason = format!("it is {size} bytes in WGSL, and {} in Rust", bytes.len());
                    return Err(binding_error(name, reason));
                }
                self.data[at..at + size].copy_from_slice(bytes);
                return Ok(());
            }
            (SlotKind::Length, Value::Length(length)) => {
                return self.set_length(name, slot.length, length);
            }
            (SlotKind::Length, Value::Slice(slice)) => {
                return self.set_length(name, slot.length, slice.length());
            }
            (SlotKind::Length, Value::Absent) => return Ok(()),
            (kind, _) => {
                let wanted = match kind {
                    SlotKind::Buffer(..) => "a buffer",
                    SlotKind::Texture(..) => "a texture",
                    SlotKind::Sampler(_) => "a sampler",
                    SlotKind::Params { .. } => "parameters",
                    SlotKind::Length => "a length",
                };
                return Err(binding_error(
                    name,
                    format!("it takes {wanted}, and was given {}", value.kind()),
                ));
            }
        };
        self.resources.push(Resource { name, at: *at, resource, is_written });
        Ok(())
    }

    fn bind_buffer(
        &mut self,
        slot: &'a Slot,
        buffer: &'a BufferSlot,
        value: Value<'a>,
        grid: Grid<'a>,
    ) -> Result<Window<'a>> {
        let (Pipeline { gpu, interface, .. }, name) = (self.pipeline(), slot.name.as_str());
        let slice = if let Value::Slice(slice) = value { Some(slice) } else { None };
        slice.iter().try_for_each(|slice| buffer.check_fits(gpu, name, slice))?;
        let length = slice.map_or(0.into(), |slice| slice.length());
        self.set_length(name, slot.length, length)?;

        let is_grid = matches!(grid.0, Extent::Over(over, _) if over == length);
        let sees_length = slot.length.is_some() || (is_grid && interface.grid_length.is_some());
        if length.count().is_some() && !sees_length {
            return Err(binding_error(
                name,
                format!("its length is on the GPU; stop at `{name}_len()`"),
            ));
        }
        let Some(slice) = slice.filter(|_| length.capacity() > 0) else {
            // A kernel that indexes from `x_start()` has its bounds from somewhere else.
            if !sees_length && slot.start_at.is_none() && !grid.is_empty() {
                return Err(binding_error(name, format!("it is empty; stop at `{name}_len()`")));
            }
            return buffer.placeholder(gpu);
        };
        let window = buffer.window(gpu, name, &slice, slot.start_at.is_some())?;
        self.set_word(slot.start_at, window.start);
        Ok(window)
    }

    fn set_word(&mut self, at: Option<usize>, word: u32) {
        if let Some(at) = at {
            self.data[at..at + 4].copy_from_slice(&word.to_ne_bytes());
        }
    }

    fn set_length(
        &mut self,
        name: &str,
        field: Option<LengthField>,
        length: Length<'a>,
    ) -> Result<()> {
        let Some(field) = field else { return Ok(()) };
        self.set_word(Some(field.at), checked_length(name, length)?);
        if length.count().is_some() {
            self.gpu_length(length).words |= 1 << (FIRST_LENGTH_WORD + field.index);
        }
        Ok(())
    }

    fn gpu_length(&mut self, length: Length<'a>) -> &mut GpuLength<'a> {
        let known = self.gpu_lengths.iter().position(|known| known.length == length);
        let index = known.unwrap_or(self.gpu_lengths.len());
        if known.is_none() {
            self.gpu_lengths.push(GpuLength { length, words: 0, tiling: None });
        }
        &mut self.gpu_lengths[index]
    }

    fn check_aliasing(&self) -> Result<()> {
        for (index, first) in self.resources.iter().enumerate() {
            for second in
                self.resources[index + 1..].iter().filter(|s| s.is_written || first.is_written)
            {
                let reason = match (&first.resource, &second.resource) {
                    (BindingResource::Buffer(a), BindingResource::Buffer(b))
                        if a.buffer == b.buffer =>
                    {
                        let end =
                            |of: &wgpu::BufferBinding<'_>| of.offset + of.size.map_or(0, u64::from);
                        if first.is_written != second.is_written {
                            "one dispatch cannot both read and write a buffer through two bindings, even at different ranges"
                        } else if a.offset < end(b) && b.offset < end(a) {
                            "writable bindings must not overlap, and each begins on the binding alignment"
                        } else {
                            continue;
                        }
                    }
                    (BindingResource::TextureView(a), BindingResource::TextureView(b))
                        if views_overlap(a, b) =>
                    {
                        "one dispatch cannot use a texture that it also writes"
                    }
                    _ => continue,
                };
                return Err(Error::Aliased {
                    first: first.name.into(),
                    second: second.name.into(),
                    reason,
                });
            }
        }
        Ok(())
    }

    fn launch(&mut self, grid: Grid<'a>) -> Result<()> {
        let Pipeline { gpu, interface, workgroup_size, .. } = self.pipeline();
        let threads: u32 = workgroup_size.iter().product();
        self.set_word(interface.call.as_ref().and_then(|layout| layout.workgroup_size_at), threads);
        let volume = |sides: [u32; 3]| {
            sides.iter().fold(1usize, |all, &side| all.saturating_mul(side as usize))
        };

        let (counts, length) = match grid.0 {
            Extent::Workgroups(counts) => (counts, volume(counts).saturating_mul(threads as usize)),
            Extent::Threads(sides) => {
                ([0, 1, 2].map(|axis| sides[axis].div_ceil(workgroup_size[axis])), volume(sides))
            }
            Extent::Over(length, tiling) => {
                return self.launch_over(length, tiling.unwrap_or(Tiling::of(threads)));
            }
            Extent::Indirect(arguments) => {
                let arguments = arguments.untyped();
                arguments.check(gpu, "grid", wgpu::BufferUsages::INDIRECT)?;
                arguments.check_capacity("grid", 3)?;
                if interface.grid_length.is_some() {
                    return Err(Error::invalid("grid", "an indirect grid has no `grid_len()`"));
                }
                let writes_it = |resource: &&Resource<'_>| {
                    resource.is_written
                        && matches!(&resource.resource, BindingResource::Buffer(b) if b.buffer == arguments.buffer())
                };
                if let Some(writer) = self.resources.iter().find(writes_it) {
                    let reason = "a dispatch cannot write the buffer that holds its own arguments";
                    return Err(Error::Aliased {
                        first: "grid".into(),
                        second: writer.name.into(),
                        reason,
                    });
                }
                let offset = arguments.word_range("grid")?.start;
                self.workgroups = Some(Workgroups::Indirect(arguments.buffer().clone(), offset));
                return Ok(());
            }
        };
        counts.iter().try_for_each(|&count| self.check_dimension(count.into()))?;
        self.workgroups = Some(Workgroups::Direct(counts));
        self.set_length("grid", interface.grid_length, length.into())
    }

    fn launch_over(&mut self, length: Length<'a>, tiling: Tiling) -> Result<()> {
        let Pipeline { gpu, interface, workgroup_size, .. } = self.pipeline();
        checked_length("grid", length)?;
        let workgroups = tiling.workgroups(length.capacity())?;
        if !interface.unfolds {
            self.check_dimension(workgroups)?;
        }
        let counts = fold(workgroups, gpu.limits().max_compute_workgroups_per_dimension)?;
        if interface.call.as_ref().is_some_and(|layout| layout.workgroup_size_at.is_some()) {
            let threads =
                counts.iter().chain(workgroup_size).map(|&side| u64::from(side)).product();
            Error::check_limit(
                "the number of threads",
                threads,
                1 << 32,
                "`thread_index` is a u32",
            )?;
        }

        self.set_length("grid", interface.grid_length, length)?;
        let can_stop_itself = self.gpu_lengths.iter().any(|known| known.length == length);
        if length.count().is_none() || (can_stop_itself && workgroups <= MOST_IDLE_WORKGROUPS) {
            self.workgroups = Some(Workgroups::Direct(counts));
        } else {
            self.gpu_length(length).tiling = Some(tiling);
        }
        Ok(())
    }

    fn check_dimension(&self, workgroups: u64) -> Result<()> {
        let limit = self.pipeline().gpu.limits().max_compute_workgroups_per_dimension.into();
        let name =
            "max_compute_workgroups_per_dimension; `Grid::over` with `thread_index` goes past it";
        Error::check_limit("the number of workgroups", workgroups, limit, name)
    }

    pub fn record(self, rec: &mut Recorder<'_>) -> Result<()> {
        if matches!(self.workgroups, Some(Workgroups::Direct(counts)) if counts.contains(&0)) {
            return Ok(());
        }
        if self.gpu_lengths.is_empty() {
            let dispatch = self.into_dispatch(rec, None)?;
            rec.dispatch(dispatch);
            return Ok(());
        }
        let resolved = rec.scratch::<u32>(RESOLVED_WORDS)?;
        let mut dispatches = (self.gpu_lengths.iter())
            .map(|length| self.resolve(rec, length, &resolved))
            .collect::<Result<Vec<_>>>()?;
        dispatches.push(self.into_dispatch(rec, Some(&resolved))?);
        dispatches.into_iter().for_each(|dispatch| rec.dispatch(dispatch));
        Ok(())
    }

    /// The dispatch that copies one GPU length into `resolved`.
    fn resolve(
        &self,
        rec: &Recorder<'_>,
        wanted: &GpuLength<'a>,
        resolved: &Lease<u32>,
    ) -> Result<Dispatch> {
        let resolver = self.kernel.lengths.as_ref().expect("the resolver takes no GPU length");
        let Tiling { per_workgroup, most, extra } = wanted.tiling.unwrap_or(Tiling::of(0));
        let params = [
            u32::try_from(wanted.length.skip()).unwrap_or(u32::MAX),
            wanted.length.capacity() as u32,
            wanted.words,
            per_workgroup,
            most,
            extra,
            rec.gpu().limits().max_compute_workgroups_per_dimension,
        ];
        let bindings = (wanted.length.count(), resolved, Argument::params(&params)).into();
        Call::new(&resolver.kernel, &bindings, Grid::workgroups([1; 3]))?.into_dispatch(rec, None)
    }

    fn into_dispatch(
        mut self,
        rec: &Recorder<'_>,
        resolved: Option<&Lease<u32>>,
    ) -> Result<Dispatch> {
        let Pipeline { gpu, raw, interface, layouts, uses_immediates, .. } = self.pipeline();
        let counted =
            self.gpu_lengths.iter().fold(0, |all, length| all | length.words) >> FIRST_LENGTH_WORD;
        self.set_word(interface.call.as_ref().map(|layout| layout.counted_at), counted);

        let call_binding =
            interface.call.as_ref().filter(|_| !uses_immediates).map(|layout| layout.binding);
        let uniform = call_binding.map(|_| rec.constant(&self.data)).transpose()?;
        let no_lengths =
            self.kernel.lengths.as_ref().map(|resolver| resolver.no_lengths.as_slice());
        let lengths = resolved.map(Lease::as_slice).or(no_lengths).map(|words| words.untyped());
        let ours = [
            call_binding.zip(uniform.as_ref().map(|bytes| bytes.as_slice().untyped())),
            interface.lengths.zip(lengths),
        ];
        let ours = ours.map(|bound| bound.map(|(at, slice)| (at, Window::of(slice).resource())));

        let indirect = || {
            Workgroups::Indirect(lengths.expect("a GPU length was resolved").buffer().clone(), 0)
        };
        let mut dispatch = Dispatch::new(
            self.kernel.label.clone(),
            raw,
            self.workgroups.take().unwrap_or_else(indirect),
        );
        for (group, layout) in layouts {
            let theirs = self.resources.iter().map(|bound| (bound.at, bound.resource.clone()));
            let entries: Vec<_> = (theirs.chain(ours.iter().flatten().cloned()))
                .filter(|(at, _)| at.group == *group)
                .map(|(at, resource)| wgpu::BindGroupEntry { binding: at.binding, resource })
                .collect();
            let create = || {
                gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout,
                    entries: &entries,
                })
            };
            // Buffers are fully checked by now. Views and samplers hide most of what they are.
            let bind_group = match entries
                .iter()
                .all(|entry| matches!(entry.resource, BindingResource::Buffer(_)))
            {
                true => create(),
                false => gpu.catch(create).map_err(|error| self.blame(*group, &error))?,
            };
            dispatch = dispatch.bind_group(*group, bind_group);
        }
        Ok(if *uses_immediates { dispatch.immediates(self.data) } else { dispatch })
    }

    /// Names the variable that wgpu's `error` gives by number, or else the group's candidates.
    fn blame(&self, group: u32, error: &Error) -> Error {
        let message = error.to_string();
        let suspects = (self.resources.iter()).filter(|bound| {
            bound.at.group == group && !matches!(bound.resource, BindingResource::Buffer(_))
        });
        let is_named =
            |bound: &&Resource<'_>| message.contains(&format!("inding {} ", bound.at.binding));
        let names: Vec<_> = match suspects.clone().find(is_named) {
            Some(culprit) => vec![culprit.name],
            None => suspects.map(|bound| bound.name).collect(),
        };
        binding_error(&names.join("` or `"), message)
    }
}

fn checked_length(name: &str, length: Length<'_>) -> Result<u32> {
    let capacity = length.capacity() as u64;
    Error::check_limit(format_args!("the length of `{name}`"), capacity, u32::MAX.into(), "a u32")?;
    Ok(capacity as u32)
}

/// Refuses an argument that nothing in the program takes.
fn check_keys(interface: &Interface, bindings: &Bindings<'_>) -> Result<()> {
    let names = || interface.slots.iter().map(|slot| slot.name.as_str());
    let stray = bindings.arguments.iter().find_map(|(key, _)| match *key {
        Key::Position(position) => {
            (position >= interface.slots.len()).then(|| format!("argument {}", position + 1))
        }
        Key::Name(name) => (!names().any(|known| known == name)
            && !interface.unused.contains(name))
        .then(|| name.to_owned()),
    });
    match stray {
        Some(stray) => Err(binding_error(
            &stray,
            format!("the kernel takes {:?}", names().collect::<Vec<_>>()),
        )),
        None => Ok(()),
    }
}
