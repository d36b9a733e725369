//! The numbers that are written in a formula.

use std::ops::Range;

use gasworks_schemas::Formula;
use gasworks_schemas::formula::{Expr, ExprKind, number_text, parse};

/// From left to right, each with its place in the text. A minus that only negates a number is part of it.
pub fn literals(formula: &Formula) -> Vec<(Range<usize>, f64)> {
    let mut found = Vec::new();
    parse(formula.text()).iter().for_each(|expr| collect(formula.text(), expr, &mut found));
    found
}

fn collect(text: &str, expr: &Expr, found: &mut Vec<(Range<usize>, f64)>) {
    let written = text[expr.span.clone()].trim_start_matches(|c: char| "(+".contains(c) || c.is_whitespace());
    let start = expr.span.end - written.len();
    let written = written.trim_end_matches(|c: char| c == ')' || c.is_whitespace());
    match (&expr.kind, written.parse::<f64>()) {
        (ExprKind::Number(_) | ExprKind::Negate(_), Ok(value)) if value.is_finite() => {
            found.push((start..start + written.len(), value));
        }
        _ => expr.children().into_iter().for_each(|child| collect(text, child, found)),
    }
}

pub fn with_literal(formula: &Formula, place: usize, value: f64) -> Option<Formula> {
    let (span, _) = literals(formula).into_iter().nth(place)?;
    let (before, after) = (&formula.text()[..span.start], &formula.text()[span.end..]);
    // A power binds tighter than a minus.
    let needs_brackets = value < 0.0 && after.trim_start().starts_with('^');
    let number = if needs_brackets { format!("({})", number_text(value)) } else { number_text(value) };
    Some(Formula::new(format!("{before}{number}{after}")))
}
