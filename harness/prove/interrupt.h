/* Ends the command at SIGINT or SIGTERM, even while Z3 runs. */
#ifndef GNAW_PROVE_INTERRUPT_H
#define GNAW_PROVE_INTERRUPT_H

/* The exit removes the temporary directory. */
void exit_on_interrupt(int exit_status);

#endif
