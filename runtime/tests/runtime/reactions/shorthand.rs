//! Reactions and steps in few words.

pub use crate::abilities::caster::*;

/// A step that reports a formula's value.
pub fn note(formula: &str) -> String {
    format!(r#"Send(event: "Note", magnitude: {formula:?}),"#)
}

pub fn set(name: &str, formula: &str) -> String {
    format!(r#"Set(name: {name:?}, value: {formula:?}),"#)
}

/// A reaction. `occasion` is written `Taken Damage`, and more of its fields may follow a comma.
pub fn on(occasion: &str, steps: &str) -> String {
    let (occasion, fields) = occasion.split_once(',').unwrap_or((occasion, ""));
    let occasion =
        occasion.split_once(' ').map_or(occasion.to_owned(), |(kind, name)| format!("{kind}({name:?})"));
    format!("(on: {occasion}, steps: [{steps}], {fields}),")
}

/// An effect with these fields and reactions. It is endless unless it has a duration.
pub fn reacting(fields: &str, reactions: &[String]) -> String {
    let duration = if fields.contains("duration:") { "" } else { "duration: Infinite," };
    format!("({duration} reactions: [{}], {fields})", reactions.concat())
}

/// An endless effect with one reaction.
pub fn upon(occasion: &str, steps: &str) -> String {
    reacting("", &[on(occasion, steps)])
}

/// Hurts the other party, in the holder's name.
pub fn strike_back(magnitude: &str) -> String {
    format!(r#"Modify(on: Other, from: Target, attribute: "Damage", op: Add, magnitude: {magnitude:?}),"#)
}

impl<H: Host> Arena<H> {
    pub fn vars(&self, effect: Option<EffectHandle>) -> Vec<f64> {
        self.world.effect(effect.unwrap()).unwrap().vars().map(|(_, value)| value).collect()
    }

    /// What the hero and the dummy have lost of their Health.
    pub fn wounds(&self) -> [f64; 2] {
        [1000.0 - self.own("Health"), 1000.0 - self.get("Health")]
    }
}
