//! Finds anything by name: an asset, a name inside one, a node, a pane, a command or a heading of the manual.

use std::sync::LazyLock;

use egui::Ui;
use gasworks_schemas::assets::{AssetKind, NameKind};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::graph_of;

use crate::analysis::usages::Subject;
use crate::document::Document;
use crate::manual::{Spot, pages};
use crate::ui::Command;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Candidate, Search};

enum Place<'a> {
    File(&'a str),
    Name(NameKind, &'a str),
    Node(&'a str, usize),
    Command(usize),
    Manual(Spot),
}

/// The manual's titles and headings.
static HEADINGS: LazyLock<Vec<(String, Spot)>> = LazyLock::new(|| {
    let spots = pages().iter().flat_map(|page| page.headings().map(move |(block, ..)| Spot { page, block }));
    spots.map(|spot| (format!("Help: {}", spot.trail()), spot)).collect()
});

pub(super) fn show(
    ui: &mut Ui,
    document: &Document,
    commands: &mut Vec<(String, Command)>,
) -> Option<Command> {
    let (palette, names) = (palette(ui), document.names());
    let (mut places, mut candidates, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for file in document.project().files() {
        candidates.push(Candidate {
            text: if file.kind() == AssetKind::Settings { "Settings" } else { file.name() },
            note: file.kind().noun(),
            icon: palette.of_asset(file.kind()),
        });
        places.push(Place::File(file.path()));
        let name = file.name();
        let own =
            file.asset().and_then(graph_of).into_iter().flat_map(|graph| graph.nodes.iter().enumerate());
        nodes.extend(own.map(|(at, (node, _))| ([name, ": ", node].concat(), file, at)));
    }
    for kind in Subject::KINDS {
        for (text, declared) in names.written_names(kind).zip(names.declared(kind)) {
            candidates.push(Candidate { text, note: kind.noun(), icon: palette.of_name(kind) });
            places.push(Place::Name(kind, &declared.name));
        }
    }
    for (at, (text, _)) in commands.iter().enumerate() {
        candidates.push(Candidate { text, note: "command", icon: (icons::COMMAND, palette.weak) });
        places.push(Place::Command(at));
    }
    for (text, file, at) in &nodes {
        candidates.push(Candidate { text, note: "node", icon: palette.of_asset(file.kind()) });
        places.push(Place::Node(file.path(), *at));
    }
    for (text, spot) in HEADINGS.iter() {
        candidates.push(Candidate { text, note: "manual", icon: (icons::BOOK_OPEN, palette.weak) });
        places.push(Place::Manual(*spot));
    }
    Some(match places[Search::new("go to", &candidates).show(ui)?.existing()?] {
        Place::File(path) => Command::show(path),
        Place::Name(kind @ NameKind::Tag, tag) => {
            Command::FindUsages(Some(Subject::Name(kind, tag.to_owned())))
        }
        Place::Name(kind, name) => {
            let (path, field) = Subject::Name(kind, name.to_owned()).home(document.checked())?;
            Command::Show(path, field)
        }
        Place::Node(path, at) => {
            Command::Show(path.to_owned(), Some(FieldPath::of("graph").join("nodes").join(at)))
        }
        Place::Command(at) => commands.remove(at).1,
        Place::Manual(spot) => Command::Read(spot),
    })
}
