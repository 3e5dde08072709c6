//! `validate-shaders`: links every variant, validates it and translates it, with no GPU.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use lanework_shaders::CodePath;
use lanework_shaders::authoring::Tuning;
use lanework_shaders::link::{Parsed, Target, declarations_of};
use lanework_testkit::census::{Sample, census, library_files, only_on_vulkan};
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo};
use rayon::prelude::*;

use crate::programs;

/// A declaration's file and line.
type Place = (String, u32);

/// Checks the variants, and that they leave out no `.wgsl` file under `root` and no part of the library.
pub fn run(root: &Path) -> Result<()> {
    let files = wgsl_files(root)?;
    let mut samples = [census(), only_on_vulkan()].concat();
    samples.extend(programs::of_users(root)?);

    let checked = samples.par_iter().enumerate().map(|(index, sample)| check(index, sample));
    let checked = checked.collect::<Result<Vec<_>>>()?.concat();
    require_all_checked(&files, &checked.into_iter().collect())?;
    println!("validated {} variants of {} WGSL files", samples.len(), files.len());
    Ok(())
}

/// Returns the declarations that were checked.
fn check(index: usize, sample: &Sample) -> Result<Vec<Place>> {
    // Targets differ in a few generated lines, so they take turns.
    let target = Target {
        immediates: index.is_multiple_of(3),
        hides_indirect_grids: index.is_multiple_of(4),
    };
    let checked = parse(sample, target).and_then(|Parsed { linked, ir, info }| {
        check_limits(&ir, &info, &sample.tuning)?;
        translate(&ir, &info)?;
        let places = linked.declarations().iter().map(|declared| declared.place());
        Ok(places.map(|(file, line)| (file.to_owned(), line)).collect())
    });
    checked.map_err(|error| anyhow!("{error:#}\nin {}", sample.name))
}

pub fn parse(sample: &Sample, target: Target) -> Result<Parsed> {
    let capabilities = |ir: &_| least_capabilities(ir, sample.tuning.path, target);
    Ok(Parsed::new(&sample.program, target, capabilities)?)
}

/// Subgroups only on the tuned path, and a wide or narrow type only if the program names it.
fn least_capabilities(module: &naga::Module, path: CodePath, target: Target) -> Capabilities {
    let has = |scalar| Parsed::has_scalar(module, scalar);
    let mut capabilities = Capabilities::empty();
    capabilities.set(Capabilities::SUBGROUP, path == CodePath::Tuned);
    capabilities.set(Capabilities::IMMEDIATES, target.immediates);
    capabilities.set(Capabilities::SHADER_FLOAT16, has(naga::Scalar::F16));
    capabilities.set(Capabilities::SHADER_INT16, has(naga::Scalar::U16));
    capabilities.set(Capabilities::FLOAT64, has(naga::Scalar::F64));
    capabilities.set(Capabilities::SHADER_INT64, has(naga::Scalar::U64));
    capabilities
}

fn check_limits(module: &naga::Module, info: &ModuleInfo, tuning: &Tuning) -> Result<()> {
    for (index, entry) in module.entry_points.iter().enumerate() {
        let uses = info.get_entry_point(index);
        let used =
            || module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
        let bytes: u32 = used()
            .filter(|(_, variable)| variable.space == naga::AddressSpace::WorkGroup)
            .map(|(_, variable)| {
                module.types[variable.ty].inner.size(module.to_ctx()).next_multiple_of(16)
            })
            .sum();
        let buffers =
            used().filter(|(_, v)| matches!(v.space, naga::AddressSpace::Storage { .. })).count();
        let (name, limit) = (&entry.name, tuning.workgroup_bytes);
        ensure!(bytes <= limit, "`{name}` uses {bytes} bytes of workgroup memory, over {limit}");
        ensure!(buffers <= 8, "`{name}` binds {buffers} storage buffers, over 8");
        ensure!(
            entry.workgroup_size.iter().product::<u32>() <= 256,
            "`{name}` has over 256 threads"
        );
    }
    Ok(())
}

fn translate(module: &naga::Module, info: &ModuleInfo) -> Result<()> {
    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    spv::write_vec(module, info, &options, None).context("translating to SPIR-V")?;

    // Metal has no f64, and naga cannot reach the bits of one in HLSL.
    if Parsed::has_scalar(module, naga::Scalar::F64) {
        return Ok(());
    }

    let options = msl::Options { lang_version: (2, 4), ..Default::default() };
    let (_, written) = msl::write_string(module, info, &options, &Default::default())
        .context("translating to MSL")?;
    for entry in written.entry_point_names {
        entry.context("translating to MSL")?;
    }

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_2,
        immediates_target: Some(hlsl::BindTarget { space: 9, ..Default::default() }),
        ..Default::default()
    };
    let written = hlsl::Writer::new(&mut String::new(), &options, &Default::default())
        .write(module, info, None)
        .context("translating to HLSL")?;
    for entry in written.entry_point_names {
        entry.context("translating to HLSL")?;
    }
    Ok(())
}

fn require_all_checked(files: &[String], checked: &BTreeSet<Place>) -> Result<()> {
    let is_linked = |file: &&String| checked.iter().any(|(linked, _)| linked == *file);
    let is_in_library = |file: &&String| library_files().any(|known| known.name() == *file);
    let stray = files.iter().filter(|file| !is_linked(file) && !is_in_library(file));
    let mut missed: Vec<_> = stray
        .map(|file| format!("{file}:1: no variant links this file, so it was not checked"))
        .collect();
    for file in library_files() {
        for (name, line) in declarations_of(file)? {
            let is_condition =
                || library_files().any(|any| any.text().contains(&format!("@if({name})")));
            if !checked.contains(&(file.name().to_owned(), line)) && !is_condition() {
                missed.push(format!("{}:{line}: no variant links `{name}`", file.name()));
            }
        }
    }
    ensure!(missed.is_empty(), missed.join("\n"));
    Ok(())
}

fn wgsl_files(root: &Path) -> Result<Vec<String>> {
    let files = programs::files(root, Path::new(""))?;
    Ok(files.into_iter().filter(|file| file.ends_with(".wgsl")).collect())
}

#[cfg(test)]
mod tests {
    use lanework_shaders::{Fragment, Program};

    use super::*;
    use crate::programs::standalone;

    fn failure(source: &str) -> String {
        let sample = standalone("test".into(), Program::new(Fragment::new("broken.wgsl", source)));
        format!("{:#}", check(1, &sample).unwrap_err())
    }

    #[test]
    fn every_shader_is_valid() {
        if let Err(error) = run(&crate::shell::root()) {
            panic!("{error:#}");
        }
    }

    #[test]
    fn a_broken_file_is_named_with_its_line() {
        assert!(failure("fn f() {\n  let x = ;\n}").starts_with("broken.wgsl:2:"));
        assert!(
            failure("fn f() {}\n\nfn g() -> u32 { return f32(1); }").starts_with("broken.wgsl:3:")
        );
    }

    #[test]
    fn the_portable_path_may_not_use_subgroups_or_over_16_kib() {
        let entry = "@compute @workgroup_size(1) fn main()";
        assert!(failure(&format!("{entry} {{ let x = subgroupAdd(1u); }}")).contains("SUBGROUP"));
        let large = format!("var<workgroup> a: array<u32, 4097>; {entry} {{ a[0] = 1u; }}");
        assert!(failure(&large).contains("16400 bytes of workgroup memory"));
    }

    #[test]
    fn a_file_that_nothing_links_is_reported() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("deep")).unwrap();
        std::fs::write(root.path().join("deep/stray.wgsl"), "").unwrap();
        let files = wgsl_files(root.path()).unwrap();
        let error = require_all_checked(&files, &BTreeSet::new()).unwrap_err();
        assert!(error.to_string().starts_with("deep/stray.wgsl:1:"));
    }
}
