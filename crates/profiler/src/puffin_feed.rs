use std::collections::HashMap;

use puffin::{GlobalProfiler, ScopeDetails, ScopeId, Stream, StreamInfo, ThreadInfo};

use crate::Profile;
use crate::timeline::events;

/// Shows profiles in puffin, as a thread called `GPU`. It needs the feature `puffin`.
///
/// The GPU's clock is not the CPU's, so each profile is drawn as if it had just ended.
///
/// ```
/// # use lanework_profiler::*;
/// # let profiler = Profiler::default();
/// let mut feed = PuffinFeed::default();
/// feed.add(&mut puffin::GlobalProfiler::lock(), &profiler.end_frame().wait()?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct PuffinFeed {
    scopes: HashMap<String, ScopeId>,
}

impl PuffinFeed {
    /// Adds `profile` to the present frame of `puffin`, which is the same one each time.
    pub fn add(&mut self, puffin: &mut GlobalProfiler, profile: &Profile) {
        let events = events(profile);
        let Some(&(_, last)) = events.last() else { return };
        let (now, mut stream, mut open) = (puffin::now_ns(), Stream::default(), Vec::new());
        for (label, time) in events {
            let time = now - (last - time) as i64;
            match label {
                Some(label) => {
                    open.push(stream.begin_scope(|| time, self.scope(puffin, label), "").0)
                }
                None => open.pop().into_iter().for_each(|start| stream.end_scope(start, time)),
            }
        }
        let stream = StreamInfo::parse(stream).expect("every scope has been closed");
        puffin.report_user_scopes(
            ThreadInfo { start_time_ns: None, name: "GPU".into() },
            &stream.as_stream_into_ref(),
        );
    }

    fn scope(&mut self, puffin: &mut GlobalProfiler, label: &str) -> ScopeId {
        let register =
            || puffin.register_user_scopes(&[ScopeDetails::from_scope_name(label.to_owned())])[0];
        *self.scopes.entry(label.to_owned()).or_insert_with(register)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_frame_has_the_spans_under_their_names() {
        let (mut puffin, (sender, frames)) = (GlobalProfiler::default(), mpsc::channel());
        puffin.add_sink(Box::new(move |frame| sender.send(frame).unwrap()));
        PuffinFeed::default().add(&mut puffin, &crate::profile::example(1));
        puffin.new_frame();
        let frame = frames.try_recv().unwrap();
        let names = Vec::from_iter(frame.scope_delta.iter().map(|scope| scope.name().to_string()));
        assert_eq!(names, ["frame", "scan", "up", "down", "draw \"\n"]);
        assert_eq!((frame.meta().num_scopes, frame.duration_ns()), (5, 10_000));
    }
}
