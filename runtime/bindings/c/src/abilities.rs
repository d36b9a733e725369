//! Starting and stopping abilities, and a player's input.

use gasworks_runtime::{AbilityId, TagId};

use crate::context::{self, ability_filter, gw_filter, gw_payload, gw_targets, targets};
use crate::handles::{self, Held, gw_actor, gw_handle};
use crate::memory::{gw_bool, put, put_if_wanted};
use crate::names::gw_id;
use crate::running::ended;
use crate::session::{change, read};
use crate::status::{counted, gw_status};
use crate::world::gw_world;

/// Starts an ability, or gives `GW_DENIED`. It may have ended by the time that this returns. `activation` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activate(
    world: gw_world,
    actor: gw_actor,
    ability: gw_id,
    payload: *const gw_payload,
    activation: *mut gw_handle,
) -> gw_status {
    change(world, |game, content| {
        let (payload, activation) =
            unsafe { (context::payload(content, payload)?, put_if_wanted(activation, "activation")?) };
        let started = game.activate(handles::required(actor)?, content.own::<AbilityId>(ability)?, &payload);
        activation.set(started.map_err(|error| content.explain(error))?.to_c());
        Ok(())
    })
}

/// The same for the first of an actor's abilities that matches and may start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activate_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
    payload: *const gw_payload,
    activation: *mut gw_handle,
) -> gw_status {
    change(world, |game, content| unsafe {
        let (filter, payload) = (ability_filter(content, filter)?, context::payload(content, payload)?);
        let activation = put_if_wanted(activation, "activation")?;
        let started = game.activate_matching(handles::required(actor)?, &filter, &payload);
        activation.set(started.map_err(|error| content.explain(error))?.to_c());
        Ok(())
    })
}

/// Cancels a running ability.
#[unsafe(no_mangle)]
pub extern "C" fn gw_cancel(world: gw_world, activation: gw_handle) -> gw_status {
    change(world, |game, _| match game.cancel(Held::from_c(activation)?)? {
        true => Ok(()),
        false => Err(ended()),
    })
}

/// Cancels the running abilities that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_cancel_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
) -> gw_status {
    change(world, |game, content| {
        counted(game.cancel_matching(handles::required(actor)?, &unsafe { ability_filter(content, filter)? }))
    })
}

/// Whether an ability is running on an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_is_active(
    world: gw_world,
    actor: gw_actor,
    ability: gw_id,
    is_active: *mut gw_bool,
) -> gw_status {
    read(world, |view, content| {
        let holds = view.is_active(handles::required(actor)?, content.own::<AbilityId>(ability)?)?;
        unsafe { put(is_active, "is_active") }.map(|is_active| is_active.set(holds.into()))
    })
}

/// Presses a button. An ability that waits for it gets it, and any other that has it tries to start. If that fails, the
/// reason is in a `GW_EVENT_DENIED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_press(
    world: gw_world,
    actor: gw_actor,
    input: gw_id,
    payload: *const gw_payload,
) -> gw_status {
    change(world, |game, content| {
        let payload = unsafe { context::payload(content, payload)? };
        counted(game.press(handles::required(actor)?, content.own::<TagId>(input)?, &payload))
    })
}

/// Lets go of a button.
#[unsafe(no_mangle)]
pub extern "C" fn gw_release(world: gw_world, actor: gw_actor, input: gw_id) -> gw_status {
    change(world, |game, content| Ok(game.release(handles::required(actor)?, content.own::<TagId>(input)?)?))
}

/// Like `gw_press`, for the abilities that match, whatever their input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_press_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
    payload: *const gw_payload,
) -> gw_status {
    change(world, |game, content| {
        let (filter, payload) =
            unsafe { (ability_filter(content, filter)?, context::payload(content, payload)?) };
        counted(game.press_matching(handles::required(actor)?, &filter, &payload))
    })
}

/// Like `gw_release`, for the abilities that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_release_matching(
    world: gw_world,
    actor: gw_actor,
    filter: *const gw_filter,
) -> gw_status {
    change(world, |game, content| {
        Ok(game.release_matching(handles::required(actor)?, &unsafe { ability_filter(content, filter)? })?)
    })
}

/// Confirms all that waits for the actor's player. A null aim leaves each its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_confirm(world: gw_world, actor: gw_actor, aim: *const gw_targets) -> gw_status {
    change(world, |game, _| counted(game.confirm(handles::required(actor)?, &unsafe { targets(aim)? })))
}

/// Declines all that waits for the actor's player.
#[unsafe(no_mangle)]
pub extern "C" fn gw_decline(world: gw_world, actor: gw_actor) -> gw_status {
    change(world, |game, _| counted(game.decline(handles::required(actor)?)))
}

/// Sends a gameplay event, which starts the abilities that it triggers and ends the waits for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_send_event(
    world: gw_world,
    actor: gw_actor,
    tag: gw_id,
    payload: *const gw_payload,
) -> gw_status {
    change(world, |game, content| {
        let payload = unsafe { context::payload(content, payload)? };
        Ok(game.send_event(handles::required(actor)?, content.own::<TagId>(tag)?, &payload)?)
    })
}
