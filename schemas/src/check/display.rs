//! The checks of what players read.

use super::Report;
use crate::assets::{Ability, Display, Effect, NameKind};
use crate::names::{Kit, did_you_mean, place_of};
use crate::path::FieldPath;
use crate::text::{Format, Mistake, Piece, Placeholder, cost_attribute, pieces};

/// What a text can name.
#[derive(Default)]
struct Numbers {
    names: Vec<String>,
    /// `None` if any attribute may be paid, through an effect.
    costs: Option<Vec<u32>>,
    has_ranks: bool,
}

impl Report<'_> {
    /// `ability` has what it inherits.
    pub(super) fn ability_text(&mut self, written: &Ability, ability: &Ability) {
        self.icon_and_data(&FieldPath::default(), &written.display);
        let Some(text) = &ability.display.text else { return };
        let kit = Kit::of(ability);
        let words = [
            ("level", true),
            ("cooldown", kit.has_cooldown),
            ("charges", kit.has_cooldown),
            ("range", kit.has_range),
        ];
        let costs = kit.costs.iter().filter_map(|name| self.names.find(NameKind::Attribute, name).ok());
        let numbers = Numbers {
            costs: ability.cost_effect.is_none().then(|| costs.collect()),
            names: kit.params.into_iter().chain(present(words)).collect(),
            has_ranks: ability.max_level.is_some(),
        };
        self.text(&text_field(&written.display), text, &numbers);
    }

    /// `effect` has what it inherits.
    pub(super) fn effect_text(&mut self, written: &Effect, effect: &Effect) {
        self.icon_and_data(&FieldPath::default(), &written.display);
        let Some(text) = &effect.display.text else { return };
        let lasts = !effect.is_instant();
        let ticks = effect.active_period().is_some();
        let words =
            [("level", true), ("stacks", true), ("duration", lasts), ("remaining", lasts), ("period", ticks)];
        let names = effect.vars.iter().map(|(name, _)| name.clone()).chain(present(words)).collect();
        self.text(
            &text_field(&written.display),
            text,
            &Numbers { names, costs: Some(Vec::new()), has_ranks: false },
        );
    }

    /// That of an attribute or a template, whose text has no numbers to name.
    pub(super) fn plain_display(&mut self, owner: &FieldPath, display: &Display) {
        self.icon_and_data(owner, display);
        if let Some(text) = &display.text {
            self.text(
                &owner.join("display").join("text"),
                text,
                &Numbers { costs: Some(Vec::new()), ..Numbers::default() },
            );
        }
    }

    fn icon_and_data(&mut self, owner: &FieldPath, display: &Display) {
        #[cfg(feature = "store")]
        if let Some(icon) = display.icon.as_ref().filter(|icon| !icon.is_empty()) {
            self.icon(&owner.join("display").join("icon"), icon);
        }
        if let Some(data) = &display.data {
            self.unique_keys(&owner.join("display").join("data"), "key", data);
        }
    }

    #[cfg(feature = "store")]
    fn icon(&mut self, field: &FieldPath, icon: &str) {
        use crate::limits::LARGEST_ICON;
        use crate::store::NoImage;

        let Some(images) = self.project.images() else { return };
        let (problem, hint) = match images.find(icon) {
            Ok(image) if image.bytes <= LARGEST_ICON => return,
            Ok(_) => (format!("is larger than {} MiB", LARGEST_ICON >> 20), "scale it down".to_owned()),
            Err(NoImage::Outside) => (
                "is outside the project".to_owned(),
                "copy it into the project's folder, and write its path from there".to_owned(),
            ),
            Err(_) if icon.contains('\\') => (
                "has a backslash".to_owned(),
                "write `/` between folders, which works on every system".to_owned(),
            ),
            Err(NoImage::OtherKind) => (
                "does not name an image".to_owned(),
                did_you_mean(icon, images.paths(), "write a path like `icons/fireball.png`"),
            ),
            Err(NoImage::Missing) => (
                "is missing".to_owned(),
                did_you_mean(
                    icon,
                    images.paths(),
                    "add the file, or write its path from the project's folder",
                ),
            ),
        };
        self.warning(field, format!("the icon `{icon}` {problem}"), hint);
    }

    fn text(&mut self, field: &FieldPath, text: &str, numbers: &Numbers) {
        for piece in pieces(text) {
            match piece {
                _ if self.found.is_full() => return,
                Piece::Text(_) => {}
                Piece::Number(placeholder) => self.placeholder(field, &placeholder, numbers),
                Piece::Mistake(brace, Mistake::LoneBrace) => {
                    let hint = format!(
                        "name a number like `{{damage}}`, or write `{brace}{brace}` for the brace itself"
                    );
                    self.error(field, format!("a `{brace}` in this text has no partner"), hint);
                }
                Piece::Mistake(written, Mistake::UnknownFormat) => {
                    let hint = "after the colon, write 0 to 3 for the decimals, `%` or `ranks`";
                    self.error(field, format!("`{written}` has an unknown format"), hint);
                }
            }
        }
    }

    fn placeholder(&mut self, field: &FieldPath, placeholder: &Placeholder<'_>, numbers: &Numbers) {
        let Placeholder { name, written, format, .. } = *placeholder;
        if let Some(attribute) = cost_attribute(name) {
            // The walk has reported an attribute that does not exist.
            let index = self.names.find(NameKind::Attribute, attribute);
            if index.is_ok_and(|index| numbers.costs.as_ref().is_some_and(|costs| !costs.contains(&index))) {
                self.lack(
                    field,
                    format!("the text has `{written}`, but there is no cost in `{attribute}`"),
                    "add the cost, or change the text",
                );
            }
        } else if place_of(name, &numbers.names).is_none() {
            let advice = "a text holds only names: an ability's parameters, or an effect's vars";
            let hint = did_you_mean(name, numbers.names.iter().map(String::as_str), advice);
            self.lack(field, format!("the text has `{written}`, but no number is called `{name}`"), hint);
        }
        if format == Format::Ranks && !numbers.has_ranks {
            self.lack(
                field,
                format!("`{written}` needs an ability with a `max_level`"),
                "give it one, or remove `:ranks`",
            );
        }
    }
}

fn present<const N: usize>(words: [(&str, bool); N]) -> impl Iterator<Item = String> {
    words.into_iter().filter(|(_, is_there)| *is_there).map(|(word, _)| word.to_owned())
}

/// A text that is inherited is reported at `parent`.
fn text_field(written: &Display) -> FieldPath {
    if written.text.is_some() { FieldPath::of("display").join("text") } else { FieldPath::of("parent") }
}
