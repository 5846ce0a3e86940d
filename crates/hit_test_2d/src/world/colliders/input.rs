use glam::{Affine2, Vec2};

use crate::{Geometry, Layers, Quad};

/// What seldom changes about a shape.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ColliderDef {
    /// What it is besides the [`Placement`]'s rectangle, in its own space.
    pub geometry: Geometry,
    /// Which shapes it may pair with.
    pub layers: Layers,
    /// The id of the body that it is a part of. Without one, it is a body by itself under its own
    /// id. Parts of one body never pair, and two bodies make one pair however many parts overlap.
    pub body: Option<u32>,
    /// Shapes of one group never pair, but each makes its own pairs. Any number names one.
    pub group: Option<u32>,
    /// Shapes meet only within one space. Any number names one.
    pub space: u32,
    /// Whether it is tested along its whole motion since the last step.
    pub swept: bool,
}

/// Where a shape is now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// The shape's rectangle, in its own space.
    pub quad: Option<Quad>,
    /// From the shape's own space to the world.
    pub transform: Affine2,
    /// The point in the world that it turned about since the last step.
    pub pivot: Vec2,
    /// The largest coordinate of any transform that `transform` was composed from. Their rounding
    /// is in it too, even if they cancel out, so this widens the tolerance.
    pub magnitude: f32,
}

impl Placement {
    /// A shape that has no parent and turns about its own origin.
    #[inline]
    pub fn new(quad: Option<Quad>, transform: Affine2) -> Self {
        Self { quad, transform, pivot: transform.translation, magnitude: 0.0 }
    }
}
