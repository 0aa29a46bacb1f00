/* The store against a model, through a power loss at any write. */
#include "store.h"

#include <gnaw.h>
#include <string.h>

struct test_state {
  struct flash flash;
  struct store store;
  uint8_t model[STORE_KEY_COUNT];
  gnaw_pool written_values; /* one pointer into `model` for each put */
};

/* A change that the power loss interrupted may have taken effect or not, but never in part. */
static void finish_change(struct test_state *state, bool is_complete,
                          const uint8_t changed[STORE_KEY_COUNT]) {
  if (!is_complete) {
    state->flash.is_powered = true;
    store_mount(&state->store, &state->flash);
  }
  if (is_complete || memcmp(state->store.values, changed, STORE_KEY_COUNT) == 0)
    memcpy(state->model, changed, STORE_KEY_COUNT);
}

static void change_value(struct test_state *state, uint8_t key, uint8_t value) {
  uint8_t changed[STORE_KEY_COUNT];
  memcpy(changed, state->model, sizeof changed);
  changed[key] = value;
  finish_change(state, store_put(&state->store, key, value), changed);
}

static void put_value(void *context) {
  struct test_state *state = context;
  uint8_t key = gnaw_uint8("key", 0, STORE_KEY_COUNT - 1);
  uint8_t value = gnaw_uint8("value", 1, UINT8_MAX);
  gnaw_pool_add("entry", &state->written_values, &state->model[key]);
  change_value(state, key, value);
}

static bool has_value(const void *value) { return *(const uint8_t *)value != STORE_NO_VALUE; }

static void delete_value(void *context) {
  struct test_state *state = context;
  const uint8_t *value = gnaw_pool_pick_if("entry", &state->written_values, has_value);
  if (!value) gnaw_skip_step();
  change_value(state, (uint8_t)(value - state->model), STORE_NO_VALUE);
}

static void clear_values(void *context) {
  struct test_state *state = context;
  gnaw_pool_clear(&state->written_values);
  finish_change(state, store_clear(&state->store), (uint8_t[STORE_KEY_COUNT]){STORE_NO_VALUE});
}

static void check_against_model(void *context) {
  struct test_state *state = context;
  struct store remounted;
  store_mount(&remounted, &state->flash);
  GNAW_CHECK_MEM(remounted.values, STORE_KEY_COUNT, state->model, STORE_KEY_COUNT);
  GNAW_CHECK_MEM(state->store.values, STORE_KEY_COUNT, state->model, STORE_KEY_COUNT);
}

GNAW_PROPERTY(flash_store_survives_power_loss) {
  static const gnaw_action actions[] = {
      {.name = "put", .run = put_value, .weight = 8},
      {.name = "delete", .run = delete_value, .weight = 2},
      {.name = "clear", .run = clear_values, .weight = 1},
  };
  struct test_state state = {.flash.is_powered = true};
  memset(state.flash.sectors, FLASH_ERASED, sizeof state.flash.sectors);
  store_mount(&state.store, &state.flash);
  GNAW_FAULT_POINTS("power_loss");
  GNAW_STEPS("steps", 0, 30, actions, check_against_model, &state);
}
