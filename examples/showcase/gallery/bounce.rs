//! Turns each `Collision` into a bounce, by changing `Inertia`. This file stands alone: copy it.
//!
//! It suits rectangles that have no parent, scale or offset. One without `Inertia` is a wall, and
//! one that is held pushes others without giving way.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

/// Bodies are parted by this much more than they overlap, so that a pile comes fully to rest.
const CLEARANCE: f32 = 0.1;

pub fn plugin(app: &mut App) {
    app.init_resource::<Surface>().add_systems(Update, bounce.before(DragInertiaSystems::All));
}

#[derive(Resource)]
pub struct Surface {
    /// The share of the closing speed that is given back, from 0 to 1.
    pub bounciness: f32,
    /// How well surfaces grip, which turns a glancing blow into spin.
    pub friction: f32,
}

impl Default for Surface {
    fn default() -> Self {
        Self { bounciness: 0.7, friction: 0.2 }
    }
}

fn bounce(
    mut collisions: MessageReader<Collision>,
    mut bodies: Query<Body>,
    surface: Res<Surface>,
    time: Res<Time>,
) {
    if time.delta().is_zero() {
        collisions.clear();
    }
    for hit in collisions.read() {
        let Ok([mut a, mut b]) = bodies.get_many_mut([hit.entity, hit.other]) else { continue };
        let Contact { point, normal, depth, .. } = hit.contact;
        let lightness = a.inverse_mass() + b.inverse_mass();
        if lightness == 0.0 {
            continue;
        }

        // Push both at the contact point: along the normal to bounce, and across it to rub.
        let closing = a.velocity_at(point) - b.velocity_at(point);
        if closing.dot(normal) > 0.0 {
            let to_stop = |way| closing.dot(way) / (a.give(point, way) + b.give(point, way));
            let blow = to_stop(normal) * (1.0 + surface.bounciness);
            let grip = blow * surface.friction;
            let impulse = normal * blow + normal.perp() * to_stop(normal.perp()).clamp(-grip, grip);
            a.push(point, -impulse);
            b.push(point, impulse);
        }

        // Then part them. The lighter one moves farther.
        let parting = (normal * (depth + CLEARANCE) / lightness).extend(0.0);
        let (a_share, b_share) = (a.inverse_mass(), b.inverse_mass());
        a.transform.translation -= parting * a_share;
        b.transform.translation += parting * b_share;
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    rect: &'static OrientedRect,
    transform: &'static mut Transform,
    inertia: Option<&'static mut Inertia>,
    held: Has<Held>,
}

impl BodyItem<'_, '_> {
    /// Mass goes by area. Zero means that nothing can move the body.
    fn inverse_mass(&self) -> f32 {
        let area = self.rect.size.element_product().abs();
        if self.inertia.is_none() || self.held || area == 0.0 { 0.0 } else { area.recip() }
    }

    /// The same for turning, as for an even plate.
    fn inverse_moment(&self) -> f32 {
        12.0 * self.inverse_mass() / self.rect.size.length_squared().max(f32::EPSILON)
    }

    fn arm(&self, point: Vec2) -> Vec2 {
        point - self.transform.translation.xy()
    }

    fn velocity_at(&self, point: Vec2) -> Vec2 {
        let Some(inertia) = &self.inertia else { return Vec2::ZERO };
        inertia.velocity + self.arm(point).perp() * inertia.spin
    }

    /// The speed that `point` gains along `way` from a unit impulse along it.
    fn give(&self, point: Vec2, way: Vec2) -> f32 {
        self.inverse_mass() + self.arm(point).perp_dot(way).powi(2) * self.inverse_moment()
    }

    fn push(&mut self, point: Vec2, impulse: Vec2) {
        let velocity = impulse * self.inverse_mass();
        let spin = self.arm(point).perp_dot(impulse) * self.inverse_moment();
        if let Some(inertia) = &mut self.inertia {
            inertia.velocity += velocity;
            inertia.spin += spin;
        }
    }
}
