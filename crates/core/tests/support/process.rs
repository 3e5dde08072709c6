//! Running a test again in a second process, to give it another environment or a fresh driver.

use std::ffi::OsStr;
use std::process::{Child, Command, Stdio};

const MARKER: &str = "LANEWORK_TEST_CHILD";

/// Whether this process was started by [`Rerun::start`].
pub fn is_rerun() -> bool {
    std::env::var_os(MARKER).is_some()
}

#[must_use]
pub struct Rerun(Child);

impl Rerun {
    /// Starts the calling test again, with `variables` added to its environment.
    pub fn start(variables: &[(&str, &OsStr)]) -> Self {
        let thread = std::thread::current();
        let test = thread.name().expect("the harness names a test's thread after it");
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", test])
            .env(MARKER, "1")
            .envs(variables.iter().copied())
            .stdout(Stdio::piped())
            .spawn();
        Self(child.unwrap())
    }

    #[track_caller]
    pub fn assert_passes(self) {
        let output = self.0.wait_with_output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
    }
}
