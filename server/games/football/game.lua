-- Football: red against blue. Run into the ball to dribble it, and press `kick` to shoot.
-- The players and the ball are bodies, so their fields do all of the physics, and clients predict it.
-- The kick is in kick.lua, which clients predict too.

local COLORS = { red = "#ff6b6b", blue = "#5aa9ff" }
local ATTACKS = { red = 1, blue = -1 } -- along x
local KICK_REACH = 34                  -- from centre to centre, for bots
local CELEBRATION = 1.5                -- seconds from a goal to the kick-off

local function direction(dx, dy)
  local length = math.max(math.sqrt(dx * dx + dy * dy), 0.001)
  return dx / length, dy / length, length
end

local function toward(from, to) return direction(to.cx - from.cx, to.cy - from.cy) end

-- Everyone goes back, and the ball starts nearer to the team that conceded.
local function kick_off(match, conceded)
  for _, player in ipairs(match.players) do player:revive() end
  local ball = match:find("ball")
  ball:revive()
  ball:teleport(ball.home_x - ATTACKS[conceded] * 48, ball.home_y)
  ball.data.in_goal, ball.data.last_touch = false, nil
end

local function score(match, ball, goal)
  if ball.data.in_goal then return end
  ball.data.in_goal = true
  local team, scorer = goal.team == "red" and "blue" or "red", ball.data.last_touch
  if scorer and scorer.exists and scorer.team == team then
    scorer:award(1)
  else
    match:set_team_score(team, match:team_score(team) + 1)
  end
  match:send("goal", team)
  match:after(CELEBRATION, function() kick_off(match, goal.team) end)
end

-- Bots. In each team, the player nearest to the ball goes for it, and the next waits for a pass. The third keeps
-- goal, and the rest spread out.

local function place_in_team(match, bot, ball)
  local place, _, _, own_distance = 1, toward(bot, ball)
  for _, other in ipairs(match.players) do
    local _, _, distance = toward(other, ball)
    if other.team == bot.team and distance < own_distance then place = place + 1 end
  end
  return place
end

local function goal_x(match, way) return match.width / 2 + way * (match.width / 2 - 64) end

-- It goes round the ball until it is behind it, and then runs through it toward the goal.
local function attack(match, bot, ball)
  local x, y = ball.cx + ball.vx * 0.2, ball.cy + ball.vy * 0.2
  local shot_x, shot_y = direction(goal_x(match, ATTACKS[bot.team]) - x, match.height / 2 - y)
  local run_x, run_y = direction(x - bot.cx, y - bot.cy)
  local lined_up = run_x * shot_x + run_y * shot_y
  if lined_up > 0.8 or match:blocked { x = x - shot_x * 26, y = y - shot_y * 26, radius = 12 } then return x, y end
  local aside = lined_up > 0 and 0 or (run_x * shot_y - run_y * shot_x > 0 and 36 or -36)
  return x - shot_x * 34 - shot_y * aside, y - shot_y * 34 + shot_x * aside
end

local function choose_target(match, bot, ball)
  local place, way, middle = place_in_team(match, bot, ball), ATTACKS[bot.team], match.height / 2
  if place == 1 then return attack(match, bot, ball) end
  if place == 2 then return (ball.cx + goal_x(match, way) / 2) / 1.5 - way * 120, middle - (ball.cy - middle) * 0.2 end
  if place == 3 then
    local home = goal_x(match, -way)
    return home + (ball.cx - home) * 0.3, middle + (ball.cy - middle) * 0.3
  end
  local side = place % 2 == 0 and 1 or -1
  return (ball.cx + match.width / 2) / 2 + way * (200 - 40 * place), middle + side * 30 * place
end

-- It shoots when the ball would go roughly at the goal, and clears a ball that is stuck or near its own goal.
local function wants_to_kick(match, bot, ball)
  local x, y, distance = toward(bot, ball)
  if distance > KICK_REACH then return false end
  local way = ATTACKS[bot.team]
  local shot_x, shot_y, range = direction(goal_x(match, way) - ball.cx, match.height / 2 - ball.cy)
  if x * shot_x + y * shot_y > (range < match.width / 2 and 0.96 or 0.5) then return true end
  return math.abs(ball.vx) + math.abs(ball.vy) < 40 and x * way > -0.5 and math.random(6) == 1
end

-- A bot keeps its input for a while, as a person does. Clients predict it by that input.
local function play(match, bot)
  local ball = match:find("ball")
  if (match.tick + bot.id) % 8 == 0 then
    local x, y = choose_target(match, bot, ball)
    local move_x, move_y, distance = direction(x + math.random(-4, 4) - bot.cx, y + math.random(-4, 4) - bot.cy)
    local _, _, from_ball = toward(bot, ball)
    local rests = ball.data.in_goal or (distance < 40 and from_ball > 100)
    bot.data.move = rests and { 0, 0 } or { move_x, move_y }
  end
  local kicks = not bot:holding("kick") and wants_to_kick(match, bot, ball)
  return { move = bot.data.move or { 0, 0 }, buttons = kicks and { "kick" } or {} }
end

---@type tickbox.Game
return {
  name = "football",
  level = "level.tmx",
  art = true,
  chat = true,
  players = { min = 1, max = 16 },
  teams = { "red", "blue" },
  buttons = { "kick" },
  round = { scoring = "team", score_to_win = 3, time_limit = 180 },

  kinds = {
    -- A player is much heavier than the ball, and turns gradually. Both keep a client's corrections small.
    player = {
      radius = 14, mass = 8, control = "top_down", facing = "move", speed = 180, acceleration = 700,
      detects = { "ball" }, controller = "kick.lua", state = { kicked = false },
    },
    ball = { radius = 10, color = "#f4f6fb", mass = 1, bounciness = 0.5, drag = 0.55, detects = { "goal" } },

    wall = { color = "#46527a" },
    post = { radius = 7, color = "#f4f6fb", solid = true },
    goal = { w = 26, h = 160 }, -- it lies a ball's width behind the line
    line = { w = 2, h = 2, color = "#a9d8b0", collidable = false, priority = -1 },
  },

  on = {
    join = function(match, event) event.player.color = COLORS[event.player.team] end,

    press = function(match, event)
      if event.player.state.kicked then match:find("ball").data.last_touch = event.player end
    end,

    contact = function(match, event)
      if event.player then
        event.other.data.last_touch = event.player
      else
        score(match, event.entity, event.other)
      end
    end,

    bot = function(match, event) return play(match, event.player) end,
  },
}
