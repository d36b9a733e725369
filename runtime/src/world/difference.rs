//! Tells of an actor whose state was replaced from outside the rules, with the events that would have led there.

use super::{Actor, Engine};
use crate::abilities::state::{Playing, Slot, Wait};
use crate::attributes::Value;
use crate::effects::ActiveEffect;
use crate::formula::Evaluator;
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, GrantHandle, Host, Interest, MontageEnd, ProjectileHandle,
    TaskHandle,
};

#[derive(Clone, Copy)]
struct Pair<'a> {
    actor: ActorId,
    old: &'a Actor,
    new: &'a Actor,
    cause: Option<EventId>,
}

impl Engine<'_> {
    /// With no `old`, it has just come. `is_cancelled` says how an instance that is missing has ended.
    pub(crate) fn announce_difference(
        &mut self,
        actor: ActorId,
        old: Option<&Actor>,
        is_cancelled: impl Fn(AbilityHandle) -> bool,
    ) {
        let (Some(new), blank) = (self.view.actors.get(actor).cloned(), Actor::default()) else { return };
        let cause = old.is_none().then(|| self.emit(Interest::ACTORS, actor, None, || EventKind::Spawned));
        let pair = Pair { actor, old: old.unwrap_or(&blank), new: &new, cause };
        if old.is_some_and(|old| old.abilities.avatar != new.abilities.avatar) {
            self.say(Interest::ACTORS, pair, EventKind::AvatarSwapped { avatar: new.abilities.avatar });
        }
        self.announce_values(pair);
        self.announce_effects(pair);
        self.announce_abilities(pair, is_cancelled);
        self.announce_montages(pair);
        self.announce_hosts_work(pair);
    }

    /// An actor has left a client's sight. Its last values stand.
    #[cfg(feature = "net")]
    pub(crate) fn retire(&mut self, actor: ActorId, old: Option<&Actor>) {
        let Some(old) = old else { return };
        self.announce_hosts_work(Pair { actor, old, new: &Actor::default(), cause: None });
        self.emit(Interest::ACTORS, actor, None, || EventKind::Despawned);
        self.view.actors.despawn(actor, self.view.now);
    }

    fn say(&mut self, topic: Interest, pair: Pair<'_>, kind: EventKind) -> EventId {
        self.emit(topic, pair.actor, pair.cause, || kind)
    }

    fn announce_values(&mut self, pair @ Pair { actor, old, new, cause }: Pair<'_>) {
        let gone = old.attributes.slots().filter(|slot| new.attributes.get(slot.id).is_none());
        for id in new.attributes.slots().chain(gone).map(|slot| slot.id) {
            let [was, is] = [old, new].map(|state| state.attributes.get(id).map(|slot| slot.value));
            if was.map(|was| (was.base, was.current)) != is.map(|is| (is.base, is.current)) {
                self.emit_change(
                    actor,
                    id,
                    [was, is].map(|value| value.unwrap_or(Value::unmodified(0.0))).into(),
                    cause,
                );
            }
        }
        let gone = old.tags.iter().filter(|(tag, _)| new.tags.exactly(*tag) == 0).map(|(tag, _)| (tag, 0));
        for (tag, count) in
            gone.chain(new.tags.iter()).filter(|(tag, count)| old.tags.exactly(*tag) != *count)
        {
            self.say(Interest::TAGS, pair, EventKind::TagChanged { tag, count });
        }
    }

    fn announce_effects(&mut self, pair @ Pair { actor, old, new, .. }: Pair<'_>) {
        fn twin<'a>(state: &'a Actor, active: &ActiveEffect) -> Option<&'a ActiveEffect> {
            state.effects.get(active.serial).filter(|other| other.spec.effect == active.spec.effect)
        }
        for active in old.effects.iter().filter(|active| twin(new, active).is_none()) {
            let (effect, handle, stacks) = (active.spec.effect, active.age(actor).handle, active.stacks);
            let expired = active.timer.last_end().is_some_and(|end| end <= self.view.now());
            self.say(Interest::EFFECTS, pair, EventKind::Removed { effect, handle, stacks, expired });
        }
        for active in new.effects.iter() {
            let (effect, handle, was) = (active.spec.effect, active.age(actor).handle, twin(old, active));
            let (source, level, stacks, ends) =
                (active.spec.source, active.spec.level, active.stacks, active.timer.last_end());
            let cause = match was {
                None => {
                    let (handle, joined) = (Some(handle), false);
                    self.say(
                        Interest::EFFECTS,
                        pair,
                        EventKind::Applied { effect, source, level, stacks, handle, joined, ends },
                    )
                }
                Some(was) if (was.spec.level, was.stacks, was.timer.last_end()) != (level, stacks, ends) => {
                    self.say(
                        Interest::EFFECTS,
                        pair,
                        EventKind::Altered { effect, handle, level, stacks, ends },
                    )
                }
                Some(was) => was.cause,
            };
            self.active_mut(handle).into_iter().for_each(|active| active.cause = cause);
            let names = self.library.effect(effect).into_iter().flat_map(|definition| &definition.vars);
            for (place, ((name, _), value)) in names.zip(active.spec.extras.vars.iter().copied()).enumerate()
            {
                if was.and_then(|was| was.spec.extras.vars.get(place)) != Some(&value) {
                    self.say(
                        Interest::EFFECTS,
                        pair,
                        EventKind::VarSet { effect, handle, name: name.clone(), value },
                    );
                }
            }
            if active.is_on != was.is_none_or(|was| was.is_on) {
                let kind = if active.is_on {
                    EventKind::Resumed { effect, handle }
                } else {
                    EventKind::Inhibited { effect, handle }
                };
                self.say(Interest::EFFECTS, pair, kind);
            }
        }
    }

    fn announce_abilities(&mut self, pair: Pair<'_>, is_cancelled: impl Fn(AbilityHandle) -> bool) {
        let (actor, old, new) = (pair.actor, &pair.old.abilities, &pair.new.abilities);
        macro_rules! only_in {
            ($own:ident, $other:ident, $list:ident) => {
                $own.$list
                    .iter()
                    .filter(|item| $other.$list.get(item.serial).is_none_or(|twin| twin.slot != item.slot))
            };
        }
        for instance in only_in!(old, new, instances) {
            let (ability, handle) = (instance.slot.ability, AbilityHandle { actor, serial: instance.serial });
            self.say(
                Interest::ABILITIES,
                pair,
                EventKind::Ended { ability, handle, cancelled: is_cancelled(handle) },
            );
        }
        for gone in only_in!(old, new, grants) {
            let (ability, grant) = (gone.slot.ability, GrantHandle { actor, serial: gone.serial });
            self.say(Interest::ABILITIES, pair, EventKind::Revoked { ability, grant });
        }
        for granted in only_in!(new, old, grants) {
            let (Slot { ability, item }, grant) =
                (granted.slot, GrantHandle { actor, serial: granted.serial });
            self.say(
                Interest::ABILITIES,
                pair,
                EventKind::Granted { ability, grant, item, level: granted.level },
            );
        }
        for instance in only_in!(new, old, instances) {
            let (Slot { ability, item }, handle) =
                (instance.slot, AbilityHandle { actor, serial: instance.serial });
            let (level, targets) = (instance.spec.level, instance.targets.clone());
            self.say(
                Interest::ABILITIES,
                pair,
                EventKind::Activated { ability, handle, item, level, targets },
            );
        }
        let ended = old.recharges.iter().filter(|recharge| new.recharge(recharge.slot).is_none());
        for slot @ Slot { ability, item } in ended.chain(new.recharges.iter()).map(|recharge| recharge.slot) {
            let [was, is] = [old, new].map(|state| state.recharge(slot).map(|own| (own.spent, own.ends)));
            if was != is {
                let (charges, _) =
                    Evaluator::new(self.view, &mut self.work.memory, None).charges_of(actor, slot);
                self.say(
                    Interest::ABILITIES,
                    pair,
                    EventKind::CooldownChanged { ability, item, charges, next: is.map(|own| own.1) },
                );
            }
        }
    }

    fn announce_montages(&mut self, pair: Pair<'_>) {
        let (old, new) = (&pair.old.abilities.montages, &pair.new.abilities.montages);
        let is_same =
            |a: &Playing, b: &Playing| a.montage == b.montage && (a.serial == b.serial || a.since == b.since);
        for playing in old.iter().filter(|playing| !new.iter().any(|other| is_same(playing, other))) {
            let is_over = playing.is_blending_out || playing.due.is_some_and(|due| due <= self.view.now());
            let end = if is_over { MontageEnd::Completed } else { MontageEnd::Cancelled };
            self.say(Interest::ABILITIES, pair, EventKind::MontageEnded { montage: playing.montage, end });
        }
        for playing in new.iter() {
            let (montage, was) = (playing.montage, old.iter().find(|other| is_same(playing, other)));
            if was.is_none() {
                self.say(
                    Interest::ABILITIES,
                    pair,
                    EventKind::MontageStarted { montage, rate: playing.rate },
                );
            }
            let section = self.library.montage(montage).and_then(|own| own.sections.get(playing.section));
            if let Some(own) = section.filter(|_| was.is_none_or(|was| was.section != playing.section)) {
                self.say(
                    Interest::ABILITIES,
                    pair,
                    EventKind::MontageSection { montage, section: own.name.clone(), start: own.start },
                );
            }
            if playing.is_blending_out && !was.is_some_and(|was| was.is_blending_out) {
                self.say(Interest::ABILITIES, pair, EventKind::MontageBlendingOut { montage });
            }
        }
    }

    /// Projectiles and host tasks, which the game has to start and stop.
    fn announce_hosts_work(&mut self, pair: Pair<'_>) {
        let (actor, old, new) = (pair.actor, &pair.old.abilities, &pair.new.abilities);
        for task in old
            .tasks
            .iter()
            .filter(|task| matches!(task.wait, Wait::Host) && new.tasks.get(task.serial).is_none())
        {
            self.host.stop_task(self.view, TaskHandle { actor, serial: task.serial });
        }
        for flying in old.projectiles.iter().filter(|flying| new.projectiles.get(flying.serial).is_none()) {
            let projectile = ProjectileHandle { actor, serial: flying.serial };
            self.say(Interest::ABILITIES, pair, EventKind::ProjectileEnded { projectile });
        }
        for flying in new.projectiles.iter().filter(|flying| old.projectiles.get(flying.serial).is_none()) {
            let projectile = ProjectileHandle { actor, serial: flying.serial };
            self.say(
                Interest::ABILITIES,
                pair,
                EventKind::Launched { projectile, ability: flying.slot.ability },
            );
            self.view.projectile(projectile).into_iter().for_each(|info| self.host.launch(self.view, &info));
        }
    }
}
