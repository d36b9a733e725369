//! Everyone in a run: those that the scenario names, the rest of its packs, and spawns.

use gasworks_runtime::ActorId;
use gasworks_runtime::scenario::Playback;
use gasworks_schemas::assets::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub actor: ActorId,
    /// Its pack, or the template that it was spawned from.
    pub group: Option<String>,
    /// The scenario's actor that it is, or whose pack it is in. A spawn has none.
    pub participant: Option<String>,
}

impl Member {
    /// Whether steps and formulas can name it.
    pub fn is_named(&self) -> bool {
        self.participant.as_ref() == Some(&self.name)
    }

    /// For an actor that is not among [`named`].
    pub fn unnamed(playback: &Playback, actor: ActorId) -> Option<Self> {
        let name = playback.name_of(actor)?;
        let stem = name.rsplit_once(' ').map_or(name.as_str(), |(stem, _)| stem);
        let is_a_pack = playback.world().spawned_from(actor).is_none()
            && playback.actors().any(|(other, _)| other == stem);
        let (group, participant) = (stem.to_owned(), is_a_pack.then(|| stem.to_owned()));
        Some(Self { name, actor, group: Some(group), participant })
    }
}

/// In the scenario's order, with items and those that have been despawned.
pub fn named(playback: &Playback, scenario: Option<&Scenario>) -> Vec<Member> {
    let packs = scenario.into_iter().flat_map(|scenario| scenario.actors.iter());
    let packs: Vec<&String> =
        packs.filter(|(_, actor)| actor.pack.is_some_and(|size| size > 1)).map(|(name, _)| name).collect();
    let member = |(name, actor): (&str, ActorId)| Member {
        name: name.to_owned(),
        actor,
        group: packs.iter().any(|pack| *pack == name).then(|| name.to_owned()),
        participant: Some(name.to_owned()),
    };
    playback.actors().map(member).collect()
}

/// The named, and then the others that are there now.
pub fn present(playback: &Playback, scenario: Option<&Scenario>) -> Vec<Member> {
    let mut members = named(playback, scenario);
    let known: std::collections::HashSet<ActorId> = members.iter().map(|member| member.actor).collect();
    let others = playback.world().actors().filter(|actor| !known.contains(actor));
    members.extend(others.filter_map(|actor| Member::unnamed(playback, actor)));
    members
}
