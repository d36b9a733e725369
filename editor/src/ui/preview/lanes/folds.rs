//! The rows that stand for idle passives and for plumbing.

use egui::{Id, Rect, Ui};

use super::tracks;
use crate::analysis::timeline::Fold;
use crate::ui::theme::icons;

#[derive(Clone, Copy)]
pub(super) struct Heading {
    fold: Fold,
    count: usize,
    id: Id,
    pub is_open: bool,
}

impl Heading {
    /// Each `subject` remembers its own choice.
    pub fn new(ui: &Ui, fold: Fold, count: usize, subject: Option<&str>, starts_open: bool) -> Self {
        let id = Id::new(("folded lanes", fold, subject));
        let is_folded = ui.data(|data| data.get_temp(id)).unwrap_or(!starts_open);
        Self { fold, count, id, is_open: !is_folded }
    }

    fn name(self) -> &'static str {
        match self.fold {
            Fold::Idle => "Idle passives",
            Fold::Hidden => "Hidden from players",
        }
    }

    pub fn title(self) -> String {
        format!("{} ×{}", self.name(), self.count)
    }

    pub fn glyph(self) -> &'static str {
        match self.fold {
            Fold::Idle => icons::MOON,
            Fold::Hidden => icons::EYE_SLASH,
        }
    }

    pub fn button(self, ui: &Ui, rect: Rect) {
        tracks::fold_button(ui, self.id, !self.is_open, self.name(), rect);
    }
}
