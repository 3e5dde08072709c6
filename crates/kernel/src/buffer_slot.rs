//! Fitting a slice to a WGSL buffer variable.

use std::ops::Range;
use std::sync::OnceLock;

use crate::authoring::UntypedSlice;
use crate::wgpu::naga::{self, AddressSpace, ArraySize, StorageAccess, TypeInner};
use crate::{Buffer, Error, Gpu, Result, binding_error, wgpu};
use lanework_shaders::link::Parsed;

pub(crate) struct BufferSlot {
    usage: wgpu::BufferUsages,
    pub is_written: bool,
    /// The least that can be bound: the whole type, or one element of a runtime-sized array.
    least_bytes: u64,
    /// The sizes that a slice's elements may have. Empty if there is no telling.
    element_sizes: Vec<u64>,
    is_runtime_array: bool,
    /// wgpu cannot bind nothing, so this stands in for an empty slice. Each variable has its own,
    /// since browsers refuse writable bindings that overlap.
    placeholder: OnceLock<Buffer<u8>>,
}

/// The part of a buffer to bind for a slice.
#[derive(Clone)]
pub(crate) struct Window<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub bytes: Range<u64>,
    /// How many elements lie between the binding's start and the slice's.
    pub start: u32,
}

impl<'a> Window<'a> {
    pub fn resource(&self) -> wgpu::BindingResource<'a> {
        let size = wgpu::BufferSize::new(self.bytes.end - self.bytes.start);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: self.buffer,
            offset: self.bytes.start,
            size,
        })
    }

    /// All of a slice that is known to be aligned.
    pub fn of(slice: UntypedSlice<'a>) -> Self {
        Self { buffer: slice.buffer(), bytes: slice.byte_range(), start: 0 }
    }
}

impl BufferSlot {
    pub fn reflect(parsed: &Parsed, variable: &naga::GlobalVariable) -> Self {
        let packed_size = packed_size(parsed, variable.ty);
        let least_bytes = packed_size.unwrap_or(parsed.size_of(variable.ty).into());
        let is_unsized = |ty: naga::Handle<naga::Type>| {
            parsed.ir.types[ty].inner.is_dynamically_sized(&parsed.ir.types)
        };
        let element_sizes = match parsed.ir.types[variable.ty].inner {
            TypeInner::Array { stride, size: ArraySize::Dynamic, .. } => {
                vec![packed_size.unwrap_or(stride.into())]
            }
            TypeInner::Array { stride, .. } => vec![stride.into(), least_bytes],
            _ if is_unsized(variable.ty) => vec![],
            _ => vec![least_bytes],
        };
        let (usage, is_written) = match variable.space {
            AddressSpace::Storage { access } => {
                (wgpu::BufferUsages::STORAGE, access.contains(StorageAccess::STORE))
            }
            _ => (wgpu::BufferUsages::UNIFORM, false),
        };
        let is_runtime_array = is_unsized(variable.ty) && !element_sizes.is_empty();
        Self {
            usage,
            is_written,
            least_bytes,
            element_sizes,
            is_runtime_array,
            placeholder: OnceLock::new(),
        }
    }

    pub fn is_storage(&self) -> bool {
        self.usage == wgpu::BufferUsages::STORAGE
    }

    /// A raw buffer as this variable's elements. A struct that ends in an array counts in words.
    pub fn view<'a>(&self, name: &str, buffer: &'a wgpu::Buffer) -> Result<UntypedSlice<'a>> {
        self.check_size(name, buffer.size())?;
        let (bytes, stride) = (buffer.size(), self.element_sizes.first().copied().unwrap_or(4));
        // Such as `[f32; 3]`s for an array of `vec3f`. It is the only sign that a raw buffer gives.
        if self.is_runtime_array && !bytes.is_multiple_of(stride) {
            return Err(binding_error(
                name,
                format!("its {bytes} bytes are no whole number of {stride}-byte elements"),
            ));
        }
        Ok(UntypedSlice::whole(buffer, stride))
    }

    /// Checks the buffer, and the size of its elements.
    pub fn check_fits(&self, gpu: &Gpu, name: &str, slice: &UntypedSlice<'_>) -> Result<()> {
        slice.check(gpu, name, self.usage)?;
        let (size, bytes) = (slice.element_size(), slice.byte_range());
        if let Some(wanted) =
            self.element_sizes.first().filter(|_| !self.element_sizes.contains(&size))
        {
            let reason = format!("its elements are {wanted} bytes in WGSL, and {size} in Rust");
            return Err(binding_error(name, reason));
        }
        self.check_size(name, bytes.end - bytes.start)
    }

    fn check_size(&self, name: &str, bytes: u64) -> Result<()> {
        if (1..self.least_bytes).contains(&bytes) {
            return Err(binding_error(
                name,
                format!("it needs {} bytes, and has {bytes}", self.least_bytes),
            ));
        }
        Ok(())
    }

    pub fn placeholder(&self, gpu: &Gpu, name: &str) -> Result<Window<'_>> {
        let buffer = match self.placeholder.get() {
            Some(buffer) => buffer,
            None => {
                let bytes = self.least_bytes.next_multiple_of(4) as usize;
                self.check_limit(gpu, name, bytes as u64)?;
                let buffer = gpu.buffer().label("placeholder").usage(self.usage).zeroed(bytes)?;
                self.placeholder.get_or_init(|| buffer)
            }
        };
        Ok(Window::of(buffer.as_slice().untyped()))
    }

    /// The window for a slice that is not empty. Only a kernel that `sees_start` can be given more
    /// than the slice itself.
    pub fn window<'a>(
        &self,
        gpu: &Gpu,
        name: &str,
        slice: &UntypedSlice<'a>,
        sees_start: bool,
    ) -> Result<Window<'a>> {
        let alignment = u64::from(match self.is_storage() {
            true => gpu.limits().min_storage_buffer_offset_alignment,
            false => gpu.limits().min_uniform_buffer_offset_alignment,
        });
        let misaligned =
            |offset, alignment| Error::Misaligned { argument: name.into(), offset, alignment };
        let exact = slice.byte_range();
        let bytes = match slice.word_range(name) {
            Ok(words) => words,
            // The rest of each word is bound but, to a kernel that knows its bounds, not touched.
            Err(_) if sees_start => exact.start..exact.end.next_multiple_of(4),
            Err(error) => return Err(error),
        };
        if bytes.end > slice.buffer().size() {
            return Err(misaligned(exact.end, 4));
        }

        // The binding must begin both on the alignment and on an element.
        let offsets =
            (0..alignment).map_while(|start| bytes.start.checked_sub(start * slice.element_size()));
        let Some((start, offset)) = (0..).zip(offsets).find(|(_, offset)| offset % alignment == 0)
        else {
            return Err(misaligned(bytes.start, slice.element_size()));
        };
        if start != 0 && !sees_start {
            let reason = format!(
                "the slice starts at byte {}, which is not a multiple of {alignment}; index from `{name}_start()`",
                bytes.start
            );
            return Err(binding_error(name, reason));
        }
        self.check_limit(gpu, name, bytes.end - offset)?;
        Ok(Window { buffer: slice.buffer(), bytes: offset..bytes.end, start })
    }

    fn check_limit(&self, gpu: &Gpu, name: &str, bytes: u64) -> Result<()> {
        let (limit, limit_name) = match self.is_storage() {
            true => {
                (gpu.limits().max_storage_buffer_binding_size, "max_storage_buffer_binding_size")
            }
            false => {
                (gpu.limits().max_uniform_buffer_binding_size, "max_uniform_buffer_binding_size")
            }
        };
        Error::check_limit(format_args!("the size of `{name}`"), bytes, limit, limit_name)
    }
}

/// The size of each integer, if `ty` is a runtime-sized array of the cells that element.wgsl packs them in.
fn packed_size(parsed: &Parsed, ty: naga::Handle<naga::Type>) -> Option<u64> {
    let TypeInner::Array { base, size: ArraySize::Dynamic, .. } = parsed.ir.types[ty].inner else {
        return None;
    };
    let cell =
        parsed.linked.declared(parsed.ir.types[base].name.as_ref()?).filter(|it| !it.is_users())?;
    match &*cell.name.name {
        "PackedBytes" | "SharedBytes" => Some(1),
        "PackedShorts" | "SharedShorts" => Some(2),
        _ => None,
    }
}
