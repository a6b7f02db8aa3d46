/* Each member of a list is a column of whole numbers, in the units to which timelines are rounded. A number
 * takes seven bits a byte, and the whole is a gzip file. One walk
 * through the timeline serves both directions. */
#include "server/catalogue/pack.h"

#include <math.h>
#include <stdint.h>

#include "server/gzip/gzip.h"

enum { PACK_VERSION = 1, COMPRESSION_LEVEL = 4, LARGEST_BYTES = 256 << 20 };

#define TICKS 1e4       /* a second */
#define THOUSANDTHS 1e3 /* of a share, a pitch or a decibel */

typedef struct {
    bool is_reading, has_failed;
    ByteList bytes;
    size_t position;
} Packer;

/* Writes the number, or returns the next that was written. The sign goes in the lowest bit. */
static int64_t pass(Packer *packer, int64_t number)
{
    if (!packer->is_reading) {
        uint64_t bits = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
        for (; bits >= 0x80; bits >>= 7) LIST_PUSH(&packer->bytes, (unsigned char)(bits | 0x80));
        LIST_PUSH(&packer->bytes, (unsigned char)bits);
        return number;
    }
    uint64_t bits = 0;
    for (int shift = 0; shift < 35 && packer->position < packer->bytes.count; shift += 7) {
        unsigned char byte = packer->bytes.items[packer->position++];
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return bits & 1 ? -(int64_t)(bits >> 1) - 1 : (int64_t)(bits >> 1);
    }
    packer->has_failed = true;
    return 0;
}

/* As its difference from `base`, which is smaller. */
static double pass_real(Packer *packer, double value, double base, double scale)
{
    int64_t whole_base = llround(base * scale);
    return (double)(whole_base + pass(packer, llround(value * scale) - whole_base)) / scale;
}

static void pass_text(Packer *packer, char *text, size_t size)
{
    for (size_t i = 0; i < size - 1 && (text[i] = (char)pass(packer, text[i])); i++) continue;
}

static void *pass_count(Packer *packer, void *items, size_t *count, size_t item_size)
{
    *count = (size_t)pass(packer, (int64_t)*count);
    if (!packer->is_reading) return items;
    packer->has_failed |= *count > packer->bytes.count - packer->position;
    if (packer->has_failed) *count = 0;
    return memory_alloc(*count + 1, item_size);
}

#define WHOLE(value) ((value) = (__typeof__(value))pass(packer, value))
#define REAL(value, base, scale) ((value) = (__typeof__(value))pass_real(packer, value, base, scale))
#define COUNT(list)                                                                        \
    ((list).items = pass_count(packer, (list).items, &(list).count, sizeof *(list).items), \
     (list).capacity = (list).count)
#define WHOLES(list, member) \
    LIST_EACH(item, &(list)) WHOLE(item->member)
#define REALS(list, member) \
    LIST_EACH(item, &(list)) REAL(item->member, 0, THOUSANDTHS)
#define TIMES(list, member) \
    LIST_EACH(item, &(list)) REAL(item->member, item > (list).items ? item[-1].member : 0, TICKS)
#define ENDS(list) \
    LIST_EACH(item, &(list)) REAL(item->end, item->start, TICKS)

static void pass_summary(Packer *packer, Timeline *timeline)
{
    pass_text(packer, timeline->analyzer.detector, sizeof timeline->analyzer.detector);
    pass_text(packer, timeline->analyzer.revision, sizeof timeline->analyzer.revision);
    pass_text(packer, timeline->analyzer.settings, sizeof timeline->analyzer.settings);
    REAL(timeline->duration, 0, TICKS);
    REAL(timeline->tempo, 0, THOUSANDTHS);
    WHOLE(timeline->meter);
    REAL(timeline->confidence, 0, THOUSANDTHS);
    REAL(timeline->loudness, 0, THOUSANDTHS);
    WHOLE(timeline->key.found);
    WHOLE(timeline->key.tonic);
    WHOLE(timeline->key.is_minor);
    REAL(timeline->key.confidence, 0, THOUSANDTHS);
    WHOLE(timeline->energy.rate);
    REALS(timeline->alternatives, tempo);
    REALS(timeline->alternatives, confidence);
}

static void pass_instants(Packer *packer, Timeline *timeline)
{
    TIMES(timeline->beats, time);
    TIMES(timeline->onsets, time);
    TIMES(timeline->drums, time);
    WHOLES(timeline->beats, bar_position);
    WHOLES(timeline->onsets, band);
    WHOLES(timeline->drums, kind);
    REALS(timeline->beats, strength);
    REALS(timeline->onsets, strength);
    REALS(timeline->drums, strength);
}

static void pass_spans(Packer *packer, Timeline *timeline)
{
    TIMES(timeline->sustains, start);
    TIMES(timeline->melody, start);
    TIMES(timeline->sections, start);
    ENDS(timeline->sustains);
    ENDS(timeline->melody);
    ENDS(timeline->sections);
    WHOLES(timeline->sustains, band);
    REALS(timeline->sustains, strength);
    REALS(timeline->melody, strength);
    REALS(timeline->melody, pitch);
    REALS(timeline->sections, energy);
    LIST_EACH(section, &timeline->sections) pass_text(packer, section->label, sizeof section->label);
}

static void pass_timeline(Packer *packer, Timeline *timeline)
{
    packer->has_failed |= pass(packer, PACK_VERSION) != PACK_VERSION;
#define PASS_COUNT(list) COUNT(timeline->list);
    TIMELINE_LISTS(PASS_COUNT)
    pass_summary(packer, timeline);
    pass_instants(packer, timeline);
    pass_spans(packer, timeline);
    for (Band band = 0; band < BAND_COUNT; band++) {
        TactusCurve *curve = &timeline->energy.bands[band];
        REAL(timeline->energy.full_db[band], 0, THOUSANDTHS);
        LIST_EACH(value, curve) REAL(*value, value > curve->items ? value[-1] : 0, THOUSANDTHS);
    }
}

ByteList timeline_pack(const Timeline *timeline)
{
    Packer packer = {0};
    Timeline copy = timeline_copy(timeline);
    pass_timeline(&packer, &copy);
    timeline_release(&copy);
    ByteList packed = gzip_pack(packer.bytes.items, packer.bytes.count, COMPRESSION_LEVEL);
    LIST_RELEASE(&packer.bytes);
    return packed;
}

bool timeline_unpack(const void *bytes, size_t size, Timeline *out)
{
    Packer packer = {.is_reading = true, .bytes = gzip_unpack(bytes, size, LARGEST_BYTES)};
    if (!packer.bytes.items) return false;
    *out = (Timeline){0};
    pass_timeline(&packer, out);
    LIST_RELEASE(&packer.bytes);
    if (packer.has_failed) timeline_release(out);
    return !packer.has_failed;
}
