//! Saved abilities and cues to an actor. A running ability that no longer fits its graph or montage is cancelled.

use gasworks_schemas::assets::Instancing;
use gasworks_schemas::names::place_of;

use super::ability_format::*;
use super::capture_abilities::ROLES;
use super::format::{Name, SavedSpec};
use super::rebuild::Reader;
use super::ties::read_heritage;
use crate::base::Pooled;
use crate::library::{ACTIVATED, AbilityDef, TaskOp};
use crate::sim::Engine;
use crate::state::{
    Abilities, Actor, Buffered, Granted, Hold, Holder, Instance, Loop, Pause, Playing, Recharge, ScopedGrant,
    Slot, Stage, TagChange, TagCounts, Task, Wait, Worn,
};
use crate::write::{clocks, looping_cues, motion, recharges};
use crate::{
    AbilityHandle, ActorId, EffectHandle, EffectId, EventId, Micros, MontageEnd, Payload, PinValue, Spec,
    TagId, Targets,
};

/// What a patch leaves to be done once the world stands again.
#[derive(Clone, Copy)]
pub(super) enum Repair {
    Cancel(AbilityHandle),
    /// For an instance whose ability is gone.
    TakeBack(AbilityHandle, ScopedGrant, u32),
    StopMontage(ActorId, u64),
    /// For an effect that is gone: its holder, and the stacks that it had lent.
    TakeBackStacks(ActorId, EffectHandle, u32),
    /// One of the actor's effects has lost its motion, or moves it at another rate.
    TellMotion(ActorId),
    /// For a montage that is on another clock.
    TellMontageRate(ActorId, u64),
    /// For a spawn whose template is gone.
    Despawn(ActorId),
}

/// No wire runs. The caller has opened a batch, and settles.
pub(super) fn repair(engine: &mut Engine<'_>, living: &[ActorId], repairs: &[Repair]) {
    for repair in repairs {
        match *repair {
            Repair::Cancel(handle) => _ = engine.release(handle, true, None),
            Repair::TakeBack(handle, scoped, count) => engine.take_back(handle, scoped, count, None),
            Repair::StopMontage(actor, serial) => {
                engine.stop_montage(actor, serial, MontageEnd::Cancelled, None)
            }
            // What a despawned actor had lent was taken back as it went.
            Repair::TakeBackStacks(actor, ..) | Repair::TellMotion(actor) | Repair::Despawn(actor)
                if !engine.world.view.contains(actor) => {}
            Repair::TakeBackStacks(lender, effect, stacks) => {
                engine.take_back_stacks(effect, stacks, lender, None)
            }
            Repair::TellMotion(actor) => motion::tell_host(&mut engine.world, actor),
            Repair::TellMontageRate(actor, serial) => {
                clocks::tell_montage_rate(&mut engine.world, actor, serial)
            }
            Repair::Despawn(actor) => engine.despawn_later(actor, None),
        }
    }
    for actor in living {
        engine.end_orphans(*actor, None);
        let Some(state) = engine.world.view.actors.get(*actor) else { continue };
        let recharging: Vec<_> =
            state.abilities.recharges.iter().map(|recharge| recharge.slot.ability).collect();
        let loops: Vec<_> = state.cues.loops.iter().map(|looping| looping.cue).collect();
        for ability in recharging {
            recharges::recount(&mut engine.world, *actor, ability, None);
        }
        for cue in loops {
            looping_cues::let_linger(&mut engine.world, *actor, cue, None);
        }
    }
}

pub(crate) fn read_targets((actors, point): &SavedTargets) -> Targets {
    let point = point.filter(|point| point.iter().all(|part| part.is_finite()));
    Targets::new(actors.iter().copied().map(ActorId::from_bits).collect(), point)
}

fn is_like(a: &PinValue, b: &PinValue) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}

impl<'a> Reader<'a> {
    /// The actor's effects are in place already.
    pub fn abilities(&mut self, id: ActorId, saved: &SavedAbilities, actor: &mut Actor) {
        let role = ROLES.get(usize::from(saved.role)).copied().unwrap_or_default();
        let mut own =
            Abilities { counter: saved.counter, role, avatar: saved.avatar, ..Abilities::default() };
        for grant in saved.grants.iter().filter_map(|grant| self.grant(grant)) {
            own.grants.push(grant);
        }
        for recharge in saved.recharges.iter().filter_map(|recharge| self.recharge(recharge)) {
            own.recharges.push(recharge);
        }
        for flying in saved.projectiles.iter().filter_map(|flying| self.projectile(flying)) {
            own.projectiles.push(flying);
        }
        for instance in saved.instances.iter().filter_map(|instance| self.instance(id, instance)) {
            own.instances.push(instance);
        }
        for task in &saved.tasks {
            let Some(ability) = own.instances.get(task.instance).map(|instance| instance.slot.ability) else {
                continue;
            };
            own.tasks.push(self.task(
                AbilityHandle { actor: id, serial: task.instance },
                self.library.ability(ability),
                task,
            ));
        }
        for playing in &saved.montages {
            let task = saved.tasks.iter().find(|task| task.serial == playing.task);
            match (self.montage(playing, &mut actor.tags), task) {
                (Some(montage), Some(task)) if own.tasks.get(task.serial).is_none() => {
                    self.repairs.push(Repair::StopMontage(id, montage.serial));
                    own.montages.push(montage);
                }
                (Some(montage), _) => own.montages.push(montage),
                (None, Some(task)) => {
                    self.repairs.push(Repair::Cancel(AbilityHandle { actor: id, serial: task.instance }));
                }
                (None, None) => {}
            }
        }
        for (serial, tag, since, ends) in saved.pauses.iter().copied() {
            let Some(tag) = self.id(tag) else { continue };
            own.pauses.push(Pause {
                stopwatch: None,
                serial,
                tag,
                since: Micros::new(since),
                ends: Micros::new(ends),
            });
            actor.tags.change(tag, TagChange::Grant);
        }
        own.buffered = saved.buffered.as_ref().and_then(|press| self.press(press));
        own.kept = saved.kept.iter().filter_map(|(slot, variables)| self.kept(slot, variables)).collect();
        for (item, stacks) in &saved.worn {
            own.worn.push(Worn { item: ActorId::from_bits(*item), stacks: stacks[..].into() });
        }
        let held = own.instances.iter().flat_map(|instance| &instance.grants);
        actor.tags.grant_all(held.chain(own.recharges.iter().flat_map(|recharge| &recharge.grants)).copied());
        actor.abilities = own.into();
        actor.cues.holds = saved.cues.iter().filter_map(|hold| self.hold(hold, actor)).collect();
        for (serial, cue, since, ends) in saved.loops.iter().copied() {
            let Some(cue) = self.id(cue) else { continue };
            actor.cues.loops.push(Loop {
                serial,
                cue,
                since: Micros::new(since),
                ends: ends.map(Micros::new),
            });
        }
    }

    fn slot(&mut self, (ability, item): &SavedSlot) -> Option<Slot> {
        Some(Slot { ability: self.id(*ability)?, item: item.map(ActorId::from_bits) })
    }

    /// `None` if its effect is gone, or now needs a snapshot of the source that it does not have.
    pub fn loose_spec(&mut self, (effect, saved): &(Name, SavedSpec)) -> Option<Spec> {
        let effect = self.id(*effect)?;
        let (spec, missing) = self.spec(effect, saved);
        let captures = self.library.effect(effect).map_or(&[][..], |definition| &definition.captures);
        let lacks_source = missing.iter().any(|index| captures[*index].is_of_source());
        if lacks_source { None } else { Some(spec) }
    }

    /// `None` if something that it names is gone.
    pub fn value(&mut self, saved: &SavedValue) -> Option<PinValue> {
        Some(match saved {
            SavedValue::Number(number) => PinValue::Number(*number),
            SavedValue::Condition(holds) => PinValue::Condition(*holds),
            SavedValue::Actors(actors) => PinValue::Actors(read_targets(actors)),
            SavedValue::Tag(None) => PinValue::Tag(None),
            SavedValue::Tag(Some(tag)) => PinValue::Tag(Some(self.id(*tag)?)),
            SavedValue::Spec(None) => PinValue::Spec(None),
            SavedValue::Spec(Some(spec)) => PinValue::Spec(Some(self.loose_spec(spec)?)),
            SavedValue::Handle(handles) => {
                PinValue::Handle(handles.iter().copied().map(EffectHandle::from_bits).collect())
            }
        })
    }

    /// The graph's slots, with each variable that has a namesake of its kind taking that one's value.
    fn by_name<'s>(
        &mut self,
        definition: &AbilityDef,
        saved: impl Iterator<Item = (&'s Name, &'s SavedValue)>,
    ) -> Vec<PinValue> {
        let mut values = PinValue::initial(&definition.graph).collect::<Vec<_>>();
        for (name, value) in saved {
            let index = place_of(self.text(*name), &definition.graph.variables);
            let value = self.value(value);
            if let Some(index) = index
                && let Some(value) = value
                && is_like(&values[index], &value)
            {
                values[index] = value;
            }
        }
        values
    }

    fn kept(
        &mut self,
        slot: &SavedSlot,
        variables: &[(Name, SavedValue)],
    ) -> Option<(Slot, Pooled<Vec<PinValue>>)> {
        let slot = self.slot(slot)?;
        let definition = self
            .library
            .ability(slot.ability)
            .filter(|ability| ability.instancing == Instancing::PerActor)?;
        let mut values = self.by_name(definition, variables.iter().map(|(name, value)| (name, value)));
        values.truncate(definition.graph.variables.len());
        Some((slot, values.into()))
    }

    fn grant(&mut self, saved: &SavedGrant) -> Option<Granted> {
        let slot = self.slot(&saved.slot)?;
        let held: Vec<TagId> = self.ids(&saved.tripped);
        let triggers =
            (0..).zip(self.library.ability(slot.ability).into_iter().flat_map(|ability| &ability.triggers));
        let tripped =
            triggers.filter(|(_, trigger)| trigger.held_tag().is_some_and(|tag| held.contains(&tag)));
        Some(Granted {
            serial: saved.serial,
            slot,
            level: saved.level,
            input: saved.input.and_then(|input| self.id(input)),
            by_effect: saved.by_effect,
            is_leaving: saved.leaving,
            pressed_at: saved.pressed_at.map(Micros::new),
            tripped: tripped.map(|(index, _)| index).collect(),
        })
    }

    fn press(&mut self, saved: &SavedPress) -> Option<Buffered> {
        let payload = Payload {
            tag: None,
            is_free: false,
            instigator: saved.instigator.map(ActorId::from_bits),
            targets: read_targets(&saved.targets),
            magnitude: saved.magnitude,
            context: self.context(&saved.context),
        };
        Some(Buffered {
            slot: self.slot(&saved.slot)?,
            payload,
            until: Micros::new(saved.until),
            cause: EventId::new(saved.cause),
            lag: Micros::ZERO,
            is_queued: false,
        })
    }

    fn scoped_grant(&mut self, (scoped, count): &(SavedLoan, u32)) -> Option<(ScopedGrant, u32)> {
        let scoped = match *scoped {
            SavedLoan::Stacks(effect) => ScopedGrant::Stacks(EffectHandle::from_bits(effect)),
            SavedLoan::Tag(actor, tag) => ScopedGrant::Tag(ActorId::from_bits(actor), self.id(tag)?),
            SavedLoan::Cue(actor, tag) => ScopedGrant::Cue(ActorId::from_bits(actor), self.id(tag)?),
        };
        Some((scoped, *count))
    }

    fn cancel(&mut self, handle: AbilityHandle, ability: &str) {
        self.lose(format!("the ability `{ability}` has changed, so it was cancelled"));
        self.repairs.push(Repair::Cancel(handle));
    }

    fn instance(&mut self, owner: ActorId, saved: &SavedInstance) -> Option<Instance> {
        let handle = AbilityHandle { actor: owner, serial: saved.serial };
        let scoped_grants: Vec<(ScopedGrant, u32)> =
            saved.loans.iter().filter_map(|scoped| self.scoped_grant(scoped)).collect();
        let Some(slot) = self.slot(&saved.slot) else {
            self.repairs.extend(
                scoped_grants.into_iter().map(|(scoped, count)| Repair::TakeBack(handle, scoped, count)),
            );
            return None;
        };
        let definition = self.library.ability(slot.ability);
        let fits = |values: &Vec<PinValue>| {
            definition.map(|ability| &ability.graph).is_some_and(|graph| {
                (graph.signature, graph.slots.len()) == (saved.graph, values.len())
                    && PinValue::initial(graph).zip(values).all(|(own, value)| is_like(&own, value))
            })
        };
        let values = saved
            .values
            .iter()
            .map(|value| self.value(value))
            .collect::<Option<_>>()
            .filter(fits)
            .unwrap_or_else(|| {
                self.cancel(handle, self.text(saved.slot.0));
                definition
                    .map(|ability| self.by_name(ability, saved.variables.iter().zip(&saved.values)))
                    .unwrap_or_default()
            });
        let mut spec = Spec::blank(self.library.effect_for(slot.ability), owner).with_level(saved.level);
        read_heritage(saved.heritage.as_ref(), &mut spec);
        Some(Instance {
            stopwatch: None,
            is_free: saved.free,
            lag: Micros::ZERO,
            serial: saved.serial,
            slot,
            since: Micros::new(saved.since),
            spec: spec.with_context(self.context(&saved.context)),
            tag: saved.tag.and_then(|tag| self.id(tag)),
            instigator: ActorId::from_bits(saved.instigator),
            targets: read_targets(&saved.targets),
            magnitude: saved.magnitude,
            grants: self.ids(&saved.grants),
            values: values.into(),
            scoped_grants: scoped_grants.into(),
            stage: Stage::Running,
            flows: 0,
        })
    }

    fn wait(&mut self, saved: &SavedWait, outputs: usize) -> Option<Wait> {
        Some(match *saved {
            SavedWait::Plain => Wait::Plain,
            SavedWait::Beat { period, done, times } => Wait::Repeat { period, done, times },
            SavedWait::Aim { ref at, range, radius, angle, most } => {
                Wait::Aim { at: read_targets(at), range, radius, angle, most }
            }
            SavedWait::Event(tag) => Wait::Event(self.id(tag)?),
            SavedWait::Tag { tag, met } => Wait::Tag { tag: self.id(tag)?, is_met: met },
            SavedWait::Threshold { threshold, met } => Wait::Threshold { threshold, is_met: met },
            SavedWait::Effect(effect) => Wait::Effect(EffectHandle::from_bits(effect)),
            SavedWait::StandIn(ref values) => {
                let value = |(pin, value): &(usize, SavedValue)| {
                    let value = self.value(value)?;
                    (*pin < outputs).then_some((*pin, value))
                };
                Wait::StandIn(values.iter().map(value).collect::<Option<_>>()?)
            }
            SavedWait::Host => Wait::Host,
            SavedWait::Until => Wait::Until,
        })
    }

    /// One that does not fit stays until its instance is cancelled, so that the game hears it stop.
    fn task(&mut self, instance: AbilityHandle, ability: Option<&AbilityDef>, saved: &SavedTask) -> Task {
        // Only a node that repeats would set a beat's next time.
        let is_beat = matches!(saved.wait, SavedWait::Beat { .. });
        let fits = |task: &TaskOp| !is_beat || matches!(task, TaskOp::RepeatEvery { .. });
        let node = ability
            .and_then(|ability| ability.graph.nodes.get(saved.node as usize))
            .filter(|node| node.op.task().is_some_and(fits));
        let wait = node.and_then(|node| self.wait(&saved.wait, node.outputs.len()));
        let fallback = if matches!(saved.wait, SavedWait::Host) { Wait::Host } else { Wait::Plain };
        if wait.is_none() {
            self.repairs.push(Repair::Cancel(instance));
        }
        Task {
            stopwatch: None,
            serial: saved.serial,
            instance: saved.instance,
            node: if wait.is_some() { saved.node } else { ACTIVATED },
            since: Micros::new(saved.since),
            cause: EventId::new(saved.cause),
            due: saved.due.map(Micros::new),
            on: saved.on.map(ActorId::from_bits),
            wait: wait.unwrap_or(fallback),
        }
    }

    fn recharge(&mut self, saved: &SavedRecharge) -> Option<Recharge> {
        let slot = self.slot(&saved.slot)?;
        self.library.ability(slot.ability)?.cooldown.as_ref()?;
        Some(Recharge {
            stopwatch: None,
            serial: saved.serial,
            slot,
            level: saved.level,
            spent: saved.spent,
            since: Micros::new(saved.since),
            ends: Micros::new(saved.ends),
            length: Micros::new(saved.length),
            speed: saved.speed,
            grants: self.ids(&saved.grants),
        })
    }

    fn montage(&mut self, saved: &SavedMontage, tags: &mut TagCounts) -> Option<Playing> {
        let montage = self.id(saved.montage)?;
        let definition = self.library.montage(montage).filter(|definition| {
            definition.signature == saved.timing
                && definition
                    .sections
                    .get(saved.section)
                    .is_some_and(|section| saved.mark < section.marks.len())
                && saved.queued.is_none_or(|queued| queued < definition.sections.len())
                && saved.open_windows.iter().all(|window| *window < definition.windows.len())
        });
        let Some(definition) = definition else {
            self.lose(format!(
                "the montage `{}` has changed, so its ability was cancelled",
                self.text(saved.montage)
            ));
            return None;
        };
        tags.grant_all(
            saved.open_windows.iter().flat_map(|window| &definition.windows[*window].grants).copied(),
        );
        Some(Playing {
            stopwatch: None,
            serial: saved.serial,
            montage,
            since: Micros::new(saved.since),
            cause: EventId::new(saved.cause),
            rate: saved.rate,
            section: saved.section,
            section_began: Micros::new(saved.section_began),
            mark: saved.mark,
            queued: saved.queued,
            is_blending_out: saved.blending_out,
            open_windows: saved.open_windows.as_slice().into(),
            task: saved.task,
            due: saved.due.map(Micros::new),
            is_running_marks: false,
        })
    }

    /// An effect's is dropped if the effect is gone, or no longer has that cue.
    fn hold(&mut self, saved: &SavedHold, actor: &Actor) -> Option<Hold> {
        let sent = self.id(saved.sent)?;
        let played = self.id(saved.played)?;
        let (holder, spec) = match &saved.holder {
            SavedHolder::Effect(serial) => {
                let definition = self.library.effect(actor.effects.get(*serial)?.spec.effect);
                if !definition?.cues.contains(&sent) {
                    return None;
                }
                (Holder::Effect(*serial), None)
            }
            SavedHolder::Ability { handle, level, context } => {
                let handle = AbilityHandle::from_bits(*handle);
                // A cue reads only the level and the context.
                let spec = Spec::blank(EffectId::NONE, handle.actor).with_level(*level);
                (Holder::Ability(handle), Some(spec.with_context(self.context(context))))
            }
        };
        Some(Hold { holder, sent, played, magnitude: saved.magnitude, spec })
    }
}
