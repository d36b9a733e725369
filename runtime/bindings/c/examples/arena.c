/* A small C game on a flat floor. It acts out some of the sample's scenarios, and prints what happens.
 * With --reload, it also saves, restores and swaps its library before every move. docs/c.md says how to build it. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"

#define MOST 8
#define BODY_RADIUS 0.5
#define FRAME 10000
#define MICROS(seconds) ((gw_micros)llround((seconds) * 1e6))

typedef struct { double x, y; } Point;
typedef struct { gw_actor actor; const char *name; Point at; } Body;
/* Something that the game will report: a projectile that reaches `target`, or a lunge that arrives. */
typedef struct { gw_micros at; gw_handle handle; gw_actor target; } Due;

static gw_library library;
static gw_world world;
static int reloads;
static Body bodies[MOST];
static Due dues[4 * MOST];
static size_t body_count, due_count;

/* Refused and denied are answers, not mistakes. */
static gw_status must(gw_status status) {
    if (status < 0) {
        fprintf(stderr, "error %d: %s\n", (int)status, gw_last_message());
        exit(1);
    }
    return status;
}

static gw_micros now(void) {
    gw_micros time;
    must(gw_now(world, &time));
    return time;
}

static Body *body(gw_actor actor) {
    Body *found = bodies;
    while (found->actor != actor) found++;
    return found;
}

static Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static double length(Point a) { return sqrt(a.x * a.x + a.y * a.y); }

static Point aimed_at(const gw_targets *aim, Point from) {
    if (aim->point) return (Point){aim->point[0], aim->point[1]};
    return aim->actor_count ? body(aim->actors[0])->at : (Point){from.x + 1, from.y};
}

/* How far `point` is ahead (x) and aside (y), for one who looks from `from` towards `to`. */
static Point seen(Point from, Point to, Point point) {
    Point way = minus(to, from), offset = minus(point, from);
    return (Point){(offset.x * way.x + offset.y * way.y) / length(way), (offset.x * way.y - offset.y * way.x) / length(way)};
}

static void find_targets(void *user, gw_world own, const gw_query *query) {
    Point from = body(query->owner)->at, to = aimed_at(&query->aim, from);
    Point centre = query->shape == GW_SHAPE_POINT ? to : from;
    gw_actor found[MOST];
    gw_targets answer = {found, 0, query->shape == GW_SHAPE_POINT ? query->aim.point : NULL};
    (void)user;
    if (query->shape != GW_SHAPE_POINT && query->shape != GW_SHAPE_LINE) return;
    for (Body *other = bodies; other < bodies + body_count; other++) {
        Point at = seen(from, to, other->at);
        double distance = length(minus(other->at, centre));
        int on_line = other->actor != query->owner && at.x >= 0 && at.x <= query->range && fabs(at.y) <= query->radius;
        if (query->shape == GW_SHAPE_POINT ? distance <= query->radius : on_line) {
            size_t place = answer.actor_count++; /* nearest first */
            for (; place > 0 && length(minus(body(found[place - 1])->at, centre)) > distance; place--) found[place] = found[place - 1];
            found[place] = other->actor;
        }
    }
    must(gw_hook_found(own, &answer));
}

static void launch(void *user, gw_world own, const gw_projectile *shot) {
    Point from = body(shot->handle.actor)->at, to = aimed_at(&shot->aim, from);
    double reach = shot->radius + BODY_RADIUS;
    (void)user, (void)own;
    for (Body *other = bodies; other < bodies + body_count; other++) {
        Point at = seen(from, to, other->at);
        if (other->actor != shot->handle.actor && at.x > 0 && fabs(at.y) <= reach) {
            double flight = (at.x - sqrt(reach * reach - at.y * at.y)) / shot->speed;
            dues[due_count++] = (Due){now() + MICROS(flight), shot->handle, other->actor};
        }
    }
}

static gw_bool start_task(void *user, gw_world own, const gw_task_call *call) {
    gw_pin seconds = {.size = sizeof seconds};
    (void)user;
    if (strcmp(call->name, GWN_TASK_LUNGE) != 0) return 0;
    must(gw_hook_input(own, GWN_INPUT_LUNGE_SECONDS, &seconds));
    dues[due_count++] = (Due){now() + MICROS(seconds.number), call->task, 0};
    return 1;
}

static void forget(gw_handle handle) {
    for (size_t place = due_count; place-- > 0;) {
        if (memcmp(&dues[place].handle, &handle, sizeof handle) == 0) dues[place] = dues[--due_count];
    }
}

static void stop_task(void *user, gw_world own, gw_handle task) {
    (void)user, (void)own;
    forget(task);
}

static void show_events(void) {
    gw_event event = {.size = sizeof event};
    while (must(gw_next_event(world, &event)) == GW_OK) {
#define SAY(format, ...) printf("%.6f %s " format "\n", (double)event.at / 1e6, body(event.actor)->name, __VA_ARGS__); break
        switch (event.kind) {
        case GW_EVENT_ATTRIBUTE_CHANGED: SAY("%s %.9f -> %.9f", gw_name_text(event.attribute), event.old_value, event.value);
        case GW_EVENT_EXECUTED: SAY("takes %.9f from %s, with %d fields", event.value, body(event.other)->name, (int)event.context->field_count);
        case GW_EVENT_TAG_CHANGED: SAY("holds %s x%u", gw_name_text(event.tag), event.count);
        case GW_EVENT_APPLIED: SAY("gets %s x%u", gw_name_text(event.effect), event.count);
        case GW_EVENT_REMOVED: SAY("loses %s%s", gw_name_text(event.effect), event.flag ? ", expired" : "");
        case GW_EVENT_CUE_PLAYED: SAY("shows %s %.9f", gw_name_text(event.cue), event.magnitude);
        case GW_EVENT_MONTAGE_STARTED: SAY("plays %s", gw_name_text(event.montage));
        case GW_EVENT_ACTIVATED: SAY("starts %s", gw_name_text(event.ability));
        case GW_EVENT_DENIED: SAY("cannot %s: %s", gw_name_text(event.ability), event.text);
        case GW_EVENT_COOLDOWN_CHANGED: SAY("has %u of %s", event.count, gw_name_text(event.ability));
        case GW_EVENT_ENDED: SAY("ends %s%s", gw_name_text(event.ability), event.flag ? ", cancelled" : "");
        case GW_EVENT_WARNING: SAY("warns: %s", event.text);
        case GW_EVENT_PROJECTILE_ENDED: forget(event.handle); break;
        default: break;
        }
    }
}

static void reload(void) {
    size_t count;
    must(gw_world_save(world, NULL, 0, &count));
    void *bytes = malloc(count);
    must(gw_world_save(world, bytes, count, &count));
    must(gw_world_restore(world, bytes, count));
    must(gw_world_swap_library(world, library));
    free(bytes);
}

/* Plays frames up to a time. A frame is cut short where something of the game's is due. */
static void at(double seconds) {
    for (show_events();; show_events()) {
        gw_micros next = now() + FRAME < MICROS(seconds) ? now() + FRAME : MICROS(seconds);
        Due *first = NULL;
        for (Due *due = dues; due < dues + due_count; due++) {
            if (due->at <= next) next = (first = due)->at;
        }
        if (next > now()) {
            must(gw_advance(world, next - now()));
        } else if (first) {
            Due due = *first;
            *first = dues[--due_count];
            must(due.target ? gw_projectile_hit(world, due.handle, due.target, NULL, NULL)
                            : gw_finish_task(world, due.handle, GWN_EXIT_LUNGE_ARRIVED, NULL, 0));
        } else {
            break;
        }
    }
    if (reloads) reload();
}

static void begin(const char *scenario) {
    gw_host host = {.size = sizeof host, .find_targets = find_targets, .launch = launch, .start_task = start_task, .stop_task = stop_task};
    if (world) must(gw_world_free(world));
    must(gw_world_new(library, 7, &world));
    must(gw_world_set_host(world, &host));
    must(gw_listen(world, GW_TOPIC_ALL));
    body_count = due_count = 0;
    printf("# %s\n", scenario);
}

static gw_actor spawn_with(const char *name, gw_id kind, double x, double y, gw_id attribute, double value) {
    Body *added = &bodies[body_count++];
    *added = (Body){0, name, {x, y}};
    must(gw_spawn(world, kind, &(gw_value){attribute, value}, attribute != 0, &added->actor));
    return added->actor;
}

static gw_actor spawn(const char *name, gw_id kind, double x, double y) { return spawn_with(name, kind, x, y, 0, 0); }

static void apply(gw_id effect, gw_actor source, gw_actor target) {
    gw_application application = {.size = sizeof application, .effect = effect, .source = source};
    must(gw_apply(world, target, &application, NULL));
}

static void activate(gw_actor actor, gw_id ability, gw_actor target) {
    gw_payload payload = {.size = sizeof payload, .targets = {&target, target != 0, NULL}};
    must(gw_activate(world, actor, ability, &payload, NULL));
}

static void bleed_bursts(void) {
    begin("BleedBursts");
    gw_actor hero = spawn("hero", GWN_TEMPLATE_HERO, 0, 0), dummy = spawn("dummy", GWN_TEMPLATE_DUMMY, 5, 0);
    for (int second = 0; second <= 7; second++) {
        at(second);
        if (second != 5) apply(GWN_EFFECT_BLEED, hero, dummy);
    }
    at(14);
}

static void block_armor_and_crit(void) {
    begin("BlockArmorAndCrit");
    gw_actor hero = spawn_with("hero", GWN_TEMPLATE_HERO, 0, 0, GWN_ATTRIBUTE_CRIT_CHANCE, 0);
    gw_actor duelist = spawn_with("duelist", GWN_TEMPLATE_HERO, 5, 0, GWN_ATTRIBUTE_CRIT_CHANCE, 1);
    gw_actor knight = spawn_with("knight", GWN_TEMPLATE_KNIGHT, 5, 2, GWN_ATTRIBUTE_BLOCK_CHANCE, 0);
    gw_actor guard = spawn_with("guard", GWN_TEMPLATE_KNIGHT, 5, -2, GWN_ATTRIBUTE_BLOCK_CHANCE, 1);
    for (int blow = 0; blow < 4; blow++) {
        at(1 + blow);
        apply(GWN_EFFECT_STRIKE, blow < 2 ? hero : duelist, blow % 2 ? guard : knight);
    }
    at(5);
}

static void fireball_burns(void) {
    begin("FireballBurns");
    gw_actor mage = spawn_with("mage", GWN_TEMPLATE_MAGE, 0, 0, GWN_ATTRIBUTE_MANA, 32);
    spawn("ally", GWN_TEMPLATE_HERO, 3, 0);
    gw_actor dummy = spawn("dummy", GWN_TEMPLATE_DUMMY, 7, 0);
    spawn("behind", GWN_TEMPLATE_DUMMY, 9, 0);
    at(1), activate(mage, GWN_ABILITY_FIREBALL, dummy);
    at(1.2), at(1.5); /* a reload in mid-cast, and one in mid-flight */
    at(6), activate(mage, GWN_ABILITY_FIREBALL, dummy);
    at(8);
}

static void meteor_spares_allies(void) {
    begin("MeteorSparesAllies");
    gw_actor mage = spawn("mage", GWN_TEMPLATE_MAGE, 0, 0);
    spawn("dummy", GWN_TEMPLATE_DUMMY, 8, 1);
    spawn("knight", GWN_TEMPLATE_KNIGHT, 10, -1);
    spawn("ally", GWN_TEMPLATE_HERO, 6, -1);
    gw_actor runner = spawn("runner", GWN_TEMPLATE_DUMMY, 8, -2);
    at(0.5), activate(mage, GWN_ABILITY_METEOR, 0);
    at(1), must(gw_decline(world, mage));
    at(2), activate(mage, GWN_ABILITY_METEOR, 0);
    at(3), must(gw_confirm(world, mage, &(gw_targets){NULL, 0, (double[]){8, 0, 0}}));
    at(3.5), body(runner)->at.y = -4;
    at(7);
}

static void two_dashes(void) {
    begin("TwoDashes");
    gw_actor mage = spawn("mage", GWN_TEMPLATE_MAGE, 0, 0);
    for (int second = 1; second <= 3; second++) at(second), activate(mage, GWN_ABILITY_DASH, 0), at(second + 0.1);
    at(10);
}

static void lunge_then_strike(void) {
    begin("LungeThenStrike");
    gw_actor fencer = spawn("fencer", GWN_TEMPLATE_FENCER, 0, 0), dummy = spawn("dummy", GWN_TEMPLATE_DUMMY, 5, 0);
    at(1), activate(fencer, GWN_ABILITY_LUNGE, dummy);
    at(1.1); /* a reload in mid-task */
    at(2);
}

static void hold_to_charge(void) {
    begin("HoldToCharge");
    gw_actor gunner = spawn("gunner", GWN_TEMPLATE_GUNNER, 0, 0), dummy = spawn("dummy", GWN_TEMPLATE_DUMMY, 5, 0);
    gw_payload aim = {.size = sizeof aim, .targets = {&dummy, 1, NULL}};
    gw_id button = GWN_TAG_INPUT_SKILL6;
    at(1), must(gw_press(world, gunner, button, &aim));
    at(1.5), must(gw_release(world, gunner, button));
    at(3), must(gw_press(world, gunner, button, &aim));
    at(6), must(gw_release(world, gunner, button));
    at(8), must(gw_press(world, gunner, button, &aim));
    at(9), apply(GWN_EFFECT_STUN, dummy, gunner);
    at(9.5), must(gw_release(world, gunner, button));
    at(12);
}

int main(int count, char **arguments) {
    static char bundle[1 << 20];
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return fprintf(stderr, "usage: arena BUNDLE [--reload]\n"), 2;
    if (gw_abi_version() < GW_ABI_VERSION) return fprintf(stderr, "Gasworks %s is too old\n", gw_version()), 2;
    must(gw_library_load(bundle, fread(bundle, 1, sizeof bundle, file), &library));
    fclose(file);
    reloads = count > 2 && strcmp(arguments[2], "--reload") == 0;

    bleed_bursts();
    block_armor_and_crit();
    fireball_burns();
    meteor_spares_allies();
    two_dashes();
    lunge_then_strike();
    hold_to_charge();

    must(gw_world_free(world));
    must(gw_library_free(library));
    return 0;
}
