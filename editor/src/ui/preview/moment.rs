//! What forms read of the preview.

use gasworks_runtime::Tooltip;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::formula::Scope;
use gasworks_schemas::{AssetFile, Formula};

use super::Preview;
use crate::analysis::builds::Builds;
use crate::ui::widgets::Moment;

impl Moment for Preview {
    fn playhead(&self) -> f64 {
        let rounded = (self.playhead * 1000.0).round() / 1000.0;
        if self.inspector.is_some() { rounded } else { rounded.min(self.end()) }
    }

    fn level(&self) -> f64 {
        self.level
    }

    fn builds(&self) -> &Builds {
        &self.builds
    }

    fn probe(&self, formula: &Formula, scope: &Scope, file: &AssetFile) -> Option<f64> {
        let (_, source) = self.caster()?;
        let target = self.target().map_or(source, |target| target.actor);
        let world = self.at_playhead.world();
        let mut grants = world.grants(source).into_iter().flatten();
        let item = grants.find(|grant| world.library().name(grant.ability()) == file.name());
        let item = item.and_then(|grant| grant.item());
        let effect = (file.kind() == AssetKind::Effect).then(|| file.name());
        self.at_playhead.probe(formula, scope, effect, self.level, (source, target, item))
    }

    fn effect_tooltip(&self, effect: &str) -> Option<(&str, Tooltip<'_>)> {
        let (name, caster) = self.caster()?;
        Some((name, self.at_playhead.world().effect_tooltip(caster, effect, self.level).ok()?))
    }
}
