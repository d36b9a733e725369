//! What the rules need to know about all of a library's abilities and cues at once.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{AbilityDef, CueDef, EffectDef, Signal};
use crate::{AbilityId, CueId, Micros, TagId};

pub(crate) struct Overview {
    /// Abilities whose number of charges reads something of the owner.
    pub charge_readers: Vec<(Signal, AbilityId)>,
    /// From the last tag to the first, which puts a tag before those above it.
    pub cues_by_tag: Vec<(TagId, CueId)>,
    pub has_blocking_effects: bool,
    pub has_buffers: bool,
}

impl Overview {
    pub(super) fn new(
        effects: &[Option<Arc<EffectDef>>],
        abilities: &[Option<Arc<AbilityDef>>],
        cues: &[Option<Arc<CueDef>>],
    ) -> Self {
        let cooldowns =
            (0..).zip(abilities).filter_map(|(id, ability)| Some((id, ability.as_ref()?.cooldown.as_ref()?)));
        let mut cues_by_tag: Vec<(TagId, CueId)> =
            (0..).zip(cues).filter_map(|(id, cue)| Some((cue.as_ref()?.tag, CueId(id)))).collect();
        cues_by_tag.sort_by_key(|(tag, _)| Reverse(*tag));
        Self {
            charge_readers: cooldowns
                .flat_map(|(id, cooldown)| {
                    cooldown.follows.iter().map(move |signal| (*signal, AbilityId(id)))
                })
                .collect(),
            cues_by_tag,
            has_buffers: abilities.iter().flatten().any(|ability| ability.buffer > Micros::ZERO),
            has_blocking_effects: effects.iter().flatten().any(|effect| !effect.blocks.is_empty()),
        }
    }
}
