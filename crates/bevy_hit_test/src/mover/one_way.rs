use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::state::HitWorld;

/// Makes a wall solid to a [`HitMover`](crate::HitMover) from one side only, as a ledge to jump up through.
///
/// It holds a mover that comes from that side and does not overlap it yet. Events and queries still
/// see the whole shape. On a [`HitBody`](crate::HitBody) it goes for all parts. For single cells of a
/// grid, see [`HitCell::one_way`](crate::HitCell::one_way).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct OneWay {
    /// The side that is solid, in the shape's own space. +y by default.
    pub solid_side: Dir2,
}

impl OneWay {
    /// With this [`solid_side`](Self::solid_side).
    pub const fn new(solid_side: Dir2) -> Self {
        Self { solid_side }
    }
}

impl Default for OneWay {
    fn default() -> Self {
        Self::new(Dir2::Y)
    }
}

#[derive(SystemParam)]
pub(crate) struct OneWays<'w, 's>(Query<'w, 's, &'static OneWay>);

impl OneWays<'_, '_> {
    /// Gives the solid side of the shape with an id, if it has only one.
    pub fn by_id(&self, hits: &HitWorld) -> impl Fn(u32) -> Option<Vec2> + Copy {
        let has_any = !self.0.is_empty();
        move |id| {
            let [body, shape] = has_any.then(|| hits.body_and_shape(id))?;
            let own = self.0.get(shape).ok();
            own.or_else(|| (body != shape).then(|| self.0.get(body).ok())?).map(|it| *it.solid_side)
        }
    }
}
