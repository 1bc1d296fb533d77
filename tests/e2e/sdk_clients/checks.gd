extends Node2D
## Checks of the Godot addon, against test_engines.py's game. It prints what it finds: ADDRESS

var client := TickboxClient.new()


func _ready() -> void:
	var address := OS.get_cmdline_user_args()[0]
	var coin := PackedScene.new()
	var marker := Marker2D.new()
	coin.pack(marker)
	marker.free()
	client.scenes = {coin = coin}
	add_child(client)
	client.join({address = address, name = "Gödot", options = {hat = "féz"}, timeout = 30})
	await client.joined
	await _check_input_and_scenes()
	await _check_data()
	var lister := TickboxClient.new()
	add_child(lister)
	lister.join({address = address, list = true})
	var matches: Array = await lister.listed
	print("listed ", matches[0].title, " ", matches[0].players)
	client.leave()
	print("closed ", (await client.closed)[1])
	get_tree().quit()


func _event(type: String) -> Dictionary:
	var event := {}
	while event.get("type") != type:
		event = await client.event_received
	return event


func _check_input_and_scenes() -> void:
	var coins := client.entities.values().filter(func(each: Dictionary) -> bool: return each.kind == "coin")
	var node := client.node_of(coins[0].id)
	var seen := "%s %s" % [node.get_class(), node.position]
	Input.action_press("ui_right")
	await node.tree_exited
	print("coin ", seen, " ", client.you.name, " ", client.you.shared.hat)
	print("shape ", client.shapes[-1].type, " ", client.shapes[-1].points.size())


func _check_data() -> void:
	var sent := {list = [1, 2.5, "é", true], n = -3}
	client.send("echo", sent)
	var echoed: Dictionary = (await _event("custom")).data
	print("echo ", echoed.list, " ", echoed.n)
	var cycle := []
	cycle.append(cycle)
	var results := [cycle, "x".repeat(300), self].map(func(bad: Variant) -> bool: return client.send("echo", bad))
	cycle.clear()
	var unopened := TickboxConnection.new()
	print("refused ", results, " ", unopened.open({adress = ""}), " ", unopened.entity(0))
