//! `avian2d`: sensors on kinematic or static bodies. Without bodies it finds no pairs.

use avian2d::{
    character_controller::move_and_slide::MoveAndSlideHitData,
    dynamics::solver::islands::{IslandPlugin, IslandSleepingPlugin},
    parry::shape::SharedShape,
    physics_transform::PhysicsTransformConfig,
    prelude::*,
};
use bevy::prelude::*;

use super::{Answerer, Contender, count_messages, count_observed};
use crate::{
    check::Tolerance,
    probe::{self, Batch, Probe, Question},
    scene::{
        Piece, Role, Scene, Shape, Twist, convex_parts,
        lattices::{CELL, solid_cells},
        script::{Push, follow_habits, push_apart},
        walkers::Walker,
    },
    simulation::TIMESTEP,
};

pub struct Avian;

impl Contender for Avian {
    fn name(&self) -> &'static str {
        "avian"
    }

    /// Its sweeps stop a body at a wall, and report no passage through a sensor.
    fn can_play(&self, scene: &Scene) -> bool {
        scene.twist != Twist::Swept
    }

    /// It misses some shapes that are deep in voxels.
    fn finds_all_pairs(&self, scene: &Scene) -> bool {
        !scene.pieces.iter().any(|piece| matches!(piece.shape, Shape::Level { .. }))
    }

    fn tolerance(&self) -> Tolerance {
        Tolerance {
            distance: NarrowPhaseConfig::default().contact_tolerance.into(),
            // Its `transform_to_position` ignores smaller turns.
            angle: 0.1_f64.to_radians(),
        }
    }

    fn install(&self, app: &mut App, twist: Twist) {
        let plugins = match twist.is_fixed() {
            true => PhysicsPlugins::new(FixedPostUpdate),
            false => PhysicsPlugins::new(PostUpdate),
        };
        // Switches off work that sensors moved by their transforms have no use for. Sleep also
        // makes avian report stale pairs in the frame in which its bodies wake.
        let plugins = plugins
            .build()
            .disable::<PhysicsInterpolationPlugin>()
            .disable::<IslandPlugin>()
            .disable::<IslandSleepingPlugin>();
        app.insert_resource(PhysicsTransformConfig {
            position_to_transform: false,
            transform_to_collider_scale: false,
            ..default()
        })
        .insert_resource(NarrowPhaseConfig { match_contacts: false, ..default() })
        .add_plugins(plugins)
        .insert_resource(SubstepCount(1))
        .add_systems(Last, count_messages::<CollisionStart, CollisionEnd>);
        if twist.has_walkers() {
            app.add_systems(twist.update(), slide_walkers);
        }
        if twist.script().reads_contacts {
            app.add_systems(FixedLast, read_contacts);
        }
        if let Twist::Played(_) = twist {
            app.add_systems(twist.update(), super::follow_flips::<Collider>.after(follow_habits));
        }
        if twist == Twist::Game {
            super::follow_animation(app, collider);
        }
    }

    fn equip(&self, entity: &mut EntityWorldMut, piece: &Piece, twist: Twist) {
        if let Shape::Map(map) = &piece.shape {
            return super::spawn_parts(entity, map, |part, piece| self.equip(part, piece, twist));
        }
        super::prepare_flips(entity, piece, collider);
        let collider = match super::trail(piece) {
            Some((tail, radius)) => Collider::capsule_endpoints(radius, tail, Vec2::ZERO),
            None => super::shared(entity, &piece.shape, collider),
        };
        if piece.role == Role::Walker {
            entity.insert(WalkerShape(collider));
            return;
        }
        let body = if piece.moves() { RigidBody::Kinematic } else { RigidBody::Static };
        let layers = piece.role.layers().map_or_else(default, |layers| {
            CollisionLayers::from_bits(layers.memberships, layers.filters)
        });
        entity.insert((body, collider, layers));
        if !(piece.role == Role::Tile && twist.has_walkers()) {
            entity.insert((Sensor, CollisionEventsEnabled));
        }
        if twist == Twist::Observers {
            entity.observe(count_observed::<CollisionStart>);
        }
    }

    fn pairs(&self, world: &mut World) -> Option<Vec<[Entity; 2]>> {
        let graph = world.resource::<ContactGraph>();
        let touching = graph.iter_active_touching().chain(graph.iter_sleeping_touching());
        Some(touching.map(|pair| [pair.collider1, pair.collider2]).collect())
    }

    fn answerer(&self) -> Option<Answerer> {
        Some(|world, question, probes, answers| {
            let batch = (question, probes, answers);
            world.run_system_cached_with(answer, batch).expect("the plugin is installed");
        })
    }
}

/// It is no collider, which spares it the broad phase.
#[derive(Component)]
struct WalkerShape(Collider);

/// On all threads. It finds no floors, and does not follow the ground.
fn slide_walkers(mut walkers: Query<(&Walker, &WalkerShape, &mut Transform)>, mover: MoveAndSlide) {
    let (config, filter) =
        (MoveAndSlideConfig::default(), SpatialQueryFilter::from_mask(Role::TILES));
    walkers.par_iter_mut().for_each(|(walker, shape, mut transform)| {
        let (at, velocity) = (transform.translation.xy(), walker.wish / TIMESTEP.as_secs_f32());
        let accept = |_: MoveAndSlideHitData| MoveAndSlideHitResponse::Accept;
        let slid =
            mover.move_and_slide(&shape.0, at, 0.0, velocity, TIMESTEP, &config, &filter, accept);
        transform.translation = slid.position.extend(0.0);
    });
}

fn collider(shape: &Shape) -> Collider {
    if let Some(radius) = shape.as_circle() {
        return Collider::circle(radius);
    }
    match shape {
        Shape::Rectangle { size } => Collider::rectangle(size.x, size.y),
        Shape::Circles { centers, radius } => {
            let circle = Collider::circle(*radius);
            let part = |&center| (Position(center), Rotation::IDENTITY, circle.clone());
            Collider::compound(centers.iter().map(part).collect())
        }
        Shape::Capsule { half_length, radius } => Collider::capsule(*radius, 2.0 * half_length),
        Shape::Level { side } => Collider::voxels(Vec2::splat(CELL), &solid_cells(*side)),
        Shape::Map(_) => unreachable!("it is spawned in parts"),
        Shape::Polyline { .. } | Shape::Hills(_) => unreachable!("the matrix is played without it"),
        Shape::Polygon { vertices } | Shape::Picture { vertices } => {
            // The usual constructor would straighten out slight corners.
            let convex = |part| {
                Collider::from(
                    SharedShape::convex_polyline_unmodified(part).expect("it has an area"),
                )
            };
            match <[_; 1]>::try_from(convex_parts(vertices)) {
                Ok([whole]) => convex(whole),
                Err(parts) => Collider::compound(
                    parts
                        .into_iter()
                        .map(|part| (Position::default(), Rotation::IDENTITY, convex(part)))
                        .collect(),
                ),
            }
        }
    }
}

fn read_contacts(graph: Res<ContactGraph>, mut enemies: Query<(&Transform, &mut Push)>) {
    let pairs = graph.iter_active_touching();
    pairs.for_each(|pair| push_apart([pair.collider1, pair.collider2], &mut enemies));
}

fn answer((In(question), InRef(probes), InMut(answers)): Batch, query: SpatialQuery) {
    let shape = collider(&Shape::Rectangle { size: probe::SIZE });
    for (probes, answers) in Probe::by_filter(probes, answers) {
        let Probe { range, layers, except, .. } = probes[0];
        let filter = SpatialQueryFilter::from_mask(layers).with_excluded_entities(except);
        let cast = ShapeCastConfig {
            compute_contact_on_penetration: false,
            ..ShapeCastConfig::from_max_distance(range)
        };
        for (probe, answer) in probes.iter().zip(answers) {
            let (origin, angle, direction) = (probe.origin, probe.angle, probe.direction);
            let collect = |entity| {
                answer.push((entity, 0.0));
                true
            };
            match question {
                Question::Point => query.point_intersections_callback(origin, &filter, collect),
                Question::Ray => {
                    let hit = query.cast_ray(origin, direction, probe.range, true, &filter);
                    answer.extend(hit.map(|hit| (hit.entity, hit.distance)));
                }
                Question::Overlap => {
                    query.shape_intersections_callback(&shape, origin, angle, &filter, collect);
                }
                Question::ShapeCast => {
                    let hit = query.cast_shape(&shape, origin, angle, direction, &cast, &filter);
                    answer.extend(hit.map(|hit| (hit.entity, hit.distance)));
                }
                Question::Nearest => {
                    let hit = query.project_point(origin, true, &filter);
                    answer.extend(hit.map(|hit| (hit.entity, hit.point.distance(origin))));
                }
            }
        }
    }
}
