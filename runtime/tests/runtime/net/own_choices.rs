//! What a client's game keeps on an actor: its number, and its choice of events.

use gasworks_runtime::*;

use super::table::*;

#[test]
fn they_last_through_updates_and_start_afresh_when_the_actor_comes_back() {
    let (mut table, hero, rival) = Table::duel(&[]);
    table.world.set_user_data(rival, 99).unwrap();
    let client = &mut table.seats[0].client;
    client.listen(Interest::NONE);
    for actor in [hero, rival] {
        client.set_user_data(actor, 7).unwrap();
    }
    client.listen_to(rival, Interest::ATTRIBUTES).unwrap();
    let change_both = |table: &mut Table, value| {
        for actor in [hero, rival] {
            table.drive().set_base(actor, "Tally", value).unwrap();
        }
        table.play(0.5);
        [hero, rival].map(|actor| (table.view(0).user_data(actor).unwrap(), table.values(0, actor, "Tally")))
    };
    assert_eq!(change_both(&mut table, 1.0), [(7, vec![]), (7, vec![1.0])]);

    table.server.set_relevant(id(0), rival, false);
    assert_eq!(table.play(0.5).view(0).user_data(rival), Ok(7));
    table.server.set_relevant(id(0), rival, true);
    table.play(0.5).forget();
    assert_eq!(change_both(&mut table, 2.0), [(7, vec![]), (0, vec![])]);
}
