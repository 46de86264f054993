package dev.sweepyard.relation;

import com.google.common.collect.Lists;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.metric.ClassificationMetrics;
import dev.sweepyard.model.Frame;
import dev.sweepyard.model.TextSpan;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.pretraining.MaskFiller;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.RunInputs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MLM augmentation: one copy of each row of a weak label, with some tokens outside the entities replaced. */
final class Rewording {
    /** How many of the likeliest tokens are looked through for one that is new and can be written as text. */
    private static final int CHOICES = 16;

    private record Draft(Row row, List<TextSpan> hidden, MaskFiller.Question question) {}

    private final RunInputs run;
    private final Groundwork groundwork;
    private final MaskFiller filler;

    Rewording(RunInputs run, Groundwork groundwork) {
        this.run = run;
        this.groundwork = groundwork;
        this.filler = new MaskFiller(run, groundwork.pretraining());
    }

    List<Row> copies(List<Row> train) {
        Settings settings = run.settings();
        Tokenizer tokenizer = run.tokenizers().apply(Tokenizer.UNLIMITED);
        Set<Double> weak = weakLabels(
                Row.gold(run.splits().validation()),
                groundwork.firstPass().get(),
                settings.get(RelationDefinition.AUGMENT_ACCURACY));
        List<Draft> drafts = IntStream.range(0, train.size())
                .parallel()
                .filter(index -> weak.contains(train.get(index).gold()))
                .mapToObj(index -> draft(
                        train.get(index),
                        tokenizer,
                        Seeds.random(settings.get(TrainingParameters.SEED), "rewording", index)))
                .filter(draft -> !draft.hidden().isEmpty())
                .toList();
        int[][][] choices = filler.fill(
                Lists.transform(drafts, Draft::question), tokenizer.maskId(), CHOICES, groundwork.checkWanted());
        return IntStream.range(0, drafts.size())
                .mapToObj(index -> reword(drafts.get(index), choices[index], tokenizer))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Those of whose validation rows at most this share was predicted right. A label without such rows is not weak. */
    static Set<Double> weakLabels(double[] gold, double[][] predictions, double accuracy) {
        return IntStream.range(0, gold.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        row -> gold[row],
                        Collectors.averagingInt(
                                row -> ClassificationMetrics.argmax(predictions[row]) == gold[row] ? 1 : 0)))
                .entrySet()
                .stream()
                .filter(label -> label.getValue() <= accuracy)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private Draft draft(Row row, Tokenizer tokenizer, Random random) {
        RelationInput input = RelationInput.of(row);
        Frame frame = tokenizer.frame();
        int room = run.settings().get(TrainingParameters.MAX_LENGTH)
                - frame.opening().size()
                - frame.closing().size();
        List<TextSpan> spans =
                tokenizer.split(input.sentence()).stream().limit(room).toList();
        double probability = run.settings().get(RelationDefinition.AUGMENT_PROBABILITY);
        List<Integer> chosen = IntStream.range(0, spans.size())
                .boxed()
                .filter(index -> random.nextDouble() < probability && isReplaceable(input, spans, index))
                .toList();
        int[] ids = Stream.of(frame.opening(), Lists.transform(spans, TextSpan::id), frame.closing())
                .flatMap(List::stream)
                .mapToInt(id -> id)
                .toArray();
        return new Draft(
                row,
                Holdout.pick(spans, chosen),
                new MaskFiller.Question(
                        new Tokens(ids, new int[ids.length]),
                        chosen.stream()
                                .mapToInt(index -> index + frame.opening().size())
                                .toArray()));
    }

    /** Not a bare space, and not a token that shares a character with the next or, as bytes do, with the one before. */
    private static boolean isReplaceable(RelationInput input, List<TextSpan> spans, int index) {
        TextSpan span = spans.get(index);
        return input.inOrder().stream().noneMatch(mention -> span.overlaps(mention.start(), mention.end()))
                && !input.between(span.start(), span.end()).isBlank()
                && (index == 0 || spans.get(index - 1).end() <= span.start())
                && (index == spans.size() - 1
                        || span.end() <= spans.get(index + 1).start());
    }

    private static Optional<Row> reword(Draft draft, int[][] choices, Tokenizer tokenizer) {
        RelationInput input = RelationInput.of(draft.row());
        Set<Integer> special = tokenizer.specialIds();
        RelationInput copy = input.rewrite((start, end) -> {
            StringBuilder text = new StringBuilder();
            int done = start;
            for (int index = 0; index < choices.length; index++) {
                TextSpan span = draft.hidden().get(index);
                if (span.overlaps(start, end)) {
                    String old = input.between(span.start(), span.end());
                    String fresh = Arrays.stream(choices[index])
                            .filter(id -> id != span.id() && !special.contains(id))
                            .mapToObj(tokenizer::surface)
                            .filter(word -> !word.isEmpty() && !word.equalsIgnoreCase(old.strip()))
                            .findFirst()
                            .orElse(old.strip());
                    text.append(input.between(done, span.start())).append(old.replace(old.strip(), fresh));
                    done = span.end();
                }
            }
            return text.append(input.between(done, end)).toString();
        });
        Row row = draft.row();
        return copy.equals(input)
                ? Optional.empty()
                : Optional.of(new Row(row.id(), copy.inputs(), row.label(), row.category()));
    }
}
