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

/// Pushers are members of one more layer, which what they push heeds. So they all share a turn.
const PUSHERS: u64 = 1 << 32;

/// Which layers have movers, and which are walls to the movers of each.
pub(super) struct Heeding {
    occupied: u64,
    pushed: u32,
    walls: [u64; 33],
}

/// A mover's layers.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub memberships: u32,
    pub walls: u32,
    pub pushes: u32,
}

impl Heeding {
    pub fn new(movers: impl Iterator<Item = Stance> + Clone) -> Self {
        let pushed = movers.clone().fold(0, |all, it| all | it.pushes);
        let mut heeding = Self { occupied: 0, pushed, walls: [0; 33] };
        for mover in movers {
            let [memberships, walls] = heeding.layers_of(mover);
            heeding.occupied |= memberships;
            layers_in(memberships).for_each(|layer| heeding.walls[layer] |= walls);
        }
        heeding
    }

    /// Its memberships and its walls.
    fn layers_of(&self, Stance { memberships, walls, pushes }: Stance) -> [u64; 2] {
        let with =
            |layers: u32, has_more: bool| u64::from(layers) | if has_more { PUSHERS } else { 0 };
        [with(memberships, pushes != 0), with(walls, memberships & self.pushed != 0)]
    }

    pub fn turn(&self, depth: usize, mover: Stance) -> Turn {
        let [memberships, walls] = self.layers_of(mover);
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

fn layers_in(bits: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
