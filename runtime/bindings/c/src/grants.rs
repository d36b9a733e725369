//! The abilities that an actor has, and their cooldowns.

use gasworks_runtime::{AbilityId, CooldownChange, Error, Grant, GrantHandle, GrantInfo, View};

use crate::context::{self, ability_filter, gw_filter, gw_payload, with};
use crate::effects::level;
use crate::handles::{self, Held, gw_actor, gw_handle, or_nobody, somebody};
use crate::memory::{Growing, fill, gw_bool, put, put_if_wanted, put_sized, sized_or_blank, unused};
use crate::names::gw_id;
use crate::session::{ask, change, read};
use crate::status::{Failure, Outcome, counted, gw_status};
use crate::world::{GW_FOREVER, gw_micros, gw_world, micros};

/// The terms on which an actor gets an ability. Null is level 1, with no button and no item.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_terms {
    pub size: usize,
    /// The tag of the button that starts it.
    pub input: gw_id,
    /// The actor that its formulas and costs know as `item`.
    pub item: gw_actor,
    /// 0 means 1, unless `allows_level_zero`.
    pub level: f64,
    pub allows_level_zero: gw_bool,
    /// Must be 0.
    pub reserved: u32,
}

/// An ability that an actor has: all that an ability bar shows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_grant_info {
    pub size: usize,
    pub ability: gw_id,
    pub input: gw_id,
    pub item: gw_actor,
    pub level: f64,
    pub is_pressed: gw_bool,
    /// Whether the ability is running on the actor.
    pub is_active: gw_bool,
    /// Without a cooldown, 1 of 1.
    pub charges: u32,
    pub most_charges: u32,
    /// Until its cooldown lets it start, shared tags included; `GW_FOREVER` if no timer will take such a tag away.
    pub cooldown: gw_micros,
    /// While a charge is coming back: the time that it still needs, and the whole time that one takes.
    pub recharge_left: gw_micros,
    pub recharge_whole: gw_micros,
    /// The same for its global cooldown.
    pub global_left: gw_micros,
    pub global_whole: gw_micros,
    /// The clock of its cooldown, whose seconds or turns those times are in.
    pub clock: gw_id,
}

unsafe impl Growing for gw_terms {}
unsafe impl Growing for gw_grant_info {}

/// What to do to a cooldown.
pub type gw_cooldown_change = u32;

/// Every charge comes back.
pub const GW_COOLDOWN_RESET: gw_cooldown_change = 0;
/// It loses `amount` seconds.
pub const GW_COOLDOWN_SHORTEN: gw_cooldown_change = 1;
/// It gains `amount` seconds.
pub const GW_COOLDOWN_LENGTHEN: gw_cooldown_change = 2;
/// It runs `amount` times as fast, until every charge is back.
pub const GW_COOLDOWN_SPEED_UP: gw_cooldown_change = 3;

pub(crate) fn info(view: &View, grant: gw_handle) -> Outcome<GrantInfo<'_>> {
    let grant = GrantHandle::from_c(grant)?;
    Ok(view.grants(grant.actor())?.find(|own| own.handle() == grant).ok_or(Error::NoSuchGrant)?)
}

/// Gives an actor an ability. A passive starts at once. `grant` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grant(
    world: gw_world,
    actor: gw_actor,
    ability: gw_id,
    terms: *const gw_terms,
    grant: *mut gw_handle,
) -> gw_status {
    change(world, |game, content| {
        let (given, grant) = unsafe { (sized_or_blank(terms, "terms")?, put_if_wanted(grant, "grant")?) };
        unused(given.reserved)?;
        let mut terms =
            with(Grant::default(), level(given.level, given.allows_level_zero), Grant::with_level);
        terms = with(terms, content.own_or_none(given.input)?, Grant::with_input);
        terms = with(terms, somebody(given.item), Grant::with_item);
        grant.set(game.grant(handles::required(actor)?, content.own::<AbilityId>(ability)?, terms)?.to_c());
        Ok(())
    })
}

/// Takes a grant away, and cancels what it is running.
#[unsafe(no_mangle)]
pub extern "C" fn gw_revoke(world: gw_world, grant: gw_handle) -> gw_status {
    change(world, |game, _| Ok(game.revoke(Held::from_c(grant)?)?))
}

/// Takes away every grant that matches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_revoke_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
) -> gw_status {
    change(world, |game, content| {
        counted(game.revoke_matching(handles::required(actor)?, &unsafe { ability_filter(content, filter)? }))
    })
}

/// Applies the effects that an item's template `wears`, and grants the abilities that it `lends`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_equip(world: gw_world, actor: gw_actor, item: gw_actor) -> gw_status {
    change(world, |game, _| Ok(game.equip(handles::required(actor)?, handles::required(item)?)?))
}

/// Takes away the grants that have an item, and what it `wears`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_unequip(world: gw_world, actor: gw_actor, item: gw_actor) -> gw_status {
    change(world, |game, _| counted(game.unequip(handles::required(actor)?, handles::actor(item))))
}

/// Moves an item to another actor: what it `wears`, and its grants with their cooldowns.
#[unsafe(no_mangle)]
pub extern "C" fn gw_hand_over(world: gw_world, item: gw_actor, from: gw_actor, to: gw_actor) -> gw_status {
    let [item, from, to] = [item, from, to].map(handles::actor);
    change(world, |game, _| counted(game.hand_over(item, from, to)))
}

/// Changes the running cooldowns that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_change_cooldowns(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
    how: gw_cooldown_change,
    amount: f64,
) -> gw_status {
    change(world, |game, content| {
        let how = match how {
            GW_COOLDOWN_RESET => CooldownChange::Reset,
            GW_COOLDOWN_SHORTEN => CooldownChange::Shorten,
            GW_COOLDOWN_LENGTHEN => CooldownChange::Lengthen,
            GW_COOLDOWN_SPEED_UP => CooldownChange::SpeedUp,
            _ => return Err(Failure::argument(format!("{how} is no GW_COOLDOWN"))),
        };
        let filter = unsafe { ability_filter(content, filter)? };
        counted(game.change_cooldowns(handles::required(actor)?, &filter, how, amount))
    })
}

/// Lists the abilities that an actor can use, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grants(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let all: Vec<_> =
            view.grants(handles::required(actor)?)?.map(|grant| grant.handle().to_c()).collect();
        unsafe { fill(buffer, capacity, count, &all) }
    })
}

/// An actor's oldest grant of an ability, or `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grant_find(
    world: gw_world,
    actor: gw_actor,
    ability: gw_id,
    grant: *mut gw_handle,
) -> gw_status {
    read(world, |view, content| {
        let (ability, grant) = (content.own::<AbilityId>(ability)?, unsafe { put(grant, "grant")? });
        let found = view.grants(handles::required(actor)?)?.find(|own| own.ability() == ability);
        grant.set(found.ok_or_else(Failure::empty)?.handle().to_c());
        Ok(())
    })
}

/// Reads one grant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grant_read(
    world: gw_world,
    grant: gw_handle,
    info: *mut gw_grant_info,
) -> gw_status {
    read(world, |view, content| {
        let own = self::info(view, grant)?;
        let [recharge, global] = [own.recharge(), own.global_cooldown()].map(Option::unwrap_or_default);
        let ((charges, most_charges), seconds) = (own.charges(), own.cooldown());
        unsafe { put_sized(info, "info")? }.set(gw_grant_info {
            size: 0,
            ability: content.id(own.ability()),
            input: content.id_or_none(own.input()),
            item: or_nobody(own.item()),
            level: own.level(),
            is_pressed: own.is_pressed().into(),
            is_active: view.is_active(own.handle().actor(), own.ability())?.into(),
            charges,
            most_charges,
            cooldown: if seconds.is_finite() {
                micros(gasworks_runtime::Micros::from_seconds(seconds))
            } else {
                GW_FOREVER
            },
            recharge_left: micros(recharge.0),
            recharge_whole: micros(recharge.1),
            global_left: micros(global.0),
            global_whole: micros(global.1),
            clock: content.id(view.library().cooldown_clock(own.ability())),
        });
        Ok(())
    })
}

/// `GW_OK` if it would start now, and `GW_DENIED` if not. Custom functions are answered by their stand-ins, and any
/// range passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grant_check(
    world: gw_world,
    grant: gw_handle,
    payload: *const gw_payload,
) -> gw_status {
    read(world, |view, content| {
        let payload = unsafe { context::payload(content, payload)? };
        info(view, grant)?.check(&payload).map_err(|denial| content.explain(Error::Denied(denial)))
    })
}

/// The same with the answers of the world's hooks, so its `range` counts too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_grant_check_with_host(
    world: gw_world,
    grant: gw_handle,
    payload: *const gw_payload,
) -> gw_status {
    ask(world, |view, mut host| {
        let (content, own) = (host.content, info(view, grant)?);
        let payload = unsafe { context::payload(content, payload)? };
        own.check_with(&payload, &mut host).map_err(|denial| content.explain(Error::Denied(denial)))
    })
}
