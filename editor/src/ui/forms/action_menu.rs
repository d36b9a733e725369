//! The menu of scenario steps to add: by purpose, and narrowed by typing.

use egui::{RichText, ScrollArea, Ui};
use gasworks_schemas::assets::Action;
use gasworks_schemas::names::fold;

use crate::describe::actions::{Purpose, step_kind};
use crate::ui::theme::{ROW, TIGHT, bold, icons, palette};
use crate::ui::widgets::{ListKeys, TreeRow, filter_box};

const WIDTH: f32 = 440.0;
const HEIGHT: f32 = 13.0 * ROW;

#[derive(Clone, Default)]
struct State {
    query: String,
    highlighted: usize,
    last_pass: u64,
}

pub(super) fn look(ui: &Ui, purpose: Purpose) -> (&'static str, egui::Color32) {
    let palette = palette(ui);
    match purpose {
        Purpose::Play => (icons::GAME_CONTROLLER, palette.ability),
        Purpose::Check => (icons::CHECK_CIRCLE, palette.good),
        Purpose::Change => (icons::LIGHTNING, palette.effect),
        Purpose::Outfit => (icons::BACKPACK, palette.actor),
        Purpose::Move => (icons::PERSON_SIMPLE_WALK, palette.attribute),
        Purpose::Live => (icons::HOURGLASS_MEDIUM, palette.scenario),
    }
}

/// 0 if the title has every word of the query, and 1 if the other words for the step do.
fn rank(action: &Action, query: &str) -> Option<usize> {
    let kind = step_kind(action);
    let all = [kind.title, kind.help, kind.also, kind.purpose.title(), action.keyword()].join(" ");
    let holds_all = |text: String| query.split_whitespace().all(|word| text.contains(word));
    [fold(kind.title), fold(&all)].into_iter().position(holds_all)
}

/// Fills a popup that stays open at a click inside it, and closes it once one of the `blanks` is chosen.
pub(super) fn show(ui: &mut Ui, mut blanks: Vec<Action>) -> Option<Action> {
    let id = ui.id().with("step search");
    let pass = ui.ctx().cumulative_pass_nr();
    let kept = ui.data_mut(|data| data.remove_temp::<State>(id)).filter(|state| state.last_pass + 2 >= pass);
    let is_new = kept.is_none();
    let mut state = kept.unwrap_or_default();
    ui.set_width(WIDTH);
    let keys = ListKeys::take(ui);
    // A text field asks to be scrolled to as it is typed in. This takes the request, or the list would.
    let search = |ui: &mut Ui| filter_box(ui, &mut state.query, "Search steps", WIDTH);
    let field = ScrollArea::neither().id_salt("query").show(ui, search).inner;
    if !field.has_focus() {
        field.request_focus();
    }
    let query = fold(&state.query);
    blanks.retain(|blank| rank(blank, &query).is_some());
    blanks.sort_by_key(|blank| Purpose::ALL.iter().position(|it| *it == step_kind(blank).purpose));
    state.highlighted = if field.changed() {
        (0..blanks.len()).min_by_key(|place| rank(&blanks[*place], &query)).unwrap_or(0)
    } else {
        keys.moved(state.highlighted, blanks.len())
    };
    let must_scroll = is_new || field.changed() || keys.has_arrow();
    let area = ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).auto_shrink(false);
    let clicked = area.show(ui, |ui| rows(ui, &blanks, state.highlighted, must_scroll)).inner;
    let entered = (keys.enter && !blanks.is_empty()).then_some(state.highlighted);
    let Some(place) = clicked.or(entered) else {
        ui.data_mut(|data| data.insert_temp(id, State { last_pass: pass, ..state }));
        return None;
    };
    field.surrender_focus();
    ui.close();
    Some(blanks.swap_remove(place))
}

/// Gives the place of the one that was clicked.
fn rows(ui: &mut Ui, blanks: &[Action], highlighted: usize, must_scroll: bool) -> Option<usize> {
    if blanks.is_empty() {
        ui.label(RichText::new("No step matches").weak());
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut clicked = None;
    let mut purpose = None;
    for (place, blank) in blanks.iter().enumerate() {
        let kind = step_kind(blank);
        if purpose.replace(kind.purpose) != Some(kind.purpose) {
            ui.add_space(TIGHT);
            ui.label(bold(kind.purpose.title()).size(12.0).weak());
            ui.add_space(TIGHT / 2.0);
        }
        let name = format!("New step: {}", kind.title);
        let row = TreeRow {
            text: kind.title,
            name: Some(&name),
            note: kind.help,
            icon: Some(look(ui, kind.purpose)),
            selected: place == highlighted,
            ..TreeRow::default()
        };
        let response = row.show(ui);
        if must_scroll && place == highlighted {
            // With its heading, if it has one.
            ui.scroll_to_rect(response.rect.with_min_y(response.rect.top() - ROW), None);
        }
        if response.clicked() {
            clicked = Some(place);
        }
    }
    clicked
}
