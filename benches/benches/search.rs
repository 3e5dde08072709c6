//! Merges, searches and expansions, on GPU timestamps, beside a copy kernel.

fn main() -> anyhow::Result<()> {
    lanework_benches::run_criterion("search")
}
