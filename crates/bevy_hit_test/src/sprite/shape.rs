//! From a sprite and its assets to a shape in the entity's own space.

use bevy::prelude::*;
use hit_test_2d::fit::FitQuality;

use super::cache::{Fit, FitCache};
use super::canvas::Canvas;
use super::drawn::Drawn;
use super::{FitError, FitMode, FitSprite};
use crate::{HitPoints, OrientedRect};

/// A sprite's image, as far as it is there.
#[derive(Clone, Copy)]
pub(super) enum Picture<'a> {
    Loaded(&'a Image),
    Awaited,
    /// The app keeps no images, so there is nothing to wait for.
    Unavailable,
}

/// What a fit comes to.
pub(super) enum Shape {
    Awaited,
    Invalid(FitError),
    /// `None` for a fully transparent picture.
    Rect(Option<OrientedRect>),
    Points(HitPoints, FitQuality),
    /// The quad, in place of pixels that cannot be read.
    Fallback(OrientedRect, FitError),
}

pub(super) fn fit_shape(
    settings: &FitSprite,
    sprite: &Sprite,
    anchor: Vec2,
    picture: Picture,
    layout: Option<&TextureAtlasLayout>,
    cache: &mut FitCache,
) -> Shape {
    if let Err(error) = settings.check() {
        return Shape::Invalid(error);
    }
    let image_size = match picture {
        Picture::Loaded(image) => Some(image.size_f32()),
        Picture::Awaited | Picture::Unavailable => None,
    };
    let Some(drawn) = Drawn::new(sprite, anchor, image_size, layout) else {
        return Shape::Awaited;
    };
    if !drawn.is_finite() {
        return Shape::Invalid(FitError::InvalidSprite);
    }
    match (settings.mode, picture, drawn.source) {
        (FitMode::Quad, ..) => Shape::Rect(Some(drawn.quad())),
        (_, Picture::Unavailable, _) => Shape::Fallback(drawn.quad(), FitError::NoImageAssets),
        (_, Picture::Awaited, _) | (_, _, None) => Shape::Awaited,
        (mode, Picture::Loaded(image), Some(source)) => {
            let canvas = Canvas::new(sprite, source, drawn.size, mode);
            let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
            let mirror = Vec2::select(flips, Vec2::NEG_ONE, Vec2::ONE) * source.size().signum();
            let pixel_size = drawn.size / canvas.size.as_vec2() * mirror;
            match cache.get_or_fit(sprite.image.id(), image, canvas, settings) {
                Ok(fit) => place(fit, drawn.center, pixel_size),
                Err(error) => Shape::Fallback(drawn.quad(), error),
            }
        }
    }
}

/// Moves a fit from its canvas onto the quad.
fn place(fit: &mut Fit, center: Vec2, pixel_size: Vec2) -> Shape {
    match fit {
        Fit::Outline(outline) => Shape::Rect(outline.smallest_rect(pixel_size).map(|rect| {
            let offset = center + rect.center;
            OrientedRect::from_size(rect.size).with_offset(offset).with_angle(rect.angle)
        })),
        Fit::Points(fit) => {
            // The canvas's pixels are drawn nearly square. This keeps each point's area.
            let scale = pixel_size.element_product().abs().sqrt();
            let points = fit.points.iter();
            let points = points.map(|p| (center + p.position * pixel_size, p.radius * scale));
            Shape::Points(HitPoints::with_radii(points), fit.quality)
        }
    }
}
