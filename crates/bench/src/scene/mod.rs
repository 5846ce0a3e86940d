//! What to spawn and how it moves, in terms that favour no contender.

pub mod attacks;
pub mod churn;
pub mod cliffs;
pub mod everyday;
pub mod game;
pub mod games;
pub mod hills;
pub mod lattices;
pub mod map;
pub mod matrix;
pub mod motion;
pub mod outlines;
mod piece;
pub mod rooms;
pub mod script;
mod shape;
pub mod sprites;
pub mod standard;
pub mod stretch;
pub mod swept;
pub mod walkers;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use fastrand::Rng;

pub use self::piece::{Piece, Role, between, centered_square, point_in};
pub use self::shape::{Shape, convex_parts};

/// A named way to build a scene of any size.
pub struct Recipe {
    pub name: &'static str,
    pub summary: &'static str,
    build: fn(usize, &mut Rng) -> Scene,
}

impl Recipe {
    /// The same size always gives the same scene.
    pub fn build(&self, size: usize) -> Scene {
        seeded(self.build, size)
    }
}

pub fn seeded(build: fn(usize, &mut Rng) -> Scene, size: usize) -> Scene {
    build(size, &mut Rng::with_seed(1))
}

pub struct Scene {
    pub pieces: Vec<Piece>,
    pub twist: Twist,
}

/// What a scene asks of the app besides moving its pieces in `Update`.
#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    /// A tenth of the pieces are replaced each frame, by new ones in this arena.
    Churn(Rect),
    /// Everything rests for a second and then moves for one frame. Only that frame is timed.
    Waking,
    /// Every entity has an observer of its starts.
    Observers,
    /// Motion and detection run in the fixed schedule, one step a frame.
    FixedSchedule,
    /// Bullets are tested along their whole way.
    Swept,
    /// Every piece is turned over by its rotation.
    Mirrored,
    /// Our pictures are fitted with points.
    FittedPoints,
    /// Walkers are kept out of the tiles. No events are asked for.
    Walkers,
    /// Walkers are walls to each other, and are all put back where they were spawned in each frame.
    /// A level is a solid mask.
    Respawning,
    /// Each piece rides on a parent that has its motion and no shape.
    Carried {
        is_fixed: bool,
    },
    /// We write no `Collision` for each pair in each step.
    OptedOut,
    /// Pictures are sprites, to which we fit outlines.
    Sprites,
    /// The sprites are animated, bullets come and go, walkers walk and rays are cast.
    Game,
    Played(script::Script),
}

impl Twist {
    pub fn has_walkers(self) -> bool {
        matches!(self, Self::Walkers | Self::Game) || self.script().has_walkers
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Self::FixedSchedule | Self::Carried { is_fixed: true })
            || self.script().is_fixed
    }

    /// Where pieces are moved.
    pub fn update(self) -> InternedScheduleLabel {
        if self.is_fixed() { FixedUpdate.intern() } else { Update.intern() }
    }

    pub fn script(self) -> script::Script {
        if let Self::Played(script) = self { script } else { default() }
    }

    pub fn has_sprites(self) -> bool {
        matches!(self, Self::Sprites | Self::Game)
    }
}

impl Scene {
    fn with(self, twist: Twist) -> Self {
        Self { twist, ..self }
    }

    /// One frame in this many moves and is timed.
    pub fn period(&self) -> u32 {
        if self.twist == Twist::Waking { 60 } else { 1 }
    }
}

impl FromIterator<Piece> for Scene {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self { pieces: pieces.into_iter().collect(), twist: Twist::None }
    }
}
