// Prints a replay's summary as text.
#include "cli/replay.h"

#include "replay/format.h"

#include <stdio.h>
#include <string.h>

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static bool is_set(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static const char *explain_ending(const char *ending) {
    static const char *const sentences[][2] = {
        {TBX_ENDING_FINISHED, "the round was played out"},
        {TBX_ENDING_ABANDONED, "the round stopped before it was over"},
        {TBX_ENDING_TOO_LARGE, "recording stopped at the limit on size"},
        {TBX_ENDING_DISK, "recording stopped, since the disk fell behind"},
        {"cut", "the file is cut off, or is still being written"},
    };
    for (size_t index = 0; index < TBX_COUNT(sentences); index++)
        if (strcmp(ending, sentences[index][0]) == 0) return sentences[index][1];
    return ending;
}

static void print_winner(const json_t *winner) {
    size_t index;
    json_t *each;
    if (json_object_get(winner, "players"))
        json_array_foreach(json_object_get(winner, "players"), index, each)
            printf("%-10s\"%s\"\n", index ? "" : "Winners", text_at(each, "name"));
    else if (json_object_get(winner, "team"))
        printf("Winner    team %s\n", text_at(winner, "team"));
    else if (json_object_get(winner, "player"))
        printf("Winner    \"%s\"\n", text_at(winner, "name"));
    else
        printf("Winner    %s\n", is_set(winner, "everyone") ? "everyone" : "none");
}

static void print_scores(const json_t *summary) {
    size_t index;
    json_t *each;
    if (number_at(summary, "score")) printf("Score     %lld\n", number_at(summary, "score"));
    json_array_foreach(json_object_get(summary, "teams"), index, each)
        printf("%-10s%6lld  %s\n", index ? "" : "Teams", number_at(each, "score"), text_at(each, "name"));
    json_array_foreach(json_object_get(summary, "players"), index, each)
        printf("%-10s%6lld  \"%s\"%s%s%s%s\n", index ? "" : "Players", number_at(each, "score"),
               text_at(each, "name"), *text_at(each, "team") ? ", " : "", text_at(each, "team"),
               is_set(each, "bot") ? ", a bot" : "", is_set(each, "left") ? ", left" : "");
}

static void print_events(json_t *events) {
    const char *type, *before = "Events    ";
    json_t *count;
    json_object_foreach(events, type, count) {
        if (json_integer_value(count) == 0) continue;
        printf("%s%lld %s", before, (long long)json_integer_value(count), type);
        before = ", ";
    }
    if (*before == ',') putchar('\n');
}

void tbx_replay_print(const json_t *summary) {
    const char *level = text_at(summary, "level");
    printf("Replay    %s\n", text_at(summary, "id"));
    printf("Game      %s%s%s\n", text_at(summary, "game"), *level ? ", " : "", level);
    printf("Round     %lld of match %s\n", number_at(summary, "round"), text_at(summary, "match"));
    printf("Length    %.1f s: %lld ticks from tick %lld\n",
           json_real_value(json_object_get(summary, "seconds")), number_at(summary, "ticks"),
           number_at(summary, "first_tick"));
    printf("Ending    %s\n", explain_ending(text_at(summary, "ending")));
    print_winner(json_object_get(summary, "winner"));
    print_scores(summary);
    print_events(json_object_get(summary, "events"));
    const json_t *verification = json_object_get(summary, "verification");
    if (is_set(verification, "verified"))
        printf("Verified  all %lld ticks have the recorded hash\n", number_at(verification, "ticks"));
}
