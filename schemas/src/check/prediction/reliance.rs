//! What one ability, sub-graph or effect relies on when it runs on its owner's client.

use std::collections::BTreeSet;

use super::nodes::ClientGraph;
use crate::assets::{ActorSet, Asset, Effect, LinkPlace, NameKind, Occasion, Party, Side, Step};
use crate::formula::{Mentioned, Place, Read, Scope, Term, Who, bind};
use crate::graph::Setting;
use crate::names::Names;
use crate::path::{FieldPath, Segment};
use crate::references::{Role, Site, Visitor, walk};
use crate::{AssetFile, Formula, Project};

#[derive(Debug, PartialEq)]
pub(super) struct Reliance {
    pub field: FieldPath,
    pub on: On,
    /// What is held up if the client cannot go on, as "the effect waits".
    pub waits: &'static str,
}

#[derive(Debug, PartialEq)]
pub(super) enum On {
    Hidden(Hidden),
    /// A sub-graph that it calls, or an effect that it applies to the owner or the item.
    File(String),
    Cost,
    /// Of an effect, to anyone.
    Application,
    /// Another change that a `Do` node makes, as "spawns an actor".
    Change(&'static str),
    /// It adds to this link at random, on whichever machine.
    Shuffle(u32),
}

/// What only the server knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hidden {
    Dice,
    /// What no client is sent of anyone, as "goes through everyone".
    Unsent(&'static str),
    /// Another actor's owner-only attribute.
    Attribute(u32),
    /// A function whose answer about another actor is never sent.
    Private(&'static str),
    /// A function whose answer about another actor is sent only if that one is `Full`.
    Effects(&'static str),
    /// The order of a link, which is sent only if nothing shuffles it.
    Order(u32),
}

impl Hidden {
    const REACHED: Self = Self::Unsent("asks whom its cast has reached");

    pub fn of_another(read: Read, names: &Names) -> Option<Self> {
        match read {
            Read::Current(index) | Read::Base(index) | Read::Bonus(index) => {
                (!names.attribute(index).definition.meta && is_owner_only(index, names))
                    .then_some(Self::Attribute(index))
            }
            Read::UpTo(..) => Some(Self::Private("up_to")),
            Read::Active(_) => Some(Self::Private("active")),
            Read::Cooldown(_) => Some(Self::Private("cooldown")),
            Read::Charges(_) => Some(Self::Private("charges")),
            Read::Level(_) => Some(Self::Private("ability_level")),
            Read::Param(..) => Some(Self::Private("param")),
            Read::Cost(..) => Some(Self::Private("cost")),
            Read::Stacks(..) => Some(Self::Effects("stacks")),
            Read::Remaining(_) => Some(Self::Effects("remaining")),
            Read::Link(..) => Some(Self::Private("link")),
            Read::Links(_) => Some(Self::Private("links")),
            Read::Spawned(_) => Some(Self::Private("spawned")),
            Read::Reached(_) => Some(Self::REACHED),
            Read::Ally(_) | Read::Enemy(_) => Self::of_teams(names),
            Read::Has(_) | Read::Count(_) | Read::Distance(_) | Read::Angle(_) => None,
        }
    }

    fn of_teams(names: &Names) -> Option<Self> {
        Self::of_another(Read::Current(names.team()?), names)
    }

    /// For choosing among other actors by their side.
    pub fn of_side(side: Side, names: &Names) -> Option<Self> {
        if side == Side::Anyone { None } else { Self::of_teams(names) }
    }
}

/// Whether it says so, or is derived from or bounded by one that does.
fn is_owner_only(attribute: u32, names: &Names) -> bool {
    let mut waiting = vec![attribute];
    let mut seen = BTreeSet::new();
    while let Some(index) = waiting.pop() {
        let definition = &names.attribute(index).definition;
        if definition.owner_only == Some(true) {
            return true;
        }
        if definition.owner_only.is_some() || !seen.insert(index) {
            continue;
        }
        let formulas = [&definition.derived, &definition.min, &definition.max].into_iter().flatten();
        for term in formulas.filter_map(|formula| bind(formula, &Scope::new(Place::Attribute), names).ok()) {
            term.any(&mut |term| {
                if let Term::Read(
                    _,
                    Read::Current(read) | Read::Base(read) | Read::Bonus(read) | Read::UpTo(read, _),
                ) = term
                {
                    waiting.push(*read);
                }
                false
            });
        }
    }
    false
}

impl Reliance {
    pub fn all_of(project: &Project, names: &Names, file: &AssetFile) -> Vec<Self> {
        let mut reader = Reader { names, graph: None, skipped: Vec::new(), found: Vec::new() };
        let Some(asset) = file.asset() else { return Vec::new() };
        if let Some(setting) = Setting::of(project, names, asset) {
            reader.graph(&setting, asset);
        } else if let Asset::Effect(_) = asset
            && let Some(index) = names.find_declared(NameKind::Effect, file.name())
            && names.declared(NameKind::Effect)[index as usize].file == file.path()
            && let Some(effect) = names.resolved_effect(project, index)
        {
            reader.effect(effect);
        }
        reader.found
    }
}

struct Reader<'a> {
    names: &'a Names,
    /// `None` in an effect.
    graph: Option<ClientGraph<'a>>,
    /// The parts of an effect that only the server runs.
    skipped: Vec<FieldPath>,
    found: Vec<Reliance>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, field: FieldPath, on: On) {
        let waits = match (&self.graph, field.segments().first()) {
            (None, _) => "the effect waits",
            (_, Some(Segment::Field("graph" | "cooldown" | "global_cooldown"))) => "the graph waits there",
            _ => "each activation waits",
        };
        self.found.push(Reliance { field, on, waits });
    }

    fn runs(&mut self, field: FieldPath, kind: NameKind, name: &str) {
        if let Ok(index) = self.names.find(kind, name) {
            self.add(field, On::File(self.names.declared(kind)[index as usize].file.clone()));
        }
    }

    fn graph(&mut self, setting: &Setting<'a>, asset: &Asset) {
        let graph = ClientGraph::new(setting);
        let (direct, run) = graph.reliances(self.names);
        self.graph = Some(graph);
        if let Asset::Ability(ability) = asset {
            if !ability.cost.is_empty() {
                self.add(FieldPath::of("cost"), On::Cost);
            }
            let cooldown = ability.cooldown.as_ref().and_then(|cooldown| cooldown.effect.as_ref());
            for (field, on, effect) in [
                (FieldPath::of("cost_effect"), On::Cost, ability.cost_effect.as_ref()),
                (FieldPath::of("cooldown").join("effect"), On::Application, cooldown),
            ] {
                let Some(effect) = effect else { continue };
                self.add(field.clone(), on);
                self.runs(field, NameKind::Effect, effect);
            }
        }
        direct.into_iter().for_each(|(field, on)| self.add(field, on));
        run.into_iter().for_each(|(field, kind, name)| self.runs(field, kind, name));
        walk(&mut asset.clone(), self);
    }

    fn effect(&mut self, effect: Effect) {
        let is_certain = |chance: f64| chance <= 0.0 || chance >= 1.0;
        if effect.chance.as_ref().is_some_and(|chance| !chance.as_number().is_some_and(is_certain)) {
            self.add(FieldPath::of("chance"), On::Hidden(Hidden::Dice));
        }
        // The others answer what one actor does to another, which is the server's anyway.
        for (index, reaction) in effect.reactions.iter().flatten().enumerate() {
            use Occasion::*;
            match reaction.on {
                Activated(_) | Committed(_) | Ended(_) | Event(_) => {}
                Outgoing(_) | Incoming(_) | Dealt(_) | Taken(_) | Applying(_) | Receiving(_) | Applied(_)
                | Received(_) | Blocked => self.skipped.push(FieldPath::of("reactions").join(index)),
            }
        }
        self.skipped.push(FieldPath::of("immunities"));
        self.skipped.push(FieldPath::of("motion").join("on_blocked"));
        walk(&mut Asset::Effect(effect), self);
    }

    fn is_skipped(&self, field: &FieldPath) -> bool {
        self.skipped.iter().any(|part| field.starts_with(part))
            || self.graph.as_ref().is_some_and(|graph| !graph.works_out(field))
    }
}

/// What a step does that only the server can make last.
fn change_by(step: &Step) -> Option<On> {
    Some(match step {
        Step::Apply { .. } | Step::Launch { .. } => On::Application,
        Step::Modify { .. } => On::Change("changes an attribute"),
        Step::Spawn { .. } => On::Change("spawns an actor"),
        Step::Despawn { .. } => On::Change("despawns an actor"),
        Step::Link { .. } | Step::Unlink { .. } => On::Change("changes a link"),
        Step::Advance { .. } => On::Change("advances a clock"),
        _ => return None,
    })
}

impl Visitor for Reader<'_> {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        let strangers: &[Who] = match &self.graph {
            _ if formula.as_number().is_some() || self.is_skipped(&site.path) => return,
            Some(graph) if site.scope.place != Place::Do => {
                if graph.is_target_own(&site.path) {
                    &[]
                } else {
                    &[Who::Target]
                }
            }
            // The effect or the steps are on the owner or its item, and came from the owner.
            _ => &[Who::Other, Who::Outer],
        };
        let Ok(term) = bind(formula, &site.scope, self.names) else { return };
        let mut read = Vec::new();
        term.any(&mut |term| {
            read.extend(match term {
                Term::Random => Some(Hidden::Dice),
                Term::Read(_, Read::Reached(_)) => Some(Hidden::REACHED),
                Term::Read(_, Read::Ally(other) | Read::Enemy(other)) if strangers.contains(other) => {
                    Hidden::of_teams(self.names)
                }
                Term::Read(who, read) if strangers.contains(who) => Hidden::of_another(*read, self.names),
                _ => None,
            });
            false
        });
        // Another's effects may turn out to be known, so anything else is told first.
        if let Some(hidden) = read.into_iter().min_by_key(|hidden| matches!(hidden, Hidden::Effects(_))) {
            self.add(site.path.clone(), On::Hidden(hidden));
        }
    }

    fn step(&mut self, site: &Site, step: &mut Step) {
        if self.graph.is_some()
            && let Some(change) = change_by(step)
        {
            self.add(site.path.clone(), change);
        }
        if let Step::Link { name, place: LinkPlace::Random, .. } = step
            && let Ok(link) = self.names.find(NameKind::Tag, name)
        {
            self.add(site.path.clone(), On::Shuffle(link));
        }
        match step {
            _ if self.is_skipped(&site.path) => {}
            Step::Modify { on: Party::Other | Party::Maker, .. }
            | Step::Apply { on: Party::Other | Party::Maker, .. }
            | Step::Remove { on: Party::Other | Party::Maker, .. }
            | Step::Extend { on: Party::Other | Party::Maker, .. }
            | Step::ChangeCooldown { on: Party::Other | Party::Maker, .. }
            | Step::Send { on: Party::Other | Party::Maker, .. }
            | Step::Cue { on: Party::Other | Party::Maker, .. }
            | Step::Link { on: Party::Other | Party::Maker, .. }
            | Step::Unlink { on: Party::Other | Party::Maker, .. }
            | Step::Activate { on: Party::Other | Party::Maker, .. }
            | Step::Advance { on: Party::Other | Party::Maker, .. }
            | Step::Launch { .. }
            | Step::Spawn { .. }
            | Step::Despawn { .. } => self.skipped.push(site.path.clone()),
            Step::Apply { effect, .. } => self.runs(site.path.join("effect"), NameKind::Effect, effect),
            Step::Pick { .. } | Step::Link { place: LinkPlace::Random, .. } => {
                self.add(site.path.clone(), On::Hidden(Hidden::Dice))
            }
            Step::Each { of: ActorSet::Everyone, .. } => {
                self.add(site.path.clone(), On::Hidden(Hidden::Unsent("goes through everyone")))
            }
            Step::Each { of: ActorSet::Reached(_), .. } => {
                self.add(site.path.clone(), On::Hidden(Hidden::REACHED))
            }
            Step::Each { on: Party::Other | Party::Maker, .. } => self.add(
                site.path.clone(),
                On::Hidden(Hidden::Unsent("goes through another actor's spawns or link")),
            ),
            Step::Each { side, .. } | Step::Nearby { side, .. } => {
                if let Some(hidden) = Hidden::of_side(*side, self.names) {
                    self.add(site.path.join("side"), On::Hidden(hidden));
                }
                if let Step::Each { of: ActorSet::Linked(name), .. } = step
                    && let Ok(link) = self.names.find(NameKind::Tag, name)
                {
                    self.add(site.path.clone(), On::Hidden(Hidden::Order(link)));
                }
            }
            Step::Link { .. }
            | Step::Unlink { .. }
            | Step::Repeat { .. }
            | Step::Advance { .. }
            | Step::Refuse
            | Step::Reapply { .. }
            | Step::Activate { .. }
            | Step::Let { .. }
            | Step::Set { .. }
            | Step::If { .. }
            | Step::Modify { .. }
            | Step::SetContext { .. }
            | Step::Remove { .. }
            | Step::RemoveSelf { .. }
            | Step::Extend { .. }
            | Step::ChangeCooldown { .. }
            | Step::Send { .. }
            | Step::Cue { .. }
            | Step::Custom { .. } => {}
        }
    }
}
