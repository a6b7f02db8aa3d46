#include "client/net/link_meter.h"
#include "client/song/pace.h"
#include "common/base/clock.h"
#include "common/base/opus_copy.h"
#include "tests/unit/support/playing.h"

#define MBIT 125e3 /* bytes a second */
#define FLAC_BYTES 45e6
#define MP3_BYTES 9.6e6 /* at 320 kbit/s */
#define SONG_S 240.0

enum { RECORD_BYTES = 16384 };

static void feed(LinkMeter *meter, double seconds, double bytes_per_s, Arrival how)
{
    how.size_bytes = RECORD_BYTES;
    for (int records = (int)(seconds * bytes_per_s / RECORD_BYTES); records > 0; records--) {
        how.at_us = meter->last_us + (int64_t)(RECORD_BYTES * US_PER_SECOND / bytes_per_s);
        link_meter_add(meter, how);
    }
}

static void test_the_meter_follows_the_link_and_not_the_source(void **state)
{
    (void)state;
    LinkMeter meter = {0};
    feed(&meter, 10, MBIT / 2, (Arrival){.more_is_waiting = false});
    assert_false(link_meter_has_settled(&meter, 0));
    assert_near(link_meter_bytes_per_s(&meter), 0, 0);
    feed(&meter, 2, 10 * MBIT, (Arrival){.more_is_waiting = true});
    assert_true(link_meter_has_settled(&meter, 0));
    assert_near(link_meter_bytes_per_s(&meter) / MBIT, 10, 0.1);
    feed(&meter, 2, 5 * MBIT, (Arrival){.more_is_waiting = true, .was_shared = true});
    assert_near(link_meter_bytes_per_s(&meter) / MBIT, 10, 0.1);
    feed(&meter, 12, MBIT, (Arrival){.more_is_waiting = true});
    assert_near(link_meter_bytes_per_s(&meter) / MBIT, 1, 0.1);
}

static void test_a_distant_fast_server_gets_time_to_speed_up(void **state)
{
    (void)state;
    const int64_t round_trip_us = 150 * US_PER_MS;
    LinkMeter meter = {0};
    Pace pace = {.total_bytes = FLAC_BYTES, .duration_s = SONG_S};
    for (int trip = 0; trip < 8; trip++) {
        for (int record = 0; record < 1 << trip; record++) {
            link_meter_add(&meter, (Arrival){(trip + 1) * round_trip_us + record, RECORD_BYTES, true, false});
            pace.done_bytes += RECORD_BYTES;
            pace.link_bytes_per_s = link_meter_bytes_per_s(&meter);
            assert_false(link_meter_has_settled(&meter, round_trip_us) && pace_opus_starts_sooner(&pace));
        }
    }
}

static void test_the_copy_is_for_links_that_need_it(void **state)
{
    (void)state;
    assert_true(pace_opus_starts_sooner(&(Pace){0, FLAC_BYTES, SONG_S, MBIT, false}));
    assert_true(pace_opus_starts_sooner(&(Pace){0, FLAC_BYTES, SONG_S, 2 * MBIT, false}));
    assert_false(pace_opus_starts_sooner(&(Pace){0, FLAC_BYTES, SONG_S, 4 * MBIT, false}));
    assert_false(pace_opus_starts_sooner(&(Pace){0.99 * FLAC_BYTES, FLAC_BYTES, SONG_S, MBIT, false}));
    assert_false(pace_opus_starts_sooner(&(Pace){0, MP3_BYTES, SONG_S, MBIT, false}));
    assert_true(pace_opus_starts_sooner(&(Pace){0, MP3_BYTES, SONG_S, MBIT, .needs_all = true}));
    assert_false(pace_opus_starts_sooner(&(Pace){0, SONG_S * 8000, SONG_S, MBIT / 20, false}));
    assert_false(pace_opus_starts_sooner(&(Pace){0, FLAC_BYTES, 0, MBIT, false}));

    Pace slowed = {FLAC_BYTES / 4, FLAC_BYTES, SONG_S, MBIT / 2, false};
    assert_false(pace_opus_must_take_over(&slowed, 10));
    assert_true(pace_opus_must_take_over(&slowed, 40));
    slowed.link_bytes_per_s = 2 * MBIT;
    assert_false(pace_opus_must_take_over(&slowed, 59));
}

static void test_a_safe_start_never_runs_dry(void **state)
{
    (void)state;
    const double sizes[] = {FLAC_BYTES, MP3_BYTES, SONG_S * OPUS_COPY_BYTES_PER_S};
    for (int size = 0; size < 3; size++) {
        for (int speed = 1; speed <= 100; speed++) {
            Pace pace = {0, sizes[size], SONG_S, speed * speed * MBIT / 100, false};
            while (!pace_is_safe(&pace)) pace.done_bytes += pace.total_bytes / 4096;
            /* Even if the link then loses a sixth of its speed. */
            for (int played_s = 0; pace.done_bytes < pace.total_bytes; played_s++) {
                assert_true(pace_arrived_s(&pace) >= played_s + 2);
                pace.done_bytes += pace.link_bytes_per_s * 5 / 6;
            }
        }
    }
    assert_true(pace_is_safe(&(Pace){MBIT / 4, SONG_S * OPUS_COPY_BYTES_PER_S, SONG_S, MBIT, false}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_meter_follows_the_link_and_not_the_source),
                                       cmocka_unit_test(test_a_distant_fast_server_gets_time_to_speed_up),
                                       cmocka_unit_test(test_the_copy_is_for_links_that_need_it),
                                       cmocka_unit_test(test_a_safe_start_never_runs_dry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
