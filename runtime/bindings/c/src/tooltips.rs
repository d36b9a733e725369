//! The numbers of an ability or an effect, and its text with them filled in.

use std::ffi::c_char;

use gasworks_runtime::{AbilityId, EffectHandle, EffectId, Error, Tooltip, View};

use crate::context::{gw_value, with};
use crate::effects::level;
use crate::explanations::{Lines, gw_line};
use crate::grants;
use crate::handles::{self, Held, gw_actor, gw_handle};
use crate::library::{Content, kind_of};
use crate::memory::{Growing, fill, fill_from, fill_text, give, gw_bool, sized, text, text_or_none, unused};
use crate::names::{GW_KIND_ABILITY, GW_KIND_EFFECT, gw_id, word};
use crate::session::read;
use crate::status::{Failure, Outcome, gw_status};
use crate::world::gw_world;

/// An ability or an effect as one actor has it, or would have it. Set `handle`, or else `actor` and `id`. Its numbers are
/// those that a cast would use now. On a client, one that only the server knows is NaN, and is written "?".
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_tooltip {
    pub size: usize,
    /// A grant or an active effect.
    pub handle: gw_handle,
    pub actor: gw_actor,
    /// An ability or an effect, which the actor need not have.
    pub id: gw_id,
    /// Such as the next rank. Unless `allows_level_zero`, 0 means the handle's own, or else 1.
    pub level: f64,
    pub allows_level_zero: gw_bool,
    /// Must be 0.
    pub reserved: u32,
}

unsafe impl Growing for gw_tooltip {}

unsafe fn own<'a>(view: &'a View, content: &Content, given: *const gw_tooltip) -> Outcome<Tooltip<'a>> {
    let given = unsafe { sized(given, "tooltip")? };
    unused(given.reserved)?;
    if !given.level.is_finite() {
        return Err(Error::InvalidNumber.into());
    }
    let tooltip = if given.handle.serial == 0 {
        let actor = handles::required(given.actor)?;
        match kind_of(given.id, &[GW_KIND_ABILITY, GW_KIND_EFFECT], "an ability or an effect")? {
            GW_KIND_ABILITY => view.ability_tooltip(actor, content.own::<AbilityId>(given.id)?, 1.0)?,
            _ => view.effect_tooltip(actor, content.own::<EffectId>(given.id)?, 1.0)?,
        }
    } else if given.id != 0 {
        return Err(Failure::argument("a tooltip has both a `handle` and an `id`; set one"));
    } else if let Ok(effect) = EffectHandle::from_c(given.handle) {
        view.effect(effect)?.tooltip()
    } else {
        grants::info(view, given.handle)?.tooltip()
    };
    Ok(with(tooltip, level(given.level, given.allows_level_zero), Tooltip::at_level))
}

/// Fills the numbers into `written`, such as a translation, or with null into the asset's own text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_text(
    world: gw_world,
    tooltip: *const gw_tooltip,
    written: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| unsafe {
        let (own, mut filled) = (own(view, content, tooltip)?, String::new());
        let _a_string_takes_all =
            own.fill(text_or_none(written, "written")?.unwrap_or(own.display().text()), &mut filled);
        fill_text(buffer, capacity, count, &filled)
    })
}

/// One number, such as "damage", "cooldown" or "cost.Mana", or `GW_EMPTY` if it has none of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_value(
    world: gw_world,
    tooltip: *const gw_tooltip,
    name: *const c_char,
    value: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        give(
            value,
            "value",
            own(view, content, tooltip)?.value(text(name, "name")?).ok_or_else(Failure::empty)?,
        )
    })
}

/// The same for an ability at exactly this level, whatever tunes its level has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_value_at_rank(
    world: gw_world,
    tooltip: *const gw_tooltip,
    name: *const c_char,
    rank: u32,
    value: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        let number = own(view, content, tooltip)?.value_at_rank(text(name, "name")?, rank);
        give(value, "value", number.ok_or_else(Failure::empty)?)
    })
}

/// Lists every number that it has, each under a word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_values(
    world: gw_world,
    tooltip: *const gw_tooltip,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| unsafe {
        let values = own(view, content, tooltip)?.values();
        fill_from(
            buffer,
            capacity,
            count,
            values.map(|(name, value)| gw_value { id: word(&name.to_string()), value }),
        )
    })
}

/// Lists what an ability's commit would take from each attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_costs(
    world: gw_world,
    tooltip: *const gw_tooltip,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| unsafe {
        let costs = own(view, content, tooltip)?.costs();
        fill_from(
            buffer,
            capacity,
            count,
            costs.map(|(attribute, value)| gw_value { id: content.id(attribute), value }),
        )
    })
}

/// Accounts for one of an ability's numbers, as a `GW_LINE_NUMBER` and what is under it, or gives `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tooltip_explain(
    world: gw_world,
    tooltip: *const gw_tooltip,
    name: *const c_char,
    buffer: *mut gw_line,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| unsafe {
        let account = own(view, content, tooltip)?.explain(text(name, "name")?).ok_or_else(Failure::empty)?;
        fill(buffer, capacity, count, &Lines::of_number(content, &account))
    })
}
