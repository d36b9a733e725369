//! The tooltip as a player sees it, and the choice of whose it is.

use std::collections::BTreeSet;

use egui::{Label, RichText, Ui};
use gasworks_runtime::{ActorId, NoHost, Tooltip, World};
use gasworks_schemas::assets::{Ability, ActorTemplate, Asset, NameKind};
use gasworks_schemas::names::same_name;

use super::talents;
use crate::describe::units::Unit;
use crate::document::ranks;
use crate::ui::theme::{GAP, ROW, bold, palette};
use crate::ui::widgets::{Form, Named, card, column, icon, number_box, problem_line};

const NOBODY: &str = "No actor";
const ICON_SIZE: f32 = 40.0;

/// The actor that the sheet's numbers are worked out for.
#[derive(Default)]
pub(super) struct Reader {
    /// A template, or `NOBODY`.
    chosen: Option<String>,
    rank: u32,
    pub(super) ticked: BTreeSet<String>,
    pub(super) trial: Option<Trial>,
}

pub(super) struct Trial {
    revision: u64,
    pub(super) template: String,
    ticked: BTreeSet<String>,
    world: World,
    actor: Result<ActorId, String>,
    /// The effects whose tunes fit the ability.
    pub(super) talents: Vec<String>,
    /// The template's file and what is in it, unless there is no actor.
    pub(super) holder: Option<(String, ActorTemplate)>,
    /// Ticked ones that the actor did not take.
    pub(super) refused: Vec<String>,
}

/// One that has the ability, or else one that has any, or else the first.
fn likely_template(form: &Form<'_>) -> Option<String> {
    let templates = form.document.project().files().filter_map(|file| match file.asset()? {
        Asset::Actor(template) => Some((file.name(), template)),
        _ => None,
    });
    let best = templates.min_by_key(|(_, template)| {
        let has_it = template.abilities.iter().any(|held| same_name(&held.ability, form.file.name()));
        let is_item = !template.lends.is_empty() || !template.wears.is_empty();
        (!has_it, is_item, std::cmp::Reverse(template.abilities.len()))
    });
    best.map(|(name, _)| name.to_owned())
}

impl Reader {
    /// Makes the actor afresh if the project or a choice has changed.
    pub(super) fn catch_up(&mut self, form: &Form<'_>) {
        let revision = form.document.revision();
        self.chosen.take_if(|name| name != NOBODY && form.names().find(NameKind::Actor, name).is_err());
        if self.trial.as_ref().is_some_and(|trial| {
            (trial.revision, &trial.ticked) == (revision, &self.ticked)
                && self.chosen.as_ref().is_none_or(|chosen| *chosen == trial.template)
        }) {
            return;
        }
        let template = self.chosen.clone().or_else(|| likely_template(form)).unwrap_or(NOBODY.to_owned());
        let mut world = World::new(form.document.library(), 0);
        let mut host = NoHost;
        let mut game = world.drive(&mut host);
        let actor = if template == NOBODY { game.spawn_empty() } else { game.spawn(template.as_str()) };
        let (talents, mut refused) = (talents::fitting(form), Vec::new());
        let holder = form.names().find(NameKind::Actor, &template).ok().and_then(|index| {
            let path = &form.names().declared(NameKind::Actor)[index as usize].file;
            let Asset::Actor(written) = form.document.project().asset(path)? else { return None };
            Some((path.clone(), written.clone()))
        });
        self.ticked.retain(|talent| {
            !holder.as_ref().is_some_and(|(_, holder)| talents::starts_with(holder, talent))
        });
        if let Ok(actor) = actor {
            for talent in talents.iter().filter(|talent| self.ticked.contains(*talent)) {
                let applied = game.spec(talent.as_str(), actor).and_then(|spec| game.apply(&spec, actor));
                refused.extend(applied.ok().flatten().is_none().then(|| talent.clone()));
            }
        }
        let (actor, ticked) = (actor.map_err(|error| error.to_string()), self.ticked.clone());
        self.trial = Some(Trial { revision, template, ticked, world, actor, talents, holder, refused });
    }

    fn tooltip(&self, form: &Form<'_>) -> Result<Tooltip<'_>, String> {
        let trial = self.trial.as_ref().ok_or_else(String::new)?;
        let tooltip =
            trial.world.ability_tooltip(trial.actor.clone()?, form.file.name(), self.rank.max(1).into());
        tooltip.map_err(|error| error.to_string())
    }

    pub(super) fn value(&self, form: &Form<'_>, name: &str, rank: u32) -> Option<f64> {
        self.tooltip(form).ok()?.value_at_rank(name, rank)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form<'_>, ability: &Ability) {
        let most = ability.max_level.map_or(u32::MAX, |most| most as u32).max(1);
        self.rank = self.rank.clamp(1, most);
        card(ui).inner_margin(GAP).show(ui, |ui| {
            ui.set_width(ui.available_width());
            match self.tooltip(form) {
                Ok(tooltip) => as_seen(ui, form, tooltip, ability),
                Err(why) => drop(ui.weak(format!("No tooltip: {why}"))),
            }
        });
        for name in ranks::only_shown(ability) {
            let note = format!(
                "Only the text reads `{name}`. Give it to an effect in the graph, as a caller value."
            );
            ui.colored_label(ui.visuals().warn_fg_color, note);
        }
        ui.horizontal_wrapped(|ui| {
            ui.weak("Tooltip for").on_hover_text("The stage plays a build from an actor's sheet");
            let before = self.trial.as_ref().map_or(NOBODY, |trial| &trial.template).to_owned();
            let templates = form.names().written_names(NameKind::Actor);
            let options: Vec<String> = [NOBODY].into_iter().chain(templates).map(str::to_owned).collect();
            let mut template = before.clone();
            form.at("tooltip_actor", |form| form.one_of(ui, &mut template, &options));
            if template != before {
                self.chosen = Some(template);
            }
            ui.weak("rank");
            let mut rank = f64::from(self.rank);
            ui.add_sized([44.0, ROW], number_box(&mut rank).whole(1.0, most.into())).named("tooltip rank");
            if rank as u32 != self.rank {
                self.rank = rank as u32;
                ui.ctx().request_repaint();
            }
        });
        self.talents(ui, form, ability, &ranks::rows(ability));
    }
}

fn as_seen(ui: &mut Ui, form: &Form<'_>, tooltip: Tooltip<'_>, ability: &Ability) {
    let (display, library) = (tooltip.display(), form.document.library());
    let filled = |text: &str| {
        let mut filled = String::new();
        tooltip.fill(text, &mut filled).map_or_else(|_| text.to_owned(), |()| filled)
    };
    // An ability with errors is not compiled, and has no numbers.
    if tooltip.value("level").is_none() {
        ui.weak("The tooltip shows once the ability's errors are fixed.");
        // A box tells of it while it is typed in, and the grid below its rows, which may be out of view.
        if ui.memory(|memory| memory.focused().is_none())
            && let Some(error) = form.problems().iter().find(|problem| problem.is_error())
        {
            problem_line(ui, true, &format!("{}; {}", error.message(), error.hint()));
        }
        return;
    }
    ui.horizontal_top(|ui| {
        display.icon().into_iter().for_each(|path| icon(ui, form.document.project(), path, ICON_SIZE));
        column(ui, ui.available_width(), |ui| {
            ui.add(Label::new(bold(display.name()).size(15.0)).wrap());
            let rank = ability.max_level.map(|most| filled(&format!("Rank {{level}} of {most}")));
            let costs = tooltip.costs().map(|(attribute, _)| {
                let amount = filled(&format!("{{cost.{}}}", library.name(attribute)));
                format!("{amount} {}", library.display(attribute).name())
            });
            let cooldown =
                ability.cooldown.as_ref().and(library.id(form.file.name()).ok()).map(
                    |id| match Unit::of_clock(library, library.cooldown_clock(id)) {
                        Unit::Turns => filled("{cooldown}-turn cooldown"),
                        _ => filled("{cooldown} s cooldown"),
                    },
                );
            let charges =
                tooltip.value("charges").filter(|count| *count > 1.0).map(|_| filled("{charges} charges"));
            let facts: Vec<String> = rank.into_iter().chain(costs).chain(cooldown).chain(charges).collect();
            if !facts.is_empty() {
                ui.add(
                    Label::new(RichText::new(facts.join(" · ")).size(12.0).color(palette(ui).ability)).wrap(),
                );
            }
        });
    });
    match display.text() {
        "" => ui.weak("It has no text for players yet."),
        _ => ui.add(Label::new(tooltip.to_string()).wrap()),
    };
}
