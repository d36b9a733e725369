//! The events that an `ExpectEvent` step counts.

use gasworks_schemas::assets::{NameKind, Reason, Sighting};

use crate::net::{Correction, Rejection};
use crate::{ActorId, CuePhase, Denial, Event, EventKind, Interest, Library, Micros, Refusal, TagId};

pub(super) struct Pattern {
    pub kind: Sighting,
    /// The index of an effect, an ability, an attribute or a tag, as `kind` says.
    pub subject: u32,
    /// For a fault, in place of that: the declared names that it may be of.
    pub culprits: Vec<String>,
    pub reason: Option<Reason>,
    /// A place in the scenario's list.
    pub actor: Option<usize>,
    pub since: Micros,
}

impl Pattern {
    pub fn interest() -> Interest {
        Interest::EFFECTS | Interest::ABILITIES | Interest::CUES | Interest::GAMEPLAY | Interest::NETWORK
    }

    pub fn matches(&self, event: &Event, actors: &[ActorId], library: &Library) -> bool {
        event.at >= self.since && self.matches_at_any_time(event, actors, library)
    }

    pub fn matches_at_any_time(&self, event: &Event, actors: &[ActorId], library: &Library) -> bool {
        self.is_about(&event.kind, library)
            && self.actor.is_none_or(|actor| actors.get(actor) == Some(&event.actor))
    }

    fn is_about(&self, event: &EventKind, library: &Library) -> bool {
        if let EventKind::Warning(warning) = event {
            return warning.culprits(library).iter().any(|name| self.culprits.iter().any(|own| own == name));
        }
        let Some((kind, subject, reason)) = classify(event) else { return false };
        let is_tag = kind.subject() == NameKind::Tag;
        kind == self.kind
            && (subject == self.subject || is_tag && library.tag_matches(TagId(subject), TagId(self.subject)))
            && (self.reason.is_none() || self.reason == reason)
    }
}

/// How an `ExpectEvent` names an event: its kind, what it is about, and its reason.
#[doc(hidden)]
pub fn sighting_of<'a>(
    event: &'a EventKind,
    library: &'a Library,
) -> Option<(Sighting, &'a str, Option<Reason>)> {
    if let EventKind::Warning(warning) = event {
        return Some((Sighting::Fault, warning.culprits(library).first()?, None));
    }
    let (kind, subject, reason) = classify(event)?;
    let name = match kind.subject() {
        NameKind::Effect => library.name(crate::EffectId(subject)),
        NameKind::Ability => library.name(crate::AbilityId(subject)),
        NameKind::Attribute => library.name(crate::AttributeId(subject)),
        _ => library.name(TagId(subject)),
    };
    Some((kind, name, reason))
}

fn classify(event: &EventKind) -> Option<(Sighting, u32, Option<Reason>)> {
    Some(match *event {
        EventKind::Applied { effect, .. } => (Sighting::Applied, effect.0, None),
        EventKind::Refused { effect, reason, .. } => (Sighting::Refused, effect.0, of_refusal(reason)),
        EventKind::Ticked { effect, .. } => (Sighting::Ticked, effect.0, None),
        EventKind::Removed { effect, expired: true, .. } => (Sighting::Expired, effect.0, None),
        EventKind::Removed { effect, .. } => (Sighting::Removed, effect.0, None),
        EventKind::Activated { ability, .. } => (Sighting::Activated, ability.0, None),
        EventKind::Denied { ability, reason, .. } => (Sighting::Denied, ability.0, of_denial(reason)),
        EventKind::Ended { ability, cancelled: true, .. } => (Sighting::Cancelled, ability.0, None),
        EventKind::Ended { ability, .. } => (Sighting::Ended, ability.0, None),
        EventKind::Cue { tag, phase: CuePhase::Executed | CuePhase::OnActive, .. } => {
            (Sighting::Cue, tag.0, None)
        }
        EventKind::Sent { tag, .. } => (Sighting::Sent, tag.0, None),
        EventKind::Predicted { ability, .. } => (Sighting::Predicted, ability.0, None),
        EventKind::Confirmed { ability, .. } => (Sighting::Confirmed, ability?.0, None),
        EventKind::Rejected { ability, reason: Rejection::Denied(denial), .. } => {
            (Sighting::Rejected, ability?.0, of_denial(denial))
        }
        EventKind::Rejected { ability, .. } => (Sighting::Rejected, ability?.0, None),
        EventKind::Corrected { what, .. } => match what {
            Correction::Attribute { attribute, .. } => (Sighting::Corrected, attribute.0, None),
            Correction::Tag(tag) => (Sighting::TagCorrected, tag.0, None),
            Correction::Effect(effect) => (Sighting::EffectCorrected, effect.0, None),
            Correction::Ability(ability) | Correction::Cooldown(ability) => {
                (Sighting::AbilityCorrected, ability.0, None)
            }
        },
        EventKind::CueTakenBack { tag, phase: CuePhase::Executed | CuePhase::OnActive, .. } => {
            (Sighting::CueTakenBack, tag.0, None)
        }
        _ => return None,
    })
}

fn of_refusal(refusal: Refusal) -> Option<Reason> {
    Some(match refusal {
        Refusal::Immune(_) => Reason::Immune,
        Refusal::Requires => Reason::Requires,
        Refusal::SourceRequires | Refusal::SourceGone => Reason::SourceRequires,
        Refusal::Chance => Reason::Chance,
        Refusal::RemovedWhen => Reason::RemovedWhen,
        Refusal::Resisted(_) | Refusal::NoTime => Reason::Resisted,
        Refusal::Overflow => Reason::Overflow,
        _ => return None,
    })
}

fn of_denial(denial: Denial) -> Option<Reason> {
    Some(match denial {
        Denial::NotGranted => Reason::NotGranted,
        Denial::AlreadyActive => Reason::AlreadyActive,
        Denial::Cooldown { .. } => Reason::Cooldown,
        Denial::Cost { .. } | Denial::EffectRefused(_) => Reason::Cost,
        Denial::BlockedByAbility(_) | Denial::BlockedByEffect(_) => Reason::Blocked,
        Denial::Requires(_) => Reason::Requires,
        Denial::SourceRequires(_) => Reason::SourceRequires,
        Denial::TargetRequires(_) => Reason::TargetRequires,
        Denial::Range { .. } => Reason::Range,
        _ => return None,
    })
}
