package dev.sweepyard.recipe;

import static dev.sweepyard.recipe.TaskDefinition.ID;
import static dev.sweepyard.recipe.TaskDefinition.LABEL;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.PythonLiteral;
import dev.sweepyard.data.TextFile;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads relation rows. An entity is one cell with a dict in it, a JSON object, or four columns. */
final class RelationReader {
    private static final String WORD = "word";
    private static final String START = "start_idx";
    private static final String END = "end_idx";
    private static final String TYPE = "type";
    private static final List<String> ROLES = List.of("subject_entity", "object_entity");
    static final List<Column> COLUMNS = Stream.concat(
                    Stream.of(
                            Column.required(RelationInput.SENTENCE, "text"),
                            Column.optional(LABEL, "relation"),
                            Column.optional(ID, "guid")),
                    ROLES.stream().flatMap(RelationReader::entityColumns))
            .toList();

    /** An entity as the file has it. The end is inclusive. */
    private record Written(String role, String word, int start, int end, String type) {
        boolean liesIn(int[] sentence, int last) {
            return start <= last
                    && last < sentence.length
                    && TextFile.tidy(new String(sentence, start, last - start + 1))
                            .equals(word);
        }

        /** Without the spaces at its edges. */
        Mention mention(int[] sentence) {
            int[] inked = IntStream.rangeClosed(start, end)
                    .filter(i -> !Character.isWhitespace(sentence[i]))
                    .toArray();
            return new Mention(inked[0], inked[inked.length - 1] + 1, type);
        }
    }

    private RelationReader() {}

    private static Stream<Column> entityColumns(String role) {
        String bare = StringUtils.substringBefore(role, "_");
        return Stream.concat(
                Stream.of(Column.optional(role, bare)),
                Stream.of(WORD, START, END, TYPE)
                        .map(key -> Column.optional(
                                role + "." + key,
                                bare + "." + key,
                                role + key,
                                bare + key,
                                bare + StringUtils.substringBefore(key, "_"))));
    }

    static RelationInput input(Cells cells) {
        List<Written> entities = ROLES.stream().map(role -> entity(cells, role)).toList();
        String tidy = cells.text(RelationInput.SENTENCE);
        String raw = cells.values().getOrDefault(RelationInput.SENTENCE, tidy);
        // Offsets count the sentence as it is written, or as it was before an editor decomposed its Hangul.
        for (String sentence : List.of(raw, compose(raw), tidy)) {
            int[] points = sentence.codePoints().toArray();
            if (entities.stream().allMatch(entity -> entity.liesIn(points, entity.end()))) {
                return tidied(
                        cells,
                        new RelationInput(
                                sentence,
                                entities.get(0).mention(points),
                                entities.get(1).mention(points)));
            }
        }
        int[] points = raw.codePoints().toArray();
        Written wrong = entities.stream()
                .filter(entity -> !entity.liesIn(points, entity.end()))
                .findFirst()
                .orElseThrow();
        int from = Math.min(wrong.start(), points.length);
        String found = new String(points, from, (int) Math.max(0, Math.min(wrong.end() + 1L, points.length) - from));
        throw error(
                cells,
                "%s is \"%s\", but %d to %d of the sentence is \"%s\". %s"
                        .formatted(
                                wrong.role(),
                                StringUtils.abbreviate(wrong.word(), 60),
                                wrong.start(),
                                wrong.end(),
                                StringUtils.abbreviate(found, 60),
                                wrong.liesIn(points, wrong.end() - 1)
                                        ? "end_idx is inclusive: take 1 from it."
                                        : "Offsets count code points from 0, and end_idx is inclusive."));
    }

    private static RelationInput tidied(Cells cells, RelationInput input) {
        if (input.inOrder().get(0).end() > input.inOrder().get(1).start()) {
            throw error(
                    cells,
                    "the subject and the object overlap, so they cannot both be marked. Mend or remove the row.");
        }
        return input.rewrite((start, end) -> {
            String stretch = compose(input.between(start, end));
            stretch = start == 0 ? stretch.stripLeading() : stretch;
            return end == input.length() ? stretch.stripTrailing() : stretch;
        });
    }

    private static String compose(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    private static Written entity(Cells cells, String role) {
        boolean inColumns = cells.find(role + "." + START).isPresent();
        Function<String, Optional<String>> part;
        if (inColumns) {
            part = key -> cells.find(role + "." + key).or(() -> key.equals(WORD) ? cells.find(role) : Optional.empty());
        } else if (!cells.values().containsKey(role)) {
            throw cells.error(
                    "there is no column '%s', and no '%s_start'. Add one, or give its heading in the setting 'columns'."
                            .formatted(role, StringUtils.substringBefore(role, "_")));
        } else {
            // Not composed first: that could join a combining mark at a word's start to its quote.
            JsonNode dict = PythonLiteral.parseDict(cells.values().getOrDefault(role, ""))
                    .orElseThrow(
                            () -> error(
                                    cells,
                                    "'" + role
                                            + "' must look like {'word': 'MBC', 'start_idx': 7, 'end_idx': 9, 'type': 'ORG'}."));
            Map<String, String> values = new HashMap<>();
            dict.forEachEntry((key, value) -> values.put(key, value.asText("")));
            part = new Cells(cells.place(), values, false)::find;
        }
        ToIntFunction<String> offset = key -> part.apply(key)
                .map(text -> Ints.tryParse(text.replaceFirst("\\.0$", "")))
                .filter(value -> value >= 0)
                .orElseThrow(() -> error(cells, "'" + role + "' needs a whole number from 0 as its " + key + "."));
        return new Written(
                role,
                part.apply(WORD).orElseThrow(() -> error(cells, "'" + role + "' has no word.")),
                offset.applyAsInt(START),
                offset.applyAsInt(END),
                part.apply(TYPE).orElse("").toUpperCase(Locale.ROOT));
    }

    private static BadInputException error(Cells cells, String problem) {
        return cells.error(
                cells.find(ID).map(id -> "in the row with id " + id + ", ").orElse("") + problem);
    }
}
