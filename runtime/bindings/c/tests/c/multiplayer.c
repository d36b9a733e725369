/* A server and a client, with packets handed over once a frame. Its content is in skirmish/. */

#include "field.h"

#define PLAYER 7

static gw_library library;
static gw_world client;
static field on_server, on_client;
static gw_actor hero, enemy;
static gw_bool is_aim_allowed;
static unsigned replayed;

static void run(int frames) {
    char packet[GW_MTU];
    gw_client_id to;
    size_t count;
    for (; frames > 0; frames--) {
        while (gw_client_next_packet(client, packet, sizeof packet, &count) == GW_OK) OK(gw_server_receive(world, PLAYER, packet, count));
        OK(gw_advance(world, 20000));
        while (gw_server_next_packet(world, &to, packet, sizeof packet, &count) == GW_OK) {
            CHECK(to == PLAYER && gw_client_receive(client, packet, count) == GW_OK);
        }
        OK(gw_advance(client, 20000));
    }
}

static gw_notice notice(gw_notice_kind kind) {
    gw_notice next = {.size = sizeof next};
    CHECK(gw_server_next_notice(world, &next) == GW_OK && next.kind == kind && next.client == PLAYER);
    return next;
}

static gw_bool allows_aim(void *user, gw_world own, gw_actor actor, gw_id ability, const gw_targets *aim) {
    CHECK(user == &on_server && own == world && actor == hero && ability == GWN_ABILITY_BOLT && aim->actors[0] == enemy);
    return is_aim_allowed;
}

static void count_replay(void *user, gw_world own, const gw_change *change) {
    gw_bool is_replaying;
    CHECK(user == &on_client && change->actor && gw_is_replaying(own, &is_replaying) == GW_OK);
    replayed += is_replaying;
}

static void begin(gw_aim_check check, int has_hook, gw_library for_client) {
    gw_host host = host_of(&on_server), clients_host = host_of(&on_client);
    if (world) OK(gw_world_free(world)), OK(gw_world_free(client));
    host.allows_aim = has_hook ? allows_aim : NULL;
    clients_host.after_change = count_replay;
    OK(gw_world_new(library, 1, &world));
    OK(gw_world_set_host(world, &host));
    OK(gw_server_start(world, SIZED(gw_server_options, .aim_check = check, .farthest = 10, .rate = 50)));
    hero = fighter(&on_server, 1, 0), enemy = fighter(&on_server, 2, 5);
    OK(gw_server_set_owner(world, hero, PLAYER));
    OK(gw_client_new(for_client, 1, &client));
    OK(gw_world_set_host(client, &clients_host));
    OK(gw_listen(client, GW_TOPIC_ALL | GW_TOPIC_NETWORK));
}

static void join(gw_aim_check check, int has_hook) {
    begin(check, has_hook, library);
    CHECK(gw_client_status(client) == GW_EMPTY);
    run(10);
    OK(gw_client_status(client));
    notice(GW_NOTICE_JOINED);
}

static uint64_t fire(void) {
    uint64_t key;
    OK(gw_client_input(client, hero, SIZED(gw_input, .verb = GW_VERB_PRESS, .id = GWN_TAG_INPUT_FIRE, .aim = {&enemy, 1, NULL}), &key));
    return key;
}

static void a_cast_is_predicted_and_then_confirmed(void) {
    gw_net_role role;
    gw_bool owns;
    uint64_t number;
    join(GW_AIM_CHECK_PLACES, 0);
    CHECK(gw_client_owns(client, hero, &owns) == GW_OK && owns && gw_client_owns(client, enemy, &owns) == GW_OK && !owns);
    CHECK(gw_role(client, hero, &role) == GW_OK && role == GW_ROLE_CLIENT && gw_role(world, hero, &role) == GW_OK && role == GW_ROLE_SERVER);
    CHECK(gw_set_user_data(client, hero, 9) == GW_OK && gw_user_data(client, hero, &number) == GW_OK && number == 9);
    uint64_t key = fire();
    CHECK(current_in(client, hero, GWN_ATTRIBUTE_MANA) == 40 && current(hero, GWN_ATTRIBUTE_MANA) == 50);
    CHECK(next_in(client, GW_EVENT_PREDICTED).key == key && current_in(client, enemy, GWN_ATTRIBUTE_HEALTH) == 100);
    CHECK(replayed == 0);
    run(10);
    CHECK(replayed > 0 && next_in(client, GW_EVENT_CONFIRMED).key == key && current(hero, GWN_ATTRIBUTE_MANA) == 40);
    CHECK(current(enemy, GWN_ATTRIBUTE_HEALTH) == 76 && current_in(client, enemy, GWN_ATTRIBUTE_HEALTH) == 76);

    OK(gw_client_input(client, hero, SIZED(gw_input, .verb = GW_VERB_ACTIVATE, .id = GWN_ABILITY_DASH), NULL));
    CHECK(body_of(&on_client, hero)->is_moving && !body_of(&on_server, hero)->is_moving);
    run(10);
    CHECK(body_of(&on_server, hero)->is_moving);
}

static void expect_a_bad_aim(void) {
    uint64_t key = fire();
    run(10);
    gw_notice told = notice(GW_NOTICE_REJECTED);
    CHECK(told.actor == hero && told.reason->why == GW_WHY_BAD_AIM && strstr(told.text, "aim"));
    gw_event event = next_in(client, GW_EVENT_REJECTED);
    CHECK(event.key == key && event.reason->why == GW_WHY_BAD_AIM && next_in(client, GW_EVENT_CORRECTED).detail != 0);
    CHECK(current_in(client, hero, GWN_ATTRIBUTE_MANA) == 50 && current(enemy, GWN_ATTRIBUTE_HEALTH) == 100);
}

static void an_aim_passes_only_if_something_has_checked_it(void) {
    join(GW_AIM_CHECK_PLACES, 0);
    body_of(&on_server, enemy)->position[0] = 30;
    run(20);
    expect_a_bad_aim();
    join(GW_AIM_CHECK_HOST, 0);
    expect_a_bad_aim();
    join(GW_AIM_CHECK_HOST, 1);
    expect_a_bad_aim();
    is_aim_allowed = 1;
    fire(), run(10);
    CHECK(current(enemy, GWN_ATTRIBUTE_HEALTH) == 76);
}

static gw_bool sees(gw_actor actor) {
    gw_bool holds;
    run(5);
    OK(gw_contains(client, actor, &holds));
    return holds;
}

static void the_server_chooses_what_is_sent(void) {
    gw_reason reason = {.size = sizeof reason};
    gw_micros now, due;
    size_t count;
    join(GW_AIM_CHECK_HOST, 0);
    CHECK(gw_server_set_visible(world, enemy, 0) == GW_OK && !sees(enemy));
    CHECK(gw_server_set_relevant(world, PLAYER, enemy, 1) == GW_OK && sees(enemy));
    give(enemy, GWN_EFFECT_MIGHT, hero), run(5);
    CHECK(gw_effects(client, enemy, NULL, 0, &count) == GW_OK && count == 0);
    OK(gw_server_set_replication(world, enemy, GW_REPLICATION_FULL));
    run(5);
    CHECK(gw_effects(client, enemy, NULL, 0, &count) == GW_OK && count == 1);
    OK(gw_server_set_update_rate(world, enemy, 1));
    give(enemy, GWN_EFFECT_BURN, hero), run(5);
    give(enemy, GWN_EFFECT_BURN, hero), run(5);
    CHECK(current_in(client, enemy, GWN_ATTRIBUTE_HEALTH) > 80);
    run(60);
    CHECK(current_in(client, enemy, GWN_ATTRIBUTE_HEALTH) == 80);
    CHECK(gw_now(world, &now) == GW_OK && gw_server_next_due(world, &due) == GW_OK && due > now && due <= now + 20000);

    OK(gw_server_clear_owner(world, hero));
    run(5);
    CHECK(gw_client_input(client, hero, SIZED(gw_input, .verb = GW_VERB_CONFIRM), NULL) == GW_REJECTED);
    CHECK(gw_last_reason(&reason) == GW_OK && reason.why == GW_WHY_NOT_OWNER);
    OK(gw_server_disconnect(world, PLAYER));
    notice(GW_NOTICE_LEFT);
}

static void other_content_is_refused(void) {
    gw_library other = load("other.bundle");
    begin(GW_AIM_CHECK_HOST, 0, other);
    run(2);
    CHECK(notice(GW_NOTICE_REFUSED).reason->why == GW_WHY_LIBRARY);
    GIVES(gw_client_status(client), GW_REFUSED, "same bundle");
    OK(gw_library_free(other));
}

static void garbage_and_mistakes_get_a_code(void) {
    unsigned char packet[GW_MTU + 1];
    size_t count, again;
    join(GW_AIM_CHECK_PLACES, 0);
    fire();
    OK(gw_client_next_packet(client, NULL, 0, &count));
    CHECK(gw_client_next_packet(client, packet, 1, &again) == GW_ERROR_TOO_SMALL && again == count);
    CHECK(gw_client_next_packet(client, packet, GW_MTU, &again) == GW_OK && again == count);
    for (size_t place = 0; place < count; place++) {
        packet[place] ^= 0x10;
        CHECK(gw_server_receive(world, PLAYER, packet, count) == GW_ERROR_DATA);
        packet[place] ^= 0x10;
        CHECK(gw_server_receive(world, PLAYER, packet, place) == GW_ERROR_DATA);
    }
    CHECK(gw_server_receive(world, PLAYER + 1, packet, count) == GW_ERROR_DATA);
    OK(gw_server_receive(world, PLAYER, packet, count));
    srand(1);
    for (count = 0; count <= sizeof packet; count++) {
        for (size_t place = 0; place < count; place++) packet[place] = (unsigned char)rand();
        CHECK(gw_server_receive(world, PLAYER, packet, count) == GW_ERROR_DATA && gw_client_receive(client, packet, count) == GW_ERROR_DATA);
    }
    run(10);
    CHECK(current_in(client, enemy, GWN_ATTRIBUTE_HEALTH) == 76);

    CHECK(gw_server_receive(world, PLAYER, NULL, 9) == GW_ERROR_ARGUMENT && gw_client_input(client, hero, NULL, NULL) == GW_ERROR_ARGUMENT);
    GIVES(gw_client_input(client, hero, SIZED(gw_input, .verb = 0), NULL), GW_ERROR_ARGUMENT, "GW_VERB");
    GIVES(gw_set_base(client, hero, GWN_ATTRIBUTE_MANA, 99), GW_ERROR_NOT_NOW, "gw_client_input");
    GIVES(gw_client_status(world), GW_ERROR_NOT_NOW, "gw_client_new");
    GIVES(gw_server_start(world, SIZED(gw_server_options, .aim_check = GW_AIM_CHECK_HOST)), GW_ERROR_NOT_NOW, "already");
    CHECK(gw_server_set_visible(world, 0, 1) == GW_ERROR_GONE && gw_server_disconnect(library, PLAYER) == GW_ERROR_HANDLE);
    OK(gw_world_free(world));
    OK(gw_world_new(library, 1, &world));
    GIVES(gw_server_disconnect(world, PLAYER), GW_ERROR_NOT_NOW, "gw_server_start");
    GIVES(gw_server_start(world, SIZED(gw_server_options, .rate = 30)), GW_ERROR_ARGUMENT, "aim_check");
    GIVES(gw_server_start(world, SIZED(gw_server_options, .aim_check = GW_AIM_CHECK_PLACES)), GW_ERROR_ARGUMENT, "farthest");
}

int main(void) {
    library = load("game.bundle");
    a_cast_is_predicted_and_then_confirmed();
    an_aim_passes_only_if_something_has_checked_it();
    the_server_chooses_what_is_sent();
    other_content_is_refused();
    garbage_and_mistakes_get_a_code();
    OK(gw_world_free(world));
    OK(gw_world_free(client));
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
