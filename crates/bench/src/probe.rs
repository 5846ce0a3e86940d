//! The questions that the `queries` suite asks, in terms that favour no contender.

use std::f32::consts::PI;

use bevy::prelude::*;
use fastrand::Rng;

use crate::scene::{between, point_in};

/// The rectangle that is overlapped and cast.
pub const SIZE: Vec2 = Vec2::new(40.0, 20.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// Every shape that contains the origin.
    Point,
    /// The first shape along a ray.
    Ray,
    /// Every shape that a rectangle overlaps.
    Overlap,
    /// The first shape in the way of a moving rectangle.
    ShapeCast,
    /// The shape nearest to the origin.
    Nearest,
}

impl Question {
    pub const ALL: [Self; 5] =
        [Self::Point, Self::Ray, Self::Overlap, Self::ShapeCast, Self::Nearest];

    /// How many are asked after each frame. Avian takes milliseconds to find a nearest shape.
    pub fn batch_size(self) -> usize {
        if self == Self::Nearest { 100 } else { 1000 }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Ray => "ray",
            Self::Overlap => "overlap",
            Self::ShapeCast => "shape cast",
            Self::Nearest => "nearest",
        }
    }
}

/// Where a question is asked. Each kind of question uses the fields that it needs.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub origin: Vec2,
    pub angle: f32,
    pub direction: Dir2,
    /// How far a ray or a shape is cast.
    pub range: f32,
    pub layers: u32,
    pub except: Option<Entity>,
}

impl Probe {
    pub fn random(arena: Rect, rng: &mut Rng) -> Self {
        Self {
            origin: point_in(arena, rng),
            angle: between(-PI, PI, rng),
            direction: Rot2::radians(between(-PI, PI, rng)) * Dir2::X,
            range: 500.0,
            layers: u32::MAX,
            except: None,
        }
    }

    /// Cuts a batch into runs that a peer needs only one filter for.
    pub fn by_filter<'a>(
        probes: &'a [Self],
        mut answers: &'a mut [Answer],
    ) -> impl Iterator<Item = (&'a [Self], &'a mut [Answer])> {
        let runs = probes.chunk_by(|a, b| (a.layers, a.except) == (b.layers, b.except));
        runs.map(move |run| (run, answers.split_off_mut(..run.len()).unwrap_or_default()))
    }
}

/// The entities that one probe found, each with its distance, or zero where none is asked for.
pub type Answer = Vec<(Entity, f32)>;

/// What a contender's system for answering takes.
pub type Batch<'a> = (In<Question>, InRef<'a, [Probe]>, InMut<'a, [Answer]>);
