//! The manual, in a panel beside whatever else the window shows.

mod hits;
mod layout;
mod pictures;
mod view;

use egui::{Align, Button, Layout, Popup, Rect, ScrollArea, Ui};

use self::hits::Hits;
use self::pictures::Pictures;
use self::view::View;
use crate::manual::{CONTENTS, Link, Page, Place, Spot};
use crate::ui::theme::{GAP, ROW, icons, palette};
use crate::ui::widgets::{Named, banner, dropdown, help, icon_button, part};

const MIN_WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct Reader {
    is_open: bool,
    view: Option<View>,
    hits: Hits,
    /// Where the reader has been, each with what was in the search box.
    back: Vec<(View, String)>,
    forward: Vec<(View, String)>,
    pictures: Pictures,
    /// What became of a link that leads out of the manual.
    note: Option<String>,
    /// A page that has just come into view, whose letters the fonts may lack.
    fresh: Option<&'static Page>,
}

impl Reader {
    /// The page that is on show.
    pub fn page(&self) -> Option<&'static Page> {
        self.view.as_ref().filter(|_| self.is_open).map(View::page)
    }

    pub fn take_fresh_page(&mut self) -> Option<&'static Page> {
        self.fresh.take()
    }

    /// Opens where it was left, or at first on the contents, with the search box ready.
    pub fn open(&mut self) {
        if self.view.is_none() {
            self.open_at(&Place::new(CONTENTS));
        }
        self.is_open = true;
        self.hits.focus();
    }

    pub fn open_at(&mut self, place: &Place) {
        if let Some(spot) = place.find() {
            return self.go_to(spot);
        }
        if let Some(contents) = Place::new(CONTENTS).find() {
            self.go_to(contents);
        }
        self.note = Some(format!("The manual has no {place}."));
    }

    pub fn go_to(&mut self, spot: Spot) {
        if let Some(left) = self.turn_to(View::at(spot), String::new()) {
            self.back.push(left);
        }
        self.forward.clear();
        self.is_open = true;
    }

    /// Gives what was on show before.
    fn turn_to(&mut self, view: View, query: String) -> Option<(View, String)> {
        self.note = None;
        self.fresh = Some(view.page());
        let query = self.hits.replace_query(query);
        self.view.replace(view).map(|view| (view, query))
    }

    fn follow(&mut self, ui: &Ui, link: Link) {
        match link {
            Link::Manual(place) => self.open_at(&place),
            Link::Web(address) => {
                if open::that_detached(&address).is_err() {
                    self.note =
                        Some(format!("No browser could be started, so {address} is on the clipboard."));
                    ui.ctx().copy_text(address);
                }
            }
            Link::Source(path) => {
                self.note =
                    Some(format!("{path} is in Gasworks's source code. Its path is on the clipboard."));
                ui.ctx().copy_text(path);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if !self.is_open {
            return;
        }
        let room = ui.available_width();
        let frame = egui::Frame::NONE.fill(palette(ui).pane);
        let panel = egui::Panel::right("manual").frame(frame).resizable(true);
        let panel =
            panel.default_size((room * 0.28).max(360.0)).size_range(MIN_WIDTH..=(room * 0.6).max(MIN_WIDTH));
        panel.show(ui, |ui| {
            let whole = ui.max_rect();
            ui.take_available_space();
            self.contents(&mut part(ui, "manual", whole.shrink2([GAP, 0.0].into())), whole);
        });
        self.pictures.show_enlarged(ui.ctx());
    }

    fn contents(&mut self, ui: &mut Ui, whole: Rect) {
        help::offer(ui, whole, || Some(Place::new(CONTENTS)));
        ui.add_space(2.0);
        let mut chosen = ui.horizontal(|ui| self.toolbar(ui)).inner;
        if let Some(note) = &self.note
            && banner(ui, (icons::INFO, palette(ui).accent), note, Some("Dismiss"))
        {
            self.note = None;
        }
        let mut link = None;
        if self.hits.is_searching() {
            chosen = chosen.or(self.hits.show(ui));
        } else if let Some(view) = &mut self.view {
            chosen = chosen.or(outline(ui, view.spot()));
            link = view.show(ui, &mut self.pictures);
        }
        if let Some(spot) = chosen {
            self.go_to(spot);
            ui.ctx().request_repaint();
        } else if let Some(link) = link {
            self.follow(ui, link);
            ui.ctx().request_repaint();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) -> Option<Spot> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let button = |ui: &mut Ui, is_enabled: bool, glyph: &str, name: &str| {
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, glyph, name)).inner.clicked()
        };
        if button(
            ui,
            self.hits.is_searching() || !self.back.is_empty(),
            icons::ARROW_LEFT,
            "Back in the manual",
        ) {
            if self.hits.is_searching() {
                self.hits.replace_query(String::new());
            } else if let Some((view, query)) = self.back.pop() {
                let left = self.turn_to(view, query);
                self.forward.extend(left);
            }
        }
        if button(ui, !self.forward.is_empty(), icons::ARROW_RIGHT, "Forward in the manual")
            && let Some((view, query)) = self.forward.pop()
        {
            let left = self.turn_to(view, query);
            self.back.extend(left);
        }
        if button(ui, true, icons::BOOK_OPEN, "Contents") {
            self.open_at(&Place::new(CONTENTS));
        }
        let rest = |ui: &mut Ui| {
            if icon_button(ui, icons::X, "Close the manual").clicked() {
                self.is_open = false;
                ui.ctx().request_repaint();
            }
            self.hits.search_box(ui)
        };
        ui.with_layout(Layout::right_to_left(Align::Center), rest).inner
    }
}

/// Says where the reader is, and offers the page's headings.
fn outline(ui: &mut Ui, here: Spot) -> Option<Spot> {
    let button = dropdown(ui, None, here.trail(), ui.available_width()).named("On this page");
    let menu = Popup::menu(&button).width(button.rect.width() - 2.0 * GAP).show(|ui| {
        let mut chosen = None;
        ScrollArea::vertical().max_height(16.0 * ROW).show(ui, |ui| {
            for (block, level, heading) in here.page.headings() {
                let words = heading.plain();
                let item = Button::new(format!("{}{words}", "    ".repeat(level - 1))).truncate();
                if ui.add(item).named(format!("Go to {words}")).clicked() {
                    chosen = Some(Spot { block, ..here });
                }
            }
        });
        chosen
    });
    menu?.inner
}
