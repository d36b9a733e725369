//! The manual inside the editor.

use egui::{Event, Key, PointerButton, vec2};
use gasworks::manual::{self, Block, Link, Place, Text};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::help::topics;

use super::driver::Editor;
use super::graph::{CHAIN, open};
use crate::sandbox::{Sandbox, files_in, repository};

impl Editor {
    #[track_caller]
    fn reads(&mut self, trail: &str) -> &mut Self {
        assert_eq!(self.frames(1).value("On this page"), trail);
        self
    }

    #[track_caller]
    fn f1_over(&mut self, name: &str) -> &mut Self {
        let over = self.rect(name).center();
        self.point_at(over).press(Key::F1)
    }
}

fn texts(block: &Block) -> &[Text] {
    match block {
        Block::Heading { text, .. } | Block::Paragraph { text, .. } => std::slice::from_ref(text),
        Block::Row { cells, .. } => cells,
        Block::Code { .. } | Block::Picture { .. } => &[],
    }
}

#[test]
fn every_page_is_built_in_and_its_links_and_pictures_lead_somewhere() {
    let on_disk = files_in(&repository("docs")).into_keys().filter(|name| name.ends_with(".md"));
    let mut broken: Vec<String> =
        on_disk.filter(|name| manual::page(&name.replace('\\', "/")).is_none()).collect();
    for page in manual::pages() {
        for block in page.blocks() {
            if let Block::Picture { name, .. } = block
                && manual::picture(page, name).is_none()
            {
                broken.push(format!("{} shows {name}", page.path));
            }
            for written in
                texts(block).iter().flat_map(|text| &text.spans).filter_map(|span| span.link.as_ref())
            {
                let is_sound = match Link::on(page, written) {
                    Link::Manual(place) => place.find().is_some(),
                    Link::Source(path) => repository(&path).exists(),
                    Link::Web(address) => address == *written,
                };
                if !is_sound {
                    broken.push(format!("{} links to {written}", page.path));
                }
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_kind_of_asset_has_a_heading_and_every_field_and_choice_a_row_or_a_heading_of_its_name() {
    for kind in AssetKind::NAMED.iter().chain([&AssetKind::Settings]) {
        let spot = Place::of_asset(*kind).find().unwrap_or_else(|| panic!("{kind:?} has no place"));
        assert!(matches!(spot.page.blocks()[spot.block], Block::Heading { .. }));
    }
    for topic in topics() {
        for entry in &topic.entries {
            let whole = format!("{}.{}", topic.name, entry.name);
            let spot = Place::of_field(&topic.name, &entry.name).find().expect(&whole);
            let name = texts(&spot.page.blocks()[spot.block])[0].plain();
            assert!(name == entry.name || name == whole, "{whole} leads to {name}");
        }
    }
}

#[test]
fn the_question_mark_of_every_pane_and_each_item_of_the_help_menu_lead_to_a_heading() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let words = editor.click("View").words();
    let panes = words
        .iter()
        .filter(|words| !words.starts_with("Help on"))
        .filter_map(|words| words.strip_suffix(" pane"));
    let panes: Vec<&str> = panes.collect();
    assert!(panes.contains(&"Matrix"), "{panes:?}");
    editor.press(Key::Escape);
    for pane in panes {
        editor
            .click(&format!("{pane} tab"))
            .click(&format!("Help on the {pane} pane"))
            .lacks("The manual has no");
        assert_ne!(editor.value("On this page"), "The manual", "{pane}");
    }
    editor.reads("The editor › The matrix");
    for item in ["Keys", "Formulas", "Formula functions", "Glossary"] {
        editor.click("Help").click(item).lacks("The manual has no").click("Close the manual");
    }
}

#[test]
fn f1_leads_to_the_field_or_else_the_pane_and_work_goes_on_beside_it() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.f1_over("modifiers 1 magnitude").reads("Reference › Modifier");
    editor.f1_over("period every").reads("Reference › Period");
    editor.f1_over("Poison.effect.ron").reads("The editor › The project list");
    editor.f1_over("Poison tab").reads("Fields");
    editor.fill("duration 1", "5").health_ends_at(100.0 - 5.0 * 4.0).reads("Fields");
    assert!(!editor.tested().frames(15).wants_repaint());
}

#[test]
fn the_stage_keeps_room_for_its_controls_beside_the_manual_and_gives_it_back() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.harness().set_size(vec2(1280.0, 720.0));
    let before = editor.frames(3).rect("Stage tab");
    editor.click("Help on the Stage pane").frames(2);
    assert!(editor.rect("Edit walls").right() < editor.rect("Back in the manual").left());
    assert_eq!(editor.click("Close the manual").frames(2).rect("Stage tab"), before);
}

#[test]
fn f1_leads_to_a_node_and_to_its_fields() {
    let (_project, mut editor) = open(CHAIN);
    let node = editor.grip("wait");
    editor.point_at(node).press(Key::F1).reads("Nodes › WaitDelay").click("Close the manual");
    editor.select_node("hit");
    let field =
        editor.words().into_iter().find(|name| name.starts_with("graph nodes") && name.ends_with(" effect"));
    editor.f1_over(&field.unwrap()).reads("Nodes › ApplyEffect");
}

#[test]
fn the_help_of_a_field_has_a_link_to_its_row() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let label = editor.rect("Duration").center();
    let more = editor.point_at(label).frames(8).rect("More (F1)").center();
    for share in [0.3, 0.6, 1.0] {
        editor.send([Event::PointerMoved(label.lerp(more, share))]);
    }
    editor.click_at(more, PointerButton::Primary, 1).reads("Reference › Effect");
    editor.shows(&gasworks_schemas::help::help("Effect", "duration").unwrap().text.replace('`', ""));
}

#[test]
fn links_the_search_and_back_work_with_no_project() {
    let mut editor = Editor::welcome();
    editor.press(Key::F1).reads("The manual").click("Glossary").reads("Glossary");
    editor.click("Back in the manual").reads("The manual").click("Forward in the manual").reads("Glossary");
    editor.fill("Search the manual", "wait delay").reads("Nodes › WaitDelay");
    editor.click("Back in the manual").shows("Read Nodes › WaitDelay");
    editor.fill("Search the manual", "zzzz").shows("No page has all of these words").press(Key::Escape);
    editor.reads("Glossary");
}

#[test]
fn go_to_finds_a_heading_and_only_what_is_in_view_is_laid_out_within_the_panel() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Help: Reference › Stacking").reads("Reference › Stacking").lacks("The square root.");
    let panel = editor.rect("On this page");
    let inside = editor
        .painted_text()
        .into_iter()
        .filter(|text| text.left() > panel.left() && text.top() > panel.top());
    let rights: Vec<f32> = inside.map(|text| text.right()).collect();
    assert!(rights.len() > 10 && rights.iter().all(|right| *right <= panel.right() + 8.0), "{rights:?}");

    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, 400.0),
        phase: egui::TouchPhase::Move,
        modifiers: egui::Modifiers::NONE,
    };
    let heading = |editor: &mut Editor| {
        let shapes = editor.harness().output().shapes.iter();
        let top = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            egui::Shape::Text(text)
                if text.galley.text() == "Stacking" && text.pos.x > panel.left() - 1.0 =>
            {
                Some(text.pos.y)
            }
            _ => None,
        };
        shapes.filter_map(top).reduce(f32::min).unwrap()
    };
    let before = heading(&mut editor);
    editor.point_at(panel.center() + vec2(0.0, 200.0)).send([wheel]).frames(8);
    assert!((heading(&mut editor) - before - 400.0).abs() < 3.0, "the page jumped as it scrolled up");
}

#[test]
fn a_link_to_a_sample_file_shows_it_and_one_to_the_source_says_where_it_is() {
    let page = manual::page("lab/why.md").unwrap();
    let Link::Manual(place) = Link::on(page, "../../sample-project/Playground.scenario.ron") else {
        panic!()
    };
    assert!(place.find().unwrap().page.blocks().last().unwrap().plain().contains("\"player\""));
    assert_eq!(Link::on(page, "../../runtime/examples/"), Link::Source("runtime/examples".to_owned()));
}

#[test]
fn a_search_whose_words_are_nowhere_together_finds_the_most_of_them() {
    assert!(!gasworks::manual::search("critical zebra").is_empty());
    assert!(gasworks::manual::search("critical zebra giraffe").is_empty());
}
