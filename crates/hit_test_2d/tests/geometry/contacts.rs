use std::f32::consts::TAU;

use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::{Contact, Corner, Quad, Shape, contact, distance, overlaps, points_in_reach};

use crate::figure::Figure;
use crate::random::{Sample, between, distortion, dot, within};
use crate::reference::any_overlap;
use crate::test_seeds::seeded;

const MARGIN: f64 = 1e-3;

fn pairs(seed: u64, count: usize) -> impl Iterator<Item = (Sample, Sample)> {
    let mut rng = seeded(seed);
    // Each pair of kinds in turn, and as many again with more rectangles and points.
    (0..count).map(move |round| match round % 2 {
        0 => Sample::pair(&mut rng, round / 2, 22.0).into(),
        _ => (Sample::random(&mut rng, 18.0), Sample::random(&mut rng, 18.0)),
    })
}

fn hits(seed: u64) -> impl Iterator<Item = (Sample, Sample, Contact)> {
    let hits: Vec<_> = pairs(seed, 12_000)
        .filter_map(|(a, b)| contact(&a.shape(), &b.shape()).map(|hit| (a, b, hit)))
        .collect();
    assert!(hits.len() > 1500);
    hits.into_iter()
}

fn verdict(a: &Sample, b: &Sample) -> Option<bool> {
    any_overlap(&a.outlines(), &b.outlines(), MARGIN)
}

/// Two outlines are measured at one place, and two places can be equally clear.
fn is_at_another_crossing(a: &Sample, b: &Sample, hit: &Contact, other: &Contact) -> bool {
    !a.only(hit.part).is_convex()
        && !b.only(hit.other_part).is_convex()
        && (hit.point.distance(other.point) > 1e-3
            || (hit.part, hit.other_part) != (other.part, other.other_part))
}

#[test]
fn overlap_agrees_with_polygon_clipping() {
    const PAIRS: usize = Sample::KINDS * Sample::KINDS;
    let mut decided = [[0, 0]; PAIRS];
    for (round, (a, b)) in pairs(1, 140 * PAIRS).enumerate() {
        let found = overlaps(&a.shape(), &b.shape());
        assert_eq!(found, contact(&a.shape(), &b.shape()).is_some(), "{a:?} {b:?}");
        if let Some(expected) = verdict(&a, &b) {
            assert_eq!(found, expected, "{a:?} {b:?}");
            decided[round / 2 % PAIRS][usize::from(expected)] += usize::from(round % 2 == 0);
        }
    }
    let is_thin = |[misses, hits]: &&[usize; 2]| *misses.min(hits) < 5 || misses + hits < 60;
    assert_eq!(decided.iter().find(is_thin), None);
}

#[test]
fn polygons_on_one_grid_hit_only_where_they_share_an_area() {
    let (mut rng, mut counts) = (seeded(9), [0; 3]);
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| {
            let shift = Affine2::from_translation((within(&mut rng, 18.0) / 9.0).round() * 9.0);
            let figure = if rng.u8(..4) == 0 {
                Figure::Polygon(vec![Quad::new(Vec2::splat(18.0)).corners().into()])
            } else {
                Figure::random(&mut rng, Figure::ON_GRID)
            };
            Sample::new(None, Vec::new(), shift).with(figure)
        });
        let (expected, turn) = (
            verdict(&a, &b),
            Affine2::from_angle_translation(rng.f32() * TAU, within(&mut rng, 100.0)),
        );
        for place in [Affine2::IDENTITY, turn] {
            assert_eq!(
                overlaps(&a.under(place).shape(), &b.under(place).shape()),
                expected == Some(true),
                "{a:?} {b:?} {place}"
            );
        }
        counts[expected.map_or(2, usize::from)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 1500), "{counts:?}");
}

#[test]
fn the_distance_is_how_far_a_shape_can_go_before_it_touches() {
    let mut apart = 0;
    for (a, b) in pairs(8, 3000) {
        let gap = distance(&a.shape(), &b.shape()).unwrap();
        if gap < 0.05 {
            assert_ne!(any_overlap(&a.outlines(), &b.outlines(), 0.06), Some(false), "{a:?} {b:?}");
            continue;
        }
        // The way in which the gap shrinks fastest closes it.
        let gap_after = |shift: Vec2| distance(&a.shape(), &b.moved(shift).shape()).unwrap();
        let way =
            -Vec2::from(Vec2::AXES.map(|axis| gap_after(axis * 0.01) - gap_after(axis * -0.01)))
                .normalize();
        assert_ne!(verdict(&a, &b.moved(way * gap)), Some(true), "{a:?} {b:?}");
        if gap_after(way * gap) < 0.02 {
            assert_ne!(
                any_overlap(&a.outlines(), &b.moved(way * gap).outlines(), 0.03),
                Some(false),
                "{a:?} {b:?}"
            );
            apart += 1;
        }
    }
    assert!(apart > 900, "{apart}");
}

#[test]
fn a_contact_is_the_same_from_both_sides() {
    let (hits, mut ties): (Vec<_>, _) = (hits(2).collect(), 0);
    for (a, b, hit) in &hits {
        let back = contact(&b.shape(), &a.shape()).unwrap().flipped();
        let is_as_deep = (hit.depth - back.depth).abs() < 1e-3;
        assert!(is_as_deep || is_at_another_crossing(a, b, hit, &back), "{hit:?} {back:?}");
        if is_as_deep && hit.normal.dot(back.normal) > 0.999 {
            let is_plain = a.figure.is_none()
                && b.figure.is_none()
                && hit.part.is_rect() == back.part.is_rect();
            let are_same_points = (hit.part.point(), hit.other_part.point())
                == (back.part.point(), back.other_part.point());
            assert!(
                !(is_plain && are_same_points)
                    || (hit.part, hit.other_part) == (back.part, back.other_part)
            );
            continue;
        }
        // Two ways out can be equally short. Between convex parts, each must then be one.
        ties += 1;
        for hit in [*hit, back] {
            let (a, b) = (a.only(hit.part), b.only(hit.other_part));
            let pushed = b.moved(hit.normal * hit.depth);
            assert!(
                !(a.is_convex() && b.is_convex()) || verdict(&a, &pushed) != Some(true),
                "{a:?} {b:?}"
            );
        }
    }
    assert!(ties < hits.len() / 100, "{ties} of {}", hits.len());
}

#[test]
fn moving_by_the_depth_separates_and_no_shorter_move_does() {
    for (a, b, hit) in hits(3) {
        assert!((hit.normal.length() - 1.0).abs() < 1e-5 && hit.depth > 0.0, "{hit:?}");
        let (a, b) = (a.only(hit.part), b.only(hit.other_part));
        if !a.is_convex() || !b.is_convex() {
            continue;
        }
        let pushed = b.moved(hit.normal * hit.depth);
        assert!(!overlaps(&a.shape(), &pushed.shape()), "{a:?} {b:?} {hit:?}");
        assert_ne!(verdict(&a, &pushed), Some(true), "{a:?} {b:?} {hit:?}");
        for step in 0..6_u8 {
            let way = Vec2::from_angle(TAU * f32::from(step) / 6.0).rotate(hit.normal);
            assert_ne!(
                verdict(&a, &b.moved(way * hit.depth * 0.98)),
                Some(false),
                "{a:?} {b:?} {hit:?}"
            );
        }
    }
}

#[test]
fn the_point_lies_in_both_parts() {
    for (a, b, hit) in hits(4) {
        for part in [a.only(hit.part), b.only(hit.other_part)] {
            assert_ne!(
                any_overlap(&part.outlines(), &dot(hit.point).outlines(), 0.01),
                Some(false),
                "{a:?} {b:?} {hit:?}"
            );
        }
    }
}

/// The contact of each part of `a` with a part of the other. Of several points in an outline, only that
/// which reaches in farthest has one, which the kernel's own test checks.
fn contacts_with(a: &Sample, other: &Sample) -> Vec<Contact> {
    let mut parts: Vec<_> =
        a.parts().filter(|it| other.is_convex() || it.points.is_empty()).collect();
    parts.extend((!other.is_convex()).then(|| Sample::new(None, a.points.clone(), a.transform)));
    parts.iter().filter_map(|it| contact(&it.shape(), &other.shape())).collect()
}

#[test]
fn the_deepest_parts_are_reported() {
    let mut ties = 0;
    for (a, b, hit) in hits(5) {
        let outline: Vec<_> = a.parts().filter(|it| !it.is_convex()).collect();
        let with_outline =
            outline.iter().flat_map(|it| contacts_with(&b, it)).map(Contact::flipped);
        let rest = Sample::new(a.quad, a.points.clone(), a.transform);
        let rest = if outline.is_empty() { &a } else { &rest };
        let all = b.parts().flat_map(|it| contacts_with(rest, &it)).chain(with_outline);
        let deepest = all.max_by(|a, b| a.depth.total_cmp(&b.depth)).unwrap();
        if (deepest.depth - hit.depth).abs() > 1e-3 {
            let is_tie = [[&hit, &deepest], [&deepest, &hit]]
                .iter()
                .any(|it| is_at_another_crossing(&a, &b, it[0], it[1]));
            // From deep in an outline, several ways out are about the shortest.
            let is_about_as_deep = (deepest.depth - hit.depth).abs() < 0.02 * hit.depth
                && !(a.only(hit.part).is_convex() && b.only(hit.other_part).is_convex());
            assert!(is_tie || is_about_as_deep, "{hit:?} {deepest:?} {a:?} {b:?}");
            ties += 1;
        }
    }
    assert!(ties < 4, "{ties}");
}

#[test]
fn the_corners_inside_are_named() {
    let mut inside = 0;
    for (a, b, hit) in hits(6).filter(|(.., hit)| hit.part.is_rect()) {
        let quad = a.quad.unwrap().transformed(a.transform);
        for corner in Corner::ALL {
            if let Some(expected) = verdict(&dot(quad.corner(corner)), &b) {
                assert_eq!(hit.part.corners().contains(corner), expected, "{a:?} {b:?} {corner:?}");
                assert_eq!(b.shape().contains(quad.corner(corner)), expected);
                inside += usize::from(expected);
            }
        }
        if let Some(other) = b.quad.filter(|_| b.is_convex()) {
            assert_eq!(
                quad.corner_inside(&other.transformed(b.transform)),
                hit.part.corners().first()
            );
        }
    }
    assert!(inside > 500);
}

#[test]
fn points_in_reach_are_those_of_trying_every_pair() {
    let mut rng = seeded(7);
    let mut total = 0;
    for _ in 0..40 {
        let [a, b] = [(); 2].map(|()| {
            let points =
                (0..60).map(|_| (within(&mut rng, 50.0), between(&mut rng, 0.5, 5.0))).collect();
            Sample::new(
                None,
                points,
                Affine2::from_translation(within(&mut rng, 30.0)) * distortion(&mut rng),
            )
        });
        let (mine, yours): (Vec<_>, Vec<_>) = (a.parts().collect(), b.parts().collect());
        let all = (0..60).flat_map(|i| (0..60).map(move |j| (i, j)));
        let found = points_in_reach(&a.shape(), &b.shape());
        assert!(found.is_sorted());
        for (i, j) in all.filter(|&(i, j)| {
            overlaps(&mine[i].shape(), &yours[j].shape()) != found.contains(&(i, j))
        }) {
            // A whole set has a wider tolerance than one of its points.
            assert_eq!(verdict(&mine[i], &yours[j]), None, "{i} {j} {a:?} {b:?}");
            assert!(contact(&mine[i].shape(), &yours[j].shape()).is_some_and(|it| it.depth < 1e-3));
        }
        total += found.len();
    }
    assert!(total > 500);
}

#[test]
fn segments_and_points_hit_what_they_cross_or_lie_inside() {
    let quad = |width, height, x, y| {
        Shape::from(Quad::new(Vec2::new(width, height)).moved(Vec2::new(x, y)))
    };
    let square = quad(10.0, 10.0, 0.0, 0.0);
    for (a, b, expected) in [
        (quad(0.0, 0.0, 4.0, 4.0), square, true),
        (quad(0.0, 0.0, 5.0, 0.0), square, false),
        (quad(30.0, 0.0, 0.0, 4.0), square, true),
        (quad(30.0, 0.0, 0.0, 5.0), square, false),
        (quad(10.0, 0.0, 0.0, 0.0), quad(0.0, 10.0, 1.0, 2.0), true),
        (quad(10.0, 0.0, 0.0, 0.0), quad(0.0, 10.0, 1.0, 5.0), false),
        (quad(10.0, 0.0, 0.0, 0.0), quad(10.0, 0.0, 2.0, 0.0), false),
        (quad(0.0, 0.0, 0.0, 0.0), quad(0.0, 0.0, 0.0, 0.0), false),
    ] {
        assert_eq!([overlaps(&a, &b), overlaps(&b, &a)], [expected; 2], "{a:?} {b:?}");
    }
    let crossing = contact(&quad(10.0, 0.0, 0.0, 0.0), &quad(0.0, 10.0, 1.0, 2.0)).unwrap();
    assert!(crossing.point.abs_diff_eq(Vec2::X, 1e-4), "{crossing:?}");
}
