//! The common shapes of a magnitude, each a form over a formula.

use gasworks_schemas::Formula;
use gasworks_schemas::formula::{BinaryOp, Expr, ExprKind, number_text, parse, quote, word};

#[derive(Clone, Debug, PartialEq)]
pub enum Magnitude {
    Constant(f64),
    /// `factor * curve('name', level)`
    Curve {
        factor: f64,
        name: String,
    },
    /// `(actor.name + before) * factor + after`
    Attribute {
        actor: String,
        name: String,
        snapshot: bool,
        before: f64,
        factor: f64,
        after: f64,
    },
    /// `factor * caller('tag', otherwise)`
    Caller {
        factor: f64,
        tag: String,
        otherwise: Option<f64>,
    },
}

fn number(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Negate(inner) => number(inner).map(|number| -number),
        _ => None,
    }
}

/// Splits off a number that is added on either side, or subtracted.
fn without_sum<'a>(expr: &'a Expr<'a>) -> (&'a Expr<'a>, f64) {
    let split = match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, left, right) => {
            number(right).map(|added| (left, added)).or(number(left).map(|added| (right, added)))
        }
        ExprKind::Binary(BinaryOp::Subtract, left, right) => number(right).map(|taken| (left, -taken)),
        _ => None,
    };
    split.map_or((expr, 0.0), |(rest, added)| (rest, added))
}

fn without_factor<'a>(expr: &'a Expr<'a>) -> (&'a Expr<'a>, f64) {
    let split = match &expr.kind {
        ExprKind::Binary(BinaryOp::Multiply, left, right) => {
            number(left).map(|factor| (right, factor)).or(number(right).map(|factor| (left, factor)))
        }
        ExprKind::Negate(inner) => Some((inner, -1.0)),
        _ => None,
    };
    split.map_or((expr, 1.0), |(rest, factor)| (rest, factor))
}

fn arguments_of<'a>(function: &str, expr: &'a Expr<'a>) -> &'a [Expr<'a>] {
    match &expr.kind {
        ExprKind::Call(name, arguments) if name.text == function => arguments,
        _ => &[],
    }
}

fn plus(text: String, added: f64) -> String {
    if added == 0.0 {
        text
    } else {
        format!("{text} {} {}", if added < 0.0 { '-' } else { '+' }, number_text(added.abs()))
    }
}

fn times(factor: f64, text: String) -> String {
    if factor == 1.0 { text } else { format!("{} * {text}", number_text(factor)) }
}

impl Magnitude {
    /// `None` for a formula of any other shape.
    pub fn of(formula: &Formula) -> Option<Self> {
        if let Some(constant) = formula.as_number() {
            return Some(Self::Constant(constant));
        }
        let expr = parse(formula.text()).ok()?;
        let (core, factor) = without_factor(&expr);
        let quoted = |expr: &Expr| expr.as_word().filter(|word| word.quoted).map(|word| word.text.to_owned());
        match (arguments_of("curve", core), arguments_of("caller", core)) {
            ([name, x], _) if x.as_word().is_some_and(|word| word.text == "level") => {
                Some(Self::Curve { factor, name: quoted(name)? })
            }
            (_, [tag]) => Some(Self::Caller { factor, tag: quoted(tag)?, otherwise: None }),
            (_, [tag, otherwise]) => {
                Some(Self::Caller { factor, tag: quoted(tag)?, otherwise: Some(number(otherwise)?) })
            }
            _ => Self::attribute(&expr),
        }
    }

    fn attribute(expr: &Expr) -> Option<Self> {
        let (product, after) = without_sum(expr);
        let (sum, factor) = without_factor(product);
        let (read, before) = without_sum(sum);
        let (read, snapshot) =
            if let [inner] = arguments_of("snapshot", read) { (inner, true) } else { (read, false) };
        let ExprKind::Path(words) = &read.kind else { return None };
        let (actor, name) = words
            .split_first()
            .filter(|(actor, name)| !name.is_empty() && ["source", "target"].contains(&actor.text))?;
        let name = name.iter().map(|part| part.text).collect::<Vec<_>>().join(".");
        Some(Self::Attribute { actor: actor.text.to_owned(), name, snapshot, before, factor, after })
    }

    pub fn formula(&self) -> Formula {
        Formula::new(match self {
            Self::Constant(constant) => number_text(*constant),
            Self::Curve { factor, name } => times(*factor, format!("curve({}, level)", quote(name))),
            Self::Caller { factor, tag, otherwise } => {
                let otherwise =
                    otherwise.map(|value| format!(", {}", number_text(value))).unwrap_or_default();
                times(*factor, format!("caller({}{otherwise})", quote(tag)))
            }
            Self::Attribute { actor, name, snapshot, before, factor, after } => {
                let read = format!("{actor}.{}", name.split('.').map(word).collect::<Vec<_>>().join("."));
                let read = if *snapshot { format!("snapshot({read})") } else { read };
                // With its brackets and factor written out, `before` cannot be read back as `after`.
                let product = if *before == 0.0 {
                    times(*factor, read)
                } else {
                    format!("{} * ({})", number_text(*factor), plus(read, *before))
                };
                plus(product, *after)
            }
        })
    }
}
