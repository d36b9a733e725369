//! Formulas and queries to flat code.

use crate::TemplateId;
use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{NameKind, Query};
use gasworks_schemas::formula::{
    BinaryOp, Math, Meter, Read, Scope, Term, Variable, Who, bind_with_spans, quote, word,
};
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;

use super::formula::{Arithmetic, Code, Program, Reading};
use super::node_ops::{AbilityMatcher, EffectMatcher};
use super::query::QueryDef;
use super::{Capture, FormulaOrigin, Signal};
use crate::{AbilityId, AttributeId, EffectId, Id, TagId};

pub(super) fn find<I: Id>(names: &Names, name: &str) -> Option<I> {
    names.find(I::KIND, name).ok().map(I::at)
}

/// A meter that a scenario's formulas read, as the sample with its place in the list.
#[derive(Clone)]
pub(crate) struct Gauge {
    pub meter: Meter,
    /// That of a `first`. It reads only earlier gauges.
    #[cfg_attr(not(feature = "scenario"), expect(dead_code, reason = "only scenarios have meters"))]
    pub condition: Option<Arc<Program>>,
}

/// Compiles the formulas of one asset, and collects what they need kept for them.
pub(crate) struct Lowering<'a> {
    pub names: &'a Names,
    pub scope: Scope,
    pub(super) asset: &'a str,
    /// In a `Do` node, how many of the locals after the first are the graph's variables.
    pub(super) variables: usize,
    /// Whose parameters the scope's `vars` are.
    pub ability: Option<AbilityId>,
    /// `None` where there is no spec to keep snapshots in, so that they read live.
    pub(super) captures: Option<Vec<Capture>>,
    pub(super) samples: Vec<Program>,
    /// On for a lasting modifier, whose time and dice are sampled ahead.
    pub(super) sampling: bool,
    /// What has been read live since this was last emptied.
    pub(super) reads: Vec<(Who, Signal)>,
    pub gauges: Vec<Gauge>,
}

impl<'a> Lowering<'a> {
    pub fn new(names: &'a Names, asset: &'a str, scope: Scope) -> Self {
        Self {
            names,
            scope,
            asset,
            variables: 0,
            ability: None,
            captures: None,
            samples: Vec::new(),
            sampling: false,
            reads: Vec::new(),
            gauges: Vec::new(),
        }
    }

    pub fn id<I: Id>(&self, name: &str) -> Option<I> {
        find(self.names, name)
    }

    /// Sorted, without repeats.
    pub(super) fn tags(&self, names: &[String]) -> Vec<TagId> {
        let mut tags: Vec<TagId> = names.iter().filter_map(|name| self.id(name)).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    pub(super) fn effects(&self, effect: &Option<String>, tags: &[String]) -> EffectMatcher {
        EffectMatcher { effect: effect.as_ref().and_then(|name| self.id(name)), tags: self.tags(tags) }
    }

    pub(super) fn abilities(&self, ability: &Option<String>, tags: &[String]) -> AbilityMatcher {
        AbilityMatcher { ability: ability.as_ref().and_then(|name| self.id(name)), tags: self.tags(tags) }
    }

    /// A formula with mistakes gives NaN, so whatever uses it is skipped with a warning.
    pub fn program(&mut self, field: &FieldPath, formula: &Formula) -> Program {
        let origin = Arc::new(FormulaOrigin::new(self.asset, self.scope.place, field, formula));
        let (term, spans) =
            bind_with_spans(formula, &self.scope, self.names).unwrap_or((Term::Number(f64::NAN), Vec::new()));
        let readings = Vec::with_capacity(spans.len());
        let spans = spans.into_iter();
        let mut emitter =
            Emitter { lowering: self, origin, code: Vec::new(), readings, spans, frozen: false };
        emitter.term(&term);
        Program::new(emitter.code, emitter.readings, emitter.origin)
    }

    /// For a formula that gives a value to a name.
    pub(super) fn value_of(&mut self, name: &str, field: &FieldPath, formula: &Formula) -> Program {
        let mut program = self.program(field, formula);
        program.origin = Arc::new(Arc::unwrap_or_clone(program.origin).setting(name));
        program
    }

    pub fn optional(&mut self, field: &FieldPath, formula: Option<&Formula>) -> Option<Program> {
        formula.map(|formula| self.program(field, formula))
    }

    /// Formulas by tag or by context field.
    pub fn programs_by<I: Id>(
        &mut self,
        field: &FieldPath,
        pairs: &[(String, Formula)],
    ) -> Vec<(I, Program)> {
        let entries = pairs.iter().enumerate();
        entries
            .filter_map(|(index, (name, formula))| {
                Some((self.id(name)?, self.program(&field.join(index), formula)))
            })
            .collect()
    }

    /// `None` for a query that tests nothing. `whose` is the actor whose tags it tests.
    pub(super) fn query(&mut self, field: &FieldPath, query: Option<&Query>, whose: Who) -> Option<QueryDef> {
        query.filter(|query| !query.is_empty()).map(|query| self.nested_query(field, query, whose))
    }

    fn nested_query(&mut self, field: &FieldPath, query: &Query, whose: Who) -> QueryDef {
        let [all, any, none] = [&query.all, &query.any, &query.none].map(|names| self.tags(names));
        self.reads.extend(all.iter().chain(&any).chain(&none).map(|tag| (whose, Signal::Tag(*tag))));
        let [all_of, any_of] =
            [("all_of", &query.all_of), ("any_of", &query.any_of)].map(|(name, queries)| {
                queries
                    .iter()
                    .enumerate()
                    .map(|(index, query)| self.nested_query(&field.join(name).join(index), query, whose))
                    .collect()
            });
        let when = self.optional(&field.join("when"), query.when.as_ref());
        QueryDef { all, any, none, exact: query.exact, when, all_of, any_of }
    }
}

struct Emitter<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    origin: Arc<FormulaOrigin>,
    code: Vec<Code>,
    readings: Vec<Reading>,
    /// Of the readings that are yet to be finished.
    spans: std::vec::IntoIter<Range<usize>>,
    /// Inside `snapshot(…)`.
    frozen: bool,
}

impl Emitter<'_, '_> {
    fn term(&mut self, term: &Term) {
        let start = self.code.len();
        let unfollowable = match term {
            Term::Read(_, read) => read.is_unfollowable(),
            _ => matches!(term, Term::Random | Term::Custom(..) | Term::Variable(Variable::Elapsed)),
        };
        if self.frozen && self.lowering.captures.is_some() && can_be_captured(term) {
            let slot = self.capture(term);
            self.code.push(Code::Captured(slot));
        } else if self.lowering.sampling && unfollowable {
            let sample = self.apart(term);
            self.code.push(Code::Sampled(self.lowering.samples.len() as u32));
            self.lowering.samples.push(sample);
        } else {
            self.in_place(term);
        }
        if let Some(span) = term.is_reading().then(|| self.spans.next()).flatten() {
            self.readings.push(Reading { span, code: start..self.code.len() });
        }
    }

    /// A program of its own for a part that is evaluated at another time, and so is not followed.
    fn apart(&mut self, term: &Term) -> Program {
        let outer_code = std::mem::take(&mut self.code);
        let reads = self.lowering.reads.len();
        let sampling = std::mem::take(&mut self.lowering.sampling);
        let readings = self.readings.len();
        self.in_place(term);
        self.lowering.sampling = sampling;
        self.lowering.reads.truncate(reads);
        let readings = self.readings.split_off(readings);
        Program::new(std::mem::replace(&mut self.code, outer_code), readings, Arc::clone(&self.origin))
    }

    fn gauge(&mut self, meter: &Meter) -> u32 {
        let known = self.lowering.gauges.iter().position(|gauge| gauge.meter == *meter);
        known.unwrap_or_else(|| {
            let condition =
                if let Meter::First(term) = meter { Some(Arc::new(self.apart(term))) } else { None };
            self.lowering.gauges.push(Gauge { meter: meter.clone(), condition });
            self.lowering.gauges.len() - 1
        }) as u32
    }

    fn capture(&mut self, term: &Term) -> u32 {
        let program = self.apart(term);
        let read = if let Term::Read(who, read) = term { Some((*who, *read)) } else { None };
        let captures = self.lowering.captures.get_or_insert_default();
        let known = captures.iter().position(|capture| read.is_some() && capture.read == read);
        known.unwrap_or_else(|| {
            let unnamed = || format!("#{}", captures.iter().filter(|capture| capture.read.is_none()).count());
            let key = read.map_or_else(unnamed, |(who, read)| read_text(self.lowering.names, who, read));
            captures.push(Capture { program, read, key });
            captures.len() - 1
        }) as u32
    }

    fn in_place(&mut self, term: &Term) {
        let code = match term {
            Term::Number(number) => Code::Number(*number),
            Term::Local(slot) => Code::Local(*slot as u32),
            Term::Var(slot) => match self.lowering.ability {
                Some(ability) => Code::Param(ability, *slot as u32),
                None => Code::Var(*slot as u32),
            },
            Term::Variable(variable) => Code::Variable(*variable),
            Term::Context(field) => Code::Context(*field),
            Term::Read(who, read) => {
                let signal = signal_of(*read, self.lowering.names);
                self.lowering.reads.extend(signal.map(|signal| (*who, signal)));
                if let Read::Ally(other) | Read::Enemy(other) = read {
                    self.lowering.reads.extend(signal.map(|signal| (*other, signal)));
                }
                Code::of_read(*who, *read)
            }
            Term::EffectHas(tag) => Code::EffectHas(TagId(*tag)),
            Term::AbilityHas(tag) => Code::AbilityHas(TagId(*tag)),
            Term::Ranks(entries) => return self.ranks(entries, 1),
            Term::SameActor(left, right) => Code::SameActor(*left, *right),
            Term::Meter(meter) => Code::Sampled(self.gauge(meter)),
            Term::Random => Code::Random,
            Term::Negate(inner) => return self.unary(inner, Code::Negate),
            Term::Not(inner) => return self.unary(inner, Code::Not),
            Term::Curve(curve, x) => return self.unary(x, Code::Curve(*curve)),
            Term::Math(math, arguments) => match (math, &arguments[..]) {
                (Math::Min, [left, right]) => return self.arithmetic(Arithmetic::Min, left, right),
                (Math::Max, [left, right]) => return self.arithmetic(Arithmetic::Max, left, right),
                _ => Code::Math(*math, self.push_all(arguments)),
            },
            Term::Custom(function, arguments) => Code::Custom(*function, self.push_all(arguments)),
            Term::Caller(tag, None) => Code::Caller(TagId(*tag)),
            Term::Caller(tag, Some(fallback)) => {
                self.code.push(Code::HasCaller(TagId(*tag)));
                return self.choose(
                    |emitter| emitter.code.push(Code::Caller(TagId(*tag))),
                    |emitter| emitter.term(fallback),
                );
            }
            Term::If(terms) => {
                self.term(&terms[0]);
                return self.choose(|emitter| emitter.term(&terms[1]), |emitter| emitter.term(&terms[2]));
            }
            Term::Binary(op, left, right) => return self.binary(*op, left, right),
            Term::Snapshot(inner) => {
                let outer = std::mem::replace(&mut self.frozen, true);
                self.term(inner);
                self.frozen = outer;
                return;
            }
        };
        self.code.push(code);
    }

    /// Halves the list until one entry is left. `first` is the level of the first of `entries`.
    fn ranks(&mut self, entries: &[Term], first: usize) {
        let (lower, upper) = entries.split_at(entries.len() / 2);
        if lower.is_empty() {
            return self.term(&upper[0]);
        }
        let middle = first + lower.len();
        self.code
            .extend([Code::Variable(Variable::Level), Code::BinaryRight(Arithmetic::Less, middle as f64)]);
        self.choose(|emitter| emitter.ranks(lower, first), |emitter| emitter.ranks(upper, middle));
    }

    fn unary(&mut self, operand: &Term, code: Code) {
        self.term(operand);
        self.code.push(code);
    }

    /// Gives how many they are.
    fn push_all(&mut self, arguments: &[Term]) -> u32 {
        for argument in arguments {
            self.unary(argument, Code::Push);
        }
        arguments.len() as u32
    }

    fn binary(&mut self, op: BinaryOp, left: &Term, right: &Term) {
        let truth_of_right = |emitter: &mut Self| emitter.unary(right, Code::Truth);
        let arithmetic = match op {
            BinaryOp::And => {
                self.term(left);
                return self.choose(truth_of_right, |emitter| emitter.code.push(Code::Number(0.0)));
            }
            BinaryOp::Or => {
                self.term(left);
                return self.choose(|emitter| emitter.code.push(Code::Number(1.0)), truth_of_right);
            }
            BinaryOp::Equal => Arithmetic::Equal,
            BinaryOp::NotEqual => Arithmetic::NotEqual,
            BinaryOp::Less => Arithmetic::Less,
            BinaryOp::LessOrEqual => Arithmetic::LessOrEqual,
            BinaryOp::Greater => Arithmetic::Greater,
            BinaryOp::GreaterOrEqual => Arithmetic::GreaterOrEqual,
            BinaryOp::Add => Arithmetic::Add,
            BinaryOp::Subtract => Arithmetic::Subtract,
            BinaryOp::Multiply => Arithmetic::Multiply,
            BinaryOp::Divide => Arithmetic::Divide,
            BinaryOp::Remainder => Arithmetic::Remainder,
            BinaryOp::Power => Arithmetic::Power,
        };
        self.arithmetic(arithmetic, left, right);
    }

    fn arithmetic(&mut self, op: Arithmetic, left: &Term, right: &Term) {
        match (left, right) {
            (_, Term::Number(number)) => self.unary(left, Code::BinaryRight(op, *number)),
            (Term::Number(number), _) => self.unary(right, Code::BinaryLeft(op, *number)),
            _ => {
                self.unary(left, Code::Push);
                self.unary(right, Code::Binary(op));
            }
        }
    }

    /// Runs one branch, by the condition in the accumulator.
    fn choose(&mut self, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let test = self.code.len();
        self.code.push(Code::JumpUnless(0));
        then(self);
        let exit = self.code.len();
        self.code.push(Code::Jump(0));
        self.code[test] = Code::JumpUnless(self.code.len() as u32);
        otherwise(self);
        self.code[exit] = Code::Jump(self.code.len() as u32);
    }
}

/// A `Let` name, a round and the other party do not exist yet when snapshots are taken.
fn can_be_captured(term: &Term) -> bool {
    let is_late = |who: Who| matches!(who, Who::Other | Who::Outer);
    let mut comes_later = |term: &Term| match term {
        Term::Local(_) | Term::Var(_) | Term::Variable(Variable::Index | Variable::Count) => true,
        Term::Read(who, read) => is_late(*who) || read.second().is_some_and(is_late),
        _ => false,
    };
    matches!(term, Term::Read(..) | Term::Random | Term::Custom(..)) && !term.any(&mut comes_later)
}

fn signal_of(read: Read, names: &Names) -> Option<Signal> {
    Some(match read {
        Read::Ally(_) | Read::Enemy(_) => Signal::Attribute(AttributeId(names.team()?)),
        Read::Distance(_) | Read::Angle(_) | Read::Reached(_) => return None,
        Read::Link(tag, _) | Read::Links(tag) => Signal::Link(TagId(tag)),
        Read::Spawned(template) => Signal::Spawns(TemplateId(template)),
        Read::Current(index) | Read::Base(index) | Read::Bonus(index) | Read::UpTo(index, _) => {
            Signal::Attribute(AttributeId(index))
        }
        Read::Has(tag) | Read::Count(tag) => Signal::Tag(TagId(tag)),
        Read::Stacks(effect, _) | Read::Remaining(effect) => Signal::Stacks(EffectId(effect)),
        Read::Active(ability)
        | Read::Cooldown(ability)
        | Read::Charges(ability)
        | Read::Level(ability)
        | Read::Param(ability, _)
        | Read::Cost(ability, _) => Signal::Ability(AbilityId(ability)),
    })
}

fn read_text(names: &Names, who: Who, read: Read) -> String {
    let actor = |who: Who| if who == Who::Source { "source" } else { "target" };
    let attribute = |index: u32| {
        let entry = names.attribute(index);
        format!(
            "{}.{}.{}",
            actor(who),
            word(names.name(NameKind::Set, entry.set)),
            word(&entry.definition.name)
        )
    };
    let named = |kind: NameKind, index: u32| format!("{}, {}", actor(who), quote(names.name(kind, index)));
    match read {
        Read::Current(index) => attribute(index),
        Read::Base(index) => format!("base({})", attribute(index)),
        Read::Bonus(index) => format!("bonus({})", attribute(index)),
        Read::UpTo(index, channel) => {
            let channels = names.attribute(index).definition.channel_order();
            format!("up_to({}, {})", attribute(index), quote(&channels[channel as usize].name))
        }
        Read::Has(tag) => format!("has({})", named(NameKind::Tag, tag)),
        Read::Count(tag) => format!("count({})", named(NameKind::Tag, tag)),
        Read::Stacks(effect, None) => format!("stacks({})", named(NameKind::Effect, effect)),
        Read::Stacks(effect, Some(from)) => {
            format!("stacks({}, {})", named(NameKind::Effect, effect), actor(from))
        }
        Read::Remaining(effect) => format!("remaining({})", named(NameKind::Effect, effect)),
        Read::Ally(other) => format!("ally({}, {})", actor(who), actor(other)),
        Read::Enemy(other) => format!("enemy({}, {})", actor(who), actor(other)),
        Read::Distance(other) => format!("distance({}, {})", actor(who), actor(other)),
        Read::Angle(other) => format!("angle({}, {})", actor(who), actor(other)),
        Read::Link(tag, other) => format!("link({}, {})", named(NameKind::Tag, tag), actor(other)),
        Read::Links(tag) => format!("links({})", named(NameKind::Tag, tag)),
        Read::Spawned(template) => format!("spawned({})", named(NameKind::Actor, template)),
        Read::Reached(effect) => format!("reached({})", named(NameKind::Effect, effect)),
        Read::Active(ability) => format!("active({})", named(NameKind::Ability, ability)),
        Read::Cooldown(ability) => format!("cooldown({})", named(NameKind::Ability, ability)),
        Read::Level(ability) => format!("ability_level({})", named(NameKind::Ability, ability)),
        Read::Param(ability, place) => {
            format!(
                "param({}, {})",
                named(NameKind::Ability, ability),
                quote(&names.kit(ability).params[place as usize])
            )
        }
        Read::Cost(ability, attribute) => {
            format!(
                "cost({}, {})",
                named(NameKind::Ability, ability),
                quote(names.name(NameKind::Attribute, attribute))
            )
        }
        Read::Charges(ability) => format!("charges({})", named(NameKind::Ability, ability)),
    }
}
