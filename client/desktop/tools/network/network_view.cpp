// Shows the network at work.
#include "client/desktop/session.h"
#include "client/desktop/tools/network/network_card.h"
#include "client/desktop/tools/tool.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

class NetworkView final : public Tool {
 public:
  void perform(Action action, Session& session) override {
    Replica& replica = session.replica();
    if (action == Action::kToggleGhosts) {
      replica.correction().draw_only = !replica.correction().draw_only;
      log::info("corrections are {}", replica.correction().draw_only ? "drawn" : "applied");
    }
    if (action == Action::kResync) replica.resync();
    if (action == Action::kToggleNetwork) shown_ = !shown_;
  }

  void note_tick(Session& session) override {
    for (const Reconciliation& update : session.replica().reconciliations()) {
      if (update.vehicle != session.subject() || update.respawned) continue;
      ++band_counts_[static_cast<std::size_t>(update.band)];
    }
  }

  void draw(Session& session, const View& /*view*/) override {
    const Replica& replica = session.replica();
    if (shown_) ui::draw_network_card(replica.statistics(), replica.correction(), band_counts_);
  }

 private:
  bool shown_ = true;
  ui::BandCounts band_counts_{};
};

}  // namespace

std::unique_ptr<Tool> make_network_view(ClientOptions& /*options*/) {
  return std::make_unique<NetworkView>();
}

}  // namespace switchback::desktop
