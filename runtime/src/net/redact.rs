//! Takes out of an actor's state, and out of cues, the values that a client may not see. Each then reads as if unset.

use gasworks_schemas::assets::NetPolicy;

use super::Rejection;
use super::update::SentCue;
use crate::base::geometry::Point;
use crate::library::secrets::{Site, Value, Viewer};
use crate::persist::save::{Reader, Writer};
use crate::state::{Abilities, ActiveEffect, Cues, Holder, Slot, Task, Wait};
use crate::{AbilityId, ActorId, Context, ContextFieldId, Denial, Library, PinValue, Spec, Targets};

#[derive(Clone, Copy)]
struct Redactor<'a> {
    library: &'a Library,
    site: Site,
    viewer: Viewer,
}

impl<'a> Redactor<'a> {
    fn of_ability(ability: AbilityId, library: &'a Library) -> Self {
        Self { library, site: Site::Ability(ability), viewer: Viewer::OWNER }
    }

    fn hides(self, value: Value) -> bool {
        !self.viewer.may_see(self.library.secrets().whose(self.site, value))
    }

    fn number(self, value: Value, number: &mut f64) {
        if self.hides(value) {
            *number = if matches!(value, Value::Level | Value::GrantLevel) { 1.0 } else { 0.0 };
        }
    }

    fn context(self, context: &mut Context) {
        for field in (0..context.fields().len() as u32).filter(|field| self.hides(Value::Context(*field))) {
            context.set_field(ContextFieldId(field), 0.0);
        }
    }

    fn spec(self, spec: &mut Spec) {
        self.number(Value::Level, &mut spec.level);
        self.context(&mut spec.context);
        let extras = &mut *spec.extras;
        for (tag, number) in &mut extras.callers {
            self.number(Value::Caller(Some(*tag)), number);
        }
        for (index, number) in (0..).zip(&mut extras.vars) {
            self.number(Value::Var(index), number);
        }
        for (index, number) in (0..).zip(&mut extras.captured) {
            self.number(Value::Snapshot(index), number);
        }
    }

    /// A spec that an ability has made.
    fn own_spec(self, spec: &mut Spec) {
        Self { site: Site::of(spec.effect, self.library), ..self }.spec(spec);
    }

    fn slots(self, values: &mut [PinValue]) {
        for (index, value) in values.iter_mut().enumerate() {
            match value {
                PinValue::Number(number) => self.number(Value::Slot(index), number),
                PinValue::Condition(holds) => *holds &= !self.hides(Value::Slot(index)),
                PinValue::Spec(Some(spec)) => self.own_spec(spec),
                _ => {}
            }
        }
    }
}

pub(super) fn effect(active: &ActiveEffect, library: &Library, viewer: Viewer) -> ActiveEffect {
    let mut active = active.clone();
    let redactor = Redactor { library, site: Site::Effect(active.spec.effect), viewer };
    redactor.spec(&mut active.spec);
    let upkeep = &mut *active.upkeep;
    for (index, number) in (0..).zip(&mut upkeep.samples) {
        redactor.number(Value::Sample(index), number);
    }
    if redactor.hides(Value::Rank) {
        // The same effect goes on winning its group.
        upkeep.rank = if upkeep.is_outranked { f64::MIN } else { f64::MAX };
    }
    active
}

/// For their owner, who learns that a `ServerOnly` ability runs, since it blocks others, but nothing of what goes on inside.
pub(super) fn abilities(abilities: &Abilities, library: &Library) -> Abilities {
    let mut shared = abilities.clone();
    let private = |ability| library.ability(ability).filter(|own| own.net == NetPolicy::ServerOnly);
    for instance in abilities.instances.iter() {
        let Some(ability) = private(instance.slot.ability) else { continue };
        if let Some(own) = shared.instances.get_mut(instance.serial) {
            own.values = PinValue::initial(&ability.graph).collect();
            forget_aim(&mut own.spec);
        }
        for task in abilities.tasks.serials(|task| task.instance == instance.serial) {
            shared.tasks.remove(task);
        }
    }
    shared.kept.retain(|(slot, _)| private(slot.ability).is_none());
    // Only the server tests what they hit.
    for flying in shared.projectiles.iter_mut() {
        flying.locals.clear();
        flying.filter = None;
    }
    if !library.secrets().is_empty() {
        others_secrets(&mut shared, library);
    }
    shared
}

fn forget_aim(spec: &mut Spec) {
    if spec.aim().is_some() {
        spec.extras.heritage.set_aim(None, None);
    }
}

/// An aim at an actor tells where it stood, which is not for a player from whom it `is_hidden`.
pub(super) fn aims(abilities: &mut Abilities, is_hidden: impl Fn(ActorId) -> bool) {
    let tells = |spec: &Spec| spec.extras.heritage.aimed_at.is_some_and(&is_hidden);
    let specs = abilities.instances.iter().map(|own| &own.spec);
    let specs = specs.chain(abilities.projectiles.iter().map(|flying| &flying.spec));
    // `Aim` hands such a place on as a bare point.
    let places: Vec<Point> = specs.filter(|spec| tells(spec)).filter_map(Spec::aim).collect();
    let is_place = |point: Option<Point>| point.is_some_and(|point| places.contains(&point));
    let forget_place = |targets: &mut Targets| {
        if is_place(targets.point()) {
            *targets = Targets::new(targets.actors().into(), None);
        }
    };
    let forget_in = |values: &mut [PinValue], is_at_hidden: bool| {
        for value in values {
            match value {
                PinValue::Spec(Some(spec)) if is_at_hidden || tells(spec) || is_place(spec.aim()) => {
                    forget_aim(spec)
                }
                PinValue::Actors(targets) => forget_place(targets),
                _ => {}
            }
        }
    };
    for instance in abilities.instances.iter_mut() {
        let is_at_hidden = is_place(instance.spec.aim()) || instance.targets.first().is_some_and(&is_hidden);
        if is_at_hidden {
            forget_aim(&mut instance.spec);
        }
        forget_place(&mut instance.targets);
        forget_in(&mut instance.values, is_at_hidden);
    }
    for (_, values) in &mut abilities.kept {
        forget_in(values, false);
    }
    for task in abilities.tasks.iter_mut() {
        if let Wait::Aim { at, .. } = &mut task.wait {
            forget_place(at);
        }
    }
    for flying in abilities.projectiles.iter_mut() {
        // A client never applies it.
        forget_aim(&mut flying.spec);
        if is_place(flying.aim.point()) || flying.aim.first().is_some_and(&is_hidden) {
            flying.course.distance = None;
        }
        forget_place(&mut flying.aim);
        let is_from_hidden = flying.start.is_some_and(|start| start != ActorId::NOBODY && is_hidden(start));
        if is_from_hidden || is_place(flying.course.origin) {
            flying.course.origin = None;
        }
    }
}

/// What abilities have learnt of other actors.
fn others_secrets(abilities: &mut Abilities, library: &Library) {
    let of = |slot: Slot| Redactor::of_ability(slot.ability, library);
    for grant in abilities.grants.iter_mut() {
        of(grant.slot).number(Value::GrantLevel, &mut grant.level);
    }
    for own in abilities.recharges.iter_mut() {
        of(own.slot).number(Value::Level, &mut own.level);
    }
    for (slot, values) in &mut abilities.kept {
        of(*slot).slots(values);
    }
    for instance in abilities.instances.iter_mut() {
        let redactor = of(instance.slot);
        redactor.spec(&mut instance.spec);
        redactor.number(Value::Magnitude, &mut instance.magnitude);
        redactor.slots(&mut instance.values);
    }
    // The owner need not wait for these: the server's state takes their place.
    let gives_away = |task: &Task| {
        matches!(task.wait, Wait::Threshold { .. } | Wait::StandIn(_))
            && abilities
                .instances
                .get(task.instance)
                .is_some_and(|own| of(own.slot).hides(Value::Inputs(task.node)))
    };
    for task in abilities.tasks.serials(gives_away) {
        abilities.tasks.remove(task);
    }
    for flying in abilities.projectiles.iter_mut() {
        of(flying.slot).own_spec(&mut flying.spec);
    }
}

/// For the owner of the actor that they are on.
pub(super) fn holds(cues: &mut Cues, library: &Library, owns: impl Fn(ActorId) -> bool) {
    for hold in &mut cues.holds {
        let Holder::Ability(ability) = hold.holder else { continue };
        let viewer = Viewer { owns_source: owns(ability.actor), owns_target: true };
        let redactor = Redactor { library, site: Site::Cue(Some(hold.sent)), viewer };
        redactor.number(Value::Magnitude, &mut hold.magnitude);
        if let Some(spec) = &mut hold.spec {
            redactor.spec(spec);
        }
    }
}

/// A `public` cue is played with its magnitude, level and context, whatever they come from.
pub(super) fn cue(cue: &mut SentCue, library: &Library, viewer: Viewer) {
    if library.secrets().is_empty() {
        return;
    }
    let redactor = Redactor { library, site: Site::Cue(Some(cue.tag)), viewer };
    let hides = |attribute| redactor.hides(Value::Magnitude) || redactor.hides(Value::Change(attribute));
    let whole = cue.magnitude;
    if hides(None) {
        cue.magnitude = 0.0;
    }
    let mut is_public = false;
    for (id, own) in &mut cue.played {
        let Some(played) = library.cue_def(*id) else { continue };
        is_public |= played.written.public;
        let is_shown = played.written.public || !hides(played.attribute);
        if played.written.public && own.is_none() {
            cue.magnitude = whole;
        }
        *own = Some(if is_shown { own.unwrap_or(whole) } else { 0.0 });
    }
    for (_, own) in &mut cue.played {
        own.take_if(|own| *own == cue.magnitude);
    }
    if !is_public {
        redactor.number(Value::Level, &mut cue.level);
        let mut context = Reader::new(library, library.dictionary()).context(&cue.context);
        redactor.context(&mut context);
        cue.context = Writer::for_wire(library).context(&context);
    }
}

/// A cost may read the secrets of whoever is aimed at.
pub(super) fn rejection(
    reason: Rejection,
    mut abilities: impl Iterator<Item = AbilityId>,
    library: &Library,
) -> Rejection {
    match reason {
        Rejection::Denied(Denial::Cost { attribute, has, of_item, .. })
            if abilities.any(|ability| Redactor::of_ability(ability, library).hides(Value::Cost)) =>
        {
            Rejection::Denied(Denial::Cost { attribute, needs: 0.0, has, of_item })
        }
        _ => reason,
    }
}
