//! From a program to a checked module, with every error placed in the user's own text.

use lanework_shaders::link::{CALL_VARIABLE, Diagnostic, Linked, Target};

use crate::internal::WGPU_VERSION;
use crate::wgpu::naga::{self, Statement, valid};
use crate::{Error, Gpu, Program, Result, halves, wgpu};

/// A linked program that naga accepts.
pub(crate) struct Parsed {
    pub linked: Linked,
    pub ir: naga::Module,
    pub info: valid::ModuleInfo,
}

/// A program on a device.
pub(crate) struct Module {
    pub parsed: Parsed,
    pub shader: wgpu::ShaderModule,
    pub uses_immediates: bool,
}

/// Programs are checked in their uniform form, the stricter one, so that what compiles on one
/// device compiles on all.
const UNIFORM: Target = Target { immediates: false, naga30: WGPU_VERSION == 30 };

impl Parsed {
    pub fn new(program: &Program) -> Result<Self> {
        let linked = program.link(UNIFORM).map_err(shader_error)?;
        let offset = |span: naga::Span| span.to_range().map(|range| range.start);
        let refusal = |offsets: Vec<usize>, error: &dyn std::error::Error| {
            let is_in_users = offsets.first().is_some_and(|&offset| linked.is_users(offset));
            let mut found = linked.diagnose(offsets, error);
            if is_in_users && !program.wide_parameters().is_empty() {
                found.message = format!("{}. {}", found.message, halves::HINT);
            }
            shader_error(found)
        };
        let ir = naga::front::wgsl::parse_str(linked.source()).map_err(|error| {
            refusal(error.labels().filter_map(|(span, _)| offset(span)).collect(), &error)
        })?;
        let mut validator =
            valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all());
        let info = validator.validate(&ir).map_err(|error| {
            let offsets: Vec<_> = error.spans().filter_map(|(span, _)| offset(*span)).collect();
            refusal(offsets.into_iter().rev().collect(), error.as_inner())
        })?;
        let parsed = Self { linked, ir, info };
        match halves::find_mistake(&parsed, program.wide_parameters()) {
            Some((offset, message)) => Err(shader_error(parsed.linked.place(offset, &message))),
            None => Ok(parsed),
        }
    }

    pub fn size_of(&self, ty: naga::Handle<naga::Type>) -> u32 {
        self.ir.types[ty].inner.size(self.ir.to_ctx())
    }

    /// The struct that holds the accessors' data, if the program has any.
    pub fn call_type(&self) -> Option<naga::Handle<naga::Type>> {
        let mut variables = self.ir.global_variables.iter().map(|(_, variable)| variable);
        variables
            .find(|variable| variable.name.as_deref() == Some(CALL_VARIABLE))
            .map(|call| call.ty)
    }

    fn check_features(&self, gpu: &Gpu) -> Result<()> {
        use wgpu::Features as F;
        let has = |scalar| self.ir.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(scalar));
        let needs = [
            (self.linked.uses_subgroups(), F::SUBGROUP, "a subgroup function"),
            (has(naga::Scalar::F16), F::SHADER_F16, "f16"),
            (has(naga::Scalar::F64), F::SHADER_F64, "f64"),
            (
                has(naga::Scalar::U64) || has(naga::Scalar::I64),
                F::SHADER_INT64,
                "WGSL's u64 and i64, or an f64 element,",
            ),
        ];
        if gpu.info().backend == wgpu::Backend::Dx12
            && self.linked.source().contains("fn f64_to_words")
        {
            let reason =
                "f64 elements need Vulkan: naga cannot reach their bits in HLSL".to_owned();
            return Err(Error::Device { reason });
        }
        let mut needed = needs.into_iter().filter(|(is_needed, ..)| *is_needed);
        needed.try_for_each(|(_, features, what)| gpu.require(features, what))
    }

    /// Whether every backend takes a `ty` in immediates: no arrays, and only 4-byte scalars.
    fn suits_immediates(&self, ty: naga::Handle<naga::Type>) -> bool {
        match &self.ir.types[ty].inner {
            naga::TypeInner::Struct { members, .. } => {
                members.iter().all(|member| self.suits_immediates(member.ty))
            }
            other => other.scalar().is_some_and(|scalar| scalar.width == 4),
        }
    }
}

impl Module {
    pub fn new(gpu: &Gpu, program: &Program) -> Result<Self> {
        let parsed = Parsed::new(program)?;
        parsed.check_features(gpu)?;

        // OpenGL only imitates immediates, with a uniform for each member.
        let uses_immediates = gpu.features().contains(wgpu::Features::IMMEDIATES)
            && gpu.info().backend != wgpu::Backend::Gl
            && parsed.call_type().is_some_and(|call| {
                parsed.size_of(call) <= gpu.limits().max_immediate_size
                    && parsed.suits_immediates(call)
            });
        let source = if uses_immediates {
            let target = Target { immediates: true, ..UNIFORM };
            program.link(target).map_err(shader_error)?.source().to_owned()
        } else if gpu.info().backend == wgpu::Backend::BrowserWebGpu {
            parsed.linked.browser_source()
        } else {
            parsed.linked.source().to_owned()
        };
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some("lanework"), source };
        let shader = gpu.catch(|| gpu.device().create_shader_module(descriptor))?;
        Ok(Self { parsed, shader, uses_immediates })
    }
}

/// Every statement in `block`, however deep.
pub(crate) fn statements(block: &naga::Block) -> impl Iterator<Item = &Statement> {
    let mut unread: Vec<_> = block.iter().collect();
    std::iter::from_fn(move || {
        let statement = unread.pop()?;
        let inner: Vec<&naga::Block> = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        };
        unread.extend(inner.into_iter().flatten());
        Some(statement)
    })
}

pub(crate) fn shader_error(Diagnostic { file, line, source_line, message }: Diagnostic) -> Error {
    Error::Shader { file, line, source_line, message }
}
