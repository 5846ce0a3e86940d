//! `bevy_rapier2d`: sensors without rigid bodies, which is its fastest way to find overlaps.

use bevy::{
    ecs::{message::MessageRegistry, system::SystemState},
    prelude::*,
};
use bevy_rapier2d::{
    parry::shape::SharedShape, prelude::*, rapier::dynamics::IntegrationParameters,
};

use super::{Answerer, Contender, Tally};
use crate::{
    check::Tolerance,
    probe::{self, Batch, Probe, Question},
    scene::{
        Piece, Role, Shape, Twist, convex_parts,
        lattices::{CELL, solid_cells},
        script::{Push, follow_habits, push_apart},
        walkers::Walker,
    },
    simulation::TIMESTEP,
};

pub struct Rapier;

impl Contender for Rapier {
    fn name(&self) -> &'static str {
        "rapier"
    }

    fn tolerance(&self) -> Tolerance {
        let slop = IntegrationParameters::default().allowed_linear_error();
        Tolerance { distance: slop.into(), angle: 0.0 }
    }

    fn install(&self, app: &mut App, twist: Twist) {
        let context = RapierContextInitialization::InitializeDefaultRapierContext {
            // The default limit would slow swept bullets down.
            integration_parameters: IntegrationParameters {
                normalized_max_linear_velocity: f32::MAX,
                ..default()
            },
            rapier_configuration: RapierConfiguration::new(1.0),
        };
        let mut plugin =
            RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(context);
        if twist.is_fixed() {
            plugin = plugin.in_schedule(FixedPostUpdate);
        }
        app.insert_resource(TimestepMode::Fixed { dt: TIMESTEP.as_secs_f32(), substeps: 1 })
            .add_plugins(plugin)
            .add_systems(Last, count_messages);
        // The plugin leaves this out, and its messages would pile up for ever.
        MessageRegistry::register_message::<CollisionEvent>(app.world_mut());
        if twist == Twist::Game {
            super::follow_animation(app, collider);
        }
        if twist.has_walkers() {
            app.add_systems(twist.update(), control_walkers).add_systems(Startup, link_walkers);
        }
        if twist.script().reads_contacts {
            app.add_systems(FixedLast, read_contacts);
        }
        if let Twist::Played(_) = twist {
            app.add_systems(twist.update(), super::follow_flips::<Collider>.after(follow_habits));
        }
        if twist == Twist::Swept {
            app.add_systems(PostUpdate, steer_bodies.before(RapierTransformPropagateSet));
        }
    }

    /// Rapier has no entity events, so it is spared the observers.
    fn equip(&self, entity: &mut EntityWorldMut, piece: &Piece, twist: Twist) {
        if let Shape::Map(map) = &piece.shape {
            return super::spawn_parts(entity, map, |part, piece| self.equip(part, piece, twist));
        }
        super::prepare_flips(entity, piece, collider);
        let collider = match super::trail(piece) {
            Some((tail, radius)) => Collider::capsule(tail, Vec2::ZERO, radius),
            None => super::shared(entity, &piece.shape, collider),
        };
        if piece.role == Role::Walker {
            entity.insert(controller(collider));
            return;
        }
        // By default it is a member of all groups, and sprites would hit hitboxes.
        let plain = matches!(twist, Twist::Game | Twist::Played(_)).then_some(Role::PLAIN);
        if let Some(layers) = piece.role.layers().or(plain) {
            entity.insert(CollisionGroups::new(
                Group::from_bits_retain(layers.memberships),
                Group::from_bits_retain(layers.filters),
            ));
        }
        // An absolute scale saves reading it from each transform.
        entity.insert((collider, ColliderScale::Absolute(Vec2::ONE)));
        if !(piece.role == Role::Tile && twist.has_walkers()) {
            entity.insert((Sensor, ActiveEvents::COLLISION_EVENTS, ActiveCollisionTypes::all()));
        }
        if twist == Twist::Swept && piece.moves() {
            entity.insert((RigidBody::Dynamic, Velocity::zero(), GravityScale(0.0)));
        }
    }

    fn pairs(&self, world: &mut World) -> Option<Vec<[Entity; 2]>> {
        let mut state = SystemState::<ReadRapierContext>::new(world);
        let contexts = state.get(world).expect("the plugin is installed");
        let context = contexts.single().expect("there is one context");
        let overlapping = context
            .simulation
            .intersection_pairs(context.colliders)
            .filter_map(|(a, b, overlaps)| overlaps.then_some([a, b]));
        // A swept body that passed through a sensor shows only in the messages.
        let started = world
            .resource::<Messages<CollisionEvent>>()
            .iter_current_update_messages()
            .filter_map(|event| match *event {
                CollisionEvent::Started(a, b, _) => Some([a, b]),
                CollisionEvent::Stopped(..) => None,
            });
        Some(overlapping.chain(started).collect())
    }

    fn answerer(&self) -> Option<Answerer> {
        Some(|world, question, probes, answers| {
            let batch = (question, probes, answers);
            world.run_system_cached_with(answer, batch).expect("the plugin is installed");
        })
    }
}

/// A walker has no collider of its own, which spares it the broad phase.
fn controller(shape: Collider) -> KinematicCharacterController {
    KinematicCharacterController {
        custom_shape: Some((shape, Vec2::ZERO, 0.0)),
        apply_impulse_to_dynamic_bodies: false,
        filter_groups: Some(CollisionGroups::new(Group::ALL, Group::from_bits_retain(Role::TILES))),
        ..default()
    }
}

/// The plugin does this only for colliders and bodies.
fn link_walkers(
    mut commands: Commands,
    walkers: Query<Entity, With<Walker>>,
    context: Single<Entity, With<DefaultRapierContext>>,
) {
    for walker in &walkers {
        commands.entity(walker).insert(RapierContextEntityLink(*context));
    }
}

fn control_walkers(mut walkers: Query<(&Walker, &mut KinematicCharacterController)>) {
    for (walker, mut controller) in &mut walkers {
        controller.translation = Some(walker.wish);
    }
}

fn collider(shape: &Shape) -> Collider {
    if let Some(radius) = shape.as_circle() {
        return Collider::ball(radius);
    }
    match shape {
        Shape::Rectangle { size } => Collider::cuboid(size.x / 2.0, size.y / 2.0),
        Shape::Circles { centers, radius } => {
            let ball = Collider::ball(*radius);
            Collider::compound(centers.iter().map(|&at| (at, 0.0, ball.clone())).collect())
        }
        Shape::Capsule { half_length, radius } => Collider::capsule_y(*half_length, *radius),
        Shape::Level { side } => Collider::voxels(Vec2::splat(CELL), &solid_cells(*side)),
        Shape::Polyline { vertices, radius } => {
            let capsule = |it: &[Vec2]| (Vec2::ZERO, 0.0, Collider::capsule(it[0], it[1], *radius));
            Collider::compound(vertices.windows(2).map(capsule).collect())
        }
        Shape::Map(_) => unreachable!("it is spawned in parts"),
        Shape::Hills(hills) => compound(&hills.convex_parts()),
        Shape::Polygon { vertices } | Shape::Picture { vertices } => {
            compound(&convex_parts(vertices))
        }
    }
}

fn compound(parts: &[Vec<Vec2>]) -> Collider {
    // The usual constructor would straighten out slight corners.
    let convex = |part: &[Vec2]| {
        Collider::from(
            SharedShape::convex_polyline_unmodified(part.to_vec()).expect("it has an area"),
        )
    };
    match parts {
        [whole] => convex(whole),
        _ => Collider::compound(parts.iter().map(|it| (Vec2::ZERO, 0.0, convex(it))).collect()),
    }
}

/// Rapier sweeps only dynamic bodies that it moves itself, so this turns each move into a velocity.
fn steer_bodies(
    mut bodies: Query<
        (&mut Transform, &GlobalTransform, &mut Velocity),
        With<RapierRigidBodyHandle>,
    >,
) {
    for (mut transform, before, mut velocity) in &mut bodies {
        let step = transform.translation - before.translation();
        velocity.linear = step.truncate() / TIMESTEP.as_secs_f32();
        transform.translation = before.translation();
    }
}

fn count_messages(mut events: MessageReader<CollisionEvent>, mut tally: ResMut<Tally>) {
    for event in events.read() {
        match event {
            CollisionEvent::Started(..) => tally.starts += 1,
            CollisionEvent::Stopped(..) => tally.ends += 1,
        }
    }
}

fn read_contacts(contexts: ReadRapierContext, mut enemies: Query<(&Transform, &mut Push)>) {
    let context = contexts.single().expect("there is one context");
    let pairs = context.simulation.intersection_pairs(context.colliders);
    pairs.filter(|it| it.2).for_each(|(a, b, _)| push_apart([a, b], &mut enemies));
}

fn answer((In(question), InRef(probes), InMut(answers)): Batch, contexts: ReadRapierContext) {
    let context = contexts.single().expect("there is one context");
    let rectangle = collider(&Shape::Rectangle { size: probe::SIZE });
    let shape = &*rectangle.raw;
    let undistanced = |entity| (entity, 0.0);

    for (probes, answers) in Probe::by_filter(probes, answers) {
        let Probe { range, layers, except, .. } = probes[0];
        let groups = CollisionGroups::new(Group::ALL, Group::from_bits_retain(layers));
        let groups = (layers != u32::MAX).then_some(groups);
        let filter = QueryFilter { groups, exclude_collider: except, ..default() };
        let cast = ShapeCastOptions {
            compute_impact_geometry_on_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(range)
        };
        context.with_query_pipeline(filter, |query| {
            for (probe, answer) in probes.iter().zip(answers) {
                let (origin, angle, direction) = (probe.origin, probe.angle, *probe.direction);
                match question {
                    Question::Point => {
                        answer.extend(query.intersect_point(origin).map(undistanced))
                    }
                    Question::Ray => answer.extend(query.cast_ray(origin, direction, range, true)),
                    Question::Overlap => {
                        answer.extend(query.intersect_shape(origin, angle, shape).map(undistanced));
                    }
                    Question::ShapeCast => {
                        let hit = query.cast_shape(origin, angle, direction, shape, cast);
                        answer.extend(hit.map(|(entity, hit)| (entity, hit.time_of_impact)));
                    }
                    Question::Nearest => {
                        let hit = query.project_point(origin, f32::MAX, true);
                        answer
                            .extend(hit.map(|(entity, hit)| (entity, hit.point.distance(origin))));
                    }
                }
            }
        });
    }
}
