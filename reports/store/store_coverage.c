// Reads back how much was analysed, as of the last run on each file.
#include "reports/causes.h"
#include "reports/store/store_sql.h"

// The rows of the `kernels` view in the chosen files. SQLite would work out the view's windows for every file first.
static const char CHOSEN_KERNELS[] =
    "SELECT name, path, line, coverage, reason, cause FROM ("
    "  SELECT kernel.*, time, max(time) OVER (PARTITION BY kernel.file) AS latest_time,"
    "    row_number() OVER (PARTITION BY kernel.file, line, name"
    "                       ORDER BY time DESC, kernel.file = latest.file, coverage DESC, reason) AS rank"
    "  FROM chosen_file CROSS JOIN analysis_kernel AS kernel ON kernel.file = chosen_file.id"
    "  CROSS JOIN analysis ON analysis.id = kernel.analysis"
    "  CROSS JOIN latest_analysis AS latest ON latest.file = analysis.file AND latest.analysis = analysis.id"
    ") AS kernel JOIN file ON file.id = kernel.file WHERE time = latest_time AND rank = 1 ORDER BY path, line, name";

CoverageList store_kernels(Store *store, PathFilter paths) {
    store_choose_files(store, paths);
    CoverageList kernels = {0};
    sqlite3_stmt *row = sql_query(store, CHOSEN_KERNELS, NULL);
    while (sql_next(store, row)) {
        int coverage = sql_column_position(row, 3);
        PUSH(store->arena, kernels,
             (KernelCoverage){sql_column_text(store, row, 0), sql_column_path(store, row, 1),
                              sql_column_position(row, 2), coverage < COVERAGE_SKIPPED ? coverage : COVERAGE_SKIPPED,
                              sql_column_text(store, row, 4), cause_named(sql_column_text(store, row, 5))});
    }
    return kernels;
}

FileRemarkList store_remarks(Store *store) {
    FileRemarkList remarks = {0};
    // Schema 1 kept only the fact that a file failed.
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT path, coalesce(kind, 'failure'), text FROM latest_analysis "
                                  "JOIN analysis ON analysis.id = latest_analysis.analysis "
                                  "JOIN file ON file.id = analysis.file "
                                  "LEFT JOIN analysis_remark ON analysis_remark.analysis = analysis.id "
                                  "WHERE failed OR kind IS NOT NULL ORDER BY path, kind, text",
                                  NULL);
    while (sql_next(store, row))
        PUSH(store->arena, remarks,
             (FileRemark){sql_column_path(store, row, 0), sql_column_text(store, row, 1),
                          sql_column_text(store, row, 2)});
    return remarks;
}
