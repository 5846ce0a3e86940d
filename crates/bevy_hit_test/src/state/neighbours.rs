use hit_test_2d::world::CollisionWorld;

/// For each body, the bodies that it overlaps.
pub(crate) struct Neighbours {
    /// Body `i` has `others[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    others: Vec<u32>,
}

impl Neighbours {
    pub fn new(world: &CollisionWorld, ids: usize) -> Self {
        let sides = || {
            let pairs = world.pairs().flatten();
            pairs.flat_map(|pair| [pair.bodies, [pair.bodies[1], pair.bodies[0]]])
        };
        // Two places on, so that filling moves each start into its own place.
        let mut starts = vec![0; ids + 2];
        sides().for_each(|[id, _]| starts[id as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut others = vec![0; total as usize];
        sides().for_each(|[id, other]| {
            let next = &mut starts[id as usize + 1];
            others[*next as usize] = other;
            *next += 1;
        });
        Self { starts, others }
    }

    pub fn of(&self, id: u32) -> &[u32] {
        match self.starts.get(id as usize..id as usize + 2) {
            Some(&[start, end]) => &self.others[start as usize..end as usize],
            _ => &[],
        }
    }
}
