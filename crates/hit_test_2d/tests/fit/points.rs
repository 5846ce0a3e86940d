use glam::Vec2;
use hit_test_2d::fit::{AlphaMask, PointFit, PointSettings, fit_points};

use crate::test_seeds::seeded;
use crate::{
    extreme_float, pictures,
    quality::{assert_counted, count},
};

fn best(mask: &AlphaMask, max_points: usize) -> PointFit {
    fit_points(mask, PointSettings::new(max_points).with_tolerance(0.0))
}

fn covers(fit: &PointFit, at: Vec2) -> bool {
    fit.points.iter().any(|p| p.position.distance(at) < p.radius)
}

#[test]
fn named_shapes_reach_090_with_16_points_and_095_with_32() {
    for (name, mask) in [1, 2, 5].into_iter().flat_map(pictures::targets) {
        for (max_points, target) in [(16, 0.90), (32, 0.95)] {
            for fit in [best(&mask, max_points), fit_points(&mask, PointSettings::new(max_points))]
            {
                let [iou, ..] = count(&mask, &fit.points);
                assert!(fit.points.len() <= max_points);
                assert!(iou >= target, "{name}, {mask:?}: {iou} with {max_points}");
            }
        }
    }
}

#[test]
fn nearly_all_random_shapes_reach_the_same_targets_and_the_rest_come_near() {
    let (mut rng, mut short) = (seeded(6), 0);
    for case in 0..100 {
        let mask = pictures::blob(&mut rng);
        for (max_points, target) in [(16, 0.90), (32, 0.95)] {
            let fit = best(&mask, max_points);
            assert_counted(fit.quality, &mask, &fit.points);
            assert!(fit.quality.iou >= target - 0.1, "case {case}: {:?}", fit.quality);
            short += usize::from(fit.quality.iou < target);
        }
    }
    assert!(short <= 8, "{short} of 200");
}

#[test]
fn a_disc_gets_one_point() {
    for side in (1..70).chain([128, 255, 1000]) {
        let fit = fit_points(&pictures::disc(side), PointSettings::new(32));
        let [point] = fit.points[..] else {
            panic!("a disc {side} across got {fit:?}");
        };
        let slack = 0.3 + side as f32 / 500.0;
        assert!(point.position.length() < slack, "{side}: {point:?}");
        assert!((point.radius - side as f32 / 2.0).abs() < slack, "{side}: {point:?}");
    }
}

#[test]
fn a_hole_stays_open() {
    let fit = best(&pictures::ring(128), 16);
    assert!(fit.quality.iou > 0.9 && !covers(&fit, Vec2::ZERO));
}

#[test]
fn each_island_in_a_wide_margin_gets_its_point() {
    let islands = [(-300.0, 200.0, 40.0), (-100.0, 260.0, 25.0), (-180.0, 60.0, 14.0)];
    let mask = pictures::draw(1024, 1024, |p| {
        islands.iter().any(|&(x, y, radius)| p.distance(Vec2::new(x, y)) < radius)
    });
    let fit = fit_points(&mask, PointSettings::new(16));
    assert_eq!(fit.points.len(), 3);
    for (point, (x, y, radius)) in fit.points.iter().zip(islands) {
        assert!(point.position.distance(Vec2::new(x, y)) < 0.5, "{point:?}");
        assert!((point.radius - radius).abs() < 0.5, "{point:?}");
    }
}

#[test]
fn a_hairline_gets_all_its_points() {
    let mask = pictures::draw(300, 300, |p| (p.x - p.y).abs() < 0.5);
    let fit = best(&mask, 32);
    assert_eq!(fit.points.len(), 32);
    assert!(fit.points.iter().all(|p| (p.position.x - p.position.y).abs() < p.radius));
}

#[test]
fn a_dithered_shape_is_covered_whole() {
    let disc = pictures::disc(300);
    let dithered = |x, y| disc.is_opaque(x, y) && (x + y) % 3 == 0;
    let fit = best(&AlphaMask::from_fn(300, 300, dithered).unwrap(), 16);
    assert!(fit.quality.missed < 0.1 && fit.quality.iou > 0.3, "{:?}", fit.quality);
}

#[test]
fn a_huge_picture_fits_as_well_as_a_small_one() {
    let small = pictures::ship(512);
    let huge = AlphaMask::from_fn(4096, 4096, |x, y| small.is_opaque(x / 8, y / 8)).unwrap();
    assert!(best(&huge, 16).quality.iou > best(&small, 16).quality.iou - 0.01);
}

#[test]
fn a_looser_tolerance_is_met_with_fewer_points() {
    let mask = pictures::ship(128);
    let counts = [0.4, 0.2, 0.1, 0.05].map(|tolerance| {
        let fit = fit_points(&mask, PointSettings::new(64).with_tolerance(tolerance));
        assert!(fit.quality.iou >= 1.0 - tolerance);
        fit.points.len()
    });
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
}

/// The hash changes with any change to the search. It must not change with the build or platform.
#[test]
fn the_result_is_the_same_everywhere() {
    let fit = best(&pictures::block(&["#.", "#.", "##"], 32), 16);
    let floats = fit.points.iter().flat_map(|p| [p.position.x, p.position.y, p.radius]);
    let hash = floats.fold(0_u32, |hash, float| hash.wrapping_mul(31) ^ float.to_bits());
    assert_eq!(hash, 2_754_580_790);
}

#[test]
fn any_picture_and_settings_give_sound_points() {
    let mut rng = seeded(7);
    let side = AlphaMask::MAX_SIDE;
    let strips = [(side, 1), (1, side)].map(|(w, h)| pictures::draw(w, h, |_| true));
    let far_apart = AlphaMask::from_fn(2000, 2000, |x, y| x == y && x % 1999 == 0).unwrap();
    let mut masks: Vec<_> = (0..150).map(|_| pictures::speckle(&mut rng)).collect();
    masks.extend(strips.into_iter().chain([far_apart]));
    for mask in masks {
        let max_points = [0, 1, 1, 5, 5, 20, 20, usize::MAX][rng.usize(..8)];
        let settings = PointSettings::new(max_points).with_tolerance(extreme_float(&mut rng));
        let fit = fit_points(&mask, settings);
        assert!(fit.points.len() <= max_points.min(PointSettings::MAX_POINTS));
        assert_eq!(fit.points.is_empty(), max_points == 0 || mask.opaque_count() == 0);
        for point in &fit.points {
            assert!(point.position.is_finite() && point.radius.is_finite() && point.radius > 0.0);
        }
        if mask.size().max_element() <= 200 {
            assert_counted(fit.quality, &mask, &fit.points);
        }
    }
}
