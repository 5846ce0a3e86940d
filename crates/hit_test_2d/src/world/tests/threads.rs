//! A runner on plain threads, for the unit tests and the integration tests.

use std::sync::Mutex;

use crate::world::Runner;

pub struct Threads(pub usize);

impl Runner for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn for_each<S: Send, J: Send>(
        &self,
        scratch: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let jobs = Mutex::new(jobs);
        std::thread::scope(|scope| {
            for scratch in scratch {
                scope.spawn(|| {
                    core::iter::from_fn(|| jobs.lock().unwrap().next())
                        .for_each(|job| work(scratch, job))
                });
            }
        });
    }
}
