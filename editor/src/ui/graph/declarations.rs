//! What a graph declares: its variables, and a sub-graph's inputs and outputs.

use egui::Ui;
use gasworks_schemas::assets::{NameKind, SubGraph, ValueKind, Variable};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::rename::{PinList, step_names};

use super::fields::{choice, ordered, rename_local};
use crate::document::Edit;
use crate::document::graph::{Draft, free_name};
use crate::ui::widgets::Form;

fn kind(form: &mut Form<'_>, ui: &mut Ui, kind: &mut ValueKind) {
    use ValueKind::{Actors, Condition, Handle, Number, Spec, Tag};
    choice(form, ui, "ValueKind", kind, &[Number, Condition, Actors, Tag, Spec, Handle]);
}

fn gist(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

pub fn variables(form: &mut Form<'_>, ui: &mut Ui, draft: &mut Draft<'_>) {
    // A variable would give it a graph of its own, with no nodes.
    if draft.is_inherited() {
        return;
    }
    let declared: Vec<String> = draft.setting().variables().map(|(name, _)| name.to_owned()).collect();
    let taken = [declared.clone(), step_names(draft.graph())].concat();
    let fresh = Variable { name: free_name("new_variable", &taken), ..Variable::default() };
    let line = |form: &mut Form<'_>, ui: &mut Ui, variable: &mut Variable| {
        form.at("name", |form| rename_local(form, ui, &variable.name, &FieldPath::default(), &taken));
        form.at("holds", |form| kind(form, ui, &mut variable.holds));
        if matches!(variable.holds, ValueKind::Number | ValueKind::Condition) {
            form.inline(ui, ("Variable", "value"), "starts as", |form, ui| {
                ui.add_space(4.0);
                form.number(ui, &mut variable.value)
            });
        }
    };
    let variables = &mut draft.graph().variables;
    form.at("graph", |form| {
        form.section(
            ui,
            "Variables",
            &["variables"],
            Some(gist(&declared).unwrap_or_default()),
            |form, ui| {
                form.at("variables", |form| {
                    ordered(form, ui, variables, "Variable", fresh, line);
                    form.tell_problems(ui);
                });
            },
        );
    });
}

pub fn pins(form: &mut Form<'_>, ui: &mut Ui, sub: &mut SubGraph) {
    form.description(ui, &mut sub.description);
    let variables: Vec<String> = sub.graph.variables.iter().map(|variable| variable.name.clone()).collect();
    for (list, title, field, noun, pins) in [
        (PinList::Inputs, "Inputs", "inputs", "Input", &mut sub.inputs),
        (PinList::Outputs, "Outputs", "outputs", "Output", &mut sub.outputs),
    ] {
        let names: Vec<String> = pins.iter().map(|(name, _)| name.clone()).collect();
        let fresh = (free_name(&noun.to_lowercase(), &[&names[..], &variables].concat()), ValueKind::Number);
        let line = |form: &mut Form<'_>, ui: &mut Ui, (name, holds): &mut (String, ValueKind)| {
            if let Some(new) = form.at(Segment::Field("name"), |form| form.declared_name(ui, name, 100.0)) {
                let (owner, old) = (form.file.name().to_owned(), name.clone());
                form.edits.push(Edit::RenamePin { kind: NameKind::Graph, owner, list, old, new });
            }
            kind(form, ui, holds);
        };
        form.section(ui, title, &[field], Some(gist(&names).unwrap_or_default()), |form, ui| {
            form.at(field, |form| {
                ordered(form, ui, pins, noun, fresh, line);
                form.tell_problems(ui);
            });
        });
    }
}
