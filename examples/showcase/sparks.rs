//! A burst that marks a hit for long enough to be seen.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Color32, Stroke},
};

use crate::{
    canvas::{Canvas, Draw},
    scene::Prop,
};

const SECONDS: f32 = 0.45;
const RAYS: u8 = 9;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, age_sparks)
        .add_systems(EguiPrimaryContextPass, draw_sparks.in_set(Draw::Effects));
}

#[derive(Component)]
#[require(Prop)]
pub struct Spark {
    center: Vec2,
    radius: f32,
    color: Color32,
    /// From 0 to 1.
    age: f32,
}

impl Spark {
    pub fn new(center: Vec2, radius: f32, color: Color32) -> Self {
        Self { center, radius, color, age: 0.0 }
    }
}

fn age_sparks(mut commands: Commands, mut sparks: Query<(Entity, &mut Spark)>, time: Res<Time>) {
    for (entity, mut spark) in &mut sparks {
        spark.age += time.delta_secs() / SECONDS;
        if spark.age >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn draw_sparks(sparks: Query<&Spark>, canvas: Res<Canvas>) {
    for &Spark { center, radius, color, age } in &sparks {
        let left = 1.0 - age;
        let (inner, outer) =
            (radius * (1.0 - left * left * 0.8), radius * (1.0 - left.powi(5) * 0.5));
        let stroke = Stroke::new(2.5 * left, color);
        for ray in 0..RAYS {
            // The place serves as a random turn.
            let direction = Vec2::from_angle(TAU * f32::from(ray) / f32::from(RAYS) + center.y);
            canvas.line(center + direction * inner, center + direction * outer, stroke);
        }
    }
}
