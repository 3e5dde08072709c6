//! `validate-shaders`: links every variant, validates it and translates it, with no GPU.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lanework_shaders::link::{Linked, Target};
use lanework_shaders::variants::{Sample, census};
use lanework_shaders::{CodePath, Tuning};
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rayon::prelude::*;

use crate::programs;

/// Checks the variants, and that no `.wgsl` file under `root` is left out.
pub fn run(root: &Path) -> Result<()> {
    let files = wgsl_files(root)?;
    let mut samples = census();
    samples.extend(programs::of_users(root)?);

    let checked = samples.par_iter().enumerate().map(|(index, sample)| check(index, sample));
    let checked = checked.collect::<Result<Vec<_>>>()?.concat();
    require_all_checked(&files, &checked.into_iter().collect())?;
    println!("validated {} variants of {} WGSL files", samples.len(), files.len());
    Ok(())
}

/// Returns the names of the fragments that were checked.
fn check(index: usize, sample: &Sample) -> Result<Vec<String>> {
    // The two differ in one generated line, so they take turns.
    let target = Target { immediates: index.is_multiple_of(3), naga30: false };
    let checked = parse(sample, target).and_then(|Parsed { linked, module, info }| {
        check_limits(&module, &info, &sample.tuning)?;
        translate(&module, &info)?;
        Ok(linked.fragments().map(|fragment| fragment.name().to_owned()).collect())
    });
    checked.map_err(|error| anyhow!("{error:#}\nin {}", sample.name))
}

/// A linked program that naga accepts.
pub struct Parsed {
    linked: Linked,
    pub module: naga::Module,
    pub info: ModuleInfo,
}

pub fn parse(sample: &Sample, target: Target) -> Result<Parsed> {
    let linked = sample.program.link(target)?;
    let offset = |span: naga::Span| span.to_range().map(|range| range.start);
    let module = naga::front::wgsl::parse_str(linked.source()).map_err(|error| {
        linked.diagnose(error.labels().filter_map(|(span, _)| offset(span)), &error)
    })?;

    let capabilities = least_capabilities(&module, sample.tuning.path, target);
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(
        |error| {
            let offsets: Vec<_> = error.spans().filter_map(|(span, _)| offset(*span)).collect();
            linked.diagnose(offsets.into_iter().rev(), error.as_inner())
        },
    )?;
    Ok(Parsed { linked, module, info })
}

pub fn has_scalar(module: &naga::Module, scalar: naga::Scalar) -> bool {
    module.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(scalar))
}

/// Subgroups only on the tuned path, and a wide or narrow type only if the program names it.
fn least_capabilities(module: &naga::Module, path: CodePath, target: Target) -> Capabilities {
    let has = |scalar| has_scalar(module, scalar);
    let mut capabilities = Capabilities::empty();
    capabilities.set(Capabilities::SUBGROUP, path == CodePath::Tuned);
    capabilities.set(Capabilities::IMMEDIATES, target.immediates);
    capabilities.set(Capabilities::SHADER_FLOAT16, has(naga::Scalar::F16));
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
    if has_scalar(module, naga::Scalar::F64) {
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

fn require_all_checked(files: &[String], checked: &BTreeSet<String>) -> Result<()> {
    let complaint = |file| format!("{file}:1: no variant links this file, so it was not checked");
    let missed: Vec<_> =
        files.iter().filter(|file| !checked.contains(*file)).map(complaint).collect();
    if !missed.is_empty() {
        bail!(missed.join("\n"));
    }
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
