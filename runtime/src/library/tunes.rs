//! An ability's parameters, and the effects' changes to its numbers.

use gasworks_schemas::assets::{Op, Tune, Tuned};
use gasworks_schemas::formula::Who;
use gasworks_schemas::names::fold;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::query::QueryDef;
use super::{AbilityDef, Lowering, Signal};
use crate::{AbilityId, AttributeId};

/// One number of an ability.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stat {
    Level,
    /// By its folded name.
    Param(Box<str>),
    Cost(AttributeId),
    Cooldown,
    Charges,
    Range,
}

pub(crate) struct ParamDef {
    pub name: String,
    pub stat: Stat,
    pub value: Program,
    /// A bit for itself, and for each parameter that it reads, however indirectly.
    pub needs: u64,
    /// What its own formula reads of actors.
    pub reads: Vec<Signal>,
}

pub(crate) struct TuneDef {
    pub ability: Option<AbilityId>,
    pub abilities: Option<QueryDef>,
    pub stat: Stat,
    pub op: Op,
    pub magnitude: Program,
}

impl TuneDef {
    /// Whether it can change how many charges an ability has.
    pub fn may_move_charges(&self) -> bool {
        matches!(self.stat, Stat::Level | Stat::Param(_) | Stat::Charges)
    }

    /// Whether its `ability`, if it has one, is this one or a parent of it.
    #[inline]
    pub fn names(&self, ability: &AbilityDef) -> bool {
        self.ability.is_none_or(|named| named == ability.id || ability.parents.contains(&named))
    }
}

/// The bits of `params`, with all that those need.
pub(super) fn with_needs(params: &[ParamDef], bits: u64) -> u64 {
    let named = params.iter().enumerate().filter(|(place, _)| bits >> place & 1 == 1);
    named.fold(bits, |all, (_, param)| all | param.needs)
}

impl Lowering<'_> {
    /// Its time and dice are sampled ahead, as a lasting modifier's are, so that a cost's check and payment agree.
    pub(super) fn tune(&mut self, field: &FieldPath, tune: &Tune) -> Option<TuneDef> {
        let stat = match &tune.what {
            Tuned::Level => Stat::Level,
            Tuned::Param(name) => Stat::Param(fold(name).into()),
            Tuned::Cost(attribute) => Stat::Cost(self.id(attribute)?),
            Tuned::Cooldown => Stat::Cooldown,
            Tuned::Charges => Stat::Charges,
            Tuned::Range => Stat::Range,
        };
        self.sampling = true;
        let abilities = self.query(&field.join("abilities"), Some(&tune.abilities), Who::Target);
        let magnitude = self.program(&field.join("magnitude"), &tune.magnitude);
        self.sampling = false;
        Some(TuneDef {
            ability: tune.ability.as_ref().and_then(|name| self.id(name)),
            abilities,
            stat,
            op: tune.op,
            magnitude,
        })
    }
}
