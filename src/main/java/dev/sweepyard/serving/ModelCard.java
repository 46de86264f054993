package dev.sweepyard.serving;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.recipe.TaptParameters;
import dev.sweepyard.train.LibraryInput;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The README.md of an exported folder. Users' text appears only inside JSON blocks, where it stays text. */
public final class ModelCard {
    static final String FILE = "README.md";
    private static final String PREDICT = """
            ```sh
            sweepyard predict PATH/TO/THIS/FOLDER rows.csv --out predicted
            ```
            """;

    /** Where a run came from. The data are each file's name and size, by its role. */
    public record Origin(
            RunReference run, String sweep, PinnedModel base, Map<String, String> data, Map<String, Double> metrics) {}

    private ModelCard() {}

    static String ofRun(
            Origin origin, TrainedRun run, Submission submission, LibraryInput input, List<String> differences) {
        String task = run.description().task();
        String use = differences.isEmpty()
                ? PREDICT + "\n" + inTransformers(submission, input)
                : PREDICT + """

                        **Transformers cannot compute this model**, because of %s. Its weights are therefore in `%s`,
                        which `from_pretrained` does not load.
                        """.formatted(String.join(", ", differences), ModelFiles.OWN_WEIGHTS);
        return frontMatter(origin, differences.isEmpty() ? "text-classification" : null)
                + "# A %s model\n\nFine-tuned with Sweepyard.\n\n## Use\n\n%s".formatted(task, use)
                + (differences.isEmpty() && run.model().config().architecture() == Architecture.FUNNEL
                        ? "\nGive Transformers one input at a time: its Funnel pools padding into the states.\n"
                        : "")
                + record(origin, run.description().settings());
    }

    static String ofTapt(Origin origin, TrainedRun run) {
        return frontMatter(origin, null)
                + "# A task-adapted language model\n\nPretrained further with Sweepyard. Transformers loads it like its base"
                + " model, and a sweep takes this folder as its `model_name`.\n"
                + record(origin, run.description().settings().only(TaptParameters.ALL));
    }

    static String ofEnsemble(Export export, List<Manifest.Member> members) {
        return "# A %s ensemble\n\nThe weighted mean of the runs in these folders, each with a card of its own.\n\n"
                        .formatted(export.submission().task())
                + "| Run | Weight |\n|---|---|\n"
                + members.stream()
                        .map(member -> String.format(
                                Locale.ROOT, "| [%1$s](%1$s/README.md) | %2$.4f |\n", member.folder(), member.weight()))
                        .collect(Collectors.joining())
                + "\n## Use\n\n" + PREDICT
                + section("Origin", Map.of("name", export.name()))
                + section("Scores", new TreeMap<>(export.metrics()));
    }

    private static String inTransformers(Submission submission, LibraryInput input) {
        boolean classes = !submission.labels().names().isEmpty();
        return """
                ```python
                from transformers import AutoModelForSequenceClassification, AutoTokenizer

                folder = "PATH/TO/THIS/FOLDER"
                tokenizer = AutoTokenizer.from_pretrained(folder)
                model = AutoModelForSequenceClassification.from_pretrained(folder)
                inputs = tokenizer(%s, truncation=True, return_tensors="pt")
                prediction = model(**inputs).logits%s
                ```
                """.formatted(
                                input.example().stream().map(Json::write).collect(Collectors.joining(", ")),
                                classes
                                        ? ".softmax(-1)"
                                        : ".clamp(%s, %s)".formatted(submission.lowest(), submission.highest()))
                + (classes ? """

                        Write each input as in the example, with its own words and types. Sweepyard shortens a long one around
                        its entities, and never lets a token reach across an entity's edge. The tokenizer alone does neither.
                        """ : "");
    }

    private static String frontMatter(Origin origin, @Nullable String pipeline) {
        return "---\ntags: [sweepyard]\n"
                + (origin.base().onHub()
                        ? "base_model: " + Json.write(origin.base().source()) + "\n"
                        : "")
                + (pipeline == null ? "" : "library_name: transformers\npipeline_tag: " + pipeline + "\n")
                + "---\n\n";
    }

    private static String record(Origin origin, Settings settings) {
        return section(
                        "Origin",
                        ImmutableMap.of(
                                "sweep", origin.sweep(),
                                "run", origin.run().run(),
                                "base_model", origin.base().shortName(),
                                "base_revision", origin.base().revision()))
                + "\nThe licences of the base model and of the data apply to these weights.\n"
                + section("Data", origin.data())
                + section("Scores", new TreeMap<>(origin.metrics()))
                + section("Settings", settings);
    }

    private static String section(String title, Object content) {
        return "\n## " + title + "\n\n```json\n" + Json.tree(content).toPrettyString() + "\n```\n";
    }
}
