//! An id stands for a name, and not for a place in a library, so none goes stale when content changes.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::{PoisonError, RwLock};

use crate::memory::{c_string, text};
use crate::status::guard;

/// A name of some kind; 0 is none. It holds in every library and world for as long as the process runs, but not in the
/// next run, so save the text.
pub type gw_id = u64;

/// What a name is the name of.
pub type gw_kind = u32;

/// A tag.
pub const GW_KIND_TAG: gw_kind = 1;
/// An attribute.
pub const GW_KIND_ATTRIBUTE: gw_kind = 2;
/// An attribute set.
pub const GW_KIND_SET: gw_kind = 3;
/// An effect.
pub const GW_KIND_EFFECT: gw_kind = 4;
/// An ability.
pub const GW_KIND_ABILITY: gw_kind = 5;
/// An actor template.
pub const GW_KIND_TEMPLATE: gw_kind = 6;
/// A cue asset.
pub const GW_KIND_CUE: gw_kind = 7;
/// A curve.
pub const GW_KIND_CURVE: gw_kind = 8;
/// A montage.
pub const GW_KIND_MONTAGE: gw_kind = 9;
/// One of the project's context fields.
pub const GW_KIND_CONTEXT: gw_kind = 10;
/// A clock. Every project has "World" and "Turn".
pub const GW_KIND_CLOCK: gw_kind = 11;
/// Any other text of a project's, such as a formula or the name of a var, a node or a tooltip's number. A library has no
/// list of these. `gw_name_text` reads one.
pub const GW_KIND_WORD: gw_kind = 12;

/// By kind, from 1.
const NOUNS: [&str; 12] = [
    "a tag",
    "an attribute",
    "an attribute set",
    "an effect",
    "an ability",
    "an actor template",
    "a cue",
    "a curve",
    "a montage",
    "a context field",
    "a clock",
    "a word",
];

pub(crate) fn noun(kind: gw_kind) -> Option<&'static str> {
    NOUNS.get(kind.checked_sub(1)? as usize).copied()
}

/// An id is this, with the name's place in the list.
const MARK: gw_id = 0xD0 << 56;

struct Names {
    list: Vec<(gw_kind, &'static CStr)>,
    ids: BTreeMap<(gw_kind, &'static [u8]), gw_id>,
}

static NAMES: RwLock<Names> = RwLock::new(Names { list: Vec::new(), ids: BTreeMap::new() });

pub(crate) fn intern(kind: gw_kind, name: &str) -> gw_id {
    if let Some(id) = NAMES.read().unwrap_or_else(PoisonError::into_inner).ids.get(&(kind, name.as_bytes())) {
        return *id;
    }
    let Names { list, ids } = &mut *NAMES.write().unwrap_or_else(PoisonError::into_inner);
    let name: &'static CStr = Box::leak(c_string(name).into_boxed_c_str());
    *ids.entry((kind, name.to_bytes())).or_insert_with(|| {
        list.push((kind, name));
        MARK | (list.len() - 1) as u64
    })
}

/// Only for a project's own texts, of which there are only so many.
pub(crate) fn word(text: &str) -> gw_id {
    intern(GW_KIND_WORD, text)
}

/// Ids are counted from 0, whatever their kind. A wrong one is far beyond the last.
#[inline]
pub(crate) fn place_of(id: gw_id) -> usize {
    usize::try_from(id ^ MARK).unwrap_or(usize::MAX)
}

pub(crate) fn spelling(id: gw_id) -> Option<(gw_kind, &'static CStr)> {
    NAMES.read().unwrap_or_else(PoisonError::into_inner).list.get(place_of(id)).copied()
}

/// The id of a name, which no library need have yet; 0 for a bad argument. Calls ignore its case and follow redirects,
/// but it equals the ids in events only if it is spelt as the project spells it now. Each new name is kept for good.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_name(kind: gw_kind, name: *const c_char) -> gw_id {
    let mut id = 0;
    guard(|| {
        noun(kind).ok_or_else(|| crate::library::no_kind(kind))?;
        id = intern(kind, unsafe { text(name, "name")? });
        Ok(())
    });
    id
}

/// An id's name, which lasts for good; "" for 0 or a wrong id.
#[unsafe(no_mangle)]
pub extern "C" fn gw_name_text(id: gw_id) -> *const c_char {
    spelling(id).map_or(c"", |(_, name)| name).as_ptr()
}
