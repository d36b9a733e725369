//! The nodes that act at once.

use super::caster::*;

#[test]
fn an_effect_is_applied_to_each_target_with_formulas_of_that_target() {
    let text = r#"hit = ApplyEffect(effect: "Hit", level: "target.Strength", stacks: "target.Tally"); activated -> hit"#;
    let mut arena = solo("", text);
    let targets = [arena.dummy, arena.spawn(), arena.spawn()];
    arena.set("Tally", 2.0);
    arena.set_on(targets[1], "Tally", 0.9);
    arena.set_on(targets[2], "Tally", 1.0);
    arena.set_on(targets[2], "Strength", 3.0);
    arena.cast_at("A", &targets);
    assert_eq!(targets.map(|target| arena.get_on(target, "Health")), [800.0, 1000.0, 970.0]);
}

#[test]
fn a_node_that_is_set_to_the_owner_still_reads_the_activations_target() {
    let mut arena =
        solo("", r#"hit = ApplyEffect(effect: "Hit", to: Owner, level: "target.Tally"); activated -> hit"#);
    arena.set("Tally", 3.0);
    arena.cast("A");
    assert_eq!(arena.own("Health"), 970.0);
}

#[test]
fn a_spec_takes_its_snapshots_when_it_is_made_and_set_caller_changes_a_copy() {
    let text = r#"make = MakeSpec(effect: "Blow", level: 2); set = SetCaller(tag: "Data", value: 5); hold = WaitConfirm;
        first = ApplySpec(); second = ApplySpec(); make.spec -> set.spec; set.spec -> first.spec; make.spec -> second.spec;
        activated -> make -> set -> hold -> first -> $target.Tally -> second"#;
    let blow = instant("Tally", "Add", "level * snapshot(source.Strength) + caller('Data', 0)");
    let mut arena = caster(&[("A.ability", &asset("", text)), ("Blow", &blow)]);
    arena.cast("A");
    arena.set_own("Strength", 99.0);
    arena.confirm();
    assert_eq!((arena.heard(), arena.get("Tally")), (vec![25.0], 45.0));
}

#[test]
fn a_spec_can_have_its_own_stacks_and_duration() {
    let text = r#"make = MakeSpec(effect: "Haste", stacks: 3, duration: 7); put = ApplySpec(to: Owner); make.spec -> put.spec;
        activated -> make -> put -> $stacks(self, 'Haste') -> $remaining(self, 'Haste')"#;
    assert_eq!(casting(text).heard(), [3.0, 7.0]);
}

#[test]
fn until_ended_takes_back_only_the_stacks_that_it_added() {
    let text = r#"put = ApplyEffect(effect: "Pile", stacks: 3, until_ended: true); hold = WaitConfirm; activated -> put -> hold"#;
    for before in [0, 1, 4, 5] {
        let mut arena = solo("", text);
        (0..before).for_each(|_| _ = arena.apply("Pile"));
        arena.cast("A");
        assert_eq!(arena.stacks("Pile"), 5.min(before + 3));
        arena.confirm();
        assert_eq!(arena.stacks("Pile"), before);
    }
}

#[test]
fn effects_are_removed_by_name_tag_source_or_handle() {
    let cases = [
        (r#"effect: "Aura""#, "", vec!["Haste", "Pile"], 3),
        (r#"tags: ["Blue", "Buff"]"#, "", vec!["Pile"], 3),
        (r#"effect: "Aura", own: true"#, "", vec!["Aura", "Haste", "Pile"], 3),
        (r#"effect: "Pile", stacks: 2"#, "", vec!["Aura", "Haste", "Pile", "Aura"], 1),
        (r#"effect: "Aura", from: Owner"#, "", vec!["Aura", "Haste", "Pile", "Aura"], 3),
        (r#"effect: "Pile""#, "put.handle -> take.handle", vec!["Aura", "Haste", "Pile"], 3),
    ];
    for (fields, wire, left, piled) in cases {
        let text = format!(
            r#"put = ApplyEffect(effect: "Aura"); take = RemoveEffect({fields}); activated -> put -> take; {wire}"#
        );
        let mut arena = solo("", &text);
        arena.apply_between("Aura", arena.dummy, arena.dummy);
        arena.apply("Haste");
        arena.apply_stacks("Pile", 3);
        arena.cast("A");
        assert_eq!((arena.effects(), arena.stacks("Pile")), (left, piled), "{fields}");
    }
}

#[test]
fn a_loose_tag_stays_unless_it_is_until_ended_and_is_never_taken_back_twice() {
    let text = r#"keep = AddTag(tag: "Red", to: Target); lend = AddTag(tag: "Green", until_ended: true);
        brief = AddTag(tag: "Blue", until_ended: true); take = RemoveTag(tag: "Blue");
        activated -> keep -> lend -> brief -> take -> $count(self, 'Green')"#;
    let mut arena = solo("", text);
    arena.gain("Blue");
    arena.cast("A");
    assert_eq!(
        (arena.heard(), arena.count("Red"), arena.holds("Green"), arena.holds("Blue")),
        (vec![1.0], 1, 0, 1)
    );
}

#[test]
fn an_event_goes_from_the_owner_with_its_number_and_targets() {
    let send = r#"tell = SendEvent(event: "Event.Go", to: Target, magnitude: 3); activated.targets -> tell.about; activated -> tell"#;
    let answer = r#"hit = ApplyEffect(effect: "Hit", to: Instigator, level: "event.magnitude"); tag = AddTag(tag: "Red", to: Target);
        activated -> hit -> tag"#;
    let mut arena = caster(&[
        ("A.ability", &asset("", send)),
        ("B.ability", &asset(r#"triggers: [Event("Event.Go")]"#, answer)),
    ]);
    arena.call(|game, _, dummy| game.grant(dummy, "B", Grant::default()));
    arena.cast("A");
    assert_eq!((arena.own("Health"), arena.count("Red")), (970.0, 1));
}

#[test]
fn activating_another_ability_passes_targets_on_and_says_whether_it_started() {
    let text = r#"go = ActivateAbility(tags: ["Kind"]); me = ActivateAbility(ability: "B", at: Owner);
        activated -> go -> $1 -> me; me.failed -> $2"#;
    let mut arena = caster(&[
        ("A.ability", &asset("", text)),
        ("B.ability", &asset(r#"tags: ["Kind.Move"]"#, &format!("activated -> $target.Tally; {HOLD}"))),
    ]);
    arena.set("Tally", 7.0);
    arena.cast("A");
    assert_eq!((arena.heard(), arena.running()), (vec![7.0, 1.0, 2.0], vec!["B"]));
}

#[test]
fn cancelling_takes_what_matches_but_never_this_activation() {
    let cases = [
        (r#"ability: "Walk""#, vec!["Ward", "A"]),
        (r#"tags: ["Kind.Spell"]"#, vec!["Walk", "A"]),
        ("", vec!["A"]),
        ("of: Target", vec!["Walk", "Ward", "A"]),
    ];
    for (fields, left) in cases {
        let mut arena = caster(&[
            ("A.ability", &asset("", &format!("stop = CancelAbility({fields}); activated -> stop; {HOLD}"))),
            ("Walk.ability", &asset("", HOLD)),
            ("Ward.ability", &asset(r#"tags: ["Kind.Spell.Fire"]"#, HOLD)),
        ]);
        ["Walk", "Ward", "A"].into_iter().for_each(|ability| _ = arena.cast(ability));
        assert_eq!(arena.running(), left, "{fields}");
    }
}

#[test]
fn filtering_keeps_sorts_and_cuts_short() {
    let text = r#"pick = FilterTargets(filter: (none: ["Red"], when: "target.Tally > self.Tally"), sort_by: "-target.Tally", most: 2);
        all = ForEach(); tally = Formula(value: "target.Tally"); pick.targets -> all.targets; all.target -> tally.targets;
        pick.count -> $0.magnitude; tally.value -> $1.magnitude; activated -> pick -> $0 -> all -> $1"#;
    let mut arena = solo("", text);
    let targets = [0.0, 3.0, 9.0, 8.0, 5.0, 4.0].map(|tally| {
        let actor = arena.spawn();
        arena.set_on(actor, "Tally", tally);
        actor
    });
    arena.tag_on(targets[2], "Red");
    arena.drive().despawn(targets[3]).unwrap();
    arena.cast_at("A", &targets);
    assert_eq!(arena.heard(), [2.0, 5.0, 4.0]);
}
