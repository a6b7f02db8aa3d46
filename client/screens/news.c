/* The news and the song of the day: as rows, and as a card of the first screen. */
#include "client/screens/friends.h"
#include "client/screens/stack.h"
#include "common/base/clock.h"

enum { PADDING = 14, FOOT_HEIGHT = 52, CARD_ROWS = 3, CARD_GAP = 12, ICON_ROOM = 46, WIDE_ROW = 500 };

typedef struct {
    Icon icon;
    Colour accent;
    const char *name;
    char deed[64], detail[3 * SONG_TEXT_SIZE];
    Figure age;
} Row;

static size_t count_records(const NewsView *news)
{
    size_t count = 0;
    while (count < news->items.count && news->items.items[count].took_record) count++;
    return count;
}

size_t news_row_count(const Screens *screens)
{
    const NewsView *news = &screens->view->friends.news;
    return news->items.count + (news->song_of_the_day.id[0] != '\0');
}

/* The song of the day, which is given as NULL, comes after the latest record that was taken. */
static const NewsItem *item_at(const NewsView *news, size_t index)
{
    size_t place = news->song_of_the_day.id[0] ? MIN(count_records(news), 1) : SIZE_MAX;
    return index == place ? NULL : &news->items.items[index - (index > place)];
}

static Row describe_song(const SongRef *song)
{
    Row row = {ICON_NOTE, THEME_CYAN, .name = "Song of the day"};
    FORMAT(row.detail, "%s%s%s", song->title, song->artist[0] ? " · " : "", song->artist);
    return row;
}

static Row describe_item(const NewsItem *item, bool is_wide)
{
    const Score *score = &item->score;
    Row row = {item->took_record ? ICON_CROWN : ICON_GHOST,
               item->took_record ? THEME_GOLD
               : item->is_new    ? THEME_PINK
                                 : THEME_MUTED,
               .name = score->player,
               .age = format_age(clock_wall_us() / US_PER_SECOND - score->played_at_s)};
    FORMAT(row.deed, " scored %s", format_score(score->points).text);
    if (item->took_record) FORMAT(row.deed, " took your record");
    if (item->took_record && is_wide)
        FORMAT_MORE(row.deed, " by %s", format_score(score->points - item->your_points).text);
    FORMAT(row.detail, "%s · %s, %s", item->song.title, level_mode_names[item->mode],
           difficulty_names[item->difficulty]);
    return row;
}

void news_row(Screens *screens, Box box, size_t index)
{
    Ui *ui = screens->ui;
    const NewsView *news = &screens->view->friends.news;
    const NewsItem *item = item_at(news, index);
    bool is_wide = box.w >= WIDE_ROW;
    Row row = item ? describe_item(item, is_wide) : describe_song(&news->song_of_the_day);
    char key[32], name[PLAYER_NAME_SIZE + sizeof row.deed];
    FORMAT(name, "%s%s", row.name, item && item->took_record ? " took your record" : row.deed);
    FORMAT(key, "news %lld", item ? (long long)item->score.id : 0);
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .key = key});
    float y = box_centre(box).y, room = box.w - ICON_ROOM - 14;
    Colour quiet = colour_blend(THEME_MUTED, THEME_TEXT, state.light);
    decor_control(ui, box, state.light);
    icon_draw(ui->canvas, row.icon, (Point){box.x + 24, y}, 22, row.accent);
    float age_width = is_wide ? 12 + text_draw(ui->writer, (Point){box_right(box) - 16, y - 10}, row.age.text,
                                               STYLE_SMALL(quiet, .align = ALIGN_RIGHT))
                              : 0;
    friends_draw_named(ui, (Point){box.x + ICON_ROOM, y - 10}, row.name, row.deed,
                       STYLE_SMALL(item && item->took_record ? THEME_GOLD : THEME_WHITE, .face = FACE_BOLD,
                                   .max_width = room - age_width));
    text_draw(ui->writer, (Point){box.x + ICON_ROOM, y + 12}, row.detail,
              STYLE_SMALL(quiet, .max_width = room));
    if (!ui_activated(ui, state)) return;
    if (item)
        HUB_POST(screens->hub, REQUEST_OPEN_CHALLENGE, .score_id = item->score.id);
    else
        HUB_POST(screens->hub, REQUEST_LOAD_SONG, .song = news->song_of_the_day);
}

static void friends_button(Screens *screens, Box box)
{
    if (widget_button(screens->ui, box, ICON_FRIENDS, "Friends")) stack_open(screens, &screen_friends);
}

/* One row, with the button beside it. */
static void strip(Screens *screens, Box *column)
{
    Box row = {column->x, box_bottom(*column) - NEWS_ROW_HEIGHT, column->w, NEWS_ROW_HEIGHT};
    Box button = {box_right(row) - 150, row.y, 150, row.h};
    bool has_row = news_row_count(screens) > 0;
    if (has_row) news_row(screens, (Box){row.x, row.y, row.w - button.w - WIDGET_GAP, row.h}, 0);
    friends_button(screens, has_row ? button : row);
    column->h -= row.h + CARD_GAP;
}

void news_card(Screens *screens, Box *column)
{
    Ui *ui = screens->ui;
    const FriendsView *friends = &screens->view->friends;
    float room = column->h - FOOT_HEIGHT - PADDING;
    if (friends->player.state == PLAYER_ALONE || friends->player.state == PLAYER_UNKNOWN || room < 0) return;
    if (ui->upright) {
        strip(screens, column);
        return;
    }
    size_t rows = MIN(news_row_count(screens), MIN((size_t)(room / NEWS_ROW_STEP), CARD_ROWS));
    float height = FOOT_HEIGHT + (float)(rows * NEWS_ROW_STEP) + PADDING;
    Box card = {column->x, box_bottom(*column) - height, column->w, height};
    Box inside = box_inset(card, PADDING, PADDING);
    Box button = {box_right(inside) - 140, box_bottom(inside) - 38, 140, 38}; /* where news cannot move it */
    column->h -= card.h + CARD_GAP;
    decor_panel(ui, card, count_records(&friends->news) ? THEME_GOLD : THEME_VIOLET);
    text_draw(ui->writer, (Point){inside.x + 6, box_centre(button).y},
              friends->player.state == PLAYER_JOINED ? friends->player.name : "Not joined",
              STYLE_STRONG(THEME_TEXT, .max_width = inside.w - button.w - 16));
    for (size_t i = 0; i < rows; i++)
        news_row(screens, (Box){inside.x, inside.y + (float)(i * NEWS_ROW_STEP), inside.w, NEWS_ROW_HEIGHT},
                 i);
    friends_button(screens, button);
}
