# METADATA
# description: Media types, as the API server and its clients read them.
package lib.media

# A media type without its parameters, in lower case.
bare(text) := lower(trim_space(split(text, ";")[0]))
