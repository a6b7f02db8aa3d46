#include "client/ui/shapes.h"

#include "common/base/maths.h"

enum { PLATE_CORNERS = 6, OCTAGON_CORNERS = 8 };

/* A line is drawn as strips between rails that run beside it. */
typedef struct {
    float offset; /* outwards, for a clockwise path */
    float opacity;
} Rail;

typedef struct {
    const Point *points;
    int count;
    bool closed;
    Point mitres[SHAPE_POINTS_MAX];
} Path;

static Point normal_between(Point from, Point to)
{
    float x = to.x - from.x;
    float y = to.y - from.y;
    float length = sqrtf(x * x + y * y);
    return length > 1e-4F ? (Point){y / length, -x / length} : (Point){0};
}

static void path_open(Path *path, const Point *points, int count, bool closed)
{
    path->points = points;
    path->count = count = MIN(count, SHAPE_POINTS_MAX);
    path->closed = closed;
    Point before =
        closed ? normal_between(points[count - 1], points[0]) : normal_between(points[0], points[1]);
    for (int i = 0; i < count; i++) {
        Point after = closed || i + 1 < count ? normal_between(points[i], points[(i + 1) % count]) : before;
        Point mean = {(before.x + after.x) / 2, (before.y + after.y) / 2};
        float squared = MAX(mean.x * mean.x + mean.y * mean.y, 0.15F); /* keeps a sharp corner from spiking */
        path->mitres[i] = (Point){mean.x / squared, mean.y / squared};
        before = after;
    }
}

static CanvasCorner path_corner(const Path *path, int index, Rail rail, Colour colour)
{
    Point at = path->points[index];
    Point mitre = path->mitres[index];
    return (CanvasCorner){{at.x + mitre.x * rail.offset, at.y + mitre.y * rail.offset},
                          colour_fade(colour, rail.opacity)};
}

static void path_strips(Canvas *canvas, const Path *path, const Rail *rails, size_t rail_count, Colour colour)
{
    int segments = path->closed ? path->count : path->count - 1;
    for (size_t r = 0; r + 1 < rail_count; r++) {
        if (rails[r + 1].offset <= rails[r].offset) continue;
        for (int i = 0; i < segments; i++) {
            int next = (i + 1) % path->count;
            canvas_quad(
                canvas, path_corner(path, i, rails[r], colour), path_corner(path, next, rails[r], colour),
                path_corner(path, next, rails[r + 1], colour), path_corner(path, i, rails[r + 1], colour));
        }
    }
}

static void fill_box(Canvas *canvas, Box box, const Colour corners[4])
{
    if (box.w <= 0 || box.h <= 0 || !canvas_is_drawing(canvas)) return;
    box = canvas_snap(canvas, box);
    canvas_quad(canvas, (CanvasCorner){{box.x, box.y}, corners[0]},
                (CanvasCorner){{box_right(box), box.y}, corners[1]},
                (CanvasCorner){{box_right(box), box_bottom(box)}, corners[2]},
                (CanvasCorner){{box.x, box_bottom(box)}, corners[3]});
}

void shape_box(Canvas *canvas, Box box, Colour colour)
{
    shape_fade_across(canvas, box, colour, colour);
}

void shape_fade_across(Canvas *canvas, Box box, Colour left, Colour right)
{
    fill_box(canvas, box, (Colour[]){left, right, right, left});
}

void shape_fade_down(Canvas *canvas, Box box, Colour top, Colour bottom)
{
    fill_box(canvas, box, (Colour[]){top, top, bottom, bottom});
}

void shape_polygon(Canvas *canvas, const Point *points, int count, Colour colour)
{
    if (count < 3 || !canvas_is_drawing(canvas)) return;
    Path path;
    path_open(&path, points, count, true);
    float half_pixel = 0.5F / canvas_scale(canvas);
    Rail fringe[] = {{-half_pixel, 1}, {half_pixel, 0}};
    CanvasCorner mean = {.colour = colour};
    for (int i = 0; i < path.count; i++) {
        mean.at.x += points[i].x / (float)path.count;
        mean.at.y += points[i].y / (float)path.count;
    }
    for (int i = 0; i < path.count; i++)
        canvas_triangle(canvas, mean, path_corner(&path, i, fringe[0], colour),
                        path_corner(&path, (i + 1) % path.count, fringe[0], colour));
    path_strips(canvas, &path, fringe, COUNT_OF(fringe), colour);
}

void shape_stroke(Canvas *canvas, const Point *points, int count, Stroke stroke)
{
    if (count < 2 || stroke.colour.a <= 0 || !canvas_is_drawing(canvas)) return;
    Path path;
    path_open(&path, points, count, stroke.closed);
    float pixel = 1 / canvas_scale(canvas);
    float core = MAX(stroke.width - pixel, 0) / 2;
    if (stroke.glow > 0) {
        float near = core + stroke.glow / 3;
        float far = core + stroke.glow;
        Rail halo[] = {{-far, 0}, {-near, 0.14F}, {0, 0.45F}, {near, 0.14F}, {far, 0}};
        size_t skipped = stroke.closed ? 2 : 0;
        path_strips(canvas, &path, halo + skipped, COUNT_OF(halo) - skipped, stroke.colour);
    }
    Rail line[] = {{-core - pixel, 0}, {-core, 1}, {core, 1}, {core + pixel, 0}};
    path_strips(canvas, &path, line, COUNT_OF(line), stroke.colour);
}

void shape_line(Canvas *canvas, Point from, Point to, Stroke stroke)
{
    shape_stroke(canvas, (Point[]){from, to}, 2, stroke);
}

/* Enough segments that none strays a quarter of a pixel from the circle. */
static int arc_segments(const Canvas *canvas, float radius, float turns)
{
    int segments = (int)ceilf(fabsf(turns) * 4.5F * sqrtf(radius * canvas_scale(canvas)));
    return CLAMP(segments, 4, SHAPE_POINTS_MAX - 1);
}

static void arc_points(Point *points, int segments, Point centre, float radius, float from, float to)
{
    for (int i = 0; i <= segments; i++)
        points[i] = point_on_circle(centre, radius, blend(from, to, (float)i / (float)segments));
}

void shape_disc(Canvas *canvas, Point centre, float radius, Colour colour)
{
    Point points[SHAPE_POINTS_MAX];
    int segments = arc_segments(canvas, radius, 1);
    arc_points(points, segments, centre, radius, 0, 1);
    shape_polygon(canvas, points, segments, colour);
}

void shape_arc(Canvas *canvas, Point centre, float radius, float from_turns, float to_turns, Stroke stroke)
{
    Point points[SHAPE_POINTS_MAX];
    int segments = arc_segments(canvas, radius, to_turns - from_turns);
    arc_points(points, segments, centre, radius, from_turns, to_turns);
    stroke.closed = to_turns - from_turns >= 1;
    shape_stroke(canvas, points, stroke.closed ? segments : segments + 1, stroke);
}

void shape_octagon(Canvas *canvas, Point centre, float radius, float turns, Stroke stroke)
{
    Point points[OCTAGON_CORNERS + 1];
    float first = turns + 0.5F / OCTAGON_CORNERS;
    arc_points(points, OCTAGON_CORNERS, centre, radius, first, first + 1);
    stroke.closed = true;
    shape_stroke(canvas, points, OCTAGON_CORNERS, stroke);
}

static void plate_corners(Point corners[PLATE_CORNERS], Box box, float cut)
{
    corners[0] = (Point){box.x + cut, box.y};
    corners[1] = (Point){box_right(box), box.y};
    corners[2] = (Point){box_right(box), box_bottom(box) - cut};
    corners[3] = (Point){box_right(box) - cut, box_bottom(box)};
    corners[4] = (Point){box.x, box_bottom(box)};
    corners[5] = (Point){box.x, box.y + cut};
}

void shape_plate(Canvas *canvas, Box box, Plate plate)
{
    if (!canvas_is_drawing(canvas)) return;
    Point corners[PLATE_CORNERS];
    CanvasCorner fill[PLATE_CORNERS];
    box = canvas_snap(canvas, box);
    plate_corners(corners, box, plate.cut);
    Colour right = plate.right.a > 0 ? plate.right : plate.left;
    for (int i = 0; i < PLATE_CORNERS; i++)
        fill[i] = (CanvasCorner){corners[i], colour_blend(plate.left, right, (corners[i].x - box.x) / box.w)};
    if (right.a > 0) {
        canvas_quad(canvas, fill[0], fill[1], fill[2], fill[3]);
        canvas_quad(canvas, fill[0], fill[3], fill[4], fill[5]);
    }
    if (plate.edge.width <= 0) return;
    float scale = canvas_scale(canvas);
    plate.edge.width = MAX(roundf(plate.edge.width * scale), 1) / scale;
    plate.edge.closed = true;
    plate_corners(corners, box_inset(box, plate.edge.width / 2, plate.edge.width / 2), plate.cut - 1);
    shape_stroke(canvas, corners, PLATE_CORNERS, plate.edge);
}
