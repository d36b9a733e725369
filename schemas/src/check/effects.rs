use crate::assets::ClockOf;
use crate::assets::Step;
use std::borrow::Cow;

use super::Report;
use crate::Formula;
use crate::assets::{Asset, Effect, Lifetime, NameKind, StackDuration, Stacking};
use crate::path::FieldPath;

/// In seconds. A shorter period refuses the application.
pub const SHORTEST_PERIOD: f64 = 0.001;

impl<'a> Report<'a> {
    pub(super) fn effect(&mut self, written: &Effect) {
        if written.parent.is_some() {
            self.lineage(NameKind::Effect, "parent");
        }
        self.effect_numbers(written);
        self.unique_keys(&FieldPath::of("vars"), "var", &written.vars);
        let effect = match written.parent {
            Some(_) => self.own_index().and_then(|index| self.known_effect(index)),
            None => Some(Cow::Borrowed(written)).filter(|_| !self.file.is_broken()),
        };
        if let Some(effect) = effect {
            self.modifiers(written, &effect);
            self.effect_text(written, &effect);
            if self.found.wants_warnings() {
                self.idle_tunes(written.tunes.as_deref().unwrap_or_default());
                self.multipliers(written, &effect);
                self.impossible_ongoing(written);
                self.idle_fields(written, &effect);
            }
            self.reactions(written, &effect);
            self.effect_clock(written, &effect);
            self.motion(written, &effect);
            self.lending(written, &effect);
        }
    }

    /// An effect with what it inherits, unless it or a parent is broken or missing, which is reported there.
    pub(super) fn known_effect(&self, index: u32) -> Option<Cow<'a, Effect>> {
        let (lineage, _) = self.names.lineage(self.project, NameKind::Effect, index);
        let assets = lineage.iter().map(|index| self.whole_asset(NameKind::Effect, *index));
        match assets.collect::<Option<Vec<_>>>()?.last()? {
            Asset::Effect(Effect { parent: None, .. }) => self.names.effect(self.project, index),
            _ => None,
        }
    }

    fn modifiers(&mut self, written: &Effect, effect: &Effect) {
        // A child answers for the modifiers that it inherits only if it changes how they work.
        let timing = [("period", written.period.is_some()), ("duration", written.duration.is_some())];
        let timing = timing.into_iter().find_map(|(field, is_written)| is_written.then_some(field));
        for (index, modifier) in effect.modifiers.iter().flatten().enumerate() {
            let field = match (&written.modifiers, timing) {
                (Some(_), _) => FieldPath::of("modifiers").join(index).join("attribute"),
                (None, Some(field)) => FieldPath::of(field),
                (None, None) => return,
            };
            if !effect.is_lasting(modifier) {
                self.writable(&field, &modifier.attribute);
            } else if self.definition(&modifier.attribute).is_some_and(|attribute| attribute.meta) {
                let message =
                    format!("`{}` is a meta attribute, which takes no lasting modifiers", modifier.attribute);
                self.error(
                    &field,
                    message,
                    if modifier.lasting {
                        "remove `lasting`"
                    } else {
                        "make the effect instant, or give it a period"
                    },
                );
            }
        }
    }

    fn motion(&mut self, written: &Effect, effect: &Effect) {
        let Some(motion) = effect.motion() else { return };
        let field = FieldPath::of(if written.motion.is_some() { "motion" } else { "duration" });
        if matches!(effect.duration, Some(Lifetime::Infinite | Lifetime::Turns(_)))
            && (written.motion.is_some() || written.duration.is_some())
        {
            self.error(
                &field,
                "a motion needs a time to cover its distance in",
                "give the effect a duration in seconds",
            );
        }
        if written.motion.is_none() {
            return;
        }
        self.not_negative(&field.join("distance"), "a distance", motion.distance.as_number());
        if effect.is_instant() && !motion.on_blocked.is_empty() {
            self.warning(
                &field.join("on_blocked"),
                "nothing blocks a teleport",
                "give the effect a duration, or remove these steps",
            );
        }
    }

    /// `until_ended` needs an effect that is still there.
    fn lending(&mut self, written: &Effect, effect: &Effect) {
        let runs = [
            ("on_applied", &written.on_applied, effect.is_instant()),
            ("execution", &written.execution, effect.is_instant()),
            ("on_expired", &written.on_expired, true),
            ("on_removed", &written.on_removed, true),
        ];
        for (name, steps, is_over) in runs {
            if is_over
                && self.found.wants_warnings()
                && let Some(field) = lends(&FieldPath::of(name), steps.as_deref().unwrap_or_default())
            {
                self.warning(
                    &field,
                    "this effect is over by then, so the step applies nothing",
                    "remove `until_ended`, or use it while a lasting effect is active",
                );
            }
        }
    }

    fn effect_numbers(&mut self, effect: &Effect) {
        if let Some(seconds) = effect.duration.as_ref().and_then(Lifetime::length)
            && let Some(seconds) = seconds.as_number().filter(|seconds| *seconds <= 0.0)
        {
            let field = FieldPath::of("duration").join(0);
            self.warning(
                &field,
                format!(
                    "a duration of {seconds} {} refuses the effect every time",
                    if matches!(effect.duration, Some(Lifetime::Turns(_))) { "turns" } else { "s" }
                ),
                "write a longer one, or make it Instant",
            );
        }
        if let Some(Some(period)) = &effect.period
            && let Some(every) = period.every.as_number().filter(|every| *every < SHORTEST_PERIOD)
        {
            let hint = format!("write at least {SHORTEST_PERIOD}, or remove the period");
            self.error(
                &FieldPath::of("period").join("every"),
                format!("a period of {every} s is impossible"),
                hint,
            );
        }
        let chance = effect.chance.as_ref().and_then(Formula::as_number);
        if let Some(chance) = chance.filter(|chance| !(0.0..=1.0).contains(chance)) {
            self.error(
                &FieldPath::of("chance"),
                format!("a chance of {chance} is impossible"),
                "write 0 to 1: 25% is 0.25",
            );
        }
        if let Some(stacking) = effect.stacking() {
            let field = FieldPath::of("stacking");
            self.at_least_one(&field.join("limit"), stacking.limit.as_ref());
            if matches!(stacking.duration, StackDuration::Pandemic(share) if share < 0.0) {
                self.error(
                    &field.join("duration"),
                    "a share of the duration cannot be negative",
                    "0.3 keeps up to 30%",
                );
            }
        }
    }

    /// Warns of fields that are written here but that this kind of effect ignores.
    fn idle_fields(&mut self, written: &Effect, effect: &Effect) {
        let has_steps = |steps: &Option<Vec<_>>| steps.as_ref().is_some_and(|steps| !steps.is_empty());
        if !effect.executes() && has_steps(&written.execution) {
            let message = "`execution` never runs on a lasting effect without a period";
            self.warning(
                &FieldPath::of("execution"),
                message,
                "add a period, or move the steps to `on_applied`",
            );
        }
        if !effect.is_instant() {
            let can_be_inhibited = effect.ongoing.as_ref().is_some_and(|query| !query.is_empty())
                || matches!(effect.exclusive, Some(Some(_)));
            if written.pauses == Some(true) && !can_be_inhibited {
                self.warning(
                    &FieldPath::of("pauses"),
                    "nothing inhibits this effect, so it never pauses",
                    "give it `ongoing` or `exclusive`",
                );
            }
            return;
        }
        let only_unscales =
            |stacking: &Stacking| *stacking == Stacking { scale: false, ..Stacking::default() };
        let idle = [
            ("period", matches!(written.period, Some(Some(_)))),
            ("stacking", written.stacking().is_some_and(|stacking| !only_unscales(stacking))),
            ("grants", !written.grants.is_empty()),
            ("abilities", written.abilities.as_ref().is_some_and(|list| !list.is_empty())),
            ("tunes", written.tunes.as_ref().is_some_and(|list| !list.is_empty())),
            ("blocks", !written.blocks.is_empty()),
            ("ongoing", written.ongoing.as_ref().is_some_and(|query| !query.is_empty())),
            ("immunities", written.immunities.as_ref().is_some_and(|list| !list.is_empty())),
            ("exclusive", matches!(written.exclusive, Some(Some(_)))),
            ("reactions", written.reactions.as_ref().is_some_and(|list| !list.is_empty())),
            ("on_expired", has_steps(&written.on_expired)),
            ("on_removed", has_steps(&written.on_removed)),
            ("on_stacks_lost", has_steps(&written.on_stacks_lost)),
            ("clock", written.clock.is_some()),
            ("clock_of", written.clock_of == Some(ClockOf::Source)),
            ("pauses", written.pauses == Some(true)),
            ("ends_with_source", written.ends_with_source == Some(true)),
        ];
        for (field, _) in idle.into_iter().filter(|(_, is_written)| *is_written) {
            let message = format!("`{field}` does nothing on an instant effect");
            self.warning(&FieldPath::of(field), message, "give the effect a duration, or remove it");
        }
    }
}

/// The first `until_ended` among some steps.
fn lends(field: &FieldPath, steps: &[Step]) -> Option<FieldPath> {
    steps.iter().enumerate().find_map(|(index, step)| match step {
        Step::Apply { until_ended: true, .. } => Some(field.join(index).join("until_ended")),
        _ => step
            .lists()
            .into_iter()
            .find_map(|(list, steps)| lends(&field.join(index).extended(&list), steps)),
    })
}
