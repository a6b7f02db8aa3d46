#include "server/routes/yaml_json.h"

#include <yaml.h>

/* Unquoted, a number, true, false and null are spelt as in JSON. */
static json_t *from_scalar(const yaml_node_t *node)
{
    const char *text = (const char *)node->data.scalar.value;
    json_t *value =
        node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return value ? value : json_string(text);
}

static json_t *from_node(yaml_document_t *document,
                         int index) /* NOLINT(misc-no-recursion): as deep as our own file */
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (!node) return NULL;
    if (node->type == YAML_SCALAR_NODE) return from_scalar(node);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
             item++)
            json_array_append_new(array, from_node(document, *item));
        return array;
    }
    json_t *object = json_object();
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        const char *key = (const char *)yaml_document_get_node(document, pair->key)->data.scalar.value;
        json_object_set_new(object, key, from_node(document, pair->value));
    }
    return object;
}

json_t *json_from_yaml(const char *text, size_t size)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) return NULL;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    json_t *value = NULL;
    if (yaml_parser_load(&parser, &document)) {
        value = from_node(&document, 1); /* the root */
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return value;
}
