//! Frames while something scrolls, is typed in, pans or is scrubbed.

use std::path::Path;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};

use crate::timing::Times;
use crate::window::{Window, stroke};

const FRAMES: usize = 240;

fn frames(window: &mut Window, events: impl Fn(usize) -> Vec<Event>) -> Times {
    let mut times = Times::default();
    (0..FRAMES).for_each(|frame| _ = times.of(|| window.frame(events(frame))));
    times
}

/// Five rows a frame, with the pointer so far below a widget.
fn scroll(window: &mut Window, name: &str, below: f32) -> Times {
    let pointer = window.find(name).center() + vec2(0.0, below);
    let (unit, delta, phase) = (MouseWheelUnit::Point, vec2(0.0, -120.0), TouchPhase::Move);
    let wheel = Event::MouseWheel { unit, delta, phase, modifiers: Modifiers::NONE };
    frames(window, |_| vec![Event::PointerMoved(pointer), wheel.clone()])
}

/// A letter or a backspace in every frame.
fn retype(window: &mut Window, word: &str) -> Times {
    frames(window, |frame| match word.chars().nth(frame % (2 * word.len())) {
        Some(letter) => vec![Event::Text(letter.into())],
        None => [true, false].map(|pressed| stroke(Modifiers::NONE, Key::Backspace, pressed)).into(),
    })
}

fn pan(window: &mut Window) -> Times {
    let node = window.find("Node hit52");
    // On the background, just under the node in the middle.
    let from = node.lerp_inside([0.5, 1.35]);
    window.button(from, PointerButton::Middle, true);
    let before = window.find("Node test0");
    let times = frames(window, |frame| {
        vec![Event::PointerMoved(from + 150.0 * egui::Vec2::angled(frame as f32 / 10.0))]
    });
    assert_ne!(window.find("Node test0"), before);
    times
}

/// To and fro over the whole axis, so that no frame can play on from the last.
fn scrub(window: &mut Window) -> Times {
    let axis = window.find("Time axis");
    window.button(axis.center(), PointerButton::Primary, true);
    frames(window, |frame| {
        vec![Event::PointerMoved(axis.lerp_inside([(frame * 37 % 100) as f32 / 100.0, 0.5]))]
    })
}

fn long_fight(window: &mut Window) {
    window.go_to("LongFight");
    assert!(window.app.events_played() >= 100_000, "{} events", window.app.events_played());
    assert_eq!(window.app.timeline().unwrap().duration, 600.0);
}

type Case = (&'static str, fn(&mut Window) -> Times);

const CASES: [Case; 17] = [
    ("Project: scrolling 6,000 files", |window| {
        window.click("Filter");
        window.type_text("schools");
        scroll(window, "Filter", 200.0)
    }),
    ("Project: typing a filter", |window| {
        window.click("Filter");
        retype(window, "ember")
    }),
    ("Tags: scrolling", |window| {
        window.go_to("Tags pane");
        scroll(window, "Search tags", 200.0)
    }),
    ("Tags: typing a search", |window| {
        window.go_to("Tags pane");
        window.click("Search tags");
        retype(window, "ember")
    }),
    ("Table: scrolling the effects", |window| {
        window.go_to("Table pane");
        scroll(window, "Filter the table", 200.0)
    }),
    ("Table: typing a filter", |window| {
        window.go_to("Table pane");
        window.click("Filter the table");
        retype(window, "ember")
    }),
    ("Problems: scrolling 500 warnings", |window| {
        window.go_to("Problems pane");
        scroll(window, "Problems tab", 100.0)
    }),
    ("Log: scrolling the long scenario", |window| {
        long_fight(window);
        window.go_to("Log pane");
        scroll(window, "Log tab", 200.0)
    }),
    ("Usages: scrolling the users of `Vitals`", |window| {
        ["Vitals", "Usages pane"].iter().for_each(|place| window.go_to(place));
        scroll(window, "Usages tab", 400.0)
    }),
    ("Go to anything: typing", |window| {
        window.press(Modifiers::COMMAND, Key::P);
        retype(window, "ember")
    }),
    ("A tag picker: typing", |window| {
        window.go_to("Bleed");
        window.click("Add to grants*");
        retype(window, "ember")
    }),
    ("A formula: typing a tag, with completions", |window| {
        window.go_to("Bleed");
        window.click("modifiers 1 magnitude");
        window.press(Modifiers::COMMAND, Key::A);
        window.type_text("has(target, '");
        retype(window, "State.Em")
    }),
    ("Graph: panning 300 nodes, all in view", |window| {
        window.go_to("Ritual");
        window.click("Fill the window");
        pan(window)
    }),
    ("Graph: panning 300 nodes, at full size", |window| {
        window.go_to("Ritual");
        window.click("Fill the window");
        let gap = window.find("Node hit52").lerp_inside([0.5, 1.35]);
        window.frame([Event::PointerMoved(gap)]);
        window.frame([Event::Zoom(3.0)]);
        pan(window)
    }),
    ("Timeline: scrubbing the long scenario", |window| {
        long_fight(window);
        scrub(window)
    }),
    ("Timeline: the same, with a running graph open", |window| {
        long_fight(window);
        window.go_to("CastEmberAdeptArc");
        assert!(window.app.events_played() >= 100_000);
        scrub(window)
    }),
    ("Timeline: scrubbing 64 s with a network", |window| {
        window.go_to("LongLag");
        assert!(!window.app.timeline().unwrap().clients.is_empty());
        scrub(window)
    }),
];

pub fn report(large: &Path, is_wanted: impl Fn(&str) -> bool) {
    println!("\n| Frame | Median | Worst |\n|---|--:|--:|");
    for (name, case) in CASES.iter().filter(|(name, _)| is_wanted(name)) {
        let times = case(&mut Window::on(large));
        println!("| {name} | {:.1} ms | {:.1} ms |", times.median(), times.worst());
    }
}
