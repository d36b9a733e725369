//! Renaming and saving, and the frames that the window draws meanwhile.

use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers};
use gasworks::document::Edit;
use gasworks_schemas::assets::NameKind;

use crate::timing::Times;
use crate::window::{Window, stroke};

const TURNS: usize = 6;

/// What is renamed, to and fro.
const CASES: [(&str, NameKind, [&str; 2]); 3] = [
    ("an effect", NameKind::Effect, ["EmberAdeptBane3", "EmberAdeptWoe3"]),
    ("a tag", NameKind::Tag, ["State.EmberAdept", "State.EmberMaster"]),
    ("`Health`", NameKind::Attribute, ["Health", "Life"]),
];

#[derive(Default)]
struct Figures {
    whole: Times,
    frames: Times,
}

impl Figures {
    /// `start` counts as a part of the first frame.
    fn take(&mut self, window: &mut Window, start: impl FnOnce(&mut Window)) {
        self.whole.of(|| {
            self.frames.of(|| start(window));
            while window.app.is_saving_or_renaming() {
                std::thread::sleep(Duration::from_millis(10));
                self.frames.of(|| window.frame([]));
            }
        });
        window.settle();
        window.rest();
    }

    fn print(&self, name: &str, files: usize) {
        let (whole, median, worst) = (self.whole.wall(), self.frames.median(), self.frames.worst());
        println!("| {name} | {files} | {whole:.0} ms | {median:.1} ms | {worst:.1} ms |");
    }
}

pub fn report(large: &Path, is_wanted: impl Fn(&str) -> bool) {
    println!("\n| Job | Files | Wall clock | Median frame | Worst frame |\n|---|--:|--:|--:|--:|");
    for (what, kind, names) in CASES {
        let rows = [format!("Renaming {what}"), format!("Saving after renaming {what}")];
        if !rows.iter().any(|row| is_wanted(row)) {
            continue;
        }
        let mut window = Window::on(large);
        let (mut renaming, mut saving, mut files) = (Figures::default(), Figures::default(), 0);
        for turn in 0..TURNS {
            let (old, new) = (names[turn % 2].to_owned(), names[1 - turn % 2].to_owned());
            renaming.take(&mut window, |window| {
                window.app.edit(&window.ctx, Edit::Rename { kind, old, new, redirect: false }).unwrap();
                window.frame([]);
            });
            files = window.document().unsaved().count();
            assert!(files > 0, "renaming {what} failed");
            saving.take(&mut window, |window| {
                let keys = [true, false].map(|pressed| stroke(Modifiers::COMMAND, Key::S, pressed));
                window.frame([Event::ModifiersChanged(Modifiers::COMMAND)].into_iter().chain(keys));
            });
            window.frame([Event::ModifiersChanged(Modifiers::NONE)]);
            assert_eq!(window.document().unsaved().next(), None);
        }
        renaming.print(&rows[0], files);
        saving.print(&rows[1], files);
    }
}
