//! The graph of which value feeds which.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_schemas::assets::Party;
use gasworks_schemas::formula::{Read, Variable, Who};

use super::{Key, Site, Value, Whose, sources};
use crate::library::formula::{Code, Program, attribute_of};
use crate::{AbilityId, AttributeId, EffectId, Library, TagId};

/// What the source, the target and the other party are called where a value arrives.
#[derive(Clone, Copy)]
pub(super) struct Roles(pub [Whose; 3]);

impl Roles {
    pub const SAME: Self = Self([Whose::SOURCE, Whose::TARGET, Whose::OTHER]);
    /// For a value that outlasts its other party.
    pub const KEPT: Self = Self([Whose::SOURCE, Whose::TARGET, Whose::STRANGER]);
    pub const LOST: Self = Self::all(Whose::STRANGER);
    /// For what a spec hands on to an effect on its own source.
    pub const TO_SOURCE: Self = Self([Whose::TARGET, Whose::STRANGER, Whose::STRANGER]);
    /// From the source to an actor that has no name here.
    pub const TO_STRANGER: Self = Self([Whose::SOURCE, Whose::STRANGER, Whose::STRANGER]);
    /// From an effect or an event to an ability of its target.
    pub const TO_OWNER: Self = Self([Whose::STRANGER, Whose::SOURCE, Whose::STRANGER]);

    pub const fn all(whose: Whose) -> Self {
        Self([whose; 3])
    }

    /// For what a step does to `on`, as coming from `from`.
    pub fn of_step(from: Party, on: Party) -> Self {
        Self([Party::Source, Party::Target, Party::Other].map(|party| match party {
            _ if party == on => Whose::TARGET,
            _ if party == from => Whose::SOURCE,
            _ => Whose::STRANGER,
        }))
    }

    fn apply(self, whose: Whose) -> Whose {
        self.rename(whose.firsthand()) | self.rename(whose.secondhand()).heard()
    }

    fn rename(self, whose: Whose) -> Whose {
        let renamed = Self::SAME.0.into_iter().zip(self.0).chain([(Whose::STRANGER, Whose::STRANGER)]);
        renamed.filter(|(old, _)| whose.has(*old)).fold(Whose::NOBODY, |all, (_, new)| all | new)
    }

    fn then(self, next: Self) -> Self {
        Self(self.0.map(|whose| next.apply(whose)))
    }
}

/// What one site hands on to another besides its context.
#[derive(Clone, Copy)]
pub(super) struct Handed {
    pub level: bool,
    pub callers: bool,
}

impl Handed {
    pub const CONTEXT: Self = Self { level: false, callers: false };
    pub const LEVEL: Self = Self { level: true, callers: false };
    pub const ALL: Self = Self { level: true, callers: true };

    fn has(self, value: Value) -> bool {
        match value {
            Value::Level => self.level,
            Value::Caller(_) => self.callers,
            _ => matches!(value, Value::Context(_)),
        }
    }
}

pub(super) struct Flows<'a> {
    pub library: &'a Library,
    edges: BTreeMap<Key, Vec<(Key, Roles)>>,
    handovers: BTreeMap<Site, Vec<(Site, Handed, Roles)>>,
    /// The effects that content puts on their own source.
    pub self_applied: BTreeSet<EffectId>,
    pub runs: usize,
    sent: BTreeSet<Option<TagId>>,
    heard: BTreeSet<TagId>,
}

/// The values that go into something, each with how its parties are called there.
pub(super) type Reads = Vec<(Key, Roles)>;

impl<'a> Flows<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self {
            library,
            edges: BTreeMap::new(),
            handovers: BTreeMap::new(),
            self_applied: BTreeSet::new(),
            runs: 0,
            sent: BTreeSet::new(),
            heard: BTreeSet::new(),
        }
    }

    pub fn link(&mut self, from: Key, to: Key, roles: Roles) {
        for from in sources(from) {
            self.edges.entry(from).or_default().push((to, roles));
        }
    }

    pub fn feed(&mut self, reads: &[(Key, Roles)], to: Key, roles: Roles) {
        for (from, own) in reads {
            self.link(*from, to, own.then(roles));
        }
    }

    pub fn hand_on(&mut self, from: Site, to: Site, handed: Handed, roles: Roles) {
        self.handovers.entry(from).or_default().push((to, handed, roles));
    }

    /// The effects that content can put on an actor other than their source.
    pub fn applied_to_others(&self) -> BTreeSet<Site> {
        let handovers = self.handovers.values().flatten();
        handovers.filter(|(_, _, roles)| roles.0.contains(&Whose::SOURCE)).map(|(to, ..)| *to).collect()
    }

    pub fn event(&mut self, tag: Option<TagId>) -> Site {
        self.sent.insert(tag);
        Site::Event(tag)
    }

    pub fn listener(&mut self, tag: TagId) -> Site {
        self.heard.insert(tag);
        Site::Listener(tag)
    }

    /// What a formula of `site` reads. `local` says what stands behind each of its local names.
    pub fn reads(&self, program: &Program, site: Site, local: impl Fn(usize) -> Option<Key>) -> Reads {
        let mut reads = Reads::new();
        let mut waiting = vec![(program, true)];
        let mut called = BTreeSet::new();
        while let Some((program, is_outermost)) = waiting.pop() {
            for code in program.code() {
                match *code {
                    code if let Some((who, read)) = code.read() => {
                        reads.extend(self.read_of_actor(who, read))
                    }
                    // A stand-in's are its arguments, which the caller has read.
                    Code::Local(place) if is_outermost => {
                        reads.extend(local(place as usize).map(|key| (key, Roles::SAME)));
                    }
                    Code::Custom(function, _) if called.insert(function) => {
                        waiting.extend(
                            self.library.shared().stand_ins.get(function as usize).map(|own| (own, false)),
                        );
                    }
                    Code::Variable(Variable::Elapsed) => reads.extend(self.time_of(site)),
                    code => reads.extend(Value::read_by(code).map(|value| ((site, value), Roles::SAME))),
                }
            }
        }
        reads
    }

    fn join_events(&mut self) {
        let sent = std::mem::take(&mut self.sent);
        for outer in std::mem::take(&mut self.heard) {
            let library = self.library;
            let is_below = |tag: &&Option<TagId>| tag.is_some_and(|tag| library.tag_matches(tag, outer));
            for tag in sent.range(Some(outer)..).take_while(is_below).chain(sent.get(&None)) {
                let event = Site::Event(*tag);
                let listener = Site::Listener(outer);
                self.link((event, Value::Magnitude), (listener, Value::Magnitude), Roles::SAME);
                self.hand_on(event, listener, Handed::CONTEXT, Roles::SAME);
            }
        }
    }

    /// Every value that the `marked` attributes reach.
    pub fn spread(mut self, marked: Vec<AttributeId>) -> BTreeMap<Key, Whose> {
        self.join_events();
        let mut secrets = BTreeMap::<Key, Whose>::new();
        let mut waiting: Vec<(Key, Whose)> =
            marked.into_iter().map(|id| ((Site::Attribute(id), Value::Current), Whose::TARGET)).collect();
        while let Some((key @ (site, value), whose)) = waiting.pop() {
            let whose = match value {
                Value::Heard => whose.heard(),
                // Each change keeps its own secrets, and gains none from the others that a shield has met.
                Value::Altered => whose.firsthand(),
                _ => whose,
            };
            let known = secrets.entry(key).or_default();
            if *known | whose == *known {
                continue;
            }
            *known = *known | whose;
            for (to, roles) in self.edges.get(&key).into_iter().flatten() {
                waiting.push((*to, roles.apply(whose)));
            }
            for (to, handed, roles) in self.handovers.get(&site).into_iter().flatten() {
                if handed.has(value) {
                    waiting.push(((*to, value), roles.apply(whose)));
                }
            }
        }
        secrets.retain(|_, whose| whose.is_secret());
        secrets
    }
}

fn whose(who: Who) -> Whose {
    match who {
        Who::Source | Who::Item => Whose::SOURCE,
        Who::Target => Whose::TARGET,
        Who::Other | Who::Participant(_) => Whose::OTHER,
        Who::Outer => Whose::STRANGER,
    }
}

impl Flows<'_> {
    /// The time of an effect or an ability is worked out from its clock's rate.
    pub(super) fn time_of(&self, site: Site) -> Option<(Key, Roles)> {
        let (clock, whose) = match site {
            Site::Effect(id) => {
                let own = self.library.effect(id)?;
                (own.clock, if own.uses_sources_clock { Whose::SOURCE } else { Whose::TARGET })
            }
            Site::Ability(id) => (self.library.ability(id)?.clock, Whose::SOURCE),
            _ => return None,
        };
        Some(((Site::Clock(clock), Value::Current), Roles::all(whose)))
    }

    /// `None` for what cannot hold a secret.
    fn read_of_actor(&self, who: Who, read: Read) -> Option<(Key, Roles)> {
        let both = read.second().map_or(Whose::NOBODY, whose) | whose(who);
        let whose = whose(who);
        let (ability, value) = match read {
            Read::Ally(_) | Read::Enemy(_) => {
                return Some((
                    (Site::Attribute(self.library.shared().team?), Value::Current),
                    Roles::all(both),
                ));
            }
            Read::Link(name, _) => {
                let roles = Roles([Whose::STRANGER, whose, Whose::STRANGER]);
                return Some(((Site::Link(TagId(name)), Value::Current), roles));
            }
            Read::Remaining(effect) => {
                let own = self.library.effect(EffectId(effect))?;
                let whose = if own.uses_sources_clock { Whose::STRANGER } else { whose };
                return Some(((Site::Clock(own.clock), Value::Current), Roles::all(whose)));
            }
            Read::Cooldown(ability) => {
                let clock = self.library.ability(AbilityId(ability))?.cooldown_clock;
                return Some(((Site::Clock(clock), Value::Current), Roles::all(whose)));
            }
            Read::Level(ability) => (ability, Value::Level),
            Read::Param(ability, place) => (ability, Value::Param(place as usize)),
            Read::Cost(ability, _) => (ability, Value::Cost),
            _ => return Some(((Site::Attribute(attribute_of(read)?), Value::Current), Roles::all(whose))),
        };
        Some(((Site::Ability(AbilityId(ability)), value), Roles([whose, Whose::STRANGER, Whose::STRANGER])))
    }
}
