/* Open files that travel with a text over a Unix socket of packets. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* The descriptors stay the caller's. */
bool descriptors_send(int socket, const char *text, const int *descriptors, size_t count);

/* Declared g_auto, it is closed unless it is 0, which stands for none, or -1. */
typedef int Descriptor;
void descriptor_clear(Descriptor *descriptor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Descriptor, descriptor_clear)
