use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::scope::ScopeInfo;

/// One pass.
pub(crate) struct Sample {
    /// Outermost first.
    pub scopes: Vec<Arc<ScopeInfo>>,
    pub label: String,
    pub time: Option<Range<u64>>,
}

/// The timed passes of one frame, within their scopes. `Display` gives a readable tree.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let profiler = Profiler::new(&gpu).unwrap_or_default();
/// let profile = profiler.end_frame().wait()?;
/// println!("{:?} from first to last:\n{profile}", profile.elapsed());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    spans: Vec<Span>,
}

/// A pass, or a scope with the passes and scopes in it.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let profiler = Profiler::new(&gpu).unwrap_or_default();
/// for (depth, span) in profiler.end_frame().wait()?.walk() {
///     println!("{}{}: {:?}", "  ".repeat(depth), span.label(), span.duration());
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Span {
    label: String,
    scope: Option<Arc<ScopeInfo>>,
    /// In nanoseconds on the GPU's clock.
    pub(crate) time: Option<Range<u64>>,
    children: Vec<Span>,
}

impl Profile {
    pub(crate) fn from_samples(samples: Vec<Sample>) -> Self {
        let mut spans = Vec::new();
        for Sample { scopes, label, time } in samples {
            let mut siblings = &mut spans;
            for scope in scopes {
                let is_it =
                    |span: &Span| span.scope.as_ref().is_some_and(|open| Arc::ptr_eq(open, &scope));
                let index = siblings.iter().rposition(is_it).unwrap_or_else(|| {
                    let label = scope.label.clone();
                    siblings.push(Span {
                        label,
                        scope: Some(scope.clone()),
                        time: None,
                        children: Vec::new(),
                    });
                    siblings.len() - 1
                });
                let parent = &mut siblings[index];
                parent.time = hull([&parent.time, &time]);
                siblings = &mut parent.children;
            }
            siblings.push(Span { label, scope: None, time, children: Vec::new() });
        }
        Self { spans }
    }

    /// The outermost spans, in the order that they were recorded.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Every span with its depth, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = (usize, &Span)> {
        let mut stack: Vec<_> = self.spans.iter().rev().map(|span| (0, span)).collect();
        std::iter::from_fn(move || {
            let (depth, span) = stack.pop()?;
            stack.extend(span.children.iter().rev().map(|child| (depth + 1, child)));
            Some((depth, span))
        })
    }

    /// Every pass.
    pub fn passes(&self) -> impl Iterator<Item = &Span> {
        self.walk().map(|(_, span)| span).filter(|span| span.scope.is_none())
    }

    /// Whether no pass was recorded.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// From the start of the first valid pass to the end of the last, with the gaps between.
    pub fn elapsed(&self) -> Duration {
        duration(&hull(self.spans.iter().map(|span| &span.time))).unwrap_or_default()
    }

    /// The sum of the valid passes' times.
    pub fn busy(&self) -> Duration {
        self.passes().filter_map(Span::duration).sum()
    }
}

impl Span {
    /// The pass's or scope's label.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// How long it took, or `None` if the GPU gave no valid timestamps. A scope runs from the start
    /// of its first valid pass to the end of its last.
    pub fn duration(&self) -> Option<Duration> {
        duration(&self.time)
    }

    /// The bytes that a scope reads and writes, where that is known.
    pub fn bytes(&self) -> Option<u64> {
        self.scope.as_ref()?.bytes()
    }

    /// What is in a scope. A pass has no children.
    pub fn children(&self) -> &[Span] {
        &self.children
    }
}

fn duration(time: &Option<Range<u64>>) -> Option<Duration> {
    time.as_ref().map(|time| Duration::from_nanos(time.end - time.start))
}

fn hull<'a>(times: impl IntoIterator<Item = &'a Option<Range<u64>>>) -> Option<Range<u64>> {
    times.into_iter().flatten().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// A frame with two scopes, a gap and an invalid pass, that takes `scale` times 10 µs.
#[cfg(test)]
pub(crate) fn example(scale: u64) -> Profile {
    let (frame, scan) = (ScopeInfo::new("frame", None), ScopeInfo::new("scan", Some(8000)));
    let sample = |scopes: &[&Arc<ScopeInfo>], label: &str, time: Option<Range<u64>>| Sample {
        scopes: scopes.iter().copied().cloned().collect(),
        label: label.to_owned(),
        time: time.map(|time| time.start * 1000 * scale..time.end * 1000 * scale),
    };
    Profile::from_samples(vec![
        sample(&[&frame, &scan], "up", Some(10..11)),
        sample(&[&frame, &scan], "down", Some(12..14)),
        sample(&[&frame], "lost", None),
        sample(&[&frame], "draw \"\n", Some(15..20)),
    ])
}
