//! The rules of a step, beyond its names and formulas.

use super::Report;
use crate::assets::{Party, Rule, Step, StepField};
use crate::formula::Answers;
use crate::formula::Place;
use crate::graph::Field;
use crate::path::FieldPath;
use crate::path::Segment;
use crate::references::Site;

impl Report<'_> {
    pub(super) fn step_rules(&mut self, site: &Site, step: &mut Step) {
        let owner = match site.scope.place {
            Place::OnExecute => Some("an attribute's"),
            Place::Do => Some("an ability's"),
            _ => None,
        };
        match step {
            Step::Refuse if site.scope.answers != Answers::Coming => {
                self.error(
                    &site.path,
                    "there is no application to refuse here",
                    "use it in an `Applying` or `Receiving` reaction",
                );
            }
            Step::Reapply { .. } if site.scope.answers == Answers::NoApplication => {
                self.error(
                    &site.path,
                    "there is no application to copy here",
                    "use it in a reaction to one, such as `Receiving`",
                );
            }
            Step::Apply { until_ended: true, .. } if site.scope.place == Place::OnExecute => {
                self.error(
                    &site.path.join("until_ended"),
                    "an attribute's steps have no effect of their own that could end",
                    "give the application a `duration`",
                );
            }
            Step::Set { name, .. }
                if site.scope.place == Place::Do
                    && site.scope.local(name).is_none()
                    && site.scope.var(name).is_some() =>
            {
                self.error(
                    &site.path.join("name"),
                    format!("the parameter `{name}` cannot be set"),
                    "set a variable, or name a number with `Let`",
                );
            }
            Step::Pick { ways, .. } if ways.is_empty() => {
                self.lack(&site.path, "there is no way to draw", "add one to `ways`")
            }

            Step::Remove { effect: None, tags, from: None, .. } if tags.is_empty() => {
                self.lack(
                    &site.path,
                    "this step does not say what to remove",
                    "give it an effect, tags or a source",
                );
            }
            Step::RemoveSelf { .. } if let Some(owner) = owner => {
                self.error(
                    &site.path,
                    format!("{owner} steps have no effect of their own to remove"),
                    "use a `Remove` step",
                );
            }
            Step::Extend { effect: None, tags, .. }
                if tags.is_empty()
                    && let Some(owner) = owner =>
            {
                self.lack(
                    &site.path,
                    format!("{owner} steps have no effect of their own to extend"),
                    "give it an effect or tags",
                );
            }
            Step::Custom { name, .. } if name.trim().is_empty() => {
                self.error(
                    &site.path.join("name"),
                    "a custom step needs a name",
                    "write the one that the game's code looks for",
                );
            }
            Step::Let { .. }
            | Step::Set { .. }
            | Step::If { .. }
            | Step::Modify { .. }
            | Step::SetContext { .. }
            | Step::Apply { .. }
            | Step::Remove { .. }
            | Step::RemoveSelf { .. }
            | Step::Extend { .. }
            | Step::ChangeCooldown { .. }
            | Step::Nearby { .. }
            | Step::Send { .. }
            | Step::Cue { .. }
            | Step::Custom { .. }
            | Step::Launch { .. }
            | Step::Spawn { .. }
            | Step::Despawn { .. }
            | Step::Each { .. }
            | Step::Link { .. }
            | Step::Unlink { .. }
            | Step::Repeat { .. }
            | Step::Pick { .. }
            | Step::Refuse
            | Step::Reapply { .. }
            | Step::Advance { .. }
            | Step::Activate { .. } => self.step_fields(site, step),
        }
    }

    fn step_fields(&mut self, site: &Site, step: &mut Step) {
        if let Step::Advance { clock, .. } = step {
            self.needs_clock(&site.path.join("clock"), clock.as_ref(), true);
        }
        if let Step::Spawn { template, values, .. } = step {
            self.spawned_values(&site.path.join("values"), template, values);
        }
        for field in step.fields_with_options() {
            self.party_rule(site, &field);
            self.field_rule(&site.path, field);
        }
    }

    fn party_rule(&mut self, site: &Site, StepField { name, value, options }: &StepField<'_>) {
        let party = match value {
            Field::Party(party) => Some(**party),
            Field::OptionalSource(party) | Field::OptionalParty(party) => **party,
            _ => None,
        };
        match party {
            Some(Party::Other) if !site.scope.nesting.has_other => self.error(
                &site.path.join(*name),
                "there is no `Other` party here",
                "only reactions, `Nearby`, `Each`, `on_removed` and `on_stacks_lost` have one; use Source or Target",
            ),
            Some(Party::Aim) if !options.takes_aim => self.error(
                &site.path.join(*name),
                "`Aim` is a point, and this needs an actor",
                "use Source or Target, or find actors there with `Nearby`",
            ),
            _ => {}
        }
    }

    fn field_rule(&mut self, path: &FieldPath, StepField { name, value, options }: StepField<'_>) {
        if let Field::NumbersBy(_, pairs) = &value
            && pairs.len() > 1
        {
            self.unique_keys(&path.join(name), &options.label.to_lowercase(), pairs);
        }
        let Some(rule) = options.rule else { return };
        match (rule, value) {
            (_, Field::OptionalNumber(None)) => {}
            (Rule::AtLeastOne, Field::Number(count) | Field::OptionalNumber(Some(count))) => {
                self.at_least_one(&path.join(name), Some(count));
            }
            (Rule::NotNegative(noun), Field::Number(number) | Field::OptionalNumber(Some(number))) => {
                self.not_negative(&path.join(name), noun, number.as_number());
            }
            (Rule::Writable, Field::NumbersBy(_, values)) => {
                for (index, (attribute, _)) in values.iter().enumerate() {
                    self.settable(&path.join(name).join(Segment::Key(index)), attribute);
                }
            }
            (Rule::Writable, Field::Name(_, attribute)) => self.writable(&path.join(name), attribute),
            (Rule::AtLeastOne | Rule::NotNegative(_) | Rule::Writable, _) => {
                debug_assert!(false, "`{name}` is declared with a rule that does not suit it");
            }
        }
    }
}
