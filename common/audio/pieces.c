#include "common/audio/pieces.h"

#include <libavutil/intreadwrite.h>
#include <pthread.h>
#include <stdatomic.h>

#include "common/base/list.h"
#include "common/base/maths.h"

enum {
    OPUS_RUN_UP_PACKETS = 10,
    MOST_PACKETS = OPUS_RUN_UP_PACKETS + 320,
    MP3_PACKETS = 200,         /* fewer, since their run-up is mostly short */
    MP3_OVERLAP_PACKETS = 2,   /* whose sound reaches into the next */
    MP3_RESERVOIR_BYTES = 511, /* how far before itself a packet's data may start */
    MP3_HEADER_BYTES = 38,     /* at most; they are no part of the reservoir */
    FLAC_PACKETS = 48,         /* they are long, and each stands alone */
    FLAC_INFO_BYTES = 34,
    MOST_CHANNELS = 2,
    BUFFER_BYTES = 1 << 18,
    MOST_THREADS = 3, /* by then the analysis is the slower stage */
    SHORTEST_OPUS_PACKET_FRAMES = 120,
};

typedef struct {
    int frames, channels, rate_hz; /* no frames for a packet that would not decode */
    enum AVSampleFormat format;
    uint8_t *planes[MOST_CHANNELS];
    int64_t lost_duration;
} Decoded;

/* Between start and join, a piece belongs to its thread, though its packets may be read. */
typedef struct {
    AVCodecContext *codec;
    AVPacket *packets[MOST_PACKETS];
    int packet_count, run_up_count, packets_decoded;
    bool is_last, on_thread;
    pthread_t thread;
    atomic_bool done;
    AVFrame *frame;
    LIST(Decoded) decoded;
    LIST(uint8_t *) buffers;
    size_t used_bytes;
    size_t handed_back;
} StreamPiece;

struct Pieces {
    int threads, slots;
    enum AVCodecID codec_id;
    int piece_packets;
    StreamPiece ring[MOST_THREADS + 1];
    int64_t started, finished; /* counts of pieces; the one being filled comes after those started */
    bool ended;
};

/* By its STREAMINFO block. */
static bool flac_fits_buffers(const AVCodecParameters *codec)
{
    if (codec->extradata_size != FLAC_INFO_BYTES) return false;
    size_t longest_frames = AV_RB16(codec->extradata + 2), channels = (codec->extradata[12] >> 1 & 7) + 1;
    return channels <= MOST_CHANNELS && longest_frames * channels * sizeof(int32_t) <= BUFFER_BYTES / 2;
}

bool pieces_suit(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    if (codec->codec_id == AV_CODEC_ID_FLAC) return flac_fits_buffers(codec);
    /* A new Opus decoder drops the stream's lead-in again, which must then fall within the run-up. */
    return codec->codec_id == AV_CODEC_ID_MP3 ||
           (codec->codec_id == AV_CODEC_ID_OPUS && codec->ch_layout.nb_channels <= MOST_CHANNELS &&
            codec->initial_padding < OPUS_RUN_UP_PACKETS * SHORTEST_OPUS_PACKET_FRAMES);
}

static void free_nothing(void *context, uint8_t *bytes)
{
    (void)context;
    (void)bytes;
}

/* The codec decodes straight into the piece's buffers: keeping hundreds of its own frames, or copying them,
 * would cost a good part of what the threads gain. */
static int lend_frame_memory(AVCodecContext *codec, AVFrame *frame, int flags)
{
    (void)flags;
    StreamPiece *piece = codec->opaque;
    size_t channels = frame->ch_layout.nb_channels,
           plane_bytes = FFALIGN((size_t)frame->nb_samples * av_get_bytes_per_sample(frame->format), 128);
    size_t bytes = channels * plane_bytes;
    if (!av_sample_fmt_is_planar(frame->format) || channels > MOST_CHANNELS || bytes > BUFFER_BYTES)
        return AVERROR(EINVAL);
    if (piece->used_bytes % BUFFER_BYTES + bytes > BUFFER_BYTES)
        piece->used_bytes = FFALIGN(piece->used_bytes, BUFFER_BYTES);
    size_t buffer = piece->used_bytes / BUFFER_BYTES;
    if (buffer == piece->buffers.count) LIST_PUSH(&piece->buffers, memory_require(av_malloc(BUFFER_BYTES)));
    uint8_t *room = piece->buffers.items[buffer] + piece->used_bytes % BUFFER_BYTES;
    piece->used_bytes += bytes;
    frame->buf[0] = memory_require(av_buffer_create(room, bytes, free_nothing, NULL, 0));
    frame->linesize[0] = (int)plane_bytes;
    frame->extended_data = frame->data;
    for (size_t c = 0; c < channels; c++) frame->data[c] = room + c * plane_bytes;
    return 0;
}

static void keep_frame(StreamPiece *piece, const AVFrame *frame)
{
    LIST_PUSH(&piece->decoded, (Decoded){.frames = frame->nb_samples,
                                         .channels = frame->ch_layout.nb_channels,
                                         .rate_hz = frame->sample_rate,
                                         .format = frame->format,
                                         .planes = {frame->data[0], frame->data[1]}});
}

static void decode_packet(StreamPiece *piece, const AVPacket *packet, bool wanted)
{
    if (avcodec_send_packet(piece->codec, packet) < 0 && packet && wanted &&
        !av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, NULL))
        LIST_PUSH(&piece->decoded, (Decoded){.lost_duration = packet->duration});
    while (avcodec_receive_frame(piece->codec, piece->frame) == 0)
        if (wanted) keep_frame(piece, piece->frame);
}

static void decode_next(StreamPiece *piece)
{
    int next = piece->packets_decoded++;
    if (next == 0 && piece->run_up_count > 0) avcodec_flush_buffers(piece->codec);
    if (next < piece->packet_count) {
        decode_packet(piece, piece->packets[next], next >= piece->run_up_count);
        return;
    }
    if (piece->is_last) decode_packet(piece, NULL, true);
    piece->done = true;
}

static void *decode_piece(void *context)
{
    StreamPiece *piece = context;
    while (!piece->done) decode_next(piece);
    return NULL;
}

static void join(StreamPiece *piece)
{
    if (piece->on_thread) pthread_join(piece->thread, NULL);
    piece->on_thread = false;
}

static void forget_frames(StreamPiece *piece)
{
    piece->decoded.count = piece->used_bytes = piece->handed_back = 0;
}

/* A piece with no thread is decoded as its frames are asked for, each into the memory of the one before. They
 * then never leave the nearest cache. */
static bool has_frame(StreamPiece *piece)
{
    while (piece->handed_back == piece->decoded.count && !piece->done) {
        forget_frames(piece);
        decode_next(piece);
    }
    return piece->handed_back < piece->decoded.count;
}

static void empty(StreamPiece *piece)
{
    forget_frames(piece);
    piece->packet_count = piece->packets_decoded = 0;
    piece->done = false;
}

Pieces *pieces_new(const Demuxer *demuxer, int threads, Error *err)
{
    Pieces *pieces = NEW(Pieces);
    pieces->threads = MIN(threads, MOST_THREADS);
    pieces->slots = pieces->threads + 1;
    pieces->codec_id = demuxer->stream->codecpar->codec_id;
    pieces->piece_packets = pieces->codec_id == AV_CODEC_ID_FLAC  ? FLAC_PACKETS
                            : pieces->codec_id == AV_CODEC_ID_MP3 ? MP3_PACKETS
                                                                  : MOST_PACKETS;
    for (StreamPiece *piece = pieces->ring; piece < pieces->ring + pieces->slots; piece++) {
        piece->frame = memory_require(av_frame_alloc());
        piece->codec = demuxer_open_codec(demuxer, err);
        if (!piece->codec) {
            pieces_free(pieces);
            return NULL;
        }
        piece->codec->opaque = piece;
        piece->codec->get_buffer2 = lend_frame_memory;
    }
    return pieces;
}

void pieces_free(Pieces *pieces)
{
    if (!pieces) return;
    for (StreamPiece *piece = pieces->ring; piece < pieces->ring + pieces->slots; piece++) {
        join(piece);
        for (int i = 0; i < MOST_PACKETS; i++) av_packet_free(&piece->packets[i]);
        LIST_RELEASE(&piece->decoded);
        LIST_EACH(buffer, &piece->buffers) av_free(*buffer);
        LIST_RELEASE(&piece->buffers);
        av_frame_free(&piece->frame);
        avcodec_free_context(&piece->codec);
    }
    free(pieces);
}

/* Old packets are released here, one by one, so that the reader's next allocation can reuse their memory. */
static AVPacket *add_packet(StreamPiece *piece)
{
    AVPacket **packet = &piece->packets[piece->packet_count++];
    if (!*packet) *packet = memory_require(av_packet_alloc());
    av_packet_unref(*packet);
    return *packet;
}

static int run_up_packets(const Pieces *pieces, const StreamPiece *before)
{
    if (pieces->codec_id == AV_CODEC_ID_FLAC) return 0;
    if (pieces->codec_id == AV_CODEC_ID_OPUS) return OPUS_RUN_UP_PACKETS;
    int count = MP3_OVERLAP_PACKETS;
    for (int bytes = 0; bytes < MP3_RESERVOIR_BYTES && count < MP3_PACKETS / 2;)
        bytes += before->packets[MP3_PACKETS - ++count]->size - MP3_HEADER_BYTES;
    return count;
}

static void add_run_up(const Pieces *pieces, StreamPiece *piece)
{
    const StreamPiece *before = &pieces->ring[(pieces->started - 1) % pieces->slots];
    piece->run_up_count = run_up_packets(pieces, before);
    for (int i = pieces->piece_packets - piece->run_up_count; i < pieces->piece_packets; i++)
        av_packet_ref(add_packet(piece), before->packets[i]);
}

void pieces_send(Pieces *pieces, AVPacket *packet)
{
    StreamPiece *piece = &pieces->ring[pieces->started % pieces->slots];
    if (piece->packet_count == 0 && pieces->started > 0) add_run_up(pieces, piece);
    piece->is_last = pieces->ended = packet->size == 0;
    if (!piece->is_last) av_packet_move_ref(add_packet(piece), packet);
    if (!piece->is_last && piece->packet_count < pieces->piece_packets) return;
    pieces->started++;
    piece->on_thread = pieces->threads > 1 && pthread_create(&piece->thread, NULL, decode_piece, piece) == 0;
}

static void hand_back(StreamPiece *piece, AVFrame *frame, int64_t *lost_duration)
{
    Decoded decoded = piece->decoded.items[piece->handed_back++];
    *lost_duration = decoded.lost_duration;
    frame->format = decoded.format;
    frame->nb_samples = decoded.frames;
    frame->sample_rate = decoded.rate_hz;
    av_channel_layout_default(&frame->ch_layout, decoded.channels);
    memcpy(frame->data, decoded.planes, sizeof decoded.planes);
}

bool pieces_receive(Pieces *pieces, AVFrame *frame, int64_t *lost_duration)
{
    for (; pieces->finished < pieces->started; pieces->finished++) {
        StreamPiece *oldest = &pieces->ring[pieces->finished % pieces->slots];
        bool room_to_send = !pieces->ended && pieces->started - pieces->finished < pieces->slots;
        if (room_to_send && oldest->on_thread && !oldest->done) return false;
        join(oldest);
        if (has_frame(oldest)) {
            hand_back(oldest, frame, lost_duration);
            return true;
        }
        empty(oldest);
    }
    return false;
}
