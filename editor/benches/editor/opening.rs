//! Opening the large project, against `ron` alone.

use std::path::Path;

use gasworks::document::Document;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::store::kind_of;

use crate::timing::Times;
use crate::window::Window;

const TURNS: usize = 9;

fn read(folder: &Path) -> Vec<(AssetKind, String)> {
    let read = |entry: walkdir::DirEntry| {
        Some((kind_of(entry.file_name().to_str()?)?, std::fs::read_to_string(entry.path()).unwrap()))
    };
    walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(read).collect()
}

fn parse(files: &[(AssetKind, String)]) -> Vec<Asset> {
    let ron = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let parse = |(kind, text): &(AssetKind, String)| match kind {
        AssetKind::Settings => ron.from_str(text).map(Asset::Settings),
        AssetKind::Tags => ron.from_str(text).map(Asset::Tags),
        AssetKind::Attributes => ron.from_str(text).map(Asset::Attributes),
        AssetKind::Curve => ron.from_str(text).map(Asset::Curve),
        AssetKind::Effect => ron.from_str(text).map(Asset::Effect),
        AssetKind::Actor => ron.from_str(text).map(Asset::Actor),
        AssetKind::Scenario => ron.from_str(text).map(Asset::Scenario),
        AssetKind::Ability => ron.from_str(text).map(Asset::Ability),
        AssetKind::Graph => ron.from_str(text).map(Asset::Graph),
        AssetKind::Montage => ron.from_str(text).map(Asset::Montage),
        AssetKind::Cue => ron.from_str(text).map(Asset::Cue),
    };
    files.iter().map(|file| parse(file).unwrap()).collect()
}

pub fn report(large: &Path) {
    let [mut reading, mut parsing, mut opening, mut checking] = [(); 4].map(|()| Times::default());
    for _ in 0..TURNS {
        let files = reading.of(|| read(large));
        drop(parsing.of(|| parse(&files)));
        // The window reads in a job, and parses on the other cores. So only the wall clock tells how long it waits.
        let mut window = Window::empty();
        opening.of(|| window.act_and_show(|app, ctx| app.adopt(ctx, Document::open(large).unwrap())));
        assert!(window.app.timeline().is_some_and(|timeline| timeline.duration > 0.0));
        window.settle();
        window.rest();
        drop(window);
        let document = Document::open(large).unwrap();
        checking.of(|| document.checked().finish(&|| false));
    }
    println!(
        "\n| Opening | Wall clock | Of the parse | CPU time of all threads | Of the parse |\n|---|--:|--:|--:|--:|"
    );
    for (name, times) in [
        ("Reading the files", &reading),
        ("The bare RON parse of their text", &parsing),
        ("Opening, until a frame shows the project and its first timeline", &opening),
        ("The check of every file, which follows in a job", &checking),
    ] {
        println!(
            "| {name} | {:.0} ms | {:.2}× | {:.0} ms | {:.2}× |",
            times.wall(),
            times.wall() / parsing.wall(),
            times.process(),
            times.process() / parsing.process()
        );
    }
}
