//! Spaces, groups, orders and snapshots, each against a plainer way to the same result.

use fastrand::Rng;
use hit_test_2d::archive::{Archive, Edits};
use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::world::{CollisionWorld, Filter, OneThread, Order, Pair, Snapshot};
use hit_test_2d::{Contact, Quad, contact};

use crate::random::{Sample, within};
use crate::test_seeds::seeded;

#[derive(Clone)]
struct Member {
    sample: Sample,
    space: u32,
    group: Option<u32>,
    swept: bool,
}

impl Member {
    fn random(rng: &mut Rng, spaces: u32) -> Self {
        Self {
            sample: Sample::random(rng, 90.0),
            // Far apart as numbers, so that no mask of bits can tell them apart.
            space: rng.u32(..spaces).wrapping_mul(0x0101_0000),
            group: rng.bool().then(|| rng.u32(..3)),
            swept: false,
        }
    }

    fn insert(&self, world: &mut CollisionWorld, id: u32) {
        let mut definition = self.sample.definition();
        (definition.space, definition.group) = (self.space, self.group);
        definition.swept = self.swept;
        world.insert(id, definition, &self.sample.placement()).unwrap();
    }

    fn meets(&self, other: &Self) -> Option<Contact> {
        let may = self.space == other.space && (self.group.is_none() || self.group != other.group);
        may.then(|| contact(&self.sample.shape(), &other.sample.shape()))?
    }
}

/// Moves, replaces and removes some members. Each has the id that `ids` gives its place.
fn stir(
    rng: &mut Rng,
    scene: &mut [Option<Member>],
    world: &mut CollisionWorld,
    ids: impl Fn(usize) -> u32,
    new: impl Fn(&mut Rng) -> Member,
) {
    let share = [1.0, 0.3, 0.01, 0.01, 0.01][rng.usize(..5)];
    for (index, slot) in scene.iter_mut().enumerate() {
        match (slot.as_mut(), rng.f32() < share, rng.u8(..10)) {
            (None, ..) | (_, true, 0) => slot.insert(new(rng)).insert(world, ids(index)),
            (_, false, _) => {}
            (_, _, 1) => {
                *slot = None;
                world.remove(ids(index));
            }
            (Some(Member { sample, .. }), ..) => {
                *sample = sample.moved(within(rng, 15.0));
                world.place(ids(index), &sample.placement()).unwrap();
            }
        }
    }
}

fn pairs(world: &CollisionWorld) -> Vec<Pair> {
    world.pairs().flatten().copied().collect()
}

#[test]
fn spaces_and_groups_match_all_pairs() {
    for (count, spaces) in [(60, 1), (200, 3), (2500, 70)] {
        let (mut rng, mut world) = (seeded(count as u64), CollisionWorld::default());
        let mut scene = vec![None; count];
        for step in 0..16 {
            let new = |rng: &mut Rng| Member::random(rng, spaces);
            stir(&mut rng, &mut scene, &mut world, |index| index as u32, new);
            world.step(&mut OneThread).unwrap();

            let present = || (0..).zip(&scene).filter_map(|(id, it)| Some((id, it.as_ref()?)));
            let mut expected = Vec::new();
            for (a, first) in present() {
                let later = present().filter(|&(b, _)| b > a);
                expected.extend(later.filter_map(|(b, it)| Some(([a, b], first.meets(it)?))));
            }
            assert!(expected.len() > count / 20);
            let found = pairs(&world).into_iter().map(|pair| (pair.bodies, pair.contact));
            assert!(found.eq(expected), "step {step} of {count}");

            let (Member { space, .. }, point) = (new(&mut rng), within(&mut rng, 60.0));
            let mut found = Vec::new();
            world.in_space(space).at_point(point, Filter::ALL, |id, _| found.push(id));
            found.sort_unstable();
            let holds = |it: &Member| it.space == space && it.sample.shape().contains(point);
            assert!(present().filter(|(_, it)| holds(it)).map(|(id, _)| id).eq(found));
        }
    }
}

#[test]
fn a_crowd_silences_only_its_own_space() {
    let member = |space, at| Member {
        sample: Sample::new(
            Some(Quad::new(Vec2::splat(10.0))),
            Vec::new(),
            Affine2::from_translation(at),
        ),
        space,
        group: None,
        swept: false,
    };
    let mut world = CollisionWorld::default();
    world.set_pair_limit(100);
    (0..2).for_each(|id| member(7, Vec2::ZERO).insert(&mut world, id));
    world.step(&mut OneThread).unwrap();

    (2..5000).for_each(|id| member(7 + id % 2, Vec2::ONE).insert(&mut world, id));
    (5000..5020).for_each(|id| member(id / 2, Vec2::ONE).insert(&mut world, id));
    world.step(&mut OneThread).unwrap_err();
    assert!(world.overloads().map(|it| it.space).eq([7, 8]));
    let quiet = (2500..2510).map(|space| [2 * space, 2 * space + 1]);
    assert!(world.started().map(|pair| pair.bodies).eq(quiet));
    assert!(world.pair(0, 1).is_some());

    (4..5000).for_each(|id| world.remove(id));
    assert_eq!(world.step(&mut OneThread), Ok(()));
    assert!(world.started().map(|pair| pair.bodies).eq([[0, 2], [1, 2]]));
}

#[test]
fn many_crowds_together_stay_within_the_limit() {
    let (mut rng, mut world) = (seeded(1), CollisionWorld::default());
    world.set_pair_limit(300);
    let mut scene = vec![None; 1500];
    for _ in 0..20 {
        let new = |rng: &mut Rng| Member::random(rng, 30);
        stir(&mut rng, &mut scene, &mut world, |index| index as u32, new);
        world.step(&mut OneThread).unwrap_err();
        // Those that go on, and those that are kept for the others.
        assert!(world.overloads().len() < 30 && world.counts().pairs <= 2 * 300);
    }
}

#[test]
fn with_orders_ids_do_not_matter() {
    let play = |seed| {
        let mut ids: Vec<u32> = (0..150).collect();
        seeded(seed).shuffle(&mut ids);
        let (mut rng, mut world) = (seeded(0), CollisionWorld::default());
        for (key, &id) in (0..).zip(&ids) {
            world.set_order(id, Some(Order { key, space: 0 })).unwrap();
        }
        world.expect_sweeps();
        let (mut scene, mut story) = (vec![None; ids.len()], Vec::new());
        for _ in 0..20 {
            let new = |rng: &mut Rng| Member { swept: rng.u8(..4) == 0, ..Member::random(rng, 1) };
            stir(&mut rng, &mut scene, &mut world, |index| ids[index], new);
            world.step(&mut OneThread).unwrap();
            let by_key = |pair: Pair| match pair.bodies.map(|id| world.order(id)) {
                [a, b] if a < b => ([a, b], pair.contact),
                [a, b] => ([b, a], pair.contact.flipped()),
            };
            let mut found: Vec<_> = pairs(&world).into_iter().map(by_key).collect();
            found.sort_by_key(|it| it.0);
            story.extend(found);
        }
        story
    };
    let expected = play(0);
    assert!(expected.len() > 1000 && (1..4).all(|seed| play(seed) == expected));
}

#[test]
fn a_restored_world_repeats_itself() {
    let play = |step: usize, scene: &mut [Option<Member>], world: &mut CollisionWorld| {
        let new = |rng: &mut Rng| Member { swept: rng.u8(..9) == 0, ..Member::random(rng, 20) };
        world.expect_sweeps();
        stir(&mut seeded(step as u64), scene, world, |index| index as u32, new);
        world.step(&mut OneThread).unwrap();
        let started: Vec<_> = world.started().map(|pair| pair.bodies).collect();
        let ended: Vec<_> = world.ended().map(|pair| pair.bodies).collect();
        (pairs(world), started, ended)
    };
    let (mut scene, mut world) = (vec![None; 1200], CollisionWorld::default());
    let expected: Vec<_> = (0..40).map(|step| play(step, &mut scene, &mut world)).collect();

    let (mut rng, mut world) = (seeded(3), CollisionWorld::default());
    let mut saved = vec![(vec![None; scene.len()], Snapshot::default())];
    while saved.len() <= expected.len() {
        if rng.u8(..4) == 0 {
            saved.truncate(saved.len().saturating_sub(rng.usize(..4)).max(1));
            if rng.u8(..4) == 0 {
                world = CollisionWorld::default();
            }
            world.restore(&saved[saved.len() - 1].1, &OneThread, |_, _| {});
            let then = saved.len().checked_sub(2).map(|step| &expected[step].0[..]);
            assert_eq!(pairs(&world), then.unwrap_or_default());
            assert_eq!(world.started().count() + world.ended().count(), 0);
        }
        let step = saved.len() - 1;
        let mut scene = saved[step].0.clone();
        assert!(play(step, &mut scene, &mut world) == expected[step], "step {step}");
        saved.push((scene, world.snapshot(&saved[step].1)));
    }
}

#[test]
fn an_archive_reads_only_near_edits_and_puts_everything_back() {
    let (mut rng, mut edits) = (seeded(1), Edits::default());
    let mut table: Vec<Option<u32>> = (0..5000).map(Some).collect();
    let first = Archive::default().updated(&edits, table.len(), |row| table[row as usize]);
    let mut saved = vec![(table.clone(), first)];
    for _ in 0..50 {
        let row = rng.u32(..5000);
        table[row as usize] = rng.bool().then(|| rng.u32(..));
        edits.note(row);
        let archive = saved[saved.len() - 1].1.updated(&edits, table.len(), |read| {
            assert!(read.abs_diff(row) < 16);
            table[read as usize]
        });
        saved.push((table.clone(), archive));

        let ((expected, archive), mut restored) = (&saved[rng.usize(..saved.len())], table.clone());
        for (row, value) in archive.outdated(&edits, table.len()).filter(|it| it.0 < 5000) {
            restored[row as usize] = value.copied();
        }
        assert_eq!(restored, *expected);
    }
}
