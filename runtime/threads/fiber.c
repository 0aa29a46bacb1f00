#include "threads/fiber.h"

#include "threads/interpose.h"

#include <asm/prctl.h>
#include <link.h>
#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

/* Left to the parked pthread, which still handles glibc's internal signals. */
constexpr size_t PARKED_STACK_SIZE = 64 << 10;
constexpr size_t SAVED_REGISTER_COUNT = 6;

/* HWCAP2_FSGSBASE, which kernel headers before 5.9 lack. */
constexpr unsigned long FSGSBASE_CAPABILITY = 1 << 1;

static bool has_fsgsbase;

[[gnu::visibility("hidden")]] void gnaw_switch_stack(void **from, void *to);
__asm__(".pushsection .text\n"
        ".globl gnaw_switch_stack\n.hidden gnaw_switch_stack\n.type gnaw_switch_stack, @function\n"
        "gnaw_switch_stack:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".size gnaw_switch_stack, . - gnaw_switch_stack\n.popsection");

void gnaw_switch_fiber(struct gnaw_fiber *from, const struct gnaw_fiber *to) {
  if (has_fsgsbase)
    __asm__ volatile("wrfsbase %0" : : "r"(to->thread_pointer) : "memory");
  else
    gnaw_make_system_call(SYS_arch_prctl, (long[6]){ARCH_SET_FS, (long)to->thread_pointer});
  gnaw_switch_stack(&from->stack_pointer, to->stack_pointer);
}

void gnaw_adopt_current_thread(struct gnaw_fiber *fiber, const void *stack_top) {
  __asm__ volatile("mov %%fs:0, %0" : "=r"(fiber->thread_pointer));
  fiber->handle = pthread_self();
  fiber->stack_top = (uintptr_t)stack_top;
}

/* Sanitizers intercept memcpy, and keep some of their own state in these blocks. */
static void copy_tls_block(void *to, const void *from, size_t size) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static int save_tls_block(struct dl_phdr_info *module, size_t, void *argument) {
  struct gnaw_fiber *fiber = argument;
  /* The allocators' thread caches must outlive a scheduled thread. */
  static const char *const allocators[] = {"/libc.so", "/libc-2.", "san.so", "/libclang_rt.",
                                           "malloc"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(allocators); i++)
    if (strstr(module->dlpi_name, allocators[i])) return 0;
  for (size_t i = 0; i < module->dlpi_phnum && module->dlpi_tls_data; i++) {
    if (module->dlpi_phdr[i].p_type != PT_TLS) continue;
    size_t size = module->dlpi_phdr[i].p_memsz;
    struct gnaw_tls_block block = {module->dlpi_tls_data, gnaw_allocate(size, 1), size};
    copy_tls_block(block.initial_content, block.address, size);
    GNAW_PUSH(&fiber->tls_blocks, block);
  }
  return 0;
}

void gnaw_reset_thread_locals(const struct gnaw_fiber *fiber) {
  for (size_t i = 0; i < fiber->tls_blocks.count; i++) {
    const struct gnaw_tls_block *block = &fiber->tls_blocks.items[i];
    copy_tls_block(block->address, block->initial_content, block->size);
  }
}

static _Atomic int is_parked;

static void *park_pthread(void *argument) {
  struct gnaw_fiber *fiber = argument;
  gnaw_adopt_current_thread(fiber, (char *)__builtin_frame_address(0) - PARKED_STACK_SIZE);
  fiber->kernel_id = gnaw_make_system_call(SYS_gettid, (long[6]){});
  dl_iterate_phdr(save_tls_block, fiber);
  is_parked = true;
  gnaw_make_system_call(SYS_futex, (long[6]){(long)&is_parked, FUTEX_WAKE_PRIVATE, 1});
  for (;;) gnaw_make_system_call(SYS_pause, (long[6]){});
  return nullptr;
}

int gnaw_create_fiber(struct gnaw_fiber *fiber, void (*entry)(void)) {
  has_fsgsbase = getauxval(AT_HWCAP2) & FSGSBASE_CAPABILITY;
  fiber->tls_blocks.count = 0;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, GNAW_FIBER_STACK_SIZE);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  sigset_t all_signals, original_mask;
  sigfillset(&all_signals);
  GNAW_ORIGINAL(pthread_sigmask)(SIG_SETMASK, &all_signals, &original_mask);
  is_parked = false;
  pthread_t handle;
  int error = GNAW_ORIGINAL(pthread_create)(&handle, &attributes, park_pthread, fiber);
  GNAW_ORIGINAL(pthread_sigmask)(SIG_SETMASK, &original_mask, nullptr);
  pthread_attr_destroy(&attributes);
  if (error) return error;
  while (!is_parked)
    gnaw_make_system_call(SYS_futex, (long[6]){(long)&is_parked, FUTEX_WAIT_PRIVATE, 0});
  /* The saved registers, `entry`, and a null return address that ends stack traces. */
  uintptr_t *frame = (uintptr_t *)(fiber->stack_top & ~(uintptr_t)15) - SAVED_REGISTER_COUNT - 2;
  for (size_t i = 0; i < SAVED_REGISTER_COUNT + 2; i++)
    frame[i] = i == SAVED_REGISTER_COUNT ? (uintptr_t)entry : 0;
  fiber->stack_pointer = frame;
  return 0;
}
