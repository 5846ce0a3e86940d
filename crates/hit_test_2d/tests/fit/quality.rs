use glam::Vec2;
use hit_test_2d::fit::{AlphaMask, FitQuality, FittedPoint};

use crate::test_seeds::seeded;
use crate::{extreme_float, pictures};

/// Intersection over union, missed and excess, by testing every pixel against every point.
pub fn count(mask: &AlphaMask, points: &[FittedPoint]) -> [f32; 3] {
    let half = mask.size().as_dvec2() / 2.0;
    let reach = points
        .iter()
        .fold(half, |reach, point| reach.max((point.position.abs() + point.radius).as_dvec2()));
    let margin = (reach - half).max_element() as i32 + 2;
    let (mut both, mut missed, mut excess) = (0.0_f32, 0.0_f32, 0.0_f32);
    for y in -margin..mask.size().y as i32 + margin {
        for x in -margin..mask.size().x as i32 + margin {
            let at = glam::dvec2(f64::from(x) + 0.5 - half.x, half.y - f64::from(y) - 0.5);
            let covers = |p: &FittedPoint| at.distance(p.position.as_dvec2()) < p.radius.into();
            let opaque = x >= 0 && y >= 0 && mask.is_opaque(x as u32, y as u32);
            match (opaque, points.iter().any(covers)) {
                (true, true) => both += 1.0,
                (true, false) => missed += 1.0,
                (false, true) => excess += 1.0,
                (false, false) => {}
            }
        }
    }
    let either = both + missed + excess;
    [
        if either == 0.0 { 1.0 } else { both / either },
        missed / (both + missed).max(1.0),
        excess / (both + excess).max(1.0),
    ]
}

pub fn assert_counted(quality: FitQuality, mask: &AlphaMask, points: &[FittedPoint]) {
    let counted = count(mask, points);
    for (reported, counted) in [quality.iou, quality.missed, quality.excess].iter().zip(counted) {
        assert!((reported - counted).abs() < 1e-6, "{quality:?}, but counted {counted}");
    }
}

#[test]
fn any_points_measure_as_a_pixel_count_does() {
    let mut rng = seeded(2);
    for case in 0..200 {
        let mask = [pictures::blob, pictures::speckle][case % 2](&mut rng);
        let points: Vec<_> = (0..rng.usize(..8))
            .map(|_| FittedPoint {
                position: (Vec2::new(rng.f32(), rng.f32()) - 0.5) * 160.0,
                radius: rng.f32() * rng.f32() * 70.0,
            })
            .collect();
        assert_counted(FitQuality::measure(&mask, &points), &mask, &points);
    }
}

#[test]
fn a_pixel_centre_on_the_rim_is_not_covered() {
    let mask = AlphaMask::from_fn(3, 3, |x, y| (x, y) == (1, 1)).unwrap();
    let point = FittedPoint { position: Vec2::ZERO, radius: 1.0 };
    assert_eq!(FitQuality::measure(&mask, &[point]).iou, 1.0);
}

#[test]
fn extreme_points_give_shares_between_0_and_1() {
    let mut rng = seeded(3);
    let mask = pictures::star(32);
    for _ in 0..400 {
        let points = [(); 3].map(|()| FittedPoint {
            position: Vec2::new(extreme_float(&mut rng), extreme_float(&mut rng)),
            radius: extreme_float(&mut rng),
        });
        let quality = FitQuality::measure(&mask, &points);
        for share in [quality.iou, quality.missed, quality.excess] {
            assert!((0.0..=1.0).contains(&share), "{quality:?} for {points:?}");
        }
    }
}
