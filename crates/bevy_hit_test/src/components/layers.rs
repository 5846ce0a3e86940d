use bevy::prelude::*;
use hit_test_2d::Layers;

/// Which entities this one may hit: two pair when each one's filters meet the other's memberships.
///
/// Without it, an entity has the layers of its [`HitBody`](crate::HitBody), or else is in the
/// first layer and accepts all.
///
/// ```
/// # use bevy_hit_test::prelude::*;
/// enum Layer { Player, Enemy, Wall }
///
/// impl HitLayer for Layer {
///     fn bits(self) -> u32 {
///         1 << self as u32
///     }
/// }
///
/// let player = HitLayers::new(Layer::Player, [Layer::Enemy, Layer::Wall]);
/// assert_eq!(player, HitLayers::new(0b001, 0b110));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct HitLayers {
    /// The layers that the entity is in, one bit each. In none, it is hidden from queries too.
    pub memberships: u32,
    /// The layers that it accepts. With none it makes no pairs, but queries and picking find it.
    pub filters: u32,
}

impl HitLayers {
    /// Every layer.
    pub const ALL: u32 = u32::MAX;
    /// No layer.
    pub const NONE: u32 = 0;

    /// In the layers `memberships`, and accepting the layers `filters`.
    pub fn new(memberships: impl HitLayer, filters: impl HitLayer) -> Self {
        Self { memberships: memberships.bits(), filters: filters.bits() }
    }

    /// Whether entities with these two sets of layers may hit.
    pub fn pairs_with(self, other: Self) -> bool {
        self.plain().pairs_with(other.plain())
    }

    pub(crate) fn plain(self) -> Layers {
        Layers { memberships: self.memberships, filters: self.filters }
    }
}

impl Default for HitLayers {
    fn default() -> Self {
        Self::new(Layers::DEFAULT.memberships, Layers::DEFAULT.filters)
    }
}

/// Something that names layers: a `u32` of bits, your own enum, or an array of either.
pub trait HitLayer {
    /// One bit for each layer.
    fn bits(self) -> u32;
}

impl HitLayer for u32 {
    fn bits(self) -> u32 {
        self
    }
}

impl<L: HitLayer, const N: usize> HitLayer for [L; N] {
    fn bits(self) -> u32 {
        self.into_iter().fold(0, |bits, layer| bits | layer.bits())
    }
}
