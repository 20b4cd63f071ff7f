#include "runtime.h"
#include "sample.h"

void **source_cache_slot(struct source_cache *cache, const char *source) {
    for (size_t i = 0; i < sizeof cache->sources / sizeof *cache->sources; i++) {
        if (!cache->sources[i]) cache->sources[i] = source;
        if (cache->sources[i] == source) return &cache->built[i];
    }
    sample_fail("struct source_cache needs room for more sources");
}
