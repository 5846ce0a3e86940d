//! Random play with every component at once, and with any value in them.

use bevy::{picking::pointer::PointerAction, prelude::*};
use bevy_drag_inertia::prelude::*;
use fastrand::Rng;

use crate::test_seeds::seeded;
use crate::{logs, table::*};

fn dress(rng: &mut Rng, mut entity: EntityWorldMut) {
    let choice = rng.u8(..9);
    let mut any =
        || [0.0, 0.5, 1.0, 32.0, 32.0, -1.0, 1e-30, 1e30, f32::NAN, f32::INFINITY][rng.usize(..10)];
    let [a, b, c, d] = [(); 4].map(|()| any());
    let snap = DragSnap::grid(vec2(a, b)).with_origin(Vec2::splat(c)).with_angle_step(d);
    match choice {
        0 => entity.insert(snap),
        1 => entity.insert(snap.while_held()),
        2 => entity.insert(DragPinch::default().with_angle_limits(a, b).with_scale_limits(c, d)),
        3 => entity.insert(DragReturn::new(a.min(1.0) * b.signum())),
        4 => entity.insert(DragToFront::new(a.min(9.0), b.min(50.0) * c.signum())),
        5 => entity.insert(DropZone::default().centering()),
        6 => entity.insert(DragBounds::new(Rect::new(-90.0, -90.0, 90.0, 90.0)).with_bounce(a)),
        7 => entity.insert(DragGroup::default()),
        _ => entity.remove::<(DragGroup, DropZone, DragSnap)>(),
    };
}

#[test]
fn nothing_panics_turns_to_nan_or_stays_stuck() {
    let (mut drops, mut carried) = (0, 0);
    for seed in 0..12 {
        let (mut rng, mut table) = (seeded(seed), Table::new());
        let card = |table: &mut Table| table.card(Inertia::default().with_damping(9.0, 9.0));
        let mut bodies = [(); 5].map(|()| card(&mut table));
        let fingers = [1, 2, 3].map(|id| table.send_touch(id, CENTRE));
        for _ in 0..900 {
            let (finger, body) = (fingers[rng.usize(..3)], &mut bodies[rng.usize(..5)]);
            let mut commands = table.app.world_mut().commands();
            match rng.u8(..40) {
                0 => _ = commands.entity(*body).start_drag(finger),
                1 => _ = commands.entity(*body).cancel_drag(),
                2 => {
                    table.entity(*body).despawn();
                    *body = card(&mut table);
                }
                3 => table.send(finger, PointerAction::Cancel),
                4..8 => dress(&mut rng, table.entity(*body)),
                8..12 => table.send(finger, PRESS),
                12..15 => table.send(finger, RELEASE),
                15..28 => {
                    table.send_move_to(finger, CENTRE + (vec2(rng.f32(), rng.f32()) - 0.5) * 150.0)
                }
                _ => table.step(),
            }
            table.app.world_mut().flush();
            carried += bodies.iter().filter(|&&it| table.entity(it).contains::<Carried>()).count();
            assert!(bodies.iter().all(|&it| table.get::<Transform>(it).is_finite()), "seed {seed}");
        }
        fingers.into_iter().for_each(|finger| table.send(finger, RELEASE));
        table.steps(200);
        table.assert_nothing_is_stuck();
        drops += table.seen().drops.len();
    }
    assert!(drops > 5 && carried > 100, "{drops} drops, {carried} carried");
}

#[test]
fn each_bad_setting_gets_one_warning() {
    fn check(field: &str, settings: impl Bundle) {
        let mut table = Table::new();
        table.card(settings);
        table.steps(3);
        logs::assert_one_warning(&[field]);
    }
    check("DragSnap::cell", DragSnap::grid(Vec2::NAN));
    check("DragSnap::origin", DragSnap::default().with_origin(Vec2::INFINITY));
    check("DragSnap::angle_step", DragSnap::angles(-1.0));
    check("DragPinch::angle_limits", DragPinch::default().with_angle_limits(1.0, f32::NAN));
    check("DragPinch::scale_limits", DragPinch::default().with_scale_limits(0.0, 0.0));
    check("DragReturn::seconds", DragReturn::new(f32::INFINITY));
    check("DragToFront::range", DragToFront::new(0.0, f32::NAN));
}
