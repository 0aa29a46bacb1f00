/* Names a call that blocks in the kernel, and so stops every scheduled thread. */
#ifndef GNAW_THREADS_UNMODELED_CALLS_H
#define GNAW_THREADS_UNMODELED_CALLS_H

/* Called from a signal handler as the case times out, with the handler's ucontext_t. Makes the
 * result a usage error if the running thread blocks in the kernel while another one could run. */
void gnaw_reject_blocked_call(const void *signal_context);

#endif
