//! The `scan` cases, on GPU timestamps, beside a copy kernel.

fn main() -> anyhow::Result<()> {
    lanework_benches::run_criterion("scan")
}
