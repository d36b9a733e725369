//! Projects in which one thing grows.

use std::path::Path;

use gasworks_schemas::Project;
use tempfile::TempDir;

use crate::generated;

pub struct Workload {
    pub name: &'static str,
    /// At so many times the smaller size.
    pub project: fn(usize) -> TempDir,
    pub commands: &'static [&'static str],
}

const EXPORT: &str = "export . --out game.bundle --rust names.rs";

pub const ALL: &[Workload] = &[
    Workload {
        name: "File size: 10,000 → 100,000 tags with comments",
        project: tags,
        commands: &["check .", "fmt ."],
    },
    Workload {
        name: "Formula length: 900 → 9,000 bytes, in 100 effects",
        project: formulas,
        commands: &["test ."],
    },
    Workload { name: "Graph nodes: 1,000 → 10,000", project: nodes, commands: &["check .", "run . Story"] },
    Workload { name: "Steps: 1,000 → 10,000", project: steps, commands: &["test .", "run . Story"] },
    Workload {
        name: "Assets: 5 → 50 schools",
        project: |times| schools(5 * times),
        commands: &["check .", "test .", EXPORT, "fmt .", "diff . ."],
    },
    Workload { name: "Renames: 1,000 → 10,000 effects", project: renames, commands: &["diff old new"] },
    Workload {
        name: "Events: a fight of 10 → 100 minutes",
        project: fight,
        commands: &["run . LongFight --csv out.csv --svg out.svg", "run . LongFight --json"],
    },
    Workload {
        name: "Many assets: 50 → 500 schools",
        project: |times| schools(50 * times),
        commands: &["check ."],
    },
];

fn with(folder: TempDir, path: &str, text: String) -> TempDir {
    std::fs::write(folder.path().join(path), text).unwrap();
    folder
}

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn harm(magnitude: &str) -> String {
    format!(r#"(modifiers: [(attribute: "Health", op: Add, magnitude: "{magnitude}")])"#)
}

fn with_story(folder: TempDir, abilities: &str, steps: &str) -> TempDir {
    let actors = format!(r#"{{"hero": (sets: ["Vitals"], abilities: [{abilities}])}}"#);
    with(folder, "Story.scenario.ron", format!("(duration: 10000, actors: {actors}, steps: [\n{steps}])"))
}

pub fn base() -> TempDir {
    let vitals = r#"(attributes: [(name: "Health"), (name: "Power", base: 1)])"#;
    let files =
        [("gasworks.ron", "(format: 1)"), ("Vitals.attributes.ron", vitals), ("Hit.effect.ron", &harm("-1"))];
    files.iter().fold(TempDir::new().unwrap(), |folder, (path, text)| with(folder, path, (*text).to_owned()))
}

fn tags(times: usize) -> TempDir {
    let tags = repeated(10_000 * times, |n| format!("\"Group{}.Tag{n}\": \"\", // Number {n}\n", n / 100));
    with(base(), "Many.tags.ron", format!("(tags: {{\n{tags}}})"))
}

fn formulas(times: usize) -> TempDir {
    let magnitude = repeated(10 * times, |_| format!("({}1) + ", "source.Power * 2.5 + ".repeat(4))) + "0";
    let effects =
        (0..100).fold(base(), |folder, n| with(folder, &format!("Long{n}.effect.ron"), harm(&magnitude)));
    with_story(
        effects,
        "",
        &repeated(100, |n| format!("(at: {n}, do: Apply(effect: \"Long{n}\", target: \"hero\")),\n")),
    )
}

fn nodes(times: usize) -> TempDir {
    let pairs = 500 * times;
    let nodes = repeated(pairs, |n| {
        format!(
            "\"hit{n}\": ApplyEffect(effect: \"Hit\", to: Owner), \"wait{n}\": WaitDelay(seconds: 0.1),\n"
        )
    });
    let wires = repeated(pairs, |n| {
        let before = if n == 0 { "activated".to_owned() } else { format!("wait{}", n - 1) };
        format!("(\"{before}\", \"hit{n}\"), (\"hit{n}\", \"wait{n}\"),\n")
    });
    let ability =
        with(base(), "Ritual.ability.ron", format!("(graph: (nodes: {{{nodes}}}, wires: [{wires}]))"));
    with_story(
        ability,
        r#"(ability: "Ritual")"#,
        r#"(at: 0, do: Activate(actor: "hero", ability: "Ritual"))"#,
    )
}

fn steps(times: usize) -> TempDir {
    let steps = repeated(500 * times, |n| {
        format!(
            "(at: {n}, do: Apply(effect: \"Hit\", target: \"hero\")),\n(at: {n}, do: Expect(value: \"hero.Health\", is: -{})),\n",
            n + 1
        )
    });
    with_story(base(), "", &steps)
}

/// Two projects in which every effect has another name. Each applies the next, so one rename reveals another.
fn renames(times: usize) -> TempDir {
    let both = TempDir::new().unwrap();
    let count = 1000 * times;
    for (version, word) in [("old", "Bolt"), ("new", "Spark")] {
        let folder = both.path().join(version);
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("gasworks.ron"), "(format: 1)").unwrap();
        std::fs::write(folder.join(format!("{word}{count}.effect.ron")), "()").unwrap();
        for n in 1..count {
            let text = format!(r#"(on_applied: [Apply(effect: "{word}{}")])"#, n + 1);
            std::fs::write(folder.join(format!("{word}{n}.effect.ron")), text).unwrap();
        }
    }
    both
}

fn sample_with(count: usize) -> Project {
    let mut project = Project::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample-project")).unwrap();
    generated::add_schools(&mut project, count);
    project
}

fn written(project: &Project) -> TempDir {
    let folder = TempDir::new().unwrap();
    generated::write(project, folder.path());
    folder
}

fn schools(count: usize) -> TempDir {
    written(&sample_with(count))
}

/// The editor benchmark's `LongFight`, with pools that last.
fn fight(times: usize) -> TempDir {
    const FIGHT: &str = "heavy/LongFight.scenario.ron";
    let mut project = sample_with(1);
    generated::add_heavy_assets(&mut project);
    let text = project.file(FIGHT).unwrap().text().replace(": 10000", ": 100000");
    with(written(&project), FIGHT, text.replace("duration: 600", &format!("duration: {}", 600 * times)))
}
