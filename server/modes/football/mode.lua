-- Football: two teams drive a ball into each other's goal. A tie goes on until the next goal.
mode = {
  level = "stadium",
  vehicle = "striker",
  rounds = {countdown_s = 3, limit_s = 60 * game.setting("minutes", 5)},
}

local KICKOFF_S, CELEBRATION_S = 3, 3
local TEAMS = {"blue", "orange"} -- the level has spawn points for each, and a zone in each goal
local OPPONENT = {blue = "orange", orange = "blue"}

local ball, last_touch
local score, goals = {blue = 0, orange = 0}, {}
local is_overtime, is_celebrating = false, false

local function show_banner(text, color)
  game.show("banner", text and {text = text, color = color})
end

local function show_hud()
  local round = game.round()
  local is_over = round.phase == "results"
  game.set("score", score)
  game.show("card", {
    title = {
      label = {is_overtime and "overtime" or "title"},
      timer = not is_over and round.timer or nil,
    },
    figure = ("%d : %d"):format(score.blue, score.orange),
    lines = {
      {label = {"blue"}, value = score.blue, color = "blue"},
      {label = {"orange"}, value = score.orange, color = "orange"},
    },
  })
  game.show("table", is_over and {
    large = true,
    title = {score.blue > score.orange and "blue_wins" or "orange_wins", score.blue, score.orange},
    columns = {{"team"}, {"goals"}},
    footer = {"next_in"},
  } or nil)
  local cars = game.drivers()
  table.sort(cars, function(a, b) return (goals[a] or 0) > (goals[b] or 0) end)
  for place, car in ipairs(cars) do
    car:show("row", is_over and {
      position = place, name = car:driver_name(), ai = not car:player(),
      cells = {{car:team()}, goals[car] or 0},
    } or nil)
  end
end

local function kick_off()
  is_celebrating, last_touch = false, nil
  show_banner(nil)
  -- A little to one side, so that no two kickoffs play out alike.
  ball:place({at = {0, math.random() - 0.5}})
  for _, car in ipairs(game.drivers()) do
    car:place()
    car:set_boost(0.33)
    car:hold(KICKOFF_S)
  end
end

local function begin_match()
  score, goals, is_overtime = {blue = 0, orange = 0}, {}, false
  local cars = game.drivers()
  for _, car in ipairs(cars) do car:leave_team() end
  for _, car in ipairs(cars) do car:join_team() end
  game.begin_round()
  kick_off()
end

local function end_match()
  is_celebrating = false
  show_banner(nil)
  game.report({blue = score.blue, orange = score.orange, overtime = is_overtime})
  game.end_round()
end

local function update_teams()
  local drives = {}
  for _, car in ipairs(game.drivers()) do
    drives[car] = true
    if not car:team() then
      car:join_team()
      car:place()
    end
    car:reserve(true)
  end
  for _, team in ipairs(TEAMS) do
    for _, car in ipairs(game.team(team)) do
      if not drives[car] then car:leave_team() end
    end
  end
  return next(drives) ~= nil
end

-- Whoever can best get at the ball from behind attacks, and the last of the team keeps the goal.
local function give_orders(team)
  local own, target = {game.zone(team)}, {game.zone(OPPONENT[team])}
  local ball_x, ball_y = ball:position()
  local cars, effort = game.team(team), {}
  for _, car in ipairs(cars) do
    local x, y = car:position()
    local is_past_ball = (x - ball_x) * target[1] > 0
    effort[car] = math.sqrt((x - ball_x) ^ 2 + (y - ball_y) ^ 2) + (is_past_ball and 15 or 0)
  end
  table.sort(cars, function(a, b) return effort[a] < effort[b] end)
  for rank, car in ipairs(cars) do
    if rank == 1 then
      car:push_toward(ball, target)
    elseif rank == #cars then
      car:defend(own, ball, 28)
    else
      car:defend({(own[1] + 3 * ball_x) / 4, ball_y / 2}, ball, 8)
    end
  end
end

local function update()
  local round, has_drivers = game.round(), update_teams()
  if not has_drivers then
    game.wait_for_round()
  elseif round.can_begin then
    begin_match()
  elseif round.is_out_of_time and not is_celebrating then
    if score.blue ~= score.orange then
      end_match()
    else
      is_overtime = true
      game.set_time_limit(nil)
      game.say({"tied"})
      kick_off()
    end
  end
  for _, team in ipairs(TEAMS) do give_orders(team) end
  show_hud()
end

function on_start()
  game.add_team("blue", {0.1, 0.35, 0.95})
  game.add_team("orange", {1, 0.45, 0.05})
  ball = game.spawn("ball", {at = {0, 0}})
  game.show("marker.ball", {vehicle = ball, text = {"ball"}, radius_m = 25, is_goal = true})
  game.show("controls", {keys = {{action = "flip", text = {"flip_key"}}}})
  game.every(0.25, update)
end

function on_join(player) player:say({"rules"}) end

function on_collision(a, b)
  if b and (a == ball or b == ball) then last_touch = a == ball and b or a end
end

function on_enter(vehicle, zone)
  local team = OPPONENT[zone]
  local is_in_play = game.round().phase == "running" and not is_celebrating
  if vehicle ~= ball or not team or not is_in_play then return end
  score[team] = score[team] + 1
  is_celebrating = true
  local scorer = last_touch and last_touch:exists() and last_touch:team() == team and last_touch
  if scorer then goals[scorer] = (goals[scorer] or 0) + 1 end
  show_banner(scorer and {"goal_by", scorer:driver_name()} or {"goal_for_" .. team}, team)
  game.after(CELEBRATION_S, function()
    local round = game.round()
    if round.phase ~= "running" then return end
    if is_overtime or (round.is_out_of_time and score.blue ~= score.orange) then
      end_match()
    else
      kick_off()
    end
  end)
end

function on_reset(vehicle)
  if vehicle == ball then ball:place({at = {0, 0}}) end
end

function allows_damage() return false end
function admits(_, kind) return kind == "wheeled" or kind == "tank" or kind == "hovercraft" end
