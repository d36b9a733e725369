/* Display, tooltips, items, clocks, explanations, dry runs and replays. Its content is in skirmish/. */

#include "check.h"

static gw_library library;
static gw_actor hero, enemy;
static gw_handle bolt;
static gw_line lines[32];
static char text[512];
static size_t count;

static void begin(void) {
    if (world) OK(gw_world_free(world));
    OK(gw_world_new(library, 1, &world));
    OK(gw_spawn(world, GWN_TEMPLATE_FIGHTER, NULL, 0, &hero));
    OK(gw_spawn(world, GWN_TEMPLATE_FIGHTER, NULL, 0, &enemy));
    OK(gw_grant_find(world, hero, GWN_ABILITY_BOLT, &bolt));
    OK(gw_listen(world, GW_TOPIC_ALL));
}

static int reads(gw_status status, const char *expected) { return status == GW_OK && strcmp(text, expected) == 0; }

static const gw_line *line(gw_line_kind kind) {
    for (size_t place = 0; place < count; place++) {
        if (lines[place].kind == kind) return &lines[place];
    }
    fprintf(stderr, "no line of kind %u\n", kind), exit(1);
}

static void a_library_has_what_players_see(void) {
    gw_display_info info = {.size = sizeof info};
    gw_id id;
    uint32_t most;
    CHECK(reads(gw_library_text(library, GWN_ABILITY_BOLT, GW_TEXT_KEY, text, sizeof text, &count), "ability.Bolt"));
    CHECK(reads(gw_library_text(library, GWN_ABILITY_BOLT, GW_TEXT_NAME, text, sizeof text, &count), "Éclair"));
    CHECK(reads(gw_library_data(library, GWN_ABILITY_BOLT, "school", text, sizeof text, &count), "storm"));
    CHECK(gw_library_data(library, GWN_ABILITY_BOLT, "rarity", text, sizeof text, &count) == GW_EMPTY);
    CHECK(gw_library_data_keys(library, GWN_ABILITY_BOLT, &id, 1, &count) == GW_OK && SAYS(id, "school"));
    CHECK(gw_library_display(library, GWN_ATTRIBUTE_MANA, &info) == GW_OK && !info.has_name);
    GIVES(gw_library_display(library, GWN_TAG_STATE, &info), GW_ERROR_NAME, "an ability, an effect");
    CHECK(gw_library_tags(library, GWN_ABILITY_BOLT, &id, 1, &count) == GW_OK && id == GWN_TAG_ABILITY_STORM);
    CHECK(gw_library_granted_tags(library, GWN_EFFECT_VENOM, &id, 1, &count) == GW_OK && id == GWN_TAG_STATE_POISONED);
    CHECK(gw_library_max_level(library, GWN_ABILITY_BOLT, &most) == GW_OK && most == 3);
    CHECK(gw_library_max_level(library, GWN_ABILITY_DASH, &most) == GW_EMPTY);
}

static void a_tooltip_follows_ranks_and_tunes(void) {
    gw_value values[8];
    double value;
    begin();
    gw_tooltip *tip = SIZED(gw_tooltip, .handle = bolt);
    CHECK(reads(gw_tooltip_text(world, tip, NULL, text, sizeof text, &count), "Deals 24 for 10 mana."));
    OK(gw_set_level(world, bolt, 2));
    CHECK(next(GW_EVENT_LEVEL_CHANGED).level == 2);
    gw_handle mastery = give(hero, GWN_EFFECT_MASTERY, hero);
    CHECK(reads(gw_tooltip_text(world, tip, "{damage} Schaden", text, sizeof text, &count), "51 Schaden"));
    CHECK(gw_tooltip_value_at_rank(world, tip, "damage", 1, &value) == GW_OK && value == 36);
    CHECK(gw_tooltip_value(world, tip, "cooldown", &value) == GW_OK && value == 1);
    CHECK(gw_tooltip_value(world, tip, "healing", &value) == GW_EMPTY);
    CHECK(gw_tooltip_costs(world, tip, values, 8, &count) == GW_OK && values[0].id == GWN_ATTRIBUTE_MANA && values[0].value == 15);
    CHECK(gw_tooltip_values(world, tip, values, 8, &count) == GW_OK && SAYS(values[0].id, "damage") && values[0].value == 51);
    CHECK(gw_tooltip_value(world, SIZED(gw_tooltip, .handle = bolt, .level = 3), "damage", &value) == GW_OK && value == 66);
    CHECK(gw_tooltip_value(world, SIZED(gw_tooltip, .actor = enemy, .id = GWN_ABILITY_BOLT), "damage", &value) == GW_OK && value == 24);
    CHECK(gw_tooltip_value(world, SIZED(gw_tooltip, .actor = enemy, .id = GWN_EFFECT_VENOM), "duration", &value) == GW_OK && value == 2);
    CHECK(gw_tooltip_value(world, NULL, "damage", &value) == GW_ERROR_ARGUMENT);

    OK(gw_tooltip_explain(world, tip, "damage", lines, 32, &count));
    CHECK(lines[0].kind == GW_LINE_NUMBER && lines[0].value == 51 && line(GW_LINE_FORMULA)->value == 34);
    CHECK(line(GW_LINE_TUNE)->handle.serial == mastery.serial && line(GW_LINE_TUNE)->op == GW_OP_MULTIPLY);
    OK(gw_activate(world, hero, GWN_ABILITY_BOLT, AT(enemy), NULL));
    CHECK(current(enemy, GWN_ATTRIBUTE_HEALTH) == 100 - 51);
    OK(gw_revoke_matching(world, hero, SIZED(gw_filter, .only = GWN_ABILITY_BOLT)));
    CHECK(gw_last_count() == 1 && gw_tooltip_value(world, tip, "damage", &value) == GW_ERROR_GONE);
}

static void a_worn_item_is_in_the_explanation(void) {
    gw_spec_info info = {.size = sizeof info};
    gw_actor ring, holder;
    gw_handle worn;
    gw_spec spec;
    begin();
    OK(gw_spawn(world, GWN_TEMPLATE_RING, NULL, 0, &ring));
    OK(gw_equip(world, hero, ring));
    CHECK(gw_holder(world, ring, &holder) == GW_OK && holder == hero);
    OK(gw_effects_matching(world, hero, SIZED(gw_filter, .origin = ring), &worn, 1, &count));
    OK(gw_spec_of(world, worn, &spec));
    CHECK(gw_spec_read(spec, &info) == GW_OK && info.effect == GWN_EFFECT_MIGHT && info.source == ring);
    OK(gw_spec_free(spec));

    OK(gw_explain(world, hero, GWN_ATTRIBUTE_POWER, lines, 32, &count));
    const gw_line *modifier = line(GW_LINE_MODIFIER);
    CHECK(lines[0].id == GWN_ATTRIBUTE_POWER && lines[0].input == 4 && lines[0].value == 20);
    CHECK(modifier->id == GWN_EFFECT_MIGHT && modifier->actor == ring && modifier->value == 30 && !modifier->ignored);
    CHECK(modifier[1].depth == modifier->depth + 1 && SAYS(modifier[1].text, "30 * level") && SAYS(modifier[1].asset, "Might"));
    CHECK(SAYS(line(GW_LINE_READING)->text, "level") && line(GW_LINE_UNBOUNDED)->value == 34 && line(GW_LINE_MAX)->value == 20);
    CHECK(gw_explain_text(world, hero, GWN_ATTRIBUTE_POWER, text, sizeof text, &count) == GW_OK && strstr(text, "Might"));
}

static void a_hit_has_an_account_and_causes(void) {
    gw_event log[64] = {{.size = sizeof(gw_event)}};
    size_t logged, hit = 0, causes[16];
    begin();
    OK(gw_listen(world, GW_TOPIC_ALL | GW_TOPIC_GRAPHS));
    OK(gw_keep_accounts(world, 1));
    OK(gw_set_base(world, enemy, GWN_ATTRIBUTE_HEALTH, 5));
    OK(gw_activate(world, hero, GWN_ABILITY_BOLT, AT(enemy), NULL));
    OK(gw_take_events(world, log, 64, &logged));
    while (log[hit].kind != GW_EVENT_EXECUTED || log[hit].actor != enemy) CHECK(++hit < logged);
    OK(gw_event_account(world, hit, lines, 32, &count));
    CHECK(line(GW_LINE_FORMULA)->value == -24 && line(GW_LINE_ATTRIBUTE)->value == 5 && line(GW_LINE_WANTED)->value == -19);
    CHECK(gw_event_account_text(world, hit, text, sizeof text, &count) == GW_OK && strstr(text, "Data.Damage"));
    OK(gw_event_causes(log, logged, hit, causes, 16, &count));
    CHECK(log[causes[0]].kind == GW_EVENT_APPLIED && log[causes[count - 1]].kind == GW_EVENT_ACTIVATED);
    CHECK(gw_event_account(world, logged, lines, 32, &count) == GW_ERROR_ARGUMENT);
}

static void turns_and_haste_move_their_own_clocks(void) {
    gw_id turn = gw_name(GW_KIND_CLOCK, "Turn"), clock;
    gw_effect_info info = {.size = sizeof info};
    gw_grant_info grant = {.size = sizeof grant};
    gw_bool is_stepped;
    gw_value var;
    double value;
    begin();
    gw_handle venom = give(enemy, GWN_EFFECT_VENOM, hero);
    gw_event event = next(GW_EVENT_APPLIED);
    CHECK(event.ends == GW_NEVER && event.left == 2 * SECOND);
    OK(gw_advance(world, 60 * SECOND));
    OK(gw_advance_clock(world, enemy, turn, 1));
    event = next(GW_EVENT_ADVANCED);
    CHECK(event.clock == turn && event.magnitude == 1 && current(enemy, GWN_ATTRIBUTE_HEALTH) == 97);
    CHECK(gw_effect_read(world, venom, &info) == GW_OK && info.clock == turn && info.remaining == SECOND);
    CHECK(gw_effect_vars(world, venom, &var, 1, &count) == GW_OK && SAYS(var.id, "dose") && var.value == 3);
    CHECK(gw_tooltip_value(world, SIZED(gw_tooltip, .handle = venom), "remaining", &value) == GW_OK && value == 1);
    CHECK(gw_clock(world, enemy, turn, &value) == GW_OK && value == 1);
    CHECK(gw_library_clock(library, GWN_EFFECT_VENOM, &clock) == GW_OK && clock == turn);
    CHECK(gw_library_is_stepped(library, turn, &is_stepped) == GW_OK && is_stepped);
    GIVES(gw_advance_clock(world, enemy, GWN_CLOCK_BODY, 1), GW_ERROR_ARGUMENT, "without a rate");

    OK(gw_set_base(world, hero, GWN_ATTRIBUTE_HASTE, 2));
    event = next(GW_EVENT_RATE_CHANGED);
    CHECK(event.clock == GWN_CLOCK_BODY && event.value == 2 && gw_rate(world, hero, GWN_CLOCK_BODY, &value) == GW_OK && value == 2);
    OK(gw_press_matching(world, hero, SIZED(gw_filter, .only = GWN_ABILITY_BOLT), AT(enemy)));
    OK(gw_release_matching(world, hero, NULL));
    OK(gw_advance(world, SECOND / 4));
    OK(gw_grant_read(world, bolt, &grant));
    CHECK(grant.clock == GWN_CLOCK_BODY && grant.cooldown == SECOND / 2 && !grant.is_pressed);
}

static void a_role_and_a_work_limit_are_kept(void) {
    gw_reason reason = {.size = sizeof reason};
    uint32_t units;
    begin();
    CHECK(gw_set_work_limit(world, 2000) == GW_OK && gw_work_limit(world, &units) == GW_OK && units == 2000);
    CHECK(gw_set_role(world, hero, GW_ROLE_MIRROR) == GW_OK && gw_set_role(world, hero, 9) == GW_ERROR_ARGUMENT);
    CHECK(gw_activate(world, hero, GWN_ABILITY_BOLT, AT(enemy), NULL) == GW_DENIED);
    CHECK(gw_last_reason(&reason) == GW_OK && reason.why == GW_WHY_ROLE);
}

static void try_a_bolt(void *user, gw_world own) {
    OK(gw_activate(own, hero, GWN_ABILITY_BOLT, AT(enemy), NULL));
    OK(gw_advance(own, SECOND));
    *(double *)user = current(enemy, GWN_ATTRIBUTE_HEALTH);
    CHECK(next(GW_EVENT_APPLIED).effect == GWN_EFFECT_HIT);
    CHECK(gw_world_free(own) == GW_ERROR_NOT_NOW && gw_set_user_data(own, hero, 1) == GW_ERROR_NOT_NOW);
    CHECK(gw_dry_run(own, GW_DICE_REAL, 0, try_a_bolt, user) == GW_ERROR_NOT_NOW);
}

static void a_dry_run_leaves_nothing(void) {
    gw_event event = {.size = sizeof event};
    gw_micros now;
    double foreseen;
    begin();
    give(hero, GWN_EFFECT_MASTERY, hero);
    OK(gw_dry_run(world, GW_DICE_OTHER, 5, try_a_bolt, &foreseen));
    OK(gw_now(world, &now));
    CHECK(foreseen == 100 - 36 && now == 0 && current(enemy, GWN_ATTRIBUTE_HEALTH) == 100 && current(hero, GWN_ATTRIBUTE_MANA) == 50);
    CHECK(next(GW_EVENT_APPLIED).effect == GWN_EFFECT_MASTERY && gw_next_event(world, &event) == GW_EMPTY);
    CHECK(gw_dry_run(world, 9, 0, try_a_bolt, NULL) == GW_ERROR_ARGUMENT && gw_dry_run(world, 0, 0, NULL, NULL) == GW_ERROR_ARGUMENT);
}

static void burn_late(void *user, gw_world own) {
    (void)user;
    OK(gw_advance(own, SECOND / 2));
    give(enemy, GWN_EFFECT_SMOULDER, hero);
    CHECK(gw_despawn(own, hero) == GW_ERROR_NOT_NOW);
}

static void a_replay_puts_an_effect_into_the_past(void) {
    gw_checkpoint checkpoint;
    gw_micros at;
    begin();
    OK(gw_advance(world, SECOND));
    OK(gw_checkpoint_new(world, enemy, &checkpoint));
    OK(gw_advance(world, 3 * SECOND));
    OK(gw_replay(world, checkpoint, burn_late, NULL));
    CHECK(current(enemy, GWN_ATTRIBUTE_HEALTH) == 98 && next(GW_EVENT_ROLLED_BACK).actor == enemy);
    CHECK(gw_checkpoint_time(checkpoint, &at) == GW_OK && at == SECOND);
    OK(gw_checkpoint_free(checkpoint));
    GIVES(gw_replay(world, checkpoint, burn_late, NULL), GW_ERROR_HANDLE, "freed");
}

int main(void) {
    library = load("game.bundle");
    a_library_has_what_players_see();
    a_tooltip_follows_ranks_and_tunes();
    a_worn_item_is_in_the_explanation();
    a_hit_has_an_account_and_causes();
    turns_and_haste_move_their_own_clocks();
    a_role_and_a_work_limit_are_kept();
    a_dry_run_leaves_nothing();
    a_replay_puts_an_effect_into_the_past();
    OK(gw_world_free(world));
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
