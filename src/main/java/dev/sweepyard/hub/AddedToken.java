package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;

/** A token that is found in the text before the rest is cut up, with the fields of {@code tokenizer.json}. */
record AddedToken(
        String content, boolean singleWord, boolean lstrip, boolean rstrip, boolean normalized, boolean special) {

    static AddedToken of(String content, boolean special) {
        return new AddedToken(content, false, false, false, !special, special);
    }

    /** Settings give a token as its text, or as an object with these fields. */
    static AddedToken of(JsonNode token, boolean special) {
        return token.isObject()
                ? new AddedToken(
                        token.path("content").asText(),
                        token.path("single_word").asBoolean(),
                        token.path("lstrip").asBoolean(),
                        token.path("rstrip").asBoolean(),
                        token.path("normalized").asBoolean(!special),
                        special)
                : of(token.asText(), special);
    }
}
