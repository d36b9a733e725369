use bevy_ecs::entity::Entity;
use gasworks_runtime::net::Rejection;
use gasworks_runtime::{ActorId, DecodeError};

/// Why a call did nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// No bundle has loaded yet.
    NotLoaded,
    /// The entity is gone, or has no [`Actor`](crate::Actor).
    NoActor(Entity),
    /// [`Actor::existing`](crate::Actor::existing) names an actor that this other entity has.
    AlreadyTied(ActorId, Entity),
    /// The entity's [`Actor`](crate::Actor) could not spawn, for this reason.
    NotSpawned(Entity, Box<Error>),
    /// The runtime's own answer, such as a denied ability or an unknown name.
    Runtime(gasworks_runtime::Error),
    /// A save cannot be read.
    Decode(DecodeError),
    /// The app is a client, and only its server can do that.
    OnClient,
    /// The app's [`Role`](crate::Role) is not `Server`.
    NotAServer,
    /// The app's [`Role`](crate::Role) is not `Client`.
    NotAClient,
    /// A client's input was not sent.
    Rejected(Rejection),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotLoaded => f.write_str("no Gasworks bundle has loaded yet"),
            Self::NoActor(entity) => write!(f, "entity {entity} is gone, or has no `Actor`"),
            Self::AlreadyTied(actor, entity) => write!(f, "{actor} already belongs to entity {entity}"),
            Self::NotSpawned(entity, why) => write!(f, "the actor of entity {entity} cannot spawn: {why}"),
            Self::Runtime(error) => error.fmt(f),
            Self::Decode(error) => error.fmt(f),
            Self::OnClient => {
                f.write_str("a client cannot change the world: send an `input`, or do this on the server")
            }
            Self::NotAServer => f.write_str("this app is no server: give it `Role::Server`"),
            Self::NotAClient => f.write_str("this app is no client: give it `Role::Client`"),
            Self::Rejected(reason) => reason.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<gasworks_runtime::Error> for Error {
    fn from(error: gasworks_runtime::Error) -> Self {
        Self::Runtime(error)
    }
}
