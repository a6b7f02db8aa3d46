/* signs.h: the marks that tell a player what to do. Each meaning has its own shape, whatever its colour. */
#pragma once

#include "client/render/scene.h"

/* Faces the camera at `at`, upright on the screen, one unit being `size` metres. */
Basis sign_basis(const Scene *scene, vec3s at, float size);
/* Press this control: a solid arrow with a dark rim, about two units long. */
void sign_arrow(const Scene *scene, const Basis *sign, Direction direction, Rgb colour, float gain);
/* The size of a sign at that distance along the road. It keeps its size on the screen, since at speed a bar
 * ahead is a long way off, and shrinks to nothing once it is well beyond a bar. */
float sign_size(const Scene *scene, double distance);
/* Keep out: a cross in the plane of right and up, two units wide. */
void sign_cross(const Scene *scene, const Basis *sign, Pen pen);
/* This way: a chevron that points along `up`. */
void sign_chevron(const Scene *scene, const Basis *sign, float half_width, float depth, Pen pen);

/* For marks painted on the road: `up` becomes the way ahead. */
static inline Basis sign_laid_flat(Basis frame)
{
    return (Basis){vec_step(frame.origin, frame.up, 0.06f), frame.right, frame.forward, frame.up};
}
