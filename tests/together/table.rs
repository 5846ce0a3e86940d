//! Dropping, snapping, pinching, dealing and selections, with our picking backend and with Bevy's.

mod walls;

use std::f32::consts::FRAC_PI_2;

use bevy::camera::{CameraPlugin, RenderTarget};
use bevy::mesh::MeshPlugin;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::sprite::SpritePickingPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::window::PrimaryWindow;

use crate::{FRAME, WINDOW, camera, preludes::*};

use crate::compat::{PressEvent, pointer_of};

const MOUSE: PointerId = PointerId::Mouse;
const FINGERS: [PointerId; 2] = [PointerId::Touch(0), PointerId::Touch(1)];
const PRESS: PointerAction = PointerAction::Press(PointerButton::Primary);
const RELEASE: PointerAction = PointerAction::Release(PointerButton::Primary);
const MOVE: PointerAction = PointerAction::Move { delta: Vec2::ONE };

#[derive(Resource, Default)]
struct Drops(Vec<[Entity; 2]>);

struct Table {
    app: App,
    window: Entity,
}

/// Our backend, Bevy's for sprites, and both at once.
fn tables() -> [Table; 3] {
    let both = [(true, false), (false, true), (true, true)];
    both.map(|(has_shapes, has_sprites)| table(has_shapes.then(default), has_sprites))
}

fn table(shapes: Option<HitTestPlugin>, has_sprites: bool) -> Table {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), MeshPlugin))
        .add_plugins((CameraPlugin, PickingPlugin, InteractionPlugin))
        .add_plugins(DragInertiaPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Drops>()
        .add_observer(|drop: On<Dropped>, mut drops: ResMut<Drops>| {
            drops.0.push([drop.entity, drop.zone]);
        });
    app.init_asset::<Image>().init_asset::<TextureAtlasLayout>();
    if let Some(plugin) = shapes {
        app.add_plugins(plugin);
    }
    if has_sprites {
        app.add_plugins(SpritePickingPlugin);
    }
    let world = app.world_mut();
    world.spawn_batch([MOUSE, FINGERS[0], FINGERS[1]]);
    let mut projection = Projection::Orthographic(OrthographicProjection::default_2d());
    projection.update(WINDOW.x, WINDOW.y);
    world.spawn((Camera2d, camera(), projection));
    let window = world.spawn((Window::default(), PrimaryWindow)).id();
    Table { app, window }
}

impl Table {
    /// A square of side 120.
    fn spawn(&mut self, place: Vec3, extras: impl Bundle) -> Entity {
        let size = Vec2::splat(120.0);
        let card = (Sprite::from_color(Color::WHITE, size), OrientedRect::from_size(size));
        let card = (card, Pickable::default(), Transform::from_translation(place), extras);
        let entity = self.app.world_mut().spawn(card).id();
        self.app.update();
        entity
    }

    /// Plays a frame with these inputs, at points of the world.
    fn frame(&mut self, inputs: &[(PointerId, PointerAction, Vec2)]) {
        for &(pointer, action, point) in inputs {
            let target = RenderTarget::default().normalize(Some(self.window)).unwrap();
            let location = Location { target, position: WINDOW / 2.0 + point.with_y(-point.y) };
            self.app.world_mut().write_message(PointerInput::new(pointer, location, action));
        }
        self.app.update();
    }

    fn press(&mut self, pointer: PointerId, point: Vec2) {
        self.frame(&[(pointer, MOVE, point), (pointer, PRESS, point)]);
    }

    fn rest_at(&mut self, point: Vec2) {
        (0..20).for_each(|_| self.frame(&[(MOUSE, MOVE, point)]));
    }

    fn let_go_at(&mut self, point: Vec2) {
        self.rest_at(point);
        self.frame(&[(MOUSE, RELEASE, point)]);
        (0..40).for_each(|_| self.frame(&[]));
    }

    fn transform(&self, entity: Entity) -> Transform {
        *self.app.world().get(entity).unwrap()
    }

    #[track_caller]
    fn assert_at(&self, entity: Entity, expected: Vec2) {
        let found = self.transform(entity).translation.xy();
        assert!(found.abs_diff_eq(expected, 0.01), "{found} is not {expected}");
    }

    fn drops(&self) -> &[[Entity; 2]] {
        &self.app.world().resource::<Drops>().0
    }
}

#[test]
fn reaching_a_zone_and_letting_go_in_one_frame_is_a_drop() {
    for mut table in tables() {
        let zone = table.spawn(vec3(300.0, 0.0, -2.0), DropZone::default());
        table.spawn(vec3(300.0, 0.0, -1.0), Draggable::default());
        let card = table.spawn(Vec3::ZERO, Draggable::default());
        table.press(MOUSE, Vec2::ZERO);
        table.frame(&[(MOUSE, MOVE, Vec2::X * 300.0), (MOUSE, RELEASE, Vec2::X * 300.0)]);
        assert_eq!(table.drops(), [[card, zone]]);
    }
}

#[test]
fn the_held_card_does_not_hide_a_zone_and_a_cancel_is_no_drop() {
    for mut table in tables() {
        let zone = table.spawn(vec3(300.0, 0.0, -1.0), DropZone::default());
        let card = table.spawn(Vec3::ZERO, Draggable::default());
        table.press(MOUSE, Vec2::ZERO);
        (0..3).for_each(|_| table.frame(&[(MOUSE, MOVE, Vec2::X * 300.0)]));
        assert!(table.app.world().entity(zone).contains::<DropHover>());
        assert_eq!(table.app.world().get(card), Some(&Pickable::default()));
        table.frame(&[(MOUSE, PointerAction::Cancel, Vec2::X * 300.0)]);
        assert!(
            table.drops().is_empty() && !table.app.world().entity(zone).contains::<DropHover>()
        );
    }
}

#[test]
fn a_release_snaps_to_the_grid() {
    for mut table in tables() {
        let card =
            table.spawn(Vec3::ZERO, (Draggable::default(), DragSnap::grid(Vec2::splat(32.0))));
        table.press(MOUSE, Vec2::ZERO);
        [MOVE, RELEASE].into_iter().for_each(|it| table.frame(&[(MOUSE, it, vec2(107.0, 41.0))]));
        table.assert_at(card, vec2(96.0, 32.0));
    }
}

#[test]
fn a_pinch_turns_and_scales_and_either_finger_drags_on() {
    let ([left, right], ends) = (FINGERS, [Vec2::Y * -75.0, Vec2::Y * 75.0]);
    for (land_together, lifted) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
        for mut table in tables() {
            let card = table.spawn(Vec3::ZERO, (Draggable::default(), DragPinch::default()));
            let landings = [(left, Vec2::X * -50.0), (right, Vec2::X * 50.0)]
                .map(|(finger, point)| [(finger, MOVE, point), (finger, PRESS, point)]);
            let frames = landings.as_flattened().chunks(if land_together { 4 } else { 2 });
            frames.for_each(|inputs| table.frame(inputs));
            table.frame(&[(left, MOVE, ends[0]), (right, MOVE, ends[1])]);
            let Transform { rotation, scale, .. } = table.transform(card);
            assert!(rotation.abs_diff_eq(Quat::from_rotation_z(FRAC_PI_2), 1e-4), "{rotation}");
            assert!(scale.abs_diff_eq(vec3(1.5, 1.5, 1.0), 1e-4), "{scale}");
            table.assert_at(card, Vec2::ZERO);

            table.frame(&[(FINGERS[lifted], RELEASE, ends[lifted])]);
            table.assert_at(card, Vec2::ZERO);
            table.frame(&[(FINGERS[1 - lifted], MOVE, ends[1 - lifted] + 10.0)]);
            table.assert_at(card, Vec2::splat(10.0));
        }
    }
}

#[test]
fn a_press_on_a_deck_deals_a_card_that_follows_the_pointer() {
    for (mut table, pointer) in tables().into_iter().zip([MOUSE, FINGERS[0], FINGERS[1]]) {
        let deck = table.spawn(Vec3::ZERO, ());
        table.app.world_mut().entity_mut(deck).observe(
            |press: On<PressEvent>, mut commands: Commands| {
                commands.spawn(Draggable::default()).start_drag(pointer_of(&press).0);
            },
        );
        table.press(pointer, Vec2::splat(20.0));
        let world = table.app.world_mut();
        let card = world.query_filtered::<Entity, With<Held>>().single(world).unwrap();
        table.frame(&[(pointer, MOVE, Vec2::splat(120.0))]);
        table.assert_at(card, Vec2::splat(100.0));
        table.assert_at(deck, Vec2::ZERO);
    }
}

#[test]
fn three_selected_cards_stop_together_inside_their_bounds() {
    for mut table in tables() {
        let bounds = DragBounds::new(Rect::new(-400.0, -300.0, 400.0, 300.0));
        let selected = (Draggable::default(), DragGroup::default(), bounds.with_margin(60.0));
        let places = [Vec3::ZERO, vec3(150.0, -50.0, 0.0), vec3(-150.0, 100.0, 0.0)];
        let cards = places.map(|place| table.spawn(place, selected));
        table.press(MOUSE, Vec2::ZERO);
        table.frame(&[(MOUSE, MOVE, vec2(600.0, 350.0))]);
        for (card, place) in cards.into_iter().zip(places) {
            table.assert_at(card, place.xy() + vec2(190.0, 140.0));
        }
    }
}

#[test]
fn a_card_held_by_its_edge_lands_on_the_slot_beneath_it_unless_the_pointer_is_on_another() {
    for (mut table, has_other) in
        [false, true].into_iter().flat_map(|it| tables().map(|table| (table, it)))
    {
        let slot = table.spawn(vec3(300.0, 0.0, -1.0), DropZone::default());
        let other = has_other.then(|| table.spawn(vec3(421.0, 0.0, -1.0), DropZone::default()));
        let card = table.spawn(Vec3::ZERO, Draggable::default());
        table.press(MOUSE, Vec2::X * 55.0);
        table.let_go_at(Vec2::X * 367.0);
        assert_eq!(table.drops(), [[card, other.unwrap_or(slot)]]);
        let world = table.app.world_mut();
        assert_eq!(world.query::<&PointerId>().iter(world).count(), 3);
    }
}

#[test]
fn each_of_a_group_lands_on_a_zone_of_its_own_if_all_have_one() {
    for (mut table, kinds) in
        [0b10, 0b100].into_iter().flat_map(|it| tables().map(|table| (table, it)))
    {
        let zone = |kinds| DropZone::default().accepting(kinds).centering();
        let zones = [
            table.spawn(vec3(300.0, 0.0, -1.0), zone(1)),
            table.spawn(vec3(310.0, 190.0, -1.0), zone(0b10)),
        ];
        let member = |kinds| (Draggable::default(), DragGroup::default(), DropKinds(kinds));
        let cards =
            [table.spawn(Vec3::ZERO, member(1)), table.spawn(Vec3::Y * 200.0, member(kinds))];
        table.press(MOUSE, Vec2::ZERO);
        table.let_go_at(Vec2::X * 290.0);
        if kinds == 0b10 {
            assert_eq!(table.drops(), [[cards[0], zones[0]], [cards[1], zones[1]]]);
            table.assert_at(cards[0], vec2(300.0, 0.0));
            table.assert_at(cards[1], vec2(310.0, 190.0));
        } else {
            assert!(table.drops().is_empty());
        }
    }
}

#[test]
fn a_return_and_a_snap_go_on_while_the_game_is_paused() {
    for (is_flicked, returns) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut table = table(None, true);
        let card = table.spawn(
            Vec3::ZERO,
            (Draggable::default(), Inertia::default(), DragSnap::grid(Vec2::splat(40.0))),
        );
        if returns {
            table.app.world_mut().entity_mut(card).insert(DragReturn::default());
        }
        table.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        table.press(MOUSE, Vec2::ZERO);
        (1..=10_u8)
            .for_each(|step| table.frame(&[(MOUSE, MOVE, Vec2::X * 11.0 * f32::from(step))]));
        if is_flicked {
            table.frame(&[(MOUSE, RELEASE, Vec2::X * 110.0)]);
        }
        table.let_go_at(Vec2::X * 110.0);
        table.assert_at(card, Vec2::X * if returns { 0.0 } else { 120.0 });
    }
}

#[test]
fn a_game_that_rounds_places_to_pixels_holds_nothing_up() {
    let mut table = table(None, true);
    let round = |mut all: Query<&mut Transform>| {
        all.iter_mut().for_each(|mut it| it.translation = it.translation.round())
    };
    table.app.add_systems(Update, round.after(DragInertiaSystems::All));
    let slot = table.spawn(vec3(400.0, 0.0, -1.0), DropZone::default());
    let card = table.spawn(Vec3::ZERO, Draggable::default());
    table.press(MOUSE, Vec2::X * 55.0);
    table.let_go_at(vec2(350.4, 0.4));
    assert_eq!(table.drops(), [[card, slot]]);
}

#[test]
fn a_card_on_a_rail_does_not_land_where_it_cannot_go() {
    let mut table = table(None, true);
    table.spawn(vec3(200.0, 100.0, -1.0), DropZone::default());
    let mut rail = Draggable::default();
    rail.axis = Some(DragAxis::X);
    table.spawn(Vec3::ZERO, rail);
    table.press(MOUSE, Vec2::Y * -55.0);
    table.rest_at(vec2(200.0, -55.0));
    table.frame(&[(MOUSE, RELEASE, vec2(200.0, 30.0))]);
    assert!(table.drops().is_empty());
}
