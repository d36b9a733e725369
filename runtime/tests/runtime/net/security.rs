//! What the server refuses, whatever its clients believe.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;

fn paying(fields: &str) -> String {
    chain(&format!(r#"cost: [(attribute: "Mana", amount: 1)], {fields}"#), &["WaitDelay(seconds: 5)"])
}

fn rejections<H: Host>(table: &mut Table<H>) -> Vec<Rejection> {
    let reason = |notice| if let Notice::Rejected { reason, .. } = notice { Some(reason) } else { None };
    table.notices().into_iter().filter_map(reason).collect()
}

#[test]
fn a_client_cannot_act_for_an_actor_that_is_not_its_own_even_if_it_thinks_so() {
    let (mut table, hero, rival) = Table::duel(&[("Cast.ability", &paying(""))]);
    assert_eq!(table.input(0, rival, Input::activate(table.id("Cast"))), Err(Rejection::NotOwner));
    table.give(hero, Some(1));
    table.cast(0, hero, "Cast");
    assert_eq!(rejections(table.play(1.0)), [Rejection::NotOwner]);
    assert_eq!(
        (table.world.current(hero, "Mana"), table.view(0).current(hero, "Mana")),
        (Ok(100.0), Ok(100.0))
    );
    assert!(table.seats[1].client.owns(hero) && table.view(0).current(hero, "Secret").is_err());
}

#[test]
fn a_client_that_thinks_it_can_pay_cannot_skip_the_cost() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying(""))]);
    table.drive().set_base(hero, "Mana", 0.5).unwrap();
    table.cast(0, hero, "Cast");
    assert_eq!(table.play(1.0).story(0).last().unwrap(), "rejected: needs 1 Mana, has 0.5");
    assert_eq!(table.world.is_active(hero, "Cast"), Ok(false));
}

#[test]
fn the_security_policy_says_what_a_client_may_start_and_end() {
    for (may, starts, ends) in
        [("StartAndEnd", true, true), ("Start", true, false), ("End", false, true), ("Neither", false, false)]
    {
        let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying(&format!("client_may: {may},")))]);
        let cast = table.id("Cast");
        assert_eq!(table.input(0, hero, Input::press_ability(cast)).is_ok(), starts);
        assert_eq!(table.play(0.5).world.is_active(hero, cast), Ok(starts));
        let _it_may_be_running_already = table.drive().activate(hero, cast, &Payload::default());
        assert_eq!(table.play(0.5).input(0, hero, Input::cancel(cast)).is_ok(), ends);
        assert_eq!(table.play(0.5).world.is_active(hero, cast), Ok(!ends));
    }
}

#[test]
fn the_server_enforces_the_policy_itself_and_a_shared_button_starts_only_what_is_allowed() {
    let (open, closed) = (paying(""), paying("client_may: Neither,"));
    let (mut table, hero, _) = Table::duel(&[("Open.ability", &open), ("Closed.ability", &closed)]);
    let [red, blue]: [TagId; 2] = ["Red", "Blue"].map(|button| table.id(button));
    // The client has not yet heard of these grants, so it sends both presses.
    for (ability, button) in [("Closed", red), ("Closed", blue), ("Open", blue)] {
        table.drive().grant(hero, ability, Grant::default().with_input(button)).unwrap();
    }
    [red, blue].into_iter().for_each(|button| _ = table.input(0, hero, Input::press(button)).unwrap());
    assert_eq!(rejections(table.play(0.5)), [Rejection::Forbidden]);
    assert_eq!(["Open", "Closed"].map(|ability| table.world.is_active(hero, ability)), [Ok(true), Ok(false)]);
}

struct ShortReach;

impl Host for ShortReach {
    fn allows_aim(&mut self, _: &View, _: ActorId, ability: Option<AbilityId>, aim: &Targets) -> bool {
        ability.is_some() && aim.point().is_none_or(|[x, ..]| x <= 10.0)
    }
}

#[test]
fn an_aim_is_checked_for_its_range_by_the_host_and_for_actors_that_are_hidden() {
    let (table, hero, rival) = Table::duel(&[("Cast.ability", &paying("instancing: PerExecution,"))]);
    let mut table = table.hosted_by(ShortReach);
    table.server.set_relevant(id(0), rival, false);
    let (cast, at) = (Input::activate(table.id("Cast")), |x| Targets::default().with_point([x, 0.0, 0.0]));
    for aim in [at(10.0), at(11.0), rival.into()] {
        table.input(0, hero, cast.clone().at(aim)).unwrap();
    }
    assert_eq!(table.input(0, hero, cast.at(at(f64::NAN))), Err(Rejection::BadAim));
    assert_eq!(rejections(table.play(1.0)), [Rejection::BadAim; 2]);
    assert_eq!(
        (table.world.current(hero, "Mana"), table.view(0).current(hero, "Mana")),
        (Ok(99.0), Ok(99.0))
    );
}

struct OutOfRange(AbilityId);

impl Host for OutOfRange {
    fn allows_aim(&mut self, _: &View, _: ActorId, ability: Option<AbilityId>, _: &Targets) -> bool {
        ability != Some(self.0)
    }
}

#[test]
fn an_aim_is_checked_for_each_ability_that_a_button_or_a_confirmation_reaches() {
    let waiting = chain("", &["WaitConfirm"]);
    for refused in ["First", "Second"] {
        let (table, hero, rival) = Table::duel(&[("First.ability", &waiting), ("Second.ability", &waiting)]);
        let host = OutOfRange(table.id(refused));
        let mut table = table.hosted_by(host);
        let press = Input::press(table.id("Bonus"));
        for input in [press.clone().at(rival), press, Input::confirm().at(rival)] {
            table.input(0, hero, input).unwrap();
            table.play(0.5);
        }
        assert_eq!(rejections(&mut table), [Rejection::BadAim; 2], "{refused}");
    }
}

#[test]
fn inputs_beyond_the_limit_are_rejected() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying("instancing: PerExecution,"))]);
    table.server = table.server.clone().with_input_limit(10.0);
    (0..25).for_each(|_| table.cast(0, hero, "Cast"));
    assert_eq!(rejections(table.play(1.0)), [Rejection::TooFast; 15]);
    assert_eq!(
        (table.world.current(hero, "Mana"), table.view(0).current(hero, "Mana")),
        (Ok(90.0), Ok(90.0))
    );
}

#[test]
fn without_a_policy_a_player_starts_and_cancels_only_the_grants_that_have_an_input() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying(""))]);
    let (cast, wand) = (table.id("Cast"), table.drive().spawn("Fighter").unwrap());
    table.drive().revoke_matching(hero, &AbilityFilter::default()).unwrap();
    table.play(0.5).drive().grant(hero, cast, Grant::default()).unwrap();
    // The client has not yet heard of the grant, so it sends them.
    for input in [Input::activate(cast), Input::press_ability(cast), Input::cancel(cast)] {
        table.input(0, hero, input).unwrap();
    }
    assert_eq!(rejections(table.play(0.5)), [Rejection::Forbidden; 3]);
    assert_eq!(table.input(0, hero, Input::activate(cast)), Err(Rejection::Forbidden));

    let terms = Grant::default().with_item(wand).with_input(table.id("Red"));
    table.drive().grant(hero, cast, terms).unwrap();
    let items = |table: &mut Table| -> Vec<_> {
        table.play(0.5).world.abilities(hero).unwrap().map(|running| running.item()).collect()
    };
    for input in [Input::activate(cast), Input::press_ability(cast)] {
        table.play(0.5).input(0, hero, input).unwrap();
        assert_eq!(items(&mut table), [Some(wand)]);
    }
    table.drive().activate(hero, cast, &Payload::default()).unwrap();
    table.input(0, hero, Input::cancel(cast)).unwrap();
    assert_eq!(items(&mut table), [None]);
}

#[test]
fn connecting_anew_earns_no_inputs() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying("instancing: PerExecution,"))]);
    table.server = table.server.clone().with_input_limit(10.0);
    table.seats[0].line = Line::default();
    for session in 2..7 {
        table.seats[0].client = Client::new(table.world.library(), session);
        table.play(0.2);
        (0..10).for_each(|_| table.cast(0, hero, "Cast"));
        table.play(0.2);
    }
    // Ten at once, and ten a second for the 1.6 s after that.
    let paid = 100.0 - table.play(1.0).world.current(hero, "Mana").unwrap();
    assert!((10.0..=26.0).contains(&paid), "{paid}");
}

#[test]
fn an_aim_cannot_tell_a_hidden_actor_from_one_that_does_not_exist() {
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &paying(""))]);
    let unborn = table.world.clone().drive(&mut NoHost).spawn("Fighter").unwrap();
    table.input(0, hero, Input::activate(table.id("Cast")).at(unborn)).unwrap();
    assert_eq!(rejections(table.play(1.0)), [Rejection::BadAim]);
}

#[test]
fn an_aim_cannot_tell_that_a_hidden_actor_has_despawned() {
    let (mut table, hero, rival) = Table::duel(&[("Cast.ability", &paying(""))]);
    table.server.set_visible(rival, false);
    table.play(0.5).drive().despawn(rival).unwrap();
    let cast = Input::activate(table.id("Cast")).at(rival);
    table.play(0.5).input(0, hero, cast).unwrap();
    assert_eq!(rejections(table.play(1.0)), [Rejection::BadAim]);
}

#[test]
fn a_press_does_not_start_a_closed_ability_whose_wait_it_has_just_ended() {
    let open = chain(r#"cancels: ["Red"],"#, &[]);
    let closed = chain(r#"tags: ["Red"], client_may: Answer,"#, &["WaitInputPress()"]);
    let (mut table, hero, _) = Table::duel(&[("Break.ability", &open), ("Closed.ability", &closed)]);
    table.drive().activate(hero, "Closed", &Payload::default()).unwrap();
    let press = Input::press(table.id("Bonus"));
    table.play(0.5).input(0, hero, press).unwrap();
    assert_eq!(table.play(1.0).world.is_active(hero, "Closed"), Ok(false));
}
