//! The ways of finding hits that are compared, each set up to its advantage.

mod avian;
mod bare;
mod ours;
mod parry;
mod rapier;

use bevy::{ecs::component::Mutable, prelude::*};

use crate::{
    check::Tolerance,
    probe::{Answer, Probe, Question},
    scene::{
        Piece, Role, Scene, Shape, Twist,
        map::Map,
        script::Habit,
        sprites::{Atlas, Cell},
    },
    simulation::PieceId,
};

pub type AnyContender = &'static dyn Contender;

pub const BARE: AnyContender = &bare::Bare;
pub const OURS: AnyContender = &ours::Ours;
pub const RAPIER: AnyContender = &rapier::Rapier;
pub const AVIAN: AnyContender = &avian::Avian;
pub const PARRY: AnyContender = &parry::Parry;
pub const ALL: [AnyContender; 5] = [BARE, OURS, RAPIER, AVIAN, PARRY];

pub trait Contender: Sync {
    fn name(&self) -> &'static str;

    fn can_play(&self, _scene: &Scene) -> bool {
        true
    }

    /// If not, it is timed all the same, but its pairs are not checked.
    fn finds_all_pairs(&self, _scene: &Scene) -> bool {
        true
    }

    /// How near to touching a pair must be for this contender to be excused for either answer.
    fn tolerance(&self) -> Tolerance {
        Tolerance::default()
    }

    /// Adds the plugin, and a reader that keeps the [`Tally`].
    fn install(&self, app: &mut App, twist: Twist);

    /// Gives a newly spawned piece its shape.
    fn equip(&self, entity: &mut EntityWorldMut, piece: &Piece, twist: Twist);

    /// The pairs that the last frame found, or `None` if it looks for none.
    fn pairs(&self, world: &mut World) -> Option<Vec<[Entity; 2]>>;

    /// How it answers queries, if it can.
    fn answerer(&self) -> Option<Answerer> {
        None
    }
}

/// Asks the question once for each probe, and adds what it finds to the answer beside that probe.
pub type Answerer = fn(&mut World, Question, &[Probe], &mut [Answer]);

impl PartialEq for dyn Contender {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

/// The colliders that have been made, and what from.
#[derive(Resource)]
struct Colliders<C>(Vec<(Shape, C)>);

/// Copies of anything but a rectangle or a circle share one collider, as ours share their geometry.
fn shared<C: Component + Clone>(
    entity: &mut EntityWorldMut,
    shape: &Shape,
    make: fn(&Shape) -> C,
) -> C {
    if matches!(shape, Shape::Rectangle { .. }) || shape.as_circle().is_some() {
        return make(shape);
    }
    entity.world_scope(|world| {
        let made =
            &mut world.get_resource_or_insert_with(|| Colliders::<C>(Vec::new())).into_inner().0;
        let index = made.iter().position(|(known, _)| known == shape).unwrap_or_else(|| {
            made.push((shape.clone(), make(shape)));
            made.len() - 1
        });
        made[index].1.clone()
    })
}

/// A flipping piece's collider as it is drawn, and mirrored.
#[derive(Component)]
struct Sides<C: Component>([C; 2], usize);

/// Swapping two colliders is quicker than scaling one.
fn prepare_flips<C: Component + Clone>(
    entity: &mut EntityWorldMut,
    piece: &Piece,
    make: fn(&Shape) -> C,
) {
    if let Some((Habit::Flips(_), mirrored)) = piece.habit.zip(piece.shape.mirrored()) {
        let sides = [&piece.shape, &mirrored].map(|it| shared(entity, it, make));
        entity.insert(Sides(sides, 0));
    }
}

fn follow_flips<C: Component<Mutability = Mutable> + Clone>(
    mut pieces: Query<(&Transform, &mut Sides<C>, &mut C)>,
) {
    for (transform, mut sides, mut collider) in &mut pieces {
        let side = usize::from(transform.scale.x < 0.0);
        if side != sides.1 {
            (*collider, sides.1) = (sides.0[side].clone(), side);
        }
    }
}

/// A peer gets a level as an entity for each of its convex parts, all under the level's id.
fn spawn_parts(level: &mut EntityWorldMut, map: &Map, equip: impl Fn(&mut EntityWorldMut, &Piece)) {
    let id = *level.get::<PieceId>().expect("it is a piece");
    let boxes = map.boxes.iter().map(|it| (it.center(), Shape::Rectangle { size: it.size() }));
    let slopes = map.slopes.iter().map(|corners| {
        (corners[0], Shape::Polygon { vertices: corners.map(|it| it - corners[0]).into() })
    });
    level.world_scope(|world| {
        for part in boxes.chain(slopes).map(|(at, it)| Piece::at(at, it).with_role(Role::Tile)) {
            equip(&mut world.spawn((id, part.transform())), &part);
        }
    });
}

/// For a dart: where it was a frame ago in its own space, and its radius.
fn trail(piece: &Piece) -> Option<(Vec2, f32)> {
    let motion = piece.motion.filter(|_| piece.role == Role::Dart)?;
    Some((Vec2::NEG_X * motion.velocity.length(), piece.shape.as_circle()?))
}

/// Gives each sprite the collider of the cell that it shows.
fn follow_animation<C: Component<Mutability = Mutable> + Clone>(
    app: &mut App,
    make: fn(&Shape) -> C,
) {
    let colliders: Vec<_> = app.world().resource::<Atlas>().pictures().iter().map(make).collect();
    let swap = move |mut sprites: Query<(&Cell, &mut C), Changed<Cell>>| {
        sprites.iter_mut().for_each(|(cell, mut collider)| *collider = colliders[cell.0].clone());
    };
    app.add_systems(Update, swap.after(crate::scene::sprites::animate));
}

/// The events that an app has read so far.
#[derive(Resource, Clone, Copy, Default)]
pub struct Tally {
    pub starts: usize,
    pub ends: usize,
    pub observed_starts: usize,
}

fn count_messages<Start: Message, End: Message>(
    mut starts: MessageReader<Start>,
    mut ends: MessageReader<End>,
    mut tally: ResMut<Tally>,
) {
    tally.starts += starts.read().count();
    tally.ends += ends.read().count();
}

fn count_observed<Start: EntityEvent>(_: On<Start>, mut tally: ResMut<Tally>) {
    tally.observed_starts += 1;
}
