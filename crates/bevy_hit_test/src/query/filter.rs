use std::fmt;
use std::rc::Rc;

use bevy::prelude::*;

use crate::{HitLayer, HitLayers, HitSpace, Side};

/// Which entities a [`HitQuery`](crate::HitQuery) considers. By default, all in space 0.
///
/// Each call narrows it further, except that [`space`](Self::space) chooses another space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Wall;
/// # fn system(gun: Entity, walls: Query<(), With<Wall>>) {
/// let not_the_gun = HitFilter::in_layers(0b110).except(gun);
/// let only_walls = HitFilter::default().only(&walls);
/// # }
/// ```
#[derive(Clone)]
pub struct HitFilter<'a> {
    pub(super) layers: u32,
    pub(super) space: HitSpace,
    except: Vec<Rc<dyn Side + 'a>>,
    only: Vec<Rc<dyn Side + 'a>>,
}

impl<'a> HitFilter<'a> {
    /// The members of any of these layers. It is short for `HitFilter::default().layers(layers)`.
    pub fn in_layers(layers: impl HitLayer) -> Self {
        Self::default().layers(layers)
    }

    /// Asks in this space instead. [`HitQuery::space_of`](crate::HitQuery::space_of) tells which an
    /// entity is in.
    #[must_use]
    pub fn space(self, space: HitSpace) -> Self {
        Self { space, ..self }
    }

    /// Only members of any of these layers. Their own filters do not matter. Unlike `except` and
    /// `only`, this passes over whole regions at once.
    #[must_use]
    pub fn layers(self, layers: impl HitLayer) -> Self {
        Self { layers: self.layers & layers.bits(), ..self }
    }

    /// Leaves out an entity, or those that match a `&Query` or a closure. Naming a
    /// [`HitBody`](crate::HitBody) or a [`HitGroup`](crate::HitGroup) leaves out all its shapes.
    #[must_use]
    pub fn except(mut self, side: impl Side + 'a) -> Self {
        self.except.push(Rc::new(side));
        self
    }

    /// Keeps only an entity, or those that match a `&Query` or a closure. A shape is kept if it, its
    /// [`HitBody`](crate::HitBody) or its [`HitGroup`](crate::HitGroup) matches.
    #[must_use]
    pub fn only(mut self, side: impl Side + 'a) -> Self {
        self.only.push(Rc::new(side));
        self
    }

    /// `matches` tells whether a shape is of some side.
    #[inline]
    pub(super) fn accepts(&self, matches: impl Fn(&dyn Side) -> bool) -> bool {
        !self.except.iter().any(|side| matches(&**side))
            && self.only.iter().all(|side| matches(&**side))
    }
}

impl Default for HitFilter<'_> {
    fn default() -> Self {
        Self { layers: HitLayers::ALL, space: default(), except: Vec::new(), only: Vec::new() }
    }
}

impl fmt::Debug for HitFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HitFilter")
            .field("layers", &self.layers)
            .field("space", &self.space)
            .finish_non_exhaustive()
    }
}
