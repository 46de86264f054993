package dev.sweepyard.system;

import static dev.sweepyard.system.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the pages show of finished sweeps, against the SQL views. Screenshots go to target/screenshots. */
@Tag("outside-tools")
class DashboardIT extends BrowsedServer {
    /** In names, labels, ids and sentences. Where it became markup, the page would have a b element. */
    private static final String MARKUP = "<b>&amp;{a|b}</b>";

    private static final String AXES = "chart.getModel().getComponent('parallel').coordinateSystem";
    private static final String TRIALS = "#leaderboard tbody a";

    private int similarity;
    private int relation;

    @BeforeAll
    void runSweeps() throws IOException {
        Path validation = yard.file("validation.csv");
        Files.writeString(validation, Files.readString(validation) + "%s,커피 %<s,영화 %<s,40\n".formatted(MARKUP));
        similarity = finish(yard.sweepFile(
                "pairs",
                "lr: {values: [0.0001, 0.001, 0.003, 0.01]}, batch_size: {values: [16, 32, 64]},"
                        + " stages: {value: [{loss: mse, epochs: 2}, {loss: l1, epochs: 1}]}",
                "name: '%s'\ntrials: [{name: '%<s', parameters: {lr: 0.02, batch_size: 16}}]".formatted(MARKUP)));
        relation = finish(relationSweep(
                marked(Relations.learnable(150, 1), ""),
                marked(Relations.learnable(60, 2), " " + MARKUP),
                "repeats: 2, epochs: 2, lr: {values: [0.001, 0.003]}"));
        browser.signIn(token);
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void listsLeadToSweepsEnsemblesAndWorkers() throws IOException {
        browser.open("/");
        browser.expect("#sweeps tbody a", "relations", MARKUP);
        browser.expect(
                "#sweeps td.strong",
                column("select max(score)::numeric(9, 4) from leaderboard group by sweep_id order by sweep_id desc"));
        browser.expect("#workers tbody .state", "idle");
        look("sweeps");
        browser.click("#sweep-" + similarity);
        browser.click("#tab-file");
        browser.expect("#source", Files.readString(yard.file("pairs.yaml")).strip());
        look("sweep-file");
        browser.click(".top a[href='/ensembles']");
        browser.expect("#ensembles a.strong", "relations", MARKUP);
        look("ensembles");
    }

    @Test
    void leaderboardSortsPagesAndFiltersFromTheKeyboard() throws IOException {
        browser.open("/sweeps/" + similarity);
        browser.expect("h1", MARKUP);
        browser.expect(TRIALS, trials("true order by rank limit 10"));
        browser.expect(
                "#leaderboard td .strong",
                column(
                        "select score::numeric(9, 4) from leaderboard where sweep_id = %d order by rank limit 10",
                        similarity));
        assertThat(browser.texts("#importance tbody th")).containsExactlyInAnyOrder("learning_rate", "batch_size");
        look("sweep");
        browser.type("#next", Keys.ENTER);
        browser.expect(TRIALS, trials("true order by rank offset 10"));

        browser.type("#sort-batch_size", Keys.ENTER);
        browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
        String order = " order by (parameters -> 'batch_size')::int desc, rank";
        browser.expect(TRIALS, trials("true" + order + " limit 10"));
        browser.type("#filter", "learning_rate >= 3e-3 batch_size!=32");
        List<String> left = trials(
                "(parameters -> 'learning_rate')::float >= 0.003 and (parameters -> 'batch_size')::int <> 32" + order);
        browser.expect(TRIALS, left);
        browser.driver.navigate().refresh();
        browser.expect(TRIALS, left);
        eventually(() -> assertThat(browser.chart("curves", "option.series.map(s => s.name)")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsExactlyInAnyOrderElementsOf(left));
        browser.type("#states", "failed");
        browser.expectPart("#leaderboard", "No trial matches");
    }

    @Test
    void brushingAnAxisChoosesTrials() throws IOException {
        browser.open("/sweeps/" + similarity);
        browser.pointAt("parallel", AXES + ".dataToPoint(1, 'dim0')")
                .moveByOffset(0, -20)
                .clickAndHold()
                .moveByOffset(0, 20)
                .moveByOffset(0, 20)
                .release()
                .perform();
        List<String> chosen = trials("parameters -> 'batch_size' = '32' order by rank");
        browser.expect(TRIALS, chosen);
        look("sweep-brushed");
        browser.type("#filter", "rank>0");
        browser.expect(TRIALS, chosen);
        browser.click("#unbrush");
        browser.expect("#shown", "13");
    }

    @Test
    void historyEndsAtTheBestScoreAndItsDotsOpenRuns() throws IOException {
        browser.open("/sweeps/" + similarity + "?filter=trial%3D1");
        assertThat(browser.chart("history", "option.series[0].data.at(-1)[1]").asDouble())
                .isEqualTo(yard.number("select max(score) from leaderboard where sweep_id = " + similarity));
        expectTooltip("history", "1", "Trial 1 · " + MARKUP);
        browser.pointAt("parallel", AXES + ".dataToPoint(option.series[0].data[0].value[0], 'dim0')")
                .perform();
        browser.expectPart("#parallel .tip", "Trial 1 · " + MARKUP);
        expectTooltip("curves", "0", MARKUP);
        browser.pointAt("history", "chart.convertToPixel('grid', option.series[1].data[0].value)")
                .click()
                .perform();
        browser.expectPath("/runs/1");
    }

    @Test
    void aRunShowsItsCurvesWithStageBoundariesItsSettingsAndItsLog() throws IOException {
        browser.open("/trials/1");
        browser.expect("h1", "Trial 1 · " + MARKUP);
        browser.expect("#score", value("select score::numeric(9, 4) from runs where run_id = 1"));
        browser.expectPart("#settings", "learning_rate0.02");
        browser.expectPart("#log", "l1 begins");
        assertThat(browser.chart("curve-val_pearson", "option.series[0].data.map(point => point[0])"))
                .hasToString("[1,2,3]");
        assertThat(Fixtures.doubles(browser.chart("curve-val_pearson", "option.series[0].data.map(point => point[1])")))
                .containsExactly(
                        column(
                                        "select value from curves where run_id = 1 and metric = 'val_pearson' order by stage, step")
                                .stream()
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        within(1e-12));
        assertThat(browser.chart(
                        "curve-train_loss",
                        "option.series[0].markLine.data.map(line => [line.xAxis, line.label.formatter()])"))
                .hasToString("[[0,\"mse\"],[2,\"l1\"]]");
        look("run");
        browser.click("#pin");
        browser.expect("#pin", "Unpin");
        assertThat(value("select pinned from leaderboard where trial_id = 1")).isEqualTo("t");
    }

    @Test
    void twoTickedTrialsAreCompared() throws IOException {
        browser.open("/sweeps/" + similarity + "?sort=trial");
        browser.click("#tick-1");
        browser.click("#tick-2");
        browser.click("#compare");
        browser.expectPath("/compare?a=1&b=2");
        browser.expect("#different th, #different td", "learning_rate", "0.02", "1.0e-4");
        browser.expectPart(
                "#scores tr.strong",
                value(
                        "select (b.score - a.score)::numeric(9, 4) from runs a, runs b where a.run_id = 1 and b.run_id = 2"));
        assertThat(browser.chart("curve-train_loss", "option.series.map(s => s.name)"))
                .hasToString("[\"Run 1\",\"Run 2\"]");
        look("compare");
    }

    @Test
    void timelinesHaveABarForEachAttempt() throws IOException {
        String bars = "option.series.flatMap(s => s.data).length";
        browser.open("/sweeps/" + similarity + "/timeline");
        assertThat(browser.chart("timeline", bars).asText())
                .isEqualTo(value("select count(started_at) from attempts where sweep_id = %d", similarity));
        look("sweep-timeline");
        expectTooltip("timeline", "0", MARKUP);
        browser.open("/workers");
        assertThat(browser.chart("timeline", bars).asText()).isEqualTo(value("select count(started_at) from attempts"));
        look("workers");
    }

    @Test
    void anEnsembleShowsMembersWeightsAndGainAndIsDownloaded() throws IOException {
        browser.open("/sweeps/" + similarity);
        browser.click("#tab-ensemble");
        String members =
                "from ensemble_members join ensembles using (ensemble_id) where sweep_id = %d order by weight desc, trial_id";
        browser.expect("#members a.strong", column("select 'Trial ' || trial_id " + members, similarity));
        browser.expect(
                "#members td.slim", column("select (100 * weight)::numeric(9, 1) || '%%' " + members, similarity));
        browser.expectPart(
                "#gain",
                value(
                        "select (cross_fitted_score - best_single_score)::numeric(9, 4) from ensembles where sweep_id = %d",
                        similarity));
        assertThat(browser.chart("intervals", "option.series[2].data[1].value[0]")
                        .asDouble())
                .isEqualTo(yard.number("select cross_fitted_score from ensembles where sweep_id = " + similarity));
        look("ensemble");
        browser.click("#predictions");
        String served = yard.api().get("sweeps/" + similarity + "/predictions").asString();
        eventually(() ->
                assertThat(yard.file("downloads/predictions.csv")).exists().hasContent(served));
    }

    @Test
    void similarityErrorsHaveEveryRowAndTheWorstFirst() throws IOException {
        browser.open("/runs/1/errors");
        String worst =
                "select row_id from predictions where run_id = 1 and split = '%s' order by abs(prediction - label) desc, position offset %d limit 20";
        browser.expect("#worst td:first-child", column(worst, "validation", 0));
        browser.expect("#worst tr:first-child .text p", "커피 " + MARKUP, "영화 " + MARKUP);
        assertThat(browser.chart("scatter", "option.series[0].data.length").asInt())
                .isEqualTo(61);
        assertThat(browser.chart("spread", "option.series[0].data[0].value[2]").asDouble())
                .as("the median at the lowest labels, in bins of 5")
                .isCloseTo(
                        yard.number(
                                "select percentile_cont(0.5) within group (order by prediction) from predictions where run_id = 1 and split = 'validation' and label < 2.5"),
                        within(1e-9));
        look("errors-similarity");
        browser.click("#next");
        browser.expect("#worst td:first-child", column(worst, "validation", 20));
        browser.click("a[href='?split=test']");
        browser.expect("#worst td:first-child", column(worst, "test", 0));
    }

    @Test
    void relationErrorsAgreeWithTheViewsAndACellListsItsRows() throws IOException {
        browser.open("/sweeps/" + relation);
        browser.click("#tab-errors");
        String own = "ensemble_id = " + value("select ensemble_id from ensembles where sweep_id = %d", relation);
        assertThat(browser.chart(
                                "confusion",
                                "option.series.flatMap(s => s.data).map(c => option.yAxis[0].data[c.gold] + option.xAxis[0].data[c.predicted] + c.count)")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsExactlyInAnyOrderElementsOf(
                        column("select gold_label || predicted_label || row_count from confusion where " + own));
        assertThat(browser.texts("#label-scores td.strong"))
                .containsExactlyInAnyOrderElementsOf(column("select f1::numeric(9, 1) from label_scores where " + own));
        assertThat(browser.chart("probabilities", "option.series[0].data[0].value[2]")
                        .asDouble())
                .isCloseTo(
                        yard.number(
                                "select percentile_cont(0.5) within group (order by probabilities[1]) from ensemble_predictions join sweeps using (sweep_id) where gold_label = labels[1] and "
                                        + own),
                        within(1e-4));
        look("errors-relation");
        browser.chart(
                "probabilities",
                "chart.dispatchAction({type: 'showTip', seriesIndex: 0, name: '%s'})".formatted(MARKUP));
        browser.expectPart("#probabilities .tip", MARKUP);

        String cell =
                "option.series.flatMap(s => s.data).find(c => option.yAxis[0].data[c.gold] === '%s')".formatted(MARKUP);
        String predicted = browser.chart("confusion", "option.xAxis[0].data[" + cell + ".predicted]")
                .asText();
        browser.pointAt("confusion", "chart.convertToPixel('grid', " + cell + ".value)")
                .perform();
        browser.expectPart("#confusion .tip", MARKUP);
        browser.pointAt("confusion", "chart.convertToPixel('grid', " + cell + ".value)")
                .click()
                .perform();
        browser.expect("#worst mark[data-type].object", column("""
                select inputs ->> 'object' from ensemble_predictions where %s and gold_label = '%s' and predicted_label = '%s' limit 20
                """, own, MARKUP, predicted));
        browser.expect("#gold :checked", MARKUP);
        browser.expectPart("#worst td.text", MARKUP);
        browser.expect("b");

        browser.open("/runs/" + value("select max(run_id) from runs where sweep_id = %d", relation));
        browser.expect("#outcome .switch a", "Seed 42", "Seed 43");
        browser.click("#tab-errors");
        assertThat(browser.chart(
                                "confusion",
                                "option.series.flatMap(s => s.data).reduce((rows, c) => rows + c.count, 0)")
                        .asInt())
                .isEqualTo(60);
    }

    @Test
    void aMissingPageSaysSo() throws IOException {
        browser.open("/sweeps/%3Cb%3Enone");
        browser.expect(".empty p", "There is no sweep '<b>none'.");
        look("missing");
        assertThat(browser.complaints()).singleElement().asString().contains("404");
    }

    private void expectTooltip(String chart, String series, String text) {
        browser.chart(
                chart, "chart.dispatchAction({type: 'showTip', seriesIndex: %s, dataIndex: 0})".formatted(series));
        browser.expectPart("#" + chart + " .tip", text);
    }

    private void look(String name) throws IOException {
        browser.expect("b");
        browser.photograph(name);
    }

    private List<String> trials(String condition) throws IOException {
        return column(
                "select concat_ws(' · ', 'Trial ' || trial_id, name) from leaderboard where sweep_id = %d and %s",
                similarity, condition);
    }

    /** Training sentences get no markup: pages do not show them, and the tiny tokenizer would be refused for it. */
    private static List<Row> marked(List<Row> rows, String ending) {
        return rows.stream()
                .map(row -> {
                    Map<String, String> inputs = new HashMap<>(row.inputs());
                    inputs.merge("sentence", ending, String::concat);
                    return new Row(row.id(), inputs, null, row.category().replace("org:sells", MARKUP));
                })
                .toList();
    }
}
