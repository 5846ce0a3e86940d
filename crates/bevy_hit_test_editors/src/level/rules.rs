use std::collections::BTreeSet;
use std::fmt;
use std::mem::discriminant;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_hit_test::HitCell;

use super::Fact;
use crate::listing::listing;

/// Chooses things in a level, and says what their shapes are to be.
///
/// A rule that matches a thing itself gives it a shape, even if it would have none. One that matches its
/// layer, or a group around that, goes for the shapes that are there. All rules that match apply, and a
/// later one overrules an earlier.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # use bevy_hit_test_editors::prelude::*;
/// #[derive(Component, Clone)]
/// struct Coin;
///
/// let rules = [
///     ShapeRule::name("Scenery").without_shape(),
///     ShapeRule::name("Coin").insert(Coin),
///     ShapeRule::class("Ledge").one_way(),
///     ShapeRule::class("Slope").cell(HitCell::slope(0.0, 1.0)),
///     ShapeRule::property("deadly", true).insert(HitLayers::new(0b100, HitLayers::ALL)),
/// ];
/// ```
#[derive(Clone)]
#[must_use]
pub struct ShapeRule {
    /// `None` matches all.
    fact: Option<Fact>,
    has_shape: Option<bool>,
    cell: Option<HitCell>,
    is_one_way: bool,
    inserts: Vec<Arc<dyn Fn(&mut EntityCommands) + Send + Sync>>,
    awaits_match: bool,
}

impl ShapeRule {
    fn of(fact: Option<Fact>) -> Self {
        let awaits_match = fact.is_some();
        Self { fact, has_shape: None, cell: None, is_one_way: false, inserts: vec![], awaits_match }
    }

    /// For every shape. Any other rule overrules it, wherever it stands among them.
    pub fn all() -> Self {
        Self::of(None)
    }

    /// For a layer, an IntGrid value, an LDtk entity or a Tiled object of this name.
    pub fn name(name: impl Into<String>) -> Self {
        Self::of(Some(Fact::Name(name.into())))
    }

    /// For a class in Tiled. In LDtk, for a tile's or an entity's tag, a line of a tile's custom data, or
    /// a group of IntGrid values.
    pub fn class(class: impl Into<String>) -> Self {
        Self::of(Some(Fact::Class(class.into())))
    }

    /// For a custom property in Tiled, or an entity's field in LDtk, that has this value.
    pub fn property(key: impl Into<String>, value: impl ToString) -> Self {
        Self::of(Some(Fact::Property(key.into(), value.to_string())))
    }

    /// Puts these components on the shape's entity, such as a marker or
    /// [`HitLayers`](bevy_hit_test::HitLayers). Tiles get a grid of their own for that.
    pub fn insert(mut self, bundle: impl Bundle + Clone) -> Self {
        self.inserts.push(Arc::new(move |entity| _ = entity.try_insert(bundle.clone())));
        self
    }

    /// Makes it a ledge, which movers pass through unless they come from the top of the map.
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Gives it this shape, such as a slope, in place of its own. It is stretched over the tile, entity or
    /// object, and flips with a tile.
    pub fn cell(self, cell: HitCell) -> Self {
        Self { is_one_way: self.is_one_way || cell.is_one_way(), cell: Some(cell), ..self }
    }

    /// Gives a shape to everything in a layer: a square to each plain tile, for instance.
    pub fn with_shape(self) -> Self {
        Self { has_shape: Some(true), ..self }
    }

    /// Leaves it with no shape.
    pub fn without_shape(self) -> Self {
        Self { has_shape: Some(false), ..self }
    }

    /// Gives no warning if it matches nothing, as suits a thing that only some maps have.
    pub fn optional(self) -> Self {
        Self { awaits_match: false, ..self }
    }
}

impl fmt::Debug for ShapeRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("ShapeRule").field(&self.fact).finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules(Vec<ShapeRule>);

/// What the rules make of a thing that has a shape.
#[derive(Default)]
pub(crate) struct Verdict {
    pub role: Role,
    pub cell: Option<HitCell>,
}

/// Shapes can be on one entity if they agree in this.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Role {
    /// The rules that insert something.
    inserting: Vec<usize>,
    pub is_one_way: bool,
}

impl Rules {
    pub fn add(&mut self, rule: ShapeRule) {
        let general = self.0.partition_point(|it| it.fact.is_none());
        self.0.insert(if rule.fact.is_none() { general } else { self.0.len() }, rule);
    }

    /// `own` is said of the thing, and `around` of its layers.
    pub fn judge(&self, own: &[Fact], around: &[Fact], by_default: bool) -> Option<Verdict> {
        let (mut verdict, mut has_shape) = (Verdict::default(), by_default);
        for (index, rule) in self.0.iter().enumerate() {
            let is_own = rule.fact.as_ref().is_some_and(|fact| own.contains(fact));
            if is_own || rule.fact.as_ref().is_none_or(|fact| around.contains(fact)) {
                has_shape = rule.has_shape.unwrap_or(has_shape || is_own || by_default);
                verdict.role.inserting.extend((!rule.inserts.is_empty()).then_some(index));
                verdict.role.is_one_way |= rule.is_one_way;
                verdict.cell = rule.cell.clone().or(verdict.cell);
            }
        }
        has_shape.then_some(verdict)
    }

    pub fn insert(&self, role: &Role, entity: &mut EntityCommands) {
        role.inserting.iter().flat_map(|&it| &self.0[it].inserts).for_each(|insert| insert(entity));
    }

    /// Warns once of each rule that matches nothing in the first file that it meets.
    pub fn warn_of_unmatched(&mut self, file: &str, facts: impl FnOnce() -> Vec<Fact>) {
        if !self.0.iter().any(|rule| rule.awaits_match) {
            return;
        }
        let facts: BTreeSet<_> = facts().into_iter().filter(|it| !it.is_blank()).collect();
        for rule in &mut self.0 {
            if std::mem::take(&mut rule.awaits_match)
                && let Some(fact) = rule.fact.as_ref().filter(|it| !facts.contains(it))
            {
                let mut known = Vec::from_iter(&facts);
                known.sort_by_key(|&it| discriminant(it) != discriminant(fact));
                warn!(
                    "The `ShapeRule` for {fact} matches nothing in {file:?}. If that is meant, make it \
                     `optional`. The file has: {}.",
                    listing(known.iter())
                );
            }
        }
    }
}
