// The database as one web page that needs no other file and no network.
#pragma once

#include "analyzer/base/text.h"
#include "reports/store/store.h"

// Appends the page to `text`. Its paths are relative to `root`.
void html_write(Text *text, Store *store, const char *root, const RuleCatalogue *rules);
