#include "tests/unit/support/scratch.h"

#include "common/base/maths.h"
#include "server/http/endpoint.h"

static void public_urls_are_completed(void **state)
{
    (void)state;
    static const struct {
        const char *listen, *setting, *url;
    } cases[] = {
        {"127.0.0.1:9", "", "https://127.0.0.1:9"},
        {"0.0.0.0:9", "", "https://127.0.0.1:9"},
        {":9", "", "https://127.0.0.1:9"},
        {"[::]:9", "", "https://[::1]:9"},
        {":9", "music.example", "https://music.example:9"},
        {":9", "music.example:70/", "https://music.example:70"},
        {":9", "HTTPS://music.example", "https://music.example"},
        {":9", "http://[fd00::1]:80/a/b//", "http://[fd00::1]:80/a/b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Endpoint endpoint;
        BaseUrl base;
        assert_true(endpoint_parse(cases[i].listen, &endpoint, NULL));
        assert_true(endpoint_public_url(&endpoint, true, cases[i].setting, &base, NULL));
        assert_string_equal(base.url, cases[i].url);
    }
}

static void malformed_ones_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"8443", "a:",  "a:65536", "a:1x",    "[::1",       "[::1]x", "::1",
                                        "a b",  "a,b", "u@a",     "ftp://a", "https://:1", "a/#b",   "a/?b"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Endpoint endpoint = {"127.0.0.1", 9};
        BaseUrl base;
        assert_false(endpoint_public_url(&endpoint, true, texts[i], &base, NULL));
        assert_false(endpoint_parse(texts[i], &endpoint, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(public_urls_are_completed),
                                       cmocka_unit_test(malformed_ones_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
