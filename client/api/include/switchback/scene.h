/* All that a renderer needs of a world, a client or a server: meshes, and where they are. */
#pragma once

#include <switchback/simulation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef sb_handle sb_scene;

/* It waits for calls on its simulation, as they do for each other. */
sb_result sb_scene_create(sb_context* sb, sb_simulation simulation, sb_scene* scene);

typedef enum sb_part {
  SB_PART_TERRAIN,
  SB_PART_SCENERY, /* solids and road markings */
  SB_PART_WATER,
  SB_PART_MOVER, /* a solid that moves */
  SB_PART_BODY,
  SB_PART_WHEEL, /* it turns about its y */
  SB_PART_TURRET,
  SB_PART_BARREL,
  SB_PART_TOOL,  /* the frame of a claw or a harpoon; it has no mesh, since details draw it */
  SB_PART_DETAIL /* any other piece of a vehicle, such as a rotor, a track, a boom or a rope */
} sb_part;

/* A mesh at a place: scaled, then rotated, then moved. */
typedef struct sb_instance {
  sb_vec3 position;
  sb_quat rotation;
  sb_vec3 scale;
  uint32_t mesh;
  sb_vehicle_id vehicle;
  uint8_t part;     /* an sb_part */
  uint8_t index;    /* of a wheel, front to back and left first, or of a tool's arm */
  uint8_t paint[3]; /* sRGB */
  bool braking;
  /* Where the server has the vehicle. Draw it translucent, in its paint alone: cyan for an error
   * that is ignored, amber for one that is blended away, and magenta for a teleport. */
  bool ghost;
  uint32_t reserved[4];
} sb_instance;

typedef struct sb_frame {
  uint32_t size;
  /* What never moves. The revision changes when there is another level. */
  uint32_t level_revision;
  const sb_instance* fixed;
  size_t fixed_count;
  /* Each vehicle's instances lie together, and start with its body. */
  const sb_instance* moving;
  size_t moving_count;
  /* No frame will use these again. */
  const uint32_t* freed_meshes;
  size_t freed_count;
} sb_frame;

/* Poses everything a `fraction` of the way from the tick before to the latest; sb_status has the
 * one that keeps time. `elapsed_s` is since the last frame, and turns wheels and rotors. */
sb_result sb_scene_update(sb_context* sb, sb_scene scene, double fraction, double elapsed_s,
                          sb_frame* frame);

/* Triangles that share a texture, which multiplies their color. */
typedef struct sb_section {
  uint32_t first_index, index_count;
  const uint8_t* texels; /* sRGB, three bytes each, from the top row down; or null */
  /* These have one byte for each texel, or are null. */
  const uint8_t* opacity; /* a texel under 128 is cut out */
  const uint8_t* paint;   /* multiplies the vertices' share of paint */
  uint32_t width, height;
  uint8_t wrap[2]; /* along u and v: 0 repeats, 1 mirrors and 2 clamps */
  bool smooth;     /* false shows texels as squares */
} sb_section;

/* In its bytes, 255 means "fully". */
typedef struct sb_mesh {
  uint32_t size;
  uint32_t vertex_count;
  const float* positions;  /* three for each vertex */
  const float* normals;    /* three */
  const float* uvs;        /* two */
  const uint8_t* colors;   /* four: sRGB, and the share that the instance's paint replaces */
  const uint8_t* finishes; /* four: gloss, glow, glow while braking, and lying on the terrain */
  const uint32_t* indices; /* three for each triangle, counterclockwise from outside */
  const sb_section* sections;
  uint32_t index_count, section_count;
} sb_mesh;

/* The mesh of an id never changes, so ask once. Each level of `coarseness`, from 0 to 6, gives a
 * tile of terrain the same vertices and a quarter of the triangles. Other meshes ignore it. */
sb_result sb_scene_get_mesh(sb_context* sb, sb_scene scene, uint32_t id, uint32_t coarseness,
                            sb_mesh* mesh);

#ifdef __cplusplus
}
#endif
