//! A client predicts the same with the fast kernels as without them.

use gasworks_runtime::*;
use proptest::prelude::*;

use super::table::*;
use crate::arena::File;
use crate::generated::seeded;
use crate::kernels::nested_steps;

/// The hero casts `Hit` on itself. A client that keeps accounts takes the general path.
fn predict(files: &[File<'_>], keeps_accounts: bool) -> (Table, ActorId) {
    let cast = chain("", &[r#"ApplyEffect(effect: "Hit", to: Owner)"#]);
    let (mut table, hero, _) = Table::duel(&[files, &[("Cast.ability", &cast)]].concat());
    table.seats[0].client.keep_accounts(keeps_accounts);
    table.cast(0, hero, "Cast");
    (table, hero)
}

#[test]
fn steps_wait_for_the_server_once_those_inside_them_have_rolled() {
    let vitals = r#"(attributes: [(name: "Tally"), (name: "Luck"),
        (name: "Inner", meta: true, on_execute: [Modify(attribute: "Luck", op: Add, magnitude: "random()")]),
        (name: "Outer", meta: true, on_execute: [
            Modify(attribute: "Tally", op: Add, magnitude: 1),
            Modify(attribute: "Inner", op: Add, magnitude: 1),
            Modify(attribute: "Tally", op: Add, magnitude: "10 + target.Luck"),
        ]),
    ])"#;
    let hit = r#"(modifiers: [(attribute: "Outer", op: Add, magnitude: 1)])"#;
    for keeps_accounts in [true, false] {
        let (table, hero) = predict(&[("Vitals.attributes", vitals), ("Hit", hit)], keeps_accounts);
        assert_eq!(["Tally", "Outer"].map(|name| table.view(0).current(hero, name)), [Ok(1.0), Ok(0.0)]);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn nested_steps_are_predicted_the_same_either_way(files in nested_steps()) {
        let files: Vec<File<'_>> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let [fast, general] = [false, true].map(|keeps_accounts| {
            let (mut table, _) = predict(&files, keeps_accounts);
            table.play(0.25);
            let events = table.seats.remove(0).events;
            events.into_iter().map(|event| (event.id, event.cause, event.kind)).collect::<Vec<_>>()
        });
        prop_assert_eq!(fast, general);
    }
}
