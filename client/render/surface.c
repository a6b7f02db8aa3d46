#include "client/render/surface.h"

enum { PATTERN_METRES = 240 }; /* every pattern in road.frag and glass.frag repeats within this */

void surface_load(Surface *surface)
{
    surface->mesh = gl_mesh_make(
        &(GlMeshOpts){.vertex_bytes = sizeof(SurfaceVertex),
                      .attributes = {{.components = 3},
                                     {.components = 4, .offset = offsetof(SurfaceVertex, across)},
                                     {.components = 3, .offset = offsetof(SurfaceVertex, colour)}}});
    surface->indices =
        gl_grid_indices(&(GlGridOpts){.grids = 1, .columns = SURFACE_COLUMNS, .rows = SURFACE_ROWS});
}

void surface_release(Surface *surface)
{
    glDeleteBuffers(1, &surface->indices);
    gl_mesh_release(&surface->mesh);
}

SurfaceRow surface_row(const Scene *scene, int row, double spacing)
{
    double camera_distance = scene->distance - scene->camera.basis.origin.z;
    SurfaceRow cut = {.distance = (floor(camera_distance / spacing) + row - 1) * spacing};
    cut.frame = scene_frame(scene, cut.distance);
    cut.air = scene_air(scene, cut.distance);
    cut.vertex = (SurfaceVertex){
        .along = (float)(cut.distance - floor(scene->distance / PATTERN_METRES) * PATTERN_METRES),
        .tension = cut.air.tension,
        .release = cut.air.release,
        .colour = cut.air.palette.primary};
    return cut;
}

void surface_draw(const Surface *surface)
{
    gl_mesh_upload(&surface->mesh, surface->rows, (size_t)(surface->row_count + 1) * (SURFACE_COLUMNS + 1));
    glDrawElements(GL_TRIANGLES, surface->row_count * SURFACE_COLUMNS * 6, GL_UNSIGNED_SHORT, NULL);
}
