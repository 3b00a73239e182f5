/* A server in your own process, with the store, the recording and the HTTP of switchback-server. */
#pragma once

#include <switchback/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef sb_simulation sb_server;

/* The rules of your game. Any callback may be null. */
typedef struct sb_mode {
  uint32_t size;
  const char* name; /* 1 to 32 of a-z, 0-9, _ and - */
  const char* text; /* its texts by language, as in the text.toml of a shipped mode; or null */
  void* user;
  /* These run between ticks, and may call any function but those that advance or destroy the
   * server. A mode starts inside sb_server_create, and again on each new level. */
  void (*on_start)(void* user, sb_server server);
  /* Hears all that sb_next_event gives, which still gives it. To choose where a vehicle goes after
   * SB_EVENT_RESET or SB_EVENT_LEFT_LEVEL, call sb_place. */
  void (*on_event)(void* user, sb_server server, const sb_event* event);
  void (*on_tick)(void* user, sb_server server);
  void (*on_end)(void* user, sb_server server);
  /* These are asked during a tick, when calls on the server are refused. */
  bool (*allows_damage)(void* user, sb_vehicle_id by, sb_vehicle_id victim);
  sb_player_id (*reserved_for)(void* user, sb_vehicle_id vehicle); /* its only driver, or 0 */
} sb_mode;

typedef struct sb_server_options {
  uint32_t size;
  /* The flags of switchback-server, such as {"--port", "7777", "--level", "circuit"}. The process's
   * environment sets nothing, and the context's log takes the place of the program's.
   * --threads is 1 unless it is given. */
  uint32_t flag_count;
  const char* const* flags;
  const char* password; /* the two secrets that no flag gives */
  const char* admin_token;
  const sb_mode* mode; /* in place of --mode */
  sb_level level;      /* in place of --level */
  /* Offered under their names, before those of --vehicle and in place of the shipped ones. */
  const sb_model* models;
  size_t model_count;
} sb_server_options;

/* Loads the level and listens. It runs only while you call sb_advance. With --http it has the
 * process ignore SIGPIPE; it touches no other signal. */
sb_result sb_server_create(sb_context* sb, const sb_server_options* options, sb_server* server);

typedef struct sb_server_status {
  uint32_t size;
  const char* address; /* ADDR:PORT as bound, so with the port that --port 0 chose */
  const char* http;    /* the same, or "" */
  const char* key;     /* in hex, for a client's `server_key` */
} sb_server_status;

sb_result sb_server_get_status(sb_context* sb, sb_server server, sb_server_status* status);

typedef enum sb_audience {
  SB_AUDIENCE_EVERYONE,
  SB_AUDIENCE_OWNER, /* the player, or those who sit in the vehicle or watch it */
  SB_AUDIENCE_NOBODY /* but for the recording and the report */
} sb_audience;

/* Sets a game value, or with "null", erases it. Clients are sent the change, and the desktop client
 * draws those that are HUD widgets. A value keeps its first audience for as long as it exists. */
sb_result sb_server_set_value(sb_context* sb, sb_server server, uint32_t scope, uint32_t owner,
                              const char* name, const char* json, uint32_t audience);

/* Brakes a vehicle for some seconds whoever drives it, as on a starting grid. 0 lets it go. */
sb_result sb_server_hold(sb_context* sb, sb_server server, sb_vehicle_id id, double seconds);

sb_result sb_server_kick(sb_context* sb, sb_server server, sb_player_id player, const char* reason);

#ifdef __cplusplus
}
#endif
