//! The starters, on the sheet of an ability that has nothing in it yet.

use egui::Ui;
use gasworks_schemas::{AssetFile, Project};

use crate::document::skills::hero;
use crate::document::{Edit, Setup, Template};
use crate::ui::theme::{GAP, bold};
use crate::ui::widgets::{Form, Named};

pub(super) fn show(ui: &mut Ui, form: &mut Form<'_>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(bold("Start from"));
        for template in Template::ALL.into_iter().filter(|template| *template != Template::Empty) {
            let button = ui.button(template.title()).named(format!("Start from {}", template.title()));
            if button.on_hover_text(template.description()).clicked() {
                form.edits.push(started(form.document.project(), form.file, template));
            }
        }
    });
    ui.add_space(GAP);
}

fn started(project: &Project, file: &AssetFile, template: Template) -> Edit {
    let create = Edit::CreateAbility {
        folder: file.folder().to_owned(),
        name: file.name().to_owned(),
        template,
        setup: Setup { is_for_hero: hero::has(project, file.name()), ..template.usual_setup() },
    };
    let edits = vec![Edit::Delete { path: file.path().to_owned() }, create];
    Edit::Group { label: format!("Start {} from {}", file.name(), template.title()), edits }
}
