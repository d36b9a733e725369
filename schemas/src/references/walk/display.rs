//! The names inside a text for players.

use super::Walk;
use crate::assets::{Display, NameKind};
use crate::formula::Mentioned;
use crate::references::Role;
use crate::text::{Piece, cost_attribute, pieces};

impl Walk<'_> {
    /// Visits the vars, parameters and attributes that its text names.
    pub(super) fn display(&mut self, Display { name: _, icon: _, text, hidden: _, data: _ }: &mut Display) {
        if let Some(text) = text {
            self.at("display", |walk| walk.text(text));
        }
    }

    fn text(&mut self, text: &mut String) {
        let mut respelt = String::new();
        let mut done = 0;
        for piece in pieces(text) {
            let Piece::Number(placeholder) = piece else { continue };
            let (what, old) = match cost_attribute(placeholder.name) {
                Some(attribute) => (Mentioned::Project(NameKind::Attribute), attribute),
                None if self.site.scope.var(placeholder.name).is_some() => {
                    (Mentioned::Local, placeholder.name)
                }
                None => continue,
            };
            let mut name = old.to_owned();
            self.mention("text", &what, Role::Use, &mut name);
            respelt += &text[done..placeholder.span.end - old.len()];
            respelt += &name;
            done = placeholder.span.end;
        }
        text.replace_range(..done, &respelt);
    }
}
