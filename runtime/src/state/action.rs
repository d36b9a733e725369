//! The verbs of the language.

use gasworks_schemas::assets::CooldownChange;

use super::filters::{AbilitySelector, EffectSelector};
use crate::{
    AbilityHandle, AbilityId, ActorId, AttributeId, Context, EffectHandle, EffectId, Payload, Spec, TagId,
};

/// Something to do to an actor, with its operands evaluated. Steps, nodes and hooks' commands all come to one of these,
/// so that each verb has one meaning.
#[derive(Debug)]
pub(crate) enum Action<'a> {
    Apply(Spec),
    /// Some stacks of one effect, or with `None` all.
    Remove {
        effect: EffectHandle,
        stacks: Option<u32>,
        by: Option<ActorId>,
    },
    RemoveMatching {
        effects: EffectSelector<'a>,
        by: ActorId,
    },
    /// Moves the end of an effect's timer.
    Extend {
        effect: EffectHandle,
        seconds: f64,
    },
    AddTag(TagId),
    RemoveTag(TagId),
    SetBase(AttributeId, f64),
    SendEvent {
        tag: TagId,
        payload: Payload,
        sender: Sender<'a>,
    },
    PlayCue {
        tag: TagId,
        spec: &'a Spec,
        magnitude: f64,
    },
    /// As a player would, so a press that comes too early may be buffered.
    Request {
        ability: AbilityId,
        payload: Payload,
    },
    /// The first that may start. Those that have `item` are tried first.
    Activate {
        abilities: AbilitySelector<'a>,
        item: Option<ActorId>,
        payload: Payload,
    },
    Cancel {
        abilities: AbilitySelector<'a>,
        except: AbilityHandle,
    },
    /// `by` is the effect or ability that a fault is charged to.
    ChangeCooldowns {
        abilities: AbilitySelector<'a>,
        change: CooldownChange,
        amount: f64,
        by: EffectId,
    },
    Despawn,
}

/// Of a gameplay event. An ability that it starts gets the context's fields only from the game, or if they are passed on.
#[derive(Debug)]
pub(crate) enum Sender<'a> {
    Game,
    Ability,
    Effect { spec: &'a Spec, passed_on: Context },
}
