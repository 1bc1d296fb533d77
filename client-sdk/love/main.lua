-- An example that plays any game: love client-sdk/love [HOST:PORT [NAME [MATCH]]]
-- Arrows or WASD move, space jumps, shift dashes. The mouse aims; its buttons, or J and K, are the game's own.

local tickbox = require "tickbox"
local graphics, held = love.graphics, love.keyboard.isDown

local INK, FLOOR, WALL = { 0.92, 0.94, 1 }, { 0.1, 0.12, 0.19 }, { 0.27, 0.32, 0.48 }
local small, large = graphics.newFont(14), graphics.newFont(40)
local client, buttons, popups, camera = nil, {}, {}, love.math.newTransform()
local KEYS = { space = 1, lshift = 2, j = 3, k = 4 } -- places in `buttons`

function love.load(arguments)
  client = tickbox.connect { address = arguments[1], name = arguments[2] or "LÖVE", match = arguments[3] }
  graphics.setBackgroundColor(0.05, 0.06, 0.1)
end

local function press(place, down)
  if buttons[place] then client:button(buttons[place], down) end
end

function love.keypressed(key) return key == "escape" and love.event.quit() or press(KEYS[key], true) end
function love.keyreleased(key) press(KEYS[key], false) end
function love.mousepressed(_, _, button) press(2 + button, true) end
function love.mousereleased(_, _, button) press(2 + button, false) end
function love.quit() client:close() end

function love.mousemoved(x, y)
  local you = client:you()
  x, y = camera:inverseTransformPoint(x, y)
  if you then client:aim(x - you.x - you.w / 2, y - you.y - you.h / 2) end
end

function love.update(dt)
  client:move((held("right", "d") and 1 or 0) - (held("left", "a") and 1 or 0),
    (held("down", "s") and 1 or 0) - (held("up", "w") and 1 or 0))
  client:update()
  buttons = {}
  for name in client:buttons() do buttons[#buttons + 1] = name end
  for event in client:events() do
    local sign = ({ pickup = "+", hit = "-" })[event.type]
    if sign and event.value > 0 then popups[{ text = sign .. event.value, x = event.x, y = event.y }] = 0 end
  end
  for popup, age in pairs(popups) do popups[popup] = age < 1 and age + dt or nil end
end

-- Shows all of a small world, and follows the player about a large one.
local function aim_camera(match, you)
  local width, height = graphics.getDimensions()
  local w, h = math.min(match.w, match.view_w or 1280), math.min(match.h, match.view_h or 800)
  local x = math.max(match.x + w / 2, math.min(you and you.x or 0, match.x + match.w - w / 2))
  local y = math.max(match.y + h / 2, math.min(you and you.y or 0, match.y + match.h - h / 2))
  local scale = math.min(width / w, (height - 32) / h)
  camera:setTransformation(width / 2, height / 2 + 16, 0, scale, scale, x, y)
end

local function write(text, font, x, y, alpha)
  graphics.setColor(INK[1], INK[2], INK[3], alpha)
  graphics.print(text, font, math.floor(x - font:getWidth(text) / 2), math.floor(y))
end

local function draw_entity(e)
  local color, corner, x, y = e.color or INK, e.round and e.w / 2 or 3, e.x + e.w / 2, e.y + e.h / 2
  graphics.setColor(color[1], color[2], color[3], e.invulnerable and 0.5 or 1)
  graphics.rectangle("fill", e.x, e.y, e.w, e.h, corner)
  if not e.is_player then return end
  graphics.rectangle("fill", e.x, e.y - 9, e.w * e.health / e.max_health, 3)
  graphics.setColor(FLOOR)
  graphics.circle("fill", x + e.facing_x * e.w / 4, y + e.facing_y * e.h / 4, 3)
  write(e.name, small, x, e.y - 27, e.is_you and 1 or 0.6)
  if e.is_you then graphics.rectangle("line", e.x - 2, e.y - 2, e.w + 4, e.h + 4, corner + 2) end
end

local function draw_entities(players)
  for e in client:entities() do
    if e.visible and e.alive and e.is_player == players then draw_entity(e) end
  end
end

-- The level is drawn as one mesh and a few lines, which are made again when it changes.
local level = {}

local function triangles_of(shape)
  local left, top, right, bottom = shape.x, shape.y, shape.x + math.max(shape.w, 2), shape.y + math.max(shape.h, 2)
  if shape.type ~= "box" then return shape.triangles end
  return { left, top, right, top, left, bottom, right, top, right, bottom, left, bottom }
end

local function build_level()
  local vertices, others = {}, {}
  for shape in client:shapes() do
    local xy = shape.visible and triangles_of(shape) or {}
    for index = 1, #xy, 2 do vertices[#vertices + 1] = { xy[index], xy[index + 1] } end
    if shape.visible and #xy == 0 then others[#others + 1] = shape end
  end
  local mesh = #vertices > 0 and graphics.newMesh(vertices, "triangles", "static")
  return { version = client:level_version(), mesh = mesh, others = others }
end

local function draw_level()
  if level.version ~= client:level_version() then level = build_level() end
  graphics.setColor(WALL)
  if level.mesh then graphics.draw(level.mesh) end
  local left, top = camera:inverseTransformPoint(0, 0)
  local right, bottom = camera:inverseTransformPoint(graphics.getDimensions())
  graphics.push("all")
  graphics.setLineWidth(2)
  graphics.setLineJoin("bevel")
  for _, s in ipairs(level.others) do
    if s.x <= right and s.y <= bottom and s.x + s.w >= left and s.y + s.h >= top then
      if s.type == "circle" then graphics.circle("fill", s.x + s.w / 2, s.y + s.h / 2, s.w / 2) end
      if #s.points > 0 then graphics.line(s.points) end
    end
  end
  graphics.pop()
end

local function draw_world(match)
  graphics.setColor(FLOOR)
  graphics.rectangle("fill", match.x, match.y, match.w, match.h)
  draw_entities(false)
  draw_level()
  draw_entities(true)
  for popup, age in pairs(popups) do write(popup.text, small, popup.x, popup.y - 44 - 30 * age, 1 - age) end
end

local function headline(match)
  if client:status() ~= "connected" then return client:reason() or "Connecting..." end
  if match.state == "countdown" then return tostring(math.ceil(match.time_left or 0)) end
  local winner = client:find(match.winner)
  return winner and winner.name .. " wins" or
    ({ lobby = "Waiting for players", paused = "Paused", game_over = "Game over" })[match.state] or ""
end

function love.draw()
  local match, scores = client:match(), {}
  if match then
    aim_camera(match, client:you())
    graphics.replaceTransform(camera)
    draw_world(match)
    graphics.origin()
  end
  for team in client:teams() do scores[#scores + 1] = team.name .. "  " .. team.score end
  for e in client:entities() do scores[#scores + 1] = e.is_player and e.name .. "  " .. e.score or nil end
  write(table.concat(scores, "     ·     "), small, graphics.getWidth() / 2, 8)
  write(headline(match), large, graphics.getWidth() / 2, graphics.getHeight() / 3)
end
