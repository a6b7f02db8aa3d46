#include <stdio.h>

#include "common/audio/picture.h"
#include "common/audio/tags.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/synth.h"

#define TAGS "-metadata title=夜 -metadata artist=Motörhead -metadata album=Live"
#define COVER "-map 0 -map 1 -disposition:v attached_pic -c:v"

static int make_files(void **state)
{
    scratch_enter(state);
    const char *inputs = "-f lavfi -i sine=d=3 -f lavfi -i color=red:s=90x60:d=1:r=1";
    synth_ffmpeg("%s " TAGS " " COVER " png a.mp3 " TAGS " " COVER " mjpeg a.m4a " TAGS " " COVER
                 " png a.flac " TAGS " -vn a.ogg " TAGS " -vn a.opus " TAGS " -vn a.webm " TAGS " -vn a.wav",
                 inputs);
    synth_ffmpeg("%s -write_xing 0 -vn bare.mp3 -vn bare.aac -metadata:s title=Stereo -vn named.webm "
                 "-metadata album_artist=Various -metadata title=caf\xe9 -vn odd.flac "
                 "-map 1 a.png -map 1 a.jpg -map 1 a.gif -map 1 a.bmp -map 1 a.webp",
                 inputs);
    return 0;
}

static AudioTags tags_of(const char *path)
{
    AudioInput input;
    AudioTags tags;
    assert_true(audio_input_open(path, &input, NULL));
    assert_true(tags_read(&input, &tags, NULL));
    audio_input_close(&input);
    return tags;
}

static void each_container_gives_its_tags(void **state)
{
    (void)state;
    const char *files[][2] = {{"a.mp3", "audio/mpeg"}, {"a.m4a", "audio/mp4"},  {"a.flac", "audio/flac"},
                              {"a.ogg", "audio/ogg"},  {"a.opus", "audio/ogg"}, {"a.webm", "audio/webm"},
                              {"a.wav", "audio/wav"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        AudioTags tags = tags_of(files[i][0]);
        assert_string_equal(tags.title, "夜");
        assert_string_equal(tags.artist, "Motörhead");
        assert_string_equal(tags.album, "Live");
        assert_string_equal(tags.media_type, files[i][1]);
        assert_float_equal(tags.duration_s, 3, 0.1);
        assert_int_equal(tags.has_cover, i < 3);
    }
}

static void missing_and_odd_tags_are_harmless(void **state)
{
    (void)state;
    assert_float_equal(tags_of("bare.mp3").duration_s, 3, 0.1);
    assert_float_equal(tags_of("bare.aac").duration_s, 3, 0.3);
    AudioTags named = tags_of("named.webm"), odd = tags_of("odd.flac");
    assert_string_equal(named.title, "");
    assert_string_equal(odd.title, "caf\uFFFD");
    assert_string_equal(odd.artist, "Various");
}

/* Frees the bytes. */
static void assert_red(uint8_t *bytes, size_t size, int max_side, int width, int height)
{
    Picture picture;
    assert_true(picture_decode(bytes, size, max_side, &picture, NULL));
    assert_int_equal(picture.width, width);
    assert_int_equal(picture.height, height);
    const uint8_t *last = picture.rgba + 4L * (width * height - 1);
    assert_true(last[0] > 235 && last[1] < 20 && last[2] < 20 && last[3] == 255);
    free(picture.rgba);
    free(bytes);
}

static void cover_art_comes_out_as_it_went_in(void **state)
{
    (void)state;
    const char *files[][2] = {
        {"a.mp3", "image/png"}, {"a.m4a", "image/jpeg"}, {"a.flac", "image/png"}, {"a.wav"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        AudioInput input;
        CoverArt cover;
        Error err = {0};
        assert_true(audio_input_open(files[i][0], &input, NULL));
        if (tags_read_cover(&input, &cover, &err)) {
            assert_string_equal(cover.media_type, files[i][1]);
            assert_red(cover.bytes, cover.size, 512, 90, 60);
        }
        assert_int_equal(err.code, files[i][1] ? ERROR_NONE : ERROR_NOT_FOUND);
        audio_input_close(&input);
    }
}

static void pictures_shrink_in_proportion_and_bad_ones_are_refused(void **state)
{
    (void)state;
    const char *files[] = {"a.png", "a.jpg", "a.gif", "a.bmp", "a.webp"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size;
        uint8_t *bytes = (uint8_t *)files_read(files[i], 1 << 20, &size, NULL);
        Picture picture;
        Error err;
        assert_false(picture_decode(bytes, 12, 33, &picture, &err));
        assert_text_has(err.msg, "damaged");
        assert_false(picture_decode(bytes + 1, size - 1, 33, &picture, &err));
        assert_text_has(err.msg, "not a JPEG");
        assert_red(bytes, size, 33, 33, 22);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_container_gives_its_tags), cmocka_unit_test(missing_and_odd_tags_are_harmless),
        cmocka_unit_test(cover_art_comes_out_as_it_went_in),
        cmocka_unit_test(pictures_shrink_in_proportion_and_bad_ones_are_refused)};
    return cmocka_run_group_tests(tests, make_files, scratch_leave);
}
