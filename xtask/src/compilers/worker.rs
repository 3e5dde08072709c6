//! One running compiler, behind a cache of what it has said before.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::TIME_LIMIT;
use super::hlsl::Hlsl;
use super::tools::Tools;
use crate::microsoft::Compiler;

/// A little past the limit, to tell a near miss from a hopeless case.
const PATIENCE: Duration = TIME_LIMIT.saturating_add(Duration::from_secs(5));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Compiled,
    Refused,
    Abandoned,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub cpu_time: Duration,
    pub message: String,
}

impl Outcome {
    fn parse(answer: &str) -> Option<Self> {
        let (head, message) = answer.strip_suffix('\0')?.split_once('\n')?;
        let (verdict, milliseconds) = head.split_once(' ')?;
        let verdict = match verdict {
            "compiled" => Verdict::Compiled,
            "refused" => Verdict::Refused,
            "abandoned" => Verdict::Abandoned,
            _ => return None,
        };
        let cpu_time = Duration::from_millis(milliseconds.parse().ok()?);
        Some(Self { verdict, cpu_time, message: message.to_owned() })
    }
}

pub struct Worker<'a> {
    tools: &'a Tools,
    compiler: Compiler,
    process: Option<Child>,
}

impl<'a> Worker<'a> {
    pub fn new(tools: &'a Tools, compiler: Compiler) -> Self {
        Self { tools, compiler, process: None }
    }

    pub fn compile(&mut self, hlsl: &Hlsl) -> Result<Outcome> {
        let remembered = self.tools.folder.join(self.file_name(hlsl)).with_extension("answer");
        if let Some(outcome) =
            fs::read_to_string(&remembered).ok().and_then(|text| Outcome::parse(&text))
        {
            return Ok(outcome);
        }
        let file = self.keep(hlsl)?;
        let answer =
            self.ask(&format!("{} {} {}\n", self.file_name(hlsl), hlsl.function, hlsl.profile))?;
        let outcome = Outcome::parse(&answer).with_context(|| {
            format!("{:?} ended with no answer on {}", self.compiler, file.display())
        })?;
        fs::remove_file(file)?;
        if outcome.verdict == Verdict::Abandoned {
            self.stop();
        } else if outcome.cpu_time <= TIME_LIMIT {
            // A slow one is timed afresh, in case the machine was at fault.
            fs::write(remembered, answer)?;
        }
        Ok(outcome)
    }

    /// Writes the HLSL to a file.
    pub fn keep(&self, hlsl: &Hlsl) -> Result<PathBuf> {
        let file = self.tools.folder.join(self.file_name(hlsl));
        fs::write(&file, &hlsl.source)?;
        Ok(file)
    }

    fn file_name(&self, hlsl: &Hlsl) -> String {
        let mut hash = DefaultHasher::new();
        (&hlsl.source, &hlsl.function, &hlsl.profile).hash(&mut hash);
        format!("{}-{:016x}.hlsl", self.compiler.name(), hash.finish())
    }

    fn ask(&mut self, job: &str) -> Result<String> {
        let process = match &mut self.process {
            Some(process) => process,
            none => {
                let mut caller = self.tools.caller(self.compiler, PATIENCE.as_millis())?;
                caller.stdin(Stdio::piped()).stdout(Stdio::piped());
                none.insert(caller.spawn().context("starting Wine")?)
            }
        };
        process.stdin.as_mut().expect("it is piped").write_all(job.as_bytes())?;
        let mut answer = Vec::new();
        BufReader::new(process.stdout.as_mut().expect("it is piped")).read_until(0, &mut answer)?;
        Ok(String::from_utf8_lossy(&answer).into_owned())
    }

    fn stop(&mut self) {
        // Waiting closes its input, and it ends there.
        _ = self.process.take().map(|mut process| process.wait());
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
