#include "common/analysis/net/dense.h"

#include "common/analysis/simd/shorts.h"
#include "common/base/maths.h"

enum { ONE = 1 << DENSE_FRACTION_BITS };

static int32_t *list_places(Pool *pool, const DenseShape *shape)
{
    int32_t *places = pool_alloc(pool, shape->taps * shape->depth / 2, sizeof *places), *place = places;
    for (long tap = 0; tap < shape->taps; tap++)
        for (long i = 0; i < shape->depth; i += 2)
            *place++ = (int32_t)((shape->tap_places ? shape->tap_places[tap] : tap) * shape->tap_stride + i);
    return places;
}

static int32_t *read_matrix(WeightReader *reader, long pair_count, long width, float gain)
{
    int32_t *weights = pool_alloc(reader->pool, pair_count * width, sizeof *weights);
    for (long pair = 0; pair < pair_count; pair++, reader->next += 2 * width)
        for (long i = 0; i < width; i += VEC_LANES)
            *(VecInt *)(weights + pair * width + i) =
                shorts_pair(shorts_round(vec_load(reader->next + i) * gain),
                            shorts_round(vec_load(reader->next + width + i) * gain));
    return weights;
}

/* Each has half a unit added, since the kernel rounds down. */
static int32_t *read_biases(WeightReader *reader, const DenseShape *shape)
{
    int32_t *biases = pool_alloc(reader->pool, shape->width, sizeof *biases);
    for (long i = 0; i < shape->width; i++) {
        float bias = shape->residual_range > 0 ? 0 : *reader->next++;
        biases[i] = (int32_t)(bias / shape->out_range * INT16_MAX * ONE) + ONE / 2;
    }
    return biases;
}

Dense dense_read(WeightReader *reader, DenseShape shape)
{
    shape.taps = MAX(shape.taps, 1);
    Dense layer = {.pair_count = shape.taps * shape.depth / 2,
                   .width = shape.width,
                   .places = list_places(reader->pool, &shape),
                   .residual_weight = (int32_t)lrintf(ONE * shape.residual_range / shape.out_range),
                   .lowest = shape.rectify ? 0 : -INT16_MAX};
    layer.weights =
        read_matrix(reader, layer.pair_count, layer.width, ONE * shape.in_range / shape.out_range);
    layer.biases = read_biases(reader, &shape);
    return layer;
}

void dense_quantise(const float *values, long count, float range, int16_t *out)
{
    for (long i = 0; i < count; i += VEC_LANES)
        shorts_store(out + i, shorts_round(vec_load(values + i) * (INT16_MAX / range)), INT16_MIN);
}
