//! Only operations that IEEE 754 defines exactly, and `libm` for the rest, so every platform agrees.

use gasworks_schemas::formula::Math;

use super::formula::Arithmetic;

/// `None` for a test of NaN, which is false.
#[inline(always)]
pub(crate) fn binary(op: Arithmetic, a: f64, b: f64) -> Option<f64> {
    let test = |holds: bool| (!a.is_nan() && !b.is_nan()).then_some(f64::from(holds));
    match op {
        Arithmetic::Add => Some(a + b),
        Arithmetic::Subtract => Some(a - b),
        Arithmetic::Multiply => Some(a * b),
        Arithmetic::Divide => Some(a / b),
        Arithmetic::Remainder => Some(libm::fmod(a, b)),
        // `pow` would hide a NaN in `NaN ^ 0` and `1 ^ NaN`.
        Arithmetic::Power if a.is_nan() || b.is_nan() => Some(f64::NAN),
        Arithmetic::Power => Some(libm::pow(a, b)),
        Arithmetic::Min => Some(smaller(a, b)),
        Arithmetic::Max => Some(larger(a, b)),
        Arithmetic::Equal => test(a == b),
        Arithmetic::NotEqual => test(a != b),
        Arithmetic::Less => test(a < b),
        Arithmetic::LessOrEqual => test(a <= b),
        Arithmetic::Greater => test(a > b),
        Arithmetic::GreaterOrEqual => test(a >= b),
    }
}

// `f64::min` would hide a NaN, and may pick either of 0 and -0.
#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if b < a || b.is_nan() { b } else { a }
}

#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if b > a || b.is_nan() { b } else { a }
}

pub(crate) fn math(function: Math, arguments: &[f64]) -> f64 {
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

/// In half the instructions of `f64::is_finite`.
#[inline(always)]
pub(crate) fn is_finite(number: f64) -> bool {
    !(number * 0.0).is_nan()
}
