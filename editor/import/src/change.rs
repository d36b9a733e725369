use gasworks_schemas::assets::NameKind;

use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Added,
    Changed,
    Unchanged,
}

/// What an import does to one named thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub status: Status,
    pub kind: NameKind,
    /// `redirect`, or the noun of its kind.
    pub noun: &'static str,
    pub name: String,
    /// What it holds; or, if it changes, each difference as `old → new`.
    pub detail: String,
    pub place: Place,
}

/// Gathers the values of one thing, old and new, for its [`Change`].
#[derive(Default)]
pub(crate) struct Comparison {
    values: Vec<String>,
    differences: Vec<String>,
}

impl Comparison {
    pub fn field(&mut self, label: &str, old: Option<String>, new: Option<String>) {
        let labelled = |text: &str| format!("{label} {text}").trim_start().to_owned();
        self.values.extend(new.as_deref().map(labelled));
        if old != new {
            let [old, new] = [&old, &new].map(|value| value.as_deref().unwrap_or("none"));
            self.differences.push(labelled(&format!("{old} → {new}")));
        }
    }

    /// An empty text leaves the description as it is.
    pub fn describe(&mut self, description: &mut String, text: &str) {
        if !text.is_empty() && description != text {
            let shown =
                |text: &str| (!text.is_empty()).then(|| format!("“{}”", crate::problem::excerpt(text)));
            let (old, new) = (shown(description), shown(text));
            // Two long texts can differ only past what is shown of them.
            self.field("", old.filter(|old| Some(old) != new.as_ref()), new);
            text.clone_into(description);
        }
    }

    pub fn into_change(self, is_new: bool, kind: NameKind, name: &str, place: Place) -> Change {
        const MAX_SHOWN: usize = 12;
        let (status, mut parts) = match (is_new, self.differences.is_empty()) {
            (true, _) => (Status::Added, self.values),
            (false, true) => (Status::Unchanged, self.values),
            (false, false) => (Status::Changed, self.differences),
        };
        if parts.len() > MAX_SHOWN {
            let rest = format!("and {} more", parts.len() - MAX_SHOWN);
            parts.splice(MAX_SHOWN.., [rest]);
        }
        Change { status, kind, noun: kind.noun(), name: name.to_owned(), detail: parts.join(", "), place }
    }
}
