/* Gasworks for C99 and C++. docs/c.md is the manual.
 * Generated: UPDATE_MANUAL=1 cargo test --workspace --test c header
 *
 * - A call gives a gw_status. Unless that is GW_OK, it has written no output, except the count of a buffer that is too small.
 * - A struct that starts with `size` may grow. Zero it, and set `size` with sizeof, also where it is an output.
 * - A list or a text goes into `buffer`, if its `capacity` is enough, and its length into `count`. With a null buffer and
 *   no capacity, only the count is given. Text is UTF-8, and its count includes the closing zero.
 * - No pointer that is passed in is kept after the call, except those in a gw_host.
 * - Where a call "lends", the pointers in its output last until the same thread's next call that lends.
 */

#ifndef GASWORKS_H
#define GASWORKS_H

#include <stddef.h>
#include <stdint.h>

// Goes up when the header gains something. Nothing in it is ever changed or taken out.
#define GW_ABI_VERSION 2

// No packet is longer than so many bytes.
#define GW_MTU 1200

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

// A number for a name, such as an attribute, a tag or a context field. This struct never grows.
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

// What a player does.
typedef uint32_t gw_verb;

// One thing that a player does. It carries an aim, but no numbers: those are the server's to work out.
typedef struct gw_input {
    size_t size;
    gw_verb verb;
    // Must be 0.
    uint32_t reserved;
    gw_id id;
    // Unless 0, it is only for the ability that was granted with this item.
    gw_actor item;
    // Up to 16 actors, and a point.
    struct gw_targets aim;
} gw_input;

// How the preview draws a cue. Later versions may add more.
typedef uint32_t gw_look;

// What a cue asset says about playing it.
typedef struct gw_cue_info {
    size_t size;
    // Whether it stays on its actor until a `GW_EVENT_CUE_DESTROYED`.
    gw_bool is_looping;
    // Whether it should be kept from other players.
    gw_bool is_local;
    // 0xRRGGBB.
    uint64_t colour;
    gw_look look;
    uint32_t reserved;
} gw_cue_info;

// A montage that is playing.
typedef struct gw_montage_info {
    size_t size;
    double rate;
    // In its own seconds.
    double position;
    // A word, which is empty before the first section.
    gw_id section;
} gw_montage_info;

// How players see an ability, an effect, an attribute or a template. `gw_library_text` gives its texts.
typedef struct gw_display_info {
    size_t size;
    // Whether a name for players is written.
    gw_bool has_name;
    // Whether the game should keep it off the screen.
    gw_bool is_hidden;
} gw_display_info;

// One of an asset's texts.
typedef uint32_t gw_text;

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
    // Three numbers, or null: the point that steps and motions know as `Aim`.
    const double *aim;
} gw_application;

// An effect that is ready to apply, with snapshots of its source. It can be kept, and applied to many.
typedef uint64_t gw_spec;

// A spec. Of the one that a hook is called for, `gw_hook_caller` reads the caller values.
typedef struct gw_spec_info {
    size_t size;
    // 0 if it is the `ability` itself at work, as in paying a cost.
    gw_id effect;
    gw_id ability;
    gw_actor source;
    double level;
    const struct gw_context *context;
    // Three numbers, or null: the point that it is aimed at.
    const double *aim;
} gw_spec_info;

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
    // The clock whose seconds or turns those two are in.
    gw_id clock;
} gw_effect_info;

// Which events a game wants. Combine them with `|`.
typedef uint32_t gw_topics;

// What happened. Later versions may add more, so pass over a kind that is not known.
typedef uint32_t gw_event_kind;

// Which moment a cue is for, or how a montage stopped.
typedef uint32_t gw_phase;

// A rule that stopped an effect, an ability, an input or a client. Later versions may add more.
typedef uint32_t gw_why;

// Why something was refused, denied or rejected. Each `GW_WHY` says which fields it sets.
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
    // The clock whose seconds or turns `remaining` is in.
    gw_id clock;
    double distance;
    double range;
    // Whether the tag at fault is held and may not be, rather than lacking.
    gw_bool is_held;
    uint32_t reserved;
} gw_reason;

// Where a node is written, in words. This struct never grows.
typedef struct gw_node {
    // In its graph.
    gw_id name;
    // Its name, after that of its sub-graph if it is in one: "Cleave/hit".
    gw_id path;
    // Such as "WaitDelay"; empty for an entry.
    gw_id kind;
    // 0 if it is in the ability's own graph.
    gw_id sub_graph;
} gw_node;

// What a pin or a variable holds. Later versions may add more.
typedef uint32_t gw_pin_kind;

// One input or output of a node, or a variable. Only the field for the pin's declared kind counts.
typedef struct gw_pin {
    size_t size;
    const char *name;
    // For a condition, 0 or 1. An input of another kind has here what a formula would read.
    double number;
    gw_id tag;
    struct gw_targets targets;
    // The game frees one that it gets from `gw_hook_input` or `gw_activation_variable`. In an event it is 0.
    gw_spec spec;
    const struct gw_handle *effects;
    size_t effect_count;
    // The library sets it, and does not read it.
    gw_pin_kind kind;
    uint32_t reserved;
} gw_pin;

// What few events have. Each `GW_EVENT` says which of these it sets.
typedef struct gw_event_extras {
    size_t size;
    uint64_t avatar;
    // The effects whose reactions changed an amount, in order, each with what it left.
    const struct gw_value *reactions;
    size_t reaction_count;
    // A cue asset's own tag.
    gw_id matched;
    const gw_id *source_tags;
    size_t source_tag_count;
    const gw_id *target_tags;
    size_t target_tag_count;
    struct gw_handle activation;
    struct gw_node node;
    const struct gw_pin *pin;
    // Words: the names of the things that a fault is of.
    const gw_id *culprits;
    size_t culprit_count;
} gw_event_extras;

// Which correction or fault an event tells of. Later versions may add more.
typedef uint32_t gw_detail;

// Something that happened to `actor`. Each `GW_EVENT` says which fields it sets, and the others are 0 or empty. Its
// pointers last until the world's next `gw_next_event` or `gw_take_events`, or until the world is freed. In a dry run, they
// end with the run too.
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
    // In the world's time, at its clock's present rate. `GW_FOREVER` if it has no end, and `GW_NEVER` if that has no date.
    gw_micros ends;
    uint32_t count;
    gw_bool flag;
    struct gw_targets targets;
    // Never null.
    const char *text;
    // Never null.
    const struct gw_context *context;
    // Null unless it was refused, denied or rejected.
    const struct gw_reason *reason;
    // Never null.
    const struct gw_event_extras *extras;
    // The time until `ends`, in millionths of the seconds or the turns of its own clock; or `GW_FOREVER`.
    gw_micros left;
    gw_id clock;
    // What `gw_client_input` gave.
    uint64_t key;
    double point[3];
    gw_detail detail;
    uint32_t reserved;
} gw_event;

// What a line of an explanation is. Later versions may add more.
typedef uint32_t gw_line_kind;

// What a modifier or a tune does. Later versions may add more.
typedef uint32_t gw_op;

// Which modifiers of the same op a channel lets through. Later versions may add more.
typedef uint32_t gw_keep;

// Why a modifier does not count; 0 if it does. Later versions may add more.
typedef uint32_t gw_ignored;

// One line of an explanation. Each `GW_LINE` says which fields it sets. This struct never grows.
typedef struct gw_line {
    gw_line_kind kind;
    // It is under the latest line with a lesser depth.
    uint32_t depth;
    double value;
    double input;
    // These three are words.
    gw_id text;
    gw_id asset;
    gw_id field;
    gw_id id;
    struct gw_handle handle;
    gw_actor actor;
    gw_id because;
    gw_op op;
    gw_keep keep;
    uint32_t stacks;
    // Whether its stacks scale a modifier.
    gw_bool scales;
    gw_ignored ignored;
    // Whether the tag at fault is held and may not be, rather than lacking.
    gw_bool is_held;
} gw_line;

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
    // The clock of its cooldown, whose seconds or turns those times are in.
    gw_id clock;
} gw_grant_info;

// What a name is the name of.
typedef uint32_t gw_kind;

// How a live link is opened. With null, only this computer can reach it, and only this user can read its token.
typedef struct gw_link_options {
    size_t size;
    // Null for a free port of the loopback. For a phone or a console, one such as "0.0.0.0:7777".
    const char *address;
    // Null for a random one, or else 12 characters or more.
    const char *token;
} gw_link_options;

// Totals of damage, healing and uptime.
typedef uint64_t gw_meters;

// The executed changes of one origin, added up. No amount is negative. This struct never grows.
typedef struct gw_tally {
    gw_actor target;
    gw_id attribute;
    gw_actor source;
    // The ability that applied the effect, or whose cost this was; or 0.
    gw_id ability;
    // 0 for an ability's own cost.
    gw_id effect;
    // These two are after bounds, which cut off the next two.
    double loss;
    double gain;
    double overkill;
    double overheal;
    uint64_t hits;
} gw_tally;

// The share of the time in which an actor had an effect that was not inhibited, or held a tag. This struct never grows.
typedef struct gw_uptime {
    gw_actor actor;
    gw_id id;
    double share;
} gw_uptime;

// What a dry run rolls with.
typedef uint32_t gw_dice;

// A copy of one actor at one moment.
typedef uint64_t gw_checkpoint;

// How to play a scenario or a recording. Null is the scenario's own seed, and no events.
typedef struct gw_playback_options {
    size_t size;
    gw_topics topics;
    // Whether `seed` replaces the scenario's own.
    gw_bool has_seed;
    uint64_t seed;
    // Unless 0, it advances in frames of this length, as a game would.
    gw_micros frame;
    // It stops after about so many steps, formulas and events. 0 means 200 million.
    uint64_t most_work;
} gw_playback_options;

// How a playback stands.
typedef struct gw_playback_info {
    size_t size;
    // The world's time at its end.
    gw_micros end;
    // Whether a recording has stopped playing as it did in the game.
    gw_bool is_out_of_step;
    uint32_t reserved;
} gw_playback_info;

// What a step came to. Later versions may add more.
typedef uint32_t gw_verdict;

// One run of a scenario's step, or a fault in play.
typedef struct gw_outcome {
    size_t size;
    gw_verdict verdict;
    // Whether it makes the scenario fail.
    gw_bool is_failure;
    gw_micros at;
    // Its place in the scenario's list, or -1.
    int64_t step;
    // The place of the client that it ran on, or -1 for the server.
    int64_t client;
    double expected;
    double actual;
    // The numbers of the first event that it sent, and of the one after its last.
    uint64_t first_event;
    uint64_t next_event;
    // Never null.
    const char *text;
} gw_outcome;

// A running ability.
typedef struct gw_activation_info {
    size_t size;
    gw_id ability;
    gw_actor item;
    // What it was aimed at as it started.
    struct gw_targets targets;
} gw_activation_info;

// Where targeting looks. Later versions may add more.
typedef uint32_t gw_shape;

// How a project measures ranges and circles. Later versions may add more.
typedef uint32_t gw_distance;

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
    // The moment that the owner's player was seeing. To make up for lag, a server looks for others where they stood then.
    gw_micros seen_at;
    // Unless 0, only this actor's enemies will be kept, so the game may leave its allies out.
    gw_actor enemies_of;
    gw_distance distance;
    uint32_t spare;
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
    // The actor that it leaves from, and does not hit.
    gw_actor start;
    // Three numbers, or null if the game gave no place for `start`.
    const double *origin;
    // With a length of 1: towards its aim, and turned by its place in a fan.
    double direction[3];
    // Unless 0, the actor that it follows, and alone can hit.
    gw_actor homing;
    // After how many units of length to call `gw_end_projectile`. Infinite unless it stops at its aim.
    double stops_after;
} gw_projectile;

// What a server checks its players' aims by.
typedef uint32_t gw_aim_check;

// How a server runs. `aim_check` must be set.
typedef struct gw_server_options {
    size_t size;
    gw_aim_check aim_check;
    // Must be 0.
    uint32_t reserved;
    // With `GW_AIM_CHECK_PLACES`: the most that a player can see or point at.
    double farthest;
    // Updates a second, from 1 to 1,000. 0 means 30.
    double rate;
    // The most inputs that a client may make in a second. 0 means 120.
    double input_limit;
} gw_server_options;

// The game's own number for a player, which may be any. What a client owns goes by it, so keep it over a reconnect.
typedef uint64_t gw_client_id;

// What has happened to a client. Later versions may add more.
typedef uint32_t gw_notice_kind;

// Something about a client that the game may want to know.
typedef struct gw_notice {
    size_t size;
    gw_notice_kind kind;
    uint32_t reserved;
    gw_client_id client;
    gw_actor actor;
    // May be null.
    const struct gw_reason *reason;
    // The reason in words. Never null.
    const char *text;
} gw_notice;

// Who is sent an actor's active effects.
typedef uint32_t gw_replication;

// What this machine is for an actor, which decides which `net` policies may start.
typedef uint32_t gw_net_role;

// How an actor is being pushed, pulled or dashing. The game moves the body, and its walking waits meanwhile.
typedef struct gw_motion {
    size_t size;
    // With a length of 1.
    double direction[3];
    // In the game's units of length, per second.
    double speed;
    // With `has_goal`, the body goes straight here from wherever it is, and stops.
    double goal[3];
    gw_bool has_goal;
    uint32_t reserved;
} gw_motion;

// An actor in another's link, with its number. This struct never grows.
typedef struct gw_member {
    gw_actor actor;
    double number;
} gw_member;

// What a task needs. Later versions may add more.
typedef uint32_t gw_waiting;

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

// An ability or an effect as one actor has it, or would have it. Set `handle`, or else `actor` and `id`. Its numbers are
// those that a cast would use now. On a client, one that only the server knows is NaN, and is written "?".
typedef struct gw_tooltip {
    size_t size;
    // A grant or an active effect.
    struct gw_handle handle;
    gw_actor actor;
    // An ability or an effect, which the actor need not have.
    gw_id id;
    // Such as the next rank. Unless `allows_level_zero`, 0 means the handle's own, or else 1.
    double level;
    gw_bool allows_level_zero;
    // Must be 0.
    uint32_t reserved;
} gw_tooltip;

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

// A host task that an ability is starting. `gw_hook_input` reads its inputs.
typedef struct gw_task_call {
    size_t size;
    // Its actor is the ability's owner.
    struct gw_handle task;
    const char *name;
} gw_task_call;

// Where an actor is. A hook gets it facing +x, with +z as up. This struct never grows.
typedef struct gw_placement {
    double position[3];
    // Of any length.
    double facing[3];
    // What a fan of its projectiles turns around.
    double up[3];
} gw_placement;

// An actor that content is making. It gets its attributes and effects once the game has been told.
typedef struct gw_spawn_info {
    size_t size;
    gw_actor actor;
    gw_id actor_template;
    // It may have been despawned.
    gw_actor maker;
    // Three numbers, or null if the game gave no place for the actor that it appears at.
    const double *point;
} gw_spawn_info;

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
    // Says where an actor is, or where a despawned one last was. With 0 it has no place: `distance` is NaN, every range
    // passes, and nothing moves it.
    gw_bool (*place)(void *user, gw_world world, gw_actor actor, struct gw_placement *placement);
    // Writes three numbers for where a projectile is as it ends. With 0, it is taken to have flown straight.
    gw_bool (*projectile_place)(void *user, gw_world world, struct gw_handle projectile, double *point);
    // An actor has started an ability with an aim, or has confirmed one.
    void (*turn_to)(void *user, gw_world world, gw_actor actor, const struct gw_targets *aim);
    // From now on an actor moves like this, or with null by itself again. If a wall stops it, call `gw_block_motion`.
    void (*set_motion)(void *user, gw_world world, gw_actor actor, const struct gw_motion *motion);
    // Put an actor at these three numbers, whatever is between.
    void (*teleport)(void *user, gw_world world, gw_actor actor, const double *to);
    // Content has made an actor. Give it a body: from here on its place may be asked for.
    void (*spawn)(void *user, gw_world world, const struct gw_spawn_info *spawn);
    // On a server, returns whether a client may aim its actor so, as by line of sight. `ability` may be 0. Without this
    // hook, an aim passes only if the server has checked it by places.
    gw_bool (*allows_aim)(void *user, gw_world world, gw_actor actor, gw_id ability, const struct gw_targets *aim);
} gw_host;

// As `gw_activate`, for the ability `id`.
#define GW_VERB_ACTIVATE 1

// As `gw_press`, for the input `id`.
#define GW_VERB_PRESS 2

// As `gw_release`, for the input `id`.
#define GW_VERB_RELEASE 3

// A press for the ability `id`, whatever its input.
#define GW_VERB_PRESS_ABILITY 4

// A release for the ability `id`, whatever its input.
#define GW_VERB_RELEASE_ABILITY 5

// Cancels the running ability `id`.
#define GW_VERB_CANCEL 6

// As `gw_confirm`.
#define GW_VERB_CONFIRM 7

// As `gw_decline`.
#define GW_VERB_DECLINE 8

// As `gw_supply_aim`, for each of the actor's tasks that waits for one.
#define GW_VERB_SUPPLY_AIM 9

// A brief flash on the target.
#define GW_LOOK_FLASH 1

// Its magnitude, floating up from the target.
#define GW_LOOK_NUMBER 2

// A ring around the target.
#define GW_LOOK_AURA 3

// What names it among a game's translations, such as "ability.Fireball".
#define GW_TEXT_KEY 1

// Its name for players, or else the asset's own.
#define GW_TEXT_NAME 2

// The path of its image in the project; empty if it has none.
#define GW_TEXT_ICON 3

// Its text as it is written, with the names of numbers in braces. `gw_tooltip_text` fills them in.
#define GW_TEXT_WRITTEN 4

// `SPAWNED` to `AVATAR_SWAPPED`, and `ROLLED_BACK` to `ADVANCED`.
#define GW_TOPIC_ACTORS 1

// `ATTRIBUTE_CHANGED`.
#define GW_TOPIC_ATTRIBUTES 2

// `EXECUTED`.
#define GW_TOPIC_EXECUTIONS 4

// `TAG_CHANGED`.
#define GW_TOPIC_TAGS 8

// `APPLIED` to `REMOVED`.
#define GW_TOPIC_EFFECTS 16

// `CUE` to `CUE_DESTROYED`, and `CUE_TAKEN_BACK`.
#define GW_TOPIC_CUES 32

// `SENT` and `CUSTOM`.
#define GW_TOPIC_GAMEPLAY 64

// `WARNING`.
#define GW_TOPIC_WARNINGS 128

// `GRANTED` to `PROJECTILE_ENDED`, `LEVEL_CHANGED` and `MONTAGE_RATE`.
#define GW_TOPIC_ABILITIES 256

// Every topic above.
#define GW_TOPIC_ALL 511

// `NODE_RAN` to `TASK_ENDED`, for a debugger.
#define GW_TOPIC_GRAPHS 512

// On a client: `PREDICTED` to `CORRECTED`.
#define GW_TOPIC_NETWORK 1024

// The actor entered the world.
#define GW_EVENT_SPAWNED 1

// The actor left it.
#define GW_EVENT_DESPAWNED 2

// The actor has a new body, which is the `avatar` of its `extras`.
#define GW_EVENT_AVATAR_SWAPPED 3

// `attribute` went from `old_value` to `value`, and its base from `old_base` to `base`.
#define GW_EVENT_ATTRIBUTE_CHANGED 4

// `effect`, or the cost of `ability`, from `other`, changed the base of `attribute` by `value`, after bounds cut off
// `excess`. What was `asked` became `magnitude` through the `reactions` of its `extras`. It has a `context`.
#define GW_EVENT_EXECUTED 5

// The actor now holds exactly `tag` `count` times.
#define GW_EVENT_TAG_CHANGED 6

// `effect` from `other` landed at `level`, as `handle`, with `count` stacks until `ends`, with `left` to go.
// `flag`: it joined a stack.
#define GW_EVENT_APPLIED 7

// `effect` from `other` did not apply, for `reason`, which `text` gives in words.
#define GW_EVENT_REFUSED 8

// An application of `effect` arrived at the full stack `handle`.
#define GW_EVENT_OVERFLOWED 9

// The periodic `effect` `handle` is executing, with `count` stacks.
#define GW_EVENT_TICKED 10

// `effect` `handle` now has `level`, `count` stacks, `ends` and `left`.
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
// and `text` is its resource. Its `extras` have `matched` and both actors' tags.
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

// `ability` with the item `other` has `count` charges. The next is back at `ends`, in `left`; `GW_FOREVER` if
// all are.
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

// Content did something that it surely did not mean to. Log `text`. `detail` is a `GW_FAULT`, and its `extras` have
// `culprits`.
#define GW_EVENT_WARNING 37

// The actor went back to a checkpoint, and its replay follows.
#define GW_EVENT_ROLLED_BACK 38

// The instant `effect` has put the actor at `point`.
#define GW_EVENT_TELEPORTED 39

// The motion of `effect` `handle` met a wall.
#define GW_EVENT_MOTION_BLOCKED 40

// `other` has the number `value` in the actor's link `tag`. `flag`: it has left the link instead.
#define GW_EVENT_LINK_CHANGED 41

// The actor's `clock` now runs at the rate `value`.
#define GW_EVENT_RATE_CHANGED 42

// The actor's stepped `clock` is moving on by `magnitude` turns, to `value`. On a client, turns that are taken back are
// negative.
#define GW_EVENT_ADVANCED 43

// The grant `handle` of `ability`, with the item `other`, now has `level`.
#define GW_EVENT_LEVEL_CHANGED 44

// `montage` now plays at the rate `value`.
#define GW_EVENT_MONTAGE_RATE 45

// Flow has reached a node of `ability` `handle`, by the wire at place `count` in its graph's list. Its `extras` have
// the `node`.
#define GW_EVENT_NODE_RAN 46

// A node of `ability` `handle` has read the input `text`. `flag`: it has set that output instead. Its `extras` have the
// `node` and the `pin`.
#define GW_EVENT_PIN_SET 47

// A node of `ability` has started to wait, as the task `handle`. Its `extras` have the `node` and the `activation`.
#define GW_EVENT_TASK_STARTED 48

// The task `handle` waits no more.
#define GW_EVENT_TASK_ENDED 49

// On a client: the input `key` has taken effect on `ability`, ahead of the server.
#define GW_EVENT_PREDICTED 50

// On a client: the server has done what the input `key` asked for, perhaps of `ability`.
#define GW_EVENT_CONFIRMED 51

// On a client: it has not, for `reason`, which `text` gives in words. Events follow that undo what was predicted.
#define GW_EVENT_REJECTED 52

// On a client: something predicted has turned out otherwise. `detail` is a `GW_CORRECTED`.
#define GW_EVENT_CORRECTED 53

// On a client: the predicted cue `tag` with `phase` did not happen, so cut it short.
#define GW_EVENT_CUE_TAKEN_BACK 54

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

// The stacks or the magnitude of a looping cue have changed.
#define GW_PHASE_UPDATED 8

// `attribute` was predicted as `old_value`, and is `value`.
#define GW_CORRECTED_ATTRIBUTE 1

// The count of `tag`.
#define GW_CORRECTED_TAG 2

// The stacks of `effect`.
#define GW_CORRECTED_EFFECT 3

// Whether `ability` is running.
#define GW_CORRECTED_ABILITY 4

// The charges of `ability`, or when the next comes back.
#define GW_CORRECTED_COOLDOWN 5

// A formula gave NaN or infinity.
#define GW_FAULT_NOT_FINITE 6

// Magnitudes added up to infinity.
#define GW_FAULT_OVERFLOW 7

// A formula read a caller value that nobody set.
#define GW_FAULT_MISSING_CALLER 8

// A reaction set `amount` to NaN or infinity.
#define GW_FAULT_BAD_AMOUNT 9

// An effect kept switching itself off and on.
#define GW_FAULT_UNSTABLE 10

// An attribute is in a cycle that is too long or too dense to work out.
#define GW_FAULT_TANGLED 11

// An attribute's bounds kept moving.
#define GW_FAULT_UNSETTLED 12

// An ability was cancelled, as its work or its depth ran out.
#define GW_FAULT_GRAPH_STOPPED 13

// A chain of effects and abilities was too deep or too long.
#define GW_FAULT_CHAIN_STOPPED 14

// An effect or an ability went past a limit.
#define GW_FAULT_PAST_LIMIT 15

// The attribute `id` of `actor` has the base `input` and the current `value`. Under it are its `DERIVED`, `CHANNEL`s,
// `UNBOUNDED`, `MIN` and `MAX`, as far as it has them.
#define GW_LINE_ATTRIBUTE 1

// The formula `text`, written at `field` of `asset`, came to `value`. Under it are its `READING`s.
#define GW_LINE_FORMULA 2

// A formula read `text`, such as "source.Power", as `value`.
#define GW_LINE_READING 3

// Like `FORMULA`, for the base of a derived attribute.
#define GW_LINE_DERIVED 4

// Like `FORMULA`, for the lower bound.
#define GW_LINE_MIN 5

// Like `FORMULA`, for the upper bound.
#define GW_LINE_MAX 6

// The channel `text`, with `keep`, turned `input` into `value`. Under it are its `MODIFIER`s.
#define GW_LINE_CHANNEL 7

// The effect `id` `handle` from `actor`, with `stacks`, does `op` by `value`, unless it is `ignored`. Under it is the
// `FORMULA` for one stack.
#define GW_LINE_MODIFIER 8

// Before its bounds, the attribute came to `value`.
#define GW_LINE_UNBOUNDED 9

// An ability's number is `value`. Under it are its `FORMULA`s, which add up, and its `TUNE`s.
#define GW_LINE_NUMBER 10

// The effect `id` `handle`, with `stacks`, does `op` by `value`. Under it is the `FORMULA` for one stack.
#define GW_LINE_TUNE 11

// But for its bounds, an execution would have made base `value`.
#define GW_LINE_WANTED 12

// Adds, before anything multiplies.
#define GW_OP_ADD 1

// Multiplies. Two of 1.5 give 2.
#define GW_OP_MULTIPLY 2

// Divides. Two of 2 divide by 3.
#define GW_OP_DIVIDE 3

// Multiplies. Two of 1.5 give 2.25.
#define GW_OP_COMPOUND 4

// Adds, after everything has multiplied.
#define GW_OP_ADD_FINAL 5

// Replaces the value.
#define GW_OP_OVERRIDE 6

// All of them.
#define GW_KEEP_ALL 1

// The one with the highest magnitude.
#define GW_KEEP_HIGHEST 2

// The one with the lowest.
#define GW_KEEP_LOWEST 3

// All that raise the value, and the one that lowers it most.
#define GW_KEEP_WORST_PENALTY 4

// Its effect's `ongoing` query fails.
#define GW_IGNORED_INHIBITED 1

// Another effect in its exclusive group has a higher rank.
#define GW_IGNORED_OUTRANKED 2

// Its `source_requires` fails. `because` may be the tag at fault.
#define GW_IGNORED_SOURCE_REQUIRES 3

// The same for its `target_requires`.
#define GW_IGNORED_TARGET_REQUIRES 4

// Its magnitude is NaN or infinite.
#define GW_IGNORED_NOT_FINITE 5

// The channel's `keep` chose another.
#define GW_IGNORED_NOT_KEPT 6

// The `Override` of the effect `because` replaces the channel's result.
#define GW_IGNORED_OVERRIDDEN 7

// Every charge comes back.
#define GW_COOLDOWN_RESET 0

// It loses `amount` seconds.
#define GW_COOLDOWN_SHORTEN 1

// It gains `amount` seconds.
#define GW_COOLDOWN_LENGTHEN 2

// It runs `amount` times as fast, until every charge is back.
#define GW_COOLDOWN_SPEED_UP 3

// As the crow flies.
#define GW_DISTANCE_STRAIGHT 0

// Steps on a grid, with no diagonals.
#define GW_DISTANCE_TILES 1

// Steps on a grid, where a diagonal is one step.
#define GW_DISTANCE_KING 2

// What a world has to listen to for meters.
#define GW_TOPICS_OF_METERS 29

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

// A clock. Every project has "World" and "Turn".
#define GW_KIND_CLOCK 11

// Any other text of a project's, such as a formula or the name of a var, a node or a tooltip's number. A library has no
// list of these. `gw_name_text` reads one.
#define GW_KIND_WORD 12

// Dice that differ for each seed, and tell nothing of the real ones.
#define GW_DICE_OTHER 0

// Those that real play would roll next, so the run foretells it exactly.
#define GW_DICE_REAL 1

// It was done.
#define GW_VERDICT_DONE 1

// It `expected` a value, and found `actual`.
#define GW_VERDICT_CHECKED 2

// It could not be done, and `text` says why.
#define GW_VERDICT_FAILED 3

// There was a fault in play that no step expects, and `text` says which.
#define GW_VERDICT_FAULT 4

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

// The effect ends with its source, which has been despawned.
#define GW_WHY_SOURCE_GONE 15

// Its duration is NaN or infinite.
#define GW_WHY_BAD_DURATION 16

// Its duration is 0 or less.
#define GW_WHY_NO_TIME 17

// Its period is under 1 ms, NaN or infinite.
#define GW_WHY_BAD_PERIOD 18

// The chain that led here is too deep or too long.
#define GW_WHY_CHAIN_STOPPED 19

// The target has as many active effects as it can.
#define GW_WHY_TOO_MANY_EFFECTS 20

// On a client: only the server can tell.
#define GW_WHY_UNKNOWN 21

// The effect or the ability has errors.
#define GW_WHY_BROKEN 22

// The ability's `net` policy does not let it start on this machine.
#define GW_WHY_ROLE 23

// A cost or a cooldown is NaN or infinite.
#define GW_WHY_NOT_FINITE 24

// The owner refused the effect `id`, which is the cost or the cooldown.
#define GW_WHY_EFFECT_REFUSED 25

// The aim is at a `distance` beyond the `range`.
#define GW_WHY_RANGE 26

// The actor has as many running abilities as it can.
#define GW_WHY_TOO_MANY_INSTANCES 27

// The actor is not this client's.
#define GW_WHY_NOT_OWNER 28

// The ability's `client_may` does not allow the input, or is left out and its grant has no input.
#define GW_WHY_FORBIDDEN 29

// The input's aim is not allowed.
#define GW_WHY_BAD_AIM 30

// The client has made too many inputs.
#define GW_WHY_TOO_FAST 31

// Nothing was running or waiting for the input.
#define GW_WHY_NOTHING_WAITS 32

// There is no connection, or it was lost before the server answered.
#define GW_WHY_DISCONNECTED 33

// The server `needs` another protocol than the client `has`.
#define GW_WHY_PROTOCOL 34

// The server `needs` other content than the client `has`. The numbers are checksums.
#define GW_WHY_LIBRARY 35

// By the `place` hook: an aim is within the ability's `range`, or else within `farthest`. `allows_aim` may refuse more.
#define GW_AIM_CHECK_PLACES 1

// By the `allows_aim` hook. Without that, every aim is rejected.
#define GW_AIM_CHECK_HOST 2

// It has connected, for the first time or again.
#define GW_NOTICE_JOINED 1

// It was silent for too long, fell too far behind or was disconnected. It keeps its actors.
#define GW_NOTICE_LEFT 2

// It cannot play with this server, for `reason`.
#define GW_NOTICE_REFUSED 3

// One of its inputs for `actor` did nothing, for `reason`.
#define GW_NOTICE_REJECTED 4

// Everyone.
#define GW_REPLICATION_FULL 1

// Its own player.
#define GW_REPLICATION_MIXED 2

// Nobody. Its own player then predicts nothing.
#define GW_REPLICATION_MINIMAL 3

// Both the server and the actor's player. Every ability may start.
#define GW_ROLE_STANDALONE 0

// The server, for a player elsewhere. `LocalOnly` abilities may not start.
#define GW_ROLE_SERVER 1

// The actor's player. Only `LocalOnly` and `LocalPredicted` abilities may start.
#define GW_ROLE_CLIENT 2

// Neither. Nothing may start.
#define GW_ROLE_MIRROR 3

// It was done.
#define GW_OK 0

// The effect's own rules refused it, or a server refused a client. `gw_last_reason` says why.
#define GW_REFUSED 1

// The ability's own rules did not let it start. `gw_last_reason` says why.
#define GW_DENIED 2

// There is nothing to give.
#define GW_EMPTY 3

// A client's input was turned down before it was sent. `gw_last_reason` says why.
#define GW_REJECTED 4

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

// The bytes are no bundle, saved world, recording or packet, or are damaged, or are from a newer Gasworks. Or a
// project or a formula has errors.
#define GW_ERROR_DATA -6

// The buffer is too small. Nothing was put in it, and the count says what it needs.
#define GW_ERROR_TOO_SMALL -7

// This call is not allowed inside this hook, batch, dry run or replay, or only inside another, or not on this kind of
// world.
#define GW_ERROR_NOT_NOW -8

// Another thread is using the world.
#define GW_ERROR_BUSY -9

// The spec or checkpoint was made with another library. Make it again.
#define GW_ERROR_OTHER_LIBRARY -10

// There are as many grants, actors or handles as there can be, or a playback has used up its work.
#define GW_ERROR_LIMIT -11

// A fault in Gasworks. A world that was being changed can now only be freed.
#define GW_ERROR_INTERNAL -12

// The live link cannot listen on its address, or cannot list the game.
#define GW_ERROR_LINK -13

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

// `number`.
#define GW_PIN_NUMBER 1

// `number`, as 0 or 1.
#define GW_PIN_CONDITION 2

// `targets`.
#define GW_PIN_ACTORS 3

// `tag`.
#define GW_PIN_TAG 4

// `spec`.
#define GW_PIN_SPEC 5

// `effects`.
#define GW_PIN_HANDLE 6

// For a time that has no end.
#define GW_FOREVER -1

// In an event, the end of something whose clock is stepped or stands still, and which so has no date.
#define GW_NEVER 1152921504606846976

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

// Like `gw_press`, for the abilities that match, whatever their input.
gw_status gw_press_matching(gw_world world,
                            gw_actor actor,
                            const struct gw_filter *filter,
                            const struct gw_payload *payload);

// Like `gw_release`, for the abilities that match.
gw_status gw_release_matching(gw_world world, gw_actor actor, const struct gw_filter *filter);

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

// Whether an actor is alive in this world.
gw_status gw_contains(gw_world world, gw_actor actor, gw_bool *contains);

// Keeps a number of the game's own on an actor, such as its entity's id. It is saved, and a server does not send it.
gw_status gw_set_user_data(gw_world world, gw_actor actor, uint64_t number);

// That number, or else 0. It can be read for at least 60 s of the world's time after a despawn.
gw_status gw_user_data(gw_world world, gw_actor actor, uint64_t *number);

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

// Many values at once: `values[i * attribute_count + j]` gets the current value of actor `i`'s attribute `j`. That is NaN
// if the actor is gone or lacks the attribute.
gw_status gw_currents(gw_world world,
                      const gw_actor *actors,
                      size_t actor_count,
                      const gw_id *attributes,
                      size_t attribute_count,
                      double *values);

// The same for base values.
gw_status gw_bases(gw_world world,
                   const gw_actor *actors,
                   size_t actor_count,
                   const gw_id *attributes,
                   size_t attribute_count,
                   double *values);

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

// The template that an actor was made from, or 0.
gw_status gw_template(gw_world world, gw_actor actor, gw_id *actor_template);

// Makes a client's world. It is read, listened to, given a host, advanced by real time and freed like any other, but only
// inputs and packets change it. `session` has to be higher each time for the same player; the time in milliseconds will do.
gw_status gw_client_new(gw_library library,
                        uint64_t session,
                        gw_world *world);

// `GW_OK` if it is in the game, `GW_EMPTY` while it is connecting, and `GW_REFUSED` if it has given up for good.
gw_status gw_client_status(gw_world world);

// Whether the server has given it this actor.
gw_status gw_client_owns(gw_world world, gw_actor actor, gw_bool *owns);

// Takes in a packet from the server. One that is damaged, or comes after its session has ended, does nothing and gives
// `GW_ERROR_DATA`; that happens in normal play, so go on.
gw_status gw_client_receive(gw_world world, const void *bytes, size_t count);

// Takes the next packet to send unreliably, or gives `GW_EMPTY`. `GW_MTU` bytes always hold it. It stays if it does not
// fit, or if only its count is asked for.
gw_status gw_client_next_packet(gw_world world, void *buffer, size_t capacity, size_t *count);

// Does something as the player, at once if it can be predicted, and sends it; or gives `GW_REJECTED`. `key`, which may be
// null, comes back in the events of `GW_TOPIC_NETWORK`. What the ability's own rules deny is an event, and is sent anyway.
gw_status gw_client_input(gw_world world,
                          gw_actor actor,
                          const struct gw_input *input,
                          uint64_t *key);

// Whether a client is playing again what it has predicted before. A hook that shows or counts something should then not.
gw_status gw_is_replaying(gw_world world,
                          gw_bool *is_replaying);

// Moves an actor's count of a stepped clock, such as "Turn", on, and runs all that comes due. The world's time stays.
gw_status gw_advance_clock(gw_world world, gw_actor actor, gw_id clock, double turns);

// How far an actor's count of a clock has come, in its seconds or its turns.
gw_status gw_clock(gw_world world, gw_actor actor, gw_id clock, double *value);

// How many times as fast as the world that count runs; 0 for a stepped clock.
gw_status gw_rate(gw_world world, gw_actor actor, gw_id clock, double *rate);

// The clock of an effect's duration and period, or of an ability's cooldown.
gw_status gw_library_clock(gw_library library, gw_id id, gw_id *clock);

// Whether a clock counts turns, and so moves only by `gw_advance_clock`.
gw_status gw_library_is_stepped(gw_library library, gw_id clock, gw_bool *is_stepped);

// Reads a cue asset.
gw_status gw_library_cue(gw_library library, gw_id cue, struct gw_cue_info *info);

// The game's own name for the particles or sound of a cue asset.
gw_status gw_library_cue_resource(gw_library library, gw_id cue, char *buffer, size_t capacity, size_t *count);

// Lists the looping cues on an actor, for one that comes into view or was restored.
gw_status gw_looping_cues(gw_world world, gw_actor actor, gw_id *buffer, size_t capacity, size_t *count);

// Lists the montages that an actor is playing, each with where it is, in its own seconds.
gw_status gw_montages(gw_world world, gw_actor actor, struct gw_value *buffer, size_t capacity, size_t *count);

// Reads one of them, or gives `GW_EMPTY` if the actor is not playing it.
gw_status gw_montage_read(gw_world world, gw_actor actor, gw_id montage, struct gw_montage_info *info);

// Reads the `display` of an ability, an effect, an attribute or a template.
gw_status gw_library_display(gw_library library, gw_id id, struct gw_display_info *info);

// One of its texts.
gw_status gw_library_text(gw_library library, gw_id id, gw_text which, char *buffer, size_t capacity, size_t *count);

// One of its texts for the game's own use, or `GW_EMPTY`.
gw_status gw_library_data(gw_library library, gw_id id, const char *key, char *buffer, size_t capacity, size_t *count);

// Lists the keys of those, as words.
gw_status gw_library_data_keys(gw_library library, gw_id id, gw_id *buffer, size_t capacity, size_t *count);

// Lists the own tags of an ability or an effect, with those of its parents.
gw_status gw_library_tags(gw_library library, gw_id id, gw_id *buffer, size_t capacity, size_t *count);

// Lists the tags that an effect grants its holder.
gw_status gw_library_granted_tags(gw_library library, gw_id effect, gw_id *buffer, size_t capacity, size_t *count);

// An ability's highest rank, or `GW_EMPTY` if it has none.
gw_status gw_library_max_level(gw_library library, gw_id ability, uint32_t *level);

// Applies an effect, or gives `GW_REFUSED`. `effect`, which may be null, gets the one that it started or joined, or none
// for an instant one.
gw_status gw_apply(gw_world world,
                   gw_actor target,
                   const struct gw_application *application,
                   struct gw_handle *effect);

// Takes the source's snapshots now, for applying later in the same world.
gw_status gw_spec_new(gw_world world, const struct gw_application *application, gw_spec *spec);

// A copy of the spec of an active effect or of a projectile. Free it.
gw_status gw_spec_of(gw_world world, struct gw_handle handle, gw_spec *spec);

// Reads a spec. It lends.
gw_status gw_spec_read(gw_spec spec, struct gw_spec_info *info);

// One of a spec's caller values, or `GW_EMPTY` if that was not set.
gw_status gw_spec_caller(gw_spec spec, gw_id tag, double *value);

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

// Changes the level of an active effect or of a grant. An effect's modifiers follow; its duration and period stay. A
// grant keeps its cooldown, and is held to its ability's `max_level`.
gw_status gw_set_level(gw_world world, struct gw_handle effect, double level);

// Changes one of an active effect's caller values.
gw_status gw_set_caller(gw_world world, struct gw_handle effect, gw_id tag, double value);

// Changes how long an active effect has left, in millionths of the seconds or the turns of its clock.
gw_status gw_set_remaining(gw_world world, struct gw_handle effect, gw_micros remaining);

// Lists an actor's active effects, oldest first.
gw_status gw_effects(gw_world world, gw_actor actor, struct gw_handle *buffer, size_t capacity, size_t *count);

// Lists those that match.
gw_status gw_effects_matching(gw_world world,
                              gw_actor actor,
                              const struct gw_filter *filter,
                              struct gw_handle *buffer,
                              size_t capacity,
                              size_t *count);

// Reads one active effect.
gw_status gw_effect_read(gw_world world, struct gw_handle effect, struct gw_effect_info *info);

// One of an active effect's `vars`, spelt as the effect spells it.
gw_status gw_effect_var(gw_world world, struct gw_handle effect, const char *name, double *value);

// Lists all of them, each under a word.
gw_status gw_effect_vars(gw_world world,
                         struct gw_handle effect,
                         struct gw_value *buffer,
                         size_t capacity,
                         size_t *count);

// The stacks of all copies of an effect on an actor.
gw_status gw_stacks(gw_world world, gw_actor actor, gw_id effect, uint32_t *stacks);

// Chooses which events are kept from now on; to start with, none are. They pile up until they are taken.
gw_status gw_listen(gw_world world, gw_topics topics);

// Also keeps these events of one actor, of one attribute, or with both set of one actor's attribute. It replaces the
// earlier choice for the same pair, so no topics stop it.
gw_status gw_listen_to(gw_world world, gw_actor actor, gw_id attribute, gw_topics topics);

// Takes the oldest event, or gives `GW_EMPTY`. The world may be changed between two of these calls.
gw_status gw_next_event(gw_world world, struct gw_event *event);

// Takes up to `capacity` of the oldest events, or gives `GW_EMPTY`. Set the `size` of the first. Fewer than
// `capacity` means that none is left. This is several times cheaper than `gw_next_event`, since it leaves `targets`,
// `text`, `context`, `reason` and `extras` empty until `gw_event_details` is asked for them.
gw_status gw_take_events(gw_world world, struct gw_event *events, size_t capacity, size_t *count);

// Gives the whole of one of the events that were taken last, by its place among them.
gw_status gw_event_details(gw_world world, size_t place, struct gw_event *event);

// Lists the places in `log` of the event that led to the one at `place`, and so on back to a call of the game's. `log`
// holds events in the order in which they were taken. Listen to everything for an unbroken chain.
gw_status gw_event_causes(const struct gw_event *log,
                          size_t log_count,
                          size_t place,
                          size_t *buffer,
                          size_t capacity,
                          size_t *count);

// Accounts for an attribute's present value, as a `GW_LINE_ATTRIBUTE` and what is under it. It is too slow for every actor
// in every frame.
gw_status gw_explain(gw_world world,
                     gw_actor actor,
                     gw_id attribute,
                     struct gw_line *buffer,
                     size_t capacity,
                     size_t *count);

// The same as lines of text, whose wording may change.
gw_status gw_explain_text(gw_world world,
                          gw_actor actor,
                          gw_id attribute,
                          char *buffer,
                          size_t capacity,
                          size_t *count);

// Gives the events from now on an account. It never changes a result, but is many times slower, so it is for a debug view.
gw_status gw_keep_accounts(gw_world world,
                           gw_bool is_on);

// The account of one of the events that were taken last, by its place among them, or `GW_EMPTY`. It has the `FORMULA`s
// that were worked out on the way from its cause, the `ATTRIBUTE` after a change or before an execution, and `WANTED`.
gw_status gw_event_account(gw_world world, size_t place, struct gw_line *buffer, size_t capacity, size_t *count);

// The same as lines of text, whose wording may change.
gw_status gw_event_account_text(gw_world world, size_t place, char *buffer, size_t capacity, size_t *count);

// Gives an actor an ability. A passive starts at once. `grant` may be null.
gw_status gw_grant(gw_world world,
                   gw_actor actor,
                   gw_id ability,
                   const struct gw_terms *terms,
                   struct gw_handle *grant);

// Takes a grant away, and cancels what it is running.
gw_status gw_revoke(gw_world world, struct gw_handle grant);

// Takes away every grant that matches.
gw_status gw_revoke_matching(gw_world world, gw_actor actor, const struct gw_filter *filter);

// Applies the effects that an item's template `wears`, and grants the abilities that it `lends`.
gw_status gw_equip(gw_world world, gw_actor actor, gw_actor item);

// Takes away the grants that have an item, and what it `wears`.
gw_status gw_unequip(gw_world world, gw_actor actor, gw_actor item);

// Moves an item to another actor: what it `wears`, and its grants with their cooldowns.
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

// `GW_OK` if it would start now, and `GW_DENIED` if not. Custom functions are answered by their stand-ins, and any
// range passes.
gw_status gw_grant_check(gw_world world, struct gw_handle grant, const struct gw_payload *payload);

// The same with the answers of the world's hooks, so its `range` counts too.
gw_status gw_grant_check_with_host(gw_world world, struct gw_handle grant, const struct gw_payload *payload);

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

// Compiles a project's folder, as during development. Unlike a bundle, it has the scenarios. If it has errors, this
// gives `GW_ERROR_DATA`, and the message lists them by file and line.
gw_status gw_library_compile(const char *folder, gw_library *library);

// Writes a library as a bundle, as for a server to send to its clients.
gw_status gw_library_bundle(gw_library library, void *buffer, size_t capacity, size_t *count);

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

// Lets the editor attach to this world, which it lists under `name`. From now on `gw_advance` passes on what the world
// does and swaps edits in, and never waits for the editor. `gw_world_swaps` counts the swaps. `options` may be null.
gw_status gw_link_open(gw_world world, const char *name, const struct gw_link_options *options);

// Closes the live link, if it is open.
gw_status gw_link_close(gw_world world);

// Whether an editor is attached.
gw_status gw_link_is_attached(gw_world world, gw_bool *is_attached);

// Where the live link listens, as "127.0.0.1:50123", or `GW_EMPTY` if it is not open.
gw_status gw_link_address(gw_world world, char *buffer, size_t capacity, size_t *count);

// The same for its token, which an editor on another computer needs.
gw_status gw_link_token(gw_world world, char *buffer, size_t capacity, size_t *count);

// Meters for the events of worlds that play this library. Free them.
gw_status gw_meters_new(gw_library library, gw_meters *meters);

// No world is touched.
gw_status gw_meters_free(gw_meters meters);

// Counts the events that were taken last from a world. Meters follow a swap: totals carry over by name, and those of
// what the new library lacks are dropped.
gw_status gw_meters_observe(gw_meters meters, gw_world world);

// Lists the changes so far, apart by where they came from.
gw_status gw_meters_tallies(gw_meters meters, struct gw_tally *buffer, size_t capacity, size_t *count);

// Lists each lasting effect and then each tag that an actor has had, with its share of the time up to `now`.
gw_status gw_meters_uptimes(gw_meters meters, gw_micros now, struct gw_uptime *buffer, size_t capacity, size_t *count);

// The id of a name, which no library need have yet; 0 for a bad argument. Calls ignore its case and follow redirects,
// but it equals the ids in events only if it is spelt as the project spells it now. Each new name is kept for good.
gw_id gw_name(gw_kind kind, const char *name);

// An id's name, which lasts for good; "" for 0 or a wrong id.
const char *gw_name_text(gw_id id);

// Runs `calls`, which may change the world but not advance it, and settles once afterwards, so that swapping gear does
// not dip Health.
gw_status gw_batch(gw_world world, void (*calls)(void *user, gw_world world), void *user);

// Runs `calls`, which may change, advance and read the world and take the run's own events. Afterwards none of it has
// happened. Hooks are asked, but never told, and `before_execute` is the only one of a change.
gw_status gw_dry_run(gw_world world,
                     gw_dice dice,
                     uint64_t seed,
                     void (*calls)(void *user, gw_world world),
                     void *user);

// Copies one actor, for `gw_replay`. Free it.
gw_status gw_checkpoint_new(gw_world world, gw_actor actor, gw_checkpoint *checkpoint);

// When it was taken.
gw_status gw_checkpoint_time(gw_checkpoint checkpoint, gw_micros *at);

// Its world is not touched.
gw_status gw_checkpoint_free(gw_checkpoint checkpoint);

// Puts an actor and the clock back to a checkpoint, runs `calls`, and plays on to the present. Meanwhile other actors are
// read as they are now, and cannot be changed.
gw_status gw_replay(gw_world world,
                    gw_checkpoint checkpoint,
                    void (*calls)(void *user, gw_world world),
                    void *user);

// Makes a world that plays a scenario as `gw_advance` moves it on, and can otherwise only be read. It can be given a host.
// Bundles hold no scenarios, so the library is one from `gw_library_compile`. `options` may be null.
gw_status gw_playback_of_scenario(gw_library library,
                                  const char *name,
                                  const struct gw_playback_options *options,
                                  gw_world *world);

// The same for one part of a recording, counted from 0, or `GW_EMPTY` beyond the last. The recording holds its library and
// its host's answers, so no hook is called.
gw_status gw_playback_of_recording(const void *bytes,
                                   size_t count,
                                   size_t part,
                                   const struct gw_playback_options *options,
                                   gw_world *world);

// Reads how a playback stands.
gw_status gw_playback_read(gw_world world, struct gw_playback_info *info);

// Takes the oldest outcome of a step, or gives `GW_EMPTY`. It lends.
gw_status gw_playback_next_outcome(gw_world world, struct gw_outcome *outcome);

// The actor that has this name in the scenario, once play has begun. A pack's name means its first member.
gw_status gw_playback_actor(gw_world world, const char *name, gw_actor *actor);

// What to call any actor of the run so far, living or not, or `GW_EMPTY`.
gw_status gw_playback_name(gw_world world, gw_actor actor, char *buffer, size_t capacity, size_t *count);

// The present value of a formula with the scenario's actor names. Ask once before play for one that reads meters, so that
// they see the whole run.
gw_status gw_playback_measure(gw_world world,
                              const char *formula,
                              double *value);

// Starts the same scenario and measures again, with another seed.
gw_status gw_playback_reseed(gw_world world, uint64_t seed);

// Lists the names of a networked scenario's clients, as words.
gw_status gw_playback_clients(gw_world world, gw_id *buffer, size_t capacity, size_t *count);

// A copy of the world as the client at this place among them sees it now, or `GW_EMPTY`. Free it.
gw_status gw_playback_client_world(gw_world world, size_t client, gw_world *copy);

// From now on, keeps every call, every answer of a hook and every swap, with the library and the world as they stand. It
// never changes a result. Calling it again begins a new part.
gw_status gw_recording_start(gw_world world);

// Takes what was recorded since the last time, to be appended to a file. It piles up until it is taken, and stays if it
// does not fit or only its count is asked for.
gw_status gw_recording_take(gw_world world, void *buffer, size_t capacity, size_t *count);

// Ends the recording. Take the rest afterwards.
gw_status gw_recording_stop(gw_world world);

// Lists an actor's running abilities, oldest first.
gw_status gw_activations(gw_world world, gw_actor actor, struct gw_handle *buffer, size_t capacity, size_t *count);

// Reads one of them. It lends.
gw_status gw_activation_read(gw_world world, struct gw_handle activation, struct gw_activation_info *info);

// One of its graph's variables. It lends.
gw_status gw_activation_variable(gw_world world,
                                 struct gw_handle activation,
                                 const char *name,
                                 struct gw_pin *variable);

// Lists its waiting nodes, oldest first.
gw_status gw_activation_tasks(gw_world world,
                              struct gw_handle activation,
                              struct gw_handle *buffer,
                              size_t capacity,
                              size_t *count);

// Where a waiting node is written.
gw_status gw_task_node(gw_world world, struct gw_handle task, struct gw_node *node);

// All that targeting will look for once it has its aim, or `GW_EMPTY` for another task. It lends.
gw_status gw_task_query(gw_world world, struct gw_handle task, struct gw_query *query);

// Reads a projectile in flight, as after a restore. It lends.
gw_status gw_projectile_read(gw_world world, struct gw_handle projectile, struct gw_projectile *info);

// Whether it flies through an actor for sure. `gw_projectile_hit` tests this too, and then its side and its filter.
gw_status gw_projectile_passes_through(gw_world world, struct gw_handle projectile, gw_actor actor, gw_bool *passes);

// Makes a world a server, for as long as it lives. `gw_advance` then runs its clients' inputs and writes its updates.
gw_status gw_server_start(gw_world world, const struct gw_server_options *options);

// Takes in a packet. The transport vouches for who sent it. One that is damaged, or comes after its session has ended,
// does nothing and gives `GW_ERROR_DATA`; that happens in normal play, so go on.
gw_status gw_server_receive(gw_world world, gw_client_id client, const void *bytes, size_t count);

// Takes the next packet to send unreliably, and says to whom, or gives `GW_EMPTY`. `GW_MTU` bytes always hold it. It stays
// if it does not fit, or if only its count is asked for.
gw_status gw_server_next_packet(gw_world world,
                                gw_client_id *client,
                                void *buffer,
                                size_t capacity,
                                size_t *count);

// Takes the next thing that has happened to a client, or gives `GW_EMPTY`. It lends.
gw_status gw_server_next_notice(gw_world world, struct gw_notice *notice);

// The world time at which a server next has something to do. It may have passed.
gw_status gw_server_next_due(gw_world world, gw_micros *due);

// Ends a client's session. It will connect again, unless the game also closes its transport.
gw_status gw_server_disconnect(gw_world world, gw_client_id client);

// Gives an actor, with its items, to a client, connected or not.
gw_status gw_server_set_owner(gw_world world, gw_actor actor, gw_client_id client);

// Takes it back.
gw_status gw_server_clear_owner(gw_world world, gw_actor actor);

// Says who is sent an actor's active effects, in place of its template.
gw_status gw_server_set_replication(gw_world world, gw_actor actor, gw_replication replication);

// Says how often in a second, at most, others are sent an actor's changes, in place of its template. 0 is no limit.
gw_status gw_server_set_update_rate(gw_world world, gw_actor actor, double rate);

// Says whether clients have an actor and its items, unless `gw_server_set_relevant` says otherwise. Its owner always does.
gw_status gw_server_set_visible(gw_world world,
                                gw_actor actor,
                                gw_bool is_visible);

// Says whether one client has an actor and its items. To that client, it despawns and spawns again.
gw_status gw_server_set_relevant(gw_world world, gw_client_id client, gw_actor actor, gw_bool is_relevant);

// Says what this machine is for an actor and its items. A server and its clients do so themselves.
gw_status gw_set_role(gw_world world, gw_actor actor, gw_net_role role);

// What this machine is for an actor.
gw_status gw_role(gw_world world, gw_actor actor, gw_net_role *role);

// What is moving an actor now, or `GW_EMPTY`.
gw_status gw_motion_read(gw_world world, gw_actor actor, struct gw_motion *info);

// Moves the three numbers of `position` as an actor's motion does in so many seconds, or gives `GW_EMPTY` if it has none.
gw_status gw_motion_step(gw_world world,
                         gw_actor actor,
                         double seconds,
                         double *position);

// Reports that a wall has stopped an actor's motion. That effect's `on_blocked` steps run, and it is removed.
// `was_moving` may be null.
gw_status gw_block_motion(gw_world world, gw_actor actor, gw_bool *was_moving);

// How fast an actor walks now. `GW_EMPTY` if the project has no `speed`, or the actor lacks what that reads.
gw_status gw_speed(gw_world world, gw_actor actor, double *speed);

// Whether two actors are of one team, or are one actor.
gw_status gw_are_allies(gw_world world, gw_actor one, gw_actor other, gw_bool *are_allies);

// Whether targeting and projectiles can find it: it is alive, and its template does not hide it.
gw_status gw_is_targetable(gw_world world, gw_actor actor, gw_bool *is_targetable);

// Who holds an item, or 0.
gw_status gw_holder(gw_world world, gw_actor item, gw_actor *holder);

// The actor whose `Spawn` step made it, or 0. Either may have been despawned.
gw_status gw_maker(gw_world world, gw_actor actor, gw_actor *maker);

// The template that a `Spawn` step made an actor from, or 0.
gw_status gw_spawned_from(gw_world world, gw_actor actor, gw_id *actor_template);

// Lists the living actors that an actor has spawned, by template and then the oldest first.
gw_status gw_spawns(gw_world world, gw_actor maker, gw_actor *buffer, size_t capacity, size_t *count);

// Lists those in one of an actor's links, which a tag names, from front to back.
gw_status gw_linked(gw_world world,
                    gw_actor actor,
                    gw_id tag,
                    struct gw_member *buffer,
                    size_t capacity,
                    size_t *count);

// Why this thread's latest failed, refused or denied call ended so, in words. It is never null, and lasts until the
// thread's next such call.
const char *gw_last_message(void);

// The same as data, if that call gave `GW_REFUSED`, `GW_DENIED` or `GW_REJECTED`; otherwise `GW_EMPTY`.
gw_status gw_last_reason(struct gw_reason *reason);

// How many abilities, tasks, grants or cooldowns were reached by this thread's latest `gw_press`, `gw_press_matching`,
// `gw_confirm`, `gw_decline`, `gw_cancel_matching`, `gw_revoke_matching`, `gw_unequip`, `gw_hand_over` or
// `gw_change_cooldowns` that gave `GW_OK`.
size_t gw_last_count(void);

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

// Fills the numbers into `written`, such as a translation, or with null into the asset's own text.
gw_status gw_tooltip_text(gw_world world,
                          const struct gw_tooltip *tooltip,
                          const char *written,
                          char *buffer,
                          size_t capacity,
                          size_t *count);

// One number, such as "damage", "cooldown" or "cost.Mana", or `GW_EMPTY` if it has none of that name.
gw_status gw_tooltip_value(gw_world world, const struct gw_tooltip *tooltip, const char *name, double *value);

// The same for an ability at exactly this level, whatever tunes its level has.
gw_status gw_tooltip_value_at_rank(gw_world world,
                                   const struct gw_tooltip *tooltip,
                                   const char *name,
                                   uint32_t rank,
                                   double *value);

// Lists every number that it has, each under a word.
gw_status gw_tooltip_values(gw_world world,
                            const struct gw_tooltip *tooltip,
                            struct gw_value *buffer,
                            size_t capacity,
                            size_t *count);

// Lists what an ability's commit would take from each attribute.
gw_status gw_tooltip_costs(gw_world world,
                           const struct gw_tooltip *tooltip,
                           struct gw_value *buffer,
                           size_t capacity,
                           size_t *count);

// Accounts for one of an ability's numbers, as a `GW_LINE_NUMBER` and what is under it, or gives `GW_EMPTY`.
gw_status gw_tooltip_explain(gw_world world,
                             const struct gw_tooltip *tooltip,
                             const char *name,
                             struct gw_line *buffer,
                             size_t capacity,
                             size_t *count);

// An empty world at time zero. The seed decides every actor's dice.
gw_status gw_world_new(gw_library library, uint64_t seed, gw_world *world);

// A world that goes on identically, with the same host and topics, and no waiting events. It does not record, and has
// no live link.
gw_status gw_world_clone(gw_world world, gw_world *copy);

// No hook runs during this call, or after it. It closes the live link.
gw_status gw_world_free(gw_world world);

// Copies `host` in. Null takes every hook away.
gw_status gw_world_set_host(gw_world world, const struct gw_host *host);

// Writes the world's state as bytes. Its host, its topics and waiting events are not part of it.
gw_status gw_world_save(gw_world world, void *buffer, size_t capacity, size_t *count);

// Replaces the world's state with a save, and drops waiting events. It keeps its library, host, topics and live link,
// and the choices of `gw_listen_to` for attributes and for actors that are there both before and after. A recording goes
// on in a new part, and a server's clients connect again. If the library has been patched since the save, things carry
// over by name.
gw_status gw_world_restore(gw_world world,
                           const void *bytes,
                           size_t count);

// Goes on with other content. Actors, values and effects carry over by name. Ids, actors, handles and waiting events
// stay good; specs must be made again.
gw_status gw_world_swap_library(gw_world world, gw_library library);

// How often the world's library has been swapped, by the game or by the live link.
gw_status gw_world_swaps(gw_world world, uint64_t *swaps);

// A new handle to the library that the world plays now. Free it.
gw_status gw_world_library(gw_world world, gw_library *library);

// A line of text for each thing that the latest swap or restore had no place for.
gw_status gw_world_lost(gw_world world, char *buffer, size_t capacity, size_t *count);

// Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.
//
// With a live link, it first swaps in the editor's latest edit. A server runs its clients' inputs and writes its updates,
// a client predicts, and a playback plays.
gw_status gw_advance(gw_world world,
                     gw_micros time);

// Sets how much one call or timer may set off among a few actors before it is stopped as a runaway: 50,000 to start
// with, and kept between 1,000 and 10,000,000.
gw_status gw_set_work_limit(gw_world world, uint32_t units);

// The world's clock.
gw_status gw_now(gw_world world, gw_micros *now);

// What `gw_set_work_limit` has set.
gw_status gw_work_limit(gw_world world, uint32_t *units);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GASWORKS_H */
