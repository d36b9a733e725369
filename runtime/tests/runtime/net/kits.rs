//! Ranks, tunes and worn items on clients.

use super::table::*;
use crate::kits::talent;

const COSTLY: &str =
    r#"max_level: 3, params: {"price": [10, 20, 30]}, cost: [(attribute: "Mana", amount: "price")],"#;

#[test]
fn a_client_predicts_a_cost_by_its_rank_and_what_its_ring_wears() {
    let cheap = talent(r#"Param("price")"#, "Add", "-source.Strength / 2");
    let (mut table, hero, _) = Table::duel(&[
        ("Cast.ability", &chain(COSTLY, &[])),
        ("Cheap", &cheap),
        ("Ring.actor", r#"(sets: ["Vitals"], wears: ["Cheap"])"#),
    ]);
    let ring = table.drive().spawn("Ring").unwrap();
    table.drive().set_base(ring, "Strength", 10.0).unwrap();
    table.drive().equip(hero, ring).unwrap();
    let grant = table.world.grants(hero).unwrap().next().unwrap().handle();
    table.drive().set_level(grant, 2.0).unwrap();
    table.play(1.0).forget();
    assert!(table.seats[0].client.owns(ring));
    let mana = table.world.current(hero, "Mana").unwrap();
    table.cast(0, hero, "Cast");
    assert_eq!(table.view(0).current(hero, "Mana"), Ok(mana - 15.0));
    assert_eq!(table.play(1.0).values(0, hero, "Mana"), [mana - 15.0]);
}

#[test]
fn a_secret_stays_one_through_a_parameter_a_tune_and_a_nodes_caller_value() {
    let vitals = r#"(attributes: [(name: "Gold", base: 777, owner_only: true), (name: "Tally")])"#;
    let mark = r#"(duration: Infinite, vars: {"seen": "caller('Bonus')"})"#;
    let greed = talent(r#"Param("worth")"#, "Add", "target.Gold");
    for (worth, talent) in [("self.Gold", "(duration: Infinite)"), ("0", &greed)] {
        let fields = format!(r#"params: {{"worth": "{worth}"}},"#);
        let cast = chain(&fields, &[r#"ApplyEffect(effect: "Mark", to: Owner, caller: {"Bonus": "worth"})"#]);
        let (mut table, hero, _) = Table::duel(&[
            ("Vitals.attributes", vitals),
            ("Fighter.actor", r#"(sets: ["Vitals"], effects: ["Talent"], replication: Full)"#),
            ("Talent", talent),
            ("Mark", mark),
            ("Cast.ability", &cast),
        ]);
        table.cast(0, hero, "Cast");
        table.play(1.0);
        let seen = [0, 1].map(|seat| {
            let mark = table.view(seat).effects(hero).unwrap().last().unwrap();
            (mark.vars().next().unwrap().1 == 777.0, mark.spec().caller(table.id("Bonus")) == Some(777.0))
        });
        assert_eq!(seen, [(true, true), (false, false)], "{worth}");
    }
}

#[test]
fn a_secret_stays_one_through_a_cost_effect_and_a_secret_tune_leaves_a_grants_level_known() {
    let toll = r#"(modifiers: [(attribute: "Mana", op: Add, magnitude: "-target.Secret")])"#;
    let (mut table, hero, _) = Table::duel(&[
        ("Fighter.actor", r#"(sets: ["Vitals"], replication: Full)"#),
        ("Cast.ability", &chain(r#"cost_effect: "Toll","#, &[r#"ApplyEffect(effect: "Mark", to: Owner)"#])),
        ("Toll", toll),
        ("Mark", r#"(duration: Infinite, vars: {"seen": "cost(source, 'Cast', 'Mana')"})"#),
        ("Hex", &talent("Level", "Add", "source.Secret")),
    ]);
    let grant = table.world.grants(hero).unwrap().next().unwrap().handle();
    table.drive().set_level(grant, 2.0).unwrap();
    table.apply("Mark", hero, hero);
    table.play(1.0);
    let seen = |world: &gasworks_runtime::World| {
        world.effects(hero).unwrap().next().unwrap().vars().next().unwrap().1
    };
    assert_eq!(seen(&table.world), 7.0);
    assert_ne!(seen(table.view(1)), 7.0);
    assert_eq!(table.view(0).grants(hero).unwrap().next().unwrap().level(), 2.0);
}
