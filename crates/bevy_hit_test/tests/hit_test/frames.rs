//! `HitFrames`. The reference is the same shape as a plain component, mirrored by a `Transform`.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_hit_test::prelude::*;

use crate::backup::{Backup, keep};
use crate::kinds::every_kind;
use crate::log::logged;
use crate::movers::{WALLS, assert_drawn_at, go, wall};
use crate::rig::*;
use crate::test_seeds::seeded;

const SIZE: Vec2 = vec2(40.0, 24.0);

fn sprite() -> Sprite {
    Sprite { texture_atlas: Some(default()), ..Sprite::sized(SIZE) }
}

fn edit(rig: &mut Rig, entity: Entity, edit: impl FnOnce(&mut Sprite)) {
    edit(&mut rig.entity(entity).get_mut::<Sprite>().unwrap());
}

fn show(rig: &mut Rig, entity: Entity, index: usize) -> Frame {
    edit(rig, entity, |it| it.texture_atlas = Some(TextureAtlas { index, ..default() }));
    rig.step()
}

fn punch() -> HitFrames {
    let jab = OrientedRect::new(20.0, 4.0).with_offset(Vec2::X * 20.0);
    let arm = HitCapsule::between(Vec2::ZERO, Vec2::X * 30.0, 2.0);
    HitFrames::default().with(1, &jab).with(2, &(arm, HitPoints::new([Vec2::X * 34.0], 5.0)))
}

#[test]
fn an_overlap_over_several_frames_is_one_pair_and_a_group_keeps_its_own_out() {
    for mut rig in Rig::in_each_schedule() {
        let fighter = rig.spawn((sprite(), HitGroup, square(30.0)));
        let fist = rig.spawn((ChildOf(fighter), punch()));
        let victim = rig.spawn((square(4.0), at(28.0, 0.0)));
        let counts = [0, 1, 2, 3, 2].map(|index| show(&mut rig, fighter, index).counts());
        assert_eq!(counts, [[0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]);
        assert!(rig.step().contact(fist, victim).is_some());
        assert_eq!(rig.entity(fist).get::<HitFrames>().unwrap().shown(), Some(2));

        edit(&mut rig, fighter, |it| it.flip_x = true);
        assert_eq!(rig.step().counts(), [0, 0, 1]);
        assert!(rig.covers(-36.0, 0.0));
    }
}

#[test]
fn every_kind_flips_as_its_picture_does() {
    let mut random = seeded(28);
    let places = [at(0.0, 0.0), at(9.0, -4.0), turned(5.0, 3.0, 90.0), turned(-6.0, 2.0, 25.0)];
    let anchors = [Anchor::CENTER, Anchor::BOTTOM_CENTER, Anchor(vec2(0.25, -0.1))];
    let (mut rig, mut inside) = (Rig::new(), 0);
    for (kind, place) in every_kind().iter().flat_map(|kind| places.map(|it| (kind, it))) {
        let (anchor, root) = (anchors[random.usize(..3)], turned(3.0, 1.0, 10.0));
        let owner = rig.spawn((Sprite::sized(SIZE), anchor, root));
        rig.spawn((ChildOf(owner), place, HitFrames::default().with(0, kind)));
        let other_root = rig.spawn((root, HitSpace(1)));
        let mirror = rig.spawn((ChildOf(other_root), Transform::IDENTITY));
        rig.spawn_shaped(kind, (ChildOf(mirror), place));
        for flips in [BVec2::FALSE, BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE] {
            edit(&mut rig, owner, |it| (it.flip_x, it.flip_y) = (flips.x, flips.y));
            let shift = Vec2::select(flips, -2.0 * anchor.as_vec() * SIZE, Vec2::ZERO);
            let scale = Vec2::select(flips, Vec2::NEG_ONE, Vec2::ONE);
            rig.set(mirror, at(shift.x, shift.y).with_scale(scale.extend(1.0)));
            rig.step();
            let points = [(); 60].map(|()| (vec2(random.f32(), random.f32()) - 0.5) * 70.0);
            let distances = rig.ask(move |hits, _| {
                let filters = [0, 1].map(|it| HitFilter::default().space(HitSpace(it)));
                points.map(|at| filters.clone().map(|it| hits.nearest(at, it).unwrap().distance))
            });
            for [found, expected] in distances {
                assert!((found - expected).abs() < 1e-3, "{kind:?} {place:?} {flips} {anchor:?}");
                inside += usize::from(expected == 0.0);
            }
        }
        [owner, other_root].into_iter().for_each(|it| rig.entity(it).despawn());
    }
    assert!(inside > 100, "{inside}");
}

#[test]
fn parts_of_a_body_hand_over_without_a_new_start() {
    let mut rig = Rig::new();
    let body = rig.spawn((sprite(), HitBody));
    let parts =
        [0, 1].map(|it| rig.spawn((ChildOf(body), HitFrames::default().with(it, &square(8.0)))));
    let other = rig.spawn((square(4.0), at(5.0, 0.0)));
    for (index, starts) in [(0, 1), (1, 0)] {
        let frame = show(&mut rig, body, index);
        assert_eq!(frame.counts(), [starts, 1, 0]);
        assert_eq!(frame.contact(body, other).unwrap().shape, parts[index]);
    }
}

#[test]
fn a_move_is_swept_with_the_new_frame_and_a_flip_is_not_swept() {
    for mut rig in Rig::in_each_schedule() {
        let fighter = rig.spawn((sprite(), Swept::default(), punch()));
        rig.spawn((square(1.0), at(0.0, 0.0)));
        show(&mut rig, fighter, 1);
        edit(&mut rig, fighter, |it| it.flip_x = true);
        assert_eq!(rig.step().counts(), [0, 0, 0]);

        // Only the fist of the next frame reaches this far.
        let wire = rig.spawn((square(1.0), at(-37.0, 100.0)));
        rig.step();
        rig.set(fighter, at(0.0, 200.0));
        assert!(show(&mut rig, fighter, 2).contact(fighter, wire).is_some());
    }
}

#[test]
fn a_mover_stays_out_of_walls_through_its_frames_and_waits_for_its_first() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn((wall(2.0, 500.0), at(21.0, 0.0)));
        let mover = rig.spawn((sprite(), HitFrames::default(), HitMover::new(WALLS)));
        rig.step();
        go(&mut rig, mover, 100.0, 0.0);
        assert_drawn_at(&rig, mover, 0.0, 0.0);

        rig.set(mover, HitFrames::default().with(0, &square(10.0)).with(1, &square(16.0)));
        rig.step();
        go(&mut rig, mover, 100.0, 0.0);
        assert_drawn_at(&rig, mover, 15.0, 0.0);
        show(&mut rig, mover, 1);
        assert_drawn_at(&rig, mover, 12.0, 0.0);
    }
}

#[test]
fn a_replay_reports_what_the_first_run_did() {
    for mut rig in Rig::in_each_schedule() {
        let fighter = rig.spawn((sprite(), punch()));
        let victim = rig.spawn((square(4.0), at(28.0, 0.0)));
        // Some end on the frame that they begin with, so that the component sees no change.
        for story in [[1, 0, 2, 0], [0, 1, 0, 1], [2, 2, 1, 0], [0, 2, 2, 2]] {
            show(&mut rig, fighter, story[0]);
            let mut backup = Backup::take(rig.world(), &[], &[]);
            let sprite = keep::<Sprite>(rig.world().entity(fighter));
            let play = |rig: &mut Rig| {
                let frames = story[1..].iter().map(|&index| show(rig, fighter, index));
                Vec::from_iter(frames.map(|it| (it.counts(), it.contact(fighter, victim))))
            };
            let first = play(&mut rig);
            sprite(&mut rig.entity(fighter));
            backup.put_back(rig.world_mut(), &[]);
            backup.snapshot.restore(rig.world_mut());
            assert_eq!(play(&mut rig), first, "{story:?}");
        }
    }
}

#[test]
fn a_missing_sprite_and_a_bad_frame_get_one_warning_each() {
    let mut rig = Rig::new();
    rig.spawn((Name::new("unframed"), punch()));
    let frames = punch().with(0, &HitPoints::circle(-1.0));
    let fighter = rig.spawn((Name::new("misdrawn"), sprite(), frames));
    (0..3).for_each(|_| _ = rig.step());
    assert!(matches!(&logged("unframed")[..], [line] if line.contains("`Sprite`")));
    assert!(matches!(&logged("misdrawn")[..], [line] if line.contains("negative radius")));
    show(&mut rig, fighter, 1);
    assert!(rig.covers(20.0, 0.0));
}
