//! `cull`: culls 100,000 instances and sorts the rest by depth for an indirect draw, with no window. The count and the picture
//! come back as events, and are checked against the CPU.

mod render;
mod scene;

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore, FrameCount};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureUsages, WgpuFeatures};
use bevy::render::renderer::RenderDevice;
use bevy::render::storage::ShaderBuffer;
use bevy::window::ExitCondition;
use lanework_bevy::prelude::*;

use render::Frame;
use scene::{Square, VIEW, Viewport};

const CHECKED_FRAMES: u32 = 5;
const MOST_FRAMES: u32 = 1000;

#[derive(Resource)]
struct Scene {
    squares: Vec<Square>,
    counts_checked: u32,
    pictures_checked: u32,
}

fn main() -> AppExit {
    let no_window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(no_window),
            ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)),
        ))
        .add_plugins((LaneworkPlugin, LaneworkDiagnosticsPlugin, render::plugin))
        .add_systems(Startup, load)
        .add_systems(Update, (pan, finish))
        .add_observer(check_count)
        .add_observer(check_picture)
        .run()
}

fn load(
    mut commands: Commands,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut images: ResMut<Assets<Image>>,
) {
    let (squares, mut target) = (
        scene::squares(),
        Image::new_target_texture(VIEW as u32, VIEW as u32, render::FORMAT, None),
    );
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    commands.insert_resource(Frame {
        squares: buffers.add(squares.clone()),
        target: images.add(target),
        viewport: Viewport::of_frame(0),
        listener: Entity::PLACEHOLDER,
    });
    commands.insert_resource(Scene { squares, counts_checked: 0, pictures_checked: 0 });
}

/// Results come some frames later, so each frame's go to an entity that remembers its viewport.
fn pan(mut commands: Commands, mut frame: ResMut<Frame>, count: Res<FrameCount>) {
    frame.viewport = Viewport::of_frame(count.0 as i32);
    frame.listener = commands.spawn(frame.viewport).id();
}

fn check_count(
    read: On<ReadComplete<u32>>,
    viewports: Query<&Viewport>,
    mut scene: ResMut<Scene>,
) -> Result {
    let (found, (_, visible)) =
        (read.data.clone()?, viewports.get(read.entity)?.on_cpu(&scene.squares));
    if found != [visible] {
        return Err(format!("the GPU kept {found:?} instances, and the CPU {visible}").into());
    }
    println!("{visible} of {} instances are in view", scene.squares.len());
    scene.counts_checked += 1;
    Ok(())
}

fn check_picture(
    read: On<ReadComplete<[u8; 4]>>,
    viewports: Query<&Viewport>,
    mut scene: ResMut<Scene>,
) -> Result {
    let (found, (expected, _)) =
        (read.data.clone()?, viewports.get(read.entity)?.on_cpu(&scene.squares));
    if !found.into_iter().map(u32::from_le_bytes).eq(expected) {
        return Err("the GPU's picture differs from the CPU's".into());
    }
    scene.pictures_checked += 1;
    Ok(())
}

fn finish(
    scene: Res<Scene>,
    count: Res<FrameCount>,
    store: Res<DiagnosticsStore>,
    device: Res<RenderDevice>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let times = ["lanework/visibility/compact", "lanework/visibility/sort_by"]
        .map(|path| (path, store.get(&DiagnosticPath::new(path)).and_then(|it| it.value())));
    let awaits_times = device.features().contains(WgpuFeatures::TIMESTAMP_QUERY)
        && times.iter().any(|(_, time)| time.is_none());
    if awaits_times || scene.counts_checked.min(scene.pictures_checked) < CHECKED_FRAMES {
        return if count.0 < MOST_FRAMES { Ok(()) } else { Err("the results did not come".into()) };
    }
    for (path, time) in times {
        time.inspect(|time| println!("{path}: {time:.3} ms"));
    }
    println!("{} pictures agree with the CPU's", scene.pictures_checked);
    exit.write(AppExit::Success);
    Ok(())
}
