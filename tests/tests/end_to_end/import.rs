//! `gasworks import tags`

use gasworks_schemas::assets::{Asset, NameKind};

use crate::sandbox::Sandbox;

const IMPORT: &str = "import tags Tags.ini --into .";

const ODDITIES: &str = r#"; Exported by hand.
[/Script/GameplayTags.GameplayTagsSettings]
ImportTagsFromConfig=True
InvalidTagCharacters="\"\',"
+CommonlyReplicatedTags=Never.Declared
+GameplayTagRedirects=(OldTagName="Move.Hop",NewTagName="Move.Jump.00")
+GameplayTagList=(Tag="Move.Jump.00",DevComment="")
GameplayTagList=(Tag="Item.Axe",DevComment="A \"big\" one, (two-handed); it\'s 重い")
+GameplayTagList=(Tag="item.Bow",DevComment="")  # checked
+GameplayTagList=(Tag="Move.Jump.00",DevComment="Said twice")
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
  +GameplayTagList = ( DevComment = "Any order", Tag = Move.Run )
"#;

fn listed(project: &Sandbox, path: &str) -> Vec<[String; 2]> {
    let document = project.open();
    let Some(Asset::Tags(list)) = document.project().asset(path) else { panic!("no {path}") };
    list.tags.iter().map(|(tag, description)| [tag.clone(), description.clone()]).collect()
}

fn importing(ini: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::poisoning().with("Tags.ini", ini)
}

#[test]
fn tags_come_with_their_comments_and_redirects_however_the_file_was_saved() {
    let utf16 = format!("\u{feff}{ODDITIES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", ODDITIES.replace('\n', "\r\n"));
    for ini in [ODDITIES.as_bytes().to_vec(), windows.into_bytes(), utf16] {
        let project = importing(ini);
        let ran =
            project.gasworks(IMPORT).exits(0).says("4 tags added, 0 descriptions updated, 1 redirect added");
        assert_eq!(ran.stderr, "");
        let expected = [
            ["Move.Jump.00", "Said twice"],
            ["Item.Axe", "A \"big\" one, (two-handed); it's 重い"],
            ["item.Bow", ""],
            ["Move.Run", "Any order"],
        ];
        assert_eq!(listed(&project, "Tags.tags.ron"), expected);
        let document = project.open();
        let find = |tag| document.names().find(NameKind::Tag, tag).unwrap();
        assert_eq!(find("Move.Hop"), find("Move.Jump.00"));
        project.gasworks("check .").exits(0);
    }
}

#[test]
fn importing_twice_changes_nothing() {
    let project = importing(ODDITIES);
    project.gasworks(IMPORT).exits(0);
    project
        .gasworks_changing_nothing(IMPORT)
        .exits(0)
        .says("0 tags added, 0 descriptions updated, 0 redirects");
}

#[test]
fn a_known_tag_stays_in_its_list_and_only_a_comment_replaces_its_description() {
    let project = importing(r#"+GameplayTagList=(Tag="state.poisoned",DevComment="")"#);
    project.gasworks_changing_nothing(IMPORT).exits(0);
    project.replace("Tags.ini", r#"DevComment="""#, r#"DevComment="Green""#);
    project.gasworks(IMPORT).exits(0).says("0 tags added, 1 description updated");
    assert_eq!(listed(&project, "Core.tags.ron"), [["State.Poisoned", "Green"]]);
}

#[test]
fn a_line_can_take_an_entry_out_or_empty_the_list() {
    let lines = [
        "+GameplayTagList=(Tag=A)",
        "!GameplayTagList=ClearArray",
        "+GameplayTagList=(Tag=B)",
        "+GameplayTagList=(Tag=C)",
        "-GameplayTagList=(Tag=B)",
    ];
    let project = importing(lines.join("\n"));
    project.gasworks(IMPORT).exits(0);
    assert_eq!(listed(&project, "Tags.tags.ron"), [["C", ""]]);
}

#[test]
fn one_bad_line_imports_nothing_and_is_pointed_at() {
    for value in [
        &br#"(Tag="Open,DevComment="")"#[..],
        br#"(Tag="A..B")"#,
        b"(DevComment=\"\")",
        b"(Tag=\"Caf\xe9\")",
        "(Tag=“A”)".as_bytes(),
    ] {
        let project = importing([b"+GameplayTagList=(Tag=\"Fine\")\n+GameplayTagList=", value].concat());
        project.gasworks_changing_nothing(IMPORT).exits(1).complains("Tags.ini:2:").complains("help:");
    }
}

#[test]
fn tags_that_are_left_out_get_a_warning() {
    for line in [
        "+GameplayTagLst=(Tag=\"A\")",
        "+GameplayTagList: (Tag=\"A\")",
        "+GameplayTagTableList=/Game/Tags.Tags",
    ] {
        let project = importing(format!("+GameplayTagList=(Tag=\"Fine\")\n{line}"));
        project.gasworks(IMPORT).exits(0).says("1 tag added").complains("warning").complains("Tags.ini:2:1");
    }
}

#[test]
fn a_file_without_tags_is_exit_1_and_a_missing_one_exit_2() {
    importing("[Core.Log]\nLogNet=Verbose")
        .gasworks_changing_nothing(IMPORT)
        .exits(1)
        .complains("GameplayTagList");
    Sandbox::poisoning().gasworks_changing_nothing(IMPORT).exits(2).complains("cannot read Tags.ini");
}

#[test]
fn a_broken_tag_list_is_never_overwritten() {
    let project = importing(ODDITIES).with("Tags.tags.ron", "(tags: {");
    project.gasworks_changing_nothing(IMPORT).exits(1).complains("Tags.tags.ron");
}
