//! Small files with the oddities of real ones, and the values that they must give.

mod actors;
mod curves;
mod fixture;
mod limits;
mod metadata;
mod saved_forms;
mod sources;
mod tags;
mod workbooks;
