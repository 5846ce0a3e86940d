//! Keeps each fit, so that copies of a sprite and the frames of an animation are fitted once.

use bevy::asset::RenderAssetUsages;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hit_test_2d::fit::{FittedRect, Hull, PointFit, fit_points};
use wgpu_types::TextureUsages;

use super::canvas::Canvas;
use super::{FitError, FitMode, FitSprite};

/// With more fits than this, an image starts afresh. It is more than any atlas has cells, and
/// bounds the memory of a sprite whose `rect` never stops moving.
const MAX_FITS_AN_IMAGE: usize = 16_384;

/// What is drawn into such an image never reaches the pixels that a fit reads.
const DRAWN_ON_GPU: TextureUsages =
    TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::STORAGE_BINDING);

/// A fit in the pixels of its [`Canvas`].
pub(super) enum Fit {
    Outline(Outline),
    Points(PointFit),
}

/// A hull that remembers its last rectangle, since copies of a sprite ask for the same one.
pub(super) struct Outline {
    hull: Hull,
    last: Option<(Vec2, Option<FittedRect>)>,
}

impl Outline {
    pub fn smallest_rect(&mut self, pixel_size: Vec2) -> Option<FittedRect> {
        self.last.take_if(|(size, _)| *size != pixel_size);
        self.last.get_or_insert_with(|| (pixel_size, self.hull.smallest_rect(pixel_size))).1
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    canvas: Canvas,
    min_alpha: u8,
    /// The most points and the tolerance's bits, or `None` for an outline.
    points: Option<(u32, u32)>,
}

#[derive(Default)]
struct ImageFits {
    fits: HashMap<Key, Result<Fit, FitError>>,
    has_warned: bool,
}

#[derive(Resource, Default)]
pub(super) struct FitCache(HashMap<AssetId<Image>, ImageFits>);

impl FitCache {
    pub fn get_or_fit(
        &mut self,
        id: AssetId<Image>,
        image: &Image,
        canvas: Canvas,
        settings: &FitSprite,
    ) -> Result<&mut Fit, FitError> {
        // Such pixels last until their upload. Reading them would make the shape depend on timing.
        if !image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
            return Err(FitError::GpuOnly);
        }
        if image.texture_descriptor.usage.intersects(DRAWN_ON_GPU) {
            return Err(FitError::DrawnOnGpu);
        }
        let points = (settings.mode == FitMode::Points)
            .then_some((settings.max_points, settings.tolerance.to_bits()));
        let fits = &mut self.0.entry(id).or_default().fits;
        if fits.len() > MAX_FITS_AN_IMAGE {
            fits.clear();
        }
        let key = Key { canvas, min_alpha: settings.min_alpha(), points };
        let fit = fits.entry(key).or_insert_with(|| {
            let mask = canvas.draw(image, settings.min_alpha())?;
            Ok(match points {
                Some(_) => Fit::Points(fit_points(&mask, settings.point_settings())),
                None => Fit::Outline(Outline { hull: Hull::new(&mask), last: None }),
            })
        });
        fit.as_mut().map_err(|error| *error)
    }

    /// Says that an image cannot be read, once however many sprites use it.
    pub fn warn_unreadable(&mut self, image: &Handle<Image>, error: FitError) {
        if !std::mem::replace(&mut self.0.entry(image.id()).or_default().has_warned, true) {
            let name = image.path().map_or_else(|| image.id().to_string(), ToString::to_string);
            warn!("FitSprite cannot read {name}, so its sprites use their whole quads: {error}.");
        }
    }

    pub fn forget_fits(&mut self, image: AssetId<Image>) {
        if let Some(entry) = self.0.get_mut(&image) {
            entry.fits = HashMap::default();
        }
    }

    pub fn forget_image(&mut self, image: AssetId<Image>) {
        self.0.remove(&image);
    }
}
