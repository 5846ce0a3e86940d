//! The shapes of a world and their ways, read plainly from the manual's rules.

use std::f64::consts::PI;

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DAffine2, DMat2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use super::operations::{Marks, family, lineage, subjects};
use super::shapes::Shapes;

/// An entity in one step.
#[derive(Clone)]
pub struct Node {
    /// Itself, and then its ancestors.
    pub lineage: Vec<Entity>,
    local: Transform,
    pub global: DAffine2,
    /// Whether Bevy may have left its `GlobalTransform` behind, beneath a disabled entity. It
    /// stays behind after that, until something above it changes.
    is_stranded: bool,
    starts_afresh: bool,
    pub part: Option<Part>,
    /// Its last move, and how many steps ago that was. `None` if there has been none of late.
    pace: Option<(Pace, u8)>,
}

#[derive(Clone, Copy)]
enum Pace {
    Steady(f64),
    /// It jumped, or did something else that the manual gives no pace for.
    Unknown,
}

/// A shape that takes part.
#[derive(Clone)]
pub struct Part {
    pub body: Entity,
    pub groups: Vec<Entity>,
    pub space: HitSpace,
    pub layers: HitLayers,
    pub is_swept: bool,
    pub shapes: Shapes,
}

pub type Nodes = EntityHashMap<Node>;

/// For a step that has become the past, of which bodies and groups no longer matter.
pub fn mapped(nodes: &Nodes, map: &mut impl EntityMapper) -> Nodes {
    let mapped = nodes.values().cloned().map(|mut node| {
        node.lineage.map_entities(map);
        (node.lineage[0], node)
    });
    mapped.collect()
}

fn flatten(transform: GlobalTransform) -> DAffine2 {
    let affine = transform.affine().as_daffine3();
    DAffine2::from_cols(affine.x_axis.xy(), affine.y_axis.xy(), affine.translation.xy())
}

pub fn read(world: &mut World, by_global_transform: bool, before: &Nodes) -> Nodes {
    let mut nodes = Nodes::default();
    for entity in subjects(world) {
        let lineage: Vec<_> = lineage(world, entity).collect();
        let [mut global, mut composed] = [DAffine2::IDENTITY; 2];
        for &ancestor in lineage.iter().rev() {
            let propagated = *world.get::<GlobalTransform>(ancestor).unwrap();
            let local = flatten((*world.get::<Transform>(ancestor).unwrap()).into());
            composed *= local;
            // Bevy does not place an entity that was spawned beneath a disabled one.
            global = if by_global_transform && propagated != GlobalTransform::IDENTITY {
                flatten(propagated)
            } else {
                global * local
            };
        }
        let any = |has: fn(EntityRef) -> bool| lineage.iter().any(|&it| has(world.entity(it)));
        let mut node = Node {
            local: *world.get(entity).unwrap(),
            global,
            is_stranded: by_global_transform
                && (any(|it| it.contains::<Disabled>())
                    || global.is_finite() && !global.abs_diff_eq(composed, 0.01)),
            starts_afresh: lineage.iter().any(|&it| starts_afresh(world, it)),
            part: part(world, &lineage).filter(|_| global.is_finite()),
            lineage,
            pace: None,
        };
        node.pace = before.get(&entity).and_then(|before| node.pace_after(before));
        nodes.insert(entity, node);
    }
    for &entity in nodes.keys() {
        let mut entity = world.entity_mut(entity);
        let waits = entity.take::<Marks>().is_some_and(|it| it.is_teleported)
            && entity.contains::<Disabled>();
        if waits {
            entity.insert(Marks { is_teleported: true, ..default() });
        }
    }
    nodes
}

fn starts_afresh(world: &World, entity: Entity) -> bool {
    let may_teleport =
        world.get::<Swept>(entity).is_some() && world.get::<Disabled>(entity).is_none();
    world.get::<Marks>(entity).is_some_and(|marks| {
        marks.is_enabled && marks.parked != Some(family(world, entity))
            || marks.is_teleported && may_teleport
    })
}

fn part(world: &World, lineage: &[Entity]) -> Option<Part> {
    let entity = lineage[0];
    let body = *lineage.iter().find(|&&it| world.get::<HitBody>(it).is_some()).unwrap_or(&entity);
    let has =
        |has: fn(EntityRef) -> bool| [entity, body].into_iter().any(|it| has(world.entity(it)));
    let part = Part {
        body,
        groups: lineage.iter().copied().filter(|&it| world.get::<HitGroup>(it).is_some()).collect(),
        space: lineage.iter().find_map(|&it| world.get(it)).copied().unwrap_or_default(),
        layers: world.get::<HitLayers>(entity).or(world.get(body)).copied().unwrap_or_default(),
        is_swept: has(|entity| entity.contains::<Swept>()),
        shapes: Shapes::of(world.entity(entity))?,
    };
    let is_on = lineage.iter().all(|&it| world.get::<HitDisabled>(it).is_none());
    (is_on && !has(|entity| entity.contains::<Disabled>())).then_some(part)
}

impl Node {
    fn pace_after(&self, before: &Self) -> Option<(Pace, u8)> {
        let (part, last) = (self.part.as_ref()?, before.part.as_ref()?);
        let is_plain = self.lineage == before.lineage
            && !(self.is_stranded || before.is_stranded || self.starts_afresh)
            && (part.space, part.is_swept) == (last.space, last.is_swept)
            && part.shapes == last.shapes;
        if is_plain && self.global == before.global {
            return before.pace.map(|(pace, age)| (pace, age + 1)).filter(|it| it.1 < 8);
        }
        let ([center, size], turn) =
            (part.shapes.bounds(self.global), before.global * self.global.inverse());
        let stride = turn.transform_point2(center).distance(center);
        let is_steady = is_plain && is_turn(turn.matrix2) && stride < 0.99 * size.max_element();
        Some((if is_steady { Pace::Steady(stride) } else { Pace::Unknown }, 0))
    }
}

fn is_turn(matrix: DMat2) -> bool {
    (matrix * matrix.transpose()).abs_diff_eq(DMat2::IDENTITY, 1e-4) && matrix.determinant() > 0.0
}

/// A line with a turn about a pivot, which ends where the shape is now.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pivot: DVec2,
    shift: DVec2,
    angle: f64,
}

impl Way {
    /// What takes the shape from where it is now to where it was at that time.
    pub fn back_to(&self, time: f64) -> DAffine2 {
        let left = 1.0 - time;
        DAffine2::from_angle_translation(-self.angle * left, self.pivot - self.shift * left)
            * DAffine2::from_translation(-self.pivot)
    }

    /// The most that any point in this box travels.
    pub fn length(&self, [center, size]: [DVec2; 2]) -> f64 {
        self.shift.length() + self.angle.abs() * (center.distance(self.pivot) + size.length() / 2.0)
    }
}

pub struct History<'a> {
    pub before: &'a Nodes,
    pub now: &'a Nodes,
}

impl History<'_> {
    /// The ways of two shapes, as seen from the nearest moving entity that carries both. `None`
    /// where the manual promises none in particular.
    pub fn ways(&self, pair: [Entity; 2]) -> Option<[Way; 2]> {
        let [a, b] = pair.map(|entity| self.movers(entity));
        let (a, b) = (a?, b?);
        let frame = a.iter().copied().find(|mover| b.contains(mover));
        Some([self.way(pair[0], &a, frame)?, self.way(pair[1], &b, frame)?])
    }

    /// Whether two shapes can have met by any way between their poses, in the world or on an ancestor.
    pub fn may_have_met(&self, pair: [Entity; 2]) -> bool {
        let [a, b] = pair.map(|it| &self.now[&it]);
        let shared = a.lineage.iter().filter(|it| b.lineage.contains(it));
        let carried = shared
            .filter_map(|it| Some(self.now[it].global * self.before.get(it)?.global.inverse()));
        carried.chain([DAffine2::IDENTITY]).any(|carry| {
            let [mine, yours] = pair.map(|it| self.corridors(it, carry));
            mine.iter().flat_map(|a| yours.iter().map(move |b| (a, b))).any(
                |((a, mine), (b, yours))| {
                    let (start, way) = (b[0] - a[0], (b[1] - a[1]) - (b[0] - a[0]));
                    let time = (-start.dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0);
                    (start + way * time).length() <= mine + yours
                },
            )
        })
    }

    /// The line that a shape goes along and how far any of it strays from that, if it is followed and
    /// if it has jumped.
    fn corridors(&self, entity: Entity, carry: DAffine2) -> [([DVec2; 2], f64); 2] {
        let now = &self.now[&entity];
        let [end, size] = now.part.as_ref().unwrap().shapes.bounds(now.global);
        let before =
            self.before.get(&entity).map(|it| carry * it.global).filter(DAffine2::is_finite);
        let back = before.unwrap_or(now.global) * now.global.inverse();
        let origins = now.lineage.iter().map(|it| self.now[it].global.translation.distance(end));
        let change = (back.matrix2 - DMat2::IDENTITY).abs();
        let swing = (change.x_axis + change.y_axis).max_element() * origins.fold(0.0, f64::max);
        let radius = size.length() / 2.0;
        [([back.transform_point2(end), end], radius + swing), ([end; 2], radius)]
    }

    /// Those of its lineage that have themselves moved, the nearest first.
    fn movers(&self, entity: Entity) -> Option<Vec<Entity>> {
        let mut movers = Vec::new();
        for &member in &self.now[&entity].lineage {
            let now = &self.now[&member];
            let Some(before) = self.before.get(&member) else { continue };
            if before.lineage != now.lineage || before.is_stranded || now.is_stranded {
                return None;
            }
            if before.local != now.local && !now.starts_afresh {
                movers.push(member);
            }
        }
        Some(movers)
    }

    fn way(&self, entity: Entity, movers: &[Entity], frame: Option<Entity>) -> Option<Way> {
        let now = &self.now[&entity];
        let part = now.part.as_ref()?;
        let last = self.before.get(&entity).filter(|_| !now.starts_afresh);
        let last = last.and_then(|last| Some((last.global, last.part.as_ref()?)));
        let last = last.filter(|(_, last_part)| last_part.space == part.space);
        if movers.first().is_none_or(|&mover| Some(mover) == frame) {
            return Some(Way::default());
        }
        let Some((mut before, last_part)) = last else {
            return frame.is_none().then(Way::default);
        };
        if let Some(frame) = frame {
            before = self.now[&frame].global * self.before[&frame].global.inverse() * before;
        }

        let turn = now.global.matrix2 * before.matrix2.inverse();
        let is_plainly_swept = part.is_swept && last_part.is_swept && frame.is_none();
        let DMat2 { x_axis, y_axis } = now.global.matrix2 * before.matrix2.transpose();
        let nearest_turn = DVec2::new(x_axis.x + y_axis.y, x_axis.y - y_axis.x);
        let angle = if turn.determinant() < 0.0 { 0.0 } else { nearest_turn.to_angle() };
        let beneath_carrier = || movers.iter().copied().take_while(|&it| Some(it) != frame);
        let has_turned =
            |it: &Entity| self.before[it].local.rotation != self.now[it].local.rotation;
        let pivot = self.now[&beneath_carrier().find(has_turned).or(beneath_carrier().last())?]
            .global
            .translation;
        let arm = DVec2::from_angle(-angle).rotate(pivot - now.global.translation);
        let mut way = Way { pivot, shift: pivot - (before.translation + arm), angle };
        let is_mirrored = |it: &Entity| {
            (self.before[it].global * self.now[it].global).matrix2.determinant() < 0.0
        };
        let flipped = beneath_carrier().take_while(is_mirrored).last();
        if let Some(flipped) = flipped.filter(|_| turn.determinant() < 0.0) {
            let [from, to] = [&self.before[&flipped], &self.now[&flipped]].map(|it| it.global);
            let (thrown, there) =
                ((to * from.inverse() * before).translation, now.global.translation);
            if thrown.distance(there) <= there.distance(to.translation) {
                way.shift = to.translation - from.translation;
            }
        }

        let [center, size] = part.shapes.bounds(now.global);
        let longest = match self.before[&entity].pace {
            Some((Pace::Steady(stride), _)) => size.max_element().max(4.0 * stride),
            _ => size.max_element(),
        };
        let jump = way.back_to(0.0).transform_point2(center).distance(center) / longest;
        let lacks_pace = matches!(self.before[&entity].pace, Some((Pace::Unknown, _)));
        if !(is_turn(turn) || is_plainly_swept)
            || lacks_pace && jump > 1.0 && !part.is_swept
            || (jump - 1.0).abs() < 1e-3
            || PI - angle.abs() < 1e-3
        {
            return None;
        }
        Some(if part.is_swept || jump < 1.0 { way } else { Way::default() })
    }
}
