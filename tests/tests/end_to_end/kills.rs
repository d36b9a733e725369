//! Kills the real binary while it saves. `GASWORKS_KILLS=200` sets how often, and `--nocapture` shows where they fell.

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use gasworks_schemas::Project;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::sandbox::{BINARY, Files, Sandbox};

const COMMANDS: [&str; 4] = [
    "rename . effect Poison Venom --redirect",
    "fmt .",
    "rename . effect Poison poison",
    "rename . attribute Power Might",
];

/// What shows that a save has begun, and that it is about to touch the project. The folder is there from the start.
const SIGNS: [&str; 3] = [".", ".gasworks-save", ".gasworks-save/journal"];

fn project() -> Sandbox {
    (0..60).fold(Sandbox::poisoning(), |project, index| {
        let text = format!("// Number {index}.\n(parent: \"Poison\", chance: \"source.Power / 100\")");
        project.with(&format!("school{}/Child{index}.effect.ron", index % 6), text)
    })
}

fn start(project: &Sandbox, arguments: &str) -> Child {
    let mut command = Command::new(&*BINARY);
    command.args(arguments.split(' ')).current_dir(project.folder());
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Also ends once the child has.
fn wait_until(child: &mut Child, has_happened: impl Fn() -> bool) {
    while !has_happened() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(50));
    }
}

fn kill_after(mut child: Child, delay: Duration) {
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// What a command leaves, and how long it runs on after each sign.
fn undisturbed(command: &str) -> (Files, [Duration; 3]) {
    let project = project();
    let mut child = start(&project, command);
    let seen = SIGNS.map(|sign| {
        wait_until(&mut child, || project.path(sign).exists());
        Instant::now()
    });
    wait_until(&mut child, || !project.path(SIGNS[1]).exists());
    let spans = seen.map(|seen| seen.elapsed());
    assert!(child.wait().unwrap().success());
    (project.files(), spans)
}

fn loaded(project: &Sandbox) -> Files {
    let project = Project::load(project.folder()).unwrap();
    project.files().map(|file| (file.path().to_owned(), file.text().into())).collect()
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_project_or_the_new_one() {
    const TORN: &str = "with some files replaced and others not";
    let wanted = std::env::var("GASWORKS_KILLS").map_or(20, |count| count.parse().unwrap());
    let (old, outcomes) = (project().files(), COMMANDS.map(undisturbed));
    let mut dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    let mut kills = 0;
    // Kills that all missed the moment would prove nothing, so on a busy machine it goes on until one has not.
    while kills < wanted || !tally.contains_key(TORN) {
        assert!(kills < wanted + 300, "no kill fell between two files: {tally:?}");
        let (command, (new, spans)) = (COMMANDS[kills % 4], &outcomes[kills % 4]);
        let (project, aim) = (project(), kills % 5);
        let mut child = start(&project, command);
        wait_until(&mut child, || project.path(SIGNS[aim.min(2)]).exists());
        let delay = spans.get(aim).map_or(Duration::ZERO, |span| span.mul_f64(dice.random_range(0.0..1.0)));
        if aim >= spans.len() {
            // Replacing the files is too quick to hit by the clock, so this goes by a file that is used up.
            let staged = project.path(&format!("{}/{}", SIGNS[1], dice.random_range(0..50)));
            wait_until(&mut child, || !staged.exists());
        }
        kill_after(child, delay);
        kills += 1;

        let mut bare = project.files();
        bare.retain(|path, _| !path.starts_with(SIGNS[1]));
        let moment = match (bare == old, bare == *new, project.path(SIGNS[1]).exists()) {
            (true, _, false) => "before the save",
            (true, _, true) => "while the new files were written out",
            (_, true, true) => "after the last file was replaced",
            (_, true, false) => "after the save",
            _ => TORN,
        };
        *tally.entry(moment).or_default() += 1;

        let seen = loaded(&project);
        assert!(seen == old || seen == *new, "kill {kills}, of `{command}`, {moment}");
        if moment == TORN {
            // Whatever finishes the save can be killed too.
            let mut child = start(&project, "check .");
            wait_until(&mut child, || project.path(".gasworks-save/draft").exists());
            kill_after(child, spans[1].mul_f64(dice.random_range(0.0..0.5)));
            assert!(loaded(&project) == seen, "kill {kills}, of the command after `{command}`");
        }
        project.gasworks("check .").exits(0);
        assert!(project.files() == seen, "kill {kills}, of `{command}`, {moment}, once it was opened");
    }
    println!("{kills} kills: {tally:#?}");
}
