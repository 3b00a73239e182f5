// Makes each `ScriptFunction` from a lambda, whose signature gives the conversions and the types.
#pragma once

#include <iterator>
#include <sstream>
#include <utility>

#include "server/modes/script/script.h"
#include "server/modes/script/script_functions.h"

namespace switchback {

class FunctionList {
 public:
  std::vector<ScriptFunction> functions;

  void section(std::string_view title) { section_ = title; }

  // The lambda takes the `Script`, and then the parameters, whose names are separated by spaces.
  template <class Lambda>
  ScriptFunction& reads(std::string_view name, const char* parameters, std::string_view help,
                        Lambda /*function*/) {
    return bind<Lambda>(name, parameters, help, &Lambda::operator());
  }
  template <class Lambda>
  ScriptFunction& acts(std::string_view name, const char* parameters, std::string_view help,
                       Lambda function) {
    ScriptFunction& added = reads(name, parameters, help, function);
    added.acts = true;
    added.steps = 100;
    return added;
  }
  // One that the script may define.
  template <class Result, class... Parameters>
  ScriptFunction& hook(std::string_view name, const char* parameters, std::string_view help) {
    std::istringstream names(name.find(':') != name.npos ? std::string("self ") + parameters
                                                         : parameters);
    [[maybe_unused]] const auto next_name = [&] {
      return *std::istream_iterator<std::string>(names);
    };
    return functions.emplace_back(ScriptFunction{section_,
                                                 name,
                                                 help,
                                                 {{next_name(), lua_type_name<Parameters>()}...},
                                                 lua_type_name<Result>(),
                                                 false,
                                                 10});
  }

 private:
  template <class Lambda, class Result, class... Parameters>
  ScriptFunction& bind(std::string_view name, const char* parameters, std::string_view help,
                       Result (Lambda::* /*signature*/)(Script&, Parameters...) const) {
    ScriptFunction& added =
        hook<Result, std::remove_cvref_t<Parameters>...>(name, parameters, help);
    added.call = []([[maybe_unused]] lua_State* lua, Script& script, const ScriptFunction& own) {
      int index = 0;
      [[maybe_unused]] const auto next = [&]<class T>(std::type_identity<T> /*type*/) {
        const std::string& parameter = own.parameters[static_cast<std::size_t>(index)].name;
        return argument_at<std::remove_cvref_t<T>>(lua, ++index, parameter);
      };
      // In braces, they are read in order.
      const std::tuple<Script&, std::remove_cvref_t<Parameters>...> arguments{
          script, next(std::type_identity<Parameters>())...};
      if constexpr (std::is_void_v<Result>) {
        std::apply(Lambda(), arguments);
        return 0;
      } else {
        return push_to_lua(lua, std::apply(Lambda(), arguments));
      }
    };
    return added;
  }

  std::string_view section_;
};

// Each is in a file of its name.
void list_game_functions(FunctionList& list);
void list_value_functions(FunctionList& list);
void list_vehicle_functions(FunctionList& list);
void list_order_functions(FunctionList& list);
// In value_functions.cpp.
std::vector<ScriptTable> widget_tables();

using Triple = std::tuple<double, double, double>;
inline Triple triple_of(const Vec3& v) { return {v.x, v.y, v.z}; }

// An argument that must keep a rule, as one of a command must.
template <class T>
T within_rule(const T& value, const char* name, const Rule& rule) {
  if constexpr (std::is_same_v<T, Vec3>) {
    return checked<T>(Value::List{value.x, value.y, value.z}, name, rule);
  } else {
    return checked<T>(value, name, rule);
  }
}

}  // namespace switchback
