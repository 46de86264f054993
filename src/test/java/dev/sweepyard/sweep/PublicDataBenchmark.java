package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import dev.sweepyard.Relations;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** KorSTS and KLUE against their known counts, and the reader's speed. docs/data.md has the folder's layout. */
@EnabledIfSystemProperty(named = "data", matches = ".+")
class PublicDataBenchmark {
    private static final int RELATION_ROWS = 32_470;

    @ParameterizedTest
    @CsvSource({
        "korsts/sts-train.tsv, similarity, 5749",
        "korsts/sts-dev.tsv, similarity, 1500",
        "klue-sts/klue-sts-v1.1_dev.json, similarity, 519",
        "klue-sts/klue_sts_train.csv, similarity, 11668",
        "klue-sts/klue_sts_val.csv, similarity, 519",
        "klue-re/train.csv, relation, 32470",
        "klue-re/dev.csv, relation, 7765"
    })
    void everyRowLoads(String name, String task, int count) {
        List<Row> rows = Tasks.named(task).read(DataFile.at(file(name)));
        assertThat(rows).hasSize(count);
        assertThat(Row.labelled(rows)).isTrue();
    }

    @Test
    void theReportFindsWhatIsKnownOfKlueRe() {
        DataReport report = DataReport.of(
                Relations.TASK,
                ImmutableMap.of(
                        "train", Relations.TASK.read(DataFile.at(file("klue-re/train.csv"))),
                        "dev", Relations.TASK.read(DataFile.at(file("klue-re/dev.csv")))));
        String[] relations = Json.MAPPER.convertValue(
                Json.read(TextFile.read(file("klue-re/relation_list.json")).text(), JsonNode.class)
                        .get("relations"),
                String[].class);
        DataReport.Split train = report.splits().get(0);
        assertThat(train.labels()).containsOnlyKeys(relations).hasSize(30).containsEntry("no_relation", 9534);
        assertThat(train.repeated().rows()).isEqualTo(42);
        assertThat(train.conflicting().rows()).isEqualTo(5);
        assertThat(report.splits().get(1).entityTypes().get("subject")).containsEntry("LOC", 1);
        assertThat(report.pairs().get(0).sameInput().rows()).isEqualTo(2);
        assertThat(report.warnings())
                .singleElement()
                .asString()
                .contains("'no_relation' is 59.6% of its rows, against 29.4%");
    }

    @Test
    void tenTimesTheRowsTakeAboutTenTimesAsLong(@TempDir Path folder) throws IOException {
        Path once = file("klue-re/train.csv");
        List<String> lines = Files.readAllLines(once);
        Path tenfold = Files.write(folder.resolve("tenfold.csv"), lines);
        for (int copy = 1; copy < 10; copy++) {
            Files.write(tenfold, lines.subList(1, lines.size()), StandardOpenOption.APPEND);
        }
        double large = seconds(tenfold, 10 * RELATION_ROWS);
        double small = seconds(once, RELATION_ROWS);
        System.out.printf(
                "KLUE-RE: %.2f s. Ten times over: %.2f s, %.1f times as long.%n", small, large, large / small);
        assertThat(large / small).isBetween(7.0, 14.0);
    }

    /** The best of three. */
    private static double seconds(Path path, long count) {
        return IntStream.range(0, 3)
                .mapToDouble(round -> {
                    LongAdder rows = new LongAdder();
                    Stopwatch watch = Stopwatch.createStarted();
                    Relations.TASK.read(DataFile.at(path), row -> rows.increment());
                    assertThat(rows.sum()).isEqualTo(count);
                    return watch.elapsed(TimeUnit.MILLISECONDS) / 1000.0;
                })
                .min()
                .orElseThrow();
    }

    private static Path file(String name) {
        return Path.of(System.getProperty("data"), name);
    }
}
