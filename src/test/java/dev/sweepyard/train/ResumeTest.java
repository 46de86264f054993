package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.recipe.TaptParameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A stage that leaves and is taken up again, at any point, gives what it would have given in one go. */
class ResumeTest {
    private static final List<Row> TRAIN = Fixtures.learnableRows(50, 1);
    private static final List<Row> VALIDATION = Fixtures.learnableRows(20, 2);

    @TempDir
    Path folder;

    /** Leaves at every so-manieth chance, and keeps the curve as the database would. */
    private final class Flaky implements StageListener {
        private final Map<String, Double> curve = new HashMap<>();
        private final int patience;
        private Optional<Savepoint> savepoint = Optional.empty();
        private int chances;
        private int departures;

        Flaky(int patience) {
            this.patience = patience;
        }

        @Override
        public void report(Progress progress, Map<String, Double> metrics) {
            metrics.forEach((name, value) -> curve.put(name + progress.step(), value));
        }

        @Override
        public void checkWanted() {}

        @Override
        public void checkStaying() {
            if (++chances % patience == 0) {
                departures++;
                throw new PreemptedException();
            }
        }

        @Override
        public Optional<Savepoint> savepoint() {
            return savepoint;
        }

        @Override
        public void save(int step, String state, Consumer<Path> tensors) {
            Path file = folder.resolve("savepoint" + departures);
            tensors.accept(file);
            savepoint = Optional.of(new Savepoint(file, state));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'precision':'bf16','epochs':5,'eval_steps':3",
                "'precision':'scaled_fp16','epochs':5,'eval_steps':3",
                "'batch_size':2,'epochs':1",
                "'loss':'plcc','batch_size':5,'gradient_accumulation_steps':2,'scheduler':'constant','learning_rate':0.05,'epochs':20,'eval_steps':2,'patience':3",
                "'optimizer':'sgd','head':'mlp','head_batch_norm':true,'batch_size':4,'epochs':2",
                "'tapt_epochs':3,'tapt_head_warmup_steps':1"
            })
    void resultCurveAndCheckpointAreEqualBitForBit(String settings) throws IOException {
        compare("electra", settings);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "distilbert | 'epochs':4",
                "gpt2       | 'epochs':4,'loss':'plcc'",
                "gpt2       | 'tapt_epochs':5",
                "luke       | 'epochs':4",
                "funnel     | 'epochs':4,'head':'lstm'"
            })
    void soAreThoseOfTheOtherArchitectures(String model, String settings) throws IOException {
        compare(model, settings);
    }

    private void compare(String model, String settings) throws IOException {
        String all = "{'dropout':0.1," + settings + "}";
        RunInputs run = model.equals("luke")
                ? Relations.run(Fixtures.model(model), all, Relations.learnable(50, 1), Relations.learnable(20, 2))
                : Fixtures.run(Fixtures.model(model), Fixtures.settings(all), TRAIN, VALIDATION);
        Flaky steady = new Flaky(Integer.MAX_VALUE);
        StageResult whole = train(run, steady, "whole");
        Flaky flaky = new Flaky(5);
        StageResult resumed = train(run, flaky, "resumed");

        assertThat(flaky.departures).isGreaterThan(2);
        assertThat(resumed)
                .usingRecursiveComparison()
                .ignoringFields("throughput")
                .isEqualTo(whole);
        assertThat(flaky.curve).isEqualTo(steady.curve);
        assertThat(Files.mismatch(folder.resolve("resumed"), folder.resolve("whole")))
                .isEqualTo(-1);
    }

    private StageResult train(RunInputs run, Flaky listener, String name) {
        StageInputs stage = new StageInputs(run, run.settings(), 0, List.of(), folder.resolve(name), listener);
        while (true) {
            try {
                return run.settings().get(TaptParameters.EPOCHS) > 0
                        ? Tapt.run(stage)
                        : FineTuning.run(stage, Fixtures.task(run));
            } catch (PreemptedException e) {
                assertThat(listener.departures).as("it gets on").isLessThan(200);
            }
        }
    }
}
