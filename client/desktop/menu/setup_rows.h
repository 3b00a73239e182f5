// The rows on which a player chooses a game, and what each shows beside the menu.
#pragma once

#include <string>
#include <vector>
#include "client/desktop/menu/game_setup.h"
#include "client/desktop/menu/preview.h"
#include "client/desktop/ui/form.h"

namespace switchback::desktop {

// All that it is given outlives it, and it outlives its rows.
class SetupRows {
 public:
  // Of `game_rows`.
  static constexpr std::size_t kModeRow = 0;
  static constexpr std::size_t kLevelRow = 1;

  SetupRows(Settings& settings, GameSetup& setup, const Library& library)
      : settings_(settings), setup_(setup), library_(library) {}

  // The mode, level, vehicle and paint, the mode's options, and the AI drivers.
  std::vector<FormRow> game_rows();
  // This computer, its network, or the internet too.
  FormRow audience_row();

  std::string vehicle_name(const std::string& vehicle) const;
  std::string level_name(const std::string& level) const;
  Preview vehicle_preview(const std::string& vehicle) const;
  Preview level_preview(const std::string& level) const {
    return {.level = level, .title = level_name(level)};
  }
  Preview mode_preview(const ListedMode& mode) const;

 private:
  FormRow option_row(const ListedOption& option);
  FormRow skill_row();
  FormRow opponents_row();

  Settings& settings_;
  GameSetup& setup_;
  const Library& library_;
};

}  // namespace switchback::desktop
