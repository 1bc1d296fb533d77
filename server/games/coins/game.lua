-- Coins: grab treasure before the others do. The gem is worth five coins, and saws guard it.
-- The game needs no rules, only kinds and a level.

---@type tickbox.Game
return {
  name = "coins",
  level = "level.tmx",
  art = true,
  chat = true,
  players = { min = 1, max = 16 },
  round = { score_to_win = 500, time_limit = 120 },

  kinds = {
    player = {
      w = 24, h = 24,
      control = "top_down", speed = 200, dash = 560, dash_cooldown = 1.2,
      health = 3, respawn = 2,
    },
    wall = { color = "#46527a" },

    coin = { radius = 8, color = "#ffd166", pickup = 10, respawn = 10 },
    gem = { radius = 13, color = "#c792ff", pickup = 50, respawn = 12 },

    spikes = { w = 28, h = 28, color = "#ef5b6b", damage = 1, knockback = 420 },
    -- In the level, each saw is drawn as the line that it patrols.
    saw = { radius = 16, color = "#ff8a5b", speed = 150, damage = 1, knockback = 520 },
  },
}
