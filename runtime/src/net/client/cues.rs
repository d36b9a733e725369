//! Sees to it that a cue plays once, however often it is predicted, replayed and confirmed, or else is taken back.

use std::collections::BTreeSet;

use crate::eval::Frame;
use crate::net::update::{Record, SentCue};
use crate::persist::save::Reader;
use crate::write::{CueCall, cues};
use crate::{ActorId, CueId, CuePhase, EffectId, Event, EventKind, Interest, Key, Spec, TagId, World};

/// What tells one cue from another. Time does not, since an input that comes late is run late.
type Mark = (ActorId, TagId, CuePhase, ActorId);

fn mark(cue: &SentCue) -> Mark {
    (cue.actor, cue.tag, cue.phase, cue.source)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// Played on the client's own word, oldest first.
    unconfirmed: Vec<Mark>,
    /// The instances of looping cues that the game has been told of.
    looping: BTreeSet<(ActorId, CueId)>,
}

fn strike_off(marks: &mut Vec<Mark>, cue: &SentCue) -> bool {
    let Some(index) = marks.iter().position(|own| *own == mark(cue)) else { return false };
    marks.remove(index);
    true
}

impl Ledger {
    /// Takes note of what the simulation has just played.
    pub fn note_played(&mut self, world: &mut World) {
        for event in world.take_net_events() {
            match event.kind {
                EventKind::Cue { tag, phase, source, ref context, .. }
                    if !context.ability().is_some_and(|ability| world.library().is_local_only(ability)) =>
                {
                    self.unconfirmed.push((event.actor, tag, phase, source));
                }
                EventKind::CuePlayed { cue, phase, .. } => self.note_loop(world, event.actor, cue, phase),
                EventKind::CueDestroyed { cue } => _ = self.looping.remove(&(event.actor, cue)),
                _ => {}
            }
        }
    }

    fn note_loop(&mut self, world: &World, actor: ActorId, cue: CueId, phase: CuePhase) {
        let starts = matches!(phase, CuePhase::OnActive | CuePhase::WhileActive);
        if starts && world.library().cue(cue).is_ok_and(|cue| cue.is_looping()) {
            self.looping.insert((actor, cue));
        }
    }

    /// Plays what the server or the replay has that was not yet played, and takes back what neither has.
    pub fn settle(&mut self, world: &mut World, records: &[Record], replayed: &[Event]) {
        let mut new = Vec::new();
        for record in records {
            match record {
                Record::Cue(cue) if !strike_off(&mut self.unconfirmed, cue) && !cue.is_local => {
                    new.push(record.clone())
                }
                Record::CueDestroyed(actor, _) if !world.authority.may_change(*actor) => {
                    new.push(record.clone())
                }
                _ => {}
            }
        }
        let mut doubtful = std::mem::take(&mut self.unconfirmed);
        for (_, cue) in SentCue::among(replayed, world.library()) {
            self.unconfirmed.push(mark(&cue));
            if !strike_off(&mut doubtful, &cue) {
                new.push(Record::Cue(Box::new(cue)));
            }
        }
        for (actor, tag, phase, _) in doubtful {
            world.emit(Interest::CUES, actor, EventKind::CueTakenBack { tag, phase });
        }
        for record in new {
            match record {
                Record::Cue(cue) => self.play(world, &cue, true),
                Record::CueDestroyed(actor, cue) => self.destroy(world, actor, cue),
                _ => {}
            }
        }
    }

    /// Without `is_sent`, there is no `Cue` event, since nothing has just happened.
    fn play(&mut self, world: &mut World, sent: &SentCue, is_sent: bool) {
        let library = world.library().clone();
        let context = Reader::new(&library, library.dictionary()).context(&sent.context);
        let spec = Spec::blank(EffectId::NONE, sent.source).with_level(sent.level).with_context(context);
        let frame = Frame { stacks: sent.stacks, ..Frame::new(sent.source, sent.actor) };
        let Ok(tag) = sent.tag.resolve(&library) else { return };
        let call = CueCall::new(tag, &spec, &frame).with_magnitude(sent.magnitude);
        let cause = is_sent.then(|| world.write(|world| cues::announce(world, &call, sent.phase)));
        // A loop needs its actor, and is shown when that comes.
        let is_there = world.contains(sent.actor);
        let can_play = |cue: CueId| is_there || library.cue(cue).is_ok_and(|cue| !cue.is_looping());
        for (cue, magnitude) in sent.played.iter().copied().filter(|(cue, _)| can_play(*cue)) {
            let call = call.with_magnitude(magnitude.unwrap_or(sent.magnitude));
            let Some(definition) = library.cue_def(cue) else { return };
            world.write(|world| cues::play(world, definition, &call, sent.phase, cause));
            self.note_loop(world, sent.actor, cue, sent.phase);
        }
    }

    fn destroy(&mut self, world: &mut World, actor: ActorId, cue: CueId) {
        if self.looping.remove(&(actor, cue)) {
            world.emit(Interest::CUES, actor, EventKind::CueDestroyed { cue });
        }
    }

    /// Brings the game's looping cues in line with an actor's state. `has_new_avatar` is `None` if it is leaving.
    pub fn show_loops(&mut self, world: &mut World, actor: ActorId, has_new_avatar: Option<bool>) {
        let state = if has_new_avatar.is_some() { world.actors.get(actor) } else { None };
        let loops = state.map(|state| state.cues.loops.clone()).unwrap_or_default();
        let told: Vec<CueId> =
            self.looping.range((actor, CueId(0))..=(actor, CueId(u32::MAX))).map(|own| own.1).collect();
        for cue in &told {
            if loops.iter().all(|own| own.cue != *cue) {
                self.destroy(world, actor, *cue);
            }
        }
        for looping in loops.iter().filter(|own| own.ends.is_none()) {
            let is_told = told.contains(&looping.cue) && has_new_avatar == Some(false);
            let Some(cue) = world.library().cue_def(looping.cue).filter(|cue| !is_told && !cue.written.local)
            else {
                continue;
            };
            let sent = SentCue {
                actor,
                tag: cue.tag,
                phase: CuePhase::WhileActive,
                source: actor,
                level: 1.0,
                stacks: 1,
                magnitude: 0.0,
                context: Default::default(),
                played: vec![(looping.cue, None)],
                is_local: false,
            };
            self.play(world, &sent, false);
        }
    }
}
