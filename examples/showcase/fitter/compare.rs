//! The four fits of one picture, and a probe that shows where they disagree.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{Button, Color32, Grid, RichText, Stroke, Ui};
use bevy_hit_test::{
    geometry::{
        Geometry, Mask, PointSet, Quad, Shape,
        fit::{FitQuality, FittedPoint, Hull, fit_outline},
        overlaps,
    },
    prelude::*,
};

use super::{Settings, picture::Picture};
use crate::{
    canvas::Canvas,
    event_log::{EventLog, Kind},
    palette,
    scene::Prop,
    selection::{Unselectable, press_only},
    stage::{STAGE, pose},
};

/// In world units.
const PROBE_RADIUS: f32 = 14.0;
const LONGEST_OUTLINED_SIDE: u32 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Rectangle,
    Points,
    Outline,
    Pixels,
}

impl Mode {
    const ALL: [Self; 4] = [Self::Rectangle, Self::Points, Self::Outline, Self::Pixels];

    pub fn color(self) -> Color32 {
        [palette::VIOLET, palette::SKY, palette::TEAL, palette::CREAM][self as usize]
    }
}

#[derive(Component)]
pub struct Probe;

/// For each mode. Shapes are in the picture's pixels.
#[derive(Resource)]
pub struct Comparison {
    fits: [(Geometry, FitQuality); 4],
    pixel_outline: Geometry,
    /// What the probe overlaps.
    hits: [bool; 4],
    /// As they were last measured.
    points: Vec<FittedPoint>,
}

pub fn spawn(mut commands: Commands, picture: If<Res<Picture>>, settings: Res<Settings>) {
    commands.insert_resource(Comparison::new(&picture, settings.most_vertices));

    commands
        .spawn((
            (Prop, Probe, Name::new("Probe"), Unselectable),
            // Large enough for a finger.
            (HitPoints::circle(3.0 * PROBE_RADIUS), press_only()),
            (Draggable::default(), DragBounds::new(STAGE)),
            pose(vec2(330.0, 280.0), 0.0, 400.0),
        ))
        .observe(log_hits);
}

fn log_hits(_: On<Released>, comparison: Res<Comparison>, mut log: ResMut<EventLog>) {
    log.add(
        Kind::Hit,
        format!("Probe hits: {}", comparison.names(|mode| comparison.hits[mode as usize])),
    );
}

/// A large picture's pixels are too many to draw around, so only some of them are.
fn outline_of(pixels: &Mask) -> Geometry {
    let stride = pixels.size().max_element().div_ceil(LONGEST_OUTLINED_SIDE).max(1);
    let size = pixels.size().map(|side| side.div_ceil(stride));
    let pixel_size = pixels.size().as_vec2() / size.as_vec2();
    let reduced =
        Mask::from_fn(size, |at| pixels.get(((at.as_vec2() + 0.5) * pixel_size).as_uvec2()));
    Geometry::from(&reduced.and_then(|it| it.placed(Vec2::ZERO, pixel_size)).unwrap_or_default())
}

impl Comparison {
    pub fn new(picture: &Picture, most_vertices: usize) -> Self {
        let rect = Hull::new(&picture.mask).smallest_rect(Vec2::ONE);
        let ring = Vec::from_iter(
            rect.map(|it| Quad::new(it.size).turned(it.angle).moved(it.center).corners()),
        );
        let pixels = Mask::try_from(&picture.mask).unwrap_or_default();
        let none = || (Geometry::default(), FitQuality::of_points(&picture.mask, &[]));
        let fits = [
            (
                Geometry::polygon(&ring).unwrap_or_default(),
                FitQuality::of_rings(&picture.mask, &ring),
            ),
            none(),
            none(),
            (Geometry::from(&pixels), FitQuality::EXACT),
        ];
        let mut comparison =
            Self { fits, pixel_outline: outline_of(&pixels), hits: [false; 4], points: Vec::new() };
        comparison.set_outline(picture, most_vertices);
        comparison
    }

    pub fn geometry(&self, mode: Mode) -> &Geometry {
        &self.fits[mode as usize].0
    }

    pub fn set_points(&mut self, picture: &Picture, points: &[FittedPoint]) {
        if self.points != points {
            let set = PointSet::new(points.iter().map(|it| (it.position, it.radius)));
            let quality = FitQuality::of_points(&picture.mask, points);
            self.fits[Mode::Points as usize] = (set.unwrap_or_default().into(), quality);
            self.points = points.into();
        }
    }

    pub fn set_outline(&mut self, picture: &Picture, most_vertices: usize) {
        let fit = fit_outline(&picture.mask, most_vertices);
        self.fits[Mode::Outline as usize] =
            (Geometry::polygon(fit.rings).unwrap_or_default(), fit.quality);
    }

    fn is_wrong(&self, mode: Mode) -> bool {
        self.hits[mode as usize] != self.hits[Mode::Pixels as usize]
    }

    fn names(&self, chosen: impl Fn(Mode) -> bool) -> String {
        let names =
            Mode::ALL.into_iter().filter(|&mode| chosen(mode)).map(|mode| format!("{mode:?}"));
        names.reduce(|all, name| format!("{all}, {name}")).unwrap_or("none".into())
    }

    pub fn table(&self, ui: &mut Ui, shown: &mut Mode) {
        Grid::new("comparison").min_col_width(42.0).spacing([8.0, 3.0]).show(ui, |ui| {
            for caption in ["by area", "match", "missed", "excess", "probe"] {
                ui.label(RichText::new(caption).small().weak());
            }
            ui.end_row();
            for (mode, (_, quality)) in Mode::ALL.into_iter().zip(&self.fits) {
                let name = RichText::new(format!("{mode:?}"));
                let name = if *shown == mode { name } else { name.color(mode.color()) };
                if ui
                    .add(Button::new(name).selected(*shown == mode).min_size([78.0, 0.0].into()))
                    .clicked()
                {
                    *shown = mode;
                }
                for share in [quality.iou, quality.missed, quality.excess] {
                    ui.label(format!("{:.1}%", share * 100.0));
                }
                let color = if self.is_wrong(mode) { palette::CORAL } else { palette::TEAL };
                ui.colored_label(color, if self.hits[mode as usize] { "hit" } else { "miss" });
                ui.end_row();
            }
        });
    }
}

pub fn draw(
    mut comparison: If<ResMut<Comparison>>,
    picture: If<Res<Picture>>,
    probe: Single<&Transform, With<Probe>>,
    settings: Res<Settings>,
    canvas: Res<Canvas>,
) -> Result {
    let (center, zoom) = (probe.translation.xy(), picture.zoom());
    let disc = PointSet::new([(center / zoom, PROBE_RADIUS / zoom)])?;
    comparison.hits =
        comparison.fits.each_ref().map(|(it, _)| overlaps(&it.into(), &Shape::from(&disc)));

    // The board draws the points.
    let place = GlobalTransform::from_scale(Vec3::splat(zoom));
    for mode in [Mode::Rectangle, Mode::Outline, Mode::Pixels] {
        let geometry = if mode == Mode::Pixels {
            &comparison.pixel_outline
        } else {
            comparison.geometry(mode)
        };
        if mode == settings.shown {
            canvas.geometry(geometry, &place, Stroke::new(5.0, palette::BACKDROP));
            canvas.geometry(geometry, &place, Stroke::new(2.5, mode.color()));
        } else if mode != Mode::Pixels {
            canvas.geometry(geometry, &place, Stroke::new(1.0, mode.color().gamma_multiply(0.7)));
        }
    }

    let is_hit = comparison.hits[Mode::Pixels as usize];
    let fill = if is_hit { palette::CORAL } else { palette::BACKDROP };
    canvas.circle(center, PROBE_RADIUS, fill.gamma_multiply(0.8), Stroke::new(2.0, palette::CREAM));
    let (text, color) = match Mode::ALL.into_iter().any(|mode| comparison.is_wrong(mode)) {
        true => (
            format!("Wrong: {}", comparison.names(|mode| comparison.is_wrong(mode))),
            palette::CORAL,
        ),
        false => ("Probe: all agree".into(), palette::TEXT),
    };
    canvas.tag(center + Vec2::Y * (PROBE_RADIUS + 20.0 * canvas.mark_size()), text, color);
    Ok(())
}
