//! From an entry point to a pipeline, once it is known to fit the device.

use std::sync::Arc;

use crate::deep_stack::on_deep_stack;
use crate::entry::Options;
use crate::interface::Interface;
use crate::module::{Module, Parsed, shader_error};
use crate::once_map::OnceMap;
use crate::wgpu::naga::{self, ResourceBinding};
use crate::{Error, Gpu, Result, unfiltered, wgpu};

pub(crate) struct Pipeline {
    pub gpu: Gpu,
    pub interface: Interface,
    pub workgroup_size: [u32; 3],
    pub recipe: Recipe,
    pub compiled: Compiled,
    /// Compiled again for calls that sample these textures without filtering.
    unfiltered: OnceMap<Vec<ResourceBinding>, Compiled>,
}

/// What the driver compiles.
pub(crate) struct Recipe {
    pub module: Arc<Module>,
    entry_index: usize,
    overrides: Vec<(String, f64)>,
    zeroes_workgroup_memory: bool,
    cache: Option<wgpu::PipelineCache>,
}

pub(crate) struct Compiled {
    pub raw: wgpu::ComputePipeline,
    /// The groups that a call fills.
    pub layouts: Vec<(u32, wgpu::BindGroupLayout)>,
}

impl Pipeline {
    pub fn new(
        gpu: &Gpu,
        module: Arc<Module>,
        options: &Options,
        cache: Option<wgpu::PipelineCache>,
    ) -> Result<Self> {
        let parsed = &module.parsed;
        let entry_index = find_entry(&parsed.ir, &options.name)?;
        let interface = Interface::reflect(parsed, entry_index)?;
        let overrides = override_keys(&parsed.ir, options)?;
        let workgroup_size = check_workgroup(gpu, parsed, &options.name, &overrides)?;
        check_collectives(parsed, &interface, &options.name, workgroup_size)?;
        Error::check_limit(
            "the number of storage buffers",
            interface.storage_buffers() as u64,
            gpu.limits().max_storage_buffers_per_shader_stage.into(),
            "max_storage_buffers_per_shader_stage",
        )?;

        let zeroes_workgroup_memory = options.zeroes_workgroup_memory;
        let recipe = Recipe { module, entry_index, overrides, zeroes_workgroup_memory, cache };
        let compiled = recipe.compile(gpu, &interface, &[])?;
        let (gpu, unfiltered) = (gpu.clone(), OnceMap::new());
        Ok(Self { gpu, interface, workgroup_size, recipe, compiled, unfiltered })
    }

    /// The pipeline for a call that samples `textures` without filtering.
    pub fn unfiltered(&self, textures: &[ResourceBinding]) -> Result<Arc<Compiled>> {
        let compile = || self.recipe.compile(&self.gpu, &self.interface, textures);
        self.unfiltered.get(textures.to_vec(), || on_deep_stack(compile))
    }
}

impl Recipe {
    fn compile(
        &self,
        gpu: &Gpu,
        interface: &Interface,
        unfiltered: &[ResourceBinding],
    ) -> Result<Compiled> {
        let Self { module, entry_index, .. } = self;
        let unfiltered = [unfiltered, &interface.sampled_integers()].concat();
        let mut groups = interface.groups();
        let binds_call = interface.call.is_some() && !module.uses_immediates;
        if (binds_call || interface.lengths.is_some()) && !groups.contains(&0) {
            groups.push(0);
        }
        let name = &module.parsed.ir.entry_points[*entry_index].name;
        let constants: Vec<_> =
            self.overrides.iter().map(|(key, value)| (key.as_str(), *value)).collect();
        gpu.catch(|| {
            let layout = (!unfiltered.is_empty())
                .then(|| unfiltered::layout(gpu, module, *entry_index, &unfiltered));
            let raw = gpu.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: layout.as_ref(),
                module: &module.shader,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: self.zeroes_workgroup_memory,
                },
                cache: self.cache.as_ref(),
            });
            let layouts = groups.iter().map(|&group| (group, raw.get_bind_group_layout(group)));
            Compiled { layouts: layouts.collect(), raw }
        })
    }
}

/// Collectives in a workgroup of another size would leave threads out, or wait for none.
fn check_collectives(
    parsed: &Parsed,
    interface: &Interface,
    name: &str,
    size: [u32; 3],
) -> Result<()> {
    let threads: u32 = size.iter().product();
    let mistake =
        interface.collective_threads.filter(|&wanted| wanted != threads).and_then(|wanted| {
            let message = format!(
                "`{name}` has {threads} threads, and calls collectives for {wanted}; \
             give it `@workgroup_size(THREADS)`"
            );
            parsed.linked.blame(name, &message)
        });
    mistake.map_or(Ok(()), |mistake| Err(shader_error(mistake)))
}

fn find_entry(ir: &naga::Module, name: &str) -> Result<usize> {
    let is_compute = |entry: &&naga::EntryPoint| entry.stage == naga::ShaderStage::Compute;
    ir.entry_points.iter().position(|entry| is_compute(&entry) && entry.name == name).ok_or_else(
        || {
            let names: Vec<_> =
                ir.entry_points.iter().filter(is_compute).map(|entry| &entry.name).collect();
            Error::invalid(
                "entry",
                format!("there is no `@compute fn {name}`; the program has {names:?}"),
            )
        },
    )
}

/// wgpu knows an override that has an `@id` only by that number.
fn override_keys(ir: &naga::Module, options: &Options) -> Result<Vec<(String, f64)>> {
    let keyed = options.overrides.iter().map(|(name, &bits)| {
        let mut declared = ir.overrides.iter().map(|(_, declared)| declared);
        match declared.find(|declared| declared.name.as_ref() == Some(name)) {
            Some(found) => {
                Ok((found.id.map_or(name.clone(), |id| id.to_string()), f64::from_bits(bits)))
            }
            None => Err(Error::invalid(name, "the program has no `override` of that name")),
        }
    });
    keyed.collect()
}

/// Returns the workgroup's size, which overrides may set, if it and its memory fit the device.
fn check_workgroup(
    gpu: &Gpu,
    parsed: &Parsed,
    name: &str,
    overrides: &[(String, f64)],
) -> Result<[u32; 3]> {
    let (ir, info) = naga::back::pipeline_constants::process_overrides(
        &parsed.ir,
        &parsed.info,
        Some((naga::ShaderStage::Compute, name)),
        &overrides.iter().cloned().collect(),
    )
    .map_err(|error| Error::invalid("overrides", error.to_string()))?;
    let index = find_entry(&ir, name)?;
    let (size, uses) = (ir.entry_points[index].workgroup_size, info.get_entry_point(index));
    let memory = (ir.global_variables.iter())
        .filter(|(at, variable)| {
            variable.space == naga::AddressSpace::WorkGroup && !uses[*at].is_empty()
        })
        .map(|(_, variable)| {
            u64::from(ir.types[variable.ty].inner.size(ir.to_ctx())).next_multiple_of(16)
        })
        .sum();

    let limits = gpu.limits();
    let threads = size.iter().fold(1u64, |threads, &side| threads.saturating_mul(side.into()));
    let checks = [
        (
            "the workgroup's memory",
            memory,
            limits.max_compute_workgroup_storage_size,
            "max_compute_workgroup_storage_size",
        ),
        (
            "the workgroup's size",
            threads,
            limits.max_compute_invocations_per_workgroup,
            "max_compute_invocations_per_workgroup",
        ),
        (
            "the workgroup's width",
            size[0].into(),
            limits.max_compute_workgroup_size_x,
            "max_compute_workgroup_size_x",
        ),
        (
            "the workgroup's height",
            size[1].into(),
            limits.max_compute_workgroup_size_y,
            "max_compute_workgroup_size_y",
        ),
        (
            "the workgroup's depth",
            size[2].into(),
            limits.max_compute_workgroup_size_z,
            "max_compute_workgroup_size_z",
        ),
    ];
    for (what, value, limit, limit_name) in checks {
        Error::check_limit(what, value, limit.into(), limit_name)?;
    }
    Ok(size)
}
