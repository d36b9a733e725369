//! A scenario's network, and what it asks of its clients.

use super::Report;
use crate::assets::{Action, Network, Scenario, ScenarioStep};
use crate::names::{did_you_mean, nearest, same_name, spelling_problem};
use crate::path::FieldPath;

impl Report<'_> {
    /// With no network the clients are ignored, so that the same scenario also plays on one machine.
    pub(super) fn clients(&mut self, scenario: &Scenario) {
        let Some(network) = &scenario.network else { return };
        let (field, longest) = (FieldPath::of("network"), Network::LONGEST_DELAY);
        for (name, seconds) in [("latency", network.latency), ("jitter", network.jitter)] {
            if seconds < 0.0 || seconds > longest {
                let hint = format!("write 0 to {longest}, in seconds: 150 ms is 0.15");
                self.error(&field.join(name), format!("a link cannot have {seconds} s of {name}"), hint);
            }
        }
        if network.loss < 0.0 || network.loss > 1.0 {
            let message = format!("a link cannot have a loss of {}", network.loss);
            self.error(&field.join("loss"), message, "write 0 to 1: 5% is 0.05");
        }
        for (index, (_, actor)) in scenario.actors.iter().enumerate() {
            let Some(client) = &actor.client else { continue };
            let field = FieldPath::of("actors").join(index).join("client");
            if same_name(client, Network::OBSERVER) || same_name(client, "server") {
                self.error(&field, format!("an owner cannot be called `{client}`"), "call it `p1`, say");
            } else if let Some(problem) = spelling_problem(None, client) {
                self.error(&field, problem, "call it `p1`, say");
            }
        }
        let owners = scenario.owners();
        for (index, step) in scenario.steps.iter().enumerate() {
            self.step_on(&FieldPath::of("steps").join(index), step, scenario, &owners);
        }
    }

    fn step_on(&mut self, field: &FieldPath, step: &ScenarioStep, scenario: &Scenario, owners: &[&str]) {
        let Some(client) = &step.on else {
            if let Action::ExpectEvent { event, .. } = &step.action
                && event.is_a_clients()
            {
                let message = format!("only a client sees `{event:?}`");
                self.lack(&field.join("on"), message, "add `on`, with the client's name");
            }
            return;
        };
        let (field, owners) = (field.join("on"), owners.iter().copied());
        let is_known = owners.clone().chain([Network::OBSERVER]).any(|known| same_name(known, client));
        if same_name(client, "server") {
            self.error(&field, "the server is not a client", "take `on` out, and the server does the step");
        } else if !step.action.may_run_on_a_client() {
            let message = format!("a client cannot do `{}`", step.action.keyword());
            self.error(&field, message, "take `on` out, and the server does the step");
        } else if !is_known && step.action.player().is_some() {
            let hint = did_you_mean(client, owners, "name it as an actor's `client`");
            self.error(&field, format!("no actor has the client `{client}`"), hint);
        } else if let Some(actor) = step.action.player()
            && !scenario.client_of(actor).is_some_and(|owner| same_name(owner, client))
        {
            let hint = match scenario.client_of(actor) {
                Some(owner) => format!("write `{owner}`, which does"),
                None => "take `on` out, or give the actor a `client`".to_owned(),
            };
            self.warning(&field, format!("`{client}` does not own `{actor}`, so this does nothing"), hint);
        } else if !is_known
            && let Some(owner) = scenario.client_of(client).or_else(|| nearest(client, owners))
        {
            let hint = format!("did you mean `{owner}`? If not, call it `{}`", Network::OBSERVER);
            self.warning(&field, format!("`{client}` owns no actor, so it only watches"), hint);
        }
    }
}
