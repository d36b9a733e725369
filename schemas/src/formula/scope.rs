use super::{Variable, Who};
use crate::assets::{Inside, Occasion};
use crate::names::{place_of, same_form, same_name};

/// Where a formula is written, which decides what it may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A bound, or a derived value.
    Attribute,
    OnExecute,
    Effect,
    /// `ongoing` and `removed_when`.
    Condition,
    /// `on_removed` and immunities, which involve a third party.
    Encounter,
    Reaction,
    StandIn,
    Scenario,
    /// An ability's checks and graph, a sub-graph, and a host task's stand-in.
    Ability,
    /// How many charges an ability has.
    Charges,
    /// One of an ability's `params`.
    Param,
    /// The amount of an ability's cost.
    Cost,
    /// One of an effect's `tunes`.
    Tune,
    /// A cue's translations.
    Cue,
    /// The steps of a `Do` node.
    Do,
    /// The condition of a `WaitUntil` node.
    Until,
    /// The `when` of a template's priority.
    Priority,
}

/// The first local in an ability.
pub const EVENT_MAGNITUDE: &str = "event.magnitude";

impl Place {
    /// Whether the value must follow every change, which time and dice cannot do.
    pub fn is_followed(self) -> bool {
        matches!(self, Self::Attribute | Self::Condition | Self::Charges | Self::Cue | Self::Until)
    }

    /// Whether the formula belongs to an effect, which can keep snapshots for it.
    pub fn is_in_effect(self) -> bool {
        matches!(self, Self::Effect | Self::Condition | Self::Encounter | Self::Reaction | Self::Tune)
    }

    /// Whether the formula belongs to an ability, so that the scope's `vars` are its parameters.
    pub fn is_in_ability(self) -> bool {
        matches!(self, Self::Ability | Self::Charges | Self::Param | Self::Cost | Self::Do | Self::Until)
    }

    /// Whether an effect is at hand, with its level, caller values and context.
    pub fn has_spec(self) -> bool {
        self == Self::Do
            || !self.is_in_ability()
                && !matches!(self, Self::Attribute | Self::Scenario | Self::Cue | Self::Priority)
    }

    fn actors(self) -> &'static [(&'static str, Who)] {
        match self {
            Self::Attribute => &[("self", Who::Target)],
            Self::OnExecute => &[("target", Who::Target), ("source", Who::Source), ("self", Who::Target)],
            Self::Effect
            | Self::Encounter
            | Self::Reaction
            | Self::Condition
            | Self::StandIn
            | Self::Cue
            | Self::Tune => &[("target", Who::Target), ("source", Who::Source)],
            Self::Scenario => &[],
            Self::Param => &[("self", Who::Source), ("item", Who::Other)],
            Self::Do => &[
                ("target", Who::Target),
                ("self", Who::Source),
                ("source", Who::Source),
                ("item", Who::Item),
            ],
            Self::Priority => &[("self", Who::Source), ("target", Who::Target)],
            Self::Ability | Self::Cost | Self::Until => {
                &[("self", Who::Source), ("target", Who::Target), ("item", Who::Other)]
            }
            Self::Charges => &[("self", Who::Source)],
        }
    }
}

/// The names that a formula can use besides the project's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub place: Place,
    /// Numbers with a designer's name: from `Let`, a function's parameters, or `amount`.
    pub locals: Vec<String>,
    /// A scenario's actors.
    pub participants: Vec<String>,
    /// An effect's `vars`, or an ability's `params`.
    pub vars: Vec<String>,
    pub nesting: Nesting,
    pub answers: Answers,
}

/// What the place, and the steps around a formula, add to its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nesting {
    pub has_other: bool,
    pub has_outer: bool,
    pub has_index: bool,
    pub has_count: bool,
}

impl Nesting {
    /// In a field of a step.
    #[must_use]
    pub fn inside(self, inside: Inside) -> Self {
        let has_rounds = inside == Inside::EachActor;
        match inside {
            Inside::Same => self,
            Inside::EachTime => Self { has_index: true, ..self },
            Inside::Candidate | Inside::EachActor => Self {
                has_other: true,
                has_outer: self.has_other,
                has_index: has_rounds,
                has_count: has_rounds,
            },
        }
    }
}

/// Whether steps are those of a reaction to an application.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answers {
    NoApplication,
    /// It can still be refused.
    Coming,
    /// It has landed, or an immunity has refused it.
    Done,
}

impl Answers {
    pub fn of(occasion: &Occasion) -> Self {
        match occasion {
            Occasion::Applying(_) | Occasion::Receiving(_) => Self::Coming,
            Occasion::Applied(_) | Occasion::Received(_) | Occasion::Blocked => Self::Done,
            _ => Self::NoApplication,
        }
    }
}

impl Scope {
    pub fn new(place: Place) -> Self {
        let mut scope = Self {
            place,
            locals: Vec::new(),
            participants: Vec::new(),
            vars: Vec::new(),
            nesting: Nesting::default(),
            answers: Answers::NoApplication,
        };
        scope.move_to(place);
        scope
    }

    /// Goes to another place in the same asset, which keeps only the `vars`.
    pub(crate) fn move_to(&mut self, place: Place) {
        self.place = place;
        self.nesting =
            Nesting { has_other: matches!(place, Place::Encounter | Place::Reaction), ..Nesting::default() };
        self.answers = Answers::NoApplication;
        self.participants.clear();
        self.locals.clear();
        match place {
            Place::OnExecute | Place::Reaction => self.locals.push("amount".to_owned()),
            Place::Ability | Place::Cost => self.locals.push(EVENT_MAGNITUDE.to_owned()),
            _ => {}
        }
    }

    /// `effect` has what it inherits filled in.
    pub fn of_effect(effect: &crate::assets::Effect) -> Self {
        Self { vars: effect.vars.iter().map(|(name, _)| name.clone()).collect(), ..Self::new(Place::Effect) }
    }

    /// Another place in the same asset.
    #[must_use]
    pub fn moved_to(&self, place: Place) -> Self {
        Self { vars: self.vars.clone(), ..Self::new(place) }
    }

    pub fn var(&self, name: &str) -> Option<usize> {
        place_of(name, self.vars.iter())
    }

    fn built_in_actors(&self) -> impl Iterator<Item = (&'static str, Who)> {
        let Nesting { has_other, has_outer, .. } = self.nesting;
        let nested = has_other
            .then_some(("other", Who::Other))
            .into_iter()
            .chain(has_outer.then_some(("outer", Who::Outer)));
        self.place.actors().iter().copied().chain(nested)
    }

    pub fn of_scenario(scenario: &crate::assets::Scenario) -> Self {
        let participants = scenario.actors.iter().map(|(name, _)| name.clone()).collect();
        Self { participants, ..Self::new(Place::Scenario) }
    }

    pub fn of_function(function: &crate::assets::CustomFunction) -> Self {
        Self { locals: function.parameters.clone(), ..Self::new(Place::StandIn) }
    }

    /// `inputs` are a sub-graph's.
    pub fn of_graph(inputs: &[(String, crate::assets::ValueKind)], graph: &crate::assets::Graph) -> Self {
        let mut scope = Self::new(Place::Ability);
        scope.locals.extend(inputs.iter().map(|(name, _)| name.clone()));
        scope.locals.extend(graph.variables.iter().map(|variable| variable.name.clone()));
        scope
    }

    /// For the parameter at `place` among all of an ability's, which sees those before it.
    pub fn of_param(params: &[String], place: usize) -> Self {
        Self { vars: params[..place].to_vec(), ..Self::new(Place::Param) }
    }

    pub fn of_host_task(task: &crate::assets::HostTask) -> Self {
        let mut scope = Self::new(Place::Ability);
        scope.locals.extend(task.inputs.iter().map(|(name, _)| name.clone()));
        scope
    }

    /// Names a number from here on, and gives its slot.
    pub fn declare(&mut self, name: &str) -> usize {
        self.local(name).filter(|slot| same_form(&self.locals[*slot], name)).unwrap_or_else(|| {
            // Such an asset is refused, and the walk that finds this out must not take long.
            if self.locals.len() <= crate::limits::MAX_LOCAL_NAMES + 1 {
                self.locals.push(name.to_owned());
            }
            self.locals.len() - 1
        })
    }

    pub fn local(&self, name: &str) -> Option<usize> {
        // The last, so that a `Formula` node's input hides a variable.
        place_of(name, self.locals.iter().rev()).map(|from_end| self.locals.len() - 1 - from_end)
    }

    pub fn participant(&self, name: &str) -> Option<usize> {
        place_of(name, self.participants.iter())
    }

    pub fn actor(&self, name: &str) -> Option<Who> {
        let built_in = || self.built_in_actors().find(|(word, _)| same_name(word, name)).map(|(_, who)| who);
        self.participant(name).map(|index| Who::Participant(index as u32)).or_else(built_in)
    }

    pub fn actor_names(&self) -> Vec<&str> {
        let built_in = self.built_in_actors().map(|(word, _)| word);
        self.participants.iter().map(String::as_str).chain(built_in).collect()
    }

    pub fn variables(&self) -> impl Iterator<Item = (&'static str, Variable)> {
        let Nesting { has_index, has_count, .. } = self.nesting;
        let nested = has_index
            .then_some(("index", Variable::Index))
            .into_iter()
            .chain(has_count.then_some(("count", Variable::Count)));
        self.variables_of_place().iter().copied().chain(nested)
    }

    fn variables_of_place(&self) -> &'static [(&'static str, Variable)] {
        const ALL: &[(&str, Variable)] = &[
            ("level", Variable::Level),
            ("stacks", Variable::Stacks),
            ("duration", Variable::Duration),
            ("elapsed", Variable::Elapsed),
            ("share", Variable::Share),
            ("hit_index", Variable::HitIndex),
        ];
        match self.place {
            Place::Ability | Place::Cost | Place::Do | Place::Until => {
                &[("level", Variable::Level), ("elapsed", Variable::Elapsed)]
            }
            Place::Charges | Place::Param => &ALL[..1],
            place if place.has_spec() => ALL,
            _ => &[],
        }
    }

    /// Every name that stands for a number on its own.
    pub fn number_names(&self) -> Vec<&str> {
        self.locals
            .iter()
            .chain(&self.vars)
            .map(String::as_str)
            .chain(self.variables().map(|(word, _)| word))
            .collect()
    }
}
