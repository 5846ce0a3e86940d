//! `--one-thread`: every contender runs as it would on the web.

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};

/// This must come before the first app.
pub fn keep_to_one() {
    // With no threads of its own, a pool leaves all work to its caller.
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(0).build());
    let rapiers = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    rapiers.build_global().expect("nothing has used it yet");
}

pub fn choose_executor(app: &mut App) {
    if ComputeTaskPool::get().thread_num() == 0 {
        // With these, Bevy 0.19 counts on a pool having a thread.
        app.insert_resource(StaticTransformOptimizations::Disabled);
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
