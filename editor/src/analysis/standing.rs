//! How an effect, a tag, an ability or a clock stands at the playhead: the numbers that the stage shows, in words.

use gasworks_runtime::{ActorId, ClockId, Micros, TagId, World};
use gasworks_schemas::assets::{ClockOf, NameKind};

use super::log::time_on;
use super::trace::Trace;
use super::tuning::{Tuning, tunings};
use super::why::{Focus, Question};
use crate::describe::words::{counted, number};

/// An actor can hold thousands of copies of an effect.
const MAX_COPIES: usize = 12;

#[derive(Default)]
pub struct Standing {
    pub lines: Vec<String>,
    /// How an ability's cooldown and charges are worked out.
    pub tunings: Vec<Tuning>,
}

impl Standing {
    pub fn of(question: &Question, trace: &Trace, world: &World) -> Self {
        let mut standing = Self::default();
        let Some(actor) = question.actor(trace) else { return standing };
        match question.kind {
            NameKind::Effect => standing.effect(trace, world, actor, &question.name),
            NameKind::Tag => standing.tag(trace, world, actor, &question.name),
            NameKind::Ability if question.focus == Focus::Cooldown => {
                standing.cooldown(trace, world, actor, &question.name);
            }
            NameKind::Clock => standing.clock(world, actor, &question.name),
            _ => {}
        }
        standing
    }

    fn effect(&mut self, trace: &Trace, world: &World, holder: ActorId, name: &str) {
        let library = world.library();
        let checked = library.checked();
        let index = checked.names().find(NameKind::Effect, name).ok();
        let effect = index.and_then(|index| checked.names().resolved_effect(checked.project(), index));
        let is_sources = effect.is_some_and(|effect| effect.clock_of == Some(ClockOf::Source));
        let held = world.effects(holder).into_iter().flatten();
        for copy in held.filter(|it| library.name(it.spec().effect()) == name).take(MAX_COPIES) {
            let (clock, source) = (copy.clock(), copy.spec().source());
            let stacks = counted(copy.stacks() as usize, "stack");
            let level = number(copy.spec().level());
            self.lines.push(format!("{stacks} at level {level}, from {}", trace.actor_name(source)));
            self.lines.push(match copy.remaining().zip(copy.duration()) {
                Some(times) => left_of(world, clock, times),
                None => "Lasts until it is removed".to_owned(),
            });
            if copy.is_inhibited() {
                self.lines.push("Inhibited, so it does nothing now".to_owned());
            }
            self.lines.extend(copy.vars().map(|(var, value)| format!("{var} = {}", number(value))));
            self.rate(trace, world, if is_sources { source } else { holder }, clock);
        }
    }

    fn rate(&mut self, trace: &Trace, world: &World, owner: ActorId, clock: ClockId) {
        let library = world.library();
        if clock != ClockId::WORLD
            && !library.is_stepped(clock)
            && let Ok(rate) = world.rate(owner, clock)
        {
            let line = format!(
                "{} runs at rate {} for {}",
                library.name(clock),
                number(rate),
                trace.actor_name(owner)
            );
            if !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
    }

    fn tag(&mut self, trace: &Trace, world: &World, actor: ActorId, name: &str) {
        let library = world.library();
        let mut held = world.tags(actor).into_iter().flatten();
        let Some((tag, count)) = held.find(|(tag, _)| library.name::<TagId>(*tag) == name) else { return };
        self.lines.push(format!("Held {}", counted(count as usize, "time")));
        let granting = world.effects(actor).into_iter().flatten().filter(|effect| {
            !effect.is_inhibited()
                && library.effect_grants(effect.spec().effect()).is_ok_and(|own| own.contains(&tag))
        });
        for effect in granting.take(MAX_COPIES) {
            let source = trace.actor_name(effect.spec().source());
            self.lines.push(format!("Granted by {}, from {source}", library.name(effect.spec().effect())));
        }
    }

    fn cooldown(&mut self, trace: &Trace, world: &World, actor: ActorId, name: &str) {
        let library = world.library();
        let held = world.grants(actor).into_iter().flatten();
        for grant in held.filter(|it| library.name(it.ability()) == name).take(MAX_COPIES) {
            let clock = library.cooldown_clock(grant.ability());
            let (charges, most) = grant.charges();
            self.lines.extend(grant.item().map(|item| format!("On {}", trace.actor_name(item))));
            if most > 1 {
                self.lines.push(format!("{charges} of {most} charges"));
                self.tunings.extend(tunings(grant.tooltip(), "charges"));
            }
            match grant.recharge() {
                Some(times) => {
                    self.lines.push(format!("Cooldown: {}", left_of(world, clock, times)));
                    self.rate(trace, world, actor, clock);
                }
                None if grant.cooldown() > 0.0 => {
                    self.lines.push("Waits for a cooldown that it shares".to_owned())
                }
                None => self.lines.push("Not on cooldown".to_owned()),
            }
            if let Some(times) = grant.global_cooldown() {
                self.lines.push(format!("Global cooldown: {}", left_of(world, clock, times)));
            }
            for tuning in tunings(grant.tooltip(), "cooldown") {
                if !self.tunings.contains(&tuning) {
                    self.tunings.push(tuning);
                }
            }
        }
    }

    fn clock(&mut self, world: &World, actor: ActorId, name: &str) {
        if let Ok(clock) = world.library().id::<ClockId>(name)
            && world.library().is_stepped(clock)
            && let Ok(count) = world.clock(actor, clock)
        {
            self.lines.push(format!("{} {} ended", number(count), world.library().unit(clock, count == 1.0)));
        }
    }
}

fn left_of(world: &World, clock: ClockId, (left, whole): (Micros, Micros)) -> String {
    let [left, whole] = [left, whole].map(|time| time_on(world.library(), clock, time));
    format!("{left} left of {whole}")
}
