// The database as one web page that needs no other file and no network.
#pragma once

#include "analyzer/base/text.h"
#include "reports/store/store.h"

// Appends the page to `text`. Its paths are relative to `root`. `database` is what its commands give to --db, or NULL.
void html_write(Text *text, Store *store, const char *root, const char *database, const RuleCatalogue *rules);
