//! Crowds cost in line with their number. The benchmark `stage` times the same scenarios.

#[path = "../../../benches/stage/crowds.rs"]
mod crowds;

use super::*;

#[test]
fn four_times_as_many_are_about_four_times_the_work() {
    for kind in crowds::KINDS {
        let [few, many] = [100, 400].map(|count| {
            let mut playback =
                Playback::new(&crowds::library(kind, count), "Crowd", Options::default()).unwrap();
            playback.play_until(seconds(1.2), &mut NoHost).unwrap();
            assert_eq!(playback.drain_outcomes().find(|outcome| outcome.is_failure()), None);
            playback.work()
        });
        assert!((2 * few..6 * few).contains(&many), "{kind}: {few} and then {many}");
    }
}
