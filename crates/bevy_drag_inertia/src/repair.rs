//! Replaces unusable values in components, whether they were constructed, written or loaded.

use core::fmt::Debug;

use bevy::{ecs::component::Mutable, prelude::*};

use crate::fault::Warnings;

/// A component whose public fields can hold values that make no sense.
pub(crate) trait Repair: Copy {
    fn repair(&mut self, repairs: &mut Repairs);

    /// A usable copy, for code that may see a value before the [`repair`] system has.
    fn repaired(&self) -> Self {
        let mut copy = *self;
        copy.repair(&mut Repairs::default());
        copy
    }
}

/// The name of each field that was replaced, and what happened to it.
#[derive(Default)]
pub(crate) struct Repairs(Vec<(&'static str, String)>);

impl Repairs {
    /// Replaces `value` by `fallback` unless it is `usable`. `rule` says what would have been.
    pub fn require<T: Debug>(
        &mut self,
        usable: bool,
        field: &'static str,
        rule: &str,
        value: &mut T,
        fallback: T,
    ) {
        if !usable {
            let account = format!("must be {rule}, but was {value:?}. It is now {fallback:?}");
            self.0.push((field, account));
            *value = fallback;
        }
    }

    pub fn not_negative(&mut self, field: &'static str, value: &mut f32, fallback: f32) {
        self.require(*value >= 0.0, field, "zero or more", value, fallback);
    }

    pub fn finite_and_not_negative(&mut self, field: &'static str, value: &mut f32, fallback: f32) {
        let usable = (0.0..f32::INFINITY).contains(value);
        self.require(usable, field, "finite, and zero or more", value, fallback);
    }
}

pub(crate) fn repair<C: Repair + TypePath + Component<Mutability = Mutable>>(
    mut components: Query<(Entity, &mut C), Changed<C>>,
    mut warnings: Local<Warnings>,
) {
    warnings.start_run();
    for (entity, mut component) in &mut components {
        let mut repairs = Repairs::default();
        component.bypass_change_detection().repair(&mut repairs);
        for (field, account) in repairs.0 {
            component.set_changed();
            let name = C::short_type_path();
            warnings.warn(entity, field, format_args!("`{name}::{field}` {account}"));
        }
    }
}
