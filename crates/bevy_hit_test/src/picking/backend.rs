//! Finds the shapes under each pointer.

use bevy::camera::visibility::{RenderLayers, VisibilityClass};
use bevy::ecs::system::SystemParam;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::prelude::*;
use hit_test_2d::world::{Filter, Rank, Space};
use hit_test_2d::{ROUNDING, Shape};

use super::neighbours::OwnHits;
use super::view::{Crossing, View, Views};
use super::wishes::Preferences;
use crate::hierarchy::{Inheritance, Inherited, LatestPoses, Memo};
use crate::shapes::HasShape;
use crate::state::HitWorld;
use crate::{OrientedRect, affine_2d};

/// A pointer is two tiny strokes and not a point, so that on the seam of two flush tiles it enters
/// one. Both run right and down, so an upright seam has one owner. A turned seam can run along
/// only one of them.
const STROKES: [Vec2; 2] = [Vec2::new(2.0, -1.0), Vec2::new(1.0, -2.0)];

/// A stroke's length as a share of the view's height: about a hundredth of a pixel, which spans
/// the cracks that rounding opens between tiles.
const STROKE_SHARE: f32 = 1e-5;

pub(super) fn pick(
    views: Views,
    shapes: Shapes,
    mut own: ResMut<OwnHits>,
    mut output: MessageWriter<PointerHits>,
) {
    *own = OwnHits::default();
    for view in views.iter() {
        let picks = shapes.picks(&view);
        if !picks.is_empty() {
            own.bodies.extend(picks.iter().map(|&(body, _)| (view.id, body)));
            let hits = PointerHits::new(view.id.pointer, picks, view.order as f32);
            own.messages.push(output.write(hits).id);
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Shapes<'w, 's> {
    hits: Res<'w, HitWorld>,
    inheritance: Inheritance<'w, 's>,
    poses: LatestPoses<'w, 's>,
    drawn: Query<
        'w,
        's,
        (Entity, Ref<'static, GlobalTransform>, Option<&'static OrientedRect>),
        HasShape,
    >,
    wishes: Preferences<'w, 's>,
    visibilities: Query<'w, 's, &'static InheritedVisibility>,
    layers: Query<'w, 's, AnyOf<(&'static RenderLayers, &'static VisibilityClass)>>,
}

/// How a shape would be shown. One that is not drawn itself takes this from its ancestors.
#[derive(Clone, Copy)]
struct Shown {
    is_visible: bool,
    shares_a_layer: bool,
}

impl Shapes<'_, '_> {
    /// Each body under the pointer, the nearest first.
    fn picks(&self, view: &View) -> Vec<(Entity, HitData)> {
        let mut memos = default();
        let mut found = Vec::new();
        self.for_each_drawn_under(view, |id, z, crossing| {
            // By z and not by depth, in which small steps of z are rounded away.
            let distance = z * view.step.z.signum();
            let body = self.body_to_pick(self.hits.registry.ids.entity(id), view, &mut memos);
            let key = self.hits.world.order(self.hits.world.body(id));
            found.extend(body.map(|it| (it, distance, Rank::new(key, 0), crossing)));
        });
        found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.dedup_by_key(|&mut (body, ..)| body);
        found.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2)));
        let hit = |(body, _, _, Crossing { position, depth })| {
            (body, HitData::new(view.id.camera, depth, Some(position), Some(Vec3::Z)))
        };
        found.into_iter().map(hit).collect()
    }

    /// The index is of no use for shapes that are drawn between two steps' poses, so each of those is tried.
    fn for_each_drawn_under(&self, view: &View, mut visit: impl FnMut(u32, f32, Crossing)) {
        let Some(is_eased) = self.poses.easing() else { return self.for_each_under(view, visit) };
        let (ids, world) = (&self.hits.registry.ids, &self.hits.world);
        self.for_each_under(view, |id, z, crossing| {
            if !self.drawn.get(ids.entity(id)).is_ok_and(|it| is_eased(&it.1)) {
                visit(id, z, crossing);
            }
        });
        for (entity, pose, rect) in self.drawn.iter().filter(|it| is_eased(&it.1)) {
            let Some((id, crossing)) = ids.id(entity).zip(view.crossing(&pose)) else { continue };
            let shape =
                Shape::of(rect.map(OrientedRect::quad), world.geometry(id)).at(affine_2d(&pose));
            let point = crossing.position.xy();
            let length = stroke_length(point, view.height.unwrap_or(crossing.depth));
            if STROKES.iter().any(|stroke| shape.contains(point + stroke.normalize() * length))
                && world.contains(id)
                && world.space(id) == view.space.0
                && world.layers(id).memberships != 0
            {
                visit(id, pose.translation().z, crossing);
            }
        }
    }

    /// Visits the ids of the shapes that the ray passes through, each with its z, and most of them twice.
    fn for_each_under(&self, view: &View, mut visit: impl FnMut(u32, f32, Crossing)) {
        let crossing = |id| {
            let transform = self.poses.global(self.hits.registry.ids.entity(id))?;
            Some((transform.translation().z, view.crossing(&transform)?))
        };
        let space = self.hits.world.in_space(view.space.0);
        let (start, slant) = (view.origin.xy(), view.step.xy());
        if slant == Vec2::ZERO {
            return stroke(space, start, view.height.unwrap_or(0.0), Filter::ALL, |id| {
                crossing(id).into_iter().for_each(|(z, crossing)| visit(id, z, crossing));
            });
        }
        // A slanted ray crosses each shape's plane at another place on its shadow.
        let length = view.max_depth * slant.length();
        space.cast_ray_all(start, slant, length, Filter::ALL, |hit| {
            let Some((z, crossing)) = crossing(hit.id) else { return };
            let height = view.height.unwrap_or(crossing.depth);
            let only_this = Filter { layers: u32::MAX, accept: |id| id == hit.id };
            stroke(space, crossing.position.xy(), height, only_this, |id| visit(id, z, crossing));
        });
    }

    /// `None` if the shape cannot be picked in this view. It may have been disabled since the step.
    fn body_to_pick(
        &self,
        shape: Entity,
        view: &View,
        memos: &mut (Memo<Inherited>, Memo<Shown>),
    ) -> Option<Entity> {
        let inherited @ Inherited { body, .. } = self.inheritance.of(shape, &mut memos.0);
        let shown = self.inheritance.tree.inherit(shape, &mut memos.1, |parent, entity| {
            let is_visible = self.visibilities.get(entity).ok().map(|visibility| visibility.get());
            // What is drawn has a `VisibilityClass`, and does not inherit render layers.
            let layers = self.layers.get(entity).ok().map(|(layers, _)| layers.unwrap_or_default());
            Shown {
                is_visible: is_visible.or(parent.map(|it| it.is_visible)).unwrap_or(true),
                shares_a_layer: match (layers, parent) {
                    (None, Some(parent)) => parent.shares_a_layer,
                    _ => view.layers.intersects(layers.unwrap_or_default()),
                },
            }
        });
        let is_shown = inherited.takes_part() && shown.is_visible && shown.shares_a_layer;
        (is_shown && self.wishes.allow(shape, body)).then_some(body)
    }
}

fn stroke(
    space: Space,
    point: Vec2,
    view_height: f32,
    filter: Filter<impl Fn(u32) -> bool + Copy>,
    mut visit: impl FnMut(u32),
) {
    let length = stroke_length(point, view_height);
    for stroke in STROKES {
        space.cast_ray_all(point, stroke, length, filter, |hit| visit(hit.id));
    }
}

fn stroke_length(point: Vec2, view_height: f32) -> f32 {
    STROKE_SHARE * view_height + 4.0 * ROUNDING * point.abs().max_element()
}
