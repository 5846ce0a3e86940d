use bevy::diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy::prelude::*;

use crate::state::HitWorld;

/// Records the last step's timings and counts as Bevy diagnostics, once a frame.
///
/// Timings are in milliseconds. Add Bevy's `LogDiagnosticsPlugin` to print them.
#[derive(Clone, Debug, Default)]
pub struct HitTestDiagnosticsPlugin;

impl HitTestDiagnosticsPlugin {
    /// Reading changed shapes and transforms.
    pub const GATHER: DiagnosticPath = DiagnosticPath::const_new("hit_test/gather");
    /// Sorting the shapes into the index.
    pub const INDEX: DiagnosticPath = DiagnosticPath::const_new("hit_test/index");
    /// Finding candidate pairs and testing them exactly.
    pub const TEST: DiagnosticPath = DiagnosticPath::const_new("hit_test/test");
    /// Comparing the pairs with the last step's.
    pub const TRACK: DiagnosticPath = DiagnosticPath::const_new("hit_test/track");
    /// Writing the messages. Your observers are not counted.
    pub const REPORT: DiagnosticPath = DiagnosticPath::const_new("hit_test/report");
    /// The timings, in the order of the stages.
    pub const STAGES: &[DiagnosticPath] =
        &[Self::GATHER, Self::INDEX, Self::TEST, Self::TRACK, Self::REPORT];

    /// How many shapes take part.
    pub const SHAPES: DiagnosticPath = DiagnosticPath::const_new("hit_test/shapes");
    /// How many pairs had overlapping upright boxes, and were tested exactly.
    pub const CANDIDATES: DiagnosticPath = DiagnosticPath::const_new("hit_test/candidates");
    /// How many pairs overlap.
    pub const PAIRS: DiagnosticPath = DiagnosticPath::const_new("hit_test/pairs");
}

impl Plugin for HitTestDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        for path in Self::STAGES {
            app.register_diagnostic(Diagnostic::new(path.clone()).with_suffix(" ms"));
        }
        for path in [Self::SHAPES, Self::CANDIDATES, Self::PAIRS] {
            app.register_diagnostic(Diagnostic::new(path));
        }
        app.world_mut().get_resource_or_init::<HitWorld>().timings.enabled = true;
        app.add_systems(Last, record);
    }
}

fn record(hits: Res<HitWorld>, mut diagnostics: Diagnostics) {
    use HitTestDiagnosticsPlugin as Paths;

    let timings = &hits.timings;
    let times = [timings.gather, timings.index, timings.test, timings.track, timings.report];
    for (path, time) in Paths::STAGES.iter().zip(times) {
        diagnostics.add_measurement(path, || time.as_secs_f64() * 1000.0);
    }
    let counts = hits.world.counts();
    for (path, count) in [
        (Paths::SHAPES, counts.shapes),
        (Paths::CANDIDATES, counts.candidates),
        (Paths::PAIRS, counts.pairs),
    ] {
        diagnostics.add_measurement(&path, || count as f64);
    }
}
