use std::fmt;

use bevy::prelude::*;
use hit_test_2d::world::Space;

use crate::events::KeptSide;
use crate::{HitLayer, HitLayers, HitSpace, Side};

/// Which entities a [`HitQuery`](crate::HitQuery) considers. By default, all in space 0.
///
/// Each call narrows it further, except that [`space`](Self::space) chooses another space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Wall;
/// # fn system(gun: Entity, walls: Query<(), With<Wall>>) {
/// let not_the_gun = HitFilter::in_layers(0b110).except(gun);
/// let only_walls = HitFilter::default().only(&walls);
/// # }
/// ```
#[derive(Clone)]
pub struct HitFilter<'a> {
    pub(super) layers: u32,
    pub(super) space: HitSpace,
    pub(super) has_one_ways: bool,
    /// Few filters have more, so those take no allocation.
    first_rules: [Option<Rule<'a>>; 2],
    more_rules: Vec<Rule<'a>>,
}

/// A side, and whether a shape must be of it or must not.
type Rule<'a> = (KeptSide<'a>, bool);

impl<'a> HitFilter<'a> {
    /// The members of any of these layers. It is short for `HitFilter::default().layers(layers)`.
    #[inline]
    pub fn in_layers(layers: impl HitLayer) -> Self {
        Self::default().layers(layers)
    }

    /// Asks in this space instead. [`HitQuery::space_of`](crate::HitQuery::space_of) tells which an
    /// entity is in.
    #[must_use]
    pub fn space(self, space: HitSpace) -> Self {
        Self { space, ..self }
    }

    /// Only members of any of these layers. Their own filters do not matter. Unlike `except` and
    /// `only`, this passes over whole regions at once.
    #[must_use]
    pub fn layers(self, layers: impl HitLayer) -> Self {
        Self { layers: self.layers & layers.bits(), ..self }
    }

    /// Leaves out every [`OneWay`](crate::OneWay) wall, and the one-way cells of grids. So a shot or a
    /// look passes through ledges.
    #[must_use]
    pub fn without_one_ways(self) -> Self {
        Self { has_one_ways: false, ..self }
    }

    /// Leaves out an entity, or those that match a `&Query` or a closure. Naming a
    /// [`HitBody`](crate::HitBody) or a [`HitGroup`](crate::HitGroup) leaves out all its shapes.
    #[must_use]
    pub fn except(self, side: impl Side + 'a) -> Self {
        self.with((side.kept(), false))
    }

    /// Keeps only an entity, or those that match a `&Query` or a closure. A shape is kept if it, its
    /// [`HitBody`](crate::HitBody) or its [`HitGroup`](crate::HitGroup) matches.
    #[must_use]
    pub fn only(self, side: impl Side + 'a) -> Self {
        self.with((side.kept(), true))
    }

    #[inline]
    fn with(mut self, rule: Rule<'a>) -> Self {
        match &mut self.first_rules {
            [free @ None, _] | [_, free @ None] => *free = Some(rule),
            _ => self.more_rules.push(rule),
        }
        self
    }

    #[inline]
    pub(super) fn narrow<'s>(&self, space: Space<'s>) -> Space<'s> {
        if self.has_one_ways { space } else { space.without_one_way_cells() }
    }

    /// `matches` tells whether a shape is of some side.
    #[inline]
    pub(super) fn accepts(&self, matches: impl Fn(&KeptSide) -> bool) -> bool {
        let holds = |(side, is_wanted): &Rule| matches(side) == *is_wanted;
        match &self.first_rules {
            [None, _] => true,
            [Some(only), None] => holds(only),
            [Some(first), Some(second)] => {
                [first, second].into_iter().chain(&self.more_rules).all(holds)
            }
        }
    }
}

impl Default for HitFilter<'_> {
    #[inline]
    fn default() -> Self {
        Self {
            layers: HitLayers::ALL,
            space: default(),
            has_one_ways: true,
            first_rules: [None, None],
            more_rules: Vec::new(),
        }
    }
}

impl fmt::Debug for HitFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HitFilter")
            .field("layers", &self.layers)
            .field("space", &self.space)
            .finish_non_exhaustive()
    }
}
