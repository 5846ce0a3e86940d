//! Makes grips for the drags that the app has started from code.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::system::SystemParam,
    picking::{
        backend::ray::RayMap,
        hover::HoverMap,
        pointer::{Location, PointerAction, PointerId, PointerInput, PointerLocation},
    },
    prelude::*,
};

use super::{End, Grip, Grips};
use crate::compat::ButtonsDown;
use crate::fault::Warnings;
use crate::pointer::finger::Finger;
use crate::pointer::throw::Frame;
use crate::{Carried, Draggable};

pub(crate) struct Handover {
    pub body: Entity,
    pub pointer: PointerId,
    /// Where the pointer was when the app asked, which may be a frame ago.
    pub location: Option<Location>,
}

/// The handovers since picking last ran.
#[derive(Resource, Default)]
pub(crate) struct Handovers(pub Vec<Handover>);

pub(crate) fn hand_over(
    mut inputs: MessageReader<PointerInput>,
    mut handovers: ResMut<Handovers>,
    scene: Surroundings,
    mut grips: ResMut<Grips>,
    mut warnings: Local<Warnings>,
) {
    warnings.start_run();
    if handovers.0.is_empty() {
        return inputs.clear();
    }
    let inputs: Vec<_> = inputs.read().collect();
    for handover in handovers.0.drain(..) {
        let Handover { body, pointer, .. } = handover;
        let leader = scene.carried.get(body).map_or(body, |carried| carried.by);
        let held =
            grips.0.iter().find(|grip| grip.body == leader && grip.end != Some(End::Cancelled));
        let grip = match held.map(|grip| grip.fingers().any(|finger| finger.pointer == pointer)) {
            Some(true) if leader == body => continue,
            Some(false) => Err("another pointer holds it"),
            _ => scene.grip(&handover, &inputs),
        };
        match grip {
            Ok(grip) => {
                grips.0.iter_mut().for_each(|old| old.lose(pointer));
                grips.0.push(grip);
            }
            Err(cause) => {
                let message = format_args!("cannot start a drag by {pointer:?}, because {cause}");
                warnings.warn(body, cause, message);
            }
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    time: Res<'w, Time<Real>>,
    rays: Res<'w, RayMap>,
    hover: Res<'w, HoverMap>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation, &'static ButtonsDown)>,
    bodies: Query<'w, 's, (&'static Draggable, Option<&'static RenderLayers>)>,
    carried: Query<'w, 's, &'static Carried>,
    cameras: Query<'w, 's, (&'static Camera, Option<&'static RenderLayers>)>,
}

impl Surroundings<'_, '_> {
    /// The grip that a handover asks for, or why there can be none.
    fn grip(&self, handover: &Handover, inputs: &[&PointerInput]) -> Result<Grip, &'static str> {
        const NOT_DOWN: &str = "that pointer is not down";
        let Handover { body, pointer, .. } = *handover;
        let (draggable, layers) =
            self.bodies.get(body).or(Err("it is gone, disabled or not `Draggable`"))?;
        let (_, now, press) = self.pointers.iter().find(|it| *it.0 == pointer).ok_or(NOT_DOWN)?;
        let location = handover.location.as_ref().ok_or(NOT_DOWN)?;

        let is_down = |button: &PointerButton| match button {
            PointerButton::Primary => press.is_primary_pressed(),
            PointerButton::Secondary => press.is_secondary_pressed(),
            PointerButton::Middle => press.is_middle_pressed(),
        };
        // A tap that is already over still counts, so that the app hears of its end.
        let was_down = |button: &PointerButton| {
            let mut own = inputs.iter().filter(|input| input.pointer_id == pointer);
            own.any(|input| matches!(input.action, PointerAction::Release(it) if it == *button))
        };
        let mut buttons = [draggable.button].into_iter().chain(PointerButton::iter());
        let button = buttons.find(|it| is_down(it) || was_down(it)).ok_or(NOT_DOWN)?;
        let camera = self.camera(pointer, layers).ok_or("no camera shows it to that pointer")?;

        let frame = Frame::latest(&self.time);
        let mut grip =
            Grip::new(body, Finger::new(pointer, button, location, frame), camera, frame);
        now.location.iter().for_each(|now| grip.finger.move_to(now));
        grip.end = (!is_down(&button)).then_some(End::Released);
        Ok(grip)
    }

    /// Of the cameras that draw these layers under the pointer, one through which it hovers
    /// something, and then the highest.
    fn camera(&self, pointer: PointerId, layers: Option<&RenderLayers>) -> Option<Entity> {
        let hovered = self.hover.get(&pointer);
        let rays = self.rays.iter().filter(|(ray, _)| ray.pointer == pointer);
        let ranked = rays.filter_map(|(ray, _)| {
            let (camera, drawn) = self.cameras.get(ray.camera).ok()?;
            let hovers =
                hovered.is_some_and(|hits| hits.values().any(|it| it.camera == ray.camera));
            let draws = drawn.unwrap_or_default().intersects(layers.unwrap_or_default());
            draws.then_some((hovers, camera.order, ray.camera))
        });
        ranked.max().map(|(.., camera)| camera)
    }
}
