//! Shares the window out between the stage and the panel, and points the camera to suit.

use bevy::prelude::*;

use crate::stage::STAGE;

/// At this size, a world unit is one logical pixel.
pub const WINDOW_SIZE: Vec2 = vec2(1280.0, 800.0);

/// In a window that is narrower or lower, the panel folds away.
const ROOMY: Vec2 = vec2(900.0, 500.0);
const PANEL_WIDTH: f32 = 320.0;
const BAR_HEIGHT: f32 = 48.0;
const CAPTION_HEIGHT: f32 = 150.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(Framing::new(WINDOW_SIZE, false))
        .init_resource::<Unfolded>()
        .add_systems(PreUpdate, frame_stage);
}

/// Whether the panel is out in a small window.
#[derive(Resource, Default)]
pub struct Unfolded(pub bool);

/// Places are in logical pixels from the window's top-left corner.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// In a small window, a strip that switches scenes and unfolds the panel.
    pub bar: Option<Rect>,
    pub panel: Option<Rect>,
    /// Room for the scene's introduction alone.
    pub caption: Option<Rect>,
    /// Of the stage.
    pub center: Vec2,
    /// Logical pixels to a world unit.
    pub zoom: f32,
}

impl Framing {
    fn new(size: Vec2, is_unfolded: bool) -> Self {
        let left_of = |x, top| Rect::new(0.0, top, x, size.y);
        let right_of = |x, top| Rect::new(x, top, size.x, size.y);
        let band = |top, bottom| Rect::new(0.0, top, size.x, bottom);
        if size.cmpge(ROOMY).all() {
            let panel = Some(left_of(PANEL_WIDTH, 0.0));
            return Self { panel, ..Self::stage_in(right_of(PANEL_WIDTH, 0.0), 20.0) };
        }

        let stage_in =
            |room| Self { bar: Some(band(0.0, BAR_HEIGHT)), ..Self::stage_in(room, 6.0) };
        let (height, full_stage) = (size.y - BAR_HEIGHT, size.x * STAGE.height() / STAGE.width());
        match (size.y > size.x, is_unfolded) {
            (false, false) => stage_in(band(BAR_HEIGHT, size.y)),
            (false, true) => {
                let edge = PANEL_WIDTH.min(size.x * 0.7);
                let panel = Some(left_of(edge, BAR_HEIGHT));
                Self { panel, ..stage_in(right_of(edge, BAR_HEIGHT)) }
            }
            (true, false) => {
                let stage = full_stage.min(height - CAPTION_HEIGHT);
                let top = BAR_HEIGHT + (height - stage - CAPTION_HEIGHT) / 2.0;
                Self {
                    caption: Some(band(top + stage, size.y)),
                    ..stage_in(band(top, top + stage))
                }
            }
            (true, true) => {
                let edge = BAR_HEIGHT + full_stage.min(height / 2.0);
                Self { panel: Some(band(edge, size.y)), ..stage_in(band(BAR_HEIGHT, edge)) }
            }
        }
    }

    fn stage_in(room: Rect, margin: f32) -> Self {
        // A minimised window may have no size at all.
        let zoom = ((room.size() - 2.0 * margin) / STAGE.size()).min_element().max(0.05);
        Self { bar: None, panel: None, caption: None, center: room.center(), zoom }
    }
}

fn frame_stage(
    window: Single<&Window>,
    unfolded: Res<Unfolded>,
    mut framing: ResMut<Framing>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
) {
    *framing = Framing::new(window.size(), unfolded.0);
    let (mut transform, mut projection) = camera.into_inner();
    let offset = (window.size() / 2.0 - framing.center) / framing.zoom;
    transform.translation = vec3(offset.x, -offset.y, 0.0);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = framing.zoom.recip();
    }
}

#[test]
fn nothing_covers_the_stage() {
    let sides = [320.0, 390.0, 499.0, 500.0, 768.0, 844.0, 900.0, 1280.0, 2560.0];
    for size in sides.into_iter().flat_map(|width| sides.map(|height| vec2(width, height))) {
        for is_unfolded in [false, true] {
            let framing = Framing::new(size, is_unfolded);
            let stage = Rect::from_center_size(framing.center, STAGE.size() * framing.zoom);
            assert!(stage.min.cmpge(Vec2::ZERO).all() && stage.max.cmple(size).all(), "{size}");
            for other in [framing.bar, framing.panel, framing.caption].into_iter().flatten() {
                assert!(stage.intersect(other).is_empty(), "{size}: {framing:?}");
            }
            assert_eq!(framing.panel.is_some(), is_unfolded || framing.bar.is_none(), "{size}");
        }
    }
}
