//! Random shapes of every kind.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, DAffine2, DVec2, Vec2};
use hit_test_2d::world::{ColliderDef, CollisionWorld, Placement};
use hit_test_2d::{Geometry, Part, PointSet, Quad, Shape};

use crate::figure::Figure;
use crate::reference::Outline;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

pub fn within(rng: &mut Rng, reach: f32) -> Vec2 {
    Vec2::new(between(rng, -reach, reach), between(rng, -reach, reach))
}

/// Upright, turned, mirrored, stretched, sheared or squashed flat.
pub fn distortion(rng: &mut Rng) -> Affine2 {
    let turn = Affine2::from_angle(rng.f32() * TAU);
    let stretch = Affine2::from_scale(Vec2::new(between(rng, 0.3, 2.0), between(rng, -2.0, 2.0)));
    match rng.u8(..16) {
        0 | 1 => Affine2::IDENTITY,
        2 => Affine2::from_angle(FRAC_PI_2),
        3..=8 => turn,
        9 | 10 => turn * Affine2::from_scale(Vec2::new(-1.5, 1.5)),
        11 | 12 => turn * stretch,
        13 | 14 => stretch * turn,
        _ => Affine2::from_scale(Vec2::X) * turn,
    }
}

/// A shape that owns its data.
#[derive(Clone)]
pub struct Sample {
    pub quad: Option<Quad>,
    pub points: Vec<(Vec2, f32)>,
    pub figure: Option<Figure>,
    pub geometry: Geometry,
    pub transform: Affine2,
}

impl std::fmt::Debug for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        (self.quad, &self.points, &self.figure, self.transform.to_cols_array()).fmt(f)
    }
}

impl Sample {
    /// A rectangle, points, both, each figure, and all three together.
    pub const KINDS: usize = Figure::KINDS + 4;
    pub const MASK: usize = Figure::MASK + 3;

    pub fn new(quad: Option<Quad>, points: Vec<(Vec2, f32)>, transform: Affine2) -> Self {
        let geometry = PointSet::new(points.iter().copied()).unwrap().into();
        Self { quad, points, figure: None, geometry, transform }
    }

    pub fn with(self, figure: Figure) -> Self {
        Self {
            geometry: Geometry::union([self.geometry, figure.geometry()]),
            figure: Some(figure),
            ..self
        }
    }

    /// Up to about 40 units across, somewhere within `reach` of the origin. Half have no figure.
    pub fn random(rng: &mut Rng, reach: f32) -> Self {
        let kind = if rng.bool() {
            [0, 0, 0, 0, 1, 1, 1, 2][rng.usize(..8)]
        } else {
            rng.usize(3..Self::KINDS)
        };
        Self::of_kind(rng, kind, reach)
    }

    pub fn of_kind(rng: &mut Rng, kind: usize, reach: f32) -> Self {
        let length =
            |rng: &mut Rng, most| if rng.u8(..12) == 0 { 0.0 } else { between(rng, 0.5, most) };
        let is_all = kind == Self::KINDS - 1;
        let quad = (kind == 0 || kind == 2 || is_all).then(|| {
            let quad = Quad::new(Vec2::new(length(rng, 40.0), length(rng, 20.0)));
            if rng.bool() { quad } else { quad.turned(rng.f32() * TAU).moved(within(rng, 10.0)) }
        });
        let count =
            if kind == 1 || kind == 2 || is_all { [1, 1, 2, 4, 9][rng.usize(..5)] } else { 0 };
        let points = (0..count).map(|_| (within(rng, 12.0), length(rng, 10.0))).collect();
        let plain = Self::new(
            quad,
            points,
            Affine2::from_translation(within(rng, reach)) * distortion(rng),
        );
        let figure = if is_all { Some(rng.usize(..Figure::KINDS)) } else { kind.checked_sub(3) };
        figure.into_iter().fold(plain, |plain, figure| plain.with(Figure::random(rng, figure)))
    }

    /// Each pair of kinds in turn.
    pub fn pair(rng: &mut Rng, round: usize, reach: f32) -> [Self; 2] {
        [round, round / Self::KINDS].map(|kind| Self::of_kind(rng, kind % Self::KINDS, reach))
    }

    pub fn shape(&self) -> Shape<'_> {
        Shape::of(self.quad, &self.geometry).at(self.transform)
    }

    /// Whether it is one convex piece.
    pub fn is_convex(&self) -> bool {
        self.parts().count() == 1 && self.figure.as_ref().is_none_or(Figure::is_convex)
    }

    pub fn moved(&self, offset: Vec2) -> Self {
        Self { transform: Affine2::from_translation(offset) * self.transform, ..self.clone() }
    }

    /// With a further transform applied.
    pub fn under(&self, transform: Affine2) -> Self {
        Self { transform: transform * self.transform, ..self.clone() }
    }

    pub fn only(&self, part: Part) -> Self {
        match part.point() {
            Some(index) => Self::new(None, vec![self.points[index]], self.transform),
            None if part.is_rect() => Self::new(self.quad, Vec::new(), self.transform),
            None => self.figure_alone().unwrap(),
        }
    }

    fn figure_alone(&self) -> Option<Self> {
        Some(Self::new(None, Vec::new(), self.transform).with(self.figure.clone()?))
    }

    /// Each part as a shape of its own.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        let points = self.points.iter().map(|&point| Self::new(None, vec![point], self.transform));
        points
            .chain(self.quad.map(|quad| Self::new(Some(quad), Vec::new(), self.transform)))
            .chain(self.figure_alone())
    }

    pub fn outlines(&self) -> Vec<Outline> {
        let transform = self.transform.as_daffine2();
        let square = self.quad.map(|quad| {
            Outline::square(
                transform * Affine2::from_cols(quad.half_x, quad.half_y, quad.center).as_daffine2(),
            )
        });
        let circles = self.points.iter().map(|&(at, radius)| {
            Outline::circle(
                transform
                    * DAffine2::from_scale_angle_translation(
                        DVec2::splat(radius.into()),
                        0.0,
                        at.into(),
                    ),
            )
        });
        let figure = self.figure.iter().flat_map(|figure| figure.outlines(transform));
        circles.chain(square).chain(figure).collect()
    }

    pub fn definition(&self) -> ColliderDef {
        let mut definition = ColliderDef::default();
        definition.geometry = self.geometry.clone();
        definition
    }

    pub fn placement(&self) -> Placement {
        Placement::new(self.quad, self.transform)
    }

    pub fn insert(&self, world: &mut CollisionWorld, id: usize) {
        world.insert(id as u32, self.definition(), &self.placement()).unwrap();
    }
}

pub fn dot(at: Vec2) -> Sample {
    Sample::new(None, vec![(at, 0.0)], Affine2::IDENTITY)
}
