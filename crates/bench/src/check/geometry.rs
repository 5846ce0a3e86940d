//! Signed gaps between shapes, in `f64` and with no thought for speed.

use bevy::{
    math::{DMat2, DVec2},
    prelude::*,
};

use crate::scene::{
    Role, Shape, convex_parts,
    hills::Hills,
    lattices::{CELL, is_solid},
};

/// A shape in the world. Scenes that are checked may flip it, but not resize it.
#[derive(Clone)]
pub struct Placed {
    pub role: Role,
    pub center: DVec2,
    shape: Shape,
    axes: DMat2,
    moves: bool,
}

/// A convex polygon, a segment or a point, grown by a radius.
struct Part {
    vertices: Vec<DVec2>,
    radius: f64,
}

impl Placed {
    pub fn new(shape: &Shape, role: Role, transform: &GlobalTransform, moves: bool) -> Self {
        let unit = |axis: Vec3A| axis.truncate().as_dvec2().normalize();
        Self {
            role,
            center: transform.translation().truncate().as_dvec2(),
            shape: shape.clone(),
            axes: DMat2::from_cols(
                unit(transform.affine().x_axis),
                unit(transform.affine().y_axis),
            ),
            moves,
        }
    }

    /// A rectangle that is no piece of a scene. With no size it is a point.
    pub fn rectangle(center: Vec2, angle: f32, size: Vec2) -> Self {
        Self {
            role: Role::Plain,
            center: center.as_dvec2(),
            shape: Shape::Rectangle { size },
            axes: DMat2::from_angle(angle.into()),
            moves: false,
        }
    }

    pub fn shifted(&self, offset: DVec2) -> Self {
        Self { center: self.center + offset, ..self.clone() }
    }

    /// The distance between the shapes, or minus the depth of their deepest overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        self.gap_along(DVec2::ZERO, other)
    }

    /// Like [`gap`](Self::gap), for all the ground that this shape covers in moving by `travel`.
    pub fn gap_along(&self, travel: DVec2, other: &Self) -> f64 {
        let mut least = f64::INFINITY;
        let other_parts = other.parts(self);
        for a in &self.parts(other) {
            for b in &other_parts {
                // A map has thousands of parts, and most are plainly farther.
                let on_axes = DVec2::AXES.map(|axis| a.gap_on(axis, travel, b));
                if on_axes[0].max(on_axes[1]) - a.radius - b.radius < least {
                    least = least.min(a.gap(travel, b));
                }
            }
        }
        least
    }

    pub fn circle_radius(&self) -> Option<f32> {
        if let Shape::Circles { radius, .. } = self.shape { Some(radius) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Map(_))
    }

    pub fn is_convex(&self) -> bool {
        self.parts(self).len() == 1
    }

    /// How far the shape extends from its centre.
    pub fn reach(&self) -> f64 {
        f64::from(match &self.shape {
            Shape::Rectangle { size } => size.length() / 2.0,
            Shape::Circles { centers, radius } => {
                centers.iter().map(|at| at.length()).fold(0.0, f32::max) + radius
            }
            Shape::Capsule { half_length, radius } => half_length + radius,
            Shape::Polyline { vertices, radius } => {
                vertices.iter().map(|at| at.length()).fold(0.0, f32::max) + radius
            }
            Shape::Level { side } | Shape::Hills(Hills { side, .. }) => CELL * *side as f32,
            Shape::Map(map) => map.area().max.length(),
            Shape::Polygon { vertices } | Shape::Picture { vertices } => {
                vertices.iter().map(|at| at.length()).fold(0.0, f32::max)
            }
        })
    }

    /// How far an error of one radian in a moving shape's angle can shift its edge.
    pub fn swing(&self) -> f64 {
        if self.moves { self.reach() } else { 0.0 }
    }

    /// How far pixels may be from the outline that they were drawn from. A thin tip loses the most.
    pub fn blur(&self) -> f64 {
        match self.shape {
            Shape::Picture { .. } => 3.0,
            Shape::Hills(Hills { is_mask: true, .. }) => 1.0,
            _ => 0.0,
        }
    }

    /// The largest coordinate involved, which sets the size of rounding errors.
    pub fn magnitude(&self) -> f64 {
        self.center.abs().max_element() + self.reach()
    }

    /// Of a map, only those around the other shape.
    fn parts(&self, other: &Self) -> Vec<Part> {
        let part = |vertices: &[Vec2], radius: f32| Part {
            vertices: vertices.iter().map(|at| self.center + self.axes * at.as_dvec2()).collect(),
            radius: radius.into(),
        };
        match &self.shape {
            Shape::Rectangle { size } => {
                let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
                vec![part(&signs.map(|signs| Vec2::from(signs) * size / 2.0), 0.0)]
            }
            Shape::Circles { centers, radius } => {
                centers.iter().map(|&center| part(&[center], *radius)).collect()
            }
            Shape::Capsule { half_length, radius } => {
                vec![part(&[Vec2::Y, Vec2::NEG_Y].map(|way| way * half_length), *radius)]
            }
            Shape::Polyline { vertices, radius } => {
                vertices.windows(2).map(|ends| part(ends, *radius)).collect()
            }
            Shape::Hills(hills) => hills.convex_parts().iter().map(|it| part(it, 0.0)).collect(),
            Shape::Map(map) => map.convex_parts().map(|it| part(&it, 0.0)).collect(),
            Shape::Level { .. } => {
                let middle = (other.center / f64::from(CELL)).floor().as_ivec2();
                let around = (0..49).map(|index| middle + ivec2(index % 7, index / 7) - 3);
                let square = |cell: IVec2| {
                    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| (cell.as_vec2() + it) * CELL)
                };
                around.filter(|&cell| is_solid(cell)).map(|cell| part(&square(cell), 0.0)).collect()
            }
            Shape::Polygon { vertices } | Shape::Picture { vertices } => {
                convex_parts(vertices).iter().map(|it| part(it, 0.0)).collect()
            }
        }
    }
}

impl Part {
    fn gap(&self, travel: DVec2, other: &Self) -> f64 {
        let mut gap = self.separation(travel, other);
        if gap > 0.0 {
            // Polygons that are apart are nearest at a vertex of one of them.
            let ends = self.vertices.iter().map(|vertex| vertex + travel).collect();
            let trails = self.vertices.iter().map(|&vertex| vec![vertex, vertex + travel]);
            let borders = trails.chain([self.vertices.clone(), ends]);
            gap = borders
                .map(|vertices| Self { vertices, radius: 0.0 })
                .map(|it| it.nearest_vertex(other).min(other.nearest_vertex(&it)))
                .fold(f64::INFINITY, f64::min);
        }
        gap - self.radius - other.radius
    }

    /// The widest gap between the polygons' shadows on any axis that could separate them.
    fn separation(&self, travel: DVec2, other: &Self) -> f64 {
        let ways =
            self.sides().chain(other.sides()).map(|[from, to]| to - from).chain([travel, DVec2::X]);
        let axes = ways.filter_map(DVec2::try_normalize).flat_map(|way| [way, way.perp()]);
        axes.map(|axis| self.gap_on(axis, travel, other)).fold(f64::NEG_INFINITY, f64::max)
    }

    fn gap_on(&self, axis: DVec2, travel: DVec2, other: &Self) -> f64 {
        let ([my_low, my_high], [low, high]) = (self.shadow(axis), other.shadow(axis));
        let shift = travel.dot(axis);
        (low - my_high - shift.max(0.0)).max(my_low + shift.min(0.0) - high)
    }

    fn shadow(&self, axis: DVec2) -> [f64; 2] {
        let heights = self.vertices.iter().map(|vertex| vertex.dot(axis));
        heights
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
    }

    /// The distance from this polygon's sides to the nearest vertex of the other.
    fn nearest_vertex(&self, other: &Self) -> f64 {
        let distances = self.sides().flat_map(|[from, to]| {
            other.vertices.iter().map(move |&vertex| {
                let along = (vertex - from).dot(to - from)
                    / from.distance_squared(to).max(f64::MIN_POSITIVE);
                from.lerp(to, along.clamp(0.0, 1.0)).distance(vertex)
            })
        });
        distances.fold(f64::INFINITY, f64::min)
    }

    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.vertices
            .iter()
            .zip(self.vertices.iter().cycle().skip(1))
            .map(|(&from, &to)| [from, to])
    }
}
