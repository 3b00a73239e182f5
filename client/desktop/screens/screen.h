// What fills the window at one time: the menu, a drive or a replay.
#pragma once

#include <optional>

#include <map>
#include <string>
#include <string_view>
#include "client/desktop/scene/scene.h"
#include "client/desktop/settings/options.h"

union SDL_Event;

namespace switchback::desktop {

class ActionMapper;
class Window;
namespace audio {
class AudioOutput;
}

// What every screen shares. It outlives them.
struct ScreenContext {
  ClientOptions& options;
  Window& window;
  audio::AudioOutput& audio_output;
  ActionMapper& action_mapper;  // the screen passes it every event
};

// What --status-file holds: text by key. "screen" is always there.
using ClientStatus = std::map<std::string_view, std::string>;

class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  virtual void handle(const SDL_Event& event) = 0;
  // Called about every 2 ms, however long a frame takes.
  virtual void advance(double now) = 0;
  // A frame is these two in turn. `aspect` is the window's width over its height.
  virtual Scene build_scene(double now, double aspect) = 0;
  virtual void draw_ui() = 0;

  virtual void report(ClientStatus& status) const = 0;

  // The user has asked to leave it.
  virtual bool closed() const = 0;
  // There is a world to see, so that `--seconds` counts.
  virtual bool playing() const = 0;
  // The server refused or was lost.
  virtual bool failed() const { return false; }
};

}  // namespace switchback::desktop
