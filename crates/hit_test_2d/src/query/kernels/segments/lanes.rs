//! Eight vectors at once.

use core::ops::{Add, Mul, Neg, Sub};

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::{Mat2, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Vec2x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Vec2x8<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y]: &[[f32; 8]; 2]) -> Self {
        Self { x: f32x8::load_array_ref(simd, x), y: f32x8::load_array_ref(simd, y) }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec2) -> Self {
        Self { x: f32x8::splat(simd, vector.x), y: f32x8::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub fn to_arrays(self) -> [[f32; 8]; 2] {
        [self.x.to_array(), self.y.to_array()]
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, chosen: Self, other: Self) -> Self {
        Self { x: mask.select(chosen.x, other.x), y: mask.select(chosen.y, other.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn along(self, way: Vec2) -> f32x8<S> {
        self.x * way.x + self.y * way.y
    }

    #[inline(always)]
    pub fn transformed(self, axes: Mat2, offset: Vec2) -> Self {
        Self {
            x: self.x * axes.x_axis.x + self.y * axes.y_axis.x + offset.x,
            y: self.x * axes.x_axis.y + self.y * axes.y_axis.y + offset.y,
        }
    }

    /// Unit length. One that is too short to have a direction points right.
    #[inline(always)]
    pub fn direction(self) -> Self {
        let (simd, squared) = (self.x.simd, self.dot(self));
        // True divisions, so that an upright direction is exact.
        let length = squared.sqrt();
        let unit = Self { x: self.x / length, y: self.y / length };
        Self::select(squared.simd_gt(1e-30), unit, Self::splat(simd, Vec2::X))
    }
}

/// One lane of what [`Vec2x8::to_arrays`] gave.
#[inline(always)]
pub(super) fn lane([x, y]: &[[f32; 8]; 2], index: usize) -> Vec2 {
    Vec2::new(x[index % 8], y[index % 8])
}

impl<S: Simd> Add for Vec2x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vec2x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec2x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl<S: Simd> Neg for Vec2x8<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}
