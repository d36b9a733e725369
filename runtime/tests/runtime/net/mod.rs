//! Replication and prediction.

mod aims;
mod answers;
mod clocks;
mod faults;
mod hostile;
mod items;
mod kernels;
mod kits;
mod local;
mod montages;
mod own_choices;
mod prediction;
mod ranges;
mod replication;
mod secrets;
mod security;
mod simulation;
mod table;
mod ties;
mod traffic;
