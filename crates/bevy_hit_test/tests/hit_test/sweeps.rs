use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;

fn bullet(rig: &mut Rig, x: f32, y: f32) -> Entity {
    rig.spawn((HitPoints::circle(1.0), Swept::default(), at(x, y)))
}

fn wall(rig: &mut Rig, x: f32) -> Entity {
    rig.spawn((OrientedRect::new(2.0, 100.0), at(x, 0.0)))
}

/// Moves entities in one step, which must give one start, and one end in the next.
#[track_caller]
fn passes_through(rig: &mut Rig, moves: &[(Entity, Transform)]) -> Contact {
    assert_eq!(rig.step().counts(), [0; 3]);
    moves.iter().for_each(|&(entity, to)| rig.set(entity, to));
    let frame = rig.step();
    assert_eq!(frame.counts(), [1, 1, 0]);
    let next = rig.step();
    assert_eq!((next.counts(), next.causes()), ([0, 0, 1], vec![EndCause::Separated]));
    frame.starts[0].seen_from(moves[0].0).unwrap().contact
}

#[track_caller]
fn misses(rig: &mut Rig, moves: &[(Entity, Transform)]) {
    rig.step();
    moves.iter().for_each(|&(entity, to)| rig.set(entity, to));
    assert!((0..2).all(|_| rig.step().counts() == [0; 3]));
}

#[test]
fn a_bullet_does_not_pass_through_a_wall() {
    for mut rig in Rig::in_each_schedule() {
        wall(&mut rig, 0.0);
        let bullet = bullet(&mut rig, -50.0, 0.0);
        let hit = passes_through(&mut rig, &[(bullet, at(50.0, 0.0))]);
        assert!(
            (hit.time_of_impact - 0.48).abs() < 1e-6 && hit.point.abs_diff_eq(Vec2::NEG_X, 1e-3),
            "{hit:?}"
        );
        assert_eq!((hit.normal, hit.depth), (Vec2::X, 0.0));
    }
}

#[test]
fn a_bullet_that_flies_on_ends_in_the_next_step() {
    for stop in [0.0, 50.0] {
        let mut rig = Rig::new();
        wall(&mut rig, 0.0);
        let bullet = bullet(&mut rig, -50.0, 0.0);
        rig.step();
        let counts = [stop, 150.0].map(|x| {
            rig.set(bullet, at(x, 0.0));
            rig.step().counts()
        });
        assert_eq!(counts, [[1, 1, 0], [0, 0, 1]]);
    }
}

#[test]
fn a_swinging_bar_sweeps_its_arc() {
    let bar = OrientedRect::new(100.0, 4.0);
    for (target, degrees, hits) in [
        ((50.0, 50.0), 90.0, true),
        ((50.0, 50.0), 270.0, false),
        ((75.0, 75.0), 90.0, false),
        ((73.0, 73.0), 90.0, true),
    ] {
        for as_body in [false, true] {
            let mut rig = Rig::new();
            rig.spawn((HitPoints::circle(5.0), at(target.0, target.1)));
            let blade = if as_body {
                rig.spawn((HitBody, Swept::default(), children![(bar, at(50.0, 0.0))]))
            } else {
                rig.spawn((bar.with_offset(Vec2::X * 50.0), Swept::default()))
            };
            let swing = [(blade, turned(0.0, 0.0, degrees))];
            if !hits {
                misses(&mut rig, &swing);
            } else if target.0 == 50.0 {
                let angle = 45.0 - (7.0 / 50_f32.hypot(50.0)).asin().to_degrees();
                assert_near(passes_through(&mut rig, &swing).time_of_impact, angle / 90.0);
            } else {
                passes_through(&mut rig, &swing);
            }
        }
    }
}

#[test]
fn swept_shapes_meet_only_if_they_are_there_at_the_same_time() {
    let mut rig = Rig::new();
    let (a, b) = (bullet(&mut rig, -50.0, 0.0), bullet(&mut rig, 50.0, 0.0));
    assert_near(
        passes_through(&mut rig, &[(a, at(50.0, 0.0)), (b, at(-50.0, 0.0))]).time_of_impact,
        0.49,
    );

    let mut rig = Rig::new();
    let (a, b) = (bullet(&mut rig, -20.0, 0.0), bullet(&mut rig, 0.0, -80.0));
    misses(&mut rig, &[(a, at(80.0, 0.0)), (b, at(0.0, 20.0))]);
}

#[test]
fn near_misses_and_flush_slides_stay_misses() {
    let mut rig = Rig::new();
    rig.spawn((square(10.0), at(20.0, -20.0)));
    let diagonal = bullet(&mut rig, -50.0, -50.0);
    misses(&mut rig, &[(diagonal, at(50.0, 50.0))]);

    let slider = rig.spawn((square(10.0), Swept::default(), at(-500.0, -30.0)));
    misses(&mut rig, &[(slider, at(500.0, -30.0))]);
}

#[test]
fn a_wall_that_moves_past_a_bullet_meets_it() {
    let mut rig = Rig::new();
    let (bullet, wall) = (bullet(&mut rig, -3.0, 0.0), wall(&mut rig, 0.0));
    assert_near(
        passes_through(&mut rig, &[(bullet, at(87.0, 0.0)), (wall, at(-10.0, 0.0))]).time_of_impact,
        0.01,
    );
    // But one that wraps around the screen has not come that way.
    misses(&mut rig, &[(wall, at(1000.0, 0.0))]);
}

#[test]
fn the_earliest_hit_is_one_call_away() {
    let mut rig = Rig::new();
    let walls = [30.0, -30.0, 0.0].map(|x| wall(&mut rig, x));
    let bullet = bullet(&mut rig, -50.0, 0.0);
    rig.step();
    rig.set(bullet, at(50.0, 0.0));
    assert_eq!(rig.step().counts(), [3, 3, 0]);
    assert_eq!(rig.ask(move |_, now| now.earliest(bullet, |_| true).unwrap().other), walls[1]);
    assert_eq!(
        rig.ask(move |_, now| now.earliest(bullet, |wall| wall != walls[1]).unwrap().other),
        walls[2]
    );
    let all = rig.ask(move |_, now| Vec::from_iter(now.with(bullet).map(|hit| hit.other)));
    assert_eq!(all, [walls[1], walls[2], walls[0]]);
}

#[test]
fn spawning_enabling_and_teleporting_are_not_swept() {
    for mut rig in Rig::in_each_schedule() {
        wall(&mut rig, 20.0);
        let body = rig.spawn((HitBody, Swept::default(), at(50.0, 0.0), children![square(2.0)]));
        assert_eq!(rig.step().counts(), [0; 3]);
        rig.entity(body).insert(at(-50.0, 0.0)).get_mut::<Swept>().unwrap().teleport();
        assert_eq!(rig.step().counts(), [0; 3]);
        // The mark lasts for one step.
        passes_through(&mut rig, &[(body, at(50.0, 0.0))]);

        rig.set(body, Disabled);
        rig.step();
        rig.entity(body).remove::<Disabled>().insert(at(-50.0, 0.0));
        assert_eq!(rig.step().counts(), [0; 3]);
    }
}

#[test]
fn a_way_can_begin_at_the_muzzle() {
    for mut rig in Rig::in_each_schedule() {
        wall(&mut rig, 0.0);
        rig.spawn((
            HitBody,
            Swept::starting_at(at(-50.0, 0.0)),
            at(50.0, 0.0),
            children![square(2.0)],
        ));
        assert_near(rig.step().starts[0].contact.time_of_impact, 0.48);
        assert_eq!(rig.step().counts(), [0, 0, 1]);
    }
}

#[test]
fn a_fast_ball_that_is_put_back_at_each_touch_stays_in_its_box() {
    for mut rig in Rig::in_each_schedule() {
        for side in [-50.0, 50.0] {
            wall(&mut rig, side);
            rig.spawn((OrientedRect::new(100.0, 2.0), at(0.0, side)));
        }
        let ball = bullet(&mut rig, 0.0, 0.0);
        rig.step();
        let (mut place, mut velocity, mut bounces) = (Vec2::ZERO, Vec2::new(90.0, 55.0), 0);
        for _ in 0..300 {
            rig.set(ball, at(place.x + velocity.x, place.y + velocity.y));
            rig.step();
            let hit = rig.ask(move |_, now| now.earliest(ball, |_| true)).map(|hit| hit.contact);
            place += velocity * hit.map_or(1.0, |hit| hit.time_of_impact);
            if let Some(hit) = hit {
                (velocity, bounces) = (velocity.reflect(hit.normal), bounces + 1);
                rig.entity(ball).get_mut::<Swept>().unwrap().restart_from(at(place.x, place.y));
            }
            assert!(place.abs().max_element() < 48.01, "{place}");
        }
        assert!(bounces > 200);
    }
}

#[test]
fn a_child_swings_about_whichever_entity_turned() {
    let sword = OrientedRect::new(40.0, 2.0);
    for (x, hit) in [(52.0, true), (8.0, false)] {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((HitPoints::circle(2.0), at(x, 0.0)));
            let bearer = rig.spawn((
                turned(0.0, 0.0, -45.0),
                children![(sword, Swept::default(), at(35.0, 0.0))],
            ));
            rig.step();
            rig.set(bearer, turned(0.0, 0.0, 45.0));
            assert_eq!(rig.step().starts.len(), usize::from(hit));
        }
    }
    let mut rig = Rig::new();
    rig.spawn((HitPoints::circle(2.0), at(135.0, 0.0)));
    let body = rig.spawn((HitBody, Swept::default()));
    let rotor = rig.spawn((OrientedRect::new(40.0, 2.0), turned(100.0, 0.0, -45.0), ChildOf(body)));
    misses(&mut rig, &[(rotor, turned(100.0, 0.0, 45.0))]);
}

#[test]
fn a_pooled_bullet_is_not_swept_from_where_it_was_parked() {
    let mut rig = Rig::new();
    wall(&mut rig, 0.0);
    let bullet = bullet(&mut rig, 50.0, 0.0);
    rig.step();
    rig.entity(bullet).insert(Disabled).remove::<Disabled>().insert(at(-50.0, 0.0));
    assert_eq!(rig.step().counts(), [0; 3]);

    rig.entity(bullet).insert(Disabled).get_mut::<Swept>().unwrap().restart_from(at(10.0, 0.0));
    rig.step();
    rig.entity(bullet).remove::<Disabled>().insert(at(-10.0, 0.0));
    assert_near(rig.step().starts[0].contact.time_of_impact, 0.4);
}

#[test]
fn the_first_swept_shape_in_a_world_sees_the_others_move() {
    let mut rig = Rig::new();
    let wall = wall(&mut rig, 0.0);
    rig.step();
    rig.spawn((HitPoints::circle(1.0), Swept::starting_at(at(-3.0, 0.0)), at(87.0, 0.0)));
    rig.set(wall, at(-10.0, 0.0));
    assert_near(rig.step().starts[0].contact.time_of_impact, 0.01);
}

#[test]
fn a_huge_jump_is_still_exact() {
    let mut rig = Rig::new();
    wall(&mut rig, 0.0);
    let dart = rig.spawn((square(2.0), Swept::default(), at(-1e9, 0.0)));
    assert_near(passes_through(&mut rig, &[(dart, turned(3e9, 0.0, 170.0))]).time_of_impact, 0.25);
}

#[test]
fn a_flip_does_not_sweep_a_sword_across_its_bearer() {
    // It may swing or be thrust in the same step, its bearer may ride a ship, and either may be swept.
    for (sword_then, rides) in [at(50.0, 0.0), at(55.0, 0.0), turned(50.0, 0.0, 30.0)]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        for mut rig in Rig::in_each_schedule() {
            let ship = rig.spawn(Transform::IDENTITY);
            let fighter = rig.spawn(ChildOf(ship));
            rig.set(fighter, Transform::IDENTITY);
            let sword = rig.spawn((
                OrientedRect::new(20.0, 4.0),
                Swept::default(),
                at(50.0, 0.0),
                ChildOf(fighter),
            ));
            let enemy = rig.spawn((square(10.0), at(-15.0, 0.0), ChildOf(ship)));
            let voyage = if rides { at(3.0, 1.0) } else { Transform::IDENTITY };
            misses(&mut rig, &[(fighter, scaled(-1.0, 1.0)), (sword, sword_then), (ship, voyage)]);

            // The bearer's own move in that step still counts.
            rig.set(enemy, at(100.0, 0.0));
            let contact =
                passes_through(&mut rig, &[(sword, at(50.0, 0.0)), (fighter, at(90.0, 0.0))]);
            assert_near(contact.time_of_impact, 35.0 / 90.0);
        }
    }
}

#[test]
fn a_sword_that_is_drawn_as_its_bearer_flips_does_not_hit_that() {
    let mut rig = Rig::new();
    let fighter =
        rig.spawn((square(10.0), Swept::default(), children![(square(2.0), at(0.0, 30.0))]));
    rig.step();
    rig.set(fighter, scaled(-1.0, 1.0).with_translation(Vec3::X * 100.0));
    rig.spawn((square(10.0), at(50.0, 0.0), ChildOf(fighter)));
    assert_eq!(rig.step().counts(), [0; 3]);
}

#[test]
fn a_child_that_moves_out_while_its_parent_turns_still_swings() {
    for (target, is_hit) in [(42.4, true), (30.0, false)] {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((HitPoints::circle(2.0), at(target, target)));
            let parent = rig.spawn(Transform::IDENTITY);
            let child = bullet(&mut rig, 60.0, 0.0);
            rig.set(child, ChildOf(parent));
            let moves = [(child, at(61.0, 0.0)), (parent, turned(0.0, 0.0, 90.0))];
            if is_hit { _ = passes_through(&mut rig, &moves) } else { misses(&mut rig, &moves) }
        }
    }
}

#[test]
fn a_shape_that_is_only_switched_off_and_on_keeps_its_way() {
    for is_relocated in [false, true] {
        for mut rig in Rig::in_each_schedule() {
            wall(&mut rig, 0.0);
            let (gun, shot) = (rig.spawn(Transform::IDENTITY), bullet(&mut rig, -50.0, 0.0));
            rig.set(shot, ChildOf(gun));
            rig.step();
            rig.entity(shot).insert(at(50.0, 0.0)).insert((HitDisabled, Disabled));
            if is_relocated {
                rig.set(gun, at(0.0, 5.0));
            }
            rig.entity(shot).remove::<(HitDisabled, Disabled)>();
            assert_eq!(rig.step().starts.len(), usize::from(!is_relocated));
        }
    }
}

#[test]
fn a_small_enemy_that_keeps_its_pace_is_hit_as_it_crosses() {
    let mut rig = Rig::new();
    let (enemy, shot) =
        (rig.spawn((HitPoints::circle(8.0), at(0.0, -84.0))), bullet(&mut rig, -50.0, 0.0));
    for y in [-84.0, -60.0, -36.0, -12.0] {
        rig.set(enemy, at(0.0, y));
        rig.step();
    }
    rig.set(enemy, at(0.0, 12.0));
    rig.set(shot, at(50.0, 0.0));
    assert_eq!(rig.step().starts.len(), 1);
}
