//! Lends Bevy's task pool to the collision world.

use std::sync::{Mutex, PoisonError};

use bevy::tasks::ComputeTaskPool;
use hit_test_2d::world::{Runner, Stage};

use super::Timings;

pub(crate) struct TaskPoolRunner<'a>(pub &'a mut Timings);

impl Runner for TaskPoolRunner<'_> {
    fn threads(&self) -> usize {
        // The calling thread works too.
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num() + 1)
    }

    fn for_each<S: Send, J: Send>(
        &self,
        scratch: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let Some((own, others)) = scratch.split_first_mut() else { return };
        let Some(pool) = ComputeTaskPool::try_get().filter(|_| !others.is_empty()) else {
            return jobs.for_each(|job| work(own, job));
        };
        let jobs = Mutex::new(jobs);
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work_through =
            |scratch: &mut S| std::iter::from_fn(next_job).for_each(|job| work(scratch, job));
        pool.scope(|scope| {
            for scratch in others {
                scope.spawn(async { work_through(scratch) });
            }
            work_through(own);
        });
    }

    fn finished(&mut self, stage: Stage) {
        let time = self.0.lap();
        match stage {
            Stage::Index => self.0.index = time,
            Stage::Test => self.0.test = time,
            _ => self.0.track += time,
        }
    }
}
