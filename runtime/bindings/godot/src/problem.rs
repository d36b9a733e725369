//! Why a script's call did nothing.

use godot::prelude::*;

pub struct Problem(pub String);

pub type Outcome<T> = Result<T, Problem>;

impl<E: std::error::Error> From<E> for Problem {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub fn fail<T>(words: impl Into<String>) -> Outcome<T> {
    Err(Problem(words.into()))
}

/// Godot adds the script's backtrace.
pub fn report(words: &str) {
    godot::global::push_error(&variants![format!("Gasworks: {words}")]);
}

pub fn warn(words: &str) {
    godot::global::push_warning(&variants![format!("Gasworks: {words}")]);
}

/// GDScript has no exceptions, so a call that fails logs why, and gives nothing, zero or false.
pub fn or_report<T: Default>(node: InstanceId, outcome: Outcome<T>) -> T {
    outcome.unwrap_or_else(|Problem(words)| {
        match Gd::<Node>::try_from_instance_id(node) {
            Ok(node) if node.is_inside_tree() => report(&format!("{words} (at {})", node.get_path())),
            _ => report(&words),
        }
        T::default()
    })
}
