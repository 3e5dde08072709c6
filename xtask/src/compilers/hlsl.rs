//! The HLSL that wgpu's DirectX 12 back end makes of a program: one text for each entry point.

use anyhow::{Context, Result};
use lanework_shaders::link::{Parsed, Target};
use lanework_testkit::census::Sample;
use naga::back::hlsl::{self, BindTarget, ShaderModel};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, ImageClass, Module, Scalar, StorageAccess, TypeInner};

use super::grid_size;
use crate::microsoft::Compiler;
use crate::validate;

/// What the device and the kernel's `Entry` decide.
#[derive(Clone, Copy)]
pub struct Setting {
    pub has_immediates: bool,
    pub zeroes_workgroup_memory: bool,
}

pub struct Hlsl {
    /// The variant and the entry point, for reports.
    pub name: String,
    pub source: String,
    pub function: String,
    /// Such as `cs_5_1`.
    pub profile: String,
    /// A function that compiles, but does not get the grid's size.
    pub misreads_grid_size_in: Option<String>,
}

/// Which variants [`translate`] leaves out, and why.
pub fn unavailable(compiler: Compiler) -> &'static str {
    match compiler {
        Compiler::Dxc => "on f64, which lanework refuses on DirectX 12",
        Compiler::Fxc => "on f16, f64 or WGSL's 64-bit integers, which wgpu does not offer with it",
    }
}

/// `None` if no device with this compiler would be given the program.
pub fn translate(
    sample: &Sample,
    setting: Setting,
    compiler: Compiler,
) -> Result<Option<Vec<Hlsl>>> {
    let parse =
        |immediates| validate::parse(sample, Target { immediates, hides_indirect_grids: true });
    let mut parsed = parse(false)?;
    let missing: &[Scalar] = match compiler {
        Compiler::Dxc => &[Scalar::F64],
        Compiler::Fxc => &[Scalar::F64, Scalar::F16, Scalar::U64, Scalar::I64],
    };
    if missing.iter().any(|&scalar| Parsed::has_scalar(&parsed.ir, scalar)) {
        return Ok(None);
    }
    if setting.has_immediates && parsed.fits_immediates(u32::MAX) {
        parsed = parse(true)?;
    }

    let of_entry = |entry: &naga::EntryPoint| {
        let chosen = Some((entry.stage, entry.name.as_str()));
        let (module, info) =
            process_overrides(&parsed.ir, &parsed.info, chosen, &Default::default())?;
        write(&sample.name, &module, &info, setting, compiler).with_context(|| entry.name.clone())
    };
    parsed.ir.entry_points.iter().map(of_entry).collect::<Result<_>>().map(Some)
}

/// Writes the module's only entry point.
fn write(
    variant: &str,
    module: &Module,
    info: &ModuleInfo,
    setting: Setting,
    compiler: Compiler,
) -> Result<Hlsl> {
    let entry = &module.entry_points[0];
    let options = hlsl::Options {
        shader_model: match compiler {
            Compiler::Dxc => ShaderModel::V6_6,
            Compiler::Fxc => ShaderModel::V5_1,
        },
        zero_initialize_workgroup_memory: setting.zeroes_workgroup_memory,
        restrict_indexing: true,
        force_loop_bounding: true,
        ..layout(module, info.get_entry_point(0))
    };
    let pipeline = hlsl::PipelineOptions {
        entry_point: Some((entry.stage, entry.name.clone())),
        ..Default::default()
    };
    let mut source = String::new();
    let mut written =
        hlsl::Writer::new(&mut source, &options, &pipeline).write(module, info, None)?;
    let stage = hlsl::shader_stage_to_hlsl_str(entry.stage);
    Ok(Hlsl {
        name: format!("{variant}: {}", entry.name),
        source,
        function: written.entry_point_names.remove(0)?,
        profile: format!("{stage}_{}", options.shader_model.to_str()),
        misreads_grid_size_in: grid_size::misread_in(module, info),
    })
}

/// The registers of a pipeline layout that is derived from the entry point.
fn layout(module: &Module, uses: &FunctionInfo) -> hlsl::Options {
    let mut options = hlsl::Options { fake_missing_bindings: false, ..Default::default() };
    let [mut constants, mut read_only, mut writable, mut samplers] = [BindTarget::default(); 4];
    let next = |class: &mut BindTarget| {
        std::mem::replace(class, BindTarget { register: class.register + 1, ..*class })
    };

    let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
    let mut used: Vec<_> = used.map(|(_, variable)| variable).collect();
    used.sort_by_key(|variable| variable.binding);
    for variable in used {
        if variable.space == AddressSpace::Immediate {
            options.immediates_target = Some(next(&mut constants));
            constants.space += 1;
        }
        let Some(binding) = variable.binding else { continue };
        let class = match (variable.space, &module.types[variable.ty].inner) {
            (AddressSpace::Uniform, _) => &mut constants,
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
                &mut writable
            }
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => &mut writable,
            (_, TypeInner::Sampler { .. }) => {
                let group = hlsl::SamplerIndexBufferKey { group: binding.group };
                let indices = options.sampler_buffer_binding_map.entry(group);
                indices.or_insert_with(|| next(&mut read_only));
                &mut samplers
            }
            _ => &mut read_only,
        };
        options.binding_map.insert(binding, next(class));
    }
    options.special_constants_binding = Some(next(&mut constants));
    options
}
