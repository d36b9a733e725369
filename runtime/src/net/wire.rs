//! The compact form of values in packets. Both sides have the same protocol and library, so nothing describes itself.

use crate::{ActorId, Micros};

pub(super) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// `None` if the bytes are not such a value. Every value takes at least a byte, so reading is never more work
    /// than the bytes are long.
    fn take(bytes: &mut &[u8]) -> Option<Self>;

    fn encoded(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.put(&mut out);
        out
    }

    fn decoded(mut bytes: &[u8]) -> Option<Self> {
        let value = Self::take(&mut bytes)?;
        bytes.is_empty().then_some(value)
    }
}

/// Each field in turn. Those after a `;` are not sent, and come back as their default.
macro_rules! wire_struct {
    ($($type:ident { $($field:ident),* $(; $($skipped:ident),*)? })*) => {$(
        impl $crate::net::wire::Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                $($field.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(bytes)?,)* $($($skipped: Default::default(),)*)? })
            }
        }
    )*};
}

/// A byte for the variant, then its fields.
macro_rules! wire_enum {
    ($type:ident: $($number:literal $variant:ident $(($($part:ident),*))? $({$($field:ident),*})?,)*) => {
        impl $crate::net::wire::Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($part),*))? $({$($field),*})? => {
                        out.push($number);
                        $($($part.put(out);)*)?
                        $($($field.put(out);)*)?
                    })*
                }
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(match u8::take(bytes)? {
                    $($number => {
                        $($(let $part = Wire::take(bytes)?;)*)?
                        $($(let $field = Wire::take(bytes)?;)*)?
                        Self::$variant $(($($part),*))? $({$($field),*})?
                    })*
                    _ => return None,
                })
            }
        }
    };
}

pub(super) use {wire_enum, wire_struct};

impl Wire for u8 {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off_first().copied()
    }
}

/// Seven bits to a byte.
impl Wire for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = u8::take(bytes)?;
            number |= Self::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

macro_rules! by_way_of {
    ($($type:ty: $other:ty, $there:expr, $back:expr;)*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let there: fn(Self) -> $other = $there;
                there(*self).put(out);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                <$other>::take(bytes).and_then($back)
            }
        }
    )*};
}

by_way_of! {
    bool: u8, u8::from, |byte| Some(byte != 0);
    u32: u64, u64::from, |number| number.try_into().ok();
    usize: u64, |number| number as u64, |number| number.try_into().ok();
    i64: u64, |number| ((number << 1) ^ (number >> 63)) as u64, |number| Some((number >> 1) as i64 ^ -((number & 1) as i64));
    Micros: u64, Micros::get, |micros| (micros <= Micros::END_OF_TIME.get()).then(|| Micros::new(micros));
    ActorId: (u32, u32), |actor| (actor.serial(), actor.slot()), |(serial, slot)| Some(ActorId::new(serial, slot));
    crate::TagId: u32, |id| id.0, |id| Some(Self(id));
    crate::AbilityId: u32, |id| id.0, |id| Some(Self(id));
    crate::AttributeId: u32, |id| id.0, |id| Some(Self(id));
    crate::EffectId: u32, |id| id.0, |id| Some(Self(id));
    crate::CueId: u32, |id| id.0, |id| Some(Self(id));
    crate::ClockId: u32, |id| id.0, |id| Some(Self(id));
}

/// Exact, since prediction needs the very same bits. A whole number is a byte or two.
impl Wire for f64 {
    fn put(&self, out: &mut Vec<u8>) {
        let whole = i64::from(*self as i32);
        let single = *self as f32;
        if (whole as Self).to_bits() == self.to_bits() {
            (if whole >= 0 { whole + 2 } else { whole }).put(out);
        } else if Self::from(single) == *self {
            0i64.put(out);
            out.extend(single.to_le_bytes());
        } else {
            1i64.put(out);
            out.extend(self.to_le_bytes());
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(match i64::take(bytes)? {
            0 => f32::from_le_bytes(Wire::take(bytes)?).into(),
            1 => Self::from_le_bytes(Wire::take(bytes)?),
            whole => (if whole > 0 { whole - 2 } else { whole }) as Self,
        })
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Wire> Wire for Box<T> {
    fn put(&self, out: &mut Vec<u8>) {
        T::put(self, out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        T::take(bytes).map(Self::new)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        for item in self {
            item.put(out);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        for item in self {
            item.put(out);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Some(items)
    }
}

macro_rules! tuples {
    ($(($($type:ident $place:tt),*))*) => {$(
        impl<$($type: Wire),*> Wire for ($($type,)*) {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$place.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(($($type::take(bytes)?,)*))
            }
        }
    )*};
}

tuples! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) }
