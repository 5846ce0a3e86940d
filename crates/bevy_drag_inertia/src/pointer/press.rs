//! Collects the presses that picking delivers to draggable bodies.

use bevy::{
    picking::{backend::HitData, pointer::PointerId},
    prelude::*,
};

use crate::hierarchy::lineage;
use crate::unfiltered::Unfiltered;
use crate::{Draggable, compat};

/// A press that reached a draggable body.
pub(crate) struct BodyPress {
    pub body: Entity,
    pub hit: HitData,
    pointer: PointerId,
    button: PointerButton,
    position: Vec2,
    camera_order: isize,
}

/// This frame's presses.
#[derive(Resource, Default)]
pub(crate) struct Presses(Vec<BodyPress>);

impl Presses {
    /// The body in front. A press reaches several when they do not block what lies below.
    pub fn frontmost(
        &self,
        pointer: PointerId,
        button: PointerButton,
        position: Vec2,
    ) -> Option<&BodyPress> {
        self.0
            .iter()
            .filter(|press| {
                (press.pointer, press.button, press.position) == (pointer, button, position)
            })
            .min_by(|a, b| {
                let by_camera = b.camera_order.cmp(&a.camera_order);
                by_camera.then(a.hit.depth.total_cmp(&b.hit.depth))
            })
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// Waits for the press to bubble up to the nearest body that its button drags, so that a child
/// which stops the propagation keeps the press for itself.
pub(crate) fn record_press(
    press: On<compat::PressEvent>,
    draggables: Query<&Draggable>,
    parents: Unfiltered<Query<'static, 'static, &'static ChildOf>>,
    cameras: Query<&Camera>,
    mut presses: ResMut<Presses>,
) {
    let pressed = press.original_event_target();
    let nearest = lineage(&parents, pressed).find(|&entity| {
        let draggable = draggables.get(entity);
        draggable.is_ok_and(|draggable| draggable.button == press.button)
    });
    if nearest == Some(press.entity) {
        let (pointer, position) = compat::pointer_of(&press);
        let camera = cameras.get(press.hit.camera);
        presses.0.push(BodyPress {
            body: press.entity,
            hit: press.hit.clone(),
            pointer,
            button: press.button,
            position,
            camera_order: camera.map_or(isize::MIN, |camera| camera.order),
        });
    }
}
