// The [tire.magic_formula] table of a vehicle file. Coefficients have the names that a .tir file
// gives them.
#pragma once

#include <optional>
#include <string>

#include "common/core/field.h"

namespace switchback {

struct MagicFormulaParams {
  std::string file;              // empty once the coefficients have been read from it
  std::optional<double> fnomin;  // N
  double pcx1 = 1.6;
  double pdx1 = 1;
  double pdx2 = 0;
  double pdx3 = 0;
  double pex1 = 0;
  double pex2 = 0;
  double pex3 = 0;
  double pkx1 = 20;
  double pkx2 = 0;
  double pkx3 = 0;
  double rbx1 = 0;
  double rbx2 = 0;
  double rcx1 = 1;
  double rex1 = 0;
  double rex2 = 0;
  double pcy1 = 1.3;
  double pdy1 = 1;
  double pdy2 = 0;
  double pdy3 = 0;
  double pey1 = 0;
  double pey2 = 0;
  double pky1 = -20;
  double pky2 = 0;
  double pky3 = 0;
  double pky4 = 2;
  double pky6 = 0;
  double phy3 = 0;
  double pvy3 = 0;
  double rby1 = 0;
  double rby2 = 0;
  double rcy1 = 1;
  double rey1 = 0;
  double rey2 = 0;
  double qdz1 = 0;
  double lfzo = 1;
  double lmux = 1;
  double lmuy = 1;
  double lkx = 1;
  double lky = 1;

  void serialize(auto& ar) {
    constexpr Rule kAny = within(1000);
    constexpr Rule kShape = within(0.1, 2);
    constexpr Rule kScale = within(0.01, 100);
    ar(field("file", file, any().at_most(4096)), field("fnomin", fnomin, within(0.1, 1e7)),
       field("pcx1", pcx1, kShape), field("pdx1", pdx1, within(0.01, 10)),
       field("pdx2", pdx2, kAny), field("pdx3", pdx3, kAny), field("pex1", pex1, kAny),
       field("pex2", pex2, kAny), field("pex3", pex3, kAny), field("pkx1", pkx1, kAny),
       field("pkx2", pkx2, kAny), field("pkx3", pkx3, kAny), field("rbx1", rbx1, kAny),
       field("rbx2", rbx2, kAny), field("rcx1", rcx1, kAny), field("rex1", rex1, kAny),
       field("rex2", rex2, kAny), field("pcy1", pcy1, kShape), field("pdy1", pdy1, within(10)),
       field("pdy2", pdy2, kAny), field("pdy3", pdy3, kAny), field("pey1", pey1, kAny),
       field("pey2", pey2, kAny), field("pky1", pky1, kAny), field("pky2", pky2, kAny),
       field("pky3", pky3, kAny), field("pky4", pky4, kAny), field("pky6", pky6, kAny),
       field("phy3", phy3, kAny), field("pvy3", pvy3, kAny), field("rby1", rby1, kAny),
       field("rby2", rby2, kAny), field("rcy1", rcy1, kAny), field("rey1", rey1, kAny),
       field("rey2", rey2, kAny), field("qdz1", qdz1, kAny), field("lfzo", lfzo, kScale),
       field("lmux", lmux, kScale), field("lmuy", lmuy, kScale), field("lkx", lkx, kScale),
       field("lky", lky, kScale));
  }
};

}  // namespace switchback
