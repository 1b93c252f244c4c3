/* Loops that declare their variables. */
#pragma once

/* Over a GPtrArray that holds no NULL. `break` acts as `continue`. */
#define EACH_OF(Type, item, array)                                            \
    for (guint item##_index = 0; item##_index < (array)->len; item##_index++) \
        for (Type *item = (array)->pdata[item##_index]; item; item = NULL)

/* Over a JSON array and a JSON object. Both take NULL as empty. Only the array is evaluated just once. */
#define EACH_ITEM(item, array)                                                    \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)  \
        for (const json_t *item##_walked = (array); item##_once; item##_once = 0) \
            for (json_t * item; (item = json_array_get(item##_walked, item##_index)); item##_index++)
#define EACH_MEMBER(key, value, object)                                                                     \
    for (const char *key = json_object_iter_key(json_object_iter((json_t *)(object))); key;                 \
         key =                                                                                              \
             json_object_iter_key(json_object_iter_next((json_t *)(object), json_object_key_to_iter(key)))) \
        for (json_t *value = json_object_iter_value(json_object_key_to_iter(key)); value; value = NULL)
