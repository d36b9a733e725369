//! What a world tells the game, and the stream that carries it.

mod account;
mod drain;
mod event;
mod explanation;
mod prediction;
mod reasons;
mod stream;
mod subjects;
mod text;
mod tuning;
mod warning;
mod working;

pub use account::Account;
pub use event::{CueParameters, CuePhase, Event, EventKind, Interest, MontageEnd};
pub use explanation::{ChannelAccount, Explanation, Ignored, ModifierAccount};
#[cfg(feature = "net")]
pub use prediction::{Correction, PredictionKey, Rejection};
#[cfg(feature = "net")]
pub(crate) use stream::Tap;
pub(crate) use stream::{EventHeader, Stream};
pub use subjects::Subject;
pub(crate) use text::rounded;
pub use tuning::{NumberAccount, TuneAccount};
pub use warning::{Limit, Warning};
pub use working::Working;
