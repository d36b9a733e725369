//! Spawns, links, aims and motions on clients.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;
use crate::flatland::Flatland;

/// Keeps what the server's game and the clients' games are told apart.
#[derive(Default)]
struct Split {
    server: Flatland,
    clients: Flatland,
    /// The speeds that clients were given.
    speeds: Vec<Option<f64>>,
}

impl Split {
    fn of(&mut self, world: &View, actor: ActorId) -> &mut Flatland {
        if is_client(world, actor) { &mut self.clients } else { &mut self.server }
    }
}

fn is_client(world: &View, actor: ActorId) -> bool {
    matches!(world.role(actor), Ok(NetRole::Client | NetRole::Mirror))
}

impl Host for Split {
    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        self.of(world, actor).place(world, actor)
    }

    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {
        if is_client(world, actor) {
            self.speeds.push(motion.map(|own| own.speed));
        }
        self.of(world, actor).set_motion(world, actor, motion);
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        self.of(world, spawn.actor).spawn(world, spawn);
    }

    fn allows_aim(&mut self, _: &View, _: ActorId, _: Option<AbilityId>, _: &Targets) -> bool {
        true
    }
}

const PUSH: (&str, &str) = ("Push", "(duration: Seconds(0.5), motion: (way: Forward, distance: 4))");

fn dash() -> (Table<Split>, ActorId, ActorId) {
    let dash =
        chain(r#"cost: [(attribute: "Mana", amount: 50)],"#, &[r#"ApplyEffect(effect: "Push", to: Owner)"#]);
    let (table, hero, rival) = Table::duel(&[PUSH, ("Dash.ability", &dash)]);
    (table.hosted_by(Split::default()), hero, rival)
}

#[test]
fn a_predicted_dash_moves_at_once_and_is_told_once() {
    let (mut table, hero, _) = dash();
    table.cast(0, hero, "Dash");
    assert_eq!((&table.host.speeds[..], table.host.server.motion(hero)), (&[Some(8.0)][..], None));
    assert_eq!(table.play(1.5).host.speeds, [Some(8.0), None]);
    assert_eq!(
        table.host.clients.position(table.view(0), hero),
        table.host.server.position(&table.world, hero)
    );
}

#[test]
fn a_dash_that_the_server_rejects_is_stopped_by_the_correction() {
    let (mut table, hero, _) = dash();
    table.drive().set_base(hero, "Mana", 0.0).unwrap();
    table.cast(0, hero, "Dash");
    assert_eq!(table.play(0.3).host.speeds, [Some(8.0), None]);
}

#[test]
fn the_owners_host_is_told_of_a_push_and_a_block_from_the_server() {
    let (mut table, hero, rival) = dash();
    table.apply("Push", rival, hero);
    assert_eq!(table.play(0.05).host.speeds, []);
    table.drive().block_motion(hero).unwrap();
    assert_eq!(table.play(0.2).host.speeds, [Some(8.0), None]);
}

#[test]
fn everyone_is_told_of_a_spawn_and_only_its_makers_player_can_count_it() {
    let call = r#"(execution: [Spawn(template: "Fighter", at: Aim, seconds: 1)])"#;
    let (table, hero, _) = Table::duel(&[("Call", call)]);
    let mut table = table.hosted_by(Split::default());
    let spec = table.world.spec("Call", hero).unwrap().with_aim([3.0, 4.0, 0.0]);
    table.drive().apply(&spec, hero).unwrap();
    let spawn = table.play(0.5).host.server.spawns[0];
    assert_eq!(table.host.clients.spawns, [spawn; 2]);
    assert_eq!([0, 1].map(|seat| table.view(seat).maker(spawn.actor)), [Some(hero); 2]);
    assert_eq!([0, 1].map(|seat| table.view(seat).spawns(hero).count()), [1, 0]);
    assert_eq!(table.play(1.0).view(0).spawns(hero).count(), 0);
}

#[test]
fn a_link_reaches_its_holders_player_with_each_change_told_once() {
    let mark = chain("", &[r#"Do(to: Owner, steps: [Link(name: "Data", to: Source, add: 2)])"#]);
    let taunt = r#"(execution: [Link(name: "Data", to: Source, add: 7, place: Front)])"#;
    let (mut table, hero, rival) = Table::duel(&[("Mark.ability", &mark), ("Taunt", taunt)]);
    table.cast(0, hero, "Mark");
    table.play(0.5).apply("Taunt", rival, hero);
    table.play(0.5);
    let link = |seat| table.view(seat).link(hero, "Data").unwrap().collect::<Vec<_>>();
    assert_eq!([0, 1].map(link), [vec![(rival, 7.0), (hero, 2.0)], vec![]]);
    table.drive().despawn(rival).unwrap();
    let changes = table.play(0.5).seats[0].events.iter().filter_map(|event| match event.kind {
        EventKind::LinkChanged { other, number, .. } => Some((other, number)),
        _ => None,
    });
    assert_eq!(changes.collect::<Vec<_>>(), [(hero, Some(2.0)), (rival, Some(7.0)), (rival, None)]);
}

#[test]
fn a_shuffled_links_order_is_kept_from_its_holders_player_who_waits_for_the_draw() {
    let shuffle = r#"(execution: [Link(name: "Data", to: Source, place: Random)])"#;
    let top = r#"Do(to: Owner, steps: [Each(of: Linked("Data"), most: 1, steps: [Unlink(name: "Data", to: Other)])])"#;
    let (mut table, hero, _) = Table::duel(&[("Shuffle", shuffle), ("Draw.ability", &chain("", &[top]))]);
    let cards: Vec<ActorId> = (0..12).map(|_| table.drive().spawn("Fighter").unwrap()).collect();
    for card in &cards {
        table.apply("Shuffle", *card, hero);
    }
    let deck = |view: &View| view.link(hero, "Data").unwrap().map(|(card, _)| card).collect::<Vec<_>>();
    let top = deck(&table.world)[0];
    assert_ne!(top, cards[0]);
    assert_eq!(deck(table.play(0.5).view(0)), cards);
    table.cast(0, hero, "Draw");
    assert_eq!(deck(table.view(0)), cards);
    let rest: Vec<ActorId> = cards.into_iter().filter(|card| *card != top).collect();
    assert_eq!(deck(table.play(0.5).view(0)), rest);
}

#[test]
fn an_updated_cue_reaches_everyone_once() {
    let (mut table, hero, _) = Table::duel(&[
        ("Pile", r#"(duration: Infinite, stacking: (limit: 3), cues: ["Cue.Glow"])"#),
        ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping, handles: [OnActive, Updated])"#),
        ("Add.ability", &chain("", &[r#"ApplyEffect(effect: "Pile", to: Owner)"#])),
    ]);
    table.apply("Pile", hero, hero);
    table.play(0.5).apply("Pile", hero, hero);
    table.play(0.5).cast(0, hero, "Add");
    table.play(0.5);
    assert_eq!([0, 1].map(|seat| table.story(seat).iter().filter(|own| *own == "Updated").count()), [2; 2]);
}

#[test]
fn a_free_activation_pays_nothing_on_its_client_either() {
    let late = r#"(cost: [(attribute: "Mana", amount: 50)],
        graph: (nodes: {"wait": WaitDelay(seconds: 1), "pay": Commit}, wires: [("activated", "wait"), ("wait", "pay")]))"#;
    let gift = r#"(execution: [Activate(ability: "Late", free: true)])"#;
    let (mut table, hero, _) = Table::duel(&[("Late.ability", late), ("Gift", gift)]);
    table.apply("Gift", hero, hero);
    assert_eq!(table.play(0.5).view(0).is_active(hero, "Late"), Ok(true));
    assert_eq!(table.play(1.5).values(0, hero, "Mana"), [0.0; 0]);
}

/// Its eight bytes turn up nowhere by chance.
const CANARY: f64 = 7.0 + std::f64::consts::FRAC_1_PI;

fn was_sent<H: Host>(table: &Table<H>, seat: usize) -> bool {
    table.seats[seat].sent.iter().any(|packet| packet.windows(8).any(|bytes| bytes == CANARY.to_le_bytes()))
}

#[test]
fn an_effects_aim_is_sent_only_to_the_player_who_both_aimed_and_holds_it() {
    let files =
        [("Mark", "(duration: Infinite)"), ("Fighter.actor", r#"(sets: ["Vitals"], replication: Full)"#)];
    for is_on_self in [true, false] {
        let (mut table, hero, rival) = Table::duel(&files);
        let spec = table.world.spec("Mark", hero).unwrap().with_aim([CANARY, 0.0, 0.0]);
        table.drive().apply(&spec, if is_on_self { hero } else { rival }).unwrap();
        table.play(0.5);
        assert_eq!([0, 1].map(|seat| was_sent(&table, seat)), [is_on_self, false]);
    }
}

#[test]
fn what_the_server_aims_at_a_hidden_actor_does_not_tell_where_that_is() {
    let waits = chain("", &["WaitDelay(seconds: 9)", "Do(to: Aim)"]);
    let marks = chain("", &[r#"ApplyEffect(effect: "Mark", to: Owner)"#]);
    let shoots = chain("", &[r#"LaunchProjectile(effect: "Mark", at: Aim, speed: 0.1, lifetime: 9)"#]);
    let dashes = chain("", &[r#"ApplyEffect(effect: "Rush", to: Owner)"#]);
    let files = [
        ("Seek.ability", &*waits),
        ("Note.ability", &*marks),
        ("Shoot.ability", &*shoots),
        ("Dash.ability", &*dashes),
        ("Mark", "(duration: Infinite)"),
        ("Rush", "(duration: Seconds(9), motion: (way: ToAim, distance: 1))"),
    ];
    for ability in ["Seek", "Note", "Shoot", "Dash"] {
        for is_visible in [true, false] {
            let (table, hero, rival) = Table::duel(&files);
            let mut table = table.hosted_by(Flatland::default());
            table.host.put(&table.world, rival, CANARY);
            table.server.set_visible(rival, is_visible);
            table.drive().activate(hero, ability, &Payload::at(rival)).unwrap();

            assert_eq!(was_sent(table.play(0.5), 0), is_visible, "{ability}");
        }
    }
}

/// Steps of an effect from the rival on the hero. Each carries `SECRET`, which is the hero's, to the rival's player.
const CARRIERS: [&str; 9] = [
    r#"Link(name: "Data", on: Source, to: Target, add: "SECRET")"#,
    r#"Link(name: "Data", to: Target, add: "SECRET"), Apply(effect: "Kept", on: Source, level: "link(target, 'Data', target)")"#,
    r#"Spawn(template: "Fighter", values: {"Tally": "SECRET"})"#,
    r#"Apply(effect: "Call", level: "SECRET")"#,
    r#"Launch(effect: "Kept", lifetime: 9, level: "SECRET")"#,
    r#"Launch(effect: "Kept", lifetime: 0.01, level: "SECRET", on_end: "Last")"#,
    r#"Apply(effect: "Mirror", on: Source), Apply(effect: "Spell", on: Source, from: Target, level: "SECRET")"#,
    r#"Each(of: Everyone, filter: (when: "other == target"), steps: [Each(of: Everyone, filter: (when: "other == source"),
        steps: [Apply(effect: "Kept", on: Other, level: "OUTER")])])"#,
    r#"Repeat(times: 1, steps: [Pick(ways: [(steps: [Apply(effect: "Kept", on: Source, level: "SECRET")])])])"#,
];

#[test]
fn no_new_step_carries_a_secret_to_another_player() {
    let carries = |steps: &str, [secret, outer]: [&str; 2]| {
        let carrier = format!("(execution: [{}])", steps.replace("SECRET", secret).replace("OUTER", outer));
        let (mut table, hero, rival) = Table::duel(&[
            ("Fighter.actor", r#"(sets: ["Vitals"], replication: Full)"#),
            ("Carrier", &carrier),
            ("Kept", "(duration: Infinite)"),
            ("Last", "(duration: Infinite)"),
            ("Call", r#"(execution: [Spawn(template: "Fighter", effects: ["Kept"])])"#),
            ("Spell", r#"(duration: Infinite, tags: ["Red"])"#),
            (
                "Mirror",
                r#"(duration: Infinite, reactions: [(on: Receiving("Red"), steps: [Reapply(on: Target), RemoveSelf()])])"#,
            ),
        ]);
        table.drive().set_base(hero, "Secret", CANARY).unwrap();
        table.apply("Carrier", rival, hero);
        was_sent(table.play(1.0), 1)
    };
    for steps in CARRIERS {
        assert!(carries(steps, [&CANARY.to_string(); 2].map(String::as_str)), "it carries nothing: {steps}");
        assert!(!carries(steps, ["target.Secret", "outer.Secret"]), "{steps}");
    }
}

#[test]
fn what_a_do_node_learns_of_another_is_kept_from_its_player_who_waits_for_the_server() {
    let spy = r#"(graph: (variables: [(name: "x")],
        nodes: {
            "peek": Do(steps: [Set(name: "x", value: "target.Secret")]), "wait": WaitDelay(seconds: 0.5),
            "until": WaitUntil(condition: "x < 1"),
            "wrong": Do(to: Owner, steps: [Modify(attribute: "Tally", op: Add, magnitude: 100)]),
            "use": Do(to: Owner, steps: [Modify(attribute: "Tally", op: Add, magnitude: "1 + (x > 7)")]),
        },
        wires: [("activated", "peek"), ("peek", "wait"), ("wait", "until"), ("wait", "use"), ("until", "wrong")]))"#;
    let (mut table, hero, rival) = Table::duel(&[("Spy.ability", spy)]);
    table.drive().set_base(hero, "Secret", CANARY).unwrap();
    table.input(1, rival, Input::activate(table.id("Spy")).at(hero)).unwrap();
    assert!(!was_sent(table.play(2.0), 1));
    assert_eq!(table.values(1, rival, "Tally"), [2.0]);
}

#[test]
fn a_secret_team_is_not_told_by_a_formula_of_sides() {
    let (mut table, hero, rival) = Table::duel(&[
        ("gasworks", r#"(format: 1, team: "Secret")"#),
        ("Test", r#"(duration: Infinite, vars: {"x": "ally(source, target)"})"#),
    ]);
    table.apply("Test", rival, hero);
    table.play(0.5);
    let vars = |world: &World| world.effects(hero).unwrap().next().unwrap().vars().next().unwrap().1;
    assert_eq!([&table.world, table.view(0)].map(vars), [1.0, 0.0]);
}
