//! A pointer exactly on an outline.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, SEE_THROUGH, Stage, square};

/// Four flush tiles that meet at the origin of `grid`.
fn spawn_tiles(stage: &mut Stage, grid: Transform) -> [Entity; 4] {
    [(-16.0, -16.0), (16.0, -16.0), (-16.0, 16.0), (16.0, 16.0)].map(|(x, y)| {
        stage.spawn((OrientedRect::new(32.0, 32.0), grid * Transform::from_xyz(x, y, 1.0)))
    })
}

#[test]
fn an_upright_seam_belongs_to_exactly_one_tile() {
    let mut stage = Stage::new();
    let tiles = spawn_tiles(&mut stage, Transform::IDENTITY);
    for tile in tiles {
        stage.insert(tile, SEE_THROUGH);
    }
    let [_, bottom_right, _, top_right] = tiles;
    assert_eq!(stage.click(0.0, 8.0), [top_right]);
    assert_eq!(stage.click(8.0, 0.0), [bottom_right]);
    assert_eq!(stage.click(0.0, 0.0), [bottom_right]);
}

#[test]
fn no_click_falls_between_turned_tiles() {
    for centre in [Vec3::ZERO, Vec3::new(70_000.3, -9_000.7, 0.0)] {
        for degrees in 0..90_u8 {
            let turn = Quat::from_rotation_z(f32::from(degrees).to_radians());
            let grid = Transform::from_translation(centre).with_rotation(turn);
            let mut stage = Stage::new();
            stage.insert(stage.camera, grid);
            let tiles = spawn_tiles(&mut stage, grid);
            for (x, y) in [(0.0, 0.0), (0.0, 9.0), (0.0, -23.0), (13.0, 0.0), (-5.0, 0.0)] {
                let clicked = stage.click(x, y);
                assert!(
                    matches!(clicked[..], [tile] if tiles.contains(&tile)),
                    "({x}, {y}) at {degrees}° about {centre}: {clicked:?}"
                );
            }
        }
    }
}

#[test]
fn a_tenth_of_a_pixel_outside_is_a_miss_at_any_zoom() {
    for scale in [0.001, 1.0, 1000.0] {
        let mut stage = Stage::new();
        let projection = OrthographicProjection { scale, ..OrthographicProjection::default_2d() };
        stage.set_projection(stage.camera, Projection::Orthographic(projection));
        let shape = stage.spawn(square(0.0));
        stage.get_mut::<Transform>(shape).scale = Vec3::splat(scale);
        assert_eq!(stage.click(-49.9, 0.0), [shape], "scale {scale}");
        assert_eq!(stage.click(-50.1, 0.0), NOTHING, "scale {scale}");
    }
}

#[test]
fn a_polygon_is_picked_on_its_body_and_not_in_its_hole() {
    let mut stage = Stage::new();
    let ring = |side| OrientedRect::new(side, side).quad().corners();
    let frame = stage.spawn(HitPolygon::new(ring(80.0)).with_hole(ring(40.0)));
    let pill = stage.spawn(HitCapsule::upright(4.0, 10.0));
    assert_eq!(stage.click(30.0, 0.0), [frame]);
    assert_eq!(stage.click(0.0, 8.0), [pill]);
    assert_eq!(stage.click(10.0, 0.0), NOTHING);
}

#[test]
fn a_grid_is_picked_on_its_cells_and_their_seams_and_not_above_a_slope() {
    let mut stage = Stage::new();
    let cells = [HitCell::SOLID, HitCell::SOLID, HitCell::slope(1.0, 0.0), HitCell::EMPTY];
    let grid =
        stage.spawn(HitGrid::from_fn(uvec2(4, 1), Vec2::splat(40.0), |at| &cells[at.x as usize]));
    for (x, y) in [(-60.0, 0.0), (-40.0, 0.0), (0.0, 10.0), (10.0, -10.0)] {
        assert_eq!(stage.click(x, y), [grid], "{x}, {y}");
    }
    for (x, y) in [(30.0, 10.0), (60.0, 0.0), (-60.0, 21.0)] {
        assert_eq!(stage.click(x, y), NOTHING, "{x}, {y}");
    }
}

#[test]
fn a_turned_mask_is_picked_on_its_pixels_until_they_are_carved_away() {
    let mut stage = Stage::new();
    let top_left =
        HitMask::from_fn(uvec2(8, 8), |at| at.x < 4 && at.y < 4).with_pixel_size(Vec2::splat(10.0));
    let turn = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let mask = stage.spawn((top_left, turn));
    assert_eq!(stage.click(-15.0, 15.0), NOTHING);
    assert_eq!(stage.click(-15.0, -15.0), [mask]);
    assert_eq!(stage.click(-20.0, -20.0), [mask]);
    stage.get_mut::<HitMask>(mask).set(uvec2(2, 2), false);
    assert_eq!(stage.click(-25.0, -25.0), [mask]);
    assert_eq!(stage.click(-15.0, -15.0), NOTHING);
}
