//! Loaded content, and the way between its dense ids and the game's.

use std::ffi::{c_char, c_void};

use gasworks_runtime::{
    AbilityId, AttributeId, ClockId, ContextFieldId, CueId, CurveId, DecodeError, EffectId, Id, Library,
    MontageId, Project, SetId, TagId, TemplateId,
};

use crate::handles::Registry;
use crate::memory::{fill, gw_bool, list, put, text};
use crate::names::*;
use crate::status::{Failure, GW_ERROR_DATA, GW_ERROR_NAME, Outcome, guard, gw_status};

/// Compiled content. It never changes, so any number of worlds and threads can share one.
pub type gw_library = u64;

pub(crate) static LIBRARIES: Registry<Content> = Registry::new(0xD1, "library");

pub(crate) trait Named: Id {
    const KIND_IN_C: gw_kind;
    /// The game's ids, by the library's own.
    fn outward(content: &Content) -> &[gw_id];
}

/// The kind and the library's own number, by the [place](place_of) of the game's id.
type Inward = Vec<(gw_kind, u32)>;

fn enter<I: Named>(library: &Library, inward: &mut Inward) -> Vec<gw_id> {
    let enter_one = |own: I| {
        let id = intern(I::KIND_IN_C, library.name(own));
        inward.resize(inward.len().max(place_of(id) + 1), (0, 0));
        inward[place_of(id)] = (I::KIND_IN_C, own.number());
        id
    };
    library.ids().map(enter_one).collect()
}

macro_rules! content {
    ($($table:ident: $id:ident, $kind:ident;)*) => {
        pub(crate) struct Content {
            pub(crate) library: Library,
            inward: Inward,
            $($table: Vec<gw_id>,)*
        }

        impl Content {
            pub(crate) fn new(library: Library) -> Self {
                let mut inward = Inward::new();
                Self { $($table: enter::<$id>(&library, &mut inward),)* inward, library }
            }

            /// As after an edit that only changes numbers.
            pub(crate) fn has_same_ids(&self, other: &Self) -> bool {
                self.inward == other.inward
            }

            fn find(&self, kind: gw_kind, name: &str) -> Outcome<gw_id> {
                match kind {
                    $($kind => Ok(self.id(self.library.id::<$id>(name)?)),)*
                    _ => Err(no_kind(kind)),
                }
            }

            fn all(&self, kind: gw_kind) -> Outcome<&[gw_id]> {
                match kind {
                    $($kind => Ok(&self.$table),)*
                    _ => Err(no_kind(kind)),
                }
            }
        }

        $(impl Named for $id {
            const KIND_IN_C: gw_kind = $kind;

            #[inline]
            fn outward(content: &Content) -> &[gw_id] {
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
    clocks: ClockId, GW_KIND_CLOCK;
}

/// For a call that takes the ids of several kinds, which `nouns` names.
pub(crate) fn kind_of(id: gw_id, kinds: &[gw_kind], nouns: &str) -> Outcome<gw_kind> {
    let kind = spelling(id).map(|(kind, _)| kind).filter(|kind| kinds.contains(kind));
    kind.ok_or_else(|| Failure::new(GW_ERROR_NAME, format!("{id:#x} is not the id of {nouns}")))
}

pub(crate) fn no_kind(kind: gw_kind) -> Failure {
    Failure::argument(format!("{kind} is no GW_KIND that a library has"))
}

impl Content {
    /// 0 for the effect id under which an ability pays its costs.
    #[inline]
    pub(crate) fn id<I: Named>(&self, own: I) -> gw_id {
        I::outward(self).get(own.number() as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn id_or_none<I: Named>(&self, own: Option<I>) -> gw_id {
        own.map_or(0, |own| self.id(own))
    }

    /// The effect, or else the ability that it stands for.
    #[inline]
    pub(crate) fn effect_or_ability(&self, own: EffectId) -> (gw_id, gw_id) {
        match self.id(own) {
            0 => (0, self.id_or_none(self.library.ability_of(own))),
            effect => (effect, 0),
        }
    }

    #[inline]
    pub(crate) fn own<I: Named>(&self, id: gw_id) -> Outcome<I> {
        match self.inward.get(place_of(id)) {
            Some((kind, number)) if *kind == I::KIND_IN_C => Ok(I::at(*number)),
            _ => self.own_by_name(id),
        }
    }

    #[cold]
    fn own_by_name<I: Named>(&self, id: gw_id) -> Outcome<I> {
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
        let loaded = Library::from_bundle(bytes).map_err(|error| match error {
            DecodeError::WrongKind(_) => {
                Failure::new(GW_ERROR_DATA, format!("{error}; `gasworks export` makes one from a project"))
            }
            _ => error.into(),
        })?;
        library.set(LIBRARIES.add(Content::new(loaded))?);
        Ok(())
    })
}

/// Compiles a project's folder, as during development. Unlike a bundle, it has the scenarios. If it has errors, this
/// gives `GW_ERROR_DATA`, and the message lists them by file and line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_compile(folder: *const c_char, library: *mut gw_library) -> gw_status {
    guard(|| {
        let (folder, library) = unsafe { (text(folder, "folder")?, put(library, "library")?) };
        let project =
            Project::load(folder).map_err(|error| Failure::new(GW_ERROR_DATA, error.to_string()))?;
        let compiled =
            Library::compile(&project).map_err(|error| Failure::new(GW_ERROR_DATA, error.to_string()))?;
        library.set(LIBRARIES.add(Content::new(compiled))?);
        Ok(())
    })
}

/// Writes a library as a bundle, as for a server to send to its clients.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_bundle(
    library: gw_library,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| unsafe { fill(buffer.cast(), capacity, count, &LIBRARIES.get(library)?.library.to_bundle()) })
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
    guard(|| unsafe { fill(buffer, capacity, count, LIBRARIES.get(library)?.all(kind)?) })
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
