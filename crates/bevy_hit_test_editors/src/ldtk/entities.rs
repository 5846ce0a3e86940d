//! The shapes of an entity layer.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::{Definitions, RenderMode};
use bevy_ecs_ldtk::prelude::*;
use bevy_hit_test::OneWay;

use super::facts;
use crate::level::{Fact, Figure, Outline, Rules};

pub(super) fn add_shapes<'a>(
    layer: &LayerInstance,
    definitions: &Definitions,
    spawned: impl Iterator<Item = (Entity, &'a EntityIid, &'a Transform)>,
    rules: &Rules,
    commands: &mut Commands,
) {
    let around = [Fact::Name(layer.identifier.clone())];
    let instances: HashMap<_, _> = layer.entity_instances.iter().map(|it| (&*it.iid, it)).collect();
    for (entity, iid, transform) in spawned {
        let Some(&instance) = instances.get(iid.as_str()) else { continue };
        let Some(verdict) = rules.judge(&facts::of_entity(instance), &around, false) else {
            continue;
        };
        let definition = definitions.entities.iter().find(|it| it.uid == instance.def_uid);
        let figure = match (&verdict.cell, definition.map(|it| it.render_mode)) {
            (None, Some(RenderMode::Ellipse)) => Figure::new(Outline::Ellipse(Vec2::ONE)),
            (cell, _) => Figure::of_cell(cell.as_ref()),
        };
        // The loader centres an entity, and scales one that has been resized.
        let size = ivec2(instance.width, instance.height).as_vec2() / transform.scale.xy();
        let mut entity = commands.entity(entity);
        figure.on_tile(size, Vec2::ZERO).insert(&mut entity);
        entity.try_insert_if(OneWay::default(), || verdict.role.is_one_way);
        rules.insert(&verdict.role, &mut entity);
    }
}
