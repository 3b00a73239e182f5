// What the tests of files share: the message that a bad file gets.
#pragma once

#include <string>

#include "common/core/error.h"

namespace switchback {

template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace switchback
