//! Saving and loading. Every later version must open the files in `fixtures` as they are.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_drag_inertia::prelude::*;
use serde::de::DeserializeSeed;

use crate::{logs, table::*};

type Components = (Draggable, Inertia, DragBounds);

const WORLD: &str = include_str!("../fixtures/world-0.1.ron");

/// What the fixtures hold. No field has its default value.
fn stored() -> Components {
    (
        Draggable::default()
            .with_button(PointerButton::Secondary)
            .with_threshold(5.0)
            .with_axis(DragAxis::X)
            .with_swing(30.0)
            .with_throw_speeds(20.0, 3000.0),
        Inertia::new(Vec2::X * 900.0).with_spin(1.5).with_damping(3.0, 4.0).with_rest_speed(0.5),
        DragBounds::new(Rect::new(-100.0, f32::NEG_INFINITY, 100.0, 80.0))
            .with_body_size(vec2(40.0, 20.0))
            .with_margin(2.0)
            .with_bounce(0.25),
    )
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the components hold no assets, but {path} was asked for")
    }
}

fn save(table: &Table, body: Entity) -> String {
    let world = table.app.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let builder = DynamicWorldBuilder::from_world(world, &registry);
    let saved = builder.extract_entity(body).build();
    saved.serialize(&registry).unwrap()
}

/// Loads a world of one body into a new app.
fn load(text: &str) -> (Table, Entity) {
    let mut table = Table::new();
    let world = table.app.world_mut();
    let registry = world.resource::<AppTypeRegistry>().clone();
    let deserializer =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    let mut ron = ron::Deserializer::from_str(text).unwrap();
    let loaded = deserializer.deserialize(&mut ron).unwrap();
    loaded.write_to_world(world, &mut default()).unwrap();
    let mut bodies = world.query_filtered::<Entity, With<Inertia>>();
    let body = bodies.single(world).unwrap();
    (table, body)
}

fn components(table: &Table, body: Entity) -> Components {
    (table.get(body), table.get(body), table.get(body))
}

#[test]
fn the_world_fixture_loads_saves_again_and_works() {
    let (table, body) = load(WORLD);
    assert_eq!(components(&table, body), stored());
    let (mut table, body) = load(&save(&table, body));
    assert_eq!(components(&table, body), stored());
    table.steps(180);
    assert_eq!(table.seen().rests, [body]);
    assert!((10.0..78.0).contains(&table.position(body).x));
}

#[test]
fn a_body_saved_while_held_loads_free_and_can_be_dragged() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    assert!(table.is_held(body));
    let (mut table, body) = load(&save(&table, body));
    assert!(!table.is_held(body));
    table.entity(body).insert(crate::backend::Card(Vec2::splat(100.0)));
    table.press(CENTRE);
    table.drag(vec2(20.0, 0.0), 1);
    assert_near(table.position(body), vec2(20.0, 0.0));
}

#[test]
fn fields_missing_from_a_world_take_their_defaults() {
    let dropped = ["threshold", "linear_damping", "margin"];
    let lines = WORLD.lines();
    let kept = lines.filter(|line| !dropped.iter().any(|field| line.contains(field)));
    let (table, body) = load(&kept.collect::<String>());
    let (draggable, inertia, bounds) = stored();
    let expected =
        (draggable.with_threshold(3.0), inertia.with_damping(2.0, 4.0), bounds.with_margin(0.0));
    assert_eq!(components(&table, body), expected);
}

#[test]
fn a_loaded_value_is_checked_like_any_other() {
    let (mut table, body) = load(&WORLD.replace("spin: 1.5", "spin: NaN"));
    table.steps(3);
    logs::assert_one_warning(&["Inertia::spin"]);
    assert_eq!(table.angle(body), 0.0);
}

#[cfg(feature = "serialize")]
#[test]
fn serde_opens_its_fixture_makes_a_round_trip_and_fills_in_missing_fields() {
    let parse = |text: &str| ron::from_str::<Components>(text).unwrap();
    assert_eq!(parse(include_str!("../fixtures/components-0.1.ron")), stored());
    assert_eq!(parse(&ron::to_string(&stored()).unwrap()), stored());
    assert_eq!(parse("((), (), ())"), Components::default());
}

#[cfg(feature = "serialize")]
#[test]
fn postcard_opens_its_fixture_and_writes_the_same() {
    let both = [stored(), Components::default()];
    let bytes = include_bytes!("../fixtures/components-0.1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((both, &[][..])));
    assert_eq!(postcard::to_allocvec(&both).unwrap(), bytes);
}

type TableComponents =
    (DragSnap, DragPinch, DragReturn, DragToFront, DragGroup, DropZone, DropKinds);

fn stored_for_a_table() -> TableComponents {
    (
        DragSnap::grid(vec2(8.0, 4.0)).with_origin(Vec2::ONE).with_angle_step(0.5).while_held(),
        DragPinch::default()
            .without_turning()
            .with_angle_limits(-1.0, 2.0)
            .with_scale_limits(0.5, 3.0),
        DragReturn::new(1.5),
        DragToFront::new(2.0, 7.0),
        DragGroup(6),
        DropZone::default().accepting(5).centering(),
        DropKinds(9),
    )
}

#[test]
fn the_table_fixture_loads_and_saves_again() {
    let (table, body) = load(include_str!("../fixtures/table-world.ron"));
    let (it, body) = load(&save(&table, body));
    let found: TableComponents = (
        it.get(body),
        it.get(body),
        it.get(body),
        it.get(body),
        it.get(body),
        it.get(body),
        it.get(body),
    );
    assert_eq!(found, stored_for_a_table());
}

#[cfg(feature = "serialize")]
#[test]
fn postcard_opens_the_table_fixture_and_writes_the_same() {
    let bytes = include_bytes!("../fixtures/table.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((stored_for_a_table(), &[][..])));
    assert_eq!(postcard::to_allocvec(&stored_for_a_table()).unwrap(), bytes);
}
