//! Undo and redo, which bring what they changed into view.

use egui::Context;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::store::kind_of;

use super::App;
use crate::analysis::compare::changed_spot;
use crate::document::Document;
use crate::ui::command::{Pane, PreviewCommand};
use crate::ui::shell;

impl App {
    pub(super) fn step_through_history(&mut self, ctx: &Context, step: fn(&mut Document)) {
        let Some(workspace) = &mut self.workspace else { return };
        let before = workspace.document.project().clone();
        workspace.changing(step);
        let open = workspace.tabs.active();
        let Some((path, field)) = changed_spot(&before, workspace.document.project(), open) else { return };
        let is_open = open == Some(path.as_str());
        if field
            .as_ref()
            .is_some_and(|field| workspace.table.point_at(ctx, &workspace.document, &path, field))
        {
            return;
        }
        // Opening it again would leave its text, and could start another preview.
        if !is_open {
            workspace.show(&path);
        }
        if let Some(field) = field {
            workspace.browser.release_keys();
            workspace.tabs.point_at(field);
        }
        // A stage that fills the window shows a scenario's steps itself.
        if kind_of(&path) != Some(AssetKind::Scenario) {
            workspace.preview.obey(PreviewCommand::Fill(false));
        }
        shell::reveal(&mut self.preferences.layout, Pane::Editor);
    }
}
