//! The sample's abilities over a link with lag, and what `gasworks run` tells of one.

use gasworks::analysis::network::connect_look;
use gasworks::analysis::trace::Trace;
use gasworks::analysis::{log, quick_look};
use gasworks_runtime::EventKind;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, NetPolicy, Network};

use crate::sandbox::Sandbox;

#[test]
fn with_steady_latency_and_no_interference_no_predicted_ability_of_the_sample_needs_a_correction() {
    let document = Sandbox::copy_of("sample-project").open();
    let (mut played, mut faults) = (0, Vec::new());
    for file in document.project().files() {
        let Some(Asset::Ability(ability)) = file.asset() else { continue };
        let look = quick_look::of_asset(document.library(), file, 1.0);
        if ability.net != NetPolicy::LocalPredicted
            || look.steps.iter().all(|step| step.action.player().is_none())
        {
            continue;
        }
        played += 1;
        for latency in [0.0, 0.04, 0.15, 0.3] {
            let mut scenario = look.clone();
            // A wall interferes: only the server reports a blocked motion.
            scenario.walls.clear();
            connect_look(&mut scenario, Network::steady(latency), quick_look::SOURCE, document.library());
            let scenario = AssetFile::bare(quick_look::FILE, Asset::Scenario(scenario));
            let trace =
                Trace::record(document.library(), scenario.into(), Options::default().most_work(300_000));
            assert!(trace.passed(), "{}", file.name());
            let (owner, place) = (&trace.clients[0], format!("{} at {latency} s of latency", file.name()));
            let count = |is_it: fn(&EventKind) -> bool| {
                owner.events.iter().filter(|event| is_it(&event.kind)).count()
            };
            let predicted = count(|kind| matches!(kind, EventKind::Predicted { .. }));
            let confirmed = count(|kind| matches!(kind, EventKind::Confirmed { .. }));
            if predicted == 0 || confirmed < predicted {
                faults.push(format!("{place}: {predicted} predicted, {confirmed} confirmed"));
            }
            let wrong = log::lines(owner).into_iter().filter(|line| line.topic == log::Topic::Misprediction);
            faults.extend(wrong.map(|line| format!("{place}, at {}: {}", line.at, line.text(owner))));
        }
    }
    assert!(played >= 10, "only {played} were played");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn run_tells_what_each_client_predicted_and_what_came_of_it() {
    let sample = Sandbox::copy_of("sample-project");
    sample
        .gasworks("run . UnseenStun")
        .exits(0)
        .says("0.500 s  mage   on p1: predicts Fireball")
        .says("on p1: Mana is corrected from 80 to 100")
        .says("on p1: cue Cue.Cast is taken back")
        .says("on p1: Fireball is rejected: ");
    let json = sample.gasworks("run . FireballUnderLag --json").exits(0).json();
    let answers = |client: usize| -> Vec<_> {
        let events = json["clients"][client]["events"].as_array().unwrap().iter();
        events.filter(|event| event.get("key").is_some()).map(|event| event["kind"].clone()).collect()
    };
    assert_eq!(answers(0), ["predicted", "confirmed"]);
    assert_eq!((&json["clients"][1]["name"], answers(1).len()), (&"observer".into(), 0));
}

#[test]
fn an_expectation_says_when_its_client_is_not_sent_the_value() {
    let sample = Sandbox::copy_of("sample-project");
    sample.replace(
        "multiplayer/FireballUnderLag.scenario.ron",
        r#"(at: 1, on: "observer", do: Expect(value: "mage.Mana""#,
        r#"(at: 1, on: "observer", do: Expect(value: "cooldown(mage, 'Fireball')""#,
    );
    sample.gasworks("test .").exits(1).says("to be 80, but this client has no value for it");
}
