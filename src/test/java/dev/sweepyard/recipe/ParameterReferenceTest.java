package dev.sweepyard.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps docs/parameters.md equal to the declarations. Run with -Dregenerate=true to rewrite it. */
class ParameterReferenceTest {
    private static final Path PAGE = Path.of("docs/parameters.md");

    @Test
    void pageMatchesTheDeclarations() throws IOException {

        String page = """
                # Parameters

                Every name that `parameters` and `trials` accept. [training.md](training.md) explains the methods.
                This page is generated: `./mvnw test -Dtest=ParameterReferenceTest -Dregenerate=true`.
                """
                + table("Training", TrainingParameters.ALL)
                + table("Similarity", own(Fixtures.SIMILARITY)) + table("Relation extraction", own(Relations.TASK))
                + table("Task-adaptive pretraining", TaptParameters.ALL);
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).content(UTF_8).isEqualTo(page);
    }

    private static List<Parameter<?>> own(TaskDefinition task) {
        return Lists.asList(
                task.stageParameters().loss(),
                task.stageParameters().stages(),
                task.ownParameters().toArray(Parameter<?>[]::new));
    }

    private static String table(String title, List<Parameter<?>> parameters) {
        return parameters.stream()
                .map(parameter -> "| `%s` | %s | %s | %s%s%s |\n"
                        .formatted(
                                parameter.name(),
                                parameter.type().description(),
                                parameter.fallback() == null
                                        ? ""
                                        : "`"
                                                + Json.write(parameter.fallback())
                                                        .replace("\"", "")
                                                        .replace("E-", "e-") + "`",
                                parameter.help(),
                                parameter
                                        .condition()
                                        .map(condition -> " Used when " + condition + ".")
                                        .orElse(""),
                                parameter.aliases().isEmpty()
                                        ? ""
                                        : " Also spelt `" + String.join("`, `", parameter.aliases()) + "`."))
                .collect(Collectors.joining(
                        "", "\n## " + title + "\n\n| Name | Values | Default | Meaning |\n|---|---|---|---|\n", ""));
    }
}
