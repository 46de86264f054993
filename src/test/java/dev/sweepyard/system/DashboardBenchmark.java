package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Measurements for docs/dashboard.md. Its name keeps it out of the usual tests: run it with -Dit.test=DashboardBenchmark. */
class DashboardBenchmark extends BrowsedServer {
    private static final int ROUNDS = 21;
    /** Four real trials of the size of KLUE-RE's validation set become 1,000, each with 1,000 points in two stages. */
    private static final String GROW = """
            select setseed(0);
            insert into worker (id, host, device, precision, partition, alive_until)
            select 'worker' || n, 'node' || n / 4, 'GPU', 'bf16', 0, now() from generate_series(0, 15) n;
            insert into trial (id, sweep_id, fingerprint, parameters)
            select n, 1, n, parameters || jsonb_build_object(
                       'learning_rate', 10 ^ (-6 + 3 * random()), 'weight_decay', random() / 10, 'warmup_ratio', random() / 3,
                       'dropout', random() / 3, 'batch_size', 8 << n % 4, 'scheduler', ('{linear, cosine, constant}'::text[])[n % 3 + 1])
            from trial, generate_series(5, 1000) n where id = 1;
            insert into run (id, trial_id, sweep_id, model, state, best_stage, seed, metrics) overriding system value
            select t.id, t.id, 1, model, 'finished', 1, seed, metrics || jsonb_build_object('val_micro_f1',
                       80 - 9 * (log((parameters -> 'learning_rate')::float) + 4.5) ^ 2 - 20 * (parameters -> 'dropout')::float - 4 * random())
            from run r, trial t where r.id = 1 and t.id > 4;
            insert into attempt (id, run_id, worker_id, state, lease_until, started_at, ended_at) overriding system value
            select 100 + id, id, 'worker' || id % 16, 'finished', now(), began, began + (4 + 5 * random()) * interval '1 min'
            from run, lateral (values (now() - (64 - id / 16) * interval '10 min')) start (began) where id > 4;
            insert into stage (id, key, attempt_id, checkpoint, collected, timed_examples, timed_seconds) overriding system value
            select 100 + 2 * id + n, id || ' ' || n, 100 + id, 'gone', true, 9000, 60 from run, generate_series(1, 2) n where id > 4;
            insert into run_stage select id, n, id || ' ' || n, 'fine_tuning', 'cross_entropy', 100 + 2 * id + n
            from run, generate_series(1, 2) n where id > 4;
            insert into metric select s.id, name, 10 * n, n / 80.0, case name
                when 'train_loss' then 3 / (1 + n / 30.0) + random() / 4 when 'learning_rate' then 1e-7 * (240 - n) else 70 + 9 * random() - 400.0 / n end
            from stage s, generate_series(1, 240) n, unnest('{train_loss, learning_rate, val_micro_f1, val_loss}'::text[]) name
            where s.id > 100 and (name not like 'val%' or n % 20 = 0);
            update sweep set trial_count = 1000;
            analyze;
            """;

    @Test
    void pagesWithAThousandTrialsAndAMillionPoints() throws IOException, SQLException, InterruptedException {
        finish(relationSweep(thirtyLabels(300), thirtyLabels(7765), "max_steps: 20, seed: {min: 1, max: 4}"));
        yard.execute(GROW);
        assertThat(value("select count(rank) from leaderboard")).isEqualTo("1000");
        assertThat(yard.number("select count(*) from curves")).isGreaterThan(1e6);

        browser.signIn(token);
        System.out.println("Milliseconds for a page and its data, one request after another");
        for (Map.Entry<String, String> page : List.of(
                Map.entry("/", ""),
                Map.entry("/sweeps/1", "loss"),
                Map.entry("/sweeps/1/timeline", "timeline"),
                Map.entry("/sweeps/1/file", ""),
                Map.entry("/workers", "timeline"),
                Map.entry("/runs/500", "curve-train_loss"),
                Map.entry("/compare?a=500&b=501", "curve-train_loss"),
                Map.entry("/ensembles", ""),
                Map.entry("/ensembles/1", "intervals"),
                Map.entry("/ensembles/1/errors", "probabilities"),
                Map.entry("/runs/1/errors", "probabilities"))) {
            measure(page.getKey(), page.getValue());
        }
    }

    /** The browser tells what the page asks for until its last chart is drawn. That is then asked for again without it. */
    private void measure(String page, String lastChart) throws IOException, InterruptedException {
        browser.open(page);
        if (!lastChart.isEmpty()) {
            browser.chart(lastChart, "true");
        }
        List<String> addresses = new ArrayList<>(List.of(url + page));
        browser.evaluate(
                        "return performance.getEntriesByType('resource').filter(e => e.initiatorType === 'fetch').map(e => e.name)")
                .valueStream()
                .map(JsonNode::asText)
                .filter(address -> !addresses.contains(address))
                .forEach(addresses::add);
        browser.photograph("large" + page.replaceAll("\\W", "-"));
        browser.driver.get("about:blank");

        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        long[] millis = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (String address : addresses) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                        .header("Authorization", "Bearer " + token)
                        .build();
                assertThat(http.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(200);
            }
            millis[round] = (System.nanoTime() - start) / 1_000_000;
        }
        Arrays.sort(millis);
        System.out.printf(
                "%-22s %d requests: median %4d, slowest %4d%n",
                page, addresses.size(), millis[ROUNDS / 2], millis[ROUNDS - 1]);
    }

    private static List<Row> thirtyLabels(int count) {
        List<Row> rows = Relations.learnable(count, count);
        return IntStream.range(0, count)
                .mapToObj(i -> new Row(
                        rows.get(i).id(),
                        rows.get(i).inputs(),
                        null,
                        rows.get(i).category() + "_" + i % 10))
                .toList();
    }
}
