//! A picking backend for rectangles, and a mock of how bevy_egui blocks picking.

use bevy::{
    picking::{backend::prelude::*, pointer::PointerId},
    prelude::*,
};

/// A rectangle of this full size that can be picked.
#[derive(Component, Clone)]
pub struct Card(pub Vec2);

/// On a camera: an egui panel that covers these pixels.
#[derive(Component)]
pub struct Panel(pub Rect);

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, pick_cards.in_set(PickingSystems::Backend))
        .add_systems(PostUpdate, block_under_panels);
}

fn pick_cards(
    rays: Res<RayMap>,
    cameras: Query<&Camera>,
    cards: Query<(Entity, &Card, &GlobalTransform)>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let picks = cards.iter().filter_map(|(entity, card, transform)| {
            let depth = (transform.translation().z - ray.origin.z) / ray.direction.z;
            let point = ray.get_point(depth);
            let affine = transform.affine();
            let axes = Mat2::from_cols(affine.x_axis.xy(), affine.y_axis.xy());
            let local = axes.inverse() * (point - transform.translation()).xy();
            let inside = local.abs().cmple(card.0 / 2.0).all();
            inside.then(|| (entity, HitData::new(id.camera, depth, Some(point), None)))
        });
        let order = cameras.get(id.camera).unwrap().order as f32;
        hits.write(PointerHits::new(id.pointer, picks.collect(), order));
    }
}

/// Like bevy_egui, reports a hit on the camera in `PostUpdate`, which picking reads a frame late.
fn block_under_panels(
    panels: Query<(Entity, &Camera, &Panel)>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (entity, camera, panel) in &panels {
        for (&pointer, location) in &pointers {
            let location = location.location();
            if location.is_some_and(|location| panel.0.contains(location.position)) {
                let picks = vec![(entity, HitData::new(entity, 0.0, None, None))];
                hits.write(PointerHits::new(pointer, picks, camera.order as f32 + 0.6));
            }
        }
    }
}
