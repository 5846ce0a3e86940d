//! The swarm's shapes, which circle the middle of the stage.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use super::Settings;
use crate::{
    art::Stencils,
    event_log::{EventLog, Kind},
    naming::Numbered,
    palette::{self, tint},
    scene::Prop,
    stage::{STAGE, pose},
};

/// The share of the stage that is covered. More shapes are smaller, so the crowd stays as thick.
const COVERAGE: f32 = 0.11;

#[derive(Component)]
pub struct Mote {
    /// Half the width and height of its orbit.
    orbit: Vec2,
    phase: f32,
    /// Radians a second, round the orbit and about itself.
    pace: f32,
    spin: f32,
    color: Color,
    overlaps: u32,
}

impl Mote {
    fn position(&self) -> Vec2 {
        Vec2::from_angle(self.phase) * self.orbit
    }
}

pub fn spawn(
    mut commands: Commands,
    settings: Res<Settings>,
    stencils: Res<Stencils>,
    mut log: ResMut<EventLog>,
) {
    let side = (STAGE.size().element_product() * COVERAGE / settings.count as f32).sqrt();
    let mut random = fastrand::Rng::with_seed(1);
    let mut between = |low: f32, high: f32| low + (high - low) * random.f32();

    for index in 0..settings.count {
        // The root spreads them evenly.
        let distance = between(0.0, 1.0).sqrt();
        let color = tint(palette::TEAL).mix(&tint(palette::VIOLET), distance);
        let mote = Mote {
            orbit: (STAGE.half_size() - 1.5 * side) * distance,
            phase: between(0.0, TAU),
            pace: between(0.06, 0.2) / (distance + 0.2),
            spin: between(-2.0, 2.0),
            color: color.mix(&tint(palette::FLOOR), between(0.2, 0.6)),
            overlaps: 0,
        };
        let is_disc = index % 3 == 0;
        // With a z of its own, each kind is drawn in one batch.
        let transform = pose(mote.position(), between(0.0, 360.0), f32::from(is_disc));
        let length = side * between(0.7, 1.3);
        if is_disc {
            let sprite = Sprite {
                image: stencils.disc.clone(),
                ..Sprite::from_color(mote.color, Vec2::splat(length))
            };
            commands.spawn((
                Prop,
                Numbered("Disc", index + 1),
                HitPoints::circle(length / 2.0),
                sprite,
                transform,
                mote,
            ));
        } else {
            let size = vec2(1.7, 0.55) * length;
            let sprite = Sprite::from_color(mote.color, size);
            commands.spawn((
                Prop,
                Numbered("Bar", index + 1),
                OrientedRect::from_size(size),
                sprite,
                transform,
                mote,
            ));
        }
    }
    log.add(Kind::Note, format!("{} shapes set off", settings.count));
}

pub fn drift(
    mut motes: Query<(&mut Mote, &mut Transform)>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    let seconds = time.delta_secs() * settings.speed;
    if seconds == 0.0 {
        return;
    }
    motes.par_iter_mut().for_each(|(mut mote, mut transform)| {
        mote.phase = (mote.phase + mote.pace * seconds) % TAU;
        transform.translation = mote.position().extend(transform.translation.z);
        transform.rotation =
            (Quat::from_rotation_z(mote.spin * seconds) * transform.rotation).normalize();
    });
}

/// Every start gets exactly one end, so counting them tells which shapes overlap something.
pub fn light_up(
    mut starts: MessageReader<CollisionStart>,
    mut ends: MessageReader<CollisionEnd>,
    mut motes: Query<(&mut Mote, &mut Sprite)>,
) {
    let starts = starts.read().flat_map(|start| [(start.entity, 1), (start.other, 1)]);
    let ends = ends.read().flat_map(|end| [(end.entity, -1), (end.other, -1)]);
    for (entity, change) in starts.chain(ends) {
        if let Ok((mut mote, mut sprite)) = motes.get_mut(entity) {
            mote.overlaps = mote.overlaps.saturating_add_signed(change);
            sprite.color = if mote.overlaps > 0 { tint(palette::CORAL) } else { mote.color };
        }
    }
}
