package dev.sweepyard.relation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Folds;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.ensemble.Weighting;
import dev.sweepyard.metric.ClassificationMetrics;
import dev.sweepyard.relation.RowEvidence.Lambdas;
import dev.sweepyard.train.Decoded;
import dev.sweepyard.train.RunInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationDecoderTest {
    private static final JsonNode CORE = Fixtures.RELATION.get("core");
    private static final List<Row> TRAIN = Relations.LABELS.number(List.of(
            Relations.row("<a:PER> {b:POH}", "per:likes"),
            Relations.row("<a:PER> {b:POH}", "no_relation"),
            Relations.row("<a:ORG> {b:POH}", "org:sells")));

    @Test
    void searchFindsNumPysBestPointAndTheDistributionKeepsItsPrediction() {
        double[] gold = Fixtures.doubles(CORE.get("labels"));
        List<RowEvidence> rows = IntStream.range(0, gold.length)
                .mapToObj(row -> {
                    BitSet allowed = new BitSet();
                    IntStream.range(0, 4)
                            .forEach(label -> allowed.set(
                                    label,
                                    CORE.get("allowed").get(row).get(label).asBoolean()));
                    return new RowEvidence(
                            Fixtures.doubles(CORE.get("raw").get(row)),
                            Fixtures.doubles(CORE.get("alone").get(row)),
                            allowed,
                            0);
                })
                .toList();
        Lambdas best = new LambdaSearch(rows, gold, Folds.forCrossFitting(gold.length)).best(fold -> true);
        assertThat(new double[] {best.entity(), best.negative()})
                .containsExactly(Fixtures.doubles(CORE.get("lambdas")));
        assertThat(ClassificationMetrics.microF1(0)
                        .score(
                                gold,
                                rows.stream().map(row -> row.distribution(best)).toArray(double[][]::new)))
                .isCloseTo(CORE.get("micro_f1").asDouble(), within(1e-9));
        for (RowEvidence row : rows) {
            for (Lambdas lambdas : List.of(best, new Lambdas(-2, -2), new Lambdas(2, 2))) {
                double[] shares = row.distribution(lambdas);
                assertThat(Arrays.stream(shares).sum()).isCloseTo(1, within(1e-12));
                assertThat(IntStream.range(0, 4))
                        .allMatch(label -> row.allowed().get(label) ? shares[label] >= 0 : shares[label] == 0);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'label_constraint':true                | <a:PER> {b:POH} | [0.4, 0.6, 0]
            'label_constraint':true                | <a:ORG> {b:POH} | [0, 0, 1]
            'label_constraint':true                | <a:ORG> {b:DAT} | [1, 0, 0]
            'subject_filter':true                  | <a:PER> {b:DAT} | [0.4, 0.6, 0]
            'subject_filter':true                  | <a:LOC> {b:DAT} | [0.2, 0.3, 0.5]
            'core':true,'core_lambdas':[-1,0.2]    | <a:PER> {b:POH} | [0.6, 0.4, 0]
            """)
    void rulesMaskClipAndRenormalise(String settings, String row, String expected) {
        double[][] raw = {{0.2, 0.3, 0.5}};
        Decoded decoded =
                decode(settings, List.of(Relations.row(row, "no_relation")), raw, new double[][] {{0.1, 0.1, 0.8}});
        assertThat(decoded.test()[0]).containsExactly(Json.read(expected, double[].class), within(1e-12));
        assertThat(decoded.validation()).isDeepEqualTo(decoded.test());
    }

    @Test
    void aRowsOwnLabelHasNoSayInItsValidationPrediction() {
        Random random = new Random(1);
        Supplier<double[][]> noise = () -> Stream.generate(
                        () -> Weighting.normalized(random.doubles(3).toArray()))
                .limit(15)
                .toArray(double[][]::new);
        double[][] raw = noise.get();
        double[][] alone = noise.get();
        List<Row> rows = Relations.learnable(15, 1);
        Decoded before = decode("'core':true", rows, raw, alone);
        Set<Map<String, Double>> fits = new HashSet<>();
        for (int index = 0; index < rows.size(); index++) {
            List<Row> changed = new ArrayList<>(rows);
            changed.set(
                    index,
                    new Row(
                            "",
                            rows.get(index).inputs(),
                            null,
                            rows.get(index).category().equals("no_relation") ? "per:likes" : "no_relation"));
            Decoded after = decode("'core':true", changed, raw, alone);
            assertThat(after.validation()[index]).isEqualTo(before.validation()[index]);
            fits.add(after.fitted());
        }
        assertThat(fits).hasSizeGreaterThan(1);
        assertThat(before.test()).isDeepEqualTo(before.fittedValidation().orElseThrow());
    }

    private static Decoded decode(String json, List<Row> rows, double[][] raw, double[][] alone) {
        RunInputs run = Relations.run(Fixtures.model("bert"), "{" + json + "}", TRAIN, rows);
        return new RelationDecoder(
                        run.settings(),
                        run.splits(),
                        new AllowedLabels(run.settings(), Relations.LABELS, AllowedLabels.combinations(TRAIN)))
                .decode(
                        raw,
                        raw,
                        asked -> Stream.of(alone, alone).flatMap(Arrays::stream).toArray(double[][]::new));
    }
}
