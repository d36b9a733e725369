/* What it costs to read events and values. `count` runs each row under callgrind, which counts only inside `counted`.
 * 60 actors of the sample fight for 10 s at 60 frames a second, with every topic on. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gasworks.h"

#define ACTORS 60
#define ATTRIBUTES 4
#define FRAMES 600
#define AT_ONCE 64

static gw_world world;
static gw_actor actors[ACTORS];
static gw_id attributes[ATTRIBUTES];
static gw_event events[AT_ONCE] = {{.size = sizeof(gw_event)}};
static double values[ACTORS * ATTRIBUTES];
static gw_handle flying[ACTORS * 4];
static gw_actor aimed[ACTORS * 4];
static size_t flying_count;

static gw_status must(gw_status status) {
    if (status < 0) fprintf(stderr, "%s\n", gw_last_message()), exit(1);
    return status;
}

static size_t take_events(void) {
    size_t total = 0, count = AT_ONCE;
    while (count == AT_ONCE && must(gw_take_events(world, events, AT_ONCE, &count)) == GW_OK) total += count;
    return total;
}

static size_t take_events_seldom(void) {
    static int frame;
    return ++frame % 10 ? 0 : take_events();
}

static size_t next_event(void) {
    size_t total = 0;
    while (must(gw_next_event(world, events)) == GW_OK) total++;
    return total;
}

static size_t currents(void) {
    must(gw_currents(world, actors, ACTORS, attributes, ATTRIBUTES, values));
    return ACTORS * ATTRIBUTES;
}

static size_t currents_of_one_actor(void) {
    for (size_t i = 0; i < ACTORS; i++) must(gw_currents(world, &actors[i], 1, attributes, ATTRIBUTES, values));
    return ACTORS * ATTRIBUTES;
}

static size_t current(void) {
    for (size_t i = 0; i < ACTORS * ATTRIBUTES; i++) {
        must(gw_current(world, actors[i / ATTRIBUTES], attributes[i % ATTRIBUTES], &values[i]));
    }
    return ACTORS * ATTRIBUTES;
}

static const struct {
    const char *name;
    size_t (*read)(void);
} ROWS[] = {
    {"take_events", take_events},
    {"take_events_seldom", take_events_seldom},
    {"next_event", next_event},
    {"currents", currents},
    {"currents_of_one_actor", currents_of_one_actor},
    {"current", current},
};

/* The volatile keeps a tail call from leaving this function before the work is done. */
__attribute__((noinline)) size_t counted(size_t (*read)(void)) {
    volatile size_t count = read();
    return count;
}

static void launch(void *user, gw_world own, const gw_projectile *projectile) {
    (void)user, (void)own;
    aimed[flying_count] = projectile->aim.actors[0];
    flying[flying_count++] = projectile->handle;
}

/* Each acts once a second: a mage throws a fireball when it can, and the others strike or cut. */
static void fight(int frame) {
    int turn = frame % ACTORS, second = frame / ACTORS;
    gw_actor actor = actors[turn], victim = actors[(turn + 1 + second / 2 * 2) % ACTORS];
    if (turn % 3 == 0) {
        gw_payload at = {.size = sizeof at, .targets = {&victim, 1, NULL}};
        must(gw_activate(world, actor, gw_name(GW_KIND_ABILITY, "Fireball"), &at, NULL));
    } else {
        gw_id effect = gw_name(GW_KIND_EFFECT, turn % 3 == 1 ? "Strike" : "Bleed");
        gw_application hit = {.size = sizeof hit, .effect = effect, .source = actor};
        must(gw_apply(world, victim, &hit, NULL));
    }
    for (; flying_count > 0; flying_count--) {
        must(gw_projectile_hit(world, flying[flying_count - 1], aimed[flying_count - 1], NULL, NULL));
    }
    must(gw_advance(world, 16667));
}

int main(int count, char **arguments) {
    size_t (*read)(void) = NULL;
    for (size_t row = 0; count == 3 && row < sizeof ROWS / sizeof *ROWS; row++) {
        if (strcmp(ROWS[row].name, arguments[2]) == 0) read = ROWS[row].read;
    }
    if (!read) return fputs("usage: reads PROJECT ROW\n", stderr), 2;

    gw_library library;
    gw_host host = {.size = sizeof host, .launch = launch};
    const char *templates[] = {"Mage", "Hero", "Knight"}, *names[] = {"Health", "MaxHealth", "Shield", "Speed"};
    must(gw_library_compile(arguments[1], &library));
    must(gw_world_new(library, 7, &world));
    must(gw_world_set_host(world, &host));
    for (int i = 0; i < ATTRIBUTES; i++) attributes[i] = gw_name(GW_KIND_ATTRIBUTE, names[i]);
    for (int i = 0; i < ACTORS; i++) {
        gw_value team = {gw_name(GW_KIND_ATTRIBUTE, "Team"), i % 2};
        must(gw_spawn(world, gw_name(GW_KIND_TEMPLATE, templates[i % 3]), &team, 1, &actors[i]));
    }
    must(gw_listen(world, GW_TOPIC_ALL));

    size_t total = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        fight(frame);
        total += counted(read);
    }
    printf("%zu\n", total);
    must(gw_world_free(world));
    must(gw_library_free(library));
    return 0;
}
