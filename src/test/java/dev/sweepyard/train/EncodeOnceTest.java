package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.serving.Tokenizers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs share a tokenizer and what it has encoded, and must never get another run's tokens. */
class EncodeOnceTest {
    private static final List<Row> ROWS = Stream.concat(
                    Relations.learnable(20, 1).stream(), Stream.of(Relations.row("《<바다:PER>》 {커피:POH}", "per:likes")))
            .toList();

    @Test
    void eachSettingGetsItsOwnTokens() {
        try (Tokenizers shared = new Tokenizers(1)) {
            List<String> variants = List.of(
                    "{}",
                    "{'max_length':20}",
                    "{'entity_marker':'entity_marker'}",
                    "{'entity_prefix':false}",
                    "{'learning_rate':0.1}");
            List<List<Tokens>> seen = new ArrayList<>();
            for (String settings : variants) {
                RunInputs own = Relations.run(Fixtures.model("bert"), settings, ROWS, ROWS);
                RunInputs run = sharing(shared, own);
                List<Tokens> tokens = run.encodeOnce(Fixtures.task(run), ROWS);

                assertThat(tokens)
                        .usingRecursiveComparison()
                        .isEqualTo(Fixtures.task(own).encode(ROWS));
                assertThat(run.encodeOnce(Fixtures.task(run), Lists.reverse(ROWS)))
                        .usingRecursiveComparison()
                        .isEqualTo(Lists.reverse(tokens));
                seen.add(tokens);
            }
            assertThat(seen.get(4)).isSameAs(seen.get(0));
        }
    }

    @Test
    void oneTokenizerCutsAtEachLengthInTurn() {
        try (Tokenizer whole = new Tokenizer(Fixtures.model("bert"), Tokenizer.UNLIMITED)) {
            List<String> text = List.of("커피 ".repeat(30));
            int uncut = whole.encode(text).get(0).length();
            Tokenizer eight = whole.cuttingAt(8);

            assertThat(Stream.of(eight, whole, whole.cuttingAt(11), eight)
                            .map(tokenizer -> tokenizer.encode(text).get(0).length()))
                    .containsExactly(8, uncut, 11, 8);
            assertThat(uncut).isGreaterThan(30);
        }
    }

    private static RunInputs sharing(Tokenizers tokenizers, RunInputs run) {
        return new RunInputs(
                run.definition(),
                run.settings(),
                run.splits(),
                run.metric(),
                run.model(),
                tokenizers.of(run.model(), "bert"),
                run.translator());
    }
}
