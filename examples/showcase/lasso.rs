//! A loop drawn on the floor, which asks what lies in it. It may cross itself.

use bevy::prelude::*;
use bevy_egui::egui::Stroke;
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Canvas,
    palette,
    scene::Prop,
    stage::{STAGE, pose},
};

/// On an invisible sprite beneath the pieces, which takes the drags that miss them.
#[derive(Component, Default)]
pub struct Lasso(pub Vec<Vec2>);

impl Lasso {
    pub fn spawn<'a>(self, commands: &'a mut Commands) -> EntityCommands<'a> {
        let mut floor = commands.spawn((self, Prop, Pickable::default()));
        floor
            .insert((Sprite::from_color(Color::NONE, STAGE.size()), pose(Vec2::ZERO, 0.0, -5.0)))
            .observe(|_: On<Pointer<Press>>, mut lasso: Single<&mut Lasso>| lasso.0.clear())
            .observe(extend);
        floor
    }

    pub fn catch(&self, hits: &HitQuery) -> impl Iterator<Item = Entity> {
        let area = HitPolygon::new(self.0.iter().copied());
        let caught = hits.overlapping(&area, Transform::IDENTITY, HitFilter::default());
        caught.into_iter().map(|hit| hit.entity)
    }
}

fn extend(
    drag: On<Pointer<Drag>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut lasso: Single<&mut Lasso>,
) {
    let (camera, transform) = *camera;
    lasso.0.extend(camera.viewport_to_world_2d(transform, drag.pointer_location.position));
}

pub fn draw(lasso: Single<&Lasso>, canvas: Res<Canvas>) {
    if let Some(&first) = lasso.0.first() {
        canvas.dashes(&[&lasso.0[..], &[first]].concat(), Stroke::new(2.0, palette::SKY));
    }
}
