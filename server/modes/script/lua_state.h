// One Lua interpreter, with limits on its memory and its time.
//
// Time is counted in steps, so that a script behaves alike on every machine. A step is about one
// instruction of Lua, and C functions and allocations are charged by their size. A clock backs that
// up, for the few instructions that can be slow, such as comparing long strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

struct lua_State;  // NOLINT(readability-identifier-naming)
struct lua_Debug;  // NOLINT(readability-identifier-naming)

namespace switchback {

inline constexpr std::size_t kMaxScriptMemory = std::size_t{64} << 20;
inline constexpr std::size_t kMaxScriptString = std::size_t{1} << 20;

class LuaState {
 public:
  LuaState();
  LuaState(const LuaState&) = delete;
  LuaState& operator=(const LuaState&) = delete;
  ~LuaState();

  static LuaState& of(lua_State* lua);
  // Of a table or a Lua function. It is lower for one that was made earlier.
  static std::uint64_t serial_number(const void* object);
  // As "mode.lua:12: ", of the innermost Lua function that is running.
  static std::string position(lua_State* lua);
  // The same, of where the function at that index begins.
  static std::string definition(lua_State* lua, int index);
  // Raises a Lua error, at that position.
  [[noreturn]] static void raise(lua_State* lua, const std::string& message);

  // For all that runs until the next call.
  void set_budget(double steps, double cpu_seconds);
  // After work that the engine does once, such as reading a file.
  void restart_clock() { deadline_.reset(); }
  bool is_over_budget() const { return steps_left_ < 0; }
  // Raises an error once the budget is spent.
  void charge(double steps);

  // All use of the interpreter goes in `body`, which may also throw. Returns the message of an
  // error, with its file and line.
  std::optional<std::string> run(const std::function<void(lua_State*)>& body);
  // The same for that global function, if there is one, and not within `run`. It comes with cold
  // caches in every tick, so it touches as little of Lua as it can.
  std::optional<std::string> call_on_tick(std::int64_t tick);

 private:
  std::optional<std::string> end_call(int status, int top);
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void on_count(lua_State* lua, lua_Debug* where);
  void spend(double steps);

  int hook_period_;
  double steps_left_ = -1;
  double steps_since_clock_ = 0;
  double cpu_seconds_ = 0;
  std::optional<double> deadline_;
  std::size_t memory_ = 0;
  std::uint64_t allocations_ = 0;
  std::string memory_error_position_;  // Lua gives that error none
  lua_State* lua_ = nullptr;
};

}  // namespace switchback
