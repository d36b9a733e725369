//! Replication and prediction.

mod hostile;
mod local;
mod prediction;
mod replication;
mod security;
mod simulation;
mod table;
