//! Fitted shapes against sprites.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::{Anchor, SpriteScalingMode::*};
use bevy_hit_test::geometry::Shape;
use bevy_hit_test::prelude::*;

use crate::{photograph, renderer};

/// Each sprite is drawn about the middle of a square of its own.
const SQUARE: u32 = 240;
const SQUARES_A_ROW: u32 = 10;
/// Every so many pixels are looked at.
const STRIDE: usize = 3;
/// Keeps borders off the centres of pixels, where the renderer reads beyond a slice.
const NUDGE: Vec2 = vec2(0.137, 0.071);
/// How far a border may be off, in pixels.
const SLACK: f32 = 0.25;
/// A crop that cuts through the picture's pixels may be off by 1/16 of one. The largest is 10.4 wide.
const CROPPED_SLACK: f32 = 10.4 / 16.0;

type Case = (Sprite, Anchor);

/// 32 × 24 pixels, white where they are opaque.
fn picture(is_opaque: fn(u32, u32) -> bool) -> Image {
    let size = Extent3d { width: 32, height: 24, depth_or_array_layers: 1 };
    let pixel = |index: u32| [255, 255, 255, 255 * u8::from(is_opaque(index % 32, index / 32))];
    let (data, format) = ((0..32 * 24).flat_map(pixel).collect(), TextureFormat::Rgba8UnormSrgb);
    let image = Image::new(size, TextureDimension::D2, data, format, RenderAssetUsages::all());
    Image { sampler: ImageSampler::nearest(), ..image }
}

/// Each way to choose a part of the picture: whole, `rect`, atlas cell, and both.
fn regions(world: &mut World, image: Image) -> [Sprite; 4] {
    let image = world.add_asset(image);
    let layout = world.add_asset(TextureAtlasLayout::from_grid(uvec2(16, 12), 2, 2, None, None));
    let (atlas, rect) = (TextureAtlas { layout, index: 3 }, Rect::new(2.0, 1.0, 14.0, 11.0));
    [(None, None), (None, Some(rect)), (Some(atlas.clone()), None), (Some(atlas), Some(rect))]
        .map(|(texture_atlas, rect)| Sprite { texture_atlas, rect, ..image.clone().into() })
}

/// Each image mode, with each flip and several anchors.
fn cases(region: &Sprite) -> Vec<Case> {
    let (wide, tall) = (vec2(110.0, 46.0), vec2(58.0, 104.0));
    let border = BorderRect { min_inset: vec2(4.0, 3.0), max_inset: vec2(2.0, 1.0) };
    let tile = SliceScaleMode::Tile { stretch_value: 1.5 };
    let sliced = [
        TextureSlicer { border, ..default() },
        TextureSlicer { border, center_scale_mode: tile, max_corner_scale: 2.0, ..default() },
        TextureSlicer { border, sides_scale_mode: tile, max_corner_scale: 0.75, ..default() },
    ];
    let tiled = [(true, true), (true, false), (false, true)]
        .map(|(tile_x, tile_y)| SpriteImageMode::Tiled { tile_x, tile_y, stretch_value: 1.3 });
    let scaled = [FillStart, FillCenter, FillEnd, FitStart, FitCenter, FitEnd];

    let mut modes = vec![(SpriteImageMode::Auto, None), (SpriteImageMode::Auto, Some(wide))];
    modes.extend(tiled.map(|mode| (mode, Some(tall))));
    for size in [wide, tall] {
        modes.extend(scaled.map(|mode| (SpriteImageMode::Scale(mode), Some(size))));
        modes.extend(sliced.clone().map(|slicer| (SpriteImageMode::Sliced(slicer), Some(size))));
    }
    let placings = [
        (false, false, Anchor::CENTER),
        (true, false, Anchor::BOTTOM_LEFT),
        (false, true, Anchor::TOP_RIGHT),
        (true, true, Anchor(vec2(0.25, -0.1))),
    ];
    let place = |(image_mode, custom_size): (SpriteImageMode, _)| {
        placings.map(|(flip_x, flip_y, anchor)| {
            let image_mode = image_mode.clone();
            (Sprite { image_mode, custom_size, flip_x, flip_y, ..region.clone() }, anchor)
        })
    };
    modes.into_iter().flat_map(place).collect()
}

/// The top-left pixel of a case's square.
fn corner(index: usize) -> UVec2 {
    uvec2(index as u32 % SQUARES_A_ROW, index as u32 / SQUARES_A_ROW) * SQUARE
}

/// How many pixels of a square are drawn, and how many disagree with all of `shape` near them.
fn compare(photo: &[u8], corner: UVec2, shape: &Shape, slack: f32) -> (usize, usize) {
    let around = [Vec2::ZERO, Vec2::ONE, Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0)];
    let (mut drawn, mut wrong) = (0, 0);
    for y in (0..SQUARE).step_by(STRIDE) {
        for x in (0..SQUARE).step_by(STRIDE) {
            let pixel = (corner.y + y) * SQUARE * SQUARES_A_ROW + corner.x + x;
            let is_drawn = photo[4 * pixel as usize] > 127;
            let at =
                vec2(x as f32 + 0.5 - SQUARE as f32 / 2.0, SQUARE as f32 / 2.0 - y as f32 - 0.5);
            drawn += usize::from(is_drawn);
            wrong += usize::from(
                around.iter().all(|it| shape.contains(at - NUDGE + it * slack) != is_drawn),
            );
        }
    }
    (drawn, wrong)
}

/// Draws and fits all cases at once, and describes those in which the two disagree.
fn disagreements(
    (app, target): &mut (App, Handle<Image>),
    cases: &[Case],
    fit: FitSprite,
    dress: fn(&mut EntityWorldMut, Sprite),
) -> Vec<String> {
    let spawn = |(index, (sprite, anchor)): (usize, &Case)| {
        let middle = (corner(index) + SQUARE / 2).as_vec2() - (SQUARE * SQUARES_A_ROW / 2) as f32;
        let mut entity = app.world_mut().spawn((*anchor, fit));
        dress(
            entity.insert(Transform::from_xyz(NUDGE.x + middle.x, NUDGE.y - middle.y, 0.0)),
            sprite.clone(),
        );
        entity.id()
    };
    let entities: Vec<_> = cases.iter().enumerate().map(spawn).collect();
    let photo = photograph(app, target);

    let mut faults = Vec::new();
    for (index, (entity, (sprite, anchor))) in entities.into_iter().zip(cases).enumerate() {
        let entity = app.world_mut().entity_mut(entity);
        let pixels = entity.get::<HitMask>().map(|mask| mask.geometry().unwrap());
        let quad = || entity.get::<OrientedRect>().unwrap().quad().into();
        let shape = pixels.as_ref().map_or_else(quad, Shape::from);
        let is_cropped =
            matches!(sprite.image_mode.scale(), Some(FillStart | FillCenter | FillEnd));
        let slack = if is_cropped && pixels.is_some() { CROPPED_SLACK } else { SLACK };
        let (drawn, wrong) = compare(&photo, corner(index), &shape, slack);
        if drawn == 0 || wrong > 0 {
            let Sprite { image_mode, custom_size, rect, flip_x, flip_y, .. } = sprite;
            let (mode, in_atlas) = (fit.mode, sprite.texture_atlas.is_some());
            faults.push(format!(
                "{wrong} wrong and {drawn} drawn: {mode:?} {image_mode:?} {custom_size:?} {rect:?}, \
                 atlas {in_atlas}, flips {flip_x} {flip_y}, {anchor:?}"
            ));
        }
        entity.despawn();
    }
    faults
}

#[cfg(not(bevy_next))]
fn as_mesh(entity: &mut EntityWorldMut, sprite: Sprite) {
    let Sprite { image, texture_atlas, flip_x, flip_y, custom_size, rect, image_mode, .. } = sprite;
    entity.insert(SpriteMesh {
        texture_atlas,
        flip_x,
        flip_y,
        custom_size,
        rect,
        image_mode,
        ..SpriteMesh::from_image(image)
    });
}

#[test]
#[ignore = "needs a graphics driver"]
fn quads_and_masks_are_where_sprites_are_drawn() {
    let mut renderer = renderer(App::new(), SQUARE * SQUARES_A_ROW, ());
    let components: &[(&str, fn(&mut EntityWorldMut, Sprite))] = &[
        ("Sprite", |entity, sprite| _ = entity.insert(sprite)),
        #[cfg(not(bevy_next))]
        ("SpriteMesh", as_mesh),
    ];
    let fits = [
        (FitSprite::quad(), picture(|_, _| true)),
        // Every pixel matters.
        (FitSprite::pixels(), picture(|x, y| (x * x + 3 * y + x * y) % 7 < 3)),
    ];
    let mut faults = Vec::new();
    for (fit, image) in fits {
        for region in regions(renderer.0.world_mut(), image) {
            for &(name, dress) in components {
                let found = disagreements(&mut renderer, &cases(&region), fit, dress);
                faults.extend(found.into_iter().map(|fault| format!("{name}: {fault}")));
            }
        }
    }
    assert!(faults.is_empty(), "{} cases:\n{}", faults.len(), faults.join("\n"));
}
