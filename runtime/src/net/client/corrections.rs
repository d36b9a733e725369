//! Telling a wrong prediction from plain news.

use std::collections::BTreeMap;

use crate::net::Correction;
use crate::state::Actor;
use crate::write::WorldMut;
use crate::{AbilityId, ActorId, EventKind, Interest};

/// Something was predicted if the client had moved it from the `confirmed` state. It is corrected if it is now
/// otherwise than it was `predicted`. What the client had left alone, the server is only telling of.
pub(super) fn announce(world: &mut WorldMut<'_>, id: ActorId, confirmed: &Actor, predicted: &Actor) {
    let Some(actual) = world.view.actors.get(id) else { return };
    let states = [confirmed, predicted, actual];
    let library = world.library;
    let is_shared = |ability: AbilityId| !library.is_local_only(ability);
    let mut all = Vec::new();

    let currents =
        |actor: &Actor| actor.attributes.iter().map(|slot| (slot.id, slot.value.current)).collect();
    all.extend(wrong(states, currents).map(|(attribute, predicted, actual)| Correction::Attribute {
        attribute,
        predicted,
        actual,
    }));
    all.extend(wrong(states, |actor| actor.tags.iter().collect()).map(|(tag, ..)| Correction::Tag(tag)));
    let stacks =
        |actor: &Actor| summed(actor.effects.iter().map(|active| (active.spec.effect, active.stacks)));
    all.extend(wrong(states, stacks).map(|(effect, ..)| Correction::Effect(effect)));
    let running =
        |actor: &Actor| summed(actor.abilities.instances.iter().map(|instance| (instance.slot.ability, 1)));
    all.extend(
        wrong(states, running)
            .map(|(ability, ..)| ability)
            .filter(|own| is_shared(*own))
            .map(Correction::Ability),
    );
    let recharges = |actor: &Actor| {
        actor
            .abilities
            .recharges
            .iter()
            .map(|own| ((own.slot.ability, own.slot.item), (own.spent, own.ends)))
            .collect()
    };
    all.extend(wrong(states, recharges).map(|((ability, _), ..)| Correction::Cooldown(ability)));

    for what in all {
        world.emit(Interest::NETWORK, id, None, || EventKind::Corrected { what });
    }
}

fn summed<K: Ord>(counts: impl Iterator<Item = (K, u32)>) -> BTreeMap<K, u64> {
    let mut sums = BTreeMap::new();
    for (key, count) in counts {
        *sums.entry(key).or_default() += u64::from(count);
    }
    sums
}

/// Each with what was predicted and what is.
fn wrong<K: Ord + Copy, V: PartialEq + Copy + Default>(
    states: [&Actor; 3],
    read: impl Fn(&Actor) -> BTreeMap<K, V>,
) -> impl Iterator<Item = (K, V, V)> {
    let values = states.map(read);
    let keys: std::collections::BTreeSet<K> = values[..2].iter().flat_map(BTreeMap::keys).copied().collect();
    keys.into_iter().filter_map(move |key| {
        let [confirmed, predicted, actual] =
            values.each_ref().map(|all| all.get(&key).copied().unwrap_or_default());
        (predicted != confirmed && actual != predicted).then_some((key, predicted, actual))
    })
}
