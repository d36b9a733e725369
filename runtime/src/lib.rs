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
//! let mut world = World::new(&library, 7);
//! let mut host = NoHost;
//! let mut game = world.drive(&mut host);
//!
//! let hero = game.spawn("Hero")?;
//! let dummy = game.spawn("Dummy")?;
//! game.apply(&game.spec("Bleed", hero)?, dummy)?;
//! game.advance(Micros::from_seconds(3.0))?;
//! assert_eq!(game.current(dummy, "Health")?, 1000.0 - 3.0 * 10.0);
//! # Ok(())
//! # }
//! ```

// The layers, lowest first. Each imports only from those above it here, which a test checks.
mod base;

mod library;

mod state;

mod events;

mod host;

mod eval;

mod write;

mod sim;

mod persist;

mod api;

#[cfg(feature = "net")]
pub mod net;

#[cfg(feature = "scenario")]
pub mod scenario;

pub use api::{
    AbilityInfo, Checkpoint, CueInfo, DisplayInfo, Displayed, Driver, EffectInfo, GrantInfo, Levelled,
    MontageInfo, NodeInfo, NumberName, TaskInfo, TextKey, Tooltip, Waiting, World,
};
pub use base::{
    AbilityHandle, AbilityId, ActorId, AttributeId, ClockId, CompileError, ContextFieldId, CueId, CurveId,
    DecodeError, Denial, EffectHandle, EffectId, Error, EventId, GrantHandle, Handles, Id, Micros, MontageId,
    NodeId, ProjectileHandle, Reactions, Refusal, SetId, TagId, Tags, TaskHandle, TemplateId, Unmet,
};
pub use events::{
    Account, ChannelAccount, CueParameters, CuePhase, Event, EventKind, Explanation, Ignored, Interest,
    Limit, ModifierAccount, MontageEnd, NumberAccount, Subject, TuneAccount, Warning, Working,
};
#[cfg(feature = "store")]
pub use gasworks_schemas::LoadError;
pub use gasworks_schemas::assets::{CooldownChange, Distance, Keep, Look, Op, Replication, Shape};
pub use gasworks_schemas::{Diagnostic, Project, Severity};
#[doc(hidden)]
pub use host::Area;
pub use host::{
    Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, NoHost, Placement,
    ProjectileInfo, SpawnInfo, TargetQuery,
};
pub use library::{FormulaOrigin, Grant, Key, Library, NameOf};
pub use persist::CarryOver;
#[cfg(feature = "scenario")]
pub use scenario::recording::{Part, Recording};
pub use sim::DryRunDice;
pub use state::{
    AbilityFilter, Context, EffectFilter, Hit, Motion, NetRole, Payload, PinValue, Spec, Targets, View,
};
