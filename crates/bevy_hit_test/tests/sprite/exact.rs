//! Masks and outlines against the pixels that Bevy puts at each place.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteScalingMode::FillCenter};
use bevy_hit_test::geometry::Shape;
use bevy_hit_test::prelude::*;
use bevy_hit_test::{FitError, FitQuality};

use crate::quads::{placements, regions};
use crate::rig::{Rig, l_block, picture, solid};
use crate::test_seeds::seeded;

/// Every pixel matters.
fn is_opaque(x: u32, y: u32) -> bool {
    (x * x + 3 * y + x * y) % 7 < 3
}

fn mask(rig: &Rig, entity: Entity) -> HitMask {
    rig.world().get::<HitMask>(entity).unwrap().clone()
}

/// How many places over and around a quad differ from all that is drawn within `slack` of them.
fn wrong_places(mask: &HitMask, slack: f32, is_drawn: impl Fn(Vec2) -> bool) -> usize {
    let (geometry, mut rng) = (mask.geometry().unwrap(), seeded(1));
    let size = mask.size().as_vec2() * mask.pixel_size() * 1.2;
    let places = (0..2000).map(|_| mask.offset() + (vec2(rng.f32(), rng.f32()) - 0.5) * size);
    let around = [Vec2::ONE, Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0)].map(|it| it * slack);
    let is_wrong = |&at: &Vec2| {
        around.iter().all(|offset| is_drawn(at + offset) != Shape::from(&geometry).contains(at))
    };
    places.filter(is_wrong).count()
}

/// In world units.
const ROUNDING: f32 = 1e-3;

#[test]
fn one_pixel_is_where_it_is_drawn() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(picture(8, 8, |x, y| (x, y) == (7, 0))));
    for fit in [FitSprite::pixels(), FitSprite::outline(4)] {
        let entity = rig.fit((sprite.clone(), fit));
        assert!(rig.covers(3.5, 3.5) && !rig.covers(2.9, 3.5));
        assert_eq!(rig.outcome(entity).quality(), Some(FitQuality::EXACT));
        rig.set(entity, Sprite { flip_x: true, ..sprite.clone() });
        assert!(rig.covers(-3.5, 3.5) && !rig.covers(3.5, 3.5));
        rig.set(entity, (sprite.clone(), Transform::from_scale(Vec3::splat(3.0))));
        assert_eq!([8.9, 9.1, 11.9, 12.1].map(|it| rig.covers(it, it)), [false, true, true, false]);
        let turn = Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()));
        rig.set(entity, (Anchor::BOTTOM_LEFT, turn));
        assert!(rig.covers(-7.5, 7.5));
        rig.entity(entity).despawn();
    }
}

#[test]
fn a_mask_is_the_pixels_that_bevy_picks() {
    let mut rig = Rig::new();
    let mut regions = regions(&mut rig, picture(128, 96, is_opaque)).to_vec();
    regions.push(Sprite { rect: Some(Rect::new(3.25, 0.5, 40.0, 31.0)), ..regions[0].clone() });
    for region in regions {
        let sized = [None, Some(vec2(70.0, 130.0))]
            .map(|custom_size| Sprite { custom_size, ..region.clone() });
        for (sprite, anchor) in sized.iter().flat_map(placements) {
            let entity = rig.fit((sprite.clone(), anchor, FitSprite::pixels()));
            let (images, layouts) = (rig.world().resource(), rig.world().resource());
            let wrong = wrong_places(&mask(&rig, entity), ROUNDING, |at| {
                let pixel = sprite.compute_pixel_space_point(at, anchor, images, layouts);
                pixel.is_ok_and(|pixel| is_opaque(pixel.x as u32, pixel.y as u32))
            });
            assert_eq!(wrong, 0, "{sprite:?} {anchor:?}");
            rig.entity(entity).despawn();
        }
    }
}

#[test]
fn a_fill_mode_may_cut_through_pixels() {
    let mut rig = Rig::new();
    let image_mode = SpriteImageMode::Scale(FillCenter);
    let sprite = Sprite {
        custom_size: Some(vec2(40.0, 40.0)),
        image_mode,
        ..rig.add(picture(9, 4, is_opaque)).into()
    };
    let entity = rig.fit((sprite, FitSprite::pixels()));
    let is_drawn = |at: Vec2| {
        at.abs().max_element() < 20.0
            && is_opaque((at.x / 10.0 + 4.5) as u32, (2.0 - at.y / 10.0) as u32)
    };
    assert_eq!(wrong_places(&mask(&rig, entity), ROUNDING, is_drawn), 0);
}

/// Bevy 0.20 slices in its shader, so the root's `tests/drawn.rs` checks that by its pixels.
#[cfg(not(bevy_next))]
#[test]
fn sliced_and_tiled_masks_are_exact_where_the_sizes_allow() {
    let mut rig = Rig::new();
    let image = rig.add(picture(64, 48, is_opaque));
    for (size, stretch, is_even) in
        [(vec2(132.0, 104.0), 1.5, true), (vec2(151.3, 109.0), 1.37, false)]
    {
        for (slices, image_mode) in crate::pixels::layouts(size, stretch) {
            let sprite = Sprite { image_mode, custom_size: Some(size), ..image.clone().into() };
            let entity = rig.fit((sprite.clone(), FitSprite::pixels()));
            let is_drawn = |at| crate::pixels::is_shown(&slices, at, is_opaque);
            // Enlarged corners leave a middle that no few columns divide.
            let is_enlarged = matches!(&sprite.image_mode, SpriteImageMode::Sliced(it) if it.max_corner_scale > 1.0);
            let slack = if is_even && !is_enlarged { ROUNDING } else { 1.5 / 16.0 };
            let wrong = wrong_places(&mask(&rig, entity), slack, is_drawn);
            assert_eq!(wrong, 0, "{size} {:?}", sprite.image_mode);
        }
    }
}

#[test]
fn craters_last_until_the_picture_changes() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(solid(40, 40)));
    let [dug, copy] = [(); 2].map(|()| rig.fit((sprite.clone(), FitSprite::pixels())));
    rig.entity(dug).get_mut::<HitMask>().unwrap().set(uvec2(1, 1), false);
    rig.set(dug, Sprite { color: Color::BLACK, flip_x: true, ..sprite.clone() });
    assert!(!mask(&rig, dug).get(uvec2(1, 1)) && mask(&rig, copy).get(uvec2(1, 1)));
    assert_eq!(mask(&rig, dug).pixel_size(), vec2(-1.0, 1.0));

    rig.assets::<Image>().get_mut(&sprite.image).unwrap().set_color_at(5, 6, Color::NONE).unwrap();
    rig.update();
    for entity in [dug, copy] {
        assert!(mask(&rig, entity).get(uvec2(1, 1)) && !mask(&rig, entity).get(uvec2(5, 6)));
    }
}

#[test]
fn each_mode_takes_away_only_its_own_shape() {
    let mut rig = Rig::new();
    let (image, own) = (l_block(), HitCapsule::upright(1.0, 1.0));
    let sprite = Sprite::from_image(rig.add(image.clone()));
    let entity = rig.fit((sprite, own, FitSprite::outline(64)));
    let (outline, quality) = FitSprite::outline(64).fit_outline(&image).unwrap();
    assert_eq!((outline.rings().flatten().count(), quality), (6, FitQuality::EXACT));
    assert_eq!(FitSprite::quad().measure_outline(&image, &outline), Ok(quality));
    assert_eq!(rig.world().get(entity), Some(&outline));

    rig.set(entity, FitSprite::pixels());
    assert_eq!(FitSprite::pixels().fit_pixels(&image), Ok(mask(&rig, entity)));
    assert!(!rig.entity(entity).contains::<HitPolygon>());
    rig.set(entity, FitSprite::outline(2));
    assert_eq!(rig.outcome(entity).error(), Some(FitError::TooFewVertices));
    assert!(
        !rig.entity(entity).contains::<HitMask>() && rig.entity(entity).contains::<HitCapsule>()
    );
}

#[test]
fn too_many_pixels_give_the_quad_and_the_reason() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(solid(16_385, 1)));
    let entity = rig.fit((sprite, FitSprite::pixels()));
    assert_eq!(rig.outcome(entity).error(), Some(FitError::TooManyPixels));
    assert_eq!(rig.size(entity), Some([16_385.0, 1.0]));
}
