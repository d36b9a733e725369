use gasworks_import::Options;
use gasworks_schemas::assets::NameKind;

use crate::fixture::{imported, imported_into};

const LIST: &str = "Table.tags.ron";

#[test]
fn an_ini_gives_tags_restricted_tags_and_comments() {
    let ini = r#"; Exported by hand.
[/Script/GameplayTags.GameplayTagsSettings]
InvalidTagCharacters="\"\',"
+CommonlyReplicatedTags=Never.Declared
+GameplayTagList=(Tag="Move.Jump.00",DevComment="")
GameplayTagList=(Tag="Item.Axe",DevComment="A \"big\" one, (two-handed); it\'s 重い")
+GameplayTagList=(Tag="item.Bow",DevComment="")  # checked
+GameplayTagList=(Tag="Move.Jump.00",DevComment="Said twice")
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
  +gameplaytaglist = ( DevComment = "Any order", Tag = Move.Run )
RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,Tag="Core",DevComment="Ours")"#;
    let tags = r#"(tags: {"Move.Jump.00": "Said twice", "Item.Axe": "A \"big\" one, (two-handed); it's 重い",
        "item.Bow": "", "Move.Run": "Any order", "Core": "Ours"})"#;
    imported(ini).is_quiet().holds(LIST, tags);
}

#[test]
fn a_line_can_take_an_entry_out_or_empty_the_list() {
    let lines = ["+(Tag=A)", "!ClearArray", "+(Tag=B)", "+(Tag=C)", "-(Tag=B)", "-(Tag=C)", "+(Tag=C)"];
    let ini = lines.map(|line| format!("{}GameplayTagList={}\n", &line[..1], &line[1..])).concat();
    imported(ini).holds(LIST, r#"(tags: {"C": ""})"#);
}

#[test]
fn a_bad_line_is_an_error_and_a_skipped_one_a_warning() {
    let with = |line: &str| imported(format!("+GameplayTagList=(Tag=Fine)\n{line}"));
    with(r#"+GameplayTagList=(Tag="Open,DevComment="")"#).fails(2, "cannot be read");
    with("+GameplayTagList=(Tag=“A”)").fails(2, "cannot be read");
    with("+GameplayTagList=(DevComment=\"\")").fails(2, "no `Tag`");
    with("+GameplayTagList=(Tag=A..B)").fails(2, "cannot be stored");
    with("+GameplayTagLst=(Tag=A)").warns(2, "declares no tags");
    with("+GameplayTagList (Tag A)").warns(2, "not understood");
    with("+GameplayTagTableList=/Game/Tags.Tags").warns(2, "are not read");
    imported("[Core.Log]\nLogNet=Verbose").fails(0, "no `GameplayTagList=` lines");
}

#[test]
fn redirects_may_form_chains_but_must_end_at_a_tag() {
    let pairs =
        [("A", "B"), ("B", "Now"), ("Ring", "Round"), ("Round", "Ring"), ("Lost", "Native"), ("A", "Now")];
    let lines =
        pairs.map(|(old, new)| format!("+GameplayTagRedirects=(OldTagName={old},NewTagName={new})\n"));
    let imported = imported(lines.concat() + "+GameplayTagList=(Tag=Now)");
    let kept =
        r#"(format: 1, redirects: [(kind: Tag, from: "A", to: "B"), (kind: Tag, from: "B", to: "Now")])"#;
    imported
        .holds("gasworks.ron", kept)
        .warns(3, "leads to no tag")
        .warns(5, "`Native`")
        .warns(6, "already leads");
}

#[test]
fn in_a_table_the_tag_column_counts() {
    let json = r#"[{"Name": "Row", "Tag": "A.B", "DevComment": "One, two"}, {"Name": "X", "Tag": "C"}]"#;
    for table in
        ["---,Tag,DevComment\nRow,A.B,\"One, two\"\nX,C,", ";devcomment;TAG\n1;One, two;A.B\n2;;C", json]
    {
        imported(table).is_quiet().holds(LIST, r#"(tags: {"A.B": "One, two", "C": ""})"#);
    }
}

#[test]
fn a_tag_that_is_declared_twice_keeps_its_first_spelling_and_both_comments() {
    let imported = imported("Tag,DevComment\nAmmo,Main\nAMMO,\nAmmo,Spare\nAmmo,Main");
    imported.holds(LIST, r#"(tags: {"Ammo": "Main; Spare"})"#).warns(3, "letter case").warns(4, "joined");
}

#[test]
fn a_known_tag_stays_in_its_list_and_only_a_comment_replaces_its_description() {
    let files = [("core/Core.tags.ron", r#"(tags: {"State.Sick": "Ill", "State.Well": "Fine"})"#)];
    let imported = imported_into(&files, "Tag,DevComment\nstate.sick,Green\nState.Well,");
    imported.holds(files[0].0, r#"(tags: {"State.Sick": "Green", "State.Well": "Fine"})"#);
    assert_eq!(imported.import.summary(), "1 tag changed, 1 tag unchanged");
    assert_eq!((imported.import.files.len(), &*imported.import.changes[0].detail), (1, "“Ill” → “Green”"));
    imported_into(&[("Other.tags.ron", "(tags: {")], "Tag\nA").fails(0, "Other.tags.ron cannot be read");
}

#[test]
fn a_redirect_with_a_name_that_cannot_be_held_is_left_out() {
    let pairs =
        [("Old", "A.B"), ("A.Typo ", "A.B"), ("A. B", "A.B"), ("A..B", "A.B"), ("", "A.B"), ("C", "A,B")];
    let lines =
        pairs.map(|(old, new)| format!("+GameplayTagRedirects=(OldTagName={old:?},NewTagName={new:?})\n"));
    let imported = imported(lines.concat() + "+GameplayTagList=(Tag=A.B)");
    imported.holds(LIST, r#"(tags: {"A.B": ""})"#);
    imported.holds("gasworks.ron", r#"(format: 1, redirects: [(kind: Tag, from: "Old", to: "A.B")])"#);
    (2..=6).for_each(|line| _ = imported.warns(line, "cannot be a tag"));
}

#[test]
fn importing_again_follows_a_rename() {
    let ini = "+GameplayTagList=(Tag=State.Stun.Hard)\n+GameplayTagList=(Tag=State.Wet)\n\
        +GameplayTagRedirects=(OldTagName=Dazed,NewTagName=State.Stun.Hard)\n";
    let renamed = imported(ini).renamed(NameKind::Tag, "State.Stun", "State.Daze");
    assert_eq!(renamed.then("Table.csv", &Options::default(), ini).is_quiet().import.files, []);
    let more =
        "+GameplayTagList=(Tag=State.Stun.Hard,DevComment=Long)\n+GameplayTagList=(Tag=State.Stun.Soft)";
    renamed
        .then("Table.csv", &Options::default(), more)
        .holds(LIST, r#"(tags: {"State.Daze.Hard": "Long", "State.Daze.Soft": "", "State.Wet": ""})"#);
}

#[test]
fn the_fence_of_a_pasted_table_is_no_tag() {
    imported("```csv\nTag,DevComment\nA,\n```").warns(4, "is no tag").holds(LIST, r#"(tags: {"A": ""})"#);
}
