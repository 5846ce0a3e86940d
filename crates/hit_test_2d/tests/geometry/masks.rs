//! Masks: small inputs with their right answers, normals, and edits against a plain list of pixels.

use std::f32::consts::TAU;

use hit_test_2d::glam::{Affine2, UVec2, Vec2, uvec2, vec2};
use hit_test_2d::world::Filter;
use hit_test_2d::{Cell, Geometry, Invalid, Mask, Shape, contact, distance, overlaps};

use crate::cases::{assert_pushed, circle, figure, polygon, rect, scene, swept};
use crate::figure::Figure;
use crate::plan::{Plan, places};
use crate::random::{Sample, between, distortion, dot, within};
use crate::reference::any_overlap;
use crate::test_seeds::seeded;

/// `is_solid` gets each pixel's centre, from the picture's with y up.
fn picture(side: u32, is_solid: impl Fn(Vec2) -> bool) -> Sample {
    let center = |at: UVec2| (at.as_vec2() + 0.5 - side as f32 * 0.5) * vec2(1.0, -1.0);
    figure(Figure::Mask(Plan::from_fn(UVec2::splat(side), vec2(1.0, -1.0), |at| {
        is_solid(center(at)).into()
    })))
}

#[test]
fn a_pixel_is_a_square_counted_from_the_top_left() {
    let mask = Mask::from_fn(uvec2(8, 8), |pixel| pixel == uvec2(7, 0)).unwrap();
    let geometry = Geometry::from(&mask);
    let hit = contact(&Shape::from(&geometry), &dot(vec2(3.5, 3.5)).shape()).unwrap();
    assert_eq!(
        (hit.part.pixel(), hit.part.cell(), hit.part.point()),
        (Some(uvec2(7, 0)), None, None)
    );
    assert_eq!(distance(&Shape::from(&geometry), &dot(vec2(0.0, -1.0)).shape()), Some(5.0));

    let flipped = mask.placed(Vec2::ZERO, vec2(-3.0, 3.0)).unwrap();
    let bounds = Shape::from(&Geometry::from(&flipped)).bounds().unwrap();
    assert_eq!((bounds.min, bounds.max), (vec2(-12.0, 9.0), vec2(-9.0, 12.0)));
    assert_eq!(flipped.pixel_at(vec2(-10.0, 10.0)), Some(uvec2(7, 0)));
    assert_eq!(mask.placed(Vec2::NAN, Vec2::ONE), Err(Invalid::ShapeNotFinite));
    assert_eq!(Mask::from_fn(UVec2::MAX, |_| panic!("asked")), Err(Invalid::TooManyCells));
}

#[test]
fn seated_jigsaw_pieces_only_touch() {
    let is_left = |at: Vec2| at.x < 0.0 || at.distance(vec2(6.0, 0.0)) < 8.0;
    let (left, right) = (picture(48, is_left), picture(48, |at| !is_left(at)));
    let mut rng = seeded(1);
    for _ in 0..200 {
        let place = Affine2::from_angle_translation(rng.f32() * TAU, within(&mut rng, 1000.0));
        let hit =
            |shift| contact(&left.under(place).shape(), &right.moved(shift).under(place).shape());
        assert_eq!(hit(Vec2::ZERO), None);
        let closer = hit(Vec2::NEG_X).unwrap();
        assert!(
            closer.normal.dot(place.x_axis) > 0.99 && (closer.depth - 1.0).abs() < 0.1,
            "{closer:?}"
        );
    }
}

#[test]
fn a_swept_point_cannot_slip_through_a_diagonal_line() {
    let line = picture(32, |at| at.x == at.y);
    // Through the corners that its pixels share, along their borders, and anywhere else.
    for (from, way) in [
        ((9.0, -9.0), (-1.0, 1.0)),
        ((9.0, 0.0), (-1.0, 0.0)),
        ((2.0, -9.0), (0.0, 1.0)),
        ((9.3, -7.1), (-1.0, 0.9)),
    ] {
        for sign in [1.0, -1.0] {
            let (from, way) = (Vec2::from(from) * sign, Vec2::from(way) * sign);
            let hit = swept(&line, &dot(from), way * 20.0).expect("it crosses the line");
            assert!(hit.normal.dot(vec2(sign, -sign).normalize()) > 0.99, "{from} {hit:?}");
            let world = scene(std::slice::from_ref(&line));
            assert!(world.in_space(0).cast_ray(from, way, 30.0, Filter::ALL).is_some());
            assert!(
                world.in_space(0).cast_shape(&dot(from).shape(), way, 30.0, Filter::ALL).is_some()
            );
        }
    }
}

#[test]
fn square_art_keeps_its_faces_and_corners() {
    let block = picture(40, |_| true);
    assert_pushed(&block, &circle(5.0, 18.0, 24.0), Vec2::Y, 1.0);
    assert_pushed(&block, &circle(6.0, 23.0, 24.0), vec2(0.6, 0.8), 1.0);
    assert_pushed(&block, &rect(Vec2::splat(12.0), 2.2, 25.5), Vec2::Y, 0.5);
    assert_pushed(&block, &block.moved(vec2(0.0, 39.75)), Vec2::Y, 0.25);
    assert_pushed(&block, &block.moved(vec2(25.0, 6.0)), Vec2::X, 15.0);
    let floor = Plan::from_fn(uvec2(9, 2), Vec2::splat(16.0), |at| (at.y == 0).into());
    assert_pushed(&figure(Figure::Grid(floor)), &block.moved(vec2(3.3, 17.0)), Vec2::Y, 3.0);
}

#[test]
fn normals_follow_a_slope_or_a_disc_and_not_its_stair_steps() {
    let mut rng = seeded(2);
    let ball = picture(24, |at| at.length() < 12.0);
    let arrow = polygon(&[(0, -9), (9, 9), (0, 3), (-9, 9)]);
    for degrees in [0.0_f32, 3.0, 6.0, 10.0, 20.0, 30.0, 45.0, 63.0, 82.0, -1.0] {
        let (slope, is_disc) = (Vec2::from_angle(degrees.to_radians()).perp(), degrees < 0.0);
        let ground =
            picture(260, |at| if is_disc { at.length() < 100.0 } else { at.dot(slope) < 0.0 });
        let world = scene(std::slice::from_ref(&ground));
        let mut errors = [const { Vec::new() }; 9];
        for _ in 0..60 {
            let ideal = if is_disc { Vec2::from_angle(rng.f32() * TAU) } else { slope };
            let foot =
                if is_disc { ideal * 100.0 } else { slope.perp() * between(&mut rng, -60.0, 60.0) };
            let way = -Vec2::from_angle(between(&mut rng, -0.9, 0.9)).rotate(ideal);
            let error = |normal: Vec2| normal.angle_to(ideal).abs().to_degrees();
            errors[0].push(error(
                world
                    .in_space(0)
                    .cast_ray(foot - way * 9.0, way, 30.0, Filter::ALL)
                    .unwrap()
                    .normal,
            ));

            let turn = Affine2::from_angle(ideal.to_angle() + between(&mut rng, -2.0, -1.0));
            let bodies = [
                circle(1.5, 0.0, 0.0),
                circle(9.0, 0.0, 0.0),
                rect(vec2(9.0, 9.0), 0.0, 0.0).under(Affine2::from_angle(0.8)),
                ball.clone(),
            ];
            for (kind, body) in bodies.into_iter().chain([arrow.clone()]).enumerate() {
                let body = body.under(turn).moved(foot + ideal * 22.0);
                let landing =
                    world.in_space(0).cast_shape(&body.shape(), -ideal, 40.0, Filter::ALL).unwrap();
                let dip = between(&mut rng, 0.1, 4.0);
                let body = body.moved(-ideal * (landing.distance + dip));
                let hit = contact(&ground.shape(), &body.shape()).unwrap();
                errors[1 + kind].push(error(hit.normal));
                if kind < 3 {
                    errors[6 + kind].push(error(landing.normal));
                    let left =
                        contact(&ground.shape(), &body.moved(hit.normal * hit.depth).shape());
                    assert!(left.is_none_or(|left| left.depth < 1e-3), "{hit:?} {left:?}");
                }
                assert!((hit.depth - dip).abs() < 2.0, "{degrees} {kind} {dip} {hit:?}");
            }
        }
        let medians = errors.map(|mut errors| *errors.select_nth_unstable_by(30, f32::total_cmp).1);
        assert!(medians.iter().all(|&median| median < 5.0), "{degrees}: {medians:?}");
    }
}

#[test]
fn two_masks_agree_with_clipping_square_by_square() {
    let (mut rng, mut counts) = (seeded(3), [0; 2]);
    for _ in 0..3000 {
        let [a, b] = [(); 2].map(|()| Sample::of_kind(&mut rng, Sample::MASK, 14.0));
        if let Some(expected) = any_overlap(&a.outlines(), &b.outlines(), 1e-3) {
            assert_eq!(overlaps(&a.shape(), &b.shape()), expected, "{a:?} {b:?}");
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 800), "{counts:?}");
}

#[test]
fn a_mask_within_another_or_in_its_hole() {
    let (ring, speck) =
        (picture(200, |at| (30.0..95.0).contains(&at.length())), picture(6, |_| true));
    assert!(!overlaps(&ring.shape(), &speck.shape()));
    for scale in [0.5, 1.0, 2.0] {
        let speck = speck.under(Affine2::from_scale(Vec2::splat(scale))).moved(vec2(0.3, 80.0));
        let hit = contact(&ring.shape(), &speck.shape()).unwrap();
        assert!(hit.normal.y > 0.99 && (hit.depth - 15.0 - 3.0 * scale).abs() < 1.0, "{hit:?}");
    }
    assert!(overlaps(&ring.shape(), &ring.shape()));
}

/// The pixels around the shapes straddle four chunks.
#[test]
fn carving_and_filling_change_the_pixels_that_clipping_finds() {
    let (mut rng, mut changes) = (seeded(4), 0);
    let mut plan = Plan::from_fn(uvec2(130, 126), vec2(2.0, -2.0), |at| (at.y > 60).into());
    let mut mask = plan.mask();
    for round in 0..150 {
        let place = Affine2::from_translation(within(&mut rng, 5.0)) * distortion(&mut rng);
        let (tool, fills) = (Sample::of_kind(&mut rng, round % Sample::KINDS, 15.0), rng.bool());
        if place.matrix2.determinant().abs() < 1e-3 {
            continue;
        }
        let (before, outlines) = (mask.clone(), tool.outlines());
        let changed =
            if fills { mask.fill(place, &tool.shape()) } else { mask.carve(place, &tool.shape()) };
        assert!(before == plan.mask(), "a copy was touched");
        let mut around: Option<std::ops::Range<UVec2>> = None;
        for at in places(plan.size) {
            let square = plan.outlines_of(at, &Cell::SOLID, place.as_daffine2());
            if let Some(is_covered) = any_overlap(&square, &outlines, 1e-3) {
                assert_eq!(
                    mask.get(at),
                    if is_covered { fills } else { before.get(at) },
                    "{round} {at} {tool:?}"
                );
            }
            if mask.get(at) != before.get(at) {
                around = Some(around.map_or(at..at + 1, |it| it.start.min(at)..it.end.max(at + 1)));
                changes += 1;
            }
            *plan.cell(at) = mask.get(at).into();
        }
        assert_eq!(changed, around);
        assert!(
            fills || !overlaps(&Shape::from(&Geometry::from(&mask)).at(place), &tool.shape()),
            "{round} {tool:?}"
        );
    }
    assert!(changes > 3000, "{changes}");
}

/// If an edit copied or visited the whole, this would run for many minutes.
#[test]
fn craters_in_the_largest_mask_cost_only_their_own_size() {
    let mut ground = Mask::from_words(UVec2::splat(16_384), |_| u64::MAX).unwrap();
    let mut rng = seeded(5);
    for _ in 0..3000 {
        let (before, at) = (Geometry::from(&ground), within(&mut rng, 8000.0));
        let was_solid = Shape::from(&before).contains(at);
        ground.carve(Affine2::IDENTITY, &circle(10.0, at.x, at.y).shape());
        let gap = distance(&Shape::from(&Geometry::from(&ground)), &dot(at).shape()).unwrap();
        assert!(gap > 9.99 && Shape::from(&before).contains(at) == was_solid);
    }
    ground.carve(Affine2::IDENTITY, &rect(Vec2::splat(1e5), 0.0, 0.0).shape());
    assert!(Geometry::from(&ground).is_empty());
}

#[test]
fn a_filled_shape_lies_flush_with_cells_that_share_a_corner() {
    let (cells, body) =
        (picture(2, |at| at.x * at.y > 0.0), picture(1, |_| true).moved(vec2(-0.5, 0.5)));
    let cast = |way| {
        scene(std::slice::from_ref(&cells)).in_space(0).cast_shape(
            &body.shape(),
            way,
            4.0,
            Filter::ALL,
        )
    };
    assert!([Vec2::X, Vec2::NEG_Y].map(cast).iter().all(|hit| hit.unwrap().distance < 1e-4));
    assert_eq!(swept(&cells, &body, vec2(-4.0, 4.0)), None);
}

#[test]
fn a_point_on_a_seam_digs_the_pixels_around_it() {
    let mut mask = Mask::from_fn(uvec2(8, 8), |_| true).unwrap();
    assert_eq!(mask.carve(Affine2::IDENTITY, &dot(vec2(0.0, 4.0)).shape()), None);
    assert_eq!(
        mask.carve(Affine2::IDENTITY, &dot(Vec2::ZERO).shape()),
        Some(uvec2(3, 3)..uvec2(5, 5))
    );
}

/// If every side were tried against every other, this would run for many minutes.
#[test]
fn vanishing_or_coinciding_lattices_are_quick() {
    let checks =
        Plan::from_fn(uvec2(1024, 1024), Vec2::ONE, |at| (at.element_sum() % 2 == 0).into());
    let grid = figure(Figure::Grid(checks));
    assert!(overlaps(&grid.shape(), &grid.shape()));
    for scale in [Vec2::ZERO, Vec2::splat(1e-44)] {
        let squashed = grid.under(Affine2::from_scale(scale));
        assert!(!overlaps(&squashed.shape(), &squashed.shape()));
        assert!(overlaps(&squashed.shape(), &circle(1.0, 0.0, 0.0).shape()));
    }
}

#[test]
fn a_mask_that_dips_into_a_line_or_a_floor_is_pushed_straight_out() {
    let line = figure(Figure::Polyline(vec![vec2(-500.0, 0.0), vec2(500.0, 0.0)], 0.0));
    let bent =
        figure(Figure::Polyline(vec![vec2(-500.0, 0.0), vec2(400.0, 0.0), vec2(500.0, 9.0)], 0.0));
    let plank = rect(vec2(1000.0, 0.5), 0.0, -0.25);
    let floor = polygon(&[(-500, 0), (-500, -90), (0, -60), (500, -90), (500, 0)]);
    for (side, degrees) in
        [16, 48].into_iter().flat_map(|side| (0..90_u8).map(move |it| (side, it)))
    {
        let radius = side as f32 * 0.5;
        let disc = picture(side, |at| at.length() < radius)
            .under(Affine2::from_angle(f32::from(degrees).to_radians()));
        let clearance = distance(&line.shape(), &disc.moved(Vec2::Y * 100.0).shape()).unwrap();
        for (ground, dip) in [&line, &bent, &plank, &floor]
            .into_iter()
            .flat_map(|it| [(it, 0.3), (it, 1.0), (it, 3.0)])
        {
            let disc = disc.moved(Vec2::Y * (100.0 - clearance - dip));
            let back = contact(&disc.shape(), &ground.shape()).unwrap().flipped();
            for hit in [contact(&ground.shape(), &disc.shape()).unwrap(), back] {
                assert!(
                    hit.normal.y > 0.95 && (hit.depth - dip).abs() < 1.0,
                    "{side} at {degrees}°, {dip} deep: {hit:?}"
                );
            }
        }
    }
}
