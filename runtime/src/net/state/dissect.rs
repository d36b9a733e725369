//! An actor to its fields. Dice are never among them.

use gasworks_schemas::assets::NetPolicy;
use gasworks_schemas::formula::{Read, Who};

use super::{Fields, Key, Section};
use crate::abilities::state::Abilities;
use crate::attributes::Limits;
use crate::effects::ActiveEffect;
use crate::net::wire::Wire;
use crate::world::saved::SavedEffect;
use crate::world::{Actor, Writer};
use crate::{ActorId, AttributeId, Library};

/// The two flags say how much of it anyone could be sent. `is_owned_too` says whether another actor has the same owner.
pub(in crate::net) fn dissect(
    actor: &Actor,
    library: &Library,
    (has_owner, has_effects): (bool, bool),
    is_owned_too: impl Fn(ActorId) -> bool,
) -> Fields {
    let (mut fields, mut writer) = (Fields::new(), Writer::for_wire(library));
    let mut put = |section: Section, id: u64, bytes: Vec<u8>| _ = fields.insert(Key(section, id), bytes);
    put(Section::Head, 0, (actor.template.map(|template| template.0), actor.abilities.avatar).encoded());
    for slot in actor.attributes.slots() {
        let (id, value, Limits { min, max, floor }) = (u64::from(slot.id.0), slot.value, slot.value.limits);
        if !library.attribute(slot.id).meta {
            put(
                Section::Attribute,
                id,
                (value.current, Some(value.base).filter(|base| *base != value.current)).encoded(),
            );
        }
        if has_owner && value.limits != Limits::NONE {
            put(Section::Bounds, id, [min, max, floor].encoded());
        }
    }
    actor.tags.parts().for_each(|(tag, counts)| put(Section::Tag, tag.0.into(), counts.encoded()));
    for active in actor.effects.iter().filter(|_| has_effects) {
        let SavedEffect {
            effect,
            serial,
            stamp,
            landed_at,
            joined_at,
            cause: _,
            stacks,
            on,
            duration,
            ends,
            rhythm,
            samples,
            rank,
            resting,
            mut spec,
        } = writer.effect(active);
        let (mut snapshots, vars) = (std::mem::take(&mut spec.snapshots), std::mem::take(&mut spec.vars));
        put(Section::Effect, serial, (effect, spec).encoded());
        put(Section::EffectState, serial, ((stacks, on), (duration, ends), vars, rank).encoded());
        if has_owner {
            let secrets =
                secrets(active, library).map(|is_secret| is_secret && !is_owned_too(active.spec.source));
            snapshots
                .iter_mut()
                .zip(secrets)
                .filter(|(_, is_secret)| *is_secret)
                .for_each(|(own, _)| own.1 = f64::NAN);
            put(
                Section::EffectInside,
                serial,
                ((stamp, landed_at, joined_at), snapshots, samples, resting).encoded(),
            );
            rhythm.into_iter().for_each(|rhythm| put(Section::Rhythm, serial, rhythm.encoded()));
        }
    }
    let shared = Actor {
        abilities: shared(&actor.abilities, library, has_owner).into(),
        cues: actor.cues.clone(),
        ..Actor::default()
    };
    let saved = writer.abilities(&shared).unwrap_or_default();
    for (looping, saved) in shared.cues.loops.iter().zip(saved.loops) {
        let is_local = library.cue(looping.cue).is_ok_and(|cue| cue.is_local());
        put(if is_local { Section::LocalLoop } else { Section::Loop }, looping.serial, saved.encoded());
    }
    macro_rules! by_serial {
        ($($section:ident: $list:ident),*) => {
            $(saved.$list.iter().for_each(|item| put(Section::$section, item.serial, item.encoded()));)*
        };
    }
    by_serial!(Montage: montages, Grant: grants, Instance: instances, Task: tasks, Recharge: recharges, Projectile: projectiles);
    saved.pauses.iter().for_each(|pause| put(Section::Pause, pause.0, pause.encoded()));
    if has_owner {
        put(
            Section::Sets,
            0,
            actor.attributes.sets().iter().map(|set| writer.name(*set)).collect::<Vec<_>>().encoded(),
        );
        put(Section::Counters, 0, (actor.effects.counter, actor.abilities.counter).encoded());
        put(Section::Buffered, 0, saved.buffered.encoded());
        put(Section::Kept, 0, saved.kept.encoded());
        put(Section::Holds, 0, saved.cues.encoded());
    }
    fields
}

/// For each snapshot, whether it tells something of the source that not everyone is sent.
fn secrets<'a>(active: &ActiveEffect, library: &'a Library) -> impl Iterator<Item = bool> + use<'a> {
    let captures = library.effect(active.spec.effect).into_iter().flat_map(|effect| &effect.captures);
    captures.map(|capture| match capture.read {
        Some((Who::Source, Read::Current(id) | Read::Base(id) | Read::Bonus(id))) => {
            library.attribute(AttributeId(id)).is_owner_only
        }
        Some((Who::Source, read)) => !matches!(read, Read::Has(_) | Read::Count(_)),
        _ => false,
    })
}

/// An owner learns that a `ServerOnly` ability runs, since it blocks others, but nothing of what goes on inside.
fn shared(abilities: &Abilities, library: &Library, has_owner: bool) -> Abilities {
    if !has_owner {
        let (montages, counter) = (abilities.montages.clone(), abilities.counter);
        return Abilities { montages, counter, ..Abilities::default() };
    }
    let mut shared = abilities.clone();
    let private = |ability| library.ability(ability).filter(|own| own.net == NetPolicy::ServerOnly);
    for instance in abilities.instances.iter() {
        let Some(ability) = private(instance.slot.ability) else { continue };
        shared
            .instances
            .get_mut(instance.serial)
            .into_iter()
            .for_each(|own| (*own.values).clone_from(&ability.graph.slots));
        for task in abilities.tasks.serials(|task| task.instance == instance.serial) {
            shared.tasks.remove(task);
        }
    }
    shared.kept.retain(|(slot, _)| private(slot.ability).is_none());
    shared
}
