//! The preview's events, in the words of the example games. The C# tests share this file.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{ActorId, ContextFieldId, Event, EventKind, Interest, Library, NoHost};

pub fn played(library: &Library, scenario: &str) -> (Playback, Vec<Event>) {
    let mut playback =
        Playback::new(library, scenario, Options::default().seed(7).listen(Interest::ALL)).unwrap();
    playback.play(&mut NoHost).unwrap();
    assert!(playback.drain_outcomes().all(|outcome| !outcome.is_failure()));
    let events = playback.drain_events().collect();
    (playback, events)
}

/// `None` for an event that the games do not print.
pub fn line(event: &Event, library: &Library, name: impl Fn(ActorId) -> String) -> Option<String> {
    let note = |holds: bool, words| if holds { words } else { "" };
    let words = match event.kind.clone() {
        EventKind::AttributeChanged { attribute, old_current, current, .. } => {
            format!("{} {old_current:.9} -> {current:.9}", library.name(attribute))
        }
        EventKind::Executed { amount, source, context, .. } => {
            let fields = library.ids::<ContextFieldId>().filter(|field| context.field(*field) != 0.0);
            format!("takes {amount:.9} from {}, with {} fields", name(source), fields.count())
        }
        EventKind::TagChanged { tag, count, .. } => format!("holds {} x{count}", library.name(tag)),
        EventKind::Applied { effect, stacks, .. } => format!("gets {} x{stacks}", library.name(effect)),
        EventKind::Removed { effect, expired, .. } => {
            format!("loses {}{}", library.name(effect), note(expired, ", expired"))
        }
        EventKind::CuePlayed { cue, parameters, .. } => {
            format!("shows {} {:.9}", library.name(cue), parameters.magnitude)
        }
        EventKind::MontageStarted { montage, .. } => format!("plays {}", library.name(montage)),
        EventKind::Activated { ability, .. } => format!("starts {}", library.name(ability)),
        EventKind::Denied { ability, reason, .. } => {
            format!("cannot {}: {}", library.name(ability), reason.describe(library))
        }
        EventKind::CooldownChanged { ability, charges, .. } => {
            format!("has {charges} of {}", library.name(ability))
        }
        EventKind::Ended { ability, cancelled, .. } => {
            format!("ends {}{}", library.name(ability), note(cancelled, ", cancelled"))
        }
        EventKind::MotionBlocked { .. } => "meets a wall".to_owned(),
        EventKind::Despawned => "goes".to_owned(),
        _ => return None,
    };
    Some(format!("{:.6} {} {words}", event.at.seconds(), name(event.actor)))
}
