//! What the fuzz targets share.

pub mod content;
pub mod envelope;
pub mod play;
pub mod reshape;
