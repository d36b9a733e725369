//! The choice of a game to attach to.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Align, Key, Layout, Ui};
use gasworks_link::{Listing, listings};

use crate::analysis::job::Job;
use crate::analysis::live::Game;
use crate::ui::theme::{GAP, bold, icon, icons, palette};
use crate::ui::widgets::{Named, card, primary_button, text_box};

const LOOK_EVERY: Duration = Duration::from_millis(700);

#[derive(Default)]
pub(super) struct Games {
    folder: Option<PathBuf>,
    /// `None` until the first look has ended.
    found: Option<Vec<Listing>>,
    looking: Option<Job<Vec<Listing>>>,
    address: String,
    token: String,
}

impl Games {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Game> {
        self.look(ui);
        ui.weak("Your edits reach the game as you make them, and the timeline shows what it does.");
        ui.add_space(GAP);
        let listed = self.listed(ui);
        ui.add_space(GAP);
        listed.or(ui.collapsing("On another device", |ui| self.by_hand(ui)).body_returned.flatten())
    }

    fn look(&mut self, ui: &Ui) {
        if let Some(found) = self.looking.as_ref().and_then(Job::take) {
            (self.found, self.looking) = (Some(found), None);
        }
        if self.looking.is_none() {
            let (folder, waits, waker) = (self.folder.clone(), self.found.is_some(), ui.ctx().clone());
            let work = move |_: &_| {
                if waits {
                    std::thread::sleep(LOOK_EVERY);
                }
                folder.as_deref().map(listings).unwrap_or_default()
            };
            self.looking = Some(Job::start(move || waker.request_repaint(), work));
        }
    }

    fn listed(&self, ui: &mut Ui) -> Option<Game> {
        let (found, mut chosen) = (self.found.as_deref().unwrap_or_default(), None);
        if self.found.is_none() {
            ui.weak("Looking for games…");
        } else if found.is_empty() {
            ui.label(bold("No game on this computer has its live link on."));
            ui.weak("Start one, and it appears here. In Godot, tick Live Link on the world's node. Elsewhere it is one call in the game's code.");
        }
        for listing in found {
            card(ui).inner_margin(6).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(icon(icons::BROADCAST).color(palette(ui).good));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if primary_button(ui, "Attach").named(format!("Attach to {}", listing.name)).clicked()
                        {
                            chosen = Some(listing);
                        }
                        ui.weak(listing.address.to_string());
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(egui::Label::new(bold(&listing.name)).truncate())
                        });
                    });
                })
            });
        }
        let is_entered = self.address.is_empty()
            && ui.memory(|memory| memory.focused().is_none())
            && ui.input(|input| input.key_pressed(Key::Enter));
        let Listing { name, address, .. } = chosen.or(found.first().filter(|_| is_entered))?;
        Some(Game::Listed { folder: self.folder.clone()?, name: name.clone(), address: address.to_string() })
    }

    fn by_hand(&mut self, ui: &mut Ui) -> Option<Game> {
        ui.weak("Address");
        ui.add(text_box(&mut self.address).hint_text("host:port").desired_width(f32::INFINITY))
            .named("Address");
        ui.weak("Token");
        let field =
            ui.add(text_box(&mut self.token).password(true).desired_width(f32::INFINITY)).named("Token");
        let (address, token) = (self.address.trim(), self.token.trim());
        let has_port = address
            .rsplit_once(':')
            .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
        if !address.is_empty() && !has_port {
            ui.weak("End the address with a colon and the game's port.");
        }
        let is_ready = has_port && !token.is_empty();
        let is_clicked = ui.add_enabled(is_ready, egui::Button::new("Attach to this address")).clicked();
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        (is_ready && (is_clicked || is_entered))
            .then(|| Game::At { address: address.to_owned(), token: token.to_owned() })
    }
}
