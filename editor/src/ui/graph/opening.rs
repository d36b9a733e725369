//! What a node names, for a double click or its menu to open.

use gasworks_schemas::assets::{Asset, NameKind, Node};
use gasworks_schemas::graph::PinKind;
use gasworks_schemas::names::is_within;
use gasworks_schemas::path::Segment;
use gasworks_schemas::references::Usage;

use super::picture::{Picture, Port};
use crate::analysis::usages::Subject;
use crate::ui::Command;
use crate::ui::widgets::Form;

/// In the order of preference. A tag counts only where it names a cue.
const OPENED: [NameKind; 8] = [
    NameKind::Graph,
    NameKind::Montage,
    NameKind::Actor,
    NameKind::Effect,
    NameKind::Ability,
    NameKind::Cue,
    NameKind::Task,
    NameKind::Curve,
];

/// Each thing that exists, by its name, with the command that opens it. The node's main subject comes first.
pub fn named_by(form: &Form<'_>, picture: &Picture, place: usize) -> Vec<(String, Command)> {
    let mut named = Vec::new();
    for place in spec_makers(picture, place) {
        let usages = form.file.usages().iter().filter(|usage| {
            matches!(usage.field.segments(), [_, Segment::Field("nodes"), ..])
                && picture.card_at_path(&usage.field) == Some(place)
        });
        named.extend(usages.filter_map(|usage| subject(form, usage)));
    }
    named.sort_by_key(|(kind, _)| OPENED.iter().position(|other| other == kind));
    let mut found: Vec<(String, Command)> = Vec::new();
    for (kind, name) in named {
        if let Some((path, field)) = Subject::Name(kind, name.clone()).home(form.document.checked())
            && found.iter().all(|(other, _)| *other != name)
        {
            found.push((name, Command::Show(path, field)));
        }
    }
    found
}

/// A card, after those that its `spec` pin is wired from, since they name the effect that it handles.
fn spec_makers(picture: &Picture, place: usize) -> Vec<usize> {
    let mut chain = vec![place];
    let is_spec = |port: Port| {
        picture
            .socket(port)
            .is_some_and(|socket| socket.pin.name == "spec" && socket.pin.kind != PinKind::Flow)
    };
    while !matches!(picture.cards[chain[0]].node, Some(Node::Call { .. }))
        && let Some(wire) =
            picture.wires.iter().find(|wire| wire.to.node == chain[0] && is_spec(Port::Input(wire.to)))
        && !chain.contains(&wire.from.node)
    {
        chain.insert(0, wire.from.node);
    }
    chain
}

fn subject(form: &Form<'_>, usage: &Usage) -> Option<(NameKind, String)> {
    if usage.kind == NameKind::Tag && usage.field.segments().last() == Some(&Segment::Field("cue")) {
        return Some((NameKind::Cue, cue_for(form, &usage.name)?));
    }
    OPENED.contains(&usage.kind).then(|| (usage.kind, usage.name.clone()))
}

/// The cue asset that answers a tag, or else the nearest tag above it.
fn cue_for(form: &Form<'_>, tag: &str) -> Option<String> {
    let names = form.names();
    let declared = |tag: &str| Some(names.name(NameKind::Tag, names.find(NameKind::Tag, tag).ok()?));
    let tag = declared(tag)?;
    let answers = form.document.project().files().filter_map(|file| {
        let Asset::Cue(cue) = file.asset()? else { return None };
        let own = declared(&cue.tag)?;
        is_within(tag, own).then(|| (own.len(), file.name()))
    });
    answers.min_by_key(|(length, _)| std::cmp::Reverse(*length)).map(|(_, name)| name.to_owned())
}
