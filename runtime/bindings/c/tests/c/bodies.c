/* Places, motion, spawns and projectiles, through the hooks. Its content is in skirmish/. */

#include "field.h"

static gw_library library;
static field ground;
static gw_actor hero, ally, enemy;

static void begin(void) {
    gw_host host = host_of(&ground);
    if (world) OK(gw_world_free(world));
    OK(gw_world_new(library, 1, &world));
    OK(gw_world_set_host(world, &host));
    hero = fighter(&ground, 1, 0), ally = fighter(&ground, 1, 4), enemy = fighter(&ground, 2, 5);
    OK(gw_listen(world, GW_TOPIC_ALL | GW_TOPIC_GRAPHS));
}

static void a_dash_moves_its_body_until_a_wall(void) {
    gw_motion motion = {.size = sizeof motion};
    gw_bool was_moving;
    double speed, *position;
    begin();
    position = body_of(&ground, hero)->position;
    OK(gw_activate(world, hero, GWN_ABILITY_DASH, NULL, NULL));
    OK(gw_motion_read(world, hero, &motion));
    CHECK(motion.speed == 8 && motion.direction[0] == 1 && !motion.has_goal);
    CHECK(gw_motion_step(world, hero, NAN, position) == GW_ERROR_ARGUMENT && gw_motion_step(world, hero, 1, NULL) == GW_ERROR_ARGUMENT);
    play(&ground, SECOND);
    CHECK(NEAR(position[0], 4) && gw_motion_read(world, hero, &motion) == GW_EMPTY);

    OK(gw_activate(world, hero, GWN_ABILITY_DASH, NULL, NULL));
    play(&ground, SECOND);
    CHECK(position[0] == WALL && next(GW_EVENT_MOTION_BLOCKED).effect == GWN_EFFECT_DASHING);
    CHECK(current(hero, GWN_ATTRIBUTE_HEALTH) == 90);
    OK(gw_block_motion(world, hero, &was_moving));
    OK(gw_speed(world, hero, &speed));
    CHECK(!was_moving && speed == 5);
}

static void a_blink_goes_to_its_aim(void) {
    begin();
    OK(gw_apply(world, hero, SIZED(gw_application, .effect = GWN_EFFECT_BLINK, .source = hero, .aim = (double[]){0, 3, 0}), NULL));
    CHECK(body_of(&ground, hero)->position[1] == 3 && next(GW_EVENT_TELEPORTED).point[1] == 3);
}

static void a_zone_hurts_enemies_in_it_and_has_a_range(void) {
    gw_reason reason = {.size = sizeof reason};
    gw_handle grant;
    gw_actor cloud, maker;
    gw_id from, made_of;
    gw_bool holds;
    size_t count;
    begin();
    OK(gw_grant_find(world, hero, GWN_ABILITY_FUME, &grant));
    OK(gw_grant_check(world, grant, AT_POINT(20)));
    CHECK(gw_grant_check_with_host(world, grant, AT_POINT(20)) == GW_DENIED && gw_last_reason(&reason) == GW_OK);
    CHECK(reason.why == GW_WHY_RANGE && reason.distance == 20 && reason.range == 8);

    OK(gw_activate(world, hero, GWN_ABILITY_FUME, AT_POINT(5), NULL));
    OK(gw_spawns(world, hero, &cloud, 1, &count));
    OK(gw_maker(world, cloud, &maker));
    OK(gw_spawned_from(world, cloud, &from));
    OK(gw_template(world, hero, &made_of));
    CHECK(count == 1 && maker == hero && from == GWN_TEMPLATE_CLOUD && made_of == GWN_TEMPLATE_FIGHTER);
    CHECK(body_of(&ground, cloud)->position[0] == 5 && ground.turns == 1);
    CHECK(gw_is_targetable(world, cloud, &holds) == GW_OK && !holds);
    CHECK(gw_are_allies(world, hero, ally, &holds) == GW_OK && holds);
    CHECK(gw_are_allies(world, hero, enemy, &holds) == GW_OK && !holds);

    play(&ground, 4 * SECOND);
    CHECK(current(enemy, GWN_ATTRIBUTE_HEALTH) == 70 && current(ally, GWN_ATTRIBUTE_HEALTH) == 100);
    CHECK(gw_contains(world, cloud, &holds) == GW_OK && !holds);
}

static void a_projectile_ends_where_the_game_says(void) {
    gw_projectile flying = {.size = sizeof flying};
    gw_activation_info info = {.size = sizeof info};
    gw_pin variable = {.size = sizeof variable};
    gw_query query = {.size = sizeof query};
    gw_handle activation, listed, task;
    gw_node node;
    gw_spec spec;
    gw_bool passes;
    gw_actor cloud;
    size_t count;
    double damage;
    begin();
    OK(gw_activate(world, hero, GWN_ABILITY_LOB, AT(enemy), &activation));
    OK(gw_activations(world, hero, &listed, 1, &count));
    OK(gw_activation_read(world, listed, &info));
    CHECK(listed.serial == activation.serial && info.ability == GWN_ABILITY_LOB && info.targets.actors[0] == enemy);
    OK(gw_activation_variable(world, activation, "heft", &variable));
    CHECK(variable.kind == GW_PIN_NUMBER && variable.number == 7);
    OK(gw_activation_tasks(world, activation, &task, 1, &count));
    OK(gw_task_node(world, task, &node));
    OK(gw_task_query(world, task, &query));
    CHECK(SAYS(node.name, "aim") && SAYS(node.kind, "WaitTargetData") && query.radius == 2 && query.owner == hero);
    gw_event started = next(GW_EVENT_TASK_STARTED);
    CHECK(started.handle.serial == task.serial && started.extras->activation.serial == activation.serial);
    CHECK(started.extras->node.path == node.path);

    OK(gw_confirm(world, hero, &(gw_targets){NULL, 0, (double[]){5, 0, 0}}));
    CHECK(gw_last_count() == 1 && gw_activation_read(world, activation, &info) == GW_ERROR_GONE);
    OK(gw_projectile_read(world, ground.launched.handle, &flying));
    CHECK(flying.start == hero && flying.direction[0] == 1 && flying.speed == 10 && flying.spec->effect == GWN_EFFECT_BURN);
    CHECK(gw_projectile_passes_through(world, flying.handle, enemy, &passes) == GW_OK && !passes);
    CHECK(gw_projectile_passes_through(world, flying.handle, hero, &passes) == GW_OK && passes);
    OK(gw_spec_of(world, flying.handle, &spec));
    CHECK(gw_spec_caller(spec, GWN_TAG_DATA_DAMAGE, &damage) == GW_OK && damage == 7);
    OK(gw_spec_free(spec));

    OK(gw_end_projectile(world, flying.handle));
    OK(gw_spawns(world, hero, &cloud, 1, &count));
    CHECK(count == 1 && body_of(&ground, cloud)->position[1] == 9);
}

static void a_link_lists_its_actors(void) {
    gw_member member;
    size_t count;
    begin();
    give(enemy, GWN_EFFECT_TAUNT, hero);
    OK(gw_linked(world, enemy, GWN_TAG_LINK_THREAT, &member, 1, &count));
    gw_event event = next(GW_EVENT_LINK_CHANGED);
    CHECK(count == 1 && member.actor == hero && member.number == 5 && event.other == hero && event.value == 5 && !event.flag);
}

int main(void) {
    library = load("game.bundle");
    a_dash_moves_its_body_until_a_wall();
    a_blink_goes_to_its_aim();
    a_zone_hurts_enemies_in_it_and_has_a_range();
    a_projectile_ends_where_the_game_says();
    a_link_lists_its_actors();
    OK(gw_world_free(world));
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
