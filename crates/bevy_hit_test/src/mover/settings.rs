use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use hit_test_2d::slide::Step;

use super::Touching;
use super::touching::remove_if_unused;
use crate::{HitLayer, HitLayers};

/// Keeps an entity out of walls. Write its `Transform` however you like, and it slides along them.
///
/// The move since the last step is taken as a wish, and corrected before pairs are found and the frame
/// is drawn. It never tunnels and never catches on a seam. [`Touching`] tells what walls it met, and
/// it hits whatever else lies on its path.
///
/// Its solid part is its own shape, or with a [`HitBody`](crate::HitBody) all of that. If it has
/// neither, the shapes beneath it are.
///
/// For more than sliding, add [`Pushes`](crate::Pushes), [`CornerSlip`](crate::CornerSlip),
/// [`HitBounce`](crate::HitBounce) or [`HitCrowd`](crate::HitCrowd).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// const WALLS: u32 = 0b10;
///
/// fn spawn(mut commands: Commands) {
///     commands.spawn((OrientedRect::new(800.0, 40.0), HitLayers::new(WALLS, HitLayers::ALL)));
///     let mover = HitMover::new(WALLS).with_up(Dir2::Y).with_step_height(4.0);
///     commands.spawn((HitCapsule::upright(6.0, 12.0), mover, Transform::from_xyz(0.0, 90.0, 0.0)));
/// }
///
/// fn fall(mut movers: Query<&mut Transform, With<HitMover>>, time: Res<Time>) {
///     for mut transform in &mut movers {
///         transform.translation.y -= 200.0 * time.delta_secs();
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform, Touching)]
#[component(on_remove = remove_if_unused)]
pub struct HitMover {
    /// The layers whose members are walls to it, one bit each. Filters play no part.
    pub walls: u32,
    /// In the world. With it there are floors, which it stands still on, follows downhill and is
    /// carried by. Without it, it only slides, as in a top-down game.
    pub up: Option<Dir2>,
    /// The steepest floor, in radians. 45° by default, and at most 89°.
    pub max_slope: f32,
    /// The highest step that it walks up or down, in world units. 0 by default.
    pub step_height: f32,
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(super) requests: Requests,
}

/// For the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Requests {
    pub teleport: bool,
    pub drop_through: bool,
}

impl HitMover {
    /// Stopped by the members of these layers.
    pub fn new(walls: impl HitLayer) -> Self {
        Self {
            walls: walls.bits(),
            up: None,
            max_slope: FRAC_PI_4,
            step_height: 0.0,
            requests: default(),
        }
    }

    /// With this [`up`](Self::up).
    #[must_use]
    pub const fn with_up(self, up: Dir2) -> Self {
        Self { up: Some(up), ..self }
    }

    /// With this [`max_slope`](Self::max_slope).
    #[must_use]
    pub const fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// With this [`step_height`](Self::step_height).
    #[must_use]
    pub const fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Marks the move in this step as a jump past any walls. If it lands in one, it is pushed out.
    /// This and [`Swept::teleport`](crate::Swept::teleport) each do the other's work too.
    pub fn teleport(&mut self) {
        self.requests.teleport = true;
    }

    /// Lets it fall through the [`OneWay`](crate::OneWay) floor that it stands on.
    pub fn drop_through(&mut self) {
        self.requests.drop_through = true;
    }

    pub(crate) fn is_teleporting(&self) -> bool {
        self.requests.teleport
    }

    /// With no past.
    pub(crate) fn step(&self, wish: Vec2) -> Step {
        let mut step = Step::new(wish);
        step.up = self.up.map(Vec2::from);
        (step.max_slope, step.step_height) = (self.max_slope, self.step_height);
        step.drops_through = self.requests.drop_through;
        step
    }
}

/// Every shape is a wall.
impl Default for HitMover {
    fn default() -> Self {
        Self::new(HitLayers::ALL)
    }
}
