use std::fmt;

use tracy_client::{Client, GpuContext, GpuContextType};

use crate::Profile;
use crate::timeline::events;

/// Shows profiles in Tracy, on a GPU track called `lanework`. It needs the feature `tracy`, and your own dependency on
/// `tracy-client` to have that crate's `enable`.
///
/// The GPU's clock is not the CPU's, so the track is placed as if the first profile had just ended.
///
/// ```
/// # use lanework_profiler::*;
/// # let profiler = Profiler::default();
/// let mut feed = TracyFeed::default();
/// feed.add(&profiler.end_frame().wait()?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct TracyFeed {
    track: Option<GpuContext>,
}

impl TracyFeed {
    /// Adds `profile` to the track. That does nothing while no client is running, or once Tracy has all the tracks that it can.
    pub fn add(&mut self, profile: &Profile) {
        let events = events(profile);
        let Some((client, &(_, last))) = Client::running().zip(events.last()) else { return };
        let new_track = || {
            client.new_gpu_context(Some("lanework"), GpuContextType::Invalid, last as i64, 1.0).ok()
        };
        self.track = self.track.take().or_else(new_track);
        let Some(track) = &self.track else { return };
        // Tracy has only so many zones open at once, and refuses any more.
        let mut open = Vec::new();
        for (label, time) in events {
            if let Some(label) = label {
                let zone = track.span_alloc(label, "", "", 0).ok();
                zone.iter().for_each(|zone| zone.upload_timestamp_start(time as i64));
                open.push(zone);
            } else if let Some(mut zone) = open.pop().flatten() {
                zone.end_zone();
                zone.upload_timestamp_end(time as i64);
            }
        }
    }
}

impl fmt::Debug for TracyFeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TracyFeed").field("has_a_track", &self.track.is_some()).finish()
    }
}
