/* Records a fight and plays it back, and plays a scenario with meters. Its argument is the folder skirmish/. */

#include "field.h"

static gw_library library;
static char recording[1 << 18];
static size_t recorded;

static void take(void) {
    size_t waiting, count;
    OK(gw_recording_take(world, NULL, 0, &waiting));
    CHECK(gw_recording_take(world, recording + recorded, waiting - 1, &count) == GW_ERROR_TOO_SMALL);
    CHECK(gw_recording_take(world, recording + recorded, sizeof recording - recorded, &count) == GW_OK && count == waiting);
    recorded += count;
}

/* Plays one part to its end, and gives an actor's health there. */
static double health_after(size_t part, gw_actor actor) {
    gw_playback_info info = {.size = sizeof info};
    gw_world playback;
    OK(gw_playback_of_recording(recording, recorded, part, NULL, &playback));
    OK(gw_advance(playback, 60 * SECOND));
    CHECK(gw_playback_read(playback, &info) == GW_OK && !info.is_out_of_step && info.end > 0);
    GIVES(gw_despawn(playback, actor), GW_ERROR_NOT_NOW, "playback");
    double health = current_in(playback, actor, GWN_ATTRIBUTE_HEALTH);
    OK(gw_world_free(playback));
    return health;
}

static void a_recording_replays_without_the_hooks_and_goes_on_after_a_restore(void) {
    static char save[1 << 14];
    field ground;
    gw_host host = host_of(&ground);
    gw_world none;
    size_t saved, count;
    OK(gw_world_new(library, 1, &world));
    OK(gw_world_set_host(world, &host));
    gw_actor hero = fighter(&ground, 1, 3), enemy = fighter(&ground, 2, 5);
    OK(gw_world_save(world, save, sizeof save, &saved));
    OK(gw_recording_start(world));
    OK(gw_activate(world, hero, GWN_ABILITY_FUME, AT_POINT(5), NULL));
    OK(gw_activate(world, hero, GWN_ABILITY_DASH, NULL, NULL));
    play(&ground, SECOND);
    take();
    play(&ground, 3 * SECOND);

    OK(gw_world_restore(world, save, saved));
    OK(gw_activate(world, hero, GWN_ABILITY_BOLT, AT(enemy), NULL));
    play(&ground, SECOND);
    OK(gw_recording_stop(world));
    give(enemy, GWN_EFFECT_BURN, hero);
    take();
    CHECK(gw_recording_take(world, NULL, 0, &count) == GW_OK && count == 0);
    OK(gw_world_free(world));

    CHECK(health_after(0, enemy) == 70 && health_after(0, hero) == 90 && health_after(1, enemy) == 76);
    CHECK(gw_playback_of_recording(recording, recorded, 2, NULL, &none) == GW_EMPTY);
    CHECK(gw_playback_of_recording(save, saved, 0, NULL, &none) == GW_ERROR_DATA);
    FILE *file = fopen("fight.recording", "wb");
    CHECK(fwrite(recording, 1, recorded, file) == recorded && fclose(file) == 0);
}

static void a_scenario_has_outcomes_measures_and_meters(const char *folder) {
    gw_event events[16] = {{.size = sizeof(gw_event)}};
    gw_outcome outcome = {.size = sizeof outcome};
    gw_library compiled;
    gw_meters meters;
    gw_world seen;
    gw_actor victim;
    gw_tally tally;
    gw_uptime uptime;
    gw_id players[2];
    char name[16];
    size_t count;
    double loss;
    CHECK(gw_library_compile("nowhere", &compiled) == GW_ERROR_DATA);
    CHECK(gw_playback_of_scenario(library, "Smoulders", NULL, &world) == GW_ERROR_NAME);
    OK(gw_library_compile(folder, &compiled));
    OK(gw_playback_of_scenario(compiled, "Smoulders", SIZED(gw_playback_options, .topics = GW_TOPICS_OF_METERS), &world));
    CHECK(gw_playback_measure(world, "loss(victim.Health)", &loss) == GW_OK && gw_playback_measure(world, "1 +", &loss) == GW_ERROR_DATA);
    OK(gw_advance(world, 2 * SECOND));
    CHECK(gw_playback_measure(world, "loss(victim.Health)", &loss) == GW_OK && loss == 1);
    OK(gw_advance(world, 60 * SECOND));

    CHECK(gw_playback_next_outcome(world, &outcome) == GW_OK && outcome.verdict == GW_VERDICT_DONE && outcome.client == -1);
    CHECK(gw_playback_next_outcome(world, &outcome) == GW_OK && outcome.verdict == GW_VERDICT_CHECKED && outcome.step == 1);
    CHECK(outcome.is_failure && outcome.expected == 50 && outcome.actual == 98 && gw_playback_next_outcome(world, &outcome) == GW_EMPTY);
    OK(gw_playback_actor(world, "victim", &victim));
    CHECK(gw_playback_name(world, victim, name, sizeof name, &count) == GW_OK && strcmp(name, "victim") == 0);
    CHECK(gw_playback_clients(world, players, 2, &count) == GW_OK && SAYS(players[0], "alice"));
    OK(gw_playback_client_world(world, 0, &seen));
    CHECK(current_in(seen, victim, GWN_ATTRIBUTE_HEALTH) < 100 && gw_world_free(seen) == GW_OK);

    OK(gw_meters_new(compiled, &meters));
    while (gw_take_events(world, events, 16, &count) == GW_OK) OK(gw_meters_observe(meters, world));
    CHECK(count == 0);
    OK(gw_meters_tallies(meters, &tally, 1, &count));
    CHECK(tally.target == victim && tally.effect == GWN_EFFECT_SMOULDER && tally.loss == 3 && tally.hits == 3);
    OK(gw_meters_uptimes(meters, 4 * SECOND, &uptime, 1, &count));
    CHECK(uptime.id == GWN_EFFECT_SMOULDER && uptime.share == 0.75);
    OK(gw_playback_reseed(world, 2));
    CHECK(gw_playback_measure(world, "loss(victim.Health)", &loss) == GW_OK && loss == 0);
    OK(gw_meters_free(meters));
    OK(gw_world_free(world));
    OK(gw_library_free(compiled));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    library = load("game.bundle");
    a_recording_replays_without_the_hooks_and_goes_on_after_a_restore();
    a_scenario_has_outcomes_measures_and_meters(arguments[1]);
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
