#include "client/desktop/menu/game_launcher.h"

#include <stdexcept>
#include <utility>

#include <ctime>
#include <system_error>
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/menu/replay_folder.h"
#include "client/desktop/screens/screen.h"
#include "client/desktop/ui/translation.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

using ui::Answer;
using ui::tr;

constexpr std::size_t kMaxServerName = 63;  // bytes

}  // namespace

GameLauncher::GameLauncher(const ScreenContext& context, Settings settings, LaunchTarget target)
    : context_(context),
      options_before_(context.options),
      settings_(std::move(settings)),
      target_(std::move(target)) {
  settings_.host.open = target_.is_open;
}

GameLauncher::~GameLauncher() {
  drive_.reset();  // which tells the server, so before that ends
  local_server_.reset();
  if (!target_.address && settings_.replays_mb > 0)
    limit_replays(user_replay_folder(),
                  std::uintmax_t{1'000'000} * static_cast<unsigned>(settings_.replays_mb));
  context_.options = options_before_;
}

void GameLauncher::handle(const SDL_Event& event) {
  if (!drive_) {
    context_.action_mapper.handle(event);
    answer(ui::answer_of(event));
    return;
  }
  run_or_fail([&] { drive_->handle(event); });
}

void GameLauncher::advance(double now) {
  if (failure_) return;
  run_or_fail([&] {
    if (!drive_ && !lookup_ && !local_server_) start();
    if (lookup_) poll_lookup();
    if (local_server_) poll_local_server();
    if (drive_) drive_->advance(now);
  });
  played_ = played_ || (drive_ && drive_->playing());
  if (invitation_ && drive_ && drive_->playing())
    invitation_->update(local_server_->port_mapping(), now);
}

void GameLauncher::draw_ui() {
  if (!drive_) return answer(ui::draw_notice(notice()));
  drive_->draw_ui();
  if (invitation_ && drive_->playing())
    invitation_->draw(drive_->chatting(), drive_->shows_pause_menu());
}

void GameLauncher::report(ClientStatus& status) const {
  if (local_server_ && local_server_->port_mapping())
    status["port_mapping"] = port_mapping_text(ui::catalog(), *local_server_->port_mapping());
  if (drive_) return drive_->report(status);
  status["screen"] = failure_ ? "failed" : "launching";
  if (failure_) status["error"] = *failure_;
}

void GameLauncher::start() {
  played_ = false;
  if (!target_.address) {
    start_server();
  } else if (is_well_formed_address(*target_.address)) {
    lookup_.emplace(*target_.address);
  } else {
    fail(tr("menu.launch.bad_address"));
  }
}

void GameLauncher::start_server() {
  std::vector<std::string> arguments = server_arguments(settings_.host);
  arguments.insert(arguments.end(), target_.server_flags.begin(), target_.server_flags.end());
  arguments.push_back("--name=" +
                      plain_text(tr("menu.host.server_name", settings_.name), kMaxServerName));
  try {
    if (const std::string folder = user_replay_folder();
        !folder.empty() && settings_.replays_mb > 0) {
      arguments.push_back("--record=" + new_replay_path(folder, std::time(nullptr),
                                                        target_.mode_name, target_.level_name));
    }
  } catch (const std::system_error& error) {
    log::warning("this game will have no replay: {}", error.what());
  }
  local_server_.emplace(sibling_program("switchback-server"), std::move(arguments),
                        target_.password);
}

void GameLauncher::poll_lookup() {
  if (!lookup_->done()) return;
  const std::optional<Address> address = std::exchange(lookup_, std::nullopt)->address();
  address ? join(*target_.address, *address) : fail(tr("menu.launch.no_host"));
}

void GameLauncher::poll_local_server() {
  local_server_->poll();
  if (const std::optional<int> status = local_server_->exit_status()) {
    const std::string& error = local_server_->error();
    fail(error.empty() ? tr("menu.launch.server_ended", *status)
                       : tr("menu.launch.server_says", error));
  } else if (const auto& endpoint = local_server_->endpoint(); endpoint && !drive_) {
    context_.options.admin_token = local_server_->admin_token();
    context_.options.expected_key = endpoint->key;
    if (settings_.host.open) invitation_.emplace(endpoint->address.port);
    join(to_string(endpoint->address), endpoint->address);
  }
}

void GameLauncher::join(const std::string& name, const Address& address) {
  ClientOptions& options = context_.options;
  options.server = name;
  options.connection.server = address;
  options.password = target_.password;
  options.replica.name = settings_.name;
  options.replica.spectate = settings_.spectate;
  options.replica.vehicle = target_.vehicle;
  options.replica.paint = settings_.paint;
  options.replica.resume = {};
  drive_ = make_drive_screen(context_);
}

// An error, such as a damaged file of keys, would end a client that has no menu to return to.
void GameLauncher::run_or_fail(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    fail(as_sentence(error.what()));
  }
}

void GameLauncher::fail(const std::string& reason) {
  failure_ = reason;
  drive_.reset();
  lookup_.reset();
  local_server_.reset();
  log::error("{}: {}", notice().title, reason);
}

void GameLauncher::answer(std::optional<Answer> given) {
  if (given == Answer::kLeave) left_ = true;
  if (given == Answer::kRetry) failure_.reset();
}

ui::Notice GameLauncher::notice() const {
  const std::optional<std::string>& address = target_.address;
  const ui::Notice::Button back{Answer::kLeave, tr("notice.back")};
  if (!failure_) {
    return {
        .title = address ? tr("notice.connecting") : tr("menu.launch.starting"),
        .detail = address ? tr("menu.launch.looking_up", *address) : tr("menu.launch.preparing"),
        .waiting = true,
        .buttons = {back}};
  }
  const std::string hosting =
      played_ ? tr("menu.launch.game_ended") : tr("menu.launch.not_started");
  return {.title = address ? tr("notice.refused", *address) : hosting,
          .detail = *failure_,
          .buttons = {{Answer::kRetry, tr("notice.retry")}, back}};
}

}  // namespace switchback::desktop
