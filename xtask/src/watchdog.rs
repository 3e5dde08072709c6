//! Running a program that uses a device, and so might hang.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use crate::shell::{self, Run, command};
use crate::test_log;

/// A program in which no test ends for this many seconds has hung.
const PATIENCE: u64 = 300;
const PATIENCE_VARIABLE: &str = "LANEWORK_TEST_PATIENCE";

#[must_use]
pub struct Watched {
    /// All that it printed.
    pub log: String,
    /// An error if it failed, or says where it hung.
    pub outcome: Result<()>,
}

impl Watched {
    /// The log, which is part of the error if there is one.
    pub fn into_log(self) -> Result<String> {
        self.outcome.map_err(|error| anyhow!("{error}\n{}", self.log))?;
        Ok(self.log)
    }
}

/// Runs `program` to its end or until it hangs, giving each line to `on_line` as it comes.
pub fn watch(program: &mut Command, on_line: impl FnMut(&str)) -> Result<Watched> {
    let seconds = std::env::var(PATIENCE_VARIABLE).map_or(Ok(PATIENCE), |text| text.parse());
    let seconds = seconds.with_context(|| format!("{PATIENCE_VARIABLE} is in seconds"))?;
    watch_for(Duration::from_secs(seconds), program, on_line)
}

/// Runs `program`, and shows what it printed only if it fails or hangs.
pub fn run(program: &mut Command) -> Result<String> {
    watch(program, |_| {})?.into_log()
}

/// For [`watch`]: shows every line but the counts, of which the caller prints the sum.
pub fn echo(line: &str) {
    if !line.is_empty() && !line.starts_with(test_log::RESULT) {
        println!("{line}");
    }
}

fn watch_for(
    patience: Duration,
    program: &mut Command,
    mut on_line: impl FnMut(&str),
) -> Result<Watched> {
    // Unlike a pipe, a file can be read without waiting on whoever else has it open.
    let file = tempfile::NamedTempFile::new()?;
    let (name, writer, mut reader) = (shell::shown(program), file.as_file(), file.reopen()?);
    program.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer.try_clone()?);
    let mut child = program.spawn().with_context(|| format!("cannot start {name}"))?;

    let (mut log, mut seen, mut last_progress) = (Vec::new(), 0, Instant::now());
    let status = loop {
        let status = child.try_wait()?;
        reader.read_to_end(&mut log)?;
        while let Some(length) = log[seen..].iter().position(|&byte| byte == b'\n') {
            let line = String::from_utf8_lossy(&log[seen..seen + length]);
            if test_log::ended_test(&line).is_some() {
                last_progress = Instant::now();
            }
            on_line(line.trim_end());
            seen += length + 1;
        }
        if status.is_some() || last_progress.elapsed() > patience {
            break status;
        }
        std::thread::sleep(Duration::from_millis(50));
    };
    let log = String::from_utf8_lossy(&log).into_owned();
    let outcome = match status {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(anyhow!("failed with {status}: `{name}`")),
        None => {
            kill_with_descendants(&mut child)?;
            Err(anyhow!("hung for {patience:?} {}: `{name}`", test_log::whereabouts(&log)))
        }
    };
    Ok(Watched { log, outcome })
}

/// A process group would be simpler, but Ctrl-C would then not reach the tests.
fn kill_with_descendants(child: &mut Child) -> Result<()> {
    let id = child.id().to_string();
    let killed = match cfg!(windows) {
        true => command("taskkill", "/T /F /PID").arg(&id).read(),
        false => with_descendants(&id).and_then(|ids| {
            command("sh", "-c").arg(format!("kill -KILL {}", ids.join(" "))).read()
        }),
    };
    if let Err(error) = killed {
        eprintln!("Some of the hung program's own processes may be left: {error:#}");
        child.kill()?;
    }
    Ok(child.wait().map(drop)?)
}

fn with_descendants(id: &str) -> Result<Vec<String>> {
    let table = command("ps", "-A -o pid= -o ppid=").read()?;
    let processes: Vec<_> = table.lines().filter_map(|line| line.trim().split_once(' ')).collect();
    let (mut family, mut next) = (vec![id.to_owned()], 0);
    while let Some(parent) = family.get(next).cloned() {
        let children = processes.iter().filter(|(_, of)| of.trim() == parent);
        family.extend(children.map(|(id, _)| (*id).to_owned()));
        next += 1;
    }
    Ok(family)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn watch_script(script: &str) -> Watched {
        watch_for(Duration::from_secs(3), command("sh", "-c").arg(script), |_| {}).unwrap()
    }

    fn is_running(id: &str) -> bool {
        let state = command("ps", "-o stat= -p").arg(id).read();
        state.is_ok_and(|state| !state.trim().starts_with('Z'))
    }

    #[test]
    fn a_hung_test_is_named_and_only_its_own_processes_end() {
        let mut bystander = command("sleep", "60").spawn().unwrap();
        let watched = watch_script("sleep 60 & echo $!; printf 'test stuck ... '; wait");
        let is_spared = bystander.try_wait().unwrap().is_none();
        bystander.kill().unwrap();
        bystander.wait().unwrap();

        assert!(watched.outcome.unwrap_err().to_string().starts_with("hung for 3s in stuck:"));
        let grandchild = watched.log.lines().next().unwrap();
        let has_ended = |_| {
            std::thread::sleep(Duration::from_millis(100));
            !is_running(grandchild)
        };
        assert!((0..100).any(has_ended) && is_spared);
    }

    #[test]
    fn a_hang_at_exit_fails_however_much_is_printed() {
        let watched = watch_script("echo 'test result: ok.'; while sleep 0.1; do echo noise; done");
        assert!(watched.outcome.unwrap_err().to_string().starts_with("hung for 3s at exit"));
    }

    #[test]
    fn a_program_may_take_long_while_its_tests_keep_ending() {
        let script = "for i in $(seq 16); do sleep 0.25; echo \"test t$i ... ok\"; done";
        assert_eq!(watch_script(script).into_log().unwrap().lines().count(), 16);
    }

    #[test]
    fn a_failure_comes_with_its_log() {
        let error = watch_script("printf 'a%s' b >&2; exit 3").into_log().unwrap_err().to_string();
        assert!(
            error.starts_with("failed with exit status: 3") && error.ends_with("\nab"),
            "{error}"
        );
    }
}
