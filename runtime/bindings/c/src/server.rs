//! A world that serves clients. It stays the game's own to change.

use std::ffi::{c_char, c_void};

use gasworks_runtime::net::{AimCheck, ClientId, MTU, Notice, Server};
use gasworks_runtime::{ActorId, NetRole, Replication, World};

use crate::bridge::Bridge;
use crate::context::with;
use crate::handles::{self, gw_actor};
use crate::loans::lend;
use crate::memory::{Growing, give, gw_bool, hand_over, list, put, put_sized, sized, unused};
use crate::play::Own;
use crate::reasons::{gw_reason, mismatch};
use crate::session::{Session, change, manage, read};
use crate::space::living;
use crate::status::{Failure, GW_ERROR_DATA, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world, micros};

/// No packet is longer than so many bytes.
pub const GW_MTU: usize = 1200;

const _: () = assert!(GW_MTU == MTU);

/// The game's own number for a player, which may be any. What a client owns goes by it, so keep it over a reconnect.
pub type gw_client_id = u64;

/// What a server checks its players' aims by.
pub type gw_aim_check = u32;

/// By the `place` hook: an aim is within the ability's `range`, or else within `farthest`. `allows_aim` may refuse more.
pub const GW_AIM_CHECK_PLACES: gw_aim_check = 1;
/// By the `allows_aim` hook. Without that, every aim is rejected.
pub const GW_AIM_CHECK_HOST: gw_aim_check = 2;

/// How a server runs. `aim_check` must be set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_server_options {
    pub size: usize,
    pub aim_check: gw_aim_check,
    /// Must be 0.
    pub reserved: u32,
    /// With `GW_AIM_CHECK_PLACES`: the most that a player can see or point at.
    pub farthest: f64,
    /// Updates a second, from 1 to 1,000. 0 means 30.
    pub rate: f64,
    /// The most inputs that a client may make in a second. 0 means 120.
    pub input_limit: f64,
}

/// What has happened to a client. Later versions may add more.
pub type gw_notice_kind = u32;

/// It has connected, for the first time or again.
pub const GW_NOTICE_JOINED: gw_notice_kind = 1;
/// It was silent for too long, fell too far behind or was disconnected. It keeps its actors.
pub const GW_NOTICE_LEFT: gw_notice_kind = 2;
/// It cannot play with this server, for `reason`.
pub const GW_NOTICE_REFUSED: gw_notice_kind = 3;
/// One of its inputs for `actor` did nothing, for `reason`.
pub const GW_NOTICE_REJECTED: gw_notice_kind = 4;

/// Something about a client that the game may want to know.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_notice {
    pub size: usize,
    pub kind: gw_notice_kind,
    pub reserved: u32,
    pub client: gw_client_id,
    pub actor: gw_actor,
    /// May be null.
    pub reason: *const gw_reason,
    /// The reason in words. Never null.
    pub text: *const c_char,
}

unsafe impl Growing for gw_server_options {}
unsafe impl Growing for gw_notice {}

/// Who is sent an actor's active effects.
pub type gw_replication = u32;

/// Everyone.
pub const GW_REPLICATION_FULL: gw_replication = 1;
/// Its own player.
pub const GW_REPLICATION_MIXED: gw_replication = 2;
/// Nobody. Its own player then predicts nothing.
pub const GW_REPLICATION_MINIMAL: gw_replication = 3;

/// What this machine is for an actor, which decides which `net` policies may start.
pub type gw_net_role = u32;

/// Both the server and the actor's player. Every ability may start.
pub const GW_ROLE_STANDALONE: gw_net_role = 0;
/// The server, for a player elsewhere. `LocalOnly` abilities may not start.
pub const GW_ROLE_SERVER: gw_net_role = 1;
/// The actor's player. Only `LocalOnly` and `LocalPredicted` abilities may start.
pub const GW_ROLE_CLIENT: gw_net_role = 2;
/// Neither. Nothing may start.
pub const GW_ROLE_MIRROR: gw_net_role = 3;

const ROLES: [(gw_net_role, NetRole); 4] = [
    (GW_ROLE_STANDALONE, NetRole::Standalone),
    (GW_ROLE_SERVER, NetRole::Server),
    (GW_ROLE_CLIENT, NetRole::Client),
    (GW_ROLE_MIRROR, NetRole::Mirror),
];

#[derive(Clone)]
pub(crate) struct Serving {
    pub server: Server,
    /// The next packet, unless that is empty. It has not yet fitted the game's buffer.
    next: (ClientId, Vec<u8>),
}

fn serve(world: gw_world, call: impl FnOnce(&mut Serving, &mut World, Bridge<'_>) -> Outcome) -> gw_status {
    guard(|| {
        manage(world, |Session { play, content, host, .. }| match play.own()? {
            Own { serving: Some(serving), world: own, .. } => {
                call(serving, own, Bridge { world, content, host })
            }
            _ => Err(Failure::not_now("this world is no server; call gw_server_start first")),
        })
    })
}

fn set_rule(world: gw_world, actor: gw_actor, set: impl FnOnce(&mut Server, ActorId)) -> gw_status {
    serve(world, |serving, own, _| living(own, actor).map(|actor| set(&mut serving.server, actor)))
}

/// `None` for 0.
fn per_second(rate: f64, what: &str) -> Outcome<Option<f64>> {
    if rate.is_nan() || rate < 0.0 {
        return Err(Failure::argument(format!("`{what}` is negative or NaN")));
    }
    Ok((rate > 0.0).then_some(rate))
}

pub(crate) fn unreadable() -> Failure {
    Failure::new(GW_ERROR_DATA, "this packet is damaged, or is of a session that has ended; it was ignored")
}

/// Makes a world a server, for as long as it lives. `gw_advance` then runs its clients' inputs and writes its updates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_server_start(world: gw_world, options: *const gw_server_options) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let (own, given) = (session.play.own()?, unsafe { sized(options, "options")? });
            if own.serving.is_some() {
                return Err(Failure::not_now("this world is a server already"));
            }
            unused(given.reserved)?;
            let check = match given.aim_check {
                GW_AIM_CHECK_PLACES if given.farthest > 0.0 => AimCheck::Places { farthest: given.farthest },
                GW_AIM_CHECK_PLACES => return Err(Failure::argument("`farthest` is not above 0")),
                GW_AIM_CHECK_HOST => AimCheck::Host,
                other => {
                    return Err(Failure::argument(format!(
                        "`aim_check` is {other}, which is no GW_AIM_CHECK"
                    )));
                }
            };
            let server = with(Server::new(check), per_second(given.rate, "rate")?, Server::with_rate);
            let server =
                with(server, per_second(given.input_limit, "input_limit")?, Server::with_input_limit);
            own.serving = Some(Serving { server, next: (ClientId::new(0), Vec::new()) });
            Ok(())
        })
    })
}

/// Takes in a packet. The transport vouches for who sent it. One that is damaged, or comes after its session has ended,
/// does nothing and gives `GW_ERROR_DATA`; that happens in normal play, so go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_server_receive(
    world: gw_world,
    client: gw_client_id,
    bytes: *const c_void,
    count: usize,
) -> gw_status {
    serve(world, |Serving { server, .. }, own, _| {
        let (client, packet) = (ClientId::new(client), unsafe { list(bytes.cast(), count, "bytes")? });
        if !server.can_read(client, packet) {
            return Err(unreadable());
        }
        server.receive(own, client, packet);
        Ok(())
    })
}

/// Takes the next packet to send unreliably, and says to whom, or gives `GW_EMPTY`. `GW_MTU` bytes always hold it. It stays
/// if it does not fit, or if only its count is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_server_next_packet(
    world: gw_world,
    client: *mut gw_client_id,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    serve(world, |Serving { server, next }, _, _| {
        let client = unsafe { put(client, "client")? };
        if next.1.is_empty() {
            *next = server.poll_transmit().ok_or_else(Failure::empty)?;
        }
        unsafe { hand_over(buffer, capacity, count, &mut next.1)? };
        client.set(next.0.get());
        Ok(())
    })
}

/// Takes the next thing that has happened to a client, or gives `GW_EMPTY`. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_server_next_notice(world: gw_world, notice: *mut gw_notice) -> gw_status {
    serve(world, |serving, _, Bridge { content, .. }| {
        let notice = unsafe { put_sized(notice, "notice")? };
        let of = |kind, client: ClientId| gw_notice {
            kind,
            client: client.get(),
            text: c"".as_ptr(),
            ..gw_notice::blank()
        };
        lend(|loans| {
            notice.set(match serving.server.poll_notice().ok_or_else(Failure::empty)? {
                Notice::Joined(client) => of(GW_NOTICE_JOINED, client),
                Notice::Left(client) => of(GW_NOTICE_LEFT, client),
                Notice::Refused(client, why) => gw_notice {
                    reason: loans.one(mismatch(why)),
                    text: loans.text(&why.to_string()),
                    ..of(GW_NOTICE_REFUSED, client)
                },
                Notice::Rejected { client, actor, reason, .. } => gw_notice {
                    actor: actor.to_bits(),
                    reason: loans.one(content.rejection(reason)),
                    text: loans.text(&reason.describe(&content.library)),
                    ..of(GW_NOTICE_REJECTED, client)
                },
                _ => of(0, ClientId::new(0)),
            });
            Ok(())
        })
    })
}

/// The world time at which a server next has something to do. It may have passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_server_next_due(world: gw_world, due: *mut gw_micros) -> gw_status {
    serve(world, |serving, _, _| unsafe { give(due, "due", micros(serving.server.next_due())) })
}

/// Ends a client's session. It will connect again, unless the game also closes its transport.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_disconnect(world: gw_world, client: gw_client_id) -> gw_status {
    serve(world, |serving, _, _| {
        serving.server.disconnect(ClientId::new(client));
        Ok(())
    })
}

fn set_owner(world: gw_world, actor: gw_actor, owner: Option<ClientId>) -> gw_status {
    serve(world, |serving, own, mut host| {
        Ok(serving.server.set_owner(own, &mut host, handles::required(actor)?, owner)?)
    })
}

/// Gives an actor, with its items, to a client, connected or not.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_set_owner(world: gw_world, actor: gw_actor, client: gw_client_id) -> gw_status {
    set_owner(world, actor, Some(ClientId::new(client)))
}

/// Takes it back.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_clear_owner(world: gw_world, actor: gw_actor) -> gw_status {
    set_owner(world, actor, None)
}

/// Says who is sent an actor's active effects, in place of its template.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_set_replication(
    world: gw_world,
    actor: gw_actor,
    replication: gw_replication,
) -> gw_status {
    serve(world, |serving, own, _| {
        let replication = match replication {
            GW_REPLICATION_FULL => Replication::Full,
            GW_REPLICATION_MIXED => Replication::Mixed,
            GW_REPLICATION_MINIMAL => Replication::Minimal,
            _ => return Err(Failure::argument(format!("{replication} is no GW_REPLICATION"))),
        };
        serving.server.set_replication(living(own, actor)?, replication);
        Ok(())
    })
}

/// Says how often in a second, at most, others are sent an actor's changes, in place of its template. 0 is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_set_update_rate(world: gw_world, actor: gw_actor, rate: f64) -> gw_status {
    serve(world, |serving, own, _| {
        serving.server.set_update_rate(living(own, actor)?, per_second(rate, "rate")?);
        Ok(())
    })
}

/// Says whether clients have an actor and its items, unless `gw_server_set_relevant` says otherwise. Its owner always does.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_set_visible(world: gw_world, actor: gw_actor, is_visible: gw_bool) -> gw_status {
    set_rule(world, actor, |server, actor| server.set_visible(actor, is_visible != 0))
}

/// Says whether one client has an actor and its items. To that client, it despawns and spawns again.
#[unsafe(no_mangle)]
pub extern "C" fn gw_server_set_relevant(
    world: gw_world,
    client: gw_client_id,
    actor: gw_actor,
    is_relevant: gw_bool,
) -> gw_status {
    set_rule(world, actor, |server, actor| {
        server.set_relevant(ClientId::new(client), actor, is_relevant != 0)
    })
}

/// Says what this machine is for an actor and its items. A server and its clients do so themselves.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_role(world: gw_world, actor: gw_actor, role: gw_net_role) -> gw_status {
    change(world, |game, _| {
        let found = ROLES.into_iter().find(|(number, _)| *number == role);
        let (_, role) = found.ok_or_else(|| Failure::argument(format!("{role} is no GW_ROLE")))?;
        Ok(game.set_role(handles::required(actor)?, role)?)
    })
}

/// What this machine is for an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_role(world: gw_world, actor: gw_actor, role: *mut gw_net_role) -> gw_status {
    read(world, |view, _| {
        let own = view.role(handles::required(actor)?)?;
        let found = ROLES.into_iter().find(|(_, role)| *role == own);
        unsafe { give(role, "role", found.map_or(GW_ROLE_MIRROR, |(number, _)| number)) }
    })
}
