//! Keeps each fit, so that copies of a sprite and the frames of an animation are fitted once.

use bevy::asset::RenderAssetUsages;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hit_test_2d::Mask;
use hit_test_2d::fit::{FittedRect, Hull, OutlineFit, PointFit, fit_outline, fit_points};
use wgpu_types::TextureUsages;

use super::canvas::Canvas;
use super::{FitError, FitMode, FitSprite, alpha};
use crate::HitPolygon;

/// With more fits than this, an image starts afresh. It is more than any atlas has cells, and
/// bounds the memory of a sprite whose `rect` never stops moving.
const MAX_FITS_AN_IMAGE: usize = 16_384;

/// What is drawn into such an image never reaches the pixels that a fit reads.
const DRAWN_ON_GPU: TextureUsages =
    TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::STORAGE_BINDING);

/// A fit in the pixels of its [`Canvas`].
pub(super) enum Fit {
    Trimmed(Trimmed),
    Points(PointFit),
    Outline(Outline),
    Pixels(Mask),
}

/// A hull that remembers its last rectangle, since copies of a sprite ask for the same one.
pub(super) struct Trimmed {
    hull: Hull,
    last: Option<(Vec2, Option<FittedRect>)>,
}

impl Trimmed {
    pub fn smallest_rect(&mut self, pixel_size: Vec2) -> Option<FittedRect> {
        self.last.take_if(|(size, _)| *size != pixel_size);
        self.last.get_or_insert_with(|| (pixel_size, self.hull.smallest_rect(pixel_size))).1
    }
}

/// Rings that remember their last few polygons, so that each is compiled once for all copies.
pub(super) struct Outline {
    pub fit: OutlineFit,
    recent: Vec<([Vec2; 2], HitPolygon)>,
}

impl Outline {
    /// One for each way to flip a sprite.
    const MOST_RECENT: usize = 4;

    pub fn polygon(&mut self, center: Vec2, pixel_size: Vec2) -> HitPolygon {
        if let Some((_, known)) = self.recent.iter().find(|(it, _)| *it == [center, pixel_size]) {
            return known.clone();
        }
        let rings = self.fit.rings.iter();
        let polygon = HitPolygon::from_rings(
            rings.map(|ring| ring.iter().map(|it| center + it * pixel_size)),
        );
        self.recent.truncate(Self::MOST_RECENT - 1);
        self.recent.insert(0, ([center, pixel_size], polygon.clone()));
        polygon
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    canvas: Canvas,
    min_alpha: u8,
    mode: FitMode,
    /// The most points and the tolerance's bits.
    limits: (u32, u32),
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
        let (mode, limits) = (settings.mode, (settings.max_points, settings.tolerance.to_bits()));
        let fits = &mut self.0.entry(id).or_default().fits;
        if fits.len() > MAX_FITS_AN_IMAGE {
            fits.clear();
        }
        let key = Key { canvas, min_alpha: settings.min_alpha(), mode, limits };
        let fit = fits.entry(key).or_insert_with(|| {
            let draw = || canvas.draw(image, settings.min_alpha());
            Ok(match mode {
                FitMode::Quad | FitMode::Trimmed => {
                    Fit::Trimmed(Trimmed { hull: Hull::new(&draw()?), last: None })
                }
                FitMode::Points => Fit::Points(fit_points(&draw()?, settings.point_settings())),
                FitMode::Outline => {
                    let fit = fit_outline(&draw()?, settings.max_points as usize);
                    Fit::Outline(Outline { fit, recent: Vec::new() })
                }
                FitMode::Pixels => Fit::Pixels(alpha::exact(canvas.size, draw)?),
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
