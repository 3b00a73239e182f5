#include "common/vehicle/vehicle_params.h"

#include "common/vehicle/kinds/kinds.h"
#include "common/vehicle/parts/part_checks.h"

namespace switchback {

std::vector<Problem> find_problems(const VehicleParams& params) {
  Problems problems;
  check_body(params.body, problems);
  std::visit(
      [&]<class Params>(const Params& own) { Params::Kind::check(own, params.body, problems); },
      params.kind);
  return problems;
}

std::vector<Problem> find_implausible(const VehicleParams& params) {
  Problems doubts;
  doubt_body(params.body, doubts);
  std::visit(
      [&]<class Params>(const Params& own) { Params::Kind::doubt(own, params.body, doubts); },
      params.kind);
  return doubts;
}

}  // namespace switchback
