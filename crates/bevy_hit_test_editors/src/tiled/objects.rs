//! The shapes of an object layer.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Object, ObjectAlignment, ObjectShape, Orientation, Tile};
use bevy_hit_test::prelude::*;

use super::layout::Layout;
use super::{facts, figures};
use crate::level::{Fact, Figure, Outline, Rules, Verdict};

/// An object that is off by less than this many pixels is left where the loader put it.
const ROUNDING: f32 = 0.01;

/// Moves an object to where the editor has it among the tiles. The loader differs on isometric and
/// hexagonal maps, and where a tileset has its own alignment.
pub(super) fn put_right(
    object: &Object,
    layout: &Layout,
    pixels: Affine2,
    entity: &mut EntityCommands,
) {
    let mut right = pixels.transform_point2(layout.projected(vec2(object.x, object.y)));
    let mut placed = layout.file.object_relative_position(object, &layout.anchor);
    if let Some(tile) = object.get_tile().and_then(|it| it.get_tile()) {
        use ObjectAlignment::*;
        let is_isometric = layout.file.map.orientation == Orientation::Isometric;
        let alignment = tile.tileset().object_alignment;
        let x = match alignment {
            Unspecified if is_isometric => 0.5,
            Unspecified | TopLeft | Left | BottomLeft => 0.0,
            Top | Center | Bottom => 0.5,
            TopRight | Right | BottomRight => 1.0,
        };
        let y = match alignment {
            Unspecified | BottomLeft | Bottom | BottomRight => 0.0,
            Left | Center | Right => 0.5,
            TopLeft | Top | TopRight => 1.0,
        };
        right -= figures::turn(object) * (vec2(x, y) * size_of(object, &tile));
        if let (true, ObjectShape::Rect { width, .. }) = (is_isometric, &object.shape) {
            placed.x -= width / 2.0;
        }
    }
    if !right.abs_diff_eq(placed, ROUNDING) {
        entity.queue_silenced(move |mut entity: EntityWorldMut| {
            if let Some(mut transform) = entity.get_mut::<Transform>() {
                transform.translation += (right - placed).extend(0.0);
            }
        });
    }
}

/// Old files leave out the size of a tile that has not been scaled.
fn size_of(object: &Object, tile: &Tile) -> Vec2 {
    match object.shape {
        ObjectShape::Rect { width, height } if width * height != 0.0 => vec2(width, height),
        _ => figures::size_of(tile),
    }
}

/// In the space of the object's entity.
pub(super) fn figures(
    object: &Object,
    around: &[Fact],
    layout: &Layout,
    rules: &Rules,
) -> Vec<(Figure, Verdict)> {
    let own = facts::of_object(object);
    if let Some(placed) = object.get_tile()
        && let Some(tile) = placed.get_tile()
    {
        let (size, tileset) = (size_of(object, &tile), tile.tileset());
        let offset =
            ivec2(tileset.offset_x, -tileset.offset_y).as_vec2() * size / figures::size_of(&tile);
        let orientation = figures::orientation(false, placed.flip_h, placed.flip_v);
        let pieces = figures::of_tile(&tile, Some(&own), around, rules).into_iter();
        return pieces
            .map(|it| (it.figure.then(orientation).on_tile(size, offset + size / 2.0), it.verdict))
            .collect();
    }

    let (mut figure, has_area) = figures::of_object(object);
    let Some(verdict) = rules.judge(&own, around, has_area) else { return Vec::new() };
    if let (Some(cell), Outline::Rect(size)) = (&verdict.cell, &figure.outline) {
        figure = Figure::of_cell(Some(cell)).on_tile(*size, figure.place.translation);
    }
    let up = Mat2::from_diagonal(vec2(1.0, -1.0));
    let mut place = up * layout.projection() * up;
    if layout.stretch() != Vec2::ONE {
        let turn = figures::turn(object);
        place = turn.transpose() * Mat2::from_diagonal(layout.stretch()) * turn * place;
    }
    vec![(figure.then(Affine2::from_mat2(place)), verdict)]
}

/// The figures that the rules treat as they do the first are the object's own. Others go on children.
pub(super) fn insert(
    object: &Object,
    layer: &str,
    mut figures: Vec<(Figure, Verdict)>,
    rules: &Rules,
    entity: &mut EntityCommands,
) {
    let tile = object.get_tile().and_then(|it| it.get_tile());
    let names =
        [&object.name, &object.user_type].into_iter().chain(tile.as_ref().map(|it| &it.user_type));
    let name =
        Name::new(names.map(String::as_str).find(|it| !it.is_empty()).unwrap_or(layer).to_owned());
    let up = Dir2::new(figures::turn(object).transpose() * Vec2::Y).unwrap_or(Dir2::Y);

    let (id, mut commands, mut is_first) = (entity.id(), entity.commands(), true);
    while let Some(role) = figures.first().map(|it| it.1.role.clone()) {
        let alike: Vec<_> = figures.extract_if(.., |it| it.1.role == role).collect();
        let owner = if std::mem::take(&mut is_first) {
            id
        } else {
            commands.spawn((ChildOf(id), HitBody)).id()
        };
        if let [(figure, _)] = &alike[..] {
            figure.insert(&mut commands.entity(owner));
        } else {
            commands.entity(owner).try_insert(HitBody);
            alike.iter().for_each(|(figure, _)| figure.insert(&mut commands.spawn(ChildOf(owner))));
        }
        let mut owner = commands.entity(owner);
        owner.try_insert(name.clone()).try_insert_if(OneWay::new(up), || role.is_one_way);
        rules.insert(&role, &mut owner);
    }
}
