/* A flat field with a wall at x = 6, on which the actors of skirmish/ have bodies. */

#include "check.h"

#define WALL 6

typedef struct field {
    struct body {
        gw_actor actor;
        double position[3];
        int is_moving;
    } bodies[16];
    int count, turns;
    gw_projectile launched;
} field;

static inline struct body *body_of(field *own, gw_actor actor) {
    for (int i = 0; i < own->count; i++) {
        if (own->bodies[i].actor == actor) return &own->bodies[i];
    }
    own->bodies[own->count] = (struct body){.actor = actor};
    return &own->bodies[own->count++];
}

static gw_bool place(void *user, gw_world own, gw_actor actor, gw_placement *placement) {
    (void)own;
    memcpy(placement->position, body_of(user, actor)->position, sizeof placement->position);
    return 1;
}

static void turn_to(void *user, gw_world own, gw_actor actor, const gw_targets *aim) {
    (void)own, (void)actor;
    ((field *)user)->turns += aim->point || aim->actor_count;
}

static void set_motion(void *user, gw_world own, gw_actor actor, const gw_motion *motion) {
    (void)own;
    body_of(user, actor)->is_moving = motion && motion->speed > 0;
}

static void teleport(void *user, gw_world own, gw_actor actor, const double *to) {
    (void)own;
    memcpy(body_of(user, actor)->position, to, 3 * sizeof *to);
}

static void spawn(void *user, gw_world own, const gw_spawn_info *made) {
    CHECK(made->actor_template == GWN_TEMPLATE_CLOUD && made->maker && made->point);
    teleport(user, own, made->actor, made->point);
}

static void find_targets(void *user, gw_world own, const gw_query *query) {
    field *all = user;
    gw_actor found[16];
    size_t count = 0;
    const double *middle = query->shape == GW_SHAPE_POINT ? query->aim.point : body_of(all, query->owner)->position;
    for (struct body *body = all->bodies; body < all->bodies + all->count; body++) {
        if (hypot(body->position[0] - middle[0], body->position[1] - middle[1]) <= query->radius) found[count++] = body->actor;
    }
    OK(gw_hook_found(own, &(gw_targets){found, count, NULL}));
}

static void launch(void *user, gw_world own, const gw_projectile *projectile) {
    (void)own;
    CHECK(projectile->origin[0] == body_of(user, projectile->start)->position[0]);
    ((field *)user)->launched = *projectile;
}

static gw_bool projectile_place(void *user, gw_world own, gw_handle projectile, double *point) {
    (void)own;
    point[1] = 9;
    return projectile.serial == ((field *)user)->launched.handle.serial;
}

static inline gw_host host_of(field *own) {
    *own = (field){.count = 0};
    return *SIZED(gw_host, .user = own, .place = place, .turn_to = turn_to, .set_motion = set_motion, .teleport = teleport,
                  .spawn = spawn, .find_targets = find_targets, .launch = launch, .projectile_place = projectile_place);
}

static inline gw_actor fighter(field *own, double team, double x) {
    gw_actor actor;
    OK(gw_spawn(world, GWN_TEMPLATE_FIGHTER, &(gw_value){GWN_ATTRIBUTE_TEAM, team}, 1, &actor));
    body_of(own, actor)->position[0] = x;
    return actor;
}

/* In frames of 10 ms. */
static inline void play(field *own, gw_micros time) {
    for (; time > 0; time -= 10000) {
        for (struct body *body = own->bodies; body < own->bodies + own->count; body++) {
            if (!body->is_moving) continue;
            OK(gw_motion_step(world, body->actor, 0.01, body->position));
            if (body->position[0] < WALL) continue;
            body->position[0] = WALL;
            OK(gw_block_motion(world, body->actor, NULL));
        }
        OK(gw_advance(world, 10000));
    }
}
