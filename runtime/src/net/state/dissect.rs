//! An actor to its fields. Rng are never among them.

use crate::persist::save::Writer;
use crate::persist::save::format::SavedEffect;
use crate::state::{Abilities, ActiveEffect, Actor, Limits};
use crate::{ActorId, Library};
use gasworks_schemas::formula::{Read, Who};

use super::{Fields, Key, Section, montage};
use crate::library::secrets::Viewer;
use crate::net::redact;
use crate::net::wire::Wire;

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
    for slot in actor.attributes.iter() {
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
        let owner = Viewer { owns_source: is_owned_too(active.spec.source), owns_target: true };
        let mut seen_by = |viewer| match library.secrets().is_empty() {
            true => writer.effect(active),
            false => writer.effect(&redact::effect(active, library, viewer)),
        };
        let public = (!library.secrets().is_empty()).then(|| seen_by(Viewer::OBSERVER));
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
            speed,
            spare_stacks,
            mut spec,
        } = seen_by(owner);
        let mut snapshots = std::mem::take(&mut spec.snapshots);
        let (mut spec, rank) = match public {
            Some(SavedEffect { spec: mut public, rank: public_rank, .. }) => {
                public.snapshots.clear();
                let own = (spec, rank).encoded();
                let public = (public, public_rank);
                if has_owner && own != public.encoded() {
                    put(Section::EffectSecrets, serial, own);
                }
                public
            }
            None => (spec, rank),
        };
        let vars = std::mem::take(&mut spec.vars);
        put(Section::Effect, serial, (effect, spec).encoded());
        put(Section::EffectState, serial, ((stacks, on), (duration, ends), vars, rank).encoded());
        if has_owner {
            let secrets =
                private_snapshots(active, library).map(|is_private| is_private && !owner.owns_source);
            snapshots
                .iter_mut()
                .zip(secrets)
                .filter(|(_, is_secret)| *is_secret)
                .for_each(|(own, _)| own.1 = f64::NAN);
            put(
                Section::EffectInside,
                serial,
                ((stamp, landed_at, joined_at), snapshots, samples, (resting, speed, spare_stacks)).encoded(),
            );
            rhythm.into_iter().for_each(|rhythm| put(Section::PeriodTimer, serial, rhythm.encoded()));
        }
    }
    let mut shared = Actor {
        abilities: shared(&actor.abilities, library, has_owner).into(),
        cues: actor.cues.clone(),
        ..Actor::default()
    };
    if has_owner && !shared.cues.holds.is_empty() {
        redact::holds(&mut shared.cues, library, &is_owned_too);
    }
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
    for playing in actor.abilities.montages.iter() {
        let (shown, inside) = montage::split(playing);
        put(Section::Montage, playing.serial, shown.encoded());
        if has_owner {
            put(Section::MontageInside, playing.serial, inside.encoded());
        }
    }
    by_serial!(Grant: grants, Instance: instances, Task: tasks, Recharge: recharges, Projectile: projectiles);
    saved.pauses.iter().for_each(|pause| put(Section::Pause, pause.0, pause.encoded()));
    if has_owner {
        put(
            Section::Sets,
            0,
            actor.attributes.sets().iter().map(|set| writer.name(*set)).collect::<Vec<_>>().encoded(),
        );
        put(Section::Counters, 0, (actor.effects.counter(), actor.abilities.counter).encoded());
        put(Section::Buffered, 0, saved.buffered.encoded());
        put(Section::Kept, 0, saved.kept.encoded());
        put(Section::Holds, 0, saved.cues.encoded());
    }
    fields
}

/// For each snapshot, whether it tells of the source's effects or abilities, which not everyone is sent.
fn private_snapshots<'a>(
    active: &ActiveEffect,
    library: &'a Library,
) -> impl Iterator<Item = bool> + use<'a> {
    let captures = library.effect(active.spec.effect).into_iter().flat_map(|effect| &effect.captures);
    captures.map(|capture| match capture.read {
        Some((_, Read::Current(_) | Read::Base(_) | Read::Bonus(_) | Read::Has(_) | Read::Count(_)))
        | None => false,
        Some((who, _)) => who == Who::Source,
    })
}

fn shared(abilities: &Abilities, library: &Library, has_owner: bool) -> Abilities {
    if has_owner {
        return redact::abilities(abilities, library);
    }
    Abilities { counter: abilities.counter, ..Abilities::default() }
}
