//! Compares the ways to fit a picture, lets you edit the points, and writes the Rust code.

mod board;
mod compare;
mod picture;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Button, Label, RichText, Slider, Ui},
};
use bevy_hit_test::geometry::fit::FittedPoint;

use crate::{
    art::ASSET_FOLDER,
    canvas::Draw,
    event_log::{EventLog, Kind},
    options::Options,
    palette,
    panel::widgets,
    scene::{NextScene, Open, Scene},
};
use board::Editor;
use compare::{Comparison, Mode};
use picture::Picture;

/// Labels, and files in `assets/shapes`.
const BUNDLED: [[(&str, &str); 4]; 2] = [
    [("Ship", "ship"), ("Moon", "crescent"), ("Star", "star"), ("Ring", "ring")],
    [("Rock", "asteroid_large"), ("Block", "block_l"), ("Wave", "wave"), ("Planet", "disc")],
];

pub fn plugin(app: &mut App) {
    let named = app.world().resource::<Options>().picture.clone();
    app.insert_resource(Settings {
        wanted: named,
        complaint: None,
        most_points: 14,
        most_vertices: 32,
        shown: Mode::Points,
    })
    .add_systems(Open(Scene::Fitter), (read_picture, board::spawn, compare::spawn).chain())
    .add_systems(Update, take_dropped_file)
    .add_systems(
        EguiPrimaryContextPass,
        (board::draw_points, compare::draw)
            .chain()
            .in_set(Draw::Scene)
            .run_if(resource_equals(Scene::Fitter)),
    );
}

#[derive(Resource)]
pub struct Settings {
    /// The file to read when the scene next opens.
    wanted: Option<PathBuf>,
    /// Why the last file could not be read.
    complaint: Option<String>,
    most_points: usize,
    most_vertices: usize,
    /// The one that stands out, and whose code is shown.
    shown: Mode,
}

fn bundled(file: &str) -> PathBuf {
    PathBuf::from(format!("{ASSET_FOLDER}/shapes/{file}.png"))
}

fn take_dropped_file(
    mut drops: MessageReader<FileDragAndDrop>,
    mut settings: ResMut<Settings>,
    mut next_scene: ResMut<NextScene>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            settings.wanted = Some(path_buf.clone());
            next_scene.open(Scene::Fitter);
        }
    }
}

/// A file that cannot be read leaves the last picture in place, or else the first bundled one.
fn read_picture(
    mut commands: Commands,
    mut settings: ResMut<Settings>,
    current: Option<Res<Picture>>,
    mut images: ResMut<Assets<Image>>,
    mut log: ResMut<EventLog>,
) {
    settings.complaint = None;
    let fallback = current.is_none().then(|| bundled(BUNDLED[0][0].1));
    for path in settings.wanted.take().into_iter().chain(fallback) {
        match Picture::read(&path, &mut images) {
            Ok(picture) => return commands.insert_resource(picture),
            Err(reason) => {
                let complaint = format!("Cannot open {}: {reason}", path.display());
                log.add(Kind::Note, complaint.clone());
                settings.complaint = Some(complaint);
            }
        }
    }
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    mut next_scene: ResMut<NextScene>,
    picture: Option<Res<Picture>>,
    mut editor: Editor,
    comparison: Option<ResMut<Comparison>>,
) {
    widgets::introduction(
        ui,
        "Four ways to fit a picture",
        "Pick a picture, or drop a PNG on the window.",
        "Drag the probe to see which are wrong. Click to add a point, drag to move it, scroll to \
         resize it and right-click to delete it.",
    );
    for row in BUNDLED {
        widgets::row(ui, row, |ui, (label, file)| {
            let showing = picture.as_ref().is_some_and(|picture| picture.path == bundled(file));
            if ui.add(Button::new(label).selected(showing)).clicked() {
                settings.wanted = Some(bundled(file));
                next_scene.open(Scene::Fitter);
            }
        });
    }
    if let Some(complaint) = &settings.complaint {
        ui.colored_label(palette::CORAL, complaint);
    }
    let Some((picture, mut comparison)) = picture.zip(comparison) else { return };

    let points = editor.points();
    comparison.set_points(&picture, &points);
    comparison.table(ui, &mut settings.shown);
    let code = match settings.shown {
        Mode::Rectangle => "FitSprite::trimmed()".into(),
        Mode::Points => {
            if ui.add(Slider::new(&mut settings.most_points, 1..=48).text("Most points")).changed()
            {
                next_scene.open(Scene::Fitter);
            }
            editor.controls(ui, &picture);
            rust_code(&points)
        }
        Mode::Outline => {
            let slider = Slider::new(&mut settings.most_vertices, 3..=256).logarithmic(true);
            if ui.add(slider.text("Most vertices")).changed() {
                comparison.set_outline(&picture, settings.most_vertices);
            }
            format!("FitSprite::outline({})", settings.most_vertices)
        }
        Mode::Pixels => "FitSprite::pixels()".into(),
    };
    show_code(ui, code);
}

fn show_code(ui: &mut Ui, code: String) {
    widgets::heading(ui, "Code");
    egui::Frame::new().fill(palette::BACKDROP).corner_radius(5).inner_margin(6).show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(44.0).auto_shrink(false).show(ui, |ui| {
            ui.add(
                Label::new(RichText::new(&code).monospace().color(palette::SKY)).selectable(true),
            );
        });
    });
    if ui.add_sized([ui.available_width(), 0.0], Button::new("Copy the code")).clicked() {
        ui.ctx().copy_text(code);
    }
}

fn rust_code(points: &[FittedPoint]) -> String {
    let line = |FittedPoint { position: Vec2 { x, y }, radius }: &FittedPoint| {
        format!("    (Vec2::new({x:.1}, {y:.1}), {radius:.1}),\n")
    };
    format!("HitPoints::with_radii([\n{}])", points.iter().map(line).collect::<String>())
}
