use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid};
use serde::{Deserialize, Serialize};

use super::shared::{Library, Shared, Source};
use super::{Compiler, Piece, ShapeSource};

/// An open line through vertices, bare or with a radius. It suits ground, ropes and room walls.
///
/// It has no inside, even if it ends where it began. A bare line hits what it crosses, so it never
/// hits a true point. A contact names a segment by the vertex that it begins at. To change a line,
/// assign a new one. It is compiled and shared as a [`HitPolygon`](crate::HitPolygon) is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let ground = HitPolyline::new([vec2(-200.0, 0.0), vec2(0.0, 40.0), vec2(200.0, 10.0)]);
/// let rope = ground.clone().with_radius(2.0);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hit_test"]
#[serde(from = "Stored", into = "Stored")]
#[component(on_insert = share)]
#[require(Transform)]
pub struct HitPolyline(Shared<Line>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Line {
    vertices: Vec<Vec2>,
    radius: f32,
}

impl HitPolyline {
    /// A bare line through the vertices, in the entity's own space.
    pub fn new(vertices: impl IntoIterator<Item = Vec2>) -> Self {
        Self(Shared::new(Line { vertices: vertices.into_iter().collect(), radius: 0.0 }))
    }

    /// Everything within `radius` of the line. Less than 0 is invalid.
    #[must_use]
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.0.edit().radius = radius;
        self
    }

    /// The vertices, as they were given.
    pub fn vertices(&self) -> &[Vec2] {
        &self.0.source().vertices
    }

    /// How far it reaches from the line.
    pub fn radius(&self) -> f32 {
        self.0.source().radius
    }

    /// The line as plain geometry, in the entity's own space.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, the radius is negative, or there are too many
    /// vertices.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        self.0.geometry()
    }
}

impl Source for Line {
    fn compile(&self) -> Result<Geometry, Invalid> {
        Geometry::polyline(&self.vertices, self.radius)
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.vertices.iter().flat_map(|vertex| vertex.to_array()).chain([self.radius])
    }
}

impl ShapeSource for HitPolyline {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add(self.geometry())
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Polyline(self.clone()));
    }
}

fn share(mut world: DeferredWorld, context: HookContext) {
    Library::share(&mut world, context.entity, |HitPolyline(shared)| shared);
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "HitPolyline", default)]
struct Stored {
    vertices: Vec<[f32; 2]>,
    radius: f32,
}

impl From<Stored> for HitPolyline {
    fn from(stored: Stored) -> Self {
        Self::new(stored.vertices.into_iter().map(Vec2::from)).with_radius(stored.radius)
    }
}

impl From<HitPolyline> for Stored {
    fn from(line: HitPolyline) -> Self {
        Self {
            vertices: line.vertices().iter().map(|vertex| vertex.to_array()).collect(),
            radius: line.radius(),
        }
    }
}
