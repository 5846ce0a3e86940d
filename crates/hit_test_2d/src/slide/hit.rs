//! A wall that a cast has met, and what that is to the mover.

use glam::{DVec2, Vec2};

use super::outcome::Met;
use super::solver::Solver;
use super::walls::{Obstacle, Role};
use super::{Surface, Touch};
use crate::Part;
use crate::query::{Impact, MoverCast};

/// How many pixels a mover rises off a mask to get over its stair steps.
pub(super) const HOP: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub wall: u32,
    pub part: Part,
    pub impact: Impact,
    /// That of the surface as the mover takes it: smoothed on a mask, and the top at a step's edge.
    pub normal: DVec2,
    /// How far it must rise off that surface to go along it. On most, 0.
    pub roughness: f64,
    /// The gap that is kept from this wall, and how deep the mover may get.
    pub gap: f64,
    pub leeway: f64,
    /// How far the wall goes in a step, at that point.
    pub pace: Vec2,
    pub met: Met,
}

impl Hit {
    #[inline]
    pub fn new(wall: &Obstacle, part: Part, impact: Impact, cast: &MoverCast) -> Self {
        Self {
            wall: wall.id,
            part,
            impact,
            normal: impact.smooth.unwrap_or(impact.normal),
            roughness: impact.smooth.map_or(0.0, |_| HOP * impact.grain),
            gap: cast.gap,
            leeway: cast.depth,
            pace: wall.past.as_ref().map_or(Vec2::ZERO, |it| it.pace_at(impact.point)),
            met: if wall.role == Role::Wall { Met::Wall } else { Met::Mover },
        }
    }

    /// Whether it has met a corner or a curve, and no side.
    pub fn is_at_corner(&self) -> bool {
        self.impact.face[0] == self.impact.face[1]
    }

    /// The end of the side that it has met which lies farther one way.
    pub fn end_toward(&self, way: DVec2) -> DVec2 {
        let [first, second] = self.impact.face;
        if (second - first).dot(way) > 0.0 { second } else { first }
    }
}

impl Solver<'_, '_> {
    pub fn surface(&self, hit: &Hit) -> Surface {
        self.surface_facing(hit.normal, hit.impact.grain)
    }

    pub fn surface_facing(&self, normal: DVec2, grain: f64) -> Surface {
        let flatness = self.mover.flatness;
        // The slope of a mask is told from a few pixels, and is off by up to two degrees.
        let blur = if grain > 0.0 { 0.04 * libm::sqrt(1.0 - flatness * flatness) } else { 0.0 };
        let least = (flatness - blur).max(0.5 * flatness);
        match self.mover.up.map(|up| up.dot(normal)) {
            Some(rise) if rise >= least => Surface::Floor,
            Some(rise) if rise <= -least => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    pub fn touch(&self, hit: &Hit) -> Touch {
        Touch {
            wall: hit.wall,
            part: hit.part,
            point: hit.impact.point.as_vec2(),
            normal: hit.normal.as_vec2(),
            surface: self.surface(hit),
            is_one_way: hit.impact.is_one_way,
            velocity: self.mover.velocity(hit.pace),
            pace: hit.pace,
            met: hit.met,
        }
    }

    /// Lists a hit, in place of an earlier one of the same surface.
    pub fn note(&mut self, hit: &Hit) -> Touch {
        let touch = self.touch(hit);
        let touches = &mut self.now.slide.touches;
        match touches.iter_mut().find(|it| it.is_alike(&touch)) {
            Some(known) => *known = touch,
            None => touches.push(touch),
        }
        touch
    }
}
