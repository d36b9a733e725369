//! Works the editor as a user does. Widgets are found by the names that a screen reader says.

use std::path::Path;

use egui::accesskit::{Action, ActionRequest, Role};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, ViewportId};
use egui_kittest::kittest::NodeT;
use egui_kittest::{Harness, Node};
use gasworks::analysis::timeline::Timeline;
use gasworks::document::{Document, Edit};
use gasworks::ui::{App, FileDialogs, Preferences, show_graphs, wait_for_jobs};

use crate::sandbox::Sandbox;

/// Long enough that two calls of `click` are never a double click.
const FRAME_SECONDS: f32 = 0.1;

pub const POISON: &str = "venom/Poison.effect.ron";

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// The window, and how often a button of the mouse was pressed in it.
pub struct Editor(Harness<'static, Option<App>>, usize);

impl Editor {
    pub fn welcome() -> Self {
        Self::remembering(Preferences::default())
    }

    /// A new window with what this one would store on closing.
    pub fn restarted(&mut self) -> Self {
        let stored = ron::to_string(self.0.state_mut().as_mut().unwrap().preferences()).unwrap();
        Self::remembering(ron::from_str(&stored).unwrap())
    }

    pub fn remembering(mut preferences: Preferences) -> Self {
        // Fonts take effect in the frame after they are installed, so the first one draws nothing.
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.show(ui),
            None => {
                *app = Some(App::new(ui.ctx(), std::mem::take(&mut preferences), FileDialogs::Typed));
                wait_for_jobs(ui.ctx(), true);
                // Most tests of abilities are of their graphs.
                show_graphs(ui.ctx(), true);
            }
        };
        let builder = Harness::builder().with_size([1600.0, 1000.0]).with_step_dt(FRAME_SECONDS);
        let mut editor = Self(builder.renderer(super::textures::IconKeeper).build_ui_state(frame, None), 0);

        editor.frames(2);
        editor
    }

    pub fn on(project: &Sandbox) -> Self {
        let mut editor = Self::welcome();
        let ctx = editor.0.ctx.clone();
        editor.0.state_mut().as_mut().unwrap().adopt(&ctx, project.open());
        editor.frames(2);
        editor
    }

    pub(super) fn harness(&mut self) -> &mut Harness<'static, Option<App>> {
        &mut self.0
    }

    /// As the real window starts, with its recovery copies in `data`. Dropping it is a crash: nothing asks or tidies up.
    pub fn started(data: &Sandbox, project: Option<&Sandbox>) -> Self {
        let mut editor = Self::welcome();
        let (ctx, app) = (editor.0.ctx.clone(), editor.0.state_mut().as_mut().unwrap());
        app.keep_recovery_copies_in(data.path("recovery"));
        match project {
            Some(project) => app.adopt(&ctx, project.open()),
            None => assert!(app.open_interrupted(&ctx), "no project has edits to restore"),
        }
        editor.frames(3);
        editor
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        self.0.run_steps(count);
        self
    }

    /// For what another thread reports, such as a change on disk.
    #[track_caller]
    pub fn until(&mut self, happened: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..500 {
            if happened(self) {
                return self.frames(2);
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.frames(1);
        }
        panic!("it never happened; the window has {:?}", self.words());
    }

    /// Waits for the Tests pane's run, whose end wakes the window.
    #[track_caller]
    pub fn tested(&mut self) -> &mut Self {
        self.until(|editor| !editor.app().is_testing())
    }

    /// From now on a frame goes on without the jobs that it starts, as the real window does.
    pub fn leave_jobs_running(&mut self) -> &mut Self {
        wait_for_jobs(&self.0.ctx, false);
        self
    }

    #[track_caller]
    pub fn caught_up(&mut self) -> &mut Self {
        self.until(|editor| !editor.app().is_working())
    }

    /// Edits a file's text, and draws no frame.
    pub fn edit_text(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        let (ctx, text) = (self.0.ctx.clone(), self.text(path).replace(old, new));
        self.0
            .state_mut()
            .as_mut()
            .unwrap()
            .edit(&ctx, Edit::Retype { path: path.to_owned(), text })
            .unwrap();
        self
    }

    pub fn close_the_window(&mut self) -> &mut Self {
        self.0
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(egui::ViewportEvent::Close);
        self.frames(3)
    }

    pub fn drop_file(&mut self, path: &Path) -> &mut Self {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.to_owned())));
        self.frames(4)
    }

    /// What the last frame put on the clipboard.
    pub(super) fn copied(&self) -> Option<String> {
        self.0.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    }

    /// Where the last frame painted words and icons.
    pub(super) fn painted_text(&self) -> Vec<Rect> {
        let shapes = self.0.output().shapes.iter().map(|clipped| &clipped.shape);
        shapes
            .filter(|shape| matches!(shape, egui::Shape::Text(_)))
            .map(|it| it.visual_bounding_rect())
            .collect()
    }

    pub fn wants_repaint(&self) -> bool {
        self.0.output().viewport_output[&ViewportId::ROOT].repaint_delay != std::time::Duration::MAX
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.0.root().children_recursive().filter(|node| node.accesskit_node().role() != Role::TextRun)
    }

    /// Every widget's name, and all plain text.
    pub fn words(&self) -> Vec<String> {
        self.nodes().filter_map(|node| node.accesskit_node().label().or_else(|| node.value())).collect()
    }

    /// The widget of that name, or else the plain text. A `*` at the end stands for any ending.
    #[track_caller]
    fn node(&self, name: &str) -> Node<'_> {
        let fits = |text: Option<String>| {
            text.is_some_and(|text| {
                name.strip_suffix('*').map_or(text == name, |start| text.starts_with(start))
            })
        };
        let named = self.nodes().filter(|node| fits(node.accesskit_node().label())).last();
        let Some(node) = named.or_else(|| self.nodes().find(|node| fits(node.value()))) else {
            panic!("no `{name}` among {:?}", self.words())
        };
        node
    }

    fn is_in_view(&self, rect: Rect) -> bool {
        self.0.ctx.viewport(|viewport| {
            let mut widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            widgets.any(|widget| widget.rect == rect && widget.interact_rect == rect)
        })
    }

    /// Where a widget is, once it has been scrolled into view.
    #[track_caller]
    pub fn rect(&mut self, name: &str) -> Rect {
        let rect = self.node(name).rect();
        if self.is_in_view(rect) {
            return rect;
        }
        self.node(name).scroll_to_me();
        self.frames(1);
        // Scrolling takes a few frames, and a widget must have stopped moving before it is clicked.
        for _ in 0..20 {
            let before = self.frames(1).node(name).rect();
            if self.frames(1).node(name).rect() == before {
                return before;
            }
        }
        panic!("`{name}` keeps moving");
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.node(name).value().unwrap_or_default()
    }

    #[track_caller]
    pub fn is_focused(&self, name: &str) -> bool {
        self.node(name).is_focused()
    }

    pub fn has(&self, words: &str) -> bool {
        self.words().iter().any(|text| text.contains(words))
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        assert!(self.has(words), "no `{words}` among {:?}", self.words());
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Self {
        assert!(!self.has(words), "`{words}` is among {:?}", self.words());
        self
    }

    /// One frame with these events.
    pub(super) fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.0.input_mut().events.extend(events);
        self.frames(1)
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) -> &mut Self {
        self.1 += usize::from(pressed);
        self.send([Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }])
    }

    pub fn clicks(&self) -> usize {
        self.1
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton, times: usize) -> &mut Self {
        self.0.input_mut().events.push(Event::PointerMoved(pos));
        for _ in 0..times {
            self.button(pos, button, true).button(pos, button, false);
        }
        self.frames(2)
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        let pos = self.rect(name).center();
        self.click_at(pos, PointerButton::Primary, 1)
    }

    #[track_caller]
    pub fn right_click(&mut self, name: &str) -> &mut Self {
        let pos = self.rect(name).center();
        self.click_at(pos, PointerButton::Secondary, 1)
    }

    /// Opens every section and arrow at once, as a screen reader would, and then those that were inside.
    pub fn unfold_everything(&mut self) -> &mut Self {
        for _ in 0..10 {
            let folded =
                self.nodes().filter(|node| node.accesskit_node().data().is_expanded() == Some(false));
            let clicks: Vec<Event> = folded
                .map(|node| {
                    let (target_node, target_tree) = node.accesskit_node().locate();
                    Event::AccessKitActionRequest(ActionRequest {
                        action: Action::Click,
                        target_node,
                        target_tree,
                        data: None,
                    })
                })
                .collect();
            if clicks.is_empty() {
                return self;
            }
            self.send(clicks).frames(1);
        }
        panic!("something will not unfold among {:?}", self.words());
    }

    /// Takes several frames on the way, as a hand does.
    pub fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.send([Event::PointerMoved(from)]).button(from, PointerButton::Primary, true);
        for share in [0.4, 0.6, 0.8, 1.0, 1.0] {
            self.send([Event::PointerMoved(from.lerp(to, share))]);
        }
        self.button(to, PointerButton::Primary, false).frames(2)
    }

    #[track_caller]
    pub fn drag_onto(&mut self, name: &str, target: &str) -> &mut Self {
        let (to, from) = (self.rect(target).center(), self.rect(name).center());
        self.drag(from, to)
    }

    pub fn keys(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([Event::ModifiersChanged(modifiers), event(true)]);
        self.send([event(false), Event::ModifiersChanged(Modifiers::NONE)]).frames(1)
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.keys(Modifiers::NONE, key)
    }

    /// Keeps a key down for so many frames.
    pub fn hold(&mut self, key: Key, frames: usize) -> &mut Self {
        let modifiers = Modifiers::NONE;
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([event(true)]).frames(frames - 1).send([event(false)]).frames(1)
    }

    pub fn point_at(&mut self, pos: Pos2) -> &mut Self {
        self.send([Event::PointerMoved(pos)]).frames(1)
    }

    pub fn ctrl(&mut self, key: Key) -> &mut Self {
        self.keys(Modifiers::COMMAND, key)
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.send([Event::Text(text.to_owned())]).frames(1)
    }

    /// A frame for each character, so that every half-typed state reaches the editor.
    pub fn type_slowly(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|c| _ = self.send([Event::Text(c.into())]));
        self.frames(1)
    }

    pub fn enter(&mut self, text: &str) -> &mut Self {
        self.send([Event::Text(text.to_owned())]).press(Key::Enter)
    }

    pub fn enter_path(&mut self, path: &Path) -> &mut Self {
        self.enter(path.to_str().unwrap())
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).ctrl(Key::A).enter(text)
    }

    #[track_caller]
    pub fn pick(&mut self, picker: &str, name: &str) -> &mut Self {
        self.click(picker).enter(name)
    }

    pub fn go_to(&mut self, name: &str) -> &mut Self {
        self.ctrl(Key::P).enter(name)
    }

    pub fn undo(&mut self) -> &mut Self {
        self.ctrl(Key::Z)
    }

    pub fn save(&mut self) -> &mut Self {
        self.ctrl(Key::S)
    }

    fn app(&self) -> &App {
        self.0.state().as_ref().unwrap()
    }

    pub fn document(&self) -> &Document {
        self.app().document().expect("no project is open")
    }

    pub fn timeline(&self) -> &Timeline {
        self.app().timeline().unwrap()
    }

    /// Asserts the last plotted value of the dummy's health.
    #[track_caller]
    pub fn health_ends_at(&mut self, expected: f64) -> &mut Self {
        let points = &self.timeline().attribute("dummy", "Health").expect("no lane for Health").points;
        assert_eq!(points.last().unwrap().current, expected, "{points:?}");
        self
    }

    /// A file as the editor holds it, saved or not.
    pub fn text(&self, path: &str) -> &str {
        self.document().project().file(path).map_or("", |file| file.text())
    }

    #[track_caller]
    pub fn wrote(&mut self, path: &str, text: &str) -> &mut Self {
        assert!(
            self.text(path).contains(text),
            "no `{text}` in {path}:\n{}\n{:?}",
            self.text(path),
            self.words()
        );
        self
    }

    /// Asserts that there is nothing to save and nothing to undo.
    #[track_caller]
    pub fn is_untouched(&mut self) -> &mut Self {
        assert_eq!(self.document().unsaved().collect::<Vec<_>>(), [""; 0]);
        assert_eq!(self.document().undo_label(), None);
        self
    }
}
