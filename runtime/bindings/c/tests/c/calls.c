/* Makes the basic calls that arena.c does not, and every kind of mistake. Its content is in project/. */

#include <pthread.h>

#include "check.h"

static gw_library library;
static gw_actor hero, dummy;
static gw_handle task;
static int calls;

static void begin(const gw_host *host) {
    if (world) OK(gw_world_free(world));
    OK(gw_world_new(library, 1, &world));
    OK(gw_spawn(world, GWN_TEMPLATE_DUMMY, NULL, 0, &hero));
    OK(gw_spawn(world, GWN_TEMPLATE_DUMMY, NULL, 0, &dummy));
    OK(gw_world_set_host(world, host));
    calls = 0;
}

static uint32_t holds(gw_actor actor, gw_id tag) {
    uint32_t count;
    OK(gw_tag_count(world, actor, tag, &count));
    return count;
}

static gw_status apply(gw_id effect, gw_handle *handle) {
    return gw_apply(world, dummy, SIZED(gw_application, .effect = effect, .source = hero), handle);
}

static void an_application_carries_its_level_callers_and_context(void) {
    begin(NULL);
    gw_context *context = SIZED(gw_context, .causer = dummy, .hit = SIZED(gw_hit, .point = {1, 2, 3}, .part = 9),
                                .fields = &(gw_value){GWN_CONTEXT_CRITICAL, 1}, .field_count = 1);
    gw_application *hit = SIZED(gw_application, .effect = GWN_EFFECT_HIT, .source = hero, .level = 2, .context = context,
                                .callers = &(gw_value){GWN_TAG_DATA_DAMAGE, 6}, .caller_count = 1);
    gw_spec spec;
    OK(gw_listen(world, GW_TOPIC_EXECUTIONS));
    OK(gw_spec_new(world, hit, &spec));
    OK(gw_set_base(world, hero, GWN_ATTRIBUTE_POWER, 50));
    OK(gw_apply_spec(world, dummy, spec, NULL));
    CHECK(current(dummy, GWN_ATTRIBUTE_HEALTH) == 100 - 2 * (6 + 4));

    gw_event event = next(GW_EVENT_EXECUTED);
    CHECK(event.effect == GWN_EFFECT_HIT && event.other == hero && event.value == -20 && event.context->causer == dummy);
    CHECK(event.context->hit->point[2] == 3 && event.context->hit->part == 9 && event.context->fields[0].id == GWN_CONTEXT_CRITICAL);
    CHECK(gw_next_event(world, &event) == GW_EMPTY);

    hit->level = 0, hit->allows_level_zero = 1;
    OK(gw_apply(world, dummy, hit, NULL));
    CHECK(current(dummy, GWN_ATTRIBUTE_HEALTH) == 80);
    OK(gw_spec_free(spec));
    GIVES(gw_apply_spec(world, dummy, spec, NULL), GW_ERROR_HANDLE, "freed");
}

static void an_active_effect_can_be_read_changed_and_removed(void) {
    gw_handle might, listed[2];
    gw_effect_info info = {.size = sizeof info};
    gw_cue_info cue = {.size = sizeof cue};
    gw_value tags[2];
    gw_id glow;
    size_t count;
    char text[8];
    begin(NULL);
    OK(gw_apply(world, dummy, SIZED(gw_application, .effect = GWN_EFFECT_MIGHT, .source = hero, .stacks = 3), &might));
    OK(gw_advance(world, 4 * SECOND));
    OK(gw_remove(world, might, 1));
    OK(gw_set_level(world, might, 5));
    OK(gw_effects(world, dummy, listed, 2, &count));
    OK(gw_effect_read(world, listed[0], &info));
    CHECK(count == 1 && info.effect == GWN_EFFECT_MIGHT && info.stacks == 2 && info.remaining == 6 * SECOND);
    CHECK(current(dummy, GWN_ATTRIBUTE_POWER) == 4 + 2 * 5);
    OK(gw_tags(world, dummy, tags, 2, &count));
    CHECK(count == 1 && tags[0].id == GWN_TAG_STATE_STRONG && holds(dummy, GWN_TAG_STATE) > 0);

    OK(gw_looping_cues(world, dummy, &glow, 1, &count));
    OK(gw_library_cue(library, glow, &cue));
    CHECK(glow == GWN_CUE_GLOW && cue.is_looping && cue.colour == 0x102030);
    GIVES(gw_library_cue_resource(library, glow, text, 7, &count), GW_ERROR_TOO_SMALL, "needs 8");
    OK(gw_library_cue_resource(library, glow, text, count, &count));
    CHECK(strcmp(text, "fx/glow") == 0);

    OK(gw_remove_matching(world, dummy, SIZED(gw_filter, .origin = dummy), 0, &count));
    CHECK(count == 0);
    OK(gw_remove_matching(world, dummy, SIZED(gw_filter, .any_tags = (gw_id[]){GWN_TAG_STATE}, .any_count = 1), 0, &count));
    CHECK(count == 1 && current(dummy, GWN_ATTRIBUTE_POWER) == 4);
    CHECK(gw_remove(world, might, 0) == GW_ERROR_GONE);
    GIVES(gw_apply(world, dummy, SIZED(gw_application, .effect = GWN_EFFECT_MIGHT), NULL), GW_ERROR_GONE, "`source`");
}

static gw_bool take_task(void *user, gw_world own, const gw_task_call *call) {
    gw_pin reach = {.size = sizeof reach};
    OK(gw_hook_input(own, GWN_INPUT_PICK_REACH, &reach));
    GIVES(gw_hook_input(own, "range", &reach), GW_ERROR_NAME, "no input `range`");
    CHECK(user == &calls && reach.number == 6 && strcmp(call->name, GWN_TASK_PICK) == 0);
    task = call->task;
    return 1;
}

static void count_stop(void *user, gw_world own, gw_handle stopped) { *(int *)user += own == world && stopped.serial == task.serial; }

static void an_ability_waits_for_its_task_and_says_why_it_is_denied(void) {
    gw_handle grant, activation;
    gw_grant_info info = {.size = sizeof info};
    gw_task_info waiting = {.size = sizeof waiting};
    gw_reason reason = {.size = sizeof reason};
    begin(SIZED(gw_host, .user = &calls, .start_task = take_task, .stop_task = count_stop));
    CHECK(gw_grant_find(world, hero, GWN_ABILITY_SMITE, &grant) == GW_EMPTY);
    OK(gw_grant(world, hero, GWN_ABILITY_SMITE, SIZED(gw_terms, .input = GWN_TAG_INPUT_FIRE), &grant));
    OK(gw_press(world, hero, GWN_TAG_INPUT_FIRE, NULL));
    OK(gw_task_read(world, task, &waiting));
    CHECK(waiting.waiting == GW_WAITING_HOST && waiting.ability == GWN_ABILITY_SMITE);
    gw_pin outputs[] = {{.size = sizeof(gw_pin), .name = GWN_OUTPUT_PICK_POWER, .number = 3},
                        {.size = sizeof(gw_pin), .name = GWN_OUTPUT_PICK_VICTIMS, .targets = {&dummy, 1, NULL}}};
    GIVES(gw_finish_task(world, task, "piked", outputs, 2), GW_ERROR_NAME, "picked");
    GIVES(gw_finish_task(world, grant, GWN_EXIT_PICK_PICKED, NULL, 0), GW_ERROR_HANDLE, "a task");
    OK(gw_finish_task(world, task, GWN_EXIT_PICK_PICKED, outputs, 2));
    CHECK(current(dummy, GWN_ATTRIBUTE_HEALTH) == 100 - 3 * (1 + 4));

    OK(gw_advance(world, SECOND));
    OK(gw_grant_read(world, grant, &info));
    CHECK(info.charges == 0 && info.cooldown == 2 * SECOND && info.recharge_whole == 3 * SECOND && info.is_pressed);
    CHECK(gw_grant_check(world, grant, NULL) == GW_DENIED && gw_last_reason(&reason) == GW_OK);
    CHECK(reason.why == GW_WHY_COOLDOWN && reason.remaining == 2 * SECOND);
    OK(gw_change_cooldowns(world, hero, NULL, GW_COOLDOWN_RESET, 0));
    GIVES(gw_activate(world, hero, GWN_ABILITY_SMITE, NULL, NULL), GW_DENIED, "needs 20 Mana, has 10");
    OK(gw_last_reason(&reason));
    CHECK(reason.why == GW_WHY_COST && reason.id == GWN_ATTRIBUTE_MANA && reason.needs == 20 && reason.has == 30 - 20);

    OK(gw_set_base(world, hero, GWN_ATTRIBUTE_MANA, 20));
    OK(gw_activate(world, hero, GWN_ABILITY_SMITE, NULL, &activation));
    OK(gw_cancel(world, activation));
    CHECK(calls == 1 && gw_cancel(world, activation) == GW_ERROR_GONE && gw_last_reason(&reason) == GW_EMPTY);
    GIVES(gw_remove(world, grant, 0), GW_ERROR_HANDLE, "an active effect");
    OK(gw_revoke(world, grant));
    CHECK(gw_grant_read(world, grant, &info) == GW_ERROR_GONE);

    OK(gw_listen(world, GW_TOPIC_GAMEPLAY));
    OK(gw_send_event(world, dummy, GWN_TAG_EVENT_ROAR, SIZED(gw_payload, .instigator = hero, .magnitude = 7)));
    gw_event sent = next(GW_EVENT_SENT);
    CHECK(sent.actor == dummy && sent.other == hero && sent.tag == GWN_TAG_EVENT_ROAR && sent.magnitude == 7);
}

static void an_item_lends_an_ability_that_waits_for_an_aim(void) {
    gw_actor wand;
    gw_handle listed;
    gw_task_info waiting = {.size = sizeof waiting};
    gw_value montage;
    gw_bool is_active;
    size_t count;
    begin(NULL);
    OK(gw_spawn(world, GWN_TEMPLATE_WAND, NULL, 0, &wand));
    OK(gw_equip(world, dummy, wand));
    OK(gw_hand_over(world, wand, dummy, hero));
    CHECK(gw_activate_matching(world, dummy, NULL, NULL, NULL) == GW_DENIED);
    OK(gw_activate_matching(world, hero, SIZED(gw_filter, .origin = wand), NULL, NULL));
    OK(gw_tasks(world, hero, &listed, 1, &count));
    OK(gw_task_read(world, listed, &waiting));
    CHECK(waiting.waiting == GW_WAITING_AIM && waiting.shape == GW_SHAPE_POINT && waiting.radius == 3);
    OK(gw_supply_aim(world, listed, &(gw_targets){&dummy, 1, NULL}));
    OK(gw_advance(world, SECOND / 2));
    OK(gw_montages(world, hero, &montage, 1, &count));
    CHECK(count == 1 && montage.id == GWN_MONTAGE_WAVE && montage.value == 0.5);
    gw_montage_info playing = {.size = sizeof playing};
    CHECK(gw_montage_read(world, hero, montage.id, &playing) == GW_OK && playing.rate == 1 && playing.position == 0.5);
    CHECK(gw_montage_read(world, dummy, montage.id, &playing) == GW_EMPTY);

    OK(gw_projectiles(world, hero, &listed, 1, &count));
    OK(gw_end_projectile(world, listed));
    CHECK(gw_projectile_hit(world, listed, dummy, NULL, NULL) == GW_ERROR_GONE);
    CHECK(gw_is_active(world, hero, GWN_ABILITY_BOLT, &is_active) == GW_OK && is_active);
    OK(gw_cancel_matching(world, hero, SIZED(gw_filter, .only = GWN_ABILITY_BOLT)));
    CHECK(gw_is_active(world, hero, GWN_ABILITY_BOLT, &is_active) == GW_OK && !is_active);
    CHECK(gw_grants(world, hero, NULL, 0, &count) == GW_OK && count == 1);
    OK(gw_unequip(world, hero, wand));
    CHECK(gw_grants(world, hero, NULL, 0, &count) == GW_OK && count == 0);
}

static void an_actor_and_a_library_can_be_looked_into(void) {
    gw_actor blank;
    gw_handle ward;
    gw_value attributes[2];
    gw_id curve;
    gw_bool matches;
    uint64_t avatar;
    uint32_t stacks;
    double value;
    char text[4096];
    size_t count;
    begin(NULL);
    OK(gw_spawn(world, 0, NULL, 0, &blank));
    OK(gw_add_set(world, blank, GWN_SET_FORTUNE));
    OK(gw_attributes(world, blank, attributes, 2, &count));
    CHECK(count == 1 && attributes[0].id == GWN_ATTRIBUTE_LUCK && attributes[0].value == 7);
    CHECK(gw_dump(world, blank, text, sizeof text, &count) == GW_OK && strstr(text, "Luck") && count == strlen(text) + 1);
    OK(gw_remove_set(world, blank, GWN_SET_FORTUNE));
    GIVES(gw_base(world, blank, GWN_ATTRIBUTE_LUCK, &value), GW_ERROR_ATTRIBUTE, "the attribute `Luck`");
    GIVES(gw_spawn(world, GWN_TEMPLATE_DUMMY, attributes, 1, &blank), GW_ERROR_ATTRIBUTE, "the attribute `Luck`");
    CHECK(gw_swap_avatar(world, blank, 42) == GW_OK && gw_avatar(world, blank, &avatar) == GW_OK && avatar == 42);
    OK(gw_add_tag(world, blank, GWN_TAG_STATE_MARKED));
    CHECK(gw_remove_tag(world, blank, GWN_TAG_STATE_MARKED) == GW_OK && !holds(blank, GWN_TAG_STATE));

    OK(apply(GWN_EFFECT_WARD, &ward));
    OK(gw_set_caller(world, ward, GWN_TAG_DATA_DAMAGE, 5));
    CHECK(current(dummy, GWN_ATTRIBUTE_POWER) == 4 + 5 && gw_base(world, dummy, GWN_ATTRIBUTE_POWER, &value) == GW_OK && value == 4);
    CHECK(gw_effect_var(world, ward, "left", &value) == GW_OK && value == 12);
    CHECK(gw_stacks(world, dummy, GWN_EFFECT_WARD, &stacks) == GW_OK && stacks == 1);
    OK(gw_set_remaining(world, ward, 0));
    CHECK(gw_stacks(world, dummy, GWN_EFFECT_WARD, &stacks) == GW_OK && stacks == 0);

    CHECK(gw_library_names(library, GW_KIND_CURVE, &curve, 1, &count) == GW_OK && curve == GWN_CURVE_RAMP);
    CHECK(gw_library_curve(library, curve, 3, &value) == GW_OK && value == (10 + 30) / 2);
    CHECK(gw_library_tag_matches(library, GWN_TAG_STATE_MARKED, GWN_TAG_STATE, &matches) == GW_OK && matches);
}

static void queue_all(void *user, gw_world own, const gw_custom_call *call) {
    gw_handle might;
    size_t count;
    OK(gw_effects(own, call->target, &might, 1, &count));
    OK(gw_queue_remove(own, might));
    OK(gw_queue_remove_tag(own, call->target, GWN_TAG_STATE_MARKED));
    OK(gw_queue_add_tag(own, call->source, GWN_TAG_STATE_MARKED));
    OK(gw_queue_apply_spec(own, call->target, *(gw_spec *)user));
    OK(gw_queue_activate(own, call->source, GWN_ABILITY_SMITE, NULL));
    OK(gw_queue_send_event(own, call->source, GWN_TAG_EVENT_ROAR, NULL));
    CHECK(holds(call->target, GWN_TAG_STATE) == 2);
}

static void what_a_hook_queues_is_done_after_it(void) {
    gw_spec hit;
    begin(SIZED(gw_host, .user = &hit, .custom_step = queue_all));
    OK(gw_spec_new(world, SIZED(gw_application, .effect = GWN_EFFECT_HIT, .source = hero), &hit));
    OK(gw_listen(world, GW_TOPIC_GAMEPLAY | GW_TOPIC_ABILITIES));
    OK(gw_add_tag(world, dummy, GWN_TAG_STATE_MARKED));
    OK(apply(GWN_EFFECT_MIGHT, NULL));
    OK(apply(GWN_EFFECT_BELL, NULL));
    CHECK(!holds(dummy, GWN_TAG_STATE) && holds(hero, GWN_TAG_STATE) && current(dummy, GWN_ATTRIBUTE_HEALTH) == 100 - (1 + 4));
    CHECK(strcmp(next(GW_EVENT_CUSTOM).text, "Ring") == 0 && next(GW_EVENT_DENIED).reason->why == GW_WHY_NOT_GRANTED);
    CHECK(next(GW_EVENT_SENT).actor == hero);
    OK(gw_spec_free(hit));
}

static gw_bool triple(void *user, gw_world own, const gw_custom_call *call, double *answer) {
    (void)user;
    CHECK(strcmp(call->name, GWN_FUNCTION_FALLOFF) == 0 && call->spec->effect == GWN_EFFECT_HIT);
    CHECK(gw_hook_caller(own, GWN_TAG_DATA_DAMAGE, answer) == GW_EMPTY);
    GIVES(gw_queue_despawn(own, hero), GW_ERROR_NOT_NOW, "cannot queue");
    *answer = 3 * call->arguments[0];
    return 1;
}

static gw_bool double_then_veto(void *user, gw_world own, const gw_execution *execution, double *magnitude) {
    (void)user, (void)own;
    *magnitude *= 2;
    return current(execution->actor, execution->attribute) == 100;
}

static double halve(void *user, gw_world own, const gw_spec_info *spec, gw_actor target, double seconds) {
    (void)user, (void)own;
    return spec->source == hero && target == dummy ? seconds / 2 : seconds;
}

static void *from_another_thread(void *other) {
    gw_micros now;
    GIVES(gw_now(world, &now), GW_ERROR_BUSY, "another thread");
    CHECK(gw_advance(world, 1) == GW_ERROR_BUSY && gw_world_free(world) == GW_ERROR_BUSY);
    OK(gw_advance(*(gw_world *)other, 1));
    return NULL;
}

static void ring(void *user, gw_world own, const gw_custom_call *call) {
    pthread_t thread;
    size_t count;
    gw_world other;
    (void)user;
    GIVES(gw_advance(own, 1), GW_ERROR_NOT_NOW, "gw_queue");
    CHECK(gw_world_free(own) == GW_ERROR_NOT_NOW && gw_world_save(own, NULL, 0, &count) == GW_ERROR_NOT_NOW);
    CHECK(gw_world_set_host(own, NULL) == GW_ERROR_NOT_NOW && gw_hook_found(own, NULL) == GW_ERROR_NOT_NOW);
    OK(gw_world_new(library, 0, &other));
    CHECK(pthread_create(&thread, NULL, from_another_thread, &other) == 0 && pthread_join(thread, NULL) == 0);
    OK(gw_world_free(other));
    OK(gw_queue_set_base(own, call->target, GWN_ATTRIBUTE_MANA, call->arguments[0] * call->arguments[1]));
    OK(gw_queue_apply(own, call->target, SIZED(gw_application, .effect = GWN_EFFECT_MIGHT, .source = call->source)));
}

static void hooks_answer_read_and_queue_but_cannot_change_their_world(void) {
    gw_reason reason = {.size = sizeof reason};
    begin(SIZED(gw_host, .custom_function = triple, .before_execute = double_then_veto, .custom_step = ring, .adjust_duration = halve));
    OK(apply(GWN_EFFECT_HIT, NULL));
    OK(apply(GWN_EFFECT_HIT, NULL));
    CHECK(current(dummy, GWN_ATTRIBUTE_HEALTH) == 100 - 2 * 3 * (1 + 4));

    CHECK(apply(GWN_EFFECT_BELL, NULL) == GW_REFUSED && gw_last_reason(&reason) == GW_OK && reason.why == GW_WHY_REQUIRES);
    OK(gw_add_tag(world, dummy, GWN_TAG_STATE_MARKED));
    OK(apply(GWN_EFFECT_BELL, NULL));
    CHECK(current(dummy, GWN_ATTRIBUTE_MANA) == 2 * 3 && holds(dummy, GWN_TAG_STATE_STRONG));
    OK(gw_advance(world, 10 * SECOND / 2));
    CHECK(!holds(dummy, GWN_TAG_STATE_STRONG));
    GIVES(gw_queue_despawn(world, hero), GW_ERROR_NOT_NOW, "for a hook");
}

static void count_change(void *user, gw_world own, const gw_change *change) {
    CHECK(gw_despawn(own, change->actor) == GW_ERROR_NOT_NOW && current(change->actor, change->attribute) == change->new_value);
    *(int *)user += change->attribute == GWN_ATTRIBUTE_MAX_HEALTH;
}

static void swap_gear(void *user, gw_world own) {
    (void)user;
    OK(gw_set_base(own, hero, GWN_ATTRIBUTE_MAX_HEALTH, 10));
    CHECK(current(hero, GWN_ATTRIBUTE_MAX_HEALTH) == 10);
    OK(gw_set_base(own, hero, GWN_ATTRIBUTE_MAX_HEALTH, 200));
    CHECK(gw_advance(own, 1) == GW_ERROR_NOT_NOW && gw_world_free(own) == GW_ERROR_NOT_NOW);
}

static void a_batch_settles_once(void) {
    double lowest, highest;
    begin(SIZED(gw_host, .user = &calls, .after_change = count_change));
    OK(gw_batch(world, swap_gear, NULL));
    OK(gw_bounds(world, hero, GWN_ATTRIBUTE_HEALTH, &lowest, &highest));
    CHECK(current(hero, GWN_ATTRIBUTE_HEALTH) == 100 && calls == 2 && lowest == 0 && highest == 200);
}

static void constants_and_waiting_events_outlast_a_swap_and_specs_do_not(void) {
    gw_library patch = load("patch.bundle");
    gw_world before;
    gw_spec spec;
    gw_id blow;
    char lost[256];
    size_t count;
    begin(NULL);
    OK(gw_listen(world, GW_TOPIC_EFFECTS));
    OK(apply(GWN_EFFECT_MIGHT, NULL));
    OK(gw_spec_new(world, SIZED(gw_application, .effect = GWN_EFFECT_HIT, .source = hero), &spec));
    OK(gw_world_clone(world, &before));
    OK(gw_world_swap_library(world, patch));
    OK(gw_library_find(patch, GW_KIND_EFFECT, "hit", &blow));
    OK(gw_library_free(patch));
    OK(gw_world_lost(world, lost, sizeof lost, &count));
    CHECK(strstr(lost, "Might") && next(GW_EVENT_APPLIED).effect == GWN_EFFECT_MIGHT);

    OK(apply(GWN_EFFECT_HIT, NULL));
    CHECK(current(dummy, GWN_ATTRIBUTE_HEALTH) == 100 - (1 + 4));
    CHECK(next(GW_EVENT_APPLIED).effect == blow && strcmp(gw_name_text(blow), "Blow") == 0);
    GIVES(apply(GWN_EFFECT_MIGHT, NULL), GW_ERROR_NAME, "Might");
    CHECK(gw_apply_spec(world, dummy, spec, NULL) == GW_ERROR_OTHER_LIBRARY);
    OK(gw_apply_spec(before, dummy, spec, NULL));
    OK(gw_spec_free(spec));
    OK(gw_world_free(before));
}

static void meter(gw_meters meters) {
    gw_event events[64] = {{.size = sizeof(gw_event)}};
    size_t count;
    while (gw_take_events(world, events, 64, &count) == GW_OK) OK(gw_meters_observe(meters, world));
}

static void meters_follow_a_rename_and_its_undoing(void) {
    gw_library patch = load("patch.bundle");
    gw_meters meters;
    gw_tally tally;
    gw_uptime uptimes[8];
    size_t count;
    begin(NULL);
    OK(gw_listen(world, GW_TOPICS_OF_METERS));
    OK(gw_meters_new(library, &meters));
    OK(gw_add_tag(world, dummy, GWN_TAG_STATE_MARKED));
    give(hero, GWN_EFFECT_WARD, hero);
    OK(apply(GWN_EFFECT_HIT, NULL));
    OK(gw_advance(world, SECOND));
    OK(gw_world_swap_library(world, patch));
    OK(apply(GWN_EFFECT_HIT, NULL));
    meter(meters);
    OK(gw_meters_tallies(meters, &tally, 1, &count));
    CHECK(SAYS(tally.effect, "Blow") && tally.hits == 2 && tally.loss == 100 - current(dummy, GWN_ATTRIBUTE_HEALTH));

    OK(gw_world_swap_library(world, library));
    OK(apply(GWN_EFFECT_HIT, NULL));
    OK(gw_remove_tag(world, dummy, GWN_TAG_STATE_MARKED));
    meter(meters);
    CHECK(gw_meters_tallies(meters, &tally, 1, &count) == GW_OK && tally.effect == GWN_EFFECT_HIT && tally.hits == 3);
    OK(gw_meters_uptimes(meters, 4 * SECOND, uptimes, 8, &count));
    CHECK(uptimes[0].id == GWN_EFFECT_WARD && uptimes[0].share == 1);
    CHECK(uptimes[count - 1].id == GWN_TAG_STATE_MARKED && uptimes[count - 1].share == 0.25);
    OK(gw_meters_free(meters));
    OK(gw_library_free(patch));
}

static void a_wrong_handle_gets_a_code(void) {
    gw_world freed = world;
    double value;
    begin(NULL); /* The new world takes the freed one's place. */
    GIVES(gw_advance(freed, 1), GW_ERROR_HANDLE, "freed");
    GIVES(gw_world_free(freed), GW_ERROR_HANDLE, "freed");
    gw_world wrong[] = {0, library, hero, GWN_EFFECT_HIT, world + 1000, UINT64_MAX};
    for (size_t place = 0; place < sizeof wrong / sizeof *wrong; place++) {
        CHECK(gw_advance(wrong[place], 1) == GW_ERROR_HANDLE && gw_world_free(wrong[place]) == GW_ERROR_HANDLE);
    }
    CHECK(gw_library_free(world) == GW_ERROR_HANDLE && gw_spec_free(world) == GW_ERROR_HANDLE);
    CHECK(gw_remove(world, (gw_handle){0, 0}, 0) == GW_ERROR_HANDLE && gw_despawn(world, world) == GW_ERROR_GONE);
    CHECK(gw_despawn(world, 0) == GW_ERROR_GONE && gw_add_tag(world, hero, 0) == GW_ERROR_NAME);
    GIVES(gw_current(world, hero, GWN_EFFECT_HIT, &value), GW_ERROR_NAME, "an effect, not of an attribute");
    GIVES(gw_current(world, hero, gw_name(GW_KIND_ATTRIBUTE, "Helth"), &value), GW_ERROR_NAME, "did you mean `Health`");
    OK(gw_despawn(world, hero));
    CHECK(gw_current(world, hero, GWN_ATTRIBUTE_HEALTH, &value) == GW_ERROR_GONE);
}

static void a_wrong_argument_gets_a_code_and_nothing_is_done(void) {
    size_t count;
    begin(NULL);
    GIVES(gw_spawn(world, GWN_TEMPLATE_DUMMY, NULL, 0, NULL), GW_ERROR_ARGUMENT, "`actor` is null");
    GIVES(gw_spawn(world, GWN_TEMPLATE_DUMMY, NULL, 1, &hero), GW_ERROR_ARGUMENT, "`starting` is null");
    GIVES(gw_library_load("rubbish", 7, &library), GW_ERROR_DATA, "`gasworks export` makes one");
    GIVES(gw_despawn(world, 0), GW_ERROR_GONE, "never set");
    GIVES(gw_world_restore(world, "rubbish", 7), GW_ERROR_DATA, "saved world");
    OK(gw_actors(world, NULL, 0, &count));
    CHECK(count == 2);
    CHECK(gw_advance(world, -1) == GW_ERROR_ARGUMENT && gw_set_base(world, hero, GWN_ATTRIBUTE_MANA, NAN) == GW_ERROR_ARGUMENT);
    CHECK(gw_apply(world, dummy, NULL, NULL) == GW_ERROR_ARGUMENT && gw_batch(world, NULL, NULL) == GW_ERROR_ARGUMENT);
    GIVES(gw_apply(world, dummy, &(gw_application){.source = hero}, NULL), GW_ERROR_ARGUMENT, "sizeof");
    GIVES(gw_next_event(world, &(gw_event){.size = sizeof(gw_event) + 8}), GW_ERROR_ARGUMENT, "newer library");
    CHECK(gw_name(GW_KIND_TAG, NULL) == 0 && gw_name(GW_KIND_TAG, "\xff") == 0 && gw_name(99, "A") == 0 && *gw_name_text(5) == 0);
}

/* As from a game that was built when the structs ended sooner. */
static void nothing_beyond_a_structs_size_is_read_or_written(void) {
    gw_handle might;
    gw_effect_info info = {.size = offsetof(gw_effect_info, stacks), .stacks = 77};
    begin(NULL);
    gw_application old = {.size = offsetof(gw_application, level), .effect = GWN_EFFECT_MIGHT, .source = hero, .level = 9};
    OK(gw_apply(world, dummy, &old, &might));
    OK(gw_effect_read(world, might, &info));
    CHECK(info.level == 1 && info.stacks == 77 && info.size == offsetof(gw_effect_info, stacks));
}

int main(void) {
    library = load("game.bundle");
    an_application_carries_its_level_callers_and_context();
    an_active_effect_can_be_read_changed_and_removed();
    an_ability_waits_for_its_task_and_says_why_it_is_denied();
    an_item_lends_an_ability_that_waits_for_an_aim();
    an_actor_and_a_library_can_be_looked_into();
    what_a_hook_queues_is_done_after_it();
    hooks_answer_read_and_queue_but_cannot_change_their_world();
    a_batch_settles_once();
    constants_and_waiting_events_outlast_a_swap_and_specs_do_not();
    meters_follow_a_rename_and_its_undoing();
    a_wrong_handle_gets_a_code();
    a_wrong_argument_gets_a_code_and_nothing_is_done();
    nothing_beyond_a_structs_size_is_read_or_written();
    OK(gw_world_free(world));
    OK(gw_library_free(library));
    CHECK(gw_library_free(library) == GW_ERROR_HANDLE);
    puts("done");
    return 0;
}
