//! Capsules, polygons and polylines on entities. Their geometry is tested in `hit_test_2d`.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use bevy_hit_test::geometry::{MAX_VERTICES, Shape};
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;

pub fn ring(half: f32) -> [Vec2; 4] {
    square(2.0 * half).quad().corners()
}

pub fn frame() -> HitPolygon {
    HitPolygon::new(ring(20.0)).with_hole(ring(10.0))
}

/// Each reaches from the origin to x = 20, and is widest there at y = 0.
fn kinds() -> [fn(&mut EntityWorldMut); 5] {
    [
        |entity| _ = entity.insert(square(40.0)),
        |entity| _ = entity.insert(HitPoints::circle(20.0)),
        |entity| _ = entity.insert(HitCapsule::upright(20.0, 10.0)),
        |entity| _ = entity.insert(frame()),
        |entity| {
            _ = entity.insert(
                HitPolyline::new(ring(18.0).into_iter().chain([ring(18.0)[0]])).with_radius(2.0),
            )
        },
    ]
}

#[test]
fn each_kind_hits_each_other_and_stops_it_in_a_sweep() {
    for (first, second) in
        kinds().into_iter().flat_map(|first| kinds().map(|second| (first, second)))
    {
        for mut rig in Rig::in_each_schedule() {
            let [a, b] = [0.0, 40.0].map(|x| rig.spawn((at(x, 0.0), Swept::default())));
            first(&mut rig.entity(a));
            second(&mut rig.entity(b));
            assert_eq!(rig.step().counts(), [0, 0, 0]);
            assert!(!rig.ask(move |query, _| query.fits(b, at(39.0, 1.0), default())));

            rig.set(b, at(140.0, 0.0));
            rig.step();
            rig.set(b, at(-260.0, 0.0));
            let contact = rig.step().contact(a, b).unwrap();
            assert_near(contact.time_of_impact, 0.25);
            assert_near(contact.normal.x, 1.0);
        }
    }
}

#[test]
fn several_on_one_entity_are_their_union_and_each_can_be_changed_or_removed() {
    for mut rig in Rig::in_each_schedule() {
        let line = |y| HitPolyline::new([vec2(-50.0, y), vec2(50.0, y)]).with_radius(1.0);
        let entity = rig.spawn((
            frame(),
            HitCapsule::upright(2.0, 4.0),
            line(40.0),
            square(4.0).with_offset(Vec2::X * 60.0),
        ));
        let covered = |rig: &mut Rig| {
            [(15.0, 0.0), (0.0, 3.0), (0.0, 40.0), (60.0, 0.0), (6.0, 0.0)]
                .map(|(x, y)| rig.covers(x, y))
        };
        assert_eq!(covered(&mut rig), [true, true, true, true, false]);
        rig.set(entity, HitLayers::new(1, 1));
        assert_eq!(covered(&mut rig), [true, true, true, true, false]);

        rig.entity(entity).get_mut::<HitCapsule>().unwrap().radius = 8.0;
        *rig.entity(entity).get_mut().unwrap() = line(0.0).with_radius(0.0);
        assert_eq!(covered(&mut rig), [true, true, false, true, true]);
        rig.entity(entity).remove::<HitPolygon>();
        assert_eq!(covered(&mut rig), [false, true, false, true, true]);
    }
}

#[test]
fn a_contact_names_the_side_or_segment() {
    let mut rig = Rig::new();
    let [polygon, line] = [rig.spawn(frame()), rig.spawn(HitPolyline::new(ring(3.0)))];
    let ball = rig.spawn((HitPoints::circle(4.0), at(6.5, 0.0)));
    let found = rig.step();
    let side = found.contact(polygon, ball).unwrap().part.side().unwrap();
    assert_eq!((side, frame().side(side)), (5, Some([vec2(10.0, -10.0), vec2(10.0, 10.0)])));
    assert_eq!(found.contact(line, ball).unwrap().part.segment(), Some(1));
    assert_eq!(frame().side(8), None);
}

#[test]
fn a_query_takes_any_shape_and_any_union() {
    let mut rig = Rig::new();
    [15.0, 0.0, 60.0, 90.0].into_iter().for_each(|x| _ = rig.spawn((square(2.0), at(x, 0.0))));
    rig.step();
    let counts = rig.ask(|query, _| {
        let count = |shape: bevy_hit_test::HitShape| {
            query.overlapping(shape, at(0.0, 0.0), default()).len()
        };
        let (capsule, rects) = (
            HitCapsule::upright(2.0, 4.0),
            [60.0, 90.0].map(|x| square(4.0).with_offset(Vec2::X * x)),
        );
        let bar = OrientedRect::new(100.0, 0.0).with_offset(Vec2::X * 100.0);
        [
            count((&frame()).into()),
            count((&(frame(), &capsule)).into()),
            count((&rects).into()),
            count((&(capsule, rects.to_vec(), None::<HitPoints>)).into()),
            count((&(square(1.0), bar)).into()),
            count((&(frame(), HitPoints::circle(-1.0))).into()),
        ]
    });
    assert_eq!(counts, [1, 2, 2, 3, 3, 0]);
}

#[test]
fn equal_polygons_share_their_geometry_and_an_edited_copy_leaves_it_alone() {
    let mut rig = Rig::new();
    let edited = frame().with_hole(ring(5.0));
    let [a, b, c] = [frame(), frame(), edited].map(|polygon| {
        let entity = rig.spawn(polygon);
        rig.entity(entity).get::<HitPolygon>().unwrap().clone()
    });
    let geometry = |polygon: &HitPolygon| polygon.geometry().unwrap();
    assert!(geometry(&a).is_shared_with(&geometry(&b)) && geometry(&a) != geometry(&c));
    assert_eq!(geometry(&a.with_hole(ring(5.0))), geometry(&c));
    assert_eq!(b, frame());
}

#[test]
fn a_sector_opens_about_its_direction() {
    let covers = |angle: f32, x, y| {
        Shape::from(&HitPolygon::sector(Dir2::Y, angle, 100.0).geometry().unwrap())
            .contains(vec2(x, y))
    };
    let points =
        [(0.0, 99.8), (0.0, 100.1), (49.0, 50.0), (51.0, 50.0), (50.0, -49.0), (0.0, -50.0)];
    assert_eq!(
        points.map(|(x, y)| covers(FRAC_PI_2, x, y)),
        [true, false, true, false, false, false]
    );
    assert_eq!(
        points.map(|(x, y)| covers(3.0 * FRAC_PI_2, x, y)),
        [true, false, true, true, true, false]
    );
    assert!(covers(TAU, 0.0, -50.0) && covers(f32::INFINITY, 0.0, 0.0) && !covers(0.0, 0.0, 50.0));
}

#[test]
fn primitives_keep_their_area_and_place() {
    fn check(primitive: impl Measured2d + Into<HitPolygon>, inside: Vec2) {
        let (expected, geometry) = (primitive.area(), primitive.into().geometry().unwrap());
        let mut area = 0.0;
        geometry.for_each_stroke(|side| area += side.from.perp_dot(side.to) / 2.0);
        assert!((area / expected - 1.0).abs() < 0.005, "{area} is not {expected}");
        assert!(Shape::from(&geometry).contains(inside), "{inside}");
    }
    check(Rectangle::new(8.0, 4.0), vec2(3.9, 1.9));
    check(Triangle2d::new(Vec2::ZERO, Vec2::Y, Vec2::X), vec2(0.4, 0.4));
    check(Rhombus::new(8.0, 4.0), vec2(3.9, 0.0));
    check(RegularPolygon::new(10.0, 3), vec2(0.0, 9.9));
    check(Ellipse::new(8.0, 4.0), vec2(7.9, 0.0));
    check(Annulus::new(4.0, 8.0), vec2(4.1, 0.0));
    check(CircularSector::from_degrees(10.0, 90.0), vec2(0.0, 1.0));
    check(CircularSegment::from_degrees(10.0, 180.0), vec2(0.0, 9.0));

    assert_eq!(
        HitCapsule::from(Capsule2d::new(2.0, 10.0)),
        HitCapsule::between(vec2(0.0, -5.0), vec2(0.0, 5.0), 2.0)
    );
    assert_eq!(OrientedRect::from(Rectangle::new(8.0, 4.0)), OrientedRect::new(8.0, 4.0));
    assert_eq!(HitPoints::from(Circle::new(3.0)), HitPoints::circle(3.0));
    let arc = HitPolyline::from(Arc2d::from_degrees(10.0, 180.0));
    assert!(arc.vertices()[0].abs_diff_eq(vec2(10.0, 0.0), 1e-4) && arc.vertices()[16].y == 10.0);
}

#[test]
fn a_bad_one_sits_out_with_a_warning_that_names_the_cause() {
    let mut rig = Rig::new();
    let scribble = (0..2001_u16).map(|i| Vec2::from_angle(f32::from(i) * 2.0));
    rig.spawn((Name::new("bad sector"), HitPolygon::sector(Dir2::X, f32::NAN, 5.0)));
    rig.spawn((Name::new("bad scribble"), HitPolygon::new(scribble)));
    rig.spawn((Name::new("bad nut"), HitPolygon::from(RegularPolygon::new(5.0, u32::MAX))));
    rig.spawn((Name::new("bad rope"), HitPolyline::new(ring(1.0)).with_radius(-1.0)));
    rig.spawn((Name::new("bad pill"), square(4.0), HitCapsule::upright(1.0, 1e20)));
    assert!(!rig.covers(0.5, 0.1) && !rig.covers(0.5, 0.1));
    let many = MAX_VERTICES.to_string();
    for (name, cause) in [
        ("sector", "NaN"),
        ("scribble", "cross"),
        ("nut", &many),
        ("rope", "negative"),
        ("pill", "reaches"),
    ] {
        assert!(
            matches!(&logged(&format!("bad {name}"))[..], [line] if line.contains(cause)),
            "{name}"
        );
    }
}
