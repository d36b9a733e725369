//! What each verb does, whether a step, a node or a hook asks for it.

use gasworks_schemas::assets::CooldownChange;

use super::abilities::Started;
use super::backlog::Job;
use super::effects::Applied;
use super::engine::Engine;
use crate::eval::Frame;
use crate::state::{AbilitySelector, Action, TagChange};
use crate::write::{CueCall, cues, tags};
use crate::{ActorId, EventId, Key, Limit, TagId, View, Warning};

/// What an action has to tell whoever asked for it.
pub(super) enum Outcome {
    Done,
    Applied(Applied),
    Started(Started),
}

impl Engine<'_> {
    /// Does it to the frame's target, which may change.
    pub(super) fn perform(&mut self, action: Action<'_>, frame: &Frame) -> Outcome {
        let Frame { target, cause, .. } = *frame;
        match action {
            Action::Apply(spec) => return Outcome::Applied(self.apply(spec, target, cause)),
            Action::Remove { effect, stacks, by } => self.remove(effect, stacks, by, cause),
            Action::RemoveMatching { effects, by } => {
                _ = self.remove_matching(target, &effects, Some(by), cause)
            }
            Action::Extend { effect, seconds } => self.extend(effect, seconds, target, cause),
            Action::AddTag(tag) => self.change_tag(target, tag, TagChange::AddLoose(1), cause),
            Action::RemoveTag(tag) => self.change_tag(target, tag, TagChange::RemoveLoose(1), cause),
            Action::SetBase(attribute, value) => self.set_base(target, attribute, value, cause),
            Action::SendEvent { tag, payload, sender } => {
                self.send_event(target, tag, payload, sender, cause)
            }
            Action::PlayCue { tag, spec, magnitude } => {
                cues::send(&mut self.world, &CueCall::new(tag, spec, frame).with_magnitude(magnitude));
            }
            Action::Request { ability, payload } => {
                return Outcome::Started(self.request_matching(
                    target,
                    &AbilitySelector::only(ability),
                    &payload,
                    cause,
                ));
            }
            Action::Activate { abilities, item, payload } => {
                return Outcome::Started(self.activate_matching(target, &abilities, item, &payload, cause));
            }
            Action::Cancel { abilities, except } => {
                _ = self.cancel_matching(target, &abilities, Some(except), cause)
            }
            Action::ChangeCooldowns { abilities, change, amount, by } => {
                if change == CooldownChange::SpeedUp && amount <= 0.0 {
                    self.world.warn(target, cause, Warning::PastLimit { effect: by, limit: Limit::Speed });
                }
                self.change_cooldowns(target, &abilities, change, amount, cause);
            }
            Action::Despawn => self.despawn(target, cause),
        }
        Outcome::Done
    }

    /// They share the present call's budget, so hooks that keep answering each other come to an end.
    pub(super) fn run_commands(&mut self, cause: Option<EventId>) {
        while let Some((actor, mut action)) = self.world.commands.take_next() {
            if self.world.view.may_change(actor)
                && self.spend(actor, cause)
                && is_valid(&action, self.world.view)
            {
                if let Action::Apply(spec) = &mut action {
                    spec.disown();
                }
                self.perform(action, &Frame::on(actor, cause));
            }
            if self.call.backlog.is_unwinding() {
                return self.postpone(Job::Commands { cause });
            }
        }
    }

    /// Changes a tag's count, and settles.
    pub fn change_tag(&mut self, actor: ActorId, tag: TagId, change: TagChange, cause: Option<EventId>) {
        let event = tags::change(&mut self.world, actor, tag, change, cause);
        self.settle(event);
    }
}

/// A game's command may hold what the world must not store, or another library's ids.
fn is_valid(command: &Action<'_>, view: &View) -> bool {
    let library = view.library();
    match command {
        Action::Apply(spec) => view.accepts(spec).is_ok(),
        Action::AddTag(tag) => tag.resolve(library).is_ok(),
        Action::SetBase(attribute, value) => attribute.resolve(library).is_ok() && value.is_finite(),
        Action::Request { ability, payload } => {
            ability.resolve(library).is_ok() && payload.validate(view).is_ok()
        }
        Action::SendEvent { tag, payload, .. } => {
            tag.resolve(library).is_ok() && payload.validate(view).is_ok()
        }
        Action::Remove { .. } | Action::RemoveTag(_) | Action::Despawn => true,
        // Only content makes these.
        Action::RemoveMatching { .. }
        | Action::Extend { .. }
        | Action::PlayCue { .. }
        | Action::Activate { .. }
        | Action::Cancel { .. }
        | Action::ChangeCooldowns { .. } => false,
    }
}
