//! The showcase in a web page. `desktop/mod.rs` is its twin, and `web/page.js` is the other side.

use std::io::{self, Cursor};

use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_egui::egui::{Button, Ui};

use crate::{
    fitter::PictureFile,
    options::Options,
    scene::{NextScene, Scene},
    showcase,
};

/// By this frame the panel has found its size, and the first picture is on the screen.
const FIRST_WHOLE_FRAME: u32 = 4;

mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./page.js")]
    extern "C" {
        pub fn parameter(name: &str) -> Option<String>;
        #[wasm_bindgen(js_name = isTouchScreen)]
        pub fn is_touch_screen() -> bool;
        pub fn reveal();
        #[wasm_bindgen(js_name = sceneOpened)]
        pub fn scene_opened(name: &str);
        pub fn notify(text: &str);
        pub fn print(line: &str);
        pub fn copy(text: &str);
        #[wasm_bindgen(js_name = chooseFile)]
        pub fn choose_file();
        #[wasm_bindgen(js_name = takeFile)]
        pub fn take_file() -> Option<ChosenFile>;

        pub type ChosenFile;
        #[wasm_bindgen(method, getter)]
        pub fn name(this: &ChosenFile) -> String;
        #[wasm_bindgen(method, getter)]
        pub fn bytes(this: &ChosenFile) -> Option<Vec<u8>>;
        /// Why there are no bytes.
        #[wasm_bindgen(method, getter)]
        pub fn problem(this: &ChosenFile) -> String;
    }
}

pub use page::print;

pub fn run() -> AppExit {
    let scene = page::parameter("scene").map_or(Ok(Scene::Gallery), |name| name.parse());
    let scene = scene.unwrap_or_else(|mistake| {
        page::notify(&format!("Sorry, {mistake}."));
        Scene::Gallery
    });
    let log = page::parameter("log").is_some();
    let window = Window {
        canvas: Some("#showcase".into()),
        fit_canvas_to_parent: true,
        // The browser keeps its keys, such as those that reload. The page's style stops scrolling.
        prevent_default_event_handling: false,
        ..default()
    };
    showcase(Options { scene, log, by_touch: page::is_touch_screen() }, window)
        .add_systems(Startup, |mut time: ResMut<Time<Virtual>>| time.pause())
        .add_systems(Update, (reveal, take_file, name_scene.run_if(resource_changed::<Scene>)))
        .run()
}

fn reveal(frame: Res<FrameCount>, mut time: ResMut<Time<Virtual>>) {
    if frame.0 == FIRST_WHOLE_FRAME {
        time.unpause();
        page::reveal();
    }
}

fn name_scene(scene: Res<Scene>) {
    page::scene_opened(&scene.name().to_lowercase());
}

fn take_file(mut next_scene: ResMut<NextScene>, mut commands: Commands) {
    if let Some(file) = page::take_file() {
        let bytes = file.bytes().ok_or_else(|| io::Error::other(file.problem()));
        commands.insert_resource(PictureFile::new(file.name(), bytes.map(Cursor::new)));
        next_scene.open(Scene::Fitter);
    }
}

/// Shows the way to open a picture of one's own.
pub fn offer_own_picture(ui: &mut Ui) {
    if ui.add_sized([ui.available_width(), 0.0], Button::new("Open your own PNG…")).clicked() {
        page::choose_file();
    }
}

pub fn copy(_: &Ui, text: String) {
    page::copy(&text);
}
