use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec2;
use hit_test_2d::fit::{AlphaMask, FittedRect, Hull};

use crate::test_seeds::seeded;
use crate::{extreme_float, pictures};

/// The corners of the first and last opaque pixel in each row.
fn outer_corners(mask: &AlphaMask, pixel_size: Vec2) -> Vec<Vec2> {
    let mut corners = Vec::new();
    for y in 0..mask.size().y {
        let opaque = || (0..mask.size().x).filter(|&x| mask.is_opaque(x, y));
        for x in opaque().min().into_iter().chain(opaque().max()) {
            for (x, y) in [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)] {
                let from_center = Vec2::new(x as f32, y as f32) - mask.size().as_vec2() / 2.0;
                corners.push(from_center * Vec2::new(1.0, -1.0) * pixel_size);
            }
        }
    }
    corners
}

fn area_at(corners: &[Vec2], angle: f32) -> f32 {
    let turn = Vec2::from_angle(-angle);
    let turned = || corners.iter().map(|&corner| turn.rotate(corner));
    let size = turned().reduce(Vec2::max).unwrap() - turned().reduce(Vec2::min).unwrap();
    size.element_product()
}

#[test]
fn the_rectangle_holds_every_pixel_and_no_angle_gives_a_smaller_one() {
    let mut rng = seeded(4);
    for case in 0..200 {
        let mask = [pictures::blob, pictures::speckle][case % 2](&mut rng);
        let stretch = Vec2::new(rng.f32(), rng.f32()) * 6.0 - 3.0;
        let pixel_size = if rng.bool() { Vec2::ONE } else { stretch };
        let corners = outer_corners(&mask, pixel_size);
        let Some(rect) = Hull::new(&mask).smallest_rect(pixel_size) else {
            assert!(corners.is_empty());
            continue;
        };
        assert!(rect.angle.abs() <= FRAC_PI_4);
        for &corner in &corners {
            let local = Vec2::from_angle(-rect.angle).rotate(corner - rect.center);
            assert!(local.abs().cmple(rect.size / 2.0 + 1e-3).all(), "case {case}");
        }
        for step in 0..360 {
            let other = area_at(&corners, step as f32 / 360.0 * FRAC_PI_2);
            assert!(rect.size.element_product() <= other * 1.001, "case {case}");
        }
    }
}

#[test]
fn a_turned_bar_gets_its_own_angle() {
    let (center, size) = (Vec2::new(20.0, -10.0), Vec2::new(150.0, 30.0));
    let mask = pictures::draw(256, 256, |p| {
        Vec2::from_angle(-0.5).rotate(p - center).abs().cmplt(size / 2.0).all()
    });
    let rect = Hull::new(&mask).smallest_rect(Vec2::ONE).unwrap();
    assert!((rect.angle - 0.5).abs() < 0.01, "{rect:?}");
    assert!(rect.center.abs_diff_eq(center, 0.5) && rect.size.abs_diff_eq(size, 1.5));
}

#[test]
fn an_opaque_picture_is_its_own_rectangle() {
    let hull = Hull::new(&pictures::draw(65, 32, |_| true));
    let expected = FittedRect { center: Vec2::ZERO, size: Vec2::new(65.0, 32.0), angle: 0.0 };
    assert_eq!(hull.smallest_rect(Vec2::ONE), Some(expected));
}

#[test]
fn extreme_pixel_sizes_give_a_finite_rectangle_or_none() {
    let mut rng = seeded(5);
    let hull = Hull::new(&pictures::star(64));
    for _ in 0..2000 {
        let pixel_size = Vec2::new(extreme_float(&mut rng), extreme_float(&mut rng));
        match hull.smallest_rect(pixel_size) {
            Some(rect) => {
                assert!(rect.center.is_finite() && rect.angle.is_finite(), "{pixel_size}");
                assert!(rect.size.is_finite() && rect.size.min_element() >= 0.0);
            }
            None => assert!(!(pixel_size * 64.0).is_finite(), "{pixel_size}"),
        }
    }
}
