//! The tiles, a mill that turns and a bow to drag.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::Stroke;
use bevy_hit_test::prelude::*;

use super::{Settings, WALLS};
use crate::{
    canvas::Canvas,
    palette,
    scene::Prop,
    stage::{GRID_SPACING, STAGE, pose},
    turning::Turnable,
};

const CELL: f32 = GRID_SPACING as f32;

/// A digit is a slope, whose solid corner is where that digit is on a number pad.
const MAP: [&str; 19] = [
    "#######################",
    "###7      9#7      9###",
    "##7                 9##",
    "#7                   9#",
    "#    31         3#1   #",
    "#   3##1        9#7   #",
    "#   9##7              #",
    "#    97               #",
    "#                     #",
    "#1                   3#",
    "#7                   9#",
    "#                     #",
    "#                     #",
    "#                31   #",
    "#               3##   #",
    "#1             3##7  3#",
    "##1                 3##",
    "###1     3###1     3###",
    "#######################",
];

const BOW_RADIUS: f32 = 11.0;

#[derive(Component)]
pub struct Mill;

/// The corners of a cell's solid part, as shares of the cell.
fn solid_part(cell: UVec2) -> Vec<Vec2> {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let without = |gone| corners.into_iter().filter(|&corner| corner != gone).collect();
    match MAP[MAP.len() - 1 - cell.y as usize].as_bytes()[cell.x as usize] {
        b'#' => corners.into(),
        b'1' => without(Vec2::ONE),
        b'3' => without(Vec2::Y),
        b'7' => without(Vec2::X),
        b'9' => without(Vec2::ZERO),
        _ => Vec::new(),
    }
}

fn size() -> UVec2 {
    uvec2(MAP[0].len() as u32, MAP.len() as u32)
}

pub fn spawn(mut commands: Commands) {
    let wall = || (Prop, HitLayers::new(WALLS, HitLayers::NONE));
    let tiles = HitGrid::from_fn(size(), Vec2::splat(CELL), |cell| {
        HitCell::polygon(solid_part(cell)).unwrap_or(HitCell::EMPTY)
    });
    commands.spawn((wall(), Name::new("Tiles"), tiles, Pickable::IGNORE));

    let blade = [vec2(30.0, -22.0), vec2(128.0, -9.0), vec2(128.0, 9.0), vec2(30.0, 22.0)];
    let blades = [0.0, 120.0, 240.0].map(|degrees| blade.map(|at| Rot2::degrees(degrees) * at));
    let mill = HitPolygon::new(blades.concat());
    commands.spawn((wall(), Name::new("Mill"), Mill, mill));

    let arc = (-6..=6_i8).map(|step| Rot2::degrees(f32::from(step) * 11.0) * vec2(90.0, 0.0));
    let bow = HitPolyline::new(arc.map(|at| at - vec2(70.0, 0.0))).with_radius(BOW_RADIUS);
    // A line is hard to grab, so an unseen sprite takes the press and passes it up.
    let handle = (Sprite::from_color(Color::NONE, vec2(100.0, 190.0)), Pickable::default());
    commands.spawn((
        (wall(), Name::new("Bow"), bow, pose(vec2(-240.0, -150.0), 35.0, 1.0)),
        (Draggable::default(), Turnable::default(), DragBounds::new(STAGE).with_margin(90.0)),
        (Visibility::default(), children![handle]),
    ));
}

pub fn turn_mill(
    mut mill: Single<&mut Transform, With<Mill>>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    mill.rotate_z(settings.mill_degrees.to_radians() * time.delta_secs());
}

pub fn draw(
    tiles: Single<&HitGrid>,
    mill: Single<(&HitPolygon, &GlobalTransform), With<Mill>>,
    bow: Single<(&HitPolyline, &GlobalTransform)>,
    canvas: Res<Canvas>,
) -> Result {
    for cell in (0..size().y).flat_map(|y| (0..size().x).map(move |x| uvec2(x, y))) {
        let place = |share| STAGE.min + (cell.as_vec2() + share) * CELL;
        let shade = if cell.element_sum() % 2 == 0 { 0.65 } else { 0.85 };
        let corners: Vec<_> = solid_part(cell).into_iter().map(place).collect();
        canvas.fan(&corners, palette::FLOOR.lerp_to_gamma(palette::EDGE, shade));
    }
    // The sides that the grid tests. There are none between cells.
    canvas.geometry(
        &tiles.geometry()?,
        &GlobalTransform::IDENTITY,
        Stroke::new(1.5, palette::MUTED),
    );

    let (blades, place) = *mill;
    let rim = blades.rings().flatten().map(|at| place.transform_point(at.extend(0.0)).xy());
    let rim: Vec<_> = rim.collect();
    canvas.fan(&[&[Vec2::ZERO], &rim[..], &rim[..1]].concat(), palette::VIOLET.gamma_multiply(0.6));
    canvas.ring(&rim, Stroke::new(2.0, palette::VIOLET));
    canvas.circle(Vec2::ZERO, 9.0, palette::CREAM, Stroke::NONE);

    let (line, place) = *bow;
    let path = line.vertices().iter().map(|at| place.transform_point(at.extend(0.0)).xy());
    canvas.tube(&path.collect::<Vec<_>>(), BOW_RADIUS, palette::CORAL);
    Ok(())
}
