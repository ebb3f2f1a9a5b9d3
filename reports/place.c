#include "reports/place.h"

#include <string.h>

int place_compare(const Place *left, const Place *right) {
    int order = strcmp(left->path, right->path);
    order = order ? order : left->line - right->line;
    return order ? order : left->column - right->column;
}
