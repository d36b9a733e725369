use gasworks_schemas::Project;
use gasworks_schemas::assets::BUILT_IN_CLOCKS;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::usages;
use gasworks_schemas::rename::{rename, rename_channel, rename_local};

use crate::fixture::{EFFECT, asset, file, problems, project, sample};

const HULL: (&str, &str) =
    ("Hull.attributes.ron", r#"(attributes: [(name: "Plating", channels: [(name: "Slows")])])"#);

#[track_caller]
fn renamed(project: &Project, kind: NameKind, old: &str, new: &str) -> Project {
    let renamed = rename(project, kind, old, new, false).unwrap();
    assert_eq!(problems(&renamed), [""; 0], "{old} to {new}");
    renamed
}

#[track_caller]
fn assert_holds(project: &Project, path: &str, text: &str) {
    assert_eq!(project.asset(path), Some(&asset(path, text)));
}

fn chance(formula: &str) -> String {
    format!("(chance: {formula:?})")
}

#[track_caller]
fn refusal(project: &Project, kind: NameKind, old: &str, new: &str) -> String {
    rename(project, kind, old, new, false).unwrap_err().to_string()
}

#[test]
fn a_rename_reaches_into_formulas_and_leaves_the_rest_of_their_text() {
    for (kind, old, new, before, after) in [
        (
            NameKind::Tag,
            "Data.Damage",
            "Data.Hurt",
            r#"caller( "data.damage",1 )"#,
            r#"caller( "Data.Hurt",1 )"#,
        ),
        (
            NameKind::Attribute,
            "Health",
            "HP",
            "target.health/base(target.MaxHealth)",
            "target.HP/base(target.MaxHealth)",
        ),
        (NameKind::Attribute, "Health", "Hit points", "target.Vitals.Health", "target.Vitals.'Hit points'"),
        (
            NameKind::Set,
            "Vitals",
            "Body.2",
            "target.Vitals.Health + target.Speed",
            "target.Body.'2'.Health + target.Speed",
        ),
        (NameKind::Curve, "Fire", "Hell's fire", "curve('Fire', 1)", r#"curve("Hell's fire", 1)"#),
        (
            NameKind::Effect,
            "Burn",
            "燃焼",
            "stacks(target, 'Burn') * stacks",
            "stacks(target, '燃焼') * stacks",
        ),
        (NameKind::Context, "critical", "not", "context.critical", "context.'not'"),
        (NameKind::Function, "Roll", "Dice", "custom('Roll', 6)", "custom('Dice', 6)"),
    ] {
        assert_holds(
            &renamed(&project(&[(EFFECT, &chance(before))]), kind, old, new),
            EFFECT,
            &chance(after),
        );
    }
}

#[test]
fn a_namesake_of_another_kind_is_left_alone() {
    let before =
        project(&[("Fire.effect.ron", "()"), (EFFECT, &chance("curve('Fire', stacks(target, 'Fire'))"))]);
    assert_holds(
        &renamed(&before, NameKind::Effect, "Fire", "Ice"),
        EFFECT,
        &chance("curve('Fire', stacks(target, 'Ice'))"),
    );
}

#[test]
fn an_assets_file_is_renamed_in_its_folder_with_the_same_text() {
    let text = "( duration : 1, actors: {\"a\": (template: \"Dummy\")} ) // untidy";
    let before = project(&[("tests/S.scenario.ron", text)]);
    let after = renamed(&before, NameKind::Scenario, "s", "Duel");
    assert_eq!(after.file("tests/Duel.scenario.ron").unwrap().text(), text);
    assert!(after.file("tests/S.scenario.ron").is_none());

    let after = renamed(&before, NameKind::Actor, "Dummy", "DUMMY");
    assert!(after.file("DUMMY.actor.ron").is_some() && after.file("Dummy.actor.ron").is_none());
    assert!(
        after.file("tests/S.scenario.ron").unwrap().text().ends_with("\"DUMMY\"),\n    },\n) // untidy\n")
    );
}

#[test]
fn a_tag_takes_those_below_it_along_and_no_others() {
    let before = project(&[
        ("More.tags.ron", r#"(tags: {"State.BurningMan": ""})"#),
        (EFFECT, r#"(tags: ["state.burning", "State.Burning.Badly", "State.BurningMan", "State"])"#),
    ]);
    let after = renamed(&before, NameKind::Tag, "State.Burning", "Fire");
    assert_holds(&after, EFFECT, r#"(tags: ["Fire", "Fire.Badly", "State.BurningMan", "State"])"#);
}

#[test]
fn a_parent_tag_stays_declared_while_it_is_used() {
    let after = renamed(&project(&[(EFFECT, r#"(tags: ["Data"])"#)]), NameKind::Tag, "Data.Damage", "Hurt");
    assert_holds(&after, EFFECT, r#"(tags: ["Data"])"#);
}

#[test]
fn taking_another_sets_name_makes_every_use_of_either_say_which() {
    let before = project(&[HULL, (EFFECT, &chance("target.Plating + target.Health"))]);
    let shared = renamed(&before, NameKind::Attribute, "Plating", "Health");
    assert_holds(&shared, EFFECT, &chance("target.Hull.Health + target.Vitals.Health"));
    assert_eq!(
        refusal(&shared, NameKind::Attribute, "Health", "HP"),
        "2 sets have an attribute `Health`; write `Hull.Health` or `Vitals.Health`",
    );
    let apart = renamed(&shared, NameKind::Attribute, "Vitals.Health", "HP");
    assert_holds(&apart, EFFECT, &chance("target.Hull.Health + target.Vitals.HP"));
}

#[test]
fn a_redirect_keeps_the_old_name_working_with_a_warning() {
    let mut after = rename(&project(&[]), NameKind::Tag, "State.Burning", "Fire", true).unwrap();
    after.insert(file(EFFECT, r#"(tags: ["State.Burning.Badly"])"#));
    let said = "`State.Burning.Badly` is an old name, kept by a redirect; write `Fire.Badly`";
    assert_eq!(problems(&after), [format!("{EFFECT}:1:9: {said}")]);
    assert!(!after.check()[0].is_error());
}

#[test]
fn redirects_follow_later_renames() {
    let mut project = project(&[("Hero.attributes.ron", r#"(extends: "Vitals")"#)]);
    for (kind, old, new) in [
        (NameKind::Attribute, "Health", "HP"),
        (NameKind::Set, "Vitals", "Body"),
        (NameKind::Attribute, "HP", "Life"),
    ] {
        project = rename(&project, kind, old, new, true).unwrap();
    }
    assert_eq!(problems(&project), [""; 0]);
    let names = Names::new(&project);
    for old in ["Health", "HP", "Vitals.Health", "Vitals.HP", "Vitals.Life", "Body.Health", "Hero.Health"] {
        let found = names.find(NameKind::Attribute, old).map(|index| names.name(NameKind::Attribute, index));
        assert_eq!(found, Ok("Body.Life"), "{old}");
    }
}

#[test]
fn renaming_back_removes_the_redirect() {
    for (kind, name) in
        [(NameKind::Effect, "Burn"), (NameKind::Attribute, "Health"), (NameKind::Tag, "State")]
    {
        let there = rename(&project(&[]), kind, name, "Other", true).unwrap();
        assert_eq!(renamed(&there, kind, "Other", name).settings().unwrap().redirects, []);
    }
}

#[test]
fn a_name_that_is_unknown_taken_or_impossible_is_refused() {
    let extra = ("Hero.attributes.ron", r#"(extends: "Vitals", attributes: [(name: "Mana")])"#);
    let mut project = rename(&project(&[extra, (EFFECT, "()")]), NameKind::Effect, "X", "Y", true).unwrap();
    project.insert(file("Child.effect.ron", r#"(parent: "X")"#));
    for (kind, old, new, said) in [
        (NameKind::Effect, "Brun", "A", "no effect `Brun`; did you mean `Burn`?"),
        (NameKind::Effect, "Burn", "y", "the name `y` is taken; choose another"),
        (
            NameKind::Effect,
            "Burn",
            "X",
            "some files still call `Y` by its old name `X`; write `Y` there first",
        ),
        (
            NameKind::Effect,
            "Burn",
            "../A",
            "this name cannot hold `/`, since that would put the file in another folder",
        ),
        (NameKind::Effect, "Burn", "", "a name cannot be empty"),
        (NameKind::Tag, "Data.Damage", "State", "the name `State` is taken; choose another"),
        (NameKind::Tag, "Data", "A..B", "a dot needs a word on each side"),
        (NameKind::Attribute, "Health", "Mana", "the name `Mana` is taken; choose another"),
        (NameKind::Attribute, "Health", "A.B", "this name cannot hold `.`"),
    ] {
        assert_eq!(refusal(&project, kind, old, new), said);
    }
}

#[test]
fn a_tag_is_not_moved_so_deep_that_those_below_it_break() {
    let deepest = ["A"; 32].join(".");
    assert_eq!(
        refusal(&project(&[]), NameKind::Tag, "Data", &deepest),
        "a name cannot have more than 32 parts"
    );
}

#[test]
fn a_file_without_the_name_keeps_its_bytes() {
    let before = project(&[("N.curve.ron", "( keys: [(1, NaN)] )"), (EFFECT, r#"( parent : "Burn" )"#)]);
    let after = rename(&before, NameKind::Effect, "Burn", "Blaze", false).unwrap();
    assert_eq!(
        after.differences(&before).collect::<Vec<_>>(),
        ["Blaze.effect.ron", EFFECT, "Burn.effect.ron"]
    );
}

#[test]
fn a_broken_file_is_never_rewritten() {
    for text in [r#"(parent: "burn", chanse: 1)"#, r#"(parnet: "Burn")"#, r#"(parent: "Burn""#] {
        let project = project(&[(EFFECT, text)]);
        let said = "X.effect.ron cannot be read whole, so it cannot be updated; fix it first";
        assert_eq!(refusal(&project, NameKind::Effect, "Burn", "Blaze"), said);
        let unrelated = rename(&project, NameKind::Curve, "Fire", "Ice", false).unwrap();
        assert_eq!(unrelated.file(EFFECT).unwrap().text(), text);
    }
}

#[test]
fn a_formula_that_does_not_parse_cannot_be_left_with_the_old_name() {
    let project = project(&[(EFFECT, &chance("(target.Health"))]);
    let said = "X.effect.ron has a formula with a mistake at `chance`, so it cannot be updated; fix it first";
    assert_eq!(refusal(&project, NameKind::Attribute, "Health", "HP"), said);
    assert!(rename(&project, NameKind::Attribute, "Speed", "Pace", false).is_ok());
}

#[test]
fn nothing_in_a_newer_project_is_renamed() {
    let newer = project(&[("gasworks.ron", "(format: 2)")]);
    assert!(refusal(&newer, NameKind::Effect, "Burn", "Blaze").contains("newer format"));
    assert!(rename_channel(&newer, "Speed", "Slows", "Snares").is_err());
}

#[test]
fn a_channel_is_renamed_for_its_own_attribute_only() {
    let effect = |channel: &str| {
        format!(
            r#"(duration: Infinite, modifiers: [
                (attribute: "Speed", op: Add, magnitude: "up_to(target.Plating, 'Slows')", channel: "{channel}"),
                (attribute: "Plating", op: Add, magnitude: "up_to(target.Speed, '{channel}')", channel: "Slows"),
            ])"#
        )
    };
    let before = project(&[HULL, (EFFECT, &effect("slows"))]);
    let after = rename_channel(&before, "Speed", "Slows", "Snares").unwrap();
    assert_holds(&after, EFFECT, &effect("Snares"));
    assert_eq!(problems(&after), [""; 0]);
    for (old, new) in [("Default", "A"), ("Slows", "default"), ("Nope", "A"), ("Slows", "")] {
        assert!(rename_channel(&before, "Speed", old, new).is_err(), "{old} to {new}");
    }
}

#[test]
fn a_let_is_renamed_in_its_own_list_from_where_it_is_declared() {
    let effect = |name: &str| {
        let run = |name| {
            format!(r#"[Let(name: "{name}", value: "level"), Set(name: "{name}", value: "{name} + 1")]"#)
        };
        asset(EFFECT, &format!("(on_applied: {}, execution: {})", run("level"), run(name)))
    };
    let mut edited = effect("level");
    rename_local(&mut edited, &FieldPath::of("execution"), "level", "rank");
    assert_eq!(edited, effect("rank"));
}

#[test]
fn a_scenarios_actor_is_renamed_in_steps_and_formulas() {
    let scenario = |name: &str, word: &str| {
        let text = format!(
            r#"(duration: 1, actors: {{"{name}": ()}}, steps: [
                (at: 0, do: Apply(effect: "Burn", source: "{name}", target: "{name}")),
                (at: 0, do: Expect(value: "{word}.Burn + stacks({word}, 'Burn', {word})", is: 1)),
            ])"#
        );
        asset("S.scenario.ron", &text)
    };
    let mut edited = scenario("burn", "burn");
    rename_local(&mut edited, &FieldPath::default(), "burn", "player 1");
    assert_eq!(edited, scenario("player 1", "'player 1'"));
}

#[test]
fn a_parameter_is_renamed_in_its_stand_in() {
    let settings = |name: &str| {
        let function = format!(r#"(name: "F", parameters: ["{name}"], stand_in: "2 * {name}")"#);
        asset("gasworks.ron", &format!("(format: 1, functions: [{function}])"))
    };
    let mut edited = settings("a");
    rename_local(&mut edited, &FieldPath::of("functions").join(0), "a", "b");
    assert_eq!(edited, settings("b"));
}

#[test]
fn every_name_in_the_sample_can_be_renamed_and_renamed_back() {
    let sample = sample();
    let (names, uses) = (Names::new(&sample), usages(&sample).count());
    for kind in NameKind::ALL.iter().copied() {
        for old in names
            .written_names(kind)
            .filter(|name| kind != NameKind::Clock || !BUILT_IN_CLOCKS.contains(name))
        {
            let new = format!("{old} 新");
            let there = renamed(&sample, kind, old, &new);
            assert_eq!(usages(&there).count(), uses);
            assert!(rename(&there, kind, &new, old, false).unwrap() == sample, "{old}");
        }
    }
}
