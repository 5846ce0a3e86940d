//! The upright boxes with their false alarms, and the numbered corners.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::Stroke;
use bevy_hit_test::{Corner, geometry::Quad, prelude::*};

use super::room::Exhibit;
use crate::{canvas::Canvas, palette, sparks::Spark};

/// A bounce is over in one frame, so a corner stays lit for this many seconds more.
pub const AFTERGLOW: f32 = 0.5;

/// A false alarm thinner than this is marked but not tagged, or a crowd would be all tags.
const SLIVER: f32 = 20.0;

/// How brightly each corner is lit, from 0 to 1.
#[derive(Component, Default)]
pub struct CornerGlow([f32; 4]);

impl CornerGlow {
    fn corners(&self) -> impl Iterator<Item = (Corner, f32)> {
        Corner::ALL.into_iter().zip(self.0)
    }
}

#[derive(SystemParam)]
pub struct Exhibits<'w, 's> {
    shapes: Query<'w, 's, (Entity, &'static OrientedRect, &'static GlobalTransform), With<Exhibit>>,
    collisions: Collisions<'w>,
}

impl Exhibits<'_, '_> {
    /// The pairs whose upright boxes overlap, and where they do.
    pub fn alarms(&self) -> impl Iterator<Item = (Entity, Entity, Rect)> {
        self.shapes.iter_combinations().filter_map(|pair| {
            let [a, b] = pair.map(|(_, rect, at)| upright_box(&rect.world_quad(at)));
            let shared = a.intersect(b);
            (!shared.is_empty()).then_some((pair[0].0, pair[1].0, shared))
        })
    }

    pub fn false_alarms(&self) -> impl Iterator<Item = Rect> {
        self.alarms().filter(|&(a, b, _)| !self.collisions.contains(a, b)).map(|(.., place)| place)
    }
}

pub fn upright_box(quad: &Quad) -> Rect {
    let bounds = quad.bounds();
    Rect { min: bounds.min, max: bounds.max }
}

pub fn draw_boxes(exhibits: Exhibits, canvas: Res<Canvas>) {
    for (_, rect, transform) in &exhibits.shapes {
        let stroke = Stroke::new(1.0, palette::MUTED.gamma_multiply(0.55));
        canvas.outline(upright_box(&rect.world_quad(transform)), stroke);
    }
    for place in exhibits.false_alarms() {
        canvas.fill(place, palette::AMBER.gamma_multiply(0.3));
        canvas.outline(place, Stroke::new(1.5, palette::AMBER));
    }
}

pub fn tag_false_alarms(exhibits: Exhibits, canvas: Res<Canvas>) {
    for place in exhibits.false_alarms().filter(|place| place.size().min_element() > SLIVER) {
        canvas.tag(
            vec2(place.center().x, place.max.y + 14.0 * canvas.mark_size()),
            "false alarm",
            palette::AMBER,
        );
    }
}

pub fn light_corners(
    mut exhibits: Query<(Entity, &mut CornerGlow)>,
    collisions: Collisions,
    time: Res<Time>,
) {
    for (entity, mut glow) in &mut exhibits {
        glow.0 = glow.0.map(|glow| (glow - time.delta_secs() / AFTERGLOW).max(0.0));
        for corner in collisions.with(entity).flat_map(|hit| hit.contact.part.corners().iter()) {
            glow.0[corner as usize] = 1.0;
        }
    }
}

pub fn strike_sparks(mut starts: MessageReader<CollisionStart>, mut commands: Commands) {
    for Contact { point, depth, .. } in starts.read().map(|start| start.contact) {
        // A faster blow sinks in deeper, and a nudge is not worth a spark.
        if depth > 1.0 {
            commands.spawn(Spark::new(point, (24.0 + 2.0 * depth).min(52.0), palette::CREAM));
        }
    }
}

pub fn draw_corners(
    exhibits: Query<(&OrientedRect, &GlobalTransform, &CornerGlow)>,
    canvas: Res<Canvas>,
) {
    for (rect, transform, glow) in &exhibits {
        for (corner, glow) in glow.corners() {
            draw_corner(&canvas, &rect.world_quad(transform), corner, glow);
        }
    }
}

pub fn draw_corner(canvas: &Canvas, quad: &Quad, corner: Corner, glow: f32) {
    let at = quad.corner(corner);
    let fill = palette::BACKDROP.lerp_to_gamma(palette::RED, glow.sqrt());
    let edge = palette::MUTED.lerp_to_gamma(palette::CREAM, glow);
    canvas.dot(at, 8.0 + 4.0 * glow, fill, Stroke::new(1.0 + glow, edge));
    canvas.text(at, corner.number(), 11.5, palette::CREAM);
}
