/* Executes the input as SQL in an empty in-memory database. */
#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_INSTRUCTIONS = 20000, PROGRESS_INTERVAL = 100, MAX_VALUE_BYTES = 50000 };

static int check_progress(void *instruction_count) {
  return (*(int *)instruction_count += PROGRESS_INTERVAL) > MAX_INSTRUCTIONS;
}

/* Denies the pragmas whose effect outlasts the connection. */
static int authorize(void *, int action, const char *name, const char *, const char *,
                     const char *) {
  if (action != SQLITE_PRAGMA) return SQLITE_OK;
  const bool is_global =
      sqlite3_strlike("%heap_limit", name, 0) == 0 || sqlite3_strlike("%directory", name, 0) == 0;
  return is_global ? SQLITE_DENY : SQLITE_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sqlite3 *database;
  if (sqlite3_open(":memory:", &database) != SQLITE_OK) return 0;
  int instruction_count = 0;
  sqlite3_test_control(SQLITE_TESTCTRL_PRNG_SEED, 1, (sqlite3 *)NULL);
  sqlite3_hard_heap_limit64(20 << 20);
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0); /* ATTACH and VACUUM INTO create files */
  sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
  sqlite3_limit(database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 250);
  sqlite3_limit(database, SQLITE_LIMIT_VDBE_OP, 25000);
  sqlite3_progress_handler(database, PROGRESS_INTERVAL, check_progress, &instruction_count);
  sqlite3_set_authorizer(database, authorize, NULL);
  char *sql = sqlite3_mprintf("%.*s", (int)size, (const char *)data);
  sqlite3_exec(database, sql, NULL, NULL, NULL);
  sqlite3_free(sql);
  sqlite3_close(database);
  return 0;
}
