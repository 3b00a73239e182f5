// The client's command line.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/platform/size.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/settings/preferences.h"
#include "client/desktop/text/language.h"
#include "client/replica/settings.h"
#include "common/net/udp_transport.h"

namespace switchback::desktop {

// What is open over the game.
enum class Panel : std::uint8_t { kHelp, kNetwork, kPhysics, kTuning };

// Which of the saved settings a flag overrides.
struct Overrides {
  bool name = false;
  bool vehicle = false;
  bool language = false;
  bool quality = false;
  bool volume = false;
  bool telemetry = false;
};

inline constexpr std::string_view kStatusFileHeading = "# switchback-client's status\n";

struct ClientOptions {
  bool menu = false;                      // games begin in the menu, and return to it
  std::string server = "127.0.0.1:7777";  // as the user wrote it
  UdpClientOptions connection;
  std::string password;
  std::optional<PublicKey> accepted_key;  // trusted although the server is known by another
  std::optional<PublicKey> expected_key;  // the only one trusted, and never put on file
  std::string admin_token;                // with which the server lets the player tune vehicles
  ReplicaSettings replica;
  std::string replay;  // a recording to play in place of joining a server
  Language language = Language::kEnglish;
  std::set<Panel> panels;
  CameraKind camera = CameraKind::kChase;
  Quality quality = Quality::kAuto;
  double volume = 1;
  Aids aids_off;
  Preferences preferences;
  std::optional<Size> window;
  std::optional<double> seconds;          // of play, after which the client ends by itself
  std::optional<std::string> screenshot;  // of the last frame
  std::optional<std::string> status_file;
  Overrides overrides;
};

// Nothing when the arguments only asked for help or the version. Throws InputError.
std::optional<ClientOptions> parse_client_options(int argc, const char* const* argv);

}  // namespace switchback::desktop
