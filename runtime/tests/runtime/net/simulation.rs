//! A server and three clients, with random abilities, inputs and interference, over random lines.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::net::*;
use gasworks_runtime::*;
use gasworks_schemas::assets::ClockOf;

use super::table::*;
use crate::arena::File;
use crate::flatland::Flatland;
use crate::generated_clocks::written;
use crate::generated_graphs::{ABILITIES, INPUTS, Move, random_library_with};
use crate::generated_world::{LINKS, Turn, clocked_library, world_library};

/// Making a library takes longer than playing with it.
const SEEDS_PER_LIBRARY: u64 = 8;
const MODES: [Replication; 3] = [Replication::Full, Replication::Mixed, Replication::Minimal];
const POLICIES: [&str; 8] =
    ["", "", "", "", "net: ServerOnly,", "net: ServerInitiated,", "net: LocalOnly,", "client_may: End,"];

/// They last, so that there is something to compare at the end. Both depend on what their holder cannot know.
const LASTING: &[(&str, &str)] = &[
    ("Vitals.attributes", VITALS),
    (
        "Ward",
        r#"(duration: Infinite, stacking: (limit: 3), cues: ["Cue.Glow"],
            modifiers: [(attribute: "Stat", op: Add, magnitude: "floor(source.Secret) + caller('Data', 0) * 0")])"#,
    ),
    (
        "Curse",
        r#"(duration: Seconds(600), grants: ["Green"],
            modifiers: [(attribute: "MaxHealth", op: Add, magnitude: "-floor(snapshot(source.Secret) + 9 * random())")])"#,
    ),
];

/// A number whose eight bytes turn up nowhere by chance.
fn canary(kind: usize, actor: usize) -> f64 {
    7.0 + std::f64::consts::FRAC_1_PI / (1 + kind + 2 * actor) as f64
}

struct Game<H> {
    table: Table<H>,
    /// Makes a random call on the server.
    meddle: fn(&mut Table<H>),
    /// Three players' casters, a gun that the first holds, and a caster that the last player is never sent.
    actors: Vec<ActorId>,
    modes: Vec<Replication>,
    /// The seats that have heard of everything since the start.
    is_steady: [bool; 3],
}

impl<H: Host> Game<H> {
    fn new(mut table: Table<H>, meddle: fn(&mut Table<H>)) -> Self {
        let actors =
            ["Caster", "Caster", "Caster", "Gun", "Caster"].map(|kind| table.drive().spawn(kind).unwrap());
        let modes = actors.map(|_| MODES[[0, 1, 1, 1, 2][table.dice.below(5) as usize]]);
        for (place, actor) in actors.into_iter().enumerate() {
            let _content_may_have_despawned_it = table.drive().set_base(actor, "Secret", canary(0, place));
            table.server.set_replication(actor, modes[place]);
            let rate = [None, None, Some(4.0)][table.dice.below(3) as usize];
            table.server.set_update_rate(actor, rate);
        }
        table.server.set_relevant(id(2), actors[4], false);
        for (seat, actor) in actors[..3].iter().enumerate() {
            let (latency, loss) = (table.dice.below(301), table.dice.below(21));
            let jitter = table.dice.below(301 - latency).min(100);
            table.join(Line { latency, jitter, loss, repeats: 5 });
            if table.world.contains(*actor) {
                table.give(*actor, Some(seat));
            }
        }
        while table.seats.iter().any(|seat| seat.client.status() != Status::Connected) {
            table.frame();
        }
        table.play(1.0).events.clear();
        let _content_may_have_despawned_it = table.drive().equip(actors[0], actors[3]);
        Self { table, meddle, actors: actors.into(), modes: modes.into(), is_steady: [true; 3] }
    }

    fn input(&mut self) {
        let Self { table, actors, .. } = self;
        let [seat, other, which, kind] = [3, 5, 4, 12].map(|count| table.dice.below(count) as usize);
        let (ability, button) = (table.id(ABILITIES[which]), table.id(INPUTS[which % 2]));
        let input = match kind {
            0..=3 => Input::activate(ability),
            4..=6 => Input::press(button),
            7 => Input::release(button),
            8 => Input::confirm(),
            9 => Input::decline(),
            10 => Input::supply_aim(),
            _ => Input::cancel(ability),
        };
        let _some_are_refused = table.input(seat, actors[seat], input.at(actors[other]));
    }

    fn interfere(&mut self) {
        let Self { table, meddle, actors, is_steady, .. } = self;
        let [kind, place, other] = [40, 5, 5].map(|count| table.dice.below(count) as usize);
        match kind {
            0 => {
                table.server.disconnect(id(1));
                is_steady[1] = false;
            }
            1 | 2 => table.server.set_relevant(id(0), actors[4], kind == 1),
            3..=12 if table.world.contains(actors[place]) && table.world.contains(actors[other]) => {
                let spec = table.world.spec(["Ward", "Curse"][kind % 2], actors[other]).unwrap();
                let spec = spec.with_caller(table.id("Data"), canary(1, place));
                table.drive().apply(&spec, actors[place]).unwrap();
            }
            _ => meddle(table),
        }
    }

    /// A random graph may well run for ever, so whatever does is stopped.
    fn come_to_rest(&mut self) {
        let table = &mut self.table;
        // A `LocalOnly` ability runs on a client alone.
        let count = |table: &Table<H>| {
            table.seats.iter().fold(table.events.len(), |sum, seat| sum + seat.events.len())
        };
        for _ in 0..20 {
            let (before, later) = (count(table), count(table.play(1.5)));
            let is_busy = count(table.play(1.0)) > later;
            if count(table) == before {
                return;
            }
            for actor in table.world.actors().filter(|_| is_busy).collect::<Vec<_>>() {
                // An ending may despawn an actor.
                _ = table.drive().revoke_matching(actor, &AbilityFilter::default());
                _ = table.drive().swap_avatar(actor, 0);
            }
        }
        panic!("it never comes to rest");
    }

    fn owner(&self, actor: ActorId) -> Option<usize> {
        let holds = |seat: &usize| {
            self.table
                .world
                .grants(self.actors[*seat])
                .into_iter()
                .flatten()
                .any(|own| own.item() == Some(actor))
        };
        self.actors[..3].iter().position(|own| *own == actor).or_else(|| (0..3).rfind(holds))
    }

    /// That an effect runs on, or 0 while it is paused. `None` if the seat is not sent it.
    fn count_of(&self, world: &World, seat: usize, effect: &EffectInfo<'_>) -> Option<Micros> {
        let written = written(world.library(), effect.spec().effect())?;
        let is_sources = written.clock_of == Some(ClockOf::Source) && effect.clock() != ClockId::WORLD;
        let owner = if is_sources { effect.spec().source() } else { effect.handle().actor() };
        let count =
            world.clock(owner, effect.clock()).ok().filter(|_| self.table.view(seat).contains(owner))?;
        let is_paused = written.pauses == Some(true) && effect.is_inhibited();
        Some(if is_paused { Micros::ZERO } else { Micros::from_seconds(count) })
    }

    /// What a seat may see of an actor, read from any world.
    fn seen(&self, world: &World, seat: usize, actor: ActorId) -> Vec<String> {
        let (library, is_owner) = (world.library(), self.owner(actor) == Some(seat));
        let is_server = std::ptr::eq(world, &self.table.world);
        let mode = self
            .actors
            .iter()
            .position(|own| *own == actor)
            .map_or(Replication::Mixed, |place| self.modes[place]);
        // A client's world is not filtered, so that whatever it has too much shows as a difference.
        let sees_effects =
            !is_server || mode == Replication::Full || (is_owner && mode == Replication::Mixed);
        let is_sent = |name: &str| name != "Damage" && (!is_server || is_owner || name != "Secret");
        let attributes = world.attributes(actor).unwrap().filter(|own| is_sent(library.name(*own)));
        let mut seen: Vec<String> = attributes
            .map(|own| {
                format!("{} {:?}", library.name(own), (world.base(actor, own), world.current(actor, own)))
            })
            .collect();
        let is_local = |ability: AbilityId| is_local(library, ability);
        let mut running = world.abilities(actor).unwrap();
        if self.table.view(seat).abilities(actor).into_iter().flatten().all(|own| !is_local(own.ability())) {
            seen.extend(
                world.tags(actor).unwrap().map(|(tag, count)| format!("{} ×{count}", library.name(tag))),
            );
            seen.push(format!("{:?}", world.looping_cues(actor).unwrap().collect::<Vec<_>>()));
        }
        seen.extend(world.effects(actor).unwrap().filter(|_| sees_effects).map(|own| {
            let ends = own.remaining().and_then(|left| Some(self.count_of(world, seat, &own)? + left));
            format!(
                "{:?}",
                (library.name(own.spec().effect()), own.handle(), own.spec().source(), own.stacks(), ends)
            )
        }));
        for clock in library.ids::<ClockId>() {
            let turns = library.is_stepped(clock).then(|| world.clock(actor, clock));
            seen.push(format!("{} {:?}", library.name(clock), (world.rate(actor, clock), turns)));
        }
        seen.push(format!(
            "{:?}",
            (world.maker(actor), world.spawned_from(actor), world.is_targetable(actor))
        ));
        if !is_server || is_owner {
            seen.extend(world.spawns(actor).map(|own| own.to_string()));
            for name in LINKS {
                let mut link: Vec<_> = world.link(actor, name).unwrap().collect();
                let mut files = world.library().checked().project().files();
                if is_server && files.any(|file| file.needs().shuffles.iter().any(|own| own == name)) {
                    link.sort_by_key(|(member, _)| *member);
                }
                seen.extend(link.iter().map(|own| format!("{own:?}")));
            }
            seen.extend(
                world
                    .grants(actor)
                    .unwrap()
                    .map(|own| format!("{:?}", (own.handle(), own.ability(), own.item()))),
            );
            seen.extend(
                running
                    .by_ref()
                    .filter(|own| !is_local(own.ability()))
                    .map(|own| format!("{:?}", own.handle())),
            );
        }
        seen
    }

    fn assert_agreement(&self, seat: usize) {
        let (server, client) = (&self.table.world, self.table.view(seat));
        assert!(client.actors().all(|actor| server.contains(actor)), "it has an actor that is gone");
        let of_hidden = self.table.seats[2].events.iter().find(|event| event.actor == self.actors[4]);
        assert!(seat != 2 || of_hidden.is_none(), "{of_hidden:?}");
        for actor in
            server.actors().filter(|actor| *actor != self.actors[4] || seat == 1 || client.contains(*actor))
        {
            assert!(client.contains(actor), "seat {seat} lacks {actor}");
            assert_eq!(
                self.seen(client, seat, actor),
                self.seen(server, seat, actor),
                "seat {seat}, {actor}"
            );
        }
    }

    fn assert_no_leak(&self, seat: usize) {
        let sent = &self.table.seats[seat].sent;
        let has = |number: f64| {
            sent.iter().any(|packet| packet.windows(8).any(|bytes| bytes == number.to_le_bytes()))
        };
        let has_lost_its_actor = !self.table.world.contains(self.actors[seat]);
        assert!(has_lost_its_actor || has(canary(0, seat)), "the search finds its own secret");
        for place in [0, 1, 2, 4].into_iter().filter(|place| *place != seat && !self.was_ever_item(*place)) {
            assert!(!has(canary(0, place)), "seat {seat} was sent the secret of {place}");
            let may_see = self.modes[place] == Replication::Full && (seat, place) != (2, 4);
            assert!(may_see || !has(canary(1, place)), "seat {seat} was sent an effect on {place}");
        }
        assert!(self.modes[seat] != Replication::Minimal || !has(canary(1, seat)));
    }

    /// Once its player has despawned, a random call can make anything an item.
    fn was_ever_item(&self, place: usize) -> bool {
        let item = Some(self.actors[place]);
        place == 4
            && self
                .table
                .events
                .iter()
                .any(|event| matches!(event.kind, EventKind::Granted { item: own, .. } if own == item))
    }

    /// Following its events alone, a game knows what its client's world holds.
    fn assert_events_tell_all(&self, seat: usize) {
        let (mut values, mut tags, mut loops) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        let world = self.table.view(seat);
        for event in &self.table.seats[seat].events {
            match event.kind {
                EventKind::Despawned => tags.retain(|(actor, _), _| *actor != event.actor),
                EventKind::AttributeChanged { attribute, current, .. } => {
                    _ = values.insert((event.actor, attribute), current)
                }
                EventKind::TagChanged { tag, count, .. } => _ = tags.insert((event.actor, tag), count),
                EventKind::CuePlayed { cue, phase: CuePhase::OnActive | CuePhase::WhileActive, .. }
                    if world.library().cue(cue).unwrap().is_looping() =>
                {
                    loops.insert((event.actor, cue));
                }
                EventKind::CueDestroyed { cue, .. } => _ = loops.remove(&(event.actor, cue)),
                _ => {}
            }
        }
        tags.retain(|_, count| *count > 0);
        let held = world
            .actors()
            .flat_map(|actor| world.tags(actor).unwrap().map(move |(tag, count)| ((actor, tag), count)));
        assert_eq!(tags, held.collect(), "seat {seat}");
        let on =
            world.actors().flat_map(|actor| world.looping_cues(actor).unwrap().map(move |cue| (actor, cue)));
        assert_eq!(loops, on.collect(), "seat {seat}");
        for (actor, attribute) in
            world.actors().flat_map(|actor| world.attributes(actor).unwrap().map(move |own| (actor, own)))
        {
            let told = values.get(&(actor, attribute)).copied().unwrap_or(0.0);
            assert_eq!(Ok(told), world.current(actor, attribute), "seat {seat}");
        }
    }

    /// Gives how many were taken back.
    fn assert_cues_play_once(&self, seat: usize, since: usize) -> usize {
        let (mut balance, mut taken_back) = (BTreeMap::<_, i64>::new(), 0);
        let library = self.table.world.library();
        for (events, sign) in [(&self.table.events[..], -1), (&self.table.seats[seat].events[since..], 1)] {
            for event in events.iter().filter(|event| event.actor != self.actors[4]) {
                let (tag, phase, count) = match &event.kind {
                    EventKind::Cue { context, .. }
                        if context.ability().is_some_and(|own| is_local(library, own)) =>
                    {
                        continue;
                    }
                    EventKind::Cue { tag, phase, .. } => (tag, phase, sign),
                    EventKind::CueTakenBack { tag, phase, .. } => (tag, phase, -1),
                    _ => continue,
                };
                taken_back += usize::from(count != sign);
                *balance.entry((event.actor, *tag, format!("{phase:?}"))).or_default() += count;
            }
        }
        balance.retain(|_, surplus| *surplus != 0);
        assert_eq!(balance, BTreeMap::new(), "seat {seat}");
        taken_back
    }
}

fn is_local(library: &Library, ability: AbilityId) -> bool {
    let path = format!("{}.ability.ron", library.name(ability));
    matches!(library.checked().project().asset(&path), Some(gasworks_schemas::assets::Asset::Ability(own))
        if own.net == gasworks_schemas::assets::NetPolicy::LocalOnly)
}

/// How many inputs were predicted and rejected, and how many cues were taken back.
fn play<H: Host>(mut game: Game<H>) -> [usize; 3] {
    // A passive may have been playing cues since before the clients came.
    game.come_to_rest();
    game.table.events.clear();
    let since = [0, 1, 2].map(|seat| game.table.seats[seat].events.len());
    for _ in 0..300 {
        match game.table.dice.below(100) {
            0..=14 => game.input(),
            15..=21 => game.interfere(),
            _ => {}
        }
        game.table.frame();
    }
    game.come_to_rest();
    // A goodbye that was lost takes a timeout to be noticed.
    if game.is_steady.contains(&false) {
        game.table.play(6.0);
        game.come_to_rest();
    }
    // A storm of cues past the server's limit drops a client, which then misses some.
    let is_cue = |kind: &EventKind| matches!(kind, EventKind::Cue { .. });
    if game.table.events.iter().filter(|event| is_cue(&event.kind)).count() > 16_384 {
        let notices = game.table.notices();
        for seat in (0..3).filter(|seat| notices.contains(&Notice::Left(id(*seat)))) {
            println!("a storm of cues dropped seat {seat}");
            game.is_steady[seat] = false;
        }
    }
    let mut counts = [0; 3];
    for (seat, since) in since.into_iter().enumerate() {
        game.assert_agreement(seat);
        game.assert_no_leak(seat);
        game.assert_events_tell_all(seat);
        let mut open = BTreeSet::new();
        for event in &game.table.seats[seat].events {
            match event.kind {
                EventKind::Predicted { key, .. } => counts[0] += usize::from(open.insert(key)),
                EventKind::Confirmed { key, .. } => _ = open.remove(&key),
                EventKind::Rejected { key, .. } => counts[1] += usize::from(open.remove(&key)),
                _ => {}
            }
        }
        assert_eq!(open, BTreeSet::new(), "a prediction was never answered");
        counts[2] += if game.is_steady[seat] { game.assert_cues_play_once(seat, since) } else { 0 };
    }
    counts
}

#[test]
fn once_inputs_stop_each_client_has_just_what_it_may_see_and_each_cue_has_played_once() {
    play_seeds(random_library_with, |library, seed| {
        play(Game::new(Table::of(library, seed), |table| {
            let call = Move::at_random(|count| table.dice.below(count));
            call.make(&mut table.drive());
        }))
    });
}

#[test]
fn once_inputs_stop_the_same_holds_with_places_motions_spawns_and_links() {
    play_seeds(world_library, play_with_places);
}

#[test]
fn once_inputs_stop_the_same_holds_on_random_clocks() {
    play_seeds(clocked_library, play_with_places);
}

fn play_with_places(library: &Library, seed: u64) -> [usize; 3] {
    let mut table = Table::of(library, seed).hosted_by(Flatland::default());
    table.server = Server::new(AimCheck::Places { farthest: 50.0 });
    play(Game::new(table, |table| {
        let call = Turn::at_random(|count| table.dice.below(count));
        call.make(&mut table.drive());
    }))
}

/// `NET_SEEDS=0..10000` plays other seeds.
fn play_seeds(make: fn(u64, &[File<'_>], [&str; 4]) -> Library, play: fn(&Library, u64) -> [usize; 3]) {
    let seeds = std::env::var("NET_SEEDS").unwrap_or("0..24".to_owned());
    let (from, to) =
        seeds.split_once("..").map(|(from, to)| (from.parse().unwrap(), to.parse().unwrap())).unwrap();
    let (mut made, mut totals, mut failed) = (None, [0; 3], Vec::<u64>::new());
    for seed in from..to {
        let mut dice = Dice(seed / SEEDS_PER_LIBRARY);
        made.take_if(|_| seed % SEEDS_PER_LIBRARY == 0);
        let policies = [(); 4].map(|()| POLICIES[dice.below(8) as usize]);
        let library = made.get_or_insert_with(|| make(seed / SEEDS_PER_LIBRARY, LASTING, policies));
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(library, seed))) {
            Ok(counts) => totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count),
            Err(_) => failed.push(seed),
        }
    }
    println!("predicted, rejected and taken back: {totals:?}");
    assert_eq!(failed, [0; 0], "these seeds fail");
    assert!(from > 0 || to < 24 || totals.iter().all(|total| *total > 0), "{totals:?}");
}
