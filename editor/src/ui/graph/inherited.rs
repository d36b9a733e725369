//! What stands in the canvas's place for an ability that runs its parent's graph.

use egui::Ui;
use gasworks_schemas::assets::{Asset, NameKind};

use crate::document::Edit;
use crate::document::graph::Draft;
use crate::ui::Command;
use crate::ui::theme::{GAP, icons};
use crate::ui::widgets::{Form, empty_state};

pub fn show(ui: &mut Ui, form: &mut Form<'_>, draft: &mut Draft<'_>) {
    let Asset::Ability(ability) = draft.asset() else { return };
    let (project, names, parent) =
        (form.document.project(), form.names(), ability.parent.clone().unwrap_or_default());
    let owner = names.find(NameKind::Ability, &parent).ok().map(|parent| names.graph_owner(project, parent));
    let file = owner.and_then(|owner| project.file(&names.declared(NameKind::Ability)[owner as usize].file));
    let Some((file, Some(Asset::Ability(owner)))) = file.map(|file| (file, file.asset())) else {
        let title = format!("Its parent “{parent}” cannot be read");
        return empty_state(ui, icons::TREE_STRUCTURE, &title, "Choose another parent, or none.");
    };
    let name = file.name();
    let advice = "It plays with this ability's own numbers. A copy no longer follows the original.";
    empty_state(ui, icons::TREE_STRUCTURE, &format!("Runs the graph of {name}"), advice);
    ui.add_space(GAP);
    ui.vertical_centered(|ui| {
        if ui.button(format!("Open {name}")).clicked() {
            form.commands.push(Command::show(file.path()));
        }
        if ui.button("Copy the graph here").clicked() {
            ability.graph = owner.graph.clone();
            if !ability.has_own_graph() {
                ability.cleared.insert("graph");
            }
            form.edits.push(Edit::Group { label: format!("Copy the graph of {name}"), edits: Vec::new() });
        }
    });
}
