//! Nothing that a user puts in a component panics.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteScalingMode::*};
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::{Rig, l_block, picture};
use crate::test_seeds::seeded;

#[test]
fn a_bad_value_gets_one_warning_and_the_entity_rejoins_when_mended() {
    let (good, fit) = (Sprite::sized(Vec2::splat(10.0)), FitSprite::points(4));
    let cases = [
        (good.clone(), fit.with_tolerance(f32::NAN), "tolerance"),
        (good.clone(), fit.with_alpha_threshold(128.0), "alpha_threshold"),
        (good.clone(), FitSprite::points(0), "max_points"),
        (Sprite::sized(Vec2::INFINITY), fit, "custom_size"),
    ];
    for (sprite, bad, cause) in cases {
        let mut rig = Rig::new();
        let name = format!("entity with a bad {cause}");
        let entity = rig.fit((good.clone(), fit, Name::new(name.clone())));
        (0..3).for_each(|_| rig.set(entity, (sprite.clone(), bad)));
        assert!(!rig.covers(0.0, 0.0) && !rig.outcome(entity).is_ready());
        let warnings = logged(&name);
        assert!(matches!(&warnings[..], [only] if only.contains(&format!("{cause}`"))));

        rig.set(entity, (good.clone(), fit));
        assert!(rig.covers(0.0, 0.0) && rig.outcome(entity).error().is_none());
    }
}

fn float(rng: &mut fastrand::Rng) -> f32 {
    let extremes = [0.0, 1e-42, 1e-7, 4e4, 1e9, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let magnitude = if rng.u8(..4) == 0 { extremes[rng.usize(..9)] } else { rng.f32() * 120.0 };
    if rng.u8(..5) == 0 { -magnitude } else { magnitude }
}

fn vector(rng: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(float(rng), float(rng))
}

fn image_mode(rng: &mut fastrand::Rng) -> SpriteImageMode {
    let stretch_value = float(rng);
    match rng.usize(..10) {
        mode @ 0..6 => SpriteImageMode::Scale(
            [FillStart, FillCenter, FillEnd, FitStart, FitCenter, FitEnd][mode],
        ),
        6 => SpriteImageMode::Tiled { tile_x: rng.bool(), tile_y: rng.bool(), stretch_value },
        7 => SpriteImageMode::Sliced(TextureSlicer {
            border: BorderRect { min_inset: vector(rng) / 9.0, max_inset: vector(rng) / 9.0 },
            center_scale_mode: SliceScaleMode::Tile { stretch_value },
            max_corner_scale: float(rng),
            ..default()
        }),
        _ => SpriteImageMode::Auto,
    }
}

#[test]
fn extreme_sprites_give_a_shape_without_nan_or_none() {
    let mut rng = seeded(1);
    let mut rig = Rig::new();
    let mut no_pixels = l_block();
    no_pixels.texture_descriptor.size.width = 0;
    let images = [l_block(), picture(1, 1, |_, _| true), no_pixels].map(|image| rig.add(image));
    let layout = rig.add(TextureAtlasLayout::from_grid(UVec2::splat(40), 2, 2, None, None));
    let entity = rig.fit(());
    for _ in 0..3000 {
        let sprite = Sprite {
            texture_atlas: (rng.u8(..4) == 0)
                .then(|| TextureAtlas { layout: layout.clone(), index: rng.usize(..6) }),
            custom_size: rng.bool().then(|| vector(&mut rng)),
            rect: rng.bool().then(|| Rect { min: vector(&mut rng), max: vector(&mut rng) }),
            image_mode: image_mode(&mut rng),
            flip_x: rng.bool(),
            ..images[rng.usize(..3)].clone().into()
        };
        let fit = [FitSprite::quad(), FitSprite::trimmed(), FitSprite::points(2)][rng.usize(..3)];
        rig.set(entity, (sprite.clone(), Anchor(vector(&mut rng) / 100.0), fit));
        let shapes = format!("{:?} {:?}", rig.rect(entity), rig.points(entity));
        assert!(!shapes.contains("NaN"), "{shapes} for {sprite:?}");
    }
}
