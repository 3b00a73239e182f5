// Free driving: no rules, and opponents cruise.
#include "server/modes/mode.h"
#include "server/modes/registry.h"

namespace switchback {
namespace {

class FreeMode final : public Mode {
 public:
  explicit FreeMode(const ModeContext& context) : values_(context.values) {}

  void on_start() override {
    values_.put(kOfWorld, hud::Controls{.keys = {{"reset", {"key.reset"}},
                                                 {"hitch", {"key.hitch"}},
                                                 {"leave_or_enter", {"key.leave"}}}});
  }

 private:
  GameValues& values_;
};

}  // namespace

ModeEntry free_mode() { return {.make = make_mode<FreeMode>}; }

}  // namespace switchback
