//! Renames that reach into graphs.

use gasworks_schemas::Project;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::rename::{PinList, rename, rename_local, rename_pin, rename_section};

use crate::fixture::{ABILITY, PARTS, asset, check_fragments, file, project};

const USER: &str = r#"(graph: (
    nodes: {
        "call": Call(graph: "Double", arguments: {"amount": 1}),
        "leap": HostTask(task: "Leap", arguments: {"far": "active(self, 'X')"}),
        "play": PlayMontage(montage: "Swing", section: "Hold"),
        "jump": JumpToSection(montage: "Swing", section: "Hold"),
        "stop": CancelAbility(ability: "X"),
    },
    wires: [("activated.magnitude", "call.amount"), ("call.twice", "leap.far"), ("leap.flown", "play.rate"), ("leap.fell", "play")],
))"#;

fn files() -> Vec<(&'static str, &'static str)> {
    let others = [
        (ABILITY, USER),
        ("Glow.cue.ron", r#"(tag: "State")"#),
        ("Hero.actor.ron", r#"(lends: [(ability: "X")])"#),
    ];
    [PARTS, &others].concat()
}

/// Each name in these files means one thing, so a rename must come to the same as replacing its text.
#[track_caller]
fn assert_replaced(renamed: &Project, old: &str) {
    for (path, text) in files() {
        let (path, text) = (path.replace(old, "Fresh"), text.replace(old, "Fresh"));
        assert_eq!(renamed.asset(&path), Some(&asset(&path, &text)), "{old}");
    }
    assert_eq!(check_fragments(renamed), []);
}

#[test]
fn renaming_an_ability_or_a_part_of_one_updates_every_use() {
    use NameKind::{Ability, Cue, Graph, Montage, Task};
    for (kind, old) in [(Ability, "X"), (Graph, "Double"), (Montage, "Swing"), (Cue, "Glow"), (Task, "Leap")]
    {
        assert_replaced(&rename(&project(&files()), kind, old, "Fresh", false).unwrap(), old);
    }
}

#[test]
fn renaming_a_pin_updates_its_wires_arguments_and_formulas() {
    for (kind, owner, list, old) in [
        (NameKind::Graph, "Double", PinList::Inputs, "amount"),
        (NameKind::Graph, "Double", PinList::Outputs, "twice"),
        (NameKind::Task, "Leap", PinList::Inputs, "far"),
        (NameKind::Task, "Leap", PinList::Outputs, "flown"),
        (NameKind::Task, "Leap", PinList::Exits, "fell"),
    ] {
        assert_replaced(&rename_pin(&project(&files()), kind, owner, list, old, "Fresh").unwrap(), old);
    }
}

#[test]
fn renaming_a_section_updates_the_nodes_of_that_montage_alone() {
    let mut before = project(&files());
    before.insert(file("Other.montage.ron", r#"(length: 1, sections: [(name: "Hold", start: 0)])"#));
    before.insert(file(
        "Y.ability.ron",
        r#"(graph: (nodes: {"p": PlayMontage(montage: "Other", section: "Hold")}))"#,
    ));
    let after = rename_section(&before, "Swing", "Hold", "Fresh").unwrap();
    assert_replaced(&after, "Hold");
    assert_eq!(after.differences(&before).collect::<Vec<_>>(), ["Swing.montage.ron", ABILITY]);
}

#[test]
fn a_pin_or_a_section_cannot_take_a_name_that_is_in_use() {
    let project = project(&files());
    let taken = |name: &str| format!("the name `{name}` is taken; choose another");
    assert_eq!(rename_section(&project, "Swing", "Hold", "wind").unwrap_err().to_string(), taken("wind"));
    for (kind, owner, list, old, new) in [
        (NameKind::Graph, "Double", PinList::Inputs, "amount", "who"),
        (NameKind::Graph, "Double", PinList::Outputs, "twice", "returned"),
        (NameKind::Task, "Leap", PinList::Exits, "fell", "flown"),
    ] {
        assert_eq!(rename_pin(&project, kind, owner, list, old, new).unwrap_err().to_string(), taken(new));
    }
}

#[test]
fn a_variable_and_the_formula_input_that_hides_it_are_renamed_apart() {
    let ability = |variable: &str, input: &str| {
        let text = r#"(cooldown: (seconds: "$"), graph: (variables: [(name: "$")],
            nodes: {"get": GetVariable(name: "$"), "sum": Formula(inputs: ["@"], value: "@ + 1"), "set": SetVariable(name: "$", value: "$ + 1")},
            wires: [("get.value", "sum.@")]))"#;
        asset(ABILITY, &text.replace('$', variable).replace('@', input))
    };
    let node = FieldPath::of("graph").join("nodes").join(1);
    for (within, expected) in [(FieldPath::default(), ability("m", "n")), (node, ability("n", "m"))] {
        let mut renamed = ability("n", "n");
        rename_local(&mut renamed, &within, "n", "m");
        assert_eq!(renamed, expected);
    }
}
