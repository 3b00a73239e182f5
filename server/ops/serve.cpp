#include "server/ops/serve.h"

#include <chrono>
#include <cmath>
#include <limits>
#include <thread>
#include <utility>

#include "common/core/huge_pages.h"
#include "common/core/log.h"
#include "common/core/output_file.h"
#include "common/core/stop_signal.h"
#include "common/net/udp_transport.h"
#include "server/authority/pacer.h"
#include "server/ops/agones/agones.h"
#include "server/ops/backstop.h"
#include "server/ops/http/site.h"
#include "server/ops/run.h"

namespace switchback {
namespace {

void run_ticks(Run& run, Agones* agones, HugePages& huge_pages) {
  const ServerOptions& options = run.options();
  const Tick ticks = options.seconds ? std::llround(*options.seconds * options.authority.tick_rate)
                                     : std::numeric_limits<Tick>::max();
  Pacer pacer(run.authority().world().tick_seconds(), steady_seconds());
  for (Tick tick = 0; tick < ticks && !stop_requested(); ++tick) {
    if (!options.fast) {
      std::this_thread::sleep_for(std::chrono::duration<double>(pacer.due() - steady_seconds()));
    }
    const double now = steady_seconds();
    huge_pages.cover_heap();
    run.tick(now, !options.fast && pacer.begin(now));
    if (agones == nullptr) continue;
    agones->note_tick(run.authority());
    if (agones->finished()) return;
  }
}

// It is TOML, and appears whole.
void write_ready_file(const std::string& path, const GamePort& port,
                      const std::optional<Site>& site) {
  write_file(path,
             fmt::format("{}address = \"{}\"\nhttp = \"{}\"\nkey = \"{}\"\n", kReadyFileHeading,
                         to_string(port.address()), site ? to_string(site->address()) : "off",
                         to_hex(port.public_key())));
}

}  // namespace

void serve(const ServerOptions& options) {
  HugePages huge_pages;
  catch_stop_signals();
  Backstop backstop;
  Run run(options);
  std::optional<Site> site;
  if (options.http) site.emplace(*options.http, run);
  const std::unique_ptr<Agones> agones = start_agones(
      {.capacity = options.authority.max_players, .idle_seconds = options.agones_idle});
  huge_pages.cover_heap();
  std::unique_ptr<Playfield> first = run.load({options.level, options.match.mode});

  backstop.disarm();
  run.begin(std::move(first));
  log::info("listening on {}", to_string(run.port().address()));
  if (options.ready_file) write_ready_file(*options.ready_file, run.port(), site);
  run_ticks(run, agones.get(), huge_pages);
  if (agones) agones->stop();
  try {
    run.end();
  } catch (...) {
    backstop.arm(1);
    throw;
  }
  backstop.arm(0);
}

}  // namespace switchback
