//! Convex shapes that dip into long outlines, and outlines that are very long.

use std::f32::consts::TAU;

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, Vec2, vec2};
use hit_test_2d::world::Filter;
use hit_test_2d::{Geometry, contact, distance, overlaps};

use crate::cases::{circle, figure, scene};
use crate::figure::{Figure, star};
use crate::random::{Sample, between, within};
use crate::test_seeds::seeded;

/// Hills from x = -80 to 80, with slopes of up to 45°, as a polygon or a line.
fn hills(rng: &mut Rng) -> Sample {
    let (step, mut at) = ([0.5, 3.0, 20.0][rng.usize(..3)], vec2(-80.0, 0.0));
    let mut top = vec![at];
    while at.x < 80.0 {
        at += vec2(1.0, between(rng, -1.0, 1.0)) * step * between(rng, 0.5, 1.0);
        top.push(at);
    }
    figure(match rng.u8(..4) {
        0 => Figure::Polyline(top, 0.0),
        1 => Figure::Polyline(top, 3.0),
        _ => Figure::Polygon(vec![[&top[..], &[vec2(at.x, -200.0), vec2(-80.0, -200.0)]].concat()]),
    })
}

#[test]
fn a_convex_shape_that_dips_into_hills_is_taken_out() {
    let (mut rng, mut dips, mut short) = (seeded(1), 0, 0);
    for round in 0..4000 {
        let (ground, body) =
            (hills(&mut rng), Sample::of_kind(&mut rng, [0, 1, 3, 4][round % 4], 30.0));
        let body = body.moved(Vec2::Y * 150.0);
        let Some(landing) = scene(std::slice::from_ref(&ground)).in_space(0).cast_shape(
            &body.shape(),
            Vec2::NEG_Y,
            400.0,
            Filter::ALL,
        ) else {
            continue;
        };
        let dip = between(&mut rng, 0.05, 2.0);
        let place = Affine2::from_angle(rng.f32() * TAU)
            * Affine2::from_scale(vec2(if rng.bool() { 1.0 } else { -1.0 }, 1.0));
        let (ground, body) =
            (ground.under(place), body.moved(Vec2::NEG_Y * (landing.distance + dip)).under(place));
        // A thin one can be right through a bare line by then.
        let width = contact(&body.shape(), &body.shape()).map_or(0.0, |it| it.depth);
        if !body.is_convex()
            || matches!(ground.figure, Some(Figure::Polyline(_, 0.0))) && width < 4.0 * dip
        {
            continue;
        }
        let hit = contact(&ground.shape(), &body.shape()).unwrap();
        let left = contact(&ground.shape(), &body.moved(hit.normal * hit.depth).shape());
        let is_out = left.is_none_or(|left| left.depth < 1e-3);
        // A bare segment can be threaded through several bumps.
        assert!(is_out || width == 0.0, "{round}: {hit:?} {left:?} {body:?}");
        dips += 1;
        short += usize::from(is_out && hit.depth < 1.5 * dip);
    }
    assert!(dips > 2500 && short > dips * 98 / 100, "{short} of {dips}");
}

#[test]
fn two_finely_rounded_polygons_meet_as_circles_do() {
    let ring =
        (0..2000_u16).map(|i| Vec2::from_angle(TAU * f32::from(i) / 2000.0) * 100.0).collect();
    let disc = figure(Figure::Polygon(vec![ring]));
    let hit = contact(&disc.shape(), &disc.moved(vec2(0.6, 0.8) * 190.0).shape()).unwrap();
    assert!(
        (hit.depth - 10.0).abs() < 0.01 && hit.normal.abs_diff_eq(vec2(0.6, 0.8), 0.01),
        "{hit:?}"
    );
}

/// If building were quadratic or a test linear, this would run for many minutes.
#[test]
fn a_coastline_is_built_and_tested_without_visiting_it_all() {
    let (mut rng, mut reach) = (seeded(2), 0.0);
    let coast: Vec<_> = (0..100_000)
        .map(|i| {
            reach = 0.999 * reach + between(&mut rng, -3.0, 3.0);
            Vec2::from_angle(TAU * i as f32 / 1e5) * (20_000.0 + reach)
        })
        .collect();
    let island = figure(Figure::Polygon(vec![coast.clone()]));
    let (world, boat) = (
        scene(std::slice::from_ref(&island)),
        figure(Figure::Polygon(vec![star(&mut rng, 9, 3.0..9.0)])),
    );
    for _ in 0..20_000 {
        let shore = coast[rng.usize(..coast.len())];
        let (offshore, inland) = (shore * 1.05, shore * 0.9 + within(&mut rng, 100.0));
        assert!(overlaps(&island.shape(), &circle(5.0, shore.x, shore.y).shape()));
        assert!(overlaps(&island.shape(), &boat.moved(shore).shape()));
        assert!(island.shape().contains(inland) && !island.shape().contains(offshore));
        assert!(
            world
                .in_space(0)
                .cast_ray(offshore, -shore, 2000.0, Filter::ALL)
                .unwrap()
                .point
                .distance(shore)
                < 5.0
        );
    }
    assert!(contact(&island.shape(), &circle(30_000.0, 0.0, 0.0).shape()).is_some());
    assert!(distance(&island.shape(), &circle(1.0, 30_000.0, 0.0).shape()).unwrap() > 9000.0);

    let with_lake = Geometry::polygon([coast, star(&mut rng, 9, 30.0..90.0)]).unwrap();
    assert!(
        [(Vec2::ZERO, false), (Vec2::X * 500.0, true)]
            .iter()
            .all(|&(at, is_land)| hit_test_2d::Shape::from(&with_lake).contains(at) == is_land)
    );
}
