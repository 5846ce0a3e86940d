//! A `bevy_picking` backend on the true shapes.

use bevy::camera::visibility::{RenderLayers, VisibilityClass};
use bevy::ecs::system::SystemParam;
use bevy::picking::PickingSystems;
use bevy::picking::backend::ray::RayMap;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::prelude::*;
use hit_test_2d::ROUNDING;
use hit_test_2d::detector::Filter;

use crate::step::{HitWorld, self_and_ancestors};
use crate::{HitBody, HitPoints, OrientedRect};

/// A pointer is two tiny strokes and not a point, so that on the seam of two flush tiles it enters
/// one. Both run right and down, so an upright seam has one owner. A turned seam can run along
/// only one of them.
const STROKES: [Vec2; 2] = [Vec2::new(2.0, -1.0), Vec2::new(1.0, -2.0)];

/// A stroke's length as a share of the view's height: about a hundredth of a pixel, which spans
/// the cracks that rounding opens between tiles.
const STROKE_SHARE: f32 = 1e-5;

/// Settings for the picking backend, which [`HitTestPlugin`](crate::HitTestPlugin) adds.
///
/// A shape is picked where it was in the last step, flat at its entity's z, and the highest z is on
/// top. It must be visible and share a render layer with the camera. A shape that is not drawn
/// itself takes both from its ancestors.
///
/// Pointer events go to the shape's [`HitBody`] if it has one. The body's [`Pickable`] then decides
/// about hovering and blocking, and [`Pickable::IGNORE`] on a part leaves that part out.
///
/// An entity with a shape is picked by that shape alone. Other backends' hits on it are dropped, so
/// a sprite's empty corners neither pick it nor hide what lies beneath. Entities without a shape
/// are left to those backends, and all hits are sorted together.
///
/// To press a shape that is too thin to aim at, give it a larger child whose
/// [`HitLayers`](crate::HitLayers) accept no layer. That collides with nothing, and its pointer
/// events bubble up. A shape that is a member of no layer is not picked.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[non_exhaustive]
pub struct HitPickingSettings {
    /// If `false`, shapes are not picked and other backends are left alone. `true` by default.
    pub enabled: bool,
    /// If `true`, a shape is picked only if it or its body has [`Pickable`]. `false` by default.
    pub require_pickable: bool,
}

impl Default for HitPickingSettings {
    fn default() -> Self {
        Self { enabled: true, require_pickable: false }
    }
}

/// The entities that only this backend may pick.
type Shaped = Or<(With<OrientedRect>, With<HitPoints>, With<HitBody>)>;

/// The ids of the messages that this backend wrote in this frame.
#[derive(Resource, Default)]
struct OwnHits(Vec<usize>);

/// The entities whose [`Pickable::should_block_lower`] is off while the backends run.
#[derive(Resource, Default)]
struct Unblocked(Vec<Entity>);

pub(crate) fn build(app: &mut App) {
    use PickingSystems::{Backend, Hover, ProcessInput};

    let is_active = |settings: Res<HitPickingSettings>, rays: Option<Res<RayMap>>| {
        settings.enabled && rays.is_some()
    };
    app.register_type::<HitPickingSettings>()
        .init_resource::<HitPickingSettings>()
        .init_resource::<OwnHits>()
        .init_resource::<Unblocked>()
        .add_systems(
            PreUpdate,
            (
                suspend_blocking.run_if(is_active).after(ProcessInput).before(Backend),
                pick.run_if(is_active).in_set(Backend),
                (restore_blocking, drop_foreign_hits.run_if(is_active))
                    .after(Backend)
                    .before(Hover),
            ),
        );
}

/// Bevy's sprite and mesh backends stop at the first entity that blocks. If that hit were then
/// dropped, whatever lies beneath it would be lost too.
fn suspend_blocking(
    mut drawn: Query<(Entity, &mut Pickable), (Shaped, With<VisibilityClass>)>,
    mut unblocked: ResMut<Unblocked>,
) {
    for (entity, mut pickable) in &mut drawn {
        if std::mem::take(&mut pickable.bypass_change_detection().should_block_lower) {
            unblocked.0.push(entity);
        }
    }
}

fn restore_blocking(mut pickables: Query<&mut Pickable>, mut unblocked: ResMut<Unblocked>) {
    for entity in unblocked.0.drain(..) {
        if let Ok(mut pickable) = pickables.get_mut(entity) {
            pickable.bypass_change_detection().should_block_lower = true;
        }
    }
}

fn drop_foreign_hits(
    mut hits: MessageMutator<PointerHits>,
    own: Res<OwnHits>,
    shaped: Query<(), Shaped>,
) {
    for (hits, id) in hits.read_with_id() {
        if !own.0.contains(&id.id) {
            hits.picks.retain(|&(entity, _)| !shaped.contains(entity));
        }
    }
}

fn pick(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, &GlobalTransform, Option<&Projection>, Option<&RenderLayers>)>,
    shapes: Shapes,
    mut own: ResMut<OwnHits>,
    mut output: MessageWriter<PointerHits>,
) {
    own.0.clear();
    for (ray_id, ray) in rays.iter() {
        let Ok((camera, transform, projection, layers)) = cameras.get(ray_id.camera) else {
            continue;
        };
        let mut view = View {
            camera: ray_id.camera,
            layers: layers.unwrap_or_default(),
            origin: ray.origin,
            step: *ray.direction,
            max_depth: f32::INFINITY,
            height: None,
        };
        if let Some(Projection::Orthographic(projection)) = projection {
            let scale = transform.scale().abs();
            view.step *= scale.z;
            view.max_depth = projection.far - projection.near;
            view.height = Some(projection.area.height().abs() * scale.y);
        }
        let picks = shapes.picks(&view);
        if !picks.is_empty() {
            let hits = PointerHits::new(ray_id.pointer, picks, camera.order as f32);
            own.0.push(output.write(hits).id);
        }
    }
}

/// One pointer's ray through one camera.
struct View<'a> {
    camera: Entity,
    layers: &'a RenderLayers,
    /// On the near plane.
    origin: Vec3,
    /// One unit of depth along the ray. An orthographic camera counts in its own units, as Bevy's
    /// sprite backend does, so that the two backends' hits sort together.
    step: Vec3,
    max_depth: f32,
    /// In world units. In perspective there is none, and it is about as great as the depth.
    height: Option<f32>,
}

/// Where a ray crosses the plane of a shape.
#[derive(Clone, Copy)]
struct Crossing {
    body: Entity,
    position: Vec3,
    depth: f32,
}

#[derive(SystemParam)]
struct Shapes<'w, 's> {
    hits: Res<'w, HitWorld>,
    settings: Res<'w, HitPickingSettings>,
    unblocked: Res<'w, Unblocked>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    pickables: Query<'w, 's, &'static Pickable>,
    parents: Query<'w, 's, &'static ChildOf>,
    visibilities: Query<'w, 's, &'static InheritedVisibility>,
    layers: Query<'w, 's, AnyOf<(&'static RenderLayers, &'static VisibilityClass)>>,
}

impl Shapes<'_, '_> {
    /// Each body under the pointer, the nearest first.
    fn picks(&self, view: &View) -> Vec<(Entity, HitData)> {
        let mut found = Vec::new();
        let (start, slant) = (view.origin.xy(), view.step.xy());
        if slant == Vec2::ZERO {
            self.under(start, view.height.unwrap_or(0.0), Filter::ALL, |id| {
                found.extend(self.crossing(id, view));
            });
        } else {
            // A slanted ray crosses each shape's z at another place on its shadow.
            let length = view.max_depth * slant.length();
            self.hits.detector.cast_ray_all(start, slant, length, Filter::ALL, |hit| {
                let Some(crossing) = self.crossing(hit.id, view) else { return };
                let height = view.height.unwrap_or(crossing.depth);
                let only_this = Filter { layers: u32::MAX, accept: |id| id == hit.id };
                self.under(crossing.position.xy(), height, only_this, |_| found.push(crossing));
            });
        }

        // By z and not by depth, in which small steps of z are rounded away.
        let nearer = |a: &Crossing, b: &Crossing| {
            (a.position.z * view.step.z.signum()).total_cmp(&(b.position.z * view.step.z.signum()))
        };
        found.sort_by(|a, b| a.body.cmp(&b.body).then_with(|| nearer(a, b)));
        found.dedup_by_key(|crossing| crossing.body);
        found.sort_by(nearer);
        let hit = |Crossing { body, position, depth }| {
            (body, HitData::new(view.camera, depth, Some(position), Some(Vec3::Z)))
        };
        found.into_iter().map(hit).collect()
    }

    /// Visits the shapes that a pointer at `point` is on, most of them twice.
    fn under(
        &self,
        point: Vec2,
        view_height: f32,
        filter: Filter<impl Fn(u32) -> bool + Copy>,
        mut visit: impl FnMut(u32),
    ) {
        let length = STROKE_SHARE * view_height + 4.0 * ROUNDING * point.abs().max_element();
        for stroke in STROKES {
            self.hits.detector.cast_ray_all(point, stroke, length, filter, |hit| visit(hit.id));
        }
    }

    /// `None` if the shape cannot be picked in this view.
    fn crossing(&self, id: u32, view: &View) -> Option<Crossing> {
        let [body, shape] = self.hits.slots.body_and_shape(id);
        let z = self.transforms.get(shape).ok()?.translation().z;
        let depth = (z - view.origin.z) / view.step.z;
        let position = (view.origin + view.step * depth).with_z(z);
        let in_range = depth.is_finite() && (0.0..=view.max_depth).contains(&depth);
        // The body may have been despawned or disabled since the last step.
        let is_pickable = self.transforms.contains(body) && self.is_wanted(shape, body);
        (in_range && is_pickable && self.is_shown(shape, view.layers)).then_some(Crossing {
            body,
            position,
            depth,
        })
    }

    fn is_wanted(&self, shape: Entity, body: Entity) -> bool {
        let wish = |entity| {
            let pickable = self.pickables.get(entity).ok()?;
            Some(*pickable != Pickable::IGNORE || self.unblocked.0.contains(&entity))
        };
        wish(shape).or_else(|| wish(body)).unwrap_or(!self.settings.require_pickable)
    }

    fn is_shown(&self, shape: Entity, camera_layers: &RenderLayers) -> bool {
        let lineage = || self_and_ancestors(shape, &self.parents);
        let visibility = lineage().find_map(|entity| self.visibilities.get(entity).ok());
        // What is drawn has a `VisibilityClass`, and does not inherit render layers.
        let layers = lineage().find_map(|entity| self.layers.get(entity).ok());
        visibility.is_none_or(|visibility| visibility.get())
            && camera_layers.intersects(layers.and_then(|(layers, _)| layers).unwrap_or_default())
    }
}
