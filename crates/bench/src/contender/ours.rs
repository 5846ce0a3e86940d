//! `bevy_hit_test`, as it comes.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hit_test::prelude::*;
use hit_test_2d::fit::{AlphaMask, PointSettings, fit_points};

use super::{Answerer, Contender, count_messages, count_observed};
use crate::{
    probe::{self, Batch, Probe, Question},
    scene::{
        Piece, Role, Shape, Twist,
        hills::Hills,
        lattices::{CELL, is_solid},
        script::{Habit, Push},
        sprites,
        walkers::{SpawnPoint, move_by_wish},
    },
};

pub struct Ours;

impl Contender for Ours {
    fn name(&self) -> &'static str {
        "ours"
    }

    fn install(&self, app: &mut App, twist: Twist) {
        app.add_plugins(match twist {
            _ if twist.is_fixed() => HitTestPlugin::new(FixedPostUpdate),
            Twist::OptedOut => HitTestPlugin::default().without_collision_messages(),
            _ => HitTestPlugin::default(),
        })
        .add_systems(Last, count_messages::<CollisionStart, CollisionEnd>);
        if twist.has_walkers() {
            app.add_systems(twist.update(), move_by_wish);
        }
        if twist.script().reads_contacts {
            app.add_systems(FixedLast, read_contacts);
        }
    }

    fn equip(&self, entity: &mut EntityWorldMut, piece: &Piece, twist: Twist) {
        // Only the peers need layers to keep flush tiles silent.
        if let Some(layers) =
            piece.role.layers().filter(|_| piece.role != Role::Tile || twist.has_walkers())
        {
            entity.insert(HitLayers::new(layers.memberships, layers.filters));
        }
        match &piece.shape {
            Shape::Rectangle { size } => entity.insert(OrientedRect::new(size.x, size.y)),
            Shape::Circles { centers, radius } => {
                entity.insert(HitPoints::new(centers.iter().copied(), *radius))
            }
            Shape::Capsule { half_length, radius } => {
                entity.insert(HitCapsule::upright(*radius, 2.0 * half_length))
            }
            Shape::Polygon { vertices } => entity.insert(HitPolygon::new(vertices.iter().copied())),
            Shape::Polyline { vertices, radius } => {
                entity.insert(HitPolyline::new(vertices.iter().copied()).with_radius(*radius))
            }
            &Shape::Hills(hills) if hills.is_mask => entity.insert(hills_as_mask(hills)),
            &Shape::Hills(hills) => entity.insert(hills_as_grid(hills)),
            Shape::Map(map) => entity.insert(HitGrid::from_fn(map.size, Vec2::splat(CELL), |at| {
                let [left, right] = map.heights(at);
                if left == right { HitCell::from(left > 0.0) } else { HitCell::slope(left, right) }
            })),
            Shape::Picture { vertices } if twist.has_sprites() => {
                entity.insert(FitSprite::outline(vertices.len() as u32))
            }
            Shape::Picture { .. } if twist == Twist::FittedPoints => {
                let points = super::shared(entity, &piece.shape, fitted_points);
                entity.insert(points)
            }
            Shape::Picture { .. } => {
                let mask = super::shared(entity, &piece.shape, mask);
                entity.insert(mask)
            }
            &Shape::Level { side } if twist == Twist::Respawning => {
                entity.insert(HitMask::from_fn(UVec2::splat(side), |_| true))
            }
            &Shape::Level { side } => {
                let cell = |at: UVec2| is_solid(at.as_ivec2() - side as i32 / 2);
                entity.insert(HitGrid::from_fn(UVec2::splat(side), Vec2::splat(CELL), cell))
            }
        };
        if matches!(piece.habit, Some(Habit::Flips(_))) {
            entity.insert(HitGroup);
        }
        if let Some(space) = piece.space {
            entity.insert(HitSpace(space));
        }
        if piece.role == Role::Walker && twist == Twist::Respawning {
            entity.insert((HitMover::default(), HitLayers::default(), SpawnPoint(piece.position)));
        } else if piece.role == Role::Walker {
            entity.insert(HitMover::new(Role::TILES).with_up(Dir2::Y));
        }
        if piece.is_swept || twist == Twist::Swept && piece.moves() {
            entity.insert(Swept::default());
        }
        if twist == Twist::Observers {
            entity.observe(count_observed::<CollisionStart>);
        }
    }

    fn pairs(&self, world: &mut World) -> Option<Vec<[Entity; 2]>> {
        let mut state = SystemState::<Collisions>::new(world);
        let collisions = state.get(world).expect("the plugin is installed");
        Some(collisions.iter().map(|hit| [hit.entity, hit.other]).collect())
    }

    fn answerer(&self) -> Option<Answerer> {
        Some(|world, question, probes, answers| {
            let batch = (question, probes, answers);
            world.run_system_cached_with(answer, batch).expect("the plugin is installed");
        })
    }
}

fn mask(picture: &Shape) -> HitMask {
    HitMask::from_fn(UVec2::splat(sprites::SIDE), sprites::pixels(picture))
}

fn hills_as_grid(hills: Hills) -> HitGrid {
    HitGrid::from_fn(UVec2::splat(hills.side), Vec2::splat(CELL), |cell| {
        let [left, right] = hills.heights_in(cell);
        HitCell::slope(left, right)
    })
}

fn hills_as_mask(hills: Hills) -> HitMask {
    let side = hills.side * CELL as u32;
    HitMask::from_fn(UVec2::splat(side), |pixel| {
        let at = (uvec2(pixel.x, side - 1 - pixel.y).as_vec2() + 0.5) / CELL;
        let [left, right] = hills.heights_in(at.as_uvec2());
        at.y.fract() < left.lerp(right, at.x.fract())
    })
}

/// As `FitSprite::points(16)` does it.
fn fitted_points(picture: &Shape) -> HitPoints {
    let mask = mask(picture);
    let alpha = AlphaMask::from_fn(mask.size().x, mask.size().y, |x, y| mask.get(uvec2(x, y)));
    let fit = fit_points(&alpha.expect("it is small"), PointSettings::new(16));
    HitPoints::with_radii(fit.points.iter().map(|point| (point.position, point.radius)))
}

fn read_contacts(mut hits: MessageReader<Collision>, mut enemies: Query<&mut Push>) {
    for hit in hits.read() {
        if let Ok([mut own, mut other]) = enemies.get_many_mut([hit.entity, hit.other]) {
            own.0 -= hit.contact.normal * hit.contact.depth;
            other.0 += hit.contact.normal * hit.contact.depth;
        }
    }
}

fn answer((In(question), InRef(probes), InMut(answers)): Batch, query: HitQuery) {
    let shape = OrientedRect::new(probe::SIZE.x, probe::SIZE.y);

    for (&Probe { origin, angle, direction, range, layers, except }, answer) in
        probes.iter().zip(answers)
    {
        let filter = HitFilter::in_layers(layers);
        let filter = if let Some(asker) = except { filter.except(asker) } else { filter };
        let place = || {
            Transform::from_translation(origin.extend(0.0))
                .with_rotation(Quat::from_rotation_z(angle))
        };
        match question {
            Question::Point => {
                answer.extend(query.at_point(origin, filter).iter().map(|hit| (hit.entity, 0.0)));
            }
            Question::Ray => {
                let hit = query.cast_ray(Ray2d::new(origin, direction), range, filter);
                answer.extend(hit.map(|hit| (hit.entity, hit.distance)));
            }
            Question::Overlap => {
                let hits = query.overlapping(&shape, place(), filter);
                answer.extend(hits.iter().map(|hit| (hit.entity, 0.0)));
            }
            Question::ShapeCast => {
                let hit = query.cast_shape(&shape, place(), direction, range, filter);
                answer.extend(hit.map(|hit| (hit.entity, hit.distance)));
            }
            Question::Nearest => {
                answer.extend(query.nearest(origin, filter).map(|hit| (hit.entity, hit.distance)));
            }
        }
    }
}
