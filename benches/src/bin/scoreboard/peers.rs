//! Other libraries' timers. Each is a program that takes `case@size` for every case that is wanted, and
//! passes over those that it lacks. It may get ready at once, but uses the card only after its input has
//! closed. It prints a row of JSON for each time, and may name its version on a line of its own.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{Row, shown};

pub struct Peer(PathBuf, Child);

impl Peer {
    pub fn start(program: &Path, wanted: &[String]) -> Result<Self> {
        let child =
            Command::new(program).args(wanted).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Ok(Self(
            program.to_owned(),
            child.with_context(|| format!("cannot run {}", program.display()))?,
        ))
    }

    /// Lets it run. Where a library has several rows for a case, the fastest counts.
    pub fn finish(self, rows: &mut Vec<Row>, versions: &mut Vec<String>) -> Result<()> {
        let output = self.1.wait_with_output()?;
        for line in String::from_utf8(output.stdout)?.lines() {
            if !line.starts_with('{') {
                println!("{line}");
                versions.push(line.to_owned());
                continue;
            }
            let new = shown(serde_json::from_str(line)?);
            let is_same = |row: &&mut Row| {
                (&row.library, &row.case, row.n) == (&new.library, &new.case, new.n)
            };
            match rows.iter_mut().find(is_same) {
                Some(row) if new.gpu_us < row.gpu_us => *row = new,
                Some(_) => {}
                None => rows.push(new),
            }
        }
        ensure!(output.status.success(), "{} failed", self.0.display());
        Ok(())
    }
}
