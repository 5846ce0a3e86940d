use crate::Contact;

/// Two bodies that overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The lower id comes first.
    pub bodies: [u32; 2],
    /// The shape of each body that the contact is about.
    pub shapes: [u32; 2],
    /// Seen from the first body.
    pub contact: Contact,
}

impl Pair {
    #[inline]
    pub(super) fn ids(&self) -> Ended {
        Ended { bodies: self.bodies, shapes: self.shapes }
    }
}

/// Two bodies that ceased to overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ended {
    /// The lower id comes first.
    pub bodies: [u32; 2],
    /// The shape of each body that their last contact was about.
    pub shapes: [u32; 2],
}
