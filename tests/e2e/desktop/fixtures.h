// What the desktop client's tests share: a server, a display and a look at a picture.
#pragma once

#include <gtest/gtest.h>
#include <stb_image.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>

#include <gmock/gmock.h>
#include <filesystem>
#include <functional>
#include "common/core/vec.h"
#include "tests/support/process/programs.h"

namespace switchback {

using Arguments = std::vector<std::string>;

// The graphics driver is unloaded before exit, so LeakSanitizer takes what it held for leaks.
inline const Process::Environment::value_type kNoLeakCheck{"LSAN_OPTIONS", "detect_leaks=0"};
inline const Process::Environment kOffscreen{
    {"SDL_VIDEODRIVER", "offscreen"}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, kNoLeakCheck};

inline Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A server on a plain, where vehicles start at the origin and face +x.
class Server {
 public:
  explicit Server(const Arguments& more = {}, const std::string& port = "0")
      : process_(joined({"--port", port, "--vehicle", "sedan", "--level",
                         folder_.write("plain.toml", kPlain), "--trace", folder_.path("trace.csv")},
                        more)),
        address_(process_.address()) {}

  // For a client of this server, with a picture that is cheap to draw.
  Arguments client(const Arguments& more = {}) const {
    return joined({"--connect", address(), "--quality", "low", "--window", "320x180"}, more);
  }
  std::string address() const { return address_; }
  std::string public_key() { return process_.public_key(); }
  std::string log() const { return process_.errors(); }
  void stop() { process_.stop(); }

  // Of the last whole row of the trace.
  Vec2 last_position() const {
    std::istringstream rows(read_text(folder_.path("trace.csv")));
    Vec2 last;
    for (std::string row; std::getline(rows, row) && !rows.eof();) {
      Vec2 at;
      if (std::sscanf(row.c_str(), "%*d,%*d,%lf,%lf", &at.x, &at.y) == 2) last = at;
    }
    return last;
  }

 private:
  static constexpr std::string_view kPlain = R"(format = 1
name = "Plain"
[terrain]
size_m = [8000, 8000]
[[spawn]]
at_m = [0, 0]
)";

  TemporaryDirectory folder_;
  ServerProcess process_;
  std::string address_;
};

// A client's --status-file.
class StatusFile {
 public:
  Arguments flags() const { return {"--status-file", folder_.path("status.toml")}; }

  // As the file quotes it. Empty while there is no such key.
  std::string value(const std::string& key) const {
    const std::string all = text();
    const std::size_t line = all.find('\n' + key + " = \"");
    if (line == std::string::npos) return "";
    const std::size_t start = all.find('"', line) + 1;
    return all.substr(start, all.find("\"\n", start) - start);
  }

  // Waits for the value to match, for as long as `running` holds.
  testing::AssertionResult reaches(
      const std::string& key, const testing::Matcher<std::string>& wanted,
      const std::function<bool()>& running = [] { return true; }) const {
    wait_until([&] { return wanted.Matches(value(key)) || !running(); });
    return wanted.Matches(value(key)) ? testing::AssertionSuccess()
                                      : testing::AssertionFailure() << text();
  }

 private:
  std::string text() const {
    const std::string path = flags().back();
    return std::filesystem::exists(path) ? read_text(path) : "";
  }

  TemporaryDirectory folder_;
};

class ClientProcess : public StatusFile, public Process {
 public:
  ClientProcess(const Arguments& arguments, const Environment& environment)
      : Process("switchback-client", joined(arguments, flags()), environment) {}

  testing::AssertionResult reaches(const std::string& key,
                                   const testing::Matcher<std::string>& wanted) {
    return StatusFile::reaches(key, wanted, [this] { return running(); }) << errors();
  }
};

// An X server of the test's own.
class Display {
 public:
  explicit Display(const std::string& size = "320x180")
      : process_("Xvfb", {"-displayfd", "1", "-screen", "0", size + "x24", "-nolisten", "tcp"}) {
    wait_until([&] { return process_.output().ends_with('\n') || !process_.running(); });
    const std::string number = process_.output();
    name_ = ":" + number.substr(0, number.find('\n'));
  }
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() { process_.stop(); }

  Process::Environment environment() const {
    return {{"DISPLAY", name_}, {"SDL_VIDEODRIVER", "x11"}, kNoLeakCheck};
  }
  void keys(const Arguments& commands) const {
    const ProcessResult done = run_to_end("xdotool", commands, environment());
    ASSERT_EQ(done.status, 0) << done.errors;
  }

 private:
  Process process_;
  std::string name_;
};

// The mean color of a rectangle, given in shares of the picture from its top left.
inline Vec3 mean_color(const std::string& file, Vec2 from, Vec2 to) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free);
  if (!pixels) throw std::runtime_error("cannot read " + file);
  Vec3 sum;
  int count = 0;
  for (auto y = std::lround(from.y * height); y < std::lround(to.y * height); ++y) {
    for (auto x = std::lround(from.x * width); x < std::lround(to.x * width); ++x, ++count) {
      const stbi_uc* pixel = pixels.get() + 3 * (y * width + x);
      sum += Vec3{1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
    }
  }
  return sum / count;
}

// Keeps the programs' keys out of the user's own folders, and their sound out of the speakers.
class DesktopClient : public testing::Test {
 protected:
  DesktopClient() {
    setenv("ALSOFT_DRIVERS", "null", 1);
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    setenv("XDG_CACHE_HOME", home.path().c_str(), 1);
    setenv("XDG_STATE_HOME", home.path().c_str(), 1);
  }

  TemporaryDirectory home;
};

}  // namespace switchback
