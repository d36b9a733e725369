/* Reading events and values in bulk. Its content is in skirmish/. */

#include "check.h"

static gw_library library;
static gw_actor actors[3];

static void begin(void) {
    if (world) OK(gw_world_free(world));
    OK(gw_world_new(library, 1, &world));
    for (int i = 0; i < 2; i++) OK(gw_spawn(world, GWN_TEMPLATE_FIGHTER, NULL, 0, &actors[i]));
    OK(gw_spawn(world, GWN_TEMPLATE_RING, NULL, 0, &actors[2]));
}

/* Thousands of events, with a denial among them and a swap in their midst. */
static void fight(gw_world own) {
    OK(gw_listen(own, GW_TOPIC_ALL | GW_TOPIC_GRAPHS));
    for (int round = 0; round < 500; round++) {
        OK(gw_set_base(own, actors[0], GWN_ATTRIBUTE_MANA, 50));
        OK(gw_activate(own, actors[0], GWN_ABILITY_BOLT, AT(actors[1]), NULL));
        CHECK(gw_activate(own, actors[0], GWN_ABILITY_BOLT, AT(actors[1]), NULL) == GW_DENIED);
        OK(gw_advance(own, SECOND));
        if (round % 200 == 1) OK(gw_world_swap_library(own, library));
    }
}

static int have_same_numbers(const gw_event *one, const gw_event *other) {
    return memcmp(one, other, offsetof(gw_event, targets)) == 0 &&
           memcmp(&one->left, &other->left, sizeof *one - offsetof(gw_event, left)) == 0;
}

static void events_are_the_same_either_way(void) {
    gw_event many[7] = {{.size = sizeof(gw_event)}}, one = many[0], whole = many[0];
    gw_world twin;
    size_t count, total = 0, denials = 0;
    begin();
    OK(gw_world_clone(world, &twin));
    fight(world), fight(twin);
    for (; gw_take_events(world, many, 7, &count) == GW_OK; total += count) {
        for (size_t place = 0; place < count; place++) {
            OK(gw_next_event(twin, &one));
            OK(gw_event_details(world, place, &whole));
            CHECK(have_same_numbers(&many[place], &one) && have_same_numbers(&whole, &one) && strcmp(whole.text, one.text) == 0);
            CHECK(!*many[place].text && !many[place].reason && many[place].context && many[place].extras);
            denials += whole.reason && whole.reason->why == GW_WHY_COOLDOWN && whole.reason->clock == GWN_CLOCK_BODY;
        }
    }
    CHECK(total > 5000 && denials == 500 && gw_next_event(twin, &one) == GW_EMPTY);
    CHECK(gw_event_details(world, 0, &whole) == GW_ERROR_ARGUMENT && gw_take_events(world, many, 0, &count) == GW_ERROR_ARGUMENT);
    CHECK(gw_take_events(world, NULL, 1, &count) == GW_ERROR_ARGUMENT && gw_take_events(world, many, 1, NULL) == GW_ERROR_ARGUMENT);
    OK(gw_world_free(twin));
}

static void an_older_header_has_a_shorter_stride(void) {
    struct old { size_t size; gw_event_kind kind; gw_phase phase; uint64_t number; } old[3] = {{.size = sizeof(struct old)}};
    size_t count;
    begin();
    OK(gw_listen_to(world, actors[1], GWN_ATTRIBUTE_HEALTH, GW_TOPIC_ATTRIBUTES));
    for (int i = 0; i < 6; i++) give(actors[i % 2], GWN_EFFECT_BURN, actors[0]);
    OK(gw_take_events(world, (gw_event *)old, 2, &count));
    CHECK(count == 2 && old[1].kind == GW_EVENT_ATTRIBUTE_CHANGED && old[1].number > old[0].number && old[2].size == 0);
    CHECK(gw_take_events(world, (gw_event *)old, 2, &count) == GW_OK && count == 1);
}

static void values_come_by_actor_and_are_nan_where_there_is_none(void) {
    gw_id attributes[] = {GWN_ATTRIBUTE_POWER, GWN_ATTRIBUTE_HEALTH};
    double values[6];
    uint64_t number;
    begin();
    give(actors[1], GWN_EFFECT_MIGHT, actors[1]);
    OK(gw_set_user_data(world, actors[0], 42));
    OK(gw_despawn(world, actors[0]));
    CHECK(gw_user_data(world, actors[0], &number) == GW_OK && number == 42);
    OK(gw_currents(world, actors, 3, attributes, 2, values));
    CHECK(isnan(values[0]) && isnan(values[1]) && values[2] == 20 && values[3] == 100 && isnan(values[5]));
    OK(gw_bases(world, actors, 3, attributes, 2, values));
    attributes[1] = GWN_EFFECT_HIT;
    CHECK(gw_currents(world, actors, 3, attributes, 2, values) == GW_ERROR_NAME && values[2] == 4);
    CHECK(gw_currents(world, actors, 3, attributes, 1, NULL) == GW_ERROR_ARGUMENT);
    OK(gw_currents(world, NULL, 0, attributes, 1, NULL));
}

int main(void) {
    library = load("game.bundle");
    events_are_the_same_either_way();
    an_older_header_has_a_shorter_stride();
    values_come_by_actor_and_are_nan_where_there_is_none();
    OK(gw_world_free(world));
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
