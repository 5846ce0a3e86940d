//! The outlines, the dots, their reach, and the nearest two.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{Color32, Stroke};
use bevy_hit_test::prelude::*;

use super::pieces::{Outline, Piece, SCALE};
use crate::{canvas::Canvas, palette, selection::Selected};

#[derive(SystemParam)]
pub struct Dots<'w, 's> {
    pieces: Query<'w, 's, (Entity, &'static HitPoints, &'static GlobalTransform), With<Piece>>,
    selected: Query<'w, 's, (), With<Selected>>,
    collisions: Collisions<'w>,
}

/// In the world.
#[derive(Clone, Copy)]
struct Dot {
    piece: Entity,
    position: Vec2,
    radius: f32,
}

/// A dot of the selected piece, and one of another.
pub struct Nearest {
    dots: [Dot; 2],
    /// What the plugin says of their pieces.
    hit: bool,
}

impl Dots<'_, '_> {
    fn iter(&self) -> impl Iterator<Item = Dot> {
        self.pieces.iter().flat_map(|(piece, shape, transform)| {
            shape.points.iter().map(move |point| Dot {
                piece,
                position: transform.transform_point(point.position.extend(0.0)).xy(),
                radius: point.radius * transform.scale().x,
            })
        })
    }

    /// The pair that is nearest to a hit, or deepest in one.
    pub fn nearest(&self) -> Option<Nearest> {
        let (own, others): (Vec<_>, Vec<_>) =
            self.iter().partition(|dot| self.selected.contains(dot.piece));
        let gap = |[a, b]: &[Dot; 2]| a.position.distance(b.position) - a.radius - b.radius;
        let pairs = own.iter().flat_map(|&a| others.iter().map(move |&b| [a, b]));
        let dots = pairs.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        Some(Nearest { dots, hit: self.collisions.contains(dots[0].piece, dots[1].piece) })
    }
}

impl Nearest {
    /// In the pictures' pixels, like the radius sliders.
    pub fn distance(&self) -> f32 {
        self.dots[0].position.distance(self.dots[1].position) / SCALE
    }

    pub fn reach(&self) -> f32 {
        (self.dots[0].radius + self.dots[1].radius) / SCALE
    }

    pub fn verdict(&self) -> (&'static str, Color32) {
        if self.hit { ("hit", palette::CORAL) } else { ("miss", palette::TEAL) }
    }
}

/// Bold where they are what is tested, and otherwise faint, to show what the dots miss.
pub fn draw_outlines(
    pieces: Query<(Entity, &Outline, &GlobalTransform, Has<HitPoints>)>,
    collisions: Collisions,
    canvas: Res<Canvas>,
) {
    for (piece, outline, transform, has_dots) in &pieces {
        let stroke = match (has_dots, collisions.is_hit(piece)) {
            (true, _) => Stroke::new(1.0, palette::CREAM.gamma_multiply(0.6)),
            (false, true) => Stroke::new(3.0, palette::RED),
            (false, false) => Stroke::new(2.0, palette::CREAM),
        };
        canvas.geometry(&outline.0, transform, stroke);
    }
    for hit in
        collisions.iter().filter(|hit| pieces.get(hit.entity).is_ok_and(|(.., has_dots)| !has_dots))
    {
        let Contact { point, normal, depth, .. } = hit.contact;
        canvas.line(point, point + normal * depth, Stroke::new(4.0, palette::AMBER));
        canvas.dot(point, 5.0, palette::AMBER, Stroke::new(1.5, palette::BACKDROP));
    }
}

pub fn draw_dots(dots: Dots, canvas: Res<Canvas>) {
    for Dot { piece, position, radius } in dots.iter() {
        let (fill, edge) = if dots.collisions.is_hit(piece) {
            (palette::RED.gamma_multiply(0.3), Stroke::new(2.5, palette::RED))
        } else {
            (palette::BACKDROP.gamma_multiply(0.2), Stroke::new(1.5, palette::CREAM))
        };
        canvas.circle(position, radius, fill, edge);
    }
    for dot in dots.iter() {
        // Fitted dots in a tight corner are tiny, and should not hide their own circles.
        let pixels = if dot.radius > 0.0 { (dot.radius * 0.25).clamp(2.0, 5.0) } else { 5.0 };
        canvas.dot(dot.position, pixels, palette::RED, Stroke::new(1.0, palette::CREAM));
    }
}

/// The distance is a thin line. The reach is the thick part of it, laid off from both ends.
pub fn draw_nearest(dots: Dots, canvas: Res<Canvas>) {
    let Some(nearest) = dots.nearest() else { return };
    let ([a, b], (_, color)) = (nearest.dots, nearest.verdict());
    canvas.dashes(&[a.position, b.position], Stroke::new(1.5, palette::CREAM));
    for (from, to) in [(a, b), (b, a)] {
        let reached = from.position.move_towards(to.position, from.radius);
        canvas.line(from.position, reached, Stroke::new(5.0, color));
        canvas.dot(from.position, 6.5, palette::RED, Stroke::new(2.0, palette::CREAM));
    }

    let sign = if nearest.hit { '<' } else { '≥' };
    let text = format!("distance {:.1} {sign} reach {:.1}", nearest.distance(), nearest.reach());
    canvas.tag(a.position.midpoint(b.position) + vec2(30.0, -80.0), text, color);
}
