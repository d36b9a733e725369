//! An actor's body, its side, and its ties to others.

use gasworks_runtime::scenario::Stage;
use gasworks_runtime::{ActorId, TagId, View};
use godot::prelude::*;

use super::GasworksActor;
use crate::session::Session;

impl GasworksActor {
    fn relative(this: &Gd<Self>, find: impl FnOnce(&View, ActorId) -> Option<ActorId>) -> Option<Gd<Self>> {
        Self::serve(this, |session, actor| {
            Ok(session.read(|view| Ok(find(view, actor)))?.and_then(|other| session.node_of(other)))
        })
    }
}

#[godot_api(secondary)]
impl GasworksActor {
    /// How fast it should walk now, in pixels or meters a second: the project's `speed`, with slows and stuns. It is 0
    /// while an effect moves it.
    #[func(gd_self)]
    fn get_speed(this: Gd<Self>) -> f64 {
        Self::serve(&this, |session, actor| {
            let speed = session.read(|view| match view.motion(actor) {
                Some(_) => Ok(0.0),
                None => Ok(view.speed(actor).unwrap_or(Stage::DEFAULT_SPEED)),
            });
            Ok(speed? * session.space().scale)
        })
    }

    /// Whether an effect is moving its body, as in a dash or a knockback.
    #[func(gd_self)]
    fn is_in_motion(this: Gd<Self>) -> bool {
        Self::read(&this, |view, actor| Ok(view.motion(actor).is_some()))
    }

    /// The way that it faces, as a [Vector2] or a [Vector3] with a length of 1.
    #[func(gd_self)]
    fn get_facing(this: Gd<Self>) -> Variant {
        Self::serve(&this, |session, actor| {
            let space = session.space();
            let facing = session.on_stage(|stage, view| Some(stage.body(view, actor, &space)?.facing))?;
            Ok(space.direction(Session::placed(facing)?))
        })
    }

    /// Makes it face a direction.
    #[func(gd_self)]
    fn face(this: Gd<Self>, direction: Variant) {
        Self::serve(&this, |session, actor| {
            let space = session.space();
            let way = space.point(&direction)?;
            Session::placed(
                session
                    .on_stage(|stage, view| stage.body(view, actor, &space).map(|it| it.face(way, &space)))?,
            )
        });
    }

    /// Whether another actor is of its team.
    #[func(gd_self)]
    fn is_ally(this: Gd<Self>, other: Variant) -> bool {
        Self::serve(&this, |session, actor| {
            let other = session.actor_in(&other)?;
            session.read(|view| Ok(view.are_allies(actor, other)))
        })
    }

    /// Whether its template lets targeting and projectiles find it.
    #[func(gd_self)]
    fn is_targetable(this: Gd<Self>) -> bool {
        Self::read(&this, |view, actor| Ok(view.is_targetable(actor)))
    }

    /// Whether no wall is between it and another actor.
    #[func(gd_self)]
    fn can_see(this: Gd<Self>, other: Variant) -> bool {
        Self::serve(&this, |session, actor| {
            let (other, space) = (session.actor_in(&other)?, session.space());
            Session::placed(session.on_stage(|stage, view| {
                stage.body(view, other, &space)?;
                let eye = stage.body(view, actor, &space).map(|body| body.position + body.lift(&space))?;
                Some(stage.is_in_sight(eye, other, &space))
            })?)
        })
    }

    /// The nearest enemy that can be targeted and lacks a tag such as `State.Dead`, or null. It is for a game's AI.
    #[func(gd_self)]
    fn get_nearest_enemy(
        this: Gd<Self>,
        #[opt(default = "")] without_tag: GString,
    ) -> Option<Gd<GasworksActor>> {
        Self::serve(&this, |session, actor| {
            let tag: Option<TagId> =
                (!without_tag.is_empty()).then(|| session.id(&without_tag)).transpose()?;
            let space = session.space();
            let enemy = session.on_stage(|stage, view| {
                stage.nearest_enemy(view, actor, &space, |other| {
                    tag.is_none_or(|tag| view.has_tag(other, tag) != Ok(true))
                })
            })?;
            Ok(enemy.and_then(|enemy| session.node_of(enemy)))
        })
    }

    /// The actor whose ability or effect spawned it, or null.
    #[func(gd_self)]
    fn get_maker(this: Gd<Self>) -> Option<Gd<GasworksActor>> {
        Self::relative(&this, View::maker)
    }

    /// For an item, the actor that has it equipped, or null.
    #[func(gd_self)]
    fn get_holder(this: Gd<Self>) -> Option<Gd<GasworksActor>> {
        Self::relative(&this, View::holder)
    }

    /// The living actors that it has spawned.
    #[func(gd_self)]
    fn get_spawns(this: Gd<Self>) -> Array<Gd<GasworksActor>> {
        Self::serve(&this, |session, actor| session.read(|view| Ok(session.nodes_of(view.spawns(actor)))))
    }

    /// One of its links, such as a threat table or a hand of cards: each actor with its number, from front to back.
    #[func(gd_self)]
    fn get_link(this: Gd<Self>, link: GString) -> VarDictionary {
        Self::serve(&this, |session, actor| {
            session.read(|view| {
                let mut members = VarDictionary::new();
                for (other, number) in view.link(actor, &*link.to_string())? {
                    session
                        .node_of(other)
                        .inspect(|node| members.set(&node.to_variant(), &number.to_variant()));
                }
                Ok(members)
            })
        })
    }
}
