//! Plays what the Gasworks editor exports: tags, attributes, effects and abilities, with no engine, clock or thread.
//!
//! A [`Library`] holds the compiled content and a [`World`] the actors. A [`Driver`] makes the calls that change a
//! world, with the game's own code passed in as a [`Host`].
//!
//! The examples use the sample project, in which a `Hero`'s `Bleed` takes 10 `Health` a second for 6 s, and a `Dummy`
//! has 1,000.
//!
//! ```
//! use gasworks_runtime::{Library, Micros, NoHost, World};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # std::env::set_current_dir("../benchmarks")?;
//! let library = Library::from_bundle(&std::fs::read("sample.bundle")?)?;
//! let (mut world, mut host) = (World::new(&library, 7), NoHost);
//! let mut game = world.drive(&mut host);
//!
//! let (hero, dummy) = (game.spawn("Hero")?, game.spawn("Dummy")?);
//! game.apply(&game.spec("Bleed", hero)?, dummy)?;
//! game.advance(Micros::from_seconds(3.0))?;
//! assert_eq!(game.current(dummy, "Health")?, 1000.0 - 3.0 * 10.0);
//! # Ok(())
//! # }
//! ```

mod abilities;
mod attributes;
mod cues;
mod effects;
mod envelope;
mod error;
mod explain;
mod formula;
mod ids;
mod library;
mod lists;
#[cfg(feature = "net")]
pub mod net;
mod pooled;
mod prediction;
mod prefetch;
#[cfg(feature = "scenario")]
pub mod scenario;
mod tags;
mod time;
mod world;

pub use abilities::{
    AbilityFilter, AbilityInfo, Denial, Grant, GrantInfo, HostTaskCall, MontageEnd, MontageInfo, NetRole,
    NodeInfo, Payload, PinValue, ProjectileInfo, TargetQuery, Targets, TaskInfo, Unmet, Waiting,
};
pub use cues::{CueInfo, CueParameters};
pub use effects::{Context, EffectFilter, EffectInfo, Hit, Refusal, Spec};
pub use error::{CompileError, DecodeError, Error};
pub use explain::{Account, ChannelAccount, Explanation, Ignored, ModifierAccount, Working};
#[cfg(feature = "store")]
pub use gasworks_schemas::LoadError;
pub use gasworks_schemas::assets::{CooldownChange, Keep, Look, Op, Replication, Shape};
pub use gasworks_schemas::{Diagnostic, Project, Severity};
pub use ids::{
    AbilityHandle, AbilityId, ActorId, AttributeId, ContextFieldId, CueId, CurveId, EffectHandle, EffectId,
    GrantHandle, Id, Key, MontageId, NameOf, NodeId, ProjectileHandle, SetId, TagId, TaskHandle, TemplateId,
};
pub use library::{FormulaOrigin, Library};
pub use lists::{Handles, Reactions, Tags};
pub use time::Micros;
pub use world::{
    CarryOver, Change, ChangeHooks, Checkpoint, Commands, CuePhase, CustomCall, Driver, Event, EventId,
    EventKind, Execution, Host, Interest, Limit, NoHost, Subject, View, Warning, World,
};
#[cfg(feature = "scenario")]
pub use world::{Part, Recording};
