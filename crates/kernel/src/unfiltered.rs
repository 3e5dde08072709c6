//! Pipeline layouts for textures that cannot be filtered, such as `R32Float`.
//!
//! The layout that wgpu derives asks every sampled texture to be filterable, even under a nearest sampler.

use lanework_shaders::link::CALL_VARIABLE;

use crate::Gpu;
use crate::module::Module;
use crate::wgpu::naga::{
    self, AddressSpace, ImageClass, ImageDimension, ResourceBinding, ScalarKind, StorageAccess,
    TypeInner,
};
use crate::wgpu::{self, BindingType, SamplerBindingType, TextureSampleType};

/// The layout of entry point `index`, with the textures at `unfiltered` and their samplers marked so.
pub(crate) fn layout(
    gpu: &Gpu,
    module: &Module,
    index: usize,
    unfiltered: &[ResourceBinding],
) -> wgpu::PipelineLayout {
    let (ir, uses) = (&module.parsed.ir, module.parsed.info.get_entry_point(index));
    let is_unfiltered = |image: naga::Handle<naga::GlobalVariable>| {
        ir.global_variables[image].binding.is_some_and(|at| unfiltered.contains(&at))
    };
    let (mut groups, mut immediate_size) = (Vec::<Vec<_>>::new(), 0);
    for (handle, variable) in ir.global_variables.iter().filter(|(at, _)| !uses[*at].is_empty()) {
        let Some(ResourceBinding { group, binding }) = variable.binding else { continue };
        if module.target.immediates && variable.name.as_deref() == Some(CALL_VARIABLE) {
            immediate_size = module.parsed.size_of(variable.ty);
            continue;
        }
        let pairs = uses.sampling_set.iter();
        let mut pairs =
            pairs.filter(|pair| pair.image == handle || pair.sampler == handle).peekable();
        let filters = pairs.peek().is_some() && !pairs.any(|pair| is_unfiltered(pair.image));
        let ty = binding_type(&ir.types[variable.ty].inner, variable.space, filters);
        groups.resize(groups.len().max(group as usize + 1), Vec::new());
        let visibility = wgpu::ShaderStages::COMPUTE;
        groups[group as usize].push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        });
    }

    let create = |entries: &Vec<_>| {
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries };
        (!entries.is_empty()).then(|| gpu.device().create_bind_group_layout(&descriptor))
    };
    let groups: Vec<_> = groups.iter().map(create).collect();
    gpu.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
        immediate_size,
    })
}

fn binding_type(ty: &TypeInner, space: AddressSpace, filters: bool) -> BindingType {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    match (ty, space) {
        (TypeInner::Sampler { comparison }, _) => {
            BindingType::Sampler(match (comparison, filters) {
                (true, _) => SamplerBindingType::Comparison,
                (false, true) => SamplerBindingType::Filtering,
                (false, false) => SamplerBindingType::NonFiltering,
            })
        }
        (&TypeInner::Image { dim, arrayed, class }, _) => {
            texture_type(view_dimension(dim, arrayed), class, filters)
        }
        (_, AddressSpace::Storage { access }) => {
            buffer(wgpu::BufferBindingType::Storage { read_only: access == StorageAccess::LOAD })
        }
        _ => buffer(wgpu::BufferBindingType::Uniform),
    }
}

fn texture_type(
    view_dimension: wgpu::TextureViewDimension,
    class: ImageClass,
    filterable: bool,
) -> BindingType {
    use wgpu::StorageTextureAccess::{Atomic, ReadOnly, ReadWrite, WriteOnly};
    let (sample_type, multisampled) = match class {
        ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (TextureSampleType::Uint, multi),
        ImageClass::Sampled { kind: ScalarKind::Sint, multi } => (TextureSampleType::Sint, multi),
        ImageClass::Sampled { multi, .. } => (TextureSampleType::Float { filterable }, multi),
        ImageClass::Depth { multi } => (TextureSampleType::Depth, multi),
        ImageClass::External => return BindingType::ExternalTexture,
        ImageClass::Storage { format, access } => {
            let access = match access {
                StorageAccess::LOAD => ReadOnly,
                StorageAccess::STORE => WriteOnly,
                _ if access.contains(StorageAccess::ATOMIC) => Atomic,
                _ => ReadWrite,
            };
            let format = crate::texture_slot::texture_format(format);
            return BindingType::StorageTexture { access, format, view_dimension };
        }
    };
    BindingType::Texture { sample_type, view_dimension, multisampled }
}

fn view_dimension(dimension: ImageDimension, is_array: bool) -> wgpu::TextureViewDimension {
    use wgpu::TextureViewDimension as View;
    match (dimension, is_array) {
        (ImageDimension::D1, _) => View::D1,
        (ImageDimension::D2, false) => View::D2,
        (ImageDimension::D2, true) => View::D2Array,
        (ImageDimension::D3, _) => View::D3,
        (ImageDimension::Cube, false) => View::Cube,
        (ImageDimension::Cube, true) => View::CubeArray,
    }
}
