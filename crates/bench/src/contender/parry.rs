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

/// All lists are indexed by [`PieceId`].
#[derive(Resource, Default)]
struct Detector {
    entities: Vec<Entity>,
    roles: Vec<Role>,
    boxes: Vec<(Cuboid, Pose)>,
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
    moved: Query<(&PieceId, &GlobalTransform), Changed<GlobalTransform>>,
    detector: ResMut<Detector>,
) {
    let Detector { boxes, tree, workspace, .. } = detector.into_inner();
    let is_built = !tree.is_empty();
    for (&PieceId(index), transform) in &moved {
        let (cuboid, pose) = &mut boxes[index as usize];
        let (position, x_axis) = (transform.translation(), transform.affine().x_axis);
        *pose = Pose::from_parts(
            Vector::new(position.x, position.y),
            Rotation::from_cos_sin_unchecked(x_axis.x, x_axis.y),
        );
        if is_built {
            tree.insert_or_update_partially(cuboid.aabb(pose), index, 0.0);
        }
    }
    if !is_built {
        let bounds = boxes.iter().map(|(cuboid, pose)| cuboid.aabb(pose));
        *tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
    }
    tree.refit(workspace);
    tree.optimize_incremental(workspace);
}

fn find_pairs(detector: ResMut<Detector>) {
    let Detector { roles, boxes, tree, workspace, pairs, previous_pairs, .. } =
        detector.into_inner();
    mem::swap(pairs, previous_pairs);
    pairs.clear();
    tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| {
        if !roles[a as usize].can_hit(roles[b as usize]) {
            return;
        }
        let ((cuboid_a, pose_a), (cuboid_b, pose_b)) = (&boxes[a as usize], &boxes[b as usize]);
        if intersection_test_cuboid_cuboid(&pose_a.inv_mul(pose_b), cuboid_a, cuboid_b) {
            pairs.push((u64::from(a.min(b)) << 32) | u64::from(a.max(b)));
        }
    });
    pairs.sort_unstable();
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
