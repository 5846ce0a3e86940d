//! Moves held bodies, and tells the app when a grip begins and ends.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    DragBounds, Draggable, Grabbed, Held, Inertia, Released,
    events::trigger_if_spawned,
    fault::{Fault, Warnings},
    follow::{Follower, Hand},
    grip::{End, Grip, Grips},
    hierarchy::Hierarchy,
    repair::Repair,
    slide::Unsettled,
    view::View,
};

pub(crate) fn drag_bodies(
    mut commands: Commands,
    mut grips: ResMut<Grips>,
    mut bodies: Bodies,
    mut unsettled: ResMut<Unsettled>,
    mut warnings: Local<Warnings>,
) {
    warnings.start_run();
    // Parents first, since moving one moves a child that another finger holds.
    grips.0.sort_by_key(|grip| bodies.hierarchy.depth(grip.body));

    for grip in &mut grips.0 {
        if !bodies.can_be_held(grip) {
            grip.end = Some(End::Cancelled);
        }
        if matches!(grip.end, None | Some(End::Released)) {
            match bodies.follow(grip) {
                Ok(()) => announce_grab(&mut commands, grip),
                Err(fault) => {
                    warnings.cannot_move(grip.body, fault);
                    grip.end = Some(End::Cancelled);
                }
            }
        }
        if let Some(end) = grip.end {
            if grip.is_dragging() {
                unsettled.insert(grip.body);
            }
            let_go(&mut commands, grip, end);
        }
    }
    grips.0.retain(|grip| grip.end.is_none());
}

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    time: Res<'w, Time>,
    settings: Query<
        'w,
        's,
        (&'static Draggable, Option<&'static DragBounds>, Has<Held>),
        With<Transform>,
    >,
    inertias: Query<'w, 's, &'static mut Inertia>,
    cameras: Query<'w, 's, &'static Camera>,
    hierarchy: Hierarchy<'w, 's>,
}

impl Bodies<'_, '_> {
    /// Whether the app has left the body as something that this grip can go on holding.
    fn can_be_held(&self, grip: &Grip) -> bool {
        let settings = self.settings.get(grip.body);
        settings.is_ok_and(|(_, _, held)| held || !grip.announced)
    }

    /// Moves the grip's body for this frame.
    fn follow(&mut self, grip: &mut Grip) -> Result<(), Fault> {
        let Ok((draggable, bounds, _)) = self.settings.get(grip.body) else {
            return Ok(());
        };
        let draggable = draggable.repaired();
        let mut pose = self.hierarchy.pose(grip.body)?;
        let hand = Hand {
            view: View {
                camera: self.cameras.get(grip.camera).or(Err(Fault::NoCamera))?,
                transform: self.hierarchy.global(grip.camera),
            },
            position: grip.position,
            velocity: grip.tracker.velocity(),
        };
        let component = self.inertias.get_mut(grip.body).ok();
        let mut inertia = component.as_deref().unwrap_or(&grip.throw).repaired();

        let follower = match &mut grip.follower {
            Some(follower) => follower,
            none => {
                let (pixel, hit) = (grip.pressed_at, grip.hit_position);
                let caught = Follower::catch(&pose, &mut inertia, &hand.view, pixel, hit);
                none.insert(caught.ok_or(Fault::NoCamera)?)
            }
        };
        follower.spin_in_place(&mut pose, &mut inertia, self.time.delta_secs_f64());
        follower.pull(&mut pose, &hand, &draggable);
        if let Some(bounds) = bounds {
            follower.confine(&mut pose, &inertia, bounds);
        }
        follower.aim(&pose, &mut inertia, &hand, &draggable);

        self.hierarchy.store(grip.body, pose)?;
        grip.throw = inertia.repaired();
        if let Some(mut component) = component {
            component.set_if_neq(grip.throw);
        }
        Ok(())
    }
}

/// Adds `Held` and triggers `Grabbed`, as soon as no overlay can take the press back.
fn announce_grab(commands: &mut Commands, grip: &mut Grip) {
    let certain = !grip.provisional || grip.is_dragging() || grip.end.is_some();
    if let Some(follower) = &grip.follower
        && certain
        && !grip.announced
    {
        grip.announced = true;
        let (entity, pointer) = (grip.body, grip.pointer);
        commands.entity(entity).try_insert(Held { pointer });
        commands.queue(trigger_if_spawned(Grabbed {
            entity,
            pointer,
            point: follower.pressed_point.as_vec2(),
        }));
    }
}

fn let_go(commands: &mut Commands, grip: &Grip, end: End) {
    let Some(follower) = &grip.follower else {
        return;
    };
    let entity = grip.body;
    let Inertia { velocity, spin, .. } = match end {
        End::Released => grip.throw,
        End::Cancelled => Inertia::default(),
        End::Blocked => follower.caught,
    };
    if end != End::Released {
        // A command reaches the body even while it is disabled.
        commands.queue(move |world: &mut World| {
            if let Some(mut inertia) = world.get_mut::<Inertia>(entity) {
                (inertia.velocity, inertia.spin) = (velocity, spin);
            }
        });
    }
    if grip.announced {
        commands.entity(entity).try_remove::<Held>();
        commands.queue(trigger_if_spawned(Released {
            entity,
            pointer: grip.pointer,
            velocity,
            spin,
            dragged: follower.is_dragging(),
            cancelled: end != End::Released,
        }));
    }
}
