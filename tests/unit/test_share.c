/* However many join through an address, they take about its share, and none can shut the others out. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "server/folder/share.h"

enum { CAPACITY = 256, MOST_HOLDERS = 64 };

typedef struct {
    int64_t token_ids[MOST_HOLDERS], held[MOST_HOLDERS];
    int count;
} Holders;

static int64_t take_all(Holders *holders, int64_t token_id)
{
    int own = holders->count++;
    holders->token_ids[own] = token_id;
    for (;; holders->held[own]++) {
        ShareTally tally = {.token_id = token_id};
        for (int i = 0; i < holders->count; i++) share_count(&tally, holders->token_ids[i], holders->held[i]);
        if (!share_has_room(&tally, CAPACITY, 1)) return holders->held[own];
    }
}

static int64_t joined_id(int number)
{
    return share_joined_token_id((char[]){(char)('0' + number), '\0'},
                                 share_id_of(share_token_id("address")));
}

static void fifty_players_leave_as_much_as_their_address_would(void **state)
{
    (void)state;
    Holders holders = {0};
    assert_int_equal(take_all(&holders, joined_id(0)), 64);
    assert_int_equal(take_all(&holders, joined_id(1)), 32);
    for (int number = 2; number < 50; number++) take_all(&holders, joined_id(number));
    assert_int_equal(take_all(&holders, share_token_id("address")), 0);
    assert_int_equal(take_all(&holders, share_token_id("friend")), 64);
}

static void the_address_leaves_its_players_a_quarter(void **state)
{
    (void)state;
    Holders holders = {0};
    assert_int_equal(take_all(&holders, share_token_id("address")), 128);
    assert_int_equal(take_all(&holders, joined_id(0)), 16);
    assert_int_equal(take_all(&holders, joined_id(1)), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_players_leave_as_much_as_their_address_would),
        cmocka_unit_test(the_address_leaves_its_players_a_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
