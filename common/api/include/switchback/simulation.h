/* What worlds, clients and servers have in common: vehicles, events, rays and game values. */
#pragma once

#include <switchback/content.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A world, a client or a server. A client has no level and no vehicles until it is playing. */
typedef sb_handle sb_simulation;

/* Ids count up from 1, and 0 is none. */
typedef uint32_t sb_vehicle_id;
typedef uint32_t sb_player_id;

typedef struct sb_status {
  uint32_t size;
  int32_t tick_rate;
  int64_t tick;
  double fraction;        /* of the way from this tick to the next, by the clock; 0 for a world */
  const char* level_name; /* it lasts as long as the level is in play */
} sb_status;

sb_result sb_get_status(sb_context* sb, sb_simulation simulation, sb_status* status);

/* A new handle to the level in play. */
sb_result sb_get_level(sb_context* sb, sb_simulation simulation, sb_level* level);

/* For a client or a server: runs the next tick if it comes due within `wait_s`, and says whether it
 * did. Each frame, call it with 0 until no tick has run. The pace is that of the real clock. */
sb_result sb_advance(sb_context* sb, sb_simulation simulation, double wait_s, bool* ticked);

/* ---- Reading vehicles ---- */

typedef struct sb_vehicle {
  uint32_t size;
  sb_vehicle_id id;
  const char* name; /* its file's `name` and `kind`; they last as long as the level is in play */
  const char* kind;
  sb_vec3 position;
  sb_quat rotation;
  sb_vec3 velocity;
  sb_vec3 angular_velocity;
  double speed_mps;   /* along the nose, and negative in reverse */
  double heading_deg; /* counterclockwise from +x */
  sb_vec3 box_min;    /* the corners of its chassis, in its own frame */
  sb_vec3 box_max;
  bool wrecked;
} sb_vehicle;

/* In order of id. A client has those that the server shows it. */
sb_result sb_list_vehicles(sb_context* sb, sb_simulation simulation, const sb_vehicle_id** ids,
                           size_t* count);
sb_result sb_get_vehicle(sb_context* sb, sb_simulation simulation, sb_vehicle_id id,
                         sb_vehicle* vehicle);

/* Any field of a vehicle's state or telemetry, by a name such as "body.velocity_mps.z" or
 * "telemetry.wheels[0].load_n". As a number, a boolean is 0 or 1. As JSON, a field may also be a
 * list or a table, and "" gives them all. */
sb_result sb_get_number(sb_context* sb, sb_simulation simulation, sb_vehicle_id id,
                        const char* field, double* number);
sb_result sb_get_field(sb_context* sb, sb_simulation simulation, sb_vehicle_id id,
                       const char* field, const char** json);

typedef struct sb_hit {
  uint32_t size;
  bool found;
  sb_vehicle_id vehicle; /* 0 for the level */
  double distance_m;
  sb_vec3 position;
} sb_hit;

/* Where a line first meets the level, or the chassis of any vehicle but `ignored`. */
sb_result sb_cast_ray(sb_context* sb, sb_simulation simulation, const sb_vec3* from,
                      const sb_vec3* to, sb_vehicle_id ignored, sb_hit* hit);

/* ---- Driving ---- */

typedef enum sb_button {
  /* These stay down until the next input. */
  SB_HANDBRAKE = 1 << 0,
  SB_FIRE = 1 << 1,
  SB_GRIP = 1 << 2, /* works a claw or a harpoon */
  SB_NEXT_ARM = 1 << 3,
  SB_TURN_LOAD = 1 << 4,
  SB_STEERING_AID_OFF = 1 << 5,
  SB_ABS_OFF = 1 << 6,
  SB_TRACTION_CONTROL_OFF = 1 << 7,
  SB_STABILITY_CONTROL_OFF = 1 << 8,
  SB_BOOST = 1 << 9,
  SB_BUTTON_1 = 1 << 10, /* these four are for a mode to name */
  SB_BUTTON_2 = 1 << 11,
  SB_BUTTON_3 = 1 << 12,
  SB_BUTTON_4 = 1 << 13,
  /* These are pressed once for each input that has them. */
  SB_SHIFT_UP = 1 << 16,
  SB_SHIFT_DOWN = 1 << 17,
  SB_FLIP = 1 << 18,  /* rolls back onto the wheels */
  SB_RESET = 1 << 19, /* asks to be put in a safe place */
  SB_HITCH = 1 << 20,
  SB_ROPE = 1 << 21,
  SB_JUMP = 1 << 22
} sb_button;

/* Each axis is from -1 to 1, but for the brake and the clutch, which are from 0. More is clamped.
 */
typedef struct sb_input {
  uint32_t size;
  uint32_t buttons; /* a sum of sb_button */
  float throttle;   /* negative brakes, and then reverses */
  float steer;      /* positive is right */
  float brake;
  float clutch;
  float rise, strafe;       /* of a helicopter or a hovercraft */
  float aim_yaw, aim_pitch; /* in half turns right of the nose, and quarter turns above it */
  float arm_forward, arm_right, arm_up, arm_twist;
  float mode_x, mode_y; /* for a mode to name */
} sb_input;

/* The input holds until the next one, and ends any order. A client drives whatever it sits in, and
 * passes 0 for the id. On a server, a player in the driver's seat ends it, and the vehicles
 * of --ai refuse it. */
sb_result sb_drive(sb_context* sb, sb_simulation simulation, sb_vehicle_id id,
                   const sb_input* input);

/* ---- Events ---- */

typedef enum sb_event_type {
  SB_EVENT_NONE,
  SB_EVENT_VEHICLE_ADDED,
  SB_EVENT_VEHICLE_REMOVED,
  SB_EVENT_COLLISION,  /* of a chassis at 1 m/s or more, with `other` or else the level */
  SB_EVENT_LEFT_LEVEL, /* the vehicle is then put in a safe place, as after the next */
  SB_EVENT_RESET,
  SB_EVENT_SHOT,         /* it ended at `position`, on `other` if any */
  SB_EVENT_WRECK,        /* by `other`, if any */
  SB_EVENT_STAB,         /* the vehicle's harpoon entered `other` */
  SB_EVENT_ENTERED_ZONE, /* the zone called `name` */
  SB_EVENT_LEFT_ZONE,
  SB_EVENT_PAD,          /* the vehicle took the pad `other` */
  SB_EVENT_ARRIVED,      /* at the goal of an order */
  SB_EVENT_ORDER_FAILED, /* with a reason */
  SB_EVENT_JOIN,         /* on a server: `player` joined or came back */
  SB_EVENT_LEAVE,
  SB_EVENT_CHAT,    /* `text`, from the player called `name`; a server's own line has a reason */
  SB_EVENT_MESSAGE, /* on a server: `json`, from a player's sb_client_send */
  SB_EVENT_VALUE,   /* on a client: the game value `name` of `scope` and `owner` is now `json` */
  SB_EVENT_REFUSAL, /* on a client: the server refused a request, with a reason */
  SB_EVENT_ENDED,   /* on a client: the connection is over, with a reason */
  SB_EVENT_LEVEL    /* the level called `name` is in play: the first, or another */
} sb_event_type;

/* What a game value belongs to. A catalog is the mode's texts, and its name is a language. */
typedef enum sb_scope {
  SB_SCOPE_WORLD,
  SB_SCOPE_PLAYER,
  SB_SCOPE_VEHICLE,
  SB_SCOPE_CATALOG
} sb_scope;

/* What a type does not use is 0 or "". A reason is `text` in English, with a code such as
 * "remote.server_full" in `name` and the list of its arguments in `json`. */
typedef struct sb_event {
  uint32_t size;
  uint32_t type; /* an sb_event_type */
  int64_t tick;
  sb_vehicle_id vehicle, other;
  sb_player_id player;
  uint32_t scope, owner;
  sb_vec3 position;
  double impulse_ns;
  const char* name;
  const char* text;
  const char* json;
} sb_event;

/* Takes the oldest event, or gives SB_EVENT_NONE. Past 32,768 that wait, the oldest are dropped. */
sb_result sb_next_event(sb_context* sb, sb_simulation simulation, sb_event* event);

/* ---- Players and game values, of a client or a server ---- */

typedef struct sb_player {
  const char* name;
  sb_player_id id;
  sb_vehicle_id vehicle; /* 0 for one who has no seat */
  uint32_t seat;         /* as its vehicle's file lists them, from 0 */
  bool ai;               /* a driver of the server's own */
  bool connected;        /* false while the server keeps the seat for its return */
  uint32_t reserved[4];
} sb_player;

sb_result sb_list_players(sb_context* sb, sb_simulation simulation, const sb_player** players,
                          size_t* count);

/* A line of chat, to everyone. A client may send five at once and then one a second, and past that
 * gets SB_ERROR_STATE. */
sb_result sb_say(sb_context* sb, sb_simulation simulation, const char* text);

/* A game value, or "null". `scope` is an sb_scope, and `owner` the id of a player or a vehicle, or
 * else 0. With "" for the name, it gives an object of all the owner's values. */
sb_result sb_get_value(sb_context* sb, sb_simulation simulation, uint32_t scope, uint32_t owner,
                       const char* name, const char** json);

#ifdef __cplusplus
}
#endif
