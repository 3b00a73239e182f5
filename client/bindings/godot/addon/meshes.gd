extends RefCounted
# Turns one simulation's meshes into Godot's, and keeps a node's children showing a list of pieces.

# The members of a piece, which is the C API's sb_instance as an array.
enum Piece { TRANSFORM, MESH, VEHICLE, PART, INDEX, PAINT, BRAKING, GHOST }
enum Part { TERRAIN, SCENERY, WATER, MOVER, BODY, WHEEL, TURRET, BARREL, TOOL, DETAIL }

const SOLID := preload("solid.gdshader")
const GHOST := preload("ghost.gdshader")
const TERRAIN_LEVELS := 4
# The error that Godot is told a coarser terrain has, as a share of its cell.
const TERRAIN_ERROR := 0.1
const TERRAIN_CELLS := 64.0

var _native: SwitchbackNative
var _meshes: Dictionary[int, ArrayMesh]
var _materials: Dictionary[Array, ShaderMaterial]
var _untextured := ShaderMaterial.new()


func _init(native: SwitchbackNative) -> void:
	_native = native
	_untextured.shader = SOLID


func forget(ids: PackedInt32Array) -> void:
	for id in ids:
		_meshes.erase(id)


# `to_parent` takes the simulation's space to the parent's.
func draw(parent: Node3D, pieces: Array, to_parent := Transform3D.IDENTITY) -> void:
	var count := 0
	for piece: Array in pieces:
		if piece[Piece.MESH] == 0:
			continue
		if count == parent.get_child_count():
			parent.add_child(MeshInstance3D.new())
		var node: MeshInstance3D = parent.get_child(count)
		count += 1
		node.transform = to_parent * (piece[Piece.TRANSFORM] as Transform3D)
		var look := [piece[Piece.MESH], piece[Piece.PAINT], piece[Piece.BRAKING], piece[Piece.GHOST]]
		if node.get_meta(&"look", []) != look:
			node.set_meta(&"look", look)
			_dress(node, piece)
	while parent.get_child_count() > count:
		parent.get_child(-1).free()


func _dress(node: MeshInstance3D, piece: Array) -> void:
	var id: int = piece[Piece.MESH]
	var is_terrain: bool = piece[Piece.PART] == Part.TERRAIN
	if id not in _meshes:
		_meshes[id] = _build(_native.mesh(id, TERRAIN_LEVELS if is_terrain else 0))
	node.mesh = _meshes[id]
	node.cast_shadow = (
		GeometryInstance3D.SHADOW_CASTING_SETTING_OFF if is_terrain or piece[Piece.GHOST]
		else GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	)
	for surface in node.mesh.get_surface_count():
		var material := _painted(node.mesh.surface_get_material(surface), piece)
		node.set_surface_override_material(surface, material)


func _painted(plain: ShaderMaterial, piece: Array) -> ShaderMaterial:
	var paint: Color = piece[Piece.PAINT]
	var key := [plain, paint, piece[Piece.BRAKING], piece[Piece.GHOST]]
	if key not in _materials:
		_materials[key] = plain.duplicate()
		_materials[key].shader = GHOST if piece[Piece.GHOST] else SOLID
		_materials[key].set_shader_parameter(&"paint", Vector3(paint.r, paint.g, paint.b))
		_materials[key].set_shader_parameter(&"braking", piece[Piece.BRAKING])
	return _materials[key]


func _build(source: Dictionary) -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = source.positions
	arrays[Mesh.ARRAY_NORMAL] = source.normals
	arrays[Mesh.ARRAY_TEX_UV] = source.uvs
	arrays[Mesh.ARRAY_COLOR] = source.colors
	arrays[Mesh.ARRAY_CUSTOM0] = source.finishes
	var levels := {}
	for level: int in source.coarser.size():
		var side := absf(source.positions[-1].x - source.positions[0].x)
		levels[TERRAIN_ERROR * side / TERRAIN_CELLS * (2 << level)] = source.coarser[level]
	var mesh := ArrayMesh.new()
	for section: Dictionary in source.sections:
		arrays[Mesh.ARRAY_INDEX] = section.indices
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], levels)
		mesh.surface_set_material(mesh.get_surface_count() - 1, _material_of(section))
	return mesh


func _material_of(section: Dictionary) -> ShaderMaterial:
	if section.width == 0:
		return _untextured
	var material: ShaderMaterial = _untextured.duplicate()
	_set_picture(material, &"picture", section, Image.FORMAT_RGB8, section.texels)
	_set_picture(material, &"opacity_mask", section, Image.FORMAT_L8, section.opacity)
	_set_picture(material, &"paint_mask", section, Image.FORMAT_L8, section.paint)
	material.set_shader_parameter(&"wrap", section.wrap)
	material.set_shader_parameter(&"is_smooth", section.smooth)
	return material


func _set_picture(
	material: ShaderMaterial,
	uniform: StringName,
	section: Dictionary,
	format: Image.Format,
	texels: PackedByteArray
) -> void:
	if texels.is_empty():
		return
	var image := Image.create_from_data(section.width, section.height, false, format, texels)
	image.generate_mipmaps()
	material.set_shader_parameter(uniform, ImageTexture.create_from_image(image))
