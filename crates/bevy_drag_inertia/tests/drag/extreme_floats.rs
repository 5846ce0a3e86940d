//! Every public function and field, with floats from the whole range.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;
use crate::test_seeds::seeded;

/// Extreme values, among enough ordinary ones that drags and slides still happen.
struct Floats(fastrand::Rng);

impl Floats {
    fn float(&mut self) -> f32 {
        let edges = [0.0, 1e-45, f32::MIN_POSITIVE, 1e-20, 1e20, f32::MAX, f32::INFINITY, f32::NAN];
        let sign = if self.0.u8(..4) == 0 { -1.0 } else { 1.0 };
        sign * match self.0.u8(..6) {
            0 => edges[self.0.usize(..edges.len())],
            1 => f32::from_bits(self.0.u32(..)),
            2 | 3 => self.0.f32(),
            _ => self.0.f32() * 500.0,
        }
    }

    fn vector(&mut self) -> Vec2 {
        vec2(self.float(), self.float())
    }

    fn transform(&mut self) -> Transform {
        Transform::from_translation(self.vector().extend(0.0))
            .with_rotation(Quat::from_rotation_z(self.float()))
            .with_scale(self.vector().extend(1.0))
    }

    fn inertia(&mut self) -> Inertia {
        Inertia::new(self.vector())
            .with_spin(self.float())
            .with_damping(self.float(), self.float())
            .with_rest_speed(self.float())
    }

    fn bounds(&mut self) -> DragBounds {
        let (min, max) = (-self.vector(), self.vector());
        DragBounds::new(Rect { min, max })
            .with_body_size(self.vector())
            .with_margin(self.float())
            .with_bounce(self.float())
    }

    fn draggable(&mut self) -> Draggable {
        let mut draggable = Draggable::default()
            .with_threshold(self.float())
            .with_swing(self.float())
            .with_throw_speeds(self.float(), self.float());
        draggable.axis = [None, Some(DragAxis::X), Some(DragAxis::Y)][self.0.usize(..3)];
        draggable
    }
}

#[test]
fn predictions_are_finite_or_absent() {
    let mut floats = Floats(seeded(1));
    let mut answers = 0;
    for _ in 0..50_000 {
        let (mut inertia, bounds) = (floats.inertia(), floats.bounds());
        let transform = GlobalTransform::from(floats.transform());
        let point = inertia.resting_point(&transform, floats.0.bool().then_some(&bounds));
        assert!(point.is_none_or(Vec2::is_finite), "{inertia:?} {bounds:?}");
        assert!(inertia.remaining_turn().is_none_or(f32::is_finite));
        answers += usize::from(point.is_some());

        inertia.stop();
        assert!(inertia.is_at_rest());
        assert_eq!(inertia.remaining_turn(), Some(0.0));
    }
    assert!(answers > 25_000, "only {answers} predictions");
}

#[test]
fn no_value_puts_a_nan_in_a_transform_or_leaves_a_body_held() {
    let mut floats = Floats(seeded(2));
    let mut table = Table::new();
    for round in 0..600 {
        *table.edit(table.camera) = Transform::IDENTITY;
        let parent = table.spawn(Transform::default());
        let body = table.card(ChildOf(parent));
        table.press(CENTRE + vec2(20.0, 10.0));
        for frame in 0..10 {
            match floats.0.u8(..7) {
                0 => *table.edit(parent) = floats.transform(),
                1 => *table.edit(table.camera) = floats.transform(),
                2 => *table.edit(body) = floats.inertia(),
                3 => *table.edit(body) = floats.draggable(),
                4 => _ = table.entity(body).insert(floats.bounds()),
                5 => table.set_rate([f64::INFINITY, 1e9, 60.0, 2.0][floats.0.usize(..4)]),
                _ => {}
            }
            table.send_move_to(MOUSE, floats.vector());
            if frame == 6 {
                table.send(MOUSE, RELEASE);
            }
            table.step();
            let inertia = table.get::<Inertia>(body);
            assert!(table.get::<Transform>(body).is_finite(), "round {round}");
            assert!(inertia.velocity.is_finite() && inertia.spin.is_finite(), "round {round}");
        }
        assert!(!table.is_held(body), "round {round}");
        table.entity(parent).despawn();
    }
    let releases = &table.seen().releases;
    assert_eq!((table.seen().grabs.len(), releases.len()), (600, 600));
    assert!(releases.iter().all(|end| end.velocity.is_finite() && end.spin.is_finite()));
    assert!(releases.iter().filter(|end| end.velocity != Vec2::ZERO).count() > 100);
}
