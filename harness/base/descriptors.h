/* Open files that travel with a text over a Unix socket of packets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The descriptors stay the caller's. */
bool descriptors_send(int socket, const char *text, const int *descriptors, size_t count);
