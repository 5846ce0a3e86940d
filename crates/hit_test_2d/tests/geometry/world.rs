//! The collision world against testing all pairs, in worlds large enough for every path.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::world::{ColliderDef, CollisionWorld, Ended, OneThread, Placement, Runner, Stage};
use hit_test_2d::{Contact, Layers, PointSet, Quad, contact};

use crate::random::{Sample, within};
use crate::test_seeds::seeded;

#[path = "../../src/world/tests/threads.rs"]
mod test_threads;
use test_threads::Threads;

fn all_pairs(scene: &[Option<(Sample, Layers)>]) -> BTreeMap<[u32; 2], Contact> {
    let present: Vec<_> =
        (0..).zip(scene).filter_map(|(id, shape)| Some((id, shape.as_ref()?))).collect();
    let boxes: Vec<_> =
        present.iter().map(|(_, (sample, _))| sample.shape().bounds().unwrap()).collect();
    let mut pairs = BTreeMap::new();
    for (i, &(id, (a, a_layers))) in present.iter().enumerate() {
        for (j, &(other, (b, b_layers))) in present.iter().enumerate().skip(i + 1) {
            if boxes[i].overlaps(boxes[j]) && a_layers.pairs_with(*b_layers) {
                pairs.extend(contact(&a.shape(), &b.shape()).map(|hit| ([id, other], hit)));
            }
        }
    }
    pairs
}

/// Runs a world in which busy and calm spells alternate, so that shapes settle and wake.
fn matches_all_pairs(count: usize, place: impl Fn(&mut Rng, usize) -> Affine2) {
    let mut rng = seeded(count as u64);
    let mut world = CollisionWorld::default();
    let mut scene = vec![None; count];
    let (mut live, mut most) = (BTreeSet::new(), 0);
    for (step, share) in
        [1.0, 0.02, 0.02, 0.02, 0.02, 0.0, 0.1, 0.6, 0.01, 1.0, 0.01, 0.01, 0.01, 0.01]
            .into_iter()
            .enumerate()
    {
        for (id, slot) in scene.iter_mut().enumerate() {
            match (rng.f32() < share, slot.as_mut(), rng.u8(..10)) {
                (false, ..) => {}
                (_, Some(_), 0) => {
                    *slot = None;
                    world.remove(id as u32);
                }
                (_, None, _) | (_, _, 1) => {
                    let mut sample = Sample::random(&mut rng, 1.0);
                    sample.transform = place(&mut rng, id) * sample.transform;
                    let mut definition = sample.definition();
                    if rng.bool() {
                        definition.layers =
                            Layers { memberships: rng.u32(1..4), filters: rng.u32(..4) };
                    }
                    let (_, layers) = slot.insert((sample.clone(), definition.layers));
                    assert_eq!(*layers, definition.layers);
                    world.insert(id as u32, definition, &sample.placement()).unwrap();
                }
                (_, Some((sample, _)), _) => {
                    *sample = sample.moved(within(&mut rng, 8.0));
                    world.place(id as u32, &sample.placement()).unwrap();
                }
            }
        }
        world.expect_to_read_all_pairs((step + count).is_multiple_of(4));
        world.step(&mut Threads(1 + step % 3)).unwrap();

        let expected = all_pairs(&scene);
        let found: Vec<_> =
            world.pairs().flatten().map(|pair| (pair.bodies, pair.contact)).collect();
        assert!(
            found.iter().copied().eq(expected.iter().map(|(&ids, &hit)| (ids, hit))),
            "step {step}"
        );
        for &([a, b], contact) in &found {
            assert_eq!(world.pair(b, a).map(|pair| pair.contact), Some(contact));
        }
        let mut twin = CollisionWorld::default();
        twin.restore(&world.snapshot(&Default::default()), &OneThread, |_, _| {});
        assert!(twin.pairs().flatten().eq(world.pairs().flatten()));
        assert!(world.ended().is_sorted_by_key(|ended| ended.bodies));
        assert!(world.started().is_sorted_by_key(|pair| pair.bodies));
        assert!(world.ended().all(|Ended { bodies: [a, b], .. }| world.pair(*a, *b).is_none()));
        assert!(world.ended().all(|ended| live.remove(&ended.bodies)));
        assert!(world.started().all(|pair| live.insert(pair.bodies)));
        assert!(live.iter().eq(expected.keys()));
        assert_eq!(world.counts().shapes, scene.iter().flatten().count());
        most = most.max(live.len());
    }
    assert!(most >= count / 20, "only {most} pairs");
}

#[test]
fn worlds_of_every_small_size() {
    for count in [0, 1, 2, 7, 8, 9, 63, 64, 65, 513] {
        matches_all_pairs(count, |rng, _| {
            Affine2::from_translation(within(rng, 12.0 * (count as f32).sqrt()))
        });
    }
}

#[test]
fn an_even_spread() {
    matches_all_pairs(4200, |rng, _| Affine2::from_translation(within(rng, 600.0)));
}

#[test]
fn a_row_and_a_column() {
    for axis in [Vec2::X, Vec2::Y] {
        matches_all_pairs(2100, |rng, _| Affine2::from_translation(within(rng, 20_000.0) * axis));
    }
}

#[test]
fn far_crowds_outliers_and_giants() {
    matches_all_pairs(2500, |rng, id| match id {
        0 => Affine2::from_translation(Vec2::splat(1e9)),
        1..5 => Affine2::from_scale(Vec2::splat(200.0)),
        _ => Affine2::from_translation(within(rng, 300.0) + Vec2::new(1e5, -4e4) * (id % 4) as f32),
    });
}

#[test]
fn placing_many_is_placing_each() {
    const COUNT: u32 = 14_000;
    let mut rng = seeded(5);
    let scattered = |rng: &mut Rng| {
        let mut sample = Sample::random(rng, 1.0);
        sample.transform.translation += within(rng, 1500.0);
        sample
    };
    let mut scene: Vec<_> = (0..COUNT).map(|_| scattered(&mut rng)).collect();
    let mut worlds = [(); 4].map(|()| CollisionWorld::default());
    for (id, sample) in (0..).zip(&scene) {
        for world in &mut worlds {
            world.insert(id, sample.definition(), &sample.placement()).unwrap();
        }
    }
    let mut ids: Vec<_> = (0..COUNT + 50).chain([u32::MAX, 1 << 28]).collect();
    scene.extend((0..50).map(|_| scattered(&mut rng)));

    for share in [1.0, 1.0, 0.9, 0.02, 0.02, 0.02, 0.02, 1.0, 1.0] {
        rng.shuffle(&mut ids);
        let rows = &ids[..(ids.len() as f32 * share) as usize];
        let placements: Vec<_> = (rows.iter())
            .map(|&id| {
                let sample = &mut scene[id.min(COUNT + 49) as usize];
                if rng.u8(..8) > 0 {
                    *sample = sample.moved(within(&mut rng, 4.0));
                }
                let mut placement = sample.placement();
                match rng.u8(..100) {
                    0 => placement.transform.translation.x = f32::NAN,
                    1 => placement.quad = None,
                    2 => placement.quad = Some(Quad::new(within(&mut rng, 40.0))),
                    _ => {}
                }
                placement
            })
            .collect();

        let results: Vec<_> = (worlds.iter_mut().enumerate())
            .map(|(threads, world)| {
                let (rows, mut refused) = (rows.iter().copied().enumerate(), Vec::new());
                let mut refuse = |row, fault| refused.push((row, fault));
                if threads == 0 {
                    for (row, id) in rows {
                        world.place(id, &placements[row]).unwrap_or_else(|it| refuse(row, it));
                    }
                } else {
                    let rows = rows.map(|(row, id)| (row, Some(id)));
                    let refuse = |row, fault: Option<_>| refuse(row, fault.unwrap());
                    world.place_known(&Threads(threads), rows, |row| placements[row], refuse);
                }
                world.step(&mut OneThread).unwrap();
                let pairs: Vec<_> = world.pairs().flatten().copied().collect();
                (refused, world.counts(), pairs)
            })
            .collect();
        assert!(results.iter().all(|result| *result == results[0]), "with {share} moving");
        assert!(results[0].1.pairs > 1000);
    }
}

fn square_at(at: Vec2) -> Placement {
    Placement::new(Some(Quad::new(Vec2::splat(10.0))), Affine2::from_translation(at))
}

#[test]
fn resting_pairs_are_not_tested_again() {
    let mut world = CollisionWorld::default();
    for step in 0..10_u8 {
        // Placing a shape where it already is changes nothing.
        (0..1000_u16).for_each(|id| {
            world.place(id.into(), &square_at(Vec2::X * f32::from(id) * 8.0)).unwrap()
        });
        world.place(1000, &square_at(Vec2::new(4.0, f32::from(step)))).unwrap();
        world.step(&mut OneThread).unwrap();
        let counts = world.counts();
        assert_eq!((counts.candidates, counts.pairs), (if step == 0 { 1001 } else { 2 }, 1001));
    }
}

#[test]
fn layers_rule_out_candidates() {
    let mut world = CollisionWorld::default();
    for id in 0..5000 {
        let mut definition = ColliderDef::default();
        definition.layers = if id == 0 {
            Layers { memberships: 1, filters: 2 }
        } else {
            Layers { memberships: 2, filters: 1 }
        };
        world.insert(id, definition, &square_at(Vec2::ZERO)).unwrap();
    }
    world.step(&mut OneThread).unwrap();
    assert_eq!((world.counts().candidates, world.counts().pairs), (4999, 4999));
}

#[test]
fn a_crowd_that_makes_no_pairs_is_refused_too() {
    let mut world = CollisionWorld::default();
    for id in 1..100_000 {
        let mut definition = ColliderDef::default();
        definition.body = Some(0);
        world.insert(id, definition, &square_at(Vec2::ONE)).unwrap();
    }
    assert_eq!(world.step(&mut Threads(2)).unwrap_err().place, Vec2::ONE);
}

#[test]
fn the_limit_counts_resting_pairs_too_and_is_exact() {
    let mut world = CollisionWorld::default();
    world.set_pair_limit(45);
    (0..10).for_each(|id| world.place(id, &square_at(Vec2::splat(70.0))).unwrap());
    assert_eq!(world.step(&mut OneThread), Ok(()));

    (10..12).for_each(|id| world.place(id, &square_at(Vec2::ZERO)).unwrap());
    let refusal = world.step(&mut OneThread).unwrap_err();
    assert_eq!((refusal.limit, refusal.place), (45, Vec2::splat(70.0)));
    assert_eq!((world.counts().pairs, world.started().count()), (45, 0));

    world.set_pair_limit(46);
    assert_eq!(world.step(&mut OneThread), Ok(()));
    assert!(world.started().map(|pair| pair.bodies).eq([[10, 11]]));
}

#[test]
fn a_crowd_that_has_not_changed_is_not_searched_again() {
    /// Counts the stages of all steps.
    struct Stages(usize);
    impl Runner for Stages {
        fn threads(&self) -> usize {
            1
        }

        fn for_each<S: Send, J: Send>(
            &self,
            scratch: &mut [S],
            jobs: impl Iterator<Item = J> + Send,
            work: impl Fn(&mut S, J) + Sync,
        ) {
            OneThread.for_each(scratch, jobs, work);
        }

        fn finished(&mut self, _: Stage) {
            self.0 += 1;
        }
    }
    for has_arrow in [false, true] {
        let (mut world, mut stages) = (CollisionWorld::default(), Stages(0));
        world.set_pair_limit(45);
        (0..11).for_each(|id| world.place(id, &square_at(Vec2::ZERO)).unwrap());
        if has_arrow {
            let mut arrow = ColliderDef::default();
            arrow.swept = true;
            world.insert(11, arrow, &square_at(Vec2::Y * 500.0)).unwrap();
        }
        // As a scan for changes does when it finds none.
        let place_none = |world: &mut CollisionWorld| {
            world.place_known(&OneThread, [].into_iter(), |_| unreachable!(), |_, _| {});
        };
        place_none(&mut world);
        let refusal = world.step(&mut stages).unwrap_err();
        let searched = stages.0;
        for _ in 0..300 {
            place_none(&mut world);
            world.place(0, &square_at(Vec2::ZERO)).unwrap();
            assert_eq!(world.step(&mut stages), Err(refusal));
        }
        assert!(searched > 0 && stages.0 == searched, "with an arrow: {has_arrow}");

        world.place(0, &square_at(Vec2::X * 50.0)).unwrap();
        assert_eq!(world.step(&mut stages), Ok(()));
        assert_eq!(world.started().count(), 45);
    }
}

#[test]
fn a_given_up_step_leaves_each_pair_as_it_was() {
    let part = |swept| {
        let mut definition = ColliderDef::default();
        (definition.body, definition.swept) = (Some(0), swept);
        definition
    };
    let mut world = CollisionWorld::default();
    world.insert(1, part(true), &square_at(Vec2::X * -50.0)).unwrap();
    world.place(3, &square_at(Vec2::ZERO)).unwrap();
    world.step(&mut OneThread).unwrap();

    // One part passes through the wall, and so is earlier than the other, which is deeper.
    world.place(1, &square_at(Vec2::X * 50.0)).unwrap();
    world.insert(2, part(false), &square_at(Vec2::X)).unwrap();
    (4..6).for_each(|id| world.place(id, &square_at(Vec2::Y * 100.0)).unwrap());
    world.step(&mut OneThread).unwrap();
    let before: Vec<_> = world.pairs().flatten().copied().collect();
    assert!(before.iter().map(|pair| pair.shapes).eq([[1, 3], [4, 5]]));

    world.set_pair_limit(0);
    world.step(&mut OneThread).unwrap_err();
    assert!(world.pairs().flatten().eq(&before));
}

#[test]
fn a_shape_that_sits_out_for_long_keeps_its_description() {
    let points = PointSet::new([(Vec2::ZERO, 3.0)]).unwrap();
    let layers = Layers { memberships: 2, filters: 2 };
    let mut world = CollisionWorld::default();
    let mut descriptions = [(); 2].map(|()| ColliderDef::default());
    (descriptions[0].geometry, descriptions[1].layers) = (points.into(), layers);
    for (id, definition) in (7..).zip(descriptions) {
        world.insert(id, definition, &square_at(Vec2::NAN)).unwrap_err();
    }
    (0..300).for_each(|_| world.step(&mut OneThread).unwrap());
    world.place(7, &Placement::new(None, Affine2::IDENTITY)).unwrap();
    world.place(8, &square_at(Vec2::ZERO)).unwrap();
    assert!(world.contains(7));
    assert_eq!(world.layers(8), layers);
}

#[test]
fn of_equally_deep_points_the_first_is_reported() {
    let set = |points: &[(f32, f32)]| PointSet::new(points.iter().map(|&at| (at.into(), 1.0)));
    let a = set(&[(-10.0, 0.0), (10.0, 0.0)]).unwrap();
    let b = set(&[(10.0, 1.0), (0.0, 50.0), (0.0, 60.0), (0.0, 70.0), (-10.0, 1.0)]).unwrap();
    let hit = contact(&(&a).into(), &(&b).into()).unwrap();
    assert_eq!((hit.part.point(), hit.other_part.point()), (Some(0), Some(4)));
}
