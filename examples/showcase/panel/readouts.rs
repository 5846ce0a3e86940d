//! The parts of the panel that only report.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{self, Color32, Label, RichText, Ui};
use bevy_hit_test::prelude::*;

use super::widgets::heading;
use crate::{
    event_log::{EventLog, Kind},
    palette,
    selection::Selected,
};

const LINE_HEIGHT: f32 = 15.0;
const COLLISIONS_LISTED: usize = 3;
const FEWEST_LOG_LINES: f32 = 4.0;

#[derive(QueryData)]
pub struct ShapeValues {
    name: NameOrEntity,
    transform: &'static Transform,
    rect: Option<&'static OrientedRect>,
    points: Option<&'static HitPoints>,
    polyline: Option<&'static HitPolyline>,
    polygon: Option<&'static HitPolygon>,
    inertia: Option<&'static Inertia>,
}

pub fn selected_shape(InMut(ui): InMut<Ui>, shape: Option<Single<ShapeValues, With<Selected>>>) {
    let Some(shape) = shape else {
        heading(ui, "Selected");
        lines(ui, 1, [("Press a shape to see its values.".into(), palette::MUTED)]);
        return;
    };
    heading(ui, &format!("Selected: {}", shape.name));

    let Vec3 { x, y, .. } = shape.transform.translation;
    let degrees = shape.transform.rotation.to_euler(EulerRot::ZYX).0.to_degrees();
    let mut values = vec![format!("position  {x:.0}, {y:.0}  at {degrees:.0}°")];
    if let Some(OrientedRect { size, .. }) = shape.rect {
        values.push(format!("rectangle {:.0} × {:.0}", size.x, size.y));
    }
    if let Some(HitPoints { points, .. }) = shape.points {
        let radius = points.iter().map(|point| point.radius).fold(0.0, f32::max);
        values.push(format!("points    {}, radius up to {radius:.1}", points.len()));
    }
    if let Some(polygon) = shape.polygon {
        values.push(format!("polygon   {} vertices", polygon.rings().flatten().count()));
    }
    if let Some(line) = shape.polyline {
        values.push(format!(
            "polyline  {} vertices, radius {:.0}",
            line.vertices().len(),
            line.radius()
        ));
    }
    if let Some(Inertia { velocity, spin, .. }) = shape.inertia {
        let (speed, spin) = (velocity.length(), spin.to_degrees());
        values.push(format!("inertia   {speed:.0} units/s, {spin:.0}°/s"));
    }
    lines(ui, values.len(), values.into_iter().map(|value| (value, palette::TEXT)));
}

pub fn live_collisions(InMut(ui): InMut<Ui>, collisions: Collisions, names: Query<NameOrEntity>) {
    heading(ui, &format!("Overlapping now: {}", collisions.len()));
    let pairs = collisions.iter().filter_map(|hit| {
        let [name, other] = names.get_many([hit.entity, hit.other]).ok()?;
        Some((format!("{name} and {other}, {:.1} deep", hit.contact.depth), palette::CORAL))
    });
    lines(ui, COLLISIONS_LISTED, pairs);
}

/// Fills the rest of the panel, newest first.
pub fn event_log(InMut(ui): InMut<Ui>, log: Res<EventLog>) {
    heading(ui, "Events");
    let count = (ui.available_height() / LINE_HEIGHT).max(FEWEST_LOG_LINES) as usize;
    let entries = log.lines.iter().rev().map(|line| {
        let color = match line.kind {
            Kind::Hit => palette::CORAL,
            Kind::Hand => palette::SKY,
            Kind::Note => palette::MUTED,
        };
        (format!("{:.1} {}", line.seconds, line.text), color)
    });
    lines(ui, count, entries);
}

/// Always takes the room of `count` lines, so that the panel holds still while they come and go.
fn lines(ui: &mut Ui, count: usize, lines: impl IntoIterator<Item = (String, Color32)>) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), count as f32 * LINE_HEIGHT));
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    ui.spacing_mut().item_spacing.y =
        LINE_HEIGHT - ui.text_style_height(&egui::TextStyle::Monospace);
    for (text, color) in lines.into_iter().take(count) {
        ui.add(Label::new(RichText::new(text).monospace().color(color)).truncate());
    }
}
