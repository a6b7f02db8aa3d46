#include <libavutil/macros.h>
#include <math.h>
#include <stdio.h>

#include "common/audio/decoder.h"
#include "common/audio/file_names.h"
#include "common/audio/tags.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "tests/unit/support/analysing.h"
#include "tests/unit/support/scratch.h"

enum { SONG_S = 16, PLAYBACK = 0 };

/* A click at 1 s, then drums over a tone, long enough to be decoded in several pieces. */
static const struct {
    const char *path, *options;
    int late_frames; /* the encoder's lead-in, where nothing in the file says to drop it */
    float tolerance; /* AAC invents noise, and Opus takes a while to settle */
} encodings[] = {
    {"a.wav", "-c:a pcm_s24le", 0, 0},
    {"a.aiff", "", 0, 0},
    {"a.flac", "-compression_level 0", 0, 0},
    {"deep.flac", "-compression_level 0 -sample_fmt s32 -frame_size 16384", 0, 0},
    {"long_frames.flac", "-compression_level 0 -sample_fmt s32 -frame_size 40000", 0, 0},
    {"xing.mp3", "-q:a 4 -compression_level 9", 0, 0},
    {"bare.mp3", "-write_xing 0 -compression_level 9", 1105, 0},
    {"a.aac", "-aac_coder fast -aac_pns 0", 1024, 1e-5F},
    {"a.m4a", "-aac_coder fast -aac_pns 0 -movflags +faststart", 0, 1e-5F},
    {"fragments.m4a", "-aac_coder fast -aac_pns 0 -movflags empty_moov -frag_duration 2000000", 1024, 1e-5F},
    {"edit_list.m4a", "-aac_coder fast -aac_pns 0 -movflags empty_moov+delay_moov -frag_duration 2000000", 0,
     1e-5F},
    {"a.opus", "-compression_level 0", 0, 2e-3F},
    {"opus.webm", "-c:a libopus -compression_level 0", 0, 2e-3F},
    {"a.ogg", "-c:a libvorbis", 0, 0},
    {"vorbis.webm", "-c:a libvorbis", 0, 0},
};

static int encode_song(void **state)
{
    scratch_enter(state);
    Sound song = synth_silence(SONG_S);
    synth_hit(&song, SYNTH_CLICK, 1, 0.8F);
    synth_drums(&song, 133, 2, 30);
    synth_tone(&song, 60, 2, SONG_S - 2, 0.1F);
    synth_write_channels(&song, "song.wav", (float[]){1, 0.5F}, 2);
    LIST_RELEASE(&song);
    char outputs[900] = "";
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        size_t used = strlen(outputs);
        (void)snprintf(outputs + used, sizeof outputs - used, " %s %s", encodings[i].options,
                       encodings[i].path);
    }
    synth_ffmpeg("-i song.wav %s", outputs);
    synth_ffmpeg("-i a.m4a -c copy index_last.m4a");
    return 0;
}

static AudioInput open_file(const char *path)
{
    AudioInput input;
    assert_true(audio_input_open(path, &input, NULL));
    return input;
}

typedef struct {
    FloatList left;
    int rate_hz;
    Error error;
} Decoded;

/* Closes the input. With no threads it reads as playback does, else as analysis does. */
static Decoded decode(AudioInput input, int threads)
{
    Decoded out = {0};
    Decoder *decoder =
        threads ? decoder_new_parallel(&input, threads, &out.error) : decoder_new(&input, &out.error);
    out.rate_hz = decoder ? decoder_format(decoder).rate_hz : 0;
    for (AudioBlock block;
         decoder && threads && decoder_next_block(decoder, &block, &out.error) && block.frames;)
        LIST_APPEND(&out.left, block.channels[0], (size_t)block.frames);
    float pairs[2 * 1000];
    for (int64_t got;
         decoder && !threads && (got = decoder_read_stereo(decoder, pairs, 1000, &out.error)) > 0;)
        for (int64_t i = 0; i < got; i++) LIST_PUSH(&out.left, pairs[2 * i]);
    decoder_free(decoder);
    audio_input_close(&input);
    return out;
}

/* Releases `other`. */
static void assert_same(const Decoded *wanted, Decoded other, float tolerance, const char *name)
{
    if (other.left.count != wanted->left.count)
        fail_msg("%s: %zu frames, not %zu. %s", name, other.left.count, wanted->left.count, other.error.msg);
    for (size_t i = 0; i < other.left.count; i++)
        if (!(fabsf(other.left.items[i] - wanted->left.items[i]) <= tolerance))
            fail_msg("%s: frame %zu", name, i);
    LIST_RELEASE(&other.left);
}

static void assert_refused(Decoded decoded, ErrorCode code, const char *cause)
{
    assert_int_equal(decoded.error.code, code);
    assert_text_has(decoded.error.msg, cause);
    LIST_RELEASE(&decoded.left);
}

static void analysis_playback_and_download_agree(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const char *path = encodings[i].path;
        Decoded played = decode(open_file(path), PLAYBACK), analysed = decode(open_file(path), 1);
        size_t click = 0;
        while (played.left.items[click] < 0.3F) click++;
        assert_float_equal((double)(click - encodings[i].late_frames) / played.rate_hz, 1, 0.0002);
        assert_float_equal((double)played.left.count / played.rate_hz, SONG_S, 0.06);
        Timeline timeline = analyse_file(path, "detector=grid");
        assert_true(timeline.onsets.count > 0);
        assert_float_equal(timeline.onsets.items[0].time, (double)click / played.rate_hz, 0.001);
        timeline_release(&timeline);
        assert_same(&analysed, decode(synth_download(path, 777, 0), 3), 0, path);
        assert_same(&played, analysed, encodings[i].tolerance, path);
        LIST_RELEASE(&played.left);
    }
}

static void check_seeks(AudioInput input, const SeekIndex *index, const Decoded *whole, float tolerance,
                        const char *name)
{
    Decoder *decoder = memory_require(decoder_new(&input, NULL));
    decoder_use_index(decoder, index);
    const int64_t targets[] = {500001, 650000, 44100, 0, 333333, 200000, 640000, 400000};
    float pairs[2 * 2000];
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_true(decoder_seek(decoder, targets[i], NULL));
        assert_int_equal(decoder_position_frames(decoder), targets[i]);
        assert_int_equal(decoder_read_stereo(decoder, pairs, 2000, NULL), 2000);
        for (int64_t frame = 0; frame < 2000; frame++)
            if (fabsf(pairs[2 * frame] - whole->left.items[targets[i] + frame]) > tolerance)
                fail_msg("%s: after a seek to %ld", name, (long)targets[i]);
    }
    assert_true(decoder_seek(decoder, INT64_MAX, NULL));
    assert_int_equal(decoder_read_stereo(decoder, pairs, 1, NULL), 0);
    decoder_free(decoder);
    audio_input_close(&input);
}

static void a_seek_lands_on_its_frame(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const char *path = encodings[i].path;
        Decoded whole = decode(open_file(path), PLAYBACK);
        check_seeks(i % 2 ? open_file(path) : synth_download(path, 5000, 0), NULL, &whole,
                    encodings[i].tolerance, path);
        LIST_RELEASE(&whole.left);
    }
}

static SeekIndex index_of(const char *path)
{
    AudioInput input = open_file(path);
    SeekIndex index = {0};
    assert_true(decoder_make_index(&input, &index, NULL));
    audio_input_close(&input);
    return index;
}

/* With every mark a frame out, a seek that went by the index lands a frame early, and one that walked does
 * not. */
static void assert_jumps(const char *path, SeekIndex *index, Decoded whole, float tolerance)
{
    enum { TARGET = 500001, FRAMES = 20000 };
    LIST_EACH(mark, index) mark->frame++;
    AudioInput input = open_file(path);
    Decoder *decoder = memory_require(decoder_new(&input, NULL));
    decoder_use_index(decoder, index);
    assert_true(decoder_seek(decoder, TARGET, NULL));
    float pair[2];
    for (int frame = 0; frame < FRAMES; frame++)
        if (decoder_read_stereo(decoder, pair, 1, NULL) != 1 ||
            fabsf(pair[0] - whole.left.items[TARGET - 1 + frame]) > tolerance)
            fail_msg("%s: the index was not used", path);
    decoder_free(decoder);
    audio_input_close(&input);
}

static void a_seek_by_the_index_lands_on_its_frame(void **state)
{
    (void)state;
    SeekIndex foreign = index_of("index_last.m4a");
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const char *path = encodings[i].path;
        Decoded whole = decode(open_file(path), PLAYBACK);
        SeekIndex index = index_of(path);
        check_seeks(open_file(path), &index, &whole, encodings[i].tolerance, path);
        assert_jumps(path, &index, whole, encodings[i].tolerance);
        if (strstr(path, ".mp3")) check_seeks(open_file(path), &foreign, &whole, 0, "another file's index");
        LIST_RELEASE(&index);
        LIST_RELEASE(&whole.left);
    }
    LIST_RELEASE(&foreign);
}

/* Moves the first chunk, in which ffmpeg describes the sound, behind the others. */
static void write_layout_last(const char *from, const char *to, size_t low_length_byte)
{
    enum { FORM_BYTES = 12 };
    size_t size;
    char *bytes = files_read(from, 1 << 24, &size, NULL), *chunks = bytes + FORM_BYTES;
    size_t layout_size = 8 + (size_t)chunks[low_length_byte], rest = size - FORM_BYTES - layout_size;
    char *layout = memory_copy(chunks, layout_size);
    memmove(chunks, chunks + layout_size, rest);
    memcpy(chunks + rest, layout, layout_size);
    assert_true(files_write_atomic(to, bytes, size, 0600, NULL));
    free(layout);
    free(bytes);
}

static void write_as_old_quicktime(const char *from, const char *to)
{
    size_t size;
    char *bytes = files_read(from, 1 << 24, &size, NULL);
    memcpy(bytes + 4, (char[]){'f', 'r', 'e', 'e'}, 4);
    assert_true(files_write_atomic(to, bytes, size, 0600, NULL));
    free(bytes);
}

static void an_index_at_the_end_needs_the_whole_file(void **state)
{
    (void)state;
    write_layout_last("a.wav", "layout_last.wav", 4);
    write_layout_last("a.aiff", "layout_last.aiff", 7);
    write_as_old_quicktime("index_last.m4a", "old.mov");
    const char *paths[] = {"index_last.m4a", "old.mov", "layout_last.wav", "layout_last.aiff"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_refused(decode(synth_download(paths[i], 999, 0), PLAYBACK), ERROR_NEEDS_SEEK,
                       "index at the end");
        Decoded whole = decode(open_file(paths[i]), PLAYBACK);
        assert_true(whole.left.count >= (size_t)SONG_S * SYNTH_RATE_HZ);
        AudioInput patient = synth_download(paths[i], 999, 0);
        patient.may_spool = true;
        assert_same(&whole, decode(patient, PLAYBACK), 0, paths[i]);
        LIST_RELEASE(&whole.left);
    }
}

static void a_failed_download_is_never_taken_for_the_end(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        assert_refused(decode(synth_download(encodings[i].path, 999, 30000), 2), ERROR_IO,
                       "could not be read");
        assert_refused(decode(synth_download(encodings[i].path, 10, 20), PLAYBACK), ERROR_IO,
                       "could not be read");
    }
}

static double listed_duration_s(const char *path)
{
    AudioInput input = open_file(path);
    AudioTags tags;
    assert_true(tags_read(&input, &tags, NULL));
    audio_input_close(&input);
    return tags.duration_s;
}

static void length_is_counted_and_not_guessed(void **state)
{
    (void)state;
    Sound sound = synth_silence(20);
    synth_noise(&sound, 10, 10, 0.5F);
    synth_write(&sound, "uneven.wav");
    synth_ffmpeg("-i uneven.wav -q:a 2 -compression_level 9 -write_xing 0 uneven.mp3 "
                 "-ac 2 -b:a 512k -aac_coder fast uneven.aac");
    assert_float_equal(listed_duration_s("uneven.mp3"), 20, 0.06);
    assert_float_equal(listed_duration_s("uneven.aac"), 20, 1);
    Decoded decoded = decode(open_file("uneven.mp3"), 2);
    assert_float_equal((double)decoded.left.count / decoded.rate_hz, 20, 0.06);
    LIST_RELEASE(&decoded.left);
    LIST_RELEASE(&sound);
}

static void pictures_are_not_taken_for_the_audio(void **state)
{
    (void)state;
    synth_ffmpeg("-f lavfi -i color=s=200x200:d=1:r=1,noise=alls=90 -i xing.mp3 -i a.flac "
                 "-map 0 -map 1 -c:a copy -c:v png cover.mp3 -map 0 -map 2 -c:a alac -c:v mjpeg video.mov");
    Decoded mp3 = decode(open_file("xing.mp3"), 2), covered = decode(synth_download("cover.mp3", 4096, 0), 2);
    covered.left.count = MIN(covered.left.count, mp3.left.count); /* copying loses the note of the padding */
    assert_same(&mp3, covered, 0, "cover.mp3");
    Decoded flac = decode(open_file("a.flac"), 2);
    assert_same(&flac, decode(open_file("video.mov"), 2), 0, "video.mov");
    LIST_RELEASE(&mp3.left);
    LIST_RELEASE(&flac.left);
}

/* Some taggers put an ID3 tag before any kind of file. This one is all padding, as large as a cover. */
static void write_behind_a_large_tag(const char *from, const char *to)
{
    enum { TAG_BYTES = 1 << 21 };
    const char header[] = {'I', 'D', '3', 3, 0, 0, 1, 0, 0, 0};
    size_t size, start = sizeof header + TAG_BYTES;
    char *audio = files_read(from, 1 << 24, &size, NULL), *bytes = NEW_ARRAY(char, start + size);
    memcpy(bytes, header, sizeof header);
    memcpy(bytes + start, audio, size);
    assert_true(files_write_atomic(to, bytes, start + size, 0600, NULL));
    free(bytes);
    free(audio);
}

static void a_large_tag_hides_no_format(void **state)
{
    (void)state;
    const char *paths[] = {"a.flac", "a.aac", "bare.mp3"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        write_behind_a_large_tag(paths[i], "tagged");
        Decoded plain = decode(open_file(paths[i]), 1);
        assert_same(&plain, decode(open_file("tagged"), 1), 0, paths[i]);
        assert_same(&plain, decode(synth_download("tagged", 4096, 0), 1), 0, paths[i]);
        LIST_RELEASE(&plain.left);
    }
}

static void a_cut_from_a_live_stream_does_not_claim_the_streams_length(void **state)
{
    (void)state;
    const char *late = "-c copy -output_ts_offset 90000";
    synth_ffmpeg("-i a.opus -i a.aac -map 0 %s late.opus -map 0 %s late.webm -map 1 %s -bsf:a aac_adtstoasc "
                 "-movflags empty_moov+frag_discont -avoid_negative_ts disabled late.m4a",
                 late, late, late);
    const char *paths[] = {"late.opus", "late.webm", "late.m4a"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        AudioInput input = open_file(paths[i]);
        Decoder *decoder = memory_require(decoder_new(&input, NULL));
        assert_float_equal(decoder_format(decoder).stated_duration_s, SONG_S, 0.1);
        decoder_free(decoder);
        audio_input_close(&input);
    }
}

static void what_follows_damage_keeps_its_place(void **state)
{
    (void)state;
    size_t size;
    char *bytes = files_read("a.m4a", 1 << 24, &size, NULL);
    memset(bytes + size / 2, 0x55, 3000);
    assert_true(files_write_atomic("damaged.m4a", bytes, size, 0600, NULL));
    free(bytes);
    Decoded clean = decode(open_file("a.m4a"), PLAYBACK), damaged = decode(open_file("damaged.m4a"), 2);
    assert_int_equal(damaged.left.count, clean.left.count);
    size_t late = clean.left.count * 3 / 4;
    assert_memory_equal(damaged.left.items + late, clean.left.items + late, 10000 * sizeof(float));
    LIST_RELEASE(&clean.left);
    LIST_RELEASE(&damaged.left);
}

static void a_change_of_format_midway_keeps_time(void **state)
{
    (void)state;
    const char *bare = "-t 4 -write_xing 0 -id3v2_version 0 -compression_level 9";
    synth_ffmpeg("-i song.wav %s one.mp3 %s -ar 32000 -ac 1 two.mp3", bare, bare);
    synth_ffmpeg("-f data -i concat:one.mp3|two.mp3 -map 0 -c copy -f data both.mp3");
    Decoded played = decode(open_file("both.mp3"), PLAYBACK);
    assert_int_equal(played.rate_hz, SYNTH_RATE_HZ);
    assert_float_equal((double)played.left.count / played.rate_hz, 8.1, 0.06);
    assert_same(&played, decode(open_file("both.mp3"), 2), 0, "both.mp3");
    LIST_RELEASE(&played.left);
}

static void joined_files_download_as_they_play(void **state)
{
    (void)state;
    synth_ffmpeg("-f data -i concat:xing.mp3|xing.mp3 -map 0 -c copy -f data twice.mp3");
    Decoded played = decode(open_file("twice.mp3"), PLAYBACK);
    assert_float_equal((double)played.left.count / played.rate_hz, 2 * SONG_S, 0.1);
    assert_same(&played, decode(synth_download("twice.mp3", 4096, 0), 2), 0, "twice.mp3");
    LIST_RELEASE(&played.left);
}

static void a_seek_keeps_count_across_a_join(void **state)
{
    (void)state;
    synth_ffmpeg("-t 4.3 -i a.ogg -c:a libvorbis -q:a 7 short.ogg -t 4.3 -c:a libopus -compression_level 0 "
                 "short.webm");
    synth_ffmpeg("-f data -i concat:short.ogg|a.ogg -map 0 -c copy -f data chained.ogg");
    synth_ffmpeg("-stream_loop 3 -i short.webm -c copy joined.webm");
    const char *const paths[] = {"chained.ogg", "joined.webm"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Decoded whole = decode(open_file(paths[i]), PLAYBACK);
        SeekIndex index = index_of(paths[i]);
        check_seeks(open_file(paths[i]), &index, &whole, 2e-3F, paths[i]);
        LIST_RELEASE(&index);
        LIST_RELEASE(&whole.left);
    }
}

static void every_channel_is_heard_and_damage_is_not(void **state)
{
    (void)state;
    Sound sound = synth_silence(0.1);
    sound.items[10] = 0.5F;
    sound.items[20] = NAN;
    sound.items[30] = 1e30F;
    synth_write_channels(&sound, "lfe.wav", (float[]){0, 0, 0, 1, 0, 0}, 6);
    Decoded played = decode(open_file("lfe.wav"), PLAYBACK);
    assert_true(played.left.items[10] > 0.15F);
    assert_true(played.left.items[20] == 0 && played.left.items[30] == 0);
    LIST_RELEASE(&played.left);
    LIST_RELEASE(&sound);
}

/* 1.16 s of silence. ffmpeg cannot write this format. */
static void write_dsf(const char *path)
{
    enum { HEADER_BYTES = 92, BLOCK_BYTES = 4096, BLOCKS = 100, SOUND_BYTES = BLOCKS * BLOCK_BYTES };
    const uint32_t header[] = {MKTAG('D', 'S', 'D', ' '),
                               28,
                               0,
                               HEADER_BYTES + SOUND_BYTES,
                               0,
                               0,
                               0,
                               MKTAG('f', 'm', 't', ' '),
                               52,
                               0,
                               1,
                               0,
                               1,
                               1,
                               2822400,
                               1,
                               8 * SOUND_BYTES,
                               0,
                               BLOCK_BYTES,
                               0,
                               MKTAG('d', 'a', 't', 'a'),
                               12 + SOUND_BYTES,
                               0};
    char *bytes = NEW_ARRAY(char, HEADER_BYTES + SOUND_BYTES);
    memcpy(bytes, header, HEADER_BYTES);
    memset(bytes + HEADER_BYTES, 0x69, SOUND_BYTES);
    assert_true(files_write_atomic(path, bytes, HEADER_BYTES + SOUND_BYTES, 0600, NULL));
    free(bytes);
}

static void rarer_formats_play_and_count_as_songs(void **state)
{
    (void)state;
    write_dsf("a.dsf");
    const char *paths[] = {"a.dsf", "a.ac3", "a.eac3", "a.wma", "a.wv", "a.mkv",
                           "a.caf", "a.tta", "a.au",   "a.mp2", "a.ts", "piped.aiff"};
    synth_ffmpeg("-t 1.16 -i song.wav a.ac3 a.eac3 a.wma a.wv a.mkv a.caf a.tta a.au a.mp2 -c:a aac a.ts "
                 "-seekable 0 piped.aiff");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_true(audio_name_is_song(paths[i]));
        Decoded played = decode(open_file(paths[i]), PLAYBACK);
        if (played.error.code) fail_msg("%s: %s", paths[i], played.error.msg);
        assert_float_equal((double)played.left.count / played.rate_hz, 1.16, 0.06);
        assert_float_equal(listed_duration_s(paths[i]), 1.16, 0.1);
        AudioInput download = synth_download(paths[i], 4096, 0);
        download.may_spool = true;
        assert_same(&played, decode(download, 2), 0, paths[i]);
        LIST_RELEASE(&played.left);
    }
}

static void what_is_not_audio_is_named(void **state)
{
    (void)state;
    const char *texts[] = {"<html><body>Not found</body></html>\n", "ffconcat version 1.0\nfile a.wav\n",
                           "#EXTM3U\n#EXT-X-TARGETDURATION:20\n#EXTINF:16,\nxing.mp3\n#EXT-X-ENDLIST\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text_file("text.mp3", texts[i]);
        assert_refused(decode(open_file("text.mp3"), PLAYBACK), ERROR_NOT_AUDIO, "expected MP3");
    }
    const char *kinds[][2] = {
        {"MThd\1\1\1\6\1\1\1\1\1\x60MTrk", "MIDI"},
        {"\uFEFFREM GENRE Folk\r\nFILE \"a.wav\" WAVE\r\n  TRACK 01 AUDIO\r\n", "cue sheet"},
        {"#EXTM3U\na.wav\nxing.mp3\n", "playlist"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        write_text_file("other", kinds[i][0]);
        assert_refused(decode(open_file("other"), PLAYBACK), ERROR_NOT_AUDIO, kinds[i][1]);
    }
    synth_ffmpeg("-t 1 -i song.wav a.avi");
    assert_refused(decode(open_file("a.avi"), PLAYBACK), ERROR_NOT_AUDIO, "AVI");
    write_text_file("empty.mp3", "");
    assert_refused(decode(open_file("empty.mp3"), 2), ERROR_NOT_AUDIO, "empty");
    Sound nothing = synth_silence(0);
    synth_write(&nothing, "header.wav");
    assert_refused(decode(open_file("header.wav"), 2), ERROR_NOT_AUDIO, "no samples");
    LIST_RELEASE(&nothing);
    synth_ffmpeg("-f lavfi -i color=s=16x16:d=1:r=1 -c:v mjpeg mute.mov");
    assert_refused(decode(open_file("mute.mov"), PLAYBACK), ERROR_NOT_AUDIO, "no sound");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(analysis_playback_and_download_agree),
        cmocka_unit_test(a_seek_lands_on_its_frame),
        cmocka_unit_test(a_seek_by_the_index_lands_on_its_frame),
        cmocka_unit_test(an_index_at_the_end_needs_the_whole_file),
        cmocka_unit_test(a_failed_download_is_never_taken_for_the_end),
        cmocka_unit_test(length_is_counted_and_not_guessed),
        cmocka_unit_test(pictures_are_not_taken_for_the_audio),
        cmocka_unit_test(a_large_tag_hides_no_format),
        cmocka_unit_test(a_cut_from_a_live_stream_does_not_claim_the_streams_length),
        cmocka_unit_test(what_follows_damage_keeps_its_place),
        cmocka_unit_test(a_change_of_format_midway_keeps_time),
        cmocka_unit_test(joined_files_download_as_they_play),
        cmocka_unit_test(a_seek_keeps_count_across_a_join),
        cmocka_unit_test(every_channel_is_heard_and_damage_is_not),
        cmocka_unit_test(rarer_formats_play_and_count_as_songs),
        cmocka_unit_test(what_is_not_audio_is_named)};
    return cmocka_run_group_tests(tests, encode_song, scratch_leave);
}
