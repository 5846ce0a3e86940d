//! What happens in a game, besides drifting and turning.

use std::f32::consts::FRAC_PI_2;

use bevy::{diagnostic::FrameCount, prelude::*};

use super::motion::{Angle, Motion};
use crate::contender::Answerer;
use crate::probe::{Answer, Probe, Question};

/// The radius of each in a horde.
pub const GIRTH: f32 = 10.0;

/// In frames.
pub const DART_LIFE: usize = 40;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Script {
    pub is_fixed: bool,
    pub has_walkers: bool,
    /// Whether each enemy adds up its [`Push`].
    pub reads_contacts: bool,
    /// Where darts come and go.
    pub darts: Option<Rect>,
    pub asks: Option<Asks>,
}

/// What each piece that [`Habit::Asks`] does in each frame. It leaves itself out.
#[derive(Clone, Copy, PartialEq)]
pub struct Asks {
    pub question: Question,
    /// They are spread over a quarter turn.
    pub times: usize,
    pub range: f32,
    pub layers: u32,
}

/// A number is the frame of its cycle in which it begins.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Habit {
    /// It goes along with all others that do, around a wide circle.
    Marches,
    /// It turns to face the other way every second.
    Flips(u32),
    /// It swings about its parent's origin.
    Swings(u32),
    Asks,
}

/// How far a piece would have to go to get out of its neighbours.
#[derive(Component, Default)]
pub struct Push(pub Vec2);

pub fn follow_habits(
    mut pieces: Query<(&Habit, &mut Transform, Option<&mut Motion>)>,
    frame: Res<FrameCount>,
) {
    let stride = Vec2::from_angle(frame.0 as f32 / 100.0);
    for (&habit, mut transform, motion) in &mut pieces {
        match (habit, motion) {
            (Habit::Marches, Some(mut motion)) => {
                transform.translation += stride.extend(0.0);
                motion.arena = motion.arena.translate(stride);
            }
            (Habit::Flips(start), _) if (start + frame.0).is_multiple_of(60) => {
                transform.scale.x *= -1.0;
            }
            (Habit::Swings(start), _) => {
                let turn = Quat::from_rotation_z(((start + frame.0) as f32 / 8.0).sin());
                transform.translation = turn * Vec3::X * transform.translation.length();
                transform.rotation = turn * Quat::from_rotation_z(FRAC_PI_2);
            }
            _ => {}
        }
    }
}

pub fn forget_pushes(mut pushes: Query<&mut Push>) {
    pushes.iter_mut().for_each(|mut push| push.0 = Vec2::ZERO);
}

/// For the peers, whose sensors make no contacts. This is quicker than having them make any.
pub fn push_apart(pair: [Entity; 2], enemies: &mut Query<(&Transform, &mut Push)>) {
    if let Ok([(a, mut on_a), (b, mut on_b)]) = enemies.get_many_mut(pair) {
        let (normal, distance) = (b.translation - a.translation).xy().normalize_and_length();
        on_a.0 -= normal * (2.0 * GIRTH - distance);
        on_b.0 += normal * (2.0 * GIRTH - distance);
    }
}

/// The last frame's questions and answers.
#[derive(Resource, Default)]
pub struct Interview {
    pub probes: Vec<Probe>,
    pub answers: Vec<Answer>,
}

/// The system that asks. With no one to answer, it still makes the questions.
pub fn ask(
    Asks { question, times, range, layers }: Asks,
    askers: Vec<Entity>,
    answerer: Option<Answerer>,
) -> impl FnMut(&mut World) {
    let fan: Vec<_> =
        (0..times).map(|nth| Rot2::radians(FRAC_PI_2 * nth as f32 / times as f32)).collect();
    move |world| {
        world.resource_scope(|world, interview: Mut<Interview>| {
            let Interview { probes, answers } = interview.into_inner();
            probes.clear();
            for asker in askers.iter().map(|&asker| world.entity(asker)) {
                let (transform, &Angle(angle)) = asker.components::<(&Transform, &Angle)>();
                let (origin, ahead) = (transform.translation.xy(), Rot2::radians(angle) * Dir2::X);
                let except = Some(asker.id());
                let probe = Probe { origin, angle, direction: ahead, range, layers, except };
                probes.extend(fan.iter().map(|&turn| Probe { direction: turn * ahead, ..probe }));
            }
            answers.resize_with(probes.len(), Answer::new);
            answers.iter_mut().for_each(Answer::clear);
            answerer.inspect(|answer| answer(world, question, probes, answers));
        });
    }
}
