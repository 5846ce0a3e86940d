//! Cuts a painting into jigsaw pieces.

use bevy::prelude::*;
use bevy_hit_test::{geometry::Shape, prelude::*};
use image::{Rgba, RgbaImage, imageops::FilterType};

use crate::art::{png, to_image};

const PIECES: IVec2 = ivec2(4, 3);
const CELL: Vec2 = vec2(110.0, 100.0);
/// A cell, with room for its knobs.
const PICTURE_SIDE: u32 = 176;

/// The pieces, row by row from the bottom left.
#[derive(Resource)]
pub struct Jigsaw(pub Vec<Cutout>);

pub struct Cutout {
    /// Its centre in the finished picture.
    pub home: Vec2,
    pub outline: HitPolygon,
    pub picture: Handle<Image>,
}

pub fn cut(mut commands: Commands, mut images: ResMut<Assets<Image>>) -> Result {
    let size = (PIECES.as_vec2() * CELL).as_uvec2();
    let painting = image::load_from_memory(png!("paintings" / "sunset").bytes)?;
    let painting = painting.resize_exact(size.x, size.y, FilterType::CatmullRom).into_rgba8();
    let cutouts = (0..PIECES.element_product()).map(|index| {
        let cell = ivec2(index % PIECES.x, index / PIECES.x);
        let (home, outline) =
            ((cell.as_vec2() - (PIECES - 1).as_vec2() / 2.0) * CELL, outline(cell));
        let picture = paint(&painting, home, Shape::from(&outline.geometry()?));
        Ok(Cutout { home, outline, picture: images.add(to_image(picture)) })
    });
    commands.insert_resource(Jigsaw(cutouts.collect::<Result<_>>()?));
    Ok(())
}

/// As on a chessboard, every other piece has its knobs on the left and right.
fn outline(cell: IVec2) -> HitPolygon {
    let mut vertices = Vec::new();
    for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        let (middle, along) = (side.as_vec2() * CELL / 2.0, side.perp().as_vec2());
        vertices.push(middle - along * CELL / 2.0);
        if (cell + side).cmpge(IVec2::ZERO).all() && (cell + side).cmplt(PIECES).all() {
            let sticks_out = (cell.element_sum() % 2 == 0) == (side.y == 0);
            let out = side.as_vec2() * if sticks_out { 1.0 } else { -1.0 };
            vertices.extend(knob().map(|at| middle + along * at.x + out * at.y));
        }
    }
    HitPolygon::new(vertices)
}

/// A round head on a neck, along x and out along y.
fn knob() -> impl Iterator<Item = Vec2> {
    let head = (0..=18_u8).map(|step| {
        vec2(0.0, 15.0) + 14.0 * Vec2::from_angle((225.0 - 15.0 * f32::from(step)).to_radians())
    });
    let neck = [vec2(-13.0, 0.0), vec2(-9.5, 1.5)];
    neck.into_iter().chain(head).chain(neck.into_iter().rev().map(|at| at.with_x(-at.x)))
}

/// The part of the painting within `outline`, with a smooth, shaded edge.
fn paint(painting: &RgbaImage, home: Vec2, outline: Shape) -> RgbaImage {
    let size = UVec2::from(painting.dimensions());
    RgbaImage::from_fn(PICTURE_SIDE, PICTURE_SIDE, |x, y| {
        let at = (uvec2(x, y).as_vec2() + 0.5 - PICTURE_SIDE as f32 / 2.0) * vec2(1.0, -1.0);
        let share_inside = |reach: f32| {
            let around = [vec2(1.0, 0.4), vec2(-0.4, 1.0), vec2(-1.0, -0.4), vec2(0.4, -1.0)];
            around.iter().filter(|&&way| outline.contains(at + way * reach)).count() as f32 / 4.0
        };
        let pixel = ((home + at) * vec2(1.0, -1.0) + size.as_vec2() / 2.0).as_uvec2().min(size - 1);
        let light = 0.2 + 0.8 * share_inside(1.6);
        let [red, green, blue, _] =
            painting[pixel.into()].0.map(|it| (f32::from(it) * light) as u8);
        Rgba([red, green, blue, (share_inside(0.4) * 255.0) as u8])
    })
}
