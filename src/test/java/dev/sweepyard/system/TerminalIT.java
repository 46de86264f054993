package dev.sweepyard.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.MockServer;
import dev.sweepyard.data.Json;
import dev.sweepyard.system.Installation.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the commands print, to a pipe and to a terminal. */
class TerminalIT extends SharedServer {
    private static final String LAUNCHER = Path.of("sweepyard").toAbsolutePath().toString();

    @Override
    int workers() {
        return 1;
    }

    @Test
    void standardOutputOfEachCommandIsOneJsonDocument() throws IOException {
        yard.sweepFile("scripted", "max_steps: 2, seed: {values: [1, 2]}", "run_cap: 1");
        JsonNode summary = json("run scripted.yaml --out scripted");
        assertThat(summary).isEqualTo(Json.read(Files.readString(yard.file("scripted/summary.json")), JsonNode.class));
        assertThat(json("results scripted")).isEqualTo(summary);
        assertThat(json("status").get("workers")).hasSize(1);
        assertThat(json("pin " + summary.at("/trials/0/id")).get("pinned").asBoolean())
                .isTrue();
        assertThat(json("ensemble scripted --name alone")
                        .at("/members/0/weight")
                        .asDouble())
                .isOne();
        assertThat(json("update scripted --run-cap 2").get("planned_trials").asInt())
                .isEqualTo(2);

        yard.sweepFile("unwanted", "epochs: 9000", "");
        int id = json("submit unwanted.yaml").get("id").asInt();
        assertThat(json("pause " + id).get("state").asText()).isEqualTo("paused");
        json("cancel " + id);
        yard.summary(id);
        assertThat(json("delete " + id).get("name").asText()).isEqualTo("unwanted");
    }

    @Test
    void controlCodesInUsersTextNeverReachTheOutputYetJsonKeepsThem() throws IOException {
        String query = "select e'a\\u001b[2J\\u009b\\u202eb' as text";
        assertThat(yard.launch("sql", query).expect(0)).isEqualTo("text\na [2J  b\n");
        String json = yard.launch("sql", "--json", query).expect(0);
        assertThat(json).matches("[\\p{Print}\n]+");
        assertThat(Json.read(json, JsonNode.class).at("/0/text").asText()).isEqualTo("a\033[2J\u009b\u202eb");
        assertThat(yard.launch("status", "no\033[2Jne").expect(2)).contains("no [2Jne");
    }

    @Test
    void mistakesTakeALineOrTwo() throws IOException {
        assertThat(yard.launch("reslts").expect(2).lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("Did you mean results?");
        assertThat(yard.launch("sql", "--out", "absent/rows.csv", "select 1").expect(1))
                .isEqualTo("error: absent/rows.csv: there is no such file or folder.\n");
        assertThat(yard.launch(Map.of("SWEEPYARD_URL", "http://127.0.0.1:77333"), "status")
                        .expect(2))
                .startsWith("error: SWEEPYARD_URL must")
                .hasLineCount(1);
        assertThat(yard.launch(Map.of("SWEEPYARD_TOKEN", "비밀"), "status").expect(2))
                .isEqualTo("error: SWEEPYARD_TOKEN must be one line of ASCII.\n");

        try (MockServer site = new MockServer(exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            MockServer.reply(exchange, 200, "<p>Sign in".getBytes(UTF_8));
        })) {
            Map<String, String> elsewhere = Map.of("SWEEPYARD_URL", site.url().toString(), "SWEEPYARD_TOKEN", "any");
            assertThat(yard.launch(elsewhere, "status").expect(1))
                    .contains("with a web page")
                    .hasLineCount(1);
        }
    }

    @Test
    void bashCompletesCommandsOptionsAndFiles() throws IOException {
        yard.sweepFile("tabbed", "seed: 1", "");
        assertThat(bash("""
                eval "$("$0" completion)"
                press_tab() {
                  COMP_WORDS=(sweepyard "$@") COMP_CWORD=$# COMP_LINE="sweepyard $*"
                  _complete_sweepyard 2>/dev/null
                  echo "${COMPREPLY[*]}"
                }
                press_tab ens; press_tab status --j; press_tab run tabb""").expect(0).lines()).containsExactly("ensemble", "--json", "tabbed.yaml");
    }

    /** The program {@code script} of util-linux gives the command a terminal. */
    @Test
    @Tag("outside-tools")
    void terminalGetsFittedTablesAndBarsAndCtrlCSaysHowToCarryOn() throws IOException {
        assertThat(onTerminal("stty cols 30; \"$LAUNCHER\" sql \"select repeat('가', 20) as long\"")
                        .expect(0)
                        .lines())
                .containsExactly("long", "가".repeat(15), "가".repeat(5));

        yard.sweepFile("watched", "epochs: 9000, seed: 5", "");
        Launched run = onTerminal("exec \"$LAUNCHER\" run watched.yaml");
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> assertThat(run.output())
                        .containsPattern("trials +[█░]{20}  0/1, [\\w ]+ left")
                        .containsPattern("trial \\d+ +[█░]{20}  mse \\d+/135000, [\\w ]+ left"));
        run.process().getOutputStream().write('\003');
        run.process().getOutputStream().flush();
        assertThat(run.expect(130).lines()).last().asString().contains("goes on at the server", "sweepyard cancel");
        yard.launch("cancel", "watched").expect(0);
    }

    private JsonNode json(String arguments) throws IOException {
        Launched command = bash("\"$0\" " + arguments + " --json >stdout.json");
        command.expect(0);
        return Json.MAPPER
                .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(Files.readString(yard.file("stdout.json")));
    }

    private Launched bash(String script) throws IOException {
        return yard.launchCommand(Map.of(), List.of("bash", "-c", script, LAUNCHER));
    }

    private Launched onTerminal(String script) throws IOException {
        // A build that runs in the background has inherited the order to ignore Ctrl-C.
        return yard.launchCommand(
                Map.of("TERM", "xterm", "SHELL", "/bin/sh", "LAUNCHER", LAUNCHER),
                List.of(
                        "env",
                        "--default-signal=INT",
                        "script",
                        "--quiet",
                        "--return",
                        "--flush",
                        "--command",
                        script,
                        "/dev/null"));
    }
}
