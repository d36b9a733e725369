//! How many actors a player's aim reaches.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;

const COUNT: &str = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
const HIT: &str = r#"ApplyEffect(effect: "Count")"#;

/// An ability that hits what `node` gives.
fn finding(fields: &str, node: &str) -> String {
    format!(
        r#"({fields} graph: (nodes: {{"find": {node}, "hit": {HIT}}},
            wires: [("activated", "find"), ("find", "hit"), ("find.targets", "hit.targets")]))"#
    )
}

/// The hits on four actors, after a player has aimed each input at all of them, and at the first again.
fn hits(ability: &str, inputs: impl Fn(&Table) -> Vec<Input>) -> [f64; 4] {
    let (mut table, hero, _) = Table::duel(&[("Count", COUNT), ("Cast.ability", ability)]);
    let crowd = [(); 4].map(|()| table.drive().spawn("Fighter").unwrap());
    for input in inputs(&table) {
        let aim: Targets = [crowd[0]; 3].into_iter().chain(crowd).collect();
        table.play(0.5).input(0, hero, input.at(aim)).unwrap();
    }
    table.play(0.5);
    crowd.map(|actor| table.world.current(actor, "Tally").unwrap())
}

fn cast(table: &Table) -> Vec<Input> {
    vec![Input::activate(table.id("Cast"))]
}

const ONE: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
const THREE: [f64; 4] = [1.0, 1.0, 1.0, 0.0];

#[test]
fn targets_hold_each_actor_once_in_the_order_of_its_first_mention() {
    let mut world = World::new(&crate::arena::library(&[]), 0);
    let crowd: Vec<ActorId> = (0..200).map(|_| world.drive(&mut NoHost).spawn("Fighter").unwrap()).collect();
    let targets: Targets = crowd.iter().flat_map(|actor| [*actor; 2]).chain(crowd.iter().copied()).collect();
    assert_eq!(targets.actors(), crowd);
}

#[test]
fn a_players_aim_holds_one_actor_however_it_is_given() {
    let plain = chain("", &[HIT]);
    assert_eq!(hits(&plain, cast), ONE);
    assert_eq!(hits(&plain, |table| vec![Input::press(table.id("Bonus"))]), ONE);
    assert_eq!(hits(&plain, |table| vec![Input::press_ability(table.id("Cast"))]), ONE);
    for (node, answer) in [
        ("WaitConfirm", Input::confirm()),
        ("WaitTargetData(confirm: User)", Input::confirm()),
        ("WaitTargetData(confirm: Host)", Input::supply_aim()),
    ] {
        assert_eq!(
            hits(&finding("", node), |table| [cast(table), vec![answer.clone()]].concat()),
            ONE,
            "{node}"
        );
    }
}

#[test]
fn targeting_that_chooses_among_the_aimed_asks_for_as_many_as_it_keeps() {
    for node in ["WaitTargetData(most: 3)", "FilterTargets(most: 3)", r#"WaitTargetData(most: "level + 2")"#]
    {
        assert_eq!(hits(&finding("", node), cast), THREE, "{node}");
    }
    let confirmed = finding("", "WaitTargetData(confirm: User, most: 3)");
    assert_eq!(hits(&confirmed, |table| [cast(table), vec![Input::confirm()]].concat()), THREE);
}

#[test]
fn what_an_area_keeps_is_no_licence_to_aim_at_more() {
    let splash = format!(
        r#"(graph: (nodes: {{"hit": {HIT}, "area": WaitTargetData(shape: Radius, radius: 5, most: 4), "few": FilterTargets(most: 3)}},
            wires: [("activated", "hit"), ("hit", "area"), ("area", "few"), ("area.targets", "few.targets")]))"#
    );
    assert_eq!(hits(&splash, cast), ONE);
}

#[test]
fn a_player_supplies_aim_after_aim_only_if_the_policy_is_written() {
    let inputs = |table: &Table| [cast(table), vec![Input::supply_aim(); 3]].concat();
    let beam = |fields| finding(fields, "WaitTargetData(confirm: HostMany)");
    assert_eq!(hits(&beam(""), inputs), [0.0; 4]);
    assert_eq!(hits(&beam("client_may: StartAndEnd,"), inputs), [3.0, 0.0, 0.0, 0.0]);
}
