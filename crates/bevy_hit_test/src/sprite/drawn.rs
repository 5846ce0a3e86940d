//! Where Bevy draws a sprite, and which part of its image.
//!
//! This follows `bevy_sprite_render`, which needs a GPU and so cannot be asked.

use bevy::prelude::*;
use bevy::sprite::SpriteScalingMode::{
    FillCenter, FillEnd, FillStart, FitCenter, FitEnd, FitStart,
};

use super::{Look, Renderer};
use crate::OrientedRect;

/// A sprite's quad and what it shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    /// In the entity's own space.
    pub center: Vec2,
    /// Negative where `custom_size` is.
    pub size: Vec2,
    /// The pixels that it shows, if known yet.
    pub source: Option<Rect>,
}

impl Drawn {
    /// Gives `None` while the quad depends on an asset that is not there.
    pub fn new(
        sprite: &Look,
        anchor: Vec2,
        image_size: Option<Vec2>,
        layout: Option<&TextureAtlasLayout>,
    ) -> Option<Self> {
        let source = source_rect(sprite, image_size, layout);
        if sprite.image_mode.uses_slices() && !sprite.is_mesh() {
            return Self::from_slices(sprite, anchor, source, image_size, layout);
        }
        let size = sprite.custom_size.or(sprite.rect.or(source).map(|rect| rect.size()))?;
        let plain = Self { center: -anchor * size, size, source };
        Some(match sprite.image_mode.scale() {
            None => plain,
            Some(FillStart) => plain.cropped(sprite, 0.0),
            Some(FillCenter) => plain.cropped(sprite, 0.5),
            Some(FillEnd) => plain.cropped(sprite, 1.0),
            Some(FitStart) => plain.shrunk(sprite.renderer, anchor, -1.0)?,
            Some(FitCenter) => plain.shrunk(sprite.renderer, anchor, 0.0)?,
            Some(FitEnd) => plain.shrunk(sprite.renderer, anchor, 1.0)?,
        })
    }

    /// Batches have rules of their own for sliced and tiled sprites: an atlas cell overrides `rect`,
    /// tiles fill the whole sheet's size, and the anchor needs `custom_size` or `rect`.
    fn from_slices(
        sprite: &Look,
        anchor: Vec2,
        source: Option<Rect>,
        image_size: Option<Vec2>,
        layout: Option<&TextureAtlasLayout>,
    ) -> Option<Self> {
        let (source, sheet_size) = match &sprite.texture_atlas {
            Some(atlas) => (
                layout.and_then(|layout| layout.textures.get(atlas.index)).map(URect::as_rect),
                layout.map(|layout| layout.size.as_vec2()),
            ),
            None => (source, image_size),
        };
        let size = sprite.custom_size.or(match sprite.image_mode {
            SpriteImageMode::Tiled { .. } => sheet_size,
            _ => source.map(|source| source.size()),
        })?;
        let anchored = sprite.custom_size.unwrap_or(sprite.rect.unwrap_or_default().size());
        Some(Self { center: -anchor * anchored, size, source })
    }

    /// Shows only as much of the source as has the quad's proportions. `align` is 0 for the top or
    /// left part and 1 for the other end.
    fn cropped(self, sprite: &Look, align: f32) -> Self {
        // A batch is flipped and then cropped, and a mesh the other way round.
        let flips = BVec2::new(sprite.flip_x, sprite.flip_y) & BVec2::splat(!sprite.is_mesh());
        let align = Vec2::select(flips, Vec2::splat(1.0 - align), Vec2::splat(align));
        let source = self.source.map(|source| {
            let shown = shrink_to_proportions(source.size(), self.size);
            let min = source.min + (source.size() - shown) * align;
            Rect { min, max: min + shown }
        });
        Self { source, ..self }
    }

    /// Shrinks the quad to the source's proportions. `side` is -1 for the top or left, and 1 for
    /// the bottom or right.
    fn shrunk(self, renderer: Renderer, anchor: Vec2, side: f32) -> Option<Self> {
        let size = shrink_to_proportions(self.size, self.source?.size());
        let slack = (self.size - size) * Vec2::new(side, -side);
        let shift = match renderer {
            // The anchor scales this shift too.
            Renderer::Batches => slack * (anchor + 0.5),
            Renderer::Meshes { is_sprite_mesh: true } => slack * Vec2::new(0.5, -0.5),
            Renderer::Meshes { is_sprite_mesh: false } => slack * 0.5,
        };
        Some(Self { center: shift - anchor * size, size, ..self })
    }

    pub fn is_finite(&self) -> bool {
        let finite_source = self.source.is_none_or(|source| source.size().is_finite());
        self.center.is_finite() && self.size.is_finite() && finite_source
    }

    pub fn quad(&self) -> OrientedRect {
        OrientedRect::from_size(self.size.abs()).with_offset(self.center)
    }
}

/// `rect` within the atlas cell, else the cell, else the image.
fn source_rect(
    sprite: &Look,
    image_size: Option<Vec2>,
    layout: Option<&TextureAtlasLayout>,
) -> Option<Rect> {
    let cell = match &sprite.texture_atlas {
        Some(atlas) => {
            let cells = &layout?.textures;
            // For an index past the end, a batch shows the whole image and a mesh the last cell.
            cells.get(atlas.index).or(cells.last().filter(|_| sprite.is_mesh()))
        }
        None => None,
    };
    match (cell.map(URect::as_rect), sprite.rect) {
        (Some(cell), Some(rect)) => {
            Some(Rect { min: rect.min + cell.min, max: rect.max + cell.min })
        }
        (None, None) => image_size.map(|max| Rect { min: Vec2::ZERO, max }),
        (cell, rect) => cell.or(rect),
    }
}

/// Shortens one side of `size` until it has the proportions of `model`.
fn shrink_to_proportions(size: Vec2, model: Vec2) -> Vec2 {
    let shrunk = model.abs() * (size / model).abs().min_element() * size.signum();
    // A model with no extent has no proportions.
    if shrunk.is_finite() { shrunk } else { size }
}
