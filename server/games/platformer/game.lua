-- Platformer: the higher the treasure, the more it is worth. Two lifts and a ferry lead up to the star.
-- Fields define the running and jumping, and climb.lua adds ladders and wall jumps. Clients predict all of it,
-- and the game needs no rules.

---@type tickbox.Game
return {
  name = "platformer",
  level = "level.tmx",
  art = true,
  players = { min = 1, max = 16 },
  round = { score_to_win = 400, time_limit = 120 },

  kinds = {
    player = {
      w = 22, h = 28, respawn = 1,
      control = "platformer", facing = "move",
      speed = 260, acceleration = 2400, friction = 3000,
      gravity = 2000, max_fall = 900,
      jump = 660,          -- a little over three tiles high
      jump_cut = 0.5,      -- let go early for a lower jump
      air_jumps = 1,
      coyote = 0.1,        -- a jump just after leaving a ledge still counts,
      jump_buffer = 0.1,   -- and so does one just before landing
      drop_through = true, -- hold down to fall through a one-way platform
      dash = 620, dash_cooldown = 0.8,
      mass = 2, pushes = { "crate" }, -- players push crates and stand on them, and pass through each other
      controller = "climb.lua", state = { climbing = false },
    },
    wall = { color = "#46527a" },
    crate = { w = 28, h = 28, color = "#c8935a", mass = 1, gravity = 2000, max_fall = 900, friction = 1200 },
    -- In the level, each platform's `path` property names the line that it follows.
    platform = { w = 96, h = 12, color = "#6ee7a8", solid = "top", speed = 90 },
    -- A controller finds only what clients know exactly, so a ladder needs `predict`.
    ladder = { w = 24, h = 96, color = "#9a7b56", predict = true, priority = -1 },

    coin = { radius = 8, color = "#ffd166", pickup = 10, respawn = 10 },
    gem = { radius = 10, color = "#c792ff", pickup = 30, respawn = 12 },
    star = { radius = 14, color = "#fff3b0", pickup = 100, respawn = 15 },

    saw = { radius = 14, color = "#ff8a5b", speed = 80, damage = 1 },
  },
}
