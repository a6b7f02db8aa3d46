/* Filters and sorts a listing's albums, playlists, artists, genres or folders. */
#include "server/catalogue/listing.h"

#include <inttypes.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/catalogue/paging.h"

/* Groups that have a song by one artist, or of one genre. */
typedef struct {
    uint64_t key;
    bool *has_song; /* NULL if nothing is asked for */
} NameFilter;

static NameFilter name_filter(const Listing *listing, GroupKind kind, const char *name)
{
    if (!name) return (NameFilter){0};
    NameFilter filter = {name_key(name), NEW_ARRAY(bool, listing->songs.count + 1)};
    const Group *group = groups_find(&listing->groups[kind], filter.key);
    if (group)
        LIST_EACH(song, &group->songs) filter.has_song[*song] = true;
    return filter;
}

static bool passes(const NameFilter *filter, const Group *group, const Name *own_name)
{
    if (!filter->has_song || own_name->key == filter->key) return true;
    LIST_EACH(song, &group->songs)
        if (filter->has_song[*song]) return true;
    return false;
}

static uint32_t sort_value(const Listing *listing, const GroupQuery *query, const Group *group)
{
    SortBy by = query->sort.by;
    if (by == SORT_ARTIST || (by == SORT_USUAL && query->kind == GROUP_ALBUM))
        return group->artist ? group->artist_rank : NOWHERE;
    if (by == SORT_ADDED) return value_of_date(group->added_s);
    if (by == SORT_TRACKS) return (uint32_t)MIN(group->tracks, INT32_MAX);
    if (by == SORT_RANDOM) return key_of_pair(query->sort.seed, group->key) & INT32_MAX;
    return listing->names.all.items[group->name].rank;
}

static Hits collect(const Listing *listing, const GroupQuery *query, uint32_t parent)
{
    const Name *names = listing->names.all.items;
    NameFilter artist = name_filter(listing, GROUP_ARTIST, query->artist),
               genre = name_filter(listing, GROUP_GENRE, query->genre);
    TextList words = {0};
    if (query->words) names_add_sought(&words, query->words);
    uint32_t *found = names_find_words(&listing->names, &words);
    uint32_t wanted = (uint32_t)((UINT64_C(1) << MIN(words.count, MOST_SOUGHT_WORDS)) - 1);
    Hits hits = {0};
    const Groups *groups = &listing->groups[query->kind];
    LIST_EACH(group, &groups->all) {
        if (group->parent != parent || (query->sources && !(query->sources & SOURCE_BIT(group->source))) ||
            (found && wanted & ~(found[group->name] | found[group->artist])) ||
            !passes(&artist, group, &names[group->artist]) || !passes(&genre, group, &names[group->genre]))
            continue;
        LIST_PUSH(&hits, hit_make(sort_value(listing, query, group), query->sort.is_reversed,
                                  (uint32_t)(group - groups->all.items)));
    }
    free(found);
    text_list_release(&words);
    free(artist.has_song);
    free(genre.has_song);
    return hits;
}

static ListedGroup describe(const Listing *listing, const Group *group)
{
    ListedGroup listed = {.source = group->source,
                          .tracks = group->tracks,
                          .missing = group->missing,
                          .children = group->children,
                          .duration_s = group->duration_s,
                          .path = group->path ? text_valid(group->path) : NULL};
    snprintf(listed.id, sizeof listed.id, "%016" PRIx64, group->key);
    if (group->remote_id) text_copy(listed.id, sizeof listed.id, group->remote_id);
    text_copy(listed.name, sizeof listed.name, listing->names.all.items[group->name].text);
    text_copy(listed.artist, sizeof listed.artist, listing->names.all.items[group->artist].text);
    text_copy(listed.cover_id, sizeof listed.cover_id,
              group->songs.count ? listing->songs.items[group->songs.items[0]].id : group->cover_id);
    return listed;
}

static uint64_t group_key(const void *groups, uint32_t place)
{
    return ((const Group *)groups)[place].key;
}

bool listing_find_groups(const Listing *listing, const GroupQuery *query, GroupPage *out, Error *err)
{
    const Groups *groups = &listing->groups[query->kind];
    uint32_t parent =
        query->parent_id ? key_map_get(&groups->by_key, group_key_of_id(query->parent_id)) : NOWHERE;
    if (query->parent_id && parent == NOWHERE)
        return error_set(err, ERROR_NOT_FOUND, "no folder has the id \"%.80s\"", query->parent_id);
    Hits hits = collect(listing, query, parent);
    PagedThings things = {&groups->by_key, group_key, groups->all.items, true};
    bool ok = paging_select(&hits, &query->page, &things, &out->info, err);
    for (size_t i = 0; ok && i < hits.count; i++)
        LIST_PUSH(&out->groups, describe(listing, &groups->all.items[hit_place(hits.items[i])]));
    LIST_RELEASE(&hits);
    return ok;
}

void group_page_release(GroupPage *page)
{
    LIST_EACH(group, &page->groups) free(group->path);
    LIST_RELEASE(&page->groups);
}
