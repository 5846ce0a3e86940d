//! The package that holds the examples. This library only makes doctests of the manual's snippets.
//! `crates/manual` runs those that define functions.

#![cfg(doctest)]

macro_rules! compile_snippets {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

compile_snippets! {
    readme: "../README.md",
    architecture: "../docs/architecture.md",
    aseprite: "../docs/aseprite.md",
    ldtk: "../docs/ldtk.md",
    tiled: "../docs/tiled.md",
    dragging: "../docs/dragging.md",
    events: "../docs/events.md",
    how_it_works: "../docs/how-it-works.md",
    layers: "../docs/layers.md",
    limits: "../docs/limits.md",
    movers: "../docs/movers.md",
    other_engines: "../docs/other-engines.md",
    performance: "../docs/performance.md",
    picking: "../docs/picking.md",
    queries: "../docs/queries.md",
    questions: "../docs/questions.md",
    responses: "../docs/responses.md",
    saving: "../docs/saving.md",
    servers: "../docs/servers.md",
    shapes: "../docs/shapes.md",
    sprites: "../docs/sprites.md",
    sweeps: "../docs/sweeps.md",
    table: "../docs/table.md",
    terrain: "../docs/terrain.md",
    web: "../docs/web.md",
}
