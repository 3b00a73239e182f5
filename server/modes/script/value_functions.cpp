// What a script can tell players and keep: game values, the HUD, chat, settings and records.
#include "common/platform/log.h"
#include "proto/values/value_coding.h"
#include "server/modes/script/function_list.h"
#include "server/modes/script/script_mode.h"

namespace switchback {
namespace {

struct WidgetType {
  ScriptTable table;
  Audience audience;
  bool may_be_several;
  Value (*check)(const Value&);
};

template <class Widget>
WidgetType widget_type(std::string_view help, bool may_be_several = false) {
  return {{Widget::kName, help, lua_type_name<Widget>()},
          Widget::kAudience,
          may_be_several,
          [](const Value& given) {
            return to_value(checked<Widget>(given, std::string(Widget::kName)));
          }};
}

const std::vector<WidgetType>& widget_types() {
  static const std::vector kTypes{
      widget_type<hud::Banner>("A line at the top of the screen. A red one is large."),
      widget_type<hud::Card>("A panel in the top right corner: a title, a large figure with its "
                             "unit, and more lines."),
      widget_type<hud::Table>(
          "The standings, under the card, or if `large`, at the left with every column."),
      widget_type<hud::Row>("A vehicle's row in that table. Show it on the vehicle."),
      widget_type<hud::Marker>(
          "A labeled point, in the world and on the map, which may follow a vehicle. A goal stays "
          "at the screen's side while it is out of view.",
          true),
      widget_type<hud::Gauge>("A ring over a vehicle, and an arc that points to it.", true),
      widget_type<hud::Zone>("A ring of poles.", true),
      widget_type<hud::Gate>("An arch to drive through.", true),
      widget_type<hud::NextGates>("The gates ahead, in order."),
      widget_type<hud::Ghost>("A see-through vehicle that passes through evenly timed poses.",
                              true),
      widget_type<hud::Controls>("The key hints: the names of the mode's buttons and axes, and up "
                                 "to four `keys` of the client that matter in it."),
      widget_type<hud::WreckHint>("What a wreck's driver reads, in place of the offer of a reset. "
                                  "With `may_watch`, the driver can follow others."),
      widget_type<hud::DriverName>(
          "In place of the name of a vehicle's AI driver. Show it on the vehicle."),
      widget_type<hud::Paint>(
          "A vehicle's red, green and blue, each from 0 to 1. Show it on the vehicle.")};
  return kTypes;
}

void show_widget(Script& script, ValueOwner owner, const std::string& name, const Value& given) {
  const std::string kind = name.substr(0, name.find('.'));
  std::vector<std::string_view> kinds;
  for (const WidgetType& type : widget_types()) {
    kinds.push_back(type.table.name);
    if (type.table.name != kind) continue;
    if (kind != name && !type.may_be_several) throw InputError("there is only one " + kind);
    return script.game().set_value(owner, name, given.is_null() ? given : type.check(given),
                                   type.audience);
  }
  throw InputError(
      fmt::format("there is no widget {}; {}", in_quotes(kind), suggest_choice(kind, kinds)));
}

// Text from a catalog must be a game value, for each client to put into its own language.
void say_to(Script& script, ValueOwner to, const hud::Text& text,
            std::optional<VehicleId> speaker) {
  const ModeContext& context = script.game().context;
  script.game().count_sent(to == kOfWorld ? 2048 : 128);
  if (!text.key.empty() || speaker || text.arguments.empty())
    return context.say(to, text, speaker.value_or(kNoVehicle));
  const Reason line = plain_reason(text.arguments.front());
  if (to != kOfWorld) return context.authority.send(to.id, ServerNotice{line});
  log::info("the mode says: {}", line.text());
  context.authority.announce(line);
}

ValueOwner present_player(Script& script, PlayerId player) {
  return of_player(script.game().player(number_of(player)).number);
}

using GivenAudience = std::optional<Audience>;

void list_game_value_functions(FunctionList& list) {
  list.section("Game values");
  list.acts(
      "game.set", "name value audience",
      "Sets a game value of the world, or with nil, erases it. By default everyone is sent it.",
      [](Script& script, const std::string& name, const Value& value, GivenAudience audience) {
        script.game().set_value(kOfWorld, name, value, audience.value_or(Audience::kEveryone));
      });
  list.acts("Vehicle:set", "name value audience",
            "The same for a vehicle, whose owners are those who sit in it or watch it.",
            [](Script& script, VehicleId id, const std::string& name, const Value& value,
               GivenAudience audience) {
              script.game().set_value(of_vehicle(id), name, value,
                                      audience.value_or(Audience::kEveryone));
            });
  list.acts("Player:set", "name value audience", "The same for a player.",
            [](Script& script, PlayerId id, const std::string& name, const Value& value,
               GivenAudience audience) {
              script.game().set_value(present_player(script, id), name, value,
                                      audience.value_or(Audience::kEveryone));
            });
  list.reads("game.get", "name", "A copy of a game value of the world.",
             [](Script& script, const std::string& name) {
               return script.game().context.values.get(kOfWorld, name);
             });
  list.reads("Vehicle:get", "name", "The same for a vehicle.",
             [](Script& script, VehicleId id, const std::string& name) {
               return script.game().context.values.get(of_vehicle(id), name);
             });
  list.reads("Player:get", "name", "The same for a player.",
             [](Script& script, PlayerId id, const std::string& name) {
               return script.game().context.values.get(of_player(number_of(id)), name);
             });
}

void list_hud_functions(FunctionList& list) {
  list.section("The HUD and chat");
  list.acts("game.show", "widget members",
            "Shows a widget to everyone, or with no members, hides it.",
            [](Script& script, const std::string& name, const Value& members) {
              show_widget(script, kOfWorld, name, members);
            });
  list.acts("Vehicle:show", "widget members",
            "The same for those who sit in it or watch it, in place of the world's.",
            [](Script& script, VehicleId id, const std::string& name, const Value& members) {
              show_widget(script, of_vehicle(id), name, members);
            });
  list.acts("Player:show", "widget members", "The same for one player, in place of both.",
            [](Script& script, PlayerId id, const std::string& name, const Value& members) {
              show_widget(script, present_player(script, id), name, members);
            });
  list.acts("game.say", "text speaker",
            "A line of chat to everyone, from the server or from a vehicle's driver.",
            [](Script& script, const hud::Text& text, std::optional<VehicleId> speaker) {
              say_to(script, kOfWorld, text, speaker);
            });
  list.acts(
      "Player:say", "text speaker", "The same to one player.",
      [](Script& script, PlayerId id, const hud::Text& text, std::optional<VehicleId> speaker) {
        say_to(script, present_player(script, id), text, speaker);
      });
}

void list_record_functions(FunctionList& list) {
  list.section("Settings, records and the report");
  list.reads(
      "game.setting", "name default",
      "What the operator gave as `--mode-setting name=…`, as the type of `default`, or else that.",
      [](Script& script, const std::string& name, const Value& fallback) {
        return script.setting(name, fallback);
      });
  list.acts("game.store", "key value",
            "Keeps a value in the server's database for this mode, or with nil, erases it.",
            [](Script& script, const std::string& key, const Value& value) {
              const MatchSettings& settings = script.game().context.settings;
              settings.records->set(settings.mode, key, value);
            })
      .steps = 2000;
  list.reads("game.stored", "key", "What was last stored under that key, on any earlier run too.",
             [](Script& script, const std::string& key) {
               const MatchSettings& settings = script.game().context.settings;
               return settings.records->get(settings.mode, key);
             })
      .steps = 500;
  list.acts("game.report", "result",
            "Adds to the list `results` of the server's report, which keeps the last 100.",
            [](Script& script, const Value& result) {
              if (encode_value(result).size() > 8 * kMaxValueSize)
                throw InputError("the result is too large");
              script.game().context.report.add_result(kScriptResults, result);
            });
}

}  // namespace

std::vector<ScriptTable> widget_tables() {
  std::vector<ScriptTable> tables;
  for (const WidgetType& type : widget_types()) tables.push_back(type.table);
  return tables;
}

void list_value_functions(FunctionList& list) {
  list_game_value_functions(list);
  list_hud_functions(list);
  list_record_functions(list);
}

}  // namespace switchback
