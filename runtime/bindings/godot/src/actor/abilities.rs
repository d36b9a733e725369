//! The abilities and the items that an actor has.

use gasworks_runtime::{
    AbilityId, CooldownChange, Denial, Grant, GrantInfo, Payload, TaskHandle, View, Waiting,
};
use godot::prelude::*;

use super::GasworksActor;
use crate::arguments::{Optional, Table};
use crate::problem::fail;
use crate::session::{Bridge, Session};

fn describe(grant: &GrantInfo<'_>, view: &View, session: &Session) -> VarDictionary {
    let (library, (charges, max_charges)) = (view.library(), grant.charges());
    let (left, whole) = grant.recharge().or(grant.global_cooldown()).unwrap_or_default();
    let mut running = view.abilities(grant.handle().actor()).into_iter().flatten();
    record! {
        "ability" => library.name(grant.ability()),
        "rank" => grant.level(),
        "max_rank" => library.max_level(grant.ability()).ok().flatten().unwrap_or(0),
        "input" => grant.input().map_or("", |input| library.name(input)),
        "item" => grant.item().and_then(|item| session.node_of(item)),
        "charges" => charges,
        "max_charges" => max_charges,
        "cooldown" => grant.cooldown(),
        "recharge_left" => left.seconds(),
        "recharge_time" => whole.seconds(),
        "is_active" => running.any(|it| it.ability() == grant.ability() && it.item() == grant.item()),
    }
}

fn waiting_name(waiting: Waiting) -> &'static str {
    match waiting {
        Waiting::Press => "press",
        Waiting::Release => "release",
        Waiting::Confirmation => "confirmation",
        Waiting::Aim => "aim",
        Waiting::Host => "host",
        _ => "world",
    }
}

#[godot_api(secondary)]
impl GasworksActor {
    /// Gives it an ability. `options` may have `rank`, `input` (the tag of its button) and `item`.
    #[func(gd_self)]
    fn grant(this: Gd<Self>, ability: GString, #[opt(default = Table::default())] options: Table) {
        Self::serve(&this, |session, actor| {
            options.allow(&["rank", "input", "item"])?;
            let mut terms = Grant::default().with_level(options.number("rank")?.unwrap_or(1.0));
            if let Some(input) = options.get("input") {
                terms = terms.with_input(session.id(&input)?);
            }
            if let Some(item) = session.actor_under(&options, "item")? {
                terms = terms.with_item(item);
            }
            let ability: AbilityId = session.id(&ability)?;
            session.write(move |game| Ok(game.grant(actor, ability, terms).map(drop)?))
        });
    }

    /// Takes away the abilities that match, and says how many did.
    #[func(gd_self)]
    fn revoke(this: Gd<Self>, which: Variant) -> i64 {
        Self::serve(&this, |session, actor| {
            let filter = session.abilities(&which)?.filter;
            session.write(move |game| Ok(game.revoke_matching(actor, &filter)? as i64))
        })
    }

    /// Changes an ability's rank, up to its highest. It keeps its cooldown.
    #[func(gd_self)]
    fn set_rank(this: Gd<Self>, which: Variant, rank: f64) {
        Self::serve(&this, |session, actor| {
            let which = session.abilities(&which)?;
            let ability = which.one()?;
            session.write(move |game| {
                let grants: Vec<_> =
                    game.grants(actor)?.filter(|it| which.is_of(it)).map(|it| it.handle()).collect();
                if grants.is_empty() {
                    return fail(format!("this actor does not have `{}`", game.library().name(ability)));
                }
                Ok(grants.into_iter().try_for_each(|grant| game.set_level(grant, rank))?)
            })
        });
    }

    /// Its abilities, for an ability bar. Each has `ability`, `rank`, `max_rank`, `input`, `item`, `charges`, `max_charges`,
    /// `is_active`, the `cooldown` until it may start, and the `recharge_left` of the `recharge_time` of its next charge.
    #[func(gd_self)]
    fn get_abilities(this: Gd<Self>) -> Array<VarDictionary> {
        Self::serve(&this, |session, actor| {
            session
                .read(|view| Ok(view.grants(actor)?.map(|grant| describe(&grant, view, session)).collect()))
        })
    }

    /// Whether an ability is running.
    #[func(gd_self)]
    fn is_active(this: Gd<Self>, ability: GString) -> bool {
        Self::read(&this, |view, actor| Ok(view.is_active(actor, &*ability.to_string())?))
    }

    /// Whether an ability would start now.
    #[func(gd_self)]
    fn can_activate(
        this: Gd<Self>,
        which: Variant,
        #[opt(default = Optional::default())] aim: Optional,
    ) -> bool {
        Self::denial(&this, &which, &aim).is_some_and(|reason| reason.is_empty())
    }

    /// Why an ability would not start now, as in "needs 20 Mana, has 12". It is empty if it would.
    #[func(gd_self)]
    fn get_denial(
        this: Gd<Self>,
        which: Variant,
        #[opt(default = Optional::default())] aim: Optional,
    ) -> String {
        Self::denial(&this, &which, &aim).unwrap_or_default()
    }

    /// Changes the running cooldowns that match, and says how many did. `change` is `reset`, `shorten` or `lengthen` by
    /// so many seconds, or `speed_up` by a factor.
    #[func(gd_self)]
    fn change_cooldowns(
        this: Gd<Self>,
        which: Variant,
        change: GString,
        #[opt(default = 0.0)] amount: f64,
    ) -> i64 {
        Self::serve(&this, |session, actor| {
            let filter = session.abilities(&which)?.filter;
            let change = match &*change.to_string() {
                "reset" => CooldownChange::Reset,
                "shorten" => CooldownChange::Shorten,
                "lengthen" => CooldownChange::Lengthen,
                "speed_up" => CooldownChange::SpeedUp,
                _ => {
                    return fail(format!(
                        "there is no change `{change}`; use reset, shorten, lengthen or speed_up"
                    ));
                }
            };
            session.write(move |game| Ok(game.change_cooldowns(actor, &filter, change, amount)? as i64))
        })
    }

    /// Gives it the effects and the abilities of an item, which is another actor.
    #[func(gd_self)]
    fn equip(this: Gd<Self>, item: Variant) {
        Self::serve(&this, |session, actor| {
            let item = session.actor_in(&item)?;
            session.write(move |game| Ok(game.equip(actor, item)?))
        });
    }

    /// Takes an item's effects and abilities from it.
    #[func(gd_self)]
    fn unequip(this: Gd<Self>, item: Variant) {
        Self::serve(&this, |session, actor| {
            let item = session.actor_in(&item)?;
            session.write(move |game| Ok(game.unequip(actor, item).map(drop)?))
        });
    }

    /// Moves one of its items to another actor, with its cooldowns.
    #[func(gd_self)]
    fn hand_over(this: Gd<Self>, item: Variant, to: Variant) {
        Self::serve(&this, |session, actor| {
            let (item, to) = (session.actor_in(&item)?, session.actor_in(&to)?);
            session.write(move |game| Ok(game.hand_over(item, actor, to).map(drop)?))
        });
    }

    /// Tells content that it has a new body, as on a respawn that keeps its attributes, effects and cooldowns.
    #[func(gd_self)]
    fn swap_avatar(this: Gd<Self>) {
        Self::write(&this, |game, actor| Ok(game.swap_avatar(actor, game.avatar(actor)?.wrapping_add(1))?));
    }

    /// Where its running abilities wait. Each has `task`, `ability`, `node`, and `waiting`: `world`, `press`, `release`,
    /// `confirmation`, `aim` or `host`. Targeting also has a `shape`, `range`, `radius` and `angle` to draw a reticle by, in
    /// Godot's units and in degrees.
    #[func(gd_self)]
    fn get_tasks(this: Gd<Self>) -> Array<VarDictionary> {
        Self::serve(&this, |session, actor| {
            let scale = session.space().scale;
            session.read(|view| {
                let (library, mut tasks) = (view.library(), Array::new());
                for task in view.abilities(actor)?.flat_map(|running| running.tasks()) {
                    let mut details = record! {
                        "task" => task.handle().to_bits()[1] as i64,
                        "ability" => library.name(task.node().ability()),
                        "node" => library.node(task.node()).map(|node| node.path()).unwrap_or_default(),
                        "waiting" => waiting_name(task.waiting()),
                    };
                    if let Some(query) = task.targeting() {
                        let shape = record! {
                            "shape" => format!("{:?}", query.shape).to_lowercase(),
                            "range" => query.range * scale,
                            "radius" => query.radius * scale,
                            "angle" => query.angle,
                        };
                        details.extend_dictionary(&shape, true);
                    }
                    tasks.push(&details);
                }
                Ok(tasks)
            })
        })
    }

    /// Finishes a host task by one of its exits, with its outputs by name. Says whether it was still waiting. On a client
    /// it does nothing, since the server ends tasks.
    #[func(gd_self)]
    fn finish_task(
        this: Gd<Self>,
        task: i64,
        exit: GString,
        #[opt(default = Table::default())] outputs: Table,
    ) -> bool {
        // A handler that has awaited something may find its actor gone.
        Self::is_spawned(this.clone())
            && Self::serve(&this, |session, actor| {
                if session.is_client() {
                    return Ok(false);
                }
                let (task, outputs) =
                    (TaskHandle::from_bits([actor.to_bits(), task as u64]), outputs.entries());
                let values =
                    outputs.iter().map(|(_, value)| session.pin(value)).collect::<Result<Vec<_>, _>>()?;
                session.write(move |game| {
                    let outputs: Vec<_> = outputs.iter().map(|(name, _)| name.as_str()).zip(values).collect();
                    match game.finish_task(task, &exit.to_string(), &outputs) {
                        Err(gasworks_runtime::Error::NoSuchTask) => Ok(false),
                        other => Ok(other.map(|()| true)?),
                    }
                })
            })
    }

    /// The montages that it is playing, each with `montage`, `section`, `position` and `rate`.
    #[func(gd_self)]
    fn get_montages(this: Gd<Self>) -> Array<VarDictionary> {
        Self::read(&this, |view, actor| {
            let montages = view.montages(actor)?.map(|it| {
                record! {
                    "montage" => view.library().name(it.montage()),
                    "section" => it.section(),
                    "position" => it.position(),
                    "rate" => it.rate(),
                }
            });
            Ok(montages.collect())
        })
    }
}

impl GasworksActor {
    /// `None` after an error.
    fn denial(this: &Gd<Self>, which: &Variant, aim: &Optional) -> Option<String> {
        Self::serve(this, |session, actor| {
            let (which, payload) = (session.abilities(which)?, Payload::at(session.aim(&aim.0)?));
            which.one()?;
            session.read(|view| {
                let mut reason = "the actor does not have it".to_owned();
                for grant in view.grants(actor)?.filter(|grant| which.is_of(grant)) {
                    match grant.check_with(&payload, &mut Bridge::new(session)) {
                        // A player may ask for what only the server runs.
                        Err(Denial::Role) if session.is_client() => return Ok(Some(String::new())),
                        Ok(()) => return Ok(Some(String::new())),
                        Err(denial) => reason = denial.describe(view.library()),
                    }
                }
                Ok(Some(reason))
            })
        })
    }
}
