/* What a packed stream will hold, told in its header by a writer that has seen every event. */
#include "codec/packed.h"
#include "event/fields.h"

void weir_contents_put(weir_value *header, weir_contents contents) {
    weir_value *both = weir_put_object(header, "contents");
    weir_value *types = weir_put_list(both, "types");
    for (weir_set rest = contents.types; rest != 0;) {
        weir_put_text(types, NULL, weir_type_name((weir_type)weir_take_member(&rest)));
    }
    weir_value *fields = weir_put_list(both, "fields");
    for (weir_set rest = contents.fields & WEIR_ALL_FIELDS; rest != 0;) {
        weir_put_text(fields, NULL, weir_field_name((weir_field)weir_take_member(&rest)));
    }
}

bool weir_lists(const weir_value *list, const char *name) {
    for (size_t i = 0; i < weir_item_count(list); i++) {
        const char *item = weir_as_text(weir_item(list, i));
        if (item != NULL && strcmp(item, name) == 0) {
            return true;
        }
    }
    return false;
}

weir_contents weir_contents_named(const weir_value *types, const weir_value *fields) {
    weir_contents named = {0};
    for (weir_type type = 0; type < WEIR_TYPE_COUNT; type++) {
        named.types |= (weir_set)weir_lists(types, weir_type_name(type)) << type;
    }
    for (weir_field field = 0; field < WEIR_FIELD_COUNT; field++) {
        named.fields |= (weir_set)weir_lists(fields, weir_field_name(field)) << field;
    }
    return named;
}

bool weir_contents_read(const weir_value *record, weir_contents *contents) {
    const weir_value *both = weir_get(record, "contents");
    *contents = weir_contents_named(weir_get(both, "types"), weir_get(both, "fields"));
    contents->fields |= WEIR_EXTRAS; /* which the list does not speak of */
    return both != NULL;
}
