//! From a sprite and its assets to a shape in the entity's own space.

use bevy::prelude::*;
use hit_test_2d::fit::FitQuality;

use super::cache::{Fit, FitCache};
use super::canvas::Canvas;
use super::drawn::Drawn;
use super::{FitError, FitMode, FitSprite, Look};
use crate::{HitMask, HitPoints, HitPolygon, OrientedRect};

/// A sprite's image or atlas layout, or why it is not there: `None` while it may yet come.
pub(super) type Loaded<'a, A> = Result<&'a A, Option<FitError>>;

/// What a fit comes to.
pub(super) enum Shape {
    Awaited,
    Invalid(FitError),
    /// `None` for a fully transparent picture.
    Rect(Option<OrientedRect>),
    Points(HitPoints, FitQuality),
    Outline(HitPolygon, FitQuality),
    Pixels(HitMask),
    /// The quad, in place of pixels that cannot be read.
    Fallback(OrientedRect, FitError),
}

pub(super) fn fit_shape(
    settings: &FitSprite,
    sprite: &Look,
    anchor: Vec2,
    image: Loaded<Image>,
    layout: Option<Loaded<TextureAtlasLayout>>,
    cache: &mut FitCache,
) -> Shape {
    if let Err(error) = settings.check() {
        return Shape::Invalid(error);
    }
    let missing = || {
        let errors = [image.err().flatten(), layout.and_then(Result::err).flatten()];
        errors.into_iter().flatten().next().map_or(Shape::Awaited, Shape::Invalid)
    };
    let image_size = image.ok().map(Image::size_f32);
    let Some(drawn) = Drawn::new(sprite, anchor, image_size, layout.and_then(Result::ok)) else {
        return missing();
    };
    if !drawn.is_finite() {
        return Shape::Invalid(FitError::InvalidSprite);
    }
    match (settings.mode, image, drawn.source) {
        (FitMode::Quad, ..) => Shape::Rect(Some(drawn.quad())),
        (_, Err(Some(error @ FitError::NoImageAssets)), _) => Shape::Fallback(drawn.quad(), error),
        (_, Err(_), _) | (_, _, None) => missing(),
        (mode, Ok(image), Some(source)) => {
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
        Fit::Outline(outline) => {
            Shape::Outline(outline.polygon(center, pixel_size), outline.fit.quality)
        }
        Fit::Pixels(mask) => Shape::Pixels(HitMask(mask.placed(center, pixel_size))),
        Fit::Trimmed(hull) => Shape::Rect(hull.smallest_rect(pixel_size).map(|rect| {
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
