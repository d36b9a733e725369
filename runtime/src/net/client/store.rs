//! What the server has confirmed of each actor.

use std::collections::BTreeMap;

use crate::net::state::{Access, Fields, Key, Section, assemble};
use crate::net::update::Delta;
use crate::state::Actor;
use crate::{ActorId, AttributeId, Library, Micros};

/// A world's arena is as long as its highest slot, so a server must not be able to name just any.
const MAX_SLOTS: u32 = 1 << 18;
/// Of all actors together. An honest actor is a kilobyte or two.
const MAX_BYTES: usize = 256 << 20;
/// What a field takes besides its bytes.
const OVERHEAD: usize = 64;

/// What an update has done to one actor.
pub(super) struct News {
    pub id: ActorId,
    /// `None` if it has gone.
    pub state: Option<(Actor, Access)>,
    /// The attributes that have a new value.
    pub attributes: Vec<AttributeId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    actors: BTreeMap<ActorId, (Access, Fields)>,
    bytes: usize,
    /// The actors that the client simulates, as of the latest update.
    pub confirmed: BTreeMap<ActorId, Actor>,
}

fn size(fields: &Fields) -> usize {
    fields.values().fold(OVERHEAD, |size, bytes| size + bytes.len() + OVERHEAD)
}

impl Store {
    pub fn access(&self, actor: ActorId) -> Option<Access> {
        self.actors.get(&actor).map(|(access, _)| *access)
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.keys().copied()
    }

    /// Whether a delta only repeats what an earlier update has brought.
    pub fn has(&self, id: ActorId, delta: &Delta) -> bool {
        let Some((access, fields)) = self.actors.get(&id) else { return false };
        let is_held =
            |(key, bytes): &(Key, Vec<u8>)| fields.get(key).map_or(bytes.is_empty(), |own| own == bytes);
        match delta {
            Delta::Gone => false,
            Delta::Whole(new, whole) => {
                new == access && whole.len() == fields.len() && whole.iter().all(is_held)
            }
            Delta::Changes(changes) => changes.iter().all(is_held),
        }
    }

    /// `None` if it makes no sense, after which only [`Delta::Gone`] is safe.
    pub fn apply(&mut self, id: ActorId, delta: Delta, library: &Library, now: Micros) -> Option<News> {
        let old = self.actors.remove(&id);
        self.bytes -= old.as_ref().map_or(0, |(_, fields)| size(fields));
        let (access, mut fields, changes) = match (delta, &old) {
            (Delta::Gone, _) => return Some(News { id, state: None, attributes: Vec::new() }),
            (Delta::Whole(access, changes), _) => (access, Fields::new(), changes),
            (Delta::Changes(changes), old) => {
                old.clone().map(|(access, fields)| (access, fields, changes))?
            }
        };
        let mut attributes = Vec::new();
        for (key @ Key(section, number), bytes) in changes {
            let is_new = old.as_ref().is_some_and(|(_, old)| old.get(&key) != Some(&bytes));
            if section == Section::Attribute && is_new {
                attributes.push(AttributeId(number as u32));
            }
            if bytes.is_empty() {
                fields.remove(&key);
            } else {
                fields.insert(key, bytes);
            }
        }
        let is_sound = id.serial() > 0 && id.slot() < MAX_SLOTS && self.bytes < MAX_BYTES;
        let state = if is_sound { assemble(id, &fields, access, library, now) } else { None };
        self.bytes += size(&fields);
        self.actors.insert(id, (access, fields));
        Some(News { id, state: Some((state?, access)), attributes })
    }
}
