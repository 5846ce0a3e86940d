use bevy::prelude::*;

/// How a warning names an entity.
pub(crate) fn label(entity: Entity, name: Option<&Name>) -> String {
    match name {
        Some(name) => format!("Entity {entity} ({name})"),
        None => format!("Entity {entity}"),
    }
}
