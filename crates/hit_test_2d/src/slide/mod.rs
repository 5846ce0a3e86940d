//! Moves a shape as far as walls allow, and along them.
//!
//! ```
//! use hit_test_2d::{Quad, Shape, glam::{Vec2, vec2}, slide::{Step, Wall, slide}};
//!
//! let floor = Quad::new(vec2(100.0, 10.0)).moved(vec2(0.0, -5.0));
//! let crate_ = Quad::new(Vec2::splat(12.0)).moved(vec2(0.0, 20.0));
//!
//! let mut step = Step::new(vec2(30.0, -1000.0));
//! step.up = Some(Vec2::Y);
//! let slid = slide(&[crate_.into()], &[Wall::new(floor.into())], &step);
//! assert!(slid.offset.abs_diff_eq(vec2(30.0, -14.0), 0.02) && slid.floor().is_some());
//! ```
//!
//! A step has two halves. First the world changes from how it was to how it is, and the mover gives
//! way: to walls that move, and to its own turn or growth. Then it makes its own move, among walls at
//! rest. In both it goes only where it has been cast, so it passes through nothing.

// What is given.
mod course;
mod mover;
mod walls;

// One mover's step.
mod bounce;
mod casts;
mod footing;
mod glide;
mod hit;
mod ledges;
mod outcome;
mod slip;
mod solver;
mod walk;
mod yielding;

// Movers that are walls to each other.
mod group;

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

pub(crate) use group::{Member, Scenery, solve_together};
pub(crate) use mover::Mover;
pub(crate) use outcome::Waypoint;
pub use outcome::{Slide, Surface, Touch};
pub(crate) use solver::solve;
pub(crate) use walls::{Obstacle, WallPast};

use crate::Shape;
use crate::order::Rank;
use crate::query::time_of_impact::motion::{Motion, excess};
use crate::query::{Body, Placed};

/// What a mover wishes in one step, and what it may stand on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The move that it would make if there were no walls. One that is not finite is none.
    pub wish: Vec2,
    /// Without it there are no floors, as in a top-down game.
    pub up: Option<Vec2>,
    /// The steepest floor, in radians. 45° by default, and at most 89°.
    pub max_slope: f32,
    /// The highest step that it walks up or down.
    pub step_height: f32,
    /// A corner that is in its way by no more than this is slipped past.
    pub corner_slip: f32,
    /// With this it bounces off walls, and keeps this share of its speed toward them.
    pub bounce: Option<f32>,
    /// How long the step is, in the unit of time that velocities are in. 1 by default.
    pub duration: f32,
    /// Whether it passes through one-way walls, and sinks into one that it stands on.
    pub drops_through: bool,
    /// Whether it was put where it is. Then it gets out of what it overlaps by any way. If not, walls
    /// hold against whatever has happened to it since the step that this is [`after`](Self::after).
    pub is_teleport: bool,
    /// What it stood on after the last step. See [`after`](Self::after).
    pub floor: Option<Touch>,
    /// How far something that it is attached to has brought it since the last step. Walls hold
    /// against that too.
    pub drift: Vec2,
    /// That thing's transform in the last step and now, if it may also have turned or grown. Walls
    /// that have come along with it are then at rest. Any `drift` is on top of this.
    pub parent: Option<[Affine2; 2]>,
    past: Option<outcome::Past>,
    was_crushed: bool,
    dropping: Option<outcome::Dropping>,
    /// The normal of the last bounce in the last step.
    last_bounce: Option<Vec2>,
}

impl Step {
    /// With no up direction and no past.
    pub const fn new(wish: Vec2) -> Self {
        Self {
            wish,
            up: None,
            max_slope: core::f32::consts::FRAC_PI_4,
            step_height: 0.0,
            corner_slip: 0.0,
            bounce: None,
            duration: 1.0,
            drops_through: false,
            is_teleport: false,
            floor: None,
            was_crushed: false,
            drift: Vec2::ZERO,
            parent: None,
            past: None,
            dropping: None,
            last_bounce: None,
        }
    }

    /// As the step that follows another. It then stays on its side of every wall, rides its floor and
    /// follows the ground, and goes on with a drop.
    #[must_use]
    pub const fn after(self, last: &Slide) -> Self {
        let Slide { floor, past, dropping, is_crushed: was_crushed, .. } = *last;
        let last_bounce = match last.bounces.as_slice() {
            [.., last] => Some(last.normal),
            [] => None,
        };
        Self { floor, past, was_crushed, dropping, last_bounce, ..self }
    }
}

/// Something that a mover does not enter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Wall<'a> {
    /// Where it is now.
    pub shape: Shape<'a>,
    /// If it is solid from one side only, the way toward that side, in its own space.
    pub one_way: Option<Vec2>,
    /// If it has moved since the last step, its transform then. It carries and pushes the mover.
    pub before: Option<Affine2>,
    /// If it has been edited or given another shape since the last step, all that it was then.
    pub former: Option<Shape<'a>>,
}

impl<'a> Wall<'a> {
    /// At rest, and solid from all sides.
    pub const fn new(shape: Shape<'a>) -> Self {
        Self { shape, one_way: None, before: None, former: None }
    }
}

/// Moves the union of some shapes among walls. A [`Touch`] names a wall by its index.
///
/// It looks at every wall. For many, use [`CollisionWorld::slide`](crate::world::CollisionWorld::slide).
pub fn slide(mover: &[Shape], walls: &[Wall], step: &Step) -> Slide {
    let known: Vec<_> = (0..).zip(walls).filter_map(|(id, wall)| wall.obstacle(id)).collect();
    let parts: Vec<_> = mover.iter().filter_map(Placed::of).map(Body::new).collect();
    solve(&Mover::new(&parts, step), &|index| Rank::new(None, index), &|region, visit| {
        known.iter().filter(|it| it.bounds.overlaps(region)).cloned().for_each(visit);
    })
}

impl<'a> Wall<'a> {
    fn obstacle(&self, id: u32) -> Option<Obstacle<'a>> {
        let (placed, now) = (Placed::of(&self.shape)?, self.shape.transform);
        let before = self.before.or(self.former.map(|it| it.transform)).unwrap_or(now);
        let (motion, quad) = (Motion::between(before, now, now.translation), &placed.obb.quad);
        let former = self.former.as_ref().and_then(Placed::of);
        let then = former.or_else(|| Placed::of(&self.shape.at(before))).unwrap_or(placed).obb.quad;
        let excess = excess((&then, before.translation), (quad, now.translation));
        let bounds = motion.map_or(quad.bounds(), |it| it.bounds(quad)).grown(excess);
        Some(Obstacle {
            one_way: self.one_way.map(|way| Obstacle::facing(now, way)),
            past: WallPast::new([before, now], former, false),
            ..Obstacle::new(id, placed, bounds)
        })
    }
}
