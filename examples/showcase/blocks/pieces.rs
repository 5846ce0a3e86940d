//! The seven blocks and the wave, with their outlines and the dots that cover them.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::{HitPickingSettings, geometry::Geometry, prelude::*};

use super::{Cover, Settings};
use crate::{
    art::{Png, png},
    scene::Prop,
    selection::Selected,
    stage::{STAGE, pose},
    turning::Turnable,
};

const CELL: f32 = 32.0;
const WAVE_SIZE: Vec2 = vec2(120.0, 40.0);
const WAVE_DOTS: [Vec2; 3] = [vec2(0.5, 0.0), vec2(0.0, 0.5), vec2(1.0, 0.5)];

/// The wave is this much to either side of its middle line.
const WAVE_RADIUS: f32 = 8.0;

/// How much the pictures are enlarged.
pub const SCALE: f32 = 2.0;

/// Each block's letter, its picture, its rows of cells, its position and its angle in degrees.
const BLOCKS: [(char, Png, &[&str], Vec2, f32); 7] = [
    ('L', png!("shapes" / "block_l"), &["#.", "#.", "##"], vec2(-110.0, 20.0), -10.0),
    ('J', png!("shapes" / "block_j"), &[".#", ".#", "##"], vec2(-340.0, 215.0), 14.0),
    ('T', png!("shapes" / "block_t"), &["###", ".#."], vec2(130.0, 265.0), -18.0),
    ('O', png!("shapes" / "block_o"), &["##", "##"], vec2(262.0, 205.0), 24.0),
    ('I', png!("shapes" / "block_i"), &["####"], vec2(-280.0, -260.0), 0.0),
    ('S', png!("shapes" / "block_s"), &[".##", "##."], vec2(30.0, -255.0), 16.0),
    ('Z', png!("shapes" / "block_z"), &["##.", ".##"], vec2(310.0, -215.0), -28.0),
];

#[derive(Component)]
pub enum Piece {
    Block { rows: &'static [&'static str] },
    Wave,
}

/// A piece's true shape, for drawing, whatever it is tested as.
#[derive(Component)]
pub struct Outline(pub Geometry);

pub fn spawn(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut picking: ResMut<HitPickingSettings>,
) -> Result {
    // Dots of radius 0 cannot be pressed, so here Bevy picks the sprites by their pixels.
    picking.enabled = false;

    let mut movable = |picture: Image, transform: Transform| {
        (
            (Prop, Turnable::default(), Pickable::default()),
            Sprite::from_image(images.add(picture)),
            transform.with_scale(Vec3::splat(SCALE)),
            (Draggable::default(), DragBounds::new(STAGE)),
        )
    };
    for (index, (letter, file, rows, position, degrees)) in BLOCKS.into_iter().enumerate() {
        let block = movable(file.decode()?, pose(position, degrees, index as f32));
        let outline = Outline(block_outline(rows).geometry().unwrap_or_default());
        commands
            .spawn((Name::new(format!("{letter} block")), Piece::Block { rows }, outline, block))
            .insert_if(Selected, || letter == 'L');
    }
    let wave = movable(
        png!("shapes" / "wave").decode()?,
        pose(vec2(130.0, -5.0), 8.0, BLOCKS.len() as f32),
    );
    let outline = Outline(wave_outline().geometry().unwrap_or_default());
    commands.spawn((Name::new("Wave"), Piece::Wave, outline, wave));
    Ok(())
}

/// Gives each piece the shape that the settings ask for.
pub fn cover(mut commands: Commands, pieces: Query<(Entity, &Piece)>, settings: Res<Settings>) {
    for (entity, piece) in &pieces {
        let mut entity = commands.entity(entity);
        match (settings.cover, piece) {
            (Cover::FittedDots, _) => entity.insert(FitSprite::points(settings.most_fitted)),
            (Cover::PlacedDots, Piece::Block { rows }) => {
                entity.insert(HitPoints::new(cell_centers(rows), settings.block_radius))
            }
            (Cover::PlacedDots, Piece::Wave) => {
                entity.insert(HitPoints::from_fractions(WAVE_SIZE, WAVE_DOTS, settings.wave_radius))
            }
            (Cover::Outlines, Piece::Block { rows }) => entity.insert(block_outline(rows)),
            (Cover::Outlines, Piece::Wave) => entity.insert(wave_outline()),
        };
        match settings.cover {
            Cover::FittedDots => entity.remove::<(HitPolygon, HitPolyline)>(),
            Cover::PlacedDots => entity.remove::<(HitPolygon, HitPolyline, FitSprite)>(),
            Cover::Outlines => entity.remove::<(HitPoints, FitSprite)>(),
        };
    }
}

fn cell_centers(rows: &[&str]) -> impl Iterator<Item = Vec2> {
    let middle = vec2(rows[0].len() as f32 - 1.0, rows.len() as f32 - 1.0) / 2.0;
    let cells = rows
        .iter()
        .enumerate()
        .flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| vec2(x as f32, y as f32)));
    cells.map(move |cell| (cell - middle) * vec2(CELL, -CELL))
}

/// A square for each cell. By the even-odd rule, the sides that they share cancel out.
fn block_outline(rows: &[&str]) -> HitPolygon {
    HitPolygon::from_rings(
        cell_centers(rows).map(|at| OrientedRect::new(CELL, CELL).with_offset(at).quad().corners()),
    )
}

fn wave_outline() -> HitPolyline {
    let middle = (-13..=13_i8)
        .map(|step| f32::from(step) * 4.0)
        .map(|x| vec2(x, 12.0 * (x / 52.0 * 1.5 * PI).cos()));
    HitPolyline::new(middle).with_radius(WAVE_RADIUS)
}
