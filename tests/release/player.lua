-- A game written against the 0.1.0 LÖVE binding. It plays game/, after tests/e2e/sdk_clients/prelude.lua.
-- luacheck: std luajit, read globals tickbox wait_until wait_for_event join same

local address = os.getenv("ADDRESS")
local client = join { address = address, name = "Ada", options = { class = "archer" }, timeout = 30 }
wait_until(function() return client:match().state == "playing" and client:you().grounded end, client)

local match, you = client:match(), client:you()
same({ match.game, match.w, match.leader, match.shared, match.winner }, { "walk", 400, you.id, { wave = 3 } })
same({ you.name, you.x, you.team, you.color, you.shared }, { "Ada", 20, 1, { 1, 0.2, 0 }, { class = "archer" } })
same({ client:walls()().y, client:teams()().name, client:buttons()() }, { 180, "red", "jump" })

local lister = tickbox.connect { address = address, list = true, timeout = 30 }
wait_until(function() return select(2, lister:reason()) == "listed" end, lister, client)
same({ lister:listings()().code, lister:listings()().max_players }, { match.code, 16 })

local spectator = join { address = address, match = match.code, spectate = true, plaintext = true, timeout = 30 }
assert(spectator:follow(you.id))
wait_until(function() return spectator:find(you.id) end, spectator, client)
spectator:close()

client:move(1, 0)
same(wait_for_event("pickup", client).value, 10)
client:aim(0, -1)
client:button("fire", true)
same(wait_for_event("custom", client).data, -1)
client:send("echo", { list = { 1, "two", false } })
same(wait_for_event("custom", client).data, { list = { 1, "two", false } })
assert(client:stats().inputs_confirmed > 0)
assert(client:ready(true) and client:pause(true))
same(wait_for_event("state", client).to, "paused")

client:leave()
wait_until(function() return client:status() == "closed" end, client)
print((select(2, client:reason())))
