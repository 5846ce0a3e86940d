//! Gives each exhibit its picture and its shadow.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use super::room::Exhibit;
use crate::{art::Stencils, palette::tint};

pub fn plugin(app: &mut App) {
    app.add_observer(dress);
}

fn dress(
    added: On<Add, Exhibit>,
    exhibits: Query<(&Exhibit, &OrientedRect)>,
    mut images: ResMut<Assets<Image>>,
    stencils: Res<Stencils>,
    mut commands: Commands,
) -> Result {
    let (&exhibit, &OrientedRect { size, .. }) = exhibits.get(added.entity)?;
    let mut entity = commands.entity(added.entity);
    match exhibit {
        Exhibit::Painting { file } => {
            let image = images.add(file.decode()?);
            let shadow = Sprite {
                image: stencils.blurred_square.clone(),
                ..Sprite::from_color(Color::BLACK.with_alpha(0.7), size * 1.3)
            };
            entity
                .insert(Sprite { image, custom_size: Some(size), ..default() })
                .with_child((shadow, Transform::from_xyz(0.0, 0.0, -8.0)));
        }
        Exhibit::Bar { color } => {
            entity.insert(Sprite::from_color(tint(color).with_alpha(0.8), size));
        }
    }
    Ok(())
}
