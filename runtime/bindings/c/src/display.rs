//! What a library says of an asset, for a game's interface.

use std::ffi::c_char;

use gasworks_runtime::{AbilityId, AttributeId, DisplayInfo, EffectId, TemplateId};

use crate::library::{Content, LIBRARIES, gw_library, kind_of};
use crate::memory::{Growing, fill_from, fill_text, give, give_sized, gw_bool, text};
use crate::names::*;
use crate::status::{Failure, Outcome, guard, gw_status};

/// How players see an ability, an effect, an attribute or a template. `gw_library_text` gives its texts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_display_info {
    pub size: usize,
    /// Whether a name for players is written.
    pub has_name: gw_bool,
    /// Whether the game should keep it off the screen.
    pub is_hidden: gw_bool,
}

unsafe impl Growing for gw_display_info {}

/// One of an asset's texts.
pub type gw_text = u32;

/// What names it among a game's translations, such as "ability.Fireball".
pub const GW_TEXT_KEY: gw_text = 1;
/// Its name for players, or else the asset's own.
pub const GW_TEXT_NAME: gw_text = 2;
/// The path of its image in the project; empty if it has none.
pub const GW_TEXT_ICON: gw_text = 3;
/// Its text as it is written, with the names of numbers in braces. `gw_tooltip_text` fills them in.
pub const GW_TEXT_WRITTEN: gw_text = 4;

fn display(content: &Content, id: gw_id) -> Outcome<DisplayInfo<'_>> {
    let kinds = [GW_KIND_ABILITY, GW_KIND_EFFECT, GW_KIND_ATTRIBUTE, GW_KIND_TEMPLATE];
    Ok(match kind_of(id, &kinds, "an ability, an effect, an attribute or an actor template")? {
        GW_KIND_ABILITY => content.library.display::<AbilityId>(content.own(id)?),
        GW_KIND_EFFECT => content.library.display::<EffectId>(content.own(id)?),
        GW_KIND_ATTRIBUTE => content.library.display::<AttributeId>(content.own(id)?),
        _ => content.library.display::<TemplateId>(content.own(id)?),
    })
}

/// Reads the `display` of an ability, an effect, an attribute or a template.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_display(
    library: gw_library,
    id: gw_id,
    info: *mut gw_display_info,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let own = display(&content, id)?;
        let read =
            gw_display_info { size: 0, has_name: own.has_name().into(), is_hidden: own.is_hidden().into() };
        unsafe { give_sized(info, "info", read) }
    })
}

/// One of its texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_text(
    library: gw_library,
    id: gw_id,
    which: gw_text,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let own = display(&content, id)?;
        let text = match which {
            GW_TEXT_KEY => &own.key().to_string(),
            GW_TEXT_NAME => own.name(),
            GW_TEXT_ICON => own.icon().unwrap_or_default(),
            GW_TEXT_WRITTEN => own.text(),
            _ => return Err(Failure::argument(format!("{which} is no GW_TEXT"))),
        };
        unsafe { fill_text(buffer, capacity, count, text) }
    })
}

/// One of its texts for the game's own use, or `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_data(
    library: gw_library,
    id: gw_id,
    key: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| unsafe {
        let content = LIBRARIES.get(library)?;
        let data = display(&content, id)?.data(text(key, "key")?).ok_or_else(Failure::empty)?;
        fill_text(buffer, capacity, count, data)
    })
}

/// Lists the keys of those, as words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_data_keys(
    library: gw_library,
    id: gw_id,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        unsafe {
            fill_from(buffer, capacity, count, display(&content, id)?.all_data().map(|(key, _)| word(key)))
        }
    })
}

/// Lists the own tags of an ability or an effect, with those of its parents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_tags(
    library: gw_library,
    id: gw_id,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let tags = match kind_of(id, &[GW_KIND_ABILITY, GW_KIND_EFFECT], "an ability or an effect")? {
            GW_KIND_ABILITY => content.library.ability_tags(content.own::<AbilityId>(id)?)?,
            _ => content.library.effect_tags(content.own::<EffectId>(id)?)?,
        };
        unsafe { fill_from(buffer, capacity, count, tags.iter().map(|tag| content.id(*tag))) }
    })
}

/// Lists the tags that an effect grants its holder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_granted_tags(
    library: gw_library,
    effect: gw_id,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let tags = content.library.effect_grants(content.own::<EffectId>(effect)?)?;
        unsafe { fill_from(buffer, capacity, count, tags.iter().map(|tag| content.id(*tag))) }
    })
}

/// An ability's highest rank, or `GW_EMPTY` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_max_level(
    library: gw_library,
    ability: gw_id,
    level: *mut u32,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let most = content.library.max_level(content.own::<AbilityId>(ability)?)?;
        unsafe { give(level, "level", most.ok_or_else(Failure::empty)?) }
    })
}
