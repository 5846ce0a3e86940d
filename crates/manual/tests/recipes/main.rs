//! Runs each recipe of the manual in an app. A module here holds the tests of one page.

/// The code of a recipe, as it stands in the manual.
macro_rules! recipe {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
    };
}

mod aseprite;
mod dragging;
mod events;
mod game;
mod layers;
mod ldtk;
mod movers;
mod queries;
mod questions;
mod servers;
mod shapes;
mod sprites;
mod terrain;
mod tiled;
mod tutorial;

#[test]
fn every_recipe_is_run() {
    for name in env!("RECIPES").split(' ') {
        let (page, _) = name.split_once('.').unwrap();
        let tests = format!("{}/tests/recipes/{page}.rs", env!("CARGO_MANIFEST_DIR"));
        assert!(
            std::fs::read_to_string(tests).unwrap().contains(&format!("recipe!({name:?})")),
            "{name}"
        );
    }
}
