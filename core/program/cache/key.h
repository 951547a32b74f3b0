/* What decides a compile's result. */
#ifndef FERRY_CORE_PROGRAM_CACHE_KEY_H
#define FERRY_CORE_PROGRAM_CACHE_KEY_H

#include "entry.h"

/* Portable source is given without its layer. False when the plugin cannot name its compiler. */
bool ferry_cache_key_make(ferry_device *device, const ferry_plugin_source *source,
                          ferry_cache_key *key);

#endif
