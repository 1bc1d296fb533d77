-- For released clients: a player lands on a floor, and walks right to a coin. The rules echo its messages.
return {
  name = "walk",
  world = { w = 400, h = 200 },
  round = { countdown = 0 },
  teams = { "red", "blue" },
  buttons = { "fire" },
  kinds = {
    player = { w = 20, h = 30, color = "#ff3300", control = "platformer", speed = 300, gravity = 900, jump = 300,
               health = 3, facing = "aim" },
    coin = { radius = 8, pickup = 10 },
  },
  objects = {
    { kind = "spawn", x = 20, y = 140 },
    { kind = "coin", x = 80, y = 160 },
    { kind = "wall", x = 0, y = 180, w = 400, h = 20 },
  },
  on = {
    join = function(match, event)
      match.shared.wave = 3
      event.player.shared.class = event.player.options.class
    end,
    press = function(match, event) match:send(event.button, event.player.facing_y) end,
    message = function(match, event) match:send_to(event.player, event.name, event.data) end,
  },
}
