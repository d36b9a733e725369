//! A project, compiled: names become dense ids and formulas become flat code.

mod abilities;
pub(crate) mod arithmetic;
mod bundle;
mod bundle_size;
mod cascades;
mod compile;
mod cues;
mod curve;
mod definitions;
mod formula;
mod grant;
mod graph;
mod keys;
mod launches;
mod lower;
mod lower_nodes;
mod montage;
mod node_ops;
mod origin;
mod overview;
mod plain;
mod query;
mod reactions;
mod rounds;
#[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only a server reads all of it"))]
pub(crate) mod secrets;
mod steps;
mod tunes;

use crate::ClockId;
use std::fmt;
use std::sync::{Arc, OnceLock};

use gasworks_schemas::Project;
use gasworks_schemas::assets::{CueMoment, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::Names;

pub(crate) use abilities::{AbilityDef, CostDef, TriggerDef};
#[cfg(feature = "scenario")]
pub(crate) use compile::{extend_loadout, terms};
pub(crate) use cues::CueDef;
pub(crate) use definitions::MotionDef;
pub(crate) use definitions::{
    AttributeDef, Capture, EffectDef, Follower, LifetimeDef, Loadout, ModifierDef, ResponseSide, Shared,
    Signal, Signature, StackingDef,
};
pub(crate) use formula::{Arithmetic, Code, Program, attribute_of};
pub use grant::Grant;
pub(crate) use graph::{ACTIVATED, ENDED, Feed, FlowWire, GraphDef, InputDef, NodeDef, OutputDef};
pub use keys::{Key, NameOf};
pub(crate) use launches::{FlightRules, LaunchDef, LaunchFilter};
#[cfg(feature = "scenario")]
pub(crate) use lower::Gauge;
pub(crate) use lower::Lowering;
pub(crate) use montage::{Mark, MontageDef, SectionDef, WindowDef};
pub(crate) use node_ops::DoOp;
pub(crate) use node_ops::{
    AbilityMatcher, ApplyOp, Awaited, EffectMatcher, FIRST_EXIT, HostTaskDef, InputPin, LaunchOp, LoopPins,
    MontageOp, NodeOp, OutputPin, RemoveOp, Sieve, SpecRecipe, TargetingOp, TaskOp, ValueOp, Verb,
};
pub use origin::FormulaOrigin;
pub(crate) use plain::{PlainFormula, PlainInputs, PlainReads};
pub(crate) use query::Criteria;
pub(crate) use query::{QueryDef, TagFilter};
pub(crate) use reactions::{ReactionDef, ReactionTrigger, TriggerMask};
pub(crate) use rounds::{ActorsDef, Rounds, RoundsDef, SetDef};
pub(crate) use steps::{
    ApplyDef, ChangeCooldownDef, ExtendDef, Instruction, RemoveDef, SendDef, StepEffects, Steps,
};
pub(crate) use steps::{ChildDef, SpawnDef};
pub(crate) use tunes::{Stat, TuneDef};

use crate::{
    AbilityId, AttributeId, CompileError, CueId, CurveId, DecodeError, EffectId, Error, Id, MontageId, TagId,
};
use bundle::Cheats;
use curve::CurveDef;
use overview::Overview;
use secrets::Secrets;

/// Compiled content. It never changes, and a clone shares it, so any number of worlds and threads can use one.
///
/// ```
/// # use gasworks_runtime::*;
/// # std::env::set_current_dir("../benchmarks")?;
/// let library = Library::from_bundle(&std::fs::read("sample.bundle")?)?;
///
/// // Calls take a name or an id. An id saves the look-up, and is what events hold.
/// let bleed: EffectId = library.id("Bleed")?;
/// assert_eq!(library.name(bleed), "Bleed");
/// assert!(library.id::<EffectId>("Bled").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Library(Arc<Compiled>);

struct Compiled {
    checked: Checked,
    shared: Arc<Shared>,
    assets: Assets,
    overview: Overview,
    fingerprint: OnceLock<u32>,
    dictionary: OnceLock<Vec<String>>,
    secrets: OnceLock<Secrets>,
}

/// An asset is compiled when it is first needed, which for a game is at load. `None` is an asset that has errors.
type Slot<T> = OnceLock<Option<Arc<T>>>;

/// By id.
#[derive(Clone)]
struct Assets {
    effects: Vec<Slot<EffectDef>>,
    curves: Vec<Slot<CurveDef>>,
    templates: Vec<Arc<Loadout>>,
    abilities: Vec<Slot<AbilityDef>>,
    montages: Vec<Slot<MontageDef>>,
    cues: Vec<Slot<CueDef>>,
}

#[inline]
fn filled<T>(slots: &[Slot<T>], index: u32, compile: impl FnOnce() -> Option<Arc<T>>) -> Option<&T> {
    slots.get(index as usize)?.get_or_init(compile).as_deref()
}

impl Compiled {
    fn new(checked: Checked, shared: Arc<Shared>, assets: Assets, overview: Option<Overview>) -> Self {
        let overview = overview.unwrap_or_else(|| Overview::new(&checked, &assets));
        Self {
            checked,
            shared,
            assets,
            overview,
            fingerprint: OnceLock::new(),
            dictionary: OnceLock::new(),
            secrets: OnceLock::new(),
        }
    }
}

impl Library {
    /// Compiles a project that has no errors.
    pub fn compile(project: &Project) -> Result<Self, CompileError> {
        let checked = Checked::new(project.clone());
        let errors: Vec<_> = checked.errors().cloned().collect();
        if !errors.is_empty() {
            return Err(CompileError { errors });
        }
        Ok(Self::compile_all(checked))
    }

    fn compile_all(checked: Checked) -> Self {
        let library = Self::compile_sound_parts(checked);
        library.effects().for_each(drop);
        library.abilities().for_each(drop);
        library.ids().for_each(|curve: CurveId| _ = library.curve_value(curve.0, 0.0));
        library.ids().for_each(|montage| _ = library.montage(montage));
        library.ids().for_each(|cue| _ = library.cue_def(cue));
        library
    }

    /// Loads what `gasworks export` wrote.
    pub fn from_bundle(bytes: &[u8]) -> Result<Self, DecodeError> {
        match Checked::without_errors(bundle::decode(bytes)?) {
            Ok(checked) => Ok(Self::compile_all(checked)),
            Err(errors) => Err(DecodeError::Damaged(CompileError { errors }.to_string())),
        }
    }

    /// The bytes that `gasworks export` writes: every asset but the scenarios, without the designers' notes,
    /// `ignore_costs` or `ignore_cooldowns`.
    pub fn to_bundle(&self) -> Vec<u8> {
        bundle::encode(&self.0.checked, Cheats::Dropped)
    }

    /// A bundle that plays just as this library does, even if that ignores costs or cooldowns.
    #[doc(hidden)]
    pub fn to_exact_bundle(&self) -> Vec<u8> {
        bundle::encode(&self.0.checked, Cheats::Kept)
    }

    /// Looks a name up, ignoring case and following redirects.
    pub fn id<I: Id>(&self, name: &str) -> Result<I, Error> {
        self.find(I::KIND, name).map(I::at)
    }

    /// An id's name. An attribute's includes its set only if two sets share the name.
    pub fn name<I: Id>(&self, id: I) -> &str {
        match self.ability_of(EffectId(id.number())).filter(|_| I::KIND == NameKind::Effect) {
            Some(ability) => self.name(ability),
            None => self.names().written_name(I::KIND, id.number()),
        }
    }

    /// Whether a clock counts turns, and so moves only when it is advanced.
    pub fn is_stepped(&self, clock: ClockId) -> bool {
        self.names().is_stepped(clock.0)
    }

    /// What follows a number of a clock's seconds or turns, in English: `s`, `turn` or `turns`.
    pub fn unit(&self, clock: ClockId, is_one: bool) -> &'static str {
        match (self.is_stepped(clock), is_one) {
            (false, _) => "s",
            (true, true) => "turn",
            (true, false) => "turns",
        }
    }

    /// An ability pays its costs under an effect id of its own, which has its name and cannot be applied. This gives
    /// the ability that such an id stands for.
    pub fn ability_of(&self, effect: EffectId) -> Option<AbilityId> {
        AbilityId(effect.0.checked_sub(self.count(NameKind::Effect))?).resolve(self).ok()
    }

    /// Every id of one kind.
    pub fn ids<I: Id>(&self) -> impl Iterator<Item = I> + use<I> {
        (0..self.count(I::KIND)).map(I::at)
    }

    /// Whether `tag` is `outer` or below it.
    #[inline]
    pub fn tag_matches(&self, tag: TagId, outer: TagId) -> bool {
        self.shared().tag_ends.get(outer.0 as usize).is_some_and(|end| (outer.0..*end).contains(&tag.0))
    }

    /// A curve's value at `x`.
    pub fn curve(&self, curve: impl Key<CurveId>, x: f64) -> Result<f64, Error> {
        Ok(self.curve_value(curve.resolve(self)?.0, x))
    }

    /// For the editor's preview: an effect with errors refuses to apply, and other faulty parts are left out. Each
    /// asset is compiled when play first reaches it.
    #[doc(hidden)]
    pub fn compile_sound_parts(checked: Checked) -> Self {
        Self(Arc::new(compile::all(checked)))
    }

    /// Like [`Self::compile_sound_parts`] for an edited project, redoing only the assets that the edit reaches.
    #[doc(hidden)]
    #[must_use]
    pub fn after_edit(&self, project: Project) -> Self {
        let affected = self.0.checked.affected_by(&project);
        let checked = self.0.checked.after_edit(project);
        match affected {
            Some(files) => Self(Arc::new(compile::only(&self.0, checked, &files))),
            None => Self::compile_sound_parts(checked),
        }
    }

    #[doc(hidden)]
    pub fn checked(&self) -> &Checked {
        &self.0.checked
    }

    /// Whether both hold the very same compiled effect, as they do when an edit did not reach it.
    #[doc(hidden)]
    pub fn shares_effect(&self, other: &Self, effect: EffectId) -> bool {
        self.effect(effect).zip(other.effect(effect)).is_some_and(|(own, other)| std::ptr::eq(own, other))
    }

    pub(crate) fn names(&self) -> &Names {
        self.0.checked.names()
    }

    pub(crate) fn find(&self, kind: NameKind, name: &str) -> Result<u32, Error> {
        let names = self.names();
        names
            .find(kind, name)
            .map_err(|unknown| Error::UnknownName(format!("{}; {}", unknown.message(), unknown.hint(names))))
    }

    #[inline]
    pub(crate) fn count(&self, kind: NameKind) -> u32 {
        self.0.shared.counts[kind as usize]
    }

    #[inline]
    pub(crate) fn shared(&self) -> &Shared {
        &self.0.shared
    }

    #[inline]
    pub(crate) fn attribute(&self, attribute: AttributeId) -> &AttributeDef {
        &self.0.shared.attributes[attribute.0 as usize]
    }

    #[inline]
    pub(crate) fn effect(&self, effect: EffectId) -> Option<&EffectDef> {
        filled(&self.0.assets.effects, effect.0, || {
            compile::effect(self.checked(), self.shared().layout, effect.0)
        })
    }

    fn effects(&self) -> impl Iterator<Item = &EffectDef> {
        self.ids().filter_map(|effect| self.effect(effect))
    }

    fn abilities(&self) -> impl Iterator<Item = &AbilityDef> {
        self.ids().filter_map(|ability| self.ability(ability))
    }

    #[inline]
    pub(crate) fn effect_for(&self, ability: AbilityId) -> EffectId {
        EffectId(self.count(NameKind::Effect) + ability.0)
    }

    #[inline]
    pub(crate) fn ability(&self, ability: AbilityId) -> Option<&AbilityDef> {
        filled(&self.0.assets.abilities, ability.0, || abilities::ability(self.checked(), ability.0))
    }

    #[inline]
    pub(crate) fn montage(&self, montage: MontageId) -> Option<&MontageDef> {
        filled(&self.0.assets.montages, montage.0, || montage::montage(self.checked(), montage.0))
    }

    pub(crate) fn cue_def(&self, cue: CueId) -> Option<&CueDef> {
        filled(&self.0.assets.cues, cue.0, || cues::cue(self.checked(), cue.0))
    }

    #[inline]
    pub(crate) fn overview(&self) -> &Overview {
        &self.0.overview
    }

    /// The cues that handle a moment of a tag, nearest first, up to one that overrides.
    #[inline]
    pub(crate) fn cues_for(&self, tag: TagId, moment: CueMoment) -> impl Iterator<Item = &CueDef> {
        self.overview().cues.handlers(tag, moment)
    }

    /// The looping cues that have an instance while a tag is on. One may come twice.
    pub(crate) fn loops_for(&self, tag: TagId) -> impl Iterator<Item = &CueDef> {
        let started =
            self.cues_for(tag, CueMoment::OnActive).chain(self.cues_for(tag, CueMoment::WhileActive));
        started.filter(|cue| cue.is_looping())
    }

    /// Whether one of `tags` is one of `outer`, or below it.
    #[inline]
    pub(crate) fn any_tag_matches(&self, tags: &[TagId], outer: &[TagId]) -> bool {
        outer.iter().any(|outer| tags.iter().any(|tag| self.tag_matches(*tag, *outer)))
    }

    pub(crate) fn template(&self, template: crate::TemplateId) -> &Loadout {
        &self.0.assets.templates[template.0 as usize]
    }

    /// NaN for a curve that has errors, so that whatever uses it is skipped with a warning.
    pub(crate) fn curve_value(&self, curve: u32, x: f64) -> f64 {
        filled(&self.0.assets.curves, curve, || compile::curve(self.checked(), curve))
            .map_or(f64::NAN, |curve| curve.at(x))
    }

    /// Equal for libraries with the same content.
    pub(crate) fn fingerprint(&self) -> u32 {
        // The bundle holds its own CRC, and a CRC over that would cancel out.
        *self.0.fingerprint.get_or_init(|| crc32fast::hash(&self.to_exact_bundle()[16..]))
    }

    /// Every text that a saved actor can hold, sorted, so that a packet can give a place for a name.
    pub(crate) fn dictionary(&self) -> &[String] {
        self.0.dictionary.get_or_init(|| {
            let kinds = NameKind::ALL.iter().filter(|kind| **kind != NameKind::Scenario);
            let declared = kinds.flat_map(|kind| self.names().declared(*kind)).map(|own| own.name.as_str());
            let mut texts: std::collections::BTreeSet<&str> = declared.chain([""]).collect();
            for effect in self.effects() {
                texts.extend(effect.vars.iter().map(|(name, _)| &**name));
                texts.extend(effect.captures.iter().map(|capture| capture.key.as_str()));
                texts.extend(effect.samples.iter().map(|sample| sample.origin.text()));
            }
            let graphs = self.abilities().map(|ability| &ability.graph);
            texts.extend(graphs.flat_map(|graph| &graph.variables).map(|name| &**name));
            texts.into_iter().map(str::to_owned).collect()
        })
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        // Only a client asks, so a game without a network need not link the search.
        self.0
            .secrets
            .get_or_init(|| if cfg!(feature = "net") { Secrets::new(self) } else { Secrets::default() })
    }

    /// Whether only an actor's own player is sent this attribute, as it is `owner_only` or is computed from one that is.
    /// Without the `net` feature there are no players, and this is false.
    #[doc(hidden)]
    pub fn is_owner_only(&self, attribute: AttributeId) -> bool {
        self.secrets().hides(attribute)
    }

    /// A grant's level, held to its ability's `max_level`.
    #[inline]
    pub(crate) fn held_level(&self, ability: AbilityId, level: f64) -> f64 {
        self.ability(ability).map_or(level, |definition| level.min(definition.max_level))
    }

    /// Whether a running recharge takes on each new level of its ability. Otherwise it keeps that of its cast.
    #[inline]
    pub(crate) fn recharge_follows_level(&self, ability: &AbilityDef) -> bool {
        ability.max_level.is_finite() || self.overview().has_tunes
    }

    pub(crate) fn is_local_only(&self, ability: AbilityId) -> bool {
        self.ability(ability).is_some_and(|own| own.net == gasworks_schemas::assets::NetPolicy::LocalOnly)
    }

    /// Whether every id, a node's too, names the same in both.
    pub(crate) fn has_same_names(&self, other: &Self) -> bool {
        fn all(library: &Library) -> impl Iterator<Item = (NameKind, &str)> {
            let kinds = NameKind::ALL.iter().filter(|kind| **kind != NameKind::Scenario);
            let declared =
                kinds.flat_map(|kind| library.names().declared(*kind).iter().map(|own| (*kind, &*own.name)));
            let graphs = library.abilities().map(|ability| &ability.graph);
            declared.chain(graphs.flat_map(|graph| &graph.nodes).map(|node| (NameKind::Graph, &*node.name)))
        }
        Arc::ptr_eq(&self.0, &other.0) || all(self).eq(all(other))
    }

    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.fingerprint() == other.fingerprint()
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").field("effects", &self.0.assets.effects.len()).finish_non_exhaustive()
    }
}
