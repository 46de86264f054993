package dev.sweepyard.system;

import static dev.sweepyard.system.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.nullValue;

import dev.sweepyard.Fixtures;
import dev.sweepyard.MockServer;
import dev.sweepyard.api.Pass;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;

/** Signing in to the dashboard, and changing sweeps from it. */
@Tag("outside-tools")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardControlIT extends BrowsedServer {
    private static final String ENDLESS = "epochs: 9000, seed: {values: [1, 2]}";

    @AfterEach
    void freeTheWorker() throws IOException {
        for (String sweep : column("select sweep_id from sweeps where ended_at is null")) {
            yard.api().post("sweeps/" + sweep + "/cancel");
        }
        assertThat(browser.complaints())
                .allMatch(complaint -> complaint.matches(".*(favicon.ico|responded with a status of 40[013]).*"));
    }

    @Test
    @Order(1)
    void theLinkOfServeSignsInToPagesThatSayHowToBegin() throws IOException {
        Path serversLog = yard.file("")
                .toFile()
                .listFiles((folder, name) -> name.endsWith(".log"))[0]
                .toPath();
        assertThat(Files.readString(serversLog)).doesNotContain(token);
        browser.driver.get(link(serversLog));
        browser.expectPath("/");
        assertThat(browser.driver.manage().getCookies()).singleElement().satisfies(cookie -> {
            assertThat(cookie.isHttpOnly()).isTrue();
            assertThat(cookie.getSameSite()).isEqualTo("Strict");
            assertThat(cookie.getValue()).doesNotContain(token);
        });
        browser.expectPart("#sweeps", "sweepyard init");
        browser.photograph("empty");
        browser.open("/ensembles");
        browser.expectPart("#ensembles", "No ensembles yet");

        browser.type("#theme", Keys.ENTER);
        browser.open("/workers");
        assertThat(browser.find("html").getDomAttribute("data-theme")).isEqualTo("dark");
        browser.evaluate("localStorage.clear()");
        eventually(() -> assertThat(browser.find("#timeline").getDomAttribute("data-empty"))
                .contains("No worker has begun"));
    }

    @Test
    void theLinkOfRunLeadsToItsSweepEvenFromAnotherSite() throws IOException {
        Installation.Launched run =
                yard.launch("run", yard.sweepFile("linked", "max_steps: 1", "").toString());
        run.expect(0);
        browser.signIn(token);
        browser.click("#sign-out");
        browser.expectPath("/sign-in");
        try (MockServer notebook = page("<a href='%s'>link</a>".formatted(link(run.log())))) {
            browser.driver.get("http://localhost:" + notebook.url().getPort());
            browser.click("a");
            browser.expect("h1", "linked");
            browser.expectPath("/sweeps/" + value("select sweep_id from sweeps where name = 'linked'"));
        }
    }

    @Test
    void theFormTurnsAwayOldLinksAndWrongTokensAndThenLeadsOn() throws IOException {
        browser.signIn(token);
        browser.driver.manage().deleteAllCookies();
        browser.expectPath("/sign-in"); // a live page notices
        browser.open("/sign-in?pass=" + Pass.LINK.issue(token, Instant.now().minus(Pass.LINK.life())));
        assertThat(browser.find("#trouble").getText()).contains("has expired");
        browser.photograph("sign-in");
        browser.open("/ensembles?page=2");
        browser.type("#token", "guess\n");
        browser.expectPart("#trouble", "not this server’s token");
        browser.find("#token").clear();
        browser.type("#token", token + "\n");
        browser.expectPath("/ensembles?page=2");
    }

    @Test
    void strangersGetOnlyTheFormAndAreSentToNoOtherHost() throws IOException {
        for (String path :
                List.of("/", "/workers", "/data/timeline", "/scripts/frame.js", "/public/../data/timeline")) {
            stranger().urlEncodingEnabled(false).get(path).then().statusCode(401);
        }
        stranger()
                .get("/sign-in")
                .then()
                .statusCode(200)
                .header("Content-Security-Policy", containsString("default-src 'none'; script-src 'self';"))
                .header("Set-Cookie", nullValue());
        for (String next : List.of("//other.invalid", "/\\other.invalid", "https://other.invalid", "/a\r\nb: c")) {
            stranger()
                    .queryParam("pass", Pass.LINK.issue(token, Instant.now()))
                    .queryParam("next", next)
                    .get("/sign-in")
                    .then()
                    .statusCode(303)
                    .header("Location", "/");
        }
    }

    @Test
    void neitherAReaderNorAPageOnAnotherPortChangesAnything() throws IOException {
        int id = yard.submit(yard.sweepFile("guarded", ENDLESS, ""));
        String cancel = "/api/v1/sweeps/" + id + "/cancel";
        browser.signIn(READ_TOKEN);
        for (String path : List.of("/", "/submit", "/sweeps/" + id)) {
            browser.open(path);
            browser.expect(".top .tag", "Read only");
            browser.expect("[data-action], form, a[href='/submit']");
        }
        ownPage().post(cancel).then().statusCode(403).body("detail", containsString("can only read"));
        ownPage().post("/session").then().statusCode(400);

        browser.signIn(token);
        try (MockServer neighbour =
                page("<form method='post' action='%s'><button>Go</button></form>".formatted(url + cancel))) {
            browser.driver.get(neighbour.url().toString());
            browser.click("button");
            browser.expectPart("body", "Only the dashboard's own pages");
        }
        assertThat(value("select state from sweeps where sweep_id = %d", id)).isEqualTo("running");
        browser.open("/");
    }

    @Test
    void aSweepIsSubmittedWatchedPausedResumedAndCancelled() throws IOException {
        browser.signIn(token);
        browser.click("a[href='/submit']");
        browser.type(
                "#sweep-file",
                yard.sweepFile("from-page", ENDLESS, "program: train.py").toString());
        eventually(() ->
                assertThat(browser.find("#source").getDomProperty("value")).contains("9000"));
        browser.click("#send");
        browser.expectPart("#messages", "train");
        browser.photograph("submit");
        for (String role : List.of("train", "validation", "test")) {
            browser.type("input[name=" + role + "]", yard.file(role + ".csv").toString());
        }
        browser.click("#send");
        browser.expect("h1", "from-page");
        browser.expectPart("#messages", "program");
        browser.expect("#leaderboard .state", "running");
        String reached = "option.series[0].data.at(-1)[0]";
        double epoch = browser.chart("loss", reached).asDouble();
        eventually(() -> assertThat(browser.chart("loss", reached).asDouble()).isGreaterThan(epoch));
        browser.photograph("sweep-running");

        browser.click("#pause");
        browser.expect("#state", "paused");
        browser.click("#resume");
        browser.expect("#state", "running");
        browser.click("#cancel");
        browser.driver.switchTo().alert().accept();
        browser.expect("#state", "cancelled");
        browser.expect("#leaderboard .state", "cancelled");
    }

    @Test
    void aFailedRunSaysWhyAndIsRetried() throws IOException {
        int blocker = yard.submit(yard.sweepFile("blocker", ENDLESS, "priority: 1"));
        Path fixture = Fixtures.model("electra").folder();
        Path file = yard.sweepFile("fragile", "max_steps: 1", "");
        Path copy = Files.createDirectory(yard.file("copy"));
        for (String name : fixture.toFile().list()) {
            Files.copy(fixture.resolve(name), copy.resolve(name));
        }
        int id = yard.submit(Files.writeString(
                file,
                Files.readString(file).replace(Fixtures.model("bert").folder().toString(), copy.toString())));
        Path away = Files.move(copy, yard.file("away"));
        yard.api().post("sweeps/" + blocker + "/cancel");

        browser.signIn(token);
        browser.open("/sweeps/" + id);
        browser.expect("#state", "failed");
        browser.expect("#leaderboard .state", "failed");
        browser.photograph("sweep-failed");
        browser.click("#leaderboard a");
        browser.expectPart("#reason", "config.json");
        browser.photograph("run-failed");
        browser.click("#tab-errors");
        browser.expectPart(".empty", "no predictions");

        Files.move(away, copy);
        browser.open("/sweeps/" + id);
        browser.click("#retry");
        browser.expect("#leaderboard .state", "finished");
    }

    @Test
    void aRunThatWasStoppedEarlySaysWhy() throws IOException {
        int id = finish(yard.sweepFile(
                "pruned",
                "epochs: 4, lr: {values: [0.01, 0.009, 0.008, 0.007, 0.006, 1e-7, 1e-8]}",
                "metric: {name: val_loss, goal: minimize}\nearly_terminate: {type: hyperband, min_iter: 1, eta: 2}"));
        String stopped = "from runs where state = 'stopped' and sweep_id = %d order by run_id";
        browser.signIn(token);
        browser.open("/sweeps/" + id + "?states=stopped");
        browser.expect("#leaderboard td > span.muted", column("select score::numeric(9, 4) " + stopped, id));
        browser.click("#leaderboard a");
        browser.expectPart("#reason", value("select stop_reason " + stopped, id));
    }

    @Test
    void aLongCurveIsAveragedDownAndLeavesOutWhatIsNoNumber() throws IOException, SQLException {
        int id = finish(yard.sweepFile("long", "max_steps: 2, seed: 77", ""));
        String run = value("select run_id from runs where sweep_id = %d", id);
        yard.execute("""
                delete from metric where stage_id = (select stage_id from run_stage where run_id = %s);
                insert into metric select stage_id, 'train_loss', n, n / 100.0, case n when 5 then 'NaN' else n %% 2 * 1.0 end
                from run_stage, generate_series(0, 9999) n where run_id = %1$s""".formatted(run));
        browser.signIn(token);
        browser.open("/runs/" + run);
        double[] values =
                Fixtures.doubles(browser.chart("curve-train_loss", "option.series[0].data.map(point => point[1])"));
        assertThat(values).hasSize(250).startsWith(19 / 39.0).containsOnly(19 / 39.0, 0.5);
    }

    private static String link(Path log) throws IOException {
        eventually(() -> assertThat(Files.readString(log)).contains("/sign-in?pass="));
        return Pattern.compile("http\\S+/sign-in\\?pass=\\S+")
                .matcher(Files.readString(log))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private static MockServer page(String html) throws IOException {
        return new MockServer(exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            MockServer.reply(exchange, 200, html.getBytes(UTF_8));
        });
    }

    private RequestSpecification stranger() throws IOException {
        return yard.anonymous().basePath("").redirects().follow(false);
    }

    /** As the browser's scripts would ask. */
    private RequestSpecification ownPage() throws IOException {
        Cookie cookie = browser.driver.manage().getCookies().iterator().next();
        return stranger().cookie(cookie.getName(), cookie.getValue()).header("X-Sweepyard-Page", "yes");
    }
}
