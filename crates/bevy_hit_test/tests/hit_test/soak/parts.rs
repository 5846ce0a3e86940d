//! The shapes of a world and their ways, read plainly from the manual's rules.

use std::f64::consts::PI;

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DAffine2, DMat2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::geometry::{Geometry, Shape};
use bevy_hit_test::prelude::*;

use super::operations::{JustEnabled, lineage, subjects};
use crate::reference::Outline;

/// An entity in one step.
#[derive(Clone)]
pub struct Node {
    /// Itself, and then its ancestors.
    lineage: Vec<Entity>,
    local: Transform,
    pub global: DAffine2,
    /// Whether Bevy may have left its `GlobalTransform` behind, beneath a disabled entity. It
    /// stays behind after that, until something above it changes.
    is_stranded: bool,
    is_just_enabled: bool,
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
    rect: Option<OrientedRect>,
    points: HitPoints,
    polygon: HitPolygon,
    capsule: Option<HitCapsule>,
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
            is_just_enabled: any(|it| it.contains::<JustEnabled>()),
            part: part(world, &lineage).filter(|_| global.is_finite()),
            lineage,
            pace: None,
        };
        node.pace = before.get(&entity).and_then(|before| node.pace_after(before));
        nodes.insert(entity, node);
    }
    nodes.keys().for_each(|&entity| _ = world.entity_mut(entity).remove::<JustEnabled>());
    nodes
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
        rect: world.get(entity).copied(),
        points: world.get(entity).cloned().unwrap_or_default(),
        polygon: world.get(entity).cloned().unwrap_or_default(),
        capsule: world.get(entity).copied(),
    };
    let has_shape = part.rect.is_some() || !part.geometry().is_empty();
    let is_on = lineage.iter().all(|&it| world.get::<HitDisabled>(it).is_none());
    (has_shape && is_on && !has(|entity| entity.contains::<Disabled>())).then_some(part)
}

impl Node {
    fn pace_after(&self, before: &Self) -> Option<(Pace, u8)> {
        let (part, last) = (self.part.as_ref()?, before.part.as_ref()?);
        let is_plain = self.lineage == before.lineage
            && !(self.is_stranded || before.is_stranded || self.is_just_enabled)
            && (part.rect, part.space, part.is_swept) == (last.rect, last.space, last.is_swept)
            && part.geometry() == last.geometry();
        if is_plain && self.global == before.global {
            return before.pace.map(|(pace, age)| (pace, age + 1)).filter(|it| it.1 < 8);
        }
        let ([center, size], turn) =
            (part.bounds(self.global), before.global * self.global.inverse());
        let stride = turn.transform_point2(center).distance(center);
        let is_steady = is_plain && is_turn(turn.matrix2) && stride < 0.99 * size.max_element();
        Some((if is_steady { Pace::Steady(stride) } else { Pace::Unknown }, 0))
    }
}

fn is_turn(matrix: DMat2) -> bool {
    (matrix * matrix.transpose()).abs_diff_eq(DMat2::IDENTITY, 1e-4) && matrix.determinant() > 0.0
}

impl Part {
    pub fn outlines(&self, transform: DAffine2) -> Vec<Outline> {
        let place = |scale: DVec2, angle: f32, at: Vec2| {
            transform * DAffine2::from_scale_angle_translation(scale, angle.into(), at.into())
        };
        let square = |rect: OrientedRect| {
            Outline::square(place(rect.size.as_dvec2() / 2.0, rect.angle, rect.offset))
        };
        let circle = |point: &HitPoint| {
            Outline::circle(place(DVec2::splat(point.radius.into()), 0.0, point.position))
        };
        let capsule = |it: HitCapsule| {
            Outline::capsule([it.a, it.b].map(DVec2::from), it.radius.into(), transform)
        };
        let rings: Vec<_> =
            self.polygon.rings().map(|ring| ring.iter().map(|&at| at.into()).collect()).collect();
        let others = self.rect.map(square).into_iter().chain(self.capsule.map(capsule));
        self.points
            .points
            .iter()
            .map(circle)
            .chain(others)
            .chain(Outline::even_odd(&rings, transform))
            .collect()
    }

    fn geometry(&self) -> Geometry {
        let all = [self.points.point_set().map(Geometry::from), self.polygon.geometry()];
        Geometry::union(
            all.into_iter().chain(self.capsule.map(|it| it.geometry())).map(Result::unwrap),
        )
    }

    /// The centre and size of its upright box.
    pub fn bounds(&self, transform: DAffine2) -> [DVec2; 2] {
        let geometry = self.geometry();
        let shape = Shape::of(self.rect.map(|rect| rect.quad()), &geometry);
        let bounds = shape.at(transform.as_affine2()).bounds().unwrap();
        [bounds.center(), bounds.size()].map(DVec2::from)
    }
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
        let carrier = a.iter().copied().find(|mover| b.contains(mover));
        Some([self.way(pair[0], &a, carrier)?, self.way(pair[1], &b, carrier)?])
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
            if before.local != now.local && !now.is_just_enabled {
                movers.push(member);
            }
        }
        Some(movers)
    }

    fn way(&self, entity: Entity, movers: &[Entity], carrier: Option<Entity>) -> Option<Way> {
        let now = &self.now[&entity];
        let part = now.part.as_ref()?;
        let last = self.before.get(&entity).filter(|_| !now.is_just_enabled);
        let last = last.and_then(|last| Some((last.global, last.part.as_ref()?)));
        let last = last.filter(|(_, last_part)| last_part.space == part.space);
        let Some(&mover) = movers.first().filter(|&&mover| Some(mover) != carrier) else {
            return Some(Way::default());
        };
        let Some((mut before, last_part)) = last else {
            return carrier.is_none().then(Way::default);
        };
        if let Some(carrier) = carrier {
            before = self.now[&carrier].global * self.before[&carrier].global.inverse() * before;
        }

        let turn = now.global.matrix2 * before.matrix2.inverse();
        let is_plainly_swept = part.is_swept && last_part.is_swept && carrier.is_none();
        let DMat2 { x_axis, y_axis } = now.global.matrix2 * before.matrix2.transpose();
        let nearest_turn = DVec2::new(x_axis.x + y_axis.y, x_axis.y - y_axis.x);
        let angle = if turn.determinant() < 0.0 { 0.0 } else { nearest_turn.to_angle() };
        let pivot = self.now[&mover].global.translation;
        let arm = DVec2::from_angle(-angle).rotate(pivot - now.global.translation);
        let way = Way { pivot, shift: pivot - (before.translation + arm), angle };

        let [center, size] = part.bounds(now.global);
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
