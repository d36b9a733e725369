use super::neighbours::{FEW_NAMES, Neighbours};
use super::{Names, nearest, unseen_character};
use crate::assets::{AssetKind, NameKind};

/// Why a name was not found. The hint searches all names, so it is made only on request.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub(super) kind: NameKind,
    pub(super) name: String,
    /// The attributes that share this short name.
    pub(super) candidates: Vec<u32>,
}

impl Unknown {
    pub fn message(&self) -> String {
        let (noun, name) = (self.kind.noun(), &self.name);
        match self.candidates.len() {
            0 if name.is_empty() => format!("no {noun} is chosen"),
            0 => match name.chars().find_map(unseen_character) {
                Some(unseen) => format!("no {noun} `{name}`, written with {unseen}"),
                None => format!("no {noun} `{name}`"),
            },
            sets => format!("{sets} sets have an attribute `{name}`"),
        }
    }

    pub fn hint(&self, names: &Names) -> String {
        if !self.candidates.is_empty() {
            let full =
                self.candidates.iter().take(12).map(|index| format!("`{}`", names.name(self.kind, *index)));
            return format!("write {}", full.collect::<Vec<_>>().join(" or "));
        }
        if self.name.is_empty() {
            return "choose one, or remove this".to_owned();
        }
        let (home, advice) = match self.kind {
            NameKind::Tag => (Some(AssetKind::Tags), "declare it in a tag list"),
            NameKind::Attribute => (Some(AssetKind::Attributes), "add it to an attribute set"),
            NameKind::Context | NameKind::Function | NameKind::Task | NameKind::Clock => {
                (Some(AssetKind::Settings), "declare it in the project's settings")
            }
            _ => (None, "create it, or choose another"),
        };
        if let Some((_, file)) = names.unreadable.iter().find(|(kind, _)| Some(*kind) == home) {
            return format!("it may be declared in {file}, which cannot be read whole; fix that first");
        }
        let (table, all) = (&names.tables[self.kind as usize], names.written_names(self.kind));
        let meant = if table.entries.len() <= FEW_NAMES {
            nearest(&self.name, all)
        } else {
            let near = table.neighbours.get_or_init(|| Neighbours::new(all)).of(&self.name);
            nearest(&self.name, near.map(|index| names.written_name(self.kind, index)))
        };
        meant.map_or_else(|| advice.to_owned(), |name| format!("did you mean `{name}`?"))
    }
}
