//! The shots' tracers, and the ray along the barrel.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use bevy_hit_test::prelude::*;

use super::{
    Layer,
    gun::{BULLET_RADIUS, Bullet, Gun, line_of_fire},
};
use crate::{canvas::Canvas, palette, stage::STAGE};

const TRACER_SECONDS: f32 = 0.07;
const TRACER_PIECES: u8 = 8;

pub fn draw_bullets(
    bullets: Query<(Entity, &Bullet, &Transform)>,
    collisions: Collisions,
    canvas: Res<Canvas>,
) {
    for (entity, bullet, transform) in &bullets {
        // A swept shot has already flown past what caught it, so it is drawn at the contact.
        let caught = collisions.earliest(entity, |_| true);
        let head = caught.map_or(transform.translation.xy(), |hit| hit.contact.point);
        let color = bullet.layer.color();
        let tail = head.move_towards(bullet.muzzle, bullet.velocity.length() * TRACER_SECONDS);
        // Ever shorter lines pile up into one that fades toward the tail.
        for piece in 0..TRACER_PIECES {
            let share = f32::from(piece) / f32::from(TRACER_PIECES);
            let stroke = Stroke::new(2.0 + 4.0 * share, color.gamma_multiply(0.3));
            canvas.line(tail.lerp(head, share), head, stroke);
        }
        canvas.circle(head, BULLET_RADIUS, palette::CREAM, Stroke::new(1.5, color));
    }
}

/// The ray stops at the first steel, and marks the glass on its way.
pub fn draw_ray(gun: Single<&Transform, With<Gun>>, hits: HitQuery, canvas: Res<Canvas>) {
    let ray = line_of_fire(&gun);
    let only = |layer| HitFilter::in_layers(layer);
    let Some(end) = hits.cast_ray(ray, STAGE.size().length(), only(Layer::Steel)) else { return };

    let stroke = Stroke::new(1.2, palette::CORAL);
    canvas.dashes(&[ray.origin, end.point], stroke);
    for glass in hits.cast_ray_all(ray, end.distance, only(Layer::Glass)) {
        canvas.dot(glass.point, 6.0, Color32::TRANSPARENT, stroke);
    }
    canvas.dot(end.point, 4.5, palette::CORAL, Stroke::NONE);
    canvas.line(end.point, end.point + end.normal * 30.0, Stroke::new(2.0, palette::CORAL));
    canvas.tag(end.point + vec2(-48.0, 26.0), format!("ray {:.0}", end.distance), palette::CORAL);
}
