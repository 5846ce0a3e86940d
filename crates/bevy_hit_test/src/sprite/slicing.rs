//! Which pixel of its source a stretched, sliced or tiled sprite shows at each place.

use bevy::prelude::*;

use super::{Look, Renderer};

/// To find the borders of a source's pixels, the smallest of them is split into at most this many
/// columns, and not at all if the sprite would then have more than `FINE_SIDE`.
const MOST_SPLITS: f32 = 8.0;
const FINE_SIDE: f32 = 2048.0;

/// A sprite's layout along one axis: a border at each end, and a middle that may repeat.
/// Lengths are shares of the whole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    source_borders: [f32; 2],
    drawn_borders: [f32; 2],
    /// How often the middle repeats in the sprite's centre, and along its sides.
    repeats: [f32; 2],
    /// Where the source begins among the whole pixels around it, and its length there.
    crop: [f32; 2],
}

/// What one column or row shows, as shares of the source.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub is_middle: bool,
    pub in_center: f32,
    pub on_side: f32,
}

impl Bands {
    pub const STRETCHED: Self = Self {
        source_borders: [0.0; 2],
        drawn_borders: [0.0; 2],
        repeats: [1.0; 2],
        crop: [0.0, 1.0],
    };

    /// The bands along x and y, when a `source` of that size is drawn `size` large.
    pub fn of(sprite: &Look, source: Vec2, size: Vec2) -> [Self; 2] {
        match sprite.image_mode {
            _ if sprite.is_mesh() && sprite.custom_size.is_none() => [Self::STRETCHED; 2],
            SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => [0, 1].map(|axis| {
                let stretch = [tile_x, tile_y][axis].then_some(stretch_value);
                Self {
                    repeats: [repeats(sprite, source[axis], size[axis], stretch); 2],
                    ..Self::STRETCHED
                }
            }),
            SpriteImageMode::Sliced(ref slicer)
                if (slicer.border.min_inset + slicer.border.max_inset).cmplt(source).all() =>
            {
                [0, 1].map(|axis| Self::sliced(sprite, slicer, source, size, axis))
            }
            _ => [Self::STRETCHED; 2],
        }
    }

    fn sliced(
        sprite: &Look,
        slicer: &TextureSlicer,
        source: Vec2,
        size: Vec2,
        axis: usize,
    ) -> Self {
        let fitting_scale = (size / source).min_element();
        let corner_scale = match sprite.renderer {
            // Here the setting is a share of the scale that fits, and no limit to it.
            Renderer::Meshes { is_sprite_mesh: true } => {
                fitting_scale * slicer.max_corner_scale.min(1.0)
            }
            _ => fitting_scale.min(slicer.max_corner_scale),
        };
        let borders = [slicer.border.min_inset[axis], slicer.border.max_inset[axis]];
        let (source, size, both) = (source[axis], size[axis], borders[0] + borders[1]);
        Self {
            source_borders: borders.map(|border| border / source),
            drawn_borders: borders.map(|border| border * corner_scale / size),
            repeats: [slicer.center_scale_mode, slicer.sides_scale_mode].map(|mode| {
                let stretch = match mode {
                    SliceScaleMode::Stretch => None,
                    SliceScaleMode::Tile { stretch_value } => Some(stretch_value),
                };
                repeats(sprite, source - both, size - both * corner_scale, stretch)
            }),
            ..Self::STRETCHED
        }
    }

    /// For a source that begins or ends within a pixel.
    pub fn cropped(self, start: f32, length: f32) -> Self {
        Self { crop: [start, length], ..self }
    }

    /// The fewest equal columns or rows that each show just one of a source's `pixels`. If that would
    /// take too many, the borders of pixels fall within half of one.
    pub fn exact_size(&self, pixels: f32) -> u32 {
        let ([start, end], [drawn_start, drawn_end]) = (self.source_borders, self.drawn_borders);
        let (middle, shown) = (1.0 - drawn_start - drawn_end, pixels * self.crop[1]);
        let [in_center, on_side] =
            self.repeats.map(|it| middle / (it * (1.0 - start - end) * shown));
        // A border of no width gives NaN, which `min` and the comparison below pass over.
        let in_border = (drawn_start + drawn_end) / ((start + end) * shown);
        let finest =
            [in_center, on_side, in_border].into_iter().filter(|&it| it > 0.0).fold(1.0, f32::min);
        let lengths = [1.0, in_center, on_side, in_border, self.crop[0] * pixels * finest];
        let most = (FINE_SIDE * finest).clamp(1.0, MOST_SPLITS) as u8;
        let mut sizes = (1..=most).map(|splits| f32::from(splits) / finest);
        let splits_a_pixel =
            |size: f32| lengths.iter().any(|it| (it * size - (it * size).round()).abs() > 0.01);
        (sizes.find(|&size| !splits_a_pixel(size)).unwrap_or(f32::from(most) / finest).round()
            as u32)
            .max(1)
    }

    /// What is shown `share` of the way from the left or the top.
    pub fn sample(&self, share: f32) -> Sample {
        let ([start, end], [drawn_start, drawn_end]) = (self.source_borders, self.drawn_borders);
        let crop = |shown: f32| self.crop[0] + shown * self.crop[1];
        let border =
            |shown| Sample { is_middle: false, in_center: crop(shown), on_side: crop(shown) };
        if share < drawn_start {
            return border(share / drawn_start * start);
        }
        if 1.0 - share < drawn_end {
            return border(1.0 - (1.0 - share) / drawn_end * end);
        }
        let along = (share - drawn_start) / (1.0 - drawn_start - drawn_end);
        let [in_center, on_side] = self
            .repeats
            .map(|repeats| crop(start + (along * repeats).fract() * (1.0 - start - end)));
        Sample { is_middle: true, in_center, on_side }
    }

    fn bits(&self) -> [[u32; 2]; 4] {
        [self.source_borders, self.drawn_borders, self.repeats, self.crop]
            .map(|pair| pair.map(f32::to_bits))
    }
}

// By bits, so that bands can be part of a cache key even if they hold NaN.
impl PartialEq for Bands {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Bands {}

impl std::hash::Hash for Bands {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

/// How many tiles of length `source * stretch` fill `size`.
fn repeats(sprite: &Look, source: f32, size: f32, stretch: Option<f32>) -> f32 {
    match stretch {
        None => 1.0,
        Some(stretch) if sprite.is_mesh() => size / (source * stretch),
        // A batch keeps a tile at least one unit long, and squeezes in one that is too long.
        Some(stretch) => (size / (source * stretch).max(1.0)).max(1.0),
    }
}
