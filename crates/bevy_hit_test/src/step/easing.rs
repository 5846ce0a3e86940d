//! Works with bevy_transform_interpolation, which draws entities between two fixed steps' poses.
//!
//! It is reached by reflection, so that no app has to know of a feature to get right poses.

use std::any::TypeId;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::reflect::TypeRegistration;

use crate::hierarchy::Poses;
use crate::label::label;
use crate::{HitMover, Swept, Touching};

const STATES: [&str; 3] = ["TranslationEasingState", "RotationEasingState", "ScaleEasingState"];
const OPT_OUT: &str = "NoTranslationEasing";

/// Whether steps run between the interpolation's restoring of true poses and its recording of new ones.
#[derive(Resource, Clone, Copy)]
pub(super) enum SeesTruePoses {
    Always,
    Never,
    /// The app runs the schedule itself.
    InFixedTime,
}

impl SeesTruePoses {
    pub fn in_schedule(schedule: InternedScheduleLabel, steps_with_frames: bool) -> Self {
        if [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()]
            .contains(&schedule)
        {
            Self::Always
        } else if steps_with_frames || [FixedFirst.intern(), FixedLast.intern()].contains(&schedule)
        {
            Self::Never
        } else {
            Self::InFixedTime
        }
    }

    fn now(world: &World) -> bool {
        let clocks = world.get_resource::<Time>().zip(world.get_resource::<Time<Fixed>>());
        match world.get_resource() {
            Some(Self::InFixedTime) => clocks.is_some_and(|(time, fixed)| {
                (time.elapsed(), time.delta()) == (fixed.elapsed(), fixed.delta())
            }),
            it => matches!(it, Some(Self::Always)),
        }
    }
}

/// One of its components.
struct Foreign {
    id: TypeId,
    reflect: ReflectComponent,
    default: ReflectDefault,
}

impl Foreign {
    fn new(registration: &TypeRegistration) -> Option<Self> {
        let (reflect, default) =
            (registration.data::<ReflectComponent>()?, registration.data::<ReflectDefault>()?);
        Some(Self {
            id: registration.type_id(),
            reflect: reflect.clone(),
            default: default.clone(),
        })
    }
}

pub(super) struct Easing {
    states: Vec<Foreign>,
    opt_out: Foreign,
    jumpers: QueryState<(Entity, AnyOf<(&'static HitMover, &'static Swept)>)>,
    corrected: QueryState<EntityRef<'static>, With<Touching>>,
    has_warned: bool,
}

impl Easing {
    /// `None` in an app without it.
    pub fn find(world: &mut World) -> Option<Self> {
        let registry = world.get_resource::<AppTypeRegistry>()?.clone();
        let registry = registry.read();
        let find = |name: &str| {
            registry.get_with_type_path(&format!("bevy_transform_interpolation::{name}"))
        };
        let states = STATES.iter().map(|name| Foreign::new(find(name)?)).collect::<Option<_>>()?;
        let opt_out = Foreign::new(find(OPT_OUT)?)?;
        Some(Self {
            states,
            opt_out,
            jumpers: world.query(),
            corrected: world.query_filtered(),
            has_warned: false,
        })
    }

    /// Before a step takes the movers' wishes.
    pub fn prepare(&mut self, world: &mut World) {
        let sees_true_poses = SeesTruePoses::now(world);
        let states = std::array::from_fn(|it| world.components().get_valid_id(self.states[it].id));
        let is_used = states[0].is_some();
        let mut poses = world.resource_mut::<Poses>();
        let poses = poses.bypass_change_detection();
        (poses.are_drawn_eased, poses.easing_states) = (sees_true_poses && is_used, states);
        if sees_true_poses {
            self.skip_jumps(world);
        } else if is_used {
            self.stop_easing_movers(world);
        }
    }

    /// With no pose to start from, a teleport is not drawn as a streak.
    fn skip_jumps(&mut self, world: &mut World) {
        let jumps = self.jumpers.iter(world).filter(|(_, (mover, swept))| {
            mover.is_some_and(HitMover::is_teleporting) || swept.is_some_and(Swept::is_teleporting)
        });
        for entity in Vec::from_iter(jumps.map(|it| it.0)) {
            for state in &self.states {
                if let Some(mut present) = state.reflect.reflect_mut(world.entity_mut(entity)) {
                    _ = present.set(state.default.default());
                }
            }
        }
    }

    /// Each correction of an eased pose would be overwritten, and the true one would go on into the wall.
    fn stop_easing_movers(&mut self, world: &mut World) {
        let is_eased = |it: &EntityRef| {
            it.contains_type_id(self.states[0].id) && !it.contains_type_id(self.opt_out.id)
        };
        for entity in Vec::from_iter(self.corrected.iter(world).filter(is_eased).map(|it| it.id()))
        {
            if !std::mem::replace(&mut self.has_warned, true) {
                warn!(
                    "{} is a mover, and is not interpolated, as walls could not hold it. For smooth movers, \
                     use `HitTestPlugin::new(FixedPostUpdate)`. Further movers are not reported.",
                    label(entity, world.get(entity))
                );
            }
            world
                .entity_mut(entity)
                .insert_reflect(self.opt_out.default.default().into_partial_reflect());
        }
    }
}
