package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests that share a server with one worker, and a browser for its dashboard. */
abstract class BrowsedServer extends SharedServer {
    static final String READ_TOKEN = "looking";

    Browser browser;
    String url;
    String token;

    @Override
    int workers() {
        return 1;
    }

    @Override
    Map<String, String> settings() {
        return Map.of("SWEEPYARD_READ_TOKEN", READ_TOKEN);
    }

    @BeforeAll
    void openBrowser() throws IOException {
        url = yard.serverFile().get("url").asText();
        token = Files.readString(yard.home().resolve("token")).strip();
        browser = new Browser(url, Files.createDirectory(yard.file("downloads")));
    }

    @AfterAll
    void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    /** Runs a sweep to its end, and returns its id. */
    int finish(Path sweep) throws IOException {
        int id = yard.submit(sweep);
        assertThat(yard.summary(id).state()).as("%s", yard.summary(id).error()).isEqualTo("finished");
        return id;
    }

    /** Writes a grid sweep of relations on the tiny BERT, and its data over the installation's. */
    Path relationSweep(List<Row> train, List<Row> validation, String parameters) throws IOException {
        Files.writeString(yard.file("train.csv"), Relations.csv(train));
        Files.writeString(yard.file("validation.csv"), Relations.csv(validation));
        return Files.writeString(yard.file("relations.yaml"), """
                task: relation
                data: {train: train.csv, validation: validation.csv}
                method: grid
                parameters: {model_name: '%s', entity_marker: entity_marker, head: entity_start, %s}
                """.formatted(
                        Fixtures.model("bert").folder(), parameters));
    }

    String value(String query, Object... arguments) throws IOException {
        return column(query, arguments).get(0);
    }

    List<String> column(String query, Object... arguments) throws IOException {
        return yard.column(query.formatted(arguments));
    }
}
