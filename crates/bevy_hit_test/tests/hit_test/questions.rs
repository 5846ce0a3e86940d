//! The questions that are made of simpler ones, each against those, among every kind of shape.

use std::f32::consts::TAU;

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::arena::assert_same;
use crate::kinds::every_kind;
use crate::movers::*;
use crate::rig::*;
use crate::test_seeds::seeded;

fn point(rng: &mut Rng) -> Vec2 {
    (vec2(rng.f32(), rng.f32()) - 0.5) * 300.0
}

fn heading(rng: &mut Rng) -> Dir2 {
    Rot2::radians(rng.f32() * TAU) * Dir2::X
}

/// Four of each kind: turned, stretched, mirrored, and as the parts of a body. Returns all bodies.
fn clutter(rig: &mut Rig, rng: &mut Rng) -> Vec<Entity> {
    let mut all = vec![rig.spawn((HitBody, at(0.0, 0.0)))];
    for kind in every_kind() {
        for (nth, scale) in
            [(1.0, 1.0), (2.5, 0.7), (-1.5, 1.0), (1.0, 1.0)].into_iter().enumerate()
        {
            let place = point(rng);
            let pose = turned(place.x, place.y, rng.f32() * 360.0)
                .with_scale(Vec2::from(scale).extend(1.0));
            let entity = rig.spawn_shaped(&kind, pose);
            if nth == 3 { rig.set(entity, ChildOf(all[0])) } else { all.push(entity) }
        }
    }
    rig.step();
    all
}

fn any() -> HitFilter<'static> {
    HitFilter::default()
}

#[test]
fn nearest_n_and_cast_shape_all_find_what_asking_each_body_does() {
    let (mut rig, mut rng) = (Rig::new(), seeded(1));
    let all = clutter(&mut rig, &mut rng);
    let mut found = [0; 2];
    for probe in every_kind().into_iter().cycle().take(55) {
        let (all, from, way, n) = (all.clone(), point(&mut rng), heading(&mut rng), rng.usize(..9));
        let reach = if rng.bool() { f32::INFINITY } else { rng.f32() * 150.0 };
        let counts = rig.ask(move |hits, _| {
            let mut near: Vec<_> =
                all.iter().filter_map(|&it| hits.nearest(from, any().only(it))).collect();
            near.retain(|it| it.distance <= reach);
            near.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            let nearest = hits.nearest_n(from, n, reach, any());
            assert!(nearest.iter().all(|it| near.contains(it)));
            assert!(
                nearest.iter().map(|it| it.distance).eq(near.iter().take(n).map(|it| it.distance))
            );
            assert_eq!(hits.nearest_n(from, usize::MAX, reach, any()).len(), near.len());

            let (pose, met) = (
                at(from.x, from.y),
                hits.cast_shape_all(&probe, at(from.x, from.y), way, reach, any()),
            );
            let each: Vec<_> = all
                .iter()
                .filter_map(|&it| hits.cast_shape(&probe, pose, way, reach, any().only(it)))
                .collect();
            assert_eq!(met.len(), each.len());
            assert!(met.iter().all(|a| {
                each.iter().any(|b| a.shape == b.shape && (a.distance - b.distance).abs() < 1e-3)
            }));
            assert!(met.is_sorted_by_key(|it| it.distance));
            assert_eq!(
                met.first().map(|it| it.entity),
                hits.cast_shape(&probe, pose, way, reach, any()).map(|it| it.entity)
            );
            [nearest.len(), met.len()]
        });
        found = [0, 1].map(|it| found[it] + counts[it]);
    }
    assert!(found[0] > 80 && found[1] > 60, "{found:?}");
}

/// How far a ring around the origin reaches one way.
fn reach_of(ring: &[Vec2], way: Vec2) -> f32 {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    let crossed = sides.filter(|(from, to)| from.perp_dot(way) >= 0.0 && to.perp_dot(way) < 0.0);
    crossed.map(|(&from, &to)| from.perp_dot(to) / way.perp_dot(to - from)).fold(0.0, f32::max)
}

#[test]
fn a_field_of_view_ends_where_rays_do() {
    let (mut rng, mut blocked) = (seeded(2), 0);
    for _ in 0..4 {
        let mut rig = Rig::new();
        clutter(&mut rig, &mut rng);
        for nth in 0..8 {
            let (eye, facing, range) =
                (point(&mut rng), heading(&mut rng), 40.0 + rng.f32() * 300.0);
            let opening = if nth % 2 == 0 { TAU } else { 0.1 + rng.f32() * 6.0 };
            blocked += rig.ask(move |hits, _| {
                let ring = hits.field_of_view(eye, facing, opening, range, any());
                assert_eq!(ring.is_empty(), !hits.at_point(eye, any()).is_empty());
                assert!(ring.first().is_none_or(|&first| (first == eye) == (opening < TAU)));
                let ring: Vec<_> = ring.iter().map(|it| it - eye).collect();
                let is_blocked = |&ray: &u16| {
                    let way = Rot2::radians(opening * (f32::from(ray) / 200.0 - 0.5)) * facing;
                    let length = |aside: f32| {
                        let ray = Ray2d::new(eye, Rot2::radians(aside) * way);
                        hits.cast_ray(ray, range, any()).map_or(range, |it| it.distance)
                    };
                    // Where a ray grazes, the least turn changes its length by much.
                    let (found, lengths) = (reach_of(&ring, *way), [-1e-3, 0.0, 1e-3].map(length));
                    let is_between = lengths.iter().any(|it| found > it - range / 1e3)
                        && lengths.iter().any(|it| found < it + range / 1e3);
                    assert!(is_between, "{found} and not {lengths:?}, from {eye} along {way:?}");
                    lengths[1] < range
                };
                (1..200).filter(|_| !ring.is_empty()).filter(is_blocked).count()
            });
        }
    }
    assert!(blocked > 1500, "{blocked}");
}

#[test]
fn the_view_of_a_tiled_room_is_its_corners_also_from_its_wall() {
    for is_grid in [true, false] {
        let mut rig = Rig::new();
        let grid =
            HitGrid::from_fn(uvec2(8, 6), Vec2::splat(10.0), |it| it.x % 7 == 0 || it.y % 5 == 0);
        let cells = (0..48)
            .map(|it| uvec2(it % 8, it / 8))
            .filter(|&it| !is_grid && grid.get(it).is_solid());
        cells
            .map(|it| grid.cell_center(it))
            .for_each(|it| _ = rig.spawn((square(10.0), at(it.x, it.y))));
        is_grid.then(|| rig.spawn(grid));
        rig.step();
        rig.ask(move |hits, _| {
            for (eye, range) in
                [(Vec2::ZERO, 100.0), (vec2(7.0, 3.0), f32::INFINITY), (vec2(4.0, -20.0), 100.0)]
            {
                let ring = hits.field_of_view(eye, Dir2::X, 9.0, range, any());
                let corners = ring.iter().filter(|it| it.abs().abs_diff_eq(vec2(30.0, 20.0), 0.01));
                // Seen from right on it, a seam is a vertex too.
                let others = ring
                    .iter()
                    .filter(|it| !is_grid && it.distance(eye) < 10.0 && (it.y + 20.0).abs() < 0.01);
                assert_eq!(
                    [corners.count(), others.count() + 4],
                    [4, ring.len()],
                    "{eye}: {ring:?}"
                );
            }
            for [x, opening, range] in [
                [f32::NAN, 1.0, 9.0],
                [0.0, f32::NAN, 9.0],
                [0.0, 1.0, f32::NAN],
                [0.0, 0.0, 9.0],
                [0.0, 1.0, -9.0],
            ] {
                assert!(hits.field_of_view(Vec2::X * x, Dir2::X, opening, range, any()).is_empty());
            }
        });
    }
}

/// The answers to all kinds of question at a place.
macro_rules! answers {
    ($hits:expr, $from:expr, $filter:expr) => {{
        let (hits, from, probe): (_, Vec2, _) = (&$hits, $from, &square(30.0));
        let (pose, way) = (at(from.x, from.y), Dir2::new(-from).unwrap());
        let ray = Ray2d::new(from, way);
        let answers = (
            (hits.at_point(from, $filter), hits.overlapping(probe, pose, $filter)),
            hits.overlapping_cells(probe, pose, $filter),
            (hits.cast_ray(ray, 400.0, $filter), hits.cast_ray_all(ray, 400.0, $filter)),
            hits.cast_shape(probe, pose, way, 400.0, $filter),
            hits.cast_shape_all(probe, pose, way, 400.0, $filter),
            (hits.nearest(from, $filter), hits.nearest_n(from, 5, 99.0, $filter)),
            hits.field_of_view(from, way, 2.0, 99.0, $filter),
        );
        format!("{answers:?}")
    }};
}

#[test]
fn a_snapshot_answers_as_the_world_did_whatever_has_happened_since() {
    let (mut rig, mut rng) = (Rig::new(), seeded(3));
    let all = clutter(&mut rig, &mut rng);
    let group = rig.spawn((HitGroup, at(0.0, 0.0)));
    for (nth, &entity) in all.iter().enumerate().skip(1) {
        match nth % 6 {
            0 => rig.set(entity, HitSpace(5)),
            1 => rig.set(entity, ChildOf(group)),
            2 => rig.set(entity, OneWay::default()),
            3 => rig.set(entity, (HitOrder(nth as u64), HitLayers::new(WALLS, 0))),
            4 if nth < 12 => rig.set(entity, HitDisabled),
            _ => {}
        }
    }
    let filter = move |nth| match nth % 5 {
        0 => any().space(HitSpace(5)),
        1 => any().except(group),
        2 => any().without_one_ways(),
        3 => any().layers(WALLS),
        _ => any(),
    };
    let mut history = Vec::new();
    for _ in 0..3 {
        all.iter().step_by(2).for_each(|&it| shift(&mut rig, it, 9.0, 4.0));
        rig.step();
        let places = [0; 15].map(|_| point(&mut rng));
        let told = rig.ask(move |hits, _| {
            Vec::from_iter((0..15).map(|nth| answers!(hits, places[nth], filter(nth))))
        });
        history.push((HitSnapshot::take(rig.world()), places, told));
    }
    drop(rig);
    for (snapshot, places, told) in &history {
        (0..15).for_each(|nth| {
            assert_same(
                &answers!(snapshot.query(), places[nth], filter(nth)),
                &told[nth],
                nth as u64,
            )
        });
    }

    let mut snapshot = history[0].0.clone();
    let nearest =
        |snapshot: &HitSnapshot| snapshot.query().nearest(Vec2::ZERO, any()).map(|it| it.entity);
    let mut renamed =
        EntityHashMap::from_iter(nearest(&snapshot).map(|it| (it, Entity::PLACEHOLDER)));
    snapshot.map_entities(&mut renamed);
    assert_eq!(
        [nearest(&snapshot), nearest(&HitSnapshot::default())],
        [Some(Entity::PLACEHOLDER), None]
    );
}

#[test]
fn without_one_ways_is_as_if_they_were_gone() {
    let [mut with, mut without] = [true, false].map(|has_ledges| {
        let (mut rig, mut rng) = (Rig::new(), seeded(4));
        let all = clutter(&mut rig, &mut rng);
        let cell = |_| match rng.u8(..12) {
            0 => HitCell::SOLID,
            1 | 2 if has_ledges => HitCell::SOLID.one_way(),
            3 if has_ledges => HitCell::slope(0.2, 0.6).one_way(),
            _ => HitCell::EMPTY,
        };
        rig.spawn(HitGrid::from_fn(UVec2::splat(20), Vec2::splat(16.0), cell));
        for &entity in all.iter().step_by(2) {
            if has_ledges {
                rig.set(entity, OneWay::default())
            } else {
                rig.set(entity, HitDisabled)
            }
        }
        rig.step();
        rig
    });
    let (mut rng, mut differences) = (seeded(5), 0);
    for _ in 0..30 {
        let from = point(&mut rng);
        let expected = without.ask(move |hits, _| answers!(hits, from, any()));
        assert_eq!(
            with.ask(move |hits, _| answers!(hits, from, any().without_one_ways())),
            expected
        );
        differences +=
            usize::from(with.ask(move |hits, _| answers!(hits, from, any())) != expected);
    }
    assert!(differences > 25);
}

#[test]
fn trying_a_move_tells_what_making_it_does() {
    let (mut rig, mut rng, mut stopped) = (Rig::new(), seeded(6), 0);
    clutter(&mut rig, &mut rng);
    for (nth, kind) in every_kind().iter().enumerate() {
        let (mover, layers) =
            (HitMover::new(1).with_up(Dir2::Y).with_step_height(3.0), HitLayers::new(WALLS, 0));
        let hero = rig.spawn_shaped(kind, (mover, CornerSlip(2.0), layers));
        (nth % 3 == 0).then(|| rig.set(hero, HitBounce::default()));
        assert!(rig.ask(move |hits, _| hits.try_move(hero, Vec2::X).is_none()));
        (0..2).for_each(|_| _ = rig.step());
        for _ in 0..10 {
            let (start, wish) =
                (drawn(&rig, hero), ((point(&mut rng) - drawn(&rig, hero)) * 0.3).round());
            let tried = rig.ask(move |hits, _| hits.try_move(hero, wish)).unwrap();
            go(&mut rig, hero, wish.x, wish.y);
            assert!(
                drawn(&rig, hero).abs_diff_eq(start + tried.offset, 0.05),
                "{nth}: {}",
                tried.offset
            );
            stopped += usize::from(tried.touching.iter().next().is_some());
        }
    }
    assert!(stopped > 30, "{stopped}");
}

#[test]
fn every_kind_has_room_under_a_ceiling_that_is_high_enough() {
    for (nth, kind) in every_kind().into_iter().enumerate() {
        // The last covers only the middle, so that it could get out from under that.
        for (width, height, has_room) in
            [(99.0, 16.1, true), (99.0, 15.0, false), (20.0, 12.0, false)]
        {
            let mut rig = Rig::new();
            rig.spawn((wall(99.0, 10.0), at(0.0, -9.0)));
            rig.spawn((wall(width, 10.0), at(0.0, height + 1.0)));
            let hero =
                rig.spawn((OrientedRect::new(16.0, 8.0), HitMover::new(WALLS).with_up(Dir2::Y)));
            rig.step();
            go(&mut rig, hero, 0.0, -1.0);
            let kind = kind.clone();
            assert_eq!(
                rig.ask(move |hits, _| hits.has_room(hero, &kind)),
                has_room,
                "{nth} under {height}"
            );
        }
    }
}

#[test]
fn a_one_way_cell_that_is_left_out_buries_no_side_of_its_neighbour() {
    let mut rig = Rig::new();
    rig.spawn((square(16.0), at(-8.0, -8.0)));
    let normals = |rig: &mut Rig| {
        rig.step();
        rig.ask(|hits, _| {
            let rays = [vec2(8.0, 1.0), vec2(8.0, 4.0), vec2(4.0, 8.0)]
                .map(|it| Ray2d::new(it, Dir2::new(-it).unwrap()));
            let rays = rays.into_iter().flat_map(|it| {
                [0.0, -1e-6].map(|y| Ray2d { origin: it.origin + Vec2::Y * y, ..it })
            });
            Vec::from_iter(
                rays.map(|it| hits.cast_ray(it, 99.0, any().without_one_ways()).unwrap().normal),
            )
        })
    };
    let alone = normals(&mut rig);
    rig.spawn((
        HitGrid::from_fn(UVec2::ONE, Vec2::splat(16.0), |_| HitCell::SOLID.one_way()),
        at(8.0, -8.0),
    ));
    assert!(alone.contains(&Vec2::X), "{alone:?}");
    assert_eq!(normals(&mut rig), alone);
}
