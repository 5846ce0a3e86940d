//! A whole game: a tile level, animated sprites with hitboxes, bullets, walkers and rays.

use std::iter::repeat_with;

use bevy::prelude::*;
use fastrand::Rng;

use super::lattices::{CELL, pictures};
use super::{Piece, Recipe, Role, Scene, Shape, Twist, between, walkers};
use crate::contender::Answerer;
use crate::probe::{Answer, Probe, Question};

pub const RECIPES: &[Recipe] = &[Recipe {
    name: "game",
    summary: "A level, animated sprites with hitboxes, swept bullets, walkers and rays",
    build: game,
}];

/// For each bullet, walker and ray, there are this many sprites.
const SPRITES_A_BULLET: usize = 10;
const SPRITES_A_WALKER: usize = 25;
const SPRITES_A_RAY: usize = 5;
/// In frames.
pub const BULLET_LIFE: usize = 30;
const PARTICLES: usize = 10_000;

const ARENA: Rect = {
    let half_side = CELL * (walkers::SIDE / 2 - 4) as f32;
    Rect { min: Vec2::splat(-half_side), max: Vec2::splat(half_side) }
};

/// Sprites hit each other and the level. Bullets hit hitboxes and the level.
fn game(size: usize, rng: &mut Rng) -> Scene {
    let mut pieces = Vec::new();
    for design in pictures(rng).into_iter().cycle().take(size) {
        let hitbox = Piece::at(vec2(10.0, 0.0), Shape::with_sides_between(12.0, 24.0, rng));
        let hitbox = Piece { parent: Some(pieces.len()), ..hitbox.with_role(Role::Target) };
        pieces.extend([Piece::moving(design, ARENA, rng), hitbox]);
    }
    pieces.extend(repeat_with(|| bullet(rng)).take(size / SPRITES_A_BULLET));
    pieces.extend(walkers::on_a_map(size / SPRITES_A_WALKER, rng).pieces);
    Scene { pieces, twist: Twist::Game }
}

pub fn bullet(rng: &mut Rng) -> Piece {
    Piece::shot(ARENA, rng).with_role(Role::Shot)
}

/// The system that casts a frame's rays.
pub fn cast_rays(scene: &Scene, answerer: Answerer) -> impl FnMut(&mut World) + use<> {
    let sprites = scene.pieces.iter().filter(|it| matches!(it.shape, Shape::Picture { .. }));
    let mut answers = vec![Answer::new(); sprites.count() / SPRITES_A_RAY];
    let (mut probes, mut rng) = (Vec::new(), Rng::with_seed(3));
    move |world| {
        probes.clear();
        probes.resize_with(answers.len(), || Probe::random(ARENA, &mut rng));
        answers.iter_mut().for_each(Answer::clear);
        answerer(world, Question::Ray, &probes, &mut answers);
    }
}

#[derive(Component)]
struct Particle {
    position: Vec2,
    heading: f32,
}

/// Work that has nothing to do with hits, and is free to run beside whoever finds them.
pub fn particles(app: &mut App) {
    let mut rng = Rng::with_seed(4);
    let particle = move || Particle { position: Vec2::ZERO, heading: between(0.0, 6.0, &mut rng) };
    app.world_mut().spawn_batch(repeat_with(particle).take(PARTICLES));
    app.add_systems(PostUpdate, |mut particles: Query<&mut Particle>| {
        for mut particle in &mut particles {
            let Particle { position, heading } = &mut *particle;
            *heading = (*heading + 0.03) % 6.0;
            *position += Vec2::from_angle(*heading);
        }
    });
}
