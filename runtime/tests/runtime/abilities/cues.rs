//! From a cue's tag to the cue assets that play.

use super::caster::*;

fn played(arena: &mut Arena) -> Vec<String> {
    arena.picked(|event, library| match event.kind {
        EventKind::CuePlayed { cue, phase, .. } => Some(format!("{} {phase:?}", library.name(cue))),
        EventKind::CueDestroyed { cue, .. } => Some(format!("{} gone at {}", library.name(cue), event.at)),
        _ => None,
    })
}

fn parameters(arena: &mut Arena) -> Vec<CueParameters> {
    arena.picked(|event, _| match &event.kind {
        EventKind::CuePlayed { parameters, .. } => Some(parameters.clone()),
        _ => None,
    })
}

fn loops(arena: &Arena) -> usize {
    arena.world.looping_cues(arena.dummy).unwrap().count()
}

const SHINE: File<'_> = ("Shine", r#"(duration: Infinite, cues: ["Cue.Glow"], ongoing: (none: ["Red"]))"#);
const GLOW: File<'_> = ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping, linger: 2)"#);
const STARTS: [&str; 2] = ["Glow OnActive", "Glow WhileActive"];

#[test]
fn the_nearest_cue_that_handles_a_moment_plays_and_those_above_unless_it_overrides() {
    let cases = [
        ("", &["Near Executed", "Top Executed"][..]),
        ("overrides: true", &["Near Executed"]),
        ("overrides: true, handles: [Removed]", &["Top Executed"]),
    ];
    for (fields, expected) in cases {
        let mut arena = novice(&[
            ("Clang", r#"(cues: ["Cue.Hit.Metal"])"#),
            ("Top.cue", r#"(tag: "Cue")"#),
            ("Near.cue", &format!(r#"(tag: "Cue.Hit", {fields})"#)),
            ("Beside.cue", r#"(tag: "Cue.Hit.Wood")"#),
        ]);
        arena.apply("Clang");
        assert_eq!(played(&mut arena), expected);
    }
}

#[test]
fn every_tick_plays_its_cue_and_none_is_dropped() {
    let rain = r#"(duration: Seconds(1), period: (every: 0.01), cues: ["Cue.Hit"])"#;
    let mut arena = novice(&[("Rain", rain), ("Drop.cue", r#"(tag: "Cue.Hit")"#)]);
    arena.apply_all(&["Rain"; 3]);
    arena.until(1.0);
    assert_eq!(played(&mut arena), ["Drop Executed"; 3 * 101]);
}

#[test]
fn the_first_translation_that_holds_swaps_the_tag() {
    let rules = r#"(tag: "Cue.Hit", translations: [
        (target_requires: (all: ["Red"]), to: "Cue.Hit.Metal"), (source_requires: (all: ["Green"]), to: "Cue.Hit.Wood")])"#;
    let mut arena = novice(&[
        ("Clang", r#"(cues: ["Cue.Hit"])"#),
        ("Plain.cue", rules),
        ("Metal.cue", r#"(tag: "Cue.Hit.Metal", overrides: true)"#),
        ("Wood.cue", r#"(tag: "Cue.Hit.Wood")"#),
    ]);
    arena.apply("Clang");
    arena.gain("Green");
    arena.apply("Clang");
    arena.tag("Red");
    arena.apply("Clang");
    assert_eq!(
        played(&mut arena.clone()),
        ["Plain Executed", "Wood Executed", "Plain Executed", "Metal Executed"]
    );
    let last = parameters(&mut arena).pop().unwrap();
    assert_eq!((last.sent, last.matched), (arena.id("Cue.Hit"), arena.id("Cue.Hit.Metal")));
}

#[test]
fn a_translated_loop_is_taken_off_as_it_came_on() {
    let mut arena = novice(&[
        SHINE,
        (
            "Glow.cue",
            r#"(tag: "Cue.Glow", translations: [(target_requires: (all: ["Green"]), to: "Cue.Hit")])"#,
        ),
        ("Moss.cue", r#"(tag: "Cue.Hit", kind: Looping)"#),
    ]);
    arena.tag("Green");
    arena.apply("Shine");
    arena.untag("Green");
    arena.remove("Shine");
    assert_eq!(played(&mut arena), ["Moss OnActive", "Moss WhileActive", "Moss Removed", "Moss gone at 0 s"]);
}

#[test]
fn a_looping_cue_has_one_instance_until_its_last_holder_goes_and_then_lingers() {
    let text = format!(r#"add = AddCue(cue: "Cue.Glow", on: Target); activated -> add; {HOLD}"#);
    let mut arena = caster(&[SHINE, GLOW, ("A.ability", &asset("", &text))]);
    arena.apply_all(&["Shine", "Shine"]);
    arena.cast("A");
    arena.remove("Shine");
    assert_eq!((played(&mut arena), loops(&arena)), (STARTS.map(String::from).to_vec(), 1));
    arena.confirm();
    assert_eq!(loops(&arena), 0);
    arena.until(9.0);
    assert_eq!(played(&mut arena), ["Glow Removed", "Glow gone at 2 s"]);
}

#[test]
fn inhibition_removes_a_cue_and_a_resume_while_it_lingers_keeps_its_instance() {
    let mut arena = novice(&[SHINE, GLOW]);
    arena.apply("Shine");
    arena.tag("Red");
    arena.until(1.0);
    arena.untag("Red");
    arena.until(9.0);
    assert_eq!(played(&mut arena), [&STARTS[..], &["Glow Removed"], &STARTS].concat());
}

#[test]
fn a_new_avatar_gets_while_active_only_and_a_despawn_does_not_linger() {
    let mut arena = novice(&[SHINE, GLOW]);
    arena.apply_all(&["Shine", "Shine"]);
    arena.events();
    arena.call(|game, _, dummy| game.swap_avatar(dummy, 1));
    arena.call(|game, _, dummy| game.despawn(dummy));
    assert_eq!(played(&mut arena), ["Glow WhileActive", "Glow Removed", "Glow gone at 0 s"]);
}

#[test]
fn an_ability_holds_a_cue_once_and_can_take_off_only_its_own() {
    let text = r#"add = AddCue(cue: "Cue.Glow", on: Target); again = AddCue(cue: "Cue.Glow", on: Target);
        take = RemoveCue(cue: "Cue.Glow", on: Target); more = RemoveCue(cue: "Cue.Glow", on: Target); hold = WaitConfirm;
        activated -> add -> again -> take -> more -> hold"#;
    for others in [0, 1] {
        let mut arena = caster(&[SHINE, GLOW, ("A.ability", &asset("", text))]);
        arena.apply_all(&["Shine"][..others]);
        arena.cast("A");
        assert_eq!(loops(&arena), others);
    }
}

#[test]
fn a_cue_gets_its_executions_own_change_before_bounds_and_both_actors_tags() {
    let blow = r#"(cues: ["Cue.Hit.Metal"], execution: [Apply(effect: "Hit")], modifiers: [
        (attribute: "Damage", op: Add, magnitude: "5 * level"), (attribute: "Mana", op: Add, magnitude: -80)])"#;
    let mut arena = novice(&[
        ("Blow", blow),
        ("First.cue", r#"(tag: "Cue.Hit.Metal", range: (10, 50))"#),
        ("Mana.cue", r#"(tag: "Cue.Hit", attribute: "Mana", range: (0, 50))"#),
    ]);
    arena.gain("Red");
    arena.tag("Green");
    arena.apply_spec(arena.spec("Blow").with_level(2.0).with_stacks(2));
    let [first, mana] = &parameters(&mut arena)[..] else { panic!() };
    assert_eq!(
        [first.magnitude, first.normalised, mana.magnitude, mana.normalised],
        [20.0, 0.25, -160.0, 1.0]
    );
    assert_eq!((first.level, first.stacks, first.source), (2.0, 2, arena.hero));
    assert_eq!(
        (&*first.source_tags, &*first.target_tags),
        (&[arena.id("Red")][..], &[arena.id("Green")][..])
    );
}

#[test]
fn a_node_plays_a_cue_with_its_number_and_the_abilitys_context() {
    let text = r#"play = PlayCue(cue: "Cue.Hit", magnitude: "self.Strength"); activated -> play"#;
    let spark = r##"(tag: "Cue.Hit", local: true, look: Number, colour: "#ff8000", resource: "fx/spark")"##;
    let mut arena = caster(&[("A.ability", &asset("", text)), ("Spark.cue", spark)]);
    arena.cast("A");
    let [cue] = &parameters(&mut arena)[..] else { panic!() };
    assert_eq!((cue.magnitude, cue.context.ability()), (10.0, Some(arena.id("A"))));
    let info = arena.world.library().cue("Spark").unwrap();
    assert_eq!(
        (info.is_local(), info.look(), info.colour(), info.resource()),
        (true, Look::Number, [255, 128, 0], "fx/spark")
    );
}

#[test]
fn translations_that_form_a_ring_stop_after_eight_swaps() {
    let mut arena = novice(&[
        ("Clang", r#"(cues: ["Cue.Hit.Metal"])"#),
        ("Metal.cue", r#"(tag: "Cue.Hit.Metal", translations: [(to: "Cue.Hit.Wood")])"#),
        ("Wood.cue", r#"(tag: "Cue.Hit.Wood", translations: [(to: "Cue.Hit.Metal")])"#),
    ]);
    arena.apply("Clang");
    assert_eq!(played(&mut arena), ["Metal Executed"]);
}
