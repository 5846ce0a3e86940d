//! The stored form of `FitSprite`.

use bevy::prelude::*;
use bevy::world_serialization::DynamicWorldBuilder;
use bevy_hit_test::prelude::*;

use crate::rig::Rig;

#[test]
fn a_saved_world_holds_the_settings_and_is_fitted_afresh() {
    let mut rig = Rig::new();
    let fit = FitSprite::points(5).with_tolerance(0.1);
    let entity = rig.fit((Sprite::sized(Vec2::splat(30.0)), fit));
    let registry = rig.world().resource::<AppTypeRegistry>().read();
    let builder = DynamicWorldBuilder::from_world(rig.world(), &registry);
    let saved = builder.deny_component::<Sprite>().extract_entity(entity).build();
    let text = saved.serialize(&registry).unwrap();
    assert!(text.contains("bevy_hit_test::FitSprite") && !text.contains("SpriteFit"), "{text}");

    let (mut loaded, mut entities) = (Rig::new(), default());
    saved.write_to_world_with(loaded.world_mut(), &mut entities, &registry).unwrap();
    let copy = entities[&entity];
    loaded.update();
    assert_eq!((loaded.world().get(copy), loaded.points(copy)), (Some(&fit), None));
    loaded.set(copy, Sprite::sized(Vec2::splat(30.0)));
    assert_eq!(loaded.points(copy), rig.points(entity));
}

/// Every later version must read this text.
#[cfg(feature = "serialize")]
#[test]
fn the_first_releases_form_is_read_and_checked() {
    let text = "(mode:Points,alpha_threshold:0.25,max_points:12,tolerance:0.1)";
    let fit = FitSprite::points(12).with_tolerance(0.1).with_alpha_threshold(0.25);
    assert_eq!(ron::from_str(text), Ok(fit));
    assert_eq!(ron::from_str(&ron::to_string(&fit).unwrap()), Ok(fit));
    assert_eq!(ron::from_str("(mode:Trimmed)"), Ok(FitSprite::trimmed()));

    let mut rig = Rig::new();
    let bad: FitSprite = ron::from_str("(mode:Points,tolerance:-1.0)").unwrap();
    let entity = rig.fit((Sprite::sized(Vec2::ONE), bad));
    assert_eq!(rig.outcome(entity).error(), Some(bevy_hit_test::FitError::InvalidTolerance));
}

#[cfg(feature = "serialize")]
#[test]
fn postcard_reads_and_writes_what_the_first_release_wrote() {
    let points = FitSprite::points(12).with_tolerance(0.1).with_alpha_threshold(0.25);
    let fits = [FitSprite::quad(), FitSprite::trimmed(), points];
    let bytes = include_bytes!("fixtures/fit_sprite_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((fits, &[][..])));
    assert_eq!(postcard::to_allocvec(&fits).unwrap(), bytes);
}
