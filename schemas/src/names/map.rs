//! Hash maps by name. A short ASCII name is stored and looked up without allocating.

use std::collections::HashMap;

use smallvec::SmallVec;

/// A name in the form in which it is compared.
pub(crate) type NameKey = SmallVec<[u8; 32]>;

/// The hash is seeded at random, since the names come from files.
pub(crate) type NameMap<V> = HashMap<NameKey, V, foldhash::fast::RandomState>;

pub(crate) fn name_map<V>(capacity: usize) -> NameMap<V> {
    HashMap::with_capacity_and_hasher(capacity, Default::default())
}

/// `form` is [`fold`](super::fold) or [`caseless`](super::caseless), which both put ASCII in lower case.
pub(crate) fn name_key(name: &str, form: fn(&str) -> String) -> NameKey {
    let mut buffer = [0; 32];
    if lower_into(&mut buffer, name) {
        NameKey::from_buf_and_len(buffer, name.len())
    } else {
        NameKey::from_vec(form(name).into_bytes())
    }
}

/// Looks up the [key](name_key) of a name.
pub(crate) fn get_by_name<'a, V>(map: &'a NameMap<V>, name: &str, form: fn(&str) -> String) -> Option<&'a V> {
    let mut buffer = [0; 64];
    if lower_into(&mut buffer, name) {
        map.get(&buffer[..name.len()])
    } else {
        map.get(form(name).as_bytes())
    }
}

/// Returns false if the name is too long or is not ASCII.
#[inline]
fn lower_into<const N: usize>(buffer: &mut [u8; N], name: &str) -> bool {
    let Some(start) = buffer.get_mut(..name.len()) else { return false };
    start.copy_from_slice(name.as_bytes());
    // The whole buffer has a fixed length, so this compiles to a few vector instructions.
    buffer.make_ascii_lowercase();
    buffer.iter().fold(0, |all, byte| all | byte).is_ascii()
}
