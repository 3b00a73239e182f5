#include "server/ops/serve.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <thread>
#include <utility>

#include "common/content/load.h"
#include "common/core/huge_pages.h"
#include "common/core/log.h"
#include "common/core/report_file.h"
#include "common/core/stop_signal.h"
#include "common/net/query/status_responder.h"
#include "common/net/udp_transport.h"
#include "server/authority/authority.h"
#include "server/authority/governor.h"
#include "server/authority/pacer.h"
#include "server/modes/match.h"
#include "server/ops/credentials.h"
#include "server/ops/garage.h"
#include "server/ops/report.h"
#include "server/ops/run_recorder.h"
#include "server/ops/status_board.h"

namespace switchback {
namespace {

// Connections beyond the players, so that a full server can still say why it refuses.
constexpr std::size_t kSparePeers = 64;
constexpr double kFarewellTime = 1;  // s

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

UdpServer listen_securely(const ServerOptions& options, StatusResponder& responder) {
  const auto answer = [&responder](const Address& from, ByteView query) {
    return responder.answer(from, query, steady_seconds());
  };
  const ServerCredentials credentials = load_credentials(options);
  UdpServer server =
      listen_udp({.bind = options.bind,
                  .max_peers = options.authority.max_players + kSparePeers,
                  .max_per_host = options.authority.max_per_address + kSparePeers / 4,
                  .answer_query = answer});
  server.transport = secure_server(std::move(server.transport), credentials);
  log::info("the server's key is {}", to_hex(credentials.identity.public_key));
  return server;
}

void write_trace(ReportFile& file, const WorldState& state) {
  fmt::memory_buffer rows;
  for (const VehicleState& vehicle : state.vehicles) {
    const Vec3& at = vehicle.body.position;
    fmt::format_to(std::back_inserter(rows), "{},{},{:.6f},{:.6f},{:.6f}\n", state.tick,
                   number_of(vehicle.id), at.x, at.y, at.z);
  }
  file.write({rows.data(), rows.size()});
}

void say_farewell(Authority& authority, Transport& transport) {
  authority.dismiss_all("the server has shut down");
  const double deadline = steady_seconds() + kFarewellTime;
  while (transport.closing() && steady_seconds() < deadline) {
    transport.poll(steady_seconds());
    transport.flush(steady_seconds());
    sleep_for(0.005);
  }
}

}  // namespace

void serve(const ServerOptions& options) {
  HugePages huge_pages;
  catch_stop_signals();
  const AuthoritySettings& settings = options.authority;
  const auto level = std::make_shared<Level>(load_level(options.level));
  prepare_level(*level, options.match);
  huge_pages.cover_heap();
  Garage garage(options.vehicles, *level);
  std::optional<StatusBoard> board;  // made before the first tick reads the socket
  StatusResponder responder([&] { return board.value().status(); });
  const UdpServer server = listen_securely(options, responder);
  std::optional<ReportFile> report_file(options.report);
  std::optional<ReportFile> trace_file(options.trace);
  if (trace_file) trace_file->write("tick,vehicle,x,y,z\n");
  Authority authority(*server.transport, level, garage.offers(), settings);
  Match match(authority, options.match);
  board.emplace(options, authority, match.opponents());
  std::optional<RunRecorder> recorder;
  if (options.record) recorder.emplace(*options.record, authority, !options.fast);
  log::info("listening on {}", to_string(server.address));

  const Tick ticks = options.seconds ? std::llround(*options.seconds * settings.tick_rate)
                                     : std::numeric_limits<Tick>::max();
  Pacer pacer(authority.world().tick_seconds(), steady_seconds());
  Governor governor(settings.tick_rate, settings.snapshot_rate);
  Report report;
  for (Tick tick = 0; tick < ticks && !stop_requested(); ++tick) {
    if (!options.fast) sleep_for(pacer.due() - steady_seconds());
    const double now = steady_seconds();
    const bool late = !options.fast && pacer.begin(now);
    huge_pages.cover_heap();
    garage.reload_changed(authority, now);
    match.update();
    authority.tick(now);
    board->note_arrivals();
    if (recorder) recorder->add_tick();
    report.add_tick(authority.world(), steady_seconds() - now, late);
    if (trace_file) write_trace(*trace_file, authority.world().state());
    if (!options.fast) governor.add_tick(steady_seconds() - now);
    authority.limit_snapshot_rate(governor.snapshot_rate());
  }

  match.end();
  say_farewell(authority, *server.transport);
  if (report_file) {
    report_file->write(report.to_json(authority.statistics(), server.transport->traffic(),
                                      match.record(), governor.overload()));
    report_file->close();
  }
  if (trace_file) trace_file->close();
  if (recorder && !recorder->finish()) throw std::runtime_error("the recording is incomplete");
  log::info("stopped at tick {}", authority.world().tick());
}

}  // namespace switchback
