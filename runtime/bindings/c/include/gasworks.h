/* Gasworks for C99 and C++. docs/c.md is the manual.
 * Generated: UPDATE_MANUAL=1 cargo test --workspace --test c header
 *
 * - A call gives a gw_status. Unless that is GW_OK, it has written no output, except the count of a buffer that is too small.
 * - A struct that starts with `size` may grow. Zero it, and set `size` with sizeof, also where it is an output.
 * - A list or a text goes into `buffer`, if its `capacity` is enough, and its length into `count`. With a null buffer and
 *   no capacity, only the count is given. Text is UTF-8, and its count includes the closing zero.
 * - No pointer that is passed in is kept after the call, except those in a gw_host.
 */

#ifndef GASWORKS_H
#define GASWORKS_H

#include <stddef.h>
#include <stdint.h>

// Goes up when the header gains something. Nothing in it is ever changed or taken out.
#define GW_ABI_VERSION 1

// What a call came to. Above zero is an answer from the game's rules, and below zero a mistake in the call.
typedef int32_t gw_status;

// Actors and their time. One thread at a time may change it, or any number may read it.
typedef uint64_t gw_world;

// An actor of one world; 0 is nobody. It is never used again, and stays good over a save and a swap.
typedef uint64_t gw_actor;

// A name of some kind; 0 is none. It holds in every library and world for as long as the process runs, but not in the
// next run, so save the text.
typedef uint64_t gw_id;

// Any number of actors, and perhaps a point: an aim, or what targeting found. This struct never grows.
typedef struct gw_targets {
    const gw_actor *actors;
    size_t actor_count;
    // Three numbers, or null.
    const double *point;
} gw_targets;

// Where something struck.
typedef struct gw_hit {
    size_t size;
    double point[3];
    double normal[3];
    // The game's own number for the bone or part, up to `UINT32_MAX`.
    uint64_t part;
} gw_hit;

// A number for an attribute, a tag or a context field. This struct never grows.
typedef struct gw_value {
    gw_id id;
    double value;
} gw_value;

// The circumstances of an application, which reach its steps, events and cues.
typedef struct gw_context {
    size_t size;
    // Who is responsible, if not the source.
    gw_actor instigator;
    // The actor that physically did it, such as a trap.
    gw_actor causer;
    // The game's own id for the thing that it came from.
    uint64_t source_object;
    gw_id ability;
    // May be null.
    const struct gw_hit *hit;
    // Three numbers, or null.
    const double *origin;
    // Others that are involved.
    const gw_actor *actors;
    size_t actor_count;
    // The project's own fields. One that is not listed is 0.
    const struct gw_value *fields;
    size_t field_count;
} gw_context;

// What goes with a gameplay event, or with a call or a press that starts an ability. Null is an empty one.
typedef struct gw_payload {
    size_t size;
    struct gw_targets targets;
    // 0 for the actor that gets it.
    gw_actor instigator;
    // What formulas read as `event.magnitude`.
    double magnitude;
    // May be null.
    const struct gw_context *context;
} gw_payload;

// An active effect, a grant, an activation, a task or a projectile; all zeros is none. It is never used again, and stays
// good over a save and a swap. This struct never grows.
typedef struct gw_handle {
    // Whose it is.
    gw_actor actor;
    // Tells it from the actor's others, of any kind.
    uint64_t serial;
} gw_handle;

// Which of an actor's effects or abilities a call means. Each part that is set must hold, so null matches all.
typedef struct gw_filter {
    size_t size;
    // Only this effect, or this ability.
    gw_id only;
    // Only effects from this source, or abilities with this item.
    gw_actor origin;
    const gw_id *any_tags;
    size_t any_count;
    const gw_id *all_tags;
    size_t all_count;
    const gw_id *no_tags;
    size_t no_count;
} gw_filter;

// 0 for false, and anything else for true. The library gives only 0 and 1.
typedef uint32_t gw_bool;

// Compiled content. It never changes, so any number of worlds and threads can share one.
typedef uint64_t gw_library;

// What a cue asset says about playing it.
typedef struct gw_cue_info {
    size_t size;
    // Whether it stays on its actor until a `GW_EVENT_CUE_DESTROYED`.
    gw_bool is_looping;
    // Whether it should be kept from other players.
    gw_bool is_local;
    // 0xRRGGBB.
    uint64_t colour;
} gw_cue_info;

// An effect to apply. Only `size`, `effect` and `source` must be set.
typedef struct gw_application {
    size_t size;
    gw_id effect;
    gw_actor source;
    // 0 means 1, unless `allows_level_zero`.
    double level;
    gw_bool allows_level_zero;
    // 0 means 1.
    uint32_t stacks;
    // What `caller('Tag')` reads, by tag.
    const struct gw_value *callers;
    size_t caller_count;
    // May be null.
    const struct gw_context *context;
    // Unless 0, these replace the effect's duration and its period.
    double duration_seconds;
    double period_seconds;
    // Added to the effect's own tags.
    const gw_id *tags;
    size_t tag_count;
    // Added to the tags that it grants.
    const gw_id *grants;
    size_t grant_count;
} gw_application;

// An effect that is ready to apply, with snapshots of its source. It can be kept, and applied to many.
typedef uint64_t gw_spec;

// A moment on a world's clock, or a length of time, in microseconds.
typedef int64_t gw_micros;

// An active effect.
typedef struct gw_effect_info {
    size_t size;
    gw_id effect;
    gw_actor source;
    double level;
    uint32_t stacks;
    gw_bool is_inhibited;
    // Both are `GW_FOREVER` if it stays until it is removed.
    gw_micros duration;
    gw_micros remaining;
} gw_effect_info;

// Which events a game wants. Combine them with `|`.
typedef uint32_t gw_topics;

// What happened. Later versions may add more, so pass over a kind that is not known.
typedef uint32_t gw_event_kind;

// Which moment a cue is for, or how a montage stopped.
typedef uint32_t gw_phase;

// A rule that stopped an effect or an ability. Later versions may add more.
typedef uint32_t gw_why;

// Why an effect was refused or an ability denied. Each `GW_WHY` says which fields it sets.
typedef struct gw_reason {
    size_t size;
    gw_why why;
    // Whether it is the item that cannot pay.
    gw_bool of_item;
    gw_id id;
    // `GW_FOREVER` if no timer will end the cooldown.
    gw_micros remaining;
    double needs;
    double has;
} gw_reason;

// Something that happened to `actor`. Each `GW_EVENT` says which fields it sets, and the others are 0 or empty. Its
// pointers last until the world's next `gw_next_event`, or until the world is freed.
typedef struct gw_event {
    size_t size;
    gw_event_kind kind;
    gw_phase phase;
    // Counted from 1, listened to or not.
    uint64_t number;
    // The number of the event that led to it; 0 if a call did.
    uint64_t cause;
    gw_micros at;
    gw_actor actor;
    gw_actor other;
    struct gw_handle handle;
    gw_id attribute;
    gw_id tag;
    gw_id effect;
    gw_id ability;
    gw_id cue;
    gw_id montage;
    double value;
    double old_value;
    double base;
    double old_base;
    double asked;
    double magnitude;
    double excess;
    double level;
    // `GW_FOREVER` if it has no end.
    gw_micros ends;
    uint32_t count;
    gw_bool flag;
    struct gw_targets targets;
    // Never null.
    const char *text;
    // Never null.
    const struct gw_context *context;
    // Null unless it was refused or denied.
    const struct gw_reason *reason;
} gw_event;

// The terms on which an actor gets an ability. Null is level 1, with no button and no item.
typedef struct gw_terms {
    size_t size;
    // The tag of the button that starts it.
    gw_id input;
    // The actor that its formulas and costs know as `item`.
    gw_actor item;
    // 0 means 1, unless `allows_level_zero`.
    double level;
    gw_bool allows_level_zero;
    // Must be 0.
    uint32_t reserved;
} gw_terms;

// What to do to a cooldown.
typedef uint32_t gw_cooldown_change;

// An ability that an actor has: all that an ability bar shows.
typedef struct gw_grant_info {
    size_t size;
    gw_id ability;
    gw_id input;
    gw_actor item;
    double level;
    gw_bool is_pressed;
    // Whether the ability is running on the actor.
    gw_bool is_active;
    // Without a cooldown, 1 of 1.
    uint32_t charges;
    uint32_t most_charges;
    // Until its cooldown lets it start, shared tags included; `GW_FOREVER` if no timer will take such a tag away.
    gw_micros cooldown;
    // While a charge is coming back: the time that it still needs, and the whole time that one takes.
    gw_micros recharge_left;
    gw_micros recharge_whole;
    // The same for its global cooldown.
    gw_micros global_left;
    gw_micros global_whole;
} gw_grant_info;

// One input or output of a host task. Only the field for the pin's declared kind counts.
typedef struct gw_pin {
    size_t size;
    const char *name;
    // For a condition, 0 or 1. An input of another kind has here what a formula would read.
    double number;
    gw_id tag;
    struct gw_targets targets;
    // The game frees one that it gets from `gw_hook_input`.
    gw_spec spec;
    const struct gw_handle *effects;
    size_t effect_count;
} gw_pin;

// What a name is the name of.
typedef uint32_t gw_kind;

// What a task needs. Later versions may add more.
typedef uint32_t gw_waiting;

// Where targeting looks. Later versions may add more.
typedef uint32_t gw_shape;

// A node that is waiting. For targeting, it has what a reticle needs.
typedef struct gw_task_info {
    size_t size;
    gw_id ability;
    gw_waiting waiting;
    gw_shape shape;
    double range;
    double radius;
    double angle;
} gw_task_info;

// The effect that a hook is called for. `gw_hook_caller` reads its caller values.
typedef struct gw_spec_info {
    size_t size;
    // 0 if it is the `ability` itself at work, as in paying a cost.
    gw_id effect;
    gw_id ability;
    gw_actor source;
    double level;
    const struct gw_context *context;
} gw_spec_info;

// A modifier or a step that changes base.
typedef struct gw_execution {
    size_t size;
    gw_actor actor;
    gw_id attribute;
    gw_actor source;
    // After scaling by stacks.
    double magnitude;
    const struct gw_spec_info *spec;
} gw_execution;

// One value of an attribute changing.
typedef struct gw_change {
    size_t size;
    gw_actor actor;
    gw_id attribute;
    double old_value;
    double new_value;
} gw_change;

// A custom function or step that is being called.
typedef struct gw_custom_call {
    size_t size;
    const char *name;
    const double *arguments;
    size_t argument_count;
    gw_actor source;
    gw_actor target;
    // May be null.
    const struct gw_spec_info *spec;
} gw_custom_call;

// What an ability asks the game to look for.
typedef struct gw_query {
    size_t size;
    gw_actor owner;
    // 0 for an effect's `Nearby` step.
    gw_id ability;
    gw_shape shape;
    uint32_t reserved;
    struct gw_targets aim;
    // Infinite if there is no limit.
    double range;
    double radius;
    // The whole width of a cone, in degrees.
    double angle;
} gw_query;

// A projectile that has set off. Its handle's actor launched it.
typedef struct gw_projectile {
    size_t size;
    struct gw_handle handle;
    gw_id ability;
    struct gw_targets aim;
    // In the game's units of length, per second.
    double speed;
    double radius;
    // When it is gone, unless its hits use it up first.
    gw_micros ends;
    const struct gw_spec_info *spec;
} gw_projectile;

// A host task that an ability is starting. `gw_hook_input` reads its inputs.
typedef struct gw_task_call {
    size_t size;
    // Its actor is the ability's owner.
    struct gw_handle task;
    const char *name;
} gw_task_call;

// The game's own code; any hook may be null. A hook runs on the thread that made the call, and what it is given lasts
// until it returns. It can read its world, but not change it. It must return: no exception, and no `longjmp`.
typedef struct gw_host {
    size_t size;
    // Passed to every hook.
    void *user;
    // First in an execution. It may alter `*magnitude`, or return 0 to veto the change. It may queue.
    gw_bool (*before_execute)(void *user, gw_world world, const struct gw_execution *execution, double *magnitude);
    // These four run in this order around a write to base; the middle two whenever current changes. They may queue.
    void (*before_base_change)(void *user, gw_world world, const struct gw_change *change);
    void (*before_change)(void *user, gw_world world, const struct gw_change *change);
    void (*after_change)(void *user, gw_world world, const struct gw_change *change);
    void (*after_base_change)(void *user, gw_world world, const struct gw_change *change);
    // Last in an execution. It may queue.
    void (*after_execute)(void *user, gw_world world, const struct gw_execution *execution);
    // Returns the seconds that an admitted application lasts.
    double (*adjust_duration)(void *user,
                              gw_world world,
                              const struct gw_spec_info *spec,
                              gw_actor target,
                              double seconds);
    // Answers `custom('Name', ...)` in `*answer`, or returns 0 to leave it to the project's stand-in.
    gw_bool (*custom_function)(void *user, gw_world world, const struct gw_custom_call *call, double *answer);
    // Runs a `Custom` step. It may queue.
    void (*custom_step)(void *user, gw_world world, const struct gw_custom_call *call);
    // Passes everyone in the shape to `gw_hook_found`. If it does not call that, whatever is aimed at is found.
    void (*find_targets)(void *user, gw_world world, const struct gw_query *query);
    // Fly it, and later call `gw_projectile_hit`.
    void (*launch)(void *user, gw_world world, const struct gw_projectile *projectile);
    // Returns whether the game takes the task on, to call `gw_finish_task` later. If not, the stand-in runs. It may queue.
    gw_bool (*start_task)(void *user, gw_world world, const struct gw_task_call *call);
    // A task that the game took on is no longer wanted.
    void (*stop_task)(void *user, gw_world world, struct gw_handle task);
} gw_host;

// `SPAWNED` to `AVATAR_SWAPPED`.
#define GW_TOPIC_ACTORS 1

// `ATTRIBUTE_CHANGED`.
#define GW_TOPIC_ATTRIBUTES 2

// `EXECUTED`.
#define GW_TOPIC_EXECUTIONS 4

// `TAG_CHANGED`.
#define GW_TOPIC_TAGS 8

// `APPLIED` to `REMOVED`.
#define GW_TOPIC_EFFECTS 16

// `CUE` to `CUE_DESTROYED`.
#define GW_TOPIC_CUES 32

// `SENT` and `CUSTOM`.
#define GW_TOPIC_GAMEPLAY 64

// `WARNING`.
#define GW_TOPIC_WARNINGS 128

// `GRANTED` to `PROJECTILE_ENDED`.
#define GW_TOPIC_ABILITIES 256

// Every topic of this header.
#define GW_TOPIC_ALL 511

// The actor entered the world.
#define GW_EVENT_SPAWNED 1

// The actor left it.
#define GW_EVENT_DESPAWNED 2

// The actor has a new body, which `gw_avatar` gives.
#define GW_EVENT_AVATAR_SWAPPED 3

// `attribute` went from `old_value` to `value`, and its base from `old_base` to `base`.
#define GW_EVENT_ATTRIBUTE_CHANGED 4

// `effect`, or the cost of `ability`, from `other`, changed the base of `attribute` by `value`, after bounds cut off
// `excess`. What was `asked` became `magnitude` through reactions. It has a `context`.
#define GW_EVENT_EXECUTED 5

// The actor now holds exactly `tag` `count` times.
#define GW_EVENT_TAG_CHANGED 6

// `effect` from `other` landed at `level`, as `handle`, with `count` stacks until `ends`. `flag`: it joined a stack.
#define GW_EVENT_APPLIED 7

// `effect` from `other` did not apply, for `reason`, which `text` gives in words.
#define GW_EVENT_REFUSED 8

// An application of `effect` arrived at the full stack `handle`.
#define GW_EVENT_OVERFLOWED 9

// The periodic `effect` `handle` is executing, with `count` stacks.
#define GW_EVENT_TICKED 10

// `effect` `handle` now has `level`, `count` stacks and `ends`.
#define GW_EVENT_ALTERED 11

// The var `text` of `effect` `handle` now has `value`.
#define GW_EVENT_VAR_SET 12

// A reaction of `effect` `handle` is running, with `other` and the amount `value`.
#define GW_EVENT_REACTED 13

// `effect` `handle` is switched off.
#define GW_EVENT_INHIBITED 14

// `effect` `handle` is switched on again.
#define GW_EVENT_RESUMED 15

// `effect` `handle` is gone, having had `count` stacks. `flag`: it expired.
#define GW_EVENT_REMOVED 16

// The cue `tag` was sent by `other`, with `phase`, `level`, `count` stacks, `magnitude` and `context`.
#define GW_EVENT_CUE 17

// Play the asset `cue`. It has the fields of `GW_EVENT_CUE`; `value` is the magnitude within its range, from 0 to 1,
// and `text` is its resource.
#define GW_EVENT_CUE_PLAYED 18

// The looping `cue` is done.
#define GW_EVENT_CUE_DESTROYED 19

// The actor got the gameplay event `tag` from `other`, with `magnitude` and `context`.
#define GW_EVENT_SENT 20

// The `Custom` step `text` is calling the host.
#define GW_EVENT_CUSTOM 21

// The actor got `ability` as `handle`, at `level`, with the item `other`.
#define GW_EVENT_GRANTED 22

// The grant `handle` of `ability` is gone.
#define GW_EVENT_REVOKED 23

// `ability` started as `handle`, at `level`, with the item `other`, aimed at `targets`.
#define GW_EVENT_ACTIVATED 24

// `ability` with the item `other` did not start, for `reason`, which `text` gives in words. `flag`: it had started, and
// could not commit.
#define GW_EVENT_DENIED 25

// A press for `ability` with the item `other` is kept until `ends`.
#define GW_EVENT_BUFFERED 26

// `ability` `handle` is paying. `flag`: its cost. `count` is 1 if its cooldown starts.
#define GW_EVENT_COMMITTED 27

// `ability` `handle` has ended. `flag`: it was cancelled.
#define GW_EVENT_ENDED 28

// `ability` with the item `other` has `count` charges. The next is back at `ends`; `GW_FOREVER` if all are.
#define GW_EVENT_COOLDOWN_CHANGED 29

// Start the animation for `montage`, at the rate `value`.
#define GW_EVENT_MONTAGE_STARTED 30

// `montage` is at the section `text`, which starts at `value` seconds.
#define GW_EVENT_MONTAGE_SECTION 31

// `montage` is about to end.
#define GW_EVENT_MONTAGE_BLENDING_OUT 32

// `montage` has stopped, in the way that `phase` says.
#define GW_EVENT_MONTAGE_ENDED 33

// `ability` launched the projectile `handle`.
#define GW_EVENT_LAUNCHED 34

// The projectile `handle` hit `other`.
#define GW_EVENT_STRUCK 35

// The projectile `handle` is gone.
#define GW_EVENT_PROJECTILE_ENDED 36

// Content did something that it surely did not mean to. Log `text`.
#define GW_EVENT_WARNING 37

// An instant effect, a tick or a `Cue` step.
#define GW_PHASE_EXECUTED 1

// A lasting effect has just started or resumed.
#define GW_PHASE_ON_ACTIVE 2

// A lasting effect is on.
#define GW_PHASE_WHILE_ACTIVE 3

// A lasting effect has ended or is inhibited.
#define GW_PHASE_REMOVED 4

// The montage played to its end.
#define GW_PHASE_COMPLETED 5

// Another montage took its slot.
#define GW_PHASE_INTERRUPTED 6

// Its task was stopped, its ability ended, or its avatar went.
#define GW_PHASE_CANCELLED 7

// Every charge comes back.
#define GW_COOLDOWN_RESET 0

// It loses `amount` seconds.
#define GW_COOLDOWN_SHORTEN 1

// It gains `amount` seconds.
#define GW_COOLDOWN_LENGTHEN 2

// It runs `amount` times as fast, until every charge is back.
#define GW_COOLDOWN_SPEED_UP 3

// A tag.
#define GW_KIND_TAG 1

// An attribute.
#define GW_KIND_ATTRIBUTE 2

// An attribute set.
#define GW_KIND_SET 3

// An effect.
#define GW_KIND_EFFECT 4

// An ability.
#define GW_KIND_ABILITY 5

// An actor template.
#define GW_KIND_TEMPLATE 6

// A cue asset.
#define GW_KIND_CUE 7

// A curve.
#define GW_KIND_CURVE 8

// A montage.
#define GW_KIND_MONTAGE 9

// One of the project's context fields.
#define GW_KIND_CONTEXT 10

// One that has no number of its own; the message says what it is.
#define GW_WHY_OTHER 0

// The active effect `id` makes the target immune.
#define GW_WHY_IMMUNE 1

// An effect's target or an ability's owner failed `requires`. For an ability, `id` may be the tag at fault.
#define GW_WHY_REQUIRES 2

// The same for `source_requires`.
#define GW_WHY_SOURCE_REQUIRES 3

// The same for an ability's `target_requires`.
#define GW_WHY_TARGET_REQUIRES 4

// The roll against `chance` failed.
#define GW_WHY_CHANCE 5

// `removed_when` already holds.
#define GW_WHY_REMOVED_WHEN 6

// A reaction of the active effect `id` left it no time.
#define GW_WHY_RESISTED 7

// The stack was full.
#define GW_WHY_OVERFLOW 8

// The actor has no such grant.
#define GW_WHY_NOT_GRANTED 9

// It is running already.
#define GW_WHY_ALREADY_ACTIVE 10

// It is cooling down for `remaining`, with no charge left or because of the tag `id`.
#define GW_WHY_COOLDOWN 11

// It `needs` more of the attribute `id` than the owner or the item `has`.
#define GW_WHY_COST 12

// The running ability `id` blocks it.
#define GW_WHY_BLOCKED_BY_ABILITY 13

// The active effect `id` blocks it.
#define GW_WHY_BLOCKED_BY_EFFECT 14

// It was done.
#define GW_OK 0

// The effect's own rules refused it. `gw_last_reason` says why.
#define GW_REFUSED 1

// The ability's own rules did not let it start. `gw_last_reason` says why.
#define GW_DENIED 2

// There is nothing to give.
#define GW_EMPTY 3

// A pointer is null or misaligned, text is not UTF-8, a struct's `size` is wrong, or a number is out of range or NaN.
#define GW_ERROR_ARGUMENT -1

// A handle is 0, freed, made up, or of another kind.
#define GW_ERROR_HANDLE -2

// The library has no such name, or an id is of another kind.
#define GW_ERROR_NAME -3

// The actor, effect, grant, task or projectile is not in this world, or no longer.
#define GW_ERROR_GONE -4

// The actor lacks the attribute, or it is derived and cannot be written.
#define GW_ERROR_ATTRIBUTE -5

// The bytes are no bundle or saved world, or are damaged, or are from a newer Gasworks.
#define GW_ERROR_DATA -6

// The buffer is too small. Nothing was put in it, and the count says what it needs.
#define GW_ERROR_TOO_SMALL -7

// This call is not allowed inside this hook or batch, or only inside another.
#define GW_ERROR_NOT_NOW -8

// Another thread is using the world.
#define GW_ERROR_BUSY -9

// The spec was made with another library. Make it again.
#define GW_ERROR_OTHER_LIBRARY -10

// There are as many grants, actors or handles as there can be.
#define GW_ERROR_LIMIT -11

// A fault in Gasworks. A world that was being changed can now only be freed.
#define GW_ERROR_INTERNAL -12

// Nowhere: this is no targeting.
#define GW_SHAPE_NONE 0

// Just the owner.
#define GW_SHAPE_OWNER 1

// The actor that is aimed at, if it is within `range`.
#define GW_SHAPE_ACTOR 2

// All within `radius` of the owner, the owner too.
#define GW_SHAPE_RADIUS 3

// All others within `range` of the owner, in a wedge of `angle` towards the aim.
#define GW_SHAPE_CONE 4

// All others within `radius` of a line that runs for `range` towards the aim.
#define GW_SHAPE_LINE 5

// All within `radius` of the point that is aimed at, which is pulled in to `range`.
#define GW_SHAPE_POINT 6

// Nothing from the game: time, or something in the world, will end it.
#define GW_WAITING_WORLD 0

// `gw_press`.
#define GW_WAITING_PRESS 1

// `gw_release`.
#define GW_WAITING_RELEASE 2

// `gw_confirm` or `gw_decline`.
#define GW_WAITING_CONFIRMATION 3

// `gw_supply_aim`.
#define GW_WAITING_AIM 4

// `gw_finish_task`.
#define GW_WAITING_HOST 5

// For a time that has no end.
#define GW_FOREVER -1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's own `GW_ABI_VERSION`. A game can use a library whose number is at least its header's.
uint32_t gw_abi_version(void);

// The release of Gasworks, such as "0.1.0".
const char *gw_version(void);

// Starts an ability, or gives `GW_DENIED`. It may have ended by the time that this returns. `activation` may be null.
gw_status gw_activate(gw_world world,
                      gw_actor actor,
                      gw_id ability,
                      const struct gw_payload *payload,
                      struct gw_handle *activation);

// The same for the first of an actor's abilities that matches and may start.
gw_status gw_activate_matching(gw_world world,
                               gw_actor actor,
                               const struct gw_filter *filter,
                               const struct gw_payload *payload,
                               struct gw_handle *activation);

// Cancels a running ability.
gw_status gw_cancel(gw_world world, struct gw_handle activation);

// Cancels the running abilities that match.
gw_status gw_cancel_matching(gw_world world, gw_actor actor, const struct gw_filter *filter);

// Whether an ability is running on an actor.
gw_status gw_is_active(gw_world world, gw_actor actor, gw_id ability, gw_bool *is_active);

// Presses a button. An ability that waits for it gets it, and any other that has it tries to start. If that fails, the
// reason is in a `GW_EVENT_DENIED`.
gw_status gw_press(gw_world world, gw_actor actor, gw_id input, const struct gw_payload *payload);

// Lets go of a button.
gw_status gw_release(gw_world world, gw_actor actor, gw_id input);

// Confirms all that waits for the actor's player. A null aim leaves each its own.
gw_status gw_confirm(gw_world world, gw_actor actor, const struct gw_targets *aim);

// Declines all that waits for the actor's player.
gw_status gw_decline(gw_world world, gw_actor actor);

// Sends a gameplay event, which starts the abilities that it triggers and ends the waits for it.
gw_status gw_send_event(gw_world world, gw_actor actor, gw_id tag, const struct gw_payload *payload);

// Adds an actor from a template, or one that has nothing if that is 0. `starting` replaces attributes' starting values.
gw_status gw_spawn(gw_world world,
                   gw_id actor_template,
                   const struct gw_value *starting,
                   size_t starting_count,
                   gw_actor *actor);

// Takes an actor out. Its effects go without follow-ups.
gw_status gw_despawn(gw_world world, gw_actor actor);

// Lists every living actor.
gw_status gw_actors(gw_world world, gw_actor *buffer, size_t capacity, size_t *count);

// Gives an actor a new body, by the game's own id. Its montages are cancelled, and its looping cues play again.
gw_status gw_swap_avatar(gw_world world, gw_actor actor, uint64_t avatar);

// The game's own id for an actor's body; 0 until it is swapped.
gw_status gw_avatar(gw_world world, gw_actor actor, uint64_t *avatar);

// Gives an actor a set's attributes. Those that it has already keep their values.
gw_status gw_add_set(gw_world world, gw_actor actor, gw_id set);

// Takes a set's attributes from an actor, except those that another of its sets brings too.
gw_status gw_remove_set(gw_world world, gw_actor actor, gw_id set);

// Sets an attribute's base. It obeys bounds, but is no execution.
gw_status gw_set_base(gw_world world, gw_actor actor, gw_id attribute, double value);

// An attribute's value with its lasting modifiers.
gw_status gw_current(gw_world world, gw_actor actor, gw_id attribute, double *value);

// An attribute's value without them.
gw_status gw_base(gw_world world, gw_actor actor, gw_id attribute, double *value);

// An attribute's present bounds, which are infinite where it has none. Either output may be null.
gw_status gw_bounds(gw_world world, gw_actor actor, gw_id attribute, double *lowest, double *highest);

// Lists an actor's attributes, each with its current value.
gw_status gw_attributes(gw_world world, gw_actor actor, struct gw_value *buffer, size_t capacity, size_t *count);

// Adds one to a loose tag's count.
gw_status gw_add_tag(gw_world world, gw_actor actor, gw_id tag);

// Takes one from a loose tag's count, if it is above 0. What effects grant is not touched.
gw_status gw_remove_tag(gw_world world, gw_actor actor, gw_id tag);

// How many times an actor holds a tag and those below it. It has the tag if that is above 0.
gw_status gw_tag_count(gw_world world, gw_actor actor, gw_id tag, uint32_t *count);

// Lists the tags that an actor holds, each with its own count. Their parents are not listed.
gw_status gw_tags(gw_world world, gw_actor actor, struct gw_value *buffer, size_t capacity, size_t *count);

// All about an actor as lines of text, for a debug overlay. Its wording may change.
gw_status gw_dump(gw_world world, gw_actor actor, char *buffer, size_t capacity, size_t *count);

// Reads a cue asset.
gw_status gw_library_cue(gw_library library, gw_id cue, struct gw_cue_info *info);

// The game's own name for the particles or sound of a cue asset.
gw_status gw_library_cue_resource(gw_library library, gw_id cue, char *buffer, size_t capacity, size_t *count);

// Lists the looping cues on an actor, for one that comes into view or was restored.
gw_status gw_looping_cues(gw_world world, gw_actor actor, gw_id *buffer, size_t capacity, size_t *count);

// Lists the montages that an actor is playing, each with where it is, in its own seconds.
gw_status gw_montages(gw_world world, gw_actor actor, struct gw_value *buffer, size_t capacity, size_t *count);

// Applies an effect, or gives `GW_REFUSED`. `effect`, which may be null, gets the one that it started or joined, or none
// for an instant one.
gw_status gw_apply(gw_world world,
                   gw_actor target,
                   const struct gw_application *application,
                   struct gw_handle *effect);

// Takes the source's snapshots now, for applying later in the same world.
gw_status gw_spec_new(gw_world world, const struct gw_application *application, gw_spec *spec);

// What it has started goes on.
gw_status gw_spec_free(gw_spec spec);

// Like `gw_apply`, for a spec that was kept.
gw_status gw_apply_spec(gw_world world, gw_actor target, gw_spec spec, struct gw_handle *effect);

// Takes so many of an effect's stacks, or all with 0. With the last, it ends early.
gw_status gw_remove(gw_world world, struct gw_handle effect, uint32_t stacks);

// The same for each of an actor's effects that matches. `count`, which may be null, gets how many did.
gw_status gw_remove_matching(gw_world world,
                             gw_actor actor,
                             const struct gw_filter *filter,
                             uint32_t stacks,
                             size_t *count);

// Changes an active effect's level. Its modifiers follow; its duration and period stay.
gw_status gw_set_level(gw_world world, struct gw_handle effect, double level);

// Changes one of an active effect's caller values.
gw_status gw_set_caller(gw_world world, struct gw_handle effect, gw_id tag, double value);

// Changes how long an active effect has left.
gw_status gw_set_remaining(gw_world world, struct gw_handle effect, gw_micros remaining);

// Lists an actor's active effects, oldest first.
gw_status gw_effects(gw_world world, gw_actor actor, struct gw_handle *buffer, size_t capacity, size_t *count);

// Reads one active effect.
gw_status gw_effect_read(gw_world world, struct gw_handle effect, struct gw_effect_info *info);

// One of an active effect's `vars`, spelt as the effect spells it.
gw_status gw_effect_var(gw_world world, struct gw_handle effect, const char *name, double *value);

// The stacks of all copies of an effect on an actor.
gw_status gw_stacks(gw_world world, gw_actor actor, gw_id effect, uint32_t *stacks);

// Chooses which events are kept from now on; to start with, none are. They pile up until they are taken.
gw_status gw_listen(gw_world world, gw_topics topics);

// Takes the oldest event, or gives `GW_EMPTY`. The world may be changed between two of these calls.
gw_status gw_next_event(gw_world world, struct gw_event *event);

// Gives an actor an ability. A passive starts at once. `grant` may be null.
gw_status gw_grant(gw_world world,
                   gw_actor actor,
                   gw_id ability,
                   const struct gw_terms *terms,
                   struct gw_handle *grant);

// Takes a grant away, and cancels what it is running.
gw_status gw_revoke(gw_world world, struct gw_handle grant);

// Grants the abilities that an item's template `lends`.
gw_status gw_equip(gw_world world, gw_actor actor, gw_actor item);

// Takes away the grants that have an item.
gw_status gw_unequip(gw_world world, gw_actor actor, gw_actor item);

// Moves the grants that have an item to another actor, with their cooldowns.
gw_status gw_hand_over(gw_world world, gw_actor item, gw_actor from, gw_actor to);

// Changes the running cooldowns that match.
gw_status gw_change_cooldowns(gw_world world,
                              gw_actor actor,
                              const struct gw_filter *filter,
                              gw_cooldown_change how,
                              double amount);

// Lists the abilities that an actor can use, oldest first.
gw_status gw_grants(gw_world world, gw_actor actor, struct gw_handle *buffer, size_t capacity, size_t *count);

// An actor's oldest grant of an ability, or `GW_EMPTY`.
gw_status gw_grant_find(gw_world world, gw_actor actor, gw_id ability, struct gw_handle *grant);

// Reads one grant.
gw_status gw_grant_read(gw_world world, struct gw_handle grant, struct gw_grant_info *info);

// `GW_OK` if it would start now, and `GW_DENIED` if not. Custom functions are answered by their stand-ins.
gw_status gw_grant_check(gw_world world, struct gw_handle grant, const struct gw_payload *payload);

// In a hook that has a spec: one of its caller values, or `GW_EMPTY` if that was not set.
gw_status gw_hook_caller(gw_world world, gw_id tag, double *value);

// In `start_task`: one of the task's inputs. Its pointers last until the hook returns.
gw_status gw_hook_input(gw_world world, const char *name, struct gw_pin *input);

// In `find_targets`: the answer, which is copied. Null finds nobody.
gw_status gw_hook_found(gw_world world, const struct gw_targets *found);

// Queues `gw_apply`. What is queued runs in order, when the present call or scheduled item is done, or right after a
// `Custom` step. Whatever would be an error by then is dropped.
gw_status gw_queue_apply(gw_world world, gw_actor target, const struct gw_application *application);

// Queues `gw_apply_spec`.
gw_status gw_queue_apply_spec(gw_world world, gw_actor target, gw_spec spec);

// Queues `gw_remove`, of all stacks.
gw_status gw_queue_remove(gw_world world, struct gw_handle effect);

// Queues `gw_add_tag`.
gw_status gw_queue_add_tag(gw_world world, gw_actor actor, gw_id tag);

// Queues `gw_remove_tag`.
gw_status gw_queue_remove_tag(gw_world world, gw_actor actor, gw_id tag);

// Queues `gw_set_base`.
gw_status gw_queue_set_base(gw_world world, gw_actor actor, gw_id attribute, double value);

// Queues `gw_activate`.
gw_status gw_queue_activate(gw_world world, gw_actor actor, gw_id ability, const struct gw_payload *payload);

// Queues `gw_send_event`.
gw_status gw_queue_send_event(gw_world world, gw_actor actor, gw_id tag, const struct gw_payload *payload);

// Queues `gw_despawn`.
gw_status gw_queue_despawn(gw_world world, gw_actor actor);

// Loads the bytes of a bundle, which are not needed afterwards.
gw_status gw_library_load(const void *bytes, size_t count, gw_library *library);

// Worlds that use the library go on using it.
gw_status gw_library_free(gw_library library);

// Looks a name up, ignoring case and following redirects, and gives the id that this library's events use for it.
gw_status gw_library_find(gw_library library, gw_kind kind, const char *name, gw_id *id);

// Lists every name of one kind.
gw_status gw_library_names(gw_library library, gw_kind kind, gw_id *buffer, size_t capacity, size_t *count);

// Whether `tag` is `outer` or below it.
gw_status gw_library_tag_matches(gw_library library, gw_id tag, gw_id outer, gw_bool *matches);

// A curve's value at `x`.
gw_status gw_library_curve(gw_library library, gw_id curve, double x, double *value);

// The id of a name, which no library need have yet; 0 for a bad argument. Calls ignore its case and follow redirects,
// but it equals the ids in events only if it is spelt as the project spells it now. Each new name is kept for good.
gw_id gw_name(gw_kind kind, const char *name);

// An id's name, which lasts for good; "" for 0 or a wrong id.
const char *gw_name_text(gw_id id);

// Why this thread's latest failed, refused or denied call ended so, in words. It is never null, and lasts until the
// thread's next such call.
const char *gw_last_message(void);

// The same as data, if that call gave `GW_REFUSED` or `GW_DENIED`; otherwise `GW_EMPTY`.
gw_status gw_last_reason(struct gw_reason *reason);

// Lists the waiting nodes of an actor's running abilities.
gw_status gw_tasks(gw_world world, gw_actor actor, struct gw_handle *buffer, size_t capacity, size_t *count);

// Reads one of them.
gw_status gw_task_read(gw_world world, struct gw_handle task, struct gw_task_info *info);

// Gives an aim to targeting that waits for the host.
gw_status gw_supply_aim(gw_world world, struct gw_handle task, const struct gw_targets *aim);

// Finishes a host task by one of its exits. Set one value in each output; an output that is left out is empty.
gw_status gw_finish_task(gw_world world,
                         struct gw_handle task,
                         const char *exit_name,
                         const struct gw_pin *outputs,
                         size_t output_count);

// Reports that a projectile has reached an actor. It is no hit if the actor fails its filter, or was hit by it before.
// `hit` and `is_hit` may be null.
gw_status gw_projectile_hit(gw_world world,
                            struct gw_handle projectile,
                            gw_actor target,
                            const struct gw_hit *hit,
                            gw_bool *is_hit);

// Ends a projectile early, as when it meets a wall.
gw_status gw_end_projectile(gw_world world, struct gw_handle projectile);

// Lists the projectiles in flight that an actor has launched.
gw_status gw_projectiles(gw_world world, gw_actor owner, struct gw_handle *buffer, size_t capacity, size_t *count);

// An empty world at time zero. The seed decides every actor's dice.
gw_status gw_world_new(gw_library library, uint64_t seed, gw_world *world);

// A world that goes on identically, with the same host and topics, and no waiting events.
gw_status gw_world_clone(gw_world world, gw_world *copy);

// No hook runs during this call, or after it.
gw_status gw_world_free(gw_world world);

// Copies `host` in. Null takes every hook away.
gw_status gw_world_set_host(gw_world world, const struct gw_host *host);

// Writes the world's state as bytes. Its host, its topics and waiting events are not part of it.
gw_status gw_world_save(gw_world world, void *buffer, size_t capacity, size_t *count);

// Replaces the world's state with a save, and drops waiting events. It keeps its library, host and topics. If the
// library has been patched since the save, things carry over by name.
gw_status gw_world_restore(gw_world world, const void *bytes, size_t count);

// Goes on with other content. Actors, values and effects carry over by name. Ids, actors, handles and waiting events
// stay good; specs must be made again.
gw_status gw_world_swap_library(gw_world world, gw_library library);

// A line of text for each thing that the latest swap or restore had no place for.
gw_status gw_world_lost(gw_world world, char *buffer, size_t capacity, size_t *count);

// Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.
gw_status gw_advance(gw_world world, gw_micros time);

// Sets how much one call or timer may set off among a few actors before it is stopped as a runaway: 50,000 to start
// with, and kept between 1,000 and 10,000,000.
gw_status gw_set_work_limit(gw_world world, uint32_t units);

// The world's clock.
gw_status gw_now(gw_world world, gw_micros *now);

// Runs `calls`, which may change the world but not advance it, and settles once afterwards, so that swapping gear does
// not dip Health.
gw_status gw_batch(gw_world world, void (*calls)(void *user, gw_world world), void *user);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GASWORKS_H */
