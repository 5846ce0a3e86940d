use std::fmt;
use std::rc::Rc;

use bevy::prelude::*;

use crate::{HitLayer, HitLayers, Side};

/// Which entities a [`HitQuery`](crate::HitQuery) considers. By default, all.
///
/// Each call narrows it further.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Wall;
/// # fn system(gun: Entity, walls: Query<(), With<Wall>>) {
/// let not_the_gun = HitFilter::default().layers(0b110).except(gun);
/// let only_walls = HitFilter::default().only(&walls);
/// # }
/// ```
#[derive(Clone)]
pub struct HitFilter<'a> {
    pub(super) layers: u32,
    except: Vec<Rc<dyn Side + 'a>>,
    only: Vec<Rc<dyn Side + 'a>>,
}

impl<'a> HitFilter<'a> {
    /// Only members of any of these layers. Their own filters do not matter. Unlike the other
    /// two, this passes over whole regions at once.
    #[must_use]
    pub fn layers(self, layers: impl HitLayer) -> Self {
        Self { layers: self.layers & layers.bits(), ..self }
    }

    /// Leaves out an entity, or those that match a `&Query` or a closure. Naming a
    /// [`HitBody`](crate::HitBody) leaves out all its parts.
    #[must_use]
    pub fn except(mut self, side: impl Side + 'a) -> Self {
        self.except.push(Rc::new(side));
        self
    }

    /// Keeps only an entity, or those that match a `&Query` or a closure. A part is kept if it or
    /// its [`HitBody`](crate::HitBody) matches.
    #[must_use]
    pub fn only(mut self, side: impl Side + 'a) -> Self {
        self.only.push(Rc::new(side));
        self
    }

    #[inline]
    pub(super) fn accepts(&self, entities: impl FnOnce() -> [Entity; 2]) -> bool {
        if self.except.is_empty() && self.only.is_empty() {
            return true;
        }
        let [body, shape] = entities();
        let matches = |side: &dyn Side| side.matches(body) || shape != body && side.matches(shape);
        !self.except.iter().any(|side| matches(&**side))
            && self.only.iter().all(|side| matches(&**side))
    }
}

impl Default for HitFilter<'_> {
    fn default() -> Self {
        Self { layers: HitLayers::ALL, except: Vec::new(), only: Vec::new() }
    }
}

impl fmt::Debug for HitFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HitFilter").field("layers", &self.layers).finish_non_exhaustive()
    }
}
