//! One shape as an editor has it, on its way to being a component or some cells.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

/// Axes that agree to this share count as equally long, or square to each other.
const SLACK: f32 = 1e-4;

/// Those with a size are centred.
#[derive(Clone)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "only Tiled has all of them"))]
pub(crate) enum Outline {
    Point,
    Rect(Vec2),
    Ellipse(Vec2),
    Capsule(Vec2),
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
}

#[derive(Clone)]
pub(crate) struct Figure {
    pub outline: Outline,
    pub place: Affine2,
}

impl Figure {
    pub fn new(outline: Outline) -> Self {
        Self { outline, place: Affine2::IDENTITY }
    }

    /// In a centred square of side 1, which is solid unless a rule says otherwise.
    pub fn of_cell(cell: Option<&HitCell>) -> Self {
        Self::new(match cell.filter(|it| !it.is_solid()) {
            Some(cell) => {
                Outline::Polygon(cell.vertices().into_iter().flatten().map(|it| it - 0.5).collect())
            }
            None => Outline::Rect(Vec2::ONE),
        })
    }

    #[must_use]
    pub fn then(self, place: Affine2) -> Self {
        Self { place: place * self.place, ..self }
    }

    pub fn is_closed(&self) -> bool {
        !matches!(self.outline, Outline::Point | Outline::Line(_))
    }

    /// Curves become straight sides.
    pub fn vertices(&self) -> Vec<Vec2> {
        let ring = |polygon: HitPolygon| polygon.rings().flatten().copied().collect::<Vec<_>>();
        let ellipse = |half_size| ring(Ellipse { half_size }.into());
        let vertices = match &self.outline {
            Outline::Point => vec![Vec2::ZERO],
            &Outline::Rect(size) => OrientedRect::from_size(size).quad().corners().into(),
            &Outline::Ellipse(size) => ellipse(size / 2.0),
            &Outline::Capsule(size) => {
                let (end, radius) = capsule(size);
                let ends =
                    ellipse(Vec2::splat(radius)).into_iter().flat_map(|it| [it - end, it + end]);
                ring(HitPolygon::convex_hull(ends))
            }
            Outline::Polygon(vertices) | Outline::Line(vertices) => vertices.clone(),
        };
        vertices.into_iter().map(|it| self.place.transform_point2(it)).collect()
    }

    /// As the simplest component that is exact, or else as a polygon.
    pub fn insert(&self, entity: &mut EntityCommands) {
        let [x, y, center] = self.place.to_cols_array_2d().map(Vec2::from);
        let is_even = |x: Vec2, y: Vec2| {
            (x.length() - y.length()).abs() <= SLACK * x.length()
                && x.dot(y).abs() <= SLACK * x.length_squared()
        };
        match self.outline {
            Outline::Point => entity.try_insert(HitPoints::new([center], 0.0)),
            Outline::Line(_) => entity.try_insert(HitPolyline::new(self.vertices())),
            Outline::Rect(size) if x.y == 0.0 && y.x == 0.0 => {
                let size = (size * vec2(x.x, y.y)).abs();
                entity.try_insert(OrientedRect::from_size(size).with_offset(center))
            }
            Outline::Ellipse(size) if is_even(x * size.x, y * size.y) => {
                entity.try_insert(HitPoints::new([center], (x * size.x).length() / 2.0))
            }
            Outline::Capsule(size) if is_even(x, y) => {
                let (end, radius) = capsule(size);
                let [a, b] = [-end, end].map(|it| self.place.transform_point2(it));
                entity.try_insert(HitCapsule::between(a, b, radius * x.length()))
            }
            _ => entity.try_insert(HitPolygon::new(self.vertices())),
        };
    }
}

/// The centre of one end, and the radius.
fn capsule(size: Vec2) -> (Vec2, f32) {
    let radius = size.abs().min_element() / 2.0;
    (size.abs() / 2.0 - radius, radius)
}
