// What fills the window at one time: the menu, a drive or a replay.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/audio/audio_output.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/session/client_session.h"

union SDL_Event;

namespace switchback::desktop {

class ActionMapper;
class SettingsFile;
class Tool;
class Window;

// What every screen shares. It outlives them.
struct ScreenContext {
  ClientOptions& options;
  Window& window;
  audio::AudioOutput& audio_output;
  ActionMapper& action_mapper;       // the screen passes it every event
  SettingsFile* settings = nullptr;  // with none, the pause menu has no page for them
};

// What --status-file holds: text by key. "screen" is always there.
using ClientStatus = std::map<std::string_view, std::string>;

class Screen {
 public:
  virtual ~Screen() = default;

  virtual void handle(const SDL_Event& event) = 0;
  // Called about every 2 ms, however long a frame takes.
  virtual void advance(double now) = 0;
  // Each frame calls these two in turn. `aspect` is the window's width over its height.
  virtual Scene build_scene(double now, double aspect) = 0;
  virtual void draw_ui() = 0;

  virtual void report(ClientStatus& status) const = 0;

  // The user has asked to leave it.
  virtual bool closed() const = 0;
  // There is a world to see, so that `--seconds` counts.
  virtual bool playing() const = 0;
  // The server refused or was lost.
  virtual bool failed() const { return false; }
  virtual bool chatting() const { return false; }
  virtual bool shows_pause_menu() const { return false; }
};

// Connects as the context's options say, and tells the server when it is destroyed.
std::unique_ptr<Screen> make_drive_screen(const ScreenContext& context);
// The same over any transport, and with any tools.
std::unique_ptr<Screen> make_drive_screen(const ScreenContext& context, Connector connector,
                                          std::vector<std::unique_ptr<Tool>> tools);
// Plays the file that the context's options name. Throws InputError if that cannot be played.
std::unique_ptr<Screen> make_replay_screen(const ScreenContext& context);

}  // namespace switchback::desktop
