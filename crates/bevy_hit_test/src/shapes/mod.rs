//! The components that give an entity a shape. The rest of the crate sees only [`Compiled`].
//!
//! They are stored as the [other components](crate::components) are, under the same rules.

mod borrowed;
mod capsule;
mod compiled;
#[cfg(feature = "sprite")]
mod frames;
mod grid;
mod mask;
#[cfg(feature = "sprite")]
mod mirror;
mod piece;
mod points;
mod polygon;
mod polyline;
mod primitives;
mod rect;
mod runs;
mod shared;

use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

pub use borrowed::HitShape;
pub(crate) use compiled::{Compiled, Compiler, RecentShapes, ShapeSource};
use piece::Piece;
pub use points::HitPoint;
use rect::OrientedRect;

/// The rectangle is apart, since the collision world takes it anew with every move.
macro_rules! shapes {
    ($($file:ident::$shape:ident,)*) => {
        pub(crate) mod components {
            pub use super::rect::OrientedRect;
            $(pub use super::$file::$shape;)*
        }

        /// The entities that have a shape of their own.
        pub(crate) type HasShape = Or<(With<OrientedRect>, $(With<$file::$shape>),*)>;

        /// Those whose shape must be compiled again.
        pub(crate) type Reshaped = Or<($(Changed<$file::$shape>,)*)>;

        /// The same components, for those who scan whole tables.
        pub(crate) type Compilable = ($(Option<Ref<'static, $file::$shape>>,)*);

        pub(crate) fn change_ticks<'a>(
            ($($file,)*): ($(Option<ContiguousRef<'a, $file::$shape>>,)*),
        ) -> impl Iterator<Item = &'a [Tick]> {
            [$($file.map(|column| column.changed_ticks_slice())),*].into_iter().flatten()
        }

        /// Its item is a [`ShapeSource`], and begins with the rectangle.
        pub(crate) type AnyShape = AnyOf<(&'static OrientedRect, $(&'static $file::$shape),*)>;

        pub(crate) fn build(app: &mut App) {
            app.init_resource::<shared::Library>().register_type::<OrientedRect>();
            $(app.register_type::<$file::$shape>();)*
        }

        pub(crate) fn component_ids(world: &mut World) -> Vec<ComponentId> {
            vec![world.register_component::<OrientedRect>(), $(world.register_component::<$file::$shape>()),*]
        }
    };
}

macro_rules! shapes_and {
    ($($more:tt)*) => {
        shapes! {
            points::HitPoints,
            capsule::HitCapsule,
            polygon::HitPolygon,
            polyline::HitPolyline,
            grid::HitGrid,
            mask::HitMask,
            $($more)*
        }
    };
}

#[cfg(feature = "sprite")]
shapes_and!(frames::HitFrames,);
#[cfg(not(feature = "sprite"))]
shapes_and!();
