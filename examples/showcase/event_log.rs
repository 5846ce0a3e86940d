//! Puts what the two plugins report into words. Only entities with a `Name` are mentioned.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::{Part, prelude::*};

use crate::{host, naming::Overlaps, options::Options};

const LINES_KEPT: usize = 100;

pub fn plugin(app: &mut App) {
    let echo = app.world().resource::<Options>().log;
    app.insert_resource(EventLog { echo, ..default() })
        .add_systems(PreUpdate, |mut log: ResMut<EventLog>, time: Res<Time>| {
            log.seconds += time.delta_secs();
        })
        .add_systems(PostUpdate, log_collisions.after(HitTestSystems::Report))
        .add_observer(log_grab)
        .add_observer(log_release)
        .add_observer(log_rest);
}

#[derive(Resource, Default)]
pub struct EventLog {
    /// Oldest first.
    pub lines: VecDeque<Line>,
    /// Since the scene opened.
    seconds: f32,
    echo: bool,
}

pub struct Line {
    pub seconds: f32,
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Hit,
    Hand,
    Note,
}

impl EventLog {
    pub fn add(&mut self, kind: Kind, text: String) {
        if self.echo {
            host::print(&format!("{:6.2}  {text}", self.seconds));
        }
        if self.lines.len() == LINES_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(Line { seconds: self.seconds, kind, text });
    }

    pub fn start_over(&mut self, text: String) {
        self.lines.clear();
        self.seconds = 0.0;
        self.add(Kind::Note, text);
    }
}

pub fn log_collisions(
    mut starts: MessageReader<CollisionStart>,
    mut ends: MessageReader<CollisionEnd>,
    names: Query<&Name>,
    overlaps: Overlaps,
    mut log: ResMut<EventLog>,
) {
    for end in ends.read() {
        if let Ok([name, other]) = names.get_many([end.entity, end.other]) {
            log.add(Kind::Note, format!("{name} leaves {other}"));
        }
    }
    for start in starts.read().filter(|it| overlaps.is_reached(it.entity, it.other)) {
        // The side that has a corner or a point to name goes first.
        let has_detail = describe(start.contact.part).is_some();
        let start = if has_detail { *start } else { start.flipped() };
        if let Ok([name, other]) = names.get_many([start.entity, start.other]) {
            let detail = describe(start.contact.part).unwrap_or("no corner inside".into());
            log.add(Kind::Hit, format!("{name} hits {other}: {detail}"));
        }
    }
}

fn describe(part: Part) -> Option<String> {
    let corner = part.corners().first().map(|corner| format!("corner {}", corner.number()));
    let numbered = [("point", part.point()), ("side", part.side()), ("segment", part.segment())];
    corner.or(numbered.into_iter().find_map(|(kind, index)| Some(format!("{kind} {}", index?))))
}

type Places<'w, 's> = Query<'w, 's, (&'static Name, &'static Transform)>;

fn log_grab(grab: On<Grabbed>, places: Places, mut log: ResMut<EventLog>) {
    if let Ok((name, transform)) = places.get(grab.entity) {
        log.add(Kind::Hand, format!("{name} is grabbed at {}", place(transform)));
    }
}

fn log_release(release: On<Released>, places: Places, mut log: ResMut<EventLog>) {
    if let Ok((name, transform)) = places.get(release.entity) {
        log.add(Kind::Hand, format!("{name} is released at {}", place(transform)));
    }
}

fn log_rest(rest: On<CameToRest>, places: Places, mut log: ResMut<EventLog>) {
    if let Ok((name, transform)) = places.get(rest.entity) {
        log.add(Kind::Note, format!("{name} stops at {}", place(transform)));
    }
}

fn place(transform: &Transform) -> String {
    let IVec2 { x, y } = transform.translation.xy().round().as_ivec2();
    format!("{x}, {y}")
}
