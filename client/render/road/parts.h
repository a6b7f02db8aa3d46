/* parts.h: what the road's own files share. */
#pragma once

#include "client/render/scene.h"

/* One object, where the player meets it. */
typedef struct {
    const LevelObject *object;
    double distance; /* at its time_ms */
    Basis frame;     /* on the road there, in its lane */
    float presence;  /* see scene_presence */
    bool hit, holding;
} Piece;

/* A strip painted along the road. Only what is in sight is drawn. */
typedef struct {
    double from, to; /* distances */
    float x, half_width;
    Paint fill;
    Pen edge;
} Stripe;

void road_add_stripe(const Scene *scene, const Stripe *stripe);
void road_add_crossing(const Scene *scene, double distance, Pen pen);
float road_half_width(const Scene *scene);

/* pickups.c: things to take. */
void pickup_add_block(const Scene *scene, const Piece *piece);
void pickup_add_extended_block(const Scene *scene, const Piece *piece);
void pickup_add_ramp(const Scene *scene, const Piece *piece);
void pickup_add_magnet_path(const Scene *scene, const Piece *piece);
void pickup_add_boost(const Scene *scene, const Piece *piece);

/* obstacles.c: things to avoid. */
void obstacle_add_wall(const Scene *scene, const Piece *piece);
void obstacle_add_rotor(const Scene *scene, const Piece *piece);
void obstacle_add_wheel(const Scene *scene, const Piece *piece);

/* ship.c: the player. */
void ship_add(const Scene *scene);
