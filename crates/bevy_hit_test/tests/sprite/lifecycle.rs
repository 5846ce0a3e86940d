//! Adding, changing and removing the components.

use bevy::asset::uuid::Uuid;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_hit_test::FitError;
use bevy_hit_test::prelude::*;

use crate::rig::{Rig, l_block};

fn sized(width: f32, height: f32) -> Sprite {
    Sprite::sized(Vec2::new(width, height))
}

#[test]
fn a_sized_sprite_needs_no_assets_and_hits_in_its_first_frame() {
    let mut rig = Rig::without_assets(HitTestPlugin::default());
    let entities = [FitSprite::quad(), FitSprite::trimmed(), FitSprite::points(16)]
        .map(|fit| rig.world_mut().spawn((sized(90.0, 30.0), fit)).id());
    rig.update();
    assert_eq!(rig.world().resource::<Messages<CollisionStart>>().len(), 3);
    assert_eq!(entities.map(|e| rig.size(e)), [Some([90.0, 30.0]), Some([90.0, 30.0]), None]);

    let image = Handle::from(Uuid::from_u128(2));
    let entity = rig.fit((Sprite { image, ..sized(5.0, 6.0) }, FitSprite::points(16)));
    assert_eq!(rig.size(entity), Some([5.0, 6.0]));
    assert_eq!(rig.outcome(entity).error(), Some(FitError::NoImageAssets));
}

#[test]
fn the_shape_follows_the_sprite_and_its_anchor() {
    let mut rig = Rig::new();
    let entity = rig.fit(FitSprite::default());
    assert_eq!(rig.rect(entity), None);
    rig.set(entity, sized(10.0, 20.0));
    assert_eq!(rig.rect(entity), Some(OrientedRect::new(10.0, 20.0)));
    rig.set(entity, Anchor::BOTTOM_CENTER);
    assert_eq!(rig.rect(entity).unwrap().offset, Vec2::Y * 10.0);
    rig.entity(entity).remove::<Sprite>();
    rig.update();
    assert_eq!(rig.rect(entity), None);
}

#[test]
fn among_many_resting_sprites_each_single_change_is_seen() {
    let mut rig = Rig::without_assets(HitTestPlugin::default());
    let place = |index: u8| Transform::from_xyz(f32::from(index) * 50.0, 0.0, 0.0);
    let row: Vec<_> = (0..40)
        .map(|index| rig.fit((sized(10.0, 20.0), FitSprite::quad(), place(index))))
        .collect();
    for &entity in &row {
        rig.entity(entity).get_mut::<Sprite>().unwrap().custom_size = Some(Vec2::splat(30.0));
        rig.update();
        assert_eq!(rig.size(entity), Some([30.0, 30.0]));
        *rig.entity(entity).get_mut().unwrap() = Anchor::BOTTOM_CENTER;
        rig.update();
        assert_eq!(rig.rect(entity).unwrap().offset, Vec2::Y * 15.0);
    }
    // No change tick tells of these, and each moves another sprite into its row.
    for &entity in &row {
        rig.entity(entity).remove::<Anchor>();
        rig.update();
        assert_eq!(rig.rect(entity).unwrap().offset, Vec2::ZERO);
    }
}

#[test]
fn a_new_mode_replaces_the_old_shape_and_removal_keeps_the_last() {
    let mut rig = Rig::new();
    let entity = rig.fit((sized(40.0, 40.0), FitSprite::quad()));
    rig.set(entity, FitSprite::points(4));
    assert!(rig.rect(entity).is_none() && rig.points(entity).is_some());
    rig.set(entity, FitSprite::trimmed());
    assert!(rig.rect(entity).is_some() && rig.points(entity).is_none());

    rig.entity(entity).remove::<FitSprite>();
    rig.set(entity, sized(1.0, 1.0));
    assert_eq!(rig.size(entity), Some([40.0, 40.0]));
    assert!(!rig.entity(entity).contains::<SpriteFit>());
}

#[test]
fn the_users_own_shape_of_the_other_kind_stays() {
    let mut rig = Rig::new();
    let entity = rig.fit((sized(40.0, 40.0), FitSprite::quad(), HitPoints::circle(50.0)));
    rig.set(entity, sized(20.0, 20.0));
    assert_eq!(rig.points(entity), Some(HitPoints::circle(50.0)));
}

#[test]
fn a_clone_follows_its_own_sprite() {
    let mut rig = Rig::new();
    let original = rig.fit((sized(40.0, 40.0), FitSprite::points(4)));
    let clone = rig.entity(original).clone_and_spawn();
    rig.set(clone, (sized(10.0, 10.0), FitSprite::quad()));
    assert_eq!((rig.size(clone), rig.points(clone)), (Some([10.0, 10.0]), None));
    assert!(rig.points(original).is_some());
}

#[test]
fn an_unchanged_shape_is_not_rewritten() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(l_block()));
    for fit in [FitSprite::quad(), FitSprite::trimmed(), FitSprite::points(8)] {
        let entity = rig.fit((sprite.clone(), fit));
        let ticks = |rig: &Rig| {
            let entity = rig.world().entity(entity);
            let rect = entity.get_change_ticks::<OrientedRect>();
            [
                rect.or(entity.get_change_ticks::<HitPoints>()),
                entity.get_change_ticks::<SpriteFit>(),
            ]
            .map(|ticks| ticks.unwrap().changed)
        };
        let before = ticks(&rig);
        rig.set(entity, Sprite { color: Color::BLACK, ..sprite.clone() });
        assert_eq!(ticks(&rig), before);
    }
}

#[test]
fn no_system_order_is_ambiguous_with_assets() {
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        let mut rig = Rig::with_assets(plugin);
        let strict = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        rig.edit_schedule(PostUpdate, |schedule| _ = schedule.set_build_settings(strict.clone()));
        rig.edit_schedule(FixedPostUpdate, |schedule| {
            _ = schedule.set_build_settings(strict.clone())
        });
        let entity = rig.fit((sized(4.0, 4.0), FitSprite::default()));
        rig.update();
        assert_eq!(rig.size(entity), Some([4.0, 4.0]));
    }
}
