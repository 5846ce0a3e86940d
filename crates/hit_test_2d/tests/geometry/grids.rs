//! Grids: small inputs with their right answers, and edits against a plain list of cells.

use hit_test_2d::glam::{Affine2, UVec2, Vec2, uvec2, vec2};
use hit_test_2d::world::Filter;
use hit_test_2d::{Cell, Geometry, Grid, Invalid, MAX_CELLS_A_SIDE, Shape, contact, overlaps};

use crate::cases::{assert_pushed, circle, figure, rect, scene, swept};
use crate::figure::Figure;
use crate::plan::{Plan, places, tile};
use crate::random::{Sample, between, distortion, dot, within};
use crate::reference::any_overlap;
use crate::test_seeds::seeded;

/// Cells of 16 units, drawn from the top row down.
fn level(rows: &[&str]) -> Sample {
    let size = uvec2(rows[0].len() as u32, rows.len() as u32);
    figure(Figure::Grid(Plan::from_fn(size, Vec2::splat(16.0), |at| {
        match rows[(size.y - 1 - at.y) as usize].as_bytes()[at.x as usize] {
            b'/' => Cell::slope(0.0, 1.0),
            b'_' => Cell::slope(0.5, 0.5),
            letter => (letter == b'#').into(),
        }
    })))
}

#[test]
fn a_floor_has_no_seams() {
    let floor = level(&["......", "......", "######", "######"]);
    let hit = assert_pushed(&floor, &rect(Vec2::splat(12.0), 10.2, 5.5), Vec2::Y, 0.5);
    assert_eq!(hit.part.cell().map(|cell| cell.y), Some(1));
    assert_pushed(&floor, &circle(8.0, 14.0, 7.0), Vec2::Y, 1.0);
    assert_pushed(&floor, &dot(vec2(16.0, -3.0)), Vec2::Y, 3.0);
    assert!(floor.shape().contains(vec2(16.0, -16.0)) && !floor.shape().contains(vec2(16.0, 0.0)));
    assert!(!overlaps(&floor.shape(), &rect(Vec2::splat(12.0), 16.0, 6.0).shape()));

    let world = scene(std::slice::from_ref(&floor));
    let ray =
        world.in_space(0).cast_ray(vec2(24.0, 8.0), Vec2::NEG_ONE, 99.0, Filter::ALL).unwrap();
    assert_eq!(ray.normal, Vec2::Y);
    let slider = rect(Vec2::splat(12.0), -30.0, 6.0);
    assert_eq!(world.in_space(0).cast_shape(&slider.shape(), Vec2::X, 99.0, Filter::ALL), None);
    let drop = swept(&floor, &dot(vec2(16.0, 50.0)), vec2(0.0, -100.0)).unwrap();
    assert!(drop.normal == Vec2::Y && (drop.time_of_impact - 0.5).abs() < 1e-5, "{drop:?}");
}

#[test]
fn polygons_and_their_neighbours_bury_each_other() {
    let hill = level(&["../#", "./#_"]);
    let up_left = vec2(-1.0, 1.0).normalize();
    let at = up_left * 3.0;
    assert_pushed(&hill, &circle(4.0, at.x, at.y), up_left, 1.0);
    // Between a slope and a solid cell, between that and a half tile, and above the half tile.
    assert!(hill.shape().contains(vec2(0.0, -8.0)) && hill.shape().contains(vec2(16.0, -12.0)));
    assert_pushed(&hill, &circle(2.0, 17.0, -4.0), Vec2::X, 1.0);
}

#[test]
fn a_corner_of_a_room_pushes_out_of_both_walls() {
    let room = level(&["#...", "#...", "#...", "####"]);
    assert_pushed(&room, &circle(8.0, -11.0, -12.0), vec2(0.6, 0.8), 5.0);
    let pillar = level(&["##", "##"]);
    assert_pushed(&pillar, &circle(6.0, 19.0, 20.0), vec2(0.6, 0.8), 1.0);
}

#[test]
fn a_point_inside_names_its_own_cell() {
    let world = scene(&[level(&["#####"; 5])]);
    let mut parts = Vec::new();
    world.in_space(0).at_point(vec2(3.0, 17.0), Filter::ALL, |_, part| parts.push(part));
    world.in_space(0).overlapping(&circle(2.0, 3.0, 17.0).shape(), Filter::ALL, |_, hit| {
        parts.push(hit.other_part)
    });
    parts.extend(world.in_space(0).nearest(vec2(3.0, 17.0), Filter::ALL).map(|it| it.part));
    parts.extend(
        world.in_space(0).cast_ray(vec2(3.0, 17.0), Vec2::X, 9.0, Filter::ALL).map(|it| it.part),
    );
    assert_eq!(parts.iter().map(|part| part.cell()).collect::<Vec<_>>(), [Some(uvec2(2, 3)); 4]);
}

#[test]
fn the_eight_orientations_are_those_of_tile_maps() {
    let flag = Cell::polygon([vec2(0.0, 0.0), vec2(0.5, 0.0), vec2(0.0, 0.25)]).unwrap();
    let tips = (0..8).map(|bits| flag.oriented(bits).vertices().unwrap()[1].to_array());
    let expected = [
        [0.5, 0.0],
        [1.0, 0.5],
        [0.5, 1.0],
        [1.0, 0.5],
        [0.5, 0.0],
        [0.0, 0.5],
        [0.5, 1.0],
        [0.0, 0.5],
    ];
    assert_eq!(tips.collect::<Vec<_>>(), expected);
    let corners = (0..4).map(|turns| flag.turned(turns).vertices().unwrap()[0]);
    assert_eq!(corners.collect::<Vec<_>>(), [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
    assert_eq!(flag.flipped_x().flipped_y(), flag.turned(-2));
    assert_eq!([Cell::slope(1.0, 7.0), Cell::slope(f32::NAN, -1.0)], [Cell::SOLID, Cell::EMPTY]);
}

#[test]
fn bad_input_is_refused_by_name() {
    let never = |_: UVec2| -> bool { panic!("asked for a cell") };
    for size in [uvec2(MAX_CELLS_A_SIDE + 1, 1), UVec2::MAX, uvec2(0, u32::MAX)] {
        assert_eq!(Grid::from_fn(size, Vec2::ONE, never), Err(Invalid::TooManyCells));
    }
    let solid = |cell_size| Grid::from_fn(uvec2(4, 4), cell_size, |_| true);
    assert_eq!(solid(Vec2::NAN), Err(Invalid::ShapeNotFinite));
    assert_eq!(solid(Vec2::splat(9e14)), Err(Invalid::OutOfRange));
    assert!(Geometry::from(&solid(Vec2::X).unwrap()).is_empty());
    assert_eq!(Cell::polygon([Vec2::ZERO, Vec2::X * 16.0, Vec2::Y]), Err(Invalid::OutsideCell));
    assert_eq!(Cell::polygon([Vec2::ZERO, Vec2::NAN, Vec2::Y]), Err(Invalid::OutsideCell));
    assert_eq!(Cell::polygon(std::iter::repeat(Vec2::ZERO)), Err(Invalid::TooManyCellVertices));

    let mut grid = solid(Vec2::ONE).unwrap();
    assert!(!grid.set(uvec2(4, 0), true) && !grid.set(UVec2::MAX, true));
    assert!(grid.get(UVec2::MAX).is_empty() && grid.cell_at(Vec2::NAN).is_none());
}

#[test]
fn the_far_corner_of_the_longest_grid_is_named() {
    for size in [uvec2(MAX_CELLS_A_SIDE, 3), uvec2(3, MAX_CELLS_A_SIDE)] {
        let grid = Grid::from_fn(size, Vec2::splat(16.0), |cell| cell == size - 1).unwrap();
        let at = grid.cell_center(size - 1);
        assert_eq!(grid.cell_at(at), Some(size - 1));
        let hit = contact(&Shape::from(&Geometry::from(&grid)), &dot(at + 5.0).shape()).unwrap();
        assert_eq!((hit.part.cell(), hit.depth), (Some(size - 1), 3.0));
    }
}

#[test]
fn polygons_may_come_and_go_without_end() {
    let mut grid = Grid::from_fn(uvec2(3, 1), Vec2::ONE, |_| Cell::slope(0.0, 1.0)).unwrap();
    for height in (1..70_000).map(|step| step as f32 / 1e5) {
        grid.set(uvec2(1, 0), Cell::slope(height, 0.0));
    }
    assert_eq!(
        [0, 1].map(|x| grid.get(uvec2(x, 0))),
        [&Cell::slope(0.0, 1.0), &Cell::slope(0.69999, 0.0)]
    );
}

/// The cells around the probe straddle four chunks.
#[test]
fn an_edited_grid_is_as_a_new_one_and_lists_the_cells_that_clipping_does() {
    let (mut rng, mut listed) = (seeded(1), 0);
    let mut plan = Plan::from_fn(uvec2(128, 128), vec2(5.0, 4.0), |at| (at.x < 64).into());
    let mut grid = plan.grid();
    for round in 0..400 {
        let (before, plan_before) = (grid.clone(), plan.clone());
        for _ in 0..8 {
            let at = uvec2(rng.u32(58..70), rng.u32(58..70));
            let cell = if rng.u8(..3) == 0 { tile(&mut rng) } else { rng.bool().into() };
            assert_eq!(grid.set(at, &cell), *plan.cell(at) != cell);
            *plan.cell(at) = cell;
        }
        if round % 20 == 0 {
            assert!(grid == plan.grid() && before == plan_before.grid() && grid != before);
        }

        let place = Affine2::from_translation(within(&mut rng, 5.0)) * distortion(&mut rng);
        let probe = Sample::of_kind(&mut rng, round % Sample::KINDS, 15.0);
        let (found, outlines) = (grid.overlapping_cells(place, &probe.shape()), probe.outlines());
        if place.matrix2.determinant().abs() < 1e-3 {
            continue;
        }
        for at in places(uvec2(48, 48)).map(|at| at + 40) {
            let cell = plan.outlines_of(at, grid.get(at), place.as_daffine2());
            let verdict = any_overlap(&cell, &outlines, 1e-3);
            assert!(verdict.is_none_or(|hit| hit == found.contains(&at)), "{round} {at} {probe:?}");
        }
        let hits = overlaps(&Shape::from(&Geometry::from(&grid)).at(place), &probe.shape());
        assert_eq!(hits, !found.is_empty(), "{round} {probe:?}");
        listed += found.len();
    }
    assert!(listed > 2000, "{listed}");
}

#[test]
fn a_tip_that_dips_in_beside_a_border_names_its_own_cell() {
    let ground = Geometry::from(&Grid::from_fn(uvec2(2, 1), Vec2::splat(16.0), |_| true).unwrap());
    let wedge =
        Geometry::polygon([[vec2(-0.002, 7.999), vec2(12.0, 30.0), vec2(-0.002, 30.0)]]).unwrap();
    let hit = contact(&Shape::from(&ground), &Shape::from(&wedge)).unwrap();
    assert_eq!(hit.part.cell(), Some(uvec2(0, 0)));
}

#[test]
fn a_convex_shape_that_dips_into_a_level_is_taken_out_as_from_a_polygon() {
    let (mut rng, mut dips, mut short, mut jammed) = (seeded(2), 0, 0, 0);
    for round in 0..3000 {
        let heights: Vec<_> = (0..14).map(|_| rng.u32(2..5)).collect();
        let plan =
            Plan::from_fn(uvec2(14, 6), Vec2::splat(16.0), |at| match heights[at.x as usize] {
                height if height == at.y && round % 3 == 0 => {
                    Cell::slope(0.0, 1.0).oriented(4 * rng.u8(..2))
                }
                height => (at.y < height).into(),
            });
        let ground = figure(Figure::Grid(plan));
        let body = Sample::of_kind(&mut rng, [0, 1, 3, 4][round % 4], 30.0).moved(Vec2::Y * 150.0);
        let landing = scene(std::slice::from_ref(&ground)).in_space(0).cast_shape(
            &body.shape(),
            Vec2::NEG_Y,
            400.0,
            Filter::ALL,
        );
        let dip = between(&mut rng, 0.05, 2.0);
        let body = body.moved(Vec2::NEG_Y * (landing.unwrap().distance + dip));
        if !body.is_convex() {
            continue;
        }
        let hit = contact(&ground.shape(), &body.shape()).unwrap();
        let left = contact(&ground.shape(), &body.moved(hit.normal * hit.depth).shape());
        // In a gap that is too small for it, only the deepest side is cleared. Nor need one push free a bare line.
        let is_bare = contact(&body.shape(), &body.shape()).is_none();
        let is_jammed = left.is_some_and(|left| {
            let is_across_a_cell = (left.point - hit.point).dot(hit.normal) >= 16.0;
            is_bare || left.normal == -hit.normal || is_across_a_cell
        });
        jammed += usize::from(is_jammed);
        assert!(
            is_jammed || left.is_none_or(|left| left.depth < 1e-3),
            "{round}: {hit:?} {left:?} {body:?} {heights:?}"
        );
        let Some(Figure::Grid(plan)) = &ground.figure else { unreachable!() };
        let under = plan.grid().overlapping_cells(Affine2::IDENTITY, &body.shape());
        assert!(under.contains(&hit.part.cell().unwrap()), "{round}: {hit:?} {under:?} {body:?}");
        (dips, short) = (dips + 1, short + usize::from(hit.depth < 1.01 * dip));
    }
    assert!(dips > 2000 && short > dips * 98 / 100 && jammed < 4, "{short} and {jammed} of {dips}");
}
