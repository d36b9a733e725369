//! What uses an asset or a name, and what it uses.

use crate::ui::widgets::find_usages_item;
use std::collections::HashSet;
use std::sync::Arc;

use egui::{Button, Color32, Rect, Response, RichText, ScrollArea, Ui, pos2, vec2};
use gasworks_schemas::assets::AssetKind;

use crate::analysis::usages::{Direction, Link, Links, Subject};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::jobs::Latest;
use crate::ui::theme::{ROW, TIGHT, icons, palette};
use crate::ui::widgets::{Candidate, Named, Search, TreeRow, empty_state, list_popup, padded};

/// How many neighbours fit side by side in the picture.
const ABREAST: usize = 3;

/// The way to a row: its place in each list on the way down.
type Trail = (Direction, Vec<usize>);

#[derive(Default)]
pub struct Usages {
    /// What was asked about. Otherwise the pane follows the open asset.
    asked: Option<Subject>,
    shown: Option<Subject>,
    unfolded: HashSet<Trail>,
    /// As of a revision of the document.
    links: Latest<u64, Links>,
    /// `None` when the subject or what is unfolded has changed.
    listing: Option<Listing>,
}

/// What is shown of the links of one revision.
struct Listing {
    revision: u64,
    rows: Vec<Row>,
    /// The users, and what is used.
    neighbours: [Vec<Subject>; 2],
}

enum Row {
    Heading(&'static str),
    Link { link: Arc<Link>, trail: Trail, open: Option<bool>, is_cycle: bool },
}

/// A subject's name and icon.
pub fn look<'a>(ui: &Ui, document: &'a Document, subject: &'a Subject) -> (&'a str, (&'static str, Color32)) {
    match subject {
        Subject::Name(kind, name) => {
            let index = document.names().find_declared(*kind, name);
            (
                index.map_or(name, |index| document.names().written_name(*kind, index)),
                palette(ui).of_name(*kind),
            )
        }
        Subject::File(path) => {
            match document.project().file(path).filter(|file| file.kind() != AssetKind::Settings) {
                Some(file) => (file.name(), palette(ui).of_asset(file.kind())),
                None => ("Settings", palette(ui).of_asset(AssetKind::Settings)),
            }
        }
    }
}

impl Usages {
    pub fn ask(&mut self, subject: Option<Subject>) {
        self.asked = subject;
    }

    pub fn is_working(&self) -> bool {
        self.links.is_working()
    }

    fn links_of(&self, subject: &Subject, direction: Direction) -> Vec<&Arc<Link>> {
        self.links.get().map(|links| links.of(subject, direction)).unwrap_or_default()
    }

    /// Stays on what it shows, though another asset opens.
    pub fn hold(&mut self) {
        self.asked.clone_from(&self.shown);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        open: Option<&str>,
        commands: &mut Vec<Command>,
    ) {
        let candidates =
            self.asked.clone().into_iter().chain(open.map(|path| Subject::File(path.to_owned())));
        let mut found = candidates.filter_map(|subject| Some((subject.home(document.checked())?, subject)));
        let Some(((path, field), subject)) = found.next() else {
            let advice = "Open an asset, or right-click a tag or an attribute.";
            return empty_state(ui, icons::GRAPH, "Nothing is open", advice);
        };
        let checked = document.checked().clone();
        self.links.catch_up(ui.ctx(), document, document.revision(), move || Links::new(&checked));
        let Some(revision) = self.links.key().copied() else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Finding the usages", "");
        };
        if self.shown.replace(subject.clone()).as_ref() != Some(&subject) {
            (self.unfolded, self.listing) = (HashSet::new(), None);
        }
        let kept = self.listing.take().filter(|listing| listing.revision == revision);
        let listing = kept.unwrap_or_else(|| self.list(&subject, revision));
        padded(ui, |ui| {
            if self.asked.as_ref() == Some(&subject) && ui.link("Follow the open asset").clicked() {
                commands.push(Command::FindUsages(None));
            }
            if listing.picture(ui, document, &subject, commands) {
                commands.push(Command::Show(path, field));
            }
            let (rows, mut toggled) = (&listing.rows, None);
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, range| {
                for row in &rows[range] {
                    toggled = row.show(ui, document, commands).or(toggled.take());
                }
            });
            self.listing = toggled.is_none().then_some(listing);
            if let Some(trail) = toggled.filter(|trail| !self.unfolded.remove(trail)) {
                self.unfolded.insert(trail);
            }
        });
    }

    fn list(&self, subject: &Subject, revision: u64) -> Listing {
        let mut rows = Vec::new();
        for direction in [Direction::Users, Direction::Used] {
            self.unfold(&mut vec![subject], &(direction, Vec::new()), &mut rows);
            if rows.is_empty() {
                rows.push(Row::Heading("Nothing uses it"));
            }
        }
        let neighbours = [Direction::Users, Direction::Used].map(|direction| {
            let ends = rows.iter().filter_map(|row| match row {
                Row::Link { link, trail, .. } if trail.0 == direction && trail.1.len() == 1 => {
                    Some(link.far_end(direction))
                }
                _ => None,
            });
            let mut seen = HashSet::from([subject]);
            ends.filter(|end| seen.insert(*end)).cloned().collect()
        });
        Listing { revision, rows, neighbours }
    }

    /// Adds the rows under the last of `above`. Something that is already above a row does not unfold again.
    fn unfold<'a>(&'a self, above: &mut Vec<&'a Subject>, (direction, way): &Trail, rows: &mut Vec<Row>) {
        let (subject, mut heading) = (above[above.len() - 1], "");
        for (place, link) in self.links_of(subject, *direction).into_iter().enumerate() {
            if way.is_empty() && heading != link.heading(*direction, subject) {
                heading = link.heading(*direction, subject);
                rows.push(Row::Heading(heading));
            }
            let (next, trail) = (link.far_end(*direction), (*direction, [way, &[place][..]].concat()));
            let is_cycle = above.contains(&next);
            let open = (!is_cycle).then(|| self.unfolded.contains(&trail));
            let open =
                open.filter(|_| self.links.get().is_some_and(|links| links.leads_on(next, *direction)));
            rows.push(Row::Link { link: Arc::clone(link), trail: trail.clone(), open, is_cycle });
            if open == Some(true) {
                above.push(next);
                self.unfold(above, &trail, rows);
                above.pop();
            }
        }
    }
}

impl Listing {
    /// The users above, and what is used below. Gives whether the subject itself was clicked.
    fn picture(
        &self,
        ui: &mut Ui,
        document: &Document,
        subject: &Subject,
        commands: &mut Vec<Command>,
    ) -> bool {
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), 5.0 * ROW));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        let middle = Rect::from_center_size(area.center(), vec2(area.width() * 0.8, ROW));
        let pill = |ui: &mut Ui, rect: Rect, text: &str, colour: Color32| {
            let button = Button::new(RichText::new(text).color(colour).size(12.0));
            ui.put(rect, button.fill(palette(ui).tint(colour)).truncate())
        };
        let sides = [(Direction::Users, -1.0), (Direction::Used, 1.0)];
        for ((direction, side), ends) in sides.into_iter().zip(&self.neighbours) {
            let width = area.width() / ends.len().clamp(1, ABREAST) as f32;
            for (place, end) in ends.iter().take(ABREAST).enumerate() {
                let centre =
                    pos2(area.left() + (place as f32 + 0.5) * width, middle.center().y + side * 2.0 * ROW);
                let rect = Rect::from_center_size(centre, vec2(width.min(160.0) - TIGHT, ROW));
                let near = pos2(
                    middle.center().x + (centre.x - middle.center().x) / 3.0,
                    middle.center().y + side * ROW / 2.0,
                );
                let far = centre - vec2(0.0, side * ROW / 2.0);
                let (from, to) = if direction == Direction::Users { (far, near) } else { (near, far) };
                ui.painter().line_segment([from, to], (1.0, palette(ui).weak));
                let tip = (to - from).normalized() * 20.0;
                ui.painter().arrow(to - tip, tip, (1.0, palette(ui).weak));
                let (name, (_, colour)) = look(ui, document, end);
                if place + 1 == ABREAST && ends.len() > ABREAST {
                    let rest = &ends[place..];
                    let button = pill(ui, rect, &format!("{} more", rest.len()), palette(ui).weak);
                    commands.extend(pick(&button, document, rest).map(|end| Command::FindUsages(Some(end))));
                } else if pill(ui, rect, name, colour)
                    .named(format!("Turn to {name}"))
                    .on_hover_text(name)
                    .clicked()
                {
                    commands.push(Command::FindUsages(Some(end.clone())));
                }
            }
        }
        let (name, (_, colour)) = look(ui, document, subject);
        pill(ui, middle, name, colour).named(format!("Usages of {name}")).on_hover_text("Open it").clicked()
    }
}

/// A list under a button, of the neighbours that the picture has no room for.
fn pick(button: &Response, document: &Document, ends: &[Subject]) -> Option<Subject> {
    let shown = list_popup(button).show(|ui| {
        let looks = ends.iter().map(|end| look(ui, document, end));
        let candidates: Vec<_> = looks.map(|(text, icon)| Candidate { text, note: "", icon }).collect();
        ui.set_width(260.0);
        let index = Search::new(button.id, &candidates).show(ui)?.existing()?;
        ui.close();
        Some(ends[index].clone())
    });
    shown?.inner
}

impl Row {
    /// Gives its trail if its arrow was clicked.
    fn show(&self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) -> Option<Trail> {
        let (link, trail, open, is_cycle) = match self {
            Self::Link { link, trail, open, is_cycle } => (link, trail, *open, *is_cycle),
            Self::Heading(text) => {
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
                    ui.set_min_height(ROW);
                    ui.weak(*text)
                });
                return None;
            }
        };
        let end = link.far_end(trail.0);
        let (text, icon) = look(ui, document, end);
        let ([user, used], again) = (
            [&link.user, &link.used].map(|end| look(ui, document, end).0),
            if is_cycle { " (a cycle)" } else { "" },
        );
        let name = format!("{user} uses {used} in {}{again}", link.place);
        let row = TreeRow {
            text,
            name: Some(&name),
            // A row with no arrow lines up with those that have one.
            depth: trail.1.len() - usize::from(open.is_some()),
            open,
            icon: Some(icon),
            note: &link.place,
            badge: is_cycle.then_some(("cycle", palette(ui).weak)),
            ..TreeRow::default()
        };
        let response = row.show(ui).on_hover_text(&name);
        response.context_menu(|ui| find_usages_item(ui, || end.clone(), commands));
        if response.clicked() && open.is_some() && row.is_on_arrow(&response) {
            return Some(trail.clone());
        }
        if response.clicked() {
            commands.push(Command::FollowUsage(link.usage.file.clone(), link.usage.field.clone()));
        }
        None
    }
}
