-- Tag: a car that is touched by "it" becomes it. Whoever is it for the least time wins.
mode = {level = "scrapyard", vehicle = "banger", rounds = {limit_s = 120}}
local seconds, it, tagged_at = {}, nil, 0 -- how long each car has been it; which is now; since when

local function make_it(car)
  it, tagged_at = car, math.max(game.round().seconds, 0)
  for _, each in ipairs(game.drivers()) do each:roam(each == it and "ram" or "cruise") end
  game.show("marker.it", {vehicle = it, text = {"marker"}, color = "red", is_goal = true})
end

-- The cars that have drivers, the leader first. A newcomer starts level with the last.
local function standings()
  local cars, before, most = game.drivers(), seconds, 0
  for _, time in pairs(before) do most = math.max(most, time) end
  seconds = {}
  for _, car in ipairs(cars) do seconds[car] = before[car] or most; car:reserve(true) end
  for car in pairs(before) do if car:exists() and not seconds[car] then car:show("row") end end
  table.sort(cars, function(a, b) return seconds[a] < seconds[b] end)
  return cars
end

local function show(round, cars)
  local title = {"number", round.number}
  game.show("banner", round.phase == "waiting" and {text = {"waiting"}} or nil)
  game.show("table", {large = round.phase == "results", title = title, footer = {"next_in"}})
  for place, car in ipairs(cars) do
    local time = ("%.0f"):format(seconds[car])
    car:show("row", {position = place, name = car:driver_name(), cells = {time .. " s"}})
    car:show("card", {title = {label = title, timer = round.timer}, figure = time, unit = {"unit"}})
    car:show("banner", car == it and {text = {"you_are_it"}, color = "red"} or nil)
  end
end

game.every(0.2, function()
  local round, cars = game.round(), standings()
  if round.can_begin and #cars >= 2 then
    for _, car in ipairs(cars) do seconds[car] = 0 end
    game.begin_round()
    make_it(cars[#cars])
  elseif round.can_begin then game.wait_for_round()
  elseif round.phase == "running" and (#cars < 2 or round.is_out_of_time) then
    game.report({winner = cars[1] and cars[1]:driver_name(), it_s = seconds[cars[1]]})
    game.end_round()
  elseif round.phase == "running" then
    if not seconds[it] then make_it(cars[1]) end
    seconds[it] = seconds[it] + 0.2
  end
  show(game.round(), cars)
end)

function on_start() game.show("controls", {keys = {{action = "reset", text = {"reset_key"}}}}) end
function on_collision(a, b)
  local round, touched = game.round(), a == it and b or b == it and a
  if seconds[touched] and round.phase == "running" and round.seconds > tagged_at + 3 then
    make_it(touched)
  end
end
function on_join(player) player:say({"rules"}) end
function allows_damage() return false end
