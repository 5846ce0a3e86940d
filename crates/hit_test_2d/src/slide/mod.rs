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
//! In turn, the mover is carried by its floor, pushed by walls that have moved, taken out of what it
//! overlaps, moved by its wish, and set down on the ground. It moves only along lines that have been
//! cast, so it passes through nothing.

mod escape;
mod ground;
mod outcome;
mod solver;
mod travel;

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

pub use outcome::{Slide, Surface, Touch};
pub(crate) use solver::{Obstacle, solve};

use crate::Shape;
use crate::detector::{Motion, Rank};
use crate::narrow::{Body, Placed};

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
    /// Whether it passes through one-way walls, and sinks into one that it stands on.
    pub drops_through: bool,
    /// Whether it was put where it is. Then it gets out of what it overlaps by any way.
    pub is_teleport: bool,
    /// What it stood on after the last step. See [`after`](Self::after).
    pub floor: Option<Touch>,
    /// How far something that it is attached to has brought it since the last step. Walls hold
    /// against that too.
    pub drift: Vec2,
    was_crushed: bool,
    dropping: Option<outcome::Dropping>,
}

impl Step {
    /// With no up direction and no past.
    pub const fn new(wish: Vec2) -> Self {
        Self {
            wish,
            up: None,
            max_slope: core::f32::consts::FRAC_PI_4,
            step_height: 0.0,
            drops_through: false,
            is_teleport: false,
            floor: None,
            was_crushed: false,
            drift: Vec2::ZERO,
            dropping: None,
        }
    }

    /// As the step that follows another. It then rides its floor and follows the ground, goes on with
    /// a drop, and does not pop out if it was crushed.
    #[must_use]
    pub const fn after(self, last: &Slide) -> Self {
        Self { floor: last.floor, was_crushed: last.is_crushed, dropping: last.dropping, ..self }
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
}

impl<'a> Wall<'a> {
    /// At rest, and solid from all sides.
    pub const fn new(shape: Shape<'a>) -> Self {
        Self { shape, one_way: None, before: None }
    }
}

/// Moves the union of some shapes among walls. A [`Touch`] names a wall by its index.
///
/// It looks at every wall. For many, use [`Detector::slide`](crate::detector::Detector::slide).
pub fn slide(mover: &[Shape], walls: &[Wall], step: &Step) -> Slide {
    let obstacle = |(id, wall): (u32, &Wall<'_>)| {
        let now = wall.shape.transform;
        let motion = wall.before.and_then(|before| Motion::between(before, now, now.translation));
        let placed = Placed::of(&wall.shape)?;
        let bounds = motion.map_or(placed.obb.quad.bounds(), |it| it.bounds(&placed.obb.quad));
        Some((
            id,
            bounds,
            motion.map(|it| it.path()),
            wall.one_way.map(|way| Obstacle::facing(now, way)),
        ))
    };
    let known: Vec<_> = (0..).zip(walls).filter_map(obstacle).collect();
    let parts: Vec<_> = mover.iter().filter_map(Placed::of).map(Body::new).collect();
    solve(&parts, step, &|index| Rank::new(None, index), &|region, visit| {
        for &(id, bounds, path, one_way) in known.iter().filter(|it| it.1.overlaps(region)) {
            if let Some(placed) = Placed::of(&walls[id as usize].shape) {
                visit(Obstacle {
                    id,
                    placed,
                    bounds,
                    one_way,
                    path,
                    drifts_along: false,
                    pushes: true,
                });
            }
        }
    })
}
