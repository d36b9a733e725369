//! Steps in graphs, and the wait for a formula.

use super::*;

#[test]
fn steps_in_a_graph_read_its_parameters_and_its_item_and_set_its_variables() {
    let steps = r#"Do(steps: [Each(of: Everyone, most: 1, steps: [Set(name: "kept", value: "kept + power + item.Mana + other.Tally")])])"#;
    let nodes = [steps, r#"SendEvent(event: "Note", magnitude: "kept")"#];
    let mut arena =
        ground(&[("Cast.ability", &ability(r#"params: {"power": "level * item.Strength"},"#, &nodes))]);
    let (hero, wand) = (arena.hero, arena.spawn());
    arena.set_on(wand, "Strength", 4.0);
    arena.set_on(wand, "Mana", 30.0);
    arena.set_on(hero, "Tally", 500.0);
    arena.drive().grant(hero, "Cast", Grant::default().with_level(2.0).with_item(wand)).unwrap();
    arena.start("Cast", Targets::default()).unwrap();
    assert_eq!(arena.notes(), [1.0]);
    arena.start("Cast", arena.dummy).unwrap();
    assert_eq!(arena.notes(), [539.0]);
}

#[test]
fn what_a_graphs_step_applies_until_ended_goes_with_the_ability() {
    let nodes = [r#"Do(steps: [Apply(effect: "Mark", until_ended: true)])"#, "WaitDelay(seconds: 1)"];
    let mut arena = ground(&[("Hold.ability", &ability("", &nodes)), ("Mark", "(duration: Infinite)")]);
    arena.start("Hold", arena.dummy).unwrap();
    assert_eq!(arena.stacks("Mark"), 1);
    arena.until(1.0);
    assert_eq!(arena.stacks("Mark"), 0);
}

#[test]
fn an_aim_is_where_the_target_stood_and_a_step_without_one_is_skipped() {
    let nodes = ["WaitDelay(seconds: 1)", r#"Do(to: Owner, steps: [Spawn(template: "Fighter", at: Aim)])"#];
    let mut arena = ground(&[("Drop.ability", &ability("", &nodes))]);
    arena.start("Drop", Targets::default()).unwrap();
    arena.until(1.0);
    arena.start("Drop", arena.dummy).unwrap();
    arena.host.places.insert(arena.dummy, [9.0; 3]);
    arena.until(2.0);
    assert_eq!(
        arena.host.spawns.iter().map(|spawn| spawn.point).collect::<Vec<_>>(),
        [Some([3.0, 4.0, 0.0])]
    );
}

fn waiting_for(condition: &str) -> Arena<Ground> {
    let wait = format!(r#"WaitUntil(condition: "{condition}")"#);
    let mut arena = ground(&[
        ("Vigil.ability", &ability("", &[&wait, r#"SendEvent(event: "Note")"#])),
        ("Hit", &instant("Damage", "Add", "10")),
        ("Buff", &lasting("Stat", "Add", "1")),
        ("Join", &doing(r#"Link(name: "Red", to: Source)"#)),
    ]);
    arena.start("Vigil", arena.dummy).unwrap();
    arena
}

#[test]
fn a_wait_hears_of_every_kind_of_change() {
    let cases = [
        ("target.Health < 985", "Hit"),
        ("target.Stat > 101", "Buff"),
        ("stacks(target, 'Buff') == 2", "Buff"),
    ];
    for (condition, effect) in cases {
        let mut arena = waiting_for(condition);
        let heard = [(); 3].map(|()| {
            arena.apply(effect);
            arena.notes().len()
        });
        assert_eq!(heard, [0, 1, 0], "{condition}");
    }
    let mut arena = waiting_for("links(target, 'Red') and has(self, 'Blue')");
    arena.tag_on(arena.hero, "Blue");
    assert_eq!(arena.notes().len(), 0);
    arena.apply("Join");
    assert_eq!(arena.notes().len(), 1);
    assert_eq!(waiting_for("self.Health > 0").notes().len(), 1);
}

#[test]
fn a_wait_that_reads_its_target_stops_when_that_is_despawned() {
    for (condition, running) in [("target.Health < 1", 0), ("self.Health < 1", 1)] {
        let mut arena = waiting_for(condition);
        arena.despawn(arena.dummy);
        assert_eq!((arena.world.abilities(arena.hero).unwrap().count(), arena.notes().len()), (running, 0));
    }
}

#[test]
fn a_step_and_a_node_can_each_mean_this_cooldown_or_all() {
    let cases = [
        ("ChangeCooldown(change: Reset)", [0.0, 5.0]),
        ("ChangeCooldown(change: Reset, which: All)", [0.0, 0.0]),
        ("Do(to: Owner, steps: [ChangeCooldown(change: Reset)])", [0.0, 0.0]),
        ("Do(to: Owner, steps: [ChangeCooldown(change: Reset, which: This)])", [0.0, 5.0]),
    ];
    for (node, left) in cases {
        let mut arena = ground(&[
            ("Own.ability", &ability("cooldown: (seconds: 5),", &["Commit", node])),
            ("Other.ability", &ability("cooldown: (seconds: 5),", &["Commit"])),
            ("Look", &reporting(&["cooldown(source, 'Own')", "cooldown(source, 'Other')"])),
        ]);
        ["Other", "Own"].into_iter().for_each(|name| _ = arena.start(name, Targets::default()).unwrap());
        arena.apply("Look");
        assert_eq!(arena.notes(), left, "{node}");
    }
}

#[test]
fn an_activate_step_pays_unless_it_is_free_and_reports_a_denial() {
    let nodes = ["Commit", r#"SendEvent(event: "Note", magnitude: "self.Mana")"#];
    let mut arena = ground(&[
        ("Smite.ability", &ability(r#"cost: [(attribute: "Mana", amount: 60)],"#, &nodes)),
        ("Paid", &doing(r#"Activate(ability: "Smite")"#)),
        ("Free", &doing(r#"Activate(ability: "Smite", free: true)"#)),
    ]);
    let dummy = arena.dummy;
    arena.apply("Free");
    assert!(
        arena
            .events()
            .iter()
            .any(|event| matches!(event.kind, EventKind::Denied { reason: Denial::NotGranted, .. }))
    );
    arena.drive().grant(dummy, "Smite", Grant::default()).unwrap();
    arena.apply_all(&["Free", "Paid", "Paid", "Free"]);
    assert_eq!(arena.notes(), [100.0, 40.0, 40.0]);
}
