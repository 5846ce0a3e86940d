//! Grids and masks as components. Their geometry is tested in `hit_test_2d`.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;

/// Cells of 16 units, with their tops at y = 0.
fn floor(columns: u32) -> HitGrid {
    HitGrid::from_fn(uvec2(columns, 2), Vec2::splat(16.0), |cell| cell.y == 0)
}

#[test]
fn a_walk_along_a_hundred_cells_is_one_pair() {
    for mut rig in Rig::in_each_schedule() {
        let (level, walker) = (rig.spawn(floor(100)), rig.spawn(square(12.0)));
        let mut counts = [0; 3];
        for step in 0..400_u16 {
            rig.set(walker, at(f32::from(step) * 4.0 - 798.0, 5.5));
            let frame = rig.step();
            let contact = frame.contact(level, walker).unwrap();
            let cell = contact.part.cell().unwrap();
            assert!(cell.y == 0 && cell.x.abs_diff(u32::from(step) / 4) <= 1, "{contact:?}");
            assert!(!(2..398).contains(&step) || (contact.normal, contact.depth) == (Vec2::Y, 0.5));
            counts = [0, 1, 2].map(|index| counts[index] + frame.counts()[index]);
        }
        assert_eq!(counts, [1, 400, 0]);
    }
}

#[test]
fn clearing_the_only_cell_under_a_shape_ends_the_pair() {
    for columns in [1, 9] {
        let mut rig = Rig::new();
        let (level, cell) = (rig.spawn(floor(columns)), uvec2(columns / 2, 0));
        rig.spawn((square(4.0), at(0.0, 1.0)));
        // Long enough for both to be static.
        (0..100).for_each(|_| _ = rig.step());
        for (is_solid, counts) in [(false, [0, 0, 1]), (true, [1, 1, 0])] {
            assert!(rig.entity(level).get_mut::<HitGrid>().unwrap().set(cell, is_solid));
            assert_eq!(rig.step().counts(), counts);
        }
    }
}

#[test]
fn a_query_lists_the_cells_that_a_shape_overlaps() {
    let mut rig = Rig::new();
    let mut grid = floor(6);
    grid.set(uvec2(2, 1), HitCell::slope(1.0, 0.0));
    grid.set(uvec2(3, 1), HitCell::slope(0.0, 1.0).turned(2));
    let place = turned(100.0, 0.0, 90.0);
    let level = rig.spawn((grid.clone(), place));
    rig.spawn((HitMask::from_fn(uvec2(99, 99), |_| true), place));
    rig.step();

    let (drill, there) = (OrientedRect::new(12.0, 6.0), place * at(8.0, -2.0));
    let found = rig.ask(move |hits, _| hits.overlapping_cells(&drill, there, HitFilter::default()));
    assert_eq!(
        Vec::from_iter(found.iter().map(|hit| (hit.entity, hit.cell))),
        [(level, uvec2(3, 0))]
    );
    let all = [uvec2(2, 0), uvec2(3, 0), uvec2(2, 1), uvec2(3, 1)];
    assert_eq!(grid.overlapping_cells(place, &HitPoints::circle(5.0), place), all);
    assert_eq!(grid.cell_at(grid.cell_center(uvec2(5, 1))), Some(uvec2(5, 1)));
}

#[test]
fn a_crater_is_in_one_copy_only_and_can_be_filled_again() {
    let mut rig = Rig::new();
    let (whole, place) = (HitMask::from_fn(uvec2(200, 100), |_| true), scaled(2.0, -1.0));
    let terrain = rig.spawn((whole.clone(), place));
    rig.spawn((whole.clone(), at(0.0, 500.0)));
    assert!(rig.covers(40.0, 10.0));

    let (blast, there) = (HitPoints::circle(10.0), at(40.0, 10.0));
    let changed = rig.entity(terrain).get_mut::<HitMask>().unwrap().carve(place, &blast, there);
    assert_eq!(changed, Some(URect::new(115, 50, 125, 70)));
    assert!(!rig.covers(40.0, 10.0) && rig.covers(52.0, 10.0) && rig.covers(20.0, 490.0));

    let mut mask = rig.entity(terrain).take::<HitMask>().unwrap();
    assert_eq!(mask.carve(place, &HitPoints::circle(f32::NAN), at(0.0, 0.0)), None);
    assert_eq!(mask.carve(at(f32::NAN, 0.0), &blast, at(0.0, 0.0)), None);
    assert_eq!((mask.fill(place, &blast, there), mask), (changed, whole));
}

#[test]
fn they_can_be_asked_about_and_make_a_union() {
    let mut rig = Rig::new();
    let dot = HitMask::from_fn(uvec2(2, 2), |_| true).with_pixel_size(Vec2::splat(3.0));
    let both = rig.spawn((floor(4), dot.clone().with_offset(vec2(0.0, 20.0))));
    assert_eq!([-5.0, 10.0, 22.0].map(|y| rig.covers(1.0, y)), [true, false, true]);
    let drops = rig.ask(move |hits, _| {
        [2.0, 20.0].map(|x| {
            hits.cast_shape(&dot, at(x, 50.0), Dir2::NEG_Y, 99.0, HitFilter::default()).unwrap()
        })
    });
    assert!(drops.iter().all(|hit| hit.entity == both && hit.normal == Vec2::Y), "{drops:?}");
    assert!(drops[0].part.pixel().is_some() && drops[1].part.cell() == Some(uvec2(3, 0)));
    assert_near(drops[0].distance, 24.0);
    assert_near(drops[1].distance, 47.0);
}

#[test]
fn one_that_is_too_large_asks_for_nothing_and_warns() {
    let mut rig = Rig::new();
    let never = |_| -> bool { panic!("asked") };
    rig.spawn((Name::new("vast grid"), HitGrid::from_fn(uvec2(16_385, 1), Vec2::ONE, never)));
    rig.spawn((Name::new("vast mask"), HitMask::from_fn(UVec2::MAX, never)));
    assert!(!rig.covers(0.0, 0.0));
    for name in ["vast grid", "vast mask"] {
        assert!(matches!(&logged(name)[..], [line] if line.contains("16384")));
    }
}
