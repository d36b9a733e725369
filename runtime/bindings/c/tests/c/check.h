/* What the test programs share. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #holds, gw_last_message()), exit(1)))
#define OK(call) CHECK((call) == GW_OK)
#define GIVES(call, status, words) CHECK((call) == (status) && strstr(gw_last_message(), words))
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define AT(actor) SIZED(gw_payload, .targets = {&(actor), 1, NULL})
#define AT_POINT(...) SIZED(gw_payload, .targets = {NULL, 0, (double[3]){__VA_ARGS__}})
#define SAYS(word, text) (strcmp(gw_name_text(word), text) == 0)
#define NEAR(value, expected) (fabs((value) - (expected)) < 1e-6)
#define SECOND 1000000

static gw_world world;

static inline gw_library load(const char *path) {
    static char bytes[1 << 16];
    gw_library loaded;
    FILE *file = fopen(path, "rb");
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    GIVES(gw_library_load(bytes, count - 1, &loaded), GW_ERROR_DATA, "damaged");
    OK(gw_library_load(bytes, count, &loaded));
    return loaded;
}

static inline double current_in(gw_world own, gw_actor actor, gw_id attribute) {
    double value;
    OK(gw_current(own, actor, attribute, &value));
    return value;
}

static inline double current(gw_actor actor, gw_id attribute) { return current_in(world, actor, attribute); }

static inline gw_event next_in(gw_world own, gw_event_kind kind) {
    gw_event event = {.size = sizeof event};
    do {
        if (gw_next_event(own, &event) != GW_OK) fprintf(stderr, "no event of kind %u\n", kind), exit(1);
    } while (event.kind != kind);
    return event;
}

static inline gw_event next(gw_event_kind kind) { return next_in(world, kind); }

static inline gw_handle give(gw_actor target, gw_id effect, gw_actor source) {
    gw_handle handle;
    OK(gw_apply(world, target, SIZED(gw_application, .effect = effect, .source = source), &handle));
    return handle;
}
