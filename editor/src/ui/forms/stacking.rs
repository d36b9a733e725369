//! An effect's stacking, with a sketch of what its policies do.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use gasworks_schemas::assets::{
    Effect, Exclusive, NameKind, OverflowThen, StackBy, StackDuration, StackExpiry, StackPeriod, StackSpec,
    Stacking,
};
use gasworks_schemas::formula::Place;

use super::effect::written;
use super::steps;
use crate::analysis::sketch;
use crate::analysis::timeline::Bar;
use crate::describe::units::Unit;
use crate::ui::theme::{RADIUS, icon_font, icons, palette, small_font};
use crate::ui::widgets::{Form, column};

const STACKING: &str = "Stacking";
const WIDTH: f32 = 190.0;
const SKETCH_WIDTH: f32 = 250.0;

/// All that stacking can mean to an instant effect.
pub(super) fn unscaled() -> Stacking {
    Stacking { scale: false, ..Stacking::default() }
}

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect) {
    let (is_instant, on_application) =
        (effect.is_instant(), effect.active_period().map(|period| period.on_application));
    let unit = Unit::of_effect(form.names(), effect);
    let gist = effect.stacking().map(|stacking| {
        stacking.limit.as_ref().map_or_else(|| "no limit".to_owned(), |limit| format!("up to {limit}"))
    });
    form.section(ui, "Stacking", &["stacking"], gist.or((!is_instant).then(String::new)), |form, ui| {
        written(&mut effect.stacking, |stacking| {
            form.at("stacking", |form| {
                if is_instant {
                    let mut scale = stacking.as_ref().is_none_or(|stacking| stacking.scale);
                    form.check_box(
                        ui,
                        (STACKING, "scale"),
                        "Modifiers grow when it is applied with several stacks",
                        &mut scale,
                    );
                    stacking.get_or_insert_default().scale = scale;
                    stacking.take_if(|stacking| *stacking == Stacking::default());
                    return;
                }
                let fresh = || Stacking { limit: Some(5.0.into()), ..Stacking::default() };
                Form::helped(
                    form.switch(ui, "Repeated applications join one stack", stacking, fresh),
                    "Effect",
                    "stacking",
                );
                stacking.iter_mut().for_each(|stacking| body(form, ui, stacking, on_application, unit));
            });
        });
    });
}

pub(super) fn exclusive(form: &mut Form<'_>, ui: &mut Ui, exclusive: &mut Option<Option<Exclusive>>) {
    const TOPIC: &str = "Exclusive";
    let gist = exclusive.iter().flatten().next().map(|exclusive| exclusive.group.clone());
    form.section(ui, "Exclusive group", &["exclusive"], gist, |form, ui| {
        written(exclusive, |exclusive| {
            form.at("exclusive", |form| {
                let label = "Only the strongest of a group works";
                Form::helped(form.switch(ui, label, exclusive, Exclusive::default), "Effect", "exclusive");
                let Some(Exclusive { group, rank }) = exclusive else { return };
                form.row(ui, (TOPIC, "group"), "Group", |form, ui| form.name(ui, NameKind::Tag, group));
                form.row(ui, (TOPIC, "rank"), "Rank", |form, ui| form.magnitude(ui, rank));
            });
        });
    });
}

fn body(form: &mut Form<'_>, ui: &mut Ui, stacking: &mut Stacking, on_application: Option<bool>, unit: Unit) {
    if ui.available_width() < 400.0 + SKETCH_WIDTH {
        policies(form, ui, stacking, on_application.is_some());
        draw_sketch(form, ui, stacking, on_application, unit);
    } else {
        ui.horizontal_top(|ui| {
            column(ui, (ui.available_width() - SKETCH_WIDTH - 6.0).min(440.0), |ui| {
                policies(form, ui, stacking, on_application.is_some())
            });
            draw_sketch(form, ui, stacking, on_application, unit);
        });
    }
    if stacking.limit.is_some() || stacking.overflow != Default::default() {
        form.block(ui, (STACKING, "overflow"), "At the limit", |form, ui| {
            form.at("steps", |form| steps::run(form, ui, Place::Effect, &mut stacking.overflow.steps));
            let options = [
                (OverflowThen::Refresh, "join without adding"),
                (OverflowThen::Deny, "change nothing"),
                (OverflowThen::Clear, "clear the stack"),
            ];
            ui.horizontal(|ui| {
                form.inline(ui, ("Overflow", "then"), "then", |form, ui| {
                    form.choice(ui, "OverflowThen", &mut stacking.overflow.then, &options, 0.0)
                })
            });
        });
    }
}

fn policies(form: &mut Form<'_>, ui: &mut Ui, stacking: &mut Stacking, is_periodic: bool) {
    form.row(ui, (STACKING, "limit"), "Limit", |form, ui| {
        form.switch(ui, if stacking.limit.is_some() { "" } else { "none" }, &mut stacking.limit, || {
            5.0.into()
        });
        stacking.limit.iter_mut().for_each(|limit| form.magnitude(ui, limit));
    });
    form.row(ui, (STACKING, "by"), "One stack", |form, ui| {
        form.choice(
            ui,
            "StackBy",
            &mut stacking.by,
            &[(StackBy::Target, "on each target"), (StackBy::Source, "for each source")],
            WIDTH,
        );
    });
    form.row(ui, (STACKING, "duration"), "A new stack", |form, ui| {
        let options = [
            (StackDuration::Refresh, "refreshes the time"),
            (StackDuration::Keep, "leaves the time alone"),
            (StackDuration::Longest, "takes the longer time"),
            (StackDuration::Extend, "adds its time"),
            (StackDuration::Pandemic(0.3), "carries over (pandemic)"),
            (StackDuration::PerStack, "has its own timer"),
        ];
        form.choice(ui, "StackDuration", &mut stacking.duration, &options, WIDTH);
        if let StackDuration::Pandemic(share) = &mut stacking.duration {
            form.at("share", |form| form.number(ui, share));
        }
    });
    if is_periodic {
        form.row(ui, (STACKING, "period"), "Ticks then", |form, ui| {
            form.choice(
                ui,
                "StackPeriod",
                &mut stacking.period,
                &[(StackPeriod::Reset, "start again"), (StackPeriod::Keep, "keep their rhythm")],
                WIDTH,
            );
        });
    }
    if stacking.duration != StackDuration::PerStack {
        let options = [
            (StackExpiry::ClearAll, "all end together"),
            (StackExpiry::RemoveOne, "one falls off"),
            (StackExpiry::Refresh, "the time starts again"),
        ];
        form.row(ui, (STACKING, "expiry"), "When time is up", |form, ui| {
            form.choice(ui, "StackExpiry", &mut stacking.expiry, &options, WIDTH)
        });
    }
    form.row(ui, (STACKING, "spec"), "Level from", |form, ui| {
        let options = [
            (StackSpec::Latest, "the latest application"),
            (StackSpec::First, "the first application"),
            (StackSpec::HighestLevel, "the highest level"),
        ];
        form.choice(ui, "StackSpec", &mut stacking.spec, &options, WIDTH);
    });
    form.check_box(ui, (STACKING, "scale"), "Modifiers grow with the stacks", &mut stacking.scale);
}

fn draw_sketch(form: &Form<'_>, ui: &mut Ui, stacking: &Stacking, on_application: Option<bool>, unit: Unit) {
    type Cached = ((Stacking, Option<bool>), Arc<Vec<Bar>>);
    let (id, key, palette) = (form.id().with("sketch"), (stacking.clone(), on_application), palette(ui));
    let cached = ui.data(|data| data.get_temp::<Cached>(id)).filter(|(known, _)| *known == key);
    let bars = cached.map_or_else(|| Arc::new(sketch::bars(stacking, on_application)), |(_, bars)| bars);
    ui.data_mut(|data| data.insert_temp::<Cached>(id, (key, Arc::clone(&bars))));

    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().min(340.0), 132.0), Sense::hover());
    let ends = bars
        .last()
        .and_then(|bar| bar.end)
        .map_or_else(|| "never ends".to_owned(), |end| format!("ends at {}", unit.after(&end.to_string())));
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Stacking sketch: {ends}"))
    });
    let (painter, plot) =
        (ui.painter(), Rect::from_min_max(rect.min + vec2(14.0, 28.0), rect.max - vec2(10.0, 24.0)));
    painter.rect_filled(rect, RADIUS, palette.field);
    let limit = sketch::shown_limit(stacking).map(|limit| format!(", limit {limit}")).unwrap_or_default();
    painter.text(
        rect.min + vec2(8.0, 6.0),
        Align2::LEFT_TOP,
        format!("Example: applied 4 times, {}{limit}", unit.after(&sketch::DURATION.to_string())),
        small_font(),
        palette.weak,
    );
    // Most policies are over in half the time, and are drawn larger.
    let is_short = bars.iter().all(|bar| bar.end.is_some_and(|end| end <= sketch::LENGTH / 2.0));
    let shown = if is_short { sketch::LENGTH / 2.0 } else { sketch::LENGTH };
    let x = |time: f64| plot.left() + plot.width() * (time / shown) as f32;
    let unit = plot.height() / sketch::APPLICATIONS.len() as f32;
    for bar in bars.iter() {
        for (from, to, count) in bar.stretches(sketch::LENGTH) {
            for stack in 0..count {
                let top = plot.bottom() - unit * (stack + 1) as f32;
                painter.rect_filled(
                    Rect::from_x_y_ranges(x(from)..=x(to), top..=top + unit - 2.0),
                    0,
                    palette.field.lerp_to_gamma(palette.effect, 0.6),
                );
            }
        }
        bar.ticks.iter().for_each(|tick| {
            painter.circle_filled(pos2(x(*tick), plot.bottom() - unit / 2.0 - 1.0), 2.0, palette.text);
        });
    }
    painter.hline(plot.x_range(), plot.bottom(), (1.0, palette.weak));
    for at in sketch::APPLICATIONS {
        painter.text(
            pos2(x(at), plot.bottom() + 2.0),
            Align2::CENTER_TOP,
            icons::ARROW_UP,
            icon_font(12.0),
            palette.text,
        );
    }
    painter.text(plot.right_bottom() + vec2(0.0, 4.0), Align2::RIGHT_TOP, ends, small_font(), palette.weak);
}
