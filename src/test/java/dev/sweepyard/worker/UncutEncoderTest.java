package dev.sweepyard.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.sweep.SweepData;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import dev.sweepyard.sweep.TokenLengths;
import dev.sweepyard.sweep.TokenReport;
import dev.sweepyard.sweep.TrialPreview;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** In the fixture's vocabulary, each of these words and each punctuation mark is one token. */
class UncutEncoderTest {
    @Test
    void pairsAreCountedWithTheirSpecialTokensAlsoPastTheModelsLimit() {
        // [CLS], 1 to 100 words, [SEP], one word and a full stop, [SEP]. The model takes 34 tokens.
        List<Row> rows = IntStream.rangeClosed(1, 100)
                .mapToObj(words -> SimilarityDefinition.pair("", "커피 ".repeat(words), "영화.", (double) words))
                .toList();
        TokenReport report =
                report("similarity", "max_length: {values: [10, 500]}, clean_text: {values: [false, true]}", rows);
        assertThat(report.entries())
                .extracting(TokenReport.Entry::lengths)
                .containsExactly(
                        new TokenLengths(100, 55, 104, 105, 10, 95, 0.95),
                        new TokenLengths(100, 55, 104, 105, 34, 71, 0.71),
                        new TokenLengths(100, 54, 103, 104, 10, 94, 0.94),
                        new TokenLengths(100, 54, 103, 104, 34, 70, 0.70));
        assertThat(report.warning().orElseThrow()).contains("At 10 tokens, 95.0% of the rows are cut", "104 holds 99%");
    }

    @Test
    void markersAndThePrefixCount() {
        // Five words, with [CLS] and [SEP]. The prefix adds each entity and a [SEP], and the markers two for each
        // entity.
        TokenReport report = report(
                "relation",
                "entity_marker: {values: [none, entity_marker]}, entity_prefix: {values: [false, true]}, mlm_augmentation: true",
                Relations.learnable(100, 1).stream()
                        .filter(row -> row.input("sentence").contains("버스"))
                        .toList());
        assertThat(report.entries())
                .extracting(entry -> entry.lengths().longest())
                .containsExactly(7, 11, 11, 15);
        assertThat(report.warning()).isEmpty();
        assertThat(report.unmeasured()).as("those of the model on the server").isEqualTo(4);
    }

    @Test
    void aSampleOfManyRowsIsDrawnFromAllOfThem() {
        List<Row> rows = IntStream.range(0, 8000)
                .mapToObj(i ->
                        SimilarityDefinition.pair("", "커피 ".repeat(i < 6000 ? 1 : 10), String.valueOf(i), (double) i))
                .toList();
        TokenLengths lengths =
                report("similarity", "max_length: 12", rows).entries().get(0).lengths();
        assertThat(lengths.cutShare()).isBetween(0.235, 0.265);
        assertThat(lengths.describe()).contains("of 5000 sampled rows");
    }

    private static TokenReport report(String task, String parameters, List<Row> rows) {
        SweepFile file = SweepFile.parse(SweepSource.of(TextFile.of(
                "s",
                "{task: %s, data: {train: t, validation: {holdout: 0.5}}, method: grid, parameters: {model_name: {values: [models/bert, 'run:1']}, %s}}"
                        .formatted(task, parameters))));
        TrialPreview preview = TrialPreview.of(
                file,
                file.pinModels(
                        new Models(HubSettings.from(Map.of())),
                        run -> new PinnedModel(run.text(), "", 2, 34, 0, 0),
                        Fixtures.ROOT,
                        Optional.of(Fixtures.ROOT),
                        Map.of()));
        return TokenReport.of(
                preview,
                new SweepData(file, (role, source) -> new SweepData.Input("t", rows))
                        .splits()
                        .get(0),
                new UncutEncoder());
    }
}
