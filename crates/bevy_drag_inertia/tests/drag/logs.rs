//! Captures the crate's warnings, separately for each test's thread.

use std::{cell::RefCell, fmt::Debug, sync::Once};

use bevy::log::{
    Level,
    tracing::{Event, Subscriber, field::Field, subscriber::set_global_default},
    tracing_subscriber::{Layer, Registry, layer::Context, prelude::*},
};

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Capture;

impl<S: Subscriber> Layer<S> for Capture {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let source = event.metadata();
        if *source.level() == Level::WARN && source.target().starts_with("bevy_drag_inertia") {
            event.record(&mut |_: &Field, message: &dyn Debug| {
                WARNINGS.with_borrow_mut(|warnings| warnings.push(format!("{message:?}")));
            });
        }
    }
}

pub fn start() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| set_global_default(Registry::default().with(Capture)).unwrap());
    WARNINGS.take();
}

/// The warnings since the last call.
pub fn take() -> Vec<String> {
    WARNINGS.take()
}

#[track_caller]
pub fn assert_one_warning(naming: &[&str]) {
    let warnings = take();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    for word in naming {
        assert!(warnings[0].contains(word), "no {word:?} in {warnings:?}");
    }
}
