//! Changes MessagePack by its values. Changing its bytes nearly always breaks a field's name, and gets no further.

use fastrand::Rng;
use rmpv::Value;

const WHOLE: [u64; 9] = [0, 1, 2, 255, 65_536, u32::MAX as u64, 1 << 32, i64::MAX as u64, u64::MAX];
const FRACTIONS: [f64; 9] = [0.0, -1.0, 1e-9, 0.001, 1e9, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];

/// For `fuzz_mutator!`, on an input that is `prefix` bytes and then a row of values.
pub fn mutate(prefix: usize, data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let reshaped =
        data[..size].get(prefix..).filter(|_| rng.u8(..4) > 0).and_then(|own| reshape(own, &mut rng));
    match reshaped.filter(|bytes| prefix + bytes.len() <= room) {
        Some(bytes) => {
            data[prefix..][..bytes.len()].copy_from_slice(&bytes);
            prefix + bytes.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
}

/// The length of the value that the bytes start with.
pub fn first_length(bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes;
    rmpv::decode::read_value_ref_with_max_depth(&mut rest, 200).ok()?;
    Some(bytes.len() - rest.len())
}

fn reshape(mut bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut row = Vec::new();
    while !bytes.is_empty() {
        row.push(rmpv::decode::read_value_with_max_depth(&mut bytes, 200).ok()?);
    }
    let mut root = Value::Array(row);
    let mut places = Vec::new();
    list(&root, "", &mut Vec::new(), &mut places);
    let (field, path) = rng.choice(&places)?;
    // A value from the same field elsewhere most likely has the right type.
    let (_, twin) = rng.choice(places.iter().filter(|(other, _)| other == field).collect::<Vec<_>>())?;
    let (path, twin) = (path.clone(), twin.clone());
    let twin = at(&mut root, &twin).clone();
    change(at(&mut root, &path), twin, rng);
    let mut out = Vec::new();
    root.as_array()?.iter().try_for_each(|value| rmpv::encode::write_value(&mut out, value)).ok()?;
    Some(out)
}

/// Every value's path, with the name of the field that it is in.
fn list<'a>(
    value: &'a Value,
    field: &'a str,
    path: &mut Vec<usize>,
    places: &mut Vec<(&'a str, Vec<usize>)>,
) {
    places.push((field, path.clone()));
    let inner: Vec<(&str, &Value)> = match value {
        Value::Array(items) => items.iter().map(|item| (field, item)).collect(),
        Value::Map(fields) => {
            fields.iter().map(|(key, item)| (key.as_str().unwrap_or(field), item)).collect()
        }
        _ => return,
    };
    for (index, (field, item)) in inner.into_iter().enumerate() {
        path.push(index);
        list(item, field, path, places);
        path.pop();
    }
}

fn at<'a>(root: &'a mut Value, path: &[usize]) -> &'a mut Value {
    path.iter().fold(root, |value, index| match value {
        Value::Array(items) => &mut items[*index],
        Value::Map(fields) => &mut fields[*index].1,
        leaf => leaf,
    })
}

fn change(value: &mut Value, twin: Value, rng: &mut Rng) {
    match (value, twin) {
        (value, twin) if rng.u8(..3) == 0 => *value = twin,
        (Value::Boolean(truth), _) => *truth ^= true,
        (Value::F64(number), _) => *number = FRACTIONS[rng.usize(..FRACTIONS.len())],
        (Value::Integer(number), _) => {
            let from =
                if rng.bool() { number.as_u64().unwrap_or(0) } else { WHOLE[rng.usize(..WHOLE.len())] };
            *number = from.wrapping_add_signed(rng.i64(-2..=2)).into();
        }
        (Value::Array(items), _) if !items.is_empty() && rng.bool() => {
            _ = items.remove(rng.usize(..items.len()))
        }
        (Value::Array(items), Value::Array(more)) => items.extend(rng.choice(more)),
        (Value::Map(fields), _) if !fields.is_empty() && rng.bool() => {
            _ = fields.remove(rng.usize(..fields.len()))
        }
        (Value::Map(fields), Value::Map(more)) => {
            let new = rng.choice(more).filter(|(key, _)| fields.iter().all(|(own, _)| own != key));
            fields.extend(new);
        }
        (value, twin) => *value = if rng.bool() { twin } else { Value::Nil },
    }
}
