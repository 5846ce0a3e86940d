//! One contender playing one scene in a headless app.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use bevy::{app::Plugins, diagnostic::FrameCount, prelude::*, time::TimeUpdateStrategy};

use crate::{
    check::Placed,
    contender::{AnyContender, Tally},
    scene::{
        Piece, Role, Scene, Shape, Twist, churn, game, games,
        motion::{Angle, Motion, move_pieces},
        script::{self, Habit, Interview, Push},
        sprites::{Atlas, animate},
        stretch::mirror_pieces,
        walkers::{Walker, choose_wishes, respawn_movers},
    },
};

pub const TIMESTEP: Duration = Duration::from_nanos(1_000_000_000 / 60);
const WARM_UP_FRAMES: u32 = 10;

/// Names the same piece in every contender's app, which an `Entity` does not.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceId(pub u32);

/// A piece whose pairs depend on the contender: only we sweep it, or a walker carries it.
#[derive(Component)]
struct Astray;

/// Overlapping pieces, each pair with the lower id first.
pub type Pairs = BTreeSet<[PieceId; 2]>;

/// Where every piece is.
pub type Layout = BTreeMap<PieceId, Placed>;

pub struct Simulation {
    pub contender: AnyContender,
    pub twist: Twist,
    pub app: App,
    period: u32,
}

impl Simulation {
    pub fn new(contender: AnyContender, scene: &Scene) -> Self {
        Self::with_plugins(contender, scene, ())
    }

    pub fn with_plugins<M>(contender: AnyContender, scene: &Scene, extra: impl Plugins<M>) -> Self {
        let (twist, period) = (scene.twist, scene.period());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TIMESTEP))
            .insert_resource(Time::<Fixed>::from_duration(TIMESTEP))
            .init_resource::<Tally>();
        if twist.has_sprites() {
            Atlas::install(&mut app, scene);
        }
        contender.install(&mut app, twist);
        app.add_plugins(extra);
        app.finish();
        app.cleanup();

        let mut spawner = Spawner { contender, twist, spawned: 0 };
        let mut entities = Vec::new();
        for piece in &scene.pieces {
            let parent = piece.parent.map(|index| entities[index]);
            entities.push(spawner.spawn(app.world_mut(), piece, parent));
        }

        match twist {
            Twist::Walkers => app.add_systems(First, choose_wishes),
            Twist::Respawning => app.add_systems(Update, respawn_movers),
            Twist::Mirrored => app.add_systems(Update, (move_pieces, mirror_pieces).chain()),
            Twist::Churn(arena) => {
                let churn =
                    churn::replace(entities, 10, spawner, move |rng| Piece::swarming(arena, rng));
                app.add_systems(Update, (churn, move_pieces).chain())
            }
            Twist::Waking => {
                let wakes = move |frame: Res<FrameCount>| (frame.0 + 1).is_multiple_of(period);
                app.add_systems(Update, move_pieces.run_if(wakes))
            }
            Twist::Played(_) => play(&mut app, scene, &entities, spawner),
            Twist::Game => {
                entities.retain(|&entity| app.world().get(entity) == Some(&Role::Shot));
                let churn = churn::replace(entities, game::BULLET_LIFE, spawner, game::bullet);
                if let Some(answerer) = contender.answerer() {
                    app.add_systems(Last, game::cast_rays(scene, answerer));
                }
                game::particles(&mut app);
                app.add_systems(First, choose_wishes)
                    .add_systems(Update, (churn, (move_pieces, animate)).chain())
            }
            _ => app.add_systems(twist.update(), move_pieces),
        };
        crate::threads::choose_executor(&mut app);

        Self { contender, twist, app, period }
    }

    /// Lets buffers grow and trees settle. Returns about how long a step takes after that.
    pub fn warm_up(&mut self) -> Duration {
        let steps = WARM_UP_FRAMES.div_ceil(self.period);
        let timed_step = |_| {
            let start = Instant::now();
            self.step();
            start.elapsed()
        };
        (0..steps).map(timed_step).min().unwrap_or_default()
    }

    /// Plays up to and including the next frame in which pieces move, and returns that frame's
    /// time in seconds. In most scenes that is every frame.
    pub fn step(&mut self) -> f64 {
        for _ in 1..self.period {
            self.app.update();
        }
        let start = Instant::now();
        self.app.update();
        start.elapsed().as_secs_f64()
    }

    /// `None` for the app without a plugin.
    pub fn pairs(&mut self) -> Option<Pairs> {
        let pairs = self.contender.pairs(self.app.world_mut())?;
        let ordered = |entities: [Entity; 2]| {
            let [a, b] = entities.map(|entity| self.id_of(entity));
            [a.min(b), a.max(b)]
        };
        Some(pairs.into_iter().map(ordered).collect())
    }

    /// The pairs that all contenders are to agree on.
    pub fn comparable_pairs(&mut self) -> Option<Pairs> {
        let mut pairs = self.pairs()?;
        let world = self.app.world_mut();
        let mut astray = world.query_filtered::<&PieceId, With<Astray>>();
        let astray: BTreeSet<_> = astray.iter(world).collect();
        pairs.retain(|pair| !pair.iter().any(|id| astray.contains(id)));
        Some(pairs)
    }

    pub fn layout(&mut self) -> Layout {
        let world = self.app.world_mut();
        let mut pieces = world.query::<(
            &PieceId,
            (&Shape, &Role, &GlobalTransform),
            (Has<Motion>, Has<ChildOf>),
        )>();
        pieces
            .iter(world)
            .map(|(&id, (shape, &role, transform), (moves, is_carried))| {
                (id, Placed::new(shape, role, transform, moves || is_carried))
            })
            .collect()
    }

    pub fn id_of(&self, entity: Entity) -> PieceId {
        let name = self.contender.name();
        let id = self.app.world().get(entity);
        *id.unwrap_or_else(|| panic!("{name} reported {entity}, which is no living piece"))
    }
}

/// Adds the systems of a scene that has a script.
fn play<'a>(app: &'a mut App, scene: &Scene, entities: &[Entity], spawner: Spawner) -> &'a mut App {
    let (script, update) = (scene.twist.script(), scene.twist.update());
    let those = |is_wanted: fn(&Piece) -> bool| {
        let all = scene.pieces.iter().zip(entities);
        Vec::from_iter(all.filter(|it| is_wanted(it.0)).map(|it| *it.1))
    };
    if let Some(asks) = script.asks {
        let askers = those(|it| it.habit == Some(Habit::Asks));
        let ask = script::ask(asks, askers, spawner.contender.answerer());
        app.init_resource::<Interview>().add_systems(Last, ask);
    }
    if let Some(arena) = script.darts {
        let (darts, new) =
            (those(|it| it.role == Role::Dart), move |rng: &mut _| games::dart(arena, rng));
        app.add_systems(
            update,
            churn::replace(darts, script::DART_LIFE, spawner, new).before(move_pieces),
        );
    }
    let moves = (script::forget_pushes, move_pieces, script::follow_habits).chain();
    app.add_systems(First, choose_wishes).add_systems(update, moves)
}

/// Turns pieces into a contender's entities, and numbers them.
pub struct Spawner {
    contender: AnyContender,
    twist: Twist,
    spawned: u32,
}

impl Spawner {
    pub fn spawn(&mut self, world: &mut World, piece: &Piece, parent: Option<Entity>) -> Entity {
        let id = PieceId(self.spawned);
        self.spawned += 1;
        let mut entity = match piece.motion {
            Some(motion) => world.spawn((piece.transform(), motion, Angle(piece.angle))),
            None => world.spawn(piece.transform()),
        };
        if let Some(parent) = parent {
            entity.insert(ChildOf(parent));
        }
        if let Twist::Carried { .. } = self.twist {
            let bearer = entity.id();
            entity = world.spawn((Transform::from_xyz(6.0, 0.0, 0.0), ChildOf(bearer)));
        }
        entity.insert((id, piece.shape.clone(), piece.role));
        if piece.is_swept || parent.is_some_and(|it| entity.world().get::<Walker>(it).is_some()) {
            entity.insert(Astray);
        }
        if let Some(habit) = piece.habit {
            entity.insert(habit);
        }
        if piece.role == Role::Enemy && self.twist.script().reads_contacts {
            entity.insert(Push::default());
        }
        if let Some(sprite) = entity.get_resource::<Atlas>().and_then(|it| it.sprite(&piece.shape))
        {
            entity.insert(sprite);
        }
        if piece.role == Role::Walker {
            entity.insert(Walker::new(id.0));
        }
        self.contender.equip(&mut entity, piece, self.twist);
        entity.id()
    }
}
