use super::Report;
use crate::assets::{Action, Asset, NameKind, Participant, Scenario, ScenarioStep};
use crate::path::FieldPath;

/// In seconds: about thirty years.
pub const LONGEST_SCENARIO: f64 = 1e9;
pub const LARGEST_PACK: u32 = 2_000;

impl<'a> Report<'a> {
    pub(super) fn scenario(&mut self, scenario: &'a Scenario) {
        if scenario.duration < 0.0 || scenario.duration > LONGEST_SCENARIO {
            let message = format!("a scenario cannot last {} s", scenario.duration);
            self.error(&FieldPath::of("duration"), message, format!("write 0 to {LONGEST_SCENARIO} seconds"));
        }
        let actors = FieldPath::of("actors");
        self.unique_keys(&actors, "actor", &scenario.actors);
        for (index, (name, participant)) in scenario.actors.iter().enumerate() {
            if let Some(pack) = participant.pack.filter(|pack| !(1..=LARGEST_PACK).contains(pack)) {
                self.error(
                    &actors.join(index).join("pack"),
                    format!("a pack cannot have {pack} members"),
                    format!("write 1 to {LARGEST_PACK}"),
                );
            }
            let items = actors.join(index).join("items");
            self.unique("item", &participant.items, |item| items.join(item));
            for (place, item) in participant.items.iter().enumerate() {
                self.other_actor(&items.join(place), name, item);
            }
            if let Some(sets) = self.sets_of(participant).filter(|_| !participant.sets.is_empty()) {
                self.unmet_bounds(&actors.join(index).join("sets"), sets);
            }
            if let Some(sets) = self.sets_of(participant) {
                self.starting_values(&actors.join(index).join("values"), &participant.values, sets);
            }
        }
        for (index, step) in scenario.steps.iter().enumerate() {
            let field = FieldPath::of("steps").join(index);
            self.timing(&field, step, scenario.duration);
            self.action(&field.join("do"), &step.action, scenario);
            self.expected_event(&field.join("do"), step);
        }
        self.clients(scenario);
    }

    /// `None` if its template is unknown or unreadable, which is reported elsewhere.
    fn sets_of(&self, participant: &'a Participant) -> Option<impl Iterator<Item = &'a String> + use<'a>> {
        let inherited: &[String] = match &participant.template {
            None => &[],
            Some(name) => {
                let index = self.names.find(NameKind::Actor, name).ok()?;
                match self.whole_asset(NameKind::Actor, index)? {
                    Asset::Actor(template) => &template.sets,
                    _ => &[],
                }
            }
        };
        Some(inherited.iter().chain(&participant.sets))
    }

    fn timing(&mut self, field: &FieldPath, step: &ScenarioStep, duration: f64) {
        if step.at < 0.0 {
            self.error(&field.join("at"), "a step cannot come before the start", "write 0 or later");
        } else if (step.at * 1e6).round() > (duration * 1e6).round() && duration >= 0.0 {
            let message =
                format!("this step is due at {} s, after the scenario ends at {duration} s", step.at);
            self.error(&field.join("at"), message, "move the step, or lengthen the scenario");
        }
        match (step.every, step.times) {
            (Some(every), _) if every < 1e-6 => {
                self.error(
                    &field.join("every"),
                    format!("a step cannot repeat every {every} s"),
                    "write at least 0.000001",
                );
            }
            (_, Some(0)) => self.error(
                &field.join("times"),
                "a step cannot happen 0 times",
                "`times` counts the first run",
            ),
            (None, Some(2..)) => {
                self.lack(&field.join("times"), "a repeat needs an interval", "add `every`, in seconds")
            }
            _ => {}
        }
    }

    fn expected_event(&mut self, field: &FieldPath, step: &ScenarioStep) {
        let Action::ExpectEvent { event, reason, since, .. } = &step.action else { return };
        if let Some(reason) = reason.filter(|reason| !event.reasons().contains(reason)) {
            let hint = match event.reasons() {
                [] => "only `Refused`, `Denied` and `Rejected` have a reason".to_owned(),
                reasons => format!("write one of {reasons:?}"),
            };
            self.error(&field.join("reason"), format!("`{event:?}` never has the reason `{reason:?}`"), hint);
        }
        if *since < 0.0 || *since > step.at.max(0.0) {
            let message = format!("a step at {} s cannot count events since {since} s", step.at);
            self.error(&field.join("since"), message, "write a time between 0 and the step's own");
        }
    }

    fn other_actor(&mut self, field: &FieldPath, actor: &str, item: &str) {
        if crate::names::same_name(actor, item) {
            self.error(
                field,
                format!("`{actor}` cannot be its own item"),
                "name another of the scenario's actors",
            );
        }
    }

    fn action(&mut self, field: &FieldPath, action: &Action, scenario: &'a Scenario) {
        match action {
            Action::Apply { stacks, caller, context, .. } => {
                self.at_least_one(&field.join("stacks"), Some(stacks));
                self.unique_keys(&field.join("caller"), "caller value", caller);
                self.unique_keys(&field.join("context"), "context field", context);
            }
            Action::Remove { stacks, .. } => self.at_least_one(&field.join("stacks"), stacks.as_ref()),
            Action::SetBase { actor, attribute, .. } => {
                let participant =
                    scenario.actors.iter().find(|(name, _)| crate::names::same_name(name, actor));
                let held =
                    participant.and_then(|(_, participant)| self.attributes_of(self.sets_of(participant)?));
                self.held(&field.join("attribute"), attribute, held.as_deref());
                self.settable(&field.join("attribute"), attribute);
            }
            Action::Press { input, ability, .. } | Action::Release { input, ability, .. } => {
                match (input, ability) {
                    (None, None) => self.lack(
                        field,
                        "this step does not say which button",
                        "give it an `input` or an `ability`",
                    ),
                    (Some(_), Some(_)) => self.warning(
                        &field.join("ability"),
                        "this step names its button twice",
                        "keep either `input` or `ability`",
                    ),
                    _ => {}
                }
            }
            Action::Advance { clock, .. } => self.needs_clock(&field.join("clock"), clock.as_ref(), true),
            Action::Equip { actor, item } => self.other_actor(&field.join("item"), actor, item),
            Action::SetLevel { ability: None, effect: None, .. } => {
                self.lack(field, "this step does not say whose level", "give it an `ability` or an `effect`");
            }
            Action::SetLevel { ability: Some(_), effect: Some(_), .. } => {
                self.error(
                    &field.join("effect"),
                    "this step names both an ability and an effect",
                    "make it two steps",
                );
            }
            Action::Expect { within, .. } if *within < 0.0 => {
                self.error(&field.join("within"), "a tolerance cannot be negative", "write 0 or more");
            }
            Action::AddTag { .. }
            | Action::RemoveTag { .. }
            | Action::Despawn { .. }
            | Action::Activate { .. }
            | Action::Cancel { .. }
            | Action::Confirm { .. }
            | Action::Decline { .. }
            | Action::Supply { .. }
            | Action::Send { .. }
            | Action::Grant { .. }
            | Action::Revoke { .. }
            | Action::Unequip { .. }
            | Action::HandOver { .. }
            | Action::SetLevel { .. }
            | Action::SwapAvatar { .. }
            | Action::Move { .. }
            | Action::Walk { .. }
            | Action::Steer { .. }
            | Action::Expect { .. }
            | Action::ExpectEvent { .. } => {}
        }
    }
}
