//! The package that holds the examples. This library only makes doctests of the manual's snippets.
//! `crates/manual` runs those that define functions.

#![cfg(doctest)]

macro_rules! compile_snippets {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

// The blocks of docs/tutorial.md build on each other, so only `crates/manual` compiles those.
compile_snippets! {
    readme: "../README.md",
    drag_readme: "../crates/bevy_drag_inertia/README.md",
    core_readme: "../crates/hit_test_2d/README.md",
    aseprite: "../docs/aseprite.md",
    contributing: "../docs/contributing.md",
    dragging: "../docs/dragging.md",
    events: "../docs/events.md",
    layers: "../docs/layers.md",
    ldtk: "../docs/ldtk.md",
    limits: "../docs/limits.md",
    movers: "../docs/movers.md",
    performance: "../docs/performance.md",
    queries: "../docs/queries.md",
    questions: "../docs/questions.md",
    servers: "../docs/servers.md",
    shapes: "../docs/shapes.md",
    sprites: "../docs/sprites.md",
    terrain: "../docs/terrain.md",
    tiled: "../docs/tiled.md",
}
