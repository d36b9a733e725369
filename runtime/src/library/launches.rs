//! The `Launch` step, and what it shares with the `LaunchProjectile` node.

use std::sync::Arc;

use gasworks_schemas::assets::{Inside, Party, Side, Step};
use gasworks_schemas::formula::Who;
use gasworks_schemas::path::FieldPath;

use super::{ChildDef, Lowering, Program, QueryDef};
use crate::EffectId;

/// What holds for each projectile of a launch, and needs no formula.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FlightRules {
    pub side: Side,
    pub is_homing: bool,
    pub stops_at_aim: bool,
    pub on_end: Option<EffectId>,
}

pub(crate) struct LaunchDef {
    pub child: ChildDef,
    pub start: Party,
    pub at: Party,
    pub speed: Program,
    pub lifetime: Program,
    pub radius: Program,
    pub hits: Program,
    pub count: Program,
    pub spread: Program,
    pub is_shotgun: bool,
    pub rules: FlightRules,
    pub filter: Option<Arc<LaunchFilter>>,
}

/// The filter of a `Launch` step, which its projectiles keep.
pub(crate) struct LaunchFilter {
    pub query: QueryDef,
    /// Where it is written, by which a save knows it.
    pub key: String,
}

impl std::fmt::Debug for LaunchFilter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.key)
    }
}

impl Lowering<'_> {
    pub(super) fn launch(&mut self, field: &FieldPath, step: &Step) -> Option<LaunchDef> {
        let Step::Launch {
            effect,
            start,
            at,
            speed,
            lifetime,
            radius,
            hits,
            level,
            caller,
            side,
            filter,
            count,
            spread,
            shotgun,
            homing,
            stop_at_aim,
            on_end,
        } = step
        else {
            return None;
        };
        let child = ChildDef {
            level: self.optional(&field.join("level"), level.as_ref()),
            caller: self.programs_by(&field.join("caller"), caller),
            ..ChildDef::of(self.id(effect)?)
        };
        let query = self.inside(Inside::Candidate, |lowering| {
            lowering.query(&field.join("filter"), Some(filter), Who::Other)
        });
        Some(LaunchDef {
            child,
            start: *start,
            at: *at,
            speed: self.program(&field.join("speed"), speed),
            lifetime: self.program(&field.join("lifetime"), lifetime),
            radius: self.program(&field.join("radius"), radius),
            hits: self.program(&field.join("hits"), hits),
            count: self.program(&field.join("count"), count),
            spread: self.program(&field.join("spread"), spread),
            is_shotgun: *shotgun,
            rules: self.flight_rules(*side, *homing, *stop_at_aim, on_end),
            filter: query
                .map(|query| Arc::new(LaunchFilter { query, key: format!("{} {field}", self.asset) })),
        })
    }

    pub(super) fn flight_rules(
        &self,
        side: Side,
        is_homing: bool,
        stops_at_aim: bool,
        on_end: &Option<String>,
    ) -> FlightRules {
        FlightRules {
            side,
            is_homing,
            stops_at_aim,
            on_end: on_end.as_ref().and_then(|effect| self.id(effect)),
        }
    }
}
