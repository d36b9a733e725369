//! Actors, with their attributes and tags.

use std::ffi::c_char;

use gasworks_runtime::{ActorId, AttributeId, Error, SetId, TagId, TemplateId};

use crate::context::{gw_value, values};
use crate::handles::{self, gw_actor};
use crate::library::Content;
use crate::memory::{fill, fill_text, give, gw_bool, list, put, put_if_wanted};
use crate::names::gw_id;
use crate::session::{adjust, change, read};
use crate::status::{Failure, GW_ERROR_ATTRIBUTE, Outcome, gw_status};
use crate::world::gw_world;

/// Makes a call on one attribute of one actor, so that its failure says which is at fault.
#[inline]
pub(crate) fn on_attribute<T>(
    content: &Content,
    actor: gw_actor,
    attribute: gw_id,
    call: impl FnOnce(ActorId, AttributeId) -> Result<T, Error>,
) -> Outcome<T> {
    let own = content.own(attribute)?;
    call(handles::actor(actor), own)
        .map_err(|error| if actor == 0 { handles::never_set() } else { failure_of(error, content, &[own]) })
}

#[cold]
fn failure_of(error: Error, content: &Content, attributes: &[AttributeId]) -> Failure {
    if error != Error::MissingAttribute {
        return error.into();
    }
    let names: Vec<_> = attributes.iter().map(|own| format!("`{}`", content.library.name(*own))).collect();
    let which = if names.len() == 1 { "the attribute" } else { "one of the attributes" };
    Failure::new(GW_ERROR_ATTRIBUTE, format!("this actor does not have {which} {}", names.join(", ")))
}

/// Adds an actor from a template, or one that has nothing if that is 0. `starting` replaces attributes' starting values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spawn(
    world: gw_world,
    actor_template: gw_id,
    starting: *const gw_value,
    starting_count: usize,
    actor: *mut gw_actor,
) -> gw_status {
    change(world, |game, content| {
        let (starting, actor) =
            unsafe { (values(content, starting, starting_count, "starting")?, put(actor, "actor")?) };
        let spawned = match content.own_or_none::<TemplateId>(actor_template)? {
            Some(template) => game.spawn_with(template, &starting).map_err(|error| {
                failure_of(error, content, &starting.iter().map(|(own, _)| *own).collect::<Vec<_>>())
            })?,
            None if starting.is_empty() => game.spawn_empty()?,
            None => return Err(Failure::argument("an actor with no template has no attributes to start")),
        };
        actor.set(spawned.to_bits());
        Ok(())
    })
}

/// Takes an actor out. Its effects go without follow-ups.
#[unsafe(no_mangle)]
pub extern "C" fn gw_despawn(world: gw_world, actor: gw_actor) -> gw_status {
    change(world, |game, _| Ok(game.despawn(handles::required(actor)?)?))
}

/// Lists every living actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_actors(
    world: gw_world,
    buffer: *mut gw_actor,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let actors: Vec<_> = view.actors().map(ActorId::to_bits).collect();
        unsafe { fill(buffer, capacity, count, &actors) }
    })
}

/// Whether an actor is alive in this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_contains(world: gw_world, actor: gw_actor, contains: *mut gw_bool) -> gw_status {
    read(world, |view, _| unsafe { give(contains, "contains", view.contains(handles::actor(actor)).into()) })
}

/// Keeps a number of the game's own on an actor, such as its entity's id. It is saved, and a server does not send it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_user_data(world: gw_world, actor: gw_actor, number: u64) -> gw_status {
    adjust(world, |target, _| Ok(target.set_user_data(handles::required(actor)?, number)?))
}

/// That number, or else 0. It can be read for at least 60 s of the world's time after a despawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_user_data(world: gw_world, actor: gw_actor, number: *mut u64) -> gw_status {
    read(world, |view, _| unsafe { give(number, "number", view.user_data(handles::required(actor)?)?) })
}

/// Gives an actor a new body, by the game's own id. Its montages are cancelled, and its looping cues play again.
#[unsafe(no_mangle)]
pub extern "C" fn gw_swap_avatar(world: gw_world, actor: gw_actor, avatar: u64) -> gw_status {
    change(world, |game, _| Ok(game.swap_avatar(handles::required(actor)?, avatar)?))
}

/// The game's own id for an actor's body; 0 until it is swapped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_avatar(world: gw_world, actor: gw_actor, avatar: *mut u64) -> gw_status {
    read(world, |view, _| {
        unsafe { put(avatar, "avatar")? }.set(view.avatar(handles::required(actor)?)?);
        Ok(())
    })
}

/// Gives an actor a set's attributes. Those that it has already keep their values.
#[unsafe(no_mangle)]
pub extern "C" fn gw_add_set(world: gw_world, actor: gw_actor, set: gw_id) -> gw_status {
    change(world, |game, content| Ok(game.add_set(handles::required(actor)?, content.own::<SetId>(set)?)?))
}

/// Takes a set's attributes from an actor, except those that another of its sets brings too.
#[unsafe(no_mangle)]
pub extern "C" fn gw_remove_set(world: gw_world, actor: gw_actor, set: gw_id) -> gw_status {
    change(world, |game, content| Ok(game.remove_set(handles::required(actor)?, content.own::<SetId>(set)?)?))
}

/// Sets an attribute's base. It obeys bounds, but is no execution.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_base(world: gw_world, actor: gw_actor, attribute: gw_id, value: f64) -> gw_status {
    change(world, |game, content| {
        on_attribute(content, actor, attribute, |actor, own| game.set_base(actor, own, value))
    })
}

/// An attribute's value with its lasting modifiers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_current(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    value: *mut f64,
) -> gw_status {
    read(world, |view, content| {
        unsafe { put(value, "value")? }
            .set(on_attribute(content, actor, attribute, |actor, own| view.current(actor, own))?);
        Ok(())
    })
}

/// An attribute's value without them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_base(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    value: *mut f64,
) -> gw_status {
    read(world, |view, content| {
        unsafe { put(value, "value")? }
            .set(on_attribute(content, actor, attribute, |actor, own| view.base(actor, own))?);
        Ok(())
    })
}

unsafe fn table(
    content: &Content,
    (actors, actor_count): (*const gw_actor, usize),
    (attributes, attribute_count): (*const gw_id, usize),
    values: *mut f64,
    value: impl Fn(ActorId, AttributeId) -> Result<f64, Error>,
) -> Outcome {
    let (actors, attributes) =
        unsafe { (list(actors, actor_count, "actors")?, list(attributes, attribute_count, "attributes")?) };
    unsafe { list(values, actor_count.saturating_mul(attribute_count), "values")? };
    for id in attributes {
        content.own::<AttributeId>(*id)?;
    }
    let mut next = values;
    for actor in actors {
        for id in attributes {
            unsafe { next.write(value(handles::actor(*actor), content.own(*id)?).unwrap_or(f64::NAN)) };
            next = unsafe { next.add(1) };
        }
    }
    Ok(())
}

/// Many values at once: `values[i * attribute_count + j]` gets the current value of actor `i`'s attribute `j`. That is NaN
/// if the actor is gone or lacks the attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_currents(
    world: gw_world,
    actors: *const gw_actor,
    actor_count: usize,
    attributes: *const gw_id,
    attribute_count: usize,
    values: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        let current = |actor, attribute| view.current(actor, attribute);
        table(content, (actors, actor_count), (attributes, attribute_count), values, current)
    })
}

/// The same for base values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bases(
    world: gw_world,
    actors: *const gw_actor,
    actor_count: usize,
    attributes: *const gw_id,
    attribute_count: usize,
    values: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        let base = |actor, attribute| view.base(actor, attribute);
        table(content, (actors, actor_count), (attributes, attribute_count), values, base)
    })
}

/// An attribute's present bounds, which are infinite where it has none. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bounds(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    lowest: *mut f64,
    highest: *mut f64,
) -> gw_status {
    read(world, |view, content| {
        let (lowest, highest) =
            unsafe { (put_if_wanted(lowest, "lowest")?, put_if_wanted(highest, "highest")?) };
        let (min, max) = on_attribute(content, actor, attribute, |actor, own| view.bounds(actor, own))?;
        lowest.set(min.unwrap_or(f64::NEG_INFINITY));
        highest.set(max.unwrap_or(f64::INFINITY));
        Ok(())
    })
}

/// Lists an actor's attributes, each with its current value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_attributes(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let actor = handles::required(actor)?;
        let value = |own| view.current(actor, own).map(|value| gw_value { id: content.id(own), value });
        let all = view.attributes(actor)?.map(value).collect::<Result<Vec<_>, _>>()?;
        unsafe { fill(buffer, capacity, count, &all) }
    })
}

/// Adds one to a loose tag's count.
#[unsafe(no_mangle)]
pub extern "C" fn gw_add_tag(world: gw_world, actor: gw_actor, tag: gw_id) -> gw_status {
    change(world, |game, content| Ok(game.add_tag(handles::required(actor)?, content.own::<TagId>(tag)?)?))
}

/// Takes one from a loose tag's count, if it is above 0. What effects grant is not touched.
#[unsafe(no_mangle)]
pub extern "C" fn gw_remove_tag(world: gw_world, actor: gw_actor, tag: gw_id) -> gw_status {
    change(world, |game, content| Ok(game.remove_tag(handles::required(actor)?, content.own::<TagId>(tag)?)?))
}

/// How many times an actor holds a tag and those below it. It has the tag if that is above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tag_count(
    world: gw_world,
    actor: gw_actor,
    tag: gw_id,
    count: *mut u32,
) -> gw_status {
    read(world, |view, content| {
        unsafe { put(count, "count")? }
            .set(view.tag_count(handles::required(actor)?, content.own::<TagId>(tag)?)?);
        Ok(())
    })
}

/// Lists the tags that an actor holds, each with its own count. Their parents are not listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tags(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let tags = view.tags(handles::required(actor)?)?;
        let tags: Vec<_> =
            tags.map(|(tag, count)| gw_value { id: content.id(tag), value: count.into() }).collect();
        unsafe { fill(buffer, capacity, count, &tags) }
    })
}

/// All about an actor as lines of text, for a debug overlay. Its wording may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_dump(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| unsafe {
        fill_text(buffer, capacity, count, &view.dump(handles::required(actor)?)?)
    })
}

/// The template that an actor was made from, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_template(
    world: gw_world,
    actor: gw_actor,
    actor_template: *mut gw_id,
) -> gw_status {
    read(world, |view, content| unsafe {
        give(actor_template, "actor_template", content.id_or_none(view.template(handles::actor(actor))))
    })
}
