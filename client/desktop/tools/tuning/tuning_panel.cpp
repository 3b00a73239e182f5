// Edits the followed vehicle's parameters while it drives.
#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "client/desktop/session/client_session.h"
#include "client/desktop/text/server_text.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/tools/tuning/basic_page.h"
#include "client/desktop/tools/tuning/field_editor.h"
#include "client/desktop/tools/tuning/vehicle_edit_buffer.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/translation.h"
#include "client/replica/tuning_client.h"
#include "common/content/text/text_file.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

constexpr float kWidth = 350;
constexpr float kButtonWidth = 80;
constexpr float kTreeHeight = 212;  // which makes both pages as tall
constexpr std::size_t kMaxProblemsShown = 3;

using Access = TuningClient::Access;

class TuningPanel final : public Tool {
 public:
  explicit TuningPanel(const ClientOptions& options) : options_(options) {}

  void draw(ClientSession& session, const View& /*view*/) override {
    Replica& replica = session.replica();
    TuningClient& tuning_client = replica.tuning_client();
    const ShownVehicle* vehicle = replica.find(session.followed_vehicle());
    if (vehicle == nullptr) return;
    if (replica.resume_token() != connection_) reset_edits(replica.resume_token());
    if (options_.panels.contains(Panel::kTuning)) {
      // The token is not sent until the panel is opened.
      if (!options_.admin_token.empty()) tuning_client.show_token(options_.admin_token);
      follow(replica, vehicle->state);
      source_ = tuning_client.file_of(vehicle_);
      before_.poll();
      after_.poll();
      draw_window(tuning_client);
    }
    // Each change is a new model for every client, so a drag counts once, when it ends.
    if (!ImGui::IsAnyItemActive()) commit();
    if (vehicle->state.id == vehicle_) edits_.send_pending(tuning_client, vehicle_);
  }

 private:
  void commit() {
    if (!std::exchange(changed_, false)) return;
    saved_.clear();
    edits_.commit();
    if (edits_.unsent()) after_.request(*edits_.unsent());
  }

  // After a change of level or a restart, the server no longer has the edits.
  void reset_edits(const ResumeToken& connection) {
    if (edits_.edited() && saved_.empty()) save();
    connection_ = connection;
    edits_ = {};
    vehicle_ = kNoVehicle;
  }

  void follow(Replica& replica, const VehicleState& vehicle) {
    if (vehicle.id == vehicle_ && vehicle.model == model_) return;
    replica.tuning_client().ask_for_file(vehicle.id);
    vehicle_ = vehicle.id;
    model_ = vehicle.model;
    const VehicleParams& params = replica.world()->params(model_);
    if (edits_.follow(params)) before_.request(params);
  }

  // At the left, where the HUD has only the chat, unless the network view is there.
  void draw_window(const TuningClient& tuning_client) {
    const ui::CompactStyle style;
    const float left = options_.panels.contains(Panel::kNetwork)
                           ? ImGui::GetIO().DisplaySize.x - ui::kMargin - kWidth
                           : ui::kMargin;
    ImGui::SetNextWindowPos({left, ui::kMargin});
    ImGui::SetNextWindowSize({kWidth, 0});
    ImGui::SetNextWindowBgAlpha(1);  // name tags pass under it
    ImGui::Begin("tuning", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    const bool read_only = tuning_client.access() != Access::kGranted;
    draw_header(read_only);
    shows_all_keys_ =
        ui::compact::segments(shows_all_keys_ ? 1 : 0,
                              {ui::tr("tuning.basics"), ui::tr("tuning.all_keys")}) == 1;
    if (shows_all_keys_) {
      draw_all_keys(read_only);
    } else {
      changed_ |= edit_basic_settings(edits_.fields(), edits_.original(), read_only);
    }
    draw_road_tests(before_, edits_.edited() ? after_ : before_, options_.preferences.mph);
    // Last, so that a longer message moves nothing from under the pointer.
    ImGui::Spacing();
    draw_status(tuning_client);
    ImGui::End();
  }

  void draw_header(bool read_only) {
    ImGui::AlignTextToFramePadding();
    ui::paragraph(ui::tr("tuning.title"));
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::SameLine(kWidth - style.WindowPadding.x - style.ItemSpacing.x - 2 * kButtonWidth);
    ImGui::BeginDisabled(read_only || !edits_.edited());
    if (ImGui::Button(ui::tr("tuning.revert").c_str(), {kButtonWidth, 0})) {
      edits_.revert();
      saved_.clear();
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!edits_.problems().empty());
    if (ImGui::Button(ui::tr("tuning.save").c_str(), {kButtonWidth, 0})) save();
    ImGui::EndDisabled();
  }

  void draw_all_keys(bool read_only) {
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##filter", ui::tr("tuning.filter").c_str(), filter_.data(),
                             filter_.size());
    ImGui::BeginChild("fields", {0, kTreeHeight}, false, ImGuiWindowFlags_NoNav);
    changed_ |= edit_fields(edits_.fields(), lower_case(filter_.data()), read_only);
    ImGui::EndChild();
  }

  void draw_status(const TuningClient& tuning_client) const {
    const auto say = [](const std::string& text, ImU32 color) {
      ui::paragraph(text, color, ui::Font::kSmall);
    };
    const std::vector<std::string>& problems = edits_.problems();
    if (!problems.empty()) {
      for (std::size_t i = 0; i < std::min(problems.size(), kMaxProblemsShown); ++i) {
        say(problems[i], ui::kAlarm);
      }
    } else if (!saved_.empty()) {
      say(saved_, ui::kAccent);
    } else if (tuning_client.refusal()) {
      say(ui::tr("tuning.refused", reason_text(ui::catalog(), *tuning_client.refusal())),
          ui::kAlarm);
    } else if (tuning_client.access() == Access::kUnasked) {
      say(ui::tr("tuning.no_token"), ui::kFaintColor);
    } else if (tuning_client.access() == Access::kAsked || tuning_client.waiting() ||
               edits_.unsent()) {
      say(ui::tr("tuning.waiting"), ui::kFaintColor);
    } else {
      say(ui::tr(shows_all_keys_ ? "tuning.hint" : "tuning.basics_hint"), ui::kFaintColor);
    }
  }

  void save() {
    commit();  // the click may have ended the typing of a value
    if (!edits_.problems().empty()) return;
    try {
      const std::string path =
          edits_.save(user_config_folder().value_or(".") + "/vehicles", source_);
      log::info("saved the vehicle as {}", path);
      saved_ = ui::tr("tuning.saved", std::filesystem::path(path).filename().string());
    } catch (const std::runtime_error& error) {
      saved_ = ui::tr("tuning.not_saved", std::string(error.what()));
    }
  }

  const ClientOptions& options_;  // in which the screen opens and closes the panel
  ResumeToken connection_{};
  VehicleId vehicle_ = kNoVehicle;
  ModelId model_{};
  VehicleEditBuffer edits_;
  std::string source_;  // the vehicle's file, if the server has told
  RoadTest before_;
  RoadTest after_;
  bool shows_all_keys_ = false;
  bool changed_ = false;
  std::array<char, 64> filter_{};
  std::string saved_;  // how the last attempt to save went
};

}  // namespace

std::unique_ptr<Tool> make_tuning_panel(const ClientOptions& options) {
  return std::make_unique<TuningPanel>(options);
}

}  // namespace switchback::desktop
