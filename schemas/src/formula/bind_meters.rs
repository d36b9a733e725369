//! The functions that measure a scenario's run.

use std::ops::Range;

use super::bind::{Binder, Bound, quoted, require};
use super::{BinaryOp, Changes, Expr, ExprKind, FormulaError, Function, Meter, Place, Sum, Term};

impl Binder<'_> {
    /// `arguments` has the function's arity, and `named` is what its name in quotes resolved to.
    pub(super) fn meter(
        &mut self,
        function: &str,
        named: u32,
        arguments: &[Expr],
        span: &Range<usize>,
    ) -> Bound<Term> {
        require(self.scope.place == Place::Scenario, || {
            let message = format!("`{function}` measures a scenario's run, so it has no meaning here");
            FormulaError::new(span, message, "use it in a scenario or a sweep")
        })?;
        Ok(Term::Meter(match function {
            "loss" => self.changes(Sum::Loss, arguments)?,
            "gain" => self.changes(Sum::Gain, arguments)?,
            "hits" => self.changes(Sum::Hits, arguments)?,
            "overkill" => self.changes(Sum::Overkill, arguments)?,
            "overheal" => self.changes(Sum::Overheal, arguments)?,
            "uptime" => Meter::Uptime(self.actor_argument(&arguments[0])?, named),
            "tag_uptime" => Meter::TagUptime(self.actor_argument(&arguments[0])?, named),
            "time" => Meter::Time,
            "per_second" => {
                let time = || Term::Meter(Meter::Time);
                let rate = Term::Binary(BinaryOp::Divide, self.boxed(&arguments[0]), time().into());
                return Ok(Term::If(Box::new([time(), rate, Term::Number(0.0)])));
            }
            "first" => {
                let condition = self.boxed(&arguments[0]);
                require(!condition.drifts(), || {
                    FormulaError::new(
                        &arguments[0].span,
                        "`first` cannot follow time, dice or a custom function",
                        "test attributes, tags, stacks, charges, totals or distances",
                    )
                })?;
                Meter::First(condition)
            }
            _ => {
                let hint = format!("write it like loss(dummy.Health, {function}('Name'))");
                return Err(FormulaError::new(span, format!("`{function}` only narrows a meter"), hint));
            }
        }))
    }

    fn changes(&self, sum: Sum, arguments: &[Expr]) -> Bound<Meter> {
        let (target, attribute) = self.attribute(&arguments[0])?;
        let mut changes = Changes { target, attribute, source: None, ability: None, effect: None };
        for filter in &arguments[1..] {
            let unknown = || {
                let hint = "write an actor, by_ability('Name') or by_effect('Name')";
                FormulaError::new(&filter.span, "this cannot narrow a meter", hint)
            };
            let is_repeated = match &filter.kind {
                ExprKind::Path(_) => changes.source.replace(self.actor_argument(filter)?).is_some(),
                ExprKind::Call(name, inner) if inner.len() == 1 => {
                    let (slot, kind) = match Function::find(name.text).map(|found| (found.name, found.names))
                    {
                        Some(("by_ability", Some((_, kind)))) => (&mut changes.ability, kind),
                        Some(("by_effect", Some((_, kind)))) => (&mut changes.effect, kind),
                        _ => return Err(unknown()),
                    };
                    let word = quoted(&inner[0])?;
                    slot.replace(self.find(kind, word.text, &word.span)?).is_some()
                }
                _ => return Err(unknown()),
            };
            require(!is_repeated, || {
                FormulaError::new(&filter.span, "the meter is narrowed this way already", "add up two meters")
            })?;
        }
        Ok(Meter::Changes(sum, changes))
    }
}
