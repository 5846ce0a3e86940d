//! All of a mover's settings in one step, with bad ones put right.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use hit_test_2d::slide::Step;
use hit_test_2d::world::Slider;

use super::{CornerSlip, HitBounce, HitCrowd, HitMover, Pushes};

/// Whatever has one of these takes part.
pub(super) type IsMover = Or<(With<HitMover>, With<HitCrowd>)>;

#[derive(QueryData)]
pub(super) struct Responses {
    pushes: Option<&'static Pushes>,
    slip: Option<&'static CornerSlip>,
    bounce: Option<&'static HitBounce>,
    crowd: Option<&'static HitCrowd>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    /// With the requests for this step, and what it pushes among its walls.
    pub mover: HitMover,
    pub pushes: u32,
    corner_slip: f32,
    bounce: Option<f32>,
}

/// The faults that have been warned of, and are not mended yet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Warned(u8);

impl Warned {
    /// Returns whether the fault with this number is new.
    pub fn note(&mut self, number: u8, is_faulty: bool) -> bool {
        let (bit, known) = (1 << number, self.0);
        self.0 = if is_faulty { known | bit } else { known & !bit };
        is_faulty && known & bit == 0
    }
}

impl Rules {
    /// `warn` hears of each newly bad setting. Those have the fault numbers from 1 on.
    #[inline]
    pub fn new(
        mover: Option<&HitMover>,
        responses: &ResponsesItem,
        warned: &mut Warned,
        warn: impl Fn(std::fmt::Arguments),
    ) -> (Self, Option<HitCrowd>) {
        let mut checked = |number, name, value: Option<f32>, least: f32, instead: f32| {
            let is_bad = value.is_some_and(|it| !it.is_finite() || it < least);
            if warned.note(number, is_bad) {
                let (value, range) = (value?, if least > 0.0 { "above 0" } else { "0 or more" });
                warn(format_args!(
                    "has {name} {value}, which counts as {instead}. It must be finite and {range}."
                ));
            }
            value.map(|it| if is_bad { instead } else { it })
        };
        let slip = checked(1, "`CornerSlip`", responses.slip.map(|it| it.0), 0.0, 0.0);
        let bounce =
            checked(2, "`HitBounce::keeps`", responses.bounce.map(|it| it.keeps), 0.0, 1.0);
        let weight = responses.crowd.map(|it| it.weight);
        let weight = checked(3, "`HitCrowd::weight`", weight, f32::MIN_POSITIVE, 1.0);

        let pushes = mover.and(responses.pushes).map_or(0, |it| it.layers);
        let mut mover = mover.copied().unwrap_or(HitMover::new(0));
        mover.walls |= pushes;
        let crowd = responses.crowd.zip(weight).map(|(crowd, weight)| crowd.with_weight(weight));
        (Self { mover, pushes, corner_slip: slip.unwrap_or(0.0), bounce }, crowd)
    }

    /// With no past.
    #[inline]
    pub fn step(&self, wish: Vec2) -> Step {
        let mut step = self.mover.step(wish);
        (step.corner_slip, step.bounce) = (self.corner_slip, self.bounce);
        step
    }

    #[inline]
    pub fn slider<'a>(
        &self,
        [shapes, solid]: [&'a [u32]; 2],
        step: &'a Step,
        floors: &'a [u32],
    ) -> Slider<'a> {
        Slider { shapes, solid, walls: self.mover.walls, pushes: self.pushes, step, floors }
    }
}
