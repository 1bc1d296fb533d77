-- One match of up to 1,000 players, each with a screen's view of 800 walls and 2,200 coins.
local objects = {}
local function scatter(count, kind, w, h)
  for _ = 1, count do
    table.insert(objects, { kind = kind, x = math.random(8000), y = math.random(8000), w = w, h = h })
  end
end
scatter(800, "wall", 100, 24)
scatter(2200, "coin")
scatter(1000, "spawn")

return {
  name = "open world",
  world = { w = 8192, h = 8192 },
  view = { w = 1280, h = 720 },
  objects = objects,
  players = { max = 1000 },
  round = { countdown = 0 },
  kinds = {
    player = { w = 24, h = 24, control = "top_down", speed = 200 },
    coin = { w = 12, h = 12, pickup = 1, respawn = 1 },
  },
}
