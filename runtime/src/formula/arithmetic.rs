//! Only operations that IEEE 754 defines exactly, and `libm` for the rest, so every platform agrees.

use gasworks_schemas::formula::{BinaryOp, Math};

pub(super) fn binary(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::Or => f64::from(a != 0.0 || b != 0.0),
        BinaryOp::And => f64::from(a != 0.0 && b != 0.0),
        BinaryOp::Equal => f64::from(a == b),
        BinaryOp::NotEqual => f64::from(a != b),
        BinaryOp::Less => f64::from(a < b),
        BinaryOp::LessOrEqual => f64::from(a <= b),
        BinaryOp::Greater => f64::from(a > b),
        BinaryOp::GreaterOrEqual => f64::from(a >= b),
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => libm::fmod(a, b),
        BinaryOp::Power => libm::pow(a, b),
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
