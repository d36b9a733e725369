//! What formulas and steps can ask about two actors, or about an actor and a set of them.

use gasworks_schemas::assets::Side;
use gasworks_schemas::formula::Read;
use smallvec::SmallVec;

use super::{Evaluator, Scope};
use crate::base::geometry;
use crate::library::{AbilityDef, SetDef, Stat};
use crate::state::{Actor, CastId, CastMemory};
use crate::{ActorId, Denial, EffectId, Placement, Spec, TagId, Targets, TemplateId, View};

/// So that the edge of a range is in, whatever the rounding.
const EDGE: f64 = 1e-9;

fn memory_of(view: &View, cast: CastId) -> Option<&CastMemory> {
    view.actors.last_known(cast.actor)?.ties.casts.get(cast.serial)
}

/// Whether what a cast remembers of an actor still counts: for a lasting effect, while it holds the cast's copy.
fn still_counts(view: &View, cast: CastId, effect: EffectId, actor: ActorId) -> bool {
    let holds = |state: &Actor| {
        state.effects.copies_of(effect).any(|copy| copy.spec.extras.heritage.cast == Some(cast))
    };
    view.library().effect(effect).is_some_and(|effect| effect.is_instant())
        || view.actors.get(actor).is_some_and(holds)
}

impl Evaluator<'_> {
    /// `state` is that of `actor`.
    #[inline(never)]
    pub(super) fn relation(&mut self, actor: ActorId, state: &Actor, read: Read, scope: &Scope<'_>) -> f64 {
        let other = read.second().and_then(|who| scope.actor(who)).filter(|other| *other != ActorId::NOBODY);
        match (read, other) {
            (Read::Ally(_), Some(other)) => f64::from(self.are_allies(actor, other)),
            (Read::Enemy(_), Some(other)) => f64::from(!self.are_allies(actor, other)),
            (Read::Link(name, _), Some(other)) => {
                state.ties.link(TagId(name)).and_then(|link| link.number(other)).unwrap_or(0.0)
            }
            (Read::Links(name), _) => {
                state.ties.link(TagId(name)).map_or(0, |link| link.actors().len()) as f64
            }
            (Read::Spawned(template), _) => state.ties.made_from(TemplateId(template)).len() as f64,
            (Read::Reached(effect), _) => {
                let cast = scope.spec.and_then(|spec| spec.extras.heritage.cast);
                f64::from(cast.is_some_and(|cast| {
                    memory_of(self.view, cast)
                        .is_some_and(|memory| memory.reached.contains_key(&(EffectId(effect), actor)))
                        && still_counts(self.view, cast, EffectId(effect), actor)
                }))
            }
            _ => 0.0,
        }
    }

    /// `distance` or `angle`. NaN if the game does not say where either is.
    #[inline(never)]
    pub(super) fn measure(&mut self, from: Option<ActorId>, read: Read, scope: &Scope<'_>) -> f64 {
        let to = read.second().and_then(|who| scope.actor(who));
        let [Some(from), Some(to)] = [from, to].map(|actor| self.place(actor?)) else {
            // A client's game may not have what the server's has.
            return if self.view.is_client() { self.unknown() } else { f64::NAN };
        };
        if matches!(read, Read::Distance(_)) {
            return self.view.library().shared().distance.between(from.position, to.position);
        }
        geometry::way(from.position, to.position)
            .map_or(0.0, |(way, _)| geometry::degrees_between(from.facing, way))
    }

    fn place(&mut self, actor: ActorId) -> Option<Placement> {
        Placement::of(actor, self.view, self.host.as_deref_mut()?)
    }

    /// `None` without the setting or the attribute.
    pub fn team_of(&mut self, actor: ActorId) -> Option<f64> {
        let team = self.view.library().shared().team?;
        if self.view.is_client() && self.is_hidden(actor, Read::Current(team.0)) {
            return Some(self.unknown());
        }
        self.view.actors.last_known(actor)?.attributes.has(team).then(|| self.attribute(actor, team).current)
    }

    pub fn are_allies(&mut self, a: ActorId, b: ActorId) -> bool {
        a == b || self.team_of(a).is_some_and(|team| self.team_of(b) == Some(team))
    }

    #[inline]
    pub fn is_on_side(&mut self, side: Side, judge: ActorId, actor: ActorId) -> bool {
        side == Side::Anyone || self.are_allies(judge, actor) == (side == Side::Allies)
    }

    /// The scope's source is the owner. It passes with no aim, or if the game does not say where either end is.
    #[inline]
    pub fn in_range(&mut self, ability: &AbilityDef, aim: &Targets, scope: &Scope<'_>) -> Result<(), Denial> {
        let Some(formula) = ability.range.as_ref().filter(|_| !aim.is_empty()) else { return Ok(()) };
        let written = self.finite(formula, scope).ok_or(Denial::NotFinite)?;
        let range = self.tuned_amount(ability, scope.frame, &Stat::Range, written);
        let aimed = aim.first().map_or(aim.point(), |target| Some(self.place(target)?.position));
        let Some((own, aimed)) = self.place(scope.frame.source).zip(aimed) else { return Ok(()) };
        let distance = self.view.library().shared().distance.between(own.position, aimed);
        let slack = self.view.authority.remote_of(scope.frame.source).map_or(0.0, |remote| remote.slack);
        if distance > range.max(0.0) + slack + EDGE { Err(Denial::Range { distance, range }) } else { Ok(()) }
    }

    /// The actors of a set that needs no host. `of` is the party whose set it is.
    pub fn members(&mut self, set: &SetDef, of: ActorId, spec: &Spec) -> SmallVec<[ActorId; 2]> {
        let view = self.view;
        let is_unsent = || match set {
            SetDef::Everyone | SetDef::Reached(_) => true,
            SetDef::Linked(name) => view.library().overview().is_shuffled(*name),
            _ => false,
        };
        if view.is_client() && (is_unsent() || self.is_hidden(of, Read::Links(0))) {
            self.unknown();
            return SmallVec::new();
        }
        let ties = view.actors.last_known(of).map(|state| &*state.ties);
        match (set, ties, spec.extras.heritage.cast) {
            (SetDef::Everyone, ..) => {
                self.memory.fuel += view.actors.slot_count() as u64 / 4;
                let mut all: SmallVec<[ActorId; 2]> =
                    view.actors().filter(|actor| view.holder(*actor).is_none()).collect();
                all.sort_unstable();
                all
            }
            (SetDef::Spawned(template), Some(ties), _) => {
                ties.made[ties.made_from(*template)].iter().map(|(_, actor)| *actor).collect()
            }
            (SetDef::Linked(name), Some(ties), _) => {
                ties.link(*name).map(|link| link.actors().into()).unwrap_or_default()
            }
            (SetDef::Reached(effect), _, Some(cast)) if let Some(memory) = memory_of(view, cast) => {
                let reached = memory
                    .reached
                    .range((*effect, ActorId::NOBODY)..)
                    .take_while(|((own, _), _)| own == effect);
                let mut ranked: SmallVec<[(u32, ActorId); 8]> =
                    reached.map(|((_, actor), rank)| (*rank, *actor)).collect();
                ranked.sort_unstable();
                ranked
                    .into_iter()
                    .map(|(_, actor)| actor)
                    .filter(|actor| still_counts(view, cast, *effect, *actor))
                    .collect()
            }
            _ => SmallVec::new(),
        }
    }
}
