//! The example game against the preview.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{ContextFieldId, EventKind, Interest, Library, NoHost};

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

/// What the preview's player gives, in the words of `Game.cs`.
fn preview(library: &Library, scenario: &str) -> Vec<String> {
    let mut playback =
        Playback::new(library, scenario, Options::default().seed(7).listen(Interest::ALL)).unwrap();
    playback.play(&mut NoHost).unwrap();
    assert!(playback.drain_outcomes().all(|outcome| !outcome.is_failure()));
    let events: Vec<_> = playback.drain_events().collect();
    let spawns = events.iter().filter(|event| matches!(event.kind, EventKind::Spawned));
    let actors: Vec<_> = spawns.map(|event| event.actor).collect();
    let number = |actor| actors.iter().position(|own| *own == actor).unwrap();
    let note = |holds: bool, words| if holds { words } else { "" };
    let lines = events.into_iter().filter_map(|event| {
        let words = match event.kind {
            EventKind::AttributeChanged { attribute, old_current, current, .. } => {
                format!("{} {old_current:.9} -> {current:.9}", library.name(attribute))
            }
            EventKind::Executed { amount, source, context, .. } => {
                let fields = library.ids::<ContextFieldId>().filter(|field| context.field(*field) != 0.0);
                format!("takes {amount:.9} from {}, with {} fields", number(source), fields.count())
            }
            EventKind::TagChanged { tag, count, .. } => format!("holds {} x{count}", library.name(tag)),
            EventKind::Applied { effect, stacks, .. } => format!("gets {} x{stacks}", library.name(effect)),
            EventKind::Removed { effect, expired, .. } => {
                format!("loses {}{}", library.name(effect), note(expired, ", expired"))
            }
            EventKind::CuePlayed { cue, parameters, .. } => {
                format!("shows {} {:.9}", library.name(cue), parameters.magnitude)
            }
            EventKind::MontageStarted { montage, .. } => format!("plays {}", library.name(montage)),
            EventKind::Activated { ability, .. } => format!("starts {}", library.name(ability)),
            EventKind::Denied { ability, reason, .. } => {
                format!("cannot {}: {}", library.name(ability), reason.describe(library))
            }
            EventKind::CooldownChanged { ability, charges, .. } => {
                format!("has {charges} of {}", library.name(ability))
            }
            EventKind::Ended { ability, cancelled, .. } => {
                format!("ends {}{}", library.name(ability), note(cancelled, ", cancelled"))
            }
            EventKind::MotionBlocked { .. } => "meets a wall".to_owned(),
            EventKind::Despawned => "goes".to_owned(),
            _ => return None,
        };
        Some(format!("{:.6} {} {words}", event.at.seconds(), number(event.actor)))
    });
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
