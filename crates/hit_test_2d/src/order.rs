//! Which of two shapes comes first.

/// Puts a shape before or after others, whatever their ids. See
/// [`CollisionWorld::set_order`](crate::world::CollisionWorld::set_order).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Order {
    /// The lower comes first.
    pub key: u64,
    /// Decides between equal keys, so that each space can use the same ones.
    pub space: u32,
}

/// A place in the order of shapes. Those with an [`Order`] come first, and then numbers decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(Order, u32);

impl Rank {
    const LAST: Order = Order { key: u64::MAX, space: u32::MAX };

    /// `number` is whatever tells equal or missing orders apart, such as an id.
    #[inline]
    pub fn new(order: Option<Order>, number: u32) -> Self {
        Self(order.unwrap_or(Self::LAST), number)
    }

    /// The same for the same key on every machine, and unlike that of the next.
    pub(crate) fn seed(self) -> u64 {
        if self.0 == Self::LAST { self.1.into() } else { self.0.key }
    }
}
