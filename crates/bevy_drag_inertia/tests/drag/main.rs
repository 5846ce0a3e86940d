//! Headless tests that feed `PointerInput` through Bevy's picking.

mod backend;
mod bad_input;
mod bounds;
mod cameras;
#[cfg_attr(not(bevy_next), path = "../../src/compat.rs")]
#[cfg_attr(bevy_next, path = "../../src/compat_next.rs")]
#[expect(dead_code, reason = "the tests need only the name of the press event")]
mod compat;
mod dropping;
mod extreme_floats;
mod following;
mod grabbing;
mod groups;
mod handovers;
mod interruptions;
mod logs;
mod meddling;
mod overlays;
mod pinching;
mod schedule;
mod sliding;
mod snapping;
mod storage;
mod swinging;
mod table;
mod table_soak;
#[path = "../../../hit_test_2d/src/test_seeds.rs"]
mod test_seeds;
mod throwing;
