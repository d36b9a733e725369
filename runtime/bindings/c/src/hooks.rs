//! The calls that are only for hooks: reading more of what they were asked, answering, and queueing changes.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;

use gasworks_runtime::{Commands, Error, HostTaskCall, Spec, Targets, View};

use crate::context::{self, gw_payload, gw_targets, targets};
use crate::effects::{gw_application, gw_spec, kept_spec, make_spec};
use crate::handles::{self, Held, gw_actor, gw_handle};
use crate::loans::Loans;
use crate::memory::{put, put_sized, text};
use crate::names::gw_id;
use crate::session::in_hook;
use crate::status::{Failure, GW_ERROR_NAME, Outcome, gw_status};
use crate::tasks::gw_pin;
use crate::world::gw_world;

/// What the hook that is running may use.
pub(crate) struct Hook<'a> {
    pub view: &'a View,
    pub spec: Option<&'a Spec>,
    pub commands: Option<RefCell<&'a mut Commands>>,
    pub task: Option<&'a HostTaskCall<'a>>,
    /// Only in `find_targets`.
    pub found: Option<Cell<Option<Targets>>>,
    pub loans: RefCell<Loans>,
}

impl<'a> Hook<'a> {
    pub(crate) fn new(view: &'a View, spec: Option<&'a Spec>, commands: Option<&'a mut Commands>) -> Self {
        Self {
            view,
            spec,
            commands: commands.map(RefCell::new),
            task: None,
            found: None,
            loans: RefCell::default(),
        }
    }

    fn queue(&self, add: impl FnOnce(&mut Commands)) -> Outcome {
        add(&mut self
            .commands
            .as_ref()
            .ok_or_else(|| Failure::not_now("this hook cannot queue changes"))?
            .borrow_mut());
        Ok(())
    }
}

/// In a hook that has a spec: one of its caller values, or `GW_EMPTY` if that was not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_hook_caller(world: gw_world, tag: gw_id, value: *mut f64) -> gw_status {
    in_hook(world, |hook, content| {
        let (spec, value) = (hook.spec.ok_or_else(|| Failure::not_now("this hook has no spec"))?, unsafe {
            put(value, "value")?
        });
        value.set(spec.caller(content.own(tag)?).ok_or_else(Failure::empty)?);
        Ok(())
    })
}

/// In `start_task`: one of the task's inputs. Its pointers last until the hook returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_hook_input(
    world: gw_world,
    name: *const c_char,
    input: *mut gw_pin,
) -> gw_status {
    in_hook(world, |hook, content| {
        let task = hook.task.ok_or_else(|| Failure::not_now("this call is for start_task"))?;
        let (wanted, input) = unsafe { (text(name, "name")?, put_sized(input, "input")?) };
        let unknown = || Failure::new(GW_ERROR_NAME, format!("{} has no input `{wanted}`", task.name()));
        input.set(hook.loans.borrow_mut().pin_with_spec(
            content,
            name,
            task.input(wanted).ok_or_else(unknown)?,
        )?);
        Ok(())
    })
}

/// In `find_targets`: the answer, which is copied. Null finds nobody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_hook_found(world: gw_world, found: *const gw_targets) -> gw_status {
    in_hook(world, |hook, _| {
        hook.found
            .as_ref()
            .ok_or_else(|| Failure::not_now("this call is for find_targets"))?
            .set(Some(unsafe { targets(found)? }));
        Ok(())
    })
}

/// Queues `gw_apply`. What is queued runs in order, when the present call or scheduled item is done, or right after a
/// `Custom` step. Whatever would be an error by then is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_queue_apply(
    world: gw_world,
    target: gw_actor,
    application: *const gw_application,
) -> gw_status {
    in_hook(world, |hook, content| {
        let spec = unsafe { make_spec(hook.view, content, application)? };
        hook.queue(|commands| commands.apply(spec, handles::actor(target)))
    })
}

/// Queues `gw_apply_spec`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_apply_spec(world: gw_world, target: gw_actor, spec: gw_spec) -> gw_status {
    in_hook(world, |hook, content| {
        let spec = kept_spec(content, spec)?.0.clone();
        hook.queue(|commands| commands.apply(spec, handles::actor(target)))
    })
}

/// Queues `gw_remove`, of all stacks.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_remove(world: gw_world, effect: gw_handle) -> gw_status {
    in_hook(world, |hook, _| {
        let effect = Held::from_c(effect)?;
        hook.queue(|commands| commands.remove(effect))
    })
}

/// Queues `gw_add_tag`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_add_tag(world: gw_world, actor: gw_actor, tag: gw_id) -> gw_status {
    in_hook(world, |hook, content| {
        let tag = content.own(tag)?;
        hook.queue(|commands| commands.add_tag(handles::actor(actor), tag))
    })
}

/// Queues `gw_remove_tag`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_remove_tag(world: gw_world, actor: gw_actor, tag: gw_id) -> gw_status {
    in_hook(world, |hook, content| {
        let tag = content.own(tag)?;
        hook.queue(|commands| commands.remove_tag(handles::actor(actor), tag))
    })
}

/// Queues `gw_set_base`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_set_base(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    value: f64,
) -> gw_status {
    in_hook(world, |hook, content| {
        let (attribute, value) =
            (content.own(attribute)?, value.is_finite().then_some(value).ok_or(Error::InvalidNumber)?);
        hook.queue(|commands| commands.set_base(handles::actor(actor), attribute, value))
    })
}

/// Queues `gw_activate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_queue_activate(
    world: gw_world,
    actor: gw_actor,
    ability: gw_id,
    payload: *const gw_payload,
) -> gw_status {
    in_hook(world, |hook, content| {
        let (ability, payload) = (content.own(ability)?, unsafe { context::payload(content, payload)? });
        hook.queue(|commands| commands.activate(handles::actor(actor), ability, payload))
    })
}

/// Queues `gw_send_event`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_queue_send_event(
    world: gw_world,
    actor: gw_actor,
    tag: gw_id,
    payload: *const gw_payload,
) -> gw_status {
    in_hook(world, |hook, content| {
        let (tag, payload) = (content.own(tag)?, unsafe { context::payload(content, payload)? });
        hook.queue(|commands| commands.send_event(handles::actor(actor), tag, payload))
    })
}

/// Queues `gw_despawn`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_queue_despawn(world: gw_world, actor: gw_actor) -> gw_status {
    in_hook(world, |hook, _| hook.queue(|commands| commands.despawn(handles::actor(actor))))
}
