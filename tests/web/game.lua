-- For the web client's tests: a lift to jump on, and rules that echo what a client sends or shove its player.
return {
  name = "lift",
  world = { w = 640, h = 480 },
  round = { countdown = 0 },
  objects = {
    { kind = "spawn", x = 260, y = 260 },
    { kind = "wall", x = 0, y = 440, w = 640, h = 40 },
    { kind = "lift", x = 40, y = 320, path = { { 40, 320 }, { 100, 370 } } },
  },
  kinds = {
    player = { w = 22, h = 28, color = "#5ad1e6", control = "platformer", speed = 77, acceleration = 900,
               gravity = 1900, jump = 430 },
    lift = { w = 400, h = 12, solid = "top", speed = 53 },
  },
  on = {
    join = function(_, event)
      event.player.shared.skin = event.player.options.skin
    end,
    message = function(match, event)
      if event.name == "shove" then
        event.player.vy = -310
      elseif event.name == "count" then
        for number = event.data.first, event.data.last do match:send_to(event.player, "number", number) end
      else
        match:send_to(event.player, event.name, event.data)
      end
    end,
  },
}
