//! Shapes against the pixels that the real renderers draw.
//!
//! It needs a graphics driver, but no display: `cargo test --workspace --test drawn -- --ignored`.

mod editors;
#[path = "../../crates/bevy_hit_test_editors/tests/editors/files/mod.rs"]
#[expect(dead_code, reason = "the editors' own tests use the rest")]
mod files;
mod sprites;

use bevy::app::Plugins;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy_hit_test::prelude::*;

#[derive(Resource, Default)]
struct Photo(Option<Image>);

/// The photograph is a square about the origin, with one pixel to a unit.
fn renderer<M>(mut app: App, side: u32, more: impl Plugins<M>) -> (App, Handle<Image>) {
    let windowless =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins
        .set(windowless)
        .set(ImagePlugin::default_nearest())
        .disable::<bevy::log::LogPlugin>()
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>();
    #[cfg(not(bevy_next))]
    let plugins = plugins.disable::<bevy::winit::WinitPlugin>();

    app.add_plugins((plugins, HitTestPlugin::default()))
        .add_plugins(more)
        .insert_resource(ClearColor(Color::BLACK))
        .init_resource::<Photo>();
    app.finish();
    app.cleanup();

    let target = Image::new_target_texture(side, side, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().add_asset(target);
    app.world_mut().spawn((Camera2d, Msaa::Off, RenderTarget::from(target.clone())));
    (app, target)
}

fn photograph(app: &mut App, target: &Handle<Image>) -> Vec<u8> {
    // Materials and pipelines take a few frames to reach the renderer.
    (0..6).for_each(|_| app.update());
    app.world_mut().spawn(Screenshot::image(target.clone())).observe(
        |shot: On<ScreenshotCaptured>, mut photo: ResMut<Photo>| photo.0 = Some(shot.image.clone()),
    );
    let taken = (0..200).find_map(|_| {
        app.update();
        app.world_mut().resource_mut::<Photo>().0.take()
    });
    taken.and_then(|image| image.data).expect("the renderer gave no picture")
}
