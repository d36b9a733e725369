use std::collections::HashSet;

use super::Report;
use crate::assets::{AfterSection, Montage};
use crate::names::{did_you_mean, same_name};
use crate::path::FieldPath;

/// In seconds.
pub const LONGEST_MONTAGE: f64 = 1e6;

/// A time as the world's clock counts it.
fn microseconds(seconds: f64) -> i64 {
    (seconds * 1e6).round() as i64
}

impl Report<'_> {
    pub(super) fn montage(&mut self, montage: &Montage) {
        let is_possible = microseconds(montage.length) > 0 && montage.length <= LONGEST_MONTAGE;
        if !is_possible {
            let hint = format!("write more than 0, and at most {LONGEST_MONTAGE} seconds");
            self.error(&FieldPath::of("length"), format!("a montage cannot last {} s", montage.length), hint);
        }
        let length = if is_possible { montage.length } else { LONGEST_MONTAGE };
        self.within(&FieldPath::of("blend_out"), montage.blend_out, length);
        self.sections(montage, length);
        for (index, notify) in montage.notifies.iter().enumerate() {
            self.within(&FieldPath::of("notifies").join(index).join("at"), notify.at, length);
        }
        for (index, window) in montage.windows.iter().enumerate() {
            let field = FieldPath::of("windows").join(index);
            let fits = [("start", window.start), ("end", window.end)]
                .map(|(name, time)| self.within(&field.join(name), time, length));
            if fits == [true; 2] && microseconds(window.end) <= microseconds(window.start) {
                let hint = format!("write more than {}", window.start);
                self.error(&field.join("end"), "a window must end after it starts", hint);
            }
        }
    }

    fn within(&mut self, field: &FieldPath, time: f64, length: f64) -> bool {
        let fits = time >= 0.0 && microseconds(time) <= microseconds(length);
        if !fits {
            self.error(field, format!("{time} s is not within the montage"), format!("write 0 to {length}"));
        }
        fits
    }

    fn sections(&mut self, montage: &Montage, length: f64) {
        let field = |index: usize, name: &'static str| FieldPath::of("sections").join(index).join(name);
        self.unique("section", montage.sections.iter().map(|section| &section.name), |index| {
            field(index, "name")
        });
        let mut starts = HashSet::new();
        for (index, section) in montage.sections.iter().enumerate() {
            self.plain_name(&field(index, "name"), &section.name);
            if let AfterSection::Go(next) = &section.then {
                self.section(&field(index, "then").join(0), montage, next);
            }
            let (field, start) = (field(index, "start"), microseconds(section.start));
            if !self.within(&field, section.start, length) {
                continue;
            }
            if start == microseconds(length) {
                self.error(
                    &field,
                    "a section cannot start at the very end",
                    "move it, or lengthen the montage",
                );
            } else if !starts.insert(start) {
                self.error(
                    &field,
                    format!("two sections start at {} s", section.start),
                    "move or remove one of them",
                );
            }
        }
    }

    /// A use of a section's name.
    pub(super) fn section(&mut self, field: &FieldPath, montage: &Montage, name: &str) {
        let known = montage.sections.iter().map(|section| section.name.as_str());
        if !known.clone().any(|section| same_name(section, name)) {
            let message = if name.is_empty() {
                "no section is chosen".to_owned()
            } else {
                format!("no section `{name}`")
            };
            self.lack(field, message, did_you_mean(name, known, "add it to the montage's sections"));
        }
    }
}
