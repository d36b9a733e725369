//! What the file leaves open, and what was not understood.

use egui::{Align2, Frame, Label, Margin, ScrollArea, Sense, Ui, pos2, vec2};
use gasworks_import::{Choice, Import, Problem};

use super::options::{DECIMALS, LEVELS};
use crate::describe::words::{capitalised, counted};
use crate::ui::theme::{GAP, RADIUS, ROW, body_font, bold, icon, icon_font, icons, palette, small_font};
use crate::ui::widgets::{card, painted_line};

fn first_question(import: &Import) -> Option<usize> {
    import.problems.iter().position(|problem| !problem.choices.is_empty())
}

fn others(import: &Import) -> Vec<&Problem> {
    let asked = first_question(import);
    import
        .problems
        .iter()
        .enumerate()
        .filter(|(index, _)| Some(*index) != asked)
        .map(|(_, problem)| problem)
        .collect()
}

fn place(problem: &Problem) -> String {
    match (problem.place.line, problem.place.column_letters()) {
        (Some(line), Some(column)) => format!("Line {line}, column {column}"),
        (Some(line), None) => format!("Line {line}"),
        (None, _) => "Whole file".to_owned(),
    }
}

/// `None` for an encoding, since those have a list of their own.
fn words(choice: &Choice) -> Option<String> {
    fn find<T: PartialEq>(known: [(T, &str); 2], value: &T) -> String {
        known.iter().filter(|(known, _)| known == value).map(|(_, words)| *words).collect()
    }
    Some(match choice {
        Choice::Encoding(_) => return None,
        Choice::Sheet(name) | Choice::Set(name) => name.clone(),
        Choice::Decimal(mark) => find(DECIMALS, mark),
        Choice::Levels(way) => find(LEVELS, way),
        Choice::FirstLevels => "They are the first levels".to_owned(),
        Choice::Replace => "Replace".to_owned(),
        Choice::Prefix(prefix) => format!("Keep both, with the prefix “{prefix}”"),
        Choice::Template(name) => format!("Keep both, with the template “{name}”"),
    })
}

/// The first question, with a button for each answer.
pub fn questions(ui: &mut Ui, import: &Import) -> Option<Choice> {
    let (problem, palette) = (&import.problems[first_question(import)?], palette(ui));
    let frame = Frame::NONE
        .fill(palette.tint(palette.warning))
        .corner_radius(RADIUS)
        .inner_margin(Margin::same(GAP as i8));
    let inside = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            ui.label(icon(icons::QUESTION).color(palette.warning));
            let at = problem.place.line.map(|_| place(problem) + ": ").unwrap_or_default();
            ui.add(
                Label::new(capitalised(&format!("{at}{}. {}.", problem.message, capitalised(&problem.hint))))
                    .wrap(),
            );
        });
        let answers: Vec<_> =
            problem.choices.iter().filter_map(|choice| Some((choice, words(choice)?))).collect();
        answers.first()?;
        let buttons = |ui: &mut Ui| {
            answers
                .iter()
                .filter(|(_, words)| ui.button(words).clicked())
                .last()
                .map(|(choice, _)| (*choice).clone())
        };
        ui.horizontal_wrapped(buttons).inner
    };
    let chosen = frame.show(ui, inside).inner;
    ui.add_space(GAP);
    chosen
}

/// What the list needs to show every problem.
pub fn height(import: &Import) -> f32 {
    match others(import).len() {
        0 => 0.0,
        rows => (rows + 2) as f32 * ROW,
    }
}

pub fn list(ui: &mut Ui, import: &Import) {
    let problems = others(import);
    if problems.is_empty() {
        return;
    }
    let errors = problems.iter().filter(|problem| problem.is_error).count();
    let counts =
        [(errors, "error"), (problems.len() - errors, "warning")].into_iter().filter(|(count, _)| *count > 0);
    ui.label(bold(counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")));
    card(ui).fill(palette(ui).pane).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW);
        area.show_rows(ui, ROW, problems.len(), |ui, rows| {
            problems[rows].iter().for_each(|problem| row(ui, problem))
        });
    });
}

fn row(ui: &mut Ui, problem: &Problem) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (palette, painter, place) = (palette(ui), ui.painter(), place(problem));
    let (message, hint) = (capitalised(&problem.message), capitalised(&problem.hint));
    let whole = format!("{place}: {message}. {hint}.");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &whole));
    let (at, (glyph, colour)) =
        (|x: f32| pos2(rect.left() + x, rect.center().y), palette.of_problem(problem.is_error));
    painter.text(at(GAP + 7.0), Align2::CENTER_CENTER, glyph, icon_font(14.0), colour);
    painted_line(painter, at(30.0), at(150.0).x, &place, small_font(), palette.weak);
    let end = painted_line(painter, at(150.0), rect.right() - GAP, &message, body_font(), palette.text);
    painted_line(
        painter,
        pos2(end + GAP, rect.center().y),
        rect.right() - GAP,
        &hint,
        body_font(),
        palette.weak,
    );
    response.on_hover_text(whole);
}
