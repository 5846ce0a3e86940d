//! `parry2d` by hand: the least that a game could write for itself. It uses one thread, knows only
//! rectangles that are never despawned, and makes no contacts and no messages.

use std::{cmp::Ordering, mem};

use bevy::prelude::*;
use parry2d::{
    math::{Pose, Rotation, Vector},
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
    query::details::intersection_test_cuboid_cuboid,
    shape::Cuboid,
};

use super::{Contender, Tally};
use crate::{
    scene::{Piece, Role, Scene, Shape, Twist},
    simulation::PieceId,
};

pub struct Parry;

/// While fewer than one in this many move, resting pairs are kept and only the movers are searched for.
const FEW: usize = 4;

/// All lists are indexed by [`PieceId`].
#[derive(Resource, Default)]
struct Detector {
    entities: Vec<Entity>,
    roles: Vec<Role>,
    boxes: Vec<(Cuboid, Pose)>,
    /// Those that moved in this frame.
    moved: Vec<u32>,
    has_moved: Vec<bool>,
    tree: Bvh,
    workspace: BvhWorkspace,
    /// Sorted. A pair is one number, with the lower index in its high half, to sort quickly.
    pairs: Vec<u64>,
    previous_pairs: Vec<u64>,
}

impl Contender for Parry {
    fn name(&self) -> &'static str {
        "parry"
    }

    fn can_play(&self, scene: &Scene) -> bool {
        let is_rectangle = |piece: &Piece| matches!(piece.shape, Shape::Rectangle { .. });
        scene.twist == Twist::None && scene.pieces.iter().all(is_rectangle)
    }

    fn install(&self, app: &mut App, _: Twist) {
        let systems = (update_tree, find_pairs, count_changes).chain();
        app.init_resource::<Detector>()
            .add_systems(PostUpdate, systems.after(TransformSystems::Propagate));
    }

    fn equip(&self, entity: &mut EntityWorldMut, piece: &Piece, _: Twist) {
        let Shape::Rectangle { size } = piece.shape else {
            unreachable!("`can_play` admits only rectangles");
        };
        let cuboid = Cuboid::new(Vector::new(size.x, size.y) / 2.0);
        let id = entity.id();
        let mut detector = entity.resource_mut::<Detector>();
        detector.entities.push(id);
        detector.has_moved.push(false);
        detector.roles.push(piece.role);
        detector.boxes.push((cuboid, Pose::IDENTITY));
    }

    fn pairs(&self, world: &mut World) -> Option<Vec<[Entity; 2]>> {
        let Detector { entities, pairs, .. } = world.resource();
        let unpack = |&pair: &u64| [(pair >> 32) as u32, pair as u32].map(|i| entities[i as usize]);
        Some(pairs.iter().map(unpack).collect())
    }
}

fn update_tree(
    transforms: Query<(&PieceId, &GlobalTransform), Changed<GlobalTransform>>,
    detector: ResMut<Detector>,
) {
    let Detector { boxes, moved, has_moved, tree, workspace, .. } = detector.into_inner();
    moved.drain(..).for_each(|index| has_moved[index as usize] = false);
    for (&PieceId(index), transform) in &transforms {
        let (position, x_axis) = (transform.translation(), transform.affine().x_axis);
        boxes[index as usize].1 = Pose::from_parts(
            Vector::new(position.x, position.y),
            Rotation::from_cos_sin_unchecked(x_axis.x, x_axis.y),
        );
        moved.push(index);
        has_moved[index as usize] = true;
    }
    let bounds = |&(cuboid, pose): &(Cuboid, Pose)| cuboid.aabb(&pose);
    let moves = moved.iter().map(|&index| (bounds(&boxes[index as usize]), index));
    if tree.is_empty() {
        *tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(bounds).enumerate());
    } else if moved.len() * FEW < boxes.len() {
        return moves.for_each(|(bounds, index)| tree.insert(bounds, index));
    } else {
        moves.for_each(|(bounds, index)| _ = tree.insert_or_update_partially(bounds, index, 0.0));
    }
    tree.refit(workspace);
    tree.optimize_incremental(workspace);
}

fn find_pairs(detector: ResMut<Detector>) {
    let Detector { roles, boxes, moved, has_moved, tree, workspace, pairs, previous_pairs, .. } =
        detector.into_inner();
    mem::swap(pairs, previous_pairs);
    pairs.clear();
    let mut test = |a: u32, b: u32| {
        let ((cuboid_a, pose_a), (cuboid_b, pose_b)) = (&boxes[a as usize], &boxes[b as usize]);
        if roles[a as usize].can_hit(roles[b as usize])
            && intersection_test_cuboid_cuboid(&pose_a.inv_mul(pose_b), cuboid_a, cuboid_b)
        {
            pairs.push((u64::from(a.min(b)) << 32) | u64::from(a.max(b)));
        }
    };
    if moved.len() * FEW >= boxes.len() {
        tree.traverse_bvtt_single_tree::<false>(workspace, &mut test);
        return pairs.sort_unstable();
    }
    for &a in moved.iter() {
        let (cuboid, pose) = &boxes[a as usize];
        let bounds = cuboid.aabb(pose);
        tree.intersect_aabb(&bounds)
            .filter(|&b| a < b || !has_moved[b as usize])
            .for_each(|b| test(a, b));
    }
    let rests =
        |pair: &&u64| !has_moved[(**pair >> 32) as usize] && !has_moved[**pair as u32 as usize];
    pairs.sort_unstable();
    pairs.extend(previous_pairs.iter().filter(rests));
    // This sort merges runs that are in order already.
    pairs.sort();
}

fn count_changes(detector: Res<Detector>, mut tally: ResMut<Tally>) {
    let (now, before) = (&detector.pairs, &detector.previous_pairs);
    let (mut i, mut j, mut lasting) = (0, 0, 0);
    while i < now.len() && j < before.len() {
        match now[i].cmp(&before[j]) {
            Ordering::Less => i += 1,
            Ordering::Greater => j += 1,
            Ordering::Equal => (i, j, lasting) = (i + 1, j + 1, lasting + 1),
        }
    }
    tally.starts += now.len() - lasting;
    tally.ends += before.len() - lasting;
}
