-- Capture the flag: bring the other team's flag to your base. A rammed carrier drops it.
mode = {vehicle = "striker", rounds = {countdown_s = 3, limit_s = 60 * game.setting("minutes", 3)}}

local REACH_M, RAM_MPS, RETURN_S, RETAKE_S = 3, 5, 15, 2
local TEAMS = {"blue", "orange"} -- the level has spawn points and a zone for each
local OPPONENT = {blue = "orange", orange = "blue"}
local COLORS = {blue = {0.1, 0.35, 0.95}, orange = {1, 0.45, 0.05}}
local flags, score = {}, {blue = 0, orange = 0}

local function now() return game.tick() * game.tick_seconds() end
local function base(team) return {game.zone(team)} end

local function send_home(flag)
  flag.carrier, flag.dropped_by, flag.dropped_at, flag.taken_at = nil, nil, nil, nil
  flag.body:place({at = base(flag.team)})
end

local function drop(car)
  local flag = flags[OPPONENT[car:team()]]
  if not flag or flag.carrier ~= car then return end
  flag.carrier, flag.dropped_by, flag.dropped_at = nil, car, now()
  flag.body:place({at = {car:position()}})
end

local function record_text()
  local record = game.stored("fastest")
  return record and {"record", ("%.1f"):format(record.seconds), record.name} or {"no_record"}
end

local function capture(flag)
  local car, seconds, record = flag.carrier, now() - flag.taken_at, game.stored("fastest")
  score[car:team()] = score[car:team()] + 1
  game.say({"captured", car:driver_name()})
  if not record or seconds < record.seconds then
    game.store("fastest", {seconds = seconds, name = car:driver_name()})
    game.say(record_text())
  end
  send_home(flag)
end

-- A carrier heads home. The first of a team goes after its own flag, and the others raid or escort.
local function give_orders(team)
  local own, prize = flags[team], flags[OPPONENT[team]]
  local thief = own.carrier and own.carrier:exists() and own.carrier
  local hunter = game.team(OPPONENT[team])[1]
  for rank, car in ipairs(game.team(team)) do
    if car == prize.carrier then car:go_to(base(team))
    elseif rank == 1 and own.taken_at then car:chase(thief or own.body)
    elseif prize.carrier and hunter then car:chase(hunter)
    else car:chase(prize.body) end
  end
end

local function show_hud(round)
  local lines = {}
  for _, team in ipairs(TEAMS) do
    lines[#lines + 1] = {label = {team}, value = score[team], color = team}
    for _, car in ipairs(game.team(team)) do
      car:show("banner", car == flags[OPPONENT[team]].carrier and {text = {"carrying"}} or nil)
    end
  end
  local figure = ("%d : %d"):format(score.blue, score.orange)
  local title = {label = {"title"}, timer = round.timer}
  game.show("card", {title = title, figure = figure, lines = lines})
  local lead = score.blue - score.orange
  local result = lead > 0 and "blue_wins" or lead < 0 and "orange_wins" or "draw"
  game.show("banner", round.phase == "results" and {text = {result}} or nil)
  game.set("score", score)
end

local function update()
  local round, cars = game.round(), game.drivers()
  for _, car in ipairs(cars) do
    if not car:team() then car:join_team(); car:place() end
    car:reserve(true)
  end
  for _, car in ipairs(game.vehicles()) do
    if car:team() and not car:driver_name() then car:leave_team() end
  end
  if #cars == 0 then
    game.wait_for_round()
  elseif round.can_begin then
    score = {blue = 0, orange = 0}
    for _, car in ipairs(cars) do car:place() end
    game.begin_round()
  elseif round.phase == "running" and round.is_out_of_time then
    for _, flag in pairs(flags) do send_home(flag) end
    game.report(score)
    game.end_round()
  end
  for _, team in ipairs(TEAMS) do give_orders(team) end
  show_hud(game.round())
end

function on_start()
  for _, team in ipairs(TEAMS) do
    local body = game.spawn("flag.toml", {at = base(team)})
    flags[team] = {team = team, body = body}
    game.add_team(team, COLORS[team])
    body:show("paint", {color = COLORS[team]})
    game.show("marker." .. team, {vehicle = body, text = {"flag"}, color = team, is_goal = true})
    game.show("zone." .. team, {area = {center_m = base(team), radius_m = 8}, color = team})
  end
  game.show("controls", {buttons = {{"drop"}}})
  game.every(0.25, update)
end

local function touches(car, flag)
  local x, y = car:position()
  local flag_x, flag_y = flag.body:position()
  if car == flag.dropped_by and now() < flag.dropped_at + RETAKE_S then return false end
  return (x - flag_x) ^ 2 + (y - flag_y) ^ 2 < REACH_M ^ 2
end

local function update_loose(flag)
  if game.round().phase ~= "running" then return end
  for _, car in ipairs(game.team(OPPONENT[flag.team])) do
    if touches(car, flag) then
      flag.carrier, flag.taken_at = car, flag.taken_at or now()
      flag.dropped_by, flag.dropped_at = nil, nil
      return
    end
  end
  for _, car in ipairs(game.team(flag.team)) do
    if flag.dropped_at and touches(car, flag) then send_home(flag) end
  end
  if flag.dropped_at and now() > flag.dropped_at + RETURN_S then send_home(flag) end
end

function on_tick()
  for _, flag in pairs(flags) do
    local car = flag.carrier
    if not car then update_loose(flag)
    elseif not (car:exists() and car:team()) then send_home(flag)
    elseif car:is_in(car:team()) then capture(flag)
    else
      local x, y, z = car:position()
      flag.body:set_body({position = {x, y, z + 3}})
    end
  end
end

function on_collision(a, b, impulse_ns)
  if b and a:team() ~= b:team() and impulse_ns > RAM_MPS * a:mass() then drop(a); drop(b) end
end

function on_button(car, number) if number == 1 then drop(car) end end
function on_reset(car) drop(car) end
function on_join(player) player:say({"rules"}) end
function allows_damage() return false end
game.command("record", function(player) player:say(record_text()) end)
