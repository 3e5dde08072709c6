//! Reading what Rust's test harness prints.

use std::fmt;

/// How each test program's count begins.
pub const RESULT: &str = "test result: ";

/// The counts of one or more test programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub ignored: u32,
}

impl Tally {
    pub fn of(log: &str) -> Self {
        let count = |word: &str| -> u32 {
            let in_line =
                |line: &str| line.split_once(word)?.0.rsplit(' ').next()?.parse::<u32>().ok();
            log.lines().filter(|line| line.starts_with(RESULT)).filter_map(in_line).sum()
        };
        Self { passed: count(" passed;"), failed: count(" failed;"), ignored: count(" ignored;") }
    }

    /// A closing line like the harness's own. A run that crashed or hung is not ok, whatever the counts.
    pub fn closing_line(self, is_ok: bool) -> String {
        format!("{RESULT}{}. {self}", if is_ok { "ok" } else { "FAILED" })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed; {} failed; {} ignored", self.passed, self.failed, self.ignored)
    }
}

/// The test that this line says has ended.
pub fn ended_test(line: &str) -> Option<&str> {
    let (name, verdict) = line.strip_prefix("test ")?.split_once(" ... ")?;
    ["ok", "FAILED", "ignored"].iter().any(|word| verdict.starts_with(word)).then_some(name)
}

/// Where a program was when it had printed `log`.
pub fn whereabouts(log: &str) -> String {
    // Under cargo, the log may hold several programs'.
    let latest = log.rsplit("\nrunning ").next().unwrap_or(log);
    if latest.lines().any(|line| line.starts_with(RESULT)) {
        return "at exit, after its last test".to_owned();
    }
    // Alone, a test is named as it starts. Among others, it is named once it has run for a minute.
    let started = latest.lines().filter_map(|line| {
        let line = line.strip_prefix("test ")?;
        Some(line.split_once(" ... ").or_else(|| line.split_once(" has been running"))?.0)
    });
    let ended: Vec<_> = latest.lines().filter_map(ended_test).collect();
    let running: Vec<_> = started.filter(|name| !ended.contains(name)).collect();
    match (running.is_empty(), log.lines().rfind(|line| !line.trim().is_empty())) {
        (false, _) => format!("in {}", running.join(" and ")),
        (true, Some(line)) => format!("after printing `{}`", line.trim()),
        (true, None) => "before printing anything".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASSED: &str = "\nrunning 3 tests\ntest a ... ok\n\n\
        test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 7 filtered out\n";

    #[test]
    fn the_counts_of_several_programs_add_up() {
        let failed = "test result: FAILED. 10 passed; 3 failed; 0 ignored; 0 measured\n";
        let line = Tally::of(&[PASSED, failed].concat()).closing_line(false);
        assert_eq!(line, "test result: FAILED. 12 passed; 3 failed; 1 ignored");
    }

    #[test]
    fn the_tests_that_have_not_ended_are_named() {
        let slow = |name| format!("test {name} has been running for over 60 seconds\n");
        let log = format!("{PASSED}\nrunning 3 tests\n{}{}test b ... ok\n", slow("a"), slow("b"));
        assert_eq!(whereabouts(&log), "in a");
        assert_eq!(whereabouts("\nrunning 2 tests\ntest a ... ok\ntest b ... "), "in b");
        assert_eq!(whereabouts(PASSED), "at exit, after its last test");
        assert_eq!(whereabouts("uploading\n\n"), "after printing `uploading`");
    }
}
