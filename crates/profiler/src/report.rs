//! A profile as text.

use std::fmt;
use std::time::Duration;

use crate::Profile;

/// The one unit of a report, so that its columns line up.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Microseconds,
    Milliseconds,
}

impl Unit {
    pub fn suiting(longest: Duration) -> Self {
        if longest < Duration::from_millis(10) { Self::Microseconds } else { Self::Milliseconds }
    }

    pub fn show(self, duration: Duration) -> String {
        match self {
            Self::Microseconds => format!("{:.1} µs", duration.as_secs_f64() * 1e6),
            Self::Milliseconds => format!("{:.3} ms", duration.as_secs_f64() * 1e3),
        }
    }
}

pub(crate) fn rate(bytes_per_second: f64) -> String {
    match bytes_per_second < 1e9 {
        true => format!("{:.1} MB/s", bytes_per_second / 1e6),
        false => format!("{:.1} GB/s", bytes_per_second / 1e9),
    }
}

/// A label on one line, and with nothing in it for a terminal to act on.
pub(crate) fn printable(label: &str) -> String {
    label
        .chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("no passes: a recorder needs an enabled profiler as its observer, and must be dropped before `end_frame`");
        }
        let name = |depth, label| format!("{}{}", "  ".repeat(depth), printable(label));
        let width =
            self.walk().map(|(depth, span)| name(depth, span.label()).chars().count()).max();
        let (width, elapsed) = (width.unwrap_or(0), self.elapsed());
        let unit = Unit::suiting(elapsed);
        for (depth, span) in self.walk() {
            let time = span.duration().map_or("invalid".to_owned(), |time| unit.show(time));
            write!(f, "{:width$} {time:>13}", name(depth, span.label()))?;
            if let Some(duration) = span.duration().filter(|duration| !duration.is_zero()) {
                write!(f, " {:>5.1}%", 100.0 * duration.div_duration_f64(elapsed))?;
                if let Some(bytes) = span.bytes() {
                    write!(f, " {:>13}", rate(bytes as f64 / duration.as_secs_f64()))?;
                }
            }
            writeln!(f)?;
        }
        write!(f, "elapsed {}, busy {}", unit.show(elapsed), unit.show(self.busy()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tree_shows_time_share_and_rate() {
        let expected = r#"frame            10.0 µs 100.0%
  scan            4.0 µs  40.0%      2.0 GB/s
    up            1.0 µs  10.0%
    down          2.0 µs  20.0%
  lost           invalid
  draw "\n        5.0 µs  50.0%
elapsed 10.0 µs, busy 8.0 µs"#;
        assert_eq!(crate::profile::example(1).to_string(), expected);
    }

    #[test]
    fn a_slow_frame_is_in_milliseconds_and_megabytes() {
        let report = crate::profile::example(1000).to_string();
        assert_eq!(report.lines().nth(1), Some("  scan          4.000 ms  40.0%      2.0 MB/s"));
    }
}
