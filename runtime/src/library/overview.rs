//! What the rules need to know about all of a library's abilities and cues at once.

use super::lower::find;
use crate::{EffectId, TagId};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::CueMoment;
use gasworks_schemas::assets::{Ability, Asset, NameKind, Tuned};
use gasworks_schemas::check::Checked;

use super::cues::CueTable;
use super::{Assets, Signal, abilities, cues, filled};
use crate::AbilityId;

#[derive(Clone, Default)]
pub(crate) struct Overview {
    /// Abilities whose number of charges reads something of the owner.
    pub charge_readers: Vec<(Signal, AbilityId)>,
    /// The [bits](Signal::attribute_bit) of the attributes among those.
    pub charge_attributes: u64,
    pub cues: CueTable,
    pub has_blocking_effects: bool,
    pub has_buffers: bool,
    pub has_tunes: bool,
    pub has_tunes_of_charges: bool,
    pub has_updated_cues: bool,
    /// Whether anything reads a spec's aim.
    pub keeps_aims: bool,
    /// Sorted: the effects of which a cast remembers whom they reached. With none, there are no casts.
    pub remembered: Vec<EffectId>,
    /// The links that something adds to at random.
    shuffled: Vec<TagId>,
}

impl Overview {
    /// Whether dice decide a link's order, which is then kept even from its holder's player.
    pub fn is_shuffled(&self, link: TagId) -> bool {
        self.shuffled.contains(&link)
    }

    /// Whether a file adds anything. Only those are compiled for it.
    pub(super) fn reads(file: &AssetFile) -> bool {
        match file.asset() {
            Some(
                Asset::Effect(_)
                | Asset::Ability(_)
                | Asset::Graph(_)
                | Asset::Attributes(_)
                | Asset::Settings(_),
            ) if !file.needs().is_empty() => true,
            Some(Asset::Effect(effect)) => !effect.blocks.is_empty() || effect.tunes.is_some(),
            Some(Asset::Ability(ability)) => ability.buffer > 0.0 || has_varying_charges(ability),
            asset => matches!(asset, Some(Asset::Cue(_))),
        }
    }

    pub(super) fn new(checked: &Checked, assets: &Assets) -> Self {
        let mut overview = Self::default();
        let mut cues = Vec::new();
        for file in checked.project().files().filter(|file| Self::reads(file)) {
            let index = |kind: NameKind| checked.names().find_declared(kind, file.name());
            overview.keeps_aims |= file.needs().aims;
            overview.remembered.extend(
                file.needs().reached.iter().filter_map(|effect| find::<EffectId>(checked.names(), effect)),
            );
            let shuffles = file.needs().shuffles.iter();
            overview.shuffled.extend(shuffles.filter_map(|link| find::<TagId>(checked.names(), link)));
            match file.asset() {
                Some(Asset::Ability(ability)) => {
                    overview.has_buffers |= ability.buffer > 0.0;
                    let id = index(NameKind::Ability).filter(|_| has_varying_charges(ability));
                    let compiled =
                        id.and_then(|id| filled(&assets.abilities, id, || abilities::ability(checked, id)));
                    let follows = compiled.iter().flat_map(|own| &own.cooldown).flat_map(|own| &own.follows);
                    overview
                        .charge_readers
                        .extend(follows.filter_map(|signal| Some((*signal, AbilityId(id?)))));
                }
                Some(Asset::Cue(_)) => {
                    if let Some(id) = index(NameKind::Cue) {
                        cues.extend(assets.cues[id as usize].get_or_init(|| cues::cue(checked, id)).clone());
                    }
                }
                Some(Asset::Effect(effect)) => {
                    overview.has_blocking_effects |= !effect.blocks.is_empty();
                    for tune in effect.tunes.iter().flatten() {
                        overview.has_tunes = true;
                        overview.has_tunes_of_charges |= tune.what == Tuned::Charges;
                    }
                }
                _ => {}
            }
        }
        // The order must not depend on folders.
        overview.charge_readers.sort_by_key(|(_, ability)| *ability);
        overview.charge_attributes =
            overview.charge_readers.iter().fold(0, |bits, (signal, _)| bits | signal.attribute_bit());
        overview.remembered.sort_unstable();
        overview.has_updated_cues = cues.iter().any(|cue| cue.written.plays_at(CueMoment::Updated));
        overview.cues = CueTable::new(cues, checked);
        overview
    }
}

/// A child may inherit them.
fn has_varying_charges(ability: &Ability) -> bool {
    ability.parent.is_some()
        || ability.cooldown.as_ref().is_some_and(|cooldown| cooldown.charges.as_number().is_none())
}
