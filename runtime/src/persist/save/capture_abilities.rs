//! An actor's abilities and cues to their saved form.

use super::ability_format::*;
use super::capture::Writer;
use super::format::{Name, SavedSpec};
use super::ties::saved_heritage;
use crate::state::{
    Actor, Granted, Hold, Holder, Instance, Playing, Recharge, ScopedGrant, Slot, Task, Wait,
};
use crate::{ActorId, Micros, NetRole, PinValue, Spec, TagId, Targets};

pub(crate) const ROLES: [NetRole; 4] =
    [NetRole::Standalone, NetRole::Server, NetRole::Client, NetRole::Mirror];

pub(crate) fn role_number(role: NetRole) -> u8 {
    ROLES.iter().position(|other| *other == role).unwrap_or(0) as u8
}

pub(crate) fn saved_targets(targets: &Targets) -> SavedTargets {
    (targets.actors.iter().copied().map(ActorId::to_bits).collect(), targets.point())
}

impl Writer<'_> {
    /// `None` for an actor that has never had any.
    pub fn abilities(&mut self, Actor { abilities, cues, .. }: &Actor) -> Option<SavedAbilities> {
        let role = role_number(abilities.role);
        if (abilities.counter, role, abilities.avatar) == (0, 0, 0) && cues.holds.is_empty() {
            return None;
        }
        let kept = abilities.kept.iter().map(|(slot, values)| {
            let variables = self.variables(*slot).into_iter().zip(values.iter());
            (self.slot(*slot), variables.map(|(name, value)| (name, self.value(value))).collect())
        });
        Some(SavedAbilities {
            kept: kept.collect(),
            worn: abilities.worn.iter().map(|worn| (worn.item.to_bits(), worn.stacks.to_vec())).collect(),
            counter: abilities.counter,
            role,
            avatar: abilities.avatar,
            grants: abilities.grants.iter().map(|grant| self.grant(grant)).collect(),
            instances: abilities.instances.iter().map(|instance| self.instance(instance)).collect(),
            tasks: abilities.tasks.iter().map(|task| self.task(task)).collect(),
            recharges: abilities.recharges.iter().map(|recharge| self.recharge(recharge)).collect(),
            pauses: (abilities.pauses.iter())
                .map(|pause| (pause.serial, self.name(pause.tag), pause.since.get(), pause.ends.get()))
                .collect(),
            buffered: abilities.buffered.as_ref().map(|press| SavedPress {
                slot: self.slot(press.slot),
                until: press.until.get(),
                cause: press.cause.get(),
                instigator: press.payload.instigator.map(ActorId::to_bits),
                targets: saved_targets(&press.payload.targets),
                magnitude: press.payload.magnitude,
                context: self.context(&press.payload.context),
            }),
            montages: abilities.montages.iter().map(|playing| self.montage(playing)).collect(),
            projectiles: abilities.projectiles.iter().map(|flying| self.projectile(flying)).collect(),
            cues: cues.holds.iter().map(|hold| self.hold(hold)).collect(),
            loops: (cues.loops.iter())
                .map(|looping| {
                    (
                        looping.serial,
                        self.name(looping.cue),
                        looping.since.get(),
                        looping.ends.map(Micros::get),
                    )
                })
                .collect(),
        })
    }

    fn slot(&mut self, slot: Slot) -> SavedSlot {
        (self.name(slot.ability), slot.item.map(ActorId::to_bits))
    }

    pub fn tags(&mut self, tags: &[TagId]) -> Vec<Name> {
        tags.iter().map(|tag| self.name(*tag)).collect()
    }

    fn variables(&mut self, slot: Slot) -> Vec<Name> {
        let names =
            self.library.ability(slot.ability).into_iter().flat_map(|ability| &ability.graph.variables);
        names.map(|name| self.text(name)).collect()
    }

    pub(super) fn signature(&self, slot: Slot) -> u32 {
        self.library.ability(slot.ability).map_or(0, |ability| ability.graph.signature)
    }

    pub fn named_spec(&mut self, spec: &Spec) -> (Name, SavedSpec) {
        (self.name(spec.effect), self.spec(spec))
    }

    pub fn value(&mut self, value: &PinValue) -> SavedValue {
        match value {
            PinValue::Number(number) => SavedValue::Number(*number),
            PinValue::Condition(holds) => SavedValue::Condition(*holds),
            PinValue::Actors(actors) => SavedValue::Actors(saved_targets(actors)),
            PinValue::Tag(tag) => SavedValue::Tag(tag.map(|tag| self.name(tag))),
            PinValue::Spec(spec) => {
                SavedValue::Spec(spec.as_ref().map(|spec| Box::new(self.named_spec(spec))))
            }
            PinValue::Handle(handles) => {
                SavedValue::Handle(handles.iter().map(|handle| handle.to_bits()).collect())
            }
        }
    }

    fn grant(&mut self, grant: &Granted) -> SavedGrant {
        let triggers = self.library.ability(grant.slot.ability).map_or(&[][..], |ability| &ability.triggers);
        let tripped = (0..).zip(triggers).filter(|(index, _)| grant.tripped.contains(index));
        SavedGrant {
            serial: grant.serial,
            slot: self.slot(grant.slot),
            level: grant.level,
            input: grant.input.map(|input| self.name(input)),
            by_effect: grant.by_effect,
            leaving: grant.is_leaving,
            pressed_at: grant.pressed_at.map(Micros::get),
            tripped: tripped
                .filter_map(|(_, trigger)| trigger.held_tag())
                .map(|tag| self.name(tag))
                .collect(),
        }
    }

    fn instance(&mut self, instance: &Instance) -> SavedInstance {
        let scoped_grants = instance.scoped_grants.iter().map(|(scoped, count)| {
            let scoped = match *scoped {
                ScopedGrant::Stacks(effect) => SavedLoan::Stacks(effect.to_bits()),
                ScopedGrant::Tag(actor, tag) => SavedLoan::Tag(actor.to_bits(), self.name(tag)),
                ScopedGrant::Cue(actor, tag) => SavedLoan::Cue(actor.to_bits(), self.name(tag)),
            };
            (scoped, *count)
        });
        SavedInstance {
            free: instance.is_free,
            heritage: saved_heritage(&instance.spec),
            loans: scoped_grants.collect(),
            serial: instance.serial,
            slot: self.slot(instance.slot),
            graph: self.signature(instance.slot),
            since: instance.since.get(),
            level: instance.spec.level,
            context: self.context(&instance.spec.context),
            tag: instance.tag.map(|tag| self.name(tag)),
            instigator: instance.instigator.to_bits(),
            targets: saved_targets(&instance.targets),
            magnitude: instance.magnitude,
            grants: self.tags(&instance.grants),
            variables: self.variables(instance.slot),
            values: instance.values.iter().map(|value| self.value(value)).collect(),
        }
    }

    fn task(&mut self, task: &Task) -> SavedTask {
        let wait = match task.wait {
            Wait::Plain => SavedWait::Plain,
            Wait::Repeat { period, done, times } => SavedWait::Beat { period, done, times },
            Wait::Aim { ref at, range, radius, angle, most } => {
                SavedWait::Aim { at: saved_targets(at), range, radius, angle, most }
            }
            Wait::Event(tag) => SavedWait::Event(self.name(tag)),
            Wait::Tag { tag, is_met } => SavedWait::Tag { tag: self.name(tag), met: is_met },
            Wait::Threshold { threshold, is_met } => SavedWait::Threshold { threshold, met: is_met },
            Wait::Effect(effect) => SavedWait::Effect(effect.to_bits()),
            Wait::StandIn(ref values) => {
                SavedWait::StandIn(values.iter().map(|(pin, value)| (*pin, self.value(value))).collect())
            }
            Wait::Host => SavedWait::Host,
            Wait::Until => SavedWait::Until,
        };
        SavedTask {
            serial: task.serial,
            instance: task.instance,
            node: task.node,
            since: task.since.get(),
            cause: task.cause.get(),
            due: task.due.map(Micros::get),
            on: task.on.map(ActorId::to_bits),
            wait,
        }
    }

    fn recharge(&mut self, recharge: &Recharge) -> SavedRecharge {
        SavedRecharge {
            serial: recharge.serial,
            slot: self.slot(recharge.slot),
            level: recharge.level,
            spent: recharge.spent,
            since: recharge.since.get(),
            ends: recharge.ends.get(),
            length: recharge.length.get(),
            speed: recharge.speed,
            grants: self.tags(&recharge.grants),
        }
    }

    fn montage(&mut self, playing: &Playing) -> SavedMontage {
        SavedMontage {
            serial: playing.serial,
            montage: self.name(playing.montage),
            timing: self.library.montage(playing.montage).map_or(0, |montage| montage.signature),
            since: playing.since.get(),
            cause: playing.cause.get(),
            rate: playing.rate,
            section: playing.section,
            section_began: playing.section_began.get(),
            mark: playing.mark,
            queued: playing.queued,
            blending_out: playing.is_blending_out,
            open_windows: playing.open_windows.to_vec(),
            task: playing.task,
            due: playing.due.map(Micros::get),
        }
    }

    fn hold(&mut self, hold: &Hold) -> SavedHold {
        let holder = match hold.holder {
            Holder::Effect(serial) => SavedHolder::Effect(serial),
            Holder::Ability(handle) => SavedHolder::Ability {
                handle: handle.to_bits(),
                level: hold.spec.as_ref().map_or(1.0, |spec| spec.level),
                context: Box::new(
                    hold.spec.as_ref().map(|spec| self.context(&spec.context)).unwrap_or_default(),
                ),
            },
        };
        SavedHold {
            holder,
            sent: self.name(hold.sent),
            played: self.name(hold.played),
            magnitude: hold.magnitude,
        }
    }
}
