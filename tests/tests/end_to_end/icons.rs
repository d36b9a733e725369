//! The images in a project's folder, and what the check says of icons.

use gasworks_runtime::Library;
use gasworks_schemas::Project;

use crate::sandbox::Sandbox;

/// All black.
pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![0; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

fn with_icon(icon: &str) -> Sandbox {
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("icons/fire.png", png(2, 2))
        .with("Burn.effect.ron", format!("(\n    display: (icon: {icon:?}),\n)"))
}

fn icon_warnings(project: &Project) -> Vec<String> {
    let found = project.check().into_iter().filter(|found| found.message().contains("icon"));
    found.inspect(|found| assert!(!found.is_error())).map(|found| found.message().to_owned()).collect()
}

#[test]
fn the_check_says_what_is_wrong_with_an_icon_and_where() {
    for (icon, problem) in [
        ("icons/ice.png", "is missing"),
        ("icons/Fire.png", "is missing"),
        ("../fire.png", "is outside the project"),
        ("icons/../../fire.png", "is outside the project"),
        ("/art/fire.png", "is outside the project"),
        ("C:\\art\\fire.png", "is outside the project"),
        ("icons\\fire.png", "has a backslash"),
        ("icons", "does not name an image"),
        ("icons/huge.png", "is larger than 4 MiB"),
    ] {
        let project = with_icon(icon).with("icons/huge.png", vec![0; (4 << 20) + 1]);
        let loaded = Project::load(project.folder()).unwrap();
        assert_eq!(icon_warnings(&loaded), [format!("the icon `{icon}` {problem}")]);
        let warning = loaded.check().into_iter().find(|found| found.message().contains("icon")).unwrap();
        assert_eq!(project.read(warning.file())[warning.span()], format!("{icon:?}"));
    }
}

#[test]
fn an_icon_that_is_there_is_no_problem() {
    for icon in ["icons/fire.png", "./icons/fire.png", "icons/../icons/fire.png", "art/é.SVG", ""] {
        let project = with_icon(icon).with("art/e\u{301}.SVG", "<svg/>");
        assert_eq!(icon_warnings(&Project::load(project.folder()).unwrap()), [""; 0], "{icon}");
    }
}

#[test]
fn only_a_folder_is_asked_for_its_icons() {
    let loaded = Project::load(with_icon("icons/ice.png").folder()).unwrap();
    let in_memory = Project::of(loaded.files().cloned().collect(), Vec::new());
    let bundled = Library::from_bundle(&Library::compile(&loaded).unwrap().to_exact_bundle()).unwrap();
    assert_eq!(in_memory, loaded);
    let counts = [&loaded, &in_memory, bundled.checked().project()].map(|each| icon_warnings(each).len());
    assert_eq!(counts, [1, 0, 0]);
}

#[test]
fn an_open_project_follows_its_images_with_nothing_to_save_or_undo() {
    let project = with_icon("icons/ice.png");
    let mut document = project.open();
    let mut warnings = || {
        document.reload().unwrap();
        assert_eq!((document.unsaved().count(), document.undo_label()), (0, None));
        document.checked().diagnostics().filter(|found| found.message().contains("icon")).count()
    };
    assert_eq!(warnings(), 1);
    project.write("icons/ice.png", png(2, 2));
    assert_eq!(warnings(), 0);
    std::fs::remove_file(project.path("icons/ice.png")).unwrap();
    assert_eq!(warnings(), 1);
}
