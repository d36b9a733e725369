//! Turns a scenario for one machine into one for a server and a player.

use gasworks_runtime::{Library, TagId};
use gasworks_schemas::assets::{Network, Scenario, ScenarioStep};
use gasworks_schemas::names::{is_within, same_name};

/// The client that gets the caster.
const PLAYER: &str = "p1";

/// Sets the network. If no actor has a client yet, the caster gets one, and its inputs go through it.
pub fn connect(scenario: &mut Scenario, network: Network, caster: &str) {
    scenario.network = Some(network);
    if !scenario.owners().is_empty() {
        return;
    }
    let casters = scenario.actors.iter_mut().filter(|(name, _)| same_name(name, caster));
    casters.for_each(|(_, actor)| actor.client = Some(PLAYER.to_owned()));
    let mut steps = std::mem::take(&mut scenario.steps);
    steps.iter_mut().for_each(|step| route(scenario, step));
    scenario.steps = steps;
}

/// The same for a quick look, which also goes on until the last news has reached everyone.
pub fn connect_look(scenario: &mut Scenario, network: Network, caster: &str, library: &Library) {
    connect(scenario, network, caster);
    // A player can only use what has an input. The look's steps name the ability, so any tag will do.
    let tags = library.ids::<TagId>().map(|tag| library.name(tag));
    let input = tags.min_by_key(|tag| !is_within(tag, "Input"));
    let casters = scenario.actors.iter_mut().filter(|(name, _)| same_name(name, caster));
    for held in casters.flat_map(|(_, actor)| &mut actor.abilities).filter(|held| held.input.is_none()) {
        held.input = input.map(str::to_owned);
    }
    // In half seconds, so that the time axis mostly stays put while the latency is dragged.
    scenario.duration += (2.0 * (2.0 * (network.latency + network.jitter) + 0.1)).ceil() / 2.0;
}

/// Sends a player's input through the client that owns its actor.
pub fn route(scenario: &Scenario, step: &mut ScenarioStep) {
    if step.on.is_none() {
        step.on = step.action.player().and_then(|actor| scenario.client_of(actor)).map(str::to_owned);
    }
}
