//! Rank lists as whole formulas, and as designers type them.

use std::ops::Range;

use super::{BinaryOp, Expr, ExprKind, Formula, number_text, parse};

impl Formula {
    /// A rank list of numbers.
    pub fn from_ranks(ranks: &[f64]) -> Self {
        let entries: Vec<String> = ranks.iter().map(|number| number_text(*number)).collect();
        Self(format!("[{}]", entries.join(", ")).into())
    }

    /// A rank list of formulas.
    pub fn from_entries(entries: &[Self]) -> Self {
        let entries: Vec<&str> = entries.iter().map(Self::text).collect();
        Self(format!("[{}]", entries.join(", ")).into())
    }

    /// Its entries, if it is just a rank list of numbers.
    pub fn as_ranks(&self) -> Option<Vec<f64>> {
        let inside = self.0.trim().strip_prefix('[')?.strip_suffix(']')?;
        inside.split(',').map(|entry| Self(entry.into()).as_number()).collect()
    }

    /// Where each of its rank lists is, with where their entries are. A list inside an entry is left out.
    pub fn rank_lists(&self) -> Vec<(Range<usize>, Vec<Range<usize>>)> {
        fn collect(expr: &Expr, found: &mut Vec<(Range<usize>, Vec<Range<usize>>)>) {
            match &expr.kind {
                ExprKind::Ranks(entries) => {
                    found.push((expr.span.clone(), entries.iter().map(|entry| entry.span.clone()).collect()));
                }
                _ => expr.children().into_iter().for_each(|child| collect(child, found)),
            }
        }
        let mut found = Vec::new();
        if self.0.contains('[')
            && let Ok(expr) = parse(&self.0)
        {
            collect(&expr, &mut found);
        }
        found
    }
}

/// Each run of three or more bare numbers joined by `/`, such as `80/120/160`, with those numbers.
pub fn slashed_numbers(text: &str) -> Vec<(Range<usize>, Vec<f64>)> {
    let mut runs = Vec::new();
    if text.matches('/').count() >= 2
        && let Ok(expr) = parse(text)
    {
        collect_runs(&expr, text, &mut runs);
    }
    runs.sort_by_key(|(span, _)| span.start);
    runs
}

fn collect_runs(expr: &Expr, text: &str, runs: &mut Vec<(Range<usize>, Vec<f64>)>) {
    // From the last number back. Brackets between two say that a division is meant.
    let mut numbers = Vec::new();
    let mut span = expr.span.end..expr.span.end;
    let mut rest = expr;
    loop {
        let (last, before) = match &rest.kind {
            ExprKind::Binary(BinaryOp::Divide, left, right) => (&**right, Some(&**left)),
            ExprKind::Binary(BinaryOp::Multiply, _, right) => (&**right, None),
            _ => (rest, None),
        };
        let gap = text.get(last.span.end..span.start).map(str::trim);
        let Some(number) = bare_number(last).filter(|_| matches!(gap, Some("" | "/"))) else { break };
        numbers.push(number);
        span.start = last.span.start;
        match before {
            Some(before) => rest = before,
            None => break,
        }
    }
    if numbers.len() >= 3 {
        numbers.reverse();
        runs.push((span, numbers));
    } else {
        rest = expr;
    }
    for child in rest.children() {
        collect_runs(child, text, runs);
    }
}

fn bare_number(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Negate(inner) => Some(-bare_number(inner)?),
        _ => None,
    }
}
