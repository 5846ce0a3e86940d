//! Loading, reloading, unloading and the cache.

use std::time::Duration;

use bevy::asset::uuid::Uuid;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::{Rig, picture, solid};

#[test]
fn a_shape_follows_its_image_in_each_schedule() {
    let plugins =
        [HitTestPlugin::default(), HitTestPlugin::new(Update), HitTestPlugin::new(FixedPostUpdate)];
    for (plugin, frames) in plugins.into_iter().zip([1, 2, 2]) {
        let mut rig = Rig::with_assets(plugin);
        let handle = rig.assets::<Image>().reserve_handle();
        let entities = [FitSprite::quad(), FitSprite::trimmed()]
            .map(|fit| rig.fit((Sprite::from_image(handle.clone()), fit)));
        assert!(!rig.covers(0.0, 0.0) && !rig.outcome(entities[0]).is_ready());

        for size in [Some([20.0, 10.0]), Some([30.0, 50.0]), None, Some([8.0, 8.0])] {
            match size {
                Some([w, h]) => rig.assets().insert(&handle, solid(w as u32, h as u32)).unwrap(),
                None => _ = rig.assets::<Image>().remove(&handle),
            }
            (0..frames).for_each(|_| rig.update());
            assert_eq!(entities.map(|entity| rig.size(entity)), [size; 2]);
        }
    }
}

#[test]
fn a_schedule_that_runs_seldom_misses_no_reload() {
    #[derive(bevy::ecs::schedule::ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Seldom;

    let mut rig = Rig::with_assets(HitTestPlugin::new(Seldom));
    rig.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(5)));
    let handle = rig.add(solid(10, 10));
    let entity = rig.fit((Sprite::from_image(handle.clone()), FitSprite::trimmed()));
    rig.world_mut().run_schedule(Seldom);
    rig.assets().insert(&handle, solid(20, 20)).unwrap();
    (0..10).for_each(|_| rig.update());
    assert_eq!(rig.size(entity), Some([10.0, 10.0]));
    rig.world_mut().run_schedule(Seldom);
    assert_eq!(rig.size(entity), Some([20.0, 20.0]));
}

#[test]
fn a_shape_follows_its_atlas_layout() {
    let mut rig = Rig::new();
    let layout = rig.assets::<TextureAtlasLayout>().reserve_handle();
    let sprite = Sprite::from_atlas_image(rig.add(solid(64, 64)), layout.clone().into());
    let entity = rig.fit((sprite, FitSprite::default()));
    assert_eq!(rig.rect(entity), None);
    for side in [16, 32] {
        let grid = TextureAtlasLayout::from_grid(UVec2::splat(side), 2, 2, None, None);
        rig.assets().insert(&layout, grid).unwrap();
        rig.update();
        assert_eq!(rig.size(entity), Some([side as f32; 2]));
    }
}

#[test]
fn what_changed_while_disabled_is_caught_up() {
    let mut rig = Rig::new();
    let handles = [solid(10, 10), solid(10, 10)].map(|image| rig.add(image));
    let entities =
        handles.clone().map(|image| rig.fit((Sprite::from(image), FitSprite::default())));
    entities.into_iter().for_each(|entity| rig.set(entity, Disabled));
    rig.assets().insert(&handles[0], solid(20, 20)).unwrap();
    rig.entity(entities[1]).get_mut::<Sprite>().unwrap().custom_size = Some(Vec2::splat(20.0));
    (0..5).for_each(|_| rig.update());
    for entity in entities {
        rig.entity(entity).remove::<Disabled>();
        rig.update();
        assert_eq!(rig.size(entity), Some([20.0, 20.0]));
    }
}

/// Pixels changed without an event show whether a fit was made again.
#[test]
fn each_cell_is_fitted_once_until_its_image_goes() {
    let mut rig = Rig::new();
    let image = Handle::<Image>::from(Uuid::from_u128(1));
    rig.assets().insert(&image, picture(96, 32, |x, y| y < 8 * (x / 32 + 1))).unwrap();
    let layout = rig.add(TextureAtlasLayout::from_grid(UVec2::splat(32), 3, 1, None, None));
    let cell = |index| {
        Sprite::from_atlas_image(image.clone(), TextureAtlas { layout: layout.clone(), index })
    };
    let shapes = |rig: &mut Rig, index| {
        let [rect, points] =
            [FitSprite::trimmed(), FitSprite::points(8)].map(|fit| rig.fit((cell(index), fit)));
        (rig.size(rect).unwrap()[1], rig.points(points).unwrap())
    };
    let first = [0, 1].map(|index| shapes(&mut rig, index));
    assert_eq!([first[0].0, first[1].0], [8.0, 16.0]);

    *rig.assets::<Image>().get_mut_untracked(&image).unwrap() = solid(96, 32);
    assert_eq!([0, 1].map(|index| shapes(&mut rig, index)), first);
    assert_eq!(shapes(&mut rig, 2).0, 32.0);

    // Adding an image does not clear its fits, so only the removal can have.
    let pixels = rig.assets::<Image>().remove(&image).unwrap();
    rig.update();
    rig.assets().insert(&image, pixels).unwrap();
    assert_eq!(shapes(&mut rig, 0).0, 32.0);
}

#[test]
fn an_unchanged_sprite_does_not_look_at_its_image() {
    let mut rig = Rig::new();
    let (own, other) = (rig.add(solid(10, 10)), rig.add(solid(10, 10)));
    let entity = rig.fit((Sprite::from_image(own.clone()), FitSprite::default()));
    rig.fit((Sprite::from_image(other.clone()), FitSprite::default()));
    *rig.assets::<Image>().get_mut_untracked(&own).unwrap() = solid(20, 20);
    rig.assets().insert(&other, solid(30, 30)).unwrap();
    rig.update();
    assert_eq!(rig.size(entity), Some([10.0, 10.0]));
}

#[test]
fn a_mover_waits_where_it_is_for_its_picture() {
    for on_child in [false, true] {
        let mut rig = Rig::new();
        rig.fit((OrientedRect::new(100.0, 2.0), Transform::from_xyz(0.0, -20.0, 0.0)));
        let handle = rig.assets::<Image>().reserve_handle();
        let mover = rig.world_mut().spawn(HitMover::default().with_up(Dir2::Y)).id();
        let sprite = (Sprite::from_image(handle.clone()), FitSprite::trimmed());
        if on_child {
            rig.fit((sprite, ChildOf(mover)));
        } else {
            rig.set(mover, sprite);
        }
        let mut velocity = Vec2::ZERO;
        for frame in 0..40 {
            if frame == 14 {
                assert_eq!(rig.world().get::<Transform>(mover), Some(&Transform::IDENTITY));
                assert_eq!(velocity.y, -0.44);
                rig.assets().insert(&handle, solid(12, 22)).unwrap();
            }
            let mut entity = rig.entity(mover);
            velocity = entity.get::<Touching>().unwrap().clip_velocity(velocity) - Vec2::Y * 0.44;
            entity.get_mut::<Transform>().unwrap().translation += velocity.extend(0.0);
            rig.update();
        }
        assert!((rig.world().get::<Transform>(mover).unwrap().translation.y + 8.0).abs() < 0.03);
    }
}
