//! Every tag of the project, or of one list, as a tree.

use std::collections::{HashMap, HashSet};

use egui::{Key, Modifiers, Response, ScrollArea, Ui};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::{Names, fold, is_within};
use gasworks_schemas::references::{Usage, usages};

use crate::analysis::usages::Subject;
use crate::describe::words::counted;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::command::Ask;
use crate::ui::jobs::Latest;
use crate::ui::theme::{ROW, bold, icons, palette};
use crate::ui::widgets::find_usages_item;
use crate::ui::widgets::{ListFocus, Named, TreeRow, filter_box, icon_button, text_box};

const TAG: NameKind = NameKind::Tag;
const DETAILS_HEIGHT: f32 = 150.0;

/// The name of a tag that is being dragged.
struct Dragged(String);

#[derive(Default)]
pub struct TagTree {
    search: String,
    new_tag: String,
    wants_new_tag: bool,
    closed: HashSet<String>,
    selected: Option<String>,
    focus: ListFocus,
    /// By the tag's name, as of a revision of the document.
    uses: Latest<u64, HashMap<String, Vec<Usage>>>,
}

fn uses_by_tag(checked: &Checked) -> HashMap<String, Vec<Usage>> {
    let (names, mut uses) = (checked.names(), HashMap::<_, Vec<_>>::new());
    for usage in usages(checked.project()).filter(|usage| usage.kind == TAG) {
        if let Ok(index) = names.find(TAG, &usage.name) {
            uses.entry(names.name(TAG, index).to_owned()).or_default().push(usage.clone());
        }
    }
    uses
}

impl TagTree {
    pub fn is_working(&self) -> bool {
        self.uses.is_working()
    }

    fn uses_of(&self, tag: &str) -> &[Usage] {
        self.uses.get().and_then(|uses| uses.get(tag)).map_or(&[], Vec::as_slice)
    }

    /// A tag shows if it, or one below it, is in the list and matches the search.
    fn rows(&self, names: &Names, list: Option<&str>) -> Vec<usize> {
        let (search, nodes, declared) = (fold(self.search.trim()), names.tag_nodes(), names.declared(TAG));
        let mut matches_before = vec![0];
        for (node, tag) in nodes.iter().zip(declared) {
            let is_found = search.is_empty()
                || fold(&tag.name).contains(&search)
                || fold(&node.description).contains(&search);
            matches_before.push(
                matches_before[matches_before.len() - 1]
                    + usize::from(is_found && list.is_none_or(|list| tag.file == list)),
            );
        }
        let (mut rows, mut index) = (Vec::new(), 0);
        while let Some(node) = nodes.get(index) {
            let is_shown = matches_before[node.end as usize] > matches_before[index];
            rows.extend(is_shown.then_some(index));
            index =
                if is_shown && self.is_open(&declared[index].name) { index + 1 } else { node.end as usize };
        }
        rows
    }

    fn is_open(&self, tag: &str) -> bool {
        !self.search.trim().is_empty() || !self.closed.contains(tag)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        list: Option<&str>,
        commands: &mut Vec<Command>,
    ) {
        let checked = document.checked().clone();
        self.uses.catch_up(ui.ctx(), document, document.revision(), move || uses_by_tag(&checked));
        let names = document.names();
        filter_box(ui, &mut self.search, "Search tags", ui.available_width());
        // A child of its own, so that swapping the two does not change the ids of the rows, one of which is being dragged.
        let line = &mut ui.new_child(egui::UiBuilder::new());
        if egui::DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx()) {
            let top = TreeRow { text: "Drop here for the top level", ..TreeRow::default() }.show(line);
            accept_drop(line, &top, None, commands);
        } else {
            self.add_field(line, list, commands);
        }
        ui.add_space(ROW + 4.0);
        let selected = self.selected.as_ref().and_then(|tag| names.find_declared(TAG, tag));
        if self.focus.follow(ui)
            && let Some(index) = selected
        {
            take_keys(ui, names.name(TAG, index), commands);
        }
        let rows = self.rows(names, list);
        if rows.is_empty() {
            ui.weak(if self.search.is_empty() {
                "No tags yet. Type a dotted name above, such as State.Burning."
            } else {
                "Nothing matches"
            });
        }
        let height = ui.available_height()
            - if selected.is_some() { DETAILS_HEIGHT.min(ui.available_height() / 2.0) } else { 0.0 };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().id_salt("tags").max_height(height).auto_shrink(false).show_rows(
                ui,
                ROW,
                rows.len(),
                |ui, range| {
                    rows[range].iter().for_each(|index| {
                        drop(ui.push_id(index, |ui| {
                            self.row(ui, document, *index, selected == Some(*index as u32), commands)
                        }))
                    });
                },
            );
        });
        selected.into_iter().for_each(|index| self.details(ui, document, index as usize, commands));
    }

    fn add_field(&mut self, ui: &mut Ui, list: Option<&str>, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            let field = ui
                .add_sized(
                    [ui.available_width() - ROW - 6.0, ROW],
                    text_box(&mut self.new_tag).hint_text("Add a tag: State.Burning"),
                )
                .named("New tag");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (icon_button(ui, icons::PLUS, "Add the tag").clicked() || is_entered)
                && !self.new_tag.trim().is_empty()
            {
                let name = std::mem::take(&mut self.new_tag).trim().to_owned();
                self.closed.retain(|closed| !is_within(&name, closed));
                (self.selected, self.wants_new_tag) = (Some(name.clone()), true);
                commands.push(Command::Edit(Edit::Declare {
                    kind: TAG,
                    name,
                    home: list.unwrap_or_default().to_owned(),
                }));
            }
            if std::mem::take(&mut self.wants_new_tag) {
                egui::text_edit::TextEditState::default().store(ui.ctx(), field.id);
                field.request_focus();
            }
        });
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        index: usize,
        selected: bool,
        commands: &mut Vec<Command>,
    ) {
        let (node, tag) = (&document.names().tag_nodes()[index], document.names().name(TAG, index as u32));
        let (palette, uses) = (palette(ui), self.uses_of(tag).len());
        let (count, name) = (uses.to_string(), format!("Tag {tag}, {}", counted(uses, "use")));
        let row = TreeRow {
            keeps_note: false,
            text: tag.rsplit('.').next().unwrap_or(tag),
            name: Some(&name),
            depth: node.depth,
            open: (node.end as usize > index + 1).then(|| self.is_open(tag)),
            icon: Some((icons::TAG, palette.tag)),
            selected,
            note: if ui.available_width() > 360.0 {
                node.description.lines().next().unwrap_or_default()
            } else {
                ""
            },
            badge: (uses > 0).then_some((&count, palette.weak)),
            draggable: true,
        };
        let response = row.show(ui);
        if response.double_clicked() || (response.clicked() && row.is_on_arrow(&response)) {
            let _was_closed = self.closed.remove(tag) || self.closed.insert(tag.to_owned());
        } else if response.clicked() {
            self.selected = Some(tag.to_owned());
        }
        row.offer_drag(&response, || Dragged(tag.to_owned()));
        accept_drop(ui, &response, Some(tag), commands);
        response.context_menu(|ui| {
            find_usages_item(ui, || Subject::Name(TAG, tag.to_owned()), commands);
            if ui.button("Add a tag below").clicked() {
                (self.new_tag, self.wants_new_tag) = (format!("{tag}."), true);
            }
            commands
                .extend(ui.button("Rename…").clicked().then(|| Command::Ask(Ask::RenameTag(tag.to_owned()))));
            commands.extend(
                ui.button("Delete")
                    .clicked()
                    .then(|| Command::Delete(Edit::DeleteTag { tag: tag.to_owned() })),
            );
        });
    }

    fn details(&self, ui: &mut Ui, document: &Document, index: usize, commands: &mut Vec<Command>) {
        let (tag, mut description) = (
            document.names().name(TAG, index as u32),
            document.names().tag_nodes()[index].description.to_string(),
        );
        ui.separator();
        ui.add(egui::Label::new(bold(tag)).truncate());
        if ui
            .add_sized(
                [ui.available_width(), ROW],
                text_box(&mut description).id_salt(tag).hint_text("What it means"),
            )
            .named("Tag description")
            .changed()
        {
            commands.push(Command::Edit(Edit::DescribeTag { tag: tag.to_owned(), description }));
        }
        let uses = self.uses_of(tag);
        if uses.is_empty() {
            ui.weak(if self.is_working() { "Finding its uses…" } else { "Nothing uses it yet" });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("uses").auto_shrink(false).min_scrolled_height(ROW).show_rows(
            ui,
            ROW,
            uses.len(),
            |ui, range| {
                for (usage, file) in uses[range]
                    .iter()
                    .filter_map(|usage| Some((usage, document.project().file(&usage.file)?)))
                {
                    let (field, name) = (usage.field.to_string(), format!("Use in {}", file.name()));
                    if (TreeRow {
                        text: file.name(),
                        name: Some(&name),
                        note: &field,
                        icon: Some(palette(ui).of_asset(file.kind())),
                        ..TreeRow::default()
                    })
                    .show(ui)
                    .clicked()
                    {
                        commands.push(Command::Show(usage.file.clone(), Some(usage.field.clone())));
                    }
                }
            },
        );
    }
}

fn take_keys(ui: &Ui, selected: &str, commands: &mut Vec<Command>) {
    if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F2)) {
        commands.push(Command::Ask(Ask::RenameTag(selected.to_owned())));
    }
    if ListFocus::take_delete(ui) {
        commands.push(Command::Delete(Edit::DeleteTag { tag: selected.to_owned() }));
    }
}

/// `parent` is `None` for the top level.
fn accept_drop(ui: &Ui, response: &Response, parent: Option<&str>, commands: &mut Vec<Command>) {
    let moves = |Dragged(tag): &Dragged| {
        tag.rsplit_once('.').map(|(old, _)| old) != parent
            && !parent.is_some_and(|parent| is_within(parent, tag))
    };
    if let Some(dragged) = TreeRow::take_drop(ui, response, moves) {
        let new = parent.into_iter().chain(dragged.0.rsplit('.').next()).collect::<Vec<_>>().join(".");
        commands.push(Command::Edit(Edit::Rename { kind: TAG, old: dragged.0.clone(), new, redirect: true }));
    }
}
