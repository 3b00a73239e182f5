#include "tests/bench/network/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tests/support/process/process.h"

namespace switchback {
namespace {

struct Column {
  std::string_view name;
  double (*value)(const Result&);
  int decimals = 0;
};

constexpr std::array kColumns{
    Column{"own_p95_m", [](const Result& r) { return r.own_error.p95; }, 4},
    Column{"own_p99_m", [](const Result& r) { return r.own_error.p99; }, 4},
    Column{"near_p95_m", [](const Result& r) { return r.near_error.p95; }, 3},
    Column{"near_p99_m", [](const Result& r) { return r.near_error.p99; }, 3},
    Column{"ball_p95_m", [](const Result& r) { return r.ball_error.p95; }, 3},
    Column{"clear_p99_m", [](const Result& r) { return r.clear_error.p99; }, 4},
    Column{"own_step_m", [](const Result& r) { return r.own_correction.p99; }, 3},
    Column{"near_step_m", [](const Result& r) { return r.near_correction.p99; }, 3},
    Column{"teleport_pct", [](const Result& r) { return r.teleport_percent; }, 2},
    Column{"speed_mps", [](const Result& r) { return r.mean_speed; }, 1},
    Column{"crashes", [](const Result& r) { return r.collisions; }},
    Column{"respawns", [](const Result& r) { return r.respawns; }},
    Column{"kbits_down", [](const Result& r) { return r.kbits_down; }, 1},
    Column{"kbits_up", [](const Result& r) { return r.kbits_up; }, 1},
    Column{"update_bytes", [](const Result& r) { return r.bytes_per_update; }, 1},
    Column{"join_s", [](const Result& r) { return r.join_seconds; }, 1},
    Column{"replay_steps_hz", [](const Result& r) { return r.replay_steps_per_second; }}};

struct Panel {
  Case what;
  std::string_view title;
  double (*meters)(const Result&);
  double target = 0;
};

constexpr std::array kPanels{Panel{Case::kSwerve, "Own car, swerving: p99",
                                   [](const Result& r) { return r.own_error.p99; }, 0.01},
                             Panel{Case::kRam, "Own car, 16 ramming: p95",
                                   [](const Result& r) { return r.own_error.p95; }, 0.25},
                             Panel{Case::kCruise, "Others within 30 m: p95",
                                   [](const Result& r) { return r.near_error.p95; }, 0.3}};

std::string plot_panel(const Panel& panel, std::span<const Result> results) {
  std::string script = fmt::format(
      "set title '{}'\n"
      "plot '-' with linespoints lw 2 pt 7 lc '#0072b2' title 'replay', "
      "'-' with linespoints lw 2 pt 5 lc '#d55e00' title 'direct', "
      "'-' with points pt 2 lw 2 lc 'black' title 'target for replay'\n",
      panel.title);
  for (const CorrectionMode mode : {CorrectionMode::kReplay, CorrectionMode::kDirect}) {
    for (const Result& result : results) {
      if (result.trial.what != panel.what || result.trial.mode != mode) continue;
      script += fmt::format("{} {}\n", result.trial.link.rtt_ms, panel.meters(result));
    }
    script += "e\n";
  }
  return script + fmt::format("{} {}\ne\n", target_link(panel.what).rtt_ms, panel.target);
}

}  // namespace

std::string to_table(std::span<const Result> results, std::span<const TargetCheck> checks) {
  std::string table = "case         rtt_ms loss_pct mode  ";
  for (const Column& column : kColumns) table += fmt::format(" {}", column.name);
  for (const Result& result : results) {
    const Trial& trial = result.trial;
    table += fmt::format("\n{:12} {:6} {:8} {:6}", name_of(trial.what), trial.link.rtt_ms,
                         trial.link.loss_percent, name_of(trial.mode));
    for (const Column& column : kColumns) {
      table += fmt::format(" {:{}.{}f}", column.value(result), column.name.size(), column.decimals);
    }
  }
  table += "\n\n";
  for (const TargetCheck& each : checks) {
    table +=
        fmt::format("{:6} {}: {:.4g}\n", each.met ? "met" : "MISSED", each.target, each.measured);
  }
  return table;
}

std::string to_json(std::span<const Result> results, std::span<const TargetCheck> checks) {
  nlohmann::ordered_json json{{"format", 1}};
  for (const Result& result : results) {
    nlohmann::ordered_json row{{"case", name_of(result.trial.what)},
                               {"rtt_ms", result.trial.link.rtt_ms},
                               {"loss_pct", result.trial.link.loss_percent},
                               {"mode", name_of(result.trial.mode)}};
    for (const Column& column : kColumns) row[std::string(column.name)] = column.value(result);
    json["results"].push_back(row);
  }
  for (const TargetCheck& each : checks) {
    json["targets"].push_back(
        {{"target", each.target}, {"measured", each.measured}, {"met", each.met}});
  }
  return json.dump(2) + "\n";
}

std::string to_svg(std::span<const Result> results) {
  std::string script =
      "set terminal svg size 1020,340 font 'sans,13' background 'white'\n"
      "set multiplot layout 1,3\n"
      "set xlabel 'round trip (ms)'\n"
      "set ylabel 'error (m)'\n"
      "set xrange [0:320]\nset yrange [0:*]\nset grid\nset key top left reverse Left\n";
  for (const Panel& panel : kPanels) script += plot_panel(panel, results);
  const TemporaryDirectory folder;
  const ProcessResult gnuplot =
      run_to_end("gnuplot", {folder.write("plot", script + "unset multiplot\n")});
  if (gnuplot.status != 0) throw std::runtime_error("gnuplot failed: " + gnuplot.errors);
  return gnuplot.output;
}

}  // namespace switchback
