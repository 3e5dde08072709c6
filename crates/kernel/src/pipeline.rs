//! From an entry point to a pipeline, once it is known to fit the device.

use std::sync::Arc;

use lanework_shaders::link::Parsed;

use crate::deep_stack::on_deep_stack;
use crate::entry::Options;
use crate::interface::Interface;
use crate::module::{Module, shader_error};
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
        let entry_index = find_entry(parsed, &options.name)?;
        let name = &parsed.ir.entry_points[entry_index].name;
        let interface = Interface::reflect(parsed, entry_index)?;
        let overrides = override_keys(parsed, options)?;
        let workgroup_size = check_workgroup(gpu, parsed, name, &overrides)?;
        check_collectives(parsed, &interface, name, workgroup_size)?;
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
        let binds_call = interface.call.is_some() && !module.target.immediates;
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
    let wanted = interface.collective_threads.iter().find(|&&wanted| wanted != threads);
    let Some((wanted, entry)) = wanted.zip(parsed.linked.declared(name)) else { return Ok(()) };
    Err(shader_error(entry.blame(&format!(
        "`{}` has {threads} threads, and calls collectives for {wanted}; \
         give it `@workgroup_size(THREADS)`",
        entry.name.name
    ))))
}

fn find_entry(parsed: &Parsed, name: &str) -> Result<usize> {
    let entries = parsed.linked.entry_points();
    let linked = entries.iter().find(|(own, _)| own == name).map(|(_, linked)| linked);
    linked.and_then(|linked| entry_index(&parsed.ir, linked)).ok_or_else(|| {
        let names: Vec<_> = entries.iter().map(|(own, _)| own).collect();
        let reason = format!("there is no `@compute fn {name}`; the program has {names:?}");
        Error::invalid("entry", reason)
    })
}

fn entry_index(ir: &naga::Module, linked: &str) -> Option<usize> {
    ir.entry_points.iter().position(|entry| entry.name == linked)
}

/// wgpu knows an override that has an `@id` only by that number.
fn override_keys(parsed: &Parsed, options: &Options) -> Result<Vec<(String, f64)>> {
    let keyed = options.overrides.iter().map(|(path, &bits)| {
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        let key = parsed.ir.overrides.iter().find_map(|(_, found)| {
            let declared = parsed.linked.declared(found.name.as_ref()?)?;
            let is_it = declared.name.module == module && declared.name.name == name;
            is_it.then(|| found.id.map_or(declared.linked.clone(), |id| id.to_string()))
        });
        let missing = || Error::invalid(path, "the program has no `override` of that name");
        Ok((key.ok_or_else(missing)?, f64::from_bits(bits)))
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
    let index = entry_index(&ir, name).expect("overrides rename nothing");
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
