//! The runtime's rules, through its public API. Every expected number is worked out from the rule.

mod abilities;
mod allocation;
mod arena;
mod attributes;
mod battle;
mod chains;
#[cfg(feature = "scenario")]
mod clocked_scenarios;
mod clocks;
mod conditions;
mod decoding;
mod despawning;
mod determinism;
#[cfg(all(feature = "scenario", feature = "store"))]
mod digest;
mod dry_runs;
mod editing;
mod effects;
mod errors;
mod events;
mod explaining;
#[cfg(feature = "scenario")]
mod faults;
mod flatland;
mod formulas;
mod generated;
mod generated_clocks;
mod generated_graphs;
mod generated_world;
mod graph_properties;
mod hit_context;
mod hooks;
mod kernels;
mod kits;
mod layers;
mod listening;
#[cfg(feature = "store")]
mod loading;
mod long_chains;
#[cfg(feature = "scenario")]
mod meters;
#[cfg(feature = "net")]
mod net;
#[cfg(feature = "scenario")]
mod networked_scenarios;
mod non_finite;
mod patching;
mod properties;
mod reactions;
mod reads;
#[cfg(feature = "scenario")]
mod recording;
mod replay;
mod saved_abilities;
mod saved_clocks;
mod saved_ties;
#[cfg(feature = "scenario")]
mod scenarios;
mod schedule;
mod settling;
mod stacking;
#[cfg(all(feature = "scenario", feature = "store"))]
mod stage;
mod steps;
mod tags;
mod time;
mod user_data;
mod world;
mod world_properties;
