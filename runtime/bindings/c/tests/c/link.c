/* A game with a live link, which runs a frame for each line of its input. Its content is in skirmish/. */

#include "check.h"

int main(void) {
    gw_library library = load("game.bundle"), edited;
    gw_world other;
    gw_actor hero;
    gw_bool is_attached;
    gw_id id;
    uint64_t swaps;
    char address[64], token[64], lost[256];
    size_t count;
    OK(gw_world_new(library, 1, &world));
    OK(gw_spawn(world, GWN_TEMPLATE_FIGHTER, NULL, 0, &hero));
    give(hero, GWN_EFFECT_MASTERY, hero);

    CHECK(gw_link_address(world, address, sizeof address, &count) == GW_EMPTY && gw_link_open(world, NULL, NULL) == GW_ERROR_ARGUMENT);
    GIVES(gw_link_open(world, "Skirmish", SIZED(gw_link_options, .token = "1234")), GW_ERROR_ARGUMENT, "12 characters");
    GIVES(gw_link_open(world, "Skirmish", SIZED(gw_link_options, .address = "7777")), GW_ERROR_ARGUMENT, "no address");
    OK(gw_link_open(world, "Skirmish", NULL));
    GIVES(gw_link_open(world, "Skirmish", NULL), GW_ERROR_NOT_NOW, "already");
    OK(gw_link_address(world, address, sizeof address, &count));
    OK(gw_link_token(world, token, sizeof token, &count));
    OK(gw_world_clone(world, &other));
    GIVES(gw_link_open(other, "Twin", SIZED(gw_link_options, .address = address)), GW_ERROR_LINK, "cannot listen");
    OK(gw_world_free(other));
    printf("%s %s\n", address, token);

    while (fflush(stdout) == 0 && getchar() != EOF) {
        OK(gw_advance(world, 10000));
        OK(gw_set_base(world, hero, GWN_ATTRIBUTE_HEALTH, 100));
        give(hero, GWN_EFFECT_BURN, hero);
        OK(gw_link_is_attached(world, &is_attached));
        OK(gw_world_swaps(world, &swaps));
        printf("attached %u, swaps %d, a hit takes %g\n", is_attached, (int)swaps, 100 - current(hero, GWN_ATTRIBUTE_HEALTH));
    }

    CHECK(gw_world_lost(world, lost, sizeof lost, &count) == GW_OK && strstr(lost, "Mastery"));
    OK(gw_world_library(world, &edited));
    CHECK(gw_library_find(edited, GW_KIND_EFFECT, "Mastery", &id) == GW_ERROR_NAME);
    CHECK(gw_library_bundle(edited, NULL, 0, &count) == GW_OK && count > 0);
    OK(gw_link_close(world));
    CHECK(gw_link_is_attached(world, &is_attached) == GW_OK && !is_attached);
    OK(gw_world_free(world));
    OK(gw_library_free(edited));
    OK(gw_library_free(library));
    puts("done");
    return 0;
}
