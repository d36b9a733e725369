//! What the window says of the live link.

use std::time::Duration;

use egui::{Button, Color32, Context, RichText, Ui};

use super::Preview;
use crate::analysis::live::{Game, Live, Status};
use crate::describe::words::counted;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::Pane;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Named, banner};

/// A value on the way, such as the 1 of a MaxHealth of 150, must not reach the game, where it would do lasting harm.
const PAUSE: Duration = Duration::from_millis(1500);

pub(super) struct Link {
    pub live: Live,
    /// The revision that was offered last, and whether that was in the middle of typing or a drag.
    offered: Option<(u64, bool)>,
}

impl Link {
    pub fn new(ctx: &Context, game: Game) -> Self {
        let waker = ctx.clone();
        Self { live: Live::attach(game, move || waker.request_repaint()), offered: None }
    }

    pub fn catch_up(&mut self, ctx: &Context, document: &Document) {
        let is_editing = ctx.text_edit_focused() || ctx.dragged_id().is_some();
        let is_known = |(revision, was_editing): (u64, bool)| {
            revision == document.revision() && (is_editing || !was_editing)
        };
        if !self.offered.is_some_and(is_known) {
            let is_editing = is_editing && self.offered.is_some();
            self.live.offer(document.library(), if is_editing { PAUSE } else { Duration::ZERO });
            self.offered = Some((document.revision(), is_editing));
        }
    }
}

pub(super) fn colour(ui: &Ui, status: &Status) -> Color32 {
    match status {
        Status::Live => palette(ui).good,
        Status::Dialling | Status::Waiting => palette(ui).weak,
        _ => palette(ui).of_problem(false).1,
    }
}

/// For the status bar, since the link goes on while something else plays.
pub fn link_status(ui: &mut Ui, preview: &Preview, commands: &mut Vec<Command>) {
    let Some(Link { live, .. }) = &preview.link else { return };
    let (name, status) = (&live.name, live.status());
    let words = match status {
        Status::Live => format!("Edits go to {name}"),
        Status::Dialling | Status::Waiting => format!("Waiting for {name}"),
        _ => format!("Edits do not reach {name}"),
    };
    let button = Button::new(RichText::new(format!("● {words}")).small().color(colour(ui, &status)));
    if ui.add(button.frame(false)).named(words).on_hover_text("Shows the game on the timeline").clicked() {
        commands.extend([Command::Preview(PreviewCommand::ShowGame), Command::Reveal(Pane::Timeline)]);
    }
}

pub(super) fn status_banner(ui: &mut Ui, live: &Live, has_parts: bool, commands: &mut Vec<Command>) {
    let (note, problem) = ((icons::INFO, palette(ui).weak), palette(ui).of_problem(false));
    match live.status() {
        Status::Live => {}
        Status::Dialling => {
            _ = banner(ui, note, "Attaching. The game must be running, and not stopped in a debugger.", None)
        }
        Status::Waiting => {
            let what = if has_parts { "The game has ended" } else { "The game cannot be reached" };
            banner(ui, note, &format!("{what}. The editor attaches as soon as it runs."), None);
        }
        Status::HasErrors(errors) => {
            let words =
                format!("The game keeps its content while the project has {}.", counted(errors, "error"));
            commands.extend(
                banner(ui, problem, &words, Some("Problems")).then_some(Command::Reveal(Pane::Problems)),
            );
        }
        Status::OtherProject(name) => {
            let words = format!(
                "The game plays another project, “{name}”, so no edits are sent. Open that one, or send this in its place."
            );
            if banner(ui, problem, &words, Some("Send")) {
                live.send_anyway();
            }
        }
        Status::Refused(why) => {
            _ = banner(ui, problem, &format!("The game did not take the last edit: {why}."), None)
        }
        Status::Ended(why) => _ = banner(ui, problem, &format!("Not attached: {why}."), None),
    }
}
