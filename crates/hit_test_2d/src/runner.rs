/// Lends threads to a step, and hears how far it has come.
pub trait Runner {
    /// How many jobs can run at once.
    fn threads(&self) -> usize {
        1
    }

    /// Does `work` on every job, in any order, and returns when all are done.
    ///
    /// Each thread takes one element of `scratch`, which is never empty, and uses it for all of
    /// its jobs. With one element, no thread should be involved.
    fn for_each<S: Send, J: Send>(
        &self,
        scratch: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        if let Some(scratch) = scratch.first_mut() {
            jobs.for_each(|job| work(scratch, job));
        }
    }

    /// Called after each stage, which suits timing. A step in which nothing changed has none.
    fn finished(&mut self, _stage: Stage) {}
}

/// Runs a step on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneThread;

impl Runner for OneThread {}

/// The stages of a step, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Sorting the shapes into trees.
    Index,
    /// Finding candidate pairs and testing them.
    Test,
    /// Comparing the pairs with the last step's.
    Track,
}

/// How many threads are worth waking for `work` items, if one alone can do `share` of them in the
/// time that takes.
pub(crate) fn threads_for(runner: &impl Runner, work: usize, share: usize) -> usize {
    (work / share).min(runner.threads()).max(1)
}

/// The first `threads` elements of `scratch`, which grows if it must.
pub(crate) fn scratch_for<S: Default>(
    scratch: &mut alloc::vec::Vec<S>,
    threads: usize,
) -> &mut [S] {
    if scratch.len() < threads {
        scratch.resize_with(threads, S::default);
    }
    &mut scratch[..threads]
}
