#include "server/routes/callers.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/boards/roster.h"
#include "server/folder/folder.h"
#include "server/folder/share.h"

#define MINUTE_US (60 * US_PER_SECOND)
/* A file's time is coarse, so a folder that has just changed may change again under the same time. */
#define SETTLED_US (2 * US_PER_SECOND)
#define UNSETTLED_RELOAD_US (10 * US_PER_MS)
#define WARNING_PAUSE_US (10 * US_PER_SECOND)

enum { MOST_VISITORS = 2000 };

typedef struct {
    Caller caller;
    char *token;
    bool is_from_folder;
    bool is_on_every_node; /* it is from the settings */
    /* Each request moves this on by its share of a minute. Once it is a minute ahead, requests are refused.
     */
    int64_t paid_until_us;
    int64_t quiet_until_us; /* for callers_is_warning_due */
} Account;

typedef LIST(Account) AccountList;

struct Callers {
    const char *folder;
    char *tokens_path;
    const ServerSettings *settings;
    pthread_mutex_t lock;
    AccountList accounts;
    LIST(int64_t) revoked;
    bool has_joins; /* players join on this node, so it knows them all */
    int visitors;
    int64_t changed_us;            /* the time that the folder of tokens bears */
    int64_t noticed_us, loaded_us; /* when that time was first seen, and when the folder was last read */
};

static void add_account(AccountList *accounts, const char *name, const char *token, Account account)
{
    text_copy(account.caller.name, sizeof account.caller.name, name);
    int64_t share_id = joined_token_share(token);
    account.caller.token_id = share_id ? share_joined_token_id(token, share_id) : share_token_id(token);
    account.token = text_duplicate(token);
    LIST_PUSH(accounts, account);
}

static void release_accounts(AccountList *accounts)
{
    LIST_EACH(account, accounts) free(account->token);
    LIST_RELEASE(accounts);
}

static bool add_configured(Callers *callers, const char *key, const char *list, Role role, Error *err)
{
    TextList tokens = text_split(list, ", ");
    Account account = {.caller = {.role = role, .kind = role == ROLE_PLAYER ? CALLER_ADDRESS : CALLER_PERSON},
                       .is_on_every_node = true};
    bool ok = true;
    for (size_t i = 0; ok && i < tokens.count; i++) {
        char name[TOKEN_NAME_SIZE];
        snprintf(name, sizeof name, "%s.%zu", key, i + 1);
        ok = token_check(tokens.items[i], key, err);
        add_account(&callers->accounts, name, tokens.items[i], account);
    }
    text_list_release(&tokens);
    return ok;
}

Callers *callers_new(const char *folder, const ServerSettings *settings, Error *err)
{
    Callers *callers = NEW(Callers);
    callers->folder = folder;
    callers->tokens_path = text_format("%s/" TOKENS_FOLDER, folder);
    callers->settings = settings;
    pthread_mutex_init(&callers->lock, NULL);
    char *owner = token_ensure_owner(folder, err);
    if (owner) add_account(&callers->accounts, "owner", owner, (Account){.caller.role = ROLE_OWNER});
    bool ok = owner && add_configured(callers, "auth.owner_token", settings->owner_token, ROLE_OWNER, err) &&
              add_configured(callers, "auth.player_tokens", settings->player_tokens, ROLE_PLAYER, err) &&
              add_configured(callers, "auth.metrics_token", settings->metrics_token, ROLE_MONITOR, err);
    free(owner);
    if (ok) return callers;
    callers_free(callers);
    return NULL;
}

void callers_free(Callers *callers)
{
    if (!callers) return;
    release_accounts(&callers->accounts);
    LIST_RELEASE(&callers->revoked);
    free(callers->tokens_path);
    free(callers);
}

char *callers_address_token(const Callers *callers, Error *err)
{
    TextList shared = text_split(callers->settings->player_tokens, ", ");
    char *token = shared.count ? text_duplicate(shared.items[0])
                               : token_ensure(callers->folder, DEFAULT_PLAYER, TOKEN_FOR_PLAYER, err);
    text_list_release(&shared);
    return token;
}

static Account *find_account(const AccountList *accounts, const char *token)
{
    LIST_EACH(account, accounts)
        if (hash_secrets_equal(account->token, token)) return account;
    return NULL;
}

static Account *find_by_id(const AccountList *accounts, int64_t token_id)
{
    LIST_EACH(account, accounts)
        if (account->caller.token_id == token_id) return account;
    return NULL;
}

static void add_joined(AccountList *accounts, const char *token, Account account)
{
    char file_name[TOKEN_NAME_SIZE];
    joined_token_name(token, file_name);
    char *name = text_format(JOINED_ACCOUNT "%s", file_name);
    add_account(accounts, name, token, account);
    free(name);
}

static void load_folder(Callers *callers, bool is_news)
{
    AccountList accounts = {0};
    LIST_EACH(account, &callers->accounts)
        if (!account->is_from_folder) add_account(&accounts, account->caller.name, account->token, *account);
    TokenEntries entries = token_list(callers->folder);
    LIST_EACH(entry, &entries) {
        callers->has_joins |= entry->use >= TOKEN_JOINED;
        if (entry->use == TOKEN_REMOVED) continue;
        Error err;
        char *token = token_read(callers->folder, entry->name, entry->use, &err);
        const Account *known = token ? find_account(&callers->accounts, token) : NULL;
        Account account = known ? *known : (Account){0};
        account.is_from_folder = true;
        account.caller.role = entry->use == TOKEN_FOR_METRICS ? ROLE_MONITOR : ROLE_PLAYER;
        account.caller.kind = text_equal(entry->name, DEFAULT_PLAYER) ? CALLER_ADDRESS : CALLER_PERSON;
        if (token && entry->use == TOKEN_JOINED)
            add_joined(&accounts, token, account);
        else if (token)
            add_account(&accounts, entry->name, token, account);
        if (!token && is_news) log_warn("%s", err.msg);
        free(token);
    }
    LIST_RELEASE(&entries);
    LIST_EACH(account, &callers->accounts)
        if (!find_by_id(&accounts, account->caller.token_id))
            LIST_PUSH(&callers->revoked, account->caller.token_id);
    release_accounts(&callers->accounts);
    callers->accounts = accounts;
}

static int64_t change_time_us(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ctim.tv_sec * US_PER_SECOND + status.st_ctim.tv_nsec / 1000
                                    : 0;
}

/* Takes the lock, with the accounts up to date. */
static void lock_accounts(Callers *callers)
{
    int64_t changed_us = change_time_us(callers->tokens_path);
    pthread_mutex_lock(&callers->lock);
    int64_t now_us = clock_now_us();
    bool is_news = changed_us != callers->changed_us;
    if (is_news) callers->noticed_us = now_us;
    bool is_unsettled = callers->loaded_us < callers->noticed_us + SETTLED_US;
    if (!is_news && !(is_unsettled && now_us > callers->loaded_us + UNSETTLED_RELOAD_US)) return;
    callers->changed_us = changed_us;
    callers->loaded_us = now_us;
    load_folder(callers, is_news);
}

static bool refuse_token(Error *err)
{
    return error_set(err, ERROR_UNAUTHORIZED,
                     "the token is wrong or has been revoked; ask the server's owner for its address");
}

/* The owner's token from the settings if there is one, as it outlasts any address. Otherwise the address. */
static const Account *find_signer(const Callers *callers, int64_t share_id)
{
    const Account *address = NULL;
    LIST_EACH(account, &callers->accounts) {
        if (account->is_on_every_node && account->caller.role == ROLE_OWNER) return account;
        if (!address && share_id_of(account->caller.token_id) == share_id) address = account;
    }
    return address;
}

bool callers_make_joined_token(Callers *callers, const Caller *caller, char token[static JOINED_TOKEN_SIZE],
                               Error *err)
{
    lock_accounts(callers);
    int64_t share_id = share_id_of(caller->token_id);
    const Account *signer = find_signer(callers, share_id);
    if (signer) joined_token_make(share_id, signer->token, token);
    pthread_mutex_unlock(&callers->lock);
    return signer || refuse_token(err);
}

void callers_read_folder(Callers *callers)
{
    pthread_mutex_lock(&callers->lock);
    load_folder(callers, false);
    pthread_mutex_unlock(&callers->lock);
}

char *callers_address(Callers *callers, const Caller *caller, Error *err)
{
    lock_accounts(callers);
    const Account *account = find_by_id(&callers->accounts, caller->token_id);
    if (!account) refuse_token(err);
    char *address = account ? address_read(callers->folder, account->token, err) : NULL;
    pthread_mutex_unlock(&callers->lock);
    if (!address && err->code == ERROR_NOT_FOUND)
        error_fill(err, ERROR_UNAVAILABLE, "the server is starting");
    return address;
}

/* A visitor may do no more than the address that they joined through: they have no name here. */
static Account *admit_visitor(Callers *callers, const char *token)
{
    const Account *signer = find_signer(callers, joined_token_share(token));
    if (callers->has_joins || callers->visitors == MOST_VISITORS || !signer || !signer->is_on_every_node ||
        signer->caller.role > ROLE_PLAYER || !joined_token_is_signed(token, signer->token))
        return NULL;
    callers->visitors++;
    add_joined(&callers->accounts, token, (Account){.caller = {.role = ROLE_PLAYER, .kind = CALLER_VISITOR}});
    return &LIST_LAST(&callers->accounts);
}

/* An address's rate is divided among those of its tokens that have requests still to pay for. */
static int count_sharers(const Callers *callers, const Account *own, int64_t now_us)
{
    int count = 1;
    LIST_EACH(other, &callers->accounts)
        count += other != own && other->paid_until_us > now_us &&
                 share_id_of(other->caller.token_id) == share_id_of(own->caller.token_id);
    return count;
}

static bool charge(const Callers *callers, Account *account, Caller *out, Error *err)
{
    int per_minute = callers->settings->requests_per_minute;
    *out = account->caller;
    if (account->caller.role == ROLE_OWNER || per_minute == 0) return true;
    int64_t now_us = clock_now_us();
    int sharers = MIN(count_sharers(callers, account, now_us), per_minute);
    int64_t paid_until_us = MAX(account->paid_until_us, now_us) + MINUTE_US * sharers / per_minute;
    if (paid_until_us <= now_us + MINUTE_US) {
        account->paid_until_us = paid_until_us;
        return true;
    }
    out->retry_after_s = (int)ceil((double)(paid_until_us - now_us - MINUTE_US) / US_PER_SECOND);
    return error_set(err, ERROR_RATE_LIMITED,
                     "this token may make %d requests a minute (limit.rate%s); wait %d s",
                     per_minute / sharers, sharers > 1 ? ", divided among the players of its address" : "",
                     out->retry_after_s);
}

bool callers_admit(Callers *callers, const char *token, Caller *out, Error *err)
{
    *out = (Caller){.role = ROLE_ANYONE};
    if (!token)
        return error_set(err, ERROR_UNAUTHORIZED,
                         "no token was sent; add the header Authorization: Bearer TOKEN");
    if (strstr(token, "token="))
        return error_set(err, ERROR_UNAUTHORIZED,
                         "that is a whole address; the token is the part between #token= and &");
    lock_accounts(callers);
    Account *account = find_account(&callers->accounts, token);
    if (!account) account = admit_visitor(callers, token);
    bool ok = account ? charge(callers, account, out, err) : refuse_token(err);
    pthread_mutex_unlock(&callers->lock);
    return ok;
}

bool callers_check_still_valid(Callers *callers, const Caller *caller, Error *err)
{
    lock_accounts(callers);
    bool is_valid = find_by_id(&callers->accounts, caller->token_id) != NULL;
    pthread_mutex_unlock(&callers->lock);
    return is_valid || refuse_token(err);
}

int64_t callers_next_revoked(Callers *callers)
{
    lock_accounts(callers);
    int64_t token_id = callers->revoked.count ? callers->revoked.items[--callers->revoked.count] : 0;
    pthread_mutex_unlock(&callers->lock);
    return token_id;
}

bool callers_is_warning_due(Callers *callers, int64_t token_id)
{
    pthread_mutex_lock(&callers->lock);
    Account *account = find_by_id(&callers->accounts, token_id);
    bool is_due = account && clock_now_us() >= account->quiet_until_us;
    if (is_due) account->quiet_until_us = clock_now_us() + WARNING_PAUSE_US;
    pthread_mutex_unlock(&callers->lock);
    return is_due;
}
