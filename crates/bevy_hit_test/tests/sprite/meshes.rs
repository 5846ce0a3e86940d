//! Bevy 0.19's second sprite component.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteAlphaMode, SpriteScalingMode};
use bevy_hit_test::prelude::*;

use crate::rig::{Rig, l_block, picture};

#[test]
fn a_sprite_mesh_is_fitted_as_a_sprite_is_and_followed() {
    let mut rig = Rig::new();
    let image = rig.add(l_block());
    for fit in [FitSprite::quad(), FitSprite::trimmed(), FitSprite::points(8)] {
        let [sprite, mesh] = [(); 2].map(|()| rig.fit((fit, Anchor::BOTTOM_LEFT)));
        for (flip_x, custom_size) in [(false, None), (true, Some(Vec2::new(32.0, 48.0)))] {
            rig.set(sprite, Sprite { flip_x, custom_size, ..Sprite::from_image(image.clone()) });
            rig.set(
                mesh,
                SpriteMesh { flip_x, custom_size, ..SpriteMesh::from_image(image.clone()) },
            );
            assert!(rig.outcome(mesh).is_ready());
            assert_eq!((rig.rect(mesh), rig.points(mesh)), (rig.rect(sprite), rig.points(sprite)));
        }
    }
}

#[test]
fn a_sprite_mesh_follows_the_rules_of_its_own_material() {
    let mut rig = Rig::new();
    let image = rig.add(picture(20, 10, |x, _| x < 10));
    let mesh = SpriteMesh {
        custom_size: Some(Vec2::splat(40.0)),
        image_mode: SpriteImageMode::Scale(SpriteScalingMode::FitStart),
        alpha_mode: SpriteAlphaMode::Opaque,
        ..SpriteMesh::from_image(image)
    };
    let entity = rig.fit((mesh, FitSprite::trimmed()));
    assert_eq!(rig.rect(entity), Some(OrientedRect::new(40.0, 20.0).with_offset(Vec2::Y * -10.0)));
}
