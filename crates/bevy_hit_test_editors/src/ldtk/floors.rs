//! Keeps apart the levels that lie on top of each other: those of other depths and other worlds.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hit_test::HitSpace;

/// Marks a level whose space is ours to set.
#[derive(Component)]
pub(super) struct OtherFloor;

/// The selected level's floor stays in the project's space, with the player, wherever that is spawned.
/// With no selection, it is that of the first level in the project that is spawned.
pub(super) fn separate_floors(
    roots: Query<(&LdtkProjectHandle, &Children, Option<&HitSpace>)>,
    levels: Query<(Entity, &LevelIid, Option<&HitSpace>, Has<OtherFloor>)>,
    projects: Res<Assets<LdtkProject>>,
    selection: Option<Res<LevelSelection>>,
    mut commands: Commands,
) {
    for (handle, children, room) in &roots {
        let Some(project) = projects.get(handle) else { continue };
        let place = |iid: &String| {
            let indices = project.get_level_metadata_by_iid(iid)?.indices();
            let floor = (indices.world, project.get_raw_level_at_indices(indices)?.world_depth);
            Some(((indices.world, indices.level), floor))
        };
        let selected =
            selection.as_ref().and_then(|it| project.find_raw_level_by_level_selection(it));
        let spawned = || children.iter().filter_map(|it| levels.get(it).ok());
        let first = || spawned().filter_map(|it| place(it.1.get())).min();
        let Some((_, current)) = selected.and_then(|it| place(&it.iid)).or_else(first) else {
            continue;
        };

        for (level, iid, space, is_ours) in spawned() {
            let floor = place(iid.get()).map(|it| it.1).filter(|&floor| floor != current);
            let wanted =
                floor.map(|(world, depth)| spare_space(room.map_or(0, |it| it.0), world, depth));
            match wanted {
                _ if space.is_some() && !is_ours || space.copied() == wanted => {}
                Some(space) => _ = commands.entity(level).try_insert((space, OtherFloor)),
                None => _ = commands.entity(level).try_remove::<(HitSpace, OtherFloor)>(),
            }
        }
    }
}

/// In the upper half of all spaces, and different for 32,768 rooms, 256 worlds and 256 depths.
fn spare_space(room: u32, world: Option<usize>, depth: i32) -> HitSpace {
    HitSpace(
        1 << 31 | room << 16 | u32::from_be_bytes([0, 0, world.unwrap_or(0) as u8, depth as u8]),
    )
}
