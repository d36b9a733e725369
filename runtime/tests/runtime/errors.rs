//! A game's mistakes are error values, and change nothing.

use gasworks_runtime::*;

use crate::arena::*;

const AURA: File<'_> = ("Aura", "(duration: Seconds(1))");

fn calls_on_effect(arena: &mut Arena, effect: EffectHandle) -> [Option<Error>; 6] {
    let mut game = arena.drive();
    [
        game.effect(effect).err(),
        game.remove(effect).err(),
        game.remove_stacks(effect, 1).err(),
        game.set_level(effect, 2.0).err(),
        game.set_caller(effect, "Data", 2.0).err(),
        game.set_remaining(effect, seconds(1.0)).err(),
    ]
}

#[test]
fn a_stale_handle_is_an_error_and_never_names_a_later_effect() {
    let mut arena = Arena::new(&[AURA]);
    let stale = arena.apply("Aura").unwrap();
    arena.until(1.0);
    arena.apply("Aura");
    assert_eq!(calls_on_effect(&mut arena, stale), [const { Some(Error::NoSuchEffect) }; 6]);
}

#[test]
fn a_despawned_or_made_up_actor_is_an_error() {
    let mut arena = Arena::new(&[AURA]);
    let (aura, spec) = (arena.apply("Aura").unwrap(), arena.spec("Aura"));
    arena.drive().despawn(aura.actor()).unwrap();
    assert_eq!(calls_on_effect(&mut arena, aura), [const { Some(Error::NoSuchActor) }; 6]);
    arena.until(100.0);
    arena.spawn();
    let before = arena.world.save();
    for actor in [aura.actor(), ActorId::from_bits(0), ActorId::from_bits(u64::MAX)] {
        assert_eq!(arena.world.checkpoint(actor).err(), Some(Error::NoSuchActor));
        let mut game = arena.drive();
        let errors = [
            game.current(actor, "Stat").err(),
            game.tag_count(actor, "Red").err(),
            game.stacks(actor, "Aura").err(),
            game.spec("Aura", actor).err(),
            game.apply(&spec, actor).err(),
            game.set_base(actor, "Stat", 1.0).err(),
            game.add_tag(actor, "Red").err(),
            game.remove_tag(actor, "Red").err(),
            game.add_set(actor, "Vitals").err(),
            game.remove_set(actor, "Vitals").err(),
            game.remove_matching(actor, &EffectFilter::default()).err(),
            game.despawn(actor).err(),
        ];
        assert_eq!(errors, [const { Some(Error::NoSuchActor) }; 12]);
    }
    assert_eq!(arena.world.save(), before);
}

#[test]
fn ids_and_handles_survive_being_numbers() {
    let aura = Arena::new(&[AURA]).apply("Aura").unwrap();
    assert_eq!(EffectHandle::from_bits(aura.to_bits()), aura);
}

#[test]
fn an_id_that_the_library_does_not_have_is_an_error() {
    let bigger = Arena::new(&[
        AURA,
        ("Zeal", "()"),
        ("gasworks", r#"(format: 1, context: ["a", "b", "c"])"#),
        ("More.tags", r#"(tags: {"Zebra": ""})"#),
        ("Zoo.attributes", r#"(attributes: [(name: "Zebras")])"#),
        ("Zombie.actor", "()"),
        ("Zigzag.curve", "(keys: [(0, 0)])"),
    ]);
    let mut arena = Arena::new(&[AURA]);
    let (dummy, spec, all) = (arena.dummy, arena.spec("Aura"), EffectFilter::default);
    let (tag, effect): (TagId, EffectId) = (bigger.id("Zebra"), bigger.id("Zeal"));
    let mut game = arena.drive();
    let errors = [
        game.library().curve(bigger.id::<CurveId>("Zigzag"), 0.0).err(),
        game.current(dummy, bigger.id::<AttributeId>("Zebras")).err(),
        game.add_set(dummy, bigger.id::<SetId>("Zoo")).err(),
        game.spawn(bigger.id::<TemplateId>("Zombie")).err(),
        game.add_tag(dummy, tag).err(),
        game.spec(effect, dummy).err(),
        game.apply(&bigger.spec("Aura"), dummy).err(),
        game.apply(&spec.clone().with_grant(tag), dummy).err(),
        game.apply(&spec.with_context(Context::default().with_field(bigger.id("c"), 1.0)), dummy).err(),
        game.remove_matching(dummy, &all().effect(effect)).err(),
        game.remove_matching(dummy, &all().no_tag(&[tag])).err(),
    ];
    assert_eq!(errors, [const { Some(Error::OtherLibrary) }; 11]);
}

#[test]
fn an_unknown_name_is_an_error_that_suggests_the_nearest() {
    let arena = Arena::new(&[]);
    let error = arena.world.current(arena.dummy, "Helth").unwrap_err();
    assert_eq!(error.to_string(), "no attribute `Helth`; did you mean `Health`?");
}

#[test]
fn a_derived_or_missing_attribute_cannot_be_written() {
    let mut arena = Arena::new(&[("Ship.attributes", r#"(attributes: [(name: "Hull")])"#)]);
    let dummy = arena.dummy;
    for (name, error) in [("Power", Error::DerivedAttribute), ("Hull", Error::MissingAttribute)] {
        let attribute = arena.id(name);
        assert_eq!(arena.drive().set_base(dummy, attribute, 1.0), Err(error.clone()));
        assert_eq!(arena.drive().spawn_with("Fighter", &[(attribute, 1.0)]), Err(error));
    }
    assert_eq!(arena.world.actors().count(), 2);
}

#[test]
fn a_spec_needs_a_stack() {
    let mut arena = Arena::new(&[AURA]);
    assert_eq!(arena.try_spec(arena.spec("Aura").with_stacks(0)), Err(Error::InvalidNumber));
}

#[test]
fn a_project_with_errors_does_not_compile() {
    let error =
        Library::compile(&project(&[("Bad", r#"(grants: ["Undeclared"], chance: "Helth")"#)])).unwrap_err();
    assert_eq!(error.errors().len(), 2);
}
