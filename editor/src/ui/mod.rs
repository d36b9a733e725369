//! The editor's window. Panels only read the document; what they want changed, they send as a [`Command`].

mod app;
mod command;
mod fonts;
mod forms;
mod graph;
mod help;
mod jobs;
mod keys;
mod panes;
mod preferences;
mod preview;
mod scroll;
mod session;
mod sheet;
mod shell;
mod sweep;
mod table;
mod theme;
mod widgets;
mod workspace;

use std::path::PathBuf;

pub use app::App;
use command::Command;
pub use jobs::wait_for_jobs;
pub use preferences::Preferences;
pub use sheet::show_graphs;
pub use shell::FileDialogs;

use crate::document::Document;

pub(crate) fn launch(project: Option<PathBuf>, recording: Option<PathBuf>) -> Result<(), String> {
    let document = project.as_deref().map(Document::open).transpose()?;
    recording.as_deref().map(crate::analysis::tail::Tail::open).transpose()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("gasworks")
        .with_title("Gasworks")
        .with_icon(theme::window_icon());
    let viewport = viewport.with_inner_size([1280.0, 720.0]).with_min_inner_size([900.0, 540.0]);
    let start = |context: &eframe::CreationContext<'_>| {
        let preferences = context
            .storage
            .and_then(|storage| eframe::get_value(storage, eframe::APP_KEY))
            .unwrap_or_default();
        let mut app = App::new(&context.egui_ctx, preferences, FileDialogs::Native);
        if let Some(folders) = directories::ProjectDirs::from("", "", "gasworks") {
            app.keep_recovery_copies_in(folders.data_local_dir().join("recovery"));
        }
        match document {
            Some(document) => app.adopt(&context.egui_ctx, document),
            None if app.open_interrupted(&context.egui_ctx) => {}
            // A recording plays in a project.
            None if recording.is_some() => app.open_last_or_sample(&context.egui_ctx),
            None => {}
        }
        recording.as_deref().map(|path| app.open_recording(&context.egui_ctx, path)).transpose()?;
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let options = eframe::NativeOptions {
        viewport,
        // The Quit of winit's own menu takes Cmd+Q, and ends the process with no chance to ask about unsaved edits.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    eframe::run_native("gasworks", options, Box::new(start)).map_err(explain)
}

fn explain(error: eframe::Error) -> String {
    const NO_DISPLAY: &str = "The other commands need no display; see `gasworks --help`";
    const NO_OPENGL: &str = "The editor needs OpenGL 2.0 or later. Install or update the graphics driver; in a \
                             virtual machine or on a remote desktop, turn on 3D acceleration";
    let (error, advice) = match error {
        eframe::Error::AppCreation(cause) => return cause.to_string(),
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => (error.to_string(), NO_DISPLAY),
        // Its own words list every setting that was asked for.
        eframe::Error::NoGlutinConfigs(_, cause) => (format!("OpenGL did not start ({cause})"), NO_OPENGL),
        _ => (error.to_string(), NO_OPENGL),
    };
    // The window system's own words come last, after the place in its source.
    let error = error
        .rsplit_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*error, |(_, cause)| cause);
    format!("cannot open a window: {error}\n{advice}")
}
