//! Fitted quads against Bevy's own sprite geometry.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteScalingMode::*};
use bevy_hit_test::prelude::*;

use crate::rig::{Rig, solid};

const ANCHORS: [Anchor; 10] = [
    Anchor::BOTTOM_LEFT,
    Anchor::BOTTOM_CENTER,
    Anchor::BOTTOM_RIGHT,
    Anchor::CENTER_LEFT,
    Anchor::CENTER,
    Anchor::CENTER_RIGHT,
    Anchor::TOP_LEFT,
    Anchor::TOP_CENTER,
    Anchor::TOP_RIGHT,
    Anchor(Vec2::new(0.25, -1.5)),
];

/// `sprite` with each anchor and each flip.
pub fn placements(sprite: &Sprite) -> impl Iterator<Item = (Sprite, Anchor)> {
    let flips = [(false, false), (true, false), (false, true), (true, true)];
    flips.into_iter().flat_map(move |(flip_x, flip_y)| {
        ANCHORS.map(|anchor| (Sprite { flip_x, flip_y, ..sprite.clone() }, anchor))
    })
}

/// Each way to choose a part of a 128×96 `image`: whole, `rect`, atlas cell, and both.
pub fn regions(rig: &mut Rig, image: Image) -> [Sprite; 4] {
    let image = rig.add(image);
    let layout = rig.add(TextureAtlasLayout::from_grid(UVec2::new(64, 48), 2, 2, None, None));
    let (atlas, rect) = (TextureAtlas { layout, index: 3 }, Rect::new(8.0, 4.0, 48.0, 40.0));
    [(None, None), (None, Some(rect)), (Some(atlas.clone()), None), (Some(atlas), Some(rect))]
        .map(|(texture_atlas, rect)| Sprite { texture_atlas, rect, ..image.clone().into() })
}

#[test]
fn an_anchored_sprite_covers_where_it_is_drawn() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(solid(64, 32)));
    let transform = Transform::from_xyz(100.0, 100.0, 0.0);
    rig.fit((sprite, Anchor::BOTTOM_LEFT, transform, FitSprite::default()));
    assert!(rig.covers(100.1, 100.1) && rig.covers(163.9, 131.9));
    for (x, y) in [(99.9, 116.0), (164.1, 116.0), (132.0, 99.9), (132.0, 132.1)] {
        assert!(!rig.covers(x, y));
    }
}

/// Bevy 0.20 keeps that system private. The root's `tests/drawn.rs` checks both versions by their pixels.
#[cfg(not(bevy_next))]
#[test]
fn quads_equal_the_bounds_that_bevy_computes() {
    use bevy::{camera::primitives::Aabb, sprite::calculate_bounds_2d};

    let mut rig = Rig::new();
    rig.init_asset::<Mesh>().add_systems(Update, calculate_bounds_2d);
    let tiled = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 0.7 };
    let sliced =
        SpriteImageMode::Sliced(TextureSlicer { border: BorderRect::all(5.0), ..default() });
    let filled = [FillStart, FillCenter, FillEnd].map(SpriteImageMode::Scale);
    let size = Some(Vec2::new(200.0, 70.0));
    let mut kinds = vec![(SpriteImageMode::Auto, None), (SpriteImageMode::Auto, size)];
    kinds.extend(filled.into_iter().chain([tiled, sliced]).map(|mode| (mode, size)));
    kinds.extend([FitStart, FitEnd, FillEnd].map(|mode| (SpriteImageMode::Scale(mode), None)));

    let mut entities = Vec::new();
    for region in regions(&mut rig, solid(128, 96)) {
        for (image_mode, custom_size) in kinds.clone() {
            for placed in placements(&Sprite { image_mode, custom_size, ..region.clone() }) {
                entities.push(rig.world_mut().spawn((placed, FitSprite::default())).id());
            }
        }
    }
    rig.update();
    for entity in entities {
        let bounds = rig.world().get::<Aabb>(entity).unwrap();
        let expected = OrientedRect::from_size(bounds.half_extents.truncate() * 2.0)
            .with_offset(bounds.center.truncate());
        assert_eq!(rig.rect(entity), Some(expected), "{:?}", rig.world().get::<Sprite>(entity));
    }
}

/// Bevy's bounds ignore the `Fit` modes, so these are the quads that its renderer draws.
#[test]
fn fit_modes_shrink_the_quad() {
    let (wide, tall) = (Vec2::new(200.0, 40.0), Vec2::new(80.0, 100.0));
    // The centre for each anchor: centre, bottom-left and top-right.
    let cases = [
        (FitCenter, wide, [(0.0, 0.0), (40.0, 20.0), (-40.0, -20.0)]),
        (FitCenter, tall, [(0.0, 0.0), (40.0, 20.0), (-40.0, -20.0)]),
        #[cfg(not(bevy_next))]
        (FitStart, wide, [(-60.0, 0.0), (40.0, 20.0), (-160.0, -20.0)]),
        #[cfg(not(bevy_next))]
        (FitStart, tall, [(0.0, 30.0), (40.0, 20.0), (-40.0, 40.0)]),
        #[cfg(not(bevy_next))]
        (FitEnd, wide, [(60.0, 0.0), (40.0, 20.0), (80.0, -20.0)]),
        #[cfg(not(bevy_next))]
        (FitEnd, tall, [(0.0, -30.0), (40.0, 20.0), (-40.0, -80.0)]),
        #[cfg(bevy_next)]
        (FitStart, wide, [(-60.0, 0.0), (-20.0, 20.0), (-100.0, -20.0)]),
        #[cfg(bevy_next)]
        (FitEnd, tall, [(0.0, -30.0), (40.0, -10.0), (-40.0, -50.0)]),
    ];
    let mut rig = Rig::new();
    let image = rig.add(solid(64, 32));
    for (mode, size, centers) in cases {
        let anchors = [Anchor::CENTER, Anchor::BOTTOM_LEFT, Anchor::TOP_RIGHT];
        for (anchor, center) in anchors.into_iter().zip(centers) {
            for flip in [false, true] {
                let sprite = Sprite {
                    custom_size: Some(size),
                    image_mode: SpriteImageMode::Scale(mode),
                    flip_x: flip,
                    flip_y: flip,
                    ..image.clone().into()
                };
                let entity = rig.fit((sprite, anchor, FitSprite::default()));
                let expected = OrientedRect::new(80.0, 40.0).with_offset(center.into());
                assert_eq!(rig.rect(entity), Some(expected), "{mode:?} {size} {anchor:?}");
            }
        }
    }
}
