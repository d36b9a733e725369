//! Who owns each actor, and who may see what of it.

use crate::state::Abilities;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use gasworks_schemas::assets::Replication;

use super::ClientId;
use crate::net::state::Access;
use crate::{ActorId, Micros, View};

/// What the game has said of one actor. The rest comes from its template.
#[derive(Clone, Debug, Default)]
pub(super) struct Rule {
    pub replication: Option<Replication>,
    pub update_rate: Option<Option<f64>>,
    pub is_hidden: bool,
    pub relevance: BTreeMap<ClientId, bool>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sharing {
    rules: BTreeMap<ActorId, Rule>,
    given: BTreeMap<ActorId, ClientId>,
    /// Those that were given, and their items.
    owners: BTreeMap<ActorId, ClientId>,
    /// Each holder's items and each item's holders, as of the last update.
    items: BTreeMap<ActorId, BTreeSet<ActorId>>,
    holders: BTreeMap<ActorId, BTreeSet<ActorId>>,
    /// The despawned actors that still have a rule.
    departed: BTreeSet<ActorId>,
    /// The actors of which something here has changed since the last update.
    pub changed: BTreeSet<ActorId>,
}

impl Sharing {
    pub fn rule(&mut self, actor: ActorId) -> &mut Rule {
        self.changed.insert(actor);
        self.rules.entry(actor).or_default()
    }

    /// It counts from the next [`Self::follow_items`].
    pub fn give(&mut self, actor: ActorId, owner: Option<ClientId>) {
        match owner {
            Some(owner) => self.given.insert(actor, owner),
            None => self.given.remove(&actor),
        };
    }

    /// An item belongs to whoever owns its holder, so that its ammo is predicted too. If any owner has changed, it
    /// gives the actors that are no longer anyone's.
    pub fn follow_items(&mut self, world: &View) -> Option<Vec<ActorId>> {
        let mut owners = self.given.clone();
        let mut holders: Vec<_> = self.given.iter().map(|(holder, owner)| (*holder, *owner)).collect();
        while let Some((holder, owner)) = holders.pop() {
            for item in world.abilities_of(holder).into_iter().flat_map(Abilities::items) {
                if let Entry::Vacant(entry) = owners.entry(item) {
                    entry.insert(owner);
                    holders.push((item, owner));
                }
            }
        }
        if owners == self.owners {
            return None;
        }
        let all = owners.keys().chain(self.owners.keys());
        self.changed.extend(all.filter(|actor| owners.get(actor) != self.owners.get(actor)));
        let old = std::mem::replace(&mut self.owners, owners);
        Some(old.into_keys().filter(|actor| !self.owners.contains_key(actor)).collect())
    }

    pub fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.owners.keys().copied()
    }

    /// Notes what the `touched` actors hold now. An item counts as changed when its holders do.
    pub fn follow_holders(&mut self, touched: &BTreeSet<ActorId>, world: &View) {
        for holder in touched {
            let held: BTreeSet<ActorId> =
                world.abilities_of(*holder).into_iter().flat_map(Abilities::items).collect();
            let old = self.items.remove(holder).unwrap_or_default();
            for item in held.symmetric_difference(&old) {
                let holders = self.holders.entry(*item).or_default();
                if !holders.remove(holder) {
                    holders.insert(*holder);
                } else if holders.is_empty() {
                    self.holders.remove(item);
                }
                self.changed.insert(*item);
            }
            if !held.is_empty() {
                self.items.insert(*holder, held);
            }
        }
        let mut waiting: Vec<ActorId> = self.changed.iter().copied().collect();
        while let Some(holder) = waiting.pop() {
            let items = self.items.get(&holder).into_iter().flatten();
            for item in items {
                if self.changed.insert(*item) {
                    waiting.push(*item);
                }
            }
        }
    }

    /// Drops the rules of the despawned actors that the world has freed.
    pub fn sweep(&mut self, world: &View) {
        for actor in self.departed.extract_if(.., |actor| world.actors.last_known(*actor).is_none()) {
            self.rules.remove(&actor);
        }
    }

    /// For a despawned actor. Its rule stays while it can be aimed at, or an aim would tell that a hidden one has gone.
    pub fn forget(&mut self, actor: ActorId) {
        if self.rules.contains_key(&actor) {
            self.departed.insert(actor);
        }
        self.given.remove(&actor);
        self.owners.remove(&actor);
    }

    pub fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.owners.get(&actor).copied()
    }

    /// The actor itself, or the holder of an item that is newer than the last update. Holders may form a ring.
    pub fn deciding(&self, actor: ActorId, world: &View) -> ActorId {
        let is_new = |item: &ActorId| {
            !self.holders.contains_key(item)
                && !self.rules.contains_key(item)
                && !self.given.contains_key(item)
        };
        let holders = std::iter::successors(Some(actor), |item| world.holder(*item).filter(|_| is_new(item)));
        holders.take(8).last().unwrap_or(actor)
    }

    /// An item of which nothing else is said is relevant if one of its holders is.
    pub fn is_relevant(&self, client: ClientId, actor: ActorId) -> bool {
        if let Some(is_relevant) = self.own_relevance(client, actor) {
            return is_relevant;
        }
        let mut waiting = vec![actor];
        let mut reached = BTreeSet::new();
        let mut has_hidden_holder = false;
        while let Some(item) = waiting.pop() {
            for holder in self.holders.get(&item).into_iter().flatten().filter(|own| reached.insert(**own)) {
                match self.own_relevance(client, *holder) {
                    Some(true) => return true,
                    Some(false) => has_hidden_holder = true,
                    None => waiting.push(*holder),
                }
            }
        }
        // Actors may hold each other in a ring.
        !has_hidden_holder
    }

    /// `None` if it is for the actor's holders to decide.
    fn own_relevance(&self, client: ClientId, actor: ActorId) -> Option<bool> {
        if self.owner(actor) == Some(client) {
            return Some(true);
        }
        let said = |rule: &Rule| rule.relevance.get(&client).copied().or(rule.is_hidden.then_some(false));
        // A player's own actor does not vanish with another who has a grant from it.
        let stands_alone = || !self.holders.contains_key(&actor) || self.given.contains_key(&actor);
        self.rules.get(&actor).and_then(said).or_else(|| stands_alone().then_some(true))
    }

    pub fn replication(&self, actor: ActorId, world: &View) -> Replication {
        let own = self.rules.get(&actor).and_then(|rule| rule.replication);
        own.or_else(|| Some(template(actor, world)?.replication)).unwrap_or_default()
    }

    /// The least time between two updates of it, for those who do not simulate it.
    pub fn interval(&self, actor: ActorId, world: &View) -> Micros {
        let own = self.rules.get(&actor).and_then(|rule| rule.update_rate);
        let rate = own.unwrap_or_else(|| template(actor, world)?.update_rate);
        rate.filter(|rate| *rate > 0.0).map_or(Micros::ZERO, |rate| Micros::from_seconds(1.0 / rate))
    }

    /// `None` for an actor that the client is not to have.
    pub fn access(&self, client: ClientId, actor: ActorId, world: &View) -> Option<Access> {
        let is_owner = self.owner(actor) == Some(client);
        let sees_effects = sees_effects(self.replication(actor, world), is_owner);
        (world.contains(actor) && self.is_relevant(client, actor))
            .then_some(Access { is_owner, sees_effects })
    }
}

pub(super) fn sees_effects(replication: Replication, is_owner: bool) -> bool {
    replication == Replication::Full || (is_owner && replication == Replication::Mixed)
}

fn template(actor: ActorId, world: &View) -> Option<&crate::library::Loadout> {
    Some(world.library().template(world.actors.get(actor)?.template?))
}
