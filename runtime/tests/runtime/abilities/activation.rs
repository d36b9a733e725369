//! What starts an ability, and the checks that it passes.

use super::caster::*;

#[test]
fn the_checks_run_in_order_and_each_says_why_in_words() {
    let fields = r#"tags: ["Kind.Spell"], net: ServerOnly, cooldown: (seconds: 2.5),
        cost: [(attribute: "Mana", amount: 20)], requires: (all: ["Red"], none: ["State.Debuff"]),
        source_requires: (when: "self.Tally > 0"), target_requires: (any: ["Blue", "Green"])"#;
    let mut arena = caster(&[
        ("A.ability", &asset(fields, "pay = Commit; hold = WaitConfirm; activated -> pay -> hold")),
        ("Guard.ability", &asset(r#"blocks: ["Kind"]"#, HOLD)),
        ("Silence", r#"(duration: Infinite, blocks: ["Kind.Spell"])"#),
    ]);
    arena.gain("Red");
    arena.tag("Green");
    arena.set_own("Tally", 1.0);
    arena.cast("A");
    arena.lose("Red");
    arena.untag("Green");
    arena.set_own("Tally", 0.0);
    arena.set_own("Mana", 12.0);
    arena.gain("State.Debuff.Stun");
    arena.cast("Guard");
    let silence = arena.wear("Silence");
    arena.call(|game, hero, _| game.set_role(hero, NetRole::Client));
    arena.events();

    type Cure<'a> = &'a dyn Fn(&mut Arena);
    let cures: [(&str, Cure<'_>); 10] = [
        ("it may not start on this machine", &|arena| {
            arena.call(|game, hero, _| game.set_role(hero, NetRole::Server))
        }),
        ("it is already active", &|arena| arena.cancel("A")),
        ("on cooldown for another 2.5 s", &|arena| arena.until(2.5)),
        ("needs 20 Mana, has 12", &|arena| arena.set_own("Mana", 20.0)),
        ("blocked by Guard", &|arena| arena.cancel("Guard")),
        ("blocked by Silence", &|arena| arena.take_off(silence)),
        ("the owner lacks Red", &|arena| arena.gain("Red")),
        ("the owner has State.Debuff", &|arena| arena.lose("State.Debuff.Stun")),
        ("the condition in `source_requires` does not hold", &|arena| arena.set_own("Tally", 1.0)),
        ("the target lacks Blue", &|arena| arena.tag("Green")),
    ];
    for (words, cure) in cures {
        let foreseen = arena.first_grant().check(&Payload::at(arena.dummy)).unwrap_err();
        assert_eq!(arena.denial("A"), words);
        let told = arena.picked(|event, _| match event.kind {
            EventKind::Denied { reason, at_commit: false, .. } => Some(reason),
            _ => None,
        });
        assert_eq!(told, [foreseen]);
        cure(&mut arena);
    }
    assert_eq!(arena.denial("A"), "");
}

#[test]
fn each_role_lets_only_its_own_policies_start() {
    let allowed = [
        ("LocalOnly", [true, false, true, false]),
        ("LocalPredicted", [true, true, true, false]),
        ("ServerOnly", [true, true, false, false]),
        ("ServerInitiated", [true, true, false, false]),
    ];
    for (policy, expected) in allowed {
        let mut arena = solo(&format!("net: {policy}"), "");
        let starts = [NetRole::Standalone, NetRole::Server, NetRole::Client, NetRole::Mirror].map(|role| {
            arena.call(|game, hero, _| game.set_role(hero, role));
            arena.denial("A").is_empty()
        });
        assert_eq!(starts, expected, "{policy}");
    }
}

#[test]
fn an_ability_that_is_not_granted_is_denied_with_an_event() {
    let mut arena = novice(&[("A.ability", "()")]);
    assert_eq!(arena.denial("A"), "it is not granted");
    assert!(matches!(arena.events()[0].kind, EventKind::Denied { reason: Denial::NotGranted, .. }));
}

#[test]
fn a_tag_query_starts_the_first_match_that_may_start() {
    let mut arena = caster(&[
        ("Walk.ability", &asset(r#"tags: ["Kind.Move"]"#, HOLD)),
        ("Ward.ability", &asset(r#"tags: ["Kind.Spell"]"#, HOLD)),
        ("Burn.ability", &asset(r#"tags: ["Kind.Spell.Fire"]"#, HOLD)),
    ]);
    let (kind, moves) = ([arena.id("Kind")], [arena.id("Kind.Move")]);
    let spells = AbilityFilter::default().any_tag(&kind).no_tag(&moves);
    for _ in 0..2 {
        arena.call(|game, hero, _| game.activate_matching(hero, &spells, &Payload::default()));
    }
    assert_eq!(arena.running(), ["Ward", "Burn"]);
    let fire = AbilityFilter::default().all_tags(&[kind[0], arena.id("Kind.Spell.Fire")]);
    assert_eq!(arena.call(|game, hero, _| game.cancel_matching(hero, &fire)), 1);
    assert_eq!(arena.running(), ["Ward"]);
}

#[test]
fn a_press_starts_only_the_abilities_on_that_button() {
    let mut arena = novice(&[("A.ability", &asset("", HOLD)), ("B.ability", &asset("", HOLD))]);
    arena.grant("A", Grant::default().with_input(arena.id("Input.Jump")));
    arena.grant("B", Grant::default().with_input(arena.id("Input.Fire")));
    arena.press();
    assert_eq!(arena.running(), ["B"]);
}

#[test]
fn an_event_starts_an_ability_with_its_payload() {
    let text = r#"back = ApplyEffect(effect: "Hit", to: Instigator); way = SwitchOnTag(cases: ["Event.Go", "Event.Hit.Hard"]);
        activated -> $event.magnitude -> $0 -> $target.Tally -> back -> way; activated.magnitude -> $0.magnitude; way.2 -> $2"#;
    let mut arena = solo(r#"triggers: [Event("Event.Hit")], source_requires: (all: ["Red"])"#, text);
    let victim = arena.spawn();
    arena.set_on(victim, "Tally", 3.0);
    let payload = Payload::at(victim).with_instigator(arena.dummy).with_magnitude(8.0);
    arena.call(|game, hero, _| game.send_event(hero, "Event.Hit.Hard", &payload));
    arena.tag("Red");
    for event in ["Event", "Event.Go", "Event.Hit.Hard"] {
        arena.call(|game, hero, _| game.send_event(hero, event, &payload));
    }
    assert_eq!(arena.heard(), [8.0, 8.0, 3.0, 2.0]);
    assert_eq!(arena.get("Health"), 990.0);
}

#[test]
fn an_effects_send_step_starts_an_ability() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"triggers: [Event("Event.Go")]"#, "activated -> $event.magnitude")),
        ("Shout", r#"(execution: [Send(event: "Event.Go", magnitude: 4)])"#),
    ]);
    arena.apply_between("Shout", arena.dummy, arena.hero);
    assert_eq!(arena.heard(), [4.0]);
}

#[test]
fn tag_added_starts_only_as_the_count_leaves_zero() {
    let mut arena = novice(&[("A.ability", &asset(r#"triggers: [TagAdded("State")]"#, "activated -> $1"))]);
    arena.gain("State.Wet");
    arena.grant("A", Grant::default());
    arena.gain("State.Debuff");
    arena.lose("State.Wet");
    arena.lose("State.Debuff");
    assert!(arena.heard().is_empty());
    arena.gain("State.Wet");
    arena.gain("State.Wet");
    assert_eq!(arena.heard(), [1.0]);
}

#[test]
fn tag_present_runs_while_the_tag_is_held_even_from_before_the_grant() {
    let mut arena = novice(&[("A.ability", &asset(r#"triggers: [TagPresent("Blue")]"#, HOLD))]);
    let aura = arena.wear("Aura");
    arena.grant("A", Grant::default());
    assert_eq!(arena.running(), ["A"]);
    arena.take_off(aura);
    assert_eq!(arena.endings(), [true]);
    arena.gain("Blue");
    assert_eq!(arena.running(), ["A"]);
}

#[test]
fn a_templates_passive_starts_once_all_its_abilities_are_granted() {
    let mut arena = novice(&[
        (
            "A.ability",
            &asset("triggers: [Granted]", r#"go = ActivateAbility(ability: "B"); activated -> go"#),
        ),
        ("B.ability", &asset("", "activated -> $level")),
        ("Mage.actor", r#"(sets: ["Vitals"], abilities: [(ability: "A"), (ability: "B", level: 3)])"#),
    ]);
    arena.drive().spawn("Mage").unwrap();
    assert_eq!(arena.heard(), [3.0]);
}

const COUNT: &str = r#"add = SetVariable(name: "n", value: "n + 1"); wait = WaitDelay(seconds: 1);
    activated -> add -> $n -> wait"#;

#[test]
fn per_actor_runs_one_at_a_time_and_keeps_its_variables() {
    let mut arena = casting(COUNT);
    assert_eq!(arena.denial("A"), "it is already active");
    arena.until(1.0);
    arena.cast("A");
    assert_eq!(arena.heard(), [1.0, 2.0]);
    let running = arena.world.abilities(arena.hero).unwrap().next().unwrap();
    assert_eq!(running.variable("n"), Some(&PinValue::Number(2.0)));
}

#[test]
fn per_execution_runs_many_with_fresh_variables() {
    let mut arena = solo("instancing: PerExecution", COUNT);
    arena.cast("A");
    arena.cast("A");
    assert_eq!(arena.heard(), [1.0, 1.0]);
    assert_eq!(arena.running(), ["A", "A"]);
}

#[test]
fn non_instanced_finishes_at_once_and_may_not_wait() {
    let mut arena = solo("instancing: NonInstanced", "activated -> $1");
    arena.cast("A");
    assert_eq!((arena.heard(), arena.is_idle()), (vec![1.0], true));
    assert!(Library::compile(&project(&[("A.ability", &asset("instancing: NonInstanced", HOLD))])).is_err());
}

#[test]
fn a_retrigger_cancels_the_running_one_only_after_passing_every_check() {
    let mut arena = solo(r#"retrigger: true, requires: (when: "n < 2")"#, COUNT);
    arena.cast("A");
    arena.cast("A");
    assert_eq!(arena.denial("A"), "the condition in `requires` does not hold");
    assert_eq!((arena.endings(), arena.running()), (vec![true], vec!["A"]));
}

#[test]
fn it_grants_then_cancels_then_runs_its_graph() {
    let mut arena = caster(&[
        ("Walk.ability", &asset(r#"tags: ["Kind.Move"]"#, &format!("{HOLD}; ended -> $count(self, 'Busy')"))),
        ("Stop.ability", &asset(r#"grants: ["Busy"], cancels: ["Kind"]"#, "activated -> $2")),
    ]);
    arena.cast("Walk");
    arena.cast("Stop");
    assert_eq!((arena.heard(), arena.holds("Busy")), (vec![1.0, 2.0], 0));
}

#[test]
fn it_never_blocks_or_cancels_its_own_instances() {
    let mut arena =
        solo(r#"instancing: PerExecution, tags: ["Kind"], blocks: ["Kind"], cancels: ["Kind"]"#, HOLD);
    arena.cast("A");
    arena.cast("A");
    assert_eq!(arena.running(), ["A", "A"]);
}

#[test]
fn an_effect_blocks_and_cancels_only_while_it_is_not_inhibited() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"tags: ["Kind.Spell"]"#, HOLD)),
        ("Stun", r#"(duration: Infinite, blocks: ["Kind"], cancels: ["Kind"], ongoing: (none: ["Red"]))"#),
    ]);
    arena.cast("A");
    arena.wear("Stun");
    assert_eq!(arena.denial("A"), "blocked by Stun");
    arena.gain("Red");
    arena.cast("A");
    arena.wear("Stun");
    assert_eq!(arena.running(), ["A"]);
    arena.lose("Red");
    assert_eq!(arena.endings(), [true, true]);
}

#[test]
fn its_effects_have_its_level_its_owner_as_source_and_its_context() {
    let mut arena =
        novice(&[("A.ability", &asset("", r#"hit = ApplyEffect(effect: "Aura"); activated -> hit"#))]);
    let (gun, critical) = (arena.spawn(), arena.id("critical"));
    arena.grant("A", Grant::default().with_level(3.0).with_item(gun));
    let payload = Payload::at(arena.dummy).with_context(Context::default().with_field(critical, 1.0));
    arena.call(|game, hero, _| game.activate(hero, "A", &payload));
    let spec = arena.world.effects(arena.dummy).unwrap().next().unwrap().spec();
    assert_eq!((spec.level(), spec.source()), (3.0, arena.hero));
    let context = spec.context();
    assert_eq!(
        (context.ability(), context.causer(), context.field(critical)),
        (Some(arena.id("A")), Some(gun), 1.0)
    );
}

#[test]
fn one_instant_goes_ticks_expiries_cooldowns_tasks_and_then_calls() {
    let wait = "wait = WaitDelay(seconds: 2); activated -> wait -> $4";
    let on_cooldown = r#"gone = WaitTagRemoved(tag: "Wait"); pay = Commit; activated -> pay -> gone -> $3"#;
    let mut arena = caster(&[
        ("Task.ability", &asset("", wait)),
        ("Cool.ability", &asset(r#"cooldown: (seconds: 2, tags: ["Wait"])"#, on_cooldown)),
        ("Ends", r#"(duration: Seconds(2), on_expired: [Send(event: "Note", magnitude: 2)])"#),
        (
            "Ticks",
            r#"(duration: Infinite, period: (every: 2, on_application: false), execution: [Send(event: "Note", magnitude: 1)])"#,
        ),
    ]);
    arena.cast("Task");
    arena.cast("Cool");
    arena.apply_all(&["Ends", "Ticks"]);
    arena.until(2.0);
    arena.send("Note", 5.0);
    assert_eq!(arena.heard(), [1.0, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn tasks_due_together_go_by_start_then_by_actor_then_by_order() {
    let text = r#"wait = WaitDelay(seconds: "2 - floor(event.magnitude / 10)"); activated -> wait -> $event.magnitude"#;
    let mut arena = solo("instancing: PerExecution", text);
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.call(|game, _, dummy| game.grant(dummy, "A", Grant::default()));
    for (at, actor, label) in [(0.0, dummy, 1.0), (1.0, dummy, 13.0), (1.0, hero, 11.0), (1.0, hero, 12.0)] {
        arena.until(at);
        arena.drive().activate(actor, "A", &Payload::default().with_magnitude(label)).unwrap();
    }
    arena.until(2.0);
    assert_eq!(arena.heard(), [1.0, 11.0, 12.0, 13.0]);
}

#[test]
fn a_trigger_that_is_denied_does_not_try_again() {
    let mut arena = solo(r#"triggers: [TagPresent("Blue")], requires: (none: ["Red"])"#, HOLD);
    arena.gain("Red");
    arena.gain("Blue");
    arena.lose("Red");
    assert!(arena.is_idle());
}

#[test]
fn triggers_hear_an_event_before_tasks_do() {
    let mut arena = caster(&[
        ("A.ability", &asset("", r#"wait = WaitEvent(event: "Event.Go"); activated -> wait -> $2"#)),
        ("B.ability", &asset(r#"triggers: [Event("Event.Go")]"#, "activated -> $1")),
    ]);
    arena.cast("A");
    arena.send("Event.Go", 0.0);
    assert_eq!(arena.heard(), [1.0, 2.0]);
}
