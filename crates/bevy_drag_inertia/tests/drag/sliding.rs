//! Free bodies, in an app with no picking, as on a server.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;

#[test]
fn slowing_is_exponential_at_any_frame_rate() {
    for rate in [5, 60, 240] {
        let mut table = Table::without_picking();
        table.set_rate(rate.into());
        let inertia = Inertia::new(vec2(900.0, -300.0)).with_spin(2.0);
        let body = table.spawn((Draggable::default(), inertia.with_damping(3.0, 1.0)));
        table.steps(rate);
        let left = (-3f32).exp();
        assert_near(table.get::<Inertia>(body).velocity, inertia.velocity * left);
        assert_near(table.position(body), inertia.velocity * (1.0 - left) / 3.0);
        assert!((table.angle(body) - 2.0 * (1.0 - (-1f32).exp())).abs() < 1e-4);
    }
}

#[test]
fn a_body_rests_where_it_said_it_would_and_says_so_once() {
    for rate in [5, 60, 240] {
        let mut table = Table::without_picking();
        table.set_rate(rate.into());
        let inertia = Inertia::new(Vec2::X * 900.0).with_spin(-3.0).with_rest_speed(100.0);
        let start = at(10.0, 20.0);
        let body = table.spawn((inertia, start));
        table.steps(2 * rate);
        assert_eq!(table.seen().rests, [], "it is still turning");
        table.steps(2 * rate);
        assert_eq!(table.seen().rests, [body]);
        assert_near(table.position(body), vec2(410.0, 20.0));
        assert_near(inertia.resting_point(&start.into(), None).unwrap(), vec2(410.0, 20.0));
        assert!((table.angle(body) - inertia.remaining_turn().unwrap()).abs() < 1e-4);
    }
}

#[test]
fn a_body_at_rest_is_not_written_to() {
    let mut table = Table::without_picking();
    let body = table.spawn((Inertia::new(Vec2::X * 5.0), DragBounds::default()));
    let ticks = |table: &mut Table| {
        let transform = table.edit::<Transform>(body).last_changed();
        (transform, table.edit::<Inertia>(body).last_changed())
    };
    let at_spawn = ticks(&mut table);
    table.steps(60);
    let at_rest = ticks(&mut table);
    table.steps(60);
    assert_ne!(at_spawn, at_rest);
    assert_eq!(ticks(&mut table), at_rest);
}

#[test]
fn without_damping_a_body_never_rests() {
    let mut table = Table::without_picking();
    let inertia = Inertia::new(Vec2::X * 0.5).with_spin(0.001).with_damping(0.0, 0.0);
    let body = table.spawn(inertia);
    table.steps(120);
    assert_near(table.position(body), vec2(1.0, 0.0));
    assert_eq!(table.get::<Inertia>(body), inertia);
    assert_eq!(inertia.resting_point(&default(), None), None);
    assert_eq!(inertia.remaining_turn(), None);
}

#[test]
fn sliding_follows_virtual_time() {
    let mut table = Table::without_picking();
    let body = table.spawn(Inertia::new(Vec2::X * 100.0).with_damping(0.0, 0.0));
    table.clock().set_relative_speed(0.5);
    table.steps(60);
    table.clock().pause();
    table.steps(60);
    assert_near(table.position(body), vec2(50.0, 0.0));
    assert_eq!(table.seen().rests, []);
}

#[test]
fn velocity_and_spin_are_in_the_world_under_a_turned_and_mirrored_parent() {
    let mut table = Table::without_picking();
    let turned = Transform::from_rotation(Quat::from_rotation_z(1.0));
    let parent = table.spawn(turned.with_scale(vec3(2.0, -2.0, 1.0)));
    let inertia = Inertia::new(Vec2::X * 100.0).with_spin(0.5).with_damping(0.0, 0.0);
    let body = table.spawn((inertia, ChildOf(parent), Transform::from_xyz(0.0, 0.0, 3.0)));
    table.steps(60);
    assert_near(table.position(body), vec2(100.0, 0.0));
    assert!((table.angle(body) - 1.5).abs() < 1e-4);
    assert_eq!(table.get::<Transform>(body).translation.z, 3.0);
}

#[test]
fn the_app_can_bounce_move_and_stop_a_sliding_body() {
    let mut table = Table::without_picking();
    let body = table.spawn(Inertia::new(Vec2::X * 60.0).with_damping(0.0, 0.0));
    table.steps(30);
    table.edit::<Inertia>(body).velocity *= -1.0;
    table.edit::<Transform>(body).translation.y = 5.0;
    table.steps(10);
    table.edit::<Inertia>(body).stop();
    table.steps(10);
    assert_near(table.position(body), vec2(20.0, 5.0));
    assert_eq!(table.seen().rests, [body]);
}

#[test]
fn pushes_each_below_the_rest_speed_add_up() {
    let mut table = Table::without_picking();
    let body = table.spawn(Inertia::default());
    for _ in 0..240 {
        table.edit::<Inertia>(body).velocity.x += 20.0 / 60.0;
        table.step();
    }
    assert_within(table.get::<Inertia>(body).velocity, Vec2::X * 10.0, 0.2);
    assert_eq!(table.seen().rests, []);
}

#[test]
fn steps_too_small_for_the_transform_add_up() {
    let mut table = Table::without_picking();
    table.set_rate(5000.0);
    let bodies = [1.0, 0.5].map(|scale| {
        let parent = table.spawn(Transform::from_scale(Vec3::splat(scale)));
        table.spawn((at(100_000.0 / scale, 0.0), Inertia::new(Vec2::X * 20.0), ChildOf(parent)))
    });
    table.steps(7600);
    assert_eq!(table.seen().rests, bodies);
    for body in bodies {
        assert_near(table.position(body), vec2(100_009.5, 0.0));
    }
}

#[test]
fn a_body_slides_on_beneath_a_disabled_parent() {
    #[derive(Component)]
    struct Parked;
    for is_custom in [false, true] {
        let mut table = Table::with_plugins(|app: &mut App| {
            app.world_mut().register_disabling_component::<Parked>();
        });
        let grandparent = table.spawn(at(600.0, 0.0));
        let parent = table.spawn((at(400.0, 0.0), ChildOf(grandparent)));
        let bounds = DragBounds::new(Rect::new(900.0, -100.0, 1100.0, 100.0));
        let inertia = Inertia::new(Vec2::X * 60.0).with_damping(0.0, 0.0);
        let body = table.spawn((inertia, bounds, ChildOf(parent)));
        table.steps(10);
        if is_custom {
            table.entity(parent).insert(Parked);
        } else {
            table.entity(parent).insert(bevy::ecs::entity_disabling::Disabled);
        }
        table.steps(10);
        assert_near(table.get::<Transform>(body).translation.xy(), vec2(20.0, 0.0));
    }
}
