use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::Profile;
use crate::report::{Unit, printable};

/// The times of every label over many frames. `Display` gives a table.
///
/// It keeps each sample, 8 bytes apiece, so start a new one now and then in a long run.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    nanoseconds: BTreeMap<String, Vec<u64>>,
}

/// The valid samples of one label. Percentiles are by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many there are.
    pub count: usize,
    /// The shortest.
    pub min: Duration,
    /// The 50th percentile.
    pub median: Duration,
    /// The 95th percentile.
    pub p95: Duration,
}

impl Statistics {
    /// Holds no frame yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds every valid pass and scope of a frame.
    pub fn add(&mut self, profile: &Profile) {
        for (_, span) in profile.walk() {
            if let Some(time) = &span.time {
                self.nanoseconds
                    .entry(span.label().to_owned())
                    .or_default()
                    .push(time.end - time.start);
            }
        }
    }

    /// `None` if no valid span had this label.
    pub fn summary(&self, label: &str) -> Option<Summary> {
        let mut sorted = self.nanoseconds.get(label)?.clone();
        sorted.sort_unstable();
        let count = sorted.len();
        let percentile = |percent: usize| {
            Duration::from_nanos(sorted[(count * percent).div_ceil(100).max(1) - 1])
        };
        Some(Summary { count, min: percentile(0), median: percentile(50), p95: percentile(95) })
    }

    /// Every label with its summary, in alphabetical order.
    pub fn summaries(&self) -> impl Iterator<Item = (&str, Summary)> {
        self.nanoseconds.keys().filter_map(|label| Some((label.as_str(), self.summary(label)?)))
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self
            .nanoseconds
            .keys()
            .map(|label| printable(label).chars().count())
            .max()
            .unwrap_or(0);
        write!(f, "{:width$} {:>7} {:>13} {:>13} {:>13}", "", "count", "min", "median", "p95")?;
        let unit = Unit::suiting(self.summaries().map(|(_, of)| of.p95).max().unwrap_or_default());
        for (label, Summary { count, min, median, p95 }) in self.summaries() {
            let [min, median, p95] = [min, median, p95].map(|time| unit.show(time));
            write!(f, "\n{:width$} {count:>7} {min:>13} {median:>13} {p95:>13}", printable(label))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let mut statistics = Statistics::default();
        (1..=100).rev().for_each(|scale| statistics.add(&crate::profile::example(scale)));
        let [min, median, p95] = [1, 50, 95].map(Duration::from_micros);
        assert_eq!(statistics.summary("up"), Some(Summary { count: 100, min, median, p95 }));
        assert_eq!(statistics.summary("lost"), None);
        assert_eq!(statistics.to_string().lines().count(), 6);
    }
}
