//! One word for the actor that uses an ability.
//!
//! Files call it `Owner`, or `Source` in a `Do` node's steps, and formulas call it `self`. A designer reads "caster".

use gasworks_runtime::net::Rejection;
use gasworks_runtime::{Denial, Library};
use gasworks_schemas::assets::{Shape, Whom};

/// Goes before a help topic of steps, where they are an ability's and not an effect's.
pub const IN_ABILITY: &str = "Do.";

const ABILITY_TOPICS: [&str; 11] = [
    "Ability",
    "Action",
    "Cooldown",
    "Cost",
    "Do",
    "GlobalCooldown",
    "Node",
    "Payer",
    "Shape",
    "Trigger",
    "Whom",
];

/// In order: a phrase comes before the words in it.
const REWORDINGS: [(&str, &str); 11] = [
    ("The owner is their source,", "They come from the caster,"),
    ("The actor that the effect or the change came from", "The actor that uses the ability"),
    ("as the source of the change", "as having made the change"),
    ("as its source", "as having applied it"),
    ("from this source. Left out, every source's", "from this actor. Left out, anyone's"),
    ("for its source", "for the caster"),
    ("its source's", "the caster's"),
    ("The source", "The caster"),
    ("the source", "the caster"),
    ("owner", "caster"),
    ("Owner", "Caster"),
];

/// The help of a part of an ability, which is written for its file, in the editor's words.
pub fn reworded(help: &str) -> String {
    REWORDINGS.iter().fold(help.replace('`', ""), |text, (old, new)| text.replace(old, new))
}

/// Any topic's help. Only an ability's has a caster.
pub fn help_words(topic: &str, help: &str) -> String {
    let family = topic.split('.').next().unwrap_or(topic);
    if ABILITY_TOPICS.contains(&family) { reworded(help) } else { help.replace('`', "") }
}

pub fn whom_title(whom: Whom) -> &'static str {
    match whom {
        Whom::Target => "Target",
        Whom::Owner => "Caster",
        Whom::Item => "Item",
        Whom::Instigator => "Instigator",
        Whom::Aim => "Aim",
    }
}

pub const SHAPES: [(Shape, &str); 6] = [
    (Shape::Owner, "Caster"),
    (Shape::Actor, "Actor"),
    (Shape::Radius, "Radius"),
    (Shape::Cone, "Cone"),
    (Shape::Line, "Line"),
    (Shape::Point, "Point"),
];

pub fn shape_title(shape: Shape) -> &'static str {
    SHAPES.iter().find(|(other, _)| *other == shape).map_or("Shape", |(_, title)| title)
}

/// Why the server turned an input down.
pub fn rejection_reason(rejection: Rejection, library: &Library) -> String {
    match rejection {
        Rejection::Denied(denial) => denial_reason(denial, library),
        _ => rejection.describe(library),
    }
}

/// Why an ability did not start.
pub fn denial_reason(denial: Denial, library: &Library) -> String {
    let words = denial.describe(library);
    match denial {
        Denial::Requires(_) => words.replacen("the owner", "the caster", 1),
        Denial::SourceRequires(_) => words.replacen("the source", "the instigator", 1),
        _ => words,
    }
}
