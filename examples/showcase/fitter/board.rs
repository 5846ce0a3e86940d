//! The enlarged picture, and its points.
//!
//! Each point is a draggable child of the board, so its `Transform` is in the picture's pixels.

use std::{collections::HashMap, path::Path};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{Stroke, Ui};
use bevy_hit_test::{
    geometry::fit::{FittedPoint, PointSettings, fit_points},
    prelude::*,
};

use super::{Settings, compare::Mode, picture::Picture};
use crate::{
    canvas::Canvas,
    event_log::{EventLog, Kind},
    palette,
    panel::Slider,
    scene::Prop,
    selection::{Selected, Unselectable, press_only},
    stage::STAGE,
    turning::notches,
};

const GROWTH_A_NOTCH: f32 = 1.08;
/// In world units. A press this near to a point's dot is for that point, whatever circles lie over it.
const DOT_REACH: f32 = 8.0;
/// Above all circles.
const DOT_LAYER: f32 = 150.0;

/// Its children are the points, in order.
#[derive(Component)]
pub struct Board {
    /// The points as they were spawned or last edited.
    known: Vec<FittedPoint>,
}

#[derive(Component)]
pub struct Point;

/// The latest edited points of each picture, by its name and size. No other deed overwrites them.
#[derive(Resource, Default)]
pub struct Edits(HashMap<(String, UVec2), Vec<FittedPoint>>);

impl Edits {
    pub fn of(&self, picture: &Picture) -> Option<&[FittedPoint]> {
        self.0.get(&(picture.name.clone(), picture.mask.size())).map(Vec::as_slice)
    }
}

pub fn spawn(
    mut commands: Commands,
    picture: If<Res<Picture>>,
    settings: Res<Settings>,
    edits: Res<Edits>,
    mut log: ResMut<EventLog>,
) {
    let zoom = picture.zoom();
    let sprite =
        Sprite { image: picture.texture.clone(), custom_size: Some(picture.size()), ..default() };
    let transform = Transform::from_scale(vec3(zoom, zoom, 1.0));
    commands.spawn((Prop, sprite, transform));

    let edited = edits.of(&picture).filter(|_| settings.shows_edits);
    let fit = || {
        fit_points(&picture.mask, PointSettings::new(settings.most_points).with_tolerance(0.0))
            .points
    };
    let points = edited.map_or_else(fit, Vec::from);

    // As large as the stage, to take the presses that miss every point.
    let board = (
        Prop,
        Board { known: points.clone() },
        Unselectable,
        OrientedRect::from_size(STAGE.size() / zoom),
    );
    let board = commands.spawn((board, press_only(), transform)).observe(add_point).id();

    for (index, &point) in points.iter().enumerate() {
        spawn_point(&mut commands, board, point, zoom).insert_if(Selected, || index == 0);
    }
    let name = Path::new(&picture.name).file_name().unwrap_or_default().display();
    let verb = if edited.is_some() { "of yours are back on" } else { "fit" };
    log.add(Kind::Note, format!("{} points {verb} {name}", points.len()));
}

pub fn keep_edits(
    mut board: Single<&mut Board>,
    editor: Editor,
    picture: If<Res<Picture>>,
    mut edits: ResMut<Edits>,
    mut settings: ResMut<Settings>,
) {
    let points = editor.points();
    if board.known != points {
        edits.0.insert((picture.name.clone(), picture.mask.size()), points.clone());
        (board.known, settings.shows_edits) = (points, true);
    }
}

/// Points that are only hinted at take no presses.
pub fn lock_unless_shown(
    board: Single<(Entity, Has<HitDisabled>), With<Board>>,
    settings: Res<Settings>,
    mut commands: Commands,
) {
    let ((board, is_locked), locks) = (*board, settings.shown != Mode::Points);
    if is_locked != locks {
        commands.entity(board).remove::<HitDisabled>().insert_if(HitDisabled, || locks);
    }
}

fn spawn_point<'a>(
    commands: &'a mut Commands,
    board: Entity,
    point: FittedPoint,
    zoom: f32,
) -> EntityCommands<'a> {
    let dot = (
        HitPoints::circle(DOT_REACH / zoom),
        press_only(),
        Unselectable,
        Transform::from_xyz(0.0, 0.0, DOT_LAYER),
    );
    let mut entity = commands.spawn((
        (Point, Name::new("Point"), ChildOf(board), children![dot]),
        (HitPoints::circle(point.radius), press_only()),
        Transform::from_translation(point.position.extend(layer(point.radius))),
        (Draggable::default(), DragBounds::new(STAGE)),
    ));
    entity.observe(resize_point).observe(delete_point);
    entity
}

/// Smaller points lie on top, so that a large one never buries them.
fn layer(radius: f32) -> f32 {
    1.0 + 100.0 / (1.0 + radius.sqrt())
}

fn set_radius(shape: &mut HitPoints, transform: &mut Transform, radius: f32) {
    *shape = HitPoints::circle(radius);
    transform.translation.z = layer(radius);
}

fn radii(picture: &Picture) -> std::ops::RangeInclusive<f32> {
    let side = picture.size().max_element();
    side / 200.0..=side
}

fn add_point(
    press: On<Pointer<Press>>,
    boards: Query<&Transform>,
    picture: Res<Picture>,
    mut commands: Commands,
    mut log: ResMut<EventLog>,
) {
    let on_board = press.original_event_target() == press.entity;
    if let (Some(spot), Ok(board)) = (press.hit.position, boards.get(press.entity))
        && on_board
        && press.button == PointerButton::Primary
    {
        let position = spot.xy() / board.scale.xy();
        let point = FittedPoint { position, radius: picture.size().max_element() / 20.0 };
        spawn_point(&mut commands, press.entity, point, board.scale.x).insert(Selected);
        log.add(Kind::Hand, format!("Point is added at {:.0}, {:.0}", position.x, position.y));
    }
}

fn resize_point(
    scroll: On<Pointer<Scroll>>,
    mut points: Query<(&mut HitPoints, &mut Transform)>,
    picture: Res<Picture>,
) {
    if let Ok((mut shape, mut transform)) = points.get_mut(scroll.entity) {
        let (least, most) = radii(&picture).into_inner();
        let radius = shape.points[0].radius * GROWTH_A_NOTCH.powf(notches(&scroll));
        set_radius(&mut shape, &mut transform, radius.clamp(least, most));
    }
}

fn delete_point(
    press: On<Pointer<Press>>,
    points: Query<&Transform>,
    mut commands: Commands,
    mut log: ResMut<EventLog>,
) {
    if press.button == PointerButton::Secondary
        && let Ok(point) = points.get(press.entity)
    {
        commands.entity(press.entity).try_despawn();
        log.add(
            Kind::Hand,
            format!("Point is deleted at {:.0}, {:.0}", point.translation.x, point.translation.y),
        );
    }
}

#[derive(SystemParam)]
pub struct Editor<'w, 's> {
    commands: Commands<'w, 's>,
    boards: Query<'w, 's, &'static Children, With<Board>>,
    points: Query<'w, 's, (&'static mut HitPoints, &'static mut Transform)>,
    selected: Query<'w, 's, Entity, (With<Selected>, With<Point>)>,
}

impl Editor<'_, '_> {
    pub fn points(&self) -> Vec<FittedPoint> {
        let points = self.points.iter_many(self.boards.iter().flatten());
        let plain = points.map(|(shape, transform)| FittedPoint {
            position: transform.translation.xy(),
            radius: shape.points[0].radius,
        });
        plain.collect()
    }

    /// For the selected point.
    pub fn controls(&mut self, ui: &mut Ui, picture: &Picture) {
        let Ok(entity) = self.selected.single() else { return };
        let Ok((mut shape, mut transform)) = self.points.get_mut(entity) else { return };
        ui.horizontal(|ui| {
            let mut radius = shape.points[0].radius;
            if Slider::new("Radius", &mut radius, radii(picture))
                .logarithmic()
                .decimals(1)
                .show(ui)
                .is_changed
            {
                set_radius(&mut shape, &mut transform, radius);
            }
            if ui.button("🗑").on_hover_text("Delete the selected point").clicked() {
                self.commands.entity(entity).try_despawn();
            }
        });
    }
}

pub fn draw_points(
    points: Query<(&HitPoints, &GlobalTransform, Has<Selected>), With<Point>>,
    settings: Res<Settings>,
    canvas: Res<Canvas>,
) {
    for (shape, transform, selected) in &points {
        let (center, radius) =
            (transform.translation().xy(), shape.points[0].radius * transform.scale().x);
        let color = if selected { palette::AMBER } else { Mode::Points.color() };
        if settings.shown != Mode::Points {
            canvas.circle(center, radius, default(), Stroke::new(1.0, color.gamma_multiply(0.5)));
            continue;
        }
        canvas.circle(
            center,
            radius,
            color.gamma_multiply(0.1),
            Stroke::new(5.0, palette::BACKDROP.gamma_multiply(0.8)),
        );
        canvas.circle(center, radius, default(), Stroke::new(2.5, color));
        canvas.dot(center, 4.5, palette::RED, Stroke::new(1.0, palette::CREAM));
    }
}
