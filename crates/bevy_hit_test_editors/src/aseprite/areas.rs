//! What a layer or a slice covers in each frame.

use std::collections::BTreeSet;

use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::loader::{AsepriteFile, FrameCel};
use bevy::prelude::*;
use bevy_aseprite_ultra::prelude::Aseprite;
use bevy_hit_test::prelude::*;

use crate::listing::listing;

/// How a sprite draws the canvas.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placing {
    pub anchor: Vec2,
    pub size: Option<Vec2>,
}

/// In the canvas's pixels. Without a mask, all of the bounds are covered.
struct Area {
    bounds: Rect,
    mask: Option<HitMask>,
}

#[derive(Default)]
pub(super) struct Areas {
    canvas: Vec2,
    frames: Vec<Vec<Area>>,
}

impl Areas {
    pub fn named(file: &AsepriteFile, name: &str) -> Result<Self> {
        let layers = within(&file.file.layers, |layer| layer.name == name);
        let slices: Vec<_> = file.slices().iter().filter(|it| it.name == name).collect();
        if slices.is_empty() && !layers.contains(&true) {
            let names = file
                .file
                .layers
                .iter()
                .map(|it| it.name)
                .chain(file.slices().iter().map(|it| it.name));
            let names = listing(BTreeSet::from_iter(names).iter().map(|it| format!("{it:?}")));
            return Err(format!("no layer or slice has that name. The file has: {names}").into());
        }
        let (canvas, mut frames) = (uvec2(file.size().0.into(), file.size().1.into()), Vec::new());
        for (index, frame) in file.frames().iter().enumerate() {
            let mut areas = Vec::new();
            for cel in frame.cels.iter().filter(|it| layers.get(it.layer_index) == Some(&true)) {
                areas.extend(painted(file, cel, canvas)?);
            }
            // A key holds until the next, and one with no size hides the slice.
            let keys = slices.iter().filter_map(|slice| {
                let begun = slice.slice_keys.iter().filter(|it| it.frame_number as usize <= index);
                begun.max_by_key(|it| it.frame_number).filter(|it| it.width > 0 && it.height > 0)
            });
            areas.extend(keys.map(|key| {
                let min = ivec2(key.x, key.y).as_vec2();
                Area {
                    bounds: Rect { min, max: min + uvec2(key.width, key.height).as_vec2() },
                    mask: None,
                }
            }));
            frames.push(areas);
        }
        Ok(Self { canvas: canvas.as_vec2(), frames })
    }

    pub fn frames(&self, animation: &Aseprite, Placing { anchor, size }: Placing) -> HitFrames {
        let size = size.unwrap_or(self.canvas);
        let pixel = size / self.canvas;
        let shape = |Area { bounds, mask }: &Area| {
            let center =
                (bounds.center() - self.canvas / 2.0) * pixel * vec2(1.0, -1.0) - anchor * size;
            let rect = mask
                .is_none()
                .then(|| OrientedRect::from_size(bounds.size() * pixel).with_offset(center));
            (rect, mask.clone().map(|it| it.with_offset(center).with_pixel_size(pixel)))
        };
        // While a file is reloaded, the animation may still have fewer frames.
        let frames = self.frames.iter().take(animation.frame_durations.len()).enumerate();
        frames.filter(|(_, areas)| !areas.is_empty()).fold(
            HitFrames::default(),
            |all, (frame, areas)| {
                all.with(animation.get_atlas_index(frame), &Vec::from_iter(areas.iter().map(shape)))
            },
        )
    }
}

/// For each layer, whether it or a group around it is chosen.
pub(super) fn within(layers: &[LayerChunk], is_chosen: impl Fn(&LayerChunk) -> bool) -> Vec<bool> {
    let mut chosen_level = None;
    let is_within = |layer: &LayerChunk| {
        chosen_level = chosen_level.filter(|&it| it < layer.child_level);
        chosen_level = chosen_level.or(is_chosen(layer).then_some(layer.child_level));
        chosen_level.is_some()
    };
    layers.iter().map(is_within).collect()
}

/// The pixels of a cel that are on the canvas and not fully transparent.
fn painted(file: &AsepriteFile, cel: &FrameCel, canvas: UVec2) -> Result<Option<Area>> {
    let (origin, size) = (
        ivec2(cel.origin.0.into(), cel.origin.1.into()),
        ivec2(cel.size.0.into(), cel.size.1.into()),
    );
    let mut pixels = vec![0; 4 * usize::from(cel.size.0) * usize::from(cel.size.1)];
    file.load_image(cel.image_index, &mut pixels)?;
    let is_painted = |at: IVec2| {
        let at = at - origin;
        pixels[4 * (at.y as usize * usize::from(cel.size.0) + at.x as usize) + 3] > 0
    };
    let (min, max) = (origin.max(IVec2::ZERO), (origin + size).min(canvas.as_ivec2()));
    let painted = (min.y..max.y)
        .flat_map(|y| (min.x..max.x).map(move |x| ivec2(x, y)))
        .filter(|&it| is_painted(it));
    let (count, bounds) = painted.fold((0, IRect::EMPTY), |(count, bounds), at| {
        (count + 1, bounds.union(IRect { min: at, max: at + 1 }))
    });
    Ok((count > 0).then(|| {
        let mask = || {
            HitMask::from_fn(bounds.size().as_uvec2(), |at| is_painted(bounds.min + at.as_ivec2()))
        };
        Area {
            bounds: bounds.as_rect(),
            mask: (count < bounds.size().element_product()).then(mask),
        }
    }))
}
