-- What a player carries. It lives in `saved`, so it is there next time, and is shown through `private`.

local inventory = {}

local ITEMS = {
  gold = { amount = 5, most = 1000000 },
  key = { amount = 1, most = 3 },
  potion = { amount = 1, most = 5 },
}

function inventory.count(player, item) return player.saved[item] or 0 end

function inventory.show(player)
  for item in pairs(ITEMS) do
    player.private[item] = inventory.count(player, item)
  end
end

function inventory.add(player, item)
  player.saved[item] = math.min(inventory.count(player, item) + ITEMS[item].amount, ITEMS[item].most)
  inventory.show(player)
end

-- Returns whether the player had one.
function inventory.spend(player, item)
  if inventory.count(player, item) == 0 then return false end
  player.saved[item] = player.saved[item] - 1
  inventory.show(player)
  return true
end

function inventory.drink(player)
  if player.health < player.max_health and inventory.spend(player, "potion") then
    player.health = player.max_health
  end
end

return inventory
