//! Only what a camera shows can be picked through it.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::stage::{NOTHING, Stage, square};

#[test]
fn a_hidden_shape_is_neither_picked_nor_in_the_way() {
    let mut stage = Stage::new();
    let lower = stage.spawn(square(0.0));
    let upper = stage.spawn((square(1.0), Visibility::Hidden));
    assert_eq!(stage.click(0.0, 0.0), [lower]);
    stage.insert(upper, Visibility::Inherited);
    assert_eq!(stage.click(0.0, 0.0), [upper]);
}

#[test]
fn a_bare_shape_hides_with_its_ancestors() {
    let mut stage = Stage::new();
    let root = stage.spawn((Transform::default(), Visibility::Visible));
    let joint = stage.spawn((Transform::default(), ChildOf(root)));
    let shape = stage.spawn((square(0.0), ChildOf(joint)));
    assert_eq!(stage.click(0.0, 0.0), [shape]);
    stage.insert(root, Visibility::Hidden);
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
    stage.insert(shape, Visibility::Visible);
    assert_eq!(stage.click(0.0, 0.0), [shape]);
}

#[test]
fn a_shape_must_share_a_render_layer_with_the_camera() {
    let mut stage = Stage::new();
    let plain = stage.spawn(square(0.0));
    let layered = stage.spawn((square(1.0), RenderLayers::layer(3)));
    assert_eq!(stage.click(0.0, 0.0), [plain]);
    stage.insert(stage.camera, RenderLayers::from_layers(&[2, 3]));
    assert_eq!(stage.click(0.0, 0.0), [layered]);
    stage.insert(stage.camera, RenderLayers::layer(2));
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
}

#[test]
fn a_bare_shape_has_the_render_layers_of_its_ancestors() {
    let mut stage = Stage::new();
    let parent = stage.spawn((Transform::default(), RenderLayers::layer(1)));
    let shape = stage.spawn((square(0.0), ChildOf(parent)));
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
    stage.insert(stage.camera, RenderLayers::layer(1));
    assert_eq!(stage.click(0.0, 0.0), [shape]);
}
