use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::detector::WallRule;

use super::HitMover;

/// Makes a wall solid to a [`HitMover`] from one side only, as a ledge to jump up through.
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
pub(crate) struct WallRules<'w, 's> {
    walls:
        Query<'w, 's, (Option<&'static OneWay>, Has<HitMover>), Or<(With<OneWay>, With<HitMover>)>>,
}

impl WallRules<'_, '_> {
    #[inline]
    pub fn of(&self, [body, shape]: [Entity; 2]) -> WallRule {
        let entities = [body].into_iter().chain((shape != body).then_some(shape));
        let mut rule = WallRule::default();
        for (one_way, is_mover) in entities.filter_map(|it| self.walls.get(it).ok()) {
            rule.one_way = one_way.map(|it| *it.solid_side).or(rule.one_way);
            rule.is_mover |= is_mover;
        }
        rule
    }
}
