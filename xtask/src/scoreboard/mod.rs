//! `scoreboard`: measures lanework and its peers, and renders the figures for the docs.

mod chart;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::shell::{self, Run, command};
use crate::{bundle, install};

/// The cases that peers have too.
const HEADLINES: [&str; 9] = [
    "reduce",
    "scan",
    "scan_f32",
    "compact_flags",
    "compact_predicate",
    "histogram",
    "run_length",
    "sort_keys",
    "sort_pairs",
];

#[derive(Deserialize)]
struct Row {
    case: String,
    n: u64,
    library: String,
    gpu_us: Option<f64>,
    wall_us: Option<f64>,
}

struct Scoreboard {
    rows: Vec<Row>,
    adapter: String,
}

/// Renders `published` into docs/, or else measures and renders into target/scoreboard/.
pub fn run(published: Option<PathBuf>) -> Result<()> {
    let (file, folder) = match published {
        Some(file) => (file, shell::root().join("docs")),
        None => {
            install::adapter()?;
            let folder = shell::target_dir().join("scoreboard");
            command(bundle::run()?.join("run.sh"), "scoreboard").arg(&folder).run()?;
            (folder.join("scoreboard.json"), folder)
        }
    };
    let board =
        Scoreboard::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    fs::write(folder.join("scoreboard.md"), tables::render(&board))?;
    fs::write(folder.join("scoreboard.svg"), chart::render(&board))?;
    println!("wrote scoreboard.md and scoreboard.svg in {}", folder.display());
    Ok(())
}

impl Scoreboard {
    fn read(file: &Path) -> Result<Self> {
        let adapter = fs::read_to_string(file.with_file_name("adapter.txt"))
            .unwrap_or_else(|_| "Unknown adapter".into());
        Ok(Self {
            rows: serde_json::from_slice(&fs::read(file)?)?,
            adapter: adapter.trim().to_owned(),
        })
    }

    fn find(&self, library: &str, case: &str, n: u64) -> Option<&Row> {
        self.rows.iter().find(|row| row.library == library && row.case == case && row.n == n)
    }

    fn gpu(&self, library: &str, case: &str, n: u64) -> Option<f64> {
        self.find(library, case, n)?.gpu_us
    }

    fn wall(&self, library: &str, case: &str, n: u64) -> Option<f64> {
        self.find(library, case, n)?.wall_us
    }

    fn sizes(&self) -> Vec<u64> {
        self.rows
            .iter()
            .map(|row| row.n)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn largest(&self) -> u64 {
        self.sizes().pop().unwrap_or(0)
    }

    /// lampshade cannot sort 2^27 keys.
    fn headline_size(&self, case: &str) -> u64 {
        self.largest().min(if case.starts_with("sort") { 1 << 26 } else { u64::MAX })
    }
}

fn size_name(n: u64) -> String {
    if n.is_power_of_two() { format!("2^{}", n.ilog2()) } else { n.to_string() }
}
