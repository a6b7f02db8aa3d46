#include "client/audio/stream.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "client/hub/task.h"
#include "common/base/clock.h"

enum { BUFFERS = 24, BUFFERS_PER_SECOND = 20, BUFFERS_TO_START = 6, REFILL_MS = 50 };

struct Stream {
    MixOpts opts;
    Playhead *playhead;
    Cancel cancel;
    int stop_fd;
    pthread_t thread;
    ALuint source, buffers[BUFFERS];
    pthread_mutex_t lock; /* guards the source's queue and the rest */
    StreamState state;
    Error error;
    int rate_hz, buffer_frames;
    int64_t queued, unqueued; /* buffers, since the start */
};

static ALint source_value(const Stream *stream, ALenum name)
{
    ALint value = 0;
    alGetSourcei(stream->source, name, &value);
    return value;
}

static bool has_free_buffer(Stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    for (int played = source_value(stream, AL_BUFFERS_PROCESSED); played > 0; played--, stream->unqueued++) {
        ALuint buffer;
        alSourceUnqueueBuffers(stream->source, 1, &buffer);
    }
    bool has_room = stream->queued - stream->unqueued < BUFFERS;
    pthread_mutex_unlock(&stream->lock);
    return has_room;
}

/* False once the source has run dry. */
static bool queue_buffer(Stream *stream, const float *stereo)
{
    ALuint buffer = stream->buffers[stream->queued % BUFFERS];
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, stereo,
                 2 * stream->buffer_frames * (ALsizei)sizeof *stereo, stream->rate_hz);
    pthread_mutex_lock(&stream->lock);
    alSourceQueueBuffers(stream->source, 1, &buffer);
    if (++stream->queued == BUFFERS_TO_START) {
        alSourcePlay(stream->source);
        stream->state = STREAM_PLAYING;
    }
    pthread_mutex_unlock(&stream->lock);
    return source_value(stream, AL_SOURCE_STATE) != AL_STOPPED;
}

static bool pour(Stream *stream, Mix *mix, Error *err)
{
    stream->rate_hz = mix_rate_hz(mix);
    stream->buffer_frames = stream->rate_hz / BUFFERS_PER_SECOND + 1;
    float *stereo = NEW_ARRAY(float, 2 * (size_t)stream->buffer_frames);
    bool ok = true;
    while (!cancel_requested(&stream->cancel)) {
        if (!has_free_buffer(stream)) {
            poll(&(struct pollfd){.fd = stream->stop_fd, .events = POLLIN}, 1, REFILL_MS);
            continue;
        }
        ok = mix_read(mix, stereo, stream->buffer_frames, err);
        if (!ok || !queue_buffer(stream, stereo)) break;
    }
    free(stereo);
    return ok;
}

static void *run(void *context)
{
    Stream *stream = context;
    Error error = {0};
    Mix *mix = mix_new(&stream->opts, stream->playhead, &error);
    if (!mix || !pour(stream, mix, &error)) {
        pthread_mutex_lock(&stream->lock);
        stream->state = STREAM_FAILED;
        stream->error = error;
        pthread_mutex_unlock(&stream->lock);
    }
    mix_free(mix);
    return NULL;
}

Stream *stream_start(const MixOpts *opts, Playhead *playhead, double gain)
{
    Stream *stream = NEW(Stream);
    stream->opts = *opts;
    stream->playhead = playhead;
    if (playhead) playhead_interrupt(playhead, false);
    stream->stop_fd = eventfd(0, EFD_CLOEXEC);
    pthread_mutex_init(&stream->lock, NULL);
    alGenBuffers(BUFFERS, stream->buffers);
    alGenSources(1, &stream->source);
    alSourcei(stream->source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    /* The last is the best; the default, linear one dulls and roughens a song. */
    alSourcei(stream->source, AL_SOURCE_RESAMPLER_SOFT, alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1);
    stream_set_gain(stream, gain);
    stream->thread = thread_start(run, stream);
    return stream;
}

void stream_free(Stream *stream)
{
    if (!stream) return;
    cancel_request(&stream->cancel);
    if (stream->playhead) playhead_interrupt(stream->playhead, true);
    eventfd_write(stream->stop_fd, 1);
    pthread_join(stream->thread, NULL);
    alSourceStop(stream->source);
    alDeleteSources(1, &stream->source);
    alDeleteBuffers(BUFFERS, stream->buffers);
    pthread_mutex_destroy(&stream->lock);
    close(stream->stop_fd);
    free(stream);
}

void stream_set_gain(Stream *stream, double gain)
{
    alSourcef(stream->source, AL_GAIN, (float)gain);
}

void stream_report(Stream *stream, StreamReport *report)
{
    pthread_mutex_lock(&stream->lock);
    if (stream->state == STREAM_PLAYING) {
        ALint64SOFT position[2] = {
            0}; /* frames into the queue, with 32 bits of fraction; nanoseconds of latency */
        alGetSourcei64vSOFT(stream->source, AL_SAMPLE_OFFSET_LATENCY_SOFT, position);
        int64_t frames = stream->unqueued * stream->buffer_frames + (position[0] >> 32);
        report->heard_us =
            stream->opts.from_us + frames * US_PER_SECOND / stream->rate_hz - position[1] / 1000;
        /* Asked second, since a source that has just stopped gives a position of zero. */
        if (source_value(stream, AL_SOURCE_STATE) == AL_STOPPED) stream->state = STREAM_DRY;
    }
    report->state = stream->state;
    if (stream->state == STREAM_FAILED) report->error = stream->error;
    pthread_mutex_unlock(&stream->lock);
}
