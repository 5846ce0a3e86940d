//! Games have many copies of few shapes. Equal geometry is kept once, and so stays in the cache.

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;

use crate::Geometry;

/// By fingerprint, with the number of shapes that use it.
#[derive(Debug, Default)]
pub(crate) struct Pool(BTreeMap<u64, (Geometry, usize)>);

impl Pool {
    /// Returns the copy to keep, which must later be [released](Self::release).
    pub fn share(&mut self, geometry: Geometry) -> Geometry {
        let Some(compiled) = geometry.compiled() else { return geometry };
        let (known, users) =
            self.0.entry(compiled.fingerprint).or_insert_with(|| (geometry.clone(), 0));
        if *known != geometry {
            return geometry;
        }
        *users += 1;
        known.clone()
    }

    pub fn release(&mut self, geometry: &Geometry) {
        if let Some(compiled) = geometry.compiled()
            && let Entry::Occupied(mut entry) = self.0.entry(compiled.fingerprint)
            && entry.get().0.is_shared_with(geometry)
        {
            entry.get_mut().1 -= 1;
            if entry.get().1 == 0 {
                entry.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn equal_geometry_is_kept_once_and_only_while_in_use() {
        let mut pool = Pool::default();
        let pill = |radius| Geometry::capsule(Vec2::ZERO, Vec2::X, radius).unwrap();
        let [first, other, second] = [1.0, 2.0, 1.0].map(|radius| pool.share(pill(radius)));
        assert!(first.is_shared_with(&second) && other == pill(2.0));

        pool.release(&first);
        assert_eq!(pool.0.len(), 2);
        pool.release(&second);
        pool.release(&other);
        assert!(pool.0.is_empty());
    }
}
