//! Targeting and projectiles, with a game that answers.

use super::caster::*;

#[derive(Default)]
struct Scout {
    sees: Vec<ActorId>,
    asked: Vec<(Shape, Targets, [f64; 3])>,
    flying: Vec<ProjectileHandle>,
}

impl Host for Scout {
    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.asked.push((query.shape, query.aim.clone(), [query.range, query.radius, query.angle]));
        Some(self.sees.iter().copied().collect())
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        self.flying.push(projectile.handle());
    }
}

/// It notes the Tally of each actor found. The game sees four, with Tallies from 1 to 4.
fn looking(fields: &str) -> Arena<Scout> {
    let text = format!(
        r#"look = WaitTargetData({fields}); all = ForEach(); tally = Formula(value: "target.Tally"); look.targets -> all.targets;
        all.target -> tally.targets; tally.value -> $0.magnitude; activated -> look -> all -> $0; look.cancelled -> $-1"#
    );
    let mut arena = solo("", &text).hosted_by(Scout::default());
    for tally in 1..=4 {
        let actor = arena.spawn();
        arena.set_on(actor, "Tally", tally.into());
        arena.host.sees.push(actor);
    }
    arena.cast("A");
    arena
}

#[test]
fn the_game_is_asked_for_a_shape_and_its_answer_is_filtered_sorted_and_cut() {
    let mut arena = looking(
        r#"shape: Cone, range: "self.Strength", radius: 2, angle: 90, filter: (when: "target.Tally != 3"), sort_by: "-target.Tally", most: 2"#,
    );
    assert_eq!(arena.host.asked, [(Shape::Cone, arena.dummy.into(), [10.0, 2.0, 90.0])]);
    assert_eq!(arena.heard(), [4.0, 2.0]);
}

#[test]
fn the_owner_is_found_without_asking_and_with_no_answer_the_aim_is() {
    let mut arena = looking("shape: Owner");
    assert_eq!((arena.heard(), arena.host.asked.len()), (vec![0.0], 0));
    assert_eq!(
        casting("look = WaitTargetData(shape: Radius); look.count -> $0.magnitude; activated -> look -> $0")
            .heard(),
        [1.0]
    );
}

#[test]
fn the_player_confirms_with_an_aim_of_their_own_or_declines() {
    let mut arena = looking("shape: Point, confirm: User, radius: 3, most: 1");
    let reticle = arena.first_task().targeting().map(|query| (query.range, query.radius));
    assert_eq!((reticle, arena.first_task().waiting()), (Some((f64::INFINITY, 3.0)), Waiting::Confirmation));
    let spot = Targets::default().with_point([1.0, 2.0, 3.0]);
    arena.call(|game, hero, _| game.confirm(hero, &spot));
    arena.cast("A");
    arena.confirm();
    arena.cast("A");
    arena.call(|game, hero, _| game.decline(hero));
    let aims: Vec<_> = arena.host.asked.iter().map(|(_, aim, _)| aim.clone()).collect();
    assert_eq!((aims, arena.heard()), (vec![spot, arena.dummy.into()], vec![1.0, 1.0, -1.0]));
}

#[test]
fn the_game_supplies_an_aim_once_or_many_times() {
    for (confirm, times) in [("Host", 1), ("HostMany", 3)] {
        let mut arena = looking(&format!("confirm: {confirm}, most: 1"));
        arena.confirm();
        let (task, aim) = (arena.first_task().handle(), arena.hero.into());
        let taken = (0..3).filter(|_| arena.drive().supply_aim(task, &aim).is_ok()).count();
        assert_eq!((taken, arena.heard().len(), arena.is_idle()), (times, times, times == 1));
    }
}

fn launched(fields: &str, more: &str) -> (Arena<Scout>, ProjectileHandle) {
    let text = format!(
        "shoot = LaunchProjectile({fields}); {}",
        if more.is_empty() { "activated -> shoot" } else { more }
    );
    let blow = instant("Tally", "Add", "snapshot(source.Strength) + source.Mana");
    let mut arena = caster(&[("A.ability", &asset("", &text)), ("Blow", &blow)]).hosted_by(Scout::default());
    arena.cast("A");
    let projectile = arena.host.flying[0];
    (arena, projectile)
}

#[test]
fn a_projectile_outlives_its_ability_and_its_owner_however_long_it_flies() {
    let (mut arena, projectile) = launched(r#"effect: "Blow", lifetime: 100"#, "");
    assert!(arena.is_idle());
    arena.set_own("Strength", 99.0);
    arena.set_own("Mana", 5.0);
    arena.call(|game, hero, _| game.despawn(hero));
    arena.until(90.0);
    arena.spawn();
    assert!(arena.call(|game, _, dummy| game.projectile_hit(projectile, dummy, None)));
    assert_eq!(arena.get("Tally"), 10.0 + 5.0);
}

#[test]
fn a_projectile_hits_each_actor_once_skips_those_that_fail_its_filter_and_is_used_up() {
    let fields = r#"effect: "Hit", hits: 2, filter: (none: ["Red"], when: "target.Strength > n")"#;
    let (mut arena, projectile) =
        launched(fields, r#"set = SetVariable(name: "n", value: 5); activated -> set -> shoot"#);
    let [first, red, weak, second, third] = [(); 5].map(|()| arena.spawn());
    arena.tag_on(red, "Red");
    arena.set_on(weak, "Strength", 5.0);
    let hits = [first, first, red, weak, second, third]
        .map(|actor| arena.drive().projectile_hit(projectile, actor, None));
    assert_eq!(hits, [Ok(true), Ok(false), Ok(false), Ok(false), Ok(true), Err(Error::NoSuchProjectile)]);
    assert_eq!([first, red, second].map(|actor| arena.get_on(actor, "Health")), [990.0, 1000.0, 990.0]);
}

#[test]
fn a_projectile_carries_a_wired_spec_and_adds_the_hit_to_its_context() {
    let more =
        r#"make = MakeSpec(effect: "Aura", level: 4); make.spec -> shoot.spec; activated -> make -> shoot"#;
    let (mut arena, projectile) = launched(r#"effect: "Hit", speed: 7, radius: 2"#, more);
    let info = arena.world.projectile(projectile).unwrap();
    assert_eq!((info.speed(), info.radius(), info.aim().actors()), (7.0, 2.0, &[arena.dummy][..]));
    let hit = Some(Hit::new([1.0, 2.0, 3.0], [0.0, 1.0, 0.0], 6));
    arena.call(|game, _, dummy| game.projectile_hit(projectile, dummy, hit));
    let spec = arena.world.effects(arena.dummy).unwrap().next().unwrap().spec();
    assert_eq!((spec.level(), spec.context().hit(), arena.get("Health")), (4.0, hit, 1000.0));
}

#[test]
fn a_projectile_ends_with_its_lifetime_or_when_the_game_says() {
    let (mut arena, early) = launched(r#"effect: "Hit", lifetime: 2"#, "");
    arena.cast("A");
    arena.until(1.0);
    arena.drive().end_projectile(early).unwrap();
    assert_eq!(arena.drive().end_projectile(early), Err(Error::NoSuchProjectile));
    arena.until(9.0);
    let ends = arena.picked(|event, _| {
        matches!(event.kind, EventKind::ProjectileEnded { .. }).then(|| event.at.seconds())
    });
    assert_eq!(ends, [1.0, 2.0]);
}
