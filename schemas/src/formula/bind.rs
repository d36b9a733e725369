use std::ops::Range;

use super::mentions::joined;
use super::{
    BinaryOp, Expr, ExprKind, FUNCTIONS, Formula, FormulaError, Function, Math, Place, Read, Scope, Term,
    Variable, Who, Word, parse, quote,
};
use crate::assets::NameKind;
use crate::names::{Names, did_you_mean, place_of, same_name};

/// Resolves every name in a formula, or gives all of its mistakes.
pub fn bind(formula: &Formula, scope: &Scope, names: &Names) -> Result<Term, Vec<FormulaError>> {
    bind_formula(formula, scope, names, None)
}

/// Also gives where in the text each [reading](Term::is_reading) is, from left to right and each after those inside it.
pub fn bind_with_spans(
    formula: &Formula,
    scope: &Scope,
    names: &Names,
) -> Result<(Term, Vec<Range<usize>>), Vec<FormulaError>> {
    let mut spans = Vec::new();
    let term = bind_formula(formula, scope, names, Some(&mut spans))?;
    Ok((term, spans))
}

fn bind_formula(
    formula: &Formula,
    scope: &Scope,
    names: &Names,
    spans: Option<&mut Vec<Range<usize>>>,
) -> Result<Term, Vec<FormulaError>> {
    if let Some(number) = formula.as_number() {
        return Ok(Term::Number(number));
    }
    let expr = parse(formula.text()).map_err(|error| vec![error])?;
    let mut binder = Binder { scope, names, frozen: false, errors: Vec::new(), spans };
    let term = binder.number(&expr);
    if binder.errors.is_empty() { Ok(term) } else { Err(binder.errors) }
}

pub(super) type Bound<T> = Result<T, FormulaError>;

pub(super) struct Binder<'a> {
    pub scope: &'a Scope,
    names: &'a Names,
    /// Inside `snapshot(…)`.
    frozen: bool,
    errors: Vec<FormulaError>,
    spans: Option<&'a mut Vec<Range<usize>>>,
}

impl Binder<'_> {
    /// Notes a mistake and goes on, so that one formula can report several.
    fn number(&mut self, expr: &Expr) -> Term {
        let term = self.term(expr).unwrap_or_else(|error| {
            self.errors.push(error);
            Term::Number(0.0)
        });
        if let Some(spans) = &mut self.spans
            && term.is_reading()
        {
            spans.push(expr.span.clone());
        }
        term
    }

    pub(super) fn boxed(&mut self, expr: &Expr) -> Box<Term> {
        Box::new(self.number(expr))
    }

    fn numbers(&mut self, exprs: &[Expr]) -> Vec<Term> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    fn term(&mut self, expr: &Expr) -> Bound<Term> {
        Ok(match &expr.kind {
            ExprKind::Number(number) => Term::Number(*number),
            ExprKind::Path(words) => self.path(expr, words)?,
            ExprKind::Negate(inner) => Term::Negate(self.boxed(inner)),
            ExprKind::Not(inner) => Term::Not(self.boxed(inner)),
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right)
                if let (Some(left), Some(right)) = (self.as_actor(left), self.as_actor(right)) =>
            {
                let same = Term::SameActor(left, right);
                if *op == BinaryOp::Equal { same } else { Term::Not(same.into()) }
            }
            ExprKind::Binary(op, left, right) => Term::Binary(*op, self.boxed(left), self.boxed(right)),
            ExprKind::Call(name, arguments) => self.call(name, arguments, &expr.span)?,
            ExprKind::Ranks(entries) => self.ranks(entries, &expr.span)?,
        })
    }

    fn ranks(&mut self, entries: &[Expr], span: &Range<usize>) -> Bound<Term> {
        let has_level = self.scope.variables().any(|(_, variable)| variable == Variable::Level);
        require(has_level, || {
            FormulaError::new(span, "there is no `level` here to choose a rank by", "write one number")
        })?;
        Ok(Term::Ranks(self.numbers(entries)))
    }

    fn as_actor(&self, expr: &Expr) -> Option<Who> {
        self.scope.actor(
            expr.as_word()
                .filter(|word| self.scope.local(word.text).or(self.scope.var(word.text)).is_none())?
                .text,
        )
    }

    fn path(&self, expr: &Expr, words: &[Word]) -> Bound<Term> {
        match words {
            [word] => self.single_word(word),
            [_, _]
                if !self.scope.locals.is_empty()
                    && let Some(slot) = self.scope.local(&joined(words).text) =>
            {
                Ok(Term::Local(slot))
            }
            [head, field] if same_name(head.text, "context") && self.scope.actor(head.text).is_none() => {
                self.needs_spec("context", &expr.span)?;
                Ok(Term::Context(self.find(NameKind::Context, field.text, &field.span)?))
            }
            _ => self.attribute(expr).map(|(who, attribute)| Term::Read(who, Read::Current(attribute))),
        }
    }

    fn single_word(&self, Word { text, span, .. }: &Word) -> Bound<Term> {
        if let Some(slot) = self.scope.local(text) {
            return Ok(Term::Local(slot));
        }
        if let Some(slot) = self.scope.var(text) {
            return Ok(Term::Var(slot));
        }
        if let Some((_, variable)) = self.scope.variables().find(|(name, _)| same_name(name, text)) {
            if variable == Variable::Elapsed && self.scope.place.is_followed() {
                return Err(unfollowable("elapsed", span));
            }
            return Ok(Term::Variable(variable));
        }
        if let Ok(truth) = text.to_lowercase().parse::<bool>() {
            return Ok(Term::Number(truth.into()));
        }
        let (message, hint) = if self.scope.actor(text).is_some() {
            (
                format!("`{text}` is an actor, not a number"),
                format!("read one of its attributes: `{text}.Health`"),
            )
        } else if text.parse::<f64>().is_ok_and(|number| !number.is_finite()) {
            (format!("`{text}` is not a usable number"), "write a finite number".to_owned())
        } else if self.names.find(NameKind::Attribute, text).is_ok() {
            let actor = self.scope.actor_names().first().copied().unwrap_or("actor");
            (format!("the attribute `{text}` needs an actor"), format!("write `{actor}.{text}`"))
        } else {
            (
                format!("no value `{text}` here"),
                did_you_mean(text, self.scope.number_names(), "write a number, or an actor's attribute"),
            )
        };
        Err(FormulaError::new(span, message, hint))
    }

    fn actor(&self, word: &Word) -> Bound<Who> {
        self.scope.actor(word.text).ok_or_else(|| {
            let hint = did_you_mean(word.text, self.scope.actor_names(), "add the actor to the scenario");
            FormulaError::new(&word.span, format!("no actor `{}` here", word.text), hint)
        })
    }

    pub(super) fn actor_argument(&self, expr: &Expr) -> Bound<Who> {
        let not_a_word = || FormulaError::new(&expr.span, "an actor goes here", "name one, such as `target`");
        self.actor(expr.as_word().ok_or_else(not_a_word)?)
    }

    pub(super) fn attribute(&self, expr: &Expr) -> Bound<(Who, u32)> {
        match &expr.kind {
            ExprKind::Path(words) if words.len() > 1 => {
                let name = joined(&words[1..]);
                Ok((self.actor(&words[0])?, self.find(NameKind::Attribute, &name.text, &name.span)?))
            }
            _ => {
                Err(FormulaError::new(&expr.span, "an attribute goes here", "write it like `target.Health`"))
            }
        }
    }

    pub(super) fn find(&self, kind: NameKind, name: &str, span: &Range<usize>) -> Bound<u32> {
        self.names
            .find(kind, name)
            .map_err(|unknown| FormulaError::new(span, unknown.message(), unknown.hint(self.names)))
    }

    fn needs_spec(&self, what: &str, span: &Range<usize>) -> Bound<()> {
        let hint = "it belongs in an effect, or in an attribute's `on_execute` steps";
        require(self.scope.place.has_spec(), || {
            FormulaError::new(span, format!("`{what}` has no meaning here"), hint)
        })
    }

    fn call(&mut self, name: &Word, arguments: &[Expr], span: &Range<usize>) -> Bound<Term> {
        let function = Function::find(name.text).ok_or_else(|| {
            let hint = did_you_mean(
                name.text,
                FUNCTIONS.iter().map(|function| function.name),
                "the manual lists the functions",
            );
            FormulaError::new(&name.span, format!("no function `{}`", name.text), hint)
        })?;
        require(function.arity.contains(&arguments.len()), || {
            let amiss = if arguments.len() < *function.arity.start() { "few" } else { "many" };
            let message = format!("`{}` is given too {amiss} values", function.name);
            FormulaError::new(span, message, format!("write {}", function.signature))
        })?;
        let unfollowed = matches!(
            function.name,
            "random"
                | "custom"
                | "remaining"
                | "cooldown"
                | "ability_level"
                | "param"
                | "cost"
                | "distance"
                | "angle"
                | "reached"
        ) && !self.frozen;
        require(!(unfollowed && self.scope.place.is_followed()), || unfollowable(function.name, span))?;
        allowed_in(self.scope.place, function.name, span)?;
        let named = match function.names {
            Some((position, kind)) => {
                let word = quoted(&arguments[position])?;
                // Noted, so that the other arguments are looked at too. Only `custom` needs its name for that.
                match self.find(kind, word.text, &word.span) {
                    Err(error) if kind != NameKind::Function => {
                        self.errors.push(error);
                        0
                    }
                    found => found?,
                }
            }
            None => 0,
        };
        if function.is_meter {
            return self.meter(function.name, named, arguments, span);
        }
        self.known_call(function.name, named, arguments, span)
    }

    /// `arguments` has the function's arity, and `named` is what its name in quotes resolved to.
    fn known_call(
        &mut self,
        function: &str,
        named: u32,
        arguments: &[Expr],
        span: &Range<usize>,
    ) -> Bound<Term> {
        if let Some(math) = math(function) {
            return Ok(Term::Math(math, self.numbers(arguments)));
        }
        let Some((first, rest)) = arguments.split_first() else { return Ok(Term::Random) };
        let starts_with = |name: &str| first.as_word().is_some_and(|word| same_name(word.text, name));
        Ok(match function {
            "if" => Term::If(Box::new([first, &rest[0], &rest[1]].map(|expr| self.number(expr)))),
            "curve" => Term::Curve(named, self.boxed(&rest[0])),
            "caller" => {
                self.needs_spec(function, span)?;
                Term::Caller(named, rest.first().map(|fallback| self.boxed(fallback)))
            }
            "custom" => self.custom(named, rest, span)?,
            "snapshot" => self.snapshot(first, span)?,
            "base" => self.attribute(first).map(|(who, index)| Term::Read(who, Read::Base(index)))?,
            "bonus" => self.attribute(first).map(|(who, index)| Term::Read(who, Read::Bonus(index)))?,
            "up_to" => {
                let ((who, attribute), word) = (self.attribute(first)?, quoted(&rest[0])?);
                let channel = self.names.channel(attribute, word.text);
                let channel =
                    channel.map_err(|(message, hint)| FormulaError::new(&word.span, message, hint))?;
                Term::Read(who, Read::UpTo(attribute, channel))
            }
            "has" if starts_with("ability") && self.as_actor(first).is_none() => {
                self.needs_spec("ability", &first.span)?;
                Term::AbilityHas(named)
            }
            "has" if starts_with("effect") && self.as_actor(first).is_none() => {
                self.needs_spec("effect", &first.span)?;
                Term::EffectHas(named)
            }
            "has" => Term::Read(self.actor_argument(first)?, Read::Has(named)),
            "count" => Term::Read(self.actor_argument(first)?, Read::Count(named)),
            "stacks" => {
                let from = rest.get(1).map(|source| self.actor_argument(source)).transpose()?;
                Term::Read(self.actor_argument(first)?, Read::Stacks(named, from))
            }
            "ally" => self.between(first, &rest[0], Read::Ally)?,
            "enemy" => self.between(first, &rest[0], Read::Enemy)?,
            "distance" => self.between(first, &rest[0], Read::Distance)?,
            "angle" => self.between(first, &rest[0], Read::Angle)?,
            "link" => self.between(first, &rest[1], |other| Read::Link(named, other))?,
            "links" => Term::Read(self.actor_argument(first)?, Read::Links(named)),
            "spawned" => Term::Read(self.actor_argument(first)?, Read::Spawned(named)),
            "reached" => {
                if self.scope.place != Place::Ability {
                    self.needs_spec(function, span)?;
                }
                Term::Read(self.actor_argument(first)?, Read::Reached(named))
            }
            "active" => Term::Read(self.actor_argument(first)?, Read::Active(named)),
            "cooldown" => Term::Read(self.actor_argument(first)?, Read::Cooldown(named)),
            "charges" if self.scope.place == Place::Charges => {
                return Err(FormulaError::new(
                    span,
                    "a number of charges cannot depend on `charges`",
                    "read a tag or an attribute",
                ));
            }
            "ability_level" => Term::Read(self.actor_argument(first)?, Read::Level(named)),
            "param" => Term::Read(self.actor_argument(first)?, Read::Param(named, self.param(rest)?)),
            "cost" => {
                let word = quoted(&rest[1])?;
                let attribute = self.find(NameKind::Attribute, word.text, &word.span)?;
                Term::Read(self.actor_argument(first)?, Read::Cost(named, attribute))
            }
            "charges" => Term::Read(self.actor_argument(first)?, Read::Charges(named)),
            _ => Term::Read(self.actor_argument(first)?, Read::Remaining(named)),
        })
    }

    fn between(&self, first: &Expr, second: &Expr, read: impl FnOnce(Who) -> Read) -> Bound<Term> {
        Ok(Term::Read(self.actor_argument(first)?, read(self.actor_argument(second)?)))
    }

    /// `arguments` name an ability and its parameter. An unknown ability has been reported.
    fn param(&self, arguments: &[Expr]) -> Bound<u32> {
        let ability = quoted(&arguments[0])?.text;
        let word = quoted(&arguments[1])?;
        let Ok(index) = self.names.find(NameKind::Ability, ability) else { return Ok(0) };
        let params = &self.names.kit(index).params;
        place_of(word.text, params).map(|place| place as u32).ok_or_else(|| {
            let hint = did_you_mean(
                word.text,
                params.iter().map(String::as_str),
                "add it to the ability's `params`",
            );
            FormulaError::new(&word.span, format!("`{ability}` has no parameter `{}`", word.text), hint)
        })
    }

    fn custom(&mut self, function: u32, arguments: &[Expr], span: &Range<usize>) -> Bound<Term> {
        require(self.scope.place != Place::StandIn, || {
            FormulaError::new(
                span,
                "a stand-in cannot call a custom function",
                "write that function's formula here",
            )
        })?;
        let parameters = self.names.parameters(function);
        require(parameters.len() == arguments.len(), || {
            let amiss = if arguments.len() < parameters.len() { "few" } else { "many" };
            let message = format!("this function is given too {amiss} values");
            FormulaError::new(span, message, format!("its parameters are: ({})", parameters.join(", ")))
        })?;
        Ok(Term::Custom(function, self.numbers(arguments)))
    }

    fn snapshot(&mut self, inner: &Expr, span: &Range<usize>) -> Bound<Term> {
        require(self.scope.place.is_in_effect(), || {
            FormulaError::new(span, "only an effect can keep a snapshot", "read the value without `snapshot`")
        })?;
        let outer = std::mem::replace(&mut self.frozen, true);
        let inner = self.boxed(inner);
        self.frozen = outer;
        Ok(Term::Snapshot(inner))
    }
}

/// The numbers of abilities may not go round in a ring, and a parameter is the same whenever it is read.
fn allowed_in(place: Place, function: &str, span: &Range<usize>) -> Bound<()> {
    const RING: &str = "an ability's numbers would depend on each other; read an attribute or a tag";
    let (noun, hint) = match (place, function) {
        (Place::Param, "random" | "custom" | "distance" | "angle") => {
            ("a parameter", "a tooltip could not show it; use it in the graph")
        }
        (Place::Param, "param" | "cost" | "charges") => ("a parameter", RING),
        // Released projects have costs that read `charges`, and no number of charges can read a cost.
        (Place::Cost, "param" | "cost") => ("a cost", RING),
        (Place::Tune, "param" | "cost" | "charges" | "ability_level") => ("a tune", RING),
        _ => return Ok(()),
    };
    Err(FormulaError::new(span, format!("{noun} cannot read `{function}`"), hint))
}

fn math(function: &str) -> Option<Math> {
    Some(match function {
        "min" => Math::Min,
        "max" => Math::Max,
        "clamp" => Math::Clamp,
        "abs" => Math::Abs,
        "floor" => Math::Floor,
        "ceil" => Math::Ceil,
        "round" => Math::Round,
        "sqrt" => Math::Sqrt,
        "lerp" => Math::Lerp,
        _ => return None,
    })
}

pub(super) fn require(holds: bool, error: impl FnOnce() -> FormulaError) -> Bound<()> {
    if holds { Ok(()) } else { Err(error()) }
}

pub(super) fn quoted<'a>(expr: &'a Expr) -> Bound<&'a Word<'a>> {
    expr.as_word().filter(|word| word.quoted).ok_or_else(|| {
        let hint = match &expr.kind {
            ExprKind::Path(words) => format!("write {}", quote(&joined(words).text)),
            _ => "write it like 'State.Stunned'".to_owned(),
        };
        FormulaError::new(&expr.span, "a name in quotes goes here", hint)
    })
}

fn unfollowable(what: &str, span: &Range<usize>) -> FormulaError {
    FormulaError::new(
        span,
        format!("`{what}` cannot be followed, and this formula must always be up to date"),
        "use it in a magnitude or a step, and test the result here",
    )
}
