//! Random shapes of every kind.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use hit_test_2d::detector::{Description, Detector, Placement};
use hit_test_2d::glam::{Affine2, DAffine2, DVec2, Vec2};
use hit_test_2d::{Part, PointSet, Quad, Shape};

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
#[derive(Clone, Debug)]
pub struct Sample {
    pub quad: Option<Quad>,
    pub points: Vec<(Vec2, f32)>,
    pub set: PointSet,
    pub transform: Affine2,
}

impl Sample {
    pub fn new(quad: Option<Quad>, points: Vec<(Vec2, f32)>, transform: Affine2) -> Self {
        Self { quad, set: PointSet::new(points.iter().copied()).unwrap(), points, transform }
    }

    /// Up to about 40 units across, somewhere within `reach` of the origin.
    pub fn random(rng: &mut Rng, reach: f32) -> Self {
        let length =
            |rng: &mut Rng, most| if rng.u8(..12) == 0 { 0.0 } else { between(rng, 0.5, most) };
        let kind = rng.u8(..8);
        let quad = (kind < 5).then(|| {
            let quad = Quad::new(Vec2::new(length(rng, 40.0), length(rng, 20.0)));
            if rng.bool() { quad } else { quad.turned(rng.f32() * TAU).moved(within(rng, 10.0)) }
        });
        let count = if kind < 4 { 0 } else { [1, 1, 2, 4, 9][rng.usize(..5)] };
        let points = (0..count).map(|_| (within(rng, 12.0), length(rng, 10.0))).collect();
        Self::new(quad, points, Affine2::from_translation(within(rng, reach)) * distortion(rng))
    }

    pub fn shape(&self) -> Shape<'_> {
        Shape::new(self.quad, Some(&self.set)).at(self.transform)
    }

    pub fn moved(&self, offset: Vec2) -> Self {
        Self { transform: Affine2::from_translation(offset) * self.transform, ..self.clone() }
    }

    pub fn only(&self, part: Part) -> Self {
        match part.point() {
            Some(index) => Self::new(None, vec![self.points[index]], self.transform),
            None => Self::new(self.quad, Vec::new(), self.transform),
        }
    }

    /// Each part as a shape of its own.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        let points = self.points.iter().map(|&point| Self::new(None, vec![point], self.transform));
        points.chain(self.quad.map(|quad| Self::new(Some(quad), Vec::new(), self.transform)))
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
        circles.chain(square).collect()
    }

    pub fn description(&self) -> Description {
        let mut description = Description::default();
        description.points = self.set.clone();
        description
    }

    pub fn placement(&self) -> Placement {
        Placement::new(self.quad, self.transform)
    }

    pub fn insert(&self, detector: &mut Detector, id: usize) {
        detector.insert(id as u32, self.description(), &self.placement()).unwrap();
    }
}

pub fn dot(at: Vec2) -> Sample {
    Sample::new(None, vec![(at, 0.0)], Affine2::IDENTITY)
}
