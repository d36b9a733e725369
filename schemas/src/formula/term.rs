/// A formula whose names have become indices into [`Names`](crate::names::Names).
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(f64),
    /// An index into the scope's `locals`.
    Local(usize),
    /// An index into the scope's `vars`, which in an ability are its parameters.
    Var(usize),
    Variable(Variable),
    Context(u32),
    Read(Who, Read),
    EffectHas(u32),
    /// Of the ability that made the spec.
    AbilityHas(u32),
    /// The entry for the level. There is at least one.
    Ranks(Vec<Term>),
    SameActor(Who, Who),
    Negate(Box<Term>),
    Not(Box<Term>),
    Binary(BinaryOp, Box<Term>, Box<Term>),
    If(Box<[Term; 3]>),
    Math(Math, Vec<Term>),
    Random,
    Curve(u32, Box<Term>),
    /// A tag, and the value if the caller set none.
    Caller(u32, Option<Box<Term>>),
    Custom(u32, Vec<Term>),
    Snapshot(Box<Term>),
    Meter(Meter),
}

/// A number about a scenario's run so far.
#[derive(Clone, Debug, PartialEq)]
pub enum Meter {
    Time,
    Changes(Sum, Changes),
    /// Of an effect.
    Uptime(Who, u32),
    TagUptime(Who, u32),
    First(Box<Term>),
}

/// Which executed changes a meter counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Changes {
    pub target: Who,
    pub attribute: u32,
    pub source: Option<Who>,
    pub ability: Option<u32>,
    pub effect: Option<u32>,
}

/// What a meter adds up of each change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    Loss,
    Gain,
    Overkill,
    Overheal,
    Hits,
}

impl Term {
    /// Whether its value in a scenario can change while no event happens.
    ///
    /// Places do not count, since the stage knows when they change.
    pub fn drifts(&self) -> bool {
        self.any(&mut |term| {
            matches!(
                term,
                Self::Random
                    | Self::Custom(..)
                    | Self::Read(
                        _,
                        Read::Remaining(_) | Read::Cooldown(_) | Read::Param(..) | Read::Cost(..)
                    )
                    | Self::Meter(Meter::Time | Meter::Uptime(..) | Meter::TagUptime(..))
            )
        })
    }

    /// Whether its value comes from outside the formula, so that an explanation fills it in.
    pub fn is_reading(&self) -> bool {
        use Term::*;
        !matches!(
            self,
            Number(_) | Negate(_) | Not(_) | Binary(..) | If(_) | Math(..) | Snapshot(_) | SameActor(..)
        )
    }

    /// Whether `test` holds for this term or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Negate(inner) | Self::Not(inner) | Self::Curve(_, inner) | Self::Snapshot(inner) => {
                    inner.any(test)
                }
                Self::Meter(Meter::First(condition)) => condition.any(test),
                Self::Caller(_, fallback) => fallback.as_ref().is_some_and(|term| term.any(test)),
                Self::Binary(_, left, right) => left.any(test) || right.any(test),
                Self::If(terms) => terms.iter().any(|term| term.any(test)),
                Self::Math(_, terms) | Self::Custom(_, terms) | Self::Ranks(terms) => {
                    terms.iter().any(|term| term.any(test))
                }
                _ => false,
            }
    }
}

/// A number that an effect knows about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Level,
    Stacks,
    Duration,
    Elapsed,
    /// Of a period: 1, except in a partial tick.
    Share,
    /// Of the innermost `Nearby`, `Each` or `Repeat`.
    Index,
    /// Of the innermost `Nearby` or `Each`.
    Count,
    HitIndex,
}

/// An actor in a formula. `self` is the target, but in an ability the source; `item` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Source,
    Target,
    Other,
    /// The `other` from outside a `Nearby` or an `Each`.
    Outer,
    /// In a `Do` node's steps, where `other` is something else.
    Item,
    /// An index into a scenario's actors.
    Participant(u32),
}

/// A number taken from an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    Current(u32),
    Base(u32),
    Bonus(u32),
    /// An attribute, and the last channel to pass through.
    UpTo(u32, u32),
    Has(u32),
    Count(u32),
    /// An effect, and whose copies to count.
    Stacks(u32, Option<Who>),
    Remaining(u32),
    Ally(Who),
    Enemy(Who),
    Distance(Who),
    Angle(Who),
    /// A tag, and whose number in that link.
    Link(u32, Who),
    Links(u32),
    /// Of a template.
    Spawned(u32),
    /// By an effect of this cast.
    Reached(u32),
    /// Each of the rest is of an ability.
    Active(u32),
    Cooldown(u32),
    Charges(u32),
    Level(u32),
    /// With the place of one of its parameters.
    Param(u32, u32),
    /// With an attribute.
    Cost(u32, u32),
}

impl Read {
    /// Whether no signal tells of its every change.
    pub fn is_unfollowable(self) -> bool {
        matches!(
            self,
            Self::Remaining(_)
                | Self::Cooldown(_)
                | Self::Level(_)
                | Self::Param(..)
                | Self::Cost(..)
                | Self::Distance(_)
                | Self::Angle(_)
                | Self::Reached(_)
        )
    }

    /// The other actor that it is about.
    pub fn second(self) -> Option<Who> {
        match self {
            Self::Stacks(_, from) => from,
            Self::Ally(who)
            | Self::Enemy(who)
            | Self::Distance(who)
            | Self::Angle(who)
            | Self::Link(_, who) => Some(who),
            _ => None,
        }
    }

    pub fn attribute(self) -> Option<u32> {
        match self {
            Self::Current(index) | Self::Base(index) | Self::Bonus(index) | Self::UpTo(index, _) => {
                Some(index)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// A function of its arguments alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Lerp,
}
