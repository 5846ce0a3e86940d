//! The floor that every scene plays on.

use bevy::prelude::*;

use crate::palette::{self, tint};

/// In world units, centred on the origin.
pub const STAGE: Rect = Rect { min: Vec2::new(-460.0, -380.0), max: Vec2::new(460.0, 380.0) };

pub const GRID_SPACING: usize = 40;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(tint(palette::BACKDROP))).add_systems(Startup, spawn_stage);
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
