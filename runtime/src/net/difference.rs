//! Tells of an actor whose state was replaced from outside the rules, with the events that would have led there.

use crate::eval::Evaluator;
use crate::state::{ActiveEffect, Actor, BySerial, Count, Numbered, Playing, Recharge, Slot, Wait};
use crate::write::{BaseAndCurrent, WorldMut, attributes};
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, GrantHandle, Interest, MontageEnd, Motion, ProjectileHandle,
    ProjectileInfo, SpawnInfo, Spec, TaskHandle,
};

/// With no `old`, it has just come. `old_motion` is what the game was last told, and `is_cancelled` says how an instance that is missing has ended.
pub(crate) fn announce(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    old: Option<&Actor>,
    old_motion: Option<Motion>,
    is_cancelled: impl Fn(AbilityHandle) -> bool,
) {
    let Some(new) = world.view.actors.get(actor).cloned() else { return };
    let blank = Actor::default();
    let cause = old.is_none().then(|| world.emit(Interest::ACTORS, actor, None, || EventKind::Spawned));
    if old.is_none()
        && let Some((making, template)) = new.ties.making.zip(new.template)
    {
        world
            .host
            .spawn(world.view, &SpawnInfo { actor, template, maker: making.maker, point: making.point });
    }
    let mut difference = Difference { world, actor, old: old.unwrap_or(&blank), new: &new, cause };
    if old.is_some_and(|old| old.abilities.avatar != new.abilities.avatar) {
        difference.emit(Interest::ACTORS, EventKind::AvatarSwapped { avatar: new.abilities.avatar });
    }
    difference.attributes();
    difference.tags();
    difference.rates();
    if old.is_some() {
        difference.turns();
    }
    difference.effects();
    difference.links();
    difference.abilities(is_cancelled);
    difference.cooldowns();
    difference.montages();
    difference.hosts_work();
    tell_motion(world, actor, old_motion);
}

/// An actor has left a client's sight. Its last values stand.
pub(super) fn retire(world: &mut WorldMut<'_>, actor: ActorId, old: &Actor, old_motion: Option<Motion>) {
    if old_motion.is_some() {
        world.host.set_motion(world.view, actor, None);
    }
    Difference { world, actor, old, new: &Actor::default(), cause: None }.hosts_work();
    world.emit(Interest::ACTORS, actor, None, || EventKind::Despawned);
    world.view.actors.despawn(actor, world.view.now);
}

fn tell_motion(world: &mut WorldMut<'_>, actor: ActorId, old: Option<Motion>) {
    let new = world.view.motion(actor);
    if new != old {
        world.host.set_motion(world.view, actor, new.as_ref());
    }
}

/// As the game should play it.
fn shown_rate(state: &Actor, playing: &Playing) -> f64 {
    playing.rate
        * playing.stopwatch.map_or(1.0, |own| Count::among(&state.ties.counts, own.clock, false).rate)
}

struct Difference<'a, 'w> {
    world: &'a mut WorldMut<'w>,
    actor: ActorId,
    old: &'a Actor,
    new: &'a Actor,
    cause: Option<EventId>,
}

/// The same effect in the other state.
fn twin<'a>(state: &'a Actor, active: &ActiveEffect) -> Option<&'a ActiveEffect> {
    state.effects.get(active.serial).filter(|other| other.spec.effect == active.spec.effect)
}

/// Those of `own` that `other` lacks, or has for another slot.
fn only_in<'a, T: Numbered>(
    own: &'a BySerial<T>,
    other: &'a BySerial<T>,
    slot: fn(&T) -> Slot,
) -> impl Iterator<Item = &'a T> {
    own.iter().filter(move |item| other.get(item.serial()).is_none_or(|twin| slot(twin) != slot(item)))
}

impl Difference<'_, '_> {
    fn emit(&mut self, topic: Interest, kind: EventKind) -> EventId {
        self.world.emit(topic, self.actor, self.cause, || kind)
    }

    fn attributes(&mut self) {
        let Self { actor, old, new, cause, .. } = *self;
        let gone = old.attributes.ids().iter().filter(|id| !new.attributes.has(**id));
        for id in new.attributes.ids().iter().chain(gone) {
            let [was, is] = [old, new]
                .map(|state| state.attributes.get(*id).map(|stored| BaseAndCurrent::from(stored.value)));
            if was != is {
                let [was, is] = [was, is].map(|value| value.unwrap_or(BaseAndCurrent::MISSING));
                attributes::emit_change(self.world, actor, *id, was, is, cause);
            }
        }
    }

    fn tags(&mut self) {
        let Self { old, new, .. } = *self;
        let gone = old.tags.iter().filter(|(tag, _)| new.tags.exactly(*tag) == 0).map(|(tag, _)| (tag, 0));
        for (tag, count) in gone.chain(new.tags.iter()) {
            if old.tags.exactly(tag) != count {
                self.emit(Interest::TAGS, EventKind::TagChanged { tag, count });
            }
        }
    }

    /// Those of the stepped or the running clocks that either state keeps, as they were and as they are.
    fn counts(&self, is_stepped: bool) -> Vec<[Count; 2]> {
        let [old, new] = [self.old, self.new].map(|state| &state.ties.counts);
        let gone = old.iter().filter(|count| new.iter().all(|other| other.clock != count.clock));
        let clocks = gone.chain(new).map(|count| count.clock);
        clocks
            .filter(|clock| self.world.library.is_stepped(*clock) == is_stepped)
            .map(|clock| [old, new].map(|counts| Count::among(counts, clock, is_stepped)))
            .collect()
    }

    fn rates(&mut self) {
        for [was, Count { clock, rate, .. }] in self.counts(false) {
            if was.rate != rate {
                self.emit(Interest::ACTORS, EventKind::RateChanged { clock, rate });
            }
        }
    }

    fn turns(&mut self) {
        for [was, Count { clock, count, .. }] in self.counts(true) {
            if was.count != count {
                let by = (count - was.count).seconds() - (was.count - count).seconds();
                self.emit(Interest::ACTORS, EventKind::Advanced { clock, by, to: count.seconds() });
            }
        }
    }

    fn links(&mut self) {
        let Self { old, new, .. } = *self;
        let number = |state: &Actor, name, other| state.ties.link(name).and_then(|link| link.number(other));
        for link in old.ties.links() {
            for other in link.actors().iter().filter(|other| number(new, link.name, **other).is_none()) {
                self.emit(
                    Interest::ACTORS,
                    EventKind::LinkChanged { name: link.name, other: *other, number: None },
                );
            }
        }
        for link in new.ties.links() {
            for (other, now) in
                link.iter().filter(|(other, now)| number(old, link.name, *other) != Some(*now))
            {
                self.emit(
                    Interest::ACTORS,
                    EventKind::LinkChanged { name: link.name, other, number: Some(now) },
                );
            }
        }
    }

    fn effects(&mut self) {
        let Self { actor, old, new, .. } = *self;
        for active in old.effects.iter().filter(|active| twin(new, active).is_none()) {
            let expired = active.timer.last_end().is_some_and(|end| end <= active.now(self.world.view));
            let removed = EventKind::Removed {
                effect: active.spec.effect,
                handle: active.handle(actor),
                stacks: active.stacks,
                expired,
            };
            self.emit(Interest::EFFECTS, removed);
        }
        for active in new.effects.iter() {
            self.effect(active, twin(old, active));
        }
    }

    fn effect(&mut self, active: &ActiveEffect, was: Option<&ActiveEffect>) {
        let Spec { effect, source, level, .. } = active.spec;
        let left = active.own_time_left(self.world.view);
        let handle = active.handle(self.actor);
        let stacks = active.stacks;
        let ends = active.forecast(self.world.view);
        let terms = |own: &ActiveEffect| (own.spec.level, own.stacks, own.timer.last_end());
        let cause = match was {
            None => self.emit(
                Interest::EFFECTS,
                EventKind::Applied {
                    effect,
                    source,
                    level,
                    stacks,
                    handle: Some(handle),
                    joined: false,
                    ends,
                    left,
                },
            ),
            Some(was) if terms(was) != terms(active) => {
                self.emit(Interest::EFFECTS, EventKind::Altered { effect, handle, level, stacks, ends, left })
            }
            Some(was) => was.cause,
        };
        if let Some(own) = self.world.view.active_mut(handle) {
            own.cause = cause;
        }
        let declared = self.world.library.effect(effect).into_iter().flat_map(|definition| &definition.vars);
        for (index, ((name, _), &value)) in declared.zip(&active.spec.extras.vars).enumerate() {
            if was.and_then(|was| was.spec.extras.vars.get(index)) != Some(&value) {
                self.emit(Interest::EFFECTS, EventKind::VarSet { effect, handle, name: name.clone(), value });
            }
        }
        if active.is_on != was.is_none_or(|was| was.is_on) {
            let kind = if active.is_on {
                EventKind::Resumed { effect, handle }
            } else {
                EventKind::Inhibited { effect, handle }
            };
            self.emit(Interest::EFFECTS, kind);
        }
    }

    fn abilities(&mut self, is_cancelled: impl Fn(AbilityHandle) -> bool) {
        let Self { actor, old, new, .. } = *self;
        for instance in only_in(&old.abilities.instances, &new.abilities.instances, |own| own.slot) {
            let handle = AbilityHandle { actor, serial: instance.serial };
            self.emit(
                Interest::ABILITIES,
                EventKind::Ended { ability: instance.slot.ability, handle, cancelled: is_cancelled(handle) },
            );
        }
        for gone in only_in(&old.abilities.grants, &new.abilities.grants, |own| own.slot) {
            let grant = GrantHandle { actor, serial: gone.serial };
            self.emit(Interest::ABILITIES, EventKind::Revoked { ability: gone.slot.ability, grant });
        }
        for granted in only_in(&new.abilities.grants, &old.abilities.grants, |own| own.slot) {
            let Slot { ability, item } = granted.slot;
            let grant = GrantHandle { actor, serial: granted.serial };
            self.emit(Interest::ABILITIES, EventKind::Granted { ability, grant, item, level: granted.level });
        }
        for granted in new.abilities.grants.iter() {
            let before = old.abilities.grants.get(granted.serial).filter(|old| old.slot == granted.slot);
            if before.is_some_and(|old| old.level != granted.level) {
                let Slot { ability, item } = granted.slot;
                let grant = GrantHandle { actor, serial: granted.serial };
                self.emit(
                    Interest::ABILITIES,
                    EventKind::LevelChanged { ability, grant, item, level: granted.level },
                );
            }
        }
        for instance in only_in(&new.abilities.instances, &old.abilities.instances, |own| own.slot) {
            let Slot { ability, item } = instance.slot;
            let handle = AbilityHandle { actor, serial: instance.serial };
            let targets = instance.targets.clone();
            self.emit(
                Interest::ABILITIES,
                EventKind::Activated { ability, handle, item, level: instance.spec.level, targets },
            );
        }
    }

    fn cooldowns(&mut self) {
        let Self { actor, old, new, .. } = *self;
        let ended =
            old.abilities.recharges.iter().filter(|recharge| new.abilities.recharge(recharge.slot).is_none());
        for &Recharge { slot, .. } in ended.chain(new.abilities.recharges.iter()) {
            let [was, is] =
                [old, new].map(|state| state.abilities.recharge(slot).map(|own| (own.spent, own.ends)));
            if was != is {
                let own = new.abilities.recharge(slot).filter(|own| own.stopwatch.is_some());
                let left = own.map(|own| own.ends - self.world.view.time_on(own.stopwatch.as_ref()));
                let (charges, _) =
                    Evaluator::new(self.world.view, self.world.memory, None).charges_of(actor, slot);
                let next = new
                    .abilities
                    .recharge(slot)
                    .map(|own| self.world.view.forecast(own.stopwatch.as_ref(), own.ends));
                self.emit(
                    Interest::ABILITIES,
                    EventKind::CooldownChanged {
                        ability: slot.ability,
                        item: slot.item,
                        charges,
                        next,
                        left,
                    },
                );
            }
        }
    }

    fn montages(&mut self) {
        let old = &self.old.abilities.montages;
        let new = &self.new.abilities.montages;
        let is_same =
            |a: &Playing, b: &Playing| a.montage == b.montage && (a.serial == b.serial || a.since == b.since);
        for playing in old.iter().filter(|playing| !new.iter().any(|other| is_same(playing, other))) {
            let now = self.world.view.time_on(playing.stopwatch.as_ref());
            let is_over = playing.is_blending_out || playing.due.is_some_and(|due| due <= now);
            let end = if is_over { MontageEnd::Completed } else { MontageEnd::Cancelled };
            self.emit(Interest::ABILITIES, EventKind::MontageEnded { montage: playing.montage, end });
        }
        for playing in new.iter() {
            let montage = playing.montage;
            let was = old.iter().find(|other| is_same(playing, other));
            let rate = shown_rate(self.new, playing);
            match was.map(|was| shown_rate(self.old, was)) {
                None => _ = self.emit(Interest::ABILITIES, EventKind::MontageStarted { montage, rate }),
                Some(was) if was != rate => {
                    _ = self.emit(Interest::ABILITIES, EventKind::MontageRate { montage, rate })
                }
                Some(_) => {}
            }
            if was.is_none_or(|was| was.section != playing.section)
                && let Some(section) =
                    self.world.library.montage(montage).and_then(|own| own.sections.get(playing.section))
            {
                self.emit(
                    Interest::ABILITIES,
                    EventKind::MontageSection {
                        montage,
                        section: section.name.clone(),
                        start: section.start,
                    },
                );
            }
            if playing.is_blending_out && !was.is_some_and(|was| was.is_blending_out) {
                self.emit(Interest::ABILITIES, EventKind::MontageBlendingOut { montage });
            }
        }
    }

    /// Projectiles and host tasks, which the game has to start and stop.
    fn hosts_work(&mut self) {
        let actor = self.actor;
        let old = &self.old.abilities;
        let new = &self.new.abilities;
        for task in old.tasks.iter() {
            if matches!(task.wait, Wait::Host) && new.tasks.get(task.serial).is_none() {
                self.world.host.stop_task(self.world.view, TaskHandle { actor, serial: task.serial });
            }
        }
        for flying in old.projectiles.iter().filter(|flying| new.projectiles.get(flying.serial).is_none()) {
            self.emit(
                Interest::ABILITIES,
                EventKind::ProjectileEnded { projectile: ProjectileHandle { actor, serial: flying.serial } },
            );
        }
        for flying in new.projectiles.iter().filter(|flying| old.projectiles.get(flying.serial).is_none()) {
            let projectile = ProjectileHandle { actor, serial: flying.serial };
            self.emit(Interest::ABILITIES, EventKind::Launched { projectile, ability: flying.slot.ability });
            self.world.host.launch(self.world.view, &ProjectileInfo { owner: actor, flying });
        }
    }
}
