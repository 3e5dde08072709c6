//! Running a test page in headless Chromium, on its software adapter.

use std::ffi::OsString;
use std::fs::File;
use std::process::Child;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::server::Server;
use crate::install;
use crate::shell::command;

const FLAGS: &str = "--headless --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader \
    --enable-unsafe-swiftshader --disable-gpu-watchdog --disable-dev-shm-usage --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-quic";

/// A page that says nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(180);

/// What `web/page/test.js` posts.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    Note(String),
    Check { name: String, error: Option<String> },
    Done,
}

pub struct Chromium {
    program: OsString,
}

impl Chromium {
    /// The program that `CHROMIUM` names, or else `chromium`, which is installed if it is missing.
    pub fn find() -> Result<Self> {
        if let Some(program) = std::env::var_os("CHROMIUM") {
            return Ok(Self { program });
        }
        let purpose = "Chromium (or set CHROMIUM to a browser of yours)";
        install::program("chromium", &["chromium"], purpose)?;
        Ok(Self { program: "chromium".into() })
    }

    /// Runs one suite of `test.js`, prints a line for each check, and fails unless all pass.
    pub fn test(&self, server: &Server, suite: &str) -> Result<()> {
        let profile = tempfile::tempdir()?;
        let log = profile.path().join("log");
        let mut browser = command(&self.program, FLAGS);
        browser.arg(format!("--user-data-dir={}", profile.path().display()));
        // It is killed in the end, and cannot tidy up.
        browser.env("TMPDIR", profile.path());
        // Chromium will not start as root with its sandbox on.
        if install::is_root() {
            browser.arg("--no-sandbox");
        }
        browser.arg(format!("{}/test.html?{suite}", server.url)).stderr(File::create(&log)?);
        let mut browser =
            browser.spawn().with_context(|| format!("starting {:?}", self.program))?;

        let tally = follow(server, &mut browser);
        browser.kill()?;
        browser.wait()?;
        let (passed, failed) = tally.inspect_err(|_| {
            eprintln!("{}", std::fs::read_to_string(&log).unwrap_or_default());
        })?;
        ensure!(failed == 0, "{failed} of {} checks failed in the browser", passed + failed);
        ensure!(passed > 0, "the page checked nothing");
        Ok(())
    }
}

/// Prints the page's messages until it is done. Returns how many checks passed and failed.
fn follow(server: &Server, browser: &mut Child) -> Result<(u32, u32)> {
    let (mut passed, mut failed) = (0, 0);
    loop {
        match next_message(server, browser)? {
            Message::Note(note) => println!("      {note}"),
            Message::Check { name, error: None } => {
                println!("ok    {name}");
                passed += 1;
            }
            Message::Check { name, error: Some(error) } => {
                println!("FAIL  {name}\n      {}", error.trim().replace('\n', "\n      "));
                failed += 1;
            }
            Message::Done => return Ok((passed, failed)),
        }
    }
}

fn next_message(server: &Server, browser: &mut Child) -> Result<Message> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Ok(post) = server.posts.recv_timeout(Duration::from_secs(1)) {
            return serde_json::from_str(&post).with_context(|| format!("the page said {post}"));
        }
        if let Some(status) = browser.try_wait()? {
            bail!("the browser ended before the page did ({status})");
        }
    }
    bail!("the page has been silent for {PATIENCE:?}")
}
