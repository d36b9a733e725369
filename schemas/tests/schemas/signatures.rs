//! Saved worlds hold the checksums of these texts. No line of `signatures.txt` may change: a new kind of node adds one.

use gasworks_schemas::assets::Side;
use gasworks_schemas::assets::{Asset, Node};
use gasworks_schemas::graph::Field;
use gasworks_schemas::graph::{Setting, Wiring, graph_signature, montage_signature};
use gasworks_schemas::names::Names;

use crate::fixture::*;

const PINNED: &str = include_str!("signatures.txt");

/// Every kind of field, away from its default.
const FILLED: &str = r#"(graph: (
    variables: [(name: "größe", value: 1e21), (name: "who", holds: Actors), (name: "tiny", value: -1e-7)],
    nodes: {
        "pick": RandomBranch(weights: [2, "level / 3"]),
        "case": SwitchOnTag(tag: "State", cases: ["State.Stunned", "State.Burning"]),
        "sum": Formula(inputs: ["a", "b"], value: "a +\tb + has(self, \"State\")", of: Item),
        "call": Call(graph: "Double", arguments: {"amount": 4}),
        "leap": HostTask(task: "Leap", arguments: {"far": "größe"}),
        "burn": ApplyEffect(effect: "Burn", to: Instigator, level: 2, stacks: 3, until_ended: true),
        "find": WaitTargetData(shape: Cone, confirm: HostMany, sort_by: "target.Health", most: 2, filter: (
            all: ["State"], none: ["Data"], exact: true, when: "level > 1", any_of: [(any: ["State.Burning"])],
        )),
        "low": WaitAttributeThreshold(attribute: "Health", is: Above, threshold: 0.5),
        "haste": ChangeCooldown(ability: "X", change: SpeedUp, amount: 2),
        "swing": PlayMontage(montage: "Swing", section: "Hold", stop_when_ended: false),
        "set": SetVariable(name: "who"),
    },
    wires: [("activated", "pick"), ("pick.1", "case")],
))"#;

const MONTAGE: &str = r#"(
    length: 2, blend_out: 0.25,
    sections: [(name: "A", start: 0), (name: "B", start: 0.5, then: Go("A")), (name: "C", start: 1.5, then: Stop)],
    notifies: [(at: 0.3, event: "Data.Damage", magnitude: 7)],
    windows: [(start: 0.1, end: 0.2), (start: 1, end: 2, on_begin: "State", on_end: "Data", grants: ["State.Stunned"])],
)"#;

fn of_graph(asset: &Asset) -> String {
    let project = project(PARTS);
    let names = Names::new(&project);
    let setting = Setting::of(&project, &names, asset).unwrap();
    let wiring = Wiring::new(&setting);
    graph_signature(setting.graph, &wiring)
}

/// What the node adds to the text of an empty graph.
fn of_node(mut node: Node) -> String {
    // A new node starts at `Enemies`, but one in a file at `Anyone`.
    for (_, field) in node.fields() {
        if let Field::Side(side) = field {
            *side = Side::Anyone;
        }
    }
    let mut ability = asset(ABILITY, "()");
    let empty = of_graph(&ability);
    let Asset::Ability(written) = &mut ability else { unreachable!() };
    written.graph.nodes.push(("n".to_owned(), node));
    of_graph(&ability).strip_prefix(&empty).unwrap().to_owned()
}

fn of_montage(text: &str) -> String {
    let Asset::Montage(montage) = asset("X.montage.ron", text) else { unreachable!() };
    montage_signature(&montage, &montage.sections)
}

#[test]
fn every_kind_of_node_and_field_and_a_montage_keep_the_signatures_that_saves_hold() {
    let (path, text) = PARTS[2];
    let mut signatures = vec![
        of_graph(&asset(ABILITY, FILLED)),
        of_graph(&asset(path, text)),
        of_montage(MONTAGE),
        of_montage("(length: 1)"),
    ];
    signatures.extend(Node::blanks().into_iter().map(of_node));
    assert_eq!(signatures.len(), PINNED.lines().count());
    for (signature, pinned) in signatures.iter().zip(PINNED.lines()) {
        assert_eq!(signature, pinned);
    }
}
