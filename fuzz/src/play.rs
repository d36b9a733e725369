//! Loading is half of it: whatever was accepted must also play, and save.

use gasworks_runtime::{
    AbilityFilter, AbilityId, ActorId, CooldownChange, Driver, EffectFilter, EffectId, Grant, Interest,
    Library, Micros, NetRole, NoHost, Payload, SetId, TagId, TemplateId, World,
};

const MOST_ACTORS: usize = 4;

/// A world in which each template has spawned, and each effect and granted ability has been used.
pub fn busy_world(library: &Library) -> World {
    let (mut world, mut host) = (World::new(library, 1), NoHost);
    let mut game = world.drive(&mut host);
    let templates = library.ids::<TemplateId>().take(MOST_ACTORS);
    let actors: Vec<ActorId> = templates.filter_map(|template| game.spawn(template).ok()).collect();
    for (actor, target) in actors.iter().zip(actors.iter().rev()) {
        let granted: Vec<_> =
            game.grants(*actor).into_iter().flatten().map(|grant| grant.ability()).collect();
        granted.into_iter().for_each(|ability| _ = game.activate(*actor, ability, &Payload::at(*target)));
    }
    for (effect, actor) in library.ids::<EffectId>().zip(actors.iter().cycle()) {
        _ = game.spec(effect, actors[0]).and_then(|spec| game.apply(&spec, *actor));
    }
    world
}

pub fn play_on(mut world: World) {
    let (library, mut host) = (world.library().clone(), NoHost);
    let actors: Vec<ActorId> = world.actors().take(MOST_ACTORS).collect();
    world.listen(Interest::ALL);
    let mut game = world.drive(&mut host);
    for (actor, other) in actors.iter().zip(actors.iter().rev()) {
        _ = game.dump(*actor);
        _ = game.advance(Micros::from_seconds(0.4));
        let balls: Vec<_> = game.projectiles(*actor).map(|ball| ball.handle()).take(2).collect();
        balls.into_iter().for_each(|ball| _ = game.projectile_hit(ball, *other, None));
        let granted: Vec<_> =
            game.grants(*actor).into_iter().flatten().map(|grant| grant.ability()).collect();
        granted.into_iter().take(8).for_each(|own| _ = game.activate(*actor, own, &Payload::at(*other)));
        _ = game.confirm(*actor, &(*other).into());
    }
    _ = game.advance(Micros::from_seconds(2.0));
    let (mut world, _) =
        World::restore(&library, &world.save(), &mut host).expect("a world's own save loads");
    let mut game = world.drive(&mut host);
    for actor in actors {
        _ = game.remove_matching(actor, &EffectFilter::default());
        _ = game.despawn(actor);
    }
}

/// One of each kind of call, for a recording to hold. Which of them are refused does not matter.
pub fn make_every_call(world: &mut World) {
    let (library, mut host) = (world.library().clone(), NoHost);
    let actors: Vec<ActorId> = world.actors().collect();
    let (Some(&actor), Some(&other)) = (actors.first(), actors.last()) else { return };
    let checkpoint = world.checkpoint(other).expect("it is alive");
    let mut game = world.drive(&mut host);
    _ = game.advance(Micros::from_seconds(0.5));
    _ = game.replay(&checkpoint, |game| game.advance(Micros::from_seconds(0.1)));
    game.batch(|game| change_effects(game, &library, actor));
    use_abilities(&mut game, &library, actor, other);
    _ = game.advance(Micros::from_seconds(1.0));
    _ = (game.advance_clock(actor, "Turn", 1.0), game.block_motion(other), game.set_work_limit(20_000));
    _ = (game.spawn_empty(), game.swap_avatar(actor, 1), game.set_role(actor, NetRole::Server));
    _ = game.despawn(other);
}

fn change_effects(game: &mut Driver<'_>, library: &Library, actor: ActorId) -> Option<()> {
    let (tag, set): (TagId, SetId) = (library.ids().next()?, library.ids().next()?);
    _ = (game.add_tag(actor, tag), game.remove_tag(actor, tag), game.set_base(actor, "Health", 5.0));
    _ = (game.remove_set(actor, set), game.add_set(actor, set));
    let spec = game.spec(library.ids::<EffectId>().next()?, actor).ok()?;
    _ = game.apply(&spec.with_caller(tag, 1.0).with_stacks(2), actor);
    let effect = game.effects(actor).ok()?.next()?.handle();
    _ = (game.set_level(effect, 2.0), game.set_caller(effect, tag, 2.0));
    _ = (game.set_remaining(effect, Micros::new(9)), game.remove_stacks(effect, 1));
    game.remove_matching(actor, &EffectFilter::default().source(actor)).ok().map(drop)
}

fn use_abilities(game: &mut Driver<'_>, library: &Library, actor: ActorId, other: ActorId) -> Option<()> {
    let (tag, ability): (TagId, AbilityId) = (library.ids().next()?, library.ids().next()?);
    let (all, payload) = (AbilityFilter::default(), Payload::at(other));
    if let Ok(grant) = game.grant(actor, ability, Grant::default().with_input(tag)) {
        _ = game.set_level(grant, 2.0);
    }
    _ = (game.press(actor, tag, &payload), game.release(actor, tag), game.send_event(actor, tag, &payload));
    _ = (game.press_matching(actor, &all, &payload), game.release_matching(actor, &all));
    let tasks: Vec<_> =
        game.abilities(actor).ok()?.flat_map(|own| own.tasks()).map(|task| task.handle()).collect();
    tasks
        .into_iter()
        .for_each(|task| _ = (game.supply_aim(task, &other.into()), game.finish_task(task, "", &[])));
    _ = (game.confirm(actor, &other.into()), game.decline(actor));
    let balls: Vec<_> = game.projectiles(actor).map(|ball| ball.handle()).collect();
    balls
        .into_iter()
        .for_each(|ball| _ = (game.projectile_hit(ball, other, None), game.end_projectile(ball)));
    _ = game.change_cooldowns(actor, &all, CooldownChange::Shorten, 1.0);
    _ = (game.activate(actor, ability, &payload), game.cancel_matching(actor, &all));
    _ = (game.equip(actor, other), game.hand_over(other, actor, other), game.unequip(actor, other));
    game.revoke_matching(actor, &all).ok().map(drop)
}
