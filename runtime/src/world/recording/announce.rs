//! Tells of a world that is already under way, as if all in it had just come.

use crate::attributes::Value;
use crate::world::Engine;
use crate::{AbilityHandle, ActorId, EventKind, GrantHandle, Interest};

impl Engine<'_> {
    pub(super) fn announce_everything(&mut self) {
        for actor in self.view.actors().collect::<Vec<ActorId>>() {
            let Some(state) = self.view.actors.get(actor).cloned() else { continue };
            let cause = Some(self.emit(Interest::ACTORS, actor, None, || EventKind::Spawned));
            for slot in state.attributes.slots() {
                self.emit_change(actor, slot.id, (Value::unmodified(0.0), slot.value), cause);
            }
            for (tag, count) in state.tags.iter() {
                self.emit(Interest::TAGS, actor, cause, || EventKind::TagChanged { tag, count });
            }
            for active in state.effects.iter() {
                let (effect, handle, now) = (active.spec.effect, active.age(actor).handle, self.view.now());
                let applied = self.emit(Interest::EFFECTS, actor, cause, || EventKind::Applied {
                    effect,
                    source: active.spec.source,
                    level: active.spec.level,
                    stacks: active.stacks,
                    handle: Some(handle),
                    joined: false,
                    ends: active.timer.remaining(now).map(|left| now + left),
                });
                self.active_mut(handle).into_iter().for_each(|active| active.cause = applied);
                if !active.is_on {
                    self.emit(Interest::EFFECTS, actor, Some(applied), || EventKind::Inhibited {
                        effect,
                        handle,
                    });
                }
            }
            for granted in state.abilities.grants.iter() {
                self.emit(Interest::ABILITIES, actor, cause, || EventKind::Granted {
                    ability: granted.slot.ability,
                    grant: GrantHandle { actor, serial: granted.serial },
                    item: granted.slot.item,
                    level: granted.level,
                });
            }
            for instance in state.abilities.instances.iter() {
                self.emit(Interest::ABILITIES, actor, cause, || EventKind::Activated {
                    ability: instance.slot.ability,
                    handle: AbilityHandle { actor, serial: instance.serial },
                    item: instance.slot.item,
                    level: instance.spec.level,
                    targets: instance.targets.clone(),
                });
            }
        }
    }
}
