// Rows as a benchmark prints them for people.
#pragma once

#include "common/base/results.h"

// A section for each run of rows that differ only in size.
void table_print(const rows_t *rows);

// Such as "pingpong, route staged, 64 KiB"; interned.
const char *row_point_name(const row_t *row);
