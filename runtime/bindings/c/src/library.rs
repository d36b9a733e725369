//! Loaded content, and the way between its dense ids and the game's.

use std::ffi::{c_char, c_void};

use gasworks_runtime::{
    AbilityId, AttributeId, ContextFieldId, CueId, CurveId, EffectId, Id, Library, MontageId, SetId, TagId,
    TemplateId,
};

use crate::handles::Registry;
use crate::memory::{fill, gw_bool, list, put, text};
use crate::names::*;
use crate::status::{Failure, GW_ERROR_NAME, Outcome, guard, gw_status};

/// Compiled content. It never changes, so any number of worlds and threads can share one.
pub type gw_library = u64;

pub(crate) static LIBRARIES: Registry<Content> = Registry::new(0xD1, "library");

/// The names of one kind, sorted each way.
pub(crate) struct Table<I> {
    outward: Vec<(I, gw_id)>,
    inward: Vec<(gw_id, I)>,
}

impl<I: Named> Table<I> {
    fn new(library: &Library) -> Self {
        let mut outward: Vec<_> =
            library.ids().map(|id: I| (id, intern(I::KIND_IN_C, library.name(id)))).collect();
        let mut inward: Vec<_> = outward.iter().map(|(own, id)| (*id, *own)).collect();
        outward.sort();
        inward.sort();
        Self { outward, inward }
    }
}

fn look_up<K: Ord + Copy, V: Copy>(sorted: &[(K, V)], key: K) -> Option<V> {
    sorted.binary_search_by_key(&key, |(key, _)| *key).ok().map(|place| sorted[place].1)
}

pub(crate) trait Named: Id + Ord {
    const KIND_IN_C: gw_kind;
    fn table(content: &Content) -> &Table<Self>;
}

macro_rules! content {
    ($($table:ident: $id:ident, $kind:ident;)*) => {
        pub(crate) struct Content {
            pub(crate) library: Library,
            $($table: Table<$id>,)*
        }

        impl Content {
            pub(crate) fn new(library: Library) -> Self {
                Self { $($table: Table::new(&library),)* library }
            }

            fn find(&self, kind: gw_kind, name: &str) -> Outcome<gw_id> {
                match kind {
                    $($kind => Ok(self.id(self.library.id::<$id>(name)?)),)*
                    _ => Err(no_kind(kind)),
                }
            }

            fn all(&self, kind: gw_kind) -> Outcome<Vec<gw_id>> {
                match kind {
                    $($kind => Ok(self.$table.outward.iter().map(|(_, id)| *id).collect()),)*
                    _ => Err(no_kind(kind)),
                }
            }
        }

        $(impl Named for $id {
            const KIND_IN_C: gw_kind = $kind;

            fn table(content: &Content) -> &Table<Self> {
                &content.$table
            }
        })*
    };
}

content! {
    tags: TagId, GW_KIND_TAG;
    attributes: AttributeId, GW_KIND_ATTRIBUTE;
    sets: SetId, GW_KIND_SET;
    effects: EffectId, GW_KIND_EFFECT;
    abilities: AbilityId, GW_KIND_ABILITY;
    templates: TemplateId, GW_KIND_TEMPLATE;
    cues: CueId, GW_KIND_CUE;
    curves: CurveId, GW_KIND_CURVE;
    montages: MontageId, GW_KIND_MONTAGE;
    fields: ContextFieldId, GW_KIND_CONTEXT;
}

pub(crate) fn no_kind(kind: gw_kind) -> Failure {
    Failure::argument(format!("{kind} is no GW_KIND"))
}

impl Content {
    /// 0 for the effect id under which an ability pays its costs.
    pub(crate) fn id<I: Named>(&self, own: I) -> gw_id {
        look_up(&I::table(self).outward, own).unwrap_or(0)
    }

    pub(crate) fn id_or_none<I: Named>(&self, own: Option<I>) -> gw_id {
        own.map_or(0, |own| self.id(own))
    }

    pub(crate) fn own<I: Named>(&self, id: gw_id) -> Outcome<I> {
        if let Some(own) = look_up(&I::table(self).inward, id) {
            return Ok(own);
        }
        let words = |kind| noun(kind).unwrap_or_default();
        let message = match spelling(id).map(|(kind, name)| (kind, name.to_string_lossy())) {
            Some((kind, name)) if kind == I::KIND_IN_C => return Ok(self.library.id(&name)?),
            Some((kind, name)) => {
                format!("`{name}` is the id of {}, not of {}", words(kind), words(I::KIND_IN_C))
            }
            None => format!("{id:#x} is not the id of {}", words(I::KIND_IN_C)),
        };
        Err(Failure::new(GW_ERROR_NAME, message))
    }

    pub(crate) fn own_or_none<I: Named>(&self, id: gw_id) -> Outcome<Option<I>> {
        (id != 0).then(|| self.own(id)).transpose()
    }
}

/// Loads the bytes of a bundle, which are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_load(
    bytes: *const c_void,
    count: usize,
    library: *mut gw_library,
) -> gw_status {
    guard(|| {
        let (bytes, library) = unsafe { (list(bytes.cast(), count, "bytes")?, put(library, "library")?) };
        library.set(LIBRARIES.add(Content::new(Library::from_bundle(bytes)?))?);
        Ok(())
    })
}

/// Worlds that use the library go on using it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_library_free(library: gw_library) -> gw_status {
    guard(|| LIBRARIES.remove(library))
}

/// Looks a name up, ignoring case and following redirects, and gives the id that this library's events use for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_find(
    library: gw_library,
    kind: gw_kind,
    name: *const c_char,
    id: *mut gw_id,
) -> gw_status {
    guard(|| {
        let (name, id) = unsafe { (text(name, "name")?, put(id, "id")?) };
        id.set(LIBRARIES.get(library)?.find(kind, name)?);
        Ok(())
    })
}

/// Lists every name of one kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_names(
    library: gw_library,
    kind: gw_kind,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| unsafe { fill(buffer, capacity, count, &LIBRARIES.get(library)?.all(kind)?) })
}

/// Whether `tag` is `outer` or below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_tag_matches(
    library: gw_library,
    tag: gw_id,
    outer: gw_id,
    matches: *mut gw_bool,
) -> gw_status {
    guard(|| {
        let (content, matches) = (LIBRARIES.get(library)?, unsafe { put(matches, "matches")? });
        matches.set(content.library.tag_matches(content.own(tag)?, content.own(outer)?).into());
        Ok(())
    })
}

/// A curve's value at `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_curve(
    library: gw_library,
    curve: gw_id,
    x: f64,
    value: *mut f64,
) -> gw_status {
    guard(|| {
        let (content, value) = (LIBRARIES.get(library)?, unsafe { put(value, "value")? });
        value.set(content.library.curve(content.own::<CurveId>(curve)?, x)?);
        Ok(())
    })
}
