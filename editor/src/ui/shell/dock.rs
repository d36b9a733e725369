//! The panes, and where they are.

use crate::ui::command::Pane;
use egui::{Id, LayerId, Rect, Stroke, Ui, UiBuilder, Vec2, WidgetText, vec2};
use egui_dock::{DockArea, DockState, Node, NodeIndex, SplitNode, TabViewer};

use crate::manual::Place;
use crate::ui::theme::{RADIUS, ROW, icons, palette};
use crate::ui::widgets::{help, icon_button};
use crate::ui::workspace::Workspace;
use crate::ui::{Command, panes, preview};

/// In less than this, the stage's controls are cut off.
const MIN_STAGE_WIDTH: f32 = 244.0;

pub fn default_layout() -> DockState<Pane> {
    let mut layout = DockState::new(vec![Pane::Editor, Pane::Table, Pane::Sweep]);
    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_left(NodeIndex::root(), 0.175, vec![Pane::Project, Pane::Tags]);
    let [middle, _] = tree.split_right(rest, 0.74, vec![Pane::Stage, Pane::Why, Pane::Usages]);
    let results =
        [Pane::Timeline, Pane::Log, Pane::Problems, Pane::Tests, Pane::Meters, Pane::Compare, Pane::Matrix];
    tree.split_below(middle, 0.63, results.into());
    layout
}

pub fn reveal(layout: &mut DockState<Pane>, pane: Pane) {
    // A layout remembered by an older version may lack the pane.
    if layout.find_tab(&pane).is_none_or(|tab| layout.set_active_tab(tab).is_err()) {
        // It joins the other wide panes, rather than hiding the asset that is being edited.
        if let Some(tab) = layout.find_tab(&Pane::Problems) {
            layout.set_focused_node_and_surface(tab.node_path());
        }
        layout.push_to_focused_leaf(pane);
    }
}

pub fn panes(
    ui: &mut Ui,
    layout: &mut DockState<Pane>,
    workspace: &mut Workspace,
    commands: &mut Vec<Command>,
) {
    super::invitation::show(ui, workspace, commands);
    let whole = ui.available_rect_before_wrap();
    let Workspace { document, tabs, preview, .. } = workspace;
    preview::take_walk_keys(ui.ctx());
    if preview.is_filling() {
        preview::filled(ui, preview, document, commands);
        return help::offer(ui, whole, || Some(Pane::Stage.place()));
    }
    tabs.is_maximised &= tabs.active().is_some();
    if tabs.is_maximised {
        let frame = egui::Frame::NONE.fill(palette(ui).pane);
        egui::CentralPanel::no_frame().frame(frame).show(ui, |ui| tabs.show(ui, document, preview, commands));
        return help::offer(ui, whole, || Some(tabs.place(document)));
    }
    // The stage borrows room while the manual or a small window squeezes it, and gives it back afterwards.
    let borrowed = split_before_stage(layout).map(|split| {
        let own = split.fraction;
        split.fraction = own.min((1.0 - MIN_STAGE_WIDTH / split.rect.width()).max(0.5));
        (own, split.fraction)
    });
    let (style, alarm) = (style(ui), palette(ui).error);
    egui::CentralPanel::no_frame().frame(egui::Frame::NONE.fill(palette(ui).frame)).show(ui, |ui| {
        let area = DockArea::new(layout).style(style).show_close_buttons(false).tab_context_menus(false);
        let mut viewer = Viewer { workspace, commands, alarm, shown: Vec::new() };
        area.show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
        for (pane, layer) in viewer.shown {
            if let Some(leaf) = layout.find_tab(&pane).and_then(|tab| layout.leaf(tab.node_path()).ok()) {
                let place = || {
                    if pane == Pane::Editor {
                        workspace.tabs.place(&workspace.document)
                    } else {
                        pane.place()
                    }
                };
                lead_to_manual(ui, pane, layer, leaf.rect, place, commands);
            }
        }
    });
    if let Some((own, lent)) = borrowed
        && let Some(split) = split_before_stage(layout).filter(|split| split.fraction == lent)
    {
        split.fraction = own;
    }
}

/// The split that has the stage on its right, once it has been laid out.
fn split_before_stage(layout: &mut DockState<Pane>) -> Option<&mut SplitNode> {
    let stage = layout.find_tab(&Pane::Stage).filter(|tab| tab.node.is_right())?;
    match &mut layout[stage.surface][stage.node.parent()?] {
        Node::Horizontal(split) if split.rect.width() > 0.0 => Some(split),
        _ => None,
    }
}

/// The question mark at the end of a pane's tab bar, and F1 over the pane.
fn lead_to_manual(
    ui: &mut Ui,
    pane: Pane,
    layer: LayerId,
    whole: Rect,
    place: impl Fn() -> Place,
    commands: &mut Vec<Command>,
) {
    let corner = Rect::from_min_size(whole.right_top() - vec2(ROW, 0.0), Vec2::splat(ROW));
    let mut ui = ui.new_child(UiBuilder::new().id(Id::new((pane, "help"))).layer_id(layer).max_rect(corner));
    ui.set_clip_rect(whole);
    // Tabs that do not fit pass under it.
    ui.painter().rect_filled(corner, 0, palette(&ui).frame);
    if icon_button(&mut ui, icons::QUESTION, &format!("Help on the {} pane", pane.name())).clicked() {
        commands.push(Command::Help(place()));
    }
    help::offer(&ui, whole, || Some(place()));
}

fn style(ui: &Ui) -> egui_dock::Style {
    let (palette, mut style) = (palette(ui), egui_dock::Style::from_egui(ui.style()));
    let top = egui::CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    style.dock_area_padding = Some(egui::Margin::symmetric(4, 0));
    style.main_surface_border_stroke = Stroke::NONE;
    (style.separator.width, style.separator.color_idle, style.separator.extra) = (4.0, palette.frame, 120.0);
    (style.separator.color_hovered, style.separator.color_dragged) = (palette.hover, palette.accent);
    (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) =
        (palette.frame, palette.pane, 24.0);
    let tab = &mut style.tab;
    (tab.tab_body.bg_fill, tab.tab_body.stroke, tab.tab_body.inner_margin) =
        (palette.pane, Stroke::NONE, egui::Margin::ZERO);
    for (states, fill, text) in [
        (
            vec![
                &mut tab.active,
                &mut tab.focused,
                &mut tab.active_with_kb_focus,
                &mut tab.focused_with_kb_focus,
            ],
            palette.pane,
            palette.text,
        ),
        (vec![&mut tab.hovered, &mut tab.inactive_with_kb_focus], palette.card, palette.text),
        (vec![&mut tab.inactive], palette.frame, palette.weak),
    ] {
        for state in states {
            (state.bg_fill, state.outline_color, state.text_color, state.corner_radius) =
                (fill, fill, text, top);
        }
    }
    style
}

struct Viewer<'a> {
    workspace: &'a mut Workspace,
    commands: &'a mut Vec<Command>,
    alarm: egui::Color32,
    /// The panes that were drawn. One that floats has a layer of its own.
    shown: Vec<(Pane, LayerId)>,
}

impl TabViewer for Viewer<'_> {
    type Tab = Pane;

    fn id(&mut self, pane: &mut Pane) -> Id {
        Id::new(*pane)
    }

    fn title(&mut self, pane: &mut Pane) -> WidgetText {
        match pane {
            Pane::Problems => match self.workspace.document.finished_check() {
                Some(checked) => format!("Problems ({})", checked.diagnostics().count()).into(),
                None => "Problems".into(),
            },
            Pane::Tests if self.workspace.tests.has_failures() => {
                WidgetText::from(self.workspace.tests.title()).color(self.alarm)
            }
            Pane::Tests => self.workspace.tests.title().into(),
            _ => pane.name().into(),
        }
    }

    fn on_tab_button(&mut self, pane: &mut Pane, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{} tab", pane.name()))
        });
    }

    fn ui(&mut self, ui: &mut Ui, pane: &mut Pane) {
        self.shown.push((*pane, ui.layer_id()));
        let (workspace, commands) = (&mut *self.workspace, &mut *self.commands);
        let Workspace { document, tabs, browser, tag_tree, matrix, preview, .. } = workspace;
        match pane {
            Pane::Table => workspace.table.show(ui, document, commands),
            Pane::Project => browser.show(ui, document, tabs, commands),
            Pane::Tags => crate::ui::widgets::padded(ui, |ui| tag_tree.show(ui, document, None, commands)),
            Pane::Sweep => workspace.sweeper.show(ui, document, preview, commands),
            Pane::Editor => tabs.show(ui, document, preview, commands),
            Pane::Stage => preview::stage(ui, preview, document, commands),
            Pane::Why => preview::why(ui, preview, document, commands),
            Pane::Timeline => preview::timeline(ui, preview, document, commands),
            Pane::Meters => workspace.meters.show(ui, preview, document, commands),
            Pane::Log => preview::log(ui, preview, document, commands),
            Pane::Compare => preview::compare(ui, preview, document, commands),
            Pane::Tests => workspace.tests.show(ui, document, commands),
            Pane::Matrix => matrix.show(ui, document, commands),
            Pane::Problems => panes::problems(ui, document, commands),
            Pane::Usages => workspace.usages.show(ui, document, tabs.active(), commands),
        }
    }

    fn is_closeable(&self, _: &Pane) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Pane) -> [bool; 2] {
        [false; 2]
    }
}
