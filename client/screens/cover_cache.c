#include "client/screens/cover_cache.h"

#include "client/screens/song_art.h"
#include "client/ui/fingerprint.h"

enum { COVERS_HELD = 96, SMALLEST_PX = 64, LARGEST_PX = 512 };

static const double FADE_S = 0.16;
static const double RETRY_S = 10;

typedef struct {
    uint64_t song; /* 0 while the place is free */
    int side_px;
    enum { COVER_WANTED, COVER_COMING, COVER_KNOWN } state;
    Image image;
    bool has_none;
    double drawn_s, came_s;
    double retry_s; /* 0 unless the server could not be asked */
} Cover;

typedef struct {
    Cover *cover; /* NULL while it is idle */
    int serial;
} Job;

struct CoverCache {
    Cover covers[COVERS_HELD];
    Job jobs[THUMBNAIL_JOBS];
};

CoverCache *cover_cache_new(void)
{
    return NEW(CoverCache);
}

void cover_cache_clear(CoverCache *cache)
{
    for (Cover *cover = cache->covers; cover < cache->covers + COVERS_HELD; cover++) {
        image_release(&cover->image);
        if (cover->state == COVER_KNOWN) cover->state = COVER_WANTED;
    }
}

void cover_cache_free(CoverCache *cache)
{
    if (cache) cover_cache_clear(cache);
    free(cache);
}

void cover_cache_hear(CoverCache *cache, const Event *event)
{
    if (event->type != NEWS_COLLECTION || !event->on) return;
    for (Cover *cover = cache->covers; cover < cache->covers + COVERS_HELD; cover++)
        if (cover->state == COVER_KNOWN && cover->has_none) cover->state = COVER_WANTED;
}

void cover_cache_update(Screens *screens)
{
    for (int i = 0; i < THUMBNAIL_JOBS; i++) {
        Job *job = &screens->covers->jobs[i];
        const ThumbnailView *result = &screens->view->collection.thumbnails[i];
        if (!job->cover || result->serial == job->serial) continue;
        if (!job->cover->image.texture && !job->cover->has_none) job->cover->came_s = screens->ui->clock_s;
        image_set(&job->cover->image, &result->picture);
        job->cover->has_none = !result->picture.rgba;
        job->cover->retry_s = result->may_have_one ? screens->ui->clock_s + RETRY_S : 0;
        job->cover->state = COVER_KNOWN;
        *job = (Job){.serial = result->serial};
    }
}

static Cover *find(CoverCache *cache, uint64_t song, int side_px)
{
    Cover *oldest = NULL;
    for (Cover *cover = cache->covers; cover < cache->covers + COVERS_HELD; cover++) {
        if (cover->song == song && cover->side_px == side_px) return cover;
        if (cover->state != COVER_COMING && (!oldest || cover->drawn_s < oldest->drawn_s)) oldest = cover;
    }
    image_release(&oldest->image);
    *oldest = (Cover){song, side_px, .state = COVER_WANTED};
    return oldest;
}

static void ask(Screens *screens, Cover *cover, const SongRef *song, const char *path)
{
    for (int i = 0; i < THUMBNAIL_JOBS && cover->state == COVER_WANTED; i++) {
        if (screens->covers->jobs[i].cover) continue;
        screens->covers->jobs[i].cover = cover;
        cover->state = COVER_COMING;
        HUB_POST(screens->hub, REQUEST_THUMBNAIL, .text = path, .thumbnail = {*song, i, cover->side_px});
    }
}

void cover_cache_draw(Screens *screens, Box square, const SongRef *song, const char *path)
{
    Ui *ui = screens->ui;
    if (!canvas_is_drawing(ui->canvas)) return;
    const char *key = path ? path : song->id[0] ? song->id : song->recording;
    square = canvas_snap(ui->canvas, square);
    if (!key[0]) {
        song_art_tile(ui, square, song);
        return;
    }
    int side_px = SMALLEST_PX;
    while (side_px < LARGEST_PX && (float)side_px * 1.1F < square.w * canvas_scale(ui->canvas)) side_px *= 2;
    Cover *cover = find(screens->covers, fingerprint(key, strlen(key), song->is_own), side_px);
    cover->drawn_s = ui->clock_s;
    if (cover->state == COVER_KNOWN && cover->retry_s > 0 && ui->clock_s > cover->retry_s)
        cover->state = COVER_WANTED;
    ask(screens, cover, song, path);
    bool is_in = cover->image.texture || cover->has_none;
    float come = is_in ? ease_out((float)((ui->clock_s - cover->came_s) / FADE_S)) : 0;
    float opacity = canvas_opacity(ui->canvas);
    if (come < 1) shape_box(ui->canvas, square, THEME_HEX(0x271659, 1));
    canvas_set_opacity(ui->canvas, opacity * come);
    if (cover->image.texture)
        image_draw(ui->canvas, &cover->image, square);
    else
        song_art_tile(ui, square, song);
    canvas_set_opacity(ui->canvas, opacity);
}
