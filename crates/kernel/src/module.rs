//! From a program to a module on a device.

use lanework_shaders::link::{Diagnostic, Parsed, Target};

use crate::wgpu::naga;
use crate::{Error, Gpu, Program, Result, wgpu};

pub(crate) struct Module {
    pub program: Program,
    pub parsed: Parsed,
    pub shader: wgpu::ShaderModule,
    /// The one that the driver got.
    pub target: Target,
}

impl Module {
    pub fn new(gpu: &Gpu, program: &Program) -> Result<Self> {
        let backend = gpu.info().backend;
        // On DirectX 12, wgpu passes on an indirect grid's size only if the instance validates it.
        let hides_indirect_grids = backend == wgpu::Backend::Dx12;
        // The uniform form is the stricter one, so what compiles on one device compiles on all.
        let mut target = Target { immediates: false, hides_indirect_grids };
        let parsed = parse(program, target)?;
        check_features(gpu, &parsed)?;

        // OpenGL only imitates immediates, with a uniform for each member.
        target.immediates = gpu.features().contains(wgpu::Features::IMMEDIATES)
            && backend != wgpu::Backend::Gl
            && parsed.fits_immediates(gpu.limits().max_immediate_size);
        let source = match backend {
            _ if target.immediates => parsed.linked.source_with_immediates(),
            wgpu::Backend::BrowserWebGpu => parsed.linked.browser_source(),
            _ => parsed.linked.source().to_owned(),
        };
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some("lanework"), source };
        let shader = gpu.catch(|| gpu.device().create_shader_module(descriptor))?;
        Ok(Self { program: program.clone(), parsed, shader, target })
    }
}

pub(crate) fn parse(program: &Program, target: Target) -> Result<Parsed> {
    Parsed::new(program, target, |_| naga::valid::Capabilities::all()).map_err(shader_error)
}

fn check_features(gpu: &Gpu, parsed: &Parsed) -> Result<()> {
    use wgpu::Features as F;
    let has = |scalar| Parsed::has_scalar(&parsed.ir, scalar);
    let needs = [
        (parsed.linked.uses_subgroups(), F::SUBGROUP, "a subgroup function"),
        (has(naga::Scalar::F16), F::SHADER_F16, "f16"),
        (has(naga::Scalar::F64), F::SHADER_F64, "f64"),
        (
            has(naga::Scalar::U64) || has(naga::Scalar::I64),
            F::SHADER_INT64,
            "WGSL's u64 and i64, or an f64 element,",
        ),
    ];
    let mut needed = needs.into_iter().filter(|(is_needed, ..)| *is_needed);
    needed.try_for_each(|(_, features, what)| gpu.require(features, what))?;

    let mut declarations = parsed.linked.declarations().iter();
    let takes_bits_of_f64 = |name: &str| matches!(name, "f64_to_words" | "f64_from_words");
    if gpu.info().backend == wgpu::Backend::Dx12
        && declarations.any(|it| takes_bits_of_f64(&it.name.name) && !it.is_users())
    {
        let reason = "f64 elements need Vulkan: naga cannot reach their bits in HLSL".to_owned();
        return Err(Error::Device { reason });
    }
    Ok(())
}

pub(crate) fn shader_error(Diagnostic { file, line, source_line, message }: Diagnostic) -> Error {
    Error::Shader { file, line, source_line, message }
}
