package dev.sweepyard.system;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hipparchus.stat.correlation.PearsonsCorrelation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the queries of docs/sql.md as they are written there, against answers worked out from REST and the data files. */
class SqlIT extends SharedServer {
    private static final Path PAGE = Path.of("docs/sql.md");
    private static final List<Row> RELATIONS = Relations.learnable(45, 2);
    private static final Row MISLABELLED =
            new Row("mislabelled", RELATIONS.get(0).inputs(), null, otherLabel(RELATIONS.get(0)));

    private SweepSummary similarity;
    private SweepSummary relation;
    private Duration spent;

    @BeforeAll
    void runSweeps() throws IOException {
        Instant start = Instant.now();
        Path file = yard.sweepFile(
                "klue-sts",
                "epochs: 3, learning_rate: {values: [1e-9, 0.01]}, seed: {values: [1, 2]}",
                "ensemble: {top_k: 3}");
        String models = "{values: ['%s', '%s']}"
                .formatted(
                        Fixtures.model("bert").folder(),
                        Fixtures.model("electra").folder());
        // Without a test file, the submission is of the validation rows.
        similarity = yard.summary(yard.submit(Files.writeString(
                file, Files.readString(file).replace(", test: test.csv", "").replaceFirst("'.*'", models))));

        List<Row> validation = new ArrayList<>(RELATIONS);
        validation.add(MISLABELLED);
        Map<String, Path> data = Map.of(
                "train", Files.writeString(yard.file("t.csv"), Relations.csv(Relations.learnable(240, 1))),
                "validation", Files.writeString(yard.file("v.csv"), Relations.csv(validation)));
        relation = yard.summary(yard.submit(
                Files.writeString(yard.file("klue-re.yaml"), """
                task: relation
                data: {train: t.csv, validation: v.csv}
                method: grid
                parameters: {model_name: '%s', epochs: 12, learning_rate: 0.01, entity_marker: entity_marker, head: entity_start,
                  entity_embedding: true, seed: {values: [1, 2]}}
                """.formatted(
                                Fixtures.model("bert").folder())),
                data));
        spent = Duration.between(start, Instant.now());
    }

    @Test
    void bestTrialOfEachModel() throws IOException {
        List<String> expected =
                similarity.trials().stream()
                        .collect(groupingBy(trial -> trial.parameters().get("model_name")))
                        .values()
                        .stream()
                        .map(trials -> trials.stream()
                                .max(comparingDouble(SqlIT::score))
                                .orElseThrow())
                        .map(best -> best.parameters().get("model_name").asText() + " " + best.id())
                        .toList();
        assertThat(recipe("The best trial of each model"))
                .map(row -> row.get("model_name") + " " + row.get("trial_id"))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void parametersEffect() throws IOException {
        List<Map<String, String>> rows = recipe("A parameter's effect");
        assertThat(rows).map(row -> number(row, "learning_rate")).containsExactly(1e-9, 0.01);
        assertThat(rows)
                .allSatisfy(row -> assertThat(number(row, "mean"))
                        .isCloseTo(
                                similarity.trials().stream()
                                        .filter(trial -> rate(trial) == number(row, "learning_rate"))
                                        .mapToDouble(SqlIT::score)
                                        .average()
                                        .orElseThrow(),
                                within(1e-12)));
    }

    @Test
    void numericParametersThatMatter() throws IOException {
        List<Map<String, String>> rows = recipe("The numeric parameters that matter most");
        assertThat(rows).map(row -> row.get("parameter")).containsExactly("learning_rate", "seed");
        assertThat(number(rows.get(0), "correlation"))
                .isCloseTo(new PearsonsCorrelation().correlation(each(SqlIT::rate), each(SqlIT::score)), within(1e-9));
    }

    @Test
    void bestTrialsCurve() throws IOException {
        List<Map<String, String>> rows = recipe("The best trial's validation curve");
        assertThat(rows).map(row -> number(row, "epoch")).containsExactly(1.0, 2.0, 3.0);
        assertThat(rows.stream().mapToDouble(row -> number(row, "value")).max())
                .hasValue(score(similarity.trials().get(0)));
    }

    @Test
    void computeBySweep() throws IOException {
        List<Map<String, String>> rows = recipe("Compute by sweep");
        assertThat(rows)
                .map(row -> row.get("name") + " " + row.get("trials"))
                .containsExactlyInAnyOrder("klue-sts 8", "klue-re 2");
        assertThat(rows).allMatch(row -> number(row, "worker_minutes") > 0);
        assertThat(rows.stream()
                        .mapToDouble(row -> number(row, "worker_minutes"))
                        .sum())
                .isLessThan(workers() * spent.toMillis() / 60_000.0);
    }

    @Test
    void rowsThatEveryModelGetsWrong() throws IOException {
        List<Map<String, String>> rows = recipe("Rows that every model gets wrong");
        Map<String, Long> misses = yard.rows("select * from predictions where sweep_id = " + relation.id()).stream()
                .filter(row -> !row.get("predicted_label").equals(gold(row.get("row_id"))))
                .collect(groupingBy(row -> row.get("row_id"), counting()));
        misses.values().removeIf(runs -> runs < 2);
        assertThat(rows)
                .map(row -> row.get("row_id"))
                .contains(MISLABELLED.id())
                .containsExactlyInAnyOrderElementsOf(misses.keySet());
    }

    @Test
    void rowsThatAnEnsembleGetsMostWrong() throws IOException {
        List<Row> validation = Fixtures.learnableRows(60, 2);
        List<String> blend =
                yard.column("select prediction from ensemble_predictions where ensemble_id = %d order by position"
                        .formatted(similarity.ensemble().id()));
        List<Double> errors = IntStream.range(0, 60)
                .mapToObj(row -> Math.abs(
                        Double.parseDouble(blend.get(row)) - validation.get(row).label()))
                .toList();
        List<Map<String, String>> rows = recipe("Pairs that an ensemble gets most wrong");
        assertThat(rows)
                .map(row -> Math.abs(number(row, "prediction") - number(row, "label")))
                .isEqualTo(errors.stream()
                        .sorted(comparingDouble(error -> -error))
                        .limit(10)
                        .toList());
        assertThat(validation)
                .anyMatch(row -> row.id().equals(rows.get(0).get("row_id"))
                        && row.input("sentence1").equals(rows.get(0).get("sentence1")));
    }

    @Test
    void hardestLabels() throws IOException {
        List<List<String>> pairs = goldAndSubmitted();
        List<Map<String, String>> rows = recipe("The hardest labels");
        assertThat(rows).map(row -> number(row, "f1")).hasSize(3).isSorted();
        for (Map<String, String> row : rows) {
            String label = row.get("label");
            long right = pairs.stream().filter(List.of(label, label)::equals).count();
            long named =
                    pairs.stream().flatMap(List::stream).filter(label::equals).count();
            assertThat(number(row, "f1")).isCloseTo(200.0 * right / named, within(1e-9));
        }
    }

    @Test
    void commonestConfusions() throws IOException {
        Map<List<String>, Long> expected = goldAndSubmitted().stream()
                .filter(pair -> !pair.get(0).equals(pair.get(1)))
                .collect(groupingBy(pair -> pair, counting()));
        assertThat(recipe("The commonest confusions"))
                .map(row -> Map.entry(
                        List.of(row.get("gold_label"), row.get("predicted_label")), Long.valueOf(row.get("row_count"))))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected.entrySet());
    }

    @Test
    void ensembleRecomputedFromItsMembers() throws IOException {
        assertThat(recipe("An ensemble's score, recomputed from its members"))
                .singleElement()
                .satisfies(row -> assertThat(number(row, "recomputed"))
                        .isCloseTo(similarity.ensemble().metrics().get("val_pearson"), within(1e-12)));
    }

    @Test
    void everyViewAndColumnIsExplainedAndEveryViewIsOnThePage() throws IOException {
        assertThat(yard.column(
                        "select view_name || '.' || coalesce(column_name, '') from dictionary where comment is null"))
                .isEmpty();
        assertThat(yard.column("select count(column_name) from dictionary"))
                .isEqualTo(
                        yard.column("select count(*) from information_schema.columns where table_schema = 'results'"));
        assertThat(Files.readString(PAGE))
                .contains(yard.column("select distinct '| `' || view_name || '` |' from dictionary"));
    }

    @Test
    void settingsHoldEveryParameterWithItsType() throws IOException {
        assertThat(yard.column("""
                select concat_ws(', ', pg_typeof(learning_rate), pg_typeof(batch_size), pg_typeof(freeze_embeddings),
                                 pg_typeof(loss), pg_typeof(stages)) from settings limit 1""")).containsExactly("double precision, integer, boolean, text, jsonb");
        assertThat(yard.column("""
                select jsonb_strip_nulls(to_jsonb(s)) - 'sweep_id' - 'trial_id' = parameters
                from settings s join leaderboard using (trial_id)""")).hasSize(10).containsOnly("t");
    }

    @Test
    void csvKeepsFormulasAsTextAndJsonKeepsTypes() throws IOException {
        String query = """
                select '=1+1' as "@name", -0.5 as number, '한,글' as text, null::int as nothing, true as flag,
                       '{"a": [1]}'::jsonb as document, 'NaN'::float as odd""";
        String csv = "'@name,number,text,nothing,flag,document,odd\n'=1+1,-0.5,\"한,글\",,t,\"{\"\"a\"\": [1]}\",NaN\n";
        assertThat(yard.launch("sql", "--csv", query).expect(0)).isEqualTo(csv);
        yard.launch("sql", "--out", "rows.csv", query).expect(0);
        assertThat(Files.readString(yard.file("rows.csv"))).isEqualTo("\uFEFF" + csv);
        assertThat(Json.read(yard.launch("sql", "--json", query).expect(0), JsonNode.class))
                .isEqualTo(Json.read("""
                [{"@name": "=1+1", "number": -0.5, "text": "한,글", "nothing": null, "flag": true, "document": {"a": [1]}, "odd": "NaN"}]""", JsonNode.class));
        assertThat(yard.launch("sql", "--json", "select 1 as a, 2 as a").expect(2))
                .contains("Two columns are named a");
        assertThat(yard.launch("sql", "select scor from leaderboard").expect(2))
                .startsWith("error: column \"scor\" does not exist")
                .contains("leaderboard.score", "table dictionary");
    }

    private List<Map<String, String>> recipe(String title) throws IOException {
        Matcher query = Pattern.compile("(?s)### " + Pattern.quote(title) + "\n.*?```sql\n(.*?)```")
                .matcher(Files.readString(PAGE));
        assertThat(query.find()).as(title).isTrue();
        return yard.rows(query.group(1));
    }

    private List<List<String>> goldAndSubmitted() throws IOException {
        return yard.api()
                .get("sweeps/klue-re/predictions")
                .asString()
                .lines()
                .skip(1)
                .map(line -> line.split(",", 3))
                .map(cells -> List.of(gold(cells[0]), cells[1]))
                .toList();
    }

    private double[] each(ToDoubleFunction<TrialSummary> value) {
        return similarity.trials().stream().mapToDouble(value).toArray();
    }

    private static String gold(String id) {
        return RELATIONS.stream()
                .filter(row -> row.id().equals(id))
                .findFirst()
                .orElse(MISLABELLED)
                .category();
    }

    private static String otherLabel(Row row) {
        return row.category().equals("no_relation") ? "per:likes" : "no_relation";
    }

    private static double score(TrialSummary trial) {
        return trial.metrics().get("val_pearson");
    }

    private static double rate(TrialSummary trial) {
        return trial.parameters().get("learning_rate").asDouble();
    }

    private static double number(Map<String, String> row, String column) {
        return Double.parseDouble(row.get(column));
    }
}
