//! Recompiling after an edit, as the editor does.

use gasworks_runtime::*;

use crate::arena::*;
use crate::battle;

fn original() -> Project {
    let family = [("Gash", r#"(parent: "Bleed")"#), ("Scratch", r#"(parent: "Gash", chance: 0.1)"#)];
    project(&[battle::FILES, &family].concat())
}

fn edited(project: &Project, file: File<'_>) -> Project {
    let mut project = project.clone();
    insert(&mut project, file);
    project
}

fn events_of_a_fight(library: &Library) -> Vec<Event> {
    let mut arena = Arena::of(library, 1);
    arena.refusal("Gash");
    battle::fight(&mut arena, 10);
    arena.events()
}

#[test]
fn an_edit_recompiles_only_that_effect_and_its_children_and_plays_like_a_full_compile() {
    let project = original();
    let before = Library::compile(&project).unwrap();
    let edits: [(File<'_>, &[&str]); 5] = [
        (("Bleed", &instant("Damage", "Add", "3")), &["Bleed", "Gash", "Scratch"]),
        (("Gash", r#"(parent: "Bleed", chance: 0)"#), &["Gash", "Scratch"]),
        (("Rage", "(duration: Seconds(1))"), &["Rage"]),
        (("Growth.curve", "(keys: [(0, 9)])"), &[]),
        (("Fighter.actor", r#"(sets: ["Vitals"])"#), &[]),
    ];
    for (file, recompiled) in edits {
        let project = edited(&project, file);
        let after = before.after_edit(project.clone());
        let differing = after.ids().filter(|effect| !after.shares_effect(&before, *effect));
        assert_eq!(differing.map(|effect| after.name(effect)).collect::<Vec<_>>(), recompiled);
        assert_eq!(events_of_a_fight(&after), events_of_a_fight(&Library::compile(&project).unwrap()));
        assert_ne!(events_of_a_fight(&after), events_of_a_fight(&before));
    }
}

#[test]
fn an_edit_that_changes_names_plays_like_a_full_compile_too() {
    let project = original();
    let before = Library::compile(&project).unwrap();
    for file in [("Added", "()"), ("Added.attributes", r#"(attributes: [(name: "Armor")])"#)] {
        let project = edited(&project, file);
        let full = Library::compile(&project).unwrap();
        assert_eq!(events_of_a_fight(&before.after_edit(project)), events_of_a_fight(&full));
    }
}

#[test]
fn a_broken_effect_and_its_children_refuse_to_apply_until_it_is_mended() {
    let project = original();
    let broken =
        Library::compile(&project).unwrap().after_edit(edited(&project, ("Bleed", r#"(chance: "1 +")"#)));
    let mut arena = Arena::of(&broken, 0);
    assert_eq!(["Scratch", "Rage"].map(|effect| arena.refusal(effect)), [Some(Refusal::Broken), None]);
    let mended = broken.after_edit(project.clone());
    assert_eq!(events_of_a_fight(&mended), events_of_a_fight(&Library::compile(&project).unwrap()));
}
