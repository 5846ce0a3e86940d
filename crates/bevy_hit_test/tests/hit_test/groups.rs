//! Groups, switches and spaces.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_hit_test::HitTestSettings;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;

/// The group, its push box and its fist, which is switched off and overlaps its own push box.
fn fighter(rig: &mut Rig, x: f32, facing: f32) -> [Entity; 3] {
    let group = rig.spawn((HitGroup, at(x, 0.0)));
    let push_box = rig.spawn((OrientedRect::new(40.0, 90.0), ChildOf(group)));
    let fist = (HitPoints::circle(8.0), at(25.0 * facing, 20.0 * facing), HitDisabled);
    [group, push_box, rig.spawn((fist, ChildOf(group)))]
}

#[test]
fn fighters_whose_push_boxes_overlap_both_land_a_punch() {
    for mut rig in Rig::in_each_schedule() {
        let [a, b] = [fighter(&mut rig, 0.0, 1.0), fighter(&mut rig, 35.0, -1.0)];
        assert_eq!(rig.step().counts(), [1, 1, 0]);

        [a[2], b[2]].into_iter().for_each(|fist| _ = rig.entity(fist).remove::<HitDisabled>());
        let frame = rig.step();
        assert_eq!(frame.counts(), [2, 3, 0]);
        assert!(frame.contact(a[2], b[1]).is_some() && frame.contact(b[2], a[1]).is_some());

        rig.set(a[2], HitDisabled);
        assert_eq!(rig.step().causes(), [EndCause::Disabled]);
        rig.entity(b[0]).remove::<HitGroup>();
        assert!(rig.step().contact(b[2], b[1]).is_some());
        rig.set(b[0], HitGroup);
        assert_eq!(rig.step().causes(), [EndCause::Filtered]);
    }
}

#[test]
fn an_outer_group_holds_its_inner_ones_and_the_nearest_is_told() {
    let mut rig = Rig::new();
    let team = rig.spawn(HitGroup);
    let [a, b] = [fighter(&mut rig, 0.0, 1.0), fighter(&mut rig, 35.0, -1.0)];
    rig.entity(team).add_children(&[a[0], b[0]]);
    let stranger = rig.spawn((square(1.0), at(500.0, 0.0)));
    assert_eq!(rig.step().counts(), [0, 0, 0]);
    let check = move |groups: HitGroups| {
        let found = [a[1], b[0], team, stranger].map(|entity| groups.of(entity));
        assert_eq!(found, [Some(a[0]), Some(b[0]), Some(team), None]);
        assert!(groups.all(b[2]).eq([b[0], team]));
    };
    rig.world_mut().run_system_once(check).unwrap();

    let count = |filter: HitFilter, hits: &HitQuery| hits.at_point(Vec2::X * 17.0, filter).len();
    let counts = rig.ask(move |hits, _| {
        let all = HitFilter::default;
        [all(), all().except(a[0]), all().only(a[0]), all().except(team)].map(|it| count(it, &hits))
    });
    assert_eq!(counts, [2, 1, 1, 0]);
    assert!(rig.ask(move |hits, _| hits.fits(a[1], Transform::IDENTITY, default())));
}

#[test]
fn a_loop_of_parents_does_not_hang_the_search_for_a_group() {
    let mut rig = Rig::with(HitTestPlugin::new(Update));
    let all = [(); 9].map(|()| rig.spawn(()));
    (0..9).for_each(|nth| rig.set(all[nth], ChildOf(all[if nth == 8 { 3 } else { nth + 1 }])));
    let check = move |groups: HitGroups| assert_eq!(groups.of(all[0]), None);
    rig.world_mut().run_system_once(check).unwrap();
}

#[test]
fn a_child_that_is_switched_on_is_where_its_parent_has_taken_it() {
    for mut rig in Rig::in_each_schedule() {
        let parent = rig.spawn(at(0.0, 0.0));
        let child = rig.spawn((square(10.0), Swept::default(), at(30.0, 0.0), ChildOf(parent)));
        rig.spawn((square(10.0), at(300.0, 0.0)));
        rig.step();
        rig.set(child, HitDisabled);
        assert!(!rig.covers(30.0, 0.0));
        rig.set(parent, at(500.0, 0.0));
        rig.step();
        assert_eq!(rig.entity(child).get::<GlobalTransform>().unwrap().translation().x, 530.0);
        rig.entity(child).remove::<HitDisabled>();
        assert_eq!(rig.step().counts(), [0, 0, 0]);
        assert_eq!([30.0, 530.0].map(|x| rig.covers(x, 0.0)), [false, true]);
    }
}

#[test]
fn what_changes_beneath_a_switch_counts_once_it_is_on() {
    let mut rig = Rig::new();
    let root = rig.spawn((square(4.0), HitDisabled));
    let child = rig.spawn((HitPoints::circle(1.0), at(50.0, 0.0), ChildOf(root)));
    assert!(!rig.covers(0.0, 0.0) && !rig.covers(50.0, 0.0));
    rig.set(root, (square(8.0), at(0.0, 100.0)));
    rig.set(child, HitPoints::circle(9.0));
    rig.step();
    rig.entity(root).remove::<HitDisabled>();
    assert!(rig.covers(3.0, 100.0) && rig.covers(58.0, 100.0));
}

#[test]
fn a_mover_that_is_switched_off_passes_through_walls_and_so_does_any_through_such_a_wall() {
    for switched in 0..2 {
        let mut rig = Rig::new();
        let both = [
            rig.spawn((square(2.0), HitMover::default())),
            rig.spawn((square(2.0), at(10.0, 0.0))),
        ];
        rig.step();
        rig.set(both[switched], HitDisabled);
        assert_eq!(walk(&mut rig, both[0], 20.0), 20.0);
        rig.entity(both[switched]).remove::<HitDisabled>();
        rig.step();
        assert_near(walk(&mut rig, both[0], 0.0), 12.0 + GAP);
    }
}

/// What a mover of width 2 keeps from a wall.
const GAP: f32 = 0.002;

fn walk(rig: &mut Rig, mover: Entity, x: f32) -> f32 {
    rig.set(mover, at(x, 0.0));
    rig.step();
    rig.entity(mover).get::<Transform>().unwrap().translation.x
}

#[test]
fn shapes_meet_only_within_the_nearest_space() {
    for mut rig in Rig::in_each_schedule() {
        let room = rig.spawn((HitSpace(7), at(0.0, 0.0)));
        let [a, b] = [(); 2].map(|()| rig.spawn((square(10.0), ChildOf(room))));
        let outside = rig.spawn(square(10.0));
        let frame = rig.step();
        assert!(frame.counts() == [1, 1, 0] && frame.contact(a, b).is_some());

        rig.set(b, HitSpace(0));
        let frame = rig.step();
        assert_eq!(frame.causes(), [EndCause::Filtered]);
        assert!(frame.counts() == [1, 1, 1] && frame.contact(b, outside).is_some());

        rig.entity(room).get_mut::<HitSpace>().unwrap().0 = 0;
        assert_eq!(rig.step().counts(), [2, 3, 0]);
    }
}

#[test]
fn every_query_asks_in_one_space() {
    let mut rig = Rig::new();
    let tiles = HitGrid::from_fn(UVec2::ONE, Vec2::splat(10.0), |_| true);
    let walls = [0, u32::MAX].map(|space| rig.spawn((tiles.clone(), HitSpace(space))));
    let visitors = [u32::MAX, 5].map(|it| rig.spawn((square(1.0), at(0.0, 90.0), HitSpace(it))));
    rig.step();
    for (space, wall) in [(0, Some(walls[0])), (u32::MAX, Some(walls[1])), (3, None)] {
        rig.ask(move |hits, _| {
            let (here, probe) = (|| HitFilter::default().space(HitSpace(space)), square(2.0));
            let (ray, left) = (Ray2d::new(Vec2::X * -50.0, Dir2::X), at(-50.0, 0.0));
            let slid = hits.slide(&probe, left, Vec2::X * 99.0, &default(), here());
            let found: [Vec<_>; 8] = [
                hits.at_point(Vec2::ZERO, here()).iter().map(|it| it.entity).collect(),
                hits.overlapping(&probe, at(0.0, 0.0), here()).iter().map(|it| it.entity).collect(),
                hits.overlapping_cells(&probe, at(0.0, 0.0), here())
                    .iter()
                    .map(|it| it.entity)
                    .collect(),
                hits.cast_ray(ray, 99.0, here()).iter().map(|it| it.entity).collect(),
                hits.cast_ray_all(ray, 99.0, here()).iter().map(|it| it.entity).collect(),
                hits.cast_shape(&probe, left, Dir2::X, 99.0, here())
                    .iter()
                    .map(|it| it.entity)
                    .collect(),
                hits.nearest(Vec2::ZERO, here()).iter().map(|it| it.entity).collect(),
                slid.touching.iter().map(|it| it.entity).collect(),
            ];
            assert!(found.iter().all(|it| it == wall.as_slice()), "{found:?}");
        });
    }
    let fit = rig.ask(move |hits, _| visitors.map(|it| hits.fits(it, at(0.0, 0.0), default())));
    assert_eq!(fit, [false, true]);
    assert_eq!(rig.ask(move |hits, _| hits.space_of(visitors[1])), HitSpace(5));
}

#[test]
fn a_mover_meets_the_walls_of_its_own_space_and_not_its_own_group() {
    let mut rig = Rig::new();
    let group = rig.spawn((HitGroup, HitSpace(2)));
    let mover = rig.spawn((square(2.0), HitMover::default(), ChildOf(group)));
    rig.spawn((square(2.0), at(10.0, 0.0)));
    rig.spawn((square(2.0), at(20.0, 0.0), ChildOf(group)));
    rig.spawn((square(2.0), at(30.0, 0.0), HitSpace(2)));
    rig.step();
    assert_near(walk(&mut rig, mover, 50.0), 28.0 - GAP);
}

#[test]
fn a_move_to_another_space_is_neither_swept_nor_slid() {
    for (mut rig, is_reparented) in Rig::in_each_schedule().into_iter().zip([false, true, true]) {
        let [lobby, arena] = [1, 2].map(|space| rig.spawn((HitSpace(space), at(0.0, 0.0))));
        rig.spawn((OrientedRect::new(2.0, 200.0), at(50.0, 0.0), ChildOf(arena)));
        let bullet = rig.spawn((square(2.0), Swept::default(), at(0.0, 9.0), ChildOf(lobby)));
        let mover = rig.spawn((square(2.0), HitMover::default(), ChildOf(lobby)));
        rig.step();
        if is_reparented {
            [bullet, mover].into_iter().for_each(|it| rig.set(it, ChildOf(arena)));
        } else {
            rig.set(lobby, HitSpace(2));
        }
        rig.set(bullet, at(100.0, 9.0));
        assert_eq!(walk(&mut rig, mover, 100.0), 100.0);
        assert!(rig.world().resource::<Messages<CollisionStart>>().is_empty());

        rig.set(bullet, at(0.0, 9.0));
        assert_eq!(rig.step().counts(), [1, 1, 0]);
        assert!(walk(&mut rig, mover, 0.0) > 50.0);
    }
}

#[test]
fn a_mover_that_is_switched_on_starts_where_it_is() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn((OrientedRect::new(2.0, 200.0), at(50.0, 0.0)));
        let mover = rig.spawn((square(2.0), HitMover::default(), HitDisabled));
        rig.step();
        rig.entity(mover).remove::<HitDisabled>();
        assert_eq!(walk(&mut rig, mover, 100.0), 100.0);
        assert!(walk(&mut rig, mover, 0.0) > 50.0);
    }
}

#[test]
fn switching_off_a_movers_solid_part_makes_nothing_else_solid() {
    let mut rig = Rig::new();
    rig.spawn((OrientedRect::new(2.0, 200.0), at(50.0, 0.0)));
    let mover = rig.spawn((HitBody, HitMover::default()));
    let push_box = rig.spawn((square(2.0), ChildOf(mover)));
    rig.spawn((HitBody, square(2.0), at(10.0, 0.0), ChildOf(mover)));
    rig.step();
    assert!((47.0..=48.0).contains(&walk(&mut rig, mover, 100.0)));
    walk(&mut rig, mover, 0.0);
    rig.set(push_box, HitDisabled);
    assert_eq!(walk(&mut rig, mover, 100.0), 100.0);
}

#[test]
fn a_crowd_in_one_room_does_not_silence_the_others() {
    let mut rig = Rig::new();
    rig.world_mut().resource_mut::<HitTestSettings>().pair_limit = 1000;
    let heap = |rig: &mut Rig, space, count| -> Vec<_> {
        (0..count).map(|_| rig.spawn((square(10.0), at(77.0, 0.0), HitSpace(space)))).collect()
    };
    let [calm, _] = [1, 2].map(|space| heap(&mut rig, space, 2));
    assert_eq!(rig.step().counts(), [2, 2, 0]);

    let crowd = heap(&mut rig, 2, 200);
    heap(&mut rig, 1, 1);
    let frame = rig.step();
    assert_eq!(frame.counts(), [2, 3, 0]);
    assert!(frame.overloads.iter().map(|it| (it.space.0, it.place.x)).eq([(2, 77.0)]));
    assert_eq!(rig.ask(|_, collisions| collisions.len()), 4);

    rig.set(calm[0], at(0.0, 0.0));
    let frame = rig.step();
    assert_eq!((frame.causes(), frame.overloads.len()), (vec![EndCause::Separated; 2], 1));
    assert_eq!(logged("near (77, 0) in space 2").len(), 1);

    crowd.into_iter().for_each(|entity| rig.entity(entity).despawn());
    let frame = rig.step();
    assert_eq!((frame.counts(), frame.overloads.len()), ([0, 2, 0], 0));
}

#[test]
fn room_after_room_overloading_keeps_the_pairs_bounded() {
    let mut rig = Rig::new();
    rig.world_mut().resource_mut::<HitTestSettings>().pair_limit = 1000;
    let (mut live, mut causes) = (0, Vec::new());
    for space in 0..8 {
        for count in [40, 60] {
            (0..count).for_each(|_| _ = rig.spawn((square(10.0), HitSpace(space))));
            let frame = rig.step();
            live = live + frame.starts.len() - frame.ends.len();
            assert!(live <= 2000 && live == rig.ask(|_, collisions| collisions.len()));
            causes.extend(frame.causes());
        }
    }
    assert!(!causes.is_empty() && causes.iter().all(|&cause| cause == EndCause::Overloaded));
}
