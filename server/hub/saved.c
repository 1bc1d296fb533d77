#include "hub/saved.h"

#include <stdio.h>
#include <string.h>

tbx_lease *tbx_lease_new(const char *game, const char *account) {
    return tbx_clone(&(tbx_lease){2, tbx_saved_key_of(game, account)}, sizeof(tbx_lease));
}

void tbx_lease_release(tbx_lease *lease) {
    if (!lease || atomic_fetch_sub(&lease->references, 1) > 1) return;
    free(lease->value.items);
    free(lease->refused);
    free(lease);
}

void tbx_saved_writes_free(tbx_saved_writes *writes) {
    TBX_EACH (tbx_saved_write, write, writes) free(write->value.items);
    free(writes->items);
    *writes = (tbx_saved_writes){0};
}

tbx_saved_key tbx_saved_key_of(const char *game, const char *account) {
    tbx_saved_key key = {0};
    snprintf(key.game, sizeof key.game, "%s", game);
    snprintf(key.account, sizeof key.account, "%s", account);
    return key;
}

bool tbx_same_saved_key(const tbx_saved_key *a, const tbx_saved_key *b) {
    return strcmp(a->account, b->account) == 0 && strcmp(a->game, b->game) == 0;
}

tbx_revision tbx_revision_of(const char *text) {
    tbx_revision revision = {0};
    snprintf(revision.text, sizeof revision.text, "%s", text);
    return revision;
}

bool tbx_revision_is_deletion(const tbx_revision *revision) {
    return strncmp(revision->text, TBX_DELETED, strlen(TBX_DELETED)) == 0;
}

bool tbx_revisions_share_seat(const tbx_revision *a, const tbx_revision *b) {
    size_t size = strcspn(a->text, ".");
    return a->text[size] && strncmp(a->text, b->text, size + 1) == 0;
}

static long long number_of(const tbx_revision *revision) {
    return strtoll(revision->text + strcspn(revision->text, ".") + 1, NULL, 10);
}

tbx_write_order tbx_order_of_write(const tbx_saved_write *write, const tbx_revision *stored) {
    if (tbx_revisions_share_seat(&write->revision, stored))
        return number_of(&write->revision) > number_of(stored) ? TBX_WRITE_APPLIES : TBX_WRITE_REPEATS;
    bool applies = strcmp(write->base.text, stored->text) == 0 || tbx_revision_is_deletion(&write->revision);
    return applies ? TBX_WRITE_APPLIES : TBX_WRITE_IS_STALE;
}
