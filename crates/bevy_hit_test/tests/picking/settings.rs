//! `HitPickingSettings`.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, Stage, square};

#[test]
fn the_backend_can_be_switched_off_and_on() {
    let mut stage = Stage::new();
    let shape = stage.spawn(square(0.0));
    stage.settings().enabled = false;
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
    stage.settings().enabled = true;
    assert_eq!(stage.click(0.0, 0.0), [shape]);
}

#[test]
fn require_pickable_passes_over_unmarked_shapes() {
    let mut stage = Stage::new();
    let marked = stage.spawn((square(0.0), Pickable::default()));
    let unmarked = stage.spawn(square(1.0));
    assert_eq!(stage.click(0.0, 0.0), [unmarked]);
    stage.settings().require_pickable = true;
    assert_eq!(stage.click(0.0, 0.0), [marked]);
}

#[test]
fn require_pickable_is_met_by_the_part_or_by_its_body() {
    for mark_the_body in [false, true] {
        let mut stage = Stage::new();
        stage.settings().require_pickable = true;
        let body = stage.spawn(HitBody);
        let part = stage.spawn((square(0.0), ChildOf(body)));
        assert_eq!(stage.click(0.0, 0.0), NOTHING);
        stage.insert(if mark_the_body { body } else { part }, Pickable::default());
        assert_eq!(stage.click(0.0, 0.0), [body]);
    }
}
