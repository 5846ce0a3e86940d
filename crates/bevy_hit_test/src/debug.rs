//! Draws what hit testing sees.

use std::f32::consts::PI;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::{Corner, Quad, Shape, Stroke};

use crate::hierarchy::{Inheritance, LatestPoses, Memo};
use crate::shapes::{AnyShape, Compiled};
use crate::state::HitWorld;
use crate::{Collisions, Contact, HitSpace, HitTestSystems, affine_2d};

/// Draws shapes and contacts with gizmos. [`HitTestDebug`] chooses what is drawn.
///
/// Only the [`HitSpace`]s that active cameras are in are drawn, or space 0 if there is no such camera.
#[derive(Clone, Debug, Default)]
pub struct HitTestDebugPlugin;

impl Plugin for HitTestDebugPlugin {
    fn build(&self, app: &mut App) {
        let is_active = |debug: Res<HitTestDebug>, gizmos: Option<Res<GizmoConfigStore>>| {
            debug.enabled && gizmos.is_some()
        };
        app.register_type::<HitTestDebug>().init_resource::<HitTestDebug>().add_systems(
            PostUpdate,
            (draw_shapes, draw_contacts)
                .chain()
                .run_if(is_active)
                .after(HitTestSystems::Report)
                .after(TransformSystems::Propagate),
        );
    }
}

/// What [`HitTestDebugPlugin`] draws. It may be changed at any time.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[non_exhaustive]
pub struct HitTestDebug {
    /// The switch for all of it.
    pub enabled: bool,
    /// The outlines of all shapes.
    pub shapes: bool,
    /// A dot on each point.
    pub points: bool,
    /// The upright boxes. Off by default.
    pub bounds: bool,
    /// The numbers of rectangles' corners, lit while they are inside something. Off by default.
    pub corners: bool,
    /// Each contact's point, and an arrow along its normal.
    pub contacts: bool,
    /// The size of dots, numbers and arrows, in world units.
    pub mark_size: f32,
    /// For a shape that overlaps nothing.
    pub free_color: Color,
    /// For a shape that overlaps something.
    pub hit_color: Color,
    /// For the upright boxes.
    pub bounds_color: Color,
    /// For contacts and lit corners.
    pub contact_color: Color,
}

impl HitTestDebug {
    /// The default choices, switched off. Insert it to start with nothing drawn.
    pub fn disabled() -> Self {
        Self { enabled: false, ..default() }
    }
}

impl Default for HitTestDebug {
    fn default() -> Self {
        Self {
            enabled: true,
            shapes: true,
            points: true,
            bounds: false,
            corners: false,
            contacts: true,
            mark_size: 10.0,
            free_color: Color::srgb(0.35, 0.8, 0.75),
            hit_color: Color::srgb(1.0, 0.42, 0.36),
            bounds_color: Color::srgba(0.7, 0.75, 0.85, 0.35),
            contact_color: Color::srgb(1.0, 0.85, 0.3),
        }
    }
}

/// What the cameras can see.
#[derive(SystemParam)]
struct Sight<'w, 's> {
    cameras: Query<'w, 's, (Entity, &'static Camera)>,
    inheritance: Inheritance<'w, 's>,
    collisions: Collisions<'w>,
}

impl Sight<'_, '_> {
    /// Tells whether an entity's shape takes part, in a space that is drawn.
    fn shows(&self) -> impl FnMut(Entity) -> bool {
        let mut memo = Memo::default();
        let active = self.cameras.iter().filter(|(_, camera)| camera.is_active);
        let mut spaces: Vec<_> =
            active.map(|(it, _)| self.inheritance.of(it, &mut memo).space).collect();
        spaces.extend(spaces.is_empty().then(HitSpace::default));
        move |entity| {
            let inherited = self.inheritance.of(entity, &mut memo);
            inherited.takes_part() && spaces.contains(&inherited.space)
        }
    }

    fn contacts(&self) -> impl Iterator<Item = Contact> {
        let mut shows = self.shows();
        self.collisions.iter().map(|hit| hit.contact).filter(move |contact| shows(contact.shape))
    }
}

fn draw_shapes(
    debug: Res<HitTestDebug>,
    shapes: Query<(Entity, AnyShape)>,
    hits: Res<HitWorld>,
    sight: Sight,
    poses: LatestPoses,
    mut gizmos: Gizmos,
) {
    let sides: Vec<Contact> =
        sight.contacts().flat_map(|contact| [contact, contact.flipped()]).collect();
    let hit: EntityHashSet = sides.iter().map(|contact| contact.shape).collect();
    let lit: std::collections::HashSet<_> = sides
        .iter()
        .filter(|_| debug.corners)
        .flat_map(|contact| contact.part.corners().iter().map(|corner| (contact.shape, corner)))
        .collect();

    let mut shows = sight.shows();
    for (entity, shape) in &shapes {
        let global = poses.global(entity).filter(|_| shows(entity));
        let Some(transform) = global.as_ref().map(affine_2d) else { continue };
        let color = if hit.contains(&entity) { debug.hit_color } else { debug.free_color };
        let quad = shape.0.map(|rect| rect.quad());
        // While hit testing is paused, the collision world has yet to hear of new shapes.
        let known = hits.registry.ids.id(entity).map(|id| hits.world.geometry(id).clone());
        let geometry =
            known.or_else(|| Some(Compiled::new(&shape, None).ok()?.geometry)).unwrap_or_default();
        if let Some(quad) = quad.map(|quad| quad.transformed(transform)) {
            if debug.shapes {
                gizmos.linestrip_2d([0, 1, 2, 3, 0].map(|index| quad.corners()[index]), color);
            }
            for corner in Corner::ALL.into_iter().filter(|_| debug.corners) {
                let color =
                    if lit.contains(&(entity, corner)) { debug.contact_color } else { color };
                draw_number(&mut gizmos, &quad, corner, debug.mark_size, color);
            }
        }
        geometry
            .for_each_stroke(|stroke| draw_stroke(&mut gizmos, &debug, stroke, transform, color));
        if debug.bounds
            && let Some(bounds) = Shape::of(quad, &geometry).at(transform).bounds()
        {
            gizmos.rect_2d(bounds.center(), bounds.size(), debug.bounds_color);
        }
    }
}

fn draw_number(gizmos: &mut Gizmos, quad: &Quad, corner: Corner, size: f32, color: Color) {
    let at = quad.corner(corner);
    let outside = at + (at - quad.center).normalize_or_zero() * size;
    gizmos.text_2d(outside, &corner.number().to_string(), size, Vec2::ZERO, color);
}

fn draw_stroke(
    gizmos: &mut Gizmos,
    debug: &HitTestDebug,
    stroke: Stroke,
    transform: Affine2,
    color: Color,
) {
    const SEGMENTS: u16 = 16;
    let Stroke { from, to, radius, part, .. } = stroke;
    let place = |point| transform.transform_point2(point);
    if debug.shapes && radius > 0.0 {
        let across = (to - from).normalize_or(Vec2::X).perp() * radius;
        let cap = |center: Vec2, first: Vec2| {
            let turn = |step| Vec2::from_angle(PI * f32::from(step) / f32::from(SEGMENTS));
            (0..=SEGMENTS).map(move |step| center + turn(step).rotate(first))
        };
        gizmos.linestrip_2d(
            cap(from, across).chain(cap(to, -across)).chain([from + across]).map(place),
            color,
        );
    } else if debug.shapes && from != to {
        gizmos.line_2d(place(from), place(to), color);
    }
    if debug.points && part.point().is_some() {
        gizmos.circle_2d(place(from), debug.mark_size * 0.12, color).resolution(8);
    }
}

fn draw_contacts(debug: Res<HitTestDebug>, sight: Sight, mut gizmos: Gizmos) {
    for Contact { point, normal, depth, .. } in sight.contacts().take_while(|_| debug.contacts) {
        gizmos.circle_2d(point, debug.mark_size * 0.3, debug.contact_color).resolution(12);
        let tip = point + normal * depth.max(1.5 * debug.mark_size);
        gizmos.arrow_2d(point, tip, debug.contact_color).with_tip_length(debug.mark_size * 0.6);
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::{HitDisabled, HitPoints, HitTestPlugin};

    #[test]
    fn only_what_takes_part_in_a_cameras_space_is_drawn() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, HitTestPlugin::default()));
        let mut spawn =
            |space| app.world_mut().spawn((HitPoints::circle(1.0), HitSpace(space))).id();
        let shapes = [0, 3, 3, 3].map(&mut spawn);
        app.world_mut().entity_mut(shapes[3]).insert(HitDisabled);
        app.update();
        let look = move |sight: Sight| (shapes.map(sight.shows()), sight.contacts().count());
        let world = app.world_mut();
        assert_eq!(world.run_system_once(look).unwrap(), ([true, false, false, false], 0));
        world.spawn((Camera::default(), HitSpace(3)));
        assert_eq!(world.run_system_once(look).unwrap(), ([false, true, true, false], 1));
    }
}
