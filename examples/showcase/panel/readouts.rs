//! The parts of the panel that only report.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};
use bevy_hit_test::prelude::*;

use super::widgets::heading;
use crate::{
    event_log::{EventLog, Kind},
    naming::{Names, Overlaps},
    palette,
    selection::Selected,
};

const LINE_HEIGHT: f32 = 15.0;
const HEADING_HEIGHT: f32 = 30.0;
const COLLISIONS_LISTED: usize = 3;
const FEWEST_LOG_LINES: f32 = 4.0;

#[derive(QueryData)]
pub struct ShapeValues {
    entity: Entity,
    transform: &'static Transform,
    rect: Option<&'static OrientedRect>,
    points: Option<&'static HitPoints>,
    polyline: Option<&'static HitPolyline>,
    polygon: Option<&'static HitPolygon>,
    inertia: Option<&'static Inertia>,
}

pub fn selected_shape(
    InMut(ui): InMut<Ui>,
    shape: Option<Single<ShapeValues, With<Selected>>>,
    names: Names,
) {
    let Some(shape) = shape else {
        heading(ui, "Selected");
        lines(ui, 1, [("Press a shape to see its values.".into(), palette::MUTED)]);
        return;
    };
    heading(ui, &format!("Selected: {}", names.of(shape.entity)));

    let Vec3 { x, y, .. } = shape.transform.translation;
    let degrees = shape.transform.rotation.to_euler(EulerRot::ZYX).0.to_degrees();
    // As integers, since a float may show as -0.
    let [x, y, degrees] = [x, y, degrees].map(|it| it.round() as i32);
    let mut values = vec![format!("position  {x}, {y}  at {degrees}°")];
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
        let (speed, spin) = (velocity.length(), spin.to_degrees().round() as i32);
        values.push(format!("inertia   {speed:.0} units/s, {spin}°/s"));
    }
    lines(ui, values.len(), values.into_iter().map(|value| (value, palette::TEXT)));
}

/// A depth is in the first shape's own units, as its sliders are.
pub fn live_collisions(
    InMut(ui): InMut<Ui>,
    overlaps: Overlaps,
    names: Names,
    scales: Query<&GlobalTransform>,
) {
    heading(ui, &format!("Overlapping now: {}", overlaps.count()));
    let pairs = overlaps.iter().map(|hit| {
        let [name, other] = [hit.entity, hit.other].map(|it| names.of(it));
        let depth = hit.contact.depth / scales.get(hit.entity).map_or(1.0, |it| it.scale().x);
        (format!("{name} and {other}, {depth:.1} deep"), palette::CORAL)
    });
    lines(ui, COLLISIONS_LISTED, pairs);
}

/// With its heading. A low panel keeps most of its room for the controls.
pub fn least_log_height(ui: &Ui) -> f32 {
    HEADING_HEIGHT
        + LINE_HEIGHT * (ui.available_height() / 110.0).floor().clamp(2.0, FEWEST_LOG_LINES)
}

/// Fills the rest of the panel, newest first.
pub fn event_log(InMut(ui): InMut<Ui>, log: Res<EventLog>) {
    heading(ui, "Events");
    let count = (ui.available_height() / LINE_HEIGHT + 0.2) as usize;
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

/// Always takes the room of `count` lines, so that the panel holds still while they come and go. A long
/// entry wraps, and one that does not fit is left out.
fn lines(ui: &mut Ui, count: usize, entries: impl IntoIterator<Item = (String, Color32)>) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), count as f32 * LINE_HEIGHT));
    let (font, mut used) = (egui::TextStyle::Monospace.resolve(ui.style()), 0);
    for (text, color) in entries {
        let format = egui::TextFormat {
            line_height: Some(LINE_HEIGHT),
            ..egui::TextFormat::simple(font.clone(), color)
        };
        let mut job = egui::text::LayoutJob::single_section(text, format);
        (job.wrap.max_width, job.wrap.max_rows) = (rect.width(), count);
        let (text, place) =
            (ui.painter().layout_job(job), rect.min + egui::Vec2::Y * used as f32 * LINE_HEIGHT);
        used += text.rows.len();
        if used > count {
            break;
        }
        ui.painter().galley(place, text, color);
    }
}
