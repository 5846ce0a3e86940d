use super::{play, snapshots};

#[test]
fn thousands_of_frames_come_out_as_they_do_with_no_rollback() {
    let history = play(2000, 7, snapshots).unwrap();
    assert_eq!(history, play(2000, 0, |_| {}).unwrap());
    assert!(history.punches > 20 && history.shots_on_target > 20, "{history:?}");
    assert!(history.frames_on_the_lift > 3000, "{history:?}");
}

#[test]
fn without_a_snapshot_the_checksums_differ() {
    let error = play(2000, 7, |_| {}).unwrap_err();
    assert!(error.to_string().contains("the checksums differ"), "{error}");
}
