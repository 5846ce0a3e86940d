//! The enlarged picture, and its points.
//!
//! Each point is a draggable child of the board, so its `Transform` is in the picture's pixels.

use std::path::Path;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{Slider, SliderClamping, Stroke, Ui};
use bevy_hit_test::{
    geometry::fit::{FittedPoint, PointSettings, fit_points},
    prelude::*,
};

use super::{Settings, compare::Mode, picture::Picture};
use crate::{
    canvas::Canvas,
    event_log::{EventLog, Kind},
    palette,
    scene::Prop,
    selection::{Selected, Unselectable, press_only},
    stage::STAGE,
    turning::notches,
};

const GROWTH_A_NOTCH: f32 = 1.08;

/// Its children are the points, in order.
#[derive(Component)]
pub struct Board;

pub fn spawn(
    mut commands: Commands,
    picture: If<Res<Picture>>,
    settings: Res<Settings>,
    mut log: ResMut<EventLog>,
) {
    let zoom = picture.zoom();
    let sprite =
        Sprite { image: picture.texture.clone(), custom_size: Some(picture.size()), ..default() };
    let transform = Transform::from_scale(vec3(zoom, zoom, 1.0));
    commands.spawn((Prop, sprite, transform));

    // As large as the stage, to take the presses that miss every point.
    let board = (Prop, Board, Unselectable, OrientedRect::from_size(STAGE.size() / zoom));
    let board = commands.spawn((board, press_only(), transform)).observe(add_point).id();

    let fit =
        fit_points(&picture.mask, PointSettings::new(settings.most_points).with_tolerance(0.0));
    for (index, &point) in fit.points.iter().enumerate() {
        spawn_point(&mut commands, board, point).insert_if(Selected, || index == 0);
    }
    let name = Path::new(&picture.name).file_name().unwrap_or_default().display();
    log.add(Kind::Note, format!("{} points fit {name}", fit.points.len()));
}

fn spawn_point<'a>(
    commands: &'a mut Commands,
    board: Entity,
    point: FittedPoint,
) -> EntityCommands<'a> {
    let mut entity = commands.spawn((
        (Name::new("Point"), ChildOf(board)),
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
        spawn_point(&mut commands, press.entity, point).insert(Selected);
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

fn delete_point(press: On<Pointer<Press>>, mut commands: Commands, mut log: ResMut<EventLog>) {
    if press.button == PointerButton::Secondary {
        commands.entity(press.entity).try_despawn();
        log.add(Kind::Hand, "Point is deleted".into());
    }
}

#[derive(SystemParam)]
pub struct Editor<'w, 's> {
    commands: Commands<'w, 's>,
    boards: Query<'w, 's, &'static Children, With<Board>>,
    points: Query<'w, 's, (&'static mut HitPoints, &'static mut Transform)>,
    selected: Query<'w, 's, Entity, (With<Selected>, With<HitPoints>)>,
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
            let slider = Slider::new(&mut radius, radii(picture)).logarithmic(true);
            if ui
                .add(slider.clamping(SliderClamping::Edits).max_decimals(1).text("Radius"))
                .changed()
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
    points: Query<(&HitPoints, &GlobalTransform, Has<Selected>), With<ChildOf>>,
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
