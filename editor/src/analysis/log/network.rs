//! Words for what a client predicts, and for what comes of that.

use gasworks_runtime::net::Correction;
use gasworks_runtime::{AbilityId, CuePhase, Event, EventKind, Library};

use super::Topic;
use crate::describe::caster::rejection_reason;
use crate::describe::words::number;

/// `None` for an event that a single machine has too, and for one that another tells of.
pub(super) fn topic(event: &Event) -> Option<Topic> {
    match event.kind {
        EventKind::CueTakenBack { phase: CuePhase::WhileActive, .. } => None,
        EventKind::Predicted { .. } | EventKind::Confirmed { .. } => Some(Topic::Network),
        EventKind::Rejected { .. } | EventKind::Corrected { .. } | EventKind::CueTakenBack { .. } => {
            Some(Topic::Misprediction)
        }
        _ => None,
    }
}

fn input_name(library: &Library, ability: Option<AbilityId>) -> &str {
    ability.map_or("an input", |ability| library.name(ability))
}

pub(super) fn describe(library: &Library, event: &Event) -> Option<String> {
    Some(match &event.kind {
        EventKind::Predicted { ability, .. } => format!("predicts {}", library.name(*ability)),
        EventKind::Confirmed { ability, .. } => format!("{} is confirmed", input_name(library, *ability)),
        EventKind::Rejected { ability, reason, .. } => {
            format!("{} is rejected: {}", input_name(library, *ability), rejection_reason(*reason, library))
        }
        EventKind::Corrected { what, .. } => match *what {
            Correction::Attribute { attribute, predicted, actual, .. } => {
                format!(
                    "{} is corrected from {} to {}",
                    library.name(attribute),
                    number(predicted),
                    number(actual)
                )
            }
            Correction::Tag(tag) => format!("{} is corrected", library.name(tag)),
            Correction::Effect(effect) => format!("{} is corrected", library.name(effect)),
            Correction::Ability(ability) => format!("{} is corrected", library.name(ability)),
            Correction::Cooldown(ability) => {
                format!("the cooldown of {} is corrected", library.name(ability))
            }
            _ => "is corrected".to_owned(),
        },
        EventKind::CueTakenBack { tag, .. } => format!("cue {} is taken back", library.name(*tag)),
        _ => return None,
    })
}
