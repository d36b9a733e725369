//! Applying, changing, removing and reading effects.

use std::ffi::c_char;
use std::sync::Arc;

use gasworks_runtime::{
    Driver, EffectFilter, EffectHandle, EffectId, Error, GrantHandle, Levelled, ProjectileHandle, Spec,
    TagId, View,
};

use crate::context::{context, effect_filter, gw_context, gw_filter, gw_value, tags, values, with};
use crate::handles::{self, Held, Registry, gw_actor, gw_handle};
use crate::host::gw_spec_info;
use crate::library::Content;
use crate::loans::lend;
use crate::memory::{
    Growing, fill, fill_from, finite_vector, give, give_sized, gw_bool, put, put_if_wanted, put_sized, sized,
    text,
};
use crate::names::{gw_id, word};
use crate::session::{change, read};
use crate::status::{Failure, GW_ERROR_GONE, GW_ERROR_HANDLE, GW_ERROR_NAME, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world, length, or_forever};

/// An effect that is ready to apply, with snapshots of its source. It can be kept, and applied to many.
pub type gw_spec = u64;

pub(crate) static SPECS: Registry<(Spec, Arc<Content>)> = Registry::new(0xD3, "spec");

/// An effect to apply. Only `size`, `effect` and `source` must be set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_application {
    pub size: usize,
    pub effect: gw_id,
    pub source: gw_actor,
    /// 0 means 1, unless `allows_level_zero`.
    pub level: f64,
    pub allows_level_zero: gw_bool,
    /// 0 means 1.
    pub stacks: u32,
    /// What `caller('Tag')` reads, by tag.
    pub callers: *const gw_value,
    pub caller_count: usize,
    /// May be null.
    pub context: *const gw_context,
    /// Unless 0, these replace the effect's duration and its period.
    pub duration_seconds: f64,
    pub period_seconds: f64,
    /// Added to the effect's own tags.
    pub tags: *const gw_id,
    pub tag_count: usize,
    /// Added to the tags that it grants.
    pub grants: *const gw_id,
    pub grant_count: usize,
    /// Three numbers, or null: the point that steps and motions know as `Aim`.
    pub aim: *const f64,
}

/// An active effect.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_effect_info {
    pub size: usize,
    pub effect: gw_id,
    pub source: gw_actor,
    pub level: f64,
    pub stacks: u32,
    pub is_inhibited: gw_bool,
    /// Both are `GW_FOREVER` if it stays until it is removed.
    pub duration: gw_micros,
    pub remaining: gw_micros,
    /// The clock whose seconds or turns those two are in.
    pub clock: gw_id,
}

unsafe impl Growing for gw_application {}
unsafe impl Growing for gw_effect_info {}

pub(crate) fn level(level: f64, allows_zero: gw_bool) -> Option<f64> {
    (level != 0.0 || allows_zero != 0).then_some(level)
}

pub(crate) unsafe fn make_spec(
    view: &View,
    content: &Content,
    given: *const gw_application,
) -> Outcome<Spec> {
    let given = unsafe { sized(given, "application")? };
    let (effect, source) = (content.own::<EffectId>(given.effect)?, handles::actor(given.source));
    if !view.contains(source) {
        return Err(Failure::new(
            GW_ERROR_GONE,
            "the application's `source` is not set, or not in the world",
        ));
    }
    let mut spec = view.spec(effect, source)?;
    spec = spec.with_stacks(given.stacks.max(1)).with_context(unsafe { context(content, given.context)? });
    spec = with(spec, level(given.level, given.allows_level_zero), Spec::with_level);
    spec = with(spec, Some(given.duration_seconds).filter(|seconds| *seconds != 0.0), Spec::with_duration);
    spec = with(spec, Some(given.period_seconds).filter(|seconds| *seconds != 0.0), Spec::with_period);
    spec =
        unsafe { tags(content, given.tags, given.tag_count, "tags")? }.into_iter().fold(spec, Spec::with_tag);
    spec = unsafe { tags(content, given.grants, given.grant_count, "grants")? }
        .into_iter()
        .fold(spec, Spec::with_grant);
    spec = with(spec, unsafe { finite_vector(given.aim, "aim")? }, Spec::with_aim);
    let callers = unsafe { values(content, given.callers, given.caller_count, "callers")? };
    Ok(callers.into_iter().fold(spec, |spec, (tag, value)| spec.with_caller(tag, value)))
}

/// A spec holds dense ids, which mean something else in any other library.
pub(crate) fn kept_spec(content: &Arc<Content>, spec: gw_spec) -> Outcome<Arc<(Spec, Arc<Content>)>> {
    let kept = SPECS.get(spec)?;
    if Arc::ptr_eq(&kept.1, content) { Ok(kept) } else { Err(Error::OtherLibrary.into()) }
}

unsafe fn apply(
    game: &mut Driver<'_>,
    content: &Content,
    spec: &Spec,
    target: gw_actor,
    effect: *mut gw_handle,
) -> Outcome {
    let effect = unsafe { put_if_wanted(effect, "effect")? };
    let handle = game.apply(spec, handles::required(target)?).map_err(|error| content.explain(error))?;
    effect.set(handle.map(Held::to_c).unwrap_or_default());
    Ok(())
}

/// Applies an effect, or gives `GW_REFUSED`. `effect`, which may be null, gets the one that it started or joined, or none
/// for an instant one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_apply(
    world: gw_world,
    target: gw_actor,
    application: *const gw_application,
    effect: *mut gw_handle,
) -> gw_status {
    change(world, |game, content| unsafe {
        let spec = make_spec(game, content, application)?;
        apply(game, content, &spec, target, effect)
    })
}

/// Takes the source's snapshots now, for applying later in the same world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spec_new(
    world: gw_world,
    application: *const gw_application,
    spec: *mut gw_spec,
) -> gw_status {
    read(world, |view, content| unsafe {
        put(spec, "spec")?.set(SPECS.add((make_spec(view, content, application)?, Arc::clone(content)))?);
        Ok(())
    })
}

/// A copy of the spec of an active effect or of a projectile. Free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spec_of(world: gw_world, handle: gw_handle, spec: *mut gw_spec) -> gw_status {
    read(world, |view, content| {
        let spec = unsafe { put(spec, "spec")? };
        let own = match ProjectileHandle::from_c(handle) {
            Ok(projectile) => view.projectile(projectile)?.spec(),
            Err(_) => view.effect(EffectHandle::from_c(handle)?)?.spec(),
        };
        spec.set(SPECS.add((own.clone(), Arc::clone(content)))?);
        Ok(())
    })
}

/// Reads a spec. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spec_read(spec: gw_spec, info: *mut gw_spec_info) -> gw_status {
    guard(|| {
        let (spec, content) = &*SPECS.get(spec)?;
        lend(|loans| unsafe { give_sized(info, "info", loans.spec(content, spec)) })
    })
}

/// One of a spec's caller values, or `GW_EMPTY` if that was not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spec_caller(spec: gw_spec, tag: gw_id, value: *mut f64) -> gw_status {
    guard(|| {
        let (spec, content) = &*SPECS.get(spec)?;
        unsafe { give(value, "value", spec.caller(content.own(tag)?).ok_or_else(Failure::empty)?) }
    })
}

/// What it has started goes on.
#[unsafe(no_mangle)]
pub extern "C" fn gw_spec_free(spec: gw_spec) -> gw_status {
    guard(|| SPECS.remove(spec))
}

/// Like `gw_apply`, for a spec that was kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_apply_spec(
    world: gw_world,
    target: gw_actor,
    spec: gw_spec,
    effect: *mut gw_handle,
) -> gw_status {
    change(world, |game, content| unsafe {
        apply(game, content, &kept_spec(content, spec)?.0, target, effect)
    })
}

/// Takes so many of an effect's stacks, or all with 0. With the last, it ends early.
#[unsafe(no_mangle)]
pub extern "C" fn gw_remove(world: gw_world, effect: gw_handle, stacks: u32) -> gw_status {
    let stacks = if stacks == 0 { u32::MAX } else { stacks };
    change(world, |game, _| Ok(game.remove_stacks(Held::from_c(effect)?, stacks)?))
}

/// The same for each of an actor's effects that matches. `count`, which may be null, gets how many did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_remove_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
    stacks: u32,
    count: *mut usize,
) -> gw_status {
    change(world, |game, content| unsafe {
        let filter =
            with(effect_filter(content, filter)?, (stacks != 0).then_some(stacks), EffectFilter::stacks);
        put_if_wanted(count, "count")?.set(game.remove_matching(handles::required(actor)?, &filter)?);
        Ok(())
    })
}

/// Changes the level of an active effect or of a grant. An effect's modifiers follow; its duration and period stay. A
/// grant keeps its cooldown, and is held to its ability's `max_level`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_level(world: gw_world, effect: gw_handle, level: f64) -> gw_status {
    change(world, |game, _| {
        let of = GrantHandle::from_c(effect)
            .map(Levelled::from)
            .or(EffectHandle::from_c(effect).map(Levelled::from));
        let of = of.map_err(|_| {
            Failure::new(GW_ERROR_HANDLE, "this is not the handle of an active effect or a grant")
        })?;
        Ok(game.set_level(of, level)?)
    })
}

/// Changes one of an active effect's caller values.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_caller(world: gw_world, effect: gw_handle, tag: gw_id, value: f64) -> gw_status {
    change(world, |game, content| {
        Ok(game.set_caller(Held::from_c(effect)?, content.own::<TagId>(tag)?, value)?)
    })
}

/// Changes how long an active effect has left, in millionths of the seconds or the turns of its clock.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_remaining(world: gw_world, effect: gw_handle, remaining: gw_micros) -> gw_status {
    change(world, |game, _| Ok(game.set_remaining(Held::from_c(effect)?, length(remaining)?)?))
}

/// Lists an actor's active effects, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_effects(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let all: Vec<_> =
            view.effects(handles::required(actor)?)?.map(|effect| effect.handle().to_c()).collect();
        unsafe { fill(buffer, capacity, count, &all) }
    })
}

/// Lists those that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_effects_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| unsafe {
        let filter = effect_filter(content, filter)?;
        let matching = view.effects_matching(handles::required(actor)?, &filter)?;
        fill_from(buffer, capacity, count, matching.map(|effect| effect.handle().to_c()))
    })
}

/// Reads one active effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_effect_read(
    world: gw_world,
    effect: gw_handle,
    info: *mut gw_effect_info,
) -> gw_status {
    read(world, |view, content| {
        let own = view.effect(EffectHandle::from_c(effect)?)?;
        unsafe { put_sized(info, "info")? }.set(gw_effect_info {
            size: 0,
            effect: content.id(own.spec().effect()),
            source: own.spec().source().to_bits(),
            level: own.spec().level(),
            stacks: own.stacks(),
            is_inhibited: own.is_inhibited().into(),
            duration: or_forever(own.duration()),
            remaining: or_forever(own.remaining()),
            clock: content.id(own.clock()),
        });
        Ok(())
    })
}

/// One of an active effect's `vars`, spelt as the effect spells it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_effect_var(
    world: gw_world,
    effect: gw_handle,
    name: *const c_char,
    value: *mut f64,
) -> gw_status {
    read(world, |view, _| {
        let (name, value) = unsafe { (text(name, "name")?, put(value, "value")?) };
        let var = view.effect(Held::from_c(effect)?)?.vars().find(|(own, _)| *own == name);
        value.set(
            var.ok_or_else(|| Failure::new(GW_ERROR_NAME, format!("this effect has no var `{name}`")))?.1,
        );
        Ok(())
    })
}

/// Lists all of them, each under a word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_effect_vars(
    world: gw_world,
    effect: gw_handle,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let vars = view.effect(Held::from_c(effect)?)?.vars();
        unsafe {
            fill_from(buffer, capacity, count, vars.map(|(name, value)| gw_value { id: word(name), value }))
        }
    })
}

/// The stacks of all copies of an effect on an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_stacks(
    world: gw_world,
    actor: gw_actor,
    effect: gw_id,
    stacks: *mut u32,
) -> gw_status {
    read(world, |view, content| {
        unsafe { put(stacks, "stacks")? }
            .set(view.stacks(handles::required(actor)?, content.own::<EffectId>(effect)?)?);
        Ok(())
    })
}
