//! Reactions that are valid, but cannot do what they seem to.

use super::Report;
use crate::assets::{Effect, Occasion, Step};
use crate::names::same_name;
use crate::path::FieldPath;

/// The first `Set` of `amount`, unless a `Let` has taken that name by then.
fn sets_amount(field: &FieldPath, steps: &[Step]) -> Option<FieldPath> {
    let is_own = |step: &Step| matches!(step, Step::Let { name, .. } if same_name(name, "amount"));
    steps.iter().take_while(|step| !is_own(step)).enumerate().find_map(|(index, step)| {
        if matches!(step, Step::Set { name, .. } if same_name(name, "amount")) {
            return Some(field.join(index).join("name"));
        }
        step.lists()
            .into_iter()
            .find_map(|(list, steps)| sets_amount(&field.join(index).extended(&list), steps))
    })
}

impl Report<'_> {
    pub(super) fn reactions(&mut self, written: &Effect, effect: &Effect) {
        for (index, reaction) in written.reactions.iter().flatten().enumerate() {
            let field = FieldPath::of("reactions").join(index);
            self.not_negative(
                &field.join("cooldown"),
                "a cooldown",
                reaction.cooldown.as_ref().and_then(crate::Formula::as_number),
            );
            if reaction.on == Occasion::Blocked && effect.immunities.as_ref().is_none_or(Vec::is_empty) {
                self.warning(
                    &field.join("on"),
                    "this effect has no immunity, so it blocks nothing",
                    "add one to `immunities`",
                );
            }
            if let Some(set) =
                sets_amount(&field.join("steps"), &reaction.steps).filter(|_| !reaction.on.can_alter())
            {
                let message = format!("`{}` comes too late to change `amount`", reaction.on.keyword());
                self.warning(&set, message, "use Outgoing, Incoming, Applying or Receiving");
            }
        }
    }
}
