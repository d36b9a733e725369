//! What a running ability waits for from the game: aims, host tasks and projectiles.

use std::ffi::c_char;
use std::sync::Arc;

use gasworks_runtime::{PinValue, Shape, TargetQuery, Waiting};

use crate::context::{self, gw_hit, gw_targets, targets};
use crate::effects::{SPECS, gw_spec, kept_spec};
use crate::handles::{self, Held, gw_actor, gw_handle};
use crate::library::Content;
use crate::loans::Loans;
use crate::memory::{Growing, fill, gw_bool, list, put_if_wanted, put_sized, size, sized, text};
use crate::names::gw_id;
use crate::session::{change, read};
use crate::status::{Failure, Outcome, gw_status};
use crate::world::gw_world;

/// Where targeting looks. Later versions may add more.
pub type gw_shape = u32;

/// Nowhere: this is no targeting.
pub const GW_SHAPE_NONE: gw_shape = 0;
/// Just the owner.
pub const GW_SHAPE_OWNER: gw_shape = 1;
/// The actor that is aimed at, if it is within `range`.
pub const GW_SHAPE_ACTOR: gw_shape = 2;
/// All within `radius` of the owner, the owner too.
pub const GW_SHAPE_RADIUS: gw_shape = 3;
/// All others within `range` of the owner, in a wedge of `angle` towards the aim.
pub const GW_SHAPE_CONE: gw_shape = 4;
/// All others within `radius` of a line that runs for `range` towards the aim.
pub const GW_SHAPE_LINE: gw_shape = 5;
/// All within `radius` of the point that is aimed at, which is pulled in to `range`.
pub const GW_SHAPE_POINT: gw_shape = 6;

/// What a task needs. Later versions may add more.
pub type gw_waiting = u32;

/// Nothing from the game: time, or something in the world, will end it.
pub const GW_WAITING_WORLD: gw_waiting = 0;
/// `gw_press`.
pub const GW_WAITING_PRESS: gw_waiting = 1;
/// `gw_release`.
pub const GW_WAITING_RELEASE: gw_waiting = 2;
/// `gw_confirm` or `gw_decline`.
pub const GW_WAITING_CONFIRMATION: gw_waiting = 3;
/// `gw_supply_aim`.
pub const GW_WAITING_AIM: gw_waiting = 4;
/// `gw_finish_task`.
pub const GW_WAITING_HOST: gw_waiting = 5;

/// A node that is waiting. For targeting, it has what a reticle needs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_task_info {
    pub size: usize,
    pub ability: gw_id,
    pub waiting: gw_waiting,
    pub shape: gw_shape,
    pub range: f64,
    pub radius: f64,
    pub angle: f64,
}

/// What a pin or a variable holds. Later versions may add more.
pub type gw_pin_kind = u32;

/// `number`.
pub const GW_PIN_NUMBER: gw_pin_kind = 1;
/// `number`, as 0 or 1.
pub const GW_PIN_CONDITION: gw_pin_kind = 2;
/// `targets`.
pub const GW_PIN_ACTORS: gw_pin_kind = 3;
/// `tag`.
pub const GW_PIN_TAG: gw_pin_kind = 4;
/// `spec`.
pub const GW_PIN_SPEC: gw_pin_kind = 5;
/// `effects`.
pub const GW_PIN_HANDLE: gw_pin_kind = 6;

/// One input or output of a node, or a variable. Only the field for the pin's declared kind counts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_pin {
    pub size: usize,
    pub name: *const c_char,
    /// For a condition, 0 or 1. An input of another kind has here what a formula would read.
    pub number: f64,
    pub tag: gw_id,
    pub targets: gw_targets,
    /// The game frees one that it gets from `gw_hook_input` or `gw_activation_variable`. In an event it is 0.
    pub spec: gw_spec,
    pub effects: *const gw_handle,
    pub effect_count: usize,
    /// The library sets it, and does not read it.
    pub kind: gw_pin_kind,
    pub reserved: u32,
}

unsafe impl Growing for gw_task_info {}
unsafe impl Growing for gw_pin {}

pub(crate) fn shape(query: &TargetQuery<'_>) -> gw_shape {
    match query.shape {
        Shape::Owner => GW_SHAPE_OWNER,
        Shape::Actor => GW_SHAPE_ACTOR,
        Shape::Radius => GW_SHAPE_RADIUS,
        Shape::Cone => GW_SHAPE_CONE,
        Shape::Line => GW_SHAPE_LINE,
        Shape::Point => GW_SHAPE_POINT,
        _ => GW_SHAPE_NONE,
    }
}

impl Loans {
    pub(crate) fn pin(&mut self, content: &Content, name: *const c_char, value: &PinValue) -> gw_pin {
        let pin = gw_pin { name, number: value.number(), ..gw_pin::blank() };
        match value {
            PinValue::Number(_) => gw_pin { kind: GW_PIN_NUMBER, ..pin },
            PinValue::Condition(_) => gw_pin { kind: GW_PIN_CONDITION, ..pin },
            PinValue::Actors(targets) => {
                gw_pin { kind: GW_PIN_ACTORS, targets: self.targets(targets), ..pin }
            }
            PinValue::Tag(tag) => gw_pin { kind: GW_PIN_TAG, tag: content.id_or_none(*tag), ..pin },
            PinValue::Spec(_) => gw_pin { kind: GW_PIN_SPEC, ..pin },
            PinValue::Handle(effects) => {
                let (effects, effect_count) = self.list(effects.iter().map(|own| own.to_c()));
                gw_pin { kind: GW_PIN_HANDLE, effects, effect_count, ..pin }
            }
            _ => pin,
        }
    }

    /// The game has to free the spec.
    pub(crate) fn pin_with_spec(
        &mut self,
        content: &Arc<Content>,
        name: *const c_char,
        value: &PinValue,
    ) -> Outcome<gw_pin> {
        let mut pin = self.pin(content, name, value);
        if let PinValue::Spec(Some(spec)) = value {
            pin.spec = SPECS.add((spec.clone(), Arc::clone(content)))?;
        }
        Ok(pin)
    }
}

/// The runtime turns a number into a condition, and into an empty value of any other kind.
unsafe fn output<'a>(content: &Arc<Content>, pin: *const gw_pin) -> Outcome<(&'a str, PinValue)> {
    let pin = unsafe { sized(pin, "outputs")? };
    let (targets, effects) =
        unsafe { (targets(&pin.targets)?, list(pin.effects, pin.effect_count, "effects")?) };
    let value = if !targets.is_empty() {
        PinValue::Actors(targets)
    } else if pin.tag != 0 {
        PinValue::Tag(Some(content.own(pin.tag)?))
    } else if pin.spec != 0 {
        PinValue::Spec(Some(kept_spec(content, pin.spec)?.0.clone()))
    } else if !effects.is_empty() {
        PinValue::Handle(effects.iter().map(|effect| Held::from_c(*effect)).collect::<Outcome<_>>()?)
    } else {
        PinValue::Number(pin.number)
    };
    Ok((unsafe { text(pin.name, "name")? }, value))
}

/// Lists the waiting nodes of an actor's running abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_tasks(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let tasks = view.abilities(handles::required(actor)?)?.flat_map(|running| running.tasks());
        unsafe { fill(buffer, capacity, count, &tasks.map(|task| task.handle().to_c()).collect::<Vec<_>>()) }
    })
}

/// Reads one of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_task_read(
    world: gw_world,
    task: gw_handle,
    info: *mut gw_task_info,
) -> gw_status {
    read(world, |view, content| {
        let own = view.task(Held::from_c(task)?)?;
        let waiting = match own.waiting() {
            Waiting::Press => GW_WAITING_PRESS,
            Waiting::Release => GW_WAITING_RELEASE,
            Waiting::Confirmation => GW_WAITING_CONFIRMATION,
            Waiting::Aim => GW_WAITING_AIM,
            Waiting::Host => GW_WAITING_HOST,
            _ => GW_WAITING_WORLD,
        };
        let mut read =
            gw_task_info { ability: content.id(own.node().ability()), waiting, ..gw_task_info::blank() };
        if let Some(query) = own.targeting() {
            (read.shape, read.range, read.radius, read.angle) =
                (shape(&query), query.range, query.radius, query.angle);
        }
        unsafe { put_sized(info, "info") }.map(|info| info.set(read))
    })
}

/// Gives an aim to targeting that waits for the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_supply_aim(
    world: gw_world,
    task: gw_handle,
    aim: *const gw_targets,
) -> gw_status {
    change(world, |game, _| Ok(game.supply_aim(Held::from_c(task)?, &unsafe { targets(aim)? })?))
}

/// Finishes a host task by one of its exits. Set one value in each output; an output that is left out is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_finish_task(
    world: gw_world,
    task: gw_handle,
    exit_name: *const c_char,
    outputs: *const gw_pin,
    output_count: usize,
) -> gw_status {
    change(world, |game, content| unsafe {
        // The array is laid out by the game's header.
        let stride = if output_count == 0 { 0 } else { size(outputs, "outputs")? };
        let outputs = (0..output_count).map(|place| output(content, outputs.byte_add(place * stride)));
        let outputs = outputs.collect::<Result<Vec<_>, Failure>>()?;
        Ok(game.finish_task(Held::from_c(task)?, text(exit_name, "exit_name")?, &outputs)?)
    })
}

/// Reports that a projectile has reached an actor. It is no hit if the actor fails its filter, or was hit by it before.
/// `hit` and `is_hit` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_projectile_hit(
    world: gw_world,
    projectile: gw_handle,
    target: gw_actor,
    hit: *const gw_hit,
    is_hit: *mut gw_bool,
) -> gw_status {
    change(world, |game, _| {
        let (hit, is_hit) = unsafe { (context::hit(hit)?, put_if_wanted(is_hit, "is_hit")?) };
        is_hit.set(game.projectile_hit(Held::from_c(projectile)?, handles::actor(target), hit)?.into());
        Ok(())
    })
}

/// Ends a projectile early, as when it meets a wall.
#[unsafe(no_mangle)]
pub extern "C" fn gw_end_projectile(world: gw_world, projectile: gw_handle) -> gw_status {
    change(world, |game, _| Ok(game.end_projectile(Held::from_c(projectile)?)?))
}

/// Lists the projectiles in flight that an actor has launched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_projectiles(
    world: gw_world,
    owner: gw_actor,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let all: Vec<_> = view.projectiles(handles::actor(owner)).map(|own| own.handle().to_c()).collect();
        unsafe { fill(buffer, capacity, count, &all) }
    })
}
