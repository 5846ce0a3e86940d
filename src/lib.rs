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
    dragging: "../docs/dragging.md",
    events: "../docs/events.md",
    how_it_works: "../docs/how-it-works.md",
    limits: "../docs/limits.md",
    movers: "../docs/movers.md",
    performance: "../docs/performance.md",
    queries: "../docs/queries.md",
    questions: "../docs/questions.md",
    servers: "../docs/servers.md",
    shapes: "../docs/shapes.md",
    sprites: "../docs/sprites.md",
    table: "../docs/table.md",
    terrain: "../docs/terrain.md",
}
