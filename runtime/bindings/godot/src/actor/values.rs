//! Attributes, tags and clocks.

use gasworks_runtime::Error;
use godot::prelude::*;

use super::GasworksActor;
use crate::arguments::number;
use crate::problem::{Outcome, fail};

/// The runtime's own words do not say which attribute it was.
fn of_attribute<T>(attribute: &GString, read: impl FnOnce(&str) -> Result<T, Error>) -> Outcome<T> {
    match read(&attribute.to_string()) {
        Err(Error::MissingAttribute) => fail(format!(
            "this actor has no attribute `{attribute}`; give it a `template` or an extra set that has it"
        )),
        other => Ok(other?),
    }
}

#[godot_api(secondary)]
impl GasworksActor {
    /// An attribute's current value, with its lasting modifiers.
    #[func(gd_self)]
    fn get_value(this: Gd<Self>, attribute: GString) -> f64 {
        Self::read(&this, |view, actor| of_attribute(&attribute, |name| view.current(actor, name)))
    }

    /// An attribute's value without its lasting modifiers.
    #[func(gd_self)]
    fn get_base(this: Gd<Self>, attribute: GString) -> f64 {
        Self::read(&this, |view, actor| of_attribute(&attribute, |name| view.base(actor, name)))
    }

    /// An attribute's lower bound now, or `-INF`.
    #[func(gd_self)]
    fn get_min(this: Gd<Self>, attribute: GString) -> f64 {
        Self::read(&this, |view, actor| {
            Ok(of_attribute(&attribute, |name| view.bounds(actor, name))?.0.unwrap_or(f64::NEG_INFINITY))
        })
    }

    /// An attribute's upper bound now, or `INF`. A client knows it only of its own actors.
    #[func(gd_self)]
    fn get_max(this: Gd<Self>, attribute: GString) -> f64 {
        Self::read(&this, |view, actor| {
            Ok(of_attribute(&attribute, |name| view.bounds(actor, name))?.1.unwrap_or(f64::INFINITY))
        })
    }

    /// Whether it has an attribute.
    #[func(gd_self)]
    fn has_attribute(this: Gd<Self>, attribute: GString) -> bool {
        Self::read(&this, |view, actor| match view.current(actor, &*attribute.to_string()) {
            Err(Error::MissingAttribute) => Ok(false),
            other => Ok(other.map(|_| true)?),
        })
    }

    /// Every attribute's current value, by name.
    #[func(gd_self)]
    fn get_values(this: Gd<Self>) -> VarDictionary {
        Self::read(&this, |view, actor| {
            let mut values = VarDictionary::new();
            for id in view.attributes(actor)? {
                values.set(&view.library().name(id).to_variant(), &view.current(actor, id)?.to_variant());
            }
            Ok(values)
        })
    }

    /// Sets an attribute's base, within its bounds. It is no hit, so nothing reacts to it as to one.
    #[func(gd_self)]
    fn set_base(this: Gd<Self>, attribute: GString, value: f64) {
        Self::serve(&this, |session, actor| {
            let (id, value) = (session.id(&attribute)?, number(&value.to_variant())?);
            if session.command(|later| later.set_base(actor, id, value)) {
                return Ok(());
            }
            session.write(move |game| of_attribute(&attribute, |_| game.set_base(actor, id, value)))
        });
    }

    /// Gives it the attributes of a set.
    #[func(gd_self)]
    fn add_set(this: Gd<Self>, set: GString) {
        Self::write(&this, move |game, actor| Ok(game.add_set(actor, &*set.to_string())?));
    }

    /// Takes the attributes of a set from it.
    #[func(gd_self)]
    fn remove_set(this: Gd<Self>, set: GString) {
        Self::write(&this, move |game, actor| Ok(game.remove_set(actor, &*set.to_string())?));
    }

    /// Whether it holds a tag, or one below it.
    #[func(gd_self)]
    fn has_tag(this: Gd<Self>, tag: GString) -> bool {
        Self::get_tag_count(this, tag) > 0
    }

    /// How many times it holds a tag and those below it.
    #[func(gd_self)]
    fn get_tag_count(this: Gd<Self>, tag: GString) -> i64 {
        Self::read(&this, |view, actor| Ok(view.tag_count(actor, &*tag.to_string())?.into()))
    }

    /// The tags that it holds, without their parents.
    #[func(gd_self)]
    fn get_tags(this: Gd<Self>) -> PackedStringArray {
        Self::read(&this, |view, actor| {
            Ok(view.tags(actor)?.map(|(tag, _)| view.library().name(tag).into()).collect())
        })
    }

    /// Adds one to a loose tag's count.
    #[func(gd_self)]
    fn add_tag(this: Gd<Self>, tag: GString) {
        Self::serve(&this, |session, actor| {
            let tag = session.id(&tag)?;
            if session.command(|later| later.add_tag(actor, tag)) {
                return Ok(());
            }
            session.write(move |game| Ok(game.add_tag(actor, tag)?))
        });
    }

    /// Takes one from a loose tag's count. What effects grant stays.
    #[func(gd_self)]
    fn remove_tag(this: Gd<Self>, tag: GString) {
        Self::serve(&this, |session, actor| {
            let tag = session.id(&tag)?;
            if session.command(|later| later.remove_tag(actor, tag)) {
                return Ok(());
            }
            session.write(move |game| Ok(game.remove_tag(actor, tag)?))
        });
    }

    /// Ends its turn: moves its count of a stepped clock on, and runs all that comes due.
    #[func(gd_self)]
    fn advance_clock(
        this: Gd<Self>,
        #[opt(default = "Turn")] clock: GString,
        #[opt(default = 1.0)] turns: f64,
    ) {
        Self::write(&this, move |game, actor| Ok(game.advance_clock(actor, &*clock.to_string(), turns)?));
    }

    /// How far its count of a clock has come, in seconds or in turns.
    #[func(gd_self)]
    fn get_clock(this: Gd<Self>, clock: GString) -> f64 {
        Self::read(&this, |view, actor| Ok(view.clock(actor, &*clock.to_string())?))
    }

    /// How many times as fast as the world its count of a clock runs.
    #[func(gd_self)]
    fn get_rate(this: Gd<Self>, clock: GString) -> f64 {
        Self::read(&this, |view, actor| Ok(view.rate(actor, &*clock.to_string())?))
    }

    /// Why an attribute is what it is: its base, its modifiers and its bounds, as lines of text.
    #[func(gd_self)]
    fn explain(this: Gd<Self>, attribute: GString) -> String {
        Self::read(&this, |view, actor| {
            Ok(of_attribute(&attribute, |name| view.explain(actor, name))?.describe(view.library()))
        })
    }

    /// All about it as lines of text, for a debug overlay.
    #[func(gd_self)]
    fn dump(this: Gd<Self>) -> String {
        Self::read(&this, |view, actor| Ok(view.dump(actor)?))
    }
}
