/* Futexes, which C++ futures and atomic waits use, and calls that block on a file descriptor. The
 * latter would stop every thread, so they wait by polling in virtual time. */
#include "threads/happens_before.h"
#include "threads/lifecycle.h"
#include "threads/scheduler.h"
#include "threads/virtual_time.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The polling interval doubles from 1 microsecond, so this many polls cover 12 virtual days. */
constexpr int MAX_POLL_COUNT = 40;
/* How long another process then gets to make the descriptor ready. */
constexpr int EXTERNAL_TIMEOUT_MILLISECONDS = 1000;

static long call_futex(struct gnaw_thread *self, const long arguments[static 6]) {
  const volatile uint32_t *word = (const volatile uint32_t *)arguments[0];
  const struct timespec *time = (const struct timespec *)arguments[3];
  int command = (int)arguments[1] & FUTEX_CMD_MASK, value = (int)arguments[2];
  gnaw_reach_step(self, nullptr);
  if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
    /* A waiter may always wake spuriously, so bit sets need not be compared. */
    gnaw_release_clock(self, &gnaw_get_sync_object((const volatile char *)word + 1)->clock);
    int count =
        command == FUTEX_WAKE && value <= 1 ? gnaw_wake_one(self, word) : gnaw_wake_all(word);
    return GNAW_MIN(count, GNAW_MAX(value, 1));
  }
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
    gnaw_reject_operation(self, "is modeled only for waiting and waking");
  if (*word != (uint32_t)value) return -EAGAIN;
  clockid_t clock = arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  int64_t deadline =
      command == FUTEX_WAIT ? gnaw_get_deadline_after(time) : gnaw_get_deadline_at(clock, time);
  if (!gnaw_block_thread(self,
                         (struct gnaw_wait){.object = word, .deadline = deadline, .is_idle = true}))
    return -ETIMEDOUT;
  gnaw_acquire_clock(self, &gnaw_get_sync_object((const volatile char *)word + 1)->clock);
  return 0;
}

pid_t gettid(void) {
  const struct gnaw_thread *self = gnaw_get_scheduled_thread();
  return (pid_t)(self && self->index > 0 ? self->fiber->kernel_id
                                         : gnaw_make_system_call(SYS_gettid, (long[6]){}));
}

long syscall(long number, ...) {
  if (number == SYS_gettid) return gettid();
  long arguments[6];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < 6; i++) arguments[i] = va_arg(list, long);
  va_end(list);
  struct gnaw_thread *self =
      number == SYS_futex ? gnaw_begin_operation("futex", __builtin_return_address(0)) : nullptr;
  long result = self ? call_futex(self, arguments) : gnaw_make_system_call(number, arguments);
  if (result >= 0 || result < -4095) return result;
  errno = (int)-result;
  return -1;
}

/* Data that passes through a descriptor orders its writer before its reader. One clock stands for
 * all descriptors, which can hide a race but not invent one. */
static struct gnaw_vector_clock *get_descriptor_clock(void) {
  static char key;
  return &gnaw_get_sync_object(&key)->clock;
}

/* Returns as poll does. */
static int poll_virtually(struct gnaw_thread *self, struct pollfd *descriptors, nfds_t count,
                          int64_t deadline) {
  if (count == 0) return gnaw_sleep_until(self, deadline), 0;
  gnaw_reach_step(self, nullptr);
  int result = GNAW_ORIGINAL(poll)(descriptors, count, 0);
  for (int i = 0; result == 0 && gnaw_scheduler.now < deadline && i < MAX_POLL_COUNT; i++) {
    /* A write by a scheduled thread ends the wait early, and restarts the count. */
    struct gnaw_wait wait = {.object = get_descriptor_clock(),
                             .deadline = GNAW_MIN(deadline, gnaw_scheduler.now + (1000LL << i)),
                             .is_idle = true};
    if (gnaw_block_thread(self, wait)) i = 0;
    result = GNAW_ORIGINAL(poll)(descriptors, count, 0);
  }
  if (result == 0 && deadline == GNAW_NO_DEADLINE && !self->is_detached) {
    result = GNAW_ORIGINAL(poll)(descriptors, count, EXTERNAL_TIMEOUT_MILLISECONDS);
    if (result == 0)
      gnaw_reject_operation(self, "blocks on a file descriptor that no scheduled thread makes "
                                  "ready; the scheduler does not model other processes");
  } else if (result == 0 && deadline == GNAW_NO_DEADLINE) {
    gnaw_block_thread(self, (struct gnaw_wait){.object = get_descriptor_clock(),
                                               .deadline = GNAW_NO_DEADLINE,
                                               .is_idle = true});
    return poll_virtually(self, descriptors, count, deadline);
  }
  gnaw_acquire_clock(self, get_descriptor_clock());
  return result;
}

static void wait_until_readable(const char *operation, const void *caller, int descriptor,
                                int flags) {
  struct gnaw_thread *self = gnaw_begin_operation(operation, caller);
  if (!self || gnaw_scheduler.thread_count == 1) return;
  /* fcntl returns -1 for an invalid descriptor, which does not block either. */
  bool is_blocking = !(flags & MSG_DONTWAIT) && !(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
  poll_virtually(self, &(struct pollfd){.fd = descriptor, .events = POLLIN}, 1,
                 is_blocking ? GNAW_NO_DEADLINE : gnaw_scheduler.now);
}

static void announce_write(int descriptor) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (!self || descriptor <= STDERR_FILENO) return;
  gnaw_release_clock(self, get_descriptor_clock());
  gnaw_wake_all(get_descriptor_clock());
}

/* Each defines a function whose first parameter is `int descriptor`, and whose others follow. */
#define DEFINE_READER(type, name, flags, arguments, ...)                                           \
  type name(int descriptor, __VA_ARGS__) {                                                         \
    wait_until_readable(#name, __builtin_return_address(0), descriptor, flags);                    \
    return GNAW_ORIGINAL(name) arguments;                                                          \
  }
#define DEFINE_WRITER(type, name, arguments, ...)                                                  \
  type name(int descriptor __VA_OPT__(, ) __VA_ARGS__) {                                           \
    announce_write(descriptor);                                                                    \
    return GNAW_ORIGINAL(name) arguments;                                                          \
  }

/* _FORTIFY_SOURCE calls these in place of read and recv. */
ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t capacity);
ssize_t __recv_chk(int descriptor, void *buffer, size_t size, size_t capacity, int flags);

DEFINE_READER(ssize_t, read, 0, (descriptor, buffer, size), void *buffer, size_t size)
DEFINE_READER(ssize_t, __read_chk, 0, (descriptor, buffer, size, capacity), void *buffer,
              size_t size, size_t capacity)
DEFINE_READER(ssize_t, readv, 0, (descriptor, buffers, count), const struct iovec *buffers,
              int count)
DEFINE_READER(ssize_t, recv, flags, (descriptor, buffer, size, flags), void *buffer, size_t size,
              int flags)
DEFINE_READER(ssize_t, __recv_chk, flags, (descriptor, buffer, size, capacity, flags), void *buffer,
              size_t size, size_t capacity, int flags)
DEFINE_READER(ssize_t, recvfrom, flags, (descriptor, buffer, size, flags, address, address_size),
              void *restrict buffer, size_t size, int flags, __SOCKADDR_ARG address,
              socklen_t *restrict address_size)
DEFINE_READER(ssize_t, recvmsg, flags, (descriptor, message, flags), struct msghdr *message,
              int flags)
DEFINE_READER(int, accept, 0, (descriptor, address, address_size), __SOCKADDR_ARG address,
              socklen_t *restrict address_size)
DEFINE_READER(int, accept4, 0, (descriptor, address, address_size, flags), __SOCKADDR_ARG address,
              socklen_t *restrict address_size, int flags)
DEFINE_READER(int, eventfd_read, 0, (descriptor, value), eventfd_t *value)

DEFINE_WRITER(ssize_t, write, (descriptor, buffer, size), const void *buffer, size_t size)
DEFINE_WRITER(ssize_t, writev, (descriptor, buffers, count), const struct iovec *buffers, int count)
DEFINE_WRITER(ssize_t, send, (descriptor, buffer, size, flags), const void *buffer, size_t size,
              int flags)
DEFINE_WRITER(ssize_t, sendto, (descriptor, buffer, size, flags, address, address_size),
              const void *buffer, size_t size, int flags, __CONST_SOCKADDR_ARG address,
              socklen_t address_size)
DEFINE_WRITER(ssize_t, sendmsg, (descriptor, message, flags), const struct msghdr *message,
              int flags)
DEFINE_WRITER(int, connect, (descriptor, address, address_size), __CONST_SOCKADDR_ARG address,
              socklen_t address_size)
DEFINE_WRITER(int, eventfd_write, (descriptor, value), eventfd_t value)
DEFINE_WRITER(int, shutdown, (descriptor, direction), int direction)
DEFINE_WRITER(int, close, (descriptor))

/* A negative timeout is infinite. */
static int64_t get_poll_deadline(int timeout_milliseconds) {
  return timeout_milliseconds < 0 ? GNAW_NO_DEADLINE
                                  : gnaw_scheduler.now + (int64_t)timeout_milliseconds * 1'000'000;
}

int poll(struct pollfd *descriptors, nfds_t count, int timeout) {
  GNAW_INTERPOSE(poll, descriptors, count, timeout);
  return poll_virtually(self, descriptors, count, get_poll_deadline(timeout));
}

int ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout,
          const sigset_t *mask) {
  GNAW_INTERPOSE(ppoll, descriptors, count, timeout, mask);
  return poll_virtually(self, descriptors, count, gnaw_get_deadline_after(timeout));
}

static int wait_for_events(struct gnaw_thread *self, int descriptor, struct epoll_event *events,
                           int count, int timeout) {
  poll_virtually(self, &(struct pollfd){.fd = descriptor, .events = POLLIN}, 1,
                 get_poll_deadline(timeout));
  return GNAW_ORIGINAL(epoll_wait)(descriptor, events, count, 0);
}

int epoll_wait(int descriptor, struct epoll_event *events, int count, int timeout) {
  GNAW_INTERPOSE(epoll_wait, descriptor, events, count, timeout);
  return wait_for_events(self, descriptor, events, count, timeout);
}

int epoll_pwait(int descriptor, struct epoll_event *events, int count, int timeout,
                const sigset_t *mask) {
  GNAW_INTERPOSE(epoll_pwait, descriptor, events, count, timeout, mask);
  return wait_for_events(self, descriptor, events, count, timeout);
}

/* `sets` holds the readable, writable and exceptional descriptors. */
static int select_virtually(struct gnaw_thread *self, int count, fd_set *const sets[static 3],
                            const struct timespec *timeout) {
  static const short events[] = {POLLIN, POLLOUT, POLLPRI};
  struct pollfd descriptors[FD_SETSIZE];
  nfds_t descriptor_count = 0;
  for (int descriptor = 0; descriptor < GNAW_MIN(count, FD_SETSIZE); descriptor++) {
    struct pollfd entry = {.fd = descriptor};
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(events); i++)
      if (sets[i] && FD_ISSET(descriptor, sets[i]))
        entry.events = (short)(entry.events | events[i]);
    if (entry.events) descriptors[descriptor_count++] = entry;
  }
  poll_virtually(self, descriptors, descriptor_count, gnaw_get_deadline_after(timeout));
  return GNAW_ORIGINAL(select)(count, sets[0], sets[1], sets[2], &(struct timeval){});
}

int select(int count, fd_set *restrict readable, fd_set *restrict writable,
           fd_set *restrict exceptional, struct timeval *restrict timeout) {
  GNAW_INTERPOSE(select, count, readable, writable, exceptional, timeout);
  struct timespec duration;
  if (timeout)
    duration = (struct timespec){.tv_sec = timeout->tv_sec + timeout->tv_usec / 1'000'000,
                                 .tv_nsec = timeout->tv_usec % 1'000'000 * 1000};
  int result = select_virtually(self, count, (fd_set *[]){readable, writable, exceptional},
                                timeout ? &duration : nullptr);
  if (result == 0 && timeout) *timeout = (struct timeval){};
  return result;
}

int pselect(int count, fd_set *restrict readable, fd_set *restrict writable,
            fd_set *restrict exceptional, const struct timespec *restrict timeout,
            const sigset_t *restrict mask) {
  GNAW_INTERPOSE(pselect, count, readable, writable, exceptional, timeout, mask);
  return select_virtually(self, count, (fd_set *[]){readable, writable, exceptional}, timeout);
}

int sigwait(const sigset_t *restrict signals, int *restrict number) {
  GNAW_INTERPOSE(sigwait, signals, number);
  gnaw_reject_operation(self, "is not modeled by the scheduler");
}

int pause(void) {
  GNAW_INTERPOSE(pause);
  gnaw_reject_operation(self, "is not modeled by the scheduler");
}
