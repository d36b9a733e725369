//! Equipping an item: the effects that it wears, and the abilities that it lends.

use smallvec::SmallVec;

use crate::eval::Frame;
use crate::library::Loadout;
use crate::sim::engine::Engine;
use crate::state::{Granted, Recharge, Worn};
use crate::write::recharges;
use crate::{AbilityId, ActorId, EffectHandle, Grant};

impl<'a> Engine<'a> {
    fn loadout_of(&self, item: ActorId) -> Option<&'a Loadout> {
        Some(self.library.template(self.world.view.actors.last_known(item)?.template?))
    }

    fn is_worn(&self, holder: ActorId, item: ActorId) -> bool {
        self.world.view.abilities_of(holder).is_some_and(|own| own.worn.iter().any(|worn| worn.item == item))
    }

    /// It does nothing if the holder has the item already.
    pub fn equip(&mut self, holder: ActorId, item: ActorId) {
        let Some(abilities) = self.world.view.abilities_of(holder) else { return };
        let is_equipped = abilities.items().any(|held| held == item);
        self.put_on(holder, item);
        if let Some(loadout) = self.loadout_of(item).filter(|_| !is_equipped) {
            let grants: SmallVec<[_; 4]> =
                loadout.lends.iter().map(|(ability, terms)| (*ability, terms.with_item(item))).collect();
            self.grant_all(holder, &grants, None);
        }
    }

    /// Gives how many grants went.
    pub fn unequip(&mut self, holder: ActorId, item: ActorId) -> usize {
        let revoked = self.revoke_where(holder, &|grant| grant.slot.item == Some(item));
        self.take_off(holder, item);
        revoked
    }

    /// Gives how many grants moved.
    pub fn hand_over(&mut self, item: ActorId, from: ActorId, to: ActorId) -> usize {
        if !self.is_worn(from, item) {
            return self.move_item(item, from, to);
        }
        let moved = self.in_batch(|engine| engine.move_item(item, from, to));
        self.settle(None);
        moved
    }

    fn put_on(&mut self, holder: ActorId, item: ActorId) {
        let wears = self.loadout_of(item).map_or(&[][..], |loadout| &loadout.wears);
        // One that lends is known by its grants. One that does neither is still where its holder is.
        let lends = self.loadout_of(item).is_some_and(|loadout| !loadout.lends.is_empty());
        if (wears.is_empty() && lends) || self.is_worn(holder, item) {
            return;
        }
        let Some(abilities) = self.world.view.abilities_mut(holder) else { return };
        // A save leaves out the abilities of an actor whose counter has never moved.
        abilities.next_serial();
        abilities.worn.push(Worn { item, stacks: SmallVec::new() });
        self.world.view.note_holder(item, holder);
        self.share_role(holder, item, None);
        for (effect, level) in wears {
            let spec = self.world.make_spec(*effect, item).with_level(*level);
            if let Some(lent) = self.lend_stacks(spec, &Frame::new(item, holder))
                && let Some(abilities) = self.world.view.abilities_mut(holder)
                && let Some(worn) = abilities.worn.iter_mut().find(|worn| worn.item == item)
            {
                worn.stacks.push(lent.effect.serial);
            }
        }
    }

    /// Says whether it was worn.
    fn take_off(&mut self, holder: ActorId, item: ActorId) -> bool {
        if !self.is_worn(holder, item) {
            return false;
        }
        let worn = self
            .world
            .view
            .abilities_mut(holder)
            .and_then(|own| own.worn.extract_if(.., |worn| worn.item == item).next());
        for serial in worn.into_iter().flat_map(|worn| worn.stacks).rev() {
            self.take_back_stacks(EffectHandle { actor: holder, serial }, 1, item, None);
        }
        true
    }

    /// Its grants go with their cooldowns. Gives how many.
    fn move_item(&mut self, item: ActorId, from: ActorId, to: ActorId) -> usize {
        let has_item = |grant: &Granted| grant.slot.item == Some(item) && !grant.is_leaving;
        let Some(abilities) = self.world.view.abilities_of(from) else { return 0 };
        let terms = |grant: &Granted| {
            (grant.slot.ability, Grant { level: grant.level, input: grant.input, item: Some(item) })
        };
        let moving: Vec<(AbilityId, Grant)> =
            abilities.grants.iter().filter(|grant| has_item(grant)).map(terms).collect();
        self.revoke_where(from, &has_item);
        let was_worn = self.take_off(from, item);
        let world = &mut self.world;
        let running = world.view.abilities_of(from).map_or(&[][..], |abilities| &abilities.recharges);
        let running: Vec<Recharge> =
            running.iter().filter(|recharge| recharge.slot.item == Some(item)).cloned().collect();
        for old in running {
            recharges::change(world, from, old.serial, None, |recharge| recharge.spent = 0);
            recharges::spend_charge(world, to, old.slot, old.level, old.length, None);
            if let Some(serial) = world
                .view
                .abilities_of(to)
                .and_then(|abilities| abilities.recharge(old.slot))
                .map(|new| new.serial)
            {
                let stopwatch = old.stopwatch.map(|own| own.continued(world.view, to, false));
                recharges::change(world, to, serial, None, |new| {
                    *new = Recharge { serial, stopwatch, grants: std::mem::take(&mut new.grants), ..old }
                });
            }
        }
        if was_worn {
            self.put_on(to, item);
        }
        self.grant_all(to, &moving, None);
        moving.len()
    }
}
