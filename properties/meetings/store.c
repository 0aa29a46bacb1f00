#include "store.h"

#include "bugs.h"
#include "overlap.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static sqlite3 *database;

static void require(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "SQLite: %s\n", sqlite3_errmsg(database));
  abort();
}

/* A statement that is compiled on first use, and the first row of its last result. */
struct query {
  const char *sql;
  sqlite3_stmt *statement;
  int64_t row[2];
};

/* Binds ?1, ?2 and so on to the numbers, and :name to the name. Returns whether there was a row. */
static bool run_query(struct query *query, const int64_t *numbers, const char *name) {
  if (!query->statement)
    require(sqlite3_prepare_v2(database, query->sql, -1, &query->statement, NULL) == SQLITE_OK);
  sqlite3_stmt *statement = query->statement;
  const int count = sqlite3_bind_parameter_count(statement);
  for (int i = 0; numbers && i < count - (name != NULL); i++)
    sqlite3_bind_int64(statement, i + 1, numbers[i]);
  if (name) sqlite3_bind_text(statement, count, name, -1, SQLITE_STATIC);
  const int status = sqlite3_step(statement);
  require(status == SQLITE_ROW || status == SQLITE_DONE);
  for (int i = 0; i < sqlite3_data_count(statement); i++)
    query->row[i] = sqlite3_column_int64(statement, i);
  sqlite3_reset(statement);
  return status == SQLITE_ROW;
}

/* Everything happens in one transaction, because rolling back is far cheaper than reopening. */
void store_reset(void) {
  static const char schema[] =
      "CREATE TABLE user (id INTEGER PRIMARY KEY, name TEXT NOT NULL);"
      "CREATE TABLE meeting (id INTEGER PRIMARY KEY, name TEXT NOT NULL, starts, ends);"
      "CREATE TABLE membership (meeting, user, role, PRIMARY KEY (meeting, user)) WITHOUT ROWID;";
  static struct query begin = {.sql = "BEGIN"}, roll_back = {.sql = "ROLLBACK"};
  if (database) {
    run_query(&roll_back, NULL, NULL);
  } else {
    require(sqlite3_open(":memory:", &database) == SQLITE_OK);
    require(sqlite3_exec(database, schema, NULL, NULL, NULL) == SQLITE_OK);
  }
  run_query(&begin, NULL, NULL);
}

int64_t store_add_user(const char *name) {
  static struct query query = {.sql = "INSERT INTO user (name) VALUES (:name)"};
  run_query(&query, NULL, name);
  return sqlite3_last_insert_rowid(database);
}

bool store_has_user(int64_t user) {
  static struct query query = {.sql = "SELECT 1 FROM user WHERE id = ?1"};
  return run_query(&query, &user, NULL);
}

int64_t store_add_meeting(const char *name, const struct interval *when, int64_t owner) {
  static struct query query = {
      .sql = "INSERT INTO meeting (starts, ends, name) VALUES (?1, ?2, :name)"};
  run_query(&query, (int64_t[]){when->from, when->to}, name);
  const int64_t meeting = sqlite3_last_insert_rowid(database);
  store_set_role(meeting, owner, OWNER);
  return meeting;
}

bool store_find_meeting(int64_t meeting, struct interval *when) {
  static struct query query = {.sql = "SELECT starts, ends FROM meeting WHERE id = ?1"};
  if (!run_query(&query, &meeting, NULL)) return false;
  *when = (struct interval){query.row[0], query.row[1]};
  return true;
}

enum role store_get_role(int64_t meeting, int64_t user) {
  static struct query query = {.sql =
                                   "SELECT role FROM membership WHERE meeting = ?1 AND user = ?2"};
  return run_query(&query, (int64_t[]){meeting, user}, NULL) ? (enum role)query.row[0] : NO_ROLE;
}

void store_set_role(int64_t meeting, int64_t user, enum role role) {
  static struct query query = {.sql = "REPLACE INTO membership VALUES (?1, ?2, ?3)"};
  run_query(&query, (int64_t[]){meeting, user, role}, NULL);
}

int64_t store_count_confirmed(int64_t meeting) {
  static struct query query = {
      .sql = "SELECT count(*) FROM membership WHERE meeting = ?1 AND role <= ?2"};
  run_query(&query, (int64_t[]){meeting, ACCEPTED}, NULL);
  return query.row[0];
}

#define FORMAT_SQL(text) #text
#define CONFIRMED_MEETING_WHERE(condition)                                                         \
  "SELECT 1 FROM membership JOIN meeting ON id = meeting WHERE user = ?1 AND role <= ?2 AND "      \
  "(" FORMAT_SQL(condition) ")"

bool store_is_busy(int64_t user, const struct interval *when) {
  static struct query overlapping = {.sql = CONFIRMED_MEETING_WHERE(OVERLAPS(starts, ends, ?3, ?4))};
  static struct query containing_endpoint = {
      .sql = CONFIRMED_MEETING_WHERE(CONTAINS_ENDPOINT(starts, ends, ?3, ?4))};
  return run_query(has_bug(MISSED_CONTAINING) ? &containing_endpoint : &overlapping,
                   (int64_t[]){user, ACCEPTED, when->from, when->to}, NULL);
}
