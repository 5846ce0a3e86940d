use glam::{DVec2, Vec2, vec2};
use hit_test_2d::fit::{AlphaMask, FitQuality, FittedPoint, fit_outline};
use hit_test_2d::{Geometry, Quad, Shape, overlaps};

use crate::pictures;
use crate::test_seeds::seeded;

fn sides(rings: &[Vec<Vec2>]) -> Vec<[DVec2; 2]> {
    let ring = |ring: &Vec<Vec2>| -> Vec<_> {
        (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]].map(DVec2::from)).collect()
    };
    rings.iter().flat_map(ring).collect()
}

/// Each side must meet its two neighbours, and no other.
fn assert_simple(rings: &[Vec<Vec2>]) {
    let straddles = |[from, to]: [DVec2; 2], [p, q]: [DVec2; 2]| {
        let boxes_meet = (from.min(to).cmple(p.max(q)) & p.min(q).cmple(from.max(to))).all();
        boxes_meet && (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    let sides = sides(rings);
    for &side in &sides {
        let met = sides.iter().filter(|&&other| straddles(side, other) && straddles(other, side));
        assert_eq!(met.count(), 3, "{side:?} in {rings:?}");
    }
}

#[test]
fn any_picture_gives_few_enough_vertices_and_no_crossing() {
    let mut rng = seeded(1);
    for case in 0..120 {
        let mask = [pictures::blob, pictures::speckle][case % 2](&mut rng);
        let most = [3, 4, 9, 20, 64, 300][case / 2 % 6];
        let fit = fit_outline(&mask, most);
        assert!(
            fit.rings.concat().len() <= most && fit.rings.is_empty() == (mask.opaque_count() == 0)
        );
        assert_simple(&fit.rings);
        assert!(case % 2 == 1 || most < 64 || fit.quality.iou > 0.92, "{case}: {:?}", fit.quality);
    }
}

#[test]
fn a_thin_frame_with_an_island_in_it_is_exact() {
    let is_opaque =
        |x: u32, y: u32| x.is_multiple_of(95) || y.is_multiple_of(63) || (x / 8, y / 8) == (2, 1);
    let fit = fit_outline(&AlphaMask::from_fn(96, 64, is_opaque).unwrap(), 64);
    assert_eq!(fit.rings.iter().map(Vec::len).collect::<Vec<_>>(), [4, 4, 4]);
    assert_eq!((fit.quality.iou, fit.quality.missed, fit.quality.excess), (1.0, 0.0, 0.0));
    assert!(fit.rings.concat().contains(&vec2(-32.0, 24.0)));
}

#[test]
fn hairs_are_kept_before_a_round_body_is_refined() {
    let is_body = |x: u32, y: u32| vec2(x as f32 - 40.0, y as f32 - 40.0).length() < 30.0;
    let mask = AlphaMask::from_fn(128, 128, |x, y| is_body(x, y) || x > 40 && (y == 40 || x == y));
    let outline = Geometry::polygon(fit_outline(&mask.unwrap(), 20).rings).unwrap();
    for at in [vec2(30.0, 23.5), vec2(60.0, 23.5), vec2(30.0, -30.0), vec2(60.0, -60.0)] {
        assert!(
            overlaps(&Shape::from(&outline), &Quad::new(Vec2::splat(1.5)).moved(at).into()),
            "{at}"
        );
    }
    assert!(!Shape::from(&outline).contains(vec2(50.0, 0.0)));
}

#[test]
fn noise_is_traced_coarsely_and_nothing_is_left_without_room() {
    let mut rng = seeded(2);
    let noise = AlphaMask::from_fn(1024, 1024, |_, _| rng.bool()).unwrap();
    assert!(fit_outline(&noise, 64).quality.missed < 0.01);
    assert!(fit_outline(&noise, 2).rings.is_empty());
    assert!(fit_outline(&AlphaMask::from_fn(0, 0, |_, _| true).unwrap(), 64).rings.is_empty());
}

#[test]
fn area_sees_what_pixel_centres_do_not() {
    let mask = AlphaMask::from_fn(3, 3, |x, y| (x, y) == (1, 1)).unwrap();
    let disc = [FittedPoint { position: Vec2::ZERO, radius: 1.0 }; 2];
    assert_eq!(FitQuality::measure(&mask, &disc).iou, 1.0);
    assert!((FitQuality::of_points(&mask, &disc).iou - 1.0 / std::f32::consts::PI).abs() < 2e-3);

    let FitQuality { iou, missed, excess, .. } =
        FitQuality::of_rings(&mask, &[[vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 1.5)]]);
    assert!(
        Vec2::new(missed, excess).abs_diff_eq(Vec2::splat(0.25), 1e-3) && (iou - 0.6).abs() < 1e-3
    );
    assert_eq!(FitQuality::of_rings(&mask, &[[Vec2::NAN, Vec2::X, Vec2::Y]]).iou, 0.0);
}
