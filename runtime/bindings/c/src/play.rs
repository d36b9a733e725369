//! The kinds of world that one handle can stand for.

use gasworks_link::Link;
use gasworks_runtime::{Event, World};

use crate::client::Joined;
use crate::playback::Playing;
use crate::recording::Tape;
use crate::server::Serving;
use crate::status::{Failure, Outcome};

/// Who drives a world. The game can only read a client's and a playback's.
pub(crate) enum Play {
    Own(Box<Own>),
    Client(Box<Joined>),
    Playback(Box<Playing>),
}

pub(crate) struct Own {
    pub world: World,
    pub serving: Option<Serving>,
    pub link: Option<Link>,
    pub tape: Tape,
    pub keeps_accounts: bool,
}

impl Play {
    pub(crate) fn of(world: World) -> Self {
        Self::Own(Box::new(Own {
            world,
            serving: None,
            link: None,
            tape: Tape::default(),
            keeps_accounts: false,
        }))
    }

    /// With no events, no recording and no link.
    pub(crate) fn copy(&self) -> Self {
        let mut copy = match self {
            Self::Own(own) => Self::Own(Box::new(Own {
                world: own.world.clone(),
                serving: own.serving.clone(),
                link: None,
                tape: Tape::default(),
                keeps_accounts: own.keeps_accounts,
            })),
            Self::Client(joined) => Self::Client(joined.clone()),
            Self::Playback(playing) => Self::Playback(playing.clone()),
        };
        copy.drain_events_into(&mut Vec::new());
        copy
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        match self {
            Self::Own(own) => &own.world,
            Self::Client(joined) => joined.client.world(),
            Self::Playback(playing) => playing.playback.world(),
        }
    }

    pub(crate) fn own(&mut self) -> Outcome<&mut Own> {
        match self {
            Self::Own(own) => Ok(own),
            Self::Client(_) => {
                Err(Failure::not_now("a client's world can only be read; use gw_client_input"))
            }
            Self::Playback(_) => Err(Failure::not_now("a playback's world can only be read and advanced")),
        }
    }

    #[inline]
    pub(crate) fn drain_events_into(&mut self, list: &mut Vec<Event>) {
        match self {
            Self::Own(own) => own.world.drain_events_into(list),
            Self::Client(joined) => joined.client.drain_events_into(list),
            Self::Playback(playing) => list.extend(playing.playback.drain_events()),
        }
    }
}
