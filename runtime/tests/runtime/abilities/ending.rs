//! Ending, once, whatever sets it off and from wherever.

use super::caster::*;

pub const LENDER_FIELDS: &str = r#"grants: ["Busy"], blocks: ["Kind"]"#;

/// Takes all that an ability can hold, and leaves by `lent`.
pub const LENDER: &str = r#"aura = ApplyEffect(effect: "Aura", until_ended: true); red = AddTag(tag: "Red", until_ended: true);
    glow = AddCue(cue: "Cue.Glow", on: Target); play = PlayMontage(montage: "Swing"); listen = WaitEvent(event: "Event.Hit");
    lent = Sequence(count: 1); activated -> aura -> red -> glow -> play; glow -> listen -> $666; glow -> lent;"#;

pub const GLOW: File<'_> = ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping)"#);

#[track_caller]
pub fn assert_nothing_is_left<H: Host>(arena: &mut Arena<H>) {
    if arena.world.contains(arena.hero) {
        assert!(arena.is_idle());
        assert_eq!((arena.holds("Busy"), arena.holds("Red")), (0, 0));
        assert_eq!(arena.world.montages(arena.hero).unwrap().count(), 0);
    }
    assert_eq!((arena.effects(), arena.world.looping_cues(arena.dummy).unwrap().count()), (vec![], 0));
    let events = arena.events();
    let count = |test: fn(&EventKind) -> bool| events.iter().filter(|event| test(&event.kind)).count();
    assert_eq!(
        count(|kind| matches!(kind, EventKind::Activated { .. })),
        count(|kind| matches!(kind, EventKind::Ended { .. }))
    );
    assert_eq!(
        count(|kind| matches!(kind, EventKind::TaskStarted { .. })),
        count(|kind| matches!(kind, EventKind::TaskEnded { .. }))
    );
    arena.until(arena.world.now().seconds() + 100.0);
    assert_eq!(arena.events(), []);
}

#[test]
fn ended_runs_once_while_all_is_still_held_and_no_other_wire_runs() {
    for (node, cancelled) in [("End", 0.0), ("Cancel", 1.0)] {
        let text = format!(
            "{LENDER} stop = {node}; lent -> stop; lent -> $666; ended.cancelled -> $0.magnitude;
            ended -> $0 -> $has(self, 'Busy') + has(self, 'Red') + has(target, 'Blue')"
        );
        let mut arena = caster(&[("A.ability", &asset(LENDER_FIELDS, &text)), GLOW]);
        arena.cast("A");
        assert_eq!(
            (arena.clone().heard(), arena.clone().endings()),
            (vec![cancelled, 3.0], vec![cancelled == 1.0])
        );
        assert_nothing_is_left(&mut arena);
    }
}

#[test]
fn it_ends_when_its_last_task_is_done() {
    let mut arena = casting(
        "a = WaitDelay(seconds: 1); b = WaitDelay(seconds: 3); activated -> a; activated -> b; ended -> $1",
    );
    arena.until(9.0);
    assert_eq!((arena.clone().timeline(), arena.endings()), (vec![(3.0, 1.0)], vec![false]));
}

#[test]
fn ended_can_neither_wait_nor_end_again_nor_restart_the_ability() {
    let text = r#"wait = WaitDelay(seconds: 0); again = ActivateAbility(ability: "A"); stop = Cancel;
        ended -> wait -> $666; ended -> again -> $666; again.failed -> $1 -> stop"#;
    let mut arena = solo("retrigger: true", text);
    arena.cast("A");
    assert_eq!((arena.clone().heard(), arena.endings()), (vec![1.0], vec![false]));
}

#[test]
fn what_its_end_sets_off_can_start_it_again() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"grants: ["Busy"]"#, HOLD)),
        (
            "B.ability",
            &asset(
                "",
                r#"free = WaitTagRemoved(tag: "Busy"); go = ActivateAbility(ability: "A"); activated -> free -> go"#,
            ),
        ),
    ]);
    arena.cast("A");
    arena.cast("B");
    arena.cancel("A");
    assert_eq!((arena.running(), arena.holds("Busy")), (vec!["A"], 1));
}

struct Reaper;

impl Host for Reaper {
    fn custom_step(&mut self, _: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        commands.despawn(call.source);
    }
}

#[test]
fn an_ability_can_revoke_cancel_restart_or_despawn_itself_from_anywhere() {
    let deeds = [
        r#"RemoveEffect(effect: "Form", from: Owner)"#,
        r#"ApplyEffect(effect: "Stun", to: Owner)"#,
        r#"ApplyEffect(effect: "Reap", to: Owner)"#,
        r#"SendEvent(event: "Event.Go")"#,
        r#"ActivateAbility(ability: "A")"#,
        "Cancel",
    ];
    let places =
        ["lent", "play.notify", "play.blend_out", "play.completed", "play.cancelled", "listen", "ended"];
    let lender = LENDER.replace(" -> $666", "");
    let others = [
        GLOW,
        ("Form", r#"(duration: Infinite, abilities: [(ability: "A"), (ability: "Spoil")])"#),
        ("Stun", r#"(cancels: ["Kind"])"#),
        ("Reap", r#"(execution: [Custom(name: "Reap")])"#),
        ("Spoil.ability", &asset(r#"triggers: [Event("Event.Go")], cancels: ["Kind"]"#, "")),
    ];
    for (deed, place) in deeds.into_iter().flat_map(|deed| places.map(|place| (deed, place))) {
        let text = format!(
            r#"{lender} once = Branch(condition: "n == 0"); mark = SetVariable(name: "n", value: 1); deed = {deed};
            hold = WaitConfirm; glow -> hold; {place} -> once -> mark -> deed"#
        );
        let ability = asset(&format!(r#"{LENDER_FIELDS}, tags: ["Kind"], retrigger: true"#), &text);
        let mut arena = novice(&[&others[..], &[("A.ability", &ability)]].concat()).hosted_by(Reaper);
        arena.wear("Form");
        arena.cast("A");
        arena.until(if matches!(place, "play.cancelled" | "ended") { 0.5 } else { 3.0 });
        let hero = arena.hero;
        for _restart in 0..2 {
            let _despawned = arena.drive().cancel_matching(hero, &AbilityFilter::default());
        }
        println!("{deed} from {place}");
        assert_nothing_is_left(&mut arena);
    }
}

#[test]
fn despawning_in_mid_cast_runs_no_wire_and_takes_back_what_was_lent() {
    let text = format!("{LENDER} ended -> $666; play.cancelled -> $666");
    let mut arena = caster(&[("A.ability", &asset(LENDER_FIELDS, &text)), GLOW]);
    arena.cast("A");
    arena.call(|game, hero, _| game.despawn(hero));
    assert_eq!((arena.clone().heard(), arena.clone().endings()), (vec![], vec![true]));
    assert_nothing_is_left(&mut arena);
}

#[test]
fn an_effect_that_cancels_the_ability_which_lends_it_is_taken_back() {
    let text = r#"put = ApplyEffect(effect: "Stun", to: Owner, until_ended: true); activated -> put -> $666"#;
    let mut arena = caster(&[
        ("A.ability", &asset(r#"tags: ["Kind"]"#, text)),
        ("Stun", r#"(duration: Infinite, grants: ["Red"], cancels: ["Kind"])"#),
    ]);
    arena.cast("A");
    assert_eq!((arena.heard(), arena.holds("Red")), (vec![], 0));
}

#[test]
fn a_stack_that_denies_a_second_aura_stays_until_that_has_ended_too() {
    let aura = r#"give = ApplyEffect(effect: "Ward", until_ended: true); hold = WaitConfirm; activated -> give -> hold"#;
    let ward = ("Ward", "(duration: Infinite, stacking: (by: Target, limit: 1, overflow: (then: Deny)))");
    let mut arena = caster(&[("A.ability", &asset("instancing: PerExecution", aura)), ward]);
    let stacks = [arena.cast("A"), arena.cast("A")].map(|aura| {
        arena.drive().cancel(aura).unwrap();
        arena.stacks("Ward")
    });
    assert_eq!(stacks, [1, 0]);
}

#[test]
fn a_full_stack_stays_for_as_long_as_enough_givers_do() {
    let aura = r#"give = ApplyEffect(effect: "Ward", until_ended: true); hold = WaitConfirm; activated -> give -> hold"#;
    let ward = ("Ward", "(duration: Infinite, stacking: (by: Target, limit: 2))");
    let arena = caster(&[("A.ability", &asset("instancing: PerExecution", aura)), ward]);
    // Three auras, and perhaps a plain application before or among them.
    for (plain_at, left) in [(None, [2, 1, 0]), (Some(0), [2, 2, 1]), (Some(2), [2, 2, 1])] {
        let mut arena = arena.clone();
        let auras = [0, 1, 2].map(|place| {
            (plain_at == Some(place)).then(|| arena.apply("Ward"));
            arena.cast("A")
        });
        let stacks = auras.map(|aura| {
            (arena.world, _) =
                World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap();
            arena.drive().cancel(aura).unwrap();
            arena.stacks("Ward")
        });
        assert_eq!(stacks, left, "{plain_at:?}");
    }
}
