//! What every field of an asset's panel shares: its path, its help, its problems, and being jumped to.

use std::collections::HashSet;

use egui::{Align, Align2, Id, Label, Rect, Response, RichText, Sense, Ui, vec2};
use gasworks_runtime::Tooltip;
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::names::Names;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::{AssetFile, Diagnostic, Formula};

use super::mistakes::problem_line;
use super::{Missing, Named, column, help, icon_button, painted_line};
use crate::analysis::builds::Builds;
use crate::document::{Document, Edit};
use crate::manual;
use crate::ui::Command;
use crate::ui::theme::{GAP, RADIUS, ROW, TIGHT, bold_font, icon_font, icons, palette, small_font};

const LABEL_WIDTH: f32 = 112.0;

/// What a form may know of the preview, at its playhead.
pub trait Moment {
    /// To the millisecond, as a new step is written.
    fn playhead(&self) -> f64;
    fn level(&self) -> f64;
    fn builds(&self) -> &Builds;
    /// A formula's value at the preview's level, for the caster and its target.
    fn probe(&self, formula: &Formula, scope: &Scope, file: &AssetFile) -> Option<f64>;
    /// An effect as the caster would apply it to itself, after the caster's name.
    fn effect_tooltip(&self, effect: &str) -> Option<(&str, Tooltip<'_>)>;
}

/// A field to bring into view.
pub struct Jump {
    pub field: FieldPath,
    /// The widget that came closest to it: the length of its path, where it is, and its id if it takes the focus.
    pub nearest: Option<(usize, Rect, Option<Id>)>,
    pub takes_focus: bool,
}

impl Jump {
    pub fn to(field: FieldPath) -> Self {
        Self { field, nearest: None, takes_focus: true }
    }
}

/// Draws the fields of a copy of an asset. If the copy ends up different, its panel sends that as an edit.
pub struct Form<'a> {
    pub document: &'a Document,
    pub preview: &'a dyn Moment,
    pub file: &'a AssetFile,
    /// What formulas can name where the form now is.
    pub scope: Scope,
    pub commands: Vec<Command>,
    /// Edits beyond this asset, which go with its own as a single undo step.
    pub edits: Vec<Edit>,
    /// A `Let`, a parameter or a scenario's actor that was renamed: in which part, from what, to what.
    pub renamed_local: Option<(FieldPath, String, String)>,
    /// Whether an item was taken out of a list.
    pub has_removed: bool,
    pub jump: Option<Jump>,
    /// Keeps its widgets apart from those of another form that shows the same fields.
    pub salt: &'static str,
    /// Whether the next magnitude multiplies or divides, by the op that was just drawn.
    pub(super) is_factor: bool,
    path: FieldPath,
    /// Problems that a field has already spelt out.
    told: HashSet<usize>,
    /// The names that each formula lacks, until their problems are spelt out.
    missing: Vec<(FieldPath, Missing)>,
}

impl<'a> Form<'a> {
    pub fn new(
        document: &'a Document,
        preview: &'a dyn Moment,
        file: &'a AssetFile,
        jump: Option<Jump>,
    ) -> Self {
        let (scope, path) = (Scope::new(Place::Effect), FieldPath::default());
        Self {
            document,
            preview,
            file,
            scope,
            path,
            jump,
            salt: "",
            commands: Vec::new(),
            edits: Vec::new(),
            renamed_local: None,
            has_removed: false,
            is_factor: false,
            told: HashSet::new(),
            missing: Vec::new(),
        }
    }

    pub fn names(&self) -> &'a Names {
        self.document.names()
    }

    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    pub fn id(&self) -> Id {
        Id::new((self.document.folder(), self.file.path(), self.salt, &self.path))
    }

    /// The path as a screen reader says it: "modifiers 1 magnitude".
    pub fn spoken(&self) -> String {
        let words = self.path.segments().iter().map(|segment| match segment {
            Segment::Field(name) => name.replace('_', " "),
            Segment::Index(index) => (index + 1).to_string(),
            Segment::Key(index) => format!("{} name", index + 1),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn at<R>(&mut self, segment: impl Into<Segment>, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(segment);
        let result = inside(self);
        self.path.pop();
        result
    }

    pub fn within<R>(&mut self, scope: Scope, inside: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = inside(self);
        self.scope = outer;
        result
    }

    pub fn problems(&self) -> &'a [Diagnostic] {
        self.document.checked().in_file(self.file.path())
    }

    /// Whether the jump leads to one of these fields of the present value, or into it.
    fn jumps_into(&self, fields: &[&'static str]) -> bool {
        self.jump
            .as_ref()
            .is_some_and(|jump| fields.iter().any(|field| jump.field.starts_with(&self.path.join(*field))))
    }

    pub fn offer_for_jump(&mut self, rect: Rect, id: Option<Id>) {
        let depth = self.path.segments().len();
        if let Some(jump) = self.jump.as_mut().filter(|jump| {
            jump.field.starts_with(&self.path) && jump.nearest.is_none_or(|(best, ..)| depth > best)
        }) {
            jump.nearest = Some((depth, rect, id));
        }
    }

    /// Makes a widget the one for the present path: named after it, outlined if it has a problem, and jumped to.
    pub fn mark(&mut self, ui: &Ui, response: Response) -> Response {
        self.offer_for_jump(response.rect, Some(response.id));
        help::offer_control(&response, self.file.kind(), &self.path);
        if let Some(worst) = self
            .problems()
            .iter()
            .filter(|problem| *problem.field() == self.path)
            .map(Diagnostic::is_error)
            .max()
        {
            ui.painter().rect_stroke(
                response.rect,
                RADIUS,
                (1.0, palette(ui).of_problem(worst).1),
                egui::StrokeKind::Inside,
            );
        }
        response.named(self.spoken())
    }

    /// Notes what the formula at the present path lacks, to offer it with the formula's problems.
    pub(super) fn note_missing(&mut self, formula: &Formula) {
        if self.problems().iter().any(|problem| *problem.field() == self.path) {
            let missing = Missing::in_formula(self.names(), formula, &self.scope);
            self.missing.retain(|(path, _)| *path != self.path);
            self.missing.extend(missing.into_iter().map(|name| (self.path.clone(), name)));
        }
    }

    /// For a field that tells of its own problems.
    pub(super) fn hush_problems(&mut self) {
        let here = self.problems().iter().enumerate().filter(|(_, problem)| *problem.field() == self.path);
        self.told.extend(here.map(|(index, _)| index));
    }

    /// Spells out the problems at or below the present path that no field inside has.
    pub fn tell_problems(&mut self, ui: &mut Ui) {
        // Messages that come and go must not shift the ids of the fields below, which may have the focus.
        let room = egui::UiBuilder::new()
            .id_salt(("problems", &self.path))
            .max_rect(ui.available_rect_before_wrap());
        let mut lines = ui.new_child(room.layout(egui::Layout::top_down(Align::Min)));
        let mut fields = Vec::new();
        for (index, problem) in self.problems().iter().enumerate() {
            if problem.field().starts_with(&self.path) && self.told.insert(index) {
                problem_line(
                    &mut lines,
                    problem.is_error(),
                    &format!("{}; {}", problem.message(), problem.hint()),
                );
                fields.push(problem.field());
            }
        }
        if fields.is_empty() {
            return;
        }
        for (_, missing) in self.missing.extract_if(.., |(path, _)| fields.contains(&&*path)) {
            if missing.button(&mut lines, Sense::click()).clicked() {
                self.edits.push(missing.creation(self.file.path()));
            }
        }
        ui.add_space(lines.min_rect().height() + TIGHT);
    }

    /// Adds a field's or a choice's help, and its name in Unreal, to a widget's tooltip.
    pub fn helped(response: Response, topic: &str, entry: &str) -> Response {
        help::tooltip(&response, topic, entry);
        response
    }

    /// A field in the middle of a line: a word with its help, then its controls.
    pub fn inline(
        &mut self,
        ui: &mut Ui,
        (topic, field): (&str, &'static str),
        word: &str,
        controls: impl FnOnce(&mut Self, &mut Ui),
    ) {
        // The word should not be left alone at the end of a line.
        if ui.layout().main_wrap && ui.available_size_before_wrap().x < 100.0 + 7.0 * word.len() as f32 {
            ui.end_row();
            ui.set_row_height(ROW);
        }
        Self::helped(ui.add(Label::new(RichText::new(word).weak()).extend()), topic, field);
        self.at(field, |form| {
            controls(form, ui);
            help::offer_controls_at(ui, &form.path, topic, field);
        });
    }

    /// A label, with controls that flow beside it.
    pub fn row(
        &mut self,
        ui: &mut Ui,
        field: (&str, &'static str),
        label: &str,
        controls: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.block(ui, field, label, |form, ui| drop(ui.horizontal_wrapped(|ui| controls(form, ui))));
    }

    /// A label, with rows that stack beside it, or below it where the pane is narrow.
    pub fn block(
        &mut self,
        ui: &mut Ui,
        (topic, field): (&str, &'static str),
        label: &str,
        rows: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.at(field, |form| {
            let helped = |title| Self::helped(title, topic, field);
            let whole = beside_label(ui, field, label, helped, |ui| {
                rows(form, ui);
                form.tell_problems(ui);
            });
            form.offer_for_jump(whole, None);
            help::offer(ui, whole, || help::place_of(topic, field));
        });
    }

    /// One label for the controls of several fields.
    pub fn group(&mut self, ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Self, &mut Ui)) {
        beside_label(
            ui,
            label,
            label,
            |title| title,
            |ui| drop(ui.horizontal_wrapped(|ui| controls(self, ui))),
        );
    }

    /// A part of a panel that folds away, over these `fields`. It opens once it has a `gist` to show.
    pub fn section(
        &mut self,
        ui: &mut Ui,
        title: &str,
        fields: &[&'static str],
        gist: Option<String>,
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let (id, palette) = (self.id().with(title), palette(ui));
        let open = ui.data(|data| data.get_temp(id)).unwrap_or(gist.is_some()) || self.jumps_into(fields);
        let (rect, header) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        header.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::CollapsingHeader,
                true,
                open,
                format!("{title} section"),
            )
        });
        remember_fold(&header, id, open);
        help::offer(ui, rect, || manual::Place::of_path(self.file.kind(), &self.path.join(*fields.first()?)));

        let painter = ui.painter();
        painter.hline(rect.x_range(), rect.top(), (1.0, palette.line));
        let (middle, colour) = (
            rect.left_center() + vec2(0.0, 2.0),
            if header.hovered() || header.has_focus() { palette.accent } else { palette.text },
        );
        painter.text(
            middle,
            Align2::LEFT_CENTER,
            if open { icons::CARET_DOWN } else { icons::CARET_RIGHT },
            icon_font(11.0),
            palette.weak,
        );
        let mut after = painter
            .text(middle + vec2(16.0, 0.0), Align2::LEFT_CENTER, title, bold_font(13.0), colour)
            .right_center()
            + vec2(GAP, 0.0);
        let inside = self.problems().iter().filter(|problem| {
            fields.iter().any(|field| problem.field().starts_with(&self.path.join(*field)))
        });
        if let Some((glyph, colour)) =
            inside.map(Diagnostic::is_error).max().map(|is_error| palette.of_problem(is_error))
        {
            after.x = painter.text(after, Align2::LEFT_CENTER, glyph, icon_font(13.0), colour).right() + GAP;
        }
        if open {
            ui.push_id(title, |ui| body(self, ui));
            ui.add_space(2.0);
        } else {
            painted_line(painter, after, rect.right(), &gist.unwrap_or_default(), small_font(), palette.weak);
        }
    }

    /// An arrow that shows or hides the rarer `fields` of the present value. Gives whether they show.
    pub fn disclosure(&mut self, ui: &mut Ui, fields: &[&'static str], starts_open: bool) -> bool {
        let id = self.id().with("more");
        let open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) || self.jumps_into(fields);
        let arrow = icon_button(
            ui,
            if open { icons::CARET_DOWN } else { icons::CARET_RIGHT },
            &format!("More of {}", self.spoken()),
        );

        remember_fold(&arrow, id, open);
        open
    }
}

fn beside_label(
    ui: &mut Ui,
    salt: &str,
    label: &str,
    helped: impl FnOnce(Response) -> Response,
    rows: impl FnOnce(&mut Ui),
) -> Rect {
    let title = |ui: &mut Ui| {
        drop(ui.horizontal(|ui| helped(ui.add(Label::new(RichText::new(label).weak()).truncate()))))
    };
    let whole = ui.push_id(salt, |ui| {
        if ui.available_width() < 3.5 * LABEL_WIDTH {
            title(ui);
            return rows(ui);
        }
        ui.horizontal_top(|ui| {
            column(ui, LABEL_WIDTH, title);
            column(ui, ui.available_width(), rows);
        });
    });
    whole.response.rect
}

/// A click counts from the next frame, so that a field inside is drawn once more and hands in what was typed.
/// A part that nobody has opened or closed is not remembered, so it still opens when it gains contents.
fn remember_fold(toggle: &Response, id: Id, open: bool) {
    toggle.ctx.accesskit_node_builder(toggle.id, |node| node.set_expanded(open));
    let clicked = toggle.clicked();
    if open || clicked {
        toggle.ctx.data_mut(|data| data.insert_temp(id, open != clicked));
    }
    if clicked {
        toggle.ctx.request_repaint();
    }
}

/// Scrolls to the field that a jump found, focuses it, and rings it until the next click or key.
pub fn land(ui: &Ui, jump: Option<Jump>) {
    let (id, origin) = (ui.id().with("ring"), ui.min_rect().min.to_vec2());
    let is_press =
        |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, repeat: false, .. });
    if let Some(Jump { nearest: Some((_, rect, widget)), takes_focus, .. }) = jump {
        if takes_focus || !ui.clip_rect().contains_rect(rect) {
            ui.scroll_to_rect(rect, Some(Align::Center));
        }
        if takes_focus && let Some(widget) = widget {
            ui.memory_mut(|memory| memory.request_focus(widget));
        }
        ui.data_mut(|data| data.insert_temp(id, rect.translate(-origin)));
    } else if ui.input(|input| input.pointer.any_pressed() || input.events.iter().any(is_press)) {
        ui.data_mut(|data| data.remove::<Rect>(id));
    }
    if let Some(rect) = ui.data(|data| data.get_temp::<Rect>(id)) {
        ui.painter().rect_stroke(
            rect.translate(origin).expand(2.0),
            RADIUS + 2,
            (1.5, palette(ui).accent),
            egui::StrokeKind::Outside,
        );
    }
}
