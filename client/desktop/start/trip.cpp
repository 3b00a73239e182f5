#include "client/desktop/start/trip.h"

#include <stdexcept>
#include <utility>

#include "client/desktop/control/controls.h"
#include "client/desktop/screens/drive.h"
#include "client/desktop/ui/words.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

using ui::Answer;
using ui::tr;

constexpr std::size_t kMaxServerName = 63;  // bytes

// Such as a damaged file of keys, which would end a client that has no menu to return to.
template <class Work, class Fail>
void attempt(const Work& work, const Fail& fail) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    fail(as_sentence(ui::words().relay(error.what())));
  }
}

}  // namespace

Trip::Trip(const Desk& desk, Settings settings, Destination destination)
    : desk_(desk),
      options_before_(desk.options),
      settings_(std::move(settings)),
      destination_(std::move(destination)) {}

Trip::~Trip() {
  drive_.reset();  // which tells the server, so before that ends
  local_game_.reset();
  desk_.options = options_before_;
}

void Trip::handle(const SDL_Event& event) {
  if (!drive_) {
    desk_.controls.handle(event);
    answer(ui::answer_of(event));
    return;
  }
  attempt([&] { drive_->handle(event); }, [&](const std::string& reason) { fail(reason); });
}

void Trip::advance(double now) {
  if (failure_) return;
  const auto step = [&] {
    if (!drive_ && !lookup_ && !local_game_) set_out();
    if (lookup_) follow_lookup();
    if (local_game_) follow_local_game();
    if (drive_) drive_->advance(now);
  };
  attempt(step, [&](const std::string& reason) { fail(reason); });
  played_ = played_ || (drive_ && drive_->playing());
}

void Trip::draw_interface() {
  drive_ ? drive_->draw_interface() : answer(ui::draw_notice(notice()));
}

void Trip::set_out() {
  played_ = false;
  if (!destination_.address) {
    std::vector<std::string> arguments = server_arguments(settings_.host);
    arguments.push_back("--name=" +
                        plain_text(tr("menu.host.server_name", settings_.name), kMaxServerName));
    local_game_.emplace(sibling_program("switchback-server"), std::move(arguments),
                        destination_.password);
  } else if (is_well_formed_address(*destination_.address)) {
    lookup_.emplace(*destination_.address);
  } else {
    fail(tr("menu.trip.bad_address"));
  }
}

void Trip::follow_lookup() {
  if (!lookup_->done()) return;
  const std::optional<Address> address = std::exchange(lookup_, std::nullopt)->address();
  address ? start_drive(*destination_.address, *address) : fail(tr("menu.trip.no_host"));
}

void Trip::follow_local_game() {
  local_game_->poll();
  if (const std::optional<int> status = local_game_->exit_status()) {
    const std::string& complaint = local_game_->complaint();
    fail(complaint.empty() ? tr("menu.trip.server_ended", *status)
                           : tr("menu.trip.server_says", ui::words().relay(complaint)));
  } else if (const auto& entrance = local_game_->entrance(); entrance && !drive_) {
    desk_.options.admin_token = local_game_->admin_token();
    desk_.options.expected_key = entrance->key;
    start_drive(to_string(entrance->address), entrance->address);
  }
}

void Trip::start_drive(const std::string& name, const Address& address) {
  ClientOptions& options = desk_.options;
  options.server = name;
  options.connection.server = address;
  options.password = destination_.password;
  options.replica.name = settings_.name;
  options.replica.spectate = settings_.spectate;
  options.replica.vehicle = settings_.spectate ? "" : settings_.vehicle;
  options.replica.resume = {};
  drive_ = make_drive(desk_);
}

void Trip::fail(const std::string& reason) {
  failure_ = reason;
  drive_.reset();
  lookup_.reset();
  local_game_.reset();
  log::error("{}: {}", notice().title, reason);
}

void Trip::answer(std::optional<Answer> given) {
  if (given == Answer::kLeave) left_ = true;
  if (given == Answer::kRetry) failure_.reset();
}

ui::Notice Trip::notice() const {
  const std::optional<std::string>& address = destination_.address;
  const ui::Notice::Button back{Answer::kLeave, tr("notice.back")};
  if (!failure_) {
    return {.title = address ? tr("notice.connecting") : tr("menu.trip.starting"),
            .detail = address ? tr("menu.trip.looking_up", *address) : tr("menu.trip.preparing"),
            .waiting = true,
            .buttons = {back}};
  }
  const std::string hosting = played_ ? tr("menu.trip.game_ended") : tr("menu.trip.not_started");
  return {.title = address ? tr("notice.refused", *address) : hosting,
          .detail = *failure_,
          .buttons = {{Answer::kRetry, tr("notice.retry")}, back}};
}

}  // namespace switchback::desktop
