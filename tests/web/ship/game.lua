-- For the tests of controllers in the bindings: a ship in open space.
return {
  name = "ship",
  world = { w = 4000, h = 4000 },
  round = { countdown = 0 },
  buttons = { "fire" },
  objects = { { kind = "spawn", x = 2000, y = 2000 } },
  kinds = {
    player = { radius = 12, controller = "ship.lua",
               state = { ticks = 0, digest = 0, caught = 0, survived = 0, nudges = 0, thrusting = false } },
    shot = { radius = 2, lifetime = 0.5 },
  },
  -- A client counts no mispredictions until its clock is in sync. These rules cause some until it sends a message,
  -- so that a test can tell when the count has begun.
  on = {
    tick = function(match)
      for _, player in ipairs(match.players) do
        if not player.shared.calm then player.state.nudges = player.state.nudges + 1 end
      end
    end,
    message = function(_, event) event.player.shared.calm = true end,
  },
}
