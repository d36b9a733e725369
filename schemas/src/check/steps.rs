//! The rules of a step, beyond its names and formulas.

use super::Report;
use crate::assets::{Party, Rule, Step, StepField};
use crate::formula::Place;
use crate::graph::Field;
use crate::path::FieldPath;
use crate::references::Site;

impl Report<'_> {
    pub(super) fn step_rules(&mut self, site: &Site, step: &mut Step) {
        if !site.scope.has_other {
            self.forbid_other(&site.path, step);
        }
        let is_in_attribute = site.scope.place == Place::OnExecute;
        match step {
            Step::Remove { effect: None, tags, from: None, .. } if tags.is_empty() => {
                self.lack(
                    &site.path,
                    "this step does not say what to remove",
                    "give it an effect, tags or a source",
                );
            }
            Step::RemoveSelf { .. } if is_in_attribute => {
                self.error(
                    &site.path,
                    "an attribute's steps have no effect of their own to remove",
                    "use a `Remove` step",
                );
            }
            Step::Extend { effect: None, tags, .. } if tags.is_empty() && is_in_attribute => {
                self.lack(
                    &site.path,
                    "an attribute's steps have no effect of their own to extend",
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
            | Step::Custom { .. } => {
                for field in step.fields_with_options() {
                    self.field_rule(&site.path, field);
                }
            }
        }
    }

    fn forbid_other(&mut self, path: &FieldPath, step: &mut Step) {
        for (name, value) in step.fields() {
            if matches!(value, Field::Party(Party::Other) | Field::OptionalSource(Some(Party::Other))) {
                self.error(
                    &path.join(name),
                    "there is no `Other` party here",
                    "only reactions, `Nearby` and `on_removed` have one; use Source or Target",
                );
            }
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
            (Rule::Writable, Field::Name(_, attribute)) => self.writable(&path.join(name), attribute),
            (Rule::AtLeastOne | Rule::NotNegative(_) | Rule::Writable, _) => {
                debug_assert!(false, "`{name}` is declared with a rule that does not suit it");
            }
        }
    }
}
