//! The `top_k` cases, on GPU timestamps, beside a copy kernel.

fn main() -> anyhow::Result<()> {
    lanework_benches::run_criterion("top_k")
}
