//! Compares the ways to fit a picture, lets you edit the points, and writes the Rust code.

mod board;
mod code;
mod compare;
mod picture;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Button, Label, RichText, Ui},
};

use crate::{
    art::{Png, png},
    canvas::Draw,
    event_log::{EventLog, Kind},
    host, palette,
    panel::{Introduction, Slider, widgets},
    scene::{NextScene, Open, Reset, Scene, SceneSettings},
};
use board::{Editor, Edits};
use compare::{Comparison, Mode};
use picture::Picture;
pub use picture::PictureFile;

const BUNDLED: [(&str, Png); 8] = [
    ("Ship", png!("shapes" / "ship")),
    ("Moon", png!("shapes" / "crescent")),
    ("Star", png!("shapes" / "star")),
    ("Ring", png!("shapes" / "ring")),
    ("Rock", png!("shapes" / "asteroid_large")),
    ("Block", png!("shapes" / "block_l")),
    ("Wave", png!("shapes" / "wave")),
    ("Planet", png!("shapes" / "disc")),
];

pub const INTRODUCTION: Introduction = Introduction {
    title: "Four ways to fit a picture",
    idea: "FitSprite takes a rectangle, points, an outline or the very pixels from a picture.",
    by_mouse: "Drag the probe to see which are wrong. Click to add a point, drag to move it, scroll \
        to resize it and right-click to delete it.",
    by_touch: "Drag the probe to see which are wrong. Tap to add a point. The panel has more \
        pictures.",
};

pub fn plugin(app: &mut App) {
    app.init_settings::<Settings>(Scene::Fitter)
        .init_resource::<Edits>()
        .add_systems(Reset(Scene::Fitter), |mut commands: Commands| {
            commands.insert_resource(PictureFile::from(BUNDLED[0].1))
        })
        .add_systems(Update, board::lock_unless_shown)
        .add_systems(Open(Scene::Fitter), (read_picture, board::spawn, compare::spawn).chain())
        .add_systems(
            EguiPrimaryContextPass,
            (measure_points, board::keep_edits, board::draw_points, compare::draw)
                .chain()
                .in_set(Draw::Scene)
                .run_if(resource_equals(Scene::Fitter)),
        );
}

#[derive(Resource)]
pub struct Settings {
    /// Why the last file could not be read.
    complaint: Option<String>,
    most_points: usize,
    most_vertices: usize,
    /// The one that stands out, and whose code is shown.
    shown: Mode,
    /// Whether a picture that has edited points opens with those, and not with a new fit.
    shows_edits: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            complaint: None,
            most_points: 14,
            most_vertices: 32,
            shown: Mode::Points,
            shows_edits: false,
        }
    }
}

/// A file that cannot be read leaves the last picture in place, or else the first bundled one.
fn read_picture(world: &mut World) {
    world.resource_mut::<Settings>().complaint = None;
    let fallback = (!world.contains_resource::<Picture>()).then(|| BUNDLED[0].1.into());
    for file in world.remove_resource::<PictureFile>().into_iter().chain(fallback) {
        let name = file.name.clone();
        match Picture::read(file, &mut world.resource_mut()) {
            Ok(picture) => return world.insert_resource(picture),
            Err(reason) => {
                let complaint = format!("Cannot open {name}: {reason}");
                world.resource_mut::<EventLog>().add(Kind::Note, complaint.clone());
                world.resource_mut::<Settings>().complaint = Some(complaint);
            }
        }
    }
}

fn measure_points(
    mut comparison: If<ResMut<Comparison>>,
    picture: If<Res<Picture>>,
    editor: Editor,
) {
    comparison.set_points(&picture, &editor.points());
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    mut next_scene: ResMut<NextScene>,
    picture: Option<Res<Picture>>,
    (mut editor, edits): (Editor, Res<Edits>),
    comparison: Option<ResMut<Comparison>>,
    mut commands: Commands,
) {
    for row in BUNDLED.chunks(4) {
        widgets::row(ui, row, |ui, &(label, file)| {
            let showing = picture.as_ref().is_some_and(|picture| picture.name == file.name);
            if ui.add(Button::new(label).selected(showing)).clicked() {
                commands.insert_resource(PictureFile::from(file));
                next_scene.open(Scene::Fitter);
            }
        });
    }
    host::offer_own_picture(ui);
    if let Some(complaint) = &settings.complaint {
        ui.colored_label(palette::CORAL, complaint);
    }
    let Some((picture, mut comparison)) = picture.zip(comparison) else { return };

    comparison.table(ui, &mut settings.shown);
    match settings.shown {
        Mode::Points => {
            if Slider::new("Most points", &mut settings.most_points, 1..=48).show(ui).is_changed {
                settings.shows_edits = false;
                next_scene.open(Scene::Fitter);
            }
            editor.controls(ui, &picture);
        }
        Mode::Outline => {
            let vertices = Slider::new("Most vertices", &mut settings.most_vertices, 3..=256);
            if vertices.logarithmic().show(ui).is_changed {
                comparison.set_outline(&picture, settings.most_vertices);
            }
        }
        Mode::Rectangle | Mode::Pixels => {}
    }
    let points = editor.points();
    if settings.shown == Mode::Points
        && edits.of(&picture).is_some_and(|edited| edited != points)
        && ui
            .add_sized([ui.available_width(), 0.0], Button::new("⟲ Bring back my points"))
            .clicked()
    {
        settings.shows_edits = true;
        next_scene.open(Scene::Fitter);
    }
    show_code(ui, code::for_mode(settings.shown, &points, settings.most_vertices, picture.size()));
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
        host::copy(ui, code);
    }
}
