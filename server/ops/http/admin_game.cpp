// The admin routes about the level, the mode and the files. Loading happens on the request's
// thread, while the old level plays on.
#include <utility>

#include "common/core/log.h"
#include "server/ops/credentials.h"
#include "server/ops/http/admin_routes.h"
#include "server/ops/run.h"

namespace switchback::admin {
namespace {

constexpr std::size_t kMaxPathSize = 4096;

std::optional<ModeName> mode_in(const Fields& fields) {
  const std::optional<std::size_t> index = fields.choice("mode", kModeNames);
  return index ? std::optional(static_cast<ModeName>(*index)) : std::nullopt;
}

PlayfieldPlan fetch_plan(Run& run) {
  PlayfieldPlan plan;
  run.queue().submit([&] { plan = run.field().plan(); });
  return plan;
}

// On the tick thread.
Json describe(Run& run) {
  const PlayfieldPlan& plan = run.field().plan();
  const World& world = run.authority().world();
  return {{"level", plan.level},
          {"level_name", world.level().name},
          {"mode", name_of(plan.mode)},
          {"tick", world.tick()}};
}

Json load_and_move(Run& run, const PlayfieldPlan& plan) {
  log::info("loading the level {}", plan.level);
  std::unique_ptr<Playfield> field = run.load(plan);
  Json answer;
  run.queue().submit([&] {
    field = run.move_to(std::move(field));
    answer = describe(run);
  });
  answer["rejoining"] = true;
  return answer;
}

}  // namespace

Json status(Admin& admin, const Fields& /*fields*/) {
  Json answer;
  admin.run().queue().submit([&] { answer = describe(admin.run()); });
  return answer;
}

Json change_level(Admin& admin, const Fields& fields) {
  fields.allow_only({"level", "mode"});
  fields.require("level");
  const std::string level = *fields.text("level", kMaxPathSize);
  const std::optional<ModeName> mode = mode_in(fields);
  const auto change = admin.begin_change();
  return load_and_move(admin.run(), {level, mode.value_or(fetch_plan(admin.run()).mode)});
}

Json change_mode(Admin& admin, const Fields& fields) {
  fields.allow_only({"mode"});
  fields.require("mode");
  const ModeName mode = *mode_in(fields);
  const auto change = admin.begin_change();
  Run& run = admin.run();
  Json answer;
  run.queue().submit([&] {
    if (!run.field().can_change_in_place(mode)) return;
    run.field().change_mode(mode);
    answer = describe(run);
    answer["rejoining"] = false;
  });
  return answer.is_null() ? load_and_move(run, {fetch_plan(run).level, mode}) : answer;
}

// Everything is read before anything changes, so one bad file changes nothing.
Json reload(Admin& admin, const Fields& fields) {
  fields.allow_only({});
  const auto change = admin.begin_change();
  Run& run = admin.run();
  const ServerOptions& options = run.options();
  const std::string token = options.admin_token_file ? load_admin_token(*options.admin_token_file)
                                                     : options.authority.admin_token;
  const std::string password =
      options.password_file ? load_password(*options.password_file) : options.password;
  std::unique_ptr<Playfield> fresh = run.load(fetch_plan(run));
  Json answer;
  run.queue().submit([&] {
    const bool moves = !run.field().has_same_level(*fresh);
    std::vector<std::string> vehicles;
    if (moves) {
      fresh = run.move_to(std::move(fresh));
    } else {
      vehicles = fresh->garage().refit(run.authority());
    }
    run.port().set_password(password);
    run.authority().set_admin_token(token);
    answer = describe(run);
    answer["rejoining"] = moves;
    answer["refitted"] = vehicles;
  });
  admin.set_token(token);
  return answer;
}

}  // namespace switchback::admin
