//! Tuning the example game while it runs, and reloading with the watcher.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use gasworks_runtime::Library;
use gasworks_watch::LiveLibrary;

use crate::sandbox::{Sandbox, built};

pub const BLEED: &str = "Bleed.effect.ron";
pub const FULL_HEALTH: f64 = 1e6;

/// The game applies three stacks, so a tick takes 15. The bleed outlasts any test.
pub fn bleeding() -> Sandbox {
    let bleed = r#"(duration: Seconds(9000), period: (every: 0.1, on_application: false), stacking: (by: Target),
        modifiers: [(attribute: "Health", op: Add, magnitude: "-5 * level")])"#;
    Sandbox::poisoning()
        .with(
            "Vitals.attributes.ron",
            r#"(attributes: [(name: "Health", base: 1000000), (name: "Power", base: 4)])"#,
        )
        .with("Hero.actor.ron", r#"(sets: ["Vitals"])"#)
        .with(BLEED, bleed)
}

pub struct Game {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    /// What all the ticks so far have added up to.
    pub bled: f64,
}

impl Game {
    pub fn start(project: &Sandbox, recording: &std::path::Path) -> Self {
        let mut command = Command::new(built("--example", "live_game"));
        command.arg(project.folder()).arg(recording).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, lines, bled: 0.0 }
    }

    fn line(&mut self) -> Option<String> {
        let line = self.lines.next()?.unwrap();
        let amount =
            line.split_once(" s  Health ").and_then(|(_, rest)| rest.split(' ').next()?.parse::<f64>().ok());
        self.bled -= amount.unwrap_or(0.0);
        Some(line)
    }

    /// The game never stops talking, so this fails after a minute of its ticks and does not hang.
    #[track_caller]
    pub fn says(&mut self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.line()).take(600);
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("the game never said `{words}`"))
    }

    pub fn end(&mut self) {
        drop(self.process.stdin.take());
        while self.line().is_some() {}
        assert!(self.process.wait().unwrap().success());
    }
}

#[test]
fn a_bleed_that_is_changed_on_disk_ticks_anew_with_its_stacks_and_time_and_bad_content_changes_nothing() {
    let (project, elsewhere) = (bleeding(), Sandbox::empty());
    let mut game = Game::start(&project, &elsewhere.path("fight.recording"));
    assert!(game.says("by Bleed").ends_with("Health -15 by Bleed ×3, until 9000.00 s"));

    project.replace(BLEED, "-5 *", "-7 *");
    game.says("Reloaded");
    assert!(game.says("by Bleed").ends_with("Health -21 by Bleed ×3, until 9000.00 s"));

    project.replace(BLEED, "-7 * level", "-9 * levl");
    game.says("The old content stays");
    assert!(game.says("no value `levl`").contains("Bleed.effect.ron:2"));
    assert!(game.says("by Bleed").contains("Health -21"));
    game.end();
}

fn news(content: &mut LiveLibrary) -> Result<Library, gasworks_watch::Error> {
    let mut polls = std::iter::repeat_with(|| {
        std::thread::sleep(Duration::from_millis(20));
        content.poll()
    });
    polls.by_ref().take(3000).flatten().next().expect("the change was never noticed")
}

#[test]
fn a_bundle_is_reloaded_when_it_is_exported_again_and_kept_when_it_is_damaged() {
    let project = bleeding();
    project.gasworks("export . --out game.bundle").exits(0);
    let mut content = LiveLibrary::open(project.path("game.bundle")).unwrap();
    project.write("Added.effect.ron", "()");
    project.gasworks("export . --out game.bundle").exits(0);
    assert!(news(&mut content).unwrap().id::<gasworks_runtime::EffectId>("Added").is_ok());

    project.write("game.bundle", "rubbish");
    assert_eq!(news(&mut content).unwrap_err().to_string(), "this is not a Gasworks bundle");
    assert!(content.library().id::<gasworks_runtime::EffectId>("Added").is_ok());
    assert!(LiveLibrary::open(project.path("none")).unwrap_err().to_string().contains("cannot watch"));
}
