package dev.sweepyard.serving;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.Architecture.TensorRole;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.EntityVocabulary;
import dev.sweepyard.model.ExtendedTable;
import dev.sweepyard.model.UsedRowsTable;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.LibraryInput;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import dev.sweepyard.train.TrainingFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writes a trained run as one model: config.json, a tokenizer and whole tensors, with nothing left in its stages. */
public final class ModelWriter {
    private final TrainedRun run;
    private final Path folder;
    private final Architecture architecture;
    private final ObjectNode config;
    private final TokenizerWriter tokenizer;

    public ModelWriter(TrainedRun run, Path folder) throws IOException {
        this.run = run;
        this.folder = folder;
        this.architecture = run.model().config().architecture();
        this.config = (ObjectNode) Json.MAPPER.readTree(
                run.model().folder().resolve(ModelFiles.CONFIG).toFile());
        this.tokenizer = new TokenizerWriter(run.model());
        config.remove(
                List.of("_name_or_path", "auto_map", "tokenizer_class", "torch_dtype", "num_labels", "_num_labels"));
        config.put("dtype", "float32");
    }

    /** Why AutoModelForSequenceClassification would predict otherwise than the run; empty if it would not. */
    static List<String> differencesFromTransformers(RunInputs run, Task task) {
        List<String> differences = new ArrayList<>();
        TrainingParameters.HeadKind head = run.settings().get(TrainingParameters.HEAD);
        if (head != TrainingParameters.HeadKind.LIBRARY) {
            differences.add("its " + Json.tree(head).asText() + " head");
        }
        if (task.embeddingAdditions().roles() > 0) {
            differences.add("its entity embedding");
        }
        if (task.embeddingAdditions().entities().isPresent()) {
            differences.add("its entity spans");
        }
        run.definition().decoding(run.settings()).ifPresent(name -> differences.add("its decoding (" + name + ")"));
        return differences;
    }

    /** With every head that it has, for other runs to start from. */
    public void writeAsPretrained() throws IOException {
        write(ModelFiles.WEIGHTS, name -> architecture.roleOf(name) != TensorRole.BUFFER, tensors -> {});
    }

    /** Under a name that no class of Transformers looks for. */
    void writeForSweepyardOnly() throws IOException {
        config.remove("architectures");
        write(ModelFiles.OWN_WEIGHTS, name -> architecture.roleOf(name) != TensorRole.BUFFER, tensors -> {});
    }

    void writeLanguageModel() throws IOException {
        nameClass(architecture.causal() ? "LMHeadModel" : "ForMaskedLM");
        // TAPT trained the word table as the output layer, so any copy of that layer is out of date.
        config.put("tie_word_embeddings", true);
        // The pooler stays for the classifiers that will be made of it.
        write(ModelFiles.WEIGHTS, inUse().or(name -> name.startsWith("pooler.")), tensors -> {
            if (architecture == Architecture.LUKE) {
                // Its class does not tie them.
                tensors.put("lm_head.decoder.weight", tensors.get(architecture.wordTable()));
                tensors.put("lm_head.decoder.bias", tensors.get("lm_head.bias"));
            }
        });
    }

    void writeClassifier(LibraryInput input) throws IOException {
        nameClass("ForSequenceClassification");
        List<String> labels = run.description().labels().names();
        config.put("problem_type", labels.isEmpty() ? "regression" : "single_label_classification");
        ObjectNode names = config.putObject("id2label");
        ObjectNode ids = config.putObject("label2id");
        for (String label : labels.isEmpty() ? List.of(run.description().task()) : labels) {
            ids.put(label, names.size());
            names.put(String.valueOf(names.size()), label);
        }
        TrainingFacts facts = run.description().facts();
        tokenizer.add(facts.addedTokens(), facts.firstAddedId());
        tokenizer.normaliseFirst(input.normalizers());
        tokenizer.cutAt(run.description().settings().get(TrainingParameters.MAX_LENGTH));
        if (architecture.causal()) {
            // Its head finds the last token of a padded input by this.
            tokenizer.padding().ifPresent(token -> config.put("pad_token_id", token.id()));
        }
        config.put(
                "vocab_size",
                run.model().config().vocabulary() + facts.addedTokens().size());
        write(ModelFiles.WEIGHTS, inUse(), this::foldOwnTensors);
    }

    private void foldOwnTensors(Map<String, Tensor> tensors) {
        Optional.ofNullable(tensors.remove(ExtendedTable.ADDED_TOKENS))
                .ifPresent(rows -> tensors.computeIfPresent(
                        architecture.wordTable(),
                        (name, table) -> Tensor.concat(List.of(table.to(DataType.FLOAT32), rows))));
        // GPT-2's head has no bias for calibration's shift. Moving the last norm's bias along the head's weight adds
        // it.
        Optional.ofNullable(tensors.remove(Architecture.OUTPUT_SHIFT))
                .map(shift -> shift.toFloats()[0])
                .filter(shift -> shift != 0)
                .ifPresent(shift -> {
                    Tensor head = requireNonNull(tensors.get("score.weight")).reshape(-1); // [width]
                    double squares = head.times(head).sum().toFloats()[0];
                    tensors.computeIfPresent("ln_f.bias", (name, bias) -> bias.plus(head, shift / squares));
                });
    }

    /** What the last stage trained, and the base model without the parts that only some heads read. */
    private Predicate<String> inUse() {
        Set<String> trained =
                new Safetensors(run.checkpoints().get(run.checkpoints().size() - 1)).names();
        return name -> trained.contains(name)
                || (architecture.roleOf(name) == TensorRole.BASE && !name.matches("(pooler|decoder)\\..*"));
    }

    private void nameClass(String ending) {
        config.putArray("architectures")
                .add(architecture.className(config.path("model_type").asText(), ending));
    }

    private void write(String file, Predicate<String> wanted, Consumer<Map<String, Tensor>> adjust) throws IOException {
        Scope.run(() -> {
            Map<String, Tensor> tensors = UsedRowsTable.merged(new Checkpoint(run.model(), run.checkpoints()));
            tensors.keySet().removeIf(wanted.negate());
            adjust.accept(tensors);
            Map<String, Safetensors.Stored> stored = new LinkedHashMap<>();
            tensors.forEach((name, tensor) -> stored.put(
                    (architecture.roleOf(name) == TensorRole.BASE ? architecture.tensorPrefix() : "") + name,
                    new Safetensors.Stored(tensor, DataType.FLOAT32)));
            Safetensors.write(folder.resolve(file), stored);
        });
        Files.writeString(folder.resolve(ModelFiles.CONFIG), config.toPrettyString() + "\n");
        tokenizer.write(folder);
        Optional<EntityVocabulary> entities = EntityVocabulary.find(run.model());
        if (entities.isPresent()) {
            entities.get().write(folder);
        }
    }
}
