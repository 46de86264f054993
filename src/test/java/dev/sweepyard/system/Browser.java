package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium on one server's dashboard. Elements are named by CSS selectors, and waited for. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target/screenshots");

    final ChromeDriver driver;
    private final String server;

    Browser(String server, Path downloads) {
        this.server = server;
        // With both programs named, Selenium's manager has nothing to look up or download.
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1440,1700",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    /** Live parts of a page are replaced at any moment, so whatever touches them may have to try again. */
    static void eventually(ThrowingRunnable check) {
        await().atMost(Installation.PATIENCE)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(check);
    }

    void open(String path) {
        driver.get(server + path);
    }

    void signIn(String token) {
        open("/sign-in");
        driver.manage().deleteAllCookies();
        open("/sign-in");
        type("#token", token + "\n");
        expectPath("/");
    }

    void expectPath(String path) {
        eventually(() -> assertThat(driver.getCurrentUrl()).isEqualTo(server + path));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        eventually(() -> find(selector).click());
    }

    void type(String selector, CharSequence... keys) {
        eventually(() -> find(selector).sendKeys(keys));
    }

    List<String> texts(String selector) {
        return evaluate("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())", selector)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    void expect(String selector, String... texts) {
        expect(selector, List.of(texts));
    }

    void expect(String selector, List<String> texts) {
        eventually(() -> assertThat(texts(selector)).as(selector).isEqualTo(texts));
    }

    void expectPart(String selector, String part) {
        eventually(() ->
                assertThat(String.join("\n", texts(selector))).as(selector).contains(part));
    }

    JsonNode evaluate(String script, Object... arguments) {
        return Json.tree(driver.executeScript(script, arguments));
    }

    /** Evaluates an expression of {@code chart}, an ECharts instance, and its {@code option} once it has been drawn. */
    JsonNode chart(String id, String expression) {
        String script = """
                const { getInstanceByDom } = await import('/scripts/charts/echarts.js');
                const chart = getInstanceByDom(document.getElementById(arguments[0]));
                const option = chart.getOption();
                return JSON.stringify(%s ?? null)""";
        eventually(() -> assertThat(driver.executeScript(script.formatted("option.series.length"), id))
                .isNotEqualTo("0"));
        return Json.read((String) driver.executeScript(script.formatted("(" + expression + ")"), id), JsonNode.class);
    }

    /** Moves the mouse to the pixel of a chart that the expression gives as [x, y]. */
    Actions pointAt(String id, String expression) {
        JsonNode pixel = chart(id, expression);
        JsonNode box = evaluate(
                "const e = document.getElementById(arguments[0]); e.scrollIntoView({block: 'nearest'}); return e.getBoundingClientRect()",
                id);
        return new Actions(driver)
                .moveToLocation((int) (box.get("x").asDouble() + pixel.get(0).asDouble()), (int)
                        (box.get("y").asDouble() + pixel.get(1).asDouble()));
    }

    /** In both themes, for a person to look at. */
    void photograph(String name) throws IOException {
        Files.createDirectories(SCREENSHOTS);
        for (String theme : List.of("dark", "light")) {
            driver.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
            eventually(
                    () -> assertThat(find("html").getDomAttribute("data-theme")).isEqualTo(theme));
            Files.write(SCREENSHOTS.resolve(name + "-" + theme + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    /** Since the last call: scripts' errors, breaches of the content security policy and failed requests. */
    List<String> complaints() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        program + " is not on the PATH. Debian has it in chromium and chromium-driver."));
    }
}
