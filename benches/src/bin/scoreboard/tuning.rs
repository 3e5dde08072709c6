//! `--tuning`: trying other values of knobs.

use anyhow::{Context, Result};
use lanework_primitives::{CodePath, KernelCache};

pub fn retuned(kernels: &KernelCache, changes: &str) -> Result<KernelCache> {
    let mut tuning = kernels.tuning().clone();
    for change in changes.split(',') {
        if change == "portable" {
            tuning = kernels.with_code_path(CodePath::Portable)?.tuning().clone();
            continue;
        }
        let (field, value) =
            change.split_once('=').context("a change is `field=number`, or `portable`")?;
        let value: u32 = value.parse()?;
        let mut knobs = lanework_recipes::knobs()
            .into_iter()
            .chain(lanework_fft_recipes::knobs::ALL)
            .chain(matmul::KNOBS.map(|it| it.1));
        match field {
            "workgroup_bytes" => tuning.workgroup_bytes = value,
            "slow_compiler" => tuning.has_slow_compiler = value != 0,
            _ => {
                let knob = knobs.find(|knob| knob.name() == field);
                tuning.set(&knob.with_context(|| format!("`{field}` is no knob"))?, value);
            }
        }
    }
    Ok(kernels.with_tuning(tuning)?)
}
