//! Scripted runs through the level.

use std::time::Duration;

use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ShiftLeft, Space};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_hit_test::prelude::*;

use crate::{
    Player, game,
    level::{Ferry, Lift},
};

struct Run {
    app: App,
    player: Entity,
}

impl Run {
    fn new(rate: u32) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, game))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        app.update();
        let mut run = Self { app, player: Entity::PLACEHOLDER };
        run.player = run.find::<Player>();
        run.until(&[], Self::stands);
        run
    }

    fn find<C: Component>(&mut self) -> Entity {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, With<C>>().single(world).unwrap()
    }

    fn place_of(&self, entity: Entity) -> Vec2 {
        self.app.world().get::<Transform>(entity).unwrap().translation.xy()
    }

    fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.player).unwrap()
    }

    fn at(&self) -> Vec2 {
        self.place_of(self.player)
    }

    fn stands(&self) -> bool {
        self.get::<Touching>().floor().is_some()
    }

    /// Holds some keys until something is so.
    #[track_caller]
    fn until(&mut self, held: &[KeyCode], is_done: impl Fn(&Self) -> bool) {
        let mut keys = ButtonInput::default();
        held.iter().for_each(|&key| keys.press(key));
        self.app.insert_resource(keys);
        for _ in 0..5000 {
            self.app.update();
            self.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
            assert!(!self.get::<Touching>().is_crushed());
            if is_done(self) {
                return;
            }
        }
        panic!("stuck at {}", self.at());
    }
}

#[test]
fn the_lower_coins_can_be_had_at_any_frame_rate() {
    for rate in [30, 60, 240] {
        let mut run = Run::new(rate);
        let lift = run.find::<Lift>();

        // Over the hill, with never a hop.
        run.until(&[ArrowRight], |run| {
            assert!(run.stands(), "in the air at {}", run.at());
            run.at().x > 10.0
        });
        // Up through both ledges, and down again.
        let (up, down) = (&[Space][..], &[Space, ArrowDown][..]);
        for (keys, height) in [(up, -96.0), (up, 0.0), (down, -96.0), (down, -192.0)] {
            run.until(keys, Run::stands);
            assert!((run.at().y - 20.0 - height).abs() < 0.05, "{rate}: {}", run.at());
        }
        run.until(&[ArrowRight], |run| run.get::<Touching>().wall().is_some());
        run.until(&[ArrowLeft], |run| run.at().x < 240.0);
        // Onto the lift when it is down, and up with it.
        let height_of_lift = |run: &Run| run.place_of(lift).y;
        run.until(&[], |run| height_of_lift(run) < -185.0);
        run.until(&[Space], |run| {
            run.get::<Touching>().floor().is_some_and(|it| it.entity == lift)
        });
        run.until(&[], |run| {
            assert!((run.at().y - height_of_lift(run) - 25.0).abs() < 0.05, "it lags");
            height_of_lift(run) > 94.0
        });
        run.until(&[ArrowRight], |run| run.get::<Player>().coins == 4);
    }
}

#[test]
fn up_the_shaft_through_the_gap_past_the_crate_and_off_the_ferry() {
    for rate in [30, 60, 240] {
        let mut run = Run::new(rate);
        let ferry = run.find::<Ferry>();
        let wall = |run: &Run| run.get::<Touching>().wall();
        run.until(&[ArrowLeft], |run| wall(run).is_some());
        run.until(&[Space, ArrowLeft], |run| run.at().y > -110.0);
        for key in [ArrowRight, ArrowLeft].into_iter().cycle().take(9) {
            if run.at().y < 116.0 {
                run.until(&[Space, key], |run| wall(run).is_some() || run.at().y > 116.0);
            }
        }
        run.until(&[ArrowRight], |run| run.stands() && wall(run).is_some());
        assert!(run.at().y > 115.0, "{rate}: {}", run.at());

        // It cannot stand up in the gap, and does so by itself beyond that.
        run.until(&[ArrowRight, ArrowDown], |run| run.at().x > -290.0);
        let is_low = |run: &Run| run.get::<HitCapsule>().b.y < 0.0;
        run.until(&[ArrowRight], |run| !is_low(run));
        assert!(run.at().x > -256.0, "{rate}: {}", run.at());
        run.until(&[ArrowRight], |run| wall(run).is_some());
        let crate_ = wall(&run).unwrap().entity;
        run.until(&[], |run| run.place_of(ferry).x > 0.0);
        run.until(&[ArrowRight], |run| run.at().x > -168.0);
        run.until(&[], |run| run.place_of(crate_).y < 0.0);

        // With no key, a jump keeps the ferry's speed.
        run.until(&[], |run| run.place_of(ferry).x < -105.0);
        run.until(&[ShiftLeft, ArrowRight], |run| run.at().x > -125.0);
        run.until(&[], |run| run.place_of(ferry).x > -50.0);
        let before = run.at() - run.place_of(ferry);
        run.until(&[Space], Run::stands);
        assert!((run.at() - run.place_of(ferry)).abs_diff_eq(before, 8.0), "{rate}: {}", run.at());
    }
}
