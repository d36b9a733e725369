//! What the runtime's events mean to a designer. Nothing here knows a rule: it all reads what the runtime did.

pub mod ability_summary;
pub mod amendment;
pub mod compare;
pub mod completion;
pub mod csv;
pub mod debugger;
pub mod expectation;
pub mod findings;
pub mod interplay;
pub mod job;
pub mod json;
pub mod log;
pub mod magnitude;
pub mod meters;
pub mod nodes;
pub mod quick_look;
pub mod reach;
pub mod sketch;
mod step_summary;
pub mod suite;
pub mod summary;
pub mod svg;
pub mod sweep;
pub mod timeline;
pub mod trace;
pub mod usages;
pub mod words;
