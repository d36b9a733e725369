//! Which lanes a timeline shows, and in what order.

use std::collections::{HashMap, HashSet};

use egui::Ui;

use super::folds::Heading;
use super::{Kind, Lane, groups, views};
use crate::analysis::timeline::{ActorLanes, Fold, Hit, Timeline};

/// As many plots as a small window shows at once. Any further victims wait among the other lanes.
const MAX_LEADING: usize = 4;
/// Of the lanes that a heading stands for.
const MAX_NAMES: usize = 12;

impl<'a> Lane<'a> {
    /// What was hit, the clients' predictions, the rest, what is folded away, and the traffic.
    /// `subject` is the name of what is being played.
    pub fn all(
        ui: &Ui,
        timeline: &'a Timeline,
        ghost: Option<&'a Timeline>,
        subject: Option<&str>,
    ) -> Vec<Self> {
        let mut rest = Self::of_view(ui, timeline, ghost);
        for hit in leading(timeline) {
            // The lanes of a folded pack are not there, but for this one.
            if let Some(actor) = timeline.named(&hit.actor)
                && !rest.iter().any(|lane| lane.is(hit))
            {
                let own = kinds_of(&[actor], ghost).into_iter();
                let own = own.map(|(actor, kind)| Self::new(ui, actor, kind, timeline, ghost));
                rest.extend(own.filter(|lane| lane.is(hit)));
            }
        }
        views::merge(&mut rest, timeline, |seen| Self::of_view(ui, seen, None));
        let is_one_of_several = rest.iter().any(|lane| lane.actor != rest[0].actor);
        for lane in &mut rest {
            lane.is_one_of_several = is_one_of_several;
        }

        let mut lanes = Vec::new();
        for hit in leading(timeline) {
            lanes.extend(rest.iter().position(|lane| lane.is(hit)).map(|place| rest.remove(place)));
        }
        for client in timeline.clients.iter().filter(|client| !client.predictions.is_empty()) {
            lanes.push(Self::new(ui, &client.name, Kind::Track(&client.predictions), timeline, None));
        }
        lanes.extend(rest.extract_if(.., |lane| lane.fold().is_none()));
        for fold in [Fold::Idle, Fold::Hidden] {
            let folded: Vec<Self> = rest.extract_if(.., |lane| lane.fold() == Some(fold)).collect();
            let names: Vec<String> = folded.iter().filter(|it| it.part().is_none()).map(Self::name).collect();
            if names.is_empty() {
                continue;
            }
            // A passive's own quick look is there to show it.
            let starts_open = lanes.is_empty() || names.iter().any(|name| Some(name.as_str()) == subject);
            let heading = Heading::new(ui, fold, names.len(), subject, starts_open);
            let contents = summary(&names);
            lanes.push(Self { contents, ..Self::new(ui, "", Kind::Heading(heading), timeline, None) });
            if heading.is_open {
                lanes.extend(folded);
            }
        }
        if !timeline.clients.is_empty() && !lanes.is_empty() {
            lanes.push(Self::new(ui, "", Kind::Traffic(timeline), timeline, None));
        }
        lanes
    }

    fn is(&self, hit: &Hit) -> bool {
        self.actor == hit.actor && matches!(self.kind, Kind::Attribute(lane, _) if lane.name == hit.attribute)
    }

    /// The lanes in which something happens, or did before the edit. Packs and spawns come last.
    fn of_view(ui: &Ui, timeline: &'a Timeline, ghost: Option<&'a Timeline>) -> Vec<Self> {
        let mut loners: Vec<&ActorLanes> = timeline.actors.iter().filter(|actor| !actor.is_grouped).collect();
        let hits = timeline.hits.iter().enumerate().rev();
        let ranks: HashMap<&str, usize> = hits.map(|(rank, hit)| (hit.actor.as_str(), rank)).collect();
        // Where nobody is hit, the last actor is usually the target.
        loners.reverse();
        loners.sort_by_key(|actor| ranks.get(actor.name.as_str()).copied().unwrap_or(usize::MAX));
        let mut lanes = kinds_of(&loners, ghost);
        for group in &timeline.groups {
            lanes.push(("", Kind::Group(group)));
            if !groups::is_folded(ui, group) {
                let members = group.members.iter().map(|place| &timeline.actors[*place]);
                lanes.extend(members.flat_map(|member| kinds_of(&[member], ghost)));
            }
        }
        lanes.into_iter().map(|(actor, kind)| Self::new(ui, actor, kind, timeline, ghost)).collect()
    }
}

fn leading(timeline: &Timeline) -> impl Iterator<Item = &Hit> {
    timeline.hits.iter().filter(|hit| timeline.named(&hit.actor).is_some()).take(MAX_LEADING)
}

fn summary(names: &[String]) -> String {
    let mut known = HashSet::new();
    let mut distinct = names.iter().map(String::as_str).filter(|name| known.insert(*name));
    let first: Vec<&str> = distinct.by_ref().take(MAX_NAMES).collect();
    first.join(", ") + if distinct.next().is_some() { ", …" } else { "" }
}

/// `actors` has the victims first. Abilities cause the rest, so they lead, and the attackers' before the victims'.
fn kinds_of<'a>(actors: &[&'a ActorLanes], ghost: Option<&'a Timeline>) -> Vec<(&'a str, Kind<'a>)> {
    let mut lanes = Vec::new();
    for actor in actors.iter().rev() {
        lanes.extend(actor.tracks.of_abilities().map(|track| (actor.name.as_str(), Kind::Track(track))));
    }
    for actor in actors {
        let attributes = actor.attributes.values().filter(|lane| !lane.is_meta).filter_map(|lane| {
            let before = ghost
                .and_then(|ghost| ghost.attribute(&actor.name, &lane.name))
                .filter(|before| before.has_changed() && before.points != lane.points);
            (lane.has_changed() || before.is_some()).then_some(Kind::Attribute(lane, before))
        });
        let writes = actor.attributes.values().filter(|lane| !lane.writes.is_empty()).map(Kind::Writes);
        let effects = actor.effects.values().flat_map(|lane| {
            std::iter::once(Kind::Effect(lane)).chain(lane.vars.iter().map(move |var| Kind::Var(lane, var)))
        });
        let kinds = attributes
            .chain(effects)
            .chain(actor.tags.values().map(Kind::Tag))
            .chain(writes)
            .chain(actor.tracks.cues.iter().map(Kind::Track));
        lanes.extend(kinds.map(|kind| (actor.name.as_str(), kind)));
    }
    lanes
}
