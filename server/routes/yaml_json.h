/* yaml_json.h: reads the YAML that is built into the program. */
#pragma once

#include <jansson.h>

/* For trusted text without anchors. NULL if it is not YAML. The caller owns the result. */
json_t *json_from_yaml(const char *text, size_t size);
