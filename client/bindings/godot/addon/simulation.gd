@abstract
class_name SwitchbackSimulation
extends Node3D
## What [SwitchbackClient] and [SwitchbackWorld] have in common: they show a level and its vehicles.
##
## Positions are in this node's space, where east is +x and north is -z. A call that fails reports
## why as an error, and returns null, 0 or nothing.

## There is a level to show, or another one.
signal level_loaded
signal vehicle_added(vehicle: SwitchbackVehicle)
## Just before its node is freed.
signal vehicle_removed(vehicle: SwitchbackVehicle)
## Of a chassis, at 1 m/s or more. [param other] is null for the level.
signal collided(vehicle: SwitchbackVehicle, other: SwitchbackVehicle, at: Vector3, impulse_ns: float)
## For every event, with the members of the C API's sb_event.
signal event_raised(type: EventType, event: Dictionary)

enum EventType {
	NONE, VEHICLE_ADDED, VEHICLE_REMOVED, COLLISION, LEFT_LEVEL, RESET, SHOT, WRECK, STAB,
	ENTERED_ZONE, LEFT_ZONE, PAD, ARRIVED,
	ORDER_FAILED, JOIN, LEAVE, CHAT, MESSAGE, VALUE, REFUSAL, ENDED, LEVEL,
}

const Meshes := preload("meshes.gd")
const Piece := Meshes.Piece
const AXES: Array[String] = [
	"throttle", "steer", "brake", "clutch", "rise", "strafe", "aim_yaw", "aim_pitch",
	"arm_forward", "arm_right", "arm_up", "arm_twist", "mode_x", "mode_y",
]
const BUTTON_BITS: Dictionary[String, int] = {
	"handbrake": 0, "fire": 1, "grip": 2, "next_arm": 3, "turn_load": 4, "steering_aid_off": 5,
	"abs_off": 6, "traction_control_off": 7, "stability_control_off": 8, "boost": 9,
	"button_1": 10, "button_2": 11, "button_3": 12, "button_4": 13,
	"shift_up": 16, "shift_down": 17, "flip": 18, "reset": 19, "hitch": 20, "rope": 21, "jump": 22,
}

## Shown in place of the level's terrain, solids and water.
@export var level_scene: PackedScene
## Shown in place of the vehicles that have these names in their files, such as "Sedan".
@export var vehicle_scenes: Dictionary[String, PackedScene]

## By id.
var vehicles: Dictionary[int, SwitchbackVehicle]
## Why the last call failed.
var last_error := ""

var _native: SwitchbackNative
var _meshes: Meshes
var _level := Node3D.new()
var _loose := Node3D.new()  # moving solids and ghosts


func _init() -> void:
	add_child(_level, false, INTERNAL_MODE_FRONT)
	add_child(_loose, false, INTERNAL_MODE_FRONT)


## Where a line first meets the level or a chassis: its "position" and "vehicle", or else empty.
func cast_ray(from: Vector3, to: Vector3, ignored: SwitchbackVehicle = null) -> Dictionary:
	var hit: Variant = _ask(&"cast_ray", [from, to, ignored.id if ignored else 0])
	if hit == null or not hit.found:
		return {}
	return {"position": hit.position, "vehicle": vehicles.get(hit.vehicle)}


## 0 until there is a level.
func get_tick() -> int:
	var tick: Variant = _native.tick() if _native else null
	return tick if tick != null else 0


## Leaves the server, or ends the world, and shows nothing.
func stop() -> void:
	_native = null
	for id: int in vehicles.keys():
		_remove_vehicle(id)
	for child in _level.get_children() + _loose.get_children():
		child.free()


func _start(method: StringName, arguments: Array) -> bool:
	stop()
	_native = SwitchbackNative.new()
	_meshes = Meshes.new(_native)
	if _ask(method, arguments, false):
		return true
	stop()
	return false


func _ask(method: StringName, arguments: Array = [], fallback: Variant = null) -> Variant:
	var answer: Variant = _native.callv(method, arguments) if _native else null
	if answer != null:
		return answer
	last_error = _native.take_error() if _native else "it has not been started"
	push_error("Switchback: %s" % last_error)
	return fallback


func _drive(id: int, controls: Dictionary) -> void:
	var input := {"buttons": 0}
	for key: String in controls:
		if key in BUTTON_BITS:
			input.buttons |= (1 << BUTTON_BITS[key]) if controls[key] else 0
		elif key in AXES:
			input[key] = controls[key]
		else:
			push_error('Switchback: there is no control named "%s"' % key)
	_ask(&"drive", [id, input])


# With null for the fraction, a client keeps its own time.
func _show(fraction: Variant, elapsed: float) -> void:
	var native := _native
	var frame: Dictionary = native.frame(fraction, elapsed)
	_meshes.forget(frame.freed)
	if frame.fixed != null:
		_show_level(frame.fixed)
	var pieces: Dictionary[int, Array]
	var loose := []
	for piece: Array in frame.moving:
		if piece[Piece.GHOST] or piece[Piece.VEHICLE] == 0:
			loose.append(piece)
		else:
			pieces.get_or_add(piece[Piece.VEHICLE], []).append(piece)
	_meshes.draw(_loose, loose)
	# Any signal's handler may stop this simulation, or start another.
	for id: int in vehicles.keys():
		if id not in pieces and native == _native:
			_remove_vehicle(id)
	for id: int in pieces:
		if native == _native:
			_show_vehicle(id, pieces[id])
	if native == _native and frame.fixed:
		level_loaded.emit()
	while native == _native:
		var event: Dictionary = native.next_event()
		if event.type == EventType.NONE:
			break
		_raise(event)


func _show_level(pieces: Array) -> void:
	for child in _level.get_children():
		child.free()
	if level_scene and pieces:
		_level.add_child(level_scene.instantiate())
	else:
		_meshes.draw(_level, pieces)


func _show_vehicle(id: int, pieces: Array) -> void:
	if id in vehicles:
		vehicles[id]._pose(pieces)
	else:
		_add_vehicle(id, pieces)


func _add_vehicle(id: int, pieces: Array = []) -> SwitchbackVehicle:
	var state: Variant = _native.vehicle(id)
	if state == null:  # a client's may have gone since the frame was made
		return null
	var scene: PackedScene = vehicle_scenes.get(state.name)
	var root := scene.instantiate() if scene else null
	var vehicle := root as SwitchbackVehicle
	if not vehicle:
		vehicle = SwitchbackVehicle.new()
		if root:
			vehicle.add_child(root)
	vehicle._attach(self, id, state, scene == null)
	vehicles[id] = vehicle
	add_child(vehicle)
	if pieces:
		vehicle._pose(pieces)
	vehicle_added.emit(vehicle)
	return vehicles.get(id)


func _remove_vehicle(id: int) -> void:
	var vehicle: SwitchbackVehicle = vehicles.get(id)
	if vehicle:
		_forget(vehicle)
		vehicle_removed.emit(vehicle)
		vehicle.queue_free()


# Also when a script frees the node.
func _forget(vehicle: SwitchbackVehicle) -> void:
	vehicles.erase(vehicle.id)


func _raise(event: Dictionary) -> void:
	if event.type == EventType.COLLISION and event.vehicle in vehicles:
		collided.emit(vehicles[event.vehicle], vehicles.get(event.other), event.position, event.impulse_ns)
	event_raised.emit(event.type, event)
