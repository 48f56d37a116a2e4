#include "base/memo.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/store.h"

static char *key_of(const sf_memo *memo, size_t *bytes) {
    const void *pieces[] = {sf_build_id, memo->kind, memo->inputs[0].start, memo->inputs[1].start};
    size_t sizes[] = {strlen(sf_build_id), strlen(memo->kind) + 1, memo->inputs[0].bytes,
                      memo->inputs[1].bytes};
    char *key = malloc(sizes[0] + sizes[1] + sizes[2] + sizes[3]);
    *bytes = 0;
    for (int i = 0; key && i < SF_COUNT(pieces); *bytes += sizes[i++])
        if (sizes[i] > 0)
            memcpy(key + *bytes, pieces[i], sizes[i]);
    return key;
}

void *sf_memo_get(const sf_memo *memo, size_t *bytes) {
    sf_store store = sf_user_store();
    size_t key_bytes;
    char *key = key_of(memo, &key_bytes);
    void *result = key ? sf_store_get(&store, key, key_bytes, bytes) : NULL;
    free(key);
    return result;
}

void sf_memo_put(const sf_memo *memo, const void *result, size_t bytes) {
    sf_store store = sf_user_store();
    size_t key_bytes;
    char *key = key_of(memo, &key_bytes);
    if (key)
        sf_store_put(&store, key, key_bytes, result, bytes);
    free(key);
}
