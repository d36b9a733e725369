//! From the cue tag that is sent to the cue assets that play. A cue is cosmetic, and never changes a number.

use gasworks_schemas::assets::CueMoment;

use super::world_mut::WorldMut;
use crate::eval::{Frame, Scope, Tested};
use crate::events::EventHeader;
use crate::library::CueDef;
use crate::{
    ActorId, AttributeId, CueParameters, CuePhase, EventId, EventKind, Interest, Limit, Spec, TagId, Tags,
    Warning,
};

/// Rules can form a ring; no honest chain is longer than this.
const MAX_TRANSLATIONS: usize = 8;

/// A change that an execution made itself, before bounds. These give its cues their magnitude.
#[derive(Clone, Copy)]
pub(crate) struct OwnChange {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub amount: f64,
}

/// A cue that is being sent. It plays on the frame's target.
#[derive(Clone, Copy)]
pub(crate) struct CueCall<'a> {
    pub tag: TagId,
    pub spec: &'a Spec,
    pub frame: &'a Frame,
    pub magnitude: f64,
    /// For an execution. They then give the magnitude.
    pub changes: Option<&'a [OwnChange]>,
}

impl<'a> CueCall<'a> {
    #[inline]
    pub fn new(tag: TagId, spec: &'a Spec, frame: &'a Frame) -> Self {
        Self { tag, spec, frame, magnitude: 0.0, changes: None }
    }

    #[inline]
    pub fn with_magnitude(self, magnitude: f64) -> Self {
        Self { magnitude, ..self }
    }

    /// Without an `attribute`, of the first that changed.
    #[inline]
    fn magnitude_of(&self, mut attribute: Option<AttributeId>) -> f64 {
        let Some(changes) = self.changes else { return self.magnitude };
        let mut sum = 0.0;
        for change in changes {
            if change.actor == self.frame.target
                && *attribute.get_or_insert(change.attribute) == change.attribute
            {
                sum += change.amount;
            }
        }
        sum.clamp(f64::MIN, f64::MAX)
    }
}

/// For `Executed`, which keeps no state.
pub(crate) fn send(world: &mut WorldMut<'_>, call: &CueCall<'_>) {
    let cause = announce(world, call, CuePhase::Executed);
    let played = translate(world, call);
    for cue in world.library.cues_for(played, CueMoment::Executed) {
        play(world, cue, call, CuePhase::Executed, Some(cause));
    }
}

#[inline]
pub(crate) fn announce(world: &mut WorldMut<'_>, call: &CueCall<'_>, phase: CuePhase) -> EventId {
    let CueCall { tag, spec, frame, .. } = *call;
    world.emit(Interest::CUES, frame.target, frame.cause, || EventKind::Cue {
        tag,
        phase,
        source: frame.source,
        level: spec.level,
        stacks: frame.stacks,
        magnitude: call.magnitude_of(None),
        context: spec.context.clone(),
    })
}

#[inline]
pub(super) fn translate(world: &mut WorldMut<'_>, call: &CueCall<'_>) -> TagId {
    if world.library.overview().cues.has_translations(call.tag) {
        follow_translations(world, call)
    } else {
        call.tag
    }
}

#[inline(never)]
fn follow_translations(world: &mut WorldMut<'_>, call: &CueCall<'_>) -> TagId {
    let mut tag = call.tag;
    for done in 0.. {
        match first_translation(world, call, tag) {
            Some(_) if done == MAX_TRANSLATIONS => {
                let warning = Warning::PastLimit { effect: call.spec.effect, limit: Limit::Translations };
                world.warn(call.frame.target, call.frame.cause, warning);
                break;
            }
            Some(to) if to != tag => tag = to,
            _ => break,
        }
    }
    tag
}

#[inline]
fn first_translation(world: &mut WorldMut<'_>, call: &CueCall<'_>, tag: TagId) -> Option<TagId> {
    let frame = call.frame;
    for cue in world.library.overview().cues.of_tag(tag) {
        for rule in &cue.translations {
            let applies = world.evaluate(frame.source, frame.cause, |evaluator| {
                let scope = Scope::new(call.spec, frame);
                evaluator.passes(rule.target_requires.as_ref(), Tested::Actor(frame.target), &scope)
                    && evaluator.passes(rule.source_requires.as_ref(), Tested::Actor(frame.source), &scope)
            });
            if applies {
                return Some(rule.to);
            }
        }
    }
    None
}

pub(crate) fn play(
    world: &mut WorldMut<'_>,
    cue: &CueDef,
    call: &CueCall<'_>,
    phase: CuePhase,
    cause: Option<EventId>,
) {
    let view = &*world.view;
    let CueCall { spec, frame, .. } = *call;
    let tags = |actor: ActorId| match view.actors.last_known(actor) {
        Some(state) => state.tags.iter().map(|(tag, _)| tag).collect(),
        None => Tags::default(),
    };
    let header =
        EventHeader { topic: Interest::CUES, at: view.now(), actor: frame.target, attribute: None, cause };
    world.events.emit(header, || {
        let magnitude = call.magnitude_of(cue.attribute);
        let (low, high) = cue.written.range.unwrap_or((0.0, 1.0));
        let share = (magnitude.abs() - low) / (high - low);
        let parameters = CueParameters {
            sent: call.tag,
            matched: cue.tag,
            magnitude,
            normalised: if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) },
            level: spec.level,
            stacks: frame.stacks,
            source: frame.source,
            context: spec.context.clone(),
            source_tags: tags(frame.source),
            target_tags: tags(frame.target),
        };
        EventKind::CuePlayed { cue: cue.id, phase, parameters }
    });
}
