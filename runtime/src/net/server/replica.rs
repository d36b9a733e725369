//! One actor's fields, each with the version in which it last changed. All clients are served from it.

use std::collections::BTreeMap;

use crate::Library;
use crate::net::state::{Access, Fields, Key};
use crate::net::update::Delta;

/// A field that has gone is remembered for so many versions. A client that is further behind gets the whole actor.
const REMEMBERED_FOR: u64 = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Replica {
    /// The bytes of one that has gone are empty.
    fields: BTreeMap<Key, (u64, Vec<u8>)>,
    /// The latest version of a going that has been forgotten.
    horizon: u64,
}

impl Replica {
    /// Says whether anything is different.
    pub fn refresh(&mut self, mut fields: Fields, version: u64) -> bool {
        let mut has_changed = false;
        self.fields.retain(|key, (changed, bytes)| {
            let new = fields.remove(key).unwrap_or_default();
            if new != *bytes {
                *changed = version;
                *bytes = new;
                has_changed = true;
            }
            let is_forgotten = bytes.is_empty() && *changed + REMEMBERED_FOR < version;
            if is_forgotten {
                self.horizon = self.horizon.max(*changed);
            }
            !is_forgotten
        });
        has_changed |= !fields.is_empty();
        self.fields.extend(fields.into_iter().map(|(key, bytes)| (key, (version, bytes))));
        has_changed
    }

    fn seen<'a>(
        &'a self,
        access: Access,
        library: &'a Library,
    ) -> impl Iterator<Item = (&'a Key, &'a (u64, Vec<u8>))> {
        self.fields.iter().filter(move |(key, _)| access.sees(**key, library))
    }

    /// The last version in which something that it sees has changed, as far as can be told.
    pub fn latest(&self, access: Access, library: &Library) -> u64 {
        self.seen(access, library).map(|(_, (changed, _))| *changed).fold(self.horizon, u64::max)
    }

    /// Right for a client that has the version `acked`, or any later one.
    pub fn delta(&self, access: Access, acked: Option<u64>, library: &Library) -> Delta {
        let since = |wanted: &dyn Fn(u64, &[u8]) -> bool| {
            let fields = self.seen(access, library).filter(|(_, (changed, bytes))| wanted(*changed, bytes));
            fields.map(|(key, (_, bytes))| (*key, bytes.clone())).collect()
        };
        match acked.filter(|acked| *acked >= self.horizon) {
            Some(acked) => Delta::Changes(since(&|changed, _| changed > acked)),
            None => Delta::Whole(access, since(&|_, bytes| !bytes.is_empty())),
        }
    }
}
