//! What goes along with a call, in both directions: values, aims, hits, contexts and filters.

use gasworks_runtime::{AbilityFilter, Context, ContextFieldId, EffectFilter, Hit, Payload, TagId, Targets};

use crate::handles::{self, gw_actor, or_nobody, somebody};
use crate::library::{Content, Named};
use crate::loans::Loans;
use crate::memory::{Growing, finite_vector, list, sized, sized_or_blank, vector};
use crate::names::gw_id;
use crate::status::{Failure, Outcome};

/// A number for a name, such as an attribute, a tag or a context field. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_value {
    pub id: gw_id,
    pub value: f64,
}

/// Any number of actors, and perhaps a point: an aim, or what targeting found. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_targets {
    pub actors: *const gw_actor,
    pub actor_count: usize,
    /// Three numbers, or null.
    pub point: *const f64,
}

/// Where something struck.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_hit {
    pub size: usize,
    pub point: [f64; 3],
    pub normal: [f64; 3],
    /// The game's own number for the bone or part, up to `UINT32_MAX`.
    pub part: u64,
}

/// The circumstances of an application, which reach its steps, events and cues.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_context {
    pub size: usize,
    /// Who is responsible, if not the source.
    pub instigator: gw_actor,
    /// The actor that physically did it, such as a trap.
    pub causer: gw_actor,
    /// The game's own id for the thing that it came from.
    pub source_object: u64,
    pub ability: gw_id,
    /// May be null.
    pub hit: *const gw_hit,
    /// Three numbers, or null.
    pub origin: *const f64,
    /// Others that are involved.
    pub actors: *const gw_actor,
    pub actor_count: usize,
    /// The project's own fields. One that is not listed is 0.
    pub fields: *const gw_value,
    pub field_count: usize,
}

/// What goes with a gameplay event, or with a call or a press that starts an ability. Null is an empty one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_payload {
    pub size: usize,
    pub targets: gw_targets,
    /// 0 for the actor that gets it.
    pub instigator: gw_actor,
    /// What formulas read as `event.magnitude`.
    pub magnitude: f64,
    /// May be null.
    pub context: *const gw_context,
}

/// Which of an actor's effects or abilities a call means. Each part that is set must hold, so null matches all.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_filter {
    pub size: usize,
    /// Only this effect, or this ability.
    pub only: gw_id,
    /// Only effects from this source, or abilities with this item.
    pub origin: gw_actor,
    pub any_tags: *const gw_id,
    pub any_count: usize,
    pub all_tags: *const gw_id,
    pub all_count: usize,
    pub no_tags: *const gw_id,
    pub no_count: usize,
}

unsafe impl Growing for gw_hit {}
unsafe impl Growing for gw_context {}
unsafe impl Growing for gw_payload {}
unsafe impl Growing for gw_filter {}

/// Sets a part of a builder, if there is one to set.
pub(crate) fn with<B, T>(builder: B, part: Option<T>, set: impl FnMut(B, T) -> B) -> B {
    part.into_iter().fold(builder, set)
}

pub(crate) unsafe fn values<I: Named>(
    content: &Content,
    items: *const gw_value,
    count: usize,
    what: &str,
) -> Outcome<Vec<(I, f64)>> {
    unsafe { list(items, count, what)? }.iter().map(|item| Ok((content.own(item.id)?, item.value))).collect()
}

pub(crate) unsafe fn tags(
    content: &Content,
    ids: *const gw_id,
    count: usize,
    what: &str,
) -> Outcome<Vec<TagId>> {
    unsafe { list(ids, count, what)? }.iter().map(|id| content.own(*id)).collect()
}

/// Null is an empty aim.
pub(crate) unsafe fn targets(aim: *const gw_targets) -> Outcome<Targets> {
    let Some(aim) = unsafe { list(aim, usize::from(!aim.is_null()), "targets")? }.first() else {
        return Ok(Targets::default());
    };
    let (actors, point) =
        unsafe { (list(aim.actors, aim.actor_count, "actors")?, finite_vector(aim.point, "point")?) };
    Ok(with(actors.iter().copied().map(handles::actor).collect(), point, Targets::with_point))
}

pub(crate) unsafe fn hit(hit: *const gw_hit) -> Outcome<Option<Hit>> {
    if hit.is_null() {
        return Ok(None);
    }
    let hit = unsafe { sized(hit, "hit")? };
    let part = hit.part.try_into().map_err(|_| Failure::argument("`part` is above UINT32_MAX"))?;
    Ok(Some(Hit::new(hit.point, hit.normal, part)))
}

pub(crate) unsafe fn context(content: &Content, given: *const gw_context) -> Outcome<Context> {
    let given = unsafe { sized_or_blank(given, "context")? };
    let mut own = with(Context::default(), somebody(given.instigator), Context::with_instigator);
    own = with(own, somebody(given.causer), Context::with_causer);
    own = with(own, Some(given.source_object).filter(|id| *id != 0), Context::with_source_object);
    own = with(own, content.own_or_none(given.ability)?, Context::with_ability);
    own = with(own, unsafe { hit(given.hit)? }, Context::with_hit);
    own = with(own, unsafe { vector(given.origin, "origin")? }, Context::with_origin);
    let actors = unsafe { list(given.actors, given.actor_count, "actors")? };
    own = actors.iter().copied().map(handles::actor).fold(own, Context::with_actor);
    let fields = unsafe { values(content, given.fields, given.field_count, "fields")? };
    Ok(fields.into_iter().fold(own, |own, (field, value)| own.with_field(field, value)))
}

pub(crate) unsafe fn payload(content: &Content, given: *const gw_payload) -> Outcome<Payload> {
    let given = unsafe { sized_or_blank(given, "payload")? };
    let own = unsafe { Payload::at(targets(&given.targets)?).with_context(context(content, given.context)?) };
    Ok(with(own.with_magnitude(given.magnitude), somebody(given.instigator), Payload::with_instigator))
}

macro_rules! filters {
    ($($name:ident: $filter:ident, $only:ident, $origin:ident;)*) => {$(
        pub(crate) unsafe fn $name(content: &Content, given: *const gw_filter) -> Outcome<$filter> {
            let given = unsafe { sized_or_blank(given, "filter")? };
            let own = with($filter::default(), content.own_or_none(given.only)?, $filter::$only);
            Ok(with(own, somebody(given.origin), $filter::$origin)
                .any_tag(&unsafe { tags(content, given.any_tags, given.any_count, "any_tags")? })
                .all_tags(&unsafe { tags(content, given.all_tags, given.all_count, "all_tags")? })
                .no_tag(&unsafe { tags(content, given.no_tags, given.no_count, "no_tags")? }))
        }
    )*};
}

filters! {
    effect_filter: EffectFilter, effect, source;
    ability_filter: AbilityFilter, ability, item;
}

struct Shared(gw_context);

// Its pointers are null.
unsafe impl Sync for Shared {}

static EMPTY: Shared = Shared(gw_context { size: size_of::<gw_context>(), ..unsafe { std::mem::zeroed() } });

#[inline]
pub(crate) fn empty_context() -> *const gw_context {
    &EMPTY.0
}

impl Loans {
    pub(crate) fn targets(&mut self, targets: &Targets) -> gw_targets {
        let (actors, actor_count) = self.list(targets.actors().iter().map(|actor| actor.to_bits()));
        gw_targets { actors, actor_count, point: self.vector(targets.point()) }
    }

    pub(crate) fn context(&mut self, content: &Content, own: &Context) -> *const gw_context {
        if *own == Context::default() {
            return empty_context();
        }
        let set = content.library.ids::<ContextFieldId>().filter(|field| own.field(*field) != 0.0);
        let (fields, field_count) =
            self.list(set.map(|field| gw_value { id: content.id(field), value: own.field(field) }));
        let (actors, actor_count) = self.list(own.actors().map(|actor| actor.to_bits()));
        let hit = own.hit().map(|hit| gw_hit {
            point: hit.point,
            normal: hit.normal,
            part: hit.part.into(),
            ..gw_hit::blank()
        });
        let lent = gw_context {
            size: size_of::<gw_context>(),
            instigator: or_nobody(own.instigator()),
            causer: or_nobody(own.causer()),
            source_object: own.source_object().unwrap_or(0),
            ability: content.id_or_none(own.ability()),
            hit: self.list(hit).0,
            origin: self.vector(own.origin()),
            actors,
            actor_count,
            fields,
            field_count,
        };
        self.one(lent)
    }
}
