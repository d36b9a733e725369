//! From an edit to the frame that shows its timeline.

use std::path::Path;

use gasworks::document::{Document, Edit};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::NameKind;

use crate::timing::Times;
use crate::window::Window;

const TURNS: usize = 31;

/// Replaces the digits that follow the first `before` in a file.
fn retyped(document: &Document, path: &str, before: &str, new: impl std::fmt::Display) -> Edit {
    let file = document.project().file(path).unwrap();
    let (head, tail) = file.text().split_once(before).unwrap_or_else(|| panic!("no `{before}` in {path}"));
    let text = format!("{head}{before}{new}{}", tail.trim_start_matches(|c: char| c.is_ascii_digit()));
    Edit::change(path, AssetFile::parse(path, file.kind(), text).asset().unwrap().clone())
}

struct Case {
    name: &'static str,
    /// What to go to first.
    places: &'static [&'static str],
    edit: fn(&Document, usize) -> Edit,
}

/// The large project holds the sample's files, so both play the very same scenario.
const IN_BOTH: [Case; 6] = [
    Case {
        name: "An effect's number",
        places: &["FireballBurns", "Burn"],
        edit: |document, turn| retyped(document, "fire/Burn.effect.ron", "level) / ", 3 + turn),
    },
    Case {
        name: "A number in an ability's node",
        places: &["FireballBurns", "Fireball"],
        edit: |document, turn| retyped(document, "fireball/Fireball.ability.ron", "speed: ", 11 + turn),
    },
    Case {
        name: "The effect that a node applies",
        places: &["FireballBurns", "Fireball"],
        edit: |document, turn| {
            let (path, effects) = ("fireball/Fireball.ability.ron", ["\"FireballHit\"", "\"Burn\""]);
            let text = document
                .project()
                .file(path)
                .unwrap()
                .text()
                .replace(effects[turn % 2], effects[1 - turn % 2]);
            Edit::Retype { path: path.to_owned(), text }
        },
    },
    Case {
        name: "An attribute's base",
        places: &["FireballBurns", "Vitals"],
        edit: |document, turn| retyped(document, "core/Vitals.attributes.ron", "base: ", 1001 + turn),
    },
    Case {
        name: "A tag's description",
        places: &["FireballBurns", "Tags pane"],
        edit: |_, turn| Edit::DescribeTag {
            tag: "State.Burning".to_owned(),
            description: format!("Take {turn}"),
        },
    },
    Case {
        name: "A new tag",
        places: &["FireballBurns", "Tags pane"],
        edit: |_, turn| Edit::Declare {
            kind: NameKind::Tag,
            name: format!("State.Added{turn}"),
            home: String::new(),
        },
    },
];

const IN_THE_LARGE: [Case; 5] = [
    Case {
        name: "The parent of four effects, in its quick look",
        places: &["EmberAdeptBane1"],
        edit: |document, turn| {
            retyped(
                document,
                "schools/EmberAdept/effects/EmberAdeptBane1.effect.ron",
                "magnitude: \"-",
                2 + turn,
            )
        },
    },
    Case {
        name: "An ability's node, in its quick look",
        places: &["CastEmberAdeptArc"],
        edit: |document, turn| {
            let path = "schools/EmberAdept/abilities/CastEmberAdeptArc.ability.ron";
            retyped(document, path, "WaitDelay(seconds: 0.", 30 + turn)
        },
    },
    Case {
        name: "An effect's number, with the Table open",
        places: &["FireballBurns", "Table pane"],
        edit: IN_BOTH[0].edit,
    },
    Case {
        name: "A new effect",
        places: &["FireballBurns"],
        edit: |_, turn| Edit::Declare {
            kind: NameKind::Effect,
            name: format!("Added{turn}"),
            home: String::new(),
        },
    },
    Case {
        name: "A node of the 300, in its quick look",
        places: &["Ritual"],
        edit: |document, turn| retyped(document, "heavy/Ritual.ability.ron", "target.Health > ", 1 + turn),
    },
];

/// The windows take turns.
fn measure<const N: usize>(case: &Case, folders: [&Path; N]) -> [Times; N] {
    let mut windows = folders.map(|folder| (Window::on(folder), Times::default()));
    for (window, _) in &mut windows {
        case.places.iter().for_each(|place| window.go_to(place));
    }
    for turn in 0..TURNS {
        for (window, times) in &mut windows {
            let (edit, revision) = ((case.edit)(window.document(), turn), window.document().revision());
            times.of(|| window.act_and_show(|app, ctx| app.edit(ctx, edit).unwrap()));
            assert_eq!(window.document().revision(), revision + 1, "{}", case.name);
            window.settle();
            assert_eq!(window.document().checked().errors().next(), None);
        }
    }
    windows.map(|(_, times)| times)
}

pub fn report(sample: &Path, large: &Path, is_wanted: impl Fn(&str) -> bool) {
    println!(
        "\n| Edit | Sample | Large | Ratio | Large, worst | Large, wall clock |\n|---|--:|--:|--:|--:|--:|"
    );
    let row = |name: &str, beside: String, large: &Times| {
        println!("| {name} | {beside} | {:.1} ms | {:.1} ms |", large.worst(), large.wall());
    };
    for case in IN_BOTH.iter().filter(|case| is_wanted(case.name)) {
        let [sample, large] = measure(case, [sample, large]);
        let (small, big) = (sample.median(), large.median());
        row(case.name, format!("{small:.1} ms | {big:.1} ms | {:.2}×", big / small), &large);
    }
    for case in IN_THE_LARGE.iter().filter(|case| is_wanted(case.name)) {
        let [large] = measure(case, [large]);
        row(case.name, format!(" | {:.1} ms | ", large.median()), &large);
    }
}
