//! What the check says of a scenario's network and clients.

use crate::fixture::assert_reports;

const STORY: &str = "Story.scenario.ron";
const LINK: &str = "network: (latency: 0.1),";
const LOOK: &str = r#"do: Expect(value: "hero.Health", is: 100)"#;

fn story(network: &str, steps: &str) -> String {
    format!(
        r#"(duration: 1, {network} actors: {{"hero": (template: "Dummy", client: "p1")}}, steps: [{steps}])"#
    )
}

#[test]
fn a_link_is_written_in_seconds_and_shares() {
    assert_reports(
        STORY,
        &story("network: (latency: §150, jitter: §-1, loss: §5),", ""),
        &[
            "a link cannot have 150 s of latency; write 0 to 1, in seconds: 150 ms is 0.15",
            "a link cannot have -1 s of jitter; write 0 to 1, in seconds: 150 ms is 0.15",
            "a link cannot have a loss of 5; write 0 to 1: 5% is 0.05",
        ],
    );
}

#[test]
fn a_client_only_gives_inputs_and_checks() {
    let step = r#"(at: 0, on: §"p1", do: Apply(effect: "Burn", target: "hero"))"#;
    assert_reports(
        STORY,
        &story(LINK, step),
        &["a client cannot do `Apply`; take `on` out, and the server does the step"],
    );
    assert_reports(STORY, &story("", &step.replace('§', "")), &[]);
}

#[test]
fn a_client_that_owns_nothing_may_watch_unless_it_looks_like_a_slip() {
    let watchers = format!(r#"(at: 0, on: "observer", {LOOK}), (at: 0, on: "referee", {LOOK})"#);
    assert_reports(STORY, &story(LINK, &watchers), &[]);
    assert_reports(
        STORY,
        &story(LINK, &format!(r#"(at: 0, on: §"pl", {LOOK})"#)),
        &["`pl` owns no actor, so it only watches; did you mean `p1`? If not, call it `observer`"],
    );
    let input = r#"(at: 0, on: §"referee", do: Decline(actor: "hero"))"#;
    assert_reports(STORY, &story(LINK, input), &["no actor has the client `referee`; choose from `p1`"]);
}

#[test]
fn an_actors_name_is_not_its_clients() {
    assert_reports(
        STORY,
        &story(LINK, &format!(r#"(at: 0, on: §"hero", {LOOK})"#)),
        &["`hero` owns no actor, so it only watches; did you mean `p1`? If not, call it `observer`"],
    );
}

#[test]
fn an_input_needs_the_actors_owner() {
    let input = r#"(at: 0, on: §"observer", do: Decline(actor: "hero"))"#;
    let warning = "`observer` does not own `hero`, so this does nothing; write `p1`, which does";
    assert_reports(STORY, &story(LINK, input), &[warning]);
    assert_reports(STORY, &story(LINK, &input.replace("§\"observer", "\"p1")), &[]);
}

#[test]
fn the_server_never_sees_a_correction() {
    let found = crate::fixture::project(&[(
        STORY,
        &story(LINK, r#"(at: 0, do: ExpectEvent(event: Corrected, of: "Health"))"#),
    )])
    .check();
    assert_eq!(
        found.iter().map(|found| found.message()).collect::<Vec<_>>(),
        ["only a client sees `Corrected`"]
    );
}
