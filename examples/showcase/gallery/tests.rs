//! The gallery's bounce, without a window.

use std::time::Duration;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

use super::{bounce::Surface, focus::Focus, room::FASTEST_THROW};
use crate::{host::headless::gallery_app, playback::LONGEST_FRAME, stage::STAGE};

const FRAMES: [Duration; 3] = [Duration::from_millis(7), Duration::from_millis(16), LONGEST_FRAME];

fn open_gallery(frame: Duration) -> App {
    let mut app = gallery_app(default(), frame);
    app.update();
    app
}

fn play(app: &mut App, seconds: f32) {
    let now = |app: &App| app.world().resource::<Time>().elapsed_secs();
    let end = now(app) + seconds;
    while now(app) < end {
        app.update();
    }
}

fn paintings(app: &mut App) -> Vec<(Transform, Inertia)> {
    let mut query = app.world_mut().query::<(&Transform, &Inertia)>();
    query.iter(app.world()).map(|(&transform, &inertia)| (transform, inertia)).collect()
}

fn change_paintings(app: &mut App, mut change: impl FnMut(&mut Transform, &mut Inertia)) {
    let mut query = app.world_mut().query::<(&mut Transform, &mut Inertia)>();
    for (mut transform, mut inertia) in query.iter_mut(app.world_mut()) {
        change(&mut transform, &mut inertia);
    }
}

#[track_caller]
fn assert_settles(app: &mut App, case: &str) {
    play(app, 14.0);
    let count = |collisions: Collisions| collisions.len();
    assert_eq!(app.world_mut().run_system_cached(count).unwrap(), 0, "{case}: overlaps remain");

    let settled = paintings(app);
    assert_eq!(settled.len(), 6);
    for (transform, inertia) in &settled {
        assert!(inertia.is_at_rest(), "{case}: still moving with {inertia:?}");
        assert!(STAGE.contains(transform.translation.xy()), "{case}: one left the room");
    }
    play(app, 0.5);
    assert_eq!(paintings(app), settled, "{case}: they jitter");
}

#[test]
fn the_break_moves_and_turns_every_painting() {
    for frame in FRAMES {
        let mut app = open_gallery(frame);
        let before = paintings(&mut app);
        assert_settles(&mut app, &format!("{frame:?} frames"));
        for ((before, _), (after, _)) in before.into_iter().zip(paintings(&mut app)) {
            assert_ne!(before.translation, after.translation);
            assert_ne!(before.rotation, after.rotation);
        }
    }
}

#[test]
fn the_hardest_throws_settle() {
    for (seed, frame) in (0..12).zip(FRAMES.into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut app = open_gallery(frame);
        *app.world_mut().resource_mut() =
            Surface { bounciness: random.f32() * 0.95, friction: random.f32() };
        change_paintings(&mut app, |_, inertia| {
            inertia.velocity = Rot2::turn_fraction(random.f32()) * Vec2::X * FASTEST_THROW;
            inertia.spin = random.f32() * 30.0 - 15.0;
        });
        assert_settles(&mut app, &format!("seed {seed}"));
    }
}

#[test]
fn a_pile_comes_apart() {
    for place in [Vec2::ZERO, STAGE.min, STAGE.max, vec2(STAGE.max.x, 100.0)] {
        let mut app = open_gallery(FRAMES[1]);
        change_paintings(&mut app, |transform, inertia| {
            transform.translation = place.extend(0.0);
            inertia.stop();
        });
        assert_settles(&mut app, &format!("a pile at {place}"));
    }
}

#[test]
fn the_inset_shows_no_hit_but_that_of_its_own_pair() {
    let mut app = open_gallery(FRAMES[1]);
    let look = |focus: Single<(Entity, &Focus)>, collisions: Collisions| {
        (*focus.1, collisions.with(focus.0).collect::<Vec<_>>())
    };
    let (mut history, mut strangers) = (Vec::new(), 0);
    for _ in 0..400 {
        app.update();
        let (focus, hits) = app.world_mut().run_system_cached(look).unwrap();
        history.extend(hits.iter().map(|hit| (hit.other, hit.contact)));
        let is_hitting = hits.iter().any(|hit| hit.other == focus.other);
        assert_eq!(focus.hit.is_some_and(|hit| hit.glow == 1.0), is_hitting);
        assert!(focus.hit.is_none_or(|hit| history.contains(&(focus.other, hit.contact))));
        strangers += hits.iter().filter(|hit| hit.other != focus.other).count();
    }
    assert!(strangers > 0 && history.len() > strangers, "the break must have hits of both kinds");
}
