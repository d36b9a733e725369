//! A scenario's actors, with the members of its packs: where they start, how they get there, and what they are called.

use std::sync::Arc;

use gasworks_schemas::assets::{Participant, Scenario};
use gasworks_schemas::check::LARGEST_PACK;

use super::ability_commands::AbilityCommand;
use super::stage::{Point, Staged, Stance};
use super::{Playback, TooLong};
use crate::{ActorId, Host, Micros};

/// Between neighbours in a pack.
const PACK_SPACING: f64 = 1.2;

/// One actor that the scenario spawns.
pub(super) struct Member {
    /// Its place in the scenario's list.
    pub role: usize,
    /// Its place in its pack, from 0. The scenario's name means the first.
    pub rank: u32,
    /// `None` for an item.
    pub stance: Option<Stance>,
}

/// How many actors it stands for.
pub(super) fn size(actor: &Participant) -> u32 {
    actor.pack.map_or(1, |pack| pack.clamp(1, LARGEST_PACK))
}

/// In the order of spawning.
pub(super) fn members(scenario: &Scenario, is_item: impl Fn(usize) -> bool) -> Vec<Member> {
    let mut members = Vec::new();
    let mut defaults = (0..).map(default_position);
    for (role, (_, actor)) in scenario.actors.iter().enumerate() {
        let default = if is_item(role) { None } else { defaults.next() };
        let middle = actor.position.filter(|(x, y)| x.is_finite() && y.is_finite()).or(default);
        for (rank, (dx, dy)) in (0..size(actor)).zip(pack_offsets()) {
            let stance = |(x, y): Point| Stance {
                position: (x + dx, y + dy),
                facing: actor.facing,
                moves: actor.moves,
            };
            members.push(Member { role, rank, stance: middle.map(stance) });
        }
    }
    members
}

/// Where the actor with this place among those on the stage stands, unless the scenario says.
fn default_position(index: usize) -> Point {
    let side = if index.is_multiple_of(2) { 2.0 } else { -2.0 };
    if index == 0 { (0.0, 0.0) } else { (5.0, side * (index / 2) as f64 + 0.0) }
}

/// The middle, and then hexagonal rings of 6, 12, 18 and so on.
fn pack_offsets() -> impl Iterator<Item = Point> {
    let corner = |index: u32| {
        let height = 0.75_f64.sqrt();
        [(1.0, 0.0), (0.5, height), (-0.5, height), (-1.0, 0.0), (-0.5, -height), (0.5, -height)]
            [index as usize % 6]
    };
    let ring = move |ring: u32| {
        (0..6 * ring).map(move |place| {
            let (from, to): (Point, Point) = (corner(place / ring), corner(place / ring + 1));
            let ahead = f64::from(place % ring) * PACK_SPACING;
            let behind = f64::from(ring) * PACK_SPACING - ahead;
            (from.0 * behind + to.0 * ahead, from.1 * behind + to.1 * ahead)
        })
    };
    std::iter::once((0.0, 0.0)).chain((1..).flat_map(ring))
}

impl Playback {
    /// What to call any actor of the run so far, living or not: its name in the scenario, `wolf 3` for a member of a
    /// pack, or `Skeleton 2` for the second that was spawned from that template.
    pub fn name_of(&self, actor: ActorId) -> Option<String> {
        if let Ok(place) = self.members.binary_search(&actor) {
            let Member { role, rank, .. } = self.script.members[place];
            let name = &self.script.actors[role].0;
            return Some(if rank == 0 { name.clone() } else { format!("{name} {}", rank + 1) });
        }
        if let Some((template, number)) = self.stage.spawn_number(actor) {
            let template = self.world.library().name(template);
            let is_taken = self.script.actors.iter().any(|(own, _)| own == template);
            return Some(format!("{}{template} {number}", if is_taken { "spawned " } else { "" }));
        }
        self.actors().find(|(_, other)| *other == actor).map(|(name, _)| name.to_owned())
    }

    /// A step that is aimed at a pack and at a point means the living member that is nearest to the point. Gives the
    /// scenario's actors with that one in the pack's place.
    pub(super) fn aimed_cast(&self, command: &AbilityCommand) -> Option<Vec<ActorId>> {
        let (role, (x, y)) = command.target_and_point()?;
        let pack = self.script.members.iter().zip(&self.members).filter(|(member, _)| member.role == role);
        let living = pack.map(|(_, actor)| *actor).filter(|actor| self.world.contains(*actor));
        let away = |(own_x, own_y): Point| libm::hypot(own_x - x, own_y - y);
        let placed = living.filter_map(|actor| Some((away(self.stage.position(actor)?), actor)));
        let (_, nearest) = placed.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut cast = self.actors.clone();
        cast[role] = nearest;
        Some(cast)
    }

    /// Until all have spawned and been equipped, a formula would read actors that are not there.
    pub(super) fn is_set(&self) -> bool {
        (self.members.len(), self.outfitted) == (self.script.members.len(), self.script.outfit.len())
    }

    /// Spawns and equips the actors that are not there yet.
    pub(super) fn set_up(&mut self, host: &mut dyn Host) -> Result<(), TooLong> {
        let script = Arc::clone(&self.script);
        for member in &script.members[self.members.len()..] {
            self.advance_to(Micros::ZERO, host)?;
            let loadout = &script.actors[member.role].1;
            // A passive may look for targets as its owner spawns.
            if let Some(stance) = member.stance {
                self.stage.add(self.world.actors.next_id(), stance, !loadout.is_hidden);
                if stance.moves != Default::default() {
                    self.follow_every_actor();
                }
            }
            let mut host = Staged { stage: &mut self.stage, host };
            let spawned =
                self.world.with_engine(&mut host, |engine| engine.call(|engine| engine.spawn(loadout)));
            let Ok(actor) = spawned else { return Err(TooLong { at: self.world.now() }) };
            self.members.push(actor);
            if member.rank == 0 {
                self.actors.push(actor);
            }
            self.enlist_member(actor, member);
        }
        for (member, command) in &script.outfit[self.outfitted..] {
            self.advance_to(Micros::ZERO, host)?;
            self.outfitted += 1;
            let mut host = Staged { stage: &mut self.stage, host };
            let _only_a_despawned_actor_fails =
                command.act(&mut self.world.drive(&mut host), self.members[*member], &self.actors, 0.0);
        }
        Ok(())
    }
}
