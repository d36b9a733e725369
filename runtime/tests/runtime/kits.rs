//! Ranks, parameters, tunes, worn items and tooltips, beyond the scenarios of `tests/conformance/kits`.

use gasworks_runtime::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::arena::*;
use crate::generated::seeded;

pub const BOLT: File<'_> = (
    "Bolt.ability",
    r#"(
        display: (name: "Frost Bolt", icon: "bolt.png", data: {"school": "frost"},
            text: "{{{damage}}} {damage:ranks} {slow:%} {cost.Mana:1} {cooldown} s, {charges} within {range}"),
        tags: ["Bonus"], max_level: 3,
        params: {"power": "self.Strength * level", "damage": "[10, 20, 30] + power / 3", "slow": [0.125, 0.3], "uses": [1, 2]},
        cost: [(attribute: "Mana", amount: [5, 6, 7]), (attribute: "Mana", amount: "slow")],
        cooldown: (seconds: [9, 8, 7], charges: "uses", tags: ["State.Wet"]),
        graph: (
            nodes: {"pay": Commit, "aim": WaitTargetData(shape: Actor, range: "5 + level"),
                "hit": ApplyEffect(effect: "Hit", caller: {"Bonus": "damage"})},
            wires: [("activated", "pay"), ("pay.committed", "aim"), ("aim.found", "hit")]))"#,
);
pub const HIT: File<'_> =
    ("Hit", r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: "caller('Bonus')")])"#);

pub fn talent(what: &str, op: &str, magnitude: &str) -> String {
    format!(
        r#"(duration: Infinite, stacking: (by: Target), tunes: [(what: {what}, op: {op}, magnitude: "{magnitude}")])"#
    )
}

fn with_bolt(files: &[File<'_>]) -> (Arena, GrantHandle) {
    let mut arena = Arena::new(&[&[BOLT, HIT], files].concat());
    let hero = arena.hero;
    let grant = arena.drive().grant(hero, "Bolt", Grant::default()).unwrap();
    (arena, grant)
}

fn grant_of(arena: &Arena) -> GrantInfo<'_> {
    arena.world.grants(arena.hero).unwrap().next().unwrap()
}

fn cast(arena: &mut Arena<impl Host>) {
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.drive().activate(hero, "Bolt", &Payload::at(dummy)).unwrap();
}

fn learn(arena: &mut Arena, talent: &str) -> EffectHandle {
    arena.apply_between(talent, arena.hero, arena.hero).unwrap()
}

#[derive(Default)]
struct Ranges(Vec<f64>);

impl Host for Ranges {
    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.0.push(query.range);
        None
    }
}

fn talents() -> impl Strategy<Value = Vec<(String, u32)>> {
    let what = select(
        &[
            "Level",
            r#"Param("power")"#,
            r#"Param("Damage")"#,
            r#"Param("slow")"#,
            r#"Cost("Mana")"#,
            "Cooldown",
            "Charges",
            "Range",
        ][..],
    );
    let op = select(&["Add", "Multiply", "Divide", "Compound", "AddFinal", "Override"][..]);
    let magnitude = select(&["1.1", "2", "0.5", "-3", "target.Strength / 7", "0.5 + random()", "[1, 2]"][..]);
    prop::collection::vec(
        ((what, op, magnitude).prop_map(|(what, op, by)| talent(what, op, by)), 1..3u32),
        0..6,
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_tooltips_numbers_are_those_that_a_cast_then_uses(talents in talents(), level in 0..6u32) {
        let names: Vec<String> = (0..talents.len()).map(|place| format!("Talent{place}")).collect();
        let files: Vec<File<'_>> = names.iter().zip(&talents).map(|(name, (text, _))| (&**name, &**text)).collect();
        let (mut arena, grant) = with_bolt(&files);
        let hero = arena.hero;
        arena.set_on(hero, "MaxMana", 1e9);
        arena.drive().set_level(grant, level.into()).unwrap();
        for (name, (_, stacks)) in names.iter().zip(&talents) {
            (0..*stacks).for_each(|_| _ = learn(&mut arena, name));
        }
        let tooltip = grant_of(&arena).tooltip();
        let [level, damage, cost, cooldown, charges, range] =
            ["level", "damage", "cost.Mana", "cooldown", "charges", "range"].map(|name| tooltip.value(name).unwrap());
        let mut arena = arena.hosted_by(Ranges::default());
        arena.events();
        cast(&mut arena);

        let mut paid = 0.0;
        for event in arena.events() {
            match event.kind {
                EventKind::Activated { level: used, .. } => prop_assert_eq!(used, level),
                EventKind::Executed { amount, .. } if event.actor == hero => paid -= amount,
                _ => {}
            }
        }
        prop_assert!((paid - cost).abs() < 1e-6 || cost < 0.0, "{paid} for {cost}");
        prop_assert_eq!(arena.get("Tally"), damage);
        prop_assert_eq!(&arena.host.0, &[range.max(f64::MIN_POSITIVE)]);
        let grant = arena.world.grants(hero).unwrap().next().unwrap();
        prop_assert_eq!(grant.recharge().map_or(Micros::ZERO, |(left, _)| left), seconds(cooldown));
        prop_assert_eq!(f64::from(grant.charges().1), charges);
    }
}

#[test]
fn a_text_is_filled_in_by_each_format_and_its_ranks_ignore_tunes_of_the_level() {
    let (mut arena, _) = with_bolt(&[("Wise", &talent("Level", "Add", "1"))]);
    assert_eq!(grant_of(&arena).tooltip().to_string(), "{13.33} 13.33/26.67/40 12.5% 5.1 9 s, 1 within 6");
    learn(&mut arena, "Wise");
    let tooltip = grant_of(&arena).tooltip();
    assert_eq!(tooltip.to_string(), "{26.67} 13.33/26.67/40 30% 6.3 8 s, 2 within 7");
    let mut translated = String::new();
    tooltip.fill("{ Damage:0 } Schaden {nichts} }", &mut translated).unwrap();
    assert_eq!(translated, "27 Schaden {nichts} }");
    let display = tooltip.display();
    assert_eq!((display.key().to_string().as_str(), display.name()), ("ability.Bolt", "Frost Bolt"));
    assert_eq!((display.icon(), display.data("school")), (Some("bolt.png"), Some("frost")));
    let names: Vec<String> = tooltip.values().map(|(name, _)| name.to_string()).collect();
    assert_eq!(
        names,
        ["power", "damage", "slow", "uses", "level", "cooldown", "charges", "range", "cost.Mana"]
    );
}

#[test]
fn an_effects_text_has_its_vars_and_its_times() {
    let slow = r#"(display: (text: "{slow:%} for {remaining:1} of {duration} s"), duration: Seconds([2, 4]), vars: {"slow": "0.1 * level"})"#;
    let mut arena = Arena::new(&[("Slow", slow)]);
    assert_eq!(
        arena.world.effect_tooltip(arena.hero, "Slow", 2.0).unwrap().to_string(),
        "20% for 4.0 of 4 s"
    );
    let handle = arena.apply("Slow").unwrap();
    arena.until(0.75);
    assert_eq!(arena.world.effect(handle).unwrap().tooltip().to_string(), "10% for 1.3 of 2 s");
}

#[test]
fn an_account_lists_each_tune_of_one_number() {
    let (add, double) =
        (talent(r#"Param("damage")"#, "Add", "target.Strength"), talent("Cooldown", "Multiply", "2"));
    let (mut arena, _) = with_bolt(&[("Add", &add), ("Double", &double)]);
    for name in ["Add", "Add", "Double"] {
        learn(&mut arena, name);
    }
    let account = grant_of(&arena).tooltip().explain("damage").unwrap();
    assert_eq!(account.written[0].to_string(), "[10, 20, 30] + power / 3 = 10 + 10 / 3 = 13.333333");
    let tunes: Vec<_> = account.tunes.iter().map(|tune| (tune.effect, tune.stacks, tune.magnitude)).collect();
    assert_eq!(tunes, [(arena.id("Add"), 2, 20.0)]);
}

#[test]
fn a_running_recharge_and_its_tag_follow_ranks_live_tunes_and_sockets() {
    let spare = talent("Charges", "Add", "target.Tally");
    let (mut arena, grant) = with_bolt(&[("Spare", &spare)]);
    let (hero, item) = (arena.hero, arena.spawn());
    let is_held = |arena: &Arena| arena.world.has_tag(hero, "State.Wet").unwrap();
    cast(&mut arena);
    assert!(is_held(&arena));
    arena.drive().set_level(grant, 9.0).unwrap();
    assert_eq!((grant_of(&arena).level(), grant_of(&arena).charges(), is_held(&arena)), (3.0, (1, 2), false));
    arena.drive().set_level(grant, 1.0).unwrap();
    let talent = learn(&mut arena, "Spare");
    assert!(is_held(&arena));
    arena.set_on(hero, "Tally", 1.0);
    assert!(!is_held(&arena));
    arena.drive().remove(talent).unwrap();
    assert!(is_held(&arena));

    arena.until(20.0);
    arena.drive().revoke(grant).unwrap();
    arena.drive().grant(hero, "Bolt", Grant::default().with_item(item)).unwrap();
    cast(&mut arena);
    arena.world = World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap().0;
    arena.set_on(item, "Tally", 1.0);
    arena.apply_between("Spare", item, item);
    assert!(!is_held(&arena));
}

#[test]
fn what_an_item_wears_is_put_on_once_and_leaves_after_a_save_and_a_swap() {
    let might = r#"(duration: Infinite, stacking: (by: Target, limit: 1), modifiers: [(attribute: "Stat", op: Add, magnitude: 5)])"#;
    let files = [("Might", might), ("Ring.actor", r#"(wears: ["Might"])"#)];
    let mut arena = Arena::new(&files);
    let dummy = arena.dummy;
    let [gold, tin] = [(); 2].map(|()| arena.drive().spawn("Ring").unwrap());
    for ring in [gold, gold, tin] {
        arena.drive().equip(dummy, ring).unwrap();
    }
    arena.world = World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap().0;
    arena.drive().swap_library(&library(&[&files[..], &[("Another", "()")]].concat())).unwrap();
    arena.drive().unequip(dummy, gold).unwrap();
    assert_eq!(arena.get("Stat"), 105.0);
    arena.drive().despawn(tin).unwrap();
    arena.drive().unequip(dummy, tin).unwrap();
    assert_eq!(arena.get("Stat"), 100.0);
}

#[test]
fn a_child_can_clear_what_it_inherits_also_in_a_bundle() {
    let free = r#"(parent: "Bolt", display: (text: ""), cost: [], cooldown: None, without: (tags: ["Bonus"]), params: {"power": 30})"#;
    let library = Library::from_bundle(&library(&[BOLT, HIT, ("Free.ability", free)]).to_bundle()).unwrap();
    let arena = Arena::of(&library, 0);
    let tooltip = arena.world.ability_tooltip(arena.hero, "Free", 1.0).unwrap();
    assert_eq!(["damage", "cost.Mana", "cooldown"].map(|name| tooltip.value(name)), [Some(20.0), None, None]);
    assert_eq!((tooltip.display().name(), library.ability_tags("Free")), ("Frost Bolt", Ok(&[][..])));
}

#[test]
fn neither_a_chain_of_parameters_nor_a_cost_that_reads_itself_hangs() {
    let doubled: Vec<String> =
        (1..64).map(|place| format!(r#""p{place}": "p{0} + p{0}""#, place - 1)).collect();
    let chain = format!(r#"(params: {{"p0": 1, {}}}, cost_effect: "Toll")"#, doubled.join(", "));
    let toll = instant("Mana", "Add", "-cost(source, 'Chain', 'Mana')");
    let mut arena = Arena::new(&[("Chain.ability", &chain), ("Toll", &toll)]);
    let hero = arena.hero;
    arena.drive().grant(hero, "Chain", Grant::default()).unwrap();
    assert_eq!(grant_of(&arena).tooltip().value("p63"), Some(2f64.powi(63)));
    assert_eq!(grant_of(&arena).check(&Payload::default()), Err(Denial::NotFinite));
}

#[test]
fn a_tune_that_reads_its_abilitys_state_settles() {
    let (mut arena, _) = with_bolt(&[("Eager", &talent("Charges", "Add", "1 + active(target, 'Bolt')"))]);
    learn(&mut arena, "Eager");
    cast(&mut arena);
    assert_eq!((grant_of(&arena).charges(), arena.warnings()), ((1, 2), Vec::new()));
}

#[test]
fn a_tune_settles_when_it_reads_an_attribute_that_reads_an_ability() {
    let keen = r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "20 * active(target, 'Bolt')")],
        tunes: [(what: Param("damage"), op: Add, magnitude: "target.Stat")])"#;
    let (mut arena, _) = with_bolt(&[("Keen", keen)]);
    learn(&mut arena, "Keen");
    cast(&mut arena);
    assert_eq!(arena.warnings(), []);
}

#[test]
fn charges_are_those_of_the_present_level_after_a_slow_cast_and_after_a_hand_over() {
    let slow = r#"(max_level: 3, cooldown: (seconds: 9, charges: [1, 2, 3]),
        graph: (nodes: {"wait": WaitDelay(), "pay": Commit}, wires: [("activated", "wait"), ("wait", "pay")]))"#;
    let wise = talent("Level", "Add", "2");
    let mut arena = Arena::new(&[
        ("Bolt.ability", slow),
        ("Wise", &wise),
        ("Wand.actor", r#"(lends: [(ability: "Bolt")])"#),
    ]);
    let (hero, ally, wand) = (arena.hero, arena.dummy, arena.drive().spawn("Wand").unwrap());
    arena.drive().equip(hero, wand).unwrap();
    cast(&mut arena);
    learn(&mut arena, "Wise");
    arena.until(2.0);
    assert_eq!(grant_of(&arena).charges(), (2, 3));
    arena.drive().hand_over(wand, hero, ally).unwrap();
    assert_eq!(arena.world.grants(ally).unwrap().next().unwrap().charges(), (0, 1));
}
