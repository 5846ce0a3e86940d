//! Where flush pieces meet, within a shape or between two, only the exposed surface is reported.

use hit_test_2d::contact;
use hit_test_2d::glam::{Affine2, Vec2, vec2};
use hit_test_2d::world::{CollisionWorld, Filter, OneThread};

use crate::cases::{CORNER, circle, figure, polygon, rect, scene};
use crate::figure::Figure;
use crate::random::{Sample, dot};

/// Floors whose top is at y = 0, with a seam every 16 units from x = 0 on, in either order.
fn floors() -> Vec<Vec<Sample>> {
    let tiles = |tile: Sample| {
        (0..20_u8).map(|i| tile.moved(Vec2::X * 16.0 * f32::from(i))).collect::<Vec<_>>()
    };
    let top: Vec<_> = (0..=20_u8).map(|i| Vec2::X * 16.0 * f32::from(i)).collect();
    let mut floors = vec![
        tiles(rect(Vec2::splat(16.0), 8.0, -8.0)),
        tiles(polygon(&[(0, 0), (0, -16), (16, -16), (16, 0)])),
        tiles(polygon(&[(0, 0), (0, -16), (8, -12), (16, -16), (16, 0)])),
        vec![figure(Figure::Polygon(vec![
            [&top[..], &[vec2(320.0, -16.0), vec2(9.0, -9.0), vec2(0.0, -16.0)]].concat(),
        ]))],
        vec![figure(Figure::Polyline(top.clone(), 0.0))],
        vec![figure(Figure::Polyline(top, 2.0)).moved(Vec2::NEG_Y * 2.0)],
    ];
    floors.extend(floors.clone().into_iter().map(|floor| floor.into_iter().rev().collect()));
    floors
}

fn square(x: f32, y: f32) -> Sample {
    rect(Vec2::splat(12.0), x, y)
}

/// The contacts of a swept shape that goes from where it is by a shift, each seen from the floor.
fn sweep(floor: &[Sample], mover: &Sample, shift: Vec2) -> Vec<hit_test_2d::Contact> {
    let (mut world, mut definition): (CollisionWorld, _) = (scene(floor), mover.definition());
    definition.swept = true;
    world.insert(99, definition, &mover.placement()).unwrap();
    world.step(&mut OneThread).unwrap();
    world.place(99, &mover.moved(shift).placement()).unwrap();
    world.step(&mut OneThread).unwrap();
    world.pairs().flatten().map(|pair| pair.contact).collect()
}

#[test]
fn what_lands_on_a_seam_gets_the_surface() {
    for (floor, angle) in
        floors().iter().flat_map(|floor| [0.0, 0.4, 2.0].map(|angle| (floor, angle)))
    {
        let turn = Affine2::from_angle(angle);
        let floor: Vec<_> = floor.iter().map(|tile| tile.under(turn)).collect();
        let (world, up) = (scene(&floor), turn.transform_vector2(Vec2::Y));
        for side in [1.0, -1.0] {
            let way = turn.transform_vector2(vec2(-side, -1.0));
            let origin = turn.transform_point2(vec2(32.0 + 8.0 * side, 8.0));
            let mover = square(48.0 + 14.0 * side, 14.0).under(turn);
            let mut normals =
                vec![world.in_space(0).cast_ray(origin, way, 100.0, Filter::ALL).unwrap().normal];
            normals.push(
                world
                    .in_space(0)
                    .cast_shape(&mover.shape(), way, 100.0, Filter::ALL)
                    .unwrap()
                    .normal,
            );
            world
                .in_space(0)
                .cast_ray_all(origin, way, 12.0, Filter::ALL, |hit| normals.push(hit.normal));
            normals.extend(sweep(&floor, &mover, way * 10.0).iter().map(|hit| hit.normal));
            assert!(
                normals.len() >= 4 && normals.iter().all(|it| it.abs_diff_eq(up, 1e-3)),
                "{normals:?} {:?}",
                floor[0]
            );
        }
    }
}

#[test]
fn a_square_slides_along_a_floor_by_casts() {
    for floor in floors() {
        let (world, mut at) = (scene(&floor), vec2(168.0, 6.0));
        for _ in 0..32 {
            let mut left = vec2(-2.0, -4.0);
            for _ in 0..3 {
                let hit = world.in_space(0).cast_shape(
                    &square(at.x, at.y).shape(),
                    left,
                    left.length(),
                    Filter::ALL,
                );
                let step = hit.map_or(left, |hit| left.normalize() * hit.distance);
                at += step;
                left =
                    hit.map_or(Vec2::ZERO, |hit| (left - step).reject_from_normalized(hit.normal));
            }
        }
        assert!(at.abs_diff_eq(vec2(104.0, 6.0), 1e-2), "{at} {:?}", floor[0]);
    }
}

#[test]
fn a_real_corner_and_a_real_wall_keep_their_normals() {
    let tile = |x, y| rect(Vec2::splat(16.0), x, y);
    let wall = scene(&[tile(8.0, -8.0), tile(8.0, 8.0)]);
    assert_eq!(
        wall.in_space(0).cast_ray(vec2(24.0, 8.0), -Vec2::ONE, 100.0, Filter::ALL).unwrap().normal,
        Vec2::X
    );
    // A neighbour that the query leaves out buries nothing.
    let (floor, lone) = (scene(&[tile(8.0, -8.0), tile(24.0, -8.0)]), scene(&[tile(8.0, -8.0)]));
    let first = Filter { layers: 1, accept: |id| id == 0 };
    let cast = |scene: &CollisionWorld| {
        scene.in_space(0).cast_ray(vec2(24.0, 8.0), -Vec2::ONE, 100.0, first)
    };
    assert_eq!(cast(&floor), cast(&lone));
}

#[test]
fn an_overlap_at_a_joint_is_pushed_straight_out() {
    for floor in floors().iter().filter(|floor| floor.len() == 1) {
        for (shape, depth) in
            [(square(10.2, 5.5), 0.5), (circle(8.0, 14.0, 7.0), 1.0), (square(21.9, 4.0), 2.0)]
        {
            let hit = contact(&floor[0].shape(), &shape.shape()).unwrap();
            assert!(
                hit.normal.abs_diff_eq(Vec2::Y, 1e-5) && (hit.depth - depth).abs() < 1e-4,
                "{hit:?}"
            );
        }
        // Sunk in, it can still be cast along the floor and out, but not deeper.
        let (world, sunk) = (scene(floor), square(40.0, 5.0));
        let cast = |way| {
            world
                .in_space(0)
                .cast_shape(&sunk.shape(), way, 100.0, Filter::ALL)
                .map(|hit| hit.distance)
        };
        assert_eq!([Vec2::X, Vec2::Y, vec2(1.0, -0.1)].map(cast), [None, None, Some(0.0)]);
    }
}

#[test]
fn points_and_level_sides_do_not_slip_into_a_polygon() {
    let corner = [polygon(&CORNER)];
    for (mover, time) in
        [(dot(vec2(20.0, -50.0)), 0.25), (corner[0].moved(Vec2::NEG_Y * 100.0), 0.3)]
    {
        let [hit] = sweep(&corner, &mover, Vec2::Y * 200.0)[..] else { panic!("{mover:?}") };
        assert!(
            (hit.time_of_impact - time).abs() < 1e-4 && hit.normal.abs_diff_eq(Vec2::NEG_Y, 1e-4),
            "{hit:?}"
        );
    }
    assert_eq!(sweep(&corner, &corner[0].moved(vec2(40.0, -100.0)), Vec2::Y * 200.0), []);
}

#[test]
fn a_sunk_concave_shape_is_cast_off_a_ledge_and_on_to_the_far_wall() {
    let ground = scene(&[polygon(&[
        (-50, -20),
        (50, -20),
        (50, 20),
        (10, 20),
        (10, 0),
        (-10, 0),
        (-10, 20),
        (-50, 20),
    ])]);
    let piece = polygon(&[(-30, 0), (-20, 0), (-20, 10), (0, 10), (0, 20), (-30, 20)]);
    for height in [19.9, 19.999] {
        let cast = |way| {
            ground.in_space(0).cast_shape(
                &piece.moved(Vec2::Y * height).shape(),
                way,
                100.0,
                Filter::ALL,
            )
        };
        let hit = cast(Vec2::X).unwrap();
        assert!((hit.distance - 30.0).abs() < 1e-3, "{hit:?}");
        assert_eq!((hit.normal, hit.part.side(), cast(Vec2::NEG_X)), (Vec2::NEG_X, Some(3), None));
    }
}

#[test]
fn a_polygon_that_only_rounding_gives_a_width_is_cast_as_a_line() {
    let (wall, flat) = (polygon(&CORNER).moved(vec2(100.0, -20.0)), Affine2::from_scale(Vec2::X));
    for step in 1..200_u8 {
        let turn = Affine2::from_angle(f32::from(step) * 0.03);
        let needle = polygon(&CORNER).under(turn * flat * Affine2::from_angle(0.5));
        let way = turn.transform_vector2(Vec2::X);
        let hit = scene(&[wall.under(turn)])
            .in_space(0)
            .cast_shape(&needle.shape(), way, 200.0, Filter::ALL)
            .unwrap();
        assert!((hit.distance - (100.0 - 40.0 * 0.5_f32.cos())).abs() < 1e-2, "{hit:?}");
    }
}

#[test]
fn a_point_on_a_seam_is_in_one_of_the_flush_shapes_and_on_an_outline_in_none() {
    let tile = |x: f32, y: f32| rect(Vec2::splat(16.0), x, y);
    let triangles =
        [polygon(&[(-16, -16), (16, 16), (-16, 16)]), polygon(&[(-16, -16), (16, -16), (16, 16)])];
    let two_parts = rect(vec2(16.0, 32.0), -8.0, 0.0).with(Figure::Convex(
        [(8.0, -16.0), (24.0, -16.0), (24.0, 16.0), (8.0, 16.0)].map(Vec2::from).into(),
    ));
    let squares = [
        vec![tile(-8.0, -8.0), tile(8.0, -8.0), tile(-8.0, 8.0), tile(8.0, 8.0)],
        triangles.into(),
        vec![two_parts],
    ];
    for (shapes, turn) in squares.iter().flat_map(|it| (0..40_u8).map(move |turn| (it, turn))) {
        let (angle, far) = (f32::from(turn / 2) * 0.31, f32::from(turn % 2) * 1000.1);
        let place =
            Affine2::from_scale_angle_translation(Vec2::splat(0.7), angle, Vec2::splat(far));
        let scene = scene(&Vec::from_iter(shapes.iter().map(|it| it.under(place))));
        let count = |x: f32, y: f32| {
            let mut count = 0;
            scene
                .in_space(0)
                .at_point(place.transform_point2(vec2(x, y)), Filter::ALL, |_, _| count += 1);
            count
        };
        assert_eq!(
            [count(0.0, 0.0), count(0.0, 5.0), count(-5.0, 0.0), count(5.0, 5.0)],
            [1; 4],
            "{place}"
        );
        assert_eq!([count(0.0, 16.0), count(16.0, 3.0), count(16.0, 16.0)], [0; 3], "{place}");
    }
}
