//! One stored hash of the event stream, whatever the size of the task pool. The geometry crate has
//! its twin for instruction sets.

use std::process::Command;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_hit_test::prelude::*;

use crate::crowds::Horde;
use crate::movers::drawn;
use crate::rig::*;

/// Changes only if results or their order change. That needs a reason, such as a corrected fault.
const STORED_HASH: u64 = 0xc32a_9e81_9605_92e1;

const STORED_HASH_OF_CROWD: u32 = 923_354_095;

const THREADS: &str = "HIT_TEST_THREADS";

#[derive(Component)]
struct Number(u32);

fn hash_of_run() -> u64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = |reach: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * reach;
    let mut rig = Rig::new();
    let mut entities = Vec::new();
    for number in 0..12_000 {
        // Made without trigonometry, which differs between platforms.
        let turn = vector(1.0).normalize();
        let pose = Transform::from_translation(vector(3500.0).extend(0.0))
            .with_rotation(Quat::from_xyzw(0.0, 0.0, turn.x, turn.y));
        let entity = rig.spawn((Number(number), pose));
        match number % 8 {
            0 => rig.set(entity, HitPoints::new([vector(20.0), vector(20.0)], 7.0)),
            1 => rig.set(entity, (square(5.0), Swept::default())),
            _ => rig.set(entity, OrientedRect::from_size(vector(70.0))),
        }
        entities.push(entity);
    }

    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for (step, every) in [1, 1, 40, 40, 40, 40, 3, 1, 1, 1].into_iter().enumerate() {
        // A world without sweeps is gathered in another way.
        if step == 7 {
            entities.iter().for_each(|&entity| _ = rig.entity(entity).remove::<Swept>());
        }
        for &entity in entities.iter().step_by(every) {
            rig.entity(entity).get_mut::<Transform>().unwrap().translation +=
                vector(20.0).extend(0.0);
        }
        let frame = rig.step();
        let numbers =
            |pair: [Entity; 2]| pair.map(|entity| rig.world().get::<Number>(entity).unwrap().0);
        let mut words = Vec::new();
        words.extend(frame.ends.iter().flat_map(|end| numbers([end.entity, end.other])));
        words.extend(frame.starts.iter().flat_map(|start| numbers([start.entity, start.other])));
        for Collision { entity, other, contact, .. } in frame.hits {
            words.extend(numbers([entity, other]));
            words.extend(
                [
                    contact.normal.x,
                    contact.normal.y,
                    contact.depth,
                    contact.point.x,
                    contact.point.y,
                    contact.time_of_impact,
                ]
                .map(f32::to_bits),
            );
        }
        hash = words
            .into_iter()
            .fold(hash, |hash, word| (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3));
    }
    hash
}

fn hash_of_crowd() -> u32 {
    let mut horde = Horde::new(600);
    horde.chase(12, 1.0);
    let words = horde.all.iter().flat_map(|&it| drawn(&horde.rig, it).to_array().map(f32::to_bits));
    words.fold(0, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193))
}

/// A process has one task pool, so this test runs itself once for each size.
#[test]
fn the_event_stream_has_the_stored_hash() {
    if let Ok(threads) = std::env::var(THREADS) {
        ComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new().num_threads(threads.parse().unwrap()).build()
        });
        return assert_eq!((hash_of_run(), hash_of_crowd()), (STORED_HASH, STORED_HASH_OF_CROWD));
    }
    for threads in ["1", "2", "4"] {
        let mut test = Command::new(std::env::current_exe().unwrap());
        let output = test
            .arg("the_event_stream_has_the_stored_hash")
            .env(THREADS, threads)
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("1 passed"), "with {threads} threads: {printed}");
    }
}
