//! What a player might try on the sample, through its own client and server.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use crate::sandbox::Sandbox;

const FRAME: Micros = Micros::new(20_000);

/// A player's actor, which the first client owns, and a dummy. The second client only watches.
struct Match {
    world: World,
    server: Server,
    clients: [Client; 2],
    player: ActorId,
    dummy: ActorId,
}

fn sample(edit: impl Fn(String) -> String) -> Library {
    let mut sample = Sandbox::copy_of("sample-project");
    for path in ["gasworks.ron", "core/Combat.attributes.ron"] {
        let text = edit(sample.read(path));
        sample = sample.with(path, &text);
    }
    Library::compile(sample.open().project()).unwrap()
}

/// Everyone stands on one spot, so each aim at an actor is in reach.
struct Huddle;

impl Host for Huddle {
    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        Some(Placement::new([0.0; 3], [1.0, 0.0, 0.0]))
    }
}

impl Match {
    fn new(template: &str) -> Self {
        Self::of(&sample(|text| text), template)
    }

    fn of(library: &Library, template: &str) -> Self {
        let library = Library::from_bundle(&library.to_bundle()).unwrap();
        let mut world = World::new(&library, 0);
        let [player, dummy] = [template, "Dummy"].map(|kind| world.drive(&mut NoHost).spawn(kind).unwrap());
        let mut server = Server::new(AimCheck::Places { farthest: 50.0 });
        server.set_owner(&mut world, &mut NoHost, player, Some(ClientId::new(0))).unwrap();
        let mut game =
            Self { world, server, clients: [(); 2].map(|()| Client::new(&library, 1)), player, dummy };
        game.clients.iter_mut().for_each(|client| client.listen(Interest::CUES));
        game.play(0.5);
        game
    }

    fn play(&mut self, seconds: f64) {
        for _ in 0..Micros::from_seconds(seconds).get() / FRAME.get() {
            for (id, client) in (0..).zip(&mut self.clients) {
                client.advance(FRAME, &mut NoHost);
                while let Some(packet) = client.poll_transmit() {
                    self.server.receive(&self.world, ClientId::new(id), &packet);
                }
            }
            self.server.advance(&mut self.world, &mut Huddle, FRAME);
            while let Some((id, packet)) = self.server.poll_transmit() {
                self.clients[id.get() as usize].receive(&packet, &mut NoHost);
            }
        }
    }

    fn id<I: Id>(&self, name: &str) -> I {
        self.world.library().id(name).unwrap()
    }

    fn input(&mut self, input: Input) -> Result<PredictionKey, Rejection> {
        self.clients[0].input(self.player, input, &mut NoHost)
    }

    fn apply(&mut self, effect: &str, source: ActorId, target: ActorId) {
        let spec = self.world.spec(effect, source).unwrap();
        self.world.drive(&mut NoHost).apply(&spec, target).unwrap();
    }

    /// Asks for an ability as an honest client would, and then as one that does not check first.
    fn assert_forbidden(&mut self, name: &str) {
        let (player, ability) = (self.player, self.id(name));
        let inputs = [Input::activate(ability), Input::press_ability(ability), Input::cancel(ability)];
        for input in inputs.clone() {
            assert_eq!(self.input(input), Err(Rejection::Forbidden));
        }
        // A client that has not yet heard of a grant leaves the check to the server.
        self.world
            .drive(&mut NoHost)
            .revoke_matching(player, &AbilityFilter::default().ability(ability))
            .unwrap();
        self.play(0.2);
        self.world.drive(&mut NoHost).grant(player, ability, Grant::default()).unwrap();
        inputs.into_iter().for_each(|input| _ = self.input(input).unwrap());
        self.play(0.2);
        let notices = std::iter::from_fn(|| self.server.poll_notice());
        let forbidden =
            notices.filter(|notice| matches!(notice, Notice::Rejected { reason: Rejection::Forbidden, .. }));
        assert_eq!(forbidden.count(), 3);
    }
}

#[test]
fn a_dead_player_cannot_rise() {
    let mut game = Match::new("Mage");
    game.apply("Dead", game.dummy, game.player);
    game.assert_forbidden("Rise");
    assert_eq!(game.world.has_tag(game.player, "State.Dead"), Ok(true));
}

#[test]
fn a_stunned_player_cannot_fall_to_shake_it_off() {
    let mut game = Match::new("Mage");
    game.apply("Stun", game.dummy, game.player);
    game.assert_forbidden("Fall");
    assert_eq!(game.world.has_tag(game.player, "State.Stunned"), Ok(true));
}

#[test]
fn an_aim_of_sixteen_copies_or_of_a_crowd_is_one_hit() {
    let healths = |copies: usize, is_crowd: bool| {
        let mut game = Match::new("Mage");
        let other = game.world.drive(&mut NoHost).spawn("Dummy").unwrap();
        let aim: Targets = std::iter::repeat_n(game.dummy, copies).chain(is_crowd.then_some(other)).collect();
        game.input(Input::activate(game.id("DrainLife")).at(aim)).unwrap();
        game.play(5.0);
        [game.dummy, other].map(|actor| game.world.current(actor, "Health").unwrap())
    };
    let honest = healths(1, false);
    assert!(honest[0] < 1000.0);
    assert_eq!([healths(16, false), healths(1, true)], [honest; 2]);
}

#[test]
fn a_players_gun_has_the_players_role() {
    let mut game = Match::new("Gunner");
    let pistol = game.world.drive(&mut NoHost).spawn("Pistol").unwrap();
    game.world.drive(&mut NoHost).equip(game.player, pistol).unwrap();
    assert_eq!(game.world.role(pistol), Ok(NetRole::Server));
}

#[test]
fn a_secret_strength_shows_neither_in_attack_power_nor_in_a_strikes_cue() {
    let library =
        sample(|text| text.replace(r#"name: "Strength","#, r#"name: "Strength", owner_only: true,"#));
    let mut game = Match::of(&library, "Fighter");
    game.apply("Strike", game.player, game.dummy);
    game.play(0.5);
    let powers =
        game.clients.each_ref().map(|client| client.world().current(game.player, "AttackPower").ok());
    assert_eq!(powers, [Some(50.0), None]);
    let dealt = 1000.0 - game.world.current(game.dummy, "Health").unwrap();
    let magnitudes = game.clients.each_mut().map(|client| {
        client.drain_events().find_map(|event| match event.kind {
            EventKind::CuePlayed { parameters, .. } => Some(parameters.magnitude),
            _ => None,
        })
    });
    assert_eq!(magnitudes, [Some(dealt), Some(0.0)]);
}

#[test]
fn a_bundle_holds_no_notes_and_ignores_no_cost_or_cooldown() {
    let plain = sample(|text| text);
    let bundle = String::from_utf8_lossy(&plain.to_bundle()).into_owned();
    for word in ["description", "frames", "layout", "Pays, winds up", "any defense"] {
        assert!(!bundle.contains(word), "{word}");
    }
    let free =
        sample(|text| text.replace("format: 1,", "format: 1, ignore_costs: true, ignore_cooldowns: true,"));
    assert_eq!(free.to_bundle(), plain.to_bundle());
    assert_ne!(free.to_exact_bundle(), plain.to_exact_bundle());
}
