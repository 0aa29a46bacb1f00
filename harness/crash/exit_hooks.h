/* Makes a failure of each way in which a case can end its process without crashing: exit,
 * quick_exit, _exit, _Exit and exec. Any of them would otherwise pass a replay, or lose the
 * engine's input. */
#ifndef GNAW_CRASH_EXIT_HOOKS_H
#define GNAW_CRASH_EXIT_HOOKS_H

/* Exit handlers run in reverse order, so call this again once an engine has registered its own.
 * Without `handles_exit`, exit itself is left to libFuzzer, which reports it. */
void gnaw_install_exit_hooks(bool handles_exit);

/* While set, the hooks treat the running `.setup` function as a case. */
void gnaw_set_running_setup(bool is_running);

/* The link flags define _exit and _Exit as this, for shared libraries too. */
[[noreturn, gnu::visibility("default")]] void gnaw_assert_no_raw_exit(int status);

#endif
