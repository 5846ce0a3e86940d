//! The figures of objects, and of tiles' collision shapes.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{ObjectData, ObjectShape, Tile};

use super::facts;
use crate::level::{Fact, Figure, Outline, Rules, Verdict};

/// A vertex that is nearer to its tile's border than this share of the tile, or than half a pixel, was
/// meant to be on it. Otherwise each slope that is drawn by hand has a lip and a slightly other angle.
const HAND: f32 = 0.02;

/// Unless that changes the area by more than this share, as it would for a thin ledge.
const MOST_CHANGE: f32 = 0.25;

/// Measured from the object's position with y up, and not yet turned. Also says whether it has an area.
pub(super) fn of_object(object: &ObjectData) -> (Figure, bool) {
    let up = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| vec2(x, -y)).collect();
    let boxed = |outline: fn(Vec2) -> Outline, width: f32, height: f32| {
        let place = Affine2::from_translation(vec2(width, -height) / 2.0);
        (Figure { outline: outline(vec2(width, height)), place }, width * height != 0.0)
    };
    match object.shape {
        ObjectShape::Rect { width, height } => boxed(Outline::Rect, width, height),
        ObjectShape::Ellipse { width, height } => boxed(Outline::Ellipse, width, height),
        ObjectShape::Capsule { width, height } => boxed(Outline::Capsule, width, height),
        ObjectShape::Text { width, height, .. } => (boxed(Outline::Rect, width, height).0, false),
        ObjectShape::Polygon { ref points } => (Figure::new(Outline::Polygon(up(points))), true),
        ObjectShape::Polyline { ref points } => (Figure::new(Outline::Line(up(points))), false),
        ObjectShape::Point(..) => (Figure::new(Outline::Point), false),
    }
}

/// Tiled's angles are clockwise, in degrees. This is the same on every machine.
pub(super) fn turn(object: &ObjectData) -> Mat2 {
    let (sin, cos) = libm::sincosf(-object.rotation.to_radians());
    Mat2::from_cols(vec2(cos, sin), vec2(-sin, cos))
}

pub(super) fn size_of(tile: &Tile) -> Vec2 {
    bevy_ecs_tiled::prelude::tile_size(tile).into()
}

/// One shape of a tile, in a centred square of side 1.
pub(super) struct Piece<'a> {
    pub figure: Figure,
    pub verdict: Verdict,
    /// What the editor calls it, if anything.
    pub label: &'a str,
}

/// `own` is said of an object that shows the tile. That has a shape even with no collision shapes.
pub(super) fn of_tile<'a>(
    tile: &'a Tile,
    own: Option<&[Fact]>,
    around: &[Fact],
    rules: &Rules,
) -> Vec<Piece<'a>> {
    let said = [own.unwrap_or_default(), &facts::of_tile(tile)].concat();
    let around = [around, &facts::of_tileset(tile)].concat();
    let objects = tile.collision.as_ref().map_or(&[][..], |it| it.object_data());
    let piece = |object: &'a ObjectData| {
        let (figure, has_area) = of_object(object);
        let is_shape = has_area || matches!(figure.outline, Outline::Line(_));
        // What is said of the tile does not make a shape of a mere marker on it.
        let (own, around) = match is_shape {
            true => ([&said[..], &facts::of_object(object)].concat(), around.clone()),
            false => (facts::of_object(object), [&said[..], &around].concat()),
        };
        let verdict = rules.judge(&own, &around, is_shape)?;
        let labels = [&object.name, &object.user_type, &tile.user_type];
        let label = labels.into_iter().find(|it| !it.is_empty()).map_or("", String::as_str);
        let figure = match &verdict.cell {
            Some(cell) => Figure::of_cell(Some(cell)),
            None => in_tile(figure, object, size_of(tile)),
        };
        Some(Piece { figure, verdict, label })
    };
    if !objects.is_empty() {
        return objects.iter().filter_map(piece).collect();
    }
    let whole = |verdict: Verdict| Piece {
        figure: Figure::of_cell(verdict.cell.as_ref()),
        verdict,
        label: &tile.user_type,
    };
    rules.judge(&said, &around, own.is_some()).map(whole).into_iter().collect()
}

fn in_tile(figure: Figure, object: &ObjectData, size: Vec2) -> Figure {
    let from_center = vec2(object.x - size.x / 2.0, size.y / 2.0 - object.y);
    let figure = figure.then(
        Affine2::from_scale(size.recip())
            * Affine2::from_mat2_translation(turn(object), from_center),
    );
    let reach = (0.5 / size).max(Vec2::splat(HAND));
    let snap = |it: Vec2| Vec2::select((it.abs() - 0.5).abs().cmplt(reach), it.signum() * 0.5, it);
    let drawn = figure.vertices();
    let meant: Vec<_> = drawn.iter().copied().map(snap).collect();
    let is_slight = (area(&meant) - area(&drawn)).abs() <= MOST_CHANGE * area(&drawn).abs();
    match figure.outline {
        _ if meant == drawn => figure,
        Outline::Line(_) => Figure::new(Outline::Line(meant)),
        Outline::Rect(_) | Outline::Polygon(_) if is_slight => Figure::new(Outline::Polygon(meant)),
        _ => figure,
    }
}

fn area(ring: &[Vec2]) -> f32 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, &b)| a.perp_dot(b) / 2.0).sum()
}

/// Tiled swaps a tile's axes first, and then flips it.
pub(super) fn orientation(flip_d: bool, flip_h: bool, flip_v: bool) -> Affine2 {
    let swap = if flip_d { Mat2::from_cols(Vec2::NEG_Y, Vec2::NEG_X) } else { Mat2::IDENTITY };
    let flips = Vec2::select(BVec2::new(flip_h, flip_v), Vec2::NEG_ONE, Vec2::ONE);
    Affine2::from_mat2(Mat2::from_diagonal(flips) * swap)
}
