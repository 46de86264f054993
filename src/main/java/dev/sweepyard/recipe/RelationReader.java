package dev.sweepyard.recipe;

import static dev.sweepyard.recipe.TaskDefinition.ID;
import static dev.sweepyard.recipe.TaskDefinition.LABEL;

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
        Cells parts = new Cells(cells.place(), parts(cells, role), cells.semicolons());
        ToIntFunction<String> offset = key -> {
            double value = parts.number(role + "." + key);
            if (value < 0 || value != (int) value) {
                throw error(cells, "'" + role + "' needs a whole number from 0 as its " + key + ".");
            }
            return (int) value;
        };
        return new Written(
                role,
                parts.find(role + "." + WORD).orElseThrow(() -> error(cells, "'" + role + "' has no word.")),
                offset.applyAsInt(START),
                offset.applyAsInt(END),
                parts.find(role + "." + TYPE).orElse("").toUpperCase(Locale.ROOT));
    }

    /** The entity's parts under the names of their own columns, whether or not the file has those. */
    private static Map<String, String> parts(Cells cells, String role) {
        String start = role + "." + START;
        String whole = cells.values().get(role);
        if (whole == null && !cells.values().containsKey(start)) {
            throw cells.error(
                    "there is no column '%s', and no '%s_start'. Add one, or give its heading in the setting 'columns'."
                            .formatted(role, StringUtils.substringBefore(role, "_")));
        }
        Map<String, String> values = new HashMap<>();
        if (whole == null || cells.find(start).isPresent()) {
            values.putAll(cells.values());
            if (whole != null && cells.find(role + "." + WORD).isEmpty()) {
                values.put(role + "." + WORD, whole);
            }
            return values;
        }
        // Not composed first: that could join a combining mark at a word's start to its quote.
        PythonLiteral.parseDict(whole)
                .orElseThrow(() -> error(
                        cells,
                        "'" + role + "' must look like {'word': 'MBC', 'start_idx': 7, 'end_idx': 9, 'type': 'ORG'}."))
                .forEachEntry((key, value) -> values.put(role + "." + key, value.asText("")));
        return values;
    }

    private static BadInputException error(Cells cells, String problem) {
        return cells.error(
                cells.find(ID).map(id -> "in the row with id " + id + ", ").orElse("") + problem);
    }
}
