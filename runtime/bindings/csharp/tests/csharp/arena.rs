//! The example game against the preview.

use gasworks_runtime::{EventKind, Library};

use crate::preview::{line, played};
use crate::workshop::{SAMPLE, run, under_each_runtime};

const SCENARIOS: [&str; 11] = [
    "BleedBursts",
    "BlockArmorAndCrit",
    "FireballBurns",
    "MeteorSparesAllies",
    "TwoDashes",
    "LungeThenStrike",
    "HoldToCharge",
    "DashStopsAtAWall",
    "ArrowLeavesAPool",
    "SkeletonsScaleAndAreCapped",
    "VenomByTurns",
];

/// Their actors have no template, so the game puts them together by other calls than the preview, before anything happens.
const ASSEMBLED: [&str; 2] = ["ArrowLeavesAPool", "SkeletonsScaleAndAreCapped"];

/// What `Game.cs` should print.
fn preview(library: &Library, scenario: &str) -> Vec<String> {
    let (playback, events) = played(library, scenario);
    let spawns = events.iter().filter(|event| matches!(event.kind, EventKind::Spawned));
    let actors: Vec<_> = spawns.map(|event| event.actor).collect();
    let number = |actor| actors.iter().position(|own| *own == actor).unwrap().to_string();
    let lines = events.iter().filter_map(|event| line(event, library, number));
    let places = actors.iter().filter(|actor| playback.world().contains(**actor)).map(|actor| {
        let (x, y) = playback.stage().position(*actor).unwrap();
        format!("{} stands at {x:.3}, {y:.3}", number(*actor))
    });
    std::iter::once(scenario.to_owned()).chain(lines).chain(places).collect()
}

/// Mono writes no sign on a negative zero.
fn comparable<'a>(scenario: &str, lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let kept = lines.filter(|line| !(ASSEMBLED.contains(&scenario) && line.starts_with("0.000000 ")));
    kept.map(|line| line.replace("-0.000000000", "0.000000000")).collect()
}

#[test]
#[ignore = "needs .NET and Mono"]
fn a_csharp_game_gets_the_previews_numbers_even_through_saves_and_swaps() {
    let previews = SCENARIOS.map(|scenario| preview(&SAMPLE, scenario));
    for arguments in [&["game.bundle"][..], &["game.bundle", "--reload"]] {
        for mut game in under_each_runtime("Arena") {
            let printed = run(game.args(arguments));
            let played: Vec<&str> = printed.split("# ").skip(1).collect();
            assert_eq!(played.len(), SCENARIOS.len());
            for ((scenario, played), preview) in SCENARIOS.iter().zip(played).zip(&previews) {
                let played = comparable(scenario, played.lines());
                let expected = comparable(scenario, preview.iter().map(String::as_str));
                for (played, expected) in played.iter().zip(&expected) {
                    assert_eq!(played, expected, "{scenario}, {game:?}");
                }
                assert_eq!(played.len(), expected.len(), "{scenario}, {game:?}");
            }
        }
    }
}
