//! What a step's declaration can say about one of its fields.

use crate::graph::Field;

/// One field of a step.
pub struct StepField<'a> {
    /// Its name in a file.
    pub name: &'static str,
    /// Its value, by how it is treated.
    pub value: Field<'a>,
    /// How it is checked and shown.
    pub options: &'static FieldOptions,
}

/// How a step's field is checked and shown, beyond what follows from its [`Field`].
#[derive(Clone, Copy, Debug)]
pub struct FieldOptions {
    /// What its value must meet.
    pub rule: Option<Rule>,
    /// What its formulas and steps can name besides the step's own.
    pub inside: Inside,
    /// Whether `Aim` can stand for its party.
    pub takes_aim: bool,
    /// Where the form puts it.
    pub line: Line,
    /// The words before its control, or for a list what one item is called.
    pub label: &'static str,
    /// What the form shows while it is left out.
    pub unset: &'static str,
}

impl FieldOptions {
    pub(super) const DEFAULT: Self = Self {
        rule: None,
        inside: Inside::Same,
        takes_aim: false,
        line: Line::First,
        label: "",
        unset: "left out",
    };
}

/// What the check asks of a field's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A constant is 1 or more.
    AtLeastOne,
    /// A constant is 0 or more. The text is what the error calls it, such as "a radius".
    NotNegative(&'static str),
    /// The attribute is not derived.
    Writable,
}

/// Where a step's form puts a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// Beside the step's keyword.
    First,
    /// Below it.
    Below,
    /// Below it, and folded away while all such fields are as in a new step.
    Folded,
}

/// What a step gives to the formulas and steps in one of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inside {
    /// Nothing.
    Same,
    /// An actor to test as `other`, and the `other` from outside as `outer`.
    Candidate,
    /// The same, with `index` and `count`.
    EachActor,
    /// `index`.
    EachTime,
}
