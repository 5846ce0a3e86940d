//! A fit that cannot be made says why.

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use bevy_hit_test::FitError;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::{Rig, picture};

#[track_caller]
fn assert_told(rig: &mut Rig, entity: Entity, error: FitError, words: [&str; 2]) {
    (0..3).for_each(|_| rig.set(entity, FitSprite::trimmed()));
    assert_eq!(rig.outcome(entity).error(), Some(error));
    assert!(matches!(&logged(words[0])[..], [only] if only.contains(words[1])));
}

#[test]
fn a_render_target_gets_its_quad() {
    let mut rig = Rig::new();
    let format = picture(1, 1, |_, _| true).texture_descriptor.format;
    let id = Uuid::from_u128(0x7a46e7);
    let image = Handle::<Image>::from(id);
    rig.assets().insert(&image, Image::new_target_texture(30, 20, format, None)).unwrap();
    let entity = rig.fit(Sprite::from_image(image));
    assert_told(&mut rig, entity, FitError::DrawnOnGpu, [&id.to_string(), "render target"]);
    assert_eq!(rig.size(entity), Some([30.0, 20.0]));
}

#[test]
fn an_entity_with_no_sprite() {
    let mut rig = Rig::new();
    let entity = rig.fit(Name::new("spriteless"));
    assert_told(&mut rig, entity, FitError::NoSprite, ["spriteless", "`Sprite`"]);
    rig.set(entity, Sprite::sized(Vec2::ONE));
    assert!(rig.outcome(entity).is_ready() && rig.outcome(entity).error().is_none());
}

#[test]
fn a_size_that_no_asset_can_ever_give() {
    let mut rig = Rig::without_assets(HitTestPlugin::default());
    let unsized_sprite = Sprite::from_image(Handle::from(Uuid::from_u128(3)));
    let entity = rig.fit((unsized_sprite, Name::new("unsized on a server")));
    assert_told(&mut rig, entity, FitError::NoImageAssets, ["unsized on a server", "ImagePlugin"]);

    let atlas = TextureAtlas::from(Handle::from(Uuid::from_u128(4)));
    let entity =
        rig.fit((Sprite::from_atlas_image(default(), atlas), Name::new("cell on a server")));
    assert_told(
        &mut rig,
        entity,
        FitError::NoAtlasAssets,
        ["cell on a server", "TextureAtlasPlugin"],
    );
}

#[test]
fn an_image_that_fails_to_load() {
    let mut rig = Rig::new();
    rig.register_asset_loader(bevy::image::ImageLoader::new(default()));
    let image = rig.world().resource::<AssetServer>().load("no such picture.png");
    let entity =
        rig.fit((Sprite::from(image.clone()), FitSprite::trimmed(), Name::new("misspelt")));
    while !rig.world().resource::<AssetServer>().load_state(&image).is_failed() {
        rig.update();
    }
    assert_eq!(rig.outcome(entity).error(), Some(FitError::LoadFailed));
    assert_told(&mut rig, entity, FitError::LoadFailed, ["misspelt", "failed to load"]);
}

#[test]
fn a_sprite_that_is_removed_with_all_that_it_requires_ends_its_pairs() {
    let mut rig = Rig::new();
    let [_, leaving] = [(); 2].map(|()| rig.fit((Sprite::default(), OrientedRect::new(9.0, 9.0))));
    rig.entity(leaving).remove_with_requires::<Sprite>();
    rig.update();
    assert_eq!(rig.world().resource::<Messages<CollisionEnd>>().len(), 1);
}
