use bevy::prelude::*;
use hit_test_2d::world::CollisionWorld;

/// The stages of a step, in order, in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitTestSystems {
    /// All of the others. A run condition on this pauses hit testing.
    All,
    /// `FitSprite` updates shapes.
    Fit,
    /// Shapes and transforms are read, movers corrected, and pairs found. Move things before this.
    Detect,
    /// Messages are written and observers run. Read after this to react in the same step.
    Report,
}

/// Settings for [`HitTestPlugin`](crate::HitTestPlugin), which may be changed at any time.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[non_exhaustive]
pub struct HitTestSettings {
    /// With more overlapping pairs of shapes than this in all, a step is given up in the most crowded
    /// spaces before it can exhaust the memory, and [`HitTestOverload`](crate::HitTestOverload) is
    /// written. 2,000,000 by default, and at most 2²⁶. Raising it also lets more messages wait for their
    /// readers.
    pub pair_limit: usize,
}

impl Default for HitTestSettings {
    fn default() -> Self {
        Self { pair_limit: CollisionWorld::DEFAULT_PAIR_LIMIT }
    }
}
