//! Ids, time, errors and the small containers that every layer uses.

mod denial;
pub(crate) mod envelope;
mod error;
mod event_id;
pub(crate) mod geometry;
mod ids;
mod lists;
mod pooled;
mod prefetch;
mod refusal;
mod time;

pub use denial::{Denial, Unmet};
pub(crate) use envelope::{Envelope, contents};
pub use error::{CompileError, DecodeError, Error};
pub use event_id::EventId;
pub use ids::{
    AbilityHandle, AbilityId, ActorId, AttributeId, ClockId, ContextFieldId, CueId, CurveId, EffectHandle,
    EffectId, GrantHandle, Id, MontageId, NodeId, ProjectileHandle, SetId, TagId, TaskHandle, TemplateId,
};
pub use lists::{Handles, Reactions, Tags};
pub(crate) use pooled::{CowPooled, Pooled, Reusable, Stocked, copy_list, stock, stock_list};
pub(crate) use prefetch::prefetch;
pub use refusal::Refusal;
pub use time::Micros;
