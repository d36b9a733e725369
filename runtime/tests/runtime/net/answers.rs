//! Which waiting abilities a player's inputs reach.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;

const COUNT: &str = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;

/// It adds 1 to Tally when `node` leaves by `exit`.
fn asking(fields: &str, node: &str, exit: &str) -> String {
    format!(
        r#"({fields} graph: (nodes: {{"ask": {node}, "count": ApplyEffect(effect: "Count", to: Owner)}},
            wires: [("activated", "ask"), ("ask.{exit}", "count")]))"#
    )
}

type Answer = fn(AbilityId, TagId) -> Input;

/// Tally as predicted and as it ends up, once the server has started `Ask` and the player has answered. `Open`, which
/// the player may use, shares the button, so that the input is sent.
fn tally(ask: &str, has_input: bool, answer: Answer) -> [f64; 2] {
    let (mut table, hero, _) = Table::duel(&[("Count", COUNT), ("Ask.ability", ask), ("Open.ability", "()")]);
    let (ask, button) = (table.id("Ask"), table.id("Bonus"));
    if !has_input {
        table.drive().revoke_matching(hero, &AbilityFilter::default().ability(ask)).unwrap();
        table.drive().grant(hero, ask, Grant::default()).unwrap();
    }
    table.drive().activate(hero, ask, &Payload::default()).unwrap();
    let _it_may_be_forbidden = table.play(0.5).input(0, hero, answer(ask, button));
    let predicted = table.view(0).current(hero, "Tally").unwrap();
    let actual = table.play(1.0).world.current(hero, "Tally").unwrap();
    assert_eq!(table.view(0).current(hero, "Tally"), Ok(actual));
    [predicted, actual]
}

#[test]
fn a_player_answers_only_what_it_may_and_predicts_the_same() {
    let answers: [(&str, &str, Answer); 7] = [
        ("WaitInputPress()", "pressed", |ability, _| Input::press_ability(ability)),
        ("WaitInputRelease(if_already_up: false)", "released", |ability, _| Input::release_ability(ability)),
        ("WaitConfirm", "confirmed", |_, _| Input::confirm()),
        ("WaitConfirm", "cancelled", |_, _| Input::decline()),
        ("WaitTargetData(confirm: User)", "found", |_, _| Input::confirm()),
        ("WaitTargetData(confirm: User)", "cancelled", |_, _| Input::decline()),
        ("WaitTargetData(confirm: Host)", "found", |_, _| Input::supply_aim()),
    ];
    for (node, exit, answer) in answers {
        for (fields, has_input, is_allowed) in [
            ("", false, false),
            ("", true, true),
            ("client_may: Neither,", true, false),
            ("client_may: End,", false, exit == "cancelled"),
            ("client_may: Start,", false, true),
            ("client_may: Answer,", false, true),
        ] {
            let found = tally(&asking(fields, node, exit), has_input, answer);
            assert_eq!(found, [f64::from(is_allowed); 2], "{node} {exit} {fields} {has_input}");
        }
        for (may, is_allowed) in [("Neither", false), ("Answer", !node.contains("Host"))] {
            let ask = asking(&format!("net: ServerOnly, client_may: {may},"), node, exit);
            assert_eq!(tally(&ask, false, answer), [0.0, f64::from(is_allowed)], "{node} {exit} {may}");
        }
    }
}

#[test]
fn a_shared_button_reaches_only_the_abilities_that_allow_it() {
    let answers: [(&str, &str, Answer); 2] = [
        ("WaitInputPress()", "pressed", |_, button| Input::press(button)),
        ("WaitInputRelease(if_already_up: false)", "released", |_, button| Input::release(button)),
    ];
    for (node, exit, answer) in answers {
        assert_eq!(tally(&asking("client_may: Neither,", node, exit), true, answer), [0.0; 2], "{node}");
        assert_eq!(tally(&asking("client_may: Answer,", node, exit), true, answer), [1.0; 2], "{node}");
    }
}

#[test]
fn leave_to_answer_is_none_to_start_again_or_to_cancel() {
    let ask = asking("client_may: Answer, instancing: PerExecution,", "WaitDelay(seconds: 5)", "done");
    let (mut table, hero, _) = Table::duel(&[("Count", COUNT), ("Ask.ability", &ask)]);
    let ask = table.id("Ask");
    assert_eq!(table.input(0, hero, Input::press_ability(ask)), Err(Rejection::Forbidden));
    table.drive().activate(hero, ask, &Payload::default()).unwrap();
    for input in [Input::activate(ask), Input::cancel(ask)] {
        assert_eq!(table.play(0.5).input(0, hero, input), Err(Rejection::Forbidden));
    }
    for input in [Input::press_ability(ask), Input::press(table.id("Bonus"))] {
        table.input(0, hero, input).unwrap();
    }
    assert_eq!(table.play(1.0).world.abilities(hero).unwrap().count(), 1);
}

#[test]
fn an_ability_that_is_left_to_finish_can_still_be_answered() {
    let lend = r#"(duration: Seconds(1), abilities: [(ability: "Ask", input: "Red", on_end: Finish)])"#;
    let ask = asking("", "WaitConfirm", "confirmed");
    let (mut table, hero, _) = Table::duel(&[("Count", COUNT), ("Lend", lend), ("Ask.ability", &ask)]);
    table.drive().revoke_matching(hero, &AbilityFilter::default()).unwrap();
    table.apply("Lend", hero, hero);
    table.play(0.5).cast(0, hero, "Ask");
    table.play(2.0).input(0, hero, Input::confirm()).unwrap();
    assert_eq!(table.play(0.5).world.current(hero, "Tally"), Ok(1.0));
}
