//! Every value in the sample can be worked out from its explanation alone, by the arithmetic that the rules give.

use std::collections::BTreeMap;

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::*;
use gasworks_schemas::assets::AssetKind;

use crate::sandbox::repository;

/// Works out formulas whose values are filled in, in a world that has nothing to read.
struct Calculator {
    empty: Playback,
    known: BTreeMap<String, Option<f64>>,
}

impl Calculator {
    fn value(&mut self, working: &Working) -> f64 {
        let filled = working.filled(|value| value.to_string()).replace("snapshot(", "(");
        let result = *self.known.entry(filled.clone()).or_insert_with(|| self.empty.measure(&filled).ok());
        // Only a branch that was not taken, or a comparison of actors, keeps its names.
        let keeps_names = ["if(", " and ", " or ", "== source", "== target", "!= source", "!= target", "inf"];
        assert!(result.is_some() || keeps_names.iter().any(|sign| filled.contains(sign)), "{filled}");
        assert_eq!(result.unwrap_or(working.value), working.value, "{working}");
        working.value
    }

    fn magnitude(&mut self, modifier: &ModifierAccount) -> f64 {
        let (single, stacks) = (self.value(&modifier.working), f64::from(modifier.stacks));
        match modifier.op {
            _ if !modifier.scales || stacks == 1.0 => single,
            Op::Add | Op::AddFinal => single * stacks,
            Op::Multiply | Op::Divide => 1.0 + (single - 1.0) * stacks,
            Op::Compound => single.powf(stacks),
            _ => single,
        }
    }

    /// Uses none of the explanation's own results but those of a formula that still holds names.
    fn current(&mut self, explanation: &Explanation) -> f64 {
        let min = explanation.min.as_ref().map_or(f64::NEG_INFINITY, |bound| self.value(bound));
        let max = explanation.max.as_ref().map_or(f64::INFINITY, |bound| self.value(bound));
        let mut value =
            explanation.derived.as_ref().map_or(explanation.base, |own| self.value(own).min(max).max(min));
        for channel in &explanation.channels {
            let mut of = |op: Op| -> Vec<f64> {
                let counting = channel.modifiers.iter().filter(|own| own.op == op && own.ignored.is_none());
                counting.map(|modifier| self.magnitude(modifier)).collect()
            };
            let share = |factors: Vec<f64>| 1.0 + factors.iter().map(|factor| factor - 1.0).sum::<f64>();
            let divisor = Some(share(of(Op::Divide))).filter(|divisor| *divisor != 0.0).unwrap_or(1.0);
            value = (value + of(Op::Add).iter().sum::<f64>()) * share(of(Op::Multiply)) / divisor
                * of(Op::Compound).iter().product::<f64>()
                + of(Op::AddFinal).iter().sum::<f64>();
            value = of(Op::Override).pop().unwrap_or(value);
        }
        value.min(max).max(min)
    }

    #[track_caller]
    fn assert_gives(&mut self, explanation: &Explanation, expected: f64, library: &Library, scenario: &str) {
        let actual = self.current(explanation);
        // `powf` is the platform's, and may differ in its last digit.
        let is_same = (actual - expected).abs() <= 1e-12 * expected.abs() && explanation.current == expected;
        assert!(is_same, "{scenario}: {actual} is not {expected} in\n{}", explanation.describe(library));
    }
}

#[test]
fn every_attribute_at_every_event_of_the_sample_follows_from_its_explanation() {
    let project = Project::load(repository("sample-project")).unwrap();
    let library = Library::compile(&project).unwrap();
    let scenarios: Vec<&str> =
        project.files().filter(|file| file.kind() == AssetKind::Scenario).map(|file| file.name()).collect();
    let empty = Playback::new(&library, scenarios[0], Options::default()).unwrap();
    let mut calculator = Calculator { empty, known: BTreeMap::new() };
    let (mut changes, mut modifiers, mut ignored) = (0, 0, 0);
    for scenario in scenarios {
        let mut playback =
            Playback::new(&library, scenario, Options::default().listen(Interest::ALL)).unwrap();
        let mut rehearsal = playback.clone();
        rehearsal.play(&mut NoHost).unwrap();
        let mut instants: Vec<Micros> = rehearsal.drain_events().map(|event| event.at).collect();
        instants.dedup();
        playback.keep_accounts(true);
        for instant in instants {
            playback.play_until(instant, &mut NoHost).unwrap();
            // Within an instant an attribute moves only by these events, so they cover it at all the others.
            for event in playback.drain_events() {
                let EventKind::AttributeChanged { current, old_current, .. } = event.kind else { continue };
                match event.account.and_then(|account| account.explanation) {
                    Some(explanation) => calculator.assert_gives(&explanation, current, &library, scenario),
                    None => {
                        assert!(old_current == 0.0 || current == 0.0, "only a start or an emptied mailbox")
                    }
                }
                changes += 1;
            }
            let world = playback.world();
            for actor in world.actors() {
                for attribute in world.attributes(actor).unwrap() {
                    let explanation = world.explain(actor, attribute).unwrap();
                    calculator.assert_gives(
                        &explanation,
                        world.current(actor, attribute).unwrap(),
                        &library,
                        scenario,
                    );
                    let all = explanation.channels.iter().flat_map(|channel| &channel.modifiers);
                    modifiers += all.clone().count();
                    ignored += all.filter(|modifier| modifier.ignored.is_some()).count();
                }
            }
        }
    }
    assert!(changes > 1000 && modifiers > 100 && ignored > 0, "{changes} {modifiers} {ignored}");
}
