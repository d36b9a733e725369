//! An actor to its fields. Its RNG is never among them.

use gasworks_schemas::formula::{Read, Who};

use super::clocks::{put_clocks, put_effect_clock};
use super::{Fields, Key, Section, montage};
use crate::library::secrets::Viewer;
use crate::net::redact;
use crate::net::wire::Wire;
use crate::persist::save::Writer;
use crate::persist::save::format::SavedEffect;
use crate::persist::save::world_format::SavedHeritage;
use crate::state::{Abilities, ActiveEffect, Actor, Limits, Ties};
use crate::{ActorId, EffectHandle, Library};

/// What another actor is to the owner of the one that is dissected.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::net) enum Standing {
    Owned,
    Seen,
    Hidden,
}

/// The two flags say how much of it anyone could be sent.
pub(in crate::net) fn dissect(
    actor: &Actor,
    library: &Library,
    (has_owner, has_effects): (bool, bool),
    standing: impl Fn(ActorId) -> Standing,
) -> Fields {
    let is_owned_too = |other| standing(other) == Standing::Owned;
    let mut fields = Fields::new();
    let mut writer = Writer::for_wire(library);
    let mut put = |section: Section, id: u64, bytes: Vec<u8>| _ = fields.insert(Key(section, id), bytes);
    put(Section::Head, 0, (actor.template.map(|template| template.0), actor.abilities.avatar).encoded());
    for slot in actor.attributes.iter() {
        let id = u64::from(slot.id.0);
        let value = slot.value;
        let Limits { min, max, floor } = slot.value.limits;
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
    for (tag, counts) in actor.tags.parts() {
        put(Section::Tag, tag.0.into(), counts.encoded());
    }
    if has_effects {
        for active in actor.effects.iter() {
            put_effect(&mut put, active, library, has_owner, &standing);
            put_effect_clock(&mut put, active, library, is_owned_too);
        }
    }
    let mut shared = Actor {
        abilities: shared(&actor.abilities, library, has_owner).into(),
        cues: actor.cues.clone(),
        ..Actor::default()
    };
    redact::aims(&mut shared.abilities, |other| standing(other) == Standing::Hidden);
    put_clocks(&mut put, actor, &shared.abilities, library);
    put_ties(&mut put, &actor.ties, library, has_owner);
    if has_owner && !shared.cues.holds.is_empty() {
        redact::holds(&mut shared.cues, library, is_owned_too);
    }
    let saved = writer.abilities(&shared).unwrap_or_default();
    for (looping, saved) in shared.cues.loops.iter().zip(saved.loops) {
        let is_local = library.cue(looping.cue).is_ok_and(|cue| cue.is_local());
        put(if is_local { Section::LocalLoop } else { Section::Loop }, looping.serial, saved.encoded());
    }
    macro_rules! by_serial {
        ($($section:ident: $list:ident),*) => {
            $(for item in &saved.$list {
                put(Section::$section, item.serial, item.encoded());
            })*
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
    for pause in &saved.pauses {
        put(Section::Pause, pause.0, pause.encoded());
    }
    for (place, worn) in (0..).zip(&saved.worn) {
        put(Section::Worn, place, worn.encoded());
    }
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

fn put_ties(put: &mut impl FnMut(Section, u64, Vec<u8>), ties: &Ties, library: &Library, has_owner: bool) {
    if let Some(making) = ties.making {
        put(Section::Maker, 0, (making.maker.to_bits(), making.point).encoded());
    }
    if !has_owner {
        return;
    }
    for (template, spawn) in &ties.made {
        put(Section::Spawn, spawn.to_bits(), template.0.encoded());
    }
    for link in ties.links() {
        let id = link.name.0.into();
        let mut members: Vec<(ActorId, f64)> = link.iter().collect();
        if library.overview().is_shuffled(link.name) {
            members.sort_by_key(|(actor, _)| *actor);
        }
        let (actors, numbers): (Vec<ActorId>, Vec<f64>) = members.into_iter().unzip();
        put(Section::Link, id, actors.encoded());
        if !library.secrets().hides_link(link.name) {
            put(Section::LinkNumbers, id, numbers.encoded());
        }
    }
}

fn put_effect(
    put: &mut impl FnMut(Section, u64, Vec<u8>),
    active: &ActiveEffect,
    library: &Library,
    has_owner: bool,
    standing: impl Fn(ActorId) -> Standing,
) {
    let is_owned_too = |other| standing(other) == Standing::Owned;
    let owns_source = is_owned_too(active.spec.source);
    let mut writer = Writer::for_wire(library);
    let has_secrets = !library.secrets().is_empty();
    let mut seen_by = |viewer| {
        let mut saved = if has_secrets {
            writer.effect(&redact::effect(active, library, viewer))
        } else {
            writer.effect(active)
        };
        let hit_index = active.spec.extras.heritage.hit_index;
        saved.spec.heritage = (hit_index > 0).then(|| SavedHeritage { hit_index, ..Default::default() });
        saved
    };
    let public = has_secrets.then(|| seen_by(Viewer::OBSERVER));
    let SavedEffect {
        effect,
        serial,
        stamp,
        landed_at,
        mut joined_at,
        cause: _,
        stacks,
        on,
        duration,
        mut ends,
        rhythm: mut period_timer,
        samples,
        mut rank,
        mut resting,
        speed,
        spare_stacks,
        motion,
        mut lent,
        mut spec,
    } = seen_by(Viewer { owns_source, owns_target: true });
    let mut snapshots = std::mem::take(&mut spec.snapshots);

    // Two times on a secret clock would tell its rate, so to others the effect has only just landed.
    if let Some(stopwatch) = active.stopwatch().filter(|own| library.secrets().hides_clock(own.clock)) {
        if is_owned_too(stopwatch.owner) {
            put(Section::SecretEnds, serial, ends.encoded());
        } else {
            joined_at = landed_at;
            resting.clear();
            period_timer = period_timer.map(|(_, period, _)| (landed_at, period, 1));
        }
        let count = ends.iter().map(|(_, count)| count).sum();
        ends = Vec::from_iter(
            duration.filter(|_| !ends.is_empty()).map(|duration| (landed_at + duration, count)),
        );
    }

    if let Some(mut public) = public {
        public.spec.snapshots.clear();
        let own = (spec, rank).encoded();
        let public = (public.spec, public.rank);
        if has_owner && own != public.encoded() {
            put(Section::EffectSecrets, serial, own);
        }
        (spec, rank) = public;
    }
    let vars = std::mem::take(&mut spec.vars);
    put(Section::Effect, serial, (effect, spec).encoded());
    put(Section::EffectState, serial, ((stacks, on), (duration, ends), vars, rank).encoded());
    if !has_owner {
        return;
    }

    for ((_, value), is_private) in snapshots.iter_mut().zip(private_snapshots(active, library)) {
        if is_private && !owns_source {
            *value = f64::NAN;
        }
    }
    let inside = ((stamp, landed_at, joined_at), snapshots, samples, (resting, speed, spare_stacks));
    put(Section::EffectInside, serial, inside.encoded());
    // Where another player aimed is that player's own business, and so is where a hidden actor stood.
    let is_at_hidden =
        active.spec.extras.heritage.aimed_at.is_some_and(|at| standing(at) == Standing::Hidden);
    let aim = if owns_source && !is_at_hidden { active.spec.aim() } else { None };
    let hides_goal = is_at_hidden || standing(active.spec.source) == Standing::Hidden;
    let motion = motion.map(|(direction, speed, goal)| (direction, speed, goal.filter(|_| !hides_goal)));
    lent.retain(|(effect, _)| is_owned_too(EffectHandle::from_bits(*effect).actor));
    if aim.is_some() || motion.is_some() || !lent.is_empty() {
        put(Section::EffectTies, serial, (aim, motion, lent).encoded());
    }
    if let Some(timer) = period_timer {
        put(Section::PeriodTimer, serial, timer.encoded());
    }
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
