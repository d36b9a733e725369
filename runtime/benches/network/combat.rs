//! The game that is measured: two teams of the sample's heroes. docs/benchmarks/network.md describes it.

use gasworks_runtime::{
    AbilityId, ActorId, Error, EventKind, Grant, Interest, Library, NoHost, Payload, TagId, World,
};

pub const FIGHTERS: usize = 100;
pub const FRAMES_PER_SECOND: u64 = 60;
/// One a second.
const ROTATION: [&str; 4] = ["Fireball", "Combo", "Slash", "Combo"];
/// Four times the template's, or a hero would be dead for a third of the fight.
const HEALTH: f64 = 2000.0;

/// What has happened on the server.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub attacks: u64,
    pub changes: u64,
    pub applications: u64,
    pub cues: u64,
    pub deaths: u64,
}

pub struct Combat {
    pub world: World,
    /// The first is the player's. Even ones are a team.
    pub heroes: Vec<ActorId>,
    pub tally: Tally,
    rotation: Vec<AbilityId>,
    dice: u64,
}

impl Combat {
    pub fn new(library: &Library, actors: usize) -> Result<Self, Error> {
        let (mut world, mut host, mut heroes) = (World::new(library, 7), NoHost, Vec::new());
        let mut game = world.drive(&mut host);
        for place in 0..actors {
            let hero = game.spawn("Hero")?;
            for (attribute, value) in
                [("Team", (place % 2) as f64), ("MaxHealth", HEALTH), ("Health", HEALTH)]
            {
                game.set_base(hero, attribute, value)?;
            }
            for ability in ["Fireball", "Combo", "Slash", "Fall", "Rise"] {
                game.grant(hero, ability, Grant::default().with_input(game.library().id("Input.Attack")?))?;
            }
            if place < FIGHTERS {
                game.apply(&game.spec("Recovery", hero)?, hero)?;
            }
            heroes.push(hero);
        }
        world.listen(
            Interest::ABILITIES
                | Interest::ATTRIBUTES
                | Interest::EFFECTS
                | Interest::CUES
                | Interest::GAMEPLAY,
        );
        let rotation = ROTATION.iter().map(|name| library.id(name)).collect::<Result<_, _>>()?;
        Ok(Self { world, heroes, tally: Tally::default(), rotation, dice: 7 })
    }

    /// What a hero does in this frame, if anything. Each has its own frame of the second.
    pub fn turn(&self, place: usize, frame: u64) -> Option<AbilityId> {
        let own = frame + place as u64 * 37;
        let second = (own / FRAMES_PER_SECOND) as usize;
        own.is_multiple_of(FRAMES_PER_SECOND).then(|| self.rotation[second % self.rotation.len()])
    }

    /// One of the other team among the first `fighters`, at random, and alive if any is.
    pub fn enemy(&mut self, place: usize, fighters: usize) -> ActorId {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let team = || self.heroes[..fighters].iter().copied().skip(1 - place % 2).step_by(2);
        let living: Vec<_> =
            team().filter(|hero| self.world.has_tag(*hero, "State.Dead") == Ok(false)).collect();
        let pick = (self.dice >> 33) as usize % living.len().max(1);
        living.get(pick).copied().unwrap_or(self.heroes[1 - place % 2])
    }

    /// The server's own heroes act, and the game does its part for all: hits, bleeds, frenzy and new bodies.
    pub fn play(&mut self, frame: u64, fighters: usize) -> Result<(), Error> {
        for place in 0..fighters {
            let hero = self.heroes[place];
            if let Some(ability) = self.turn(place, frame).filter(|_| place > 0) {
                let aim = Payload::at(self.enemy(place, fighters));
                let _denied_if_dead = self.world.drive(&mut NoHost).activate(hero, ability, &aim);
            }
            for fireball in self.world.projectiles(hero).map(|own| own.handle()).collect::<Vec<_>>() {
                let enemy = self.enemy(place, fighters);
                self.world.drive(&mut NoHost).projectile_hit(fireball, enemy, None)?;
            }
        }
        let (library, mut host) = (self.world.library().clone(), NoHost);
        let respawn: TagId = library.id("Event.Respawn")?;
        let mut game = self.world.drive(&mut host);
        for event in game.drain_events().collect::<Vec<_>>() {
            match event.kind {
                EventKind::Activated { ability, .. } if self.rotation.contains(&ability) => {
                    self.tally.attacks += 1;
                    if library.name(ability) == "Slash" {
                        game.apply(&game.spec("Frenzy", event.actor)?, event.actor)?;
                    }
                }
                EventKind::Applied { effect, source, .. } => {
                    self.tally.applications += 1;
                    match library.name(effect) {
                        "Strike" => _ = game.apply(&game.spec("Bleed", source)?, event.actor),
                        "Revive" => self.tally.deaths += 1,
                        _ => {}
                    }
                }
                EventKind::Sent { tag, .. } if tag == respawn => game.swap_avatar(event.actor, frame)?,
                EventKind::AttributeChanged { .. } => self.tally.changes += 1,
                EventKind::Cue { .. } => self.tally.cues += 1,
                _ => {}
            }
        }
        Ok(())
    }
}
