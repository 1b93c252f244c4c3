/* Open files that travel with a text over a Unix socket of packets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The descriptors stay the caller's. */
bool descriptors_send(int socket, const char *text, const int *descriptors, size_t count);

/* Gives how many came, which the caller closes; 0 once the other end has closed. */
size_t descriptors_receive(int socket, char *text, size_t size, int *descriptors, size_t most);
