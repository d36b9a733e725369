//! Looking into running abilities, their waiting nodes and their projectiles.

use std::ffi::c_char;

use gasworks_runtime::{AbilityHandle, AbilityInfo, NodeId, View};

use crate::context::gw_targets;
use crate::handles::{self, Held, gw_actor, gw_handle, or_nobody};
use crate::host::{gw_projectile, gw_query};
use crate::library::Content;
use crate::loans::lend;
use crate::memory::{Growing, fill_from, give, give_sized, gw_bool, put_sized, text};
use crate::names::{gw_id, word};
use crate::session::read;
use crate::status::{Failure, GW_ERROR_GONE, GW_ERROR_NAME, Outcome, gw_status};
use crate::tasks::gw_pin;
use crate::world::gw_world;

/// A running ability.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_activation_info {
    pub size: usize,
    pub ability: gw_id,
    pub item: gw_actor,
    /// What it was aimed at as it started.
    pub targets: gw_targets,
}

unsafe impl Growing for gw_activation_info {}

/// Where a node is written, in words. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct gw_node {
    /// In its graph.
    pub name: gw_id,
    /// Its name, after that of its sub-graph if it is in one: "Cleave/hit".
    pub path: gw_id,
    /// Such as "WaitDelay"; empty for an entry.
    pub kind: gw_id,
    /// 0 if it is in the ability's own graph.
    pub sub_graph: gw_id,
}

impl Content {
    pub(crate) fn node(&self, node: NodeId) -> gw_node {
        self.library.node(node).map_or_else(gw_node::default, |own| gw_node {
            name: word(own.name()),
            path: word(&own.path()),
            kind: word(own.kind()),
            sub_graph: own.sub_graph().map_or(0, word),
        })
    }
}

pub(crate) fn ended() -> Failure {
    Failure::new(GW_ERROR_GONE, "this ability is no longer running")
}

fn running(view: &View, activation: gw_handle) -> Outcome<AbilityInfo<'_>> {
    let handle = AbilityHandle::from_c(activation)?;
    view.abilities(handle.actor())?.find(|own| own.handle() == handle).ok_or_else(ended)
}

/// Lists an actor's running abilities, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activations(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let all = view.abilities(handles::required(actor)?)?;
        unsafe { fill_from(buffer, capacity, count, all.map(|own| own.handle().to_c())) }
    })
}

/// Reads one of them. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activation_read(
    world: gw_world,
    activation: gw_handle,
    info: *mut gw_activation_info,
) -> gw_status {
    read(world, |view, content| {
        let own = running(view, activation)?;
        let (ability, item) = (content.id(own.ability()), or_nobody(own.item()));
        lend(|loans| {
            let targets = loans.targets(own.targets());
            unsafe { give_sized(info, "info", gw_activation_info { size: 0, ability, item, targets }) }
        })
    })
}

/// One of its graph's variables. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activation_variable(
    world: gw_world,
    activation: gw_handle,
    name: *const c_char,
    variable: *mut gw_pin,
) -> gw_status {
    read(world, |view, content| {
        let (wanted, variable) = unsafe { (text(name, "name")?, put_sized(variable, "variable")?) };
        let unknown = || Failure::new(GW_ERROR_NAME, format!("this ability has no variable `{wanted}`"));
        let value = running(view, activation)?.variable(wanted).ok_or_else(unknown)?;
        lend(|loans| loans.pin_with_spec(content, name, value).map(|pin| variable.set(pin)))
    })
}

/// Lists its waiting nodes, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_activation_tasks(
    world: gw_world,
    activation: gw_handle,
    buffer: *mut gw_handle,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| {
        let all = running(view, activation)?.tasks();
        unsafe { fill_from(buffer, capacity, count, all.map(|own| own.handle().to_c())) }
    })
}

/// Where a waiting node is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_task_node(world: gw_world, task: gw_handle, node: *mut gw_node) -> gw_status {
    read(world, |view, content| unsafe {
        give(node, "node", content.node(view.task(Held::from_c(task)?)?.node()))
    })
}

/// All that targeting will look for once it has its aim, or `GW_EMPTY` for another task. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_task_query(world: gw_world, task: gw_handle, query: *mut gw_query) -> gw_status {
    read(world, |view, content| {
        let own = view.task(Held::from_c(task)?)?.targeting().ok_or_else(Failure::empty)?;
        lend(|loans| unsafe { give_sized(query, "query", loans.query(content, &own)) })
    })
}

/// Reads a projectile in flight, as after a restore. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_projectile_read(
    world: gw_world,
    projectile: gw_handle,
    info: *mut gw_projectile,
) -> gw_status {
    read(world, |view, content| {
        let own = view.projectile(Held::from_c(projectile)?)?;
        lend(|loans| unsafe { give_sized(info, "info", loans.projectile(content, &own)) })
    })
}

/// Whether it flies through an actor for sure. `gw_projectile_hit` tests this too, and then its side and its filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_projectile_passes_through(
    world: gw_world,
    projectile: gw_handle,
    actor: gw_actor,
    passes: *mut gw_bool,
) -> gw_status {
    read(world, |view, _| {
        let own = view.projectile(Held::from_c(projectile)?)?;
        unsafe { give(passes, "passes", own.passes_through(handles::actor(actor)).into()) }
    })
}
