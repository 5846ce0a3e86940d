use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid, convex_hull};
use serde::{Deserialize, Serialize};

use super::primitives::sector;
use super::shared::{Library, Shared, Source};
use super::{Compiler, Piece, ShapeSource};

/// Any outline with an inside: convex or not, with holes and islands.
///
/// It is filled by the even-odd rule, so either winding will do, sides may cross, and repeated
/// vertices do no harm. With no area it hits nothing. A contact names a side by the vertex that it
/// begins at. To change a polygon, assign a new one.
///
/// It is compiled once. Clones share that, and so do equal polygons once they are on entities.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let ramp = HitPolygon::new([vec2(0.0, 0.0), vec2(96.0, 0.0), vec2(96.0, 48.0)]);
/// let square = |half: f32| [vec2(-half, -half), vec2(half, -half), vec2(half, half), vec2(-half, half)];
/// let frame = HitPolygon::new(square(20.0)).with_hole(square(10.0));
/// let sight = HitPolygon::sector(Dir2::X, 60_f32.to_radians(), 300.0);
/// let nut = HitPolygon::from(RegularPolygon::new(12.0, 6));
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hit_test"]
#[serde(from = "Stored", into = "Stored")]
#[component(on_insert = share)]
#[require(Transform)]
pub struct HitPolygon(Shared<Rings>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Rings(Vec<Vec<Vec2>>);

impl HitPolygon {
    /// The vertices in order, in the entity's own space. The last is joined to the first.
    pub fn new(vertices: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_rings([vertices])
    }

    /// With one more ring of vertices. Within the polygon it cuts a hole, and elsewhere it adds an
    /// island, so it is no way to dig craters. Its vertices are counted on from those before.
    #[must_use]
    pub fn with_hole(mut self, vertices: impl IntoIterator<Item = Vec2>) -> Self {
        self.0.edit().0.push(vertices.into_iter().collect());
        self
    }

    /// Outlines, holes and islands, in any order.
    pub fn from_rings(rings: impl IntoIterator<Item = impl IntoIterator<Item = Vec2>>) -> Self {
        Self(Shared::new(Rings(rings.into_iter().map(Vec::from_iter).collect())))
    }

    /// The smallest convex polygon around some points.
    pub fn convex_hull(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(convex_hull(points))
    }

    /// A slice of a disc with its tip on the entity's origin, such as a view cone. `angle` is its
    /// whole opening, in radians. The arc is straight sides, within 0.13% of the radius. A negative
    /// angle or radius counts as its magnitude.
    pub fn sector(direction: Dir2, angle: f32, radius: f32) -> Self {
        Self::new(sector(*direction, angle, radius.abs()))
    }

    /// The rings of vertices, as they were given.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Vec2]> + Clone {
        self.0.source().0.iter().map(Vec::as_slice)
    }

    /// The two ends of a side, by the index that [`Part::side`](crate::Part::side) gives.
    pub fn side(&self, mut index: usize) -> Option<[Vec2; 2]> {
        for ring in self.rings() {
            match ring.get(index) {
                Some(&from) => return Some([from, ring[(index + 1) % ring.len()]]),
                None => index -= ring.len(),
            }
        }
        None
    }

    /// The polygon as plain geometry, in the entity's own space. Calling this on another thread
    /// spares the step the compiling of a very long outline.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, or there are too many vertices or crossings.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        self.0.geometry()
    }
}

impl Source for Rings {
    fn compile(&self) -> Result<Geometry, Invalid> {
        Geometry::polygon(&self.0)
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.0.iter().flatten().flat_map(|vertex| vertex.to_array())
    }
}

impl ShapeSource for HitPolygon {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add(self.geometry())
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Polygon(self.clone()));
    }
}

fn share(mut world: DeferredWorld, context: HookContext) {
    Library::share(&mut world, context.entity, |HitPolygon(shared)| shared);
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "HitPolygon", default)]
struct Stored {
    rings: Vec<Vec<[f32; 2]>>,
}

impl From<Stored> for HitPolygon {
    fn from(stored: Stored) -> Self {
        Self::from_rings(stored.rings.into_iter().map(|ring| ring.into_iter().map(Vec2::from)))
    }
}

impl From<HitPolygon> for Stored {
    fn from(polygon: HitPolygon) -> Self {
        let ring = |ring: &[Vec2]| ring.iter().map(|vertex| vertex.to_array()).collect();
        Self { rings: polygon.rings().map(ring).collect() }
    }
}
