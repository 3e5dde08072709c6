//! `scoreboard`: measures lanework and its peers, and renders the figures for the docs.

mod chart;
mod sweep;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::shell::{self, Run, command};
use crate::{bundle, install};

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
    /// Those of the peers.
    versions: Vec<String>,
    /// The case that each is measured against, where that is one of ours.
    baselines: BTreeMap<String, String>,
    points: Vec<sweep::Point>,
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
    if !board.points.is_empty() {
        fs::write(folder.join("sweep.svg"), sweep::render(&board.points)?)?;
    }
    println!("wrote scoreboard.md and its charts in {}", folder.display());
    Ok(())
}

impl Scoreboard {
    fn read(file: &Path) -> Result<Self> {
        let about = fs::read_to_string(file.with_file_name("adapter.txt")).unwrap_or_default();
        let mut about = about.lines().map(str::to_owned);
        Ok(Self {
            rows: serde_json::from_slice(&fs::read(file)?)?,
            adapter: about.next().unwrap_or_else(|| "Unknown adapter".into()),
            versions: about.collect(),
            baselines: read_if_there(&file.with_file_name("baselines.json"))?,
            points: read_if_there(&file.with_file_name("sweep.json"))?,
        })
    }

    /// Ours, each once.
    fn cases(&self) -> impl Iterator<Item = &str> {
        let ours = self.rows.iter().filter(|row| matches!(&*row.library, "lanework" | "copy"));
        ours.filter(|row| row.n == self.headline_size(&row.case)).map(|row| &*row.case)
    }

    /// The cases that were timed at several sizes.
    fn headlines(&self) -> Vec<&str> {
        let has_others = |case: &&str| {
            self.sizes().iter().filter(|&&n| self.find("lanework", case, n).is_some()).count() > 1
        };
        self.cases().filter(has_others).collect()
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

    /// The largest that it was timed at, but that sorts are compared on 2^26 keys.
    fn headline_size(&self, case: &str) -> u64 {
        let sizes = || self.rows.iter().filter(|row| row.case == case).map(|row| row.n);
        let usual = sizes().find(|&n| case.starts_with("sort") && n == 1 << 26);
        usual.or(sizes().max()).unwrap_or(0)
    }
}

fn read_if_there<T: DeserializeOwned + Default>(file: &Path) -> Result<T> {
    if !file.exists() {
        return Ok(T::default());
    }
    serde_json::from_slice(&fs::read(file)?).with_context(|| file.display().to_string())
}

fn size_name(n: u64) -> String {
    if n.is_power_of_two() { format!("2^{}", n.ilog2()) } else { n.to_string() }
}
