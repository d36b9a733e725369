//! The part of a dialog that shows what goes along with an ability that is duplicated or renamed.

use std::sync::Arc;

use egui::{Checkbox, ScrollArea, Ui};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{AssetKind, NameKind};

use crate::document::belongings::{self, Belonging, belongings};
use crate::document::skills::pipeline;
use crate::document::{Document, Edit};
use crate::ui::theme::GAP;
use crate::ui::widgets::Named;

pub struct Along {
    ability: Arc<AssetFile>,
    is_copy: bool,
    /// Of the document that the rows are from.
    revision: u64,
    rows: Vec<Row>,
}

struct Row {
    belonging: Belonging,
    is_ticked: bool,
    /// False if something that is not copied uses it, so that the copies must share it too.
    can_go: bool,
}

impl Along {
    /// `None` for anything but an ability.
    pub fn new(document: &Document, path: &str, is_copy: bool) -> Option<Self> {
        let ability = document.project().file(path).filter(|file| file.kind() == AssetKind::Ability)?.clone();
        let pipelines = pipeline::shared(document.project(), document.names());
        let rows =
            belongings(document.project(), document.names(), path, &[]).into_iter().filter_map(|belonging| {
                let is_namesake = belonging.bears(ability.name());
                // A tag with a name of its own may be one that the game gives or asks for.
                let is_tag = belonging.kind == NameKind::Tag;
                let is_pipeline = belonging.kind == NameKind::Effect && pipelines.contains(&belonging.name);
                let is_ticked = is_namesake || !(is_tag || is_pipeline);
                (is_copy || is_namesake).then_some(Row { belonging, is_ticked, can_go: true })
            });
        let mut along = Self { rows: rows.collect(), ability, is_copy, revision: document.revision() };
        along.settle(document);
        Some(along)
    }

    pub fn is_of(&self, document: &Document) -> bool {
        self.revision == document.revision()
    }

    fn settle(&mut self, document: &Document) {
        if !self.is_copy {
            return;
        }
        let left: Vec<_> = self.rows.iter().filter(|row| !row.is_ticked).map(|row| &row.belonging).collect();
        let going = belongings(document.project(), document.names(), self.ability.path(), &left);
        for row in &mut self.rows {
            let goes =
                going.iter().any(|it| (it.kind, &it.name) == (row.belonging.kind, &row.belonging.name));
            row.can_go = goes || !row.is_ticked;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, name: &str) {
        if self.rows.is_empty() {
            return;
        }
        let (old, mut has_changed) = (self.ability.name(), false);
        ui.add_space(GAP);
        ui.label(format!(
            "Only {old} uses these. {} them too:",
            if self.is_copy { "Copy" } else { "Rename" }
        ));
        ScrollArea::vertical().max_height(240.0).auto_shrink([false, true]).show(ui, |ui| {
            for Row { belonging, is_ticked, can_go } in &mut self.rows {
                let (mut goes, noun) = (*is_ticked && *can_go, belonging.kind.noun());
                ui.horizontal_wrapped(|ui| {
                    let tick = ui
                        .add_enabled(*can_go, Checkbox::new(&mut goes, &belonging.name))
                        .named(format!("Take the {noun} {} along", belonging.name))
                        .on_disabled_hover_text("It goes only with something that is not ticked");
                    if tick.changed() {
                        (*is_ticked, has_changed) = (goes, true);
                    }
                    ui.weak(match (goes, self.is_copy) {
                        (true, _) => format!("{noun}, as {}", belonging.new_name(old, name)),
                        (false, true) => format!("{noun}, shared"),
                        (false, false) => format!("{noun}, keeps its name"),
                    });
                });
            }
        });
        if has_changed {
            self.settle(document);
        }
    }

    pub fn edit(&self, document: &Document, name: &str, redirect: bool) -> Edit {
        let going: Vec<_> =
            self.rows.iter().filter(|row| row.is_ticked && row.can_go).map(|row| &row.belonging).collect();
        if self.is_copy {
            belongings::duplicate(document.project(), document.names(), &self.ability, name, &going)
        } else {
            belongings::rename(&self.ability, name, redirect, &going)
        }
    }
}
