//! Other tools' files to assets.

mod tags;
mod unreal_ini;

pub use tags::TagImport;
