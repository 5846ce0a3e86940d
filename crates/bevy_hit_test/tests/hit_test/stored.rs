//! The stored form of the components. The files in `fixtures` are what users have saved, so they
//! are never edited: a new form gets new files.

use std::any::TypeId;

use bevy::asset::{AssetPath, LoadFromPath};
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy::world_serialization::{DynamicWorld, DynamicWorldBuilder};
use bevy_hit_test::prelude::*;
use serde::de::DeserializeSeed;

use crate::log::logged;
use crate::rig::*;
use crate::shapes::{frame, ring};

type All = (OrientedRect, HitPoints, HitLayers, HitBody, Swept);

fn samples() -> All {
    (
        OrientedRect::new(120.0, 80.0).with_offset(Vec2::new(1.5, -2.0)).with_angle(0.25),
        HitPoints::with_radii([(Vec2::ZERO, 16.0), (Vec2::new(0.0, 132.0), 0.0)]),
        HitLayers::new(0b10, 0b1001),
        HitBody,
        Swept::default(),
    )
}

#[test]
fn serde_reads_what_it_wrote_and_what_version_1_wrote() {
    for text in [&ron::to_string(&samples()).unwrap(), include_str!("fixtures/components_v1.ron")] {
        assert_eq!(ron::from_str::<All>(text).unwrap(), samples());
    }
    assert_eq!(ron::from_str("(size: (3, 4))"), Ok(OrientedRect::new(3.0, 4.0)));
}

#[test]
fn postcard_reads_and_writes_what_version_1_wrote() {
    let bytes = include_bytes!("fixtures/components_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((samples(), &[][..])));
    assert_eq!(postcard::to_allocvec(&samples()).unwrap(), bytes);
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("no asset is stored, but {path} was asked for")
    }
}

fn rig() -> Rig {
    Rig::prepared(HitTestPlugin::default(), |app| {
        _ = app.register_type::<Name>().register_type::<Transform>().register_type::<ChildOf>()
    })
}

fn load(text: &str) -> Rig {
    let mut rig = rig();
    let registry = rig.world().resource::<AppTypeRegistry>().clone();
    let reader =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    let stored: DynamicWorld =
        reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    stored.write_to_world(rig.world_mut(), &mut default()).unwrap();
    rig
}

fn saved_world() -> String {
    let mut rig = rig();
    let ship = rig.spawn((samples(), Name::new("stored ship")));
    let wing = rig.spawn((square(10.0), at(200.0, 0.0), ChildOf(ship)));
    let rock = rig.spawn((HitPoints::circle(5.0), at(208.0, 0.0)));
    rig.step();
    save(&rig, [ship, wing, rock])
}

fn save(rig: &Rig, entities: impl IntoIterator<Item = Entity>) -> String {
    let registry = rig.world().resource::<AppTypeRegistry>().read();
    let builder = DynamicWorldBuilder::from_world(rig.world(), &registry)
        .deny_component::<GlobalTransform>()
        .deny_component::<TransformTreeChanged>()
        .deny_component::<Children>();
    builder.extract_entities(entities.into_iter()).build().serialize(&registry).unwrap()
}

const WORLD_V1: &str = include_str!("fixtures/world_v1.ron");

#[test]
fn a_loaded_world_is_whole_and_works() {
    for text in [&saved_world(), WORLD_V1] {
        let mut rig = load(text);
        let mut ships =
            rig.world_mut()
                .query::<(Entity, &OrientedRect, &HitPoints, &HitLayers, &HitBody, &Swept)>();
        let (ship, rect, points, layers, body, swept) = ships.single(rig.world()).unwrap();
        assert_eq!((*rect, points.clone(), *layers, *body, *swept), samples());

        let frame = rig.step();
        assert_eq!(frame.counts(), [1, 1, 0]);
        assert_eq!(frame.hits[0].seen_from(ship).unwrap().contact.depth, 2.0);
    }
}

#[test]
fn loaded_values_are_checked() {
    let mut rig = load(
        &WORLD_V1.replace("radius: 16.0", "radius: -16.0").replace("stored ship", "damaged ship"),
    );
    assert!(!rig.covers(0.0, 0.0));
    assert!(matches!(&logged("damaged ship")[..], [line] if line.contains("negative radius")));
}

type Outlines = (HitCapsule, HitPolygon, HitPolyline);

fn outlines() -> Outlines {
    (
        HitCapsule::between(vec2(1.0, -2.0), vec2(3.0, 4.5), 1.5),
        frame(),
        HitPolyline::new(ring(30.0)).with_radius(2.0),
    )
}

#[test]
fn serde_reads_and_writes_the_stored_outlines() {
    let bytes = include_bytes!("fixtures/outlines_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((outlines(), &[][..])));
    assert_eq!(postcard::to_allocvec(&outlines()).unwrap(), bytes);
    for text in [&ron::to_string(&outlines()).unwrap(), include_str!("fixtures/outlines_v1.ron")] {
        assert_eq!(ron::from_str::<Outlines>(text).unwrap(), outlines());
    }
    assert_eq!(ron::from_str("(vertices: [(3, 4)])"), Ok(HitPolyline::new([vec2(3.0, 4.0)])));
}

#[test]
fn a_loaded_world_has_its_outlines() {
    let mut saved = rig();
    let entity = saved.spawn(outlines());
    saved.step();
    let text = save(&saved, [entity]);
    for text in [&text, include_str!("fixtures/world_outlines_v1.ron")] {
        let mut rig = load(text);
        let mut all = rig.world_mut().query::<(&HitCapsule, &HitPolygon, &HitPolyline)>();
        let (capsule, polygon, line) = all.single(rig.world()).unwrap();
        assert_eq!((*capsule, polygon.clone(), line.clone()), outlines());
        assert_eq!([2.0, 7.0, 15.0, 31.0].map(|x| rig.covers(x, 0.0)), [true, false, true, true]);
    }
}

type Lattices = (HitGrid, HitMask);

fn lattices() -> Lattices {
    let cell = |at: UVec2| {
        if at.y == 1 {
            HitCell::slope(0.0, 0.5).oriented(at.x as u8 * 4)
        } else {
            [HitCell::SOLID, HitCell::SOLID.one_way(), HitCell::EMPTY]
                [if at.y == 0 { at.x as usize / 2 } else { 2 }]
            .clone()
        }
    };
    let mask = HitMask::from_fn(uvec2(70, 3), |at| at.x > 30 * at.y);
    (
        HitGrid::from_fn(uvec2(3, 3), vec2(16.0, 8.0), cell),
        mask.with_offset(vec2(0.0, 50.0)).with_pixel_size(vec2(-1.0, 2.0)),
    )
}

#[test]
fn serde_reads_and_writes_the_stored_grid_and_mask() {
    let bytes = include_bytes!("fixtures/lattices_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((lattices(), &[][..])));
    assert_eq!(postcard::to_allocvec(&lattices()).unwrap(), bytes);
    assert_eq!(ron::from_str(include_str!("fixtures/lattices_v1.ron")), Ok(lattices()));
}

#[test]
fn a_loaded_world_has_its_grid_and_mask() {
    let mut saved = rig();
    let entity = saved.spawn(lattices());
    for text in [&save(&saved, [entity]), include_str!("fixtures/world_lattices_v1.ron")] {
        let mut rig = load(text);
        let (grid, mask) =
            rig.world_mut().query::<(&HitGrid, &HitMask)>().single(rig.world()).unwrap();
        assert_eq!((grid.clone(), mask.clone()), lattices());
        assert_eq!([-8.0, 9.0, 52.0].map(|y| rig.covers(0.0, y)), [true, false, true]);
    }
}

#[test]
fn stored_grids_and_masks_are_compact() {
    let (mut rng, size) = (fastrand::Rng::with_seed(1), uvec2(1024, 512));
    let hills = |at: UVec2| at.y > 200 + at.x % 400 / 8;
    let bits_each = |bytes: postcard::Result<Vec<u8>>| {
        8.0 * bytes.unwrap().len() as f32 / size.element_product() as f32
    };
    assert!(bits_each(postcard::to_allocvec(&HitMask::from_fn(size, hills))) < 0.1);
    assert!(bits_each(postcard::to_allocvec(&HitMask::from_fn(size, |_| rng.bool()))) < 1.5);
    assert!(bits_each(postcard::to_allocvec(&HitGrid::from_fn(size, Vec2::ONE, hills))) < 0.1);
    assert!(
        bits_each(postcard::to_allocvec(&HitGrid::from_fn(size, Vec2::ONE, |_| rng.bool()))) < 9.0
    );
}

#[test]
fn a_damaged_grid_or_mask_is_refused_with_the_cause() {
    let text = include_str!("fixtures/lattices_v1.ron");
    for (from, to, cause) in [
        ("size:(3,3)", "size:(3,4)", "needs 12 values, but its runs hold 9"),
        ("size:(3,3)", "size:(4294967295,4294967295)", "its size needs"),
        ("size:(70,3)", "size:(64,3)", "needs 3 values, but its runs hold 6"),
        ("(2,1)", "(2,9)", "cell 9"),
        ("(1.0,0.5)", "(16.0,0.5)", "outside its cell"),
        ("(-1.0,2.0)", "(NaN,2.0)", "NaN"),
    ] {
        let error = ron::from_str::<Lattices>(&text.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let vast = "(size:(65536,65536),offset:(0,0),pixel_size:(1,1),words:[(67108864,1)])";
    assert!(ron::from_str::<HitMask>(vast).unwrap_err().to_string().contains("16384"));

    let bytes = include_bytes!("fixtures/lattices_v1.postcard");
    let refused = (0..bytes.len()).filter(|&index| {
        let mut damaged = bytes.to_vec();
        damaged[index] ^= 0x81;
        postcard::from_bytes::<Lattices>(&damaged).is_err()
    });
    // The others change only a number.
    assert!(refused.count() > 20);
}

type Movers = (HitMover, OneWay);

fn movers() -> Movers {
    (
        HitMover::new(0b110).with_up(Dir2::NEG_X).with_max_slope(0.5).with_step_height(4.0),
        OneWay::new(Dir2::X),
    )
}

#[test]
fn serde_and_worlds_hold_the_stored_mover() {
    let bytes = include_bytes!("fixtures/movers_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((movers(), &[][..])));
    assert_eq!(postcard::to_allocvec(&movers()).unwrap(), bytes);

    let mut saved = rig();
    let entity = saved.spawn(movers());
    saved.step();
    for text in [&save(&saved, [entity]), include_str!("fixtures/world_movers_v1.ron")] {
        let mut rig = load(text);
        let mut all = rig.world_mut().query_filtered::<(&HitMover, &OneWay), With<Touching>>();
        assert_eq!(
            all.single(rig.world()).map(|(mover, one_way)| (*mover, *one_way)).ok(),
            Some(movers())
        );
    }
}

type Grouping = (HitGroup, HitDisabled, HitSpace, HitOrder);

const GROUPING: Grouping = (HitGroup, HitDisabled, HitSpace(300), HitOrder(u64::MAX - 1));

#[test]
fn serde_and_worlds_hold_the_stored_group_switch_space_and_order() {
    let bytes = include_bytes!("fixtures/grouping_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((GROUPING, &[][..])));
    assert_eq!(postcard::to_allocvec(&GROUPING).unwrap(), bytes);

    let mut saved = rig();
    let entity = saved.spawn(GROUPING);
    for text in [&save(&saved, [entity]), include_str!("fixtures/world_grouping_v1.ron")] {
        let mut rig = load(text);
        let mut all = rig.world_mut().query::<(&HitGroup, &HitDisabled, &HitSpace, &HitOrder)>();
        let (&group, &switch, &space, &order) = all.single(rig.world()).unwrap();
        assert_eq!((group, switch, space, order), GROUPING);
    }
}

type Responses = (Pushes, CornerSlip, HitBounce, HitCrowd);

fn responses() -> Responses {
    let crowd = HitCrowd::new(0b1001).along(Dir2::NEG_X).with_weight(2.0);
    (Pushes::new(0b110), CornerSlip(4.0), HitBounce::keeping(0.5), crowd)
}

#[test]
fn serde_and_worlds_hold_the_stored_responses() {
    let bytes = include_bytes!("fixtures/responses_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((responses(), &[][..])));
    assert_eq!(postcard::to_allocvec(&responses()).unwrap(), bytes);

    let mut saved = rig();
    let entity = saved.spawn(responses());
    saved.step();
    for text in [&save(&saved, [entity]), include_str!("fixtures/world_responses_v1.ron")] {
        let mut rig = load(text);
        let mut all = rig
            .world_mut()
            .query_filtered::<(&Pushes, &CornerSlip, &HitBounce, &HitCrowd), With<Touching>>();
        let (&pushes, &slip, &bounce, &crowd) = all.single(rig.world()).unwrap();
        assert_eq!((pushes, slip, bounce, crowd), responses());
    }
}

#[cfg(feature = "sprite")]
#[test]
fn serde_and_worlds_hold_the_stored_frames() {
    let ring = [Vec2::ZERO, Vec2::X, Vec2::ONE];
    let rect = OrientedRect::new(4.0, 2.0).with_offset(Vec2::Y).with_angle(0.5);
    let grid = HitGrid::from_fn(uvec2(2, 1), Vec2::ONE, |cell| cell.x == 1);
    let frames = HitFrames::default()
        .with(0, &(rect, HitPoints::circle(3.0), HitCapsule::upright(1.0, 2.0)))
        .with(7, &(HitPolygon::new(ring), HitPolyline::new(ring).with_radius(0.5)))
        .with(300, &(grid, HitMask::from_fn(uvec2(2, 2), |pixel| pixel.x == pixel.y)));
    let mut saved = rig();
    let entity = saved.spawn(frames.clone());

    let bytes = include_bytes!("fixtures/frames_v1.postcard");
    assert_eq!(postcard::take_from_bytes(bytes), Ok((frames.clone(), &[][..])));
    assert_eq!(postcard::to_allocvec(&frames).unwrap(), bytes);
    for text in [&save(&saved, [entity]), include_str!("fixtures/world_frames_v1.ron")] {
        let mut rig = load(text);
        let mut all = rig.world_mut().query::<(Entity, &HitFrames)>();
        let (entity, loaded) = all.single(rig.world()).unwrap();
        assert_eq!(loaded, &frames);
        rig.set(entity, Sprite::default());
        assert!(rig.covers(2.5, 0.0));
    }
}
