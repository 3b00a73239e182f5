// The modes that the server program has, as its --list-modes gives them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "client/desktop/settings/settings.h"

namespace switchback::desktop {

// A mode, or one of its settings.
struct TitledName {
  std::string name;
  std::map<std::string, std::string, std::less<>> titles;  // by language tag

  // In that language, or else in English, or else its name.
  std::string title(Language language) const;
};

struct ListedOption : TitledName {
  std::string default_text;
  std::vector<std::string> choices;  // none if it is a whole number
  int min = 0;
  int max = 0;
};

struct ListedMode : TitledName {
  // Each is empty if the mode has none of its own.
  std::string level;
  std::string vehicle;
  int max_ai = kMaxHostedAi;
  std::vector<ListedOption> options;
  std::vector<std::string> only_vehicles;  // none if it takes any
  bool needs_course = false;
  TitledName description;
};

// The default comes first. It is empty, with a warning, if the program cannot tell.
std::vector<ListedMode> list_modes(const std::string& server_program);
// A script, whose name is then its path. Throws std::runtime_error with what is wrong.
ListedMode describe_mode(const std::string& server_program, const std::string& path);
// An empty name finds the default, and one that is not listed gives a mode of only that name.
ListedMode find_mode(std::span<const ListedMode> modes, const std::string& name);

}  // namespace switchback::desktop
