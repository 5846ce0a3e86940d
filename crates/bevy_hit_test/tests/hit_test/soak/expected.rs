//! Which pairs a step must report and which it may, by trying every near pair at many moments.

use std::collections::BTreeMap;

use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::Contact;

use super::parts::{History, Node, Nodes, Part, Way};
use crate::reference::{Outline, any_overlap};

/// Shapes within this of touching may be reported or not.
const MARGIN: f64 = 2e-3;

/// The same for moments on the way, which are this close together.
const WAY_MARGIN: f64 = 0.05;

pub type Key = [Entity; 2];

pub fn key(a: Entity, b: Entity) -> Key {
    [a.min(b), a.max(b)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The manual promises no particular way for one of them, and some would bring them together.
    Excused,
    /// They overlapped as the step began, and have parted. Only a new pair, or a new touch, is told of.
    Parted,
    Grazing,
    MetOnTheWay,
    Overlapping,
}

struct Subject<'a> {
    entity: Entity,
    node: &'a Node,
    part: &'a Part,
    bounds: [DVec2; 2],
    left: f64,
    right: f64,
    bottom: f64,
    top: f64,
}

pub fn expected(history: &History) -> BTreeMap<Key, Verdict> {
    let subjects = history.now.iter().filter_map(|(&entity, node)| {
        let part = node.part.as_ref()?;
        let bounds @ [center, size] = part.shapes.bounds(node.global);
        let [[left, bottom], [right, top]] =
            [-0.5, 0.5].map(|side| (center + (size + MARGIN) * side).into());
        Some(Subject { entity, node, part, bounds, left, right, bottom, top })
    });
    let mut subjects: Vec<_> = subjects.collect();
    // Each shape is tried with all that follow it, or unless it is swept, with those whose boxes
    // meet its.
    subjects.sort_by(|a, b| b.part.is_swept.cmp(&a.part.is_swept).then(a.left.total_cmp(&b.left)));

    let mut expected = BTreeMap::new();
    for (i, a) in subjects.iter().enumerate() {
        for b in &subjects[i + 1..] {
            if !a.part.is_swept && b.left > a.right {
                break;
            }
            if (a.part.is_swept || a.bottom < b.top && b.bottom < a.top)
                && a.part.body != b.part.body
                && !a.part.groups.iter().any(|group| b.part.groups.contains(group))
                && a.part.space == b.part.space
                && a.part.layers.pairs_with(b.part.layers)
                && let Some(verdict) = judge([a, b], history)
            {
                let best = expected.entry(key(a.part.body, b.part.body)).or_insert(verdict);
                *best = verdict.max(*best);
            }
        }
    }
    expected
}

fn judge(pair: [&Subject; 2], history: &History) -> Option<Verdict> {
    let at_the_end = overlap_at(pair, [Way::default(); 2], 1.0, MARGIN);
    if at_the_end == Some(true) {
        return Some(Verdict::Overlapping);
    }
    let grazes = at_the_end.is_none().then_some(Verdict::Grazing);
    if !pair[0].part.is_swept {
        return grazes;
    }
    let Some(ways) = history.ways(pair.map(|subject| subject.entity)) else {
        return grazes
            .or(history.may_have_met(pair.map(|it| it.entity)).then_some(Verdict::Excused));
    };
    let on_the_way = sub_step(pair, ways, 0.0, 1.0);
    let verdict = |verdict| match overlap_at(pair, ways, 0.0, WAY_MARGIN) {
        Some(false) => verdict,
        Some(true) => Verdict::Parted,
        None => Verdict::Grazing,
    };
    on_the_way.map(verdict).max(grazes)
}

/// Halves a stretch of time until they are clearly apart all through it, or hardly move in it.
fn sub_step(pair: [&Subject; 2], ways: [Way; 2], from: f64, to: f64) -> Option<Verdict> {
    let speed = ways[0].length(pair[0].bounds) + ways[1].length(pair[1].bounds);
    let (middle, slack) = (from.midpoint(to), speed * (to - from) / 2.0);
    if overlap_at(pair, ways, middle, slack + MARGIN) == Some(false) {
        None
    } else if overlap_at(pair, ways, middle, WAY_MARGIN) == Some(true) {
        Some(Verdict::MetOnTheWay)
    } else if slack < WAY_MARGIN {
        Some(Verdict::Grazing)
    } else {
        match sub_step(pair, ways, from, middle) {
            Some(Verdict::MetOnTheWay) => Some(Verdict::MetOnTheWay),
            early => early.max(sub_step(pair, ways, middle, to)),
        }
    }
}

fn overlap_at([a, b]: [&Subject; 2], ways: [Way; 2], time: f64, margin: f64) -> Option<bool> {
    let [back_a, back_b] = ways.map(|way| way.back_to(time));
    let distance =
        back_a.transform_point2(a.bounds[0]).distance(back_b.transform_point2(b.bounds[0]));
    if distance > (a.bounds[1].length() + b.bounds[1].length()) / 2.0 + margin {
        return Some(false);
    }
    any_overlap(
        &a.part.shapes.outlines(back_a * a.node.global),
        &b.part.shapes.outlines(back_b * b.node.global),
        margin,
    )
}

/// Checks a contact at the end of a step, and returns whether its push was checked too.
pub fn check_contact(contact: &Contact, nodes: &Nodes) -> bool {
    let outlines = |shape: Entity, shift: Vec2| {
        let node = &nodes[&shape];
        node.part
            .as_ref()
            .unwrap()
            .shapes
            .outlines(DAffine2::from_translation(shift.into()) * node.global)
    };
    let [mine, yours] = [contact.shape, contact.other_shape].map(|it| outlines(it, Vec2::ZERO));
    let point = [Outline::capsule([contact.point.into(); 2], 0.0, DAffine2::IDENTITY)];
    for shape in [&mine, &yours] {
        assert_ne!(any_overlap(shape, &point, WAY_MARGIN), Some(false), "outside: {contact:?}");
    }
    let are_convex = [contact.shape, contact.other_shape]
        .iter()
        .all(|it| nodes[it].part.as_ref().unwrap().shapes.is_convex());
    let pushed = |share: f32| {
        any_overlap(
            &mine,
            &outlines(contact.other_shape, contact.normal * contact.depth * share),
            MARGIN,
        )
    };
    assert!(
        contact.depth > 0.0
            && (!are_convex || pushed(1.0) != Some(true) && pushed(0.9) != Some(false)),
        "{contact:?}"
    );
    are_convex
}
