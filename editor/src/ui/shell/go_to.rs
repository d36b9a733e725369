//! Finds any asset, attribute or tag by name.

use egui::Ui;
use gasworks_schemas::assets::{AssetKind, NameKind};
use gasworks_schemas::path::FieldPath;

use crate::document::Document;
use crate::ui::Command;
use crate::ui::theme::palette;
use crate::ui::widgets::{Candidate, Search};

pub(super) fn show(ui: &mut Ui, document: &Document) -> Option<Command> {
    let (palette, names) = (palette(ui), document.names());
    let mut places: Vec<(&str, Option<FieldPath>)> = Vec::new();
    let mut candidates = Vec::new();
    for file in document.project().files() {
        candidates.push(Candidate {
            text: if file.kind() == AssetKind::Settings { "Settings" } else { file.name() },
            note: file.kind().noun(),
            icon: palette.of_asset(file.kind()),
        });
        places.push((file.path(), None));
    }
    for kind in [NameKind::Attribute, NameKind::Tag] {
        for (index, declared) in (0..).zip(names.declared(kind)) {
            candidates.push(Candidate {
                text: names.written_name(kind, index),
                note: kind.noun(),
                icon: palette.of_name(kind),
            });
            let field = (kind == NameKind::Attribute)
                .then(|| FieldPath::of("attributes").join(names.attribute(index).position).join("name"));
            places.push((&declared.file, field));
        }
    }
    let (path, field) = places.swap_remove(Search::new("go to", &candidates).show(ui)?.existing()?);
    Some(Command::Show(path.to_owned(), field))
}
