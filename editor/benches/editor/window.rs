//! The real window with no display. A frame is egui's pass and its tessellation.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Context, Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use gasworks::document::Document;
use gasworks::ui::{App, FileDialogs, Preferences, show_graphs};

pub struct Window {
    pub ctx: Context,
    pub app: App,
    frames: u32,
}

impl Window {
    pub fn empty() -> Self {
        let ctx = Context::default();
        show_graphs(&ctx, true);
        let app = App::new(&ctx, Preferences::default(), FileDialogs::Typed);
        let mut window = Self { ctx, app, frames: 0 };
        window.settle();
        window
    }

    pub fn on(folder: &Path) -> Self {
        let mut window = Self::empty();
        window.app.adopt(&window.ctx, Document::open(folder).unwrap());
        window.settle();
        window
    }

    pub fn document(&self) -> &Document {
        self.app.document().unwrap()
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> FullOutput {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(f64::from(self.frames) / 60.0),
            events: events.into_iter().collect(),
            ..RawInput::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        std::hint::black_box(
            self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
        );
        output.textures_delta.clear();
        output
    }

    /// Does something, and draws the frame that shows its run. While a job plays that, frames come at 60 Hz.
    pub fn act_and_show(&mut self, act: impl FnOnce(&mut App, &Context)) {
        let mut began = Instant::now();
        act(&mut self.app, &self.ctx);
        loop {
            if self.app.is_playing_again() {
                std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(began.elapsed()));
            }
            began = Instant::now();
            self.frame([]);
            if !self.app.is_playing_again() {
                return;
            }
        }
    }

    /// Draws frames until no job but the tests is left.
    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.frame([]);
            while self.app.is_working() {
                std::thread::sleep(Duration::from_millis(10));
                self.frame([]);
            }
        }
    }

    /// Waits for the tests too, so that they do not run on into what is timed next.
    pub fn rest(&mut self) {
        while self.app.is_testing() {
            std::thread::sleep(Duration::from_millis(10));
            self.frame([]);
        }
    }

    /// The widget with that name for a screen reader. A `*` at the end stands for any ending.
    pub fn find(&mut self, name: &str) -> Rect {
        self.ctx.enable_accesskit();
        let tree = self.frame([]).platform_output.accesskit_update.take().unwrap();
        self.ctx.disable_accesskit();
        let fits =
            |label: &str| name.strip_suffix('*').map_or(label == name, |start| label.starts_with(start));
        let labels = || tree.nodes.iter().filter_map(|(_, node)| Some((node.label()?, node.bounds()?)));
        let found = labels().filter(|(label, _)| fits(label)).min_by(|a, b| a.1.y0.total_cmp(&b.1.y0));
        let (_, area) = found
            .unwrap_or_else(|| panic!("no `{name}` among {:?}", labels().map(|it| it.0).collect::<Vec<_>>()));
        Rect::from_min_max(pos2(area.x0 as f32, area.y0 as f32), pos2(area.x1 as f32, area.y1 as f32))
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame([Event::PointerMoved(pos)]);
        self.frame([Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
    }

    pub fn click(&mut self, name: &str) {
        let pos = self.find(name).center();
        [true, false].into_iter().for_each(|pressed| self.button(pos, PointerButton::Primary, pressed));
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frame([Event::ModifiersChanged(modifiers), stroke(modifiers, key, true)]);
        self.frame([stroke(modifiers, key, false), Event::ModifiersChanged(Modifiers::NONE)]);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.to_owned())]);
        self.settle();
    }

    pub fn go_to(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.type_text(name);
        self.press(Modifiers::NONE, Key::Enter);
    }
}

pub fn stroke(modifiers: Modifiers, key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}
