# Prints, as one line of JSON, what Godot has made of two baked models and a sheet's sprite frames.
extends SceneTree


func _initialize() -> void:
	await process_frame
	print(JSON.stringify({"hero": model("res://hero.glb"), "moves": model("res://moves.glb"), "sheet": sheet()}))
	quit()


func model(path: String) -> Dictionary:
	var scene: Node = load(path).instantiate()
	root.add_child(scene)
	var player: AnimationPlayer = scene.find_children("*", "AnimationPlayer")[0]
	var report := {"loops": {}}
	for animation in player.get_animation_list():
		report.loops[animation] = player.get_animation(animation).loop_mode != Animation.LOOP_NONE

	player.play("wave")
	player.seek(0.5, true)
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		var bone := skeleton.find_bone("wrist_R")
		if bone >= 0:
			var wrist := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			report.wrist = [wrist.x, wrist.y, wrist.z]

	for attachment: BoneAttachment3D in scene.find_children("*", "BoneAttachment3D"):
		if attachment.name.begins_with("sword") or attachment.find_child("sword*"):
			report.get_or_add("sword_bone", attachment.bone_name)
	scene.free()
	return report


func sheet() -> Dictionary:
	var frames: SpriteFrames = load("res://sheet.tres")
	var report := {}
	for animation in frames.get_animation_names():
		var texture := frames.get_frame_texture(animation, 0)
		report[animation] = {
			"frames": frames.get_frame_count(animation),
			"loops": frames.get_animation_loop(animation),
			"size": [texture.get_width(), texture.get_height()],
		}
	return report
