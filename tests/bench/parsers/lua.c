/* Compiles the input as Lua source, and runs it with the libraries that do no I/O. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>

enum { MAX_INSTRUCTIONS = 5000, MAX_HEAP_BYTES = 1 << 20 };

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  size_t *heap_bytes = context;
  const size_t other_bytes = *heap_bytes - (block ? old_size : 0);
  if (size > MAX_HEAP_BYTES - other_bytes) return NULL;
  *heap_bytes = other_bytes + size;
  if (size > 0) return realloc(block, size);
  free(block);
  return NULL;
}

/* Raises an error at every later instruction too, so that pcall cannot continue the script. */
static void stop_script(lua_State *state, lua_Debug *) {
  lua_sethook(state, stop_script, LUA_MASKCOUNT, 1);
  luaL_error(state, "instruction limit reached");
}

static int run_chunk(lua_State *state) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
      {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
      {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
  static const char *const removed_globals[] = {"dofile", "load", "loadfile", "print"};
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
    luaL_requiref(state, libraries[i].name, libraries[i].func, 1);
  for (size_t i = 0; i < sizeof removed_globals / sizeof *removed_globals; i++) {
    lua_pushnil(state);
    lua_setglobal(state, removed_globals[i]);
  }
  lua_settop(state, 1);
  lua_sethook(state, stop_script, LUA_MASKCOUNT, MAX_INSTRUCTIONS);
  lua_call(state, 0, 0);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  size_t heap_bytes = 0;
  lua_State *state = lua_newstate(allocate, &heap_bytes);
  lua_pushcfunction(state, run_chunk);
  if (luaL_loadbufferx(state, (const char *)data, size, "input", "t") == LUA_OK)
    lua_pcall(state, 1, 0, 0);
  lua_close(state);
  return 0;
}
