//! A profile as text.

use std::fmt;
use std::time::Duration;

use crate::Profile;

pub(crate) fn microseconds(duration: Duration) -> String {
    format!("{:.1} µs", duration.as_secs_f64() * 1e6)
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
        let name = |depth, label| format!("{}{}", "  ".repeat(depth), printable(label));
        let width =
            self.walk().map(|(depth, span)| name(depth, span.label()).chars().count()).max();
        let (width, elapsed) = (width.unwrap_or(0), self.elapsed());
        for (depth, span) in self.walk() {
            let time = span.duration().map_or("invalid".to_owned(), microseconds);
            write!(f, "{:width$} {time:>13}", name(depth, span.label()))?;
            if let Some(duration) = span.duration().filter(|duration| !duration.is_zero()) {
                write!(f, " {:>5.1}%", 100.0 * duration.div_duration_f64(elapsed))?;
                if let Some(bytes) = span.bytes() {
                    write!(f, " {:>8.1} GB/s", bytes as f64 / duration.as_nanos() as f64)?;
                }
            }
            writeln!(f)?;
        }
        write!(f, "elapsed {}, busy {}", microseconds(elapsed), microseconds(self.busy()))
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
}
