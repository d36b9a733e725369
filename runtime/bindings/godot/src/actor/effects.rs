//! Applying effects, and those that are active.

use gasworks_runtime::{ActorId, EffectId, EffectInfo, Error, Micros, Spec, TagId, View};
use godot::prelude::*;

use super::GasworksActor;
use crate::arguments::{Effects, Optional, Table};
use crate::problem::{Outcome, fail};
use crate::session::Session;

/// The oldest first.
pub fn matching<'a>(view: &'a View, actor: ActorId, which: &'a Effects) -> Outcome<Vec<EffectInfo<'a>>> {
    let is_meant =
        |effect: &EffectInfo<'_>| which.handle.is_none_or(|own| own == effect.handle().to_bits()[1]);
    Ok(view.effects_matching(actor, &which.filter)?.filter(is_meant).collect())
}

pub fn seconds_or_infinite(time: Option<Micros>) -> f64 {
    time.map_or(f64::INFINITY, Micros::seconds)
}

fn spec(session: &Session, effect: EffectId, source: ActorId, options: &Table) -> Outcome<Spec> {
    options
        .allow(&["level", "stacks", "caller", "context", "duration", "period", "aim", "tags", "grants"])?;
    let library = session.library()?;
    let mut spec =
        session.read(|view| Ok(view.spec(effect, source)?))?.with_context(options.context(&library)?);
    if let Some(level) = options.number("level")? {
        spec = spec.with_level(level);
    }
    if let Some(stacks) = options.number("stacks")? {
        spec = spec.with_stacks(stacks as u32);
    }
    if let Some(seconds) = options.number("duration")? {
        spec = spec.with_duration(seconds);
    }
    if let Some(seconds) = options.number("period")? {
        spec = spec.with_period(seconds);
    }
    if let Some(point) = options.get("aim") {
        spec = spec.with_aim(session.space().point(&point)?.into());
    }
    for (tag, value) in options.numbers("caller", &library)? {
        spec = spec.with_caller(tag, value);
    }
    spec = options.tags("tags", &library)?.into_iter().fold(spec, Spec::with_tag);
    Ok(options.tags("grants", &library)?.into_iter().fold(spec, Spec::with_grant))
}

#[godot_api(secondary)]
impl GasworksActor {
    /// Applies an effect to it, from `source` or else from itself. Says whether the effect's rules let it land.
    ///
    /// `options` may have `level`, `stacks`, `duration`, `period`, `aim` (a position), `tags`, `grants`, and the
    /// dictionaries `caller` and `context`, as in `{"caller": {"Data.Damage": 80}}`.
    #[func(gd_self)]
    fn apply_effect(
        this: Gd<Self>,
        effect: GString,
        #[opt(default = Optional::default())] source: Optional,
        #[opt(default = Table::default())] options: Table,
    ) -> bool {
        Self::serve(&this, |session, actor| {
            let source = if source.0.is_nil() { actor } else { session.actor_in(&source.0)? };
            let spec = spec(session, session.id(&effect)?, source, &options)?;
            if session.command(|later| later.apply(spec.clone(), actor)) {
                return Ok(false);
            }
            session.write(move |game| match game.apply(&spec, actor) {
                Err(Error::Refused(_)) => Ok(false),
                other => Ok(other.map(|_| true)?),
            })
        })
    }

    /// Ends the effects that match, or takes so many `stacks` from each. Says how many matched.
    #[func(gd_self)]
    fn remove_effects(this: Gd<Self>, which: Variant, #[opt(default = 0)] stacks: i64) -> i64 {
        Self::serve(&this, |session, actor| {
            let which = session.effects(&which)?;
            let stacks = match stacks {
                ..0 => return fail(format!("{stacks} stacks cannot be removed")),
                0 => u32::MAX,
                _ => stacks.try_into().unwrap_or(u32::MAX),
            };
            session.write(move |game| {
                if which.handle.is_none() {
                    let filter = if stacks == u32::MAX { which.filter } else { which.filter.stacks(stacks) };
                    return Ok(game.remove_matching(actor, &filter)? as i64);
                }
                let handle = matching(game, actor, &which)?.first().map(EffectInfo::handle);
                handle.map_or(Ok(0), |handle| Ok(game.remove_stacks(handle, stacks).map(|()| 1)?))
            })
        })
    }

    /// Changes the `level`, the time `remaining` or the `caller` values of the effects that match. Says how many did.
    #[func(gd_self)]
    fn change_effects(this: Gd<Self>, which: Variant, changes: Table) -> i64 {
        Self::serve(&this, |session, actor| {
            changes.allow(&["level", "remaining", "caller"])?;
            let (level, remaining) = (changes.number("level")?, changes.number("remaining")?);
            let (which, caller) =
                (session.effects(&which)?, changes.numbers::<TagId>("caller", &session.library()?)?);
            session.write(move |game| {
                let handles: Vec<_> = matching(game, actor, &which)?.iter().map(EffectInfo::handle).collect();
                for &effect in &handles {
                    // One change may end this effect, or another.
                    let _it_may_have_ended = (
                        level.map(|level| game.set_level(effect, level)),
                        caller.iter().try_for_each(|(tag, value)| game.set_caller(effect, *tag, *value)),
                        remaining.map(|seconds| game.set_remaining(effect, Micros::from_seconds(seconds))),
                    );
                }
                Ok(handles.len() as i64)
            })
        })
    }

    /// The stacks of all its copies of an effect.
    #[func(gd_self)]
    fn get_stacks(this: Gd<Self>, effect: GString) -> i64 {
        Self::read(&this, |view, actor| Ok(view.stacks(actor, &*effect.to_string())?.into()))
    }

    /// Its active effects, the oldest first. Each has `effect`, `handle`, `source`, `level`, `stacks`, `is_inhibited`, and
    /// a `duration` and a time `remaining` in the seconds or turns of its `clock`, which may be `INF`.
    #[func(gd_self)]
    fn get_effects(
        this: Gd<Self>,
        #[opt(default = Optional::default())] which: Optional,
    ) -> Array<VarDictionary> {
        Self::serve(&this, |session, actor| {
            let which = session.effects(&which.0)?;
            session.read(|view| {
                let describe = |effect: EffectInfo<'_>| {
                    record! {
                        "effect" => view.library().name(effect.spec().effect()),
                        "handle" => effect.handle().to_bits()[1] as i64,
                        "source" => session.node_of(effect.spec().source()),
                        "level" => effect.spec().level(),
                        "stacks" => effect.stacks(),
                        "is_inhibited" => effect.is_inhibited(),
                        "duration" => seconds_or_infinite(effect.duration()),
                        "remaining" => seconds_or_infinite(effect.remaining()),
                        "clock" => view.library().name(effect.clock()),
                    }
                };
                Ok(matching(view, actor, &which)?.into_iter().map(describe).collect())
            })
        })
    }

    /// The looping cues that are on it, each with `cue`, `resource`, `look` and `color`.
    #[func(gd_self)]
    fn get_looping_cues(this: Gd<Self>) -> Array<VarDictionary> {
        Self::serve(&this, |session, actor| {
            session.read(|view| {
                Ok(view
                    .looping_cues(actor)?
                    .map(|cue| session.cue_details(view.library(), cue, None))
                    .collect())
            })
        })
    }
}
