//! Unreal's JSON tables: a list with an object for each row. The keys become the header.

use std::collections::HashMap;
use std::{fmt, io};

use gasworks_schemas::names::fold;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Cell, Table};
use crate::{Decimal, Place, Problem};

pub fn is_json(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).skip_while(|line| line.is_empty() || line.starts_with("//"));
    let first = lines.next().filter(|line| !line.starts_with("```")).or_else(|| lines.next());
    // A title in a CSV file can start with a bracket too.
    let after = first.and_then(|line| line.strip_prefix(['[', '{']));
    after.is_some_and(|after| !after.starts_with(char::is_alphabetic))
}

pub fn read(text: &str) -> Result<Table, Problem> {
    let line = std::cell::Cell::new(1);
    let mut rows = Rows {
        line: &line,
        table: Table::default(),
        header: Vec::new(),
        columns: HashMap::new(),
        fault: None,
    };
    let mut json = serde_json::Deserializer::from_reader(LineCounter { rest: text.as_bytes(), line: &line });
    if let Err(error) = json.deserialize_seq(&mut rows).and_then(|()| json.end()) {
        let (place, words) = (Place::line(error.line() as u32), error.to_string());
        let cause =
            crate::problem::excerpt(words.rsplit_once(" at line ").map_or(&words, |(cause, _)| cause));
        let hint = "write plain JSON, with no comments, such as [{\"Name\": \"Fire\", \"1\": 10}]";
        return Err(rows
            .fault
            .unwrap_or_else(|| Problem::error(place, format!("this JSON cannot be read: {cause}"), hint)));
    }
    let Rows { mut table, header, .. } = rows;
    if let Some(line) = header.first().and_then(|key| key.place.line) {
        table.add_row(line, header, None)?;
        table.rows.rotate_right(1);
    }
    table.usual_decimal = Some(Decimal::Point);
    Ok(table)
}

/// `serde_json` gives no place for what it reads, but takes a reader's bytes one at a time.
struct LineCounter<'a> {
    rest: &'a [u8],
    line: &'a std::cell::Cell<u32>,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.read(buffer)?;
        self.line.update(|line| line + buffer[..count].iter().filter(|byte| **byte == b'\n').count() as u32);
        Ok(count)
    }
}

struct Rows<'a> {
    line: &'a std::cell::Cell<u32>,
    table: Table,
    header: Vec<Cell>,
    /// By folded key.
    columns: HashMap<String, u32>,
    /// What stopped the reading, if the JSON itself did not.
    fault: Option<Problem>,
}

impl Rows<'_> {
    fn add(&mut self, row: &mut Vec<Cell>, place: Place, key: &str, value: Value) -> Result<(), Problem> {
        let next = self.columns.len() as u32;
        let column = *self.columns.entry(fold(key.trim())).or_insert(next);
        if column == next {
            self.table.admit(&mut self.header, Cell::new(column, place, key))?;
        }
        let cell = |text: &str| Cell::new(column, place, text);
        let cell = match value {
            Value::Text(text) => cell(&text),
            Value::Number(number) => Cell::of_number(column, place, number),
            Value::Nested => cell("…").flawed("is a list or an object"),
        };
        self.table.admit(row, cell)
    }

    fn stop<E: de::Error>(&mut self, fault: Problem) -> E {
        self.fault = Some(fault);
        E::custom("stopped")
    }
}

impl<'de> Visitor<'de> for &mut Rows<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list with an object for each row")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let (line, mut row) = (self.line.get(), Vec::new());
        while let Some(key) = object.next_key::<String>()? {
            let place = Place::line(self.line.get());
            self.add(&mut row, place, &key, object.next_value()?).map_err(|fault| self.stop(fault))?;
        }
        self.table.add_row(line, row, None).map_err(|fault| self.stop(fault))
    }
}

impl<'de> de::DeserializeSeed<'de> for &mut Rows<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, row: D) -> Result<(), D::Error> {
        row.deserialize_map(self)
    }
}

enum Value {
    Text(String),
    Number(f64),
    /// Passed over without being kept, however deep it goes.
    Nested,
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Text(String::new()))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Text(truth.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Value, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| Value::Nested)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Value, A::Error> {
        IgnoredAny.visit_map(object).map(|_| Value::Nested)
    }
}
