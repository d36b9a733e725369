use gasworks_schemas::Diagnostic;

use crate::{Denial, Refusal};

/// Why a call did nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
// With a tag of one byte, a `Result` of this is copied in odd pieces, which stalls the processor.
#[repr(u64)]
pub enum Error {
    /// The library has no such name. The text says what was looked for, and suggests the nearest.
    #[error("{0}")]
    UnknownName(String),
    /// The actor was despawned, or belongs to another world.
    #[error("this actor is not in the world")]
    NoSuchActor,
    /// The effect has ended.
    #[error("this effect is no longer active")]
    NoSuchEffect,
    /// The actor has none of the sets that hold this attribute.
    #[error("this actor does not have that attribute")]
    MissingAttribute,
    /// A derived attribute's base cannot be written.
    #[error("a derived attribute cannot be written")]
    DerivedAttribute,
    /// A number was NaN or infinite, or a stack count was 0.
    #[error("a number is NaN or infinite, or a stack count is 0")]
    InvalidNumber,
    /// A spec or a checkpoint was made with another library, or an id is beyond this one's. Make it again.
    #[error("this was made with another library; make it again")]
    OtherLibrary,
    /// The effect's own rules refused the application.
    #[error("refused: {0}")]
    Refused(Refusal),
    /// The ability's own rules did not let it start.
    #[error("denied: {0}")]
    Denied(Denial),
    /// The grant has been taken away.
    #[error("this grant is gone")]
    NoSuchGrant,
    /// The actor has 4,096 grants already.
    #[error("this actor has too many grants")]
    TooManyGrants,
    /// The task has ended, or is not waiting for this.
    #[error("no task is waiting for this")]
    NoSuchTask,
    /// The projectile has ended.
    #[error("this projectile is no longer in flight")]
    NoSuchProjectile,
    /// A batch cannot move time, and a replay can touch only its own actor; neither can swap the library.
    #[error("this call is not allowed inside a batch or a replay")]
    NotNow,
    /// The clock has a rate, and so moves with the world's time alone.
    #[error("only a clock without a rate can be advanced by itself")]
    NotStepped,
    /// The world has spawned as many actors as ids can tell apart.
    #[error("the world has run out of actor ids")]
    OutOfIds,
}

/// A project that has errors.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the project has errors:{}", errors.iter().map(|error| format!("\n{error}")).collect::<String>())]
pub struct CompileError {
    pub(crate) errors: Vec<Diagnostic>,
}

impl CompileError {
    /// Every error, by file and line.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }
}

/// Bytes that are not a usable bundle or saved world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They are some other kind of file.
    #[error("this is not a Gasworks {0}")]
    WrongKind(&'static str),
    /// A newer Gasworks wrote them.
    #[error(
        "this file is in format {found}, and this runtime reads up to {supported}; update gasworks-runtime"
    )]
    #[non_exhaustive]
    Newer {
        /// The file's format version.
        found: u32,
        /// The newest that this runtime reads.
        supported: u32,
    },
    /// They were cut short or changed. The text says how it showed.
    #[error("this file is damaged ({0}); write it again")]
    Damaged(String),
    /// A bundle is past one of the limits of a project. The text says which.
    #[error("this bundle is too large: {0}")]
    TooLarge(String),
}
