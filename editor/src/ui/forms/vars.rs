//! The numbers that an effect keeps.

use egui::{Label, RichText, Ui};
use gasworks_schemas::assets::{Asset, Effect, NameKind};
use gasworks_schemas::formula::{Place, Scope, is_identifier};
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::{Role, Site, Visitor, walk};
use gasworks_schemas::rename::rename_local;
use gasworks_schemas::{Formula, formula::Mentioned};

use crate::describe::words::free_name;
use crate::document::Edit;
use crate::ui::widgets::{Form, Named};

const NAME_WIDTH: f32 = 120.0;

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, own: &mut Effect, parent: &Effect) {
    let gist = Some(form.scope.vars.join(", ")).filter(|_| !form.scope.vars.is_empty());
    form.section(ui, "Vars", &["vars"], gist, |form, ui| {
        form.at("vars", |form| {
            let (written, inherited) = (Scope::of_effect(own).vars, Scope::of_effect(parent));
            let count = |name: &str| written.iter().filter(|other| same_name(other, name)).count();
            for (name, value) in parent.vars.iter().filter(|(name, _)| count(name) == 0) {
                ui.horizontal_wrapped(|ui| {
                    ui.label(RichText::new(format!("{name} = {value}")).monospace());
                    ui.weak("from the parent");
                    if ui.link("Change").named(format!("Change var {name}")).clicked() {
                        own.vars.push((name.clone(), value.clone()));
                    }
                });
            }
            form.list(ui, &mut own.vars, |form, ui, (name, value)| {
                ui.horizontal_wrapped(|ui| {
                    if inherited.var(name).is_some() {
                        ui.add_sized([NAME_WIDTH, 0.0], Label::new(name.as_str()).truncate())
                            .on_hover_text("Replaces the parent's var. Rename it there.");
                    } else {
                        let is_repeated = count(name) > 1;
                        form.at("name", |form| var_name(form, ui, name, is_repeated));
                    }
                    Form::helped(ui.weak("starts at"), "Effect", "vars");
                    form.magnitude(ui, value);
                });
            });
            if Form::helped(form.add(ui, "Var"), "Effect", "vars").clicked() {
                let taken = taken_names(form);
                let name = free_name("stored", |name| taken.iter().any(|other| same_name(other, name)));
                own.vars.push((name, Formula::default()));
            }
            form.tell_problems(ui);
        });
    });
}

fn var_name(form: &mut Form<'_>, ui: &mut Ui, name: &mut String, is_repeated: bool) {
    let id = form.id().with("refused");
    if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    if let Some(new) = form.declared_name(ui, name, NAME_WIDTH) {
        ui.data_mut(|data| data.remove::<String>(id));
        let is_taken = !same_name(name, &new) && taken_names(form).iter().any(|other| same_name(other, &new));
        if is_taken || !is_identifier(&new) {
            let why = if is_taken {
                format!("“{new}” is taken")
            } else {
                "Use letters, digits and _".to_owned()
            };
            ui.data_mut(|data| data.insert_temp(id, why));
        } else if is_repeated {
            // A name that repeats another has no uses of its own.
            *name = new;
        } else {
            rename(form, name, new);
        }
    }
    if let Some(why) = ui.data(|data| data.get_temp::<String>(id)) {
        ui.colored_label(ui.visuals().warn_fg_color, why);
    }
}

/// Renames a var with its uses, here and in every effect that inherits it.
fn rename(form: &mut Form<'_>, old: &str, new: String) {
    let edits = heirs(form).into_iter().map(|(path, mut heir)| {
        // A formula's word counts as a var only if the effect that is renamed declares it.
        heir.vars.push((old.to_owned(), Formula::default()));
        let mut asset = Asset::Effect(heir);
        rename_local(&mut asset, &FieldPath::default(), old, &new);
        if let Asset::Effect(heir) = &mut asset {
            heir.vars.pop();
        }
        Edit::change(&path, asset)
    });
    form.edits.push(Edit::Group { label: format!("Rename {old}"), edits: edits.collect() });
    form.renamed_local = Some((FieldPath::default(), old.to_owned(), new));
}

/// The effects that start from the form's, at any remove, each with its path.
fn heirs(form: &Form<'_>) -> Vec<(String, Effect)> {
    let (names, project) = (form.names(), form.document.project());
    let path_of = |name: &str| {
        let index = names.find(NameKind::Effect, name).ok()?;
        Some(names.declared(NameKind::Effect)[index as usize].file.as_str())
    };
    let (mut heirs, mut ahead) = (Vec::new(), vec![form.file.path()]);
    while let Some(parent) = ahead.pop() {
        // Each has one parent, so only this effect can be reached twice.
        for file in project.files().filter(|file| file.path() != form.file.path()) {
            if let Some(Asset::Effect(effect)) = project.asset(file.path())
                && effect.parent.as_deref().and_then(path_of) == Some(parent)
            {
                ahead.push(file.path());
                heirs.push((file.path().to_owned(), effect.clone()));
            }
        }
    }
    heirs
}

/// The names that would hide a var, or be hidden by it.
fn taken_names(form: &Form<'_>) -> Vec<String> {
    struct Declared(Vec<String>);
    impl Visitor for Declared {
        fn name(&mut self, _: &Site, what: &Mentioned, role: Role, name: &mut String) {
            self.0.extend((*what == Mentioned::Local && role == Role::Declaration).then(|| name.clone()));
        }
        fn formula(&mut self, _: &Site, _: &mut Formula) {}
    }
    let scope = form.scope.moved_to(Place::Reaction);
    let known = scope.number_names().into_iter().chain(scope.actor_names()).chain(["effect", "context"]);
    let mut declared = Declared(known.map(str::to_owned).collect());
    let own = form.document.project().asset(form.file.path()).cloned();
    for mut asset in heirs(form).into_iter().map(|(_, heir)| Asset::Effect(heir)).chain(own) {
        walk(&mut asset, &mut declared);
    }
    declared.0
}
