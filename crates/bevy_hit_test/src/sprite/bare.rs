//! The same fits on a bare image, with no entity.

use bevy::prelude::*;
use hit_test_2d::fit::{AlphaMask, FitQuality, FittedPoint, Hull, fit_outline, fit_points};

#[cfg(doc)]
use super::FitMode;
use super::{FitError, FitSprite, alpha};
use crate::{HitMask, HitPoints, HitPolygon, OrientedRect};

impl FitSprite {
    /// The points that [`FitMode::Points`] gives a plain, centred sprite of `image`, and their
    /// quality. Nothing is cached.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn fit_points(&self, image: &Image) -> Result<(HitPoints, FitQuality), FitError> {
        let fit = fit_points(&self.mask(image)?, self.point_settings());
        Ok((HitPoints::with_radii(fit.points.iter().map(|p| (p.position, p.radius))), fit.quality))
    }

    /// The rectangle that [`FitMode::Trimmed`] gives a plain, centred sprite of `image`, or `None`
    /// if no pixel is opaque. Nothing is cached.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn fit_rect(&self, image: &Image) -> Result<Option<OrientedRect>, FitError> {
        let rect = Hull::new(&self.mask(image)?).smallest_rect(Vec2::ONE);
        Ok(rect.map(|r| OrientedRect::from_size(r.size).with_offset(r.center).with_angle(r.angle)))
    }

    /// The polygon that [`FitMode::Outline`] gives a plain, centred sprite of `image`, and its
    /// quality. Nothing is cached.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn fit_outline(&self, image: &Image) -> Result<(HitPolygon, FitQuality), FitError> {
        let fit = fit_outline(&self.mask(image)?, self.max_points as usize);
        Ok((HitPolygon::from_rings(fit.rings), fit.quality))
    }

    /// The mask that [`FitMode::Pixels`] gives a plain, centred sprite of `image`. Nothing is cached.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the pixels cannot be read or are too many.
    pub fn fit_pixels(&self, image: &Image) -> Result<HitMask, FitError> {
        Ok(HitMask(Ok(alpha::exact(image.size(), || self.mask(image))?)))
    }

    /// How well any points, such as edited ones, match a plain, centred sprite of `image`.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn measure(&self, image: &Image, points: &HitPoints) -> Result<FitQuality, FitError> {
        Ok(FitQuality::measure(&self.mask(image)?, &plain(points)))
    }

    /// Like [`measure`](Self::measure), but by area and not by pixel centres, as for an outline.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn measure_area(&self, image: &Image, points: &HitPoints) -> Result<FitQuality, FitError> {
        Ok(FitQuality::of_points(&self.mask(image)?, &plain(points)))
    }

    /// How well any polygon matches a plain, centred sprite of `image`, by area.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or the pixels cannot be read.
    pub fn measure_outline(
        &self,
        image: &Image,
        outline: &HitPolygon,
    ) -> Result<FitQuality, FitError> {
        Ok(FitQuality::of_rings(&self.mask(image)?, &Vec::from_iter(outline.rings())))
    }

    fn mask(&self, image: &Image) -> Result<AlphaMask, FitError> {
        self.check()?;
        alpha::read(image, URect { min: UVec2::ZERO, max: image.size() }, self.min_alpha())
    }
}

fn plain(points: &HitPoints) -> Vec<FittedPoint> {
    points
        .points
        .iter()
        .map(|it| FittedPoint { position: it.position, radius: it.radius })
        .collect()
}
