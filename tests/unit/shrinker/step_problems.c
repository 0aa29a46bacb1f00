/* Problems whose cases are steps that depend on each other. */
#include "problems.h"

#include "../../bench/workloads/workload.h"

#include <string.h>

const struct problem step_problems[] = {
    {"overfull_queue", "1 [push, push, pop", 120},
    {"wrapping_queue", "1 [push, pop, push, pop", 200},
    {"booking_by_index", "[create 0 0 1, create 1 0 1, invite 0 1, accept 0 1", 1400},
    {"booking_by_remainder", "[create 0 0 1, create 1 0 1, invite 0 1, accept 0 1", 1800},
    {"booking_by_pool", "[create 0 0 1 0, create 1 0 1 1, invite 0 1, accept 0 1", 1500},
    {"stale_cache", "[put 0 0, get 0, put 0 1, get 0", 1400},
    {"self_transfer", "[deposit 0 41, deposit 0 60, transfer 0 1 0", 1100},
    {"meeting_accept", "[0 0 0 0, 0 1 0 0, 1 2 0 0, 1 2 0 1, 2 2 0 0, 2 2 0 1]", 2000},
    {},
};

/* The result depends on the start. The survey shows how. */
const struct problem open_problems[] = {
    {.name = "set_tombstone", .minimum = ""},
    {.name = "avl_delete", .minimum = ""},
    {.name = "queue_spill", .minimum = ""},
    {.name = "register_spill", .minimum = ""},
    {},
};

GNAW_PROPERTY(overfull_queue) {
  int64_t capacity = gnaw_int("capacity", 1, 64), count = 0;
  bool is_corrupted = false;
  GNAW_REPEAT("steps", 0, 100) {
    if (GNAW_CHOICE("action", "push", "pop") == 0) {
      is_corrupted |= count++ == capacity;
    } else if (count > 0) {
      GNAW_CHECK(!is_corrupted);
      count--;
    }
  }
}

/* The head is not wrapped around. */
GNAW_PROPERTY(wrapping_queue) {
  int64_t capacity = gnaw_int("capacity", 1, 64), count = 0, head = 0;
  GNAW_REPEAT("steps", 0, 100) {
    if (GNAW_CHOICE("action", "push", "pop") == 0) {
      count += count < capacity;
    } else if (count > 0) {
      GNAW_CHECK(head++ < capacity);
      count--;
    }
  }
}

/* Accepting an invitation does not look for a clash. */
enum { USERS = 4, MAX_STEPS = 40 };
enum role { ABSENT, INVITED, ATTENDS };
enum reference { BY_INDEX, BY_REMAINDER, BY_POOL };

struct meeting {
  int64_t from, to;
  enum role roles[USERS];
};

struct calendar {
  struct meeting meetings[MAX_STEPS];
  int64_t count;
  gnaw_pool pool;
};

static bool is_busy(const struct calendar *calendar, int64_t user, const struct meeting *during) {
  for (const struct meeting *m = calendar->meetings; m < calendar->meetings + calendar->count; m++)
    if (m->roles[user] == ATTENDS && m->from < during->to && during->from < m->to) return true;
  return false;
}

static struct meeting *draw_meeting(struct calendar *calendar, enum reference reference) {
  if (reference == BY_POOL) return gnaw_pool_pick("meeting", &calendar->pool);
  if (calendar->count == 0) return nullptr;
  return &calendar
              ->meetings[reference == BY_INDEX ? gnaw_int("meeting", 0, calendar->count - 1)
                                               : gnaw_int("meeting", 0, 1000) % calendar->count];
}

static void run_booking_steps(enum reference reference) {
  struct calendar calendar = {.count = 0};
  GNAW_REPEAT("steps", 0, MAX_STEPS) {
    size_t action = GNAW_CHOICE("action", "create", "invite", "accept", "reject");
    int64_t user = gnaw_int("user", 0, USERS - 1);
    if (action == 0) {
      struct meeting made = {.from = gnaw_int("start", 0, 600)};
      made.to = made.from + gnaw_int("minutes", 1, 120);
      if (is_busy(&calendar, user, &made)) continue;
      made.roles[user] = ATTENDS;
      calendar.meetings[calendar.count++] = made;
      if (reference == BY_POOL)
        gnaw_pool_add("meeting", &calendar.pool, &calendar.meetings[calendar.count - 1]);
      continue;
    }
    struct meeting *meeting = draw_meeting(&calendar, reference);
    if (!meeting) continue;
    enum role *role = &meeting->roles[user];
    if (action == 1 && *role == ABSENT) *role = INVITED;
    if (action == 3 && *role == INVITED) *role = ABSENT;
    if (action == 2 && *role == INVITED) {
      GNAW_CHECK(!is_busy(&calendar, user, meeting));
      *role = ATTENDS;
    }
  }
}

GNAW_PROPERTY(booking_by_index) { run_booking_steps(BY_INDEX); }
GNAW_PROPERTY(booking_by_remainder) { run_booking_steps(BY_REMAINDER); }
GNAW_PROPERTY(booking_by_pool) { run_booking_steps(BY_POOL); }

/* Writing a key leaves its old value in the cache. */
GNAW_PROPERTY(stale_cache) {
  int64_t store[16], cache[16];
  memset(store, -1, sizeof store);
  memset(cache, -1, sizeof cache);
  GNAW_REPEAT("steps", 0, 60) {
    size_t action = GNAW_CHOICE("action", "put", "get", "evict");
    int64_t key = gnaw_int("key", 0, 15);
    if (action == 0) store[key] = gnaw_int("value", 0, 1000000);
    if (action == 2) cache[key] = -1;
    if (action == 1 && cache[key] < 0) cache[key] = store[key];
    if (action == 1) GNAW_CHECK_EQ(cache[key], store[key]);
  }
}

/* A transfer to oneself goes wrong once the balance is past 100. */
GNAW_PROPERTY(self_transfer) {
  int64_t balances[5] = {};
  GNAW_REPEAT("steps", 0, 60) {
    bool is_deposit = GNAW_CHOICE("action", "deposit", "transfer") == 0;
    int64_t account = gnaw_int("account", 0, 4);
    int64_t amount = gnaw_int("amount", 1, 60);
    if (is_deposit) {
      balances[account] += amount;
      continue;
    }
    int64_t to = gnaw_int("to", 0, 4);
    if (balances[account] < amount) continue;
    GNAW_CHECK(to != account || balances[to] <= 100);
    balances[account] -= amount;
    balances[to] += amount;
  }
}

static const struct workload *find_workload(const char *name) {
  const struct workload *workload = workloads;
  while (strcmp(workload->name, name) != 0) workload++;
  return workload;
}

static void check_operations(const char *name) {
  const struct workload *workload = find_workload(name);
  struct op ops[MAX_OPS];
  size_t count = 0;
  GNAW_REPEAT("ops", 0, MAX_OPS) {
    int64_t fields[3] = {}, kind = gnaw_int("kind", 0, workload->kinds - 1);
    const char *const names[] = {"a", "b", "c"};
    for (size_t i = 0; i < 3 && workload->bounds[i].max; i++)
      fields[i] = gnaw_int(names[i], workload->bounds[i].min, workload->bounds[i].max);
    ops[count++] = (struct op){(int)kind, fields[0], fields[1], fields[2]};
  }
  GNAW_CHECK(workload->ops_hold(ops, count));
}

GNAW_PROPERTY(meeting_accept) { check_operations("meeting_accept"); }
GNAW_PROPERTY(set_tombstone) { check_operations("set_tombstone"); }
GNAW_PROPERTY(avl_delete) { check_operations("avl_delete"); }
GNAW_PROPERTY(queue_spill) { check_operations("queue_spill"); }

static const struct node *draw_tree(int depth) {
  GNAW_GROUP("node");
  struct node *node = gnaw_alloc(sizeof *node);
  node->kind = (int)gnaw_int("kind", 0, depth < MAX_TREE_DEPTH ? 7 : 1);
  if (node->kind <= 1) {
    node->value = gnaw_int("value", INT32_MIN, INT32_MAX);
  } else {
    node->left = draw_tree(depth + 1);
    node->right = draw_tree(depth + 1);
  }
  return node;
}

GNAW_PROPERTY(register_spill) {
  GNAW_CHECK(find_workload("register_spill")->tree_holds(draw_tree(0)));
}
