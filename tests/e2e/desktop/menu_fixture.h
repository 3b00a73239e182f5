#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {

// A client that was started without a server, on a display of its own.
class DesktopMenu : public DesktopClient {
 protected:
  void start(const std::string& screen = "320x180", const Arguments& more = {},
             const std::string& window = "320x180") {
    display.emplace(screen);
    client.emplace(joined({"--quality", "low", "--window", window}, more), display->environment());
    ASSERT_TRUE(shows("menu"));
  }

  testing::AssertionResult shows(const std::string& screen) {
    return client->reaches("screen", screen);
  }
  testing::AssertionResult fails_with(const std::string& error) {
    return client->reaches("error", testing::HasSubstr(error));
  }

  void press(const Arguments& keys) const { display->keys(joined({"key"}, keys)); }
  void type(const std::string& text) const { display->keys({"type", text}); }
  void save(const std::string& settings) const {
    home.write("switchback/settings.toml", "format = 1\n" + settings);
  }
  void save_recent(const Server& server) const {
    save("[[recent]]\naddress = '" + server.address() + "'\n");
  }
  std::string saved() const { return read_text(home.path("switchback/settings.toml")); }

  // On a level that is quick to load. Returns the server's process id.
  int host(const std::string& size = "320x180") {
    save("[host]\nai = 0\nlevel = '" + home.write("yard.toml", kYard) + "'\n");
    start(size, {}, size);
    press({"Return", "Return"});
    EXPECT_TRUE(client->reaches("level", "Yard"));
    const std::string pid = std::to_string(client->pid());
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      if (status_of(entry.path()).find("PPid:\t" + pid + "\n") != std::string::npos) {
        return std::stoi(entry.path().filename());
      }
    }
    throw std::runtime_error("the client has no child");
  }
  // Adds a 7 to the name in the tuning panel, at half a pixel to a unit, until the server has taken
  // it. Clicks are repeated, since they count only once a frame has been drawn.
  bool rename_vehicle() {
    return wait_until([&] {
      display->keys({"mousemove", "140", "35", "click", "1", "sleep", "0.3"});  // "All keys"
      display->keys({"mousemove", "150", "60", "click", "1", "sleep", "0.3", "key", "End", "7",
                     "Return", "sleep", "0.6"});
      return client->value("seat").starts_with("Sedan7");
    });
  }

  // Clicks "Basics", near the right end of the bar for mass, and "Save", until a file has that
  // mass.
  bool save_heavy_tune() {
    const auto is_heavy = testing::Matches(testing::ContainsRegex("\nmass_kg = 2[4-7][0-9][0-9]"));
    return wait_until([&] {
      if (const std::string file = saved_vehicle(); !file.empty()) {
        if (is_heavy(read_text(file))) return true;
        std::filesystem::remove(file);
      }
      for (const auto& [x, y] : {std::pair{"60", "35"}, {"170", "57"}, {"158", "22"}})
        display->keys({"mousemove", x, y, "click", "1", "sleep", "0.4"});
      return false;
    });
  }

  // The path of the file that the tuning panel has saved, or else empty.
  std::string saved_vehicle() const {
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::directory_iterator(home.path("switchback/vehicles"), missing)) {
      if (entry.path().extension() == ".toml") return entry.path();
    }
    return "";
  }

  // Empty when there is no such process.
  static std::string status_of(const std::string& folder) {
    std::ostringstream text;
    text << std::ifstream(folder + "/status").rdbuf();
    return text.str();
  }
  // An orphan that nobody collects stays a zombie.
  static bool has_ended(int pid) {
    const std::string status = status_of("/proc/" + std::to_string(pid));
    return status.empty() || status.find("State:\tZ") != std::string::npos;
  }

  std::optional<Display> display;
  std::optional<ClientProcess> client;

 private:
  static constexpr std::string_view kYard =
      "format = 1\nname = 'Yard'\nspawn = [{ at_m = [0, 0] }]\n[terrain]\nsize_m = [100, 100]\n";
};

}  // namespace switchback
