//! Cards that are movers, dragged against walls.

use super::*;

const WALLS: u32 = 0b10;

impl Table {
    /// Its left face is at `x`, and it reaches 100 up and down from `y`.
    fn wall(&mut self, x: f32, y: f32) {
        let wall = (
            OrientedRect::new(20.0, 200.0),
            HitLayers::new(WALLS, HitLayers::NONE),
            Pickable::IGNORE,
        );
        self.app.world_mut().spawn((wall, Transform::from_xyz(x + 10.0, y, 0.0)));
        // Nothing can be picked before the first fixed step.
        (0..3).for_each(|_| self.frame(&[]));
    }

    /// As it is drawn, and to within a mover's gap.
    #[track_caller]
    fn assert_near(&self, entity: Entity, expected: Vec2) {
        let found = self.app.world().get::<GlobalTransform>(entity).unwrap().translation().xy();
        assert!(found.abs_diff_eq(expected, 0.2), "{found} is not {expected}");
    }
}

/// With hit testing in each frame, and in a fixed schedule that skips some.
fn tables_with_walls() -> [Table; 2] {
    [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)].map(|it| table(Some(it), false))
}

fn mover() -> impl Bundle {
    (Draggable::default(), HitMover::new(WALLS))
}

#[test]
fn a_group_of_movers_stays_rigid_whichever_of_them_a_wall_stops() {
    let places = [Vec2::ZERO, vec2(0.0, 250.0), vec2(-150.0, -250.0)];
    for (mut table, blocked) in (0..3).flat_map(|it| tables_with_walls().map(|table| (table, it))) {
        let cards =
            places.map(|place| table.spawn(place.extend(0.0), (mover(), DragGroup::default())));
        table.wall(places[blocked].x + 140.0, places[blocked].y);
        let assert_moved = |table: &Table, by: Vec2| {
            cards
                .into_iter()
                .zip(places)
                .for_each(|(card, place)| table.assert_near(card, place + by));
        };
        table.press(MOUSE, Vec2::ZERO);
        table.rest_at(vec2(205.0, 0.0));
        for y in 0..20_u8 {
            table.frame(&[(MOUSE, MOVE, vec2(205.0, y.into()))]);
            assert_moved(&table, vec2(80.0, y.into()));
        }
        table.frame(&[(MOUSE, MOVE, vec2(30.0, 0.0))]);
        assert_moved(&table, vec2(30.0, 0.0));
        table.let_go_at(vec2(300.0, 0.0));
        assert_moved(&table, vec2(80.0, 0.0));
    }
}

#[test]
fn a_mover_that_is_let_go_against_a_wall_snaps_as_far_as_that_allows() {
    for (mut table, reach) in
        [80.0, 75.0].into_iter().flat_map(|it| tables_with_walls().map(|table| (table, it)))
    {
        let card = table
            .spawn(Vec3::ZERO, (mover(), Inertia::default(), DragSnap::grid(Vec2::splat(40.0))));
        table.wall(reach + 60.0, 0.0);
        table.press(MOUSE, Vec2::ZERO);
        table.let_go_at(vec2(250.0, 13.0));
        table.assert_near(card, vec2(reach, 0.0));
    }
}

#[test]
fn a_blocked_card_is_dropped_where_it_is_and_not_where_the_pointer_is() {
    for (mut table, has_near_zone) in
        [false, true].into_iter().flat_map(|it| tables_with_walls().map(|table| (table, it)))
    {
        let far = table.spawn(vec3(300.0, 0.0, -1.0), DropZone::default());
        let near = has_near_zone.then(|| table.spawn(vec3(80.0, 0.0, -1.0), DropZone::default()));
        let card = table.spawn(Vec3::ZERO, mover());
        table.wall(140.0, 0.0);
        table.press(MOUSE, Vec2::ZERO);
        table.rest_at(Vec2::X * 300.0);
        assert!(!table.app.world().entity(far).contains::<DropHover>());
        table.let_go_at(Vec2::X * 300.0);
        table.assert_near(card, Vec2::X * 80.0);
        assert_eq!(table.drops(), near.map(|zone| [card, zone]).as_slice());
    }
}

#[test]
fn a_glide_along_a_wall_still_gives_way_to_the_app() {
    for mut table in tables_with_walls() {
        let card = table
            .spawn(Vec3::ZERO, (mover(), Inertia::default(), DragSnap::grid(Vec2::splat(40.0))));
        table.wall(135.0, 0.0);
        table.press(MOUSE, Vec2::ZERO);
        table.rest_at(vec2(250.0, 13.0));
        table.frame(&[(MOUSE, RELEASE, vec2(250.0, 13.0))]);
        (0..4).for_each(|_| table.frame(&[]));
        table.app.world_mut().entity_mut(card).insert(Transform::from_xyz(-101.0, 7.0, 0.0));
        (0..40).for_each(|_| table.frame(&[]));
        table.assert_near(card, vec2(-101.0, 7.0));
    }
}
