//! Starting and answering abilities. On a client, all but `send_event` are predicted and sent to the server.

use gasworks_runtime::net::Input;
use gasworks_runtime::{AbilityId, Error, Payload, TagId, Waiting};
use godot::prelude::*;

use super::GasworksActor;
use crate::arguments::{Abilities, Optional, Table};
use crate::problem::{Outcome, fail};
use crate::session::Session;

fn button(session: &Session, input: &GString) -> Outcome<TagId> {
    session.id(input).or_else(|problem| match session.id::<AbilityId>(input) {
        Ok(_) => fail(format!(
            "`{input}` is an ability, and no button's tag; use `press_ability` or `release_ability`"
        )),
        Err(_) => Err(problem),
    })
}

fn naming(which: &Abilities, input: fn(AbilityId) -> Input) -> Outcome<Input> {
    let input = input(which.one()?);
    Ok(match which.item {
        Some(item) => input.with_item(item),
        None => input,
    })
}

#[godot_api(secondary)]
impl GasworksActor {
    /// Starts an ability, and says whether it did. If not, [signal ability_denied] says why. On a client, this and the
    /// other inputs say whether they were sent. `options` may have `magnitude`, `instigator` and `context`, which a
    /// client never sends.
    #[func(gd_self)]
    fn activate(
        this: Gd<Self>,
        which: Variant,
        #[opt(default = Optional::default())] aim: Optional,
        #[opt(default = Table::default())] options: Table,
    ) -> bool {
        Self::serve(&this, |session, actor| {
            let (which, payload) = (session.abilities(&which)?, session.payload(&aim.0, &options)?);
            if let (Ok(ability), None) = (which.one(), which.item)
                && session.command(|later| later.activate(actor, ability, payload.clone()))
            {
                return Ok(false);
            }
            let input = || Ok(naming(&which, Input::activate)?.at(session.aim(&aim.0)?));
            let filter = which.filter.clone();
            session.input(actor, input, move |game| match game.activate_matching(actor, &filter, &payload) {
                Err(Error::Denied(_)) => Ok(false),
                other => Ok(other.map(|_| true)?),
            })
        })
    }

    /// Cancels the running abilities that match, and says whether any did.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>, which: Variant) -> bool {
        Self::serve(&this, |session, actor| {
            let which = session.abilities(&which)?;
            let filter = which.filter.clone();
            let input = || naming(&which, Input::cancel);
            session.input(actor, input, move |game| Ok(game.cancel_matching(actor, &filter)? > 0))
        })
    }

    /// Presses the button with this tag, such as `Input.Skill1`, and says whether any ability has it.
    #[func(gd_self)]
    fn press(this: Gd<Self>, input: GString, #[opt(default = Optional::default())] aim: Optional) -> bool {
        Self::serve(&this, |session, actor| {
            let (tag, aim): (TagId, _) = (button(session, &input)?, session.aim(&aim.0)?);
            let payload = Payload::at(aim.clone());
            let input = || Ok(Input::press(tag).at(aim));
            session.input(actor, input, move |game| Ok(game.press(actor, tag, &payload)? > 0))
        })
    }

    /// Lets go of a button. A sprint or a charged shot waits for that.
    #[func(gd_self)]
    fn release(this: Gd<Self>, input: GString) {
        Self::serve(&this, |session, actor| {
            let tag = button(session, &input)?;
            session.input(
                actor,
                || Ok(Input::release(tag)),
                move |game| Ok(game.release(actor, tag).map(|()| true)?),
            )
        });
    }

    /// Like [method press], for an ability whatever its button.
    #[func(gd_self)]
    fn press_ability(
        this: Gd<Self>,
        which: Variant,
        #[opt(default = Optional::default())] aim: Optional,
    ) -> bool {
        Self::serve(&this, |session, actor| {
            let (which, aim) = (session.abilities(&which)?, session.aim(&aim.0)?);
            let (filter, payload) = (which.filter.clone(), Payload::at(aim.clone()));
            let input = || Ok(naming(&which, Input::press_ability)?.at(aim));
            session.input(actor, input, move |game| Ok(game.press_matching(actor, &filter, &payload)? > 0))
        })
    }

    /// Like [method release], for an ability whatever its button.
    #[func(gd_self)]
    fn release_ability(this: Gd<Self>, which: Variant) {
        Self::serve(&this, |session, actor| {
            let which = session.abilities(&which)?;
            let filter = which.filter.clone();
            let input = || naming(&which, Input::release_ability);
            session
                .input(actor, input, move |game| Ok(game.release_matching(actor, &filter).map(|()| true)?))
        });
    }

    /// Confirms all that waits for its player, and says whether anything did.
    #[func(gd_self)]
    fn confirm(this: Gd<Self>, #[opt(default = Optional::default())] aim: Optional) -> bool {
        Self::serve(&this, |session, actor| {
            let aim = session.aim(&aim.0)?;
            let input = Input::confirm().at(aim.clone());
            session.input(actor, || Ok(input), move |game| Ok(game.confirm(actor, &aim)? > 0))
        })
    }

    /// Declines all that waits for its player, and says whether anything did.
    #[func(gd_self)]
    fn decline(this: Gd<Self>) -> bool {
        Self::serve(&this, |session, actor| {
            session.input(actor, || Ok(Input::decline()), move |game| Ok(game.decline(actor)? > 0))
        })
    }

    /// Gives an aim to all targeting that waits for the game, and says whether any did.
    #[func(gd_self)]
    fn supply_aim(this: Gd<Self>, aim: Variant) -> bool {
        Self::serve(&this, |session, actor| {
            let aim = session.aim(&aim)?;
            let input = Input::supply_aim().at(aim.clone());
            session.input(
                actor,
                || Ok(input),
                move |game| {
                    let all = game.abilities(actor)?.flat_map(|running| running.tasks());
                    let tasks: Vec<_> =
                        all.filter(|it| it.waiting() == Waiting::Aim).map(|it| it.handle()).collect();
                    Ok(tasks.into_iter().filter(|task| game.supply_aim(*task, &aim).is_ok()).count() > 0)
                },
            )
        })
    }

    /// Sends it a gameplay event, which starts the abilities that it triggers. `options` is as for [method activate].
    #[func(gd_self)]
    fn send_event(
        this: Gd<Self>,
        event: GString,
        #[opt(default = Optional::default())] aim: Optional,
        #[opt(default = Table::default())] options: Table,
    ) {
        Self::serve(&this, |session, actor| {
            let (event, payload) = (session.id(&event)?, session.payload(&aim.0, &options)?);
            if session.command(|later| later.send_event(actor, event, payload.clone())) {
                return Ok(());
            }
            session.write(move |game| Ok(game.send_event(actor, event, &payload)?))
        });
    }
}
