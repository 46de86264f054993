package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.Folders;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenizerTest {
    private static final List<String> TEXTS = List.of("한국어 모델을 공유합니다.", "방이 넓어요 😀", "서울 커피 기차");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"koelectra", "uncased", "kobert", "gpt2", "xlm-roberta"})
    void aFewUnknownLettersAreAccepted(String name) {
        try (Tokenizer tokenizer = open(Folders.tokenizer(name))) {
            assertThatCode(() -> tokenizer.requireKnown(TEXTS)).doesNotThrowAnyException();
        }
    }

    @ParameterizedTest
    @CsvSource({"kobert, tokenizer_78b3253a26.model", "koelectra, tokenizer_config.json"})
    void vocabularyWithoutAFileThatItNeedsIsRefusedButStillEncodes(String name, String lost) throws IOException {
        Files.delete(Folders.join(folder, Folders.tokenizer(name)).resolve(lost));
        try (Tokenizer tokenizer = open(folder)) {
            assertThatThrownBy(() -> tokenizer.requireKnown(TEXTS))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("of the training text into its unknown token, as in '공유합니다'");
            assertThat(tokenizer.encode(TEXTS)).hasSize(TEXTS.size());
        }
    }

    @Test
    void oneUnknownTokenCountsForAllItsLetters() {
        try (Tokenizer tokenizer = open(Folders.tokenizer("xlm-roberta"))) {
            assertThatThrownBy(() -> tokenizer.requireKnown(List.of("서울 커피 기차 Владивосток")))
                    .hasMessageContaining("65%");
        }
    }

    @Test
    void onlyTextWithinTheMaximumLengthIsJudged() {
        try (Tokenizer tokenizer = new Tokenizer(new ModelFiles("tiny", Folders.tokenizer("koelectra")), 8)) {
            assertThatThrownBy(() -> tokenizer.requireKnown(List.of("Владивосток ".repeat(100))))
                    .hasMessageContaining("100%");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpt2", "kogpt2"})
    void decoderHasAnEmptyFrame(String name) {
        try (Tokenizer tokenizer = open(Folders.tokenizer(name))) {
            assertThat(tokenizer.frame()).isEqualTo(new Frame(List.of(), List.of(), List.of(), 0));
            assertThat(tokenizer
                            .encodePairs(List.of(""), text -> text, text -> text)
                            .get(0)
                            .ids())
                    .hasSize(1);
        }
    }

    /** Relation inputs find their entities by these places, and augmentation writes tokens back as text. */
    @ParameterizedTest
    @ValueSource(strings = {"koelectra", "uncased", "kobert", "gpt2", "mluke", "xlm-roberta-bpe"})
    void tokensKnowTheirPlacesAndTheirLetters(String name) {
        try (Tokenizer tokenizer = open(Folders.tokenizer(name))) {
            List<TextSpan> spans = tokenizer.split("😀 naïve 한국어 커피");
            int[] inside = spans.stream()
                    .filter(span -> span.end() > 8 && span.start() < 11)
                    .mapToInt(TextSpan::id)
                    .toArray();
            assertThat(TextFile.tidy(tokenizer.decode(inside))).isEqualTo("한국어");
            assertThat(spans.get(spans.size() - 1).end()).isEqualTo(14);
        }
    }

    private static Tokenizer open(Path files) {
        return new Tokenizer(new ModelFiles("tiny", files), Tokenizer.UNLIMITED);
    }
}
