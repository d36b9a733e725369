//! Reactions to effects that arrive or are blocked.

use super::shorthand::*;

const STUN: File<'_> = ("Stun", r#"(duration: Seconds(4), grants: ["State.Debuff.Stun"])"#);

#[test]
fn the_source_and_then_the_target_change_the_duration_and_hear_of_the_stacks() {
    let both = |before: &str, change: &str, after: &str, sign: &str| {
        reacting("", &[on(before, &set("amount", change)), on(after, &note(&format!("{sign}amount")))])
    };
    let mut arena = novice(&[
        STUN,
        ("Cruel", &both("Applying State.Debuff", "amount + 2", "Applied State.Debuff", "")),
        ("Tough", &both("Receiving State.Debuff", "amount / 2", "Received State.Debuff", "-")),
    ]);
    arena.apply("Tough");
    arena.wear("Cruel");
    let [stun, haste] = [arena.apply_stacks("Stun", 5), arena.apply("Haste")].map(Option::unwrap);
    assert_eq!([arena.remaining(stun), arena.remaining(haste)], [(4.0 + 2.0) / 2.0, 2.0]);
    assert_eq!(arena.heard(), [5.0, -5.0]);
}

#[test]
fn leaving_no_time_refuses_the_effect_and_spares_the_later_reactions() {
    let ward = upon("Receiving State.Debuff", &(set("amount", "0") + "RemoveSelf()"));
    let mut arena = novice(&[STUN, ("Ward", &ward)]);
    arena.apply_all(&["Ward", "Ward"]);
    let resisted = Some(Refusal::Resisted(arena.id("Ward")));
    assert_eq!([(); 3].map(|()| arena.refusal("Stun")), [resisted, resisted, None]);
}

#[test]
fn an_endless_effect_can_be_given_an_end_and_an_instant_one_has_no_time_to_lose() {
    let mut arena = novice(&[
        ("Tough", &upon("Receiving Red", &(note("amount > 99") + &set("amount", "min(amount / 2, 3)")))),
        ("Curse", r#"(duration: Infinite, tags: ["Red"])"#),
        ("Burn", r#"(parent: "Hit", tags: ["Red"])"#),
    ]);
    arena.apply_all(&["Tough", "Burn"]);
    let curse = arena.apply("Curse").unwrap();
    assert_eq!((arena.remaining(curse), arena.wounds(), arena.heard()), (3.0, [0.0, 10.0], vec![0.0, 1.0]));
}

#[test]
fn what_the_checks_refuse_is_not_answered() {
    let mut arena = novice(&[
        STUN,
        ("Ear", &upon("Receiving State", &note("1"))),
        ("Dud", r#"(parent: "Stun", chance: 0)"#),
    ]);
    arena.apply("Ear");
    assert_eq!((arena.refusal("Dud"), arena.heard()), (Some(Refusal::Chance), vec![]));
}

#[test]
fn a_join_goes_by_the_stack_as_the_reactions_left_it() {
    let fields = r#"tags: ["Red"], stacking: (limit: 9), vars: {"n": "n + 1"}"#;
    let mut arena = novice(&[
        (
            "Meter",
            &reacting(fields, &[on("Receiving Red", &set("n", "10 * n")), on("Received Red", &note("n"))]),
        ),
        ("Wiper", &upon("Receiving Red", r#"Remove(effect: "Meter")"#)),
    ]);
    arena.apply("Meter");
    let meter = arena.apply("Meter");
    assert_eq!((arena.vars(meter), arena.stacks("Meter"), arena.heard()), (vec![11.0], 2, vec![]));
    arena.apply("Wiper");
    let meter = arena.apply("Meter");
    assert_eq!((arena.vars(meter), arena.stacks("Meter")), (vec![1.0], 1));
}

#[test]
fn only_the_oldest_immunity_that_matches_hears_that_it_blocked() {
    let steps = note("level") + &note("amount + has(effect, 'Red')") + &strike_back("1") + "RemoveSelf()";
    let ward = reacting(r#"immunities: [(effect_tags: (any: ["State.Debuff"]))]"#, &[on("Blocked", &steps)]);
    let mut arena = novice(&[STUN, ("Ward", &ward), ("Deaf", &upon("Blocked", &note("99")))]);
    arena.apply_all(&["Deaf", "Ward"]);
    arena.apply_level("Ward", 2.0);
    let stun = arena.spec("Stun").with_stacks(5).with_tag(arena.id("Red"));
    assert_eq!([(); 3].map(|()| arena.try_spec(stun.clone()).is_ok()), [false, false, true]);
    assert_eq!((arena.heard(), arena.wounds()), (vec![1.0, 6.0, 2.0, 6.0], [2.0, 0.0]));
}

#[test]
fn in_on_removed_other_is_whoever_removed_it() {
    let mut arena = novice(&[
        ("Trap", &format!(r#"(duration: Infinite, tags: ["Red"], on_removed: [{}])"#, strike_back("7"))),
        ("Purge", r#"(removes: ["Red"])"#),
    ]);
    arena.apply_between("Trap", arena.dummy, arena.dummy);
    arena.apply_all(&["Purge", "Trap"]);
    arena.remove("Trap");
    assert_eq!(arena.wounds(), [7.0, 0.0]);
}
