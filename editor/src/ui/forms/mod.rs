//! The fields of each kind of asset.

pub(super) mod ability;
pub(super) mod ability_parent;
mod action;
mod action_menu;
mod actor;
mod attributes;
pub(super) mod choices;
pub(super) mod clocks;
mod cue;
mod curve;
mod effect;
mod expect_event;
mod frames;
mod host_task;
mod in_place;
pub(super) mod lone_step;
mod modifiers;
mod montage;
mod montage_tracks;
mod motion;
mod planner;
pub(super) mod query;
mod reactions;
mod scenario;
mod settings;
mod stacking;
mod step_fields;
pub(super) mod step_menu;
mod step_moves;
pub(super) mod steps;
mod tunes;
mod vars;

pub(super) use in_place::effect_in_place;

use egui::Ui;
use gasworks_schemas::assets::Asset;
use gasworks_schemas::rename::rename_local;

use crate::document::{Edit, skills};
use crate::ui::Command;
use crate::ui::widgets::Form;

pub fn fields(form: &mut Form<'_>, ui: &mut Ui, asset: &mut Asset) {
    match asset {
        Asset::Settings(asset) => settings::show(form, ui, asset),
        Asset::Attributes(asset) => attributes::show(form, ui, asset),
        Asset::Curve(asset) => curve::show(form, ui, asset),
        Asset::Effect(asset) => effect::show(form, ui, asset),
        Asset::Actor(asset) => actor::show(form, ui, asset),
        Asset::Scenario(asset) => scenario::show(form, ui, asset),
        Asset::Montage(asset) => montage::show(form, ui, asset),
        Asset::Cue(asset) => cue::show(form, ui, asset),
        _ => {}
    }
}

/// Sends what a form changed in its `draft` of an asset, and all else that it asked for.
pub fn hand_in(mut form: Form<'_>, asset: &Asset, mut draft: Asset, commands: &mut Vec<Command>) {
    if let Some((within, old, new)) = &form.renamed_local {
        rename_local(&mut draft, within, old, new);
    }
    // The asset's own change comes first: it was made from the project as it stood before the others.
    // NaN differs from itself, so a file that holds one is compared as text.
    let has_changed = draft != *asset && format!("{draft:?}") != format!("{asset:?}");
    if has_changed {
        form.edits.extend(skills::motion::follow(
            form.document.project(),
            form.names(),
            form.file,
            &mut draft,
        ));
    }
    // A rename may wait for a job, by which time a copy of the asset that went with it would be out of date.
    let renames: Vec<Edit> = form.edits.extract_if(.., |edit| edit.is_rename()).collect();
    let own = has_changed.then(|| Edit::change(form.file.path(), draft));
    match (own, form.edits.first().map(Edit::label)) {
        (own, Some(label)) => commands
            .push(Command::Edit(Edit::Group { label, edits: own.into_iter().chain(form.edits).collect() })),
        // These hold names that other files use.
        (Some(own), None)
            if form.has_removed
                && renames.is_empty()
                && matches!(
                    asset,
                    Asset::Attributes(_) | Asset::Settings(_) | Asset::Montage(_) | Asset::Graph(_)
                ) =>
        {
            commands.push(Command::Delete(own))
        }
        (own, None) => commands.extend(own.map(Command::Edit)),
    }
    commands.extend(renames.into_iter().map(Command::Edit));
    commands.append(&mut form.commands);
}
