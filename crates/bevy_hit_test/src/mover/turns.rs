//! Which movers slide before which: each after all that can move it or be in its way.

/// Movers with equal turns slide at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    /// How many movers are above it in the hierarchy.
    depth: usize,
    /// How many layers of movers are its walls, or its walls' walls.
    layers_heeded: u32,
    /// If not, none of those heeds it in turn, and so movers with this turn cannot affect each other.
    is_one_sided: bool,
}

impl Turn {
    pub fn is_mutual(self) -> bool {
        !self.is_one_sided
    }
}

/// Which layers have movers, and which are walls to the movers of each.
#[derive(Default)]
pub(super) struct Heeding {
    occupied: u32,
    walls: [u32; 32],
}

impl Heeding {
    pub fn add(&mut self, memberships: u32, walls: u32) {
        self.occupied |= memberships;
        layers_in(memberships).for_each(|layer| self.walls[layer] |= walls);
    }

    pub fn turn(&self, depth: usize, memberships: u32, walls: u32) -> Turn {
        let (mut heeded, mut new) = (0, walls & self.occupied);
        while new != 0 {
            heeded |= new;
            new = layers_in(new).fold(0, |all, layer| all | self.walls[layer])
                & self.occupied
                & !heeded;
        }
        Turn { depth, layers_heeded: heeded.count_ones(), is_one_sided: heeded & memberships == 0 }
    }
}

fn layers_in(bits: u32) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
