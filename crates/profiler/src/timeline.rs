//! A profile as viewers want it: spans that open and close in turn, on one clock.

use crate::{Profile, Span};

/// A span opens, with its label, or the innermost closes. The time is in nanoseconds on the GPU's clock.
pub(crate) type Event<'a> = (Option<&'a str>, u64);

/// Invalid spans are left out. Times never fall, so passes that overlapped are cut to follow each other.
pub(crate) fn events(profile: &Profile) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    add(profile.spans(), &mut events);
    events
}

fn add<'a>(spans: &'a [Span], events: &mut Vec<Event<'a>>) {
    let mut timed =
        Vec::from_iter(spans.iter().filter_map(|span| Some((span, span.time.clone()?))));
    timed.sort_by_key(|(_, time)| time.start);
    let no_earlier =
        |events: &[Event<'_>], time: u64| events.last().map_or(time, |&(_, last)| last.max(time));
    for (span, time) in timed {
        events.push((Some(span.label()), no_earlier(events, time.start)));
        add(span.children(), events);
        events.push((None, no_earlier(events, time.end)));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn spans_nest_and_invalid_ones_are_left_out() {
        let profile = crate::profile::example(1);
        let shown = super::events(&profile)
            .into_iter()
            .map(|(label, time)| format!("{}{}", label.unwrap_or(")"), time / 1000));
        assert_eq!(
            Vec::from_iter(shown).join(" "),
            "frame10 scan10 up10 )11 down12 )14 )14 draw \"\n15 )20 )20"
        );
    }
}
