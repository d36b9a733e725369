use crate::Formula;
use crate::assets::{ActorSet, Cooldowns, LinkPlace, PickWay, Side};
use crate::assets::{
    Comparison, Confirmation, CooldownChange, NameKind, Op, Pairs, Party, Query, Shape, Step, Whom,
};

/// Where a kind of node is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Flow,
    /// It has no flow pins, and is worked out whenever it is read.
    Value,
    Action,
    /// It waits.
    Task,
}

/// One field of a node or a step, by how it is treated. So the walk, the pins and the editor's forms need no list of
/// either. Only a node has pins.
#[derive(PartialEq)]
pub enum Field<'a> {
    /// With a number pin of the field's name.
    Number(&'a mut Formula),
    OptionalNumber(&'a mut Option<Formula>),
    /// With a condition pin of the field's name.
    Condition(&'a mut Formula),
    /// With the number pins `weight_1`, `weight_2` and so on.
    Weights(&'a mut Vec<Formula>),
    /// Values for the number and condition pins that a sub-graph or a host task declares.
    Arguments(&'a mut Pairs<Formula>),
    /// The number pins that a `Formula` node declares.
    Inputs(&'a mut Vec<String>),
    /// A formula that is always shown as text, and has no pin. A `Formula` node's reads its inputs.
    Expression(&'a mut Formula),
    /// Worked out for each actor, so it has no pin.
    SortKey(&'a mut Option<Formula>),
    /// A tag has a pin of the field's name, and may stay empty while that has a wire.
    Name(NameKind, &'a mut String),
    OptionalName(NameKind, &'a mut Option<String>),
    Tags(&'a mut Vec<String>),
    /// One of a graph's variables, or a number that a step can set.
    Variable(&'a mut String),
    /// A section of the node's `montage`.
    Section(&'a mut String),
    /// With the pin `targets`.
    Whom(&'a mut Whom),
    Query(&'a mut Query),
    Flag(&'a mut bool),
    Count(&'a mut u32),
    Shape(&'a mut Shape),
    Confirmation(&'a mut Confirmation),
    Comparison(&'a mut Comparison),
    CooldownChange(&'a mut CooldownChange),
    /// A number for each of some names, which may not repeat.
    NumbersBy(NameKind, &'a mut Pairs<Formula>),
    Cooldowns(&'a mut Cooldowns),
    Side(&'a mut Side),
    /// With an actors pin of the field's name.
    Start(&'a mut Whom),
    /// A condition that must always be up to date, and so has no pin.
    Live(&'a mut Formula),
    // Only steps have the rest, and `Do` its steps.
    Names(NameKind, &'a mut Vec<String>),
    OptionalParty(&'a mut Option<Party>),
    ActorSet(&'a mut ActorSet),
    LinkPlace(&'a mut LinkPlace),
    Ways(&'a mut Vec<PickWay>),
    /// A new name for a number, which lasts to the end of the run of steps.
    Declaration(&'a mut String),
    /// Text that names nothing in the project.
    Text(&'a mut String),
    Numbers(&'a mut Vec<Formula>),
    Party(&'a mut Party),
    /// Narrows a choice of effects to those from one party.
    OptionalSource(&'a mut Option<Party>),
    Op(&'a mut Op),
    Steps(&'a mut Vec<Step>),
}
