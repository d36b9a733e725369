//! What a player's own machine shows ahead of the server.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;

const GLOW: (&str, &str) = ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping)"#);
const SPARK: (&str, &str) = ("Spark.cue", r#"(tag: "Note")"#);

fn cast_files() -> String {
    let fields = r#"cost: [(attribute: "Mana", amount: 20)], cooldown: (seconds: 4, tags: ["Blue"]), grants: ["Red"],
        requires: (none: ["State.Debuff.Stun"]),"#;
    chain(fields, &[r#"AddCue(cue: "Cue.Glow")"#, r#"PlayCue(cue: "Note")"#, "WaitDelay(seconds: 1)"])
}

#[test]
fn a_cast_shows_at_once_and_nothing_of_it_shows_twice() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &cast_files()), GLOW, SPARK]);
    table.cast(0, hero, "Cast");
    assert_eq!(
        (table.view(0).current(hero, "Mana"), table.world.current(hero, "Mana")),
        (Ok(80.0), Ok(100.0))
    );
    table.play(2.0);
    assert_eq!((table.values(0, hero, "Mana"), table.values(1, hero, "Mana")), (vec![80.0], vec![80.0]));
    assert_eq!(
        table.story(0),
        ["predicted", "OnActive", "WhileActive", "Executed", "confirmed", "Removed", "destroyed"]
    );
    assert_eq!(table.story(1), ["OnActive", "WhileActive", "Executed", "Removed", "destroyed"]);
}

#[test]
fn a_stun_that_the_client_had_not_seen_takes_back_mana_cooldown_tags_and_cues() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &cast_files()), GLOW, SPARK]);
    table.drive().add_tag(hero, "State.Debuff.Stun").unwrap();
    table.cast(0, hero, "Cast");
    table.play(2.0);
    let view = table.view(0);
    assert_eq!(table.values(0, hero, "Mana"), [80.0, 100.0]);
    assert_eq!(view.tags(hero).unwrap().collect::<Vec<_>>(), [(table.id("State.Debuff.Stun"), 1)]);
    assert_eq!(
        (view.grants(hero).unwrap().next().unwrap().cooldown(), view.is_active(hero, "Cast")),
        (0.0, Ok(false))
    );
    // The stun arrives before the answer does, and the replay already fails on it.
    let taken_back = ["OnActive taken back", "WhileActive taken back", "Executed taken back", "destroyed"];
    assert_eq!(
        table.story(0)[4..],
        [&["corrected"], &taken_back[..], &["rejected: the owner has State.Debuff.Stun"]].concat()
    );
    assert_eq!(table.story(1), [""; 0]);
}

#[test]
fn stacks_ticks_removals_and_chained_abilities_are_predicted_with_no_correction() {
    let regen = r#"(duration: Seconds(1), period: (every: 0.25, on_application: false), stacking: (limit: 2), tags: ["Buff"],
        modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
    let stack = chain("", &[r#"ApplyEffect(effect: "Regen", to: Owner)"#]);
    let twice = chain("", &[r#"ActivateAbility(ability: "Stack")"#]);
    let purge = chain("", &[r#"RemoveEffect(effect: "Regen", from: Owner)"#]);
    let files =
        [("Regen", regen), ("Stack.ability", &stack), ("Chain.ability", &twice), ("Purge.ability", &purge)];
    let (mut table, hero, _) = Table::duel(&files);
    table.cast(0, hero, "Stack");
    table.cast(0, hero, "Chain");
    assert_eq!(table.view(0).stacks(hero, "Regen"), Ok(2));
    table.play(0.3);
    assert_eq!(
        (table.view(0).current(hero, "Tally"), table.world.current(hero, "Tally")),
        (Ok(2.0), Ok(0.0))
    );
    table.play(0.3).cast(0, hero, "Purge");
    assert_eq!(table.view(0).stacks(hero, "Regen"), Ok(0));
    table.play(1.0);
    assert_eq!(
        (table.values(0, hero, "Tally"), table.world.current(hero, "Tally")),
        (vec![2.0, 4.0], Ok(4.0))
    );
    assert!(
        table.story(0).iter().all(|told| ["predicted", "confirmed"].contains(&&**told)),
        "{:?}",
        table.story(0)
    );
}

/// Holds the trigger for ten seconds, and gives the shots that the server counted and the ammo that the player saw.
fn shooting(line: Line) -> (f64, Vec<f64>) {
    let fire = chain(r#"cost: [(attribute: "Mana", amount: 1, of: Item)], cooldown: (seconds: 0.2),"#, &[]);
    let gun = r#"(sets: ["Vitals"], lends: [(ability: "Fire", input: "Bonus")])"#;
    let (mut table, hero, _) = Table::duel(&[("Fire.ability", &fire), ("Gun.actor", gun)]);
    let gun = table.drive().spawn("Gun").unwrap();
    table.drive().equip(hero, gun).unwrap();
    table.seats[0].line = line;
    table.play(6.0).forget();
    for _ in 0..500 {
        table.input(0, hero, Input::activate(table.id("Fire")).with_item(gun)).unwrap();
        table.play(0.02);
    }
    table.play(2.0);
    (100.0 - table.world.current(gun, "Mana").unwrap(), table.values(0, gun, "Mana"))
}

#[test]
fn ammo_never_flickers_and_lag_costs_no_shots() {
    let lossy = Line { latency: 150, jitter: 60, loss: 20, repeats: 5 };
    for (line, fewest) in
        [(Line::default(), 50.0), (Line { latency: 300, ..Line::default() }, 50.0), (lossy, 48.0)]
    {
        let (shots, ammo) = shooting(line);
        assert!((fewest..=51.0).contains(&shots), "{shots}");
        assert_eq!(ammo, (1..=shots as u32).map(|shot| f64::from(100 - shot)).collect::<Vec<_>>());
    }
}

#[test]
fn what_reads_dice_or_a_hidden_value_waits_for_the_server_and_is_no_correction() {
    let add = |magnitude: &str| {
        format!(r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: "{magnitude}")])"#)
    };
    let (lucky, one) = (add("if(random() < 2, 10, 20)"), add("1"));
    let cost = r#"cost: [(attribute: "Mana", amount: 10)],"#;
    let gamble = chain(cost, &[r#"ApplyEffect(effect: "Lucky", to: Owner)"#]);
    let pry = chain(
        cost,
        &[r#"Branch(condition: "target.Secret == 7")"#, r#"ApplyEffect(effect: "One", to: Owner)"#],
    );
    let picky = chain(&format!(r#"{cost} target_requires: (when: "target.Secret > 0"),"#), &[]);
    let files = [
        ("Lucky", &*lucky),
        ("One", &one),
        ("Gamble.ability", &gamble),
        ("Pry.ability", &pry),
        ("Picky.ability", &picky),
    ];
    let (mut table, hero, rival) = Table::duel(&files);
    for (ability, mana_at_once, tally) in [("Gamble", 90.0, 10.0), ("Pry", 80.0, 11.0), ("Picky", 80.0, 11.0)]
    {
        let before = table.view(0).current(hero, "Tally");
        table.input(0, hero, Input::activate(table.id(ability)).at(rival)).unwrap();
        assert_eq!(
            (table.view(0).current(hero, "Mana"), table.view(0).current(hero, "Tally")),
            (Ok(mana_at_once), before)
        );
        assert_eq!(table.play(1.0).view(0).current(hero, "Tally"), Ok(tally));
    }
    assert_eq!(table.values(0, hero, "Mana"), [90.0, 80.0, 70.0]);
    assert_eq!(table.values(0, hero, "Tally"), [10.0, 11.0]);
    assert!(!table.story(0).iter().any(|told| told.starts_with("rejected")), "{:?}", table.story(0));
}

#[test]
fn a_lasting_modifier_that_reads_a_hidden_value_keeps_the_servers_result() {
    let aura = r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "source.Secret + target.Tally")])"#;
    let count = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
    let ability = chain("", &[r#"ApplyEffect(effect: "Count", to: Owner)"#]);
    let (mut table, hero, rival) =
        Table::duel(&[("Aura", aura), ("Count", count), ("Count.ability", &ability)]);
    table.apply("Aura", rival, hero);
    table.play(0.5).cast(0, hero, "Count");
    assert_eq!(table.play(0.5).values(0, hero, "Stat"), [107.0, 108.0]);
}

#[test]
fn the_owner_follows_what_the_server_initiates_and_only_hears_of_what_is_server_only() {
    let nodes = ["WaitDelay(seconds: 1)", r#"ApplyEffect(effect: "Count", to: Owner)"#];
    let count = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
    for (policy, is_ahead) in [("ServerInitiated", true), ("ServerOnly", false)] {
        let ability = chain(&format!("net: {policy},"), &nodes);
        let (mut table, hero, _) = Table::duel(&[("Count", count), ("Slow.ability", &ability)]);
        table.cast(0, hero, "Slow");
        assert_eq!(table.view(0).is_active(hero, "Slow"), Ok(false));
        assert_eq!(table.play(0.5).view(0).is_active(hero, "Slow"), Ok(true));
        assert_eq!(table.play(0.55).world.current(hero, "Tally"), Ok(0.0));
        assert_eq!(table.view(0).current(hero, "Tally"), Ok(f64::from(is_ahead)));
        assert_eq!(table.play(1.0).values(0, hero, "Tally"), [1.0]);
        assert_eq!(table.story(0), ["confirmed"]);
    }
}

#[test]
fn a_press_a_release_and_a_confirmed_aim_reach_the_server_with_their_times() {
    let mark = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: "level")])"#;
    let charge = r#"(graph: (nodes: {"hold": WaitInputRelease(), "aim": WaitConfirm, "hit": ApplyEffect(effect: "Mark")},
        wires: [("activated", "hold"), ("hold", "aim"), ("aim.confirmed", "hit"), ("hold.held", "hit.level"), ("aim.targets", "hit.targets")]))"#;
    let (mut table, hero, rival) = Table::duel(&[("Mark", mark), ("Charge.ability", charge)]);
    let charge = table.id("Charge");
    table.input(0, hero, Input::press_ability(charge)).unwrap();
    table.play(0.75).input(0, hero, Input::release_ability(charge)).unwrap();
    table.input(0, hero, Input::confirm().at(rival)).unwrap();
    assert_eq!(table.play(1.0).view(0).current(rival, "Tally"), Ok(0.75));
}

/// Counts what a game would start.
#[derive(Default)]
struct Counter {
    launches: u32,
    tasks: u32,
}

impl Host for Counter {
    fn launch(&mut self, _: &View, _: &ProjectileInfo<'_>) {
        self.launches += 1;
    }

    fn start_task(&mut self, _: &View, _: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        self.tasks += 1;
        true
    }
}

#[test]
fn a_replay_launches_and_starts_nothing_again() {
    let settings = r#"(format: 1, tasks: [(name: "Walk", exits: ["arrived"])])"#;
    let throw = chain("", &[r#"LaunchProjectile(effect: "Hit")"#, r#"HostTask(task: "Walk")"#]);
    let (table, hero, _) = Table::duel(&[("gasworks", settings), ("Hit", "()"), ("Throw.ability", &throw)]);
    let mut table = table.hosted_by(Counter::default());
    table.cast(0, hero, "Throw");
    // Once on the owner's machine, and once on the server.
    assert_eq!((table.play(1.0).host.launches, table.host.tasks), (2, 2));
    assert_eq!(table.view(0).is_active(hero, "Throw"), Ok(true));
}

#[test]
fn the_steps_after_a_let_that_reads_dice_wait_for_the_server() {
    let lucky = r#"(execution: [
        Modify(attribute: "Tally", op: Add, magnitude: 1),
        Let(name: "roll", value: "random()"),
        Modify(attribute: "Tally", op: Add, magnitude: "10 + floor(roll)"),
    ])"#;
    let gamble = chain("", &[r#"ApplyEffect(effect: "Lucky", to: Owner)"#]);
    let (mut table, hero, _) = Table::duel(&[("Lucky", lucky), ("Gamble.ability", &gamble)]);
    table.cast(0, hero, "Gamble");
    assert_eq!(table.view(0).current(hero, "Tally"), Ok(1.0));
    assert_eq!(table.play(1.0).view(0).current(hero, "Tally"), Ok(11.0));
}
