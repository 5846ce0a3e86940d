//! `HitCrowd`.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::kinds::every_kind;
use crate::movers::*;
use crate::rig::*;

const CROWD: u32 = 0b100;
const PACE: f32 = 1.25;

fn member() -> impl Bundle {
    (HitPoints::circle(8.0), HitLayers::new(CROWD, 0), HitCrowd::new(CROWD))
}

fn places(rig: &Rig, all: &[Entity]) -> Vec<Vec2> {
    all.iter().map(|&it| drawn(rig, it)).collect()
}

fn deepest_overlap(places: &[Vec2]) -> f32 {
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| places[a].distance(places[b])));
    16.0 - pairs.fold(16.0, f32::min)
}

/// Circles stand on a spiral about a player, among pillars.
pub struct Horde {
    pub rig: Rig,
    player: Entity,
    pub all: Vec<Entity>,
}

impl Horde {
    pub fn new(count: u16) -> Self {
        let mut rig = Rig::new();
        let spot = |nth: u16, spacing: f32| {
            // Turned by a fixed rotation, as trigonometry differs between platforms.
            let way = (0..nth).fold(Vec2::X, |way, _| vec2(-0.737_368_9, 0.675_490_3).rotate(way));
            Transform::from_translation((way * spacing * f32::from(nth + 1).sqrt()).extend(0.0))
        };
        for nth in 0..count / 75 {
            rig.spawn((HitPoints::circle(20.0), HitLayers::new(WALLS, 0), spot(nth, 110.0)));
        }
        let player = rig.spawn((HitPoints::circle(8.0), HitLayers::new(CROWD, 0)));
        let all = (2..count + 2)
            .map(|nth| rig.spawn((member(), HitMover::new(WALLS), spot(nth, 11.0))))
            .collect();
        rig.step();
        Self { rig, player, all }
    }

    /// Returns the mean length of a move in the last step, and its mean headway.
    pub fn chase(&mut self, steps: u32, flight: f32) -> [f32; 2] {
        let mut sums = [0.0; 2];
        for _ in 0..steps {
            let (goal, before) = (drawn(&self.rig, self.player), places(&self.rig, &self.all));
            for (&entity, place) in self.all.iter().zip(&before) {
                let way = (goal - place).normalize_or_zero() * PACE;
                shift(&mut self.rig, entity, way.x, way.y);
            }
            go(&mut self.rig, self.player, flight, 0.0);
            sums = before.iter().zip(places(&self.rig, &self.all)).fold(
                [0.0; 2],
                |[moved, gained], (from, to)| {
                    [
                        moved + from.distance(to),
                        gained + (to - from).dot((goal - from).normalize_or_zero()),
                    ]
                },
            );
        }
        sums.map(|it| it / self.all.len() as f32)
    }
}

fn rests_and_follows(count: u16, steps: u32) {
    let mut horde = Horde::new(count);
    let [movement, _] = horde.chase(steps, 0.0);
    let overlap = deepest_overlap(&places(&horde.rig, &horde.all));
    println!("overlap {overlap}, movement {movement}");
    assert!((0.0..4.0).contains(&overlap) && movement < 0.15, "{overlap}, {movement}");
    let [_, headway] = horde.chase(steps, 4.0);
    println!("headway {headway}");
    assert!(headway > 0.5 * PACE, "{headway}");
}

#[test]
fn a_pressing_crowd_comes_to_rest_and_follows_a_player_who_leaves() {
    rests_and_follows(300, 170);
}

#[test]
#[ignore = "slow"]
fn so_does_one_of_three_thousand() {
    rests_and_follows(3000, 500);
}

#[test]
fn a_heap_becomes_a_round_blob_with_no_mover() {
    for (count, mut rig) in [30_u8, 2, 200].into_iter().zip(Rig::in_each_schedule()) {
        let all: Vec<_> = (0..count).map(|_| rig.spawn(member())).collect();
        (0..60 + 2 * u32::from(count)).for_each(|_| _ = rig.step());
        let places = places(&rig, &all);
        let farthest = places.iter().map(|it| it.length()).fold(0.0, f32::max);
        let overlap = deepest_overlap(&places);
        assert!(
            farthest < 12.0 * f32::from(count).sqrt() && overlap < 1.0,
            "{count}: {farthest}, {overlap}"
        );
    }
}

#[test]
fn a_fighter_who_lands_on_a_cornered_one_ends_beside_it() {
    for (mut rig, x) in Rig::in_each_schedule().into_iter().zip([0.0, -0.01, -12.0]) {
        rig.spawn((wall(900.0, 10.0), at(0.0, -45.0)));
        rig.spawn((wall(10.0, 900.0), at(25.0, 0.0)));
        let rules = (HitMover::new(WALLS).with_up(Dir2::Y), HitCrowd::new(CROWD).along(Dir2::X));
        let body = (OrientedRect::new(40.0, 80.0), HitLayers::new(CROWD, 0), rules);
        let both = [at(0.0, 0.0), at(x, 120.0)].map(|place| rig.spawn((body, place)));
        for step in 0..70 {
            both.iter().for_each(|&it| shift(&mut rig, it, 0.0, -6.0));
            rig.step();
            assert!(step != 21 || drawn(&rig, both[1]).y < 0.1, "it hangs");
        }
        let mut ends = places(&rig, &both);
        ends.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert!(ends[0].abs_diff_eq(vec2(-40.0, 0.0), 0.2) && ends[1].length() < 0.1, "{ends:?}");
    }
}

#[test]
fn the_lighter_gives_way_and_only_within_its_space() {
    let mut rig = Rig::new();
    let parent = rig.spawn(turned(500.0, 0.0, 90.0));
    let light = rig.spawn((member(), ChildOf(parent)));
    let heavy = rig.spawn((member(), at(508.0, 0.0)));
    rig.set(heavy, HitCrowd::new(CROWD).with_weight(3.0));
    let elsewhere = rig.spawn((member(), HitSpace(1), at(504.0, 1.0)));
    rig.world_mut().resource_mut::<Time<Virtual>>().pause();
    (0..3).for_each(|_| _ = rig.step());
    assert_eq!(drawn(&rig, heavy), vec2(508.0, 0.0));
    rig.world_mut().resource_mut::<Time<Virtual>>().unpause();
    (0..40).for_each(|_| _ = rig.step());
    assert_drawn_at(&rig, light, 494.0, 0.0);
    assert_drawn_at(&rig, heavy, 510.0, 0.0);
    assert_eq!(drawn(&rig, elsewhere), vec2(504.0, 1.0));

    rig.entity(light).remove::<HitCrowd>();
    rig.set(heavy, HitMover::new(0));
    rig.entity(heavy).remove::<HitCrowd>();
    rig.step();
    assert_eq!([light, heavy].map(|it| rig.entity(it).contains::<Touching>()), [false, true]);
}

#[test]
fn every_kind_parts_from_every_kind() {
    let kinds = every_kind();
    let mut rig = Rig::new();
    for (shape, x) in kinds.iter().zip(0_u8..) {
        for (other, y) in kinds.iter().zip(0_u8..) {
            let (x, y) = (f32::from(x) * 99.0, f32::from(y) * 99.0);
            rig.spawn_shaped(shape, (HitCrowd::default(), at(x, y)));
            rig.spawn_shaped(other, (HitCrowd::default(), turned(x + 12.0, y + 1.0, 10.0)));
        }
    }
    assert!(rig.step().hits.len() > 100);
    (0..40).for_each(|_| _ = rig.step());
    let left = rig.step().hits;
    assert!(left.iter().all(|it| it.contact.depth < 0.01), "{left:?}");
}
