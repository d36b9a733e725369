//! The Why pane: the whole account of one value at the playhead, and the causes of its latest change.

use crate::ui::widgets::Moment;
use egui::{Color32, Label, Response, RichText, ScrollArea, Sense, Ui};
use gasworks_runtime::{ChannelAccount, Explanation, ModifierAccount, Op, Working};
use gasworks_schemas::assets::NameKind;

use super::Preview;
use super::log::look;
use crate::analysis::standing::Standing;
use crate::analysis::tuning::{Tuning, tune_words};
use crate::analysis::why::{Changes, Link, Place, Question, arithmetic, declaration, locate};
use crate::describe::words::{counted, number};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{GAP, TIGHT, bold, icon, icons, palette};
use crate::ui::widgets::{card, column, empty_state, padded};

/// The answer to a question, as of the playhead.
pub(super) struct Answer {
    pub question: Question,
    pub explanation: Option<Explanation>,
    pub standing: Standing,
    pub changes: Option<Changes>,
    pub is_new: bool,
}

impl Answer {
    pub fn new(question: Question) -> Self {
        Self { question, explanation: None, standing: Standing::default(), changes: None, is_new: true }
    }

    /// The causes take a replay, so they are kept until the run or the change is another.
    pub fn catch_up(&mut self, preview: &Preview, document: &Document, is_new_run: bool) {
        let (trace, world, question) = (&preview.run.trace, preview.at_playhead.world(), &self.question);
        self.is_new = false;
        let actor = question.actor(trace).filter(|_| question.kind == NameKind::Attribute);
        self.explanation = actor.and_then(|actor| world.explain(actor, question.name.as_str()).ok());
        self.standing = Standing::of(question, trace, world);
        let latest = question.latest(trace, world.now());
        if is_new_run || latest != self.changes.as_ref().map(|changes| changes.at) {
            self.changes = latest.map(|at| Changes::new(trace, document.checked(), question, at));
        }
        // A cooldown that is still as it began is worked out among its causes.
        let links = self.changes.iter().flat_map(|changes| changes.chains.iter().flatten());
        self.standing.tunings.retain(|tuning| !links.clone().any(|link| link.tunings.contains(tuning)));
    }
}

pub(super) fn ask(question: Question) -> [Command; 2] {
    [Command::Preview(PreviewCommand::Explain(question)), Command::Reveal(crate::ui::command::Pane::Why)]
}

/// Makes a widget that shows a number look as if it can be clicked, and says whether it was.
pub(super) fn is_asked(number: Response) -> bool {
    let hint = |ui: &mut Ui| _ = ui.weak("Click to see why");
    number.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui(hint).clicked()
}

struct Pane<'a> {
    preview: &'a Preview,
    document: &'a Document,
    commands: &'a mut Vec<Command>,
}

pub fn why(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let Some(Answer { question, explanation, standing, changes, .. }) = &preview.answer else {
        let advice = "Click a number on the stage, a lane of the timeline or a line of the log.";
        return padded(ui, |ui| empty_state(ui, icons::QUESTION, "Why is it so?", advice));
    };
    let mut pane = Pane { preview, document, commands };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(TIGHT, 3.0);
            ui.spacing_mut().interact_size.y = 16.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            let (name, at) = (&question.name, number(preview.playhead()));
            let is_mailbox = explanation.as_ref().is_some_and(|own| preview.run.trace.is_meta(own.attribute));
            let explanation = explanation.as_ref().filter(|_| !is_mailbox);
            let title =
                explanation.map_or_else(|| name.clone(), |own| format!("{name} is {}", number(own.current)));
            ui.label(bold(title).size(15.0));
            let view = if preview.run.trace.clients.is_empty() { "" } else { ", as the server has it" };
            ui.weak(format!("on {}, at {at} s{view}", question.actor));
            if let Some(explanation) = explanation {
                ui.add_space(TIGHT);
                card(ui).inner_margin(6).show(ui, |ui| pane.value(ui, question, explanation));
            }
            if !standing.lines.is_empty() {
                ui.add_space(TIGHT);
                card(ui).inner_margin(6).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    for line in &standing.lines {
                        ui.label(line);
                    }
                    for tuning in &standing.tunings {
                        pane.tuning(ui, tuning);
                    }
                });
            }
            ui.add_space(GAP);
            match changes {
                Some(changes) => pane.changes(ui, changes),
                None => drop(ui.weak("Nothing has happened to it yet.")),
            }
        });
    });
}

impl Pane<'_> {
    /// Text that leads to its field, where the open project has it.
    fn link(&mut self, ui: &mut Ui, text: RichText, place: Option<Place>) {
        let Some((file, field)) = place else { return drop(ui.label(text)) };
        let hint = field.as_ref().map_or_else(|| file.clone(), |field| format!("{file}: {field}"));
        let response = ui.add(Label::new(text).sense(Sense::click()).selectable(false));
        if response.hovered() {
            ui.painter().hline(response.rect.x_range(), response.rect.bottom(), (1.0, palette(ui).accent));
        }
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked() {
            self.commands.push(Command::Show(file, field));
        }
    }

    fn row(ui: &mut Ui, (glyph, colour): (&str, Color32), contents: impl FnOnce(&mut Ui)) {
        ui.horizontal_top(|ui| {
            ui.label(icon(glyph).color(colour));
            column(ui, ui.available_width(), contents);
        });
    }

    /// The formula, and under it the same with its values filled in.
    fn working(&mut self, ui: &mut Ui, label: &str, working: &Working) {
        let (palette, written) = (palette(ui), working.formula.text());
        let mut stages = vec![written.to_owned(), working.filled(number), number(working.value)];
        stages.dedup();
        let start = if label.is_empty() { String::new() } else { format!("{label}: ") };
        let text = RichText::new(format!("{start}{written}")).size(12.0).color(palette.accent);
        self.link(ui, text, locate(self.document.checked(), working));
        if stages.len() > 1 {
            let joint = if stages[1].contains(['<', '>', '=']) { " → " } else { " = " };
            let filled = ui.label(RichText::new(format!("= {}", stages[1..].join(joint))).size(12.0).weak());
            filled.on_hover_ui(|ui| {
                working
                    .readings()
                    .for_each(|(text, value)| _ = ui.label(format!("{text} = {}", number(value))));
            });
        }
    }

    fn value(&mut self, ui: &mut Ui, question: &Question, explanation: &Explanation) {
        ui.set_width(ui.available_width());
        let place = declaration(self.document.checked(), NameKind::Attribute, &question.name);
        self.link(ui, bold(format!("Base {}", number(explanation.base))), place);
        let derived = explanation.derived.as_ref();
        derived.into_iter().for_each(|derived| self.working(ui, "derived", derived));
        explanation
            .channels
            .iter()
            .filter(|own| !own.modifiers.is_empty())
            .for_each(|own| self.channel(ui, own));
        let cut_base = derived
            .and_then(|own| Some((own.value, explanation.bound_between(own.value, explanation.base)?)));
        let unbounded = explanation.unbounded();
        let cut = explanation
            .bound_between(unbounded, explanation.current)
            .map(|cut| (unbounded, cut))
            .or(cut_base);
        for (name, bound) in [("min", &explanation.min), ("max", &explanation.max)] {
            let Some(bound) = bound else { continue };
            if let Some((from, _)) = cut.filter(|(_, (cutter, _))| *cutter == name) {
                ui.label(bold(format!("Cut from {} by {name}", number(from))).color(palette(ui).warning));
            }
            self.working(ui, name, bound);
        }
    }

    fn channel(&mut self, ui: &mut Ui, channel: &ChannelAccount) {
        ui.add_space(TIGHT);
        ui.label(bold(format!("{} channel", channel.name)));
        channel.modifiers.iter().for_each(|modifier| self.modifier(ui, channel, modifier));
        ui.label(arithmetic(channel));
        ui.add_space(TIGHT);
    }

    fn modifier(&mut self, ui: &mut Ui, channel: &ChannelAccount, modifier: &ModifierAccount) {
        let (palette, trace, library) =
            (palette(ui), &self.preview.run.trace, self.preview.at_playhead.world().library());
        let look = if modifier.ignored.is_some() {
            (icons::PROHIBIT, palette.weak)
        } else {
            (icons::LIGHTNING, palette.effect)
        };
        Self::row(ui, look, |ui| {
            let (effect, source) = (library.name(modifier.effect), trace.actor_name(modifier.source));
            let text = RichText::new(format!("{} {effect}, from {source}", modifier.change(number)));
            let text = if modifier.ignored.is_some() { text.weak().strikethrough() } else { text };
            self.link(ui, text, locate(self.document.checked(), &modifier.working));
            if modifier.working.formula.text().parse::<f64>().is_err() {
                self.working(ui, "", &modifier.working);
            }
            if modifier.stacks > 1 {
                let scales = modifier.scales && modifier.op != Op::Override;
                let each = if scales {
                    format!("of {} each", number(modifier.working.value))
                } else {
                    "count as one".to_owned()
                };
                ui.label(RichText::new(format!("{} stacks {each}", modifier.stacks)).size(12.0).weak());
            }
            if let Some(why) = modifier.ignored {
                let words = format!("Does not count: {}", why.describe(channel.keep, library));
                ui.label(RichText::new(words).size(12.0).color(palette.warning));
            }
        });
    }

    /// One of an ability's numbers: what is written, and each tune.
    fn tuning(&mut self, ui: &mut Ui, tuning: &Tuning) {
        ui.label(bold(tuning.title()).size(12.0));
        tuning.account.written.iter().for_each(|working| self.working(ui, "", working));
        for tune in &tuning.account.tunes {
            Self::row(ui, (icons::LIGHTNING, palette(ui).effect), |ui| {
                let text = RichText::new(tune_words(&self.preview.run.trace.library, tune)).size(12.0);
                self.link(ui, text, locate(self.document.checked(), &tune.working));
                if tune.working.formula.text().parse::<f64>().is_err() {
                    self.working(ui, "", &tune.working);
                }
            });
        }
    }

    fn changes(&mut self, ui: &mut Ui, changes: &Changes) {
        let count = changes.chains.len() + changes.left_out;
        let what = if count > 1 { format!("Latest {count} changes") } else { "Latest change".to_owned() };
        ui.horizontal(|ui| {
            ui.label(bold(format!("{what}, at")));
            if ui.link(format!("{} s", number(changes.at.seconds()))).clicked() {
                self.commands.push(Command::Preview(PreviewCommand::Seek(changes.at.seconds())));
            }
        });
        for chain in &changes.chains {
            card(ui).inner_margin(6).show(ui, |ui| {
                ui.set_width(ui.available_width());
                let times = std::iter::once(changes.at).chain(chain.iter().map(|link| link.at));
                chain.iter().zip(times).for_each(|(link, later)| self.cause(ui, link, link.at != later));
            });
        }
        if changes.left_out > 0 {
            ui.weak(format!("The log has {}.", counted(changes.left_out, "more change")));
        }
    }

    fn cause(&mut self, ui: &mut Ui, link: &Link, is_earlier: bool) {
        let palette = palette(ui);
        if link.skipped > 0 {
            ui.weak(format!("… {} in between", counted(link.skipped, "cause")));
        }
        if is_earlier {
            ui.label(RichText::new(format!("earlier, at {} s", number(link.at.seconds()))).size(11.0).weak());
        }
        Self::row(
            ui,
            link.topic.map_or((icons::FLAG, palette.scenario), |topic| look(palette, topic)),
            |ui| {
                self.link(ui, RichText::new(&link.text).color(palette.text), link.place.clone());
                link.workings.iter().for_each(|(label, working)| self.working(ui, label, working));
                link.tunings.iter().for_each(|tuning| self.tuning(ui, tuning));
            },
        );
    }
}
