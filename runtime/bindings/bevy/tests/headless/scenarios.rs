//! The sample's scenarios, played through entities.

use bevy_ecs::entity::Entity;
use gasworks_bevy::runtime::{
    self, ActorId, Commands, Host, HostTaskCall, Motion, Payload, Placement, ProjectileHandle,
    ProjectileInfo, TargetQuery, Targets, TaskHandle, View,
};
use gasworks_bevy::{Actor, Error, GasworksPlugin};

use crate::game::Game;

#[derive(Default)]
pub struct Field {
    places: Vec<(ActorId, [f64; 2])>,
    pub flying: Vec<ProjectileHandle>,
    lunging: Option<TaskHandle>,
    motion: Option<Motion>,
}

impl Host for Field {
    fn place(&mut self, _: &View, actor: ActorId) -> Option<Placement> {
        let (_, [x, y]) = self.places.iter().find(|(own, _)| *own == actor)?;
        Some(Placement::new([*x, *y, 0.0], [0.0, 1.0, 0.0]))
    }

    fn set_motion(&mut self, _: &View, _: ActorId, motion: Option<&Motion>) {
        self.motion = motion.copied();
    }

    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        let point @ [x, y, _] = query.aim.point()?;
        let inside = self.places.iter().filter(|(_, at)| (at[0] - x).hypot(at[1] - y) <= query.radius);
        Some(inside.map(|(actor, _)| *actor).collect::<Targets>().with_point(point))
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        self.flying.push(projectile.handle());
    }

    fn start_task(&mut self, _: &View, call: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        self.lunging = Some(call.task());
        true
    }
}

pub fn on_a_field() -> Game {
    Game::with(GasworksPlugin::default().with_host(Field::default()))
}

fn place(game: &mut Game, entity: Entity, at: [f64; 2]) {
    game.call(|gasworks| {
        let actor = gasworks.actor(entity).unwrap();
        let places = &mut gasworks.host_mut::<Field>().unwrap().places;
        places.retain(|(other, _)| *other != actor);
        places.push((actor, at));
    });
}

#[test]
fn five_cuts_build_a_bleed_and_the_sixth_bursts_it() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    let cut_and_wait = |game: &mut Game, seconds| {
        game.call(|gasworks| gasworks.apply("Bleed", hero, dummy)).unwrap();
        game.wait(seconds);
        game.health(dummy)
    };
    (0..4).for_each(|_| _ = cut_and_wait(&mut game, 1.0));
    assert_eq!(cut_and_wait(&mut game, 1.0), 1000.0 - 10.0 * (1.0 + 2.0 + 3.0 + 4.0 + 5.0));
    game.wait(1.0);
    let sixth = game.call(|gasworks| gasworks.apply("Bleed", hero, dummy));
    assert_eq!(sixth, Err(runtime::Error::Refused(runtime::Refusal::Overflow).into()));
    assert_eq!(game.health(dummy), 850.0 - 50.0 - (100.0 + 50.0));
    assert_eq!(game.call(|gasworks| gasworks.has_tag(dummy, "State.Bleeding")), Ok(false));
    assert_eq!(cut_and_wait(&mut game, 7.0), 650.0 - 6.0 * 10.0);
}

#[test]
fn a_fireball_that_the_game_flies_passes_an_ally_and_burns_an_enemy() {
    let mut game = on_a_field();
    let mage = game.world().spawn(Actor::new("Mage").with_value("Mana", 32.0)).id();
    let (ally, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    assert_eq!(game.call(|gasworks| gasworks.press(mage, "Input.Skill1", &Payload::default())), Ok(1));
    assert_eq!(game.call(|gasworks| gasworks.current(mage, "Mana")), Ok(32.0 - 20.0));
    assert_eq!(game.call(|gasworks| gasworks.grants(mage).unwrap().next().unwrap().cooldown()), 3.0);

    game.wait(1.0);
    let hits = game.call(|gasworks| {
        let ball = gasworks.host::<Field>().unwrap().flying[0];
        let actors = [ally, dummy].map(|entity| gasworks.actor(entity).unwrap());
        actors.map(|actor| gasworks.drive().unwrap().projectile_hit(ball, actor, None).unwrap())
    });
    assert_eq!(hits, [false, true]);
    assert_eq!(game.health(dummy), 1000.0 - 6.0 * 10.0);
    game.wait(4.0);
    assert_eq!((game.health(dummy), game.health(ally)), (940.0 - 3.0 * 5.0, 500.0));

    let too_little_mana = game.call(|gasworks| gasworks.activate(mage, "Fireball", &Payload::default()));
    assert!(matches!(too_little_mana, Err(Error::Runtime(runtime::Error::Denied(_)))));
}

#[test]
fn a_meteor_hits_the_enemies_that_the_host_finds_as_it_lands() {
    let mut game = on_a_field();
    let mage = game.spawn("Mage");
    let [dummy, knight, ally, runner] = ["Dummy", "Knight", "Hero", "Dummy"].map(|name| game.spawn(name));
    for (entity, at) in
        [(dummy, [8.0, 1.0]), (knight, [10.0, -1.0]), (ally, [6.0, -1.0]), (runner, [8.0, -2.0])]
    {
        place(&mut game, entity, at);
    }
    game.call(|gasworks| {
        gasworks.activate(mage, "Meteor", &Payload::default()).unwrap();
        let mage = gasworks.actor(mage).unwrap();
        gasworks.drive().unwrap().confirm(mage, &Targets::default().with_point([8.0, 0.0, 0.0])).unwrap();
    });
    game.wait(0.5);
    place(&mut game, runner, [8.0, -4.0]);
    game.wait(0.5);
    let health = [dummy, knight, ally, runner].map(|entity| game.health(entity));
    assert_eq!(health, [1000.0 - 150.0, 800.0 - 150.0, 500.0, 1000.0]);
}

#[test]
fn a_dash_gives_the_game_a_motion_and_lasts_until_a_wall_blocks_it() {
    let mut game = on_a_field();
    let mage = game.spawn("Mage");
    place(&mut game, mage, [0.0, 0.0]);
    game.call(|gasworks| {
        gasworks.press(mage, "Input.Dash", &Payload::default()).unwrap();
        let motion = gasworks.host::<Field>().unwrap().motion.unwrap();
        assert_eq!(motion.moved([0.0; 3], 0.25), [0.0, 4.0, 0.0]);
        assert_eq!(gasworks.has_tag(mage, "State.Dashing"), Ok(true));
        let actor = gasworks.actor(mage).unwrap();
        assert_eq!(gasworks.drive().unwrap().block_motion(actor), Ok(true));
        assert!(gasworks.host::<Field>().unwrap().motion.is_none());
        assert_eq!(gasworks.has_tag(mage, "State.Dashing"), Ok(false));
    });
}

#[test]
fn a_lunge_strikes_when_the_game_finishes_its_task() {
    let mut game = on_a_field();
    let (fencer, dummy) = (game.spawn("Fencer"), game.spawn("Dummy"));
    game.call(|gasworks| {
        let aim = Payload::at(gasworks.actor(dummy).unwrap());
        gasworks.press(fencer, "Input.Attack", &aim).unwrap();
    });
    game.wait(1.0);
    assert_eq!(game.health(dummy), 1000.0);
    game.call(|gasworks| {
        let task = gasworks.host::<Field>().unwrap().lunging.unwrap();
        gasworks.drive().unwrap().finish_task(task, "arrived", &[]).unwrap();
    });
    assert_eq!(game.health(dummy), 1000.0 - (50.0 + 30.0));
}

#[test]
fn a_sprint_lasts_from_the_press_to_the_release() {
    let mut game = Game::new();
    let mage = game.spawn("Mage");
    game.call(|gasworks| {
        gasworks.press(mage, "Input.Sprint", &Payload::default()).unwrap();
        assert_eq!(
            (gasworks.current(mage, "Speed"), gasworks.base(mage, "Speed")),
            (Ok(600.0 * 1.5), Ok(600.0))
        );
        gasworks.release(mage, "Input.Sprint").unwrap();
        assert_eq!(gasworks.current(mage, "Speed"), Ok(600.0));
    });
}

#[test]
fn the_seed_gives_the_dice_that_it_gives_a_bare_world() {
    let mut game = Game::with(GasworksPlugin::default().with_seed(7));
    let (hero, knight) = (game.spawn("Hero"), game.spawn("Knight"));
    let (mut bare, mut host) = (runtime::World::new(&crate::game::SAMPLE, 7), runtime::NoHost);
    let mut bare = bare.drive(&mut host);
    let (bare_hero, bare_knight) = (bare.spawn("Hero").unwrap(), bare.spawn("Knight").unwrap());
    for _ in 0..12 {
        game.call(|gasworks| gasworks.apply("Strike", hero, knight)).unwrap();
        bare.apply(&bare.spec("Strike", bare_hero).unwrap(), bare_knight).unwrap();
        assert_eq!(game.health(knight), bare.current(bare_knight, "Health").unwrap());
    }
}
