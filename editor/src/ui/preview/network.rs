//! The transport's Network switch, the link's settings, and the choice of whose view the Stage and the Log show.

use egui::{Button, Id, Popup, Ui};
use gasworks_schemas::assets::{Asset, Network};

use super::Preview;
use crate::analysis::network::connect;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{ROW, icon, icons, palette};
use crate::ui::widgets::{Named, dropdown, number_box};

/// The link that a designer starts with, in seconds.
const LATENCY: f64 = 0.15;

/// A scenario has its own. All quick looks share the preview's.
fn present(preview: &Preview, document: &Document) -> Option<Network> {
    match preview.scenario_file(document).and_then(|file| file.asset()) {
        Some(Asset::Scenario(scenario)) => scenario.network,
        _ => preview.network,
    }
}

fn change(preview: &Preview, document: &Document, network: Option<Network>) -> Option<Command> {
    let Some(file) = preview.scenario_file(document) else {
        return Some(Command::Preview(PreviewCommand::Network(network)));
    };
    let Asset::Scenario(mut scenario) = file.asset()?.clone() else { return None };
    match (network, scenario.network, preview.caster()) {
        (Some(network), None, Some((caster, _))) => connect(&mut scenario, network, caster),
        _ => scenario.network = network,
    }
    Some(Command::Edit(Edit::change(file.path(), Asset::Scenario(scenario))))
}

pub(super) fn switch(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let (network, id) = (present(preview, document), Id::new("the last network"));
    let button = Button::selectable(network.is_some(), (icon(icons::WIFI_HIGH), "Network"));
    let button = ui.add(button).named("Network switch");
    let mut help = "Plays this on a server, with a player and an observer who have lag.".to_owned();
    if preview.scenario_file(document).is_some() {
        help += " On a scenario this is an edit, which Undo takes back. Inputs then reach the server later, so \
            expectations that were timed without lag can fail.";
    }
    if button.on_hover_text(help).clicked() {
        let kept = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), network));
        let switched = network.is_none().then(|| kept.unwrap_or(Network::steady(LATENCY)));
        commands.extend(change(preview, document, switched));
    }
}

/// A row of its own, while the switch is on.
pub(super) fn settings(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let Some(before) = present(preview, document) else { return };
    let (mut network, longest) = (before, Network::LONGEST_DELAY);
    let ping = format!(
        "How long a packet takes. The player's ping is twice this: {:.0} ms",
        before.latency * 2000.0
    );
    ui.horizontal_wrapped(|ui| {
        for (name, help, value, (unit, factor, most)) in [
            ("One-way latency", ping.as_str(), &mut network.latency, (" ms", 1000.0, longest)),
            (
                "Jitter",
                "Each packet takes up to so much longer",
                &mut network.jitter,
                (" ms", 1000.0, longest),
            ),
            ("Loss", "The share of packets that never arrive", &mut network.loss, (" %", 100.0, 1.0)),
        ] {
            ui.weak(name).on_hover_text(help);
            // 0.07 × 100 is not 7.
            let mut shown = (*value * factor * 1e6).round() / 1e6;
            let field =
                number_box(&mut shown).dragging(factor / 1000.0, 0).within(0.0, most * factor).suffix(unit);
            if ui.add_sized([62.0, ROW], field).named(format!("Network {}", name.to_lowercase())).changed() {
                *value = (shown / factor).clamp(0.0, most);
            }
        }
        ui.weak("Stage and Log show");
        view_picker(ui, preview, "View", commands);
    });
    if network != before {
        commands.extend(change(preview, document, Some(network)));
    }
}

pub(super) fn view_picker(ui: &mut Ui, preview: &Preview, name: &str, commands: &mut Vec<Command>) {
    let chosen = preview.seen_trace().client.as_deref();
    let button =
        dropdown(ui, Some((icons::EYE, palette(ui).accent)), chosen.unwrap_or("server"), 96.0).named(name);
    Popup::menu(&button.on_hover_text("Whose view the Stage and the Log show")).show(|ui| {
        let clients = preview.run.trace.clients.iter().map(|trace| trace.client.as_deref());
        for client in std::iter::once(None).chain(clients) {
            let label = client.unwrap_or("server");
            if ui.add(Button::selectable(client == chosen, label)).named(format!("See as {label}")).clicked()
            {
                commands.push(Command::Preview(PreviewCommand::View(client.map(str::to_owned))));
            }
        }
    });
}
