//! The effects that tune an ability, and the making of a new one.

use egui::{Label, Popup, RichText, Ui};
use gasworks_schemas::assets::{
    Ability, ActorTemplate, Asset, AssetKind, Effect, Lifetime, NameKind, Op, StartingEffect, Tune, Tuned,
};
use gasworks_schemas::check::tuned_abilities;
use gasworks_schemas::names::same_name;

use super::tooltip::Reader;
use crate::describe::words::capitalised;
use crate::document::Edit;
use crate::document::ranks::Row;
use crate::document::skills::free_asset_name;
use crate::ui::Command;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Form, Named, add_button, icon_button};

pub(super) fn fitting(form: &Form<'_>) -> Vec<String> {
    let (project, names) = (form.document.project(), form.names());
    let Ok(ability) = names.find(NameKind::Ability, form.file.name()) else { return Vec::new() };
    let fits = |tune: &Tune| tuned_abilities(project, names, tune).any(|tuned| tuned == ability);
    let tunes_it = |effect: &Effect| effect.tunes.iter().flatten().any(fits);
    // Filling in what thousands of effects inherit takes most of a frame, and most abilities have no talent.
    if !project.files().any(|file| matches!(file.asset(), Some(Asset::Effect(effect)) if tunes_it(effect))) {
        return Vec::new();
    }
    let effects = (0..).zip(names.written_names(NameKind::Effect));
    let talents = effects.filter(|(index, _)| {
        let (lineage, _) = names.lineage(project, NameKind::Effect, *index);
        let nearest =
            lineage.iter().find_map(|index| match names.asset(project, NameKind::Effect, *index)? {
                Asset::Effect(effect) if effect.tunes.is_some() => Some(effect),
                _ => None,
            });
        nearest.is_some_and(tunes_it)
    });
    talents.map(|(_, name)| name.to_owned()).collect()
}

pub(super) fn starts_with(template: &ActorTemplate, talent: &str) -> bool {
    template.effects.iter().any(|start| same_name(&start.effect, talent))
}

impl Reader {
    pub(super) fn talents(&mut self, ui: &mut Ui, form: &mut Form<'_>, ability: &Ability, rows: &[Row]) {
        let Some(trial) = &self.trial else { return };
        for talent in &trial.talents {
            ui.horizontal_wrapped(|ui| {
                let is_held = trial.holder.as_ref().is_some_and(|(_, holder)| starts_with(holder, talent));
                let mut is_ticked = is_held || self.ticked.contains(talent);
                let tick = ui.add_enabled(!is_held, egui::Checkbox::new(&mut is_ticked, talent));
                let tick = tick.on_disabled_hover_text(format!("{} starts with it", trial.template));
                if tick.named(format!("With {talent}")).changed() && !self.ticked.remove(talent) {
                    self.ticked.insert(talent.clone());
                }
                if icon_button(ui, icons::ARROW_SQUARE_OUT, &format!("Open {talent}")).clicked()
                    && let Ok(index) = form.names().find(NameKind::Effect, talent)
                {
                    form.commands
                        .push(Command::show(&form.names().declared(NameKind::Effect)[index as usize].file));
                }
                if let Some((path, holder)) = &trial.holder
                    && !is_held
                    && add_button(ui, &format!("Give to {}", trial.template))
                        .named(format!("Give {talent} to {}", trial.template))
                        .clicked()
                {
                    let mut holder = holder.clone();
                    holder.effects.push(StartingEffect::new(talent));
                    form.edits.push(Edit::change(path, Asset::Actor(holder)));
                }
                if is_ticked && !is_held {
                    ui.add(Label::new(RichText::new("only on this sheet").weak()).extend())
                        .on_hover_text("The stage plays it once the actor has it");
                }
                if trial.refused.contains(talent) {
                    ui.colored_label(palette(ui).warning, "does not land");
                }
            });
        }
        let button =
            add_button(ui, "Add a talent").on_hover_text("A new effect that changes one of these numbers");
        Popup::menu(&button).show(|ui| {
            let numbers = rows.iter().map(|row| (row.name(ability), row.tuned(ability)));
            for (name, what) in numbers.chain([("level".to_owned(), Tuned::Level)]) {
                let words = change(&what).2;
                if ui.button(format!("{name}  {words}")).named(format!("Tune {name}")).clicked() {
                    self.add_talent(form, &name, what);
                }
            }
        });
    }

    /// Makes a lasting effect beside the ability, and ticks it.
    pub(super) fn add_talent(&mut self, form: &mut Form<'_>, number: &str, what: Tuned) {
        let words: String = number.split(['.', '_']).map(capitalised).collect();
        let name = free_asset_name(
            form.document.project(),
            AssetKind::Effect,
            &format!("{}{words}Talent", form.file.name()),
        );
        let (op, magnitude, _) = change(&what);
        let ability = Some(form.file.name().to_owned());
        let tune = Tune { ability, what, op, magnitude: magnitude.into(), ..Tune::default() };
        let effect =
            Effect { duration: Some(Lifetime::Infinite), tunes: Some(vec![tune]), ..Effect::default() };
        self.ticked.insert(name.clone());
        form.edits.push(Edit::Create {
            folder: form.file.folder().to_owned(),
            name,
            asset: Asset::Effect(effect).into(),
        });
    }
}

/// What a new talent starts as.
fn change(what: &Tuned) -> (Op, f64, &'static str) {
    match what {
        Tuned::Param(_) | Tuned::Range => (Op::Multiply, 1.2, "+20%"),
        Tuned::Cost(_) | Tuned::Cooldown => (Op::Multiply, 0.8, "−20%"),
        Tuned::Charges | Tuned::Level => (Op::Add, 1.0, "+1"),
    }
}
