package dev.sweepyard;

import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.RunInputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Relation rows and runs for tests. */
public final class Relations {
    public static final TaskDefinition TASK = Tasks.named("relation");
    public static final Labels LABELS = new Labels(List.of("no_relation", "per:likes", "org:sells"), "no_relation");
    public static final Groundwork NO_GROUNDWORK = new Groundwork(
            List.of(),
            () -> {
                throw new AssertionError("there is no first pass");
            },
            () -> {});

    private Relations() {}

    /** The subject is written {@code <word:TYPE>} in the sentence, and the object {@code {word:TYPE}}. */
    public static Row row(String written, String label) {
        Matcher entity = Pattern.compile("([<{])(.+?):(\\w*)[>}]").matcher(written);
        StringBuilder sentence = new StringBuilder();
        Map<String, Mention> mentions = new HashMap<>();
        while (entity.find()) {
            entity.appendReplacement(sentence, "");
            int start = sentence.codePointCount(0, sentence.length());
            sentence.append(entity.group(2));
            mentions.put(
                    entity.group(1),
                    new Mention(start, sentence.codePointCount(0, sentence.length()), entity.group(3)));
        }
        return new Row(
                "",
                new RelationInput(entity.appendTail(sentence).toString(), mentions.get("<"), mentions.get("{"))
                        .inputs(),
                null,
                label);
    }

    /** Rows that a tiny random model can learn only if it knows which word is the object. */
    public static List<Row> learnable(int count, long seed) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    int label = random.nextInt(3);
                    List<String> words = new ArrayList<>(List.of("커피", "영화", "기차"));
                    words.set(label, "{" + words.get(label) + ":POH}");
                    boolean person = label == 1 || (label == 0 && random.nextBoolean());
                    words.add(person ? "<바다:PER>" : "<하늘:ORG>");
                    words.add(List.of("내일", "오늘", "정말", "버스").get(random.nextInt(4)));
                    Row row = row(
                            String.join(" ", Seeds.shuffled(words, random)),
                            LABELS.names().get(label));
                    return new Row("row-" + index, row.inputs(), null, row.category());
                })
                .toList();
    }

    public static RunInputs run(ModelFiles model, Object settings, List<Row> train, List<Row> validation) {
        List<Row> numbered = LABELS.number(validation);
        return Fixtures.run(
                TASK,
                model,
                Fixtures.settings(settings),
                new Splits(LABELS.number(train), numbered, List.of(), numbered, List.of(), List.of(), LABELS));
    }

    /** The competition's layout. */
    public static String csv(List<Row> rows) {
        BiFunction<Row, String, String> entity =
                (row, role) -> "\"{'word': '%s', 'start_idx': %s, 'end_idx': %s, 'type': '%s'}\""
                        .formatted(
                                row.input(role),
                                row.input(role + "_start"),
                                row.input(role + "_end"),
                                row.input(role + "_type"));
        return rows.stream()
                .map(row -> String.join(
                        ",",
                        row.id(),
                        row.input("sentence"),
                        entity.apply(row, "subject"),
                        entity.apply(row, "object"),
                        row.category()))
                .collect(Collectors.joining("\n", "id,sentence,subject_entity,object_entity,label\n", "\n"));
    }
}
