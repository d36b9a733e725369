//! Translation, and falling back up a tag's parents.

use gasworks_schemas::assets::CueMoment;

use crate::formula::{Frame, Scope};
use crate::library::CueDef;
use crate::tags::Tested;
use crate::world::Engine;
use crate::{
    ActorId, CueId, CueParameters, CuePhase, EventId, EventKind, Interest, Library, Limit, Spec, TagId,
    Warning,
};

/// Rules can form a ring; no honest chain is longer than this.
const MOST_TRANSLATIONS: usize = 8;

/// A cue that is being sent. It plays on the frame's target.
#[derive(Clone, Copy)]
pub(crate) struct CueCall<'a> {
    pub tag: TagId,
    pub spec: &'a Spec,
    pub frame: Frame,
    pub magnitude: f64,
    /// For an execution, where its own changes start in the tally. They then give the magnitude.
    pub tally: Option<usize>,
}

impl<'a> CueCall<'a> {
    pub fn new(tag: TagId, spec: &'a Spec, frame: &Frame) -> Self {
        Self { tag, spec, frame: *frame, magnitude: 0.0, tally: None }
    }

    pub fn with_magnitude(self, magnitude: f64) -> Self {
        Self { magnitude, ..self }
    }
}

impl CuePhase {
    pub(super) fn moment(self) -> CueMoment {
        match self {
            Self::Executed => CueMoment::Executed,
            Self::OnActive => CueMoment::OnActive,
            Self::WhileActive => CueMoment::WhileActive,
            Self::Removed => CueMoment::Removed,
        }
    }
}

impl Library {
    /// The cues that handle a phase of a tag, nearest first, up to one that overrides.
    pub(crate) fn cues_for(&self, tag: TagId, phase: CuePhase) -> impl Iterator<Item = (CueId, &CueDef)> {
        let overview = self.overview();
        let mut place = overview.cues_by_tag.partition_point(|(own, _)| *own > tag);
        std::iter::from_fn(move || {
            loop {
                let (own, id) = *overview.cues_by_tag.get(place)?;
                place = overview.next_cue_up[place];
                if self.tag_matches(tag, own)
                    && let Some(cue) = self.cue_def(id)
                    && cue.written.plays_at(phase.moment())
                {
                    if cue.written.overrides {
                        place = overview.cues_by_tag.len();
                    }
                    return Some((id, cue));
                }
            }
        })
    }
}

impl Engine<'_> {
    /// For `Executed`, which keeps no state.
    pub(crate) fn send_cue(&mut self, call: &CueCall<'_>, phase: CuePhase) {
        let (cause, played) = (self.announce_cue(call, phase), self.translate(call));
        for (cue, definition) in self.library.cues_for(played, phase) {
            self.play_cue(cue, definition, call, phase, cause);
        }
    }

    pub(crate) fn announce_cue(&mut self, call: &CueCall<'_>, phase: CuePhase) -> Option<EventId> {
        let (CueCall { tag, spec, frame, .. }, magnitude) = (*call, self.magnitude_of(call, None));
        Some(self.emit(Interest::CUES, frame.target, frame.cause, || EventKind::Cue {
            tag,
            phase,
            source: frame.source,
            level: spec.level,
            stacks: frame.stacks,
            magnitude,
            context: spec.extras.context.clone(),
        }))
    }

    fn magnitude_of(&self, call: &CueCall<'_>, attribute: Option<crate::AttributeId>) -> f64 {
        let Some(start) = call.tally else { return call.magnitude };
        let own = || self.work.tally[start..].iter().filter(|(actor, ..)| *actor == call.frame.target);
        let attribute = attribute.or(own().next().map(|(_, first, _)| *first));
        let sum = own()
            .filter(|(_, changed, _)| Some(*changed) == attribute)
            .fold(0.0, |sum, (.., change)| sum + change);
        sum.clamp(f64::MIN, f64::MAX)
    }

    /// It reads the world and never changes it: a cue is cosmetic.
    pub(super) fn translate(&mut self, call: &CueCall<'_>) -> TagId {
        let (library, frame, mut tag) = (self.library, call.frame, call.tag);
        let all = &library.overview().cues_by_tag;
        for done in 0.. {
            let own =
                all[all.partition_point(|(own, _)| *own > tag)..].iter().take_while(|(own, _)| *own == tag);
            let mut rules =
                own.filter_map(|(_, cue)| library.cue_def(*cue)).flat_map(|cue| &cue.translations);
            let rule = rules.find(|rule| {
                self.evaluate(frame.source, frame.cause, |evaluator| {
                    let scope = Scope::new(call.spec, &frame);
                    evaluator.passes(rule.target_requires.as_ref(), Tested::Actor(frame.target), &scope)
                        && evaluator.passes(
                            rule.source_requires.as_ref(),
                            Tested::Actor(frame.source),
                            &scope,
                        )
                })
            });
            match rule {
                Some(_) if done == MOST_TRANSLATIONS => {
                    let warning = Warning::PastLimit { effect: call.spec.effect, limit: Limit::Translations };
                    self.warn(frame.target, frame.cause, warning);
                    break;
                }
                Some(rule) if rule.to != tag => tag = rule.to,
                _ => break,
            }
        }
        tag
    }

    pub(crate) fn play_cue(
        &mut self,
        cue: CueId,
        definition: &CueDef,
        call: &CueCall<'_>,
        phase: CuePhase,
        cause: Option<EventId>,
    ) {
        let (magnitude, frame, actors) =
            (self.magnitude_of(call, definition.attribute), call.frame, &self.view.actors);
        let (low, high) = definition.written.range.unwrap_or((0.0, 1.0));
        let share = (magnitude.abs() - low) / (high - low);
        let tags = |actor: ActorId| match actors.remains(actor) {
            Some(state) => state.tags.iter().map(|(tag, _)| tag).collect(),
            None => Default::default(),
        };
        self.work.memory.effort += 1;
        self.events.emit(Interest::CUES, self.view.now(), frame.target, cause, || EventKind::CuePlayed {
            cue,
            phase,
            parameters: CueParameters {
                sent: call.tag,
                matched: definition.tag,
                magnitude,
                normalised: if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) },
                level: call.spec.level,
                stacks: frame.stacks,
                source: frame.source,
                context: call.spec.extras.context.clone(),
                source_tags: tags(frame.source),
                target_tags: tags(frame.target),
            },
        });
    }
}
