use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::Profile;
use crate::report::{Unit, printable, rate};

/// The times of every label over many frames. `Display` gives a table.
///
/// It keeps each sample, 24 bytes apiece, so start a new one now and then in a long run.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let profiler = Profiler::new(&gpu).unwrap_or_default();
/// let mut statistics = Statistics::new();
/// for _ in 0..10 {
///     // Record a frame.
///     statistics.add(&profiler.end_frame().wait()?);
/// }
/// println!("{statistics}");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    samples: BTreeMap<String, Vec<Sample>>,
}

/// Nanoseconds, and the bytes moved in them.
type Sample = (u64, Option<u64>);

/// The valid samples of one label. Percentiles are by nearest rank.
///
/// ```
/// # use lanework_profiler::*;
/// # let statistics = Statistics::new();
/// for (label, Summary { median, p95, .. }) in statistics.summaries() {
///     println!("{label}: {median:?}, and rarely over {p95:?}");
/// }
/// # Ok::<(), Error>(())
/// ```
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
    /// What the median one reads and writes, where that is known.
    pub bytes: Option<u64>,
}

impl Summary {
    /// The rate of the median one, where its bytes are known.
    pub fn bytes_per_second(&self) -> Option<f64> {
        self.bytes
            .filter(|_| !self.median.is_zero())
            .map(|bytes| bytes as f64 / self.median.as_secs_f64())
    }
}

impl Statistics {
    /// Holds no frame yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds every valid pass and scope of a frame, but for one within a scope of the same label.
    pub fn add(&mut self, profile: &Profile) {
        let mut around = Vec::new();
        for (depth, span) in profile.walk() {
            around.truncate(depth);
            if let Some(time) = span.time.as_ref().filter(|_| !around.contains(&span.label())) {
                let samples = self.samples.entry(span.label().to_owned()).or_default();
                samples.push((time.end - time.start, span.bytes()));
            }
            around.push(span.label());
        }
    }

    /// `None` if no valid span had this label.
    pub fn summary(&self, label: &str) -> Option<Summary> {
        let mut sorted = self.samples.get(label)?.clone();
        sorted.sort_unstable();
        let count = sorted.len();
        let percentile = |percent: usize| sorted[(count * percent).div_ceil(100).max(1) - 1];
        let [min, median, p95] =
            [0, 50, 95].map(|percent| Duration::from_nanos(percentile(percent).0));
        Some(Summary { count, min, median, p95, bytes: percentile(50).1 })
    }

    /// Every label with its summary, in alphabetical order.
    pub fn summaries(&self) -> impl Iterator<Item = (&str, Summary)> {
        self.samples.keys().filter_map(|label| Some((label.as_str(), self.summary(label)?)))
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            self.samples.keys().map(|label| printable(label).chars().count()).max().unwrap_or(0);
        write!(f, "{:width$} {:>7} {:>13} {:>13} {:>13}", "", "count", "min", "median", "p95")?;
        let unit = Unit::suiting(self.summaries().map(|(_, of)| of.p95).max().unwrap_or_default());
        for (label, summary @ Summary { count, min, median, p95, .. }) in self.summaries() {
            let [min, median, p95] = [min, median, p95].map(|time| unit.show(time));
            write!(f, "\n{:width$} {count:>7} {min:>13} {median:>13} {p95:>13}", printable(label))?;
            if let Some(bytes_per_second) = summary.bytes_per_second() {
                write!(f, " {:>13}", rate(bytes_per_second))?;
            }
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
        assert_eq!(
            statistics.summary("up"),
            Some(Summary { count: 100, min, median, p95, bytes: None })
        );
        assert_eq!(statistics.summary("scan").and_then(|scan| scan.bytes_per_second()), Some(4e7));
        assert_eq!(statistics.summary("lost"), None);
        assert_eq!(statistics.to_string().lines().count(), 6);
    }
}
