use crate::Formula;
use crate::assets::{Comparison, Confirmation, CooldownChange, NameKind, Pairs, Query, Shape, Whom};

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

/// One field of a node, by how it is treated. The walk, the pins and the editor's form need no list of nodes.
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
    /// The formula that reads those pins.
    Expression(&'a mut Formula),
    /// Worked out for each actor, so it has no pin.
    SortKey(&'a mut Option<Formula>),
    /// A tag has a pin of the field's name, and may stay empty while that has a wire.
    Name(NameKind, &'a mut String),
    OptionalName(NameKind, &'a mut Option<String>),
    Tags(&'a mut Vec<String>),
    /// One of the graph's variables.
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
}
