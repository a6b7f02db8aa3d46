#include "common/audio/pieces.h"

#include <pthread.h>
#include <stdatomic.h>

#include "common/base/list.h"
#include "common/base/maths.h"

enum {
    RUN_UP_PACKETS = 12,
    PIECE_PACKETS = RUN_UP_PACKETS + 288,
    MOST_THREADS = 4, /* by then the analysis is the slower stage */
    SHORTEST_OPUS_PACKET_FRAMES = 120,
};

typedef struct {
    AVFrame *frame; /* NULL for a packet that would not decode */
    int64_t lost_duration;
} Decoded;

/* Between start and join, a piece belongs to its thread. */
typedef struct {
    AVCodecContext *codec;
    AVPacket *packets[PIECE_PACKETS];
    int packet_count, run_up_count;
    bool is_last, on_thread;
    pthread_t thread;
    atomic_bool done;
    LIST(Decoded) decoded;
    size_t handed_back;
} Piece;

struct Pieces {
    int threads, slots;
    Piece ring[MOST_THREADS + 1];
    int64_t started, finished;        /* counts of pieces; the one being filled comes after those started */
    AVPacket *run_up[RUN_UP_PACKETS]; /* the end of the last full piece */
    bool ended;
};

bool pieces_suit(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    /* A new Opus decoder drops the stream's lead-in again, which must then fall within the run-up. */
    return codec->codec_id == AV_CODEC_ID_MP3 ||
           (codec->codec_id == AV_CODEC_ID_OPUS && codec->ch_layout.nb_channels <= 2 &&
            codec->initial_padding < RUN_UP_PACKETS * SHORTEST_OPUS_PACKET_FRAMES);
}

static void decode_packet(Piece *piece, const AVPacket *packet, bool wanted)
{
    if (avcodec_send_packet(piece->codec, packet) < 0 && packet && wanted &&
        !av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, NULL))
        LIST_PUSH(&piece->decoded, (Decoded){.lost_duration = packet->duration});
    AVFrame *frame = memory_require(av_frame_alloc());
    while (avcodec_receive_frame(piece->codec, frame) == 0) {
        if (!wanted) continue;
        LIST_PUSH(&piece->decoded, (Decoded){.frame = frame});
        frame = memory_require(av_frame_alloc());
    }
    av_frame_free(&frame);
}

static void *decode_piece(void *context)
{
    Piece *piece = context;
    if (piece->run_up_count > 0) avcodec_flush_buffers(piece->codec);
    for (int i = 0; i < piece->packet_count; i++)
        decode_packet(piece, piece->packets[i], i >= piece->run_up_count);
    if (piece->is_last) decode_packet(piece, NULL, true);
    piece->done = true;
    return NULL;
}

static void join(Piece *piece)
{
    if (piece->on_thread) pthread_join(piece->thread, NULL);
    piece->on_thread = false;
}

static void empty(Piece *piece)
{
    while (piece->packet_count > 0) av_packet_free(&piece->packets[--piece->packet_count]);
    LIST_EACH(decoded, &piece->decoded) av_frame_free(&decoded->frame);
    piece->decoded.count = piece->handed_back = 0;
    piece->done = false;
}

Pieces *pieces_new(const Demuxer *demuxer, int threads, Error *err)
{
    Pieces *pieces = NEW(Pieces);
    pieces->threads = MIN(threads, MOST_THREADS);
    pieces->slots = pieces->threads + 1;
    for (int i = 0; i < pieces->slots; i++) {
        pieces->ring[i].codec = demuxer_open_codec(demuxer, err);
        if (pieces->ring[i].codec) continue;
        pieces_free(pieces);
        return NULL;
    }
    return pieces;
}

void pieces_free(Pieces *pieces)
{
    if (!pieces) return;
    for (Piece *piece = pieces->ring; piece < pieces->ring + pieces->slots; piece++) {
        join(piece);
        empty(piece);
        LIST_RELEASE(&piece->decoded);
        avcodec_free_context(&piece->codec);
    }
    for (int i = 0; i < RUN_UP_PACKETS; i++) av_packet_free(&pieces->run_up[i]);
    free(pieces);
}

static void add_packet(Piece *piece, const AVPacket *packet)
{
    piece->packets[piece->packet_count++] = memory_require(av_packet_clone(packet));
}

static void start_piece(Pieces *pieces)
{
    Piece *piece = &pieces->ring[pieces->started++ % pieces->slots];
    piece->is_last = pieces->ended;
    piece->on_thread = pieces->threads > 1 && pthread_create(&piece->thread, NULL, decode_piece, piece) == 0;
    if (!piece->on_thread) decode_piece(piece);
}

void pieces_send(Pieces *pieces, const AVPacket *packet)
{
    Piece *piece = &pieces->ring[pieces->started % pieces->slots];
    pieces->ended = packet->size == 0;
    if (piece->packet_count == 0 && pieces->started > 0) {
        piece->run_up_count = RUN_UP_PACKETS;
        for (int i = 0; i < RUN_UP_PACKETS; i++) add_packet(piece, pieces->run_up[i]);
    }
    if (!pieces->ended) add_packet(piece, packet);
    int to_keep = piece->packet_count - (PIECE_PACKETS - RUN_UP_PACKETS) - 1;
    if (to_keep >= 0 && !pieces->ended) {
        av_packet_free(&pieces->run_up[to_keep]);
        pieces->run_up[to_keep] = memory_require(av_packet_clone(packet));
    }
    if (pieces->ended || piece->packet_count == PIECE_PACKETS) start_piece(pieces);
}

bool pieces_receive(Pieces *pieces, AVFrame *frame, int64_t *lost_duration)
{
    for (; pieces->finished < pieces->started; pieces->finished++) {
        Piece *oldest = &pieces->ring[pieces->finished % pieces->slots];
        bool room_to_send = !pieces->ended && pieces->started - pieces->finished < pieces->slots;
        if (room_to_send && !oldest->done) return false;
        join(oldest);
        if (oldest->handed_back < oldest->decoded.count) {
            Decoded decoded = oldest->decoded.items[oldest->handed_back++];
            *lost_duration = decoded.lost_duration;
            av_frame_unref(frame);
            if (decoded.frame) av_frame_move_ref(frame, decoded.frame);
            return true;
        }
        empty(oldest);
    }
    return false;
}
