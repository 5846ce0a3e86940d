use bevy::prelude::*;
use hit_test_2d::Part;

use crate::Touching;

/// An entity that a point is inside of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointHit {
    /// The entity, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the shape.
    pub shape: Entity,
    /// The part of that shape.
    pub part: Part,
}

/// An entity that overlaps a given shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OverlapHit {
    /// The entity, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the shape.
    pub shape: Entity,
    /// The part of that shape.
    pub part: Part,
    /// A point that lies in both.
    pub point: Vec2,
    /// Unit length, out of the entity.
    pub normal: Vec2,
    /// Moving the given shape by `normal * depth` takes it out of that part.
    pub depth: f32,
}

/// A cell of a [`HitGrid`](crate::HitGrid) that overlaps a given shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellHit {
    /// The entity, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the grid.
    pub shape: Entity,
    /// The column and row, from the bottom left.
    pub cell: UVec2,
}

/// An entity that a ray or a moving shape meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The entity, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the shape.
    pub shape: Entity,
    /// The part of that shape.
    pub part: Part,
    /// Where they touch.
    pub point: Vec2,
    /// Unit length, out of the entity. For a ray that starts inside, it is against the ray.
    pub normal: Vec2,
    /// How far the ray or the shape came. It is 0 if that started inside.
    pub distance: f32,
}

/// Where a shape would get to among walls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlideResult {
    /// How far it would move, in the world.
    pub offset: Vec2,
    /// What it would meet.
    pub touching: Touching,
}

/// The entity nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestHit {
    /// The entity, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the shape.
    pub shape: Entity,
    /// The part of that shape.
    pub part: Part,
    /// The shape's nearest point. For a point inside, that point itself.
    pub point: Vec2,
    /// It is 0 for a point inside.
    pub distance: f32,
}
