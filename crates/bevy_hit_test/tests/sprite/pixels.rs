//! Trimmed rectangles and points against the pixels that Bevy puts at each place.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteScalingMode::*};
use bevy_hit_test::prelude::*;

use crate::quads::{placements, regions};
use crate::rig::{Rig, l_block, picture};

/// A lopsided triangle in each 64×48 cell, and a larger one in the last.
fn is_opaque(x: u32, y: u32) -> bool {
    let reach = if x >= 64 && y >= 48 { 100 } else { 84 };
    x % 64 >= 12 && y % 48 >= 8 && x % 64 + 2 * (y % 48) < reach
}

/// Intersection over union of an entity's points with `is_drawn`, sampled over and around `quad`.
fn overlap(points: &HitPoints, quad: Rect, is_drawn: impl Fn(Vec2) -> bool) -> f32 {
    let (mut both, mut either) = (0.0, 0.0);
    for step in 0..100 * 100 {
        let share = (Vec2::new((step % 100) as f32, (step / 100) as f32) + 0.37) / 100.0;
        let at = quad.center() + (share - 0.5) * quad.size() * 1.2;
        let covered = points.points.iter().any(|p| p.position.distance(at) < p.radius);
        let drawn = is_drawn(at);
        both += f32::from(covered && drawn);
        either += f32::from(covered || drawn);
    }
    both / either
}

#[test]
fn shapes_lie_on_the_pixels_that_bevy_picks() {
    let mut rig = Rig::new();
    let sizes = [None, Some(Vec2::new(240.0, 180.0)), Some(Vec2::new(70.0, 130.0))];
    for region in regions(&mut rig, picture(128, 96, is_opaque)) {
        let sized = sizes.map(|custom_size| Sprite { custom_size, ..region.clone() });
        for (sprite, anchor) in sized.iter().flat_map(placements).step_by(3) {
            let [quad, trimmed, points] =
                [FitSprite::quad(), FitSprite::trimmed(), FitSprite::points(48)]
                    .map(|fit| rig.fit((sprite.clone(), anchor, fit)));
            let (images, layouts) = (rig.world().resource(), rig.world().resource());
            let is_drawn = |at| {
                let pixel = sprite.compute_pixel_space_point(at, anchor, images, layouts);
                pixel.is_ok_and(|pixel| is_opaque(pixel.x as u32, pixel.y as u32))
            };
            let whole = rig.rect(quad).unwrap();
            let whole = Rect::from_center_size(whole.offset, whole.size);
            let iou = overlap(&rig.points(points).unwrap(), whole, is_drawn);
            assert!(iou > 0.88, "{iou} for {sprite:?} {anchor:?}");

            // The drawn pixels reach each of the trimmed rectangle's sides, and none passes it.
            let rect = rig.rect(trimmed).unwrap();
            let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
            for step in 0..200 * 200 {
                let share = (Vec2::new((step % 200) as f32, (step / 200) as f32) + 0.5) / 200.0;
                let at = whole.min + share * whole.size();
                if is_drawn(at) {
                    let local = Vec2::from_angle(-rect.angle).rotate(at - rect.offset) / rect.size;
                    (min, max) = (min.min(local), max.max(local));
                }
            }
            for reach in [-min.x, -min.y, max.x, max.y] {
                assert!((0.47..0.501).contains(&reach), "{reach} for {sprite:?} {anchor:?}");
            }
            for entity in [quad, trimmed, points] {
                rig.entity(entity).despawn();
            }
        }
    }
}

/// Ways to slice or tile a 64×48 picture, as Bevy lays them out. Bevy 0.20 does so in its shader.
#[cfg(not(bevy_next))]
pub fn layouts(size: Vec2, stretch_value: f32) -> Vec<(Vec<TextureSlice>, SpriteImageMode)> {
    let source = Rect::new(0.0, 0.0, 64.0, 48.0);
    let whole = TextureSlice { texture_rect: source, draw_size: size, offset: Vec2::ZERO };
    let border = BorderRect { min_inset: Vec2::new(20.0, 14.0), max_inset: Vec2::new(10.0, 6.0) };
    let tile = SliceScaleMode::Tile { stretch_value: 1.5 };
    let slicers = [
        TextureSlicer { border, ..default() },
        TextureSlicer { border, center_scale_mode: tile, max_corner_scale: 2.0, ..default() },
        TextureSlicer { border, sides_scale_mode: tile, ..default() },
    ];
    let sliced =
        slicers.map(|s| (s.compute_slices(source, Some(size)), SpriteImageMode::Sliced(s)));
    let tiled = [(true, true), (true, false)].map(|(tile_x, tile_y)| {
        let mode = SpriteImageMode::Tiled { tile_x, tile_y, stretch_value };
        (whole.clone().tiled(stretch_value, (tile_x, tile_y)), mode)
    });
    sliced.into_iter().chain(tiled).collect()
}

#[cfg(not(bevy_next))]
pub fn is_shown(slices: &[TextureSlice], at: Vec2, is_opaque: fn(u32, u32) -> bool) -> bool {
    slices.iter().any(|slice| {
        let share = (at - slice.offset) / slice.draw_size * Vec2::new(1.0, -1.0);
        let pixel = slice.texture_rect.center() + share * slice.texture_rect.size();
        share.abs().max_element() < 0.5 && is_opaque(pixel.x as u32, pixel.y as u32)
    })
}

#[cfg(not(bevy_next))]
#[test]
fn sliced_and_tiled_sprites_are_fitted_as_bevy_lays_them_out() {
    let (mut rig, size) = (Rig::new(), Vec2::new(150.0, 110.0));
    let image = rig.add(picture(64, 48, is_opaque));
    for (slices, image_mode) in layouts(size, 1.3) {
        let sprite = Sprite { image_mode, custom_size: Some(size), ..image.clone().into() };
        let entity = rig.fit((sprite.clone(), FitSprite::points(128).with_tolerance(0.03)));
        let is_drawn = |at| is_shown(&slices, at, is_opaque);
        let quad = Rect::from_center_size(Vec2::ZERO, size);
        let iou = overlap(&rig.points(entity).unwrap(), quad, is_drawn);
        assert!(iou > 0.93, "{iou} for {:?}", sprite.image_mode);
    }
}

#[test]
fn fill_modes_fit_only_the_part_that_shows() {
    let mut rig = Rig::new();
    // Three squares side by side, with a mark 4, 8 and 12 pixels tall at the top left of each.
    let image = rig.add(picture(96, 32, |x, y| x % 32 < 8 && y < 4 * (x / 32 + 1)));
    let flipped_start = if cfg!(bevy_next) { 8.0 } else { 24.0 };
    let cases = [(FillStart, false, 8.0), (FillCenter, false, 16.0), (FillEnd, false, 24.0)];
    for (mode, flip_x, height) in cases.into_iter().chain([(FillStart, true, flipped_start)]) {
        let sprite = Sprite {
            custom_size: Some(Vec2::splat(64.0)),
            image_mode: SpriteImageMode::Scale(mode),
            flip_x,
            ..image.clone().into()
        };
        let entity = rig.fit((sprite, Anchor::TOP_LEFT, FitSprite::trimmed()));
        let center = Vec2::new(if flip_x { 56.0 } else { 8.0 }, -height / 2.0);
        assert_eq!(rig.rect(entity), Some(OrientedRect::new(16.0, height).with_offset(center)));
    }
}

#[test]
fn an_image_fits_as_its_sprite_does() {
    let mut rig = Rig::new();
    let (image, fit) = (l_block(), FitSprite::points(16));
    let sprite = Sprite::from_image(rig.add(image.clone()));
    let (mut points, quality) = fit.fit_points(&image).unwrap();
    let entity = rig.fit((sprite.clone(), fit));
    assert_eq!(rig.points(entity).as_ref(), Some(&points));
    assert_eq!(rig.outcome(entity).quality(), Some(quality));
    assert!(quality.iou >= 0.95 && rig.covers(16.0, -32.0) && !rig.covers(16.0, 16.0));

    assert_eq!(fit.measure(&image, &points), Ok(quality));
    points.points.truncate(1);
    assert!(fit.measure(&image, &points).unwrap().missed > quality.missed + 0.1);

    let entity = rig.fit((sprite, FitSprite::trimmed()));
    assert_eq!(fit.fit_rect(&image), Ok(rig.rect(entity)));
}
