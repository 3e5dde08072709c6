//! The profiler's spans, as Bevy's diagnostics.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::app::{App, Plugin};
use bevy::diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore};
use bevy::ecs::prelude::*;
use bevy::platform::cell::SyncCell;
use bevy::platform::time::Instant;
use bevy::render::renderer::{RenderGraph, RenderGraphSystems};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp};
use lanework::{PendingProfile, Profile};

use crate::Lanework;

/// Times all that [`Lanework::recorder`] records, where the device has timestamps. It goes with [`LaneworkPlugin`](crate::LaneworkPlugin).
///
/// A span's path is `lanework`, the labels of the scopes around it, and its own, with `_` for any `/` in a label. Its value is
/// the milliseconds of all the spans with that path in one frame.
///
/// ```no_run
/// # use bevy::{diagnostic::LogDiagnosticsPlugin, prelude::*};
/// # use lanework_bevy::prelude::*;
/// App::new().add_plugins((DefaultPlugins, LaneworkPlugin, LaneworkDiagnosticsPlugin, LogDiagnosticsPlugin::default())).run();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LaneworkDiagnosticsPlugin;

#[derive(Resource)]
pub(crate) struct PendingProfiles(SyncCell<Vec<PendingProfile>>);

impl Plugin for LaneworkDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<DiagnosticsStore>();
        let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
        render
            .insert_resource(PendingProfiles(SyncCell::new(Vec::new())))
            .add_systems(RenderGraph, end_frame.in_set(RenderGraphSystems::Finish))
            .add_systems(ExtractSchedule, report);
    }
}

fn end_frame(lanework: Res<Lanework>, mut pending: ResMut<PendingProfiles>) {
    pending.0.get().push(lanework.profiler().end_frame());
}

/// A frame that failed has no measurement. Bevy reports why.
fn report(mut pending: ResMut<PendingProfiles>, mut main: ResMut<MainWorld>) {
    let mut store = main.resource_mut::<DiagnosticsStore>();
    pending.0.get().retain_mut(|frame| {
        let Some(arrived) = frame.try_take().transpose() else { return true };
        arrived.iter().flat_map(totals).for_each(|(path, total)| measure(&mut store, path, total));
        false
    });
}

fn totals(profile: &Profile) -> BTreeMap<String, Duration> {
    let (mut totals, mut path) = (BTreeMap::new(), vec!["lanework".to_owned()]);
    for (depth, span) in profile.walk() {
        path.truncate(1 + depth);
        path.push(component(span.label()));
        if let Some(duration) = span.duration() {
            *totals.entry(path.join("/")).or_default() += duration;
        }
    }
    totals
}

/// Bevy's paths have no empty part.
fn component(label: &str) -> String {
    if label.is_empty() { "_".into() } else { label.replace('/', "_") }
}

fn measure(store: &mut DiagnosticsStore, path: String, total: Duration) {
    let path = DiagnosticPath::new(path);
    if store.get(&path).is_none() {
        store.add(Diagnostic::new(path.clone()).with_suffix("ms"));
    }
    if let Some(diagnostic) = store.get_mut(&path).filter(|diagnostic| diagnostic.is_enabled) {
        diagnostic.add_measurement(DiagnosticMeasurement {
            time: Instant::now(),
            value: total.as_secs_f64() * 1e3,
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_label_is_one_part_of_a_path() {
        assert_eq!(["cull", "", "/a//b/"].map(super::component), ["cull", "_", "_a__b_"]);
    }
}
