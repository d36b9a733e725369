//! Which values are computed from `owner_only` attributes, and from whose.
//!
//! The analysis is static, so a server and its clients agree on it without a word, and play pays nothing for it. Each
//! asset says which values feed which, and secrecy then spreads along those flows.

mod abilities;
mod effects;
mod flows;
mod tunes;

use std::collections::BTreeMap;
use std::ops::BitOr;

use gasworks_schemas::formula::Variable;

use crate::library::formula::Code;
use crate::{AbilityId, AttributeId, ClockId, EffectId, Library, TagId};
use flows::{Flows, Roles};

/// The actors whose secrets went into a value, named as the formulas around it name them. In an ability, the source is
/// the owner with its item. An attribute's holder is the target.
///
/// The high four bits repeat the low four, for secrets that came by way of a reaction's `amount`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Whose(u8);

impl Whose {
    const NOBODY: Self = Self(0);
    const SOURCE: Self = Self(1);
    const TARGET: Self = Self(2);
    const OTHER: Self = Self(4);
    /// An actor that has no name here.
    const STRANGER: Self = Self(8);

    pub fn is_secret(self) -> bool {
        self != Self::NOBODY
    }

    fn has(self, party: Self) -> bool {
        (self.0 | self.0 >> 4) & party.0 != 0
    }

    fn firsthand(self) -> Self {
        Self(self.0 & 0xf)
    }

    fn secondhand(self) -> Self {
        Self(self.0 >> 4)
    }

    fn heard(self) -> Self {
        Self(self.0 << 4 | self.0 & 0xf0)
    }
}

impl BitOr for Whose {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A client, by which of the two actors around a value it owns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewer {
    pub owns_source: bool,
    pub owns_target: bool,
}

impl Viewer {
    pub const OBSERVER: Self = Self { owns_source: false, owns_target: false };
    /// Of an ability.
    pub const OWNER: Self = Self { owns_source: true, owns_target: false };

    pub fn may_see(self, whose: Whose) -> bool {
        !whose.has(Whose::OTHER | Whose::STRANGER)
            && (self.owns_source || !whose.has(Whose::SOURCE))
            && (self.owns_target || !whose.has(Whose::TARGET))
    }
}

/// What a value belongs to. A tag is `None` where it comes by wire, and so may be any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Site {
    Attribute(AttributeId),
    Effect(EffectId),
    /// Its rate and its count. Their actor is the target.
    Clock(ClockId),
    Ability(AbilityId),
    /// By the tag that is sent.
    Cue(Option<TagId>),
    Event(Option<TagId>),
    /// The numbers in the links of this name. Their holder is the target.
    Link(TagId),
    /// The events with this tag, or one below it.
    Listener(TagId),
    /// One run of steps, by a number of its own.
    Steps(usize),
    /// Whatever a reaction may answer.
    Anything,
    /// Every spec, since reactions and attributes' steps set the context of whichever comes by.
    Everything,
}

impl Site {
    /// Of a spec's effect, which may stand for an ability.
    pub fn of(effect: EffectId, library: &Library) -> Self {
        library.ability_of(effect).map_or(Self::Effect(effect), Self::Ability)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    /// An attribute's base and current, a link's numbers, or a clock's rate.
    Current,
    /// What is added to an attribute.
    Amount,
    /// That, as a reaction's `amount`.
    Heard,
    /// What reactions make of it.
    Altered,
    Level,
    /// An ability's level before tunes.
    GrantLevel,
    Caller(Option<TagId>),
    Context(u32),
    Var(usize),
    Snapshot(usize),
    Sample(usize),
    Rank,
    /// A `Let` name.
    Local(usize),
    /// The conditions around a step, by the place of the innermost.
    Branch(usize),
    /// Of a cue, of an event, or of the event that started an ability.
    Magnitude,
    /// An execution's change to this attribute, or to any, as a cue's magnitude.
    Change(Option<AttributeId>),
    Cost,
    /// One of an ability's parameters.
    Param(usize),
    /// The magnitude of one of an effect's tunes.
    Tune(usize),
    /// A graph's variable or wired output.
    Slot(usize),
    /// A node, and the place of one of its inputs.
    Input(u32, usize),
    /// All of a node's inputs.
    Inputs(u32),
    /// Of a node that is evaluated when it is read.
    Result(u32),
    /// The slots and the magnitude that a node reads.
    Stored(u32),
    /// The numbers that shape the way of a node's projectile, or of any step's that carries this effect.
    Flight(Option<u32>),
}

type Key = (Site, Value);

/// It holds only the values that are secret.
#[derive(Default)]
pub(crate) struct Secrets(BTreeMap<Key, Whose>);

impl Secrets {
    pub(super) fn new(library: &Library) -> Self {
        let is_marked = |id: &AttributeId| library.attribute(*id).owner_only == Some(true);
        let marked: Vec<AttributeId> = library.ids().filter(is_marked).collect();
        if marked.is_empty() {
            return Self::default();
        }
        let mut flows = Flows::new(library);
        for ability in library.ids() {
            flows.ability(ability);
        }
        for effect in library.ids() {
            flows.effect(effect);
        }
        for attribute in library.ids() {
            flows.attribute(attribute);
        }
        for (clock, rate) in &library.shared().rates {
            let site = Site::Clock(*clock);
            flows.formula(rate, site, (site, Value::Current), Roles::all(Whose::TARGET));
        }
        flows.lasting_modifiers();
        flows.tunes();
        Self(flows.spread(marked))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn whose(&self, site: Site, value: Value) -> Whose {
        let found = sources((site, value)).filter_map(|key| self.0.get(&key).copied());
        found.fold(Whose::NOBODY, Whose::bitor)
    }

    /// Whether the numbers of a link are kept even from its holder's player.
    pub fn hides_link(&self, name: TagId) -> bool {
        let holder = Viewer { owns_source: false, owns_target: true };
        !holder.may_see(self.whose(Site::Link(name), Value::Current))
    }

    pub fn hides_clock(&self, clock: ClockId) -> bool {
        self.0.contains_key(&(Site::Clock(clock), Value::Current))
    }

    pub fn hides(&self, attribute: AttributeId) -> bool {
        self.0.contains_key(&(Site::Attribute(attribute), Value::Current))
    }
}

/// A key, and those that may stand for it.
fn sources((site, value): Key) -> impl Iterator<Item = Key> {
    let any_cue = matches!(site, Site::Cue(Some(_))).then_some((Site::Cue(None), value));
    let any_value = match value {
        Value::Caller(Some(_)) => Some((site, Value::Caller(None))),
        Value::Context(_) => Some((Site::Everything, value)),
        _ => None,
    };
    [Some((site, value)), any_cue, any_value].into_iter().flatten()
}

impl Value {
    /// What an operation reads of its spec or its active effect.
    pub fn read_by(code: Code) -> Option<Self> {
        Some(match code {
            Code::Variable(Variable::Level) => Self::Level,
            Code::Caller(tag) => Self::Caller(Some(tag)),
            Code::Context(field) => Self::Context(field),
            Code::Param(_, place) => Self::Param(place as usize),
            Code::Var(place) => Self::Var(place as usize),
            Code::Captured(place) => Self::Snapshot(place as usize),
            Code::Sampled(place) => Self::Sample(place as usize),
            _ => return None,
        })
    }
}
