//! The floor that every scene plays on, and the camera that fits it beside the panel.

use bevy::prelude::*;

use crate::palette::{self, tint};

/// In world units, centred on the origin.
pub const STAGE: Rect = Rect { min: Vec2::new(-460.0, -380.0), max: Vec2::new(460.0, 380.0) };

/// At this size, a world unit is one logical pixel.
pub const WINDOW_SIZE: Vec2 = Vec2::new(1280.0, 800.0);
pub const PANEL_WIDTH: f32 = 320.0;
const MARGIN: f32 = 20.0;
pub const GRID_SPACING: usize = 40;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(tint(palette::BACKDROP)))
        .add_systems(Startup, spawn_stage)
        .add_systems(PreUpdate, fit_camera);
}

/// Where the stage is in the window.
pub struct Framing {
    /// In logical pixels from the top-left corner.
    pub center: Vec2,
    /// Logical pixels to a world unit.
    pub zoom: f32,
}

impl Framing {
    pub fn of(window: &Window) -> Self {
        let room = window.size() - Vec2::X * PANEL_WIDTH;
        Self {
            center: room / 2.0 + Vec2::X * PANEL_WIDTH,
            // A minimised window may have no size at all.
            zoom: ((room - 2.0 * MARGIN) / STAGE.size()).min_element().max(0.1),
        }
    }
}

/// A transform on the floor. A higher `layer` is drawn, and picked, above a lower one.
pub fn pose(position: Vec2, degrees: f32, layer: f32) -> Transform {
    Transform::from_translation(position.extend(layer))
        .with_rotation(Quat::from_rotation_z(degrees.to_radians()))
}

fn spawn_stage(mut commands: Commands) {
    commands.spawn(Camera2d);

    let mut slab = |color, center, size, layer| {
        commands.spawn((Sprite::from_color(tint(color), size), pose(center, 0.0, layer)));
    };
    slab(palette::FLOOR, Vec2::ZERO, STAGE.size(), -12.0);
    let lines = |from: f32, to: f32| (from as i32..to as i32).step_by(GRID_SPACING).skip(1);
    for x in lines(STAGE.min.x, STAGE.max.x) {
        slab(palette::GRID, Vec2::X * x as f32, STAGE.size().with_x(2.0), -11.0);
    }
    for y in lines(STAGE.min.y, STAGE.max.y) {
        slab(palette::GRID, Vec2::Y * y as f32, STAGE.size().with_y(2.0), -11.0);
    }
}

fn fit_camera(
    window: Single<&Window, Changed<Window>>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let Framing { center, zoom } = Framing::of(&window);
    transform.translation.x = (window.width() / 2.0 - center.x) / zoom;
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = zoom.recip();
    }
}
