//! The seven blocks and the wave, and the dots that cover them.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::{HitPickingSettings, prelude::*};

use super::Settings;
use crate::{
    scene::Prop,
    selection::{Selected, Turnable},
    stage::{STAGE, pose},
};

const CELL: f32 = 32.0;
const WAVE_SIZE: Vec2 = vec2(120.0, 40.0);
const WAVE_DOTS: [Vec2; 3] = [vec2(0.5, 0.0), vec2(0.0, 0.5), vec2(1.0, 0.5)];

/// How much the pictures are enlarged.
pub const SCALE: f32 = 2.0;

/// Each block's letter, its rows of cells, its position and its angle in degrees.
const BLOCKS: [(char, &[&str], Vec2, f32); 7] = [
    ('L', &["#.", "#.", "##"], vec2(-110.0, 20.0), -10.0),
    ('J', &[".#", ".#", "##"], vec2(-340.0, 215.0), 14.0),
    ('T', &["###", ".#."], vec2(130.0, 265.0), -18.0),
    ('O', &["##", "##"], vec2(262.0, 205.0), 24.0),
    ('I', &["####"], vec2(-280.0, -260.0), 0.0),
    ('S', &[".##", "##."], vec2(30.0, -255.0), 16.0),
    ('Z', &["##.", ".##"], vec2(310.0, -215.0), -28.0),
];

#[derive(Component)]
pub enum Piece {
    Block { rows: &'static [&'static str] },
    Wave,
}

pub fn spawn(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut picking: ResMut<HitPickingSettings>,
) {
    // Dots of radius 0 cannot be pressed, so here Bevy picks the sprites by their pixels.
    picking.enabled = false;

    let movable = |file: &str, transform: Transform| {
        (
            (Prop, Turnable, Pickable::default()),
            Sprite::from_image(assets.load(format!("shapes/{file}.png"))),
            transform.with_scale(Vec3::splat(SCALE)),
            (Draggable::default(), DragBounds::new(STAGE)),
        )
    };
    for (index, (letter, rows, position, degrees)) in BLOCKS.into_iter().enumerate() {
        let file = format!("block_{}", letter.to_ascii_lowercase());
        let block = movable(&file, pose(position, degrees, index as f32));
        commands
            .spawn((Name::new(format!("{letter} block")), Piece::Block { rows }, block))
            .insert_if(Selected, || letter == 'L');
    }
    let wave = movable("wave", pose(vec2(130.0, -5.0), 8.0, BLOCKS.len() as f32));
    commands.spawn((Name::new("Wave"), Piece::Wave, wave));
}

/// Gives each piece the dots that the settings ask for.
pub fn cover(mut commands: Commands, pieces: Query<(Entity, &Piece)>, settings: Res<Settings>) {
    for (entity, piece) in &pieces {
        if settings.fitted {
            commands.entity(entity).insert(FitSprite::points(settings.most_fitted));
            continue;
        }
        let dots = match piece {
            Piece::Block { rows } => cell_centers(rows, settings.block_radius),
            Piece::Wave => HitPoints::from_fractions(WAVE_SIZE, WAVE_DOTS, settings.wave_radius),
        };
        commands.entity(entity).remove::<FitSprite>().insert(dots);
    }
}

fn cell_centers(rows: &[&str], radius: f32) -> HitPoints {
    let cells = vec2(rows[0].len() as f32, rows.len() as f32);
    let fractions = rows.iter().enumerate().flat_map(|(y, row)| {
        row.match_indices('#').map(move |(x, _)| (vec2(x as f32, y as f32) + 0.5) / cells)
    });
    HitPoints::from_fractions(cells * CELL, fractions, radius)
}
