//! Only operations that IEEE 754 defines exactly, and `libm` for the rest, so every platform agrees.

use gasworks_schemas::formula::{BinaryOp, Math};

/// `None` for a test of NaN, which is false.
pub(super) fn binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    let test = |holds: bool| (!a.is_nan() && !b.is_nan()).then_some(f64::from(holds));
    match op {
        BinaryOp::Or => test(a != 0.0 || b != 0.0),
        BinaryOp::And => test(a != 0.0 && b != 0.0),
        BinaryOp::Equal => test(a == b),
        BinaryOp::NotEqual => test(a != b),
        BinaryOp::Less => test(a < b),
        BinaryOp::LessOrEqual => test(a <= b),
        BinaryOp::Greater => test(a > b),
        BinaryOp::GreaterOrEqual => test(a >= b),
        BinaryOp::Add => Some(a + b),
        BinaryOp::Subtract => Some(a - b),
        BinaryOp::Multiply => Some(a * b),
        BinaryOp::Divide => Some(a / b),
        BinaryOp::Remainder => Some(libm::fmod(a, b)),
        // `pow` would hide a NaN in `NaN ^ 0` and `1 ^ NaN`.
        BinaryOp::Power if a.is_nan() || b.is_nan() => Some(f64::NAN),
        BinaryOp::Power => Some(libm::pow(a, b)),
    }
}

// `f64::min` would hide a NaN, and may pick either of 0 and -0.
#[inline]
pub(super) fn smaller(a: f64, b: f64) -> f64 {
    if b < a || b.is_nan() { b } else { a }
}

#[inline]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if b > a || b.is_nan() { b } else { a }
}

pub(super) fn math(function: Math, arguments: &[f64]) -> f64 {
    match (function, arguments) {
        (Math::Min, [first, rest @ ..]) => rest.iter().copied().fold(*first, smaller),
        (Math::Max, [first, rest @ ..]) => rest.iter().copied().fold(*first, larger),
        (Math::Clamp, &[x, low, high]) => larger(smaller(x, high), low),
        (Math::Abs, [x]) => x.abs(),
        (Math::Floor, [x]) => x.floor(),
        (Math::Ceil, [x]) => x.ceil(),
        (Math::Round, [x]) => x.round(),
        (Math::Sqrt, [x]) => x.sqrt(),
        (Math::Lerp, &[a, b, t]) => {
            if t == 1.0 {
                b
            } else {
                a + (b - a) * t
            }
        }
        _ => f64::NAN,
    }
}
