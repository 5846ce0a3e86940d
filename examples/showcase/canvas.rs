//! Draws over the stage in world coordinates. It uses egui, for smooth lines and sharp text.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiManagedTextures, EguiPostUpdateSet, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId, Pos2, Shape, Stroke, StrokeKind},
};
use bevy_hit_test::{affine_2d, geometry::Geometry, prelude::*};

use crate::{framing::Framing, palette, stage::STAGE};

/// Dots and text shrink with a small stage, but no further than to this share.
const SMALLEST_MARKS: f32 = 0.65;

pub fn plugin(app: &mut App) {
    app.configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.after(HitTestSystems::Report))
        .configure_sets(EguiPrimaryContextPass, (Draw::Effects, Draw::Scene, Draw::Panel).chain())
        .add_systems(EguiPrimaryContextPass, prepare_canvas.before(Draw::Effects))
        .add_systems(Last, upload_new_letters.run_if(resource_changed::<EguiManagedTextures>));
}

/// Drawing after hit testing is also after Bevy has announced the frame's changed images. Without
/// this, a letter would be blank in the first frame that uses it.
fn upload_new_letters(
    fonts: Res<EguiManagedTextures>,
    mut changes: MessageWriter<AssetEvent<Image>>,
) {
    changes.write_batch(fonts.values().map(|font| AssetEvent::Modified { id: font.handle.id() }));
}

/// What is drawn in [`EguiPrimaryContextPass`], from the bottom up.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Effects,
    Scene,
    Panel,
}

/// Positions and radii are in world units. Line widths and text sizes are in pixels.
#[derive(Resource)]
pub struct Canvas {
    pub painter: egui::Painter,
    /// The pixel at which the world's origin is.
    origin: Vec2,
    zoom: f32,
    mark_scale: f32,
}

fn prepare_canvas(mut commands: Commands, mut egui: EguiContexts, framing: Res<Framing>) -> Result {
    let Framing { center, zoom, .. } = *framing;
    let painter = egui.ctx_mut()?.layer_painter(egui::LayerId::background());
    let canvas =
        Canvas { painter, origin: center, zoom, mark_scale: zoom.clamp(SMALLEST_MARKS, 1.0) };
    canvas.outline(STAGE.inflate(1.0), Stroke::new(2.0, palette::EDGE));
    commands.insert_resource(canvas);
    Ok(())
}

impl Canvas {
    /// A canvas that shows `subject`, as large as it fits, within `frame` of this one.
    pub fn inset(&self, frame: Rect, subject: Rect) -> Self {
        let frame = self.pixels(frame);
        let zoom = (Vec2::new(frame.width(), frame.height()) / subject.size()).min_element();
        let center = Vec2::new(frame.center().x, frame.center().y);
        let origin = center - subject.center() * Vec2::new(zoom, -zoom);
        Self { painter: self.painter.with_clip_rect(frame), origin, zoom, ..*self }
    }

    /// World units to a pixel of a dot or of text.
    pub fn mark_size(&self) -> f32 {
        self.mark_scale / self.zoom
    }

    pub fn pixel(&self, at: Vec2) -> Pos2 {
        (self.origin + at * Vec2::new(self.zoom, -self.zoom)).to_array().into()
    }

    fn pixels(&self, rect: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.pixel(rect.min), self.pixel(rect.max))
    }

    pub fn line(&self, from: Vec2, to: Vec2, stroke: Stroke) {
        self.painter.line_segment([self.pixel(from), self.pixel(to)], stroke);
    }

    pub fn dashes(&self, path: &[Vec2], stroke: Stroke) {
        let path: Vec<_> = path.iter().map(|&at| self.pixel(at)).collect();
        self.painter.extend(Shape::dashed_line(&path, stroke, 5.0, 5.0));
    }

    pub fn ring(&self, vertices: &[Vec2], stroke: Stroke) {
        self.painter
            .add(Shape::closed_line(vertices.iter().map(|&at| self.pixel(at)).collect(), stroke));
    }

    /// Fills a polygon that is all in plain view of its first vertex.
    pub fn fan(&self, vertices: &[Vec2], color: Color32) {
        let mut mesh = egui::Mesh::default();
        vertices.iter().for_each(|&at| mesh.colored_vertex(self.pixel(at), color));
        (2..vertices.len() as u32).for_each(|index| mesh.add_triangle(0, index - 1, index));
        self.painter.add(mesh);
    }

    /// The sides of polygons, and the flanks of thick lines.
    pub fn geometry(&self, geometry: &Geometry, transform: &GlobalTransform, stroke: Stroke) {
        let place = |at| affine_2d(transform).transform_point2(at);
        let shape = bevy_hit_test::geometry::Shape::from(geometry);
        geometry.for_each_stroke(|line| {
            if line.radius == 0.0 {
                return self.line(place(line.from), place(line.to), stroke);
            }
            // Around each segment, leaving out what is buried in its neighbours.
            let across = (line.to - line.from).normalize_or(Vec2::X).perp() * line.radius;
            let cap = |end: Vec2, first: Vec2| {
                (0..=16_u8).map(move |step| {
                    end + Vec2::from_angle((f32::from(step) * 11.25).to_radians()).rotate(first)
                })
            };
            let rim: Vec<_> = cap(line.from, across)
                .chain(cap(line.to, -across))
                .chain([line.from + across])
                .collect();
            for ends in rim.windows(2) {
                if !shape.contains(
                    ends[0].midpoint(ends[1]) + (ends[0] - ends[1]).normalize().perp() * 0.3,
                ) {
                    self.line(place(ends[0]), place(ends[1]), stroke);
                }
            }
        });
    }

    pub fn fill(&self, rect: Rect, color: Color32) {
        self.painter.rect_filled(self.pixels(rect), 0.0, color);
    }

    pub fn outline(&self, rect: Rect, stroke: Stroke) {
        self.painter.rect_stroke(self.pixels(rect), 0.0, stroke, StrokeKind::Middle);
    }

    pub fn circle(&self, center: Vec2, radius: f32, fill: Color32, stroke: Stroke) {
        self.painter.circle(self.pixel(center), radius * self.zoom, fill, stroke);
    }

    /// A thick line with round ends.
    pub fn tube(&self, path: &[Vec2], radius: f32, fill: Color32) {
        for &end in path.first().into_iter().chain(path.last()) {
            self.circle(end, radius, fill, Stroke::NONE);
        }
        let path = path.iter().map(|&at| self.pixel(at)).collect();
        self.painter.line(path, Stroke::new(2.0 * radius * self.zoom, fill));
    }

    /// A dot whose radius is in pixels.
    pub fn dot(&self, at: Vec2, pixels: f32, fill: Color32, stroke: Stroke) {
        self.painter.circle(self.pixel(at), pixels * self.mark_scale, fill, stroke);
    }

    /// Text centred on `at`.
    pub fn text(&self, at: Vec2, text: impl ToString, size: f32, color: Color32) {
        let font = FontId::proportional(size * self.mark_scale);
        self.painter.text(self.pixel(at), Align2::CENTER_CENTER, text, font, color);
    }

    /// A large word across the stage.
    pub fn banner(&self, at: Vec2, text: &str, color: Color32) {
        let text = self.painter.layout_no_wrap(
            text.into(),
            FontId::proportional(44.0 * self.mark_scale),
            color,
        );
        let rect = egui::Rect::from_center_size(self.pixel(at), text.size());
        let plate = rect.expand2(egui::vec2(28.0, 10.0) * self.mark_scale);
        self.painter.rect(
            plate,
            12.0,
            palette::BACKDROP,
            Stroke::new(2.0, color),
            StrokeKind::Inside,
        );
        self.painter.galley(rect.min, text, color);
    }

    /// Text on a dark tag, so that it can be read over a picture.
    pub fn tag(&self, at: Vec2, text: impl ToString, color: Color32) {
        let font = FontId::proportional(13.0 * self.mark_scale.max(0.8));
        let text = self.painter.layout_no_wrap(text.to_string(), font, color);
        let padding = egui::vec2(8.0, 3.0) * self.mark_scale;
        // All of it stays on the stage.
        let room = self.pixels(STAGE).shrink2(text.size() / 2.0 + padding);
        let rect =
            egui::Rect::from_center_size(self.pixel(at).max(room.min).min(room.max), text.size());
        let (tag, edge) = (rect.expand2(padding), Stroke::new(1.0, color));
        self.painter.rect(tag, 10.0, palette::BACKDROP, edge, StrokeKind::Inside);
        self.painter.galley(rect.min, text, color);
    }
}
