//! The import dialog: what a file would change, what it leaves open, and one button that does it.

mod changes;
mod drop;
mod encodings;
mod options;
mod problems;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align, Context, Key, Label, Layout, Modal, Popup, Ui, vec2};
use gasworks_import::{Import, Kind, Options, Status, import, read_file, source_name};

use super::Answer;
use crate::describe::words::counted;
use crate::document::{Document, Edit};
use crate::ui::command::Command;
use crate::ui::command::Pane;
use crate::ui::jobs::Latest;
use crate::ui::theme::{GAP, ROW, icon, icons, palette};
use crate::ui::widgets::{empty_state, part, primary_button};
use changes::ChangeList;
pub use drop::dropped_file;

const LARGEST: egui::Vec2 = vec2(1040.0, 680.0);

pub struct Importer {
    path: PathBuf,
    file_name: String,
    bytes: Arc<[u8]>,
    options: Options,
    /// For the options and the document's revision.
    preview: Latest<(Options, u64), Preview>,
    changes: ChangeList,
}

struct Preview {
    import: Import,
    summary: String,
    readings: Vec<encodings::Reading>,
    /// Those of its letters that may need another font.
    letters: String,
}

impl Preview {
    fn new(file_name: &str, bytes: &[u8], import: Import) -> Self {
        let readings = encodings::readings(&import, bytes);
        let changes = import.changes.iter().flat_map(|change| [&*change.name, &change.detail]);
        let texts = changes.chain(import.problems.iter().map(|problem| &*problem.message));
        let texts = texts.chain(options::sheets(&import).iter().map(String::as_str)).chain([file_name]);
        let texts = texts.chain(readings.iter().map(|reading| &*reading.text));
        let letters: BTreeSet<char> = texts.flat_map(str::chars).filter(|c| !c.is_ascii()).collect();
        Self { summary: import.summary(), letters: letters.into_iter().collect(), readings, import }
    }
}

impl Importer {
    pub fn open(path: &Path) -> Result<Self, String> {
        Ok(Self {
            path: path.to_owned(),
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            bytes: read_file(path)?.into(),
            options: Options::default(),
            preview: Latest::default(),
            changes: ChangeList::default(),
        })
    }

    pub fn letters(&self) -> &str {
        self.preview.get().map_or("", |preview| &preview.letters)
    }

    pub fn show(&mut self, ctx: &Context, document: &Document, refusal: Option<&str>) -> Option<Answer> {
        let key = (self.options.clone(), document.revision());
        let (path, folder) = (self.path.clone(), document.folder().to_owned());
        let (bytes, options, project) =
            (Arc::clone(&self.bytes), self.options.clone(), document.project().clone());
        self.preview.catch_up_with(ctx, true, key, move || {
            let name = source_name(&path, &folder);
            Preview::new(&name, &bytes, import(&name, &bytes, &options, &project))
        });
        let size = (ctx.content_rect().size() - vec2(64.0, 64.0)).min(LARGEST).max(vec2(560.0, 360.0));
        // Enter belongs to whatever has the focus, or has only just lost it.
        let is_idle = !Popup::is_any_open(ctx) && ctx.memory(|memory| memory.focused().is_none());
        let is_entered = is_idle && ctx.input(|input| input.key_pressed(Key::Enter));
        let modal =
            Modal::new("import".into()).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                let (whole, _) = ui.allocate_exact_size(size, egui::Sense::hover());
                let (page, footer) = whole.split_top_bottom_at_y(whole.bottom() - ROW);
                self.page(&mut part(ui, "page", page.with_max_y(page.bottom() - GAP - GAP / 2.0)));
                let footer = &mut part(ui, "footer", footer);
                let buttons = |ui: &mut Ui| self.footer(ui, document, is_entered, refusal);
                footer.with_layout(Layout::right_to_left(Align::Center), buttons).inner
            });
        if modal.should_close() { Some(Answer::Cancel) } else { modal.inner }
    }

    fn page(&mut self, ui: &mut Ui) {
        ui.add(Label::new(egui::RichText::new(format!("Import {}", self.file_name)).heading()).truncate());
        ui.add_space(GAP / 2.0);
        let Some(Preview { import, readings, .. }) = self.preview.get() else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Reading the file", "");
        };
        options::show(ui, &mut self.options, import);
        ui.add_space(GAP);
        let answer = problems::questions(ui, import);
        let rest = ui.available_rect_before_wrap();
        let listed =
            (!readings.is_empty()).then(|| encodings::list(&mut part(ui, "encodings", rest), readings));
        if let Some(choice) = answer.or(listed.flatten()) {
            self.options.choose(choice);
            ui.ctx().request_repaint();
        }
        if import.has_failed() {
            return problems::list(&mut part(ui, "problems", rest), import);
        }
        let (top, bottom) =
            rest.split_top_bottom_at_y(rest.bottom() - problems::height(import).min(rest.height() * 0.4));
        self.changes.show(&mut part(ui, "changes", top), import);
        problems::list(&mut part(ui, "problems", bottom.with_min_y(bottom.top() + GAP)), import);
    }

    fn footer(
        &self,
        ui: &mut Ui,
        document: &Document,
        is_entered: bool,
        refusal: Option<&str>,
    ) -> Option<Answer> {
        let (palette, preview) =
            (palette(ui), self.preview.for_key(&(self.options.clone(), document.revision())));
        let ready = preview.filter(|preview| !preview.import.files.is_empty());
        let is_clicked =
            ui.add_enabled_ui(ready.is_some(), |ui| primary_button(ui, "Import")).inner.clicked();
        if ui.button("Cancel").clicked() {
            return Some(Answer::Cancel);
        }
        let ((glyph, colour), words) = match (refusal, preview) {
            (Some(why), _) => (palette.of_problem(true), why.to_owned()),
            (_, None) => ((icons::HOURGLASS_MEDIUM, palette.weak), "Working out what changes".to_owned()),
            (_, Some(Preview { import, .. })) if import.has_failed() => {
                (palette.of_problem(true), "Nothing can be imported until this is settled.".to_owned())
            }
            (_, Some(_)) if ready.is_none() => {
                ((icons::CHECK, palette.good), "The project has all of this already.".to_owned())
            }
            (_, Some(Preview { import, summary, .. })) => (
                (icons::CHECK, palette.good),
                format!("{summary}. This changes {}, as one undo step.", counted(import.files.len(), "file")),
            ),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(icon(glyph).color(colour));
            ui.add(Label::new(words).truncate());
        });
        let Preview { import, summary, .. } = ready.filter(|_| is_clicked || is_entered)?;
        let edit = Edit::Import { name: self.file_name.clone(), files: import.files.clone() };
        Some(Answer::Run(Command::Import { edit, summary: summary.clone(), then: first_look(import).into() }))
    }
}

/// Shows the first thing that the import changed.
fn first_look(import: &Import) -> Command {
    let changed = import.changes.iter().filter(|change| change.status != Status::Unchanged);
    let mut names = changed.map(|change| change.name.as_str());
    let is_named =
        |file: &str, name: &str| name == file || name.rsplit_once('.').is_some_and(|(set, _)| set == file);
    let first = names.next().and_then(|name| import.files.iter().find(|file| is_named(file.name(), name)));
    match first.or(import.files.first()) {
        Some(file) if import.kind != Some(Kind::Tags) => Command::show(file.path()),
        _ => Command::Reveal(Pane::Tags),
    }
}
