use gasworks_schemas::assets::{Action, Node, Step, Trigger};
use gasworks_schemas::help::{help, topics};

#[test]
fn every_type_field_and_choice_has_a_sentence_of_help() {
    for topic in topics() {
        let entries = topic.entries.iter().map(|entry| (&entry.name, &entry.help));
        for (name, help) in entries.chain([(&topic.name, &topic.help)]) {
            let is_sentence = help.text.ends_with('.') && !help.text.contains("Unreal:");
            assert!(!name.is_empty() && is_sentence, "{}.{name}: {:?}", topic.name, help.text);
        }
    }
}

#[test]
fn every_type_that_a_field_holds_has_a_topic() {
    for entry in topics().iter().flat_map(|topic| &topic.entries) {
        let held = entry.holds.rsplit(' ').next().unwrap_or_default();
        let needs_topic = held.starts_with(char::is_uppercase) && held != "Formula";
        assert!(!needs_topic || topics().iter().any(|topic| topic.name == held), "{held}");
    }
}

#[test]
fn there_is_a_blank_for_every_step_action_node_and_trigger() {
    let steps: Vec<&str> = Step::blanks().iter().map(Step::keyword).collect();
    let actions: Vec<&str> = Action::blanks("a").iter().map(Action::keyword).collect();
    let nodes: Vec<&str> = Node::blanks().iter().map(Node::keyword).collect();
    let triggers: Vec<&str> = Trigger::blanks().iter().map(Trigger::keyword).collect();
    for (name, mut blanks) in [("Step", steps), ("Action", actions), ("Node", nodes), ("Trigger", triggers)] {
        let topic = topics().iter().find(|topic| topic.name == name).unwrap();
        let mut choices: Vec<&str> = topic.entries.iter().map(|entry| entry.name.as_str()).collect();
        choices.sort_unstable();
        blanks.sort_unstable();
        assert_eq!(blanks, choices);
    }
}

#[test]
fn a_field_says_what_it_holds_and_what_unreal_calls_it() {
    let describe = |topic: &str, field: &str| {
        let topic = topics().iter().find(|candidate| candidate.name == topic).unwrap();
        let entry = topic.entries.iter().find(|entry| entry.name == field).unwrap();
        (entry.holds.as_str(), entry.required)
    };
    assert_eq!(describe("Effect", "modifiers"), ("list of Modifier", false));
    assert_eq!(describe("Effect", "period"), ("Period", false));
    assert_eq!(describe("Step.Apply", "caller"), ("map of Formula", false));
    assert_eq!(describe("Curve", "keys"), ("list of pair of numbers", true));
    assert_eq!(describe("ScenarioStep", "times"), ("whole number", false));
    assert_eq!(describe("ScenarioStep", "do"), ("Action", true));
    assert_eq!(describe("Graph", "wires"), ("list of pair of texts", false));
    assert_eq!(describe("Graph", "layout"), ("map of pair of numbers", false));
    assert_eq!(describe("Graph", "nodes"), ("map of Node", false));
    assert_eq!(describe("Cue", "range"), ("pair of numbers", false));
    assert_eq!(describe("Node.RandomBranch", "weights"), ("list of Formula", true));
    assert_eq!(help("Effect", "grants").unwrap().unreal.as_deref(), Some("Granted Tags"));
}
